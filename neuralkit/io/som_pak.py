"""The text files of SOM_PAK (Kohonen et al., 1996), which SOM Toolbox also reads and writes.

4 hexa 12 10 gaussian   components; a codebook adds its lattice, columns, rows and kernel
#n length width ...     names of the components; `#l` names the labels, and `#` is a comment
5.1 3.5 x 0.2 setosa    one vector per line, then its labels; x is a missing value
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from neuralkit.atomic import replacing
from neuralkit.io.cells import BETWEEN, EXACT
from neuralkit.io.files import PathLike, Row, check_size, read_text
from neuralkit.io.table import Table, gather
from neuralkit.matrix import Matrix
from neuralkit.som import SOM, Map
from neuralkit.text import printable

LATTICES = {"hexa": "hexagonal", "rect": "rectangular"}
KERNELS = {
    "gaussian": "gaussian",
    "bubble": "bubble",
    "cutgauss": "cut_gaussian",
    "ep": "epanechnikov",
}
# The format has no place for a scaling, so a comment says when there was one.
SCALED = "These values are scaled, and no longer in the units of the original table."

_FIRST_LINE = re.compile(
    r"(?:\s|#[^\r\n]*+)*+(?P<width>\d{1,9})"
    r"(?:[ \t]+(?P<lattice>[a-z]+)[ \t]+(?P<columns>\d{1,9})[ \t]+(?P<rows>\d{1,9})"
    r"[ \t]+(?P<kernel>[a-z]+))?[ \t]*(?=[\r\n]|$)"
)


@dataclass(frozen=True, eq=False)
class Codebook:
    """A map from a .cod file."""

    som: SOM
    labels: list[list[str]]  # of each unit
    scaled: bool


def is_som_pak(text: str) -> bool:
    return bool(_FIRST_LINE.match(text))


def parse_dat(text: str, source: str) -> Table:
    """Return the vectors and labels as a table. `read_table` calls this for a SOM_PAK file."""
    text, first = text.replace(EXACT, "\ufffd"), _first_line(text, source)
    width = int(first["width"])
    named = {kind: names.split() for kind, names in re.findall(r"#([nl])[ \t]([^\r\n]*)", text)}
    names = named.get("n", [f"x{number}" for number in range(1, width + 1)])
    if len(names) != width:
        raise ValueError(f"{source}: the #n line has {len(names)} names for {width} components.")
    header = [*names, *named.get("l", ["label"])]
    widest = max((len(cells) for _row, cells in _vectors(text, width, source)), default=0)
    header += [""] * (widest - len(header))
    packed, row_numbers = gather(header, _vectors(text, width, source), source)
    if "l" not in named and not packed.get("label", "-").strip(BETWEEN):
        del packed["label"]
    notes = [SCALED] if f"# {SCALED}" in text else []
    if re.search(r"\s(weight|fixed)=", text):
        notes.append(
            "The marks weight= and fixed= were read as labels, and do not affect training."
        )
    table = Table(source, packed, row_numbers, notes, " ", list(packed)[width:])
    for column in table.columns[:width]:
        table.numbers(column, blank=np.nan)  # refuses anything else
    return table


def read_cod(path: PathLike) -> Codebook:
    """Return the map in a codebook file, ready to predict."""
    text = read_text(path)
    first = _first_line(text, str(path))
    if first["lattice"] not in LATTICES or first["kernel"] not in KERNELS:
        raise ValueError(
            f"{path} is not a codebook, which starts with a line such as '4 hexa 12 10 gaussian'."
        )
    table, shape = parse_dat(text, str(path)), (int(first["rows"]), int(first["columns"]))
    if len(table) != shape[0] * shape[1]:
        raise ValueError(
            f"{path} holds {len(table):,} units for a map of {shape[1]} by {shape[0]}."
        )
    names = table.columns[: int(first["width"])]
    som = SOM.from_weights(
        table.matrix(names),
        shape=shape,
        lattice=LATTICES[first["lattice"]],
        neighborhood=KERNELS[first["kernel"]],
    )
    som.column_names_ = names if re.search(r"#n[ \t]", text) else None
    per_unit = zip([""] * len(table), *map(table.text, table.label_columns), strict=True)
    return Codebook(som, [list(filter(None, each)) for each in per_unit], SCALED in table.notes)


def write_dat(
    path: PathLike,
    X: Matrix,
    names: Sequence[str] | None = None,
    labels: Mapping[str, Sequence[object]] | None = None,
    *,
    scaled: bool = False,
    lattice: str = "",
) -> None:
    """Write rows, with any named columns of labels. NaN becomes x.

    A codebook is such a file whose first line goes on to describe its `lattice`.
    """
    head = [f"{X.shape[1]} {lattice}".strip(), *[f"# {SCALED}"] * scaled]
    for mark, words in ("#n", names), ("#l", labels):
        if words:
            head.append(" ".join([mark, *map(_word, words)]))
    tails = zip(*labels.values(), strict=True) if labels else repeat((), len(X))
    lines = (
        " ".join([" ".join(map(repr, vector.tolist())).replace("nan", "x"), *map(_word, tail)])
        for vector, tail in zip(X, tails, strict=True)
    )
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in chain(head, lines))


def write_cod(
    path: PathLike,
    som: Map,
    labels: Mapping[str, Sequence[object]] | None = None,
    *,
    scaled: bool = False,
) -> None:
    """Write a map's weights, on the scale that it was trained on.

    `scaled` says that its rows were scaled beforehand; its own scaling is noted in any case.
    """
    lattice = som.lattice_
    *layers, rows, columns = (1, *lattice.shape)
    is_grid = lattice.kind != "graph" and lattice.n_units == rows * columns
    if len(layers) > 1 or lattice.topology != "sheet" or not is_grid:
        raise ValueError("A SOM_PAK codebook can only hold a flat, full map that does not wrap.")
    # SOM_PAK itself knows only two kernels, and the kernel does not affect which unit wins.
    is_flat = som.get_params().get("neighborhood") in ("bubble", "square")
    kernel = "bubble" if is_flat else "gaussian"
    grid = f"{lattice.kind[:4]} {columns} {rows} {kernel}"
    scaled = scaled or som.scaling_.kind != "none"
    write_dat(path, som.weights_, som.column_names_, labels, scaled=scaled, lattice=grid)


def _first_line(text: str, source: str) -> re.Match[str]:
    first = _FIRST_LINE.match(text)
    if not first or int(first["width"]) == 0:
        raise ValueError(f"{source} does not start with its number of components, as SOM_PAK does.")
    check_size(source, columns=int(first["width"]))
    return first


def _vectors(text: str, width: int, source: str) -> Iterator[Row]:
    lines = ((number, line.split()) for number, line in enumerate(io.StringIO(text, None), 1))
    rows = (row for row in lines if row[1] and not row[1][0].startswith("#"))
    next(rows, None)
    for number, cells in rows:
        if len(cells) < width:
            raise ValueError(
                f"{source}, row {number} has {len(cells)} values, and the first line promises "
                f"{width}. Write x for a missing value."
            )
        check_size(source, columns=len(cells))
        yield number, ["" if cell in "xX" else cell for cell in cells[:width]] + cells[width:]


def _word(text: object) -> str:
    """Return text as one word, since spaces separate the fields."""
    return printable("_".join(str(text).split())) or "-"
