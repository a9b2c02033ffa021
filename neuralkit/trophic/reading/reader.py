"""From spreadsheets to a survey, which may be kept in several tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit.io import Table, TableError, name_key, read_rows, read_table
from neuralkit.io.files import PathLike
from neuralkit.io.setup import read_setup
from neuralkit.language import _
from neuralkit.matrix import Matrix, group_sums, row_proportions
from neuralkit.trophic.analysis.settings import StudySettings
from neuralkit.trophic.names import chosen_names, code_key, in_order, listed, listing, one_spelling
from neuralkit.trophic.reading.advice import id_prefix, possible_species, suggestion
from neuralkit.trophic.reading.groups import FoodGroups, pooled, with_names
from neuralkit.trophic.reading.hauls import combinations, tells_when_or_where
from neuralkit.trophic.reading.layout import (
    PATHS,
    SPECIES,
    Layout,
    as_long,
    columns_named,
    wildcard_matches,
    with_column,
)
from neuralkit.trophic.reading.long_table import read_long
from neuralkit.trophic.reading.sheet import NINES, Sheet, measure_of
from neuralkit.trophic.reading.wide_table import note_foods_left_out, read_wide
from neuralkit.trophic.survey import BY_STOMACH, TRACE, WHOLE, Survey

READING = ("header", "sep", "decimal", "encoding", "missing", "totals")  # for `io.read_table`


def read_survey(path: PathLike | Sequence[PathLike], **options: Any) -> Survey:
    """Return the survey in a text file or workbook. Several files, or sheets, become periods.

    The options are the command's: the fields of `Layout`, and those of `io.read_table`. A wide
    table needs `foods`. A long one needs `stomach`, `prey` and `amount`. The path may also be a
    `setup.toml`, which names the files and their options.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if str(path).lower().endswith(".toml"):
        given = _options_in(Path(str(path))) | given
        path = given.pop("files")
    reading = {name: given.pop(name) for name in READING if name in given}
    layout = Layout(**given)
    paths = list(path) if isinstance(path, list | tuple) else [path]
    reader = _Reader(layout, reading, read_table(layout.taxa) if layout.taxa else None)
    tables: dict[str, tuple[Path, Table]] = {}
    for each in map(Path, paths):  # type: ignore[arg-type]
        sheets = _sheets(each, listed(layout.sheet))
        for sheet in sheets or [""]:
            name = [each.stem] * (len(paths) > 1) + [sheet] * (len(sheets) > 1)
            if " / ".join(name) in tables:
                raise ValueError(f"Two periods would be called {' / '.join(name)!r}. Rename one.")
            tables[" / ".join(name)] = each, read_table(each, sheet or None, **reading)
    header = _every_column([table for _path, table in tables.values()])
    is_long = layout.prey and (layout.amount or layout.species_columns)
    if not (is_long or (layout.foods and not layout.species_columns)):
        first = next(iter(tables.values()))[1]
        raise ValueError(suggestion(first, list(map(str, paths)), vars(layout) | reading))
    survey = stacked({name: reader.survey(*part, header) for name, part in tables.items()})
    survey = reader.with_prey_renamed(survey)
    survey = pooled(survey, reader.groups(survey.foods), layout.ignore, _kept(layout, header))
    if layout.order:
        return survey.ordered(chosen_names("--order", layout.order, survey.period_names))
    return survey


def _options_in(setup: Path) -> dict[str, Any]:
    """Return the options of a set-up that describe the files, and not those of the analysis."""
    lists = [name for name, default in vars(Layout()).items() if default == ()]
    lists += ["files", "missing"]
    wanted = [*lists, *vars(Layout()), *READING]
    written = read_setup(setup, [*wanted, *vars(StudySettings()), "figures", "lang"], PATHS)
    if "files" not in written:
        raise ValueError(f"{setup} names no files. For the case study, use simulate_corumba().")
    options: dict[str, Any] = {
        name: words if name in lists else ",".join(words)
        for name, words in written.items()
        if name in wanted
    }
    if "header" in options:
        options["header"] = int(options["header"].lower().replace("none", "0"))
    return options


