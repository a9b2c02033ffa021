"""What to tell a user who gave a file but did not name its columns."""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from itertools import compress, groupby, pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from neuralkit.io import Table, is_total, is_unnamed
from neuralkit.trophic import names
from neuralkit.trophic.reading.hauls import tells_when_or_where
from neuralkit.trophic.reading.layout import NOTHING
from neuralkit.trophic.reading.wide_table import (
    FEWEST_ROWS,
    find_sums,
    is_dense,
    is_score,
    is_sparse,
    parts_of,
)

_BINOMIAL = re.compile(r"[A-Z][a-z]*\.?[ _][a-z]{2,}\b")


def suggestion(table: Table, paths: list[str], chosen: Mapping[str, Any]) -> str:
    """Return a message that lists the columns and proposes a command. Given options are kept.

    A header only puts a column forward. It is suggested if it alone fits and the rows bear it out.
    """
    given = {
        name: ", ".join(value) if isinstance(value, list | tuple) else str(value)
        for name, value in chosen.items()
        if value
    }
    species = _only(_species_columns(table))
    are_ids = species and _are_ids(set(table.text(species)) - {""})
    layout = {"species_from_id" if are_ids else "species": species}
    if given.keys() & {"species", "species_from_id"}:
        layout = {name: given[name] for name in ("species", "species_from_id") if name in given}
    (species,) = layout.values()
    long = _long_layout(table, species if table.matches(species or "") else None)
    if given.keys() & {"prey", "amount"} or long:
        layout |= long or dict.fromkeys(["stomach", "prey", "amount"])
    else:
        layout |= _wide_layout(table, species)
    # The fish are of one species if every column has another job.
    is_one = {*table.columns} <= {*layout.values()} and not species
    is_one = is_one and not any(possible_species(table, [layout.get("prey")]))
    if is_one or "species_columns" in layout:
        layout.pop("species", None)
    hint = "If the fish are all of one species, leave --species out. If their ids start with it, "
    hint = "" if layout.get("species", True) else f"{hint}use --species-from-id.\n"
    words = [
        f"--{name.replace('_', '-')} {_quoted(value) if value else 'COLUMN'}"
        for name, value in (layout | given).items()
    ]
    command = " ".join(["neuralkit trophic", *map(_quoted, paths), *words])
    return (
        f"Say which columns of {table.source} to use: --foods for a table with a column per food, "
        "or --stomach, --prey and --amount for one with a row per prey.\n"
        f"Its columns are {names.listing(table.columns, 120)}.\n{hint}"
        f"Check this guess, fill in any COLUMN, and run it:\n  {command}"
    )


def possible_species(table: Table, used: Collection[str | None]) -> Iterator[tuple[str, str]]:
    """Yield the other columns that may tell species apart, each after its option.

    Their headers need not say so: "Esox lucius" and "COD_12" are enough to raise the doubt.
    """
    headed = _species_columns(table)
    for column in dict.fromkeys([*headed, *table.columns]):
        cells = set() if column in used else set(table.text(column)) - {""}
        if _are_ids(cells):
            yield "species_from_id", column
        elif cells and (column in headed or all(map(_BINOMIAL.match, cells))):
            yield "species", column


def _species_columns(table: Table) -> list[str]:
    # A column of amounts, such as "Calanus spp.", has gaps or fractions. One of codes has neither.
    codes = re.compile(r"[1-9]\d*([.,]0)?").fullmatch
    named = [c for c in table.columns if not table.is_numeric(c) or all(map(codes, table.text(c)))]
    return _headed("species", named)


def _are_ids(cells: set[str]) -> bool:
    starts = set(map(id_prefix, cells))
    return "" not in starts and 1 < len(starts) <= len(cells) / FEWEST_ROWS


def id_prefix(cell: str) -> str:
    """Return the "COD" of "COD12" or "COD-2019-7b", the "SP3" of "SP3_12", or else nothing."""
    found = re.match(r"([^\W\d_].*?)[\W_]+\d", cell) or re.match(r"([^\W\d_]\D*)\d", cell)
    return found[1] if found else ""


def _headed(part: str, columns: list[str]) -> list[str]:
    """Return the columns that fit the surest clue that any fits."""
    words = {column: " ".join(names.header_words(column)) for column in columns}
    fitting = ([k for k in columns if re.search(clue, words[k])] for clue in names.CLUES[part])
    return next(filter(None, fitting), [])


def _only(columns: list[str]) -> str | None:
    return columns[0] if len(columns) == 1 else None


