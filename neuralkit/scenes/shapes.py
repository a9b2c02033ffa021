"""What a scene is made of. A painter knows these shapes, and no model.

A colour is a whole number: 0, 1, 2, ... for categories, or one of the roles below. Each painter
chooses what they look like. Every text is already in the reader's language. Wherever a shape holds
an array, a list will do.
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array, Indices, Matrix, Vector
from neuralkit.scenes.arithmetic import number
from neuralkit.som.lattice import Lattice

INK, MUTED, FAINT, MODEL, LIT, ALARM = -1, -2, -3, -4, -5, -6
MOST_ON_CURVE = 500
MOST_WRITTEN = 32  # rows or columns of a grid

Color: TypeAlias = int | Indices  # one for all, or one each
Spot: TypeAlias = tuple[float, float]
Ramp: TypeAlias = Literal["levels", "heat", "distance", "signed"]  # "signed" is white halfway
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
    "test",  # rows that are held back from training
    "born",
    "pruned",
    "depot",
    "handle",  # a point that the reader can drag
    "cell",  # in a legend, a patch of colour
]


class Name(str):
    """A species' name, which print sets in italics, and any words that go beside it in grey."""

    name: str
    aside: str

    def __new__(cls, name: str, aside: str = "") -> Self:
        text = super().__new__(cls, f"{name} {aside}" if aside else name)
        text.name, text.aside = name, aside
        return text


class Heading(str):
    """A text among the names of rows, which stands over those that follow."""


@dataclass(eq=False)
class _Placed:
    """Something drawn at (n, 2) places. One (x, y) will do for a single place."""

    xy: Matrix

    def __post_init__(self) -> None:
        self.xy = _places(self.xy)
        if np.ndim(color := getattr(self, "color", 0)):
            self.color: Color = np.asarray(color, dtype=np.intp)


@dataclass(eq=False)
class Points(_Placed):
    """Marks. Given `levels` from 0 to 1, a ramp colours them. `names` go where there is room."""

    look: Look = "dot"
    color: Color = MUTED
    levels: Vector | None = None
    names: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.names = _texts(self.names)


@dataclass(eq=False)
class Links(_Placed):
    """Lines between pairs of places, as `arrows` from the first to the second if so asked.

    `grid` holds each place's row and column in a mesh, so that a coarse painter can thin it out.
    """

    pairs: Indices
    color: Color = MODEL
    dashed: bool = False
    grid: Indices | None = None
    arrows: bool = False
    bold: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.pairs = np.asarray(self.pairs, dtype=np.intp).reshape(-1, 2)


@dataclass(eq=False)
class Texts(_Placed):
    """Short texts, centred on their places. A `plated` one stands on a badge of its colour."""

    texts: Sequence[str]
    color: Color = INK
    plated: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.texts = _texts([self.texts] if isinstance(self.texts, str) else self.texts)


@dataclass(eq=False)
class Pies(_Placed):
    """Discs, each divided among the `colors` by its row of counts, clockwise from the top."""

    counts: Matrix
    radii: Vector  # in the panel's units
    colors: Indices


@dataclass(eq=False)
class Areas:
    """Filled polygons, all with the same number of corners."""

    corners: Array  # (polygons, corners, 2)
    color: Color = FAINT

    def __post_init__(self) -> None:
        self.corners = np.array(self.corners, dtype=float, ndmin=3)


@dataclass(eq=False)
class Field:
    """A tint over the whole of a plane's box, as a table whose first row is the lowest.

    It holds `colors`, of which FAINT is background that a painter may leave bare; or `levels`
    from 0 to 1 along a ramp; or both, and then a level is the strength of its cell's colour.
    """

    colors: Indices | None = None
    levels: Matrix | None = None
    ramp: Ramp = "heat"
    opacity: float = 0.3  # on a page, of a colour at its full strength


Mark: TypeAlias = Points | Links | Texts | Pies | Areas | Field
OverBox: TypeAlias = Callable[[Matrix], Mark]  # a mark that waits to know its plane's box


@dataclass(frozen=True)
class LegendEntry:
    """One line of a legend."""

    text: str
    color: int
    look: Look = "dot"


