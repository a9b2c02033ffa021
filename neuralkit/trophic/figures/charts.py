"""Charts of diets. Each is narrow enough to be read on a phone, or in one column of a journal."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Matrix, Vector, row_proportions
from neuralkit.trophic.colors import OTHER
from neuralkit.trophic.figures.drawing import (
    FAINT,
    GREY,
    LINE,
    Area,
    Dot,
    Drawing,
    Line,
    Point,
    Text,
    box,
    shortened,
    text_width,
)
from neuralkit.trophic.prey_tables import PreyCurve
from neuralkit.trophic.wording import number

WIDE, PANEL = 440, 320
MOST_NAMED_PREY = 6  # in an Amundsen plot
_RAMP = np.array([[255, 237, 160], [254, 178, 76], [227, 74, 51], [103, 0, 31]])


@dataclass(frozen=True)
class Label:
    """The name of a row: a species in italics, and perhaps its period or size beside it."""

    name: str
    aside: str = ""
    italic: bool = True

    @property
    def width(self) -> float:
        return text_width(self.name) + (text_width(self.aside) + 6 if self.aside else 0)

    def texts(self, left: float, y: float, room: float) -> list[Text]:
        aside = shortened(self.aside, room / 2)
        name = shortened(self.name, room - text_width(aside))
        found = [Text(left, y, name, style="italic" if self.italic else "normal")]
        return found + [Text(left + room, y, aside, "end", color=GREY)] * bool(aside)


class Panel(Drawing):
    """A titled chart with two axes."""

    LEFT, TOP, RIGHT, BOTTOM = 48, 28, PANEL - 14, 200

    def __init__(
        self, title: str, x: tuple[float, float, str], y: tuple[float, float, str]
    ) -> None:
        super().__init__(PANEL, self.BOTTOM + 40)
        self.x, self.y = x, y
        middle = (self.LEFT + self.RIGHT) / 2
        self.add(
            Text(middle, 12, shortened(title, PANEL - 50), "middle", "italic"),
            Text(middle, self.BOTTOM + 30, shortened(x[2], PANEL - 50), "middle"),
            Text(10, (self.TOP + self.BOTTOM) / 2, y[2], "middle", upright=True),
            Line(
                [(self.LEFT, self.TOP), (self.LEFT, self.BOTTOM), (self.RIGHT, self.BOTTOM)], GREY
            ),
        )
        for value, text in _ticks(*x[:2]):
            at = self.place(value, y[0])[0]
            tick = Line([(at, self.BOTTOM), (at, self.BOTTOM + 4)], GREY)
            self.add(tick, Text(at, self.BOTTOM + 13, text, "middle"))
        for value, text in _ticks(*y[:2]):
            at = self.place(x[0], value)[1]
            tick = Line([(self.LEFT - 4, at), (self.LEFT, at)], GREY)
            self.add(tick, Text(self.LEFT - 7, at, text, "end"))

    def place(self, x: float, y: float) -> Point:
        across = (x - self.x[0]) / (self.x[1] - self.x[0])
        up = (y - self.y[0]) / (self.y[1] - self.y[0])
        return self.LEFT + across * (self.RIGHT - self.LEFT), self.BOTTOM - up * (
            self.BOTTOM - self.TOP
        )


def ramp(levels: Vector) -> list[str]:
    """Return a colour for each level, from pale yellow at 0 to dark red at 1."""
    stops = np.linspace(0, 1, len(_RAMP))
    rgb = np.transpose([np.interp(levels, stops, part) for part in _RAMP.T]).round().astype(int)
    return [f"#{color:06x}" for color in (rgb @ [1 << 16, 1 << 8, 1]).tolist()]


def ramp_key(low: str, high: str) -> dict[str, str]:
    return dict(zip((low, high), ramp(np.array([0.0, 1.0])), strict=True))


def colored_parts(
    shares: Matrix, names: Sequence[str], colors: Mapping[str, str]
) -> tuple[Matrix, dict[str, str]]:
    """Return the visible columns that have a colour, then the rest as one, and their key."""
    column = {name: at for at, name in enumerate(names)}
    key = {
        k: color
        for k, color in colors.items()
        if k in column and shares[:, column[k]].max() >= 0.01
    }
    parts = shares[:, [column[name] for name in key]]
    if (rest := shares.sum(axis=1) - parts.sum(axis=1)).max() >= 0.005:
        return np.column_stack([parts, rest]), key | {_("(other foods)"): OTHER}
    return parts, key


def stacked_bars(
    shares: Matrix,
    rows: Sequence[Label],
    names: Sequence[str],
    colors: Mapping[str, str],
    axis: str,
    headings: Sequence[str] = (),
) -> Drawing:
    """Return a bar for each row of shares. A heading is written wherever it changes."""
    parts, key = colored_parts(shares, names, colors)
    room = min(max(row.width for row in rows), 0.48 * WIDE)
    left, length = room + 12, WIDE - room - 26
    drawing, y = Drawing(WIDE, 0), 4.0
    for at, (row, values) in enumerate(zip(rows, (length * parts).tolist(), strict=True)):
        if headings and (at == 0 or headings[at] != headings[at - 1]):
            drawing.add(Text(4, y + 12, shortened(headings[at], WIDE - 40), style="bold"))
            y += LINE + 4
        drawing.add(*row.texts(4, y + LINE / 2, room))
        x = left
        for width, color in zip(values, key.values(), strict=True):
            if width > 0.2:
                drawing.add(Area(box(x, y + 1.5, width, LINE - 3), color))
            x += width
        y += LINE
    _add_scale(drawing, left, length, y + 2, [f"{share}" for share in range(0, 101, 25)], axis)
    drawing.add_key(key)
    return drawing


def dendrogram(
    merges: Matrix, rows: Sequence[Label], numbers: Sequence[int], colors: Mapping[int, str]
) -> Drawing:
    """Return a tree with a line for each leaf, which shows the number of its cluster."""
    n, room = len(rows), min(max(row.width for row in rows), 0.55 * WIDE)
    left, members = room + 46, [[leaf] for leaf in range(len(rows))]
    length = WIDE - left - 14
    for first, second in merges[:, :2].astype(int).tolist():
        members.append(members[first] + members[second])
    drawing, tips = Drawing(WIDE, 0), {}
    for place, leaf in enumerate(members[-1]):
        y = LINE * (place + 0.75)
        tips[leaf] = (left, y)
        drawing.add(*rows[leaf].texts(4, y, room), Dot(left - 7, y, 5, colors[numbers[leaf]]))
        drawing.add(Text(left - 15, y, str(numbers[leaf]), "end", "bold"))
    for node, (first, second, height, _size) in enumerate(merges.tolist(), n):
        one, other, x = tips[int(first)], tips[int(second)], left + length * height
        tips[node] = (x, (one[1] + other[1]) / 2)
        drawing.add(Line([one, (x, one[1]), (x, other[1]), other], GREY, 1.2))
    ticks = [number(tick, 1) for tick in (0, 0.5, 1)]
    _add_scale(drawing, left, length, LINE * (n + 0.5), ticks, _("Bray–Curtis distance"))
    return drawing


def heat_map(overlap: Matrix, rows: Sequence[Label], what: str) -> Drawing:
    """Return the lower half of a table of values from 0 to 1. Columns follow the rows' order."""
    n, cell = len(rows), LINE - 2
    room = min(max(row.width for row in rows), 200)
    left = room + 30
    drawing = Drawing(max(left + cell * n + 8, PANEL), cell * n + 30)
    for at, row in enumerate(rows):
        y = 4 + cell * at
        drawing.add(*row.texts(4, y + cell / 2, room))
        drawing.add(Text(left - 4, y + cell / 2, str(at + 1), "end", color=GREY))
        fills = enumerate(ramp(overlap[at, : at + 1]))
        drawing.add(*(Area(box(left + cell * k, y, cell - 1, cell - 1), fill) for k, fill in fills))
        drawing.add(
            Text(
                left + cell * (at + 0.5), cell * n + 8, str(at + 1), "end", color=GREY, upright=True
            )
        )
    steps = np.linspace(0, 1, 5)
    drawing.add(Text(4, drawing.height + 2, what))
    drawing.height += 10
    drawing.add_key(dict(zip([number(step, 2) for step in steps], ramp(steps), strict=True)))
    return drawing


