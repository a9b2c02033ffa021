"""A mapped table as files for other programs."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path

import numpy as np

from neuralkit import io
from neuralkit.io.cells import LIMITS, is_number
from neuralkit.io.setup import toml_line
from neuralkit.io.som_pak import SCALED, write_cod, write_dat
from neuralkit.language import N_, _
from neuralkit.mapping.choosing import ADDED
from neuralkit.mapping.estimating import Classes
from neuralkit.mapping.result import TableMap
from neuralkit.matrix import Indices, Labels, chunks
from neuralkit.text import printable

Sheet = tuple[list[str], Iterable[Iterable[object]]]  # a header, and rows

_AS_TYPED = re.compile(rf"[{''.join(LIMITS)}]|0\d+$")  # <0.01 and 0740 say more than their values
_PLAN_KEY = N_("""\
role: "measurement", "ordered answer", "category", "label", "place" or "left out"
treatment, of a measurement: "plain", "log", "hellinger" (amounts of species) or "as is"
order, of answers in words: such as ["small", "medium", "large"]
weight: 2 makes a column count double""")


def write_tables(result: TableMap, folder: Path) -> None:
    """Write each table as a CSV file, and all of them as a workbook."""
    original = {name: _cells(result, name) for name in result.table.columns}
    tables = {
        "rows": _rows(result, original),
        "units": _units(result),
        "clusters": _clusters(result),
        "segments": _segments(result),
    }
    if result.can_fill:
        tables["filled"] = _filled(result, original)
    if result.classes:
        tables["classes"] = _classes(result, result.classes)
    io.write_tables(folder, tables)


def _rows(result: TableMap, original: dict[str, Labels]) -> Sheet:
    units = result.units
    outlying = np.isin(np.arange(len(units)), result.outliers).astype(int)
    added = [*_units_of(result)[units].T, result.distances, outlying, result.unit_segments[units]]
    rows = _side_by_side([*original.values(), *map(result.per_row, added)])
    return [*_apart_from(ADDED, result.table.columns), *ADDED], rows


def _units(result: TableMap) -> Sheet:
    header, som = ["unit", "map_row", "map_column", "cluster", "rows", "segment"], result.som
    places = np.column_stack([_units_of(result), result.hits, result.unit_segments])
    weights = som.scaling_.invert(som.weights_)
    rows = (place.tolist() + row.tolist() for place, row in zip(places, weights, strict=True))
    return header + _apart_from(header, result.variables.feature_names), rows


def _clusters(result: TableMap) -> Sheet:
    header = ["cluster", "rows", "traits"]
    rows = (
        [each.number, each.rows, ", ".join(each.traits), *each.means] for each in result.clusters
    )
    return header + _apart_from(header, result.variables.feature_names), rows


def _segments(result: TableMap) -> Sheet:
    header = ["segment", "rows", "stability", "description"]
    stability = result.shown.stability.round(3) if result.shown else [None] * len(result.segments)
    rows = (
        [each.number, each.rows, stable, each.sentence, *each.means, *each.other_means]
        for each, stable in zip(result.segments, stability, strict=True)
    )
    names = result.variables.feature_names + result.describer.others.feature_names
    return header + _apart_from(header, names), rows


def write_plan(result: TableMap, path: Path, options: Iterable[str]) -> None:
    """Write a set-up: what is in doubt, these lines of options, and a line for each column."""
    again = _("Edit a column's line below, and run this again: neuralkit map {}").format(path.name)
    advice = [again, _("Options, such as clusters = 4, go above [columns].")]
    advice += [_("To check: {doubt}").format(doubt=each) for each in result.to_check]
    lines = [f"# {line}" for each in advice for line in textwrap.wrap(printable(each), 98)]
    lines += ["", *options, *([toml_line("color", result.color)] if result.color else []), ""]
    lines += [f"# {line}" for line in _(_PLAN_KEY).splitlines()] + ["[columns]"]
    roles = dict.fromkeys(result.places, "place") | {result.label: "label"}
    for name in result.table.columns:
        if name in result.plan:
            lines.append(toml_line(name, result.plan[name].line()))
        elif name in roles:
            lines.append(toml_line(name, {"role": roles[name]}))
        else:
            reason = _(result.variables.left_out[name])
            lines.append(f"{toml_line(name, {'role': 'left out'})}  # {reason}")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _filled(result: TableMap, original: dict[str, Labels]) -> Sheet:
    """Return the table with its blanks estimated, and a last column that says which they were."""
    variables, columns = result.variables, dict(original)
    estimated = np.full(len(result.table), "", dtype=object)
    places = np.flatnonzero(variables.known)
    for name, numbers in variables.columns.items():
        blanks = np.flatnonzero(np.isnan(variables.known_rows[:, numbers[0]]))
        if not len(blanks):
            continue
        guesses, rows = result.filled[np.ix_(blanks, numbers)], places[blanks]
        columns[name] = columns[name].astype(object)
        if variables.is_level[numbers[0]]:
            levels = np.array([variables.features[number].level for number in numbers])
            columns[name][rows] = levels[guesses.argmax(axis=1)]
        elif order := variables.orders.get(name):
            columns[name][rows] = np.take(order, guesses[:, 0].round().astype(int) - 1, mode="clip")
        else:
            columns[name][rows] = [float(f"{guess:.7g}") for guess in guesses[:, 0].tolist()]
        estimated[rows] += np.where(estimated[rows] == "", name, f", {name}")
    header = [*_apart_from(["estimated"], result.table.columns), "estimated"]
    return header, _side_by_side([*columns.values(), estimated])


def _classes(result: TableMap, classes: Classes) -> Sheet:
    """Return each row's chance of each class. A row's own label plays no part."""
    column, names, known = classes.column, classes.names, result.variables.known
    own = [] if result.model_file else [*compress(result.table.text(column), known)]
    chances = classes.probabilities(result.som.lattice_, result.units, own)
    likeliest = np.array(names, dtype=object)[chances.argmax(axis=1)]
    likeliest[result.outliers] = None  # the map knows nothing of rows like these
    columns = [np.array(result.labels, dtype=object), likeliest, *chances.round(4).T]
    header = [result.label or "row", f"likeliest {column}", *(f"p({name})" for name in names)]
    return header, _side_by_side([result.per_row(column) for column in columns])


def _side_by_side(columns: list[Labels]) -> Iterator[tuple[object, ...]]:
    """Yield the columns' rows. Only a few at a time become Python numbers, which are bulky."""
    for part in chunks(len(columns[0]), len(columns)):
        yield from zip(*(column[part].tolist() for column in columns), strict=True)