@dataclass(frozen=True)
class Scale:
    """A colour bar: the numbers at the two ends of a ramp, or the words that replace them."""

    ramp: Ramp
    low: float
    high: float
    label: str = ""
    ends: tuple[str, ...] = ()

    def levels(self, values: ArrayLike) -> Array:
        """Return where values lie on the ramp, from 0 to 1: halfway, if its ends are the same."""
        above, span = np.asarray(values, dtype=float) - self.low, self.high - self.low
        # Differences at the level of rounding are not painted as structure.
        return np.asarray(above / span if span > 1e-12 * abs(self.high) else above * 0 + 0.5)

    @classmethod
    def of(cls, values: ArrayLike, ramp: Ramp = "heat", label: object = "") -> Self:
        """Return the scale that spans some values. A signed one has 0 in its middle."""
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
        if ramp == "signed":
            high = max(-low, high) or 1.0
            low = -high
        return cls(ramp, low, high, str(label))


@dataclass(eq=False, kw_only=True)
class Panel:
    """What every panel may have: a title above it, and keys and small print beside or below it."""

    title: str = ""
    legend: Sequence[LegendEntry] = ()
    scale: Scale | None = None
    note: str = ""
    palette: Sequence[str] = ()  # the categories' colours, if the painter is not to choose them

    def titled(self, title: str) -> Self:
        """Return a copy under another title."""
        return replace(self, title=title)


@dataclass(eq=False)
class Plane(Panel):
    """Marks, from back to front, with y pointing up. With no `box`, it fits around them."""

    marks: Sequence[Mark | OverBox]  # the latter become marks at once
    box: Matrix = field(default_factory=lambda: np.empty((0, 2)))  # [[left, bottom], [right, top]]
    equal: bool = True  # whether both axes share one scale
    axes: Sequence[str] = ()  # the names of the axes that are worth showing: none, x, or x and y
    x_ticks: Mapping[float, str] = field(default_factory=dict)  # in place of round numbers
    y_ticks: Mapping[float, str] = field(default_factory=dict)  # shown even with no y axis
    counted: bool = False  # whether x takes only whole numbers

    def __post_init__(self) -> None:
        self.box = _places(self.box)
        if not len(self.box):
            spots = [mark.xy for mark in self.marks if isinstance(mark, _Placed)]
            spots += [mark.corners.reshape(-1, 2) for mark in self.marks if isinstance(mark, Areas)]
            around = np.vstack([self.box, *spots])
            apart = [box_around(around[:, [axis, axis]])[:, 0] for axis in (0, 1)]
            self.box = box_around(around) if self.equal else np.column_stack(apart)
        self.marks = tuple(mark(self.box) if callable(mark) else mark for mark in self.marks)

    def plus(self, *marks: Mark | OverBox) -> Self:
        """Return a copy with more marks in front, in the same box."""
        return replace(self, marks=(*self.marks, *marks))


@dataclass(eq=False)
class Tiles(Panel):
    """A map's units as hexagons or squares, coloured by `values` along the scale or by `colors`.

    A unit whose value is NaN, or whose colour is FAINT, is blank. Marks lie among the
    `tile_centres`, where y points down.
    """

    lattice: Lattice
    values: Vector | None = None
    colors: Indices | None = None  # tints, on which text can be read
    texts: Sequence[str] = ()  # one for each unit; of its lines, the first matter most
    tallies: Sequence[Sequence[int]] = ()  # how many rows each of those lines stands for
    regions: Indices | None = None  # each unit's; borders run between them
    marks: Sequence[Mark] = ()
    # The centres and values of tiles of half the size, for a painter that has room for them.
    finer: tuple[Matrix, Vector] | None = None

    def __post_init__(self) -> None:
        if self.values is not None:
            self.values = np.asarray(self.values, dtype=float).ravel()
            self.scale = self.scale or Scale.of(self.values)
        elif self.colors is None:
            self.colors = np.full(self.lattice.n_units, FAINT)
        else:
            self.colors = np.ravel(self.colors)
        self.texts = _texts(self.texts)

    @property
    def borders(self) -> Array:
        """The (n, 2, 2) sides of tiles that lie between regions."""
        if self.regions is None:
            return np.empty((0, 2, 2))
        return region_borders(self.lattice, np.ravel(self.regions))


@dataclass(eq=False)
class Pictures(Panel):
    """Small pictures of one size, each under its caption. NaN leaves a pixel out.

    They are grey, unless the panel has a scale, whose ramp then colours the levels.
    """

    levels: Array  # (pictures, rows, columns), from 0 for off to 1 for on
    captions: Sequence[str] = ()  # none for a lone picture
    marked: int | None = None
    across: int | None = None  # pictures in a row, if their places mean something

    def __post_init__(self) -> None:
        self.levels = np.array(self.levels, dtype=float, ndmin=3)
        self.captions = _texts(self.captions)


