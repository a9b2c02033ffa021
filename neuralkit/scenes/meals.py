"""Figures of the kinds of meal that `trophic.find_meals` gives. Kind k has the colour k."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, row_proportions
from neuralkit.scenes.charts import tree_branches
from neuralkit.scenes.planes import arrow, line
from neuralkit.scenes.shapes import (
    INK,
    MUTED,
    Bars,
    LegendEntry,
    Mark,
    Pies,
    Plane,
    Scene,
    Tiles,
    scene,
    tile_centres,
)

if TYPE_CHECKING:
    from neuralkit.trophic import Meals

Groups = Mapping[str, Mask | Indices]  # some stomachs of the survey, under each name
TREE_ROWS = 15  # lines of text that the tree is high, or two for each kind if that is more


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
    band = max(2, TREE_ROWS / len(order))
    bands = band * np.arange(len(edges))
    branches.xy[:, 1] = -np.interp(-branches.xy[:, 1], edges, bands)
    names = {
        -band * (place + 0.5): f"{meals.kinds[kind].heading} ({shares[kind]:.0%})"
        for place, kind in enumerate(order)
    }
    levels = np.concatenate([[0], meals.merges[:, 2], [1.1 * meals.merges[:, 2].max(initial=1)]])
    cut = levels[len(labels) - len(order) :][:2].mean()
    marks = [branches, line([(cut, 0), (cut, -bands[-1])], MUTED, dashed=True)]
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


def _key(meals: "Meals") -> list[LegendEntry]:
    return [LegendEntry(kind.heading, at, "cell") for at, kind in enumerate(meals.kinds)]