def amundsen(
    title: str,
    occurrence: Vector,
    abundance: Vector,
    foods: Sequence[str],
    colors: Mapping[str, str],
) -> Drawing:
    """Return each food's prey-specific abundance against its occurrence, naming the main ones."""
    panel = Panel(title, (0, 100, _("Occurrence (%)")), (0, 100, _("Prey-specific abundance (%)")))
    panel.add(Line([panel.place(0, 50), panel.place(100, 50)], FAINT, dashed=True))
    ranked = np.argsort(-occurrence * abundance, kind="stable")[: np.count_nonzero(occurrence)]
    spots = [panel.place(100 * occurrence[at], 100 * abundance[at]) for at in ranked]
    for at, spot in zip(ranked[::-1], spots[::-1], strict=True):
        panel.add(Dot(*spot, 4 if foods[at] in colors else 2.5, colors.get(foods[at], "#999999")))
    taken = [(x - 5, x + 5, y) for x, y in spots[:MOST_NAMED_PREY]]
    for at, (x, y) in zip(ranked[:MOST_NAMED_PREY], spots, strict=False):
        name = shortened(foods[at], 140)
        width = text_width(name)
        sides = [side for side in (x + 8, x - 8 - width) if panel.LEFT < side < PANEL - width]
        places = ((side, y + rise) for rise in (0, -13, 13, -26, 26, -39) for side in sides)
        for start, height in places:
            is_free = all(
                b < start or a > start + width or abs(height - c) > 11 for a, b, c in taken
            )
            if is_free and panel.TOP - 4 < height < panel.BOTTOM - 6:
                taken.append((start, start + width, height))
                near = start if start > x else start + width
                panel.add(Text(near, height, name, "start" if start > x else "end"))
                panel.add(Line([(x, y), (near, height)], GREY, 0.5))
                break
    return panel