def _units_of(result: TableMap) -> Indices:
    """Return a row for each unit: its number, its row and column on the map, and its cluster."""
    lattice = result.som.lattice_
    *_layers, down, across = np.unravel_index(lattice.cells, (1, *lattice.shape))
    return np.column_stack([np.arange(len(down)), down, across, result.unit_clusters])


def write_som_pak(result: TableMap, folder: Path) -> None:
    """Write rows.dat and map.cod, both on the map's scale, so that they belong together."""
    labels: dict[str, list[str]] = {result.label or "row": result.labels}
    if result.color and result.color != result.label:
        labels[result.color] = [result.groups[0][group] for group in result.groups[1]]
    scaled = result.som.scaling_.kind != "none" or SCALED in result.table.notes
    write_dat(
        folder / "rows.dat", result.scaled, result.variables.feature_names, labels, scaled=scaled
    )
    clusters = [f"cluster_{number}" for number in result.unit_clusters]
    write_cod(folder / "map.cod", result.som, {"cluster": clusters}, scaled=scaled)


def _apart_from(taken: Iterable[str], names: list[str]) -> list[str]:
    return [f"{name} (original)" if name.casefold() in taken else name for name in names]


def _cells(result: TableMap, column: str) -> Labels:
    """Return a column to copy. Numbers get a decimal point, and all else stays as written."""
    table, packed = result.table, result.table.packed[column]
    is_used = column in result.variables.columns
    if not (is_used or ("," in packed and column != result.label)) or not table.is_numeric(column):
        return np.array(table.text(column), dtype=object)
    read = table.values(column)
    kept = ~np.isfinite(read.numbers) | bool(read.doubt)
    if re.search(r"[^-+\d.,\0\1]|(?<![^\0])0\d", packed):
        kept |= [bool(_AS_TYPED.match(cell)) or not is_number(cell) for cell in table.text(column)]
    numbers = np.where(kept, 0, read.numbers)
    if not (numbers % 1).any() and np.abs(numbers).max() < 1e15:
        numbers = numbers.astype(np.int64)
    return np.where(kept, np.array(table.text(column), object), numbers) if kept.any() else numbers
