"""Figures of diets, and of the kinds of meal that `trophic.find_meals` gives.

Diets are (species, foods) tables of proportions. Kind k of meal has the colour k.
"""

import colorsys
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, Vector, as_matrix, row_proportions
from neuralkit.scenes.charts import Colors, tree_branches
from neuralkit.scenes.planes import arrow, column_titles, line
from neuralkit.scenes.shapes import (
    FAINT,
    INK,
    MUTED,
    Bars,
    Grid,
    LegendEntry,
    Mark,
    Name,
    Pies,
    Plane,
    Points,
    Scale,
    Scene,
    Tiles,
    scene,
    tile_centres,
)

if TYPE_CHECKING:
    from neuralkit.trophic import Meals

Groups = Mapping[str, Mask | Indices]  # some stomachs of the survey, under each name
MOST_NAMED_PREY = 6  # in an Amundsen plot
MOST_FOODS = 12  # get a colour for their weight in the diets; so do some that lead one
OTHER = "#cfcfcf"
# Okabe and Ito's palette without its second blue, and then others that stand apart from those.
_FIRST = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#f0e442", "#773300", "#9977ee",
    "#a6d854", "#882255", "#66e0e0", "#445522", "#ffc4b0", "#330066", "#bbaa66", "#ee2266",
)  # fmt: skip


def diets(
    diets: ArrayLike,
    species: Sequence[object],
    foods: Sequence[object],
    *,
    guilds: Sequence[object] | None = None,
    colors: Colors | None = None,
) -> Bars:
    """Draw each species' diet as one bar. Species that follow one another in a guild are marked."""
    shares = as_matrix(diets, "diets")
    parts, key = colored_parts(shares, *_food_colors(shares, foods, colors))
    return Bars(
        100 * parts,
        [name if isinstance(name, Name) else Name(name) for name in _names(species, len(shares))],
        headings=[] if guilds is None else _names(guilds, len(shares)),
        axis=_("Mean share of stomach contents (%)"),
        span=(0, 100),
        **keyed(key),
    )


def overlap(
    overlap: ArrayLike,
    species: Sequence[object],
    *,
    guilds: Sequence[object] | None = None,
    label: str = "diet overlap",
) -> Grid:
    """Draw a (species, species) table of overlaps from 0 to 1."""
    values = as_matrix(overlap, "overlap")
    numbers = [str(column + 1) for column in range(len(values))]
    asides = (
        numbers if guilds is None else map("{} {}".format, _names(guilds, len(values)), numbers)
    )
    rows = list(map(Name, _names(species, len(values)), asides))
    lower_half = np.where(np.tri(len(values), values.shape[1]), values, np.nan)
    return Grid(lower_half, rows, numbers, scale=Scale("heat", 0, 1, label, ("0", "1")))


def amundsen(
    occurrence: ArrayLike,
    abundance: ArrayLike,
    species: Sequence[object],
    foods: Sequence[object],
    *,
    colors: Colors | None = None,
) -> Scene:
    """Draw a panel per species, with each food's prey-specific abundance against its occurrence.

    Both are (species, foods), from 0 to 1. The top right means a specialist species; the top
    left, specialist individuals; the lower half, a generalist (Amundsen et al., 1996).
    """
    often, much = as_matrix(occurrence, "occurrence"), as_matrix(abundance, "abundance")
    names, hues = _food_colors(often * much, foods, colors)
    rows = zip(_names(species, len(often)), often, much, strict=True)
    panels = [_amundsen_plane(*row, names, hues) for row in rows]
    return scene(*panels, across=max(3, round(len(panels) ** 0.5)))


def meal_map(meals: "Meals") -> Tiles:
    """Draw the units in the colours of their kinds. Those that hold stomachs bear its number."""
    kinds = meals.of_units
    texts = np.where(meals.hits(), (kinds + 1).astype(str), "").tolist()
    return Tiles(meals.som.lattice_, colors=kinds, regions=kinds, texts=texts, legend=_key(meals))


def meal_tree(meals: "Meals") -> Plane:
    """Draw the tree of the units and its cut, with each kind's name and share of the stomachs."""
    labels = meals.of_units[sorted(unit for kind in meals.kinds for unit in kind.members)]
    tips, branches = tree_branches(meals.merges, labels, len(labels))
    order, shares = list(dict.fromkeys(labels[tips].tolist())), row_proportions([meals.among()])[0]
    # Each kind gets a band of the same height, so that there is room for its name.
    edges = np.cumsum([-0.5, *np.bincount(labels)[order]])
    bands = np.arange(len(edges))
    branches.xy[:, 1] = -np.interp(-branches.xy[:, 1], edges, bands)
    names = {
        -place - 0.5: f"{meals.kinds[kind].heading} ({shares[kind]:.0%})"
        for place, kind in enumerate(order)
    }
    levels = np.concatenate([[0], meals.merges[:, 2], [1.1 * meals.merges[:, 2].max(initial=1)]])
    cut = levels[len(labels) - len(order) :][:2].mean()
    marks = [branches, line([(cut, 0), (cut, -len(order))], MUTED, dashed=True)]
    box = np.array([[0, -bands[-1]], [levels[-1], 0]])
    return Plane(marks, box, False, [_("Ward's distance")], y_ticks=names)


