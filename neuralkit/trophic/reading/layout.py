"""How a survey is laid out in its files: the options that say so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neuralkit.io import BETWEEN, DASHES, Table, name_key
from neuralkit.io.files import PathLike
from neuralkit.matrix import check_choice
from neuralkit.trophic.names import WORDS, Names, listed
from neuralkit.trophic.survey import MEASURES

# The columns that are made here. No file has such names.
SPECIES, AMOUNT, SAMPLE_SIZE, ROW = "(species)", "(amount)", "(sample size)", "(row)"

NOTHING = dict.fromkeys([*WORDS["empty"], *DASHES], 0.0)

PATHS = ("files", "predators", "groups", "taxa")  # these count from the TOML file's own folder


@dataclass(frozen=True)
class Layout:
    """Which columns and files hold what. A list of columns may use FIRST:LAST, and * as a wildcard.

    Parameters
    ----------
    species : the column of the predator, or "none". A survey of one species needs none
    species_from_id : a column of ids that start with the species, as "COD_12" does
    foods : the food columns of a table with a row per stomach
    stomach : the columns of a stomach's id. Without it, a long table holds a diet per species
    prey, amount : the columns of a table with a row per prey; lists, if they repeat along the row
    measure : what the amounts are: weight, volume, number or occurrence. By default, as headed
    count : the numbers of prey: a column for each `amount`, or for each of `foods`
    predators : a file, or another sheet, with a row per fish, linked by `stomach`
    species_columns : the columns of a table with a row per prey and a column per species
    sample_size : the stomachs behind each species' diet: a column, or with `species_columns` a row
    sheet : a workbook's sheet. Several become periods
    period : the columns whose values are analysed apart and compared
    order : the periods, earliest first
    haul : the columns that name a haul, or "none". By default, the file's haul, date and site
    length, length_unit : the column of the fish's length, and its unit if the file gives none
    groups : a table of prey, group and, if wanted, guild
    group_by : a column of the survey that gives each prey's group
    taxa, rank : a table that names the codes of prey and predators, and its column to group by
    ignore : prey or groups to leave out
    keep : real foods that were taken for measurements or for unidentified matter
    skip : rows to leave out, each as "COLUMN=VALUE"
    rename : species, prey or periods to merge, each as "OLD=NEW"
    """

    species: str | None = None
    foods: Names = ()
    stomach: Names = ()
    prey: Names = ()
    amount: Names = ()
    count: Names = ()
    predators: PathLike | None = None
    species_columns: Names = ()
    sample_size: str | None = None
    sheet: Names = ()
    period: Names = ()
    order: Names = ()
    haul: Names = ()
    length: str | None = None
    groups: PathLike | None = None
    group_by: str | None = None
    taxa: PathLike | None = None
    rank: str | None = None
    ignore: Names = ()
    keep: Names = ()
    skip: Names = ()
    measure: str | None = None
    species_from_id: str | None = None
    rename: Names = ()
    length_unit: str | None = None

    def __post_init__(self) -> None:
        if self.foods and (self.prey or self.amount or self.group_by):
            raise ValueError(
                "--foods is for a table with a column per food; --prey, --amount and --group-by "
                "are for one with a row per prey. Give one kind or the other."
            )
        if self.measure:
            check_choice("--measure", self.measure, tuple(MEASURES))
        if self.species and self.species_from_id:
            raise ValueError("Give --species or --species-from-id, and not both.")
        if self.rank and not self.taxa:
            raise ValueError("--rank names a column of the --taxa table, so give that too.")
        if self.predators and not self.stomach:
            raise ValueError("--predators needs --stomach: the id that both tables have.")
        if sum(map(bool, (self.groups, self.group_by, self.rank))) > 1:
            raise ValueError("Take the groups from one of --groups, --group-by and --rank.")


def not_an_amount(table: Table, row: int | np.integer, column: str) -> str:
    """Return what is wrong with a cell that should hold an amount."""
    if re.match(r"\d{4}-\d\d-\d\d", table.text(column)[row]) and column in table.letters:
        cell = f"{table.letters[column]}{table.row_numbers[row]}"
        return f"is a date. A spreadsheet may make one of a number such as 12.05. Retype {cell}."
    return (
        "is not an amount. Write a number: a small one for a trace, and 0, a blank or Empty for "
        "nothing eaten."
    )


def columns_named(table: Table, names: Names) -> list[str]:
    """Return the columns that some options name, each once."""
    found: list[str] = []
    for text in listed(names):
        found += wildcard_matches(table, text) or table.select(text)
    return list(dict.fromkeys(found))


def wildcard_matches(table: Table, pattern: str) -> dict[str, str]:
    """Return the columns that a pattern such as "*_weight" fits, and what * stands for in each."""
    before, star, after = pattern.partition("*")
    if not star or table.matches(pattern):
        return {}
    shape = re.compile(f"{re.escape(before)}(.*){re.escape(after)}", re.IGNORECASE)
    return {column: fit[1].strip() for column in table.columns if (fit := shape.fullmatch(column))}


def as_long(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Return the table with one prey to a row, and the layout that now describes it."""
    if layout.species_columns:
        return _species_into_rows(table, layout)
    if len(columns_named(table, layout.prey)) > 1:
        return _repeats_into_rows(table, layout)
    return table, layout