@dataclass(eq=False)
class Grid(Panel):
    """A matrix, coloured along a signed scale unless given another. NaN leaves a cell out.

    Cells show their numbers, or their `texts`, if there is room.
    """

    values: Matrix
    rows: Sequence[str] = ()  # names; without them, rows and columns are counted from 0
    columns: Sequence[str] = ()
    axes: Sequence[str] = ()  # what the columns are, and what the rows are
    texts: Sequence[Sequence[str]] = ()
    lit: Sequence[tuple[int, int]] = ()  # the row and column of each cell to be outlined

    def __post_init__(self) -> None:
        self.values = np.atleast_2d(np.asarray(self.values, dtype=float))
        self.rows, self.columns = _texts(self.rows), _texts(self.columns)
        self.scale = self.scale or Scale.of(self.values, "signed")

    @property
    def written(self) -> Sequence[Sequence[str]]:
        """The texts, or else the numbers, rounded alike. A large matrix has room for neither."""
        if len(self.texts) or max(self.values.shape) > MOST_WRITTEN:
            return self.texts
        largest = np.abs(self.values[np.isfinite(self.values)]).max(initial=0) or 1
        rounded = self.values.round(max(1 - math.floor(math.log10(largest)), 2))
        return [[number(x, 3).replace("-", "−") * (not np.isnan(x)) for x in r] for r in rounded]


@dataclass(eq=False)
class Bars(Panel):
    """A bar from 0 for each value. A row of values is one bar, in parts of colours 0, 1, 2, ...

    Bars with `names` lie on their side, one under another. The others stand in a row.
    """

    values: Array
    names: Sequence[str] = ()
    color: Color | None = None  # without one, the longest bar is lit
    behind: Vector | None = None  # fainter bars
    axis: str = ""  # what the values are
    span: Spot = (0, 0)  # the axis reaches at least from the one to the other
    headings: Sequence[str] = ()  # one for each named bar, written where it changes

    def __post_init__(self) -> None:
        self.values, self.names = np.array(self.values, dtype=float), _texts(self.names)

    @property
    def rows(self) -> list[str]:
        """The names, with each heading before the first of its bars."""
        rows: list[str] = []
        for heading, group in groupby(zip_longest(self.names, self.headings), itemgetter(1)):
            rows += [Heading(heading)] * bool(heading) + [name for name, _heading in group]
        return rows

    def plane(self) -> Plane:
        """Return the bars as areas, from back to front: at x = 0, 1, ... or at y = 0, -1, ..."""
        count, flip = len(self.values), slice(None, None, 1 if self.names else -1)
        parts = np.nan_to_num(self.values).reshape(count, -1).T
        # Parts above 0 are stacked upwards, and the others downwards.
        ends = np.where(parts > 0, parts.clip(min=0).cumsum(0), parts.clip(max=0).cumsum(0))
        lit = np.where(parts[0] == parts[0].max(), LIT, 0) if self.color is None else self.color
        colors: Any = range(len(parts)) if self.values.ndim > 1 else [lit]
        layers = [] if self.behind is None else [(np.zeros(count), self.behind, FAINT)]
        layers += zip(ends - parts, ends, colors, strict=True)
        rows = [at for at, text in enumerate(self.rows) if not isinstance(text, Heading)]
        sides = np.add.outer(np.negative(rows) if rows else range(count), [-0.4, -0.4, 0.4, 0.4])
        lengths = np.array([np.transpose([start, end, end, start]) for start, end, _c in layers])
        corners = np.stack(np.broadcast_arrays(lengths, sides)[flip], axis=-1)
        margin = 1 if any(self.span) else 1.05
        reach = [*self.span, 0, margin * lengths.min(), margin * lengths.max()]
        low, high = (min(reach), max(reach)) if any(reach) else (0, 1)
        box = [(low, high), (sides.min() - 0.2, max(sides.max(), 0.4) + 0.2)]
        return Plane(
            [Areas(each, layer[2]) for each, layer in zip(corners, layers, strict=True)],
            np.transpose(box[flip]),
            equal=False,
            axes=[self.axis] if self.names else ["", self.axis],
            y_ticks={-row: name for row, name in enumerate(self.rows)},
            counted=not self.names,
            palette=self.palette,
        )