def _long_layout(table: Table, species: str | None) -> dict[str, str | None]:
    """Return the options for a table with a row per prey, or none if this seems to be wide."""

    def kinds(*columns: str | None) -> int:
        """Return how many different rows these columns have between them."""
        return len(set(zip(*map(table.text, filter(None, columns)), strict=True))) or 1

    others = [each for each in table.columns if each != species and not table.missing(each).all()]
    numeric = list(filter(table.is_numeric, others))
    coded = [each for each in numeric if re.search(r"(?i)id|code", each)]
    named = _headed("prey", [each for each in others if each not in numeric or each in coded])
    ids = [each for each in _headed("stomach", others) if each not in named]
    repeated = [each for each in ids if kinds(each) < len(table)]
    prey, stomach = _only(named), _only(repeated or ids)
    if prey and not (ids or species) and kinds(prey) == len(table) and len(numeric) > 1:
        return {"prey": prey, "species_columns": None}
    may_be_wide = not named or (ids and not repeated)
    if not (named or repeated) or (may_be_wide and _wide_layout(table, species).get("foods")):
        return {}
    # What is the same all through a stomach describes the fish, as its own weight does.
    stomachs = kinds(stomach, species) if stomach in repeated else 0
    varying = [
        each
        for each in numeric
        if each not in ids and (_headed("prey", [each]) or kinds(stomach, species, each) > stomachs)
    ]
    layout = {"stomach": stomach, "prey": prey, "amount": _only(_headed("amount", varying))}
    if stomach in repeated and (amount := layout["amount"]):
        # A "prey number" that runs 1, 2, 3 in every stomach counts rows, and not prey.
        rows = groupby(zip(table.text(stomach), table.text(amount), strict=True), itemgetter(0))
        if all(cell == str(at) for _id, run in rows for at, (_id, cell) in enumerate(run, 1)):
            layout["amount"] = None
    if prey and stomach and kinds(stomach, species, prey) < 0.7 * len(table):
        layout["stomach"] = None  # a prey would come again and again in one stomach
    if stomach and not prey and kinds(stomach, species) > kinds(stomach):
        layout["species"] = None  # it differs within an id, and so may be the prey's
    sizes = _only(_headed("sample_size", numeric))
    if prey and not ids and (sizes or kinds(species, prey) == len(table)):  # whole diets
        amount = _only(_headed("amount", [each for each in varying if each != sizes]))
        layout = {"prey": prey, "amount": amount}
        layout |= {"sample_size": sizes} if sizes else {}
    return layout


def _wide_layout(table: Table, species: str | None) -> dict[str, str | None]:
    """Return the run of columns that are sparse, as foods are and measurements are not."""
    columns = [
        column
        for column in filter(table.is_numeric, table.columns)
        if not (column == species or table.values(column).doubt or is_unnamed(column))
        and not (tells_when_or_where(column) or is_total(column))
    ]
    if pair := _paired_patterns(columns):
        return pair
    if len(columns) < 2:
        return {"foods": None}
    amounts = np.array([table.parse(each, blank=np.nan, words=NOTHING)[0] for each in columns]).T
    is_long_enough, sums = len(table) >= FEWEST_ROWS, [at for at, _parts in find_sums(amounts)]
    facts = _headed("no food", columns) + _headed("sample_size", columns)
    is_named = np.array([names.describes_the_fish(each) or each in facts for each in columns])
    is_prey = np.array([bool(names.suggested_group(column)) for column in columns])
    is_full = is_dense(amounts) & (is_long_enough | is_named)
    is_other = (amounts < 0).any(axis=0) | is_score(np.nan_to_num(amounts))
    is_other[sums] = True
    # Where a column's name and its numbers disagree, it may be a food or not.
    is_odd = np.where(is_full, is_prey & ~is_named, is_named) & ~is_other
    # Percentages settle it: the foods are the columns that add up to 100.
    if len(parts := parts_of(np.full(len(table), 100), np.nan_to_num(amounts) * ~is_named)):
        is_full[is_odd], is_odd[:] = ~np.isin(np.flatnonzero(is_odd), parts), False
    foods, odd = ({*compress(columns, each)} for each in (~is_full & ~is_other | is_odd, is_odd))
    # A prey that nobody ate does not end a run.
    filled = [each for each in table.columns if not table.missing(each).all() or is_unnamed(each)]
    runs = [list(run) for is_food, run in groupby(filled, foods.__contains__) if is_food]
    runs = [run for run in runs if not odd.issuperset(run)]
    # "N krill" and "W krill" are two measures of one prey, and only one of them is wanted.
    measure = "|".join(names.MEASURE_CLUES.values())
    stems = {
        re.sub(measure, "", " ".join(names.header_words(each))) for run in runs for each in run
    }
    if (
        len(runs) != 1
        or len(stems) < len(runs[0])
        or len(runs[0]) < 2
        or odd & {runs[0][0], runs[0][-1]}
        or (is_long_enough and not is_sparse(amounts).any())
    ):
        return {"foods": None}
    layout: dict[str, str | None] = {"foods": f"{runs[0][0]}:{runs[0][-1]}"}
    sizes = _only(_headed("sample_size", columns) or [c for c in columns if c.lower() == "n"])
    is_diet = species and table.matches(species) and len({*table.text(species)}) == len(table)
    return layout | {"sample_size": sizes} if sizes and is_diet else layout


def _paired_patterns(columns: list[str]) -> dict[str, str | None]:
    """Return the options for headers such as "krill_n, krill_g, fish_n, fish_g", if any."""
    for first, second in pairwise(columns):
        shared = re.match(r"(.*)(?=[\W_]).*\n\1[\W_]", f"{first}\n{second}")
        endings = [each[len(shared[1]) if shared else 0 :] for each in (first, second)]
        stems = [{c.removesuffix(end) for c in columns if c.endswith(end)} for end in endings]
        if shared and stems[0] == stems[1] and len(stems[0]) > 1:
            patterns = [f"*{ending}" for ending in endings]
            weights = _only(_headed("amount", patterns))
            counts = _only([each for each in patterns if each != weights])
            return {"foods": weights, "count": counts}
    return {}


def _quoted(word: str) -> str:
    """Return a word as the user's shell needs it. Double quotes suit every shell, where safe."""
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    return shlex.quote(word) if os.name != "nt" and re.search(r'["$`\\!]', word) else f'"{word}"'