def _sheets(path: Path, names: list[str]) -> list[str]:
    """Return the sheets that are meant. A comma parts two, unless it is in a sheet's name."""
    if len(names) == 1 and "," in names[0]:
        try:
            read_rows(path, names[0])
        except ValueError:
            return [name.strip() for name in names[0].split(",")]
    return names


def _every_column(tables: list[Table]) -> Table:
    """Return a table with no cells, and the columns of several in their order."""
    columns: list[str] = []
    for table in tables:
        place = 0
        for column in table.columns:
            keys = list(map(name_key, columns))
            if name_key(column) in keys:
                place = keys.index(name_key(column)) + 1
            else:
                columns.insert(place, column)
                place += 1
    return replace(tables[0], packed=dict.fromkeys(columns, ""))


def _kept(layout: Layout, header: Table) -> list[str]:
    """Return the foods in --keep, less the numbers that it vouches for."""
    kept = [text for text in listed(layout.keep) if text not in map("{:g}".format, NINES)]
    # Without --count, a food keeps its whole header, of which --keep may give the part for *.
    for pattern in [] if layout.count else listed(layout.foods):
        columns = {stem: column for column, stem in wildcard_matches(header, pattern).items()}
        kept = [columns.get(text, text) for text in kept]
    return kept


@dataclass
class _Reader:
    layout: Layout
    reading: dict[str, Any]
    taxa: Table | None
    grouped_rows: list[tuple[str, str]] = field(default_factory=list)  # prey and group, as met
    renamed: set[str] = field(default_factory=set)  # the old names that were met, by name_key

    @cached_property
    def new_names(self) -> dict[str, str]:
        """What --rename calls each old name, by its name_key."""
        pairs = [[part.strip() for part in text.split("=")] for text in listed(self.layout.rename)]
        if not all(len(pair) == 2 and all(pair) for pair in pairs):
            raise ValueError('--rename takes one "OLD=NEW" at a time.')
        return {name_key(old): new for old, new in pairs}

    def rename(self, names: list[str]) -> list[str]:
        keys = {name: name_key(name) for name in set(names)}
        self.renamed.update(keys.values())
        return [self.new_names.get(keys[name], name) for name in names]

    def with_prey_renamed(self, survey: Survey) -> Survey:
        """Return the survey with any prey that now share a name added up."""
        names = self.rename(survey.foods)
        if unmet := sorted(self.new_names.keys() - self.renamed):
            raise ValueError(f"--rename: no species, prey or period is called {listing(unmet)}.")
        return survey if names == survey.foods else survey.renamed(names)

    def survey(self, path: Path, table: Table, header: Table) -> Survey:
        """Return one table's survey, before any prey is left out or grouped."""
        table, layout = as_long(table, self.layout)
        try:
            columns_named(table, layout.foods)
        except ValueError:  # a food that was not eaten in one period may have no column there
            foods = [each for each in columns_named(header, layout.foods) if table.matches(each)]
            layout = replace(layout, foods=foods or layout.foods)
        if self.taxa and layout.prey:
            table = with_names(table, _one(table, layout.prey), self.taxa)
        if layout.group_by:
            groups = np.where(table.missing(layout.group_by), "", table.text(layout.group_by))
            prey = self.rename(table.text(_one(table, layout.prey)))
            self.grouped_rows += zip(prey, groups.tolist(), strict=True)
        are_diets = bool(layout.sample_size and not layout.stomach)
        if are_diets and not layout.foods:  # each site or date may have its own diet
            places = columns_named(table, layout.haul) or filter(tells_when_or_where, table.columns)
            layout = replace(layout, stomach=list(places), haul="none")
        if layout.predators:
            fish = self._fish(self._predators(path), layout)
            # The predators' table tells all about the fish, and this one only what they ate.
            table = with_column(table, SPECIES, ["fish"] * len(table))
            bare = Layout(species=SPECIES, stomach=layout.stomach, haul="none")
            meals = Sheet(table, bare, is_linked=True)
            survey = linked(fish, meals, _contents(meals, layout))
        else:
            survey = _contents(self._fish(table, layout), layout)
        if are_diets and not survey.is_summarised:
            survey = one_diet_each(survey)
        # The case study's survey.csv keeps its mark when it is read again.
        simulated = "data" in table.columns and "simulated" in table.text("data")
        headers = columns_named(table, layout.amount or layout.foods)
        headers = [f"{each} {table.units.get(each, '')}" for each in headers]
        measure = layout.measure or measure_of(headers, survey.amounts, bool(layout.count))
        return replace(survey, name=path.name, simulated=simulated, measure=measure)

    def groups(self, prey: list[str]) -> FoodGroups | None:
        layout = self.layout
        if layout.groups:
            return FoodGroups.read(layout.groups, prey)
        if layout.group_by:
            return FoodGroups.from_rows(layout.group_by, self.grouped_rows)
        if self.taxa and layout.rank:
            return FoodGroups.at_rank(self.taxa, layout.rank, prey)
        return None

    def _predators(self, survey: Path) -> Table:
        """Return the table of the fish: another file, or a sheet of the survey's workbook."""
        place = Path(self.layout.predators or "")
        if place.suffix or place.exists():
            return read_table(place, **self.reading)
        return read_table(survey, str(place), **self.reading)

    def _fish(self, table: Table, layout: Layout) -> Sheet:
        if (layout.species or "none").lower() == "none":
            table = _with_species(table, layout)
            layout = replace(layout, species=SPECIES, species_from_id=None)
        species = table.find(layout.species or "")
        if self.taxa:
            table = with_names(table, species, self.taxa)
        for column in [species, *columns_named(table, layout.period)] if layout.rename else []:
            table = with_column(table, column, self.rename(table.text(column)))
        return Sheet(table, replace(layout, foods=()) if layout.predators else layout)