def with_column(table: Table, name: str, cells: Sequence[str]) -> Table:
    """Return the table with a column added or replaced."""
    return replace(table, packed=table.packed | {name: BETWEEN.join(cells)})


def _species_into_rows(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Each species is a column of amounts. One row may give the sample sizes."""
    species, prey = columns_named(table, layout.species_columns), columns_named(table, layout.prey)
    sizes = {}
    if layout.sample_size:
        is_size = np.array(list(map(name_key, table.text(prey[0])))) == name_key(layout.sample_size)
        if not is_size.any():
            raise ValueError(f"--sample-size: {prey[0]!r} has no row {layout.sample_size!r}.")
        sizes = {name: table.text(name)[is_size.argmax()] for name in species}
        table = table.without(is_size, table.totals)
    for name in species:  # while a wrong cell still has its own column's name
        for row in np.flatnonzero(table.parse(name, blank=0, words=NOTHING)[1])[:1]:
            raise table.error(row, name, not_an_amount(table, row, name))
    long = _interleaved(table, {AMOUNT: species})
    long = with_column(long, SPECIES, species * len(table))
    if sizes:
        long = with_column(long, SAMPLE_SIZE, list(sizes.values()) * len(table))
    sample_size = SAMPLE_SIZE if sizes else None
    return long, replace(layout, species=SPECIES, amount=[AMOUNT], sample_size=sample_size)


def _repeats_into_rows(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Each row is a stomach, with columns such as prey 1, weight 1, prey 2, weight 2."""
    prey, amounts, counts = (
        columns_named(table, names) for names in (layout.prey, layout.amount, layout.count)
    )
    if len(amounts) != len(prey) or len(counts) not in (0, len(prey)):
        raise ValueError(
            f"--prey names {len(prey)} columns, so --amount must name as many, and --count too if "
            "it is given."
        )
    table = with_column(table, ROW, [str(number) for number in table.row_numbers])
    long = _interleaved(table, {each[0]: each for each in (prey, amounts, counts) if each})
    stomach = layout.stomach or [ROW]
    return long, replace(
        layout, prey=prey[:1], amount=amounts[:1], count=counts[:1], stomach=stomach
    )


def _interleaved(table: Table, merged: Mapping[str, list[str]]) -> Table:
    """Return each row several times, each time with the next of every list of columns."""
    times = len(next(iter(merged.values())))
    used = {column for columns in merged.values() for column in columns}
    sources = {column: [column] * times for column in table.columns if column not in used}
    packed = {}
    for name, columns in (sources | dict(merged)).items():
        rows = zip(*(table.packed[column].split(BETWEEN) for column in columns), strict=True)
        packed[name] = BETWEEN.join(map(BETWEEN.join, rows))
    return replace(table, packed=packed, row_numbers=np.repeat(table.row_numbers, times))
