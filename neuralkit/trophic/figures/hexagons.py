"""Pictures of a map of stomachs."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import product
from string import ascii_uppercase

import numpy as np

from neuralkit.io import some_of
from neuralkit.language import _
from neuralkit.matrix import Indices, Vector
from neuralkit.trophic.figures.charts import PANEL, WIDE, colored_parts, ramp, ramp_key
from neuralkit.trophic.figures.drawing import (
    FAINT,
    INK,
    LINE,
    WHITE,
    Area,
    Drawing,
    Inset,
    Line,
    Point,
    Text,
    shortened,
    text_width,
    tiled,
)
from neuralkit.trophic.maps import DietMap
from neuralkit.trophic.wording import number, percent

_CORNERS = [
    (math.sin(k * math.pi / 3) / 3**0.5, math.cos(k * math.pi / 3) / 3**0.5) for k in range(6)
]


class Honeycomb(Drawing):
    """A map's units as hexagons, `step` pixels apart, perhaps under a title."""

    def __init__(self, diet_map: DietMap, step: float, title: Text | None = None) -> None:
        self.lattice, self.step = diet_map.som.lattice_, step
        top = 22 if title else 4
        self.spots = (self.lattice.positions[:, :2] + np.array([0.5, 0.58])) * step + np.array(
            [4, top]
        )
        self.centres: list[Point] = list(map(tuple, self.spots.tolist()))
        width, height = self.spots.max(axis=0) + step * np.array([0.5, 0.58]) + 4
        super().__init__(width, height)
        if title:
            self.add(
                title._replace(x=width / 2, text=shortened(title.text, width - 10), anchor="middle")
            )

    def hexagon(self, centre: Point, fill: str, scale: float = 1, edge: str = FAINT) -> None:
        size = scale * self.step
        self.add(
            Area([(centre[0] + size * x, centre[1] + size * y) for x, y in _CORNERS], fill, edge)
        )

    def fill(self, colors: Sequence[str]) -> None:
        for centre, color in zip(self.centres, colors, strict=True):
            self.hexagon(centre, color)

    def outline(self, regions: Indices) -> None:
        """Draw a line wherever two neighbours lie in different regions."""
        pairs = self.lattice.edges[np.ptp(regions[self.lattice.edges], axis=1) > 0]
        first, second = self.spots[pairs[:, 0]], self.spots[pairs[:, 1]]
        middles, along = (first + second) / 2, (second - first)[:, ::-1] * [1, -1] / 12**0.5
        for ends in zip((middles - along).tolist(), (middles + along).tolist(), strict=True):
            self.add(Line(ends, INK, round(self.step / 28, 1)))

    def write(self, texts: Sequence[str], fills: Sequence[str]) -> None:
        for (x, y), text, fill in zip(self.centres, texts, fills, strict=True):
            if text:
                is_dark = np.dot(list(bytes.fromhex(fill[1:])), [0.3, 0.59, 0.11]) < 125
                self.add(Text(x, y, text, "middle", color=WHITE if is_dark else INK))


def region_map(
    diet_map: DietMap, regions: Indices, texts: Sequence[str], key: Mapping[str, str]
) -> Drawing:
    """Return each unit in the colour of its region, an index into the key."""
    comb, colors = Honeycomb(diet_map, 46), list(key.values())
    fills = [colors[region] for region in regions]
    comb.fill(fills)
    comb.outline(regions)
    comb.write(texts, fills)
    comb.width = WIDE
    comb.add_key(key)
    return comb


def label_map(diet_map: DietMap, colors: Mapping[str, str]) -> Drawing:
    """Return the guilds' regions, with a letter on the unit where each species is commonest."""
    homes: dict[int, list[str]] = {}
    for name, rows in diet_map.survey.by_species.items():
        homes.setdefault(int(np.bincount(diet_map.units[rows]).argmax()), []).append(name)
    spare = [*ascii_uppercase, *map("".join, product("AB", ascii_uppercase))]
    letters = dict(zip(sorted(homes), spare, strict=False))
    present, regions = np.unique(diet_map.guild_names, return_inverse=True)
    texts = [letters.get(unit, "") for unit in range(len(regions))]
    drawing = region_map(
        diet_map, regions, texts, {name: colors[name] for name in present.tolist()}
    )
    for unit, letter in letters.items():
        drawing.add(Text(4, drawing.height + LINE / 2, letter, style="bold"))
        names = shortened(some_of(homes[unit], 30), math.inf)
        for line in textwrap.wrap(names, int((WIDE - 26) / text_width("n"))):
            drawing.add(Text(26, drawing.height + LINE / 2, line, style="italic"))
            drawing.height += LINE
    return drawing


