"""Each prey's food group: from a groups file or a table of taxa, or suggested for editing."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from neuralkit.io import Table, name_key, read_table, write_csv
from neuralkit.io.files import PathLike
from neuralkit.language import _
from neuralkit.matrix import Vector
from neuralkit.trophic.names import (
    WORDS,
    Names,
    chosen_names,
    code_key,
    is_unidentified,
    is_vague,
    listing,
    one_spelling,
    plain,
    row_ranges,
    suggested_group,
)
from neuralkit.trophic.reading.layout import with_column
from neuralkit.trophic.survey import TRACE, UNIDENTIFIED, Survey


@dataclass(frozen=True)
class FoodGroups:
    source: str
    groups: dict[str, str]  # by the prey's name_key
    guilds: dict[str, str] = field(default_factory=dict)  # by group
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: PathLike, prey: Sequence[str]) -> Self:
        """Return the groups in a file. The survey's `prey` show whether it has a header."""
        table = read_table(path)
        columns, notes = _columns(table), [f"{table.source}: {note}" for note in table.notes]
        cells, numbers = [table.text(column) for column in columns], table.row_numbers.tolist()
        keys = set(map(name_key, prey))
        if name_key(columns[0]) in keys - set(map(name_key, cells[0])):
            first = [column.split(" (column ")[0] for column in columns]
            cells = [[name, *rest] for name, rest in zip(first, cells, strict=True)]
            numbers = [numbers[0] - 1, *numbers]
        items, groups = cells[0], one_spelling(cells[1], notes)
        for item, group, number in zip(items, groups, numbers, strict=True):
            if name_key(item) in keys and not group:
                raise ValueError(
                    f"{table.source}, row {number}: {item!r} has no group. Give it one."
                )
        guilds = one_spelling(cells[2], notes) if len(cells) > 2 else [""] * len(items)
        by_prey = _one_each(table.source, items, groups, numbers, "group")
        by_group = _one_each(table.source, groups, guilds, numbers, "guild")
        pooled = {group: by_group.get(name_key(group), group) for group in groups}
        return cls(table.source, by_prey, pooled, notes)

    @classmethod
    def from_rows(cls, source: str, rows: Iterable[tuple[str, str]]) -> Self:
        """Return the groups that a survey's own rows give. A prey with none is its own group."""
        prey, written = zip(*rows, strict=True)
        notes: list[str] = []
        given: dict[str, Counter[str]] = defaultdict(Counter)
        for item, group in zip(prey, one_spelling(written, notes), strict=True):
            given[name_key(item)].update([group] if group else [])
        names = {name_key(item): item for item in prey}
        if torn := [names[key] for key, found in given.items() if len(found) > 1]:
            note = _("{prey} had more than one group in {column!r}, and took the commonest.")
            notes.append(note.format(prey=listing(torn), column=source))
        groups = {
            key: max(found, key=found.__getitem__, default=names[key])
            for key, found in given.items()
        }
        return cls(source, groups, notes=notes)

    @classmethod
    def at_rank(cls, taxa: Table, rank: str, prey: list[str]) -> Self:
        """Return each prey's taxon at a rank as its group. One known less finely stays itself."""
        key = _column_holding(taxa, prey)
        if key is None:
            raise ValueError(f"No column of {taxa.source} holds any of the survey's prey.")
        groups = np.where(taxa.missing(rank), taxa.text(key), taxa.text(rank)).tolist()
        return cls(taxa.source, dict(zip(map(name_key, taxa.text(key)), groups, strict=True)))

    def group_of(self, prey: str) -> str:
        """Return a prey's group, or "" if it has none."""
        key = name_key(prey)
        return self.groups.get(key) or self.groups.get(key.rstrip("."), "")

    def refuse_unmatched(self, survey: Survey) -> None:
        """Stop if any prey that was eaten has no group. All are listed, with near spellings."""
        lines = []
        for item, amounts in zip(survey.foods, survey.amounts.T, strict=True):
            if not self.group_of(item) and amounts.any():
                near = difflib.get_close_matches(name_key(item), self.groups, 2, 0.75)
                rows = row_ranges(survey.rows[amounts > 0].tolist(), 3)
                hint = f"; the file has {listing(near)}" if near else ""
                lines.append(f"\n  {item!r} (the stomach in row {rows}){hint}")
        if lines:
            raise ValueError(
                f"{self.source} gives no group for these prey. Add them to it, or leave them out "
                f"with --ignore:{''.join(lines)}"
            )


def pooled(survey: Survey, groups: FoodGroups | None, ignore: Names, keep: Names) -> Survey:
    """Return the survey less what is ignored, unidentified or unweighed, and in its groups."""
    group_of = {item: groups.group_of(item) if groups else "" for item in survey.foods}

    def prey_named(option: str, names: Names) -> list[str]:
        chosen = chosen_names(option, names, filter(None, [*group_of.values(), *group_of]))
        keys = set(map(name_key, chosen))
        return [item for item, group in group_of.items() if keys & {*map(name_key, (item, group))}]

    def is_unknown(item: str) -> bool:
        # A groups file may say that digested matter is detritus, but "other" identifies nothing.
        group = group_of[item]
        return is_unidentified(group) or (is_unidentified(item) and is_vague(group))

    kept = prey_named("--keep", keep)
    survey = survey.without(prey_named("--ignore", ignore))
    unknown = [item for item in survey.foods if item not in kept and is_unknown(item)]
    survey = _weighed(survey.without(unknown, UNIDENTIFIED))
    if groups:
        groups.refuse_unmatched(survey)
        survey = survey.grouped({i: group or i for i, group in group_of.items()}, groups.guilds)
        survey = replace(survey, notes=(*survey.notes, *groups.notes))
    return replace(survey, vouched=(*kept, *map(group_of.__getitem__, kept))).identified()