@dataclass(eq=False)
class Curve(Panel):
    """A metric so far, against the numbers of the steps that reported it."""

    steps: Indices
    values: Vector
    color: int = 1
    now: int | None = None  # the step to be marked, in a film that shows the whole curve

    @classmethod
    def thinned(
        cls, title: str, steps: Sequence[int], values: Sequence[float], color: int = 1
    ) -> Self:
        """Return a curve through no more values than can be seen, with the first and the last."""
        count = len(values)
        kept = np.linspace(0, count - 1, min(count, MOST_ON_CURVE)).round().astype(int).tolist()
        x, y = [steps[index] for index in kept], [values[index] for index in kept]
        return cls(np.array(x), np.array(y), color, title=title)

    def plane(self) -> Plane:
        """Return the curve as a line between two axes."""
        pairs = np.column_stack([range(len(self.steps) - 1), range(1, len(self.steps))])
        path = Links(np.column_stack([self.steps, self.values]), pairs, self.color, bold=True)
        plane = Plane([path], equal=False, axes=(_("step"), ""), counted=True)
        cursor = np.column_stack([[self.now or 0] * 2, plane.box[:, 1]])
        return plane.plus(Links(cursor, np.array([0, 1]), INK)) if self.now else plane


@dataclass(eq=False)
class TextTable(Panel):
    """Rows of text, some of them lit. The latest matter most. With a header they hold numbers."""

    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    lit: Sequence[Sequence[bool]] = ()

    def __post_init__(self) -> None:
        self.rows, self.header = tuple(map(_texts, self.rows)), _texts(self.header)
        self.lit = self.lit or tuple((False,) * len(row) for row in self.rows)


@dataclass(frozen=True)
class Node:
    """A neuron. `inside` fills its circle; a painter with no room for that writes `value`."""

    place: Spot
    name: str = ""
    side: Literal["left", "right", "above"] = "above"  # where the name goes
    inside: str = ""
    value: str = ""
    color: int | None = None  # LIT or FAINT, once it has an answer
    below: str = ""  # such as its δ
    picture: Matrix | None = None  # its output over a plane, from 0 to 1, which a page draws in it


@dataclass(frozen=True)
class Wire:
    """A link between neurons, through some places. Its width and colour show its weight."""

    places: tuple[Spot, ...]
    weight: float | None = None
    live: bool = False  # whether it is carrying a signal
    text: str = ""  # written in place of the weight


@dataclass(eq=False)
class Diagram(Panel):
    """Neurons in columns, with y pointing down and rows about 1 apart."""

    nodes: Sequence[Node]
    wires: Sequence[Wire]
    headings: Sequence[tuple[Spot, str]] = ()