def hit_map(diet_map: DietMap, title: Text, rows: Indices, regions: Indices) -> Drawing:
    """Return how many of some stomachs fall on each unit."""
    hits = np.bincount(diet_map.units[rows], minlength=len(regions))
    shades = ramp((hits - 1) / max(int(hits.max()) - 1, 1))
    fills = [shade if count else WHITE for shade, count in zip(shades, hits, strict=True)]
    comb = Honeycomb(diet_map, 30, title)
    comb.fill(fills)
    comb.outline(regions)
    comb.write([str(count or "") for count in hits.tolist()], fills)
    panel = Drawing(PANEL, comb.height, [Inset((PANEL - comb.width) / 2, 0, comb)])
    key = {
        _("no stomach"): WHITE,
        "1": ramp(np.zeros(1))[0],
        number(hits.max()): shades[hits.argmax()],
    }
    panel.add_key(key, (PANEL - comb.width) / 2 + 4)
    return panel


def u_matrix(diet_map: DietMap, regions: Indices) -> Drawing:
    """Return a cell for each unit and one between each two, dark where their diets differ."""
    comb, heights = Honeycomb(diet_map, 46), diet_map.som.u_matrix(expanded=True)
    units = np.arange(len(regions))
    pairs = np.vstack([np.column_stack([units, units]), comb.lattice.edges])
    places = np.transpose(np.unravel_index(pairs.T, comb.lattice.shape)).sum(axis=1)
    values = heights[places[:, 0], places[:, 1]]
    shades = ramp(values / max(values.max(), 1e-9))
    for centre, shade in zip(comb.spots[pairs].mean(axis=1).tolist(), shades, strict=True):
        comb.hexagon(centre, shade, 0.5, shade)
    comb.outline(regions)
    comb.add_key(ramp_key("0", number(values.max(), 2)))
    return comb


def pie_plane(diet_map: DietMap, regions: Indices, colors: Mapping[str, str]) -> Drawing:
    """Return the diet that each unit stands for, as a pie."""
    comb = Honeycomb(diet_map, 46)
    parts, key = colored_parts(diet_map.unit_diets, diet_map.survey.foods, colors)
    comb.fill([WHITE] * len(parts))
    for centre, shares in zip(comb.centres, parts.tolist(), strict=True):
        start = 0.0
        for share, color in zip(shares, key.values(), strict=True):
            if share > 0.005:
                comb.add(Area(_wedge(centre, 19, start, share), color))
            start += share
    comb.outline(regions)
    comb.width = WIDE
    comb.add_key(key)
    return comb


def component_planes(diet_map: DietMap, most: int) -> Drawing:
    """Return the share of each of the largest foods across the map."""
    diets, panels = diet_map.unit_diets, []
    for food in np.argsort(-diets.sum(axis=0), kind="stable")[:most]:
        shares: Vector = diets[:, food]
        if shares.max() >= min(0.01, diets.max()):
            comb = Honeycomb(diet_map, 21, Text(0, 12, diet_map.survey.foods[food]))
            comb.fill(ramp(shares / shares.max()))
            comb.add_key(ramp_key("0", percent(shares.max())))
            panels.append(comb)
    return tiled(panels, 3)


def _wedge(centre: Point, radius: float, start: float, share: float) -> list[Point]:
    """Return the corners of a slice that begins `start` of a turn from the top."""
    count = math.ceil(24 * share)
    angles = [2 * math.pi * (start + share * step / count) for step in range(count + 1)]
    rim = [(centre[0] + radius * math.sin(a), centre[1] - radius * math.cos(a)) for a in angles]
    return [centre, *rim]