def _with_species(table: Table, layout: Layout) -> Table:
    """Return the table with a column of species: the starts of the ids, or one for all fish."""
    if column := layout.species_from_id:
        ids = table.text(column)
        if wrong := [row for row, cell in enumerate(ids) if cell and not id_prefix(cell)]:
            raise table.error(wrong[0], column, "is not a species and a number, as COD_12 is.")
        return with_column(table, SPECIES, list(map(id_prefix, ids)))
    names = [_("the predator")]
    if not layout.species:
        others = layout.foods, layout.prey, layout.group_by or (), layout.period, layout.haul
        used = columns_named(table, [k for each in others for k in listed(each) if k != "none"])
        for option, column in possible_species(table, used):
            if len(names := list(filter(None, dict.fromkeys(table.text(column)))) or names) > 1:
                cause = _("{source}: column {column!r} may tell several species apart.")
                flag = option.replace("_", "-")
                advice = f'If it does, add --{flag} "{column}". If not, add --species none.'
                cause = cause.format(source=table.source, column=column)
                choices: dict[str, list[str | int]] = {option: [column]}
                raise TableError(cause, advice, **choices)
        note = _(
            "All the fish count as one species. If they are not, name their column with --species."
        )
        table = replace(table, notes=[*table.notes, note])
    return with_column(table, SPECIES, names * len(table))


def one_diet_each(survey: Survey) -> Survey:
    """Return each species' diet in each period, from several that count by their sample sizes."""
    owners = combinations(survey.species.tolist(), survey.periods.tolist())
    firsts, sizes = np.unique(owners, return_index=True)[1], survey.sample_sizes
    if not sizes.all():
        raise ValueError(f"The diet in row {survey.rows[sizes.argmin()]} has no sample size.")
    diets = row_proportions(np.nan_to_num(survey.amounts, nan=TRACE))
    note = _("A species' several diets were pooled, each weighted by its number of stomachs.")
    return replace(
        survey.take(firsts),
        table=100 * row_proportions(group_sums(diets, owners, len(firsts), sizes)),
        counts=None if survey.counts is None else group_sums(survey.counts, owners, len(firsts)),
        sample_sizes=np.bincount(owners, sizes).astype(float),
        hauls=np.arange(len(firsts)),
        haul_columns=(),
        notes=(*survey.notes, note),
    )