@dataclass(frozen=True, eq=False)
class Scene:
    """A figure, or one moment of a run: columns of panels, under a heading and some captions."""

    columns: tuple[tuple[Panel, ...], ...]
    widths: tuple[float, ...] = (1,)  # each column's share
    captions: tuple[str, ...] = ()  # the most important first
    title: str = ""
    status: str = ""  # such as "epoch 3 of 20"
    progress: float | None = None  # from 0 to 1, while a run of known length goes on
    step: int = 0  # how many steps have been taken
    warning: str = ""  # never left out: that the data is simulated

    @property
    def panels(self) -> list[Panel]:
        """All the panels, column after column."""
        return [panel for column in self.columns for panel in column]

    @property
    def in_reading_order(self) -> list[Panel]:
        """All the panels, row after row."""
        rows = range(max(map(len, self.columns), default=0))
        return [column[row] for row in rows for column in self.columns if row < len(column)]

    def to_json(self) -> str:
        """Return the scene as JSON, in which each shape names its class under "type".

        Numbers keep about four digits, which is all that a screen can show. NaN becomes null.
        """
        plain = as_plain(self)
        return json.dumps(plain, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def scene(
    *given: Panel | Scene | str,
    title: str = "",
    caption: str = "",
    across: int | None = None,
    widths: Sequence[float] = (),
    simulated: bool = False,
) -> Scene:
    """Lay panels out in rows of `across`: by default, up to four side by side, or else three.

    A scene among the parts gives its panels, or alone keeps its layout. A text is a caption.

    >>> [len(column) for column in scene(Bars([1, 2]), Bars([3]), Bars([4]), across=2).columns]
    [2, 1]
    """
    parts = [part for part in given if not isinstance(part, str)]
    captions = tuple(part for part in given if isinstance(part, str))
    if len(parts) == 1 and isinstance(parts[0], Scene) and across is None:
        laid = parts[0]
    else:
        groups = (part.in_reading_order if isinstance(part, Scene) else [part] for part in parts)
        panels = [panel for group in groups for panel in group]
        if not panels or not all(isinstance(panel, Panel) for panel in panels):
            raise TypeError("A scene is made of panels. Put marks in one, as Plane([Points(X)]).")
        across = min(len(panels), across or (4 if len(panels) == 4 else 3))
        warning = max((part.warning for part in parts if isinstance(part, Scene)), default="")
        columns = tuple(tuple(panels[column::across]) for column in range(across))
        laid = Scene(columns, (1,) * across, warning=warning)
    return replace(
        laid,
        widths=tuple(widths) or laid.widths,
        captions=((caption,) if caption else laid.captions) + captions,
        title=title or laid.title,
        warning=_("Simulated data") if simulated else laid.warning,
    )


def box_around(points: Matrix) -> Matrix:
    """Return the lowest and highest (x, y) of a box that holds the points, with a margin."""
    known = points[np.isfinite(points).all(axis=1)]
    low, high = (known.min(axis=0), known.max(axis=0)) if len(known) else np.zeros((2, 2))
    spans = np.where(high > low, high - low, (high - low).max() or 1)
    return np.asarray((low + high) / 2 + np.outer([-0.56, 0.56], spans))


def tile_centres(lattice: Lattice, positions: Matrix | None = None) -> Matrix:
    """Return the units', or other, grid positions as (x, y). Layers lie side by side."""
    positions = lattice.positions if positions is None else positions
    x, y, z = np.pad(positions, [(0, 0), (0, 3 - positions.shape[1])]).T
    return np.column_stack([x + z * (lattice.shape[-1] + 1), y])


def tile_corners(hexagonal: bool) -> Matrix:
    """Return the corners of a tile at the origin, whose neighbours are 1 away."""
    sides = 6 if hexagonal else 4
    angles = np.pi * np.arange(1, 2 * sides, 2) / sides
    radius = 0.5 / math.cos(np.pi / sides)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def region_borders(lattice: Lattice, regions: Indices) -> Array:
    """Return the (n, 2, 2) cell sides that lie between units of different regions.

    Where a map wraps around, the side appears at both of its edges.
    """
    first, second = lattice.edges[regions[lattice.edges[:, 0]] != regions[lattice.edges[:, 1]]].T
    start, end = lattice.positions[first], lattice.positions[second]
    turns = np.round((end - start) / lattice.periods)
    step = end - start - turns * np.nan_to_num(lattice.periods, posinf=0)
    wraps = turns.any(axis=1)
    middles = np.vstack([start + step / 2, (end - step / 2)[wraps]])
    step = np.vstack([step, step[wraps]])
    in_layer = ~step[:, 2:].any(axis=1)
    half_side = 0.5 / math.sqrt(3) if lattice.kind == "hexagonal" else 0.5
    along = tile_centres(lattice, step[in_layer])[:, ::-1] * (-half_side, half_side)
    middles = tile_centres(lattice, middles[in_layer])
    return np.stack([middles - along, middles + along], axis=1)


def as_plain(value: Any) -> Any:
    """Return shapes and arrays as the lists and dicts of their JSON. Ticks become pairs."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, tuple | list | Mapping):
        return list(map(as_plain, value.items() if isinstance(value, Mapping) else value))
    if isinstance(value, Lattice):
        return {"hexagonal": value.kind == "hexagonal", "centres": as_plain(tile_centres(value))}
    if is_dataclass(value):
        # A page draws the whole of a mesh, and wants the borders of regions ready made.
        names = [{"regions": "borders"}.get(part.name, part.name) for part in fields(value)]
        parts = {name: as_plain(getattr(value, name)) for name in names if name != "grid"}
        written = {"texts": as_plain(value.written)} if isinstance(value, Grid) else {}
        return {"type": type(value).__name__, **parts, **written}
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


def _places(xy: ArrayLike) -> Matrix:
    places = np.asarray(xy, dtype=float)
    if places.size and (places.ndim > 2 or places.shape[-1:] != (2,)):
        raise ValueError(f"Places must be (x, y), or a list of them; got shape {places.shape}.")
    return places.reshape(-1, 2)


def _texts(given: Sequence[object]) -> tuple[str, ...]:
    return tuple(each if isinstance(each, str) else str(each) for each in given)