def _weighed(survey: Survey) -> Survey:
    """Return the survey with a trace of each prey that has no amount.

    A trace would belie a prey that usually outweighs the rest of its stomach. Such a stomach's
    make-up is not known, and its contents are left out.
    """
    if not np.isnan(survey.amounts.sum()):
        return survey
    unknown, usual = np.isnan(survey.amounts), np.zeros(len(survey))
    for rows in survey.by_species.values():
        for prey in np.flatnonzero(unknown[rows].any(axis=0)):
            amounts = survey.amounts[:, prey]
            usual[rows] += unknown[rows, prey] * (_median(amounts[rows]) or _median(amounts))
    amounts, is_open = np.where(unknown, TRACE, survey.amounts), unknown.any(axis=1)
    is_mixed = np.count_nonzero(amounts, axis=1) > 1
    lost = is_open & is_mixed & (usual >= np.nansum(survey.amounts, axis=1))
    amounts[lost], notes = 0, list(survey.notes)
    if rows_kept := survey.rows[is_open & ~lost].tolist():
        note = _("A prey with no amount counts as a trace, in the stomach of row {rows}.")
        notes.append(note.format(rows=row_ranges(rows_kept)))
    return replace(
        survey,
        table=amounts,
        unidentified=np.where(lost, 0, survey.unidentified),
        unweighed=lost,
        notes=tuple(notes),
    )


def _median(amounts: Vector) -> float:
    weighed = amounts[amounts > TRACE]
    return float(np.median(weighed)) if len(weighed) else 0.0


def _columns(table: Table) -> list[str]:
    """Return the prey, group and perhaps guild columns: by their headers, or else by place."""
    if len(table.columns) < 2:
        raise ValueError(f"{table.source} needs the columns prey and group, and may add guild.")
    prey, group, guild = (
        [c for c in table.columns if name_key(c).startswith(tuple(WORDS[part]))]
        for part in ("prey", "group", "guild")
    )
    others = [column for column in table.columns if column not in group + guild]
    prey = [column for column in others if column in prey] or others
    if prey and (group or guild):
        rest = [column for column in others if column != prey[0]]
        if group:
            return [prey[0], group[0], *guild[:1]]
        return [prey[0], (rest or prey)[0], guild[0]]
    return table.columns[:3]


def _one_each(
    source: str, names: list[str], values: list[str], numbers: list[int], kind: str
) -> dict[str, str]:
    """Return each name's value by its name_key, unless two rows disagree."""
    found: dict[str, tuple[str, int]] = {}
    for name, value, number in zip(names, values, numbers, strict=True):
        if name and value:
            earlier, row = found.setdefault(name_key(name), (value, number))
            if earlier != value:
                raise ValueError(
                    f"{source}, row {number}: {name!r} is in the {kind} {value!r}, but row {row} "
                    f"puts it in {earlier!r}. Keep one."
                )
    return {key: value for key, (value, _row) in found.items()}


def with_names(survey: Table, column: str, taxa: Table) -> Table:
    """Return the survey's table with the codes in one column replaced by their taxa's names."""
    cells = survey.text(column)
    key = _column_holding(taxa, cells)
    if key is None or not taxa.is_numeric(key):
        return survey
    if not (worded := [each for each in taxa.columns if not taxa.is_numeric(each)]):
        raise ValueError(f"{taxa.source} has no column of names.")
    headed = (each for each in worded if re.search("name|nome|nombre|taxon", plain(each)))
    codes = map(code_key, taxa.text(key))
    names = dict(zip(codes, taxa.text(next(headed, worded[0])), strict=True))
    known = {cell: names.get(code_key(cell)) or cell for cell in set(cells)}
    return with_column(survey, column, [known[cell] for cell in cells])


def _column_holding(taxa: Table, cells: Iterable[str]) -> str | None:
    """Return the column that has the most of these codes or names."""
    wanted = set(map(code_key, set(cells))) - {"", "na"}
    found = {each: len(wanted & set(map(code_key, set(taxa.text(each))))) for each in taxa.columns}
    best = max(found, key=found.__getitem__)
    return best if found[best] else None


def write_groups(survey: Survey, path: Path) -> None:
    """Write the file, the largest prey first. A prey with no suggestion is its own group."""
    prey, suggested = survey.prey, _("suggested by its name: check it") * (not survey.is_grouped)
    shares = (1 / survey.totals) @ prey.amounts / max(int(survey.fed.sum()), 1)
    stomachs, guilds = np.count_nonzero(prey.amounts, axis=0), survey.guild_of
    rows = []
    for at in np.argsort(-shares, kind="stable").tolist():
        name = prey.foods[at]
        group = prey.food_guilds[at] if survey.is_grouped else suggested_group(name)
        guild = guilds.get(prey.food_guilds[at]) if survey.guilds != survey.foods else None
        remark = suggested if group else _("no suggestion: fill this in")
        rows.append([name, group or name, guild, round(100 * shares[at], 3), stomachs[at], remark])
    write_csv(path, ["prey", "group", "guild", "percent_of_diet", "stomachs", "remark"], rows)