def _contents(sheet: Sheet, layout: Layout) -> Survey:
    table = sheet.table
    _refuse_two_uses(
        species=[sheet.species_column],
        period=list(sheet.factors),
        length=[sheet.length_column] if sheet.length_column else [],
        foods=columns_named(table, layout.foods),
        prey=columns_named(table, layout.prey),
        amount=columns_named(table, layout.amount),
        stomach=[each for each in sheet.ids if each not in (sheet.species_column, *sheet.factors)],
    )
    if layout.foods:
        note_foods_left_out(sheet)
        return read_wide(sheet)
    count = _one(table, layout.count) if layout.count else None
    return read_long(sheet, _one(table, layout.prey), _one(table, layout.amount), count)


def _one(table: Table, names: str | Sequence[str]) -> str:
    first, *others = columns_named(table, names)
    if others:
        raise ValueError(f"{first!r} and {others[0]!r} are both given for one --prey column.")
    return first


def _refuse_two_uses(**uses: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for option, columns in uses.items():
        for column in columns:
            if seen.setdefault(column, option) != option:
                raise ValueError(f"Column {column!r} is in both --{seen[column]} and --{option}.")


def linked(fish: Sheet, meals: Sheet, contents: Survey) -> Survey:
    """Return a stomach for each predator, with the contents that bear its id, or else empty."""
    pairs = zip(map(fish.table.text, fish.ids), map(meals.table.text, meals.ids), strict=True)
    numbers = combinations(*(map(code_key, ids + others) for ids, others in pairs))
    of_fish, of_meals = np.split(numbers, [len(fish.table)])
    problem = "is also the id in row {row}. List in --stomach all the columns that tell fish apart."
    fish.refuse_repeats(of_fish[fish.kept], fish.ids[0], problem)
    problem = f"is the id of no fish in {fish.table.source}."
    meals.refuse(~np.isin(of_meals, of_fish), meals.ids[0], problem)
    rows, place = np.flatnonzero(fish.kept), np.full(len(numbers), -1)  # -1 if it was left out
    place[of_fish[rows]] = np.arange(len(rows))
    eaters = place[of_meals[np.searchsorted(meals.table.row_numbers, contents.rows)]]

    def by_fish(values: Matrix) -> Matrix:
        return group_sums(values, eaters, len(rows) + 1)[:-1]

    fish.notes += [f"{Path(meals.table.source).name}: {note}" for note in contents.notes]
    fish.excluded += contents.excluded
    counts = None if contents.counts is None else by_fish(contents.counts)
    return fish.survey(by_fish(contents.amounts), contents.foods, rows, counts)


def stacked(parts: Mapping[str, Survey]) -> Survey:
    """Return one survey, in which each part's name becomes its period, or the start of it."""
    surveys = list(parts.values())
    if len(surveys) == 1:
        return surveys[0]
    notes = [f"{name}: {note}" for name, part in parts.items() for note in part.notes]
    spelt = one_spelling([food for part in surveys for food in part.foods], notes)
    names = iter(spelt)
    surveys = [part.renamed([next(names) for _food in part.foods], spelt) for part in surveys]
    periods = [
        name if period == WHOLE else f"{name} / {period}"
        for name, part in parts.items()
        for period in part.periods.tolist()
    ]
    period_names, chronological = in_order(list(dict.fromkeys(periods)))
    first = surveys[0]
    arrays = [name for name in (*BY_STOMACH, "table", "counts") if getattr(first, name) is not None]
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in surveys]) for name in arrays
    }
    joined["species"] = np.array(one_spelling(joined["species"].tolist(), notes))
    joined["periods"] = np.array(periods)
    joined["hauls"] = np.concatenate([at + len(parts) * s.hauls for at, s in enumerate(surveys)])
    return replace(
        first,
        **joined,
        haul_columns=tuple(dict.fromkeys(each for part in surveys for each in part.haul_columns)),
        period_names=period_names,
        chronological=chronological,
        name=", ".join(dict.fromkeys(part.name for part in surveys)),
        measure=first.measure if len({part.measure for part in surveys}) == 1 else "amount",
        simulated=any(part.simulated for part in surveys),
        excluded=tuple(
            replace(each, period=name) for name, part in parts.items() for each in part.excluded
        ),
        notes=tuple(notes),
    )
