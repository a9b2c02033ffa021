"""What a scene is made of. A painter knows these shapes, and no model.

A colour is a whole number: 0, 1, 2, ... for categories, or one of the roles below. Each painter
chooses what they look like. Every text is already in the reader's language.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from neuralkit.matrix import Array, Indices, Matrix, Vector
from neuralkit.som.lattice import Lattice

INK, MUTED, FAINT, MODEL, LIT, ALARM = -1, -2, -3, -4, -5, -6
MOST_ON_CURVE = 500

Color: TypeAlias = int | Indices  # one for all, or one each
Spot: TypeAlias = tuple[float, float]
Look: TypeAlias = Literal[
    "cloud",  # rows in the background
    "dot",  # rows, whose shape follows their colour
    "stop",  # places that a line passes through
    "knot",  # the corners of a mesh, which a coarse painter leaves out
    "unit",
    "centre",
    "sample",  # the row being presented
    "winner",
    "wrong",
    "born",
    "pruned",
    "depot",
]


@dataclass(frozen=True, eq=False)
class Points:
    """Marks at (n, 2) places. Given `levels` from 0 to 1, a ramp colours them."""

    xy: Matrix
    look: Look = "dot"
    color: Color = MUTED
    levels: Vector | None = None


@dataclass(frozen=True, eq=False)
class Links:
    """Lines between pairs of (n, 2) places.

    `grid` holds each place's row and column in a mesh, so that a coarse painter can thin it out.
    """

    xy: Matrix
    pairs: Indices
    color: Color = MODEL
    dashed: bool = False
    grid: Indices | None = None

    @classmethod
    def along(cls, xy: Matrix, color: Color = MODEL, *, closed: bool = False) -> Self:
        """Return the links that join the places in order."""
        starts = np.arange(len(xy) if closed else len(xy) - 1)
        return cls(xy, np.column_stack([starts, (starts + 1) % len(xy)]), color)


@dataclass(frozen=True, eq=False)
class Field:
    """A tint over the whole of a plane's box: a table of colours, whose first row is the lowest.

    FAINT cells are background, which a painter may leave bare.
    """

    colors: Indices


@dataclass(frozen=True, eq=False)
class Texts:
    """Short texts, centred on (n, 2) places."""

    xy: Matrix
    texts: tuple[str, ...]
    color: int = INK


Mark: TypeAlias = Points | Links | Field | Texts


@dataclass(frozen=True)
class LegendEntry:
    """One line of a legend."""

    text: str
    color: int
    look: Look = "dot"


@dataclass(frozen=True, eq=False)
class Plane:
    """Marks, from back to front, with y pointing up."""

    title: str
    box: Matrix  # [[left, bottom], [right, top]]
    marks: tuple[Mark, ...]
    equal: bool = True  # whether both axes share one scale
    axes: tuple[str, ...] = ()  # the names of the axes that are worth showing: none, x, or x and y
    legend: tuple[LegendEntry, ...] = ()


@dataclass(frozen=True, eq=False)
class Tiles:
    """A map's units as hexagons or squares, each coloured by a number."""

    title: str
    lattice: Lattice
    values: Vector


@dataclass(frozen=True, eq=False)
class Pictures:
    """Small pictures of one size, each under its caption. NaN leaves a pixel out."""

    title: str
    levels: Array  # (pictures, rows, columns), from 0 for off to 1 for on
    captions: tuple[str, ...] = ()  # none for a lone picture
    marked: int | None = None
    note: str = ""
    across: int | None = None  # pictures in a row, if their places mean something


@dataclass(frozen=True, eq=False)
class Weights:
    """A matrix of signed numbers."""

    title: str
    values: Matrix


@dataclass(frozen=True, eq=False)
class Bars:
    """A bar for each value, in front of fainter ones. The tallest is lit."""

    title: str
    values: Vector
    behind: Vector