def meal_bars(meals: "Meals", groups: Groups) -> Bars:
    """Draw a bar for each group of stomachs, such as a species, divided among the kinds."""
    shares = row_proportions([meals.among(chosen) for chosen in groups.values()])
    axis = _("Stomachs (%)")
    return Bars(100 * shares, list(groups), axis=axis, span=(0, 100), legend=_key(meals))


def crossing(meals: "Meals", groups: Groups) -> Scene:
    """Draw a small map for each group of stomachs, such as the size classes of one species.

    A disc's area is the share of the group on that unit, and an arrow leads from the middle of
    the first group to that of this one. A key gives the share of each kind that matters.
    """
    lattice, colors = meals.som.lattice_, np.arange(len(meals.kinds))
    hits = row_proportions([meals.hits(chosen) for chosen in groups.values()])
    centres, membership = tile_centres(lattice), np.eye(len(colors))[meals.of_units]
    shares, middles = hits @ membership, hits @ centres
    told = np.flatnonzero(shares.max(axis=0) >= (0.05 if len(groups) > 1 else 0.005)).tolist()
    panels = []
    for at, (name, chosen) in enumerate(groups.items()):
        held = hits[at] > 0
        radii = 0.6 * np.sqrt(hits[at, held] / hits.max())
        marks: list[Mark] = [Pies(centres[held], membership[held], radii, colors)]
        if np.linalg.norm(middles[at] - middles[0]) > 0.5:
            marks.append(arrow(middles[0], middles[at], INK, bold=True))
        title = f"{name}, n = {meals.among(chosen).sum()}".removeprefix(", ")
        texts = (_("{:.0%} meal {}").format(shares[at, k], meals.kinds[k].heading) for k in told)
        key = [LegendEntry(text, k, "cell") for k, text in zip(told, texts, strict=True)]
        panels.append(Tiles(lattice, regions=meals.of_units, marks=marks, title=title, legend=key))
    return scene(*panels, across=4)


def keyed(key: Mapping[str, str]) -> dict[str, Any]:
    """Return the legend and the palette of a panel whose categories have these colours."""
    legend = [LegendEntry(name, color, "cell") for color, name in enumerate(key)]
    return {"legend": legend, "palette": list(key.values())}


def colored_parts(
    shares: Matrix, names: Sequence[str], colors: Mapping[str, str]
) -> tuple[Matrix, dict[str, str]]:
    """Return the visible columns that have a colour, then the rest as one, and their key."""
    column = {name: at for at, name in enumerate(names)}
    visible = {name for name, at in column.items() if shares[:, at].max() >= 0.01}
    key = {name: color for name, color in colors.items() if name in visible}
    parts = shares[:, [column[name] for name in key]]
    if (rest := shares.sum(axis=1) - parts.sum(axis=1)).max() >= 0.005:
        return np.column_stack([parts, rest]), key | {_("(other foods)"): OTHER}
    return parts, key


def distinct_colors() -> Iterator[str]:
    """Yield colours for ever. After the chosen ones, each turns the hue by the golden angle."""
    yield from _FIRST
    for step in count():
        rgb = colorsys.hls_to_rgb((0.3 + 0.381966 * step) % 1, (0.35, 0.55, 0.75)[step % 3], 0.45)
        yield "#" + bytes(round(255 * part) for part in rgb).hex()


def _amundsen_plane(
    species: str, often: Vector, much: Vector, foods: Sequence[str], colors: Mapping[str, str]
) -> Plane:
    ranked = np.argsort(-often * much, kind="stable")[: np.count_nonzero(often)]
    xy, names = 100 * np.column_stack([often, much])[ranked], [foods[food] for food in ranked]
    hues = np.array([n if name in colors else MUTED for n, name in enumerate(names)], dtype=int)
    main = slice(MOST_NAMED_PREY)
    marks: list[Mark] = [
        line([(0, 50), (100, 50)], FAINT, dashed=True),
        Points(xy[main.stop :], "unit", hues[main.stop :]),
        Points(xy[main], "unit", hues[main], names=names[main]),
    ]
    return Plane(
        marks,
        np.array([[0.0, 0.0], [100.0, 100.0]]),
        equal=False,
        axes=(_("Occurrence (%)"), _("Prey-specific abundance (%)")),
        title=Name(species),
        palette=[colors.get(name, OTHER) for name in names],
    )


def _names(names: Sequence[object], count: int) -> list[str]:
    return [name if isinstance(name, str) else str(name) for name in column_titles(names, count)]


def _food_colors(
    shares: Matrix, foods: Sequence[object], colors: Colors | None
) -> tuple[list[str], dict[str, str]]:
    """Return the foods' names, and the colours given or else one for each of the largest."""
    names = _names(foods, shares.shape[1])
    if colors is not None:
        return names, {str(food): color for food, color in colors.items()}
    largest = np.argsort(-shares.sum(axis=0), kind="stable")[:MOST_FOODS]
    return names, dict(zip([names[food] for food in largest], distinct_colors(), strict=False))


def _key(meals: "Meals") -> list[LegendEntry]:
    return [LegendEntry(kind.heading, at, "cell") for at, kind in enumerate(meals.kinds)]