def cumulative_prey(title: str, curve: PreyCurve) -> Drawing:
    most = max(1.08 * curve.prey[-1], 4)
    panel = Panel(
        title, (0, max(curve.stomachs[-1], 4), _("Stomachs")), (0, most, _("Kinds of prey"))
    )
    points = [(0, 0), *zip(curve.stomachs.tolist(), curve.prey.tolist(), strict=True)]
    panel.add(Line([panel.place(*point) for point in points], "#0072b2", 2))
    return panel


def diet_by_length(
    title: str,
    lengths: Vector,
    stomachs: Matrix,
    names: Sequence[str],
    colors: Mapping[str, str],
    axis: str,
) -> Drawing:
    """Return the mean diet in steps along the length, each step holding about as many fish."""
    count = int(np.clip(math.sqrt(len(lengths)) / 2, 2, 12))
    edges = np.unique(np.quantile(lengths, np.linspace(0, 1, count + 1), method="nearest"))
    edges = edges if len(edges) > 1 else edges[0] * np.array([0.9, 1.1])
    steps = np.digitize(lengths, edges[1:-1])
    diets = row_proportions(
        np.array([stomachs[steps == at].sum(0) for at in range(len(edges) - 1)])
    )
    parts, key = colored_parts(diets, names, colors)
    panel = Panel(title, (edges[0], edges[-1], axis), (0, 100, _("Mean diet (%)")))
    for start, end, values in zip(edges, edges[1:], (100 * parts).tolist(), strict=False):
        low = 0.0
        for value, color in zip(values, key.values(), strict=True):
            corners = (start, low), (end, low), (end, low + value), (start, low + value)
            if value > 0.1:
                panel.add(Area([panel.place(*corner) for corner in corners], color, "#ffffff"))
            low += value
    panel.add_key(key)
    return panel


def _add_scale(
    drawing: Drawing, left: float, length: float, y: float, ticks: list[str], title: str
) -> None:
    """Add an axis with evenly spaced ticks, and end the drawing under it."""
    drawing.add(Line([(left, y), (left + length, y)], GREY))
    for x, text in zip(np.linspace(left, left + length, len(ticks)), ticks, strict=True):
        drawing.add(Line([(x, y), (x, y + 4)], GREY), Text(x, y + 13, text, "middle"))
    drawing.add(Text(left + length, y + 29, title, "end"))
    drawing.height = y + 38


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Return up to six round values, and their texts."""
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(size * power for size in (1, 2, 5, 10) if (high - low) / (size * power) <= 5)
    digits = max(0, -math.floor(math.log10(step)))
    multiples = range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
    return [(each * step, number(each * step, digits)) for each in multiples]