@dataclass(frozen=True, eq=False)
class Curve:
    """A metric so far, against the numbers of the steps that reported it."""

    title: str
    steps: Indices
    values: Vector
    color: int = 1

    @classmethod
    def thinned(
        cls, title: str, steps: Sequence[int], values: Sequence[float], color: int = 1
    ) -> Self:
        """Return a curve through no more values than can be seen, with the first and the last."""
        count = len(values)
        kept = np.linspace(0, count - 1, min(count, MOST_ON_CURVE)).round().astype(int).tolist()
        x, y = [steps[index] for index in kept], [values[index] for index in kept]
        return cls(title, np.array(x), np.array(y), color)


@dataclass(frozen=True)
class TextTable:
    """Rows of text, some of them lit. The latest matter most. With a header they hold numbers."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lit: tuple[tuple[bool, ...], ...]


@dataclass(frozen=True)
class Node:
    """A neuron. `inside` fills its circle; a painter with no room for that writes `value`."""

    place: Spot
    name: str = ""
    side: Literal["left", "right", "above"] = "above"  # where the name goes
    inside: str = ""
    value: str = ""
    color: int | None = None  # LIT or FAINT, once it has an answer


@dataclass(frozen=True)
class Wire:
    """A link between neurons, through some places. A live one is carrying a signal."""

    places: tuple[Spot, ...]
    weight: float | None = None
    live: bool = False


@dataclass(frozen=True)
class Diagram:
    """Neurons in columns, with y pointing down and rows about 1 apart."""

    title: str
    nodes: tuple[Node, ...]
    wires: tuple[Wire, ...]
    headings: tuple[tuple[Spot, str], ...] = ()


Panel: TypeAlias = Plane | Tiles | Pictures | Weights | Bars | Curve | TextTable | Diagram


@dataclass(frozen=True, eq=False)
class Scene:
    """One moment of a run: columns of panels, under a heading and some captions."""

    columns: tuple[tuple[Panel, ...], ...]
    widths: tuple[float, ...] = (1,)  # each column's share
    captions: tuple[str, ...] = ()  # the most important first
    title: str = ""
    status: str = ""  # such as "epoch 3 of 20"
    progress: float | None = None  # from 0 to 1, while a run of known length goes on
    step: int = 0  # how many steps have been taken

    @property
    def panels(self) -> list[Panel]:
        """All the panels, column after column."""
        return [panel for column in self.columns for panel in column]

    def to_json(self) -> str:
        """Return the scene as JSON, in which each shape names its class under "type".

        Numbers keep about four digits, which is all that a screen can show. NaN becomes null.
        """
        return json.dumps(
            as_plain(self), separators=(",", ":"), ensure_ascii=False, allow_nan=False
        )


def tile_centres(lattice: Lattice, positions: Matrix | None = None) -> Matrix:
    """Return the units', or other, grid positions as (x, y). Layers lie side by side."""
    positions = lattice.positions if positions is None else positions
    x, y, z = np.pad(positions, [(0, 0), (0, 3 - positions.shape[1])]).T
    return np.column_stack([x + z * (lattice.shape[-1] + 1), y])


def as_plain(value: Any) -> Any:
    """Return shapes and arrays as the lists and dicts of their JSON."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return [as_plain(item) for item in value]
    if isinstance(value, Lattice):
        return {"hexagonal": value.kind == "hexagonal", "centres": as_plain(tile_centres(value))}
    if is_dataclass(value):
        # A page draws the whole of a mesh, and so has no use for its grid.
        parts = {name: as_plain(part) for name, part in vars(value).items() if name != "grid"}
        return {"type": type(value).__name__, **parts}
    array = np.asarray(value)
    if array.dtype.kind != "f":
        return array.tolist()
    if array.ndim == 2 and array.shape[1] == 2:  # x and y may be of quite different sizes
        return list(zip(_rounded(array[:, 0]), _rounded(array[:, 1]), strict=True))
    return _rounded(array)


def _rounded(values: Array) -> Any:
    """Return the values as lists, to about a thousandth of their spread."""
    finite = np.isfinite(values)
    known = values[finite]
    spread = known.max() - known.min() if known.size else 0
    if 1e-200 < spread < 1e200:
        values = values.astype(float).round(3 - math.floor(math.log10(spread)))
    if known.size < values.size:
        values = np.where(finite, values, np.array(None))
    return values.tolist()
