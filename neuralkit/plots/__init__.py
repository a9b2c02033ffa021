"""Figures. Each function takes an optional `ax`, returns it, and never calls `show`.

Nearly all of them paint what the function of the same name in `neuralkit.scenes` builds.

In a figure of a map, row 0 is at the top, a pruned unit leaves a hole, and `regions=` (a label for
each unit) adds borders. A gas has no grid, so only `plot_mesh` draws it.
"""

import inspect
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from neuralkit import scenes
from neuralkit.language import _
from neuralkit.plots.canvas import MOST_CELLS, new_axes, paper_for, prepare, save_figure, to_svg
from neuralkit.plots.painter import (
    FONT_SIZE,
    mark_simulated,
    paint,
    paint_drawing,
    plot_scene,
    save_gif,
    set_title,
)
from neuralkit.scenes.colors import PALETTE
from neuralkit.scenes.drawing import MEDIUM, draw_sheet, drawing_of
from neuralkit.scenes.maps import expanded_heights, grid_of
from neuralkit.som.base import Map

__all__ = [
    "category_colors",
    "mark_simulated",
    "new_axes",
    "palette",
    "plot_scene",
    "save_figure",
    "save_gif",
    "set_title",
    "to_svg",
]


def palette(count: int) -> list[str]:
    """Return colours for `count` categories. After 16 they repeat, so add a number or a marker.

    Seven are Okabe and Ito's. Each of the other nine is the farthest from those before it in
    CAM02-UCS, under Machado and others' simulations of colour blindness.
    """
    return [PALETTE[index % len(PALETTE)] for index in range(count)]


def category_colors(names: Iterable[Hashable]) -> dict[Any, str]:
    """Return a colour for each name, in order. Pass it as `colors` to keep figures in step."""
    distinct = list(dict.fromkeys(names))
    return dict(zip(distinct, palette(len(distinct)), strict=True))


def _plotting(
    build: Callable[..., Any], painter: Callable[..., Axes] | None = None, **defaults: Any
) -> Callable[..., Axes]:
    """Return the function that takes what a builder of scenes takes, and `ax`, and paints."""

    def plot(*given: Any, ax: Axes | None = None, **options: Any) -> Axes:
        if options.get("colors"):  # in any of matplotlib's spellings
            options["colors"] = {name: to_hex(color) for name, color in options["colors"].items()}
        built = partial(build, *given, **(defaults | options))
        return painter(built, ax) if painter else paint(built(), ax)

    signature = inspect.signature(partial(build, **defaults))
    log = inspect.Parameter("log", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=bool)
    own = [log] * (painter is _as_chart) + [inspect.signature(plot).parameters["ax"]]
    parameters = [*signature.parameters.values(), *own]
    vars(plot)["__signature__"] = inspect.Signature(parameters, return_annotation=Axes)
    plot.__name__ = plot.__qualname__ = f"plot_{build.__name__}"
    plot.__doc__ = build.__doc__
    return plot


def _as_chart(build: partial[scenes.Plane], ax: Axes | None) -> Axes:
    """Paint curves on axes that grow to hold whatever else is drawn, with y on a `log` scale."""
    is_log, plane = build.keywords.pop("log", False), build()
    if ax is not None and "log" in (ax.get_xscale(), ax.get_yscale()):
        plane.box = np.array([ax.get_xlim(), ax.get_ylim()]).T  # its own may reach below 0
    ax = paint(plane, ax)
    if is_log:
        ax.set_yscale("log")
    ax.autoscale()
    ax.grid(axis="y", color="0.92")
    return ax


def _as_scene(build: partial[scenes.Scene], ax: Axes | None) -> Axes:
    return paint_drawing(drawing_of(build(), MEDIUM), ax)


def _as_sheet(build: partial[scenes.Scene], ax: Axes | None) -> Axes:
    scene, columns = build(), build.keywords.get("columns")
    count = len(scene.panels)
    drawing, height = paper_for(ax, 860, max(500, 18 * count, 220 * count // (columns or count)))
    draw_sheet(drawing, scene, height, columns)
    return paint_drawing(drawing, ax)


plot_amundsen = _plotting(scenes.amundsen, _as_scene)
plot_capacity = _plotting(scenes.capacity)
plot_component_planes = _plotting(scenes.component_planes, _as_sheet)
plot_curves = _plotting(scenes.curves, _as_chart)
plot_dendrogram = _plotting(scenes.dendrogram)
plot_diets = _plotting(scenes.diets)
plot_graph = _plotting(scenes.graph)
plot_history = _plotting(scenes.history, _as_chart)
plot_hits = _plotting(scenes.hits)
plot_hits_by_label = _plotting(scenes.hits_by_label, _as_sheet)
plot_labels = _plotting(scenes.labels)
plot_mesh = _plotting(scenes.mesh)
plot_network = _plotting(scenes.network)
plot_overlap = _plotting(scenes.overlap)
plot_patterns = _plotting(scenes.patterns)
plot_pie_plane = _plotting(scenes.pie_plane)
plot_regions = _plotting(scenes.regions)
plot_route = _plotting(scenes.route)
plot_scatter = _plotting(scenes.scatter)
plot_u_matrix = _plotting(scenes.u_matrix)
plot_u_vector = _plotting(scenes.u_vector)
plot_unit_values = _plotting(scenes.unit_values)
plot_weights = _plotting(scenes.weights)
plot_decision_regions = _plotting(scenes.decision_regions, resolution=300)


def plot_relief(som: Map, *, ax: Axes | None = None) -> Axes:
    """Draw the U-matrix as a landscape. An `ax` of your own must have `projection="3d"`."""
    lattice = grid_of(som)
    if len(lattice.shape) != 2 or min(lattice.shape) < 2:
        raise ValueError("A relief needs a 2-D grid of at least 2 × 2 units. Use plot_u_matrix.")
    places, heights = expanded_heights(som)
    x, y = places.transpose(2, 0, 1)
    solid: Any = prepare(ax, (5.4, 4.6), solid=True)
    # Every cell is drawn, up to 200 a side: skipping some could skip a ridge.
    solid.plot_surface(x, y, heights, cmap="YlOrBr", rcount=200, ccount=200, antialiased=False)
    solid.collections[-1].set_rasterized(heights.size > MOST_CELLS)
    solid.invert_yaxis()
    solid.view_init(elev=48, azim=-62)
    solid.set_box_aspect((np.ptp(x), np.ptp(y), 0.33 * max(np.ptp(x), np.ptp(y))), zoom=0.9)
    solid.set(xticks=[], yticks=[], zlim=(0, np.nanmax(heights) or 1))
    solid.zaxis.set_major_locator(MaxNLocator(3))
    solid.tick_params(labelsize=FONT_SIZE - 1)
    solid.set_xlabel(_("columns"), size=FONT_SIZE, labelpad=-10)
    solid.set_ylabel(_("rows"), size=FONT_SIZE, labelpad=-10)
    solid.set_zlabel(_("distance"), size=FONT_SIZE)
    return cast(Axes, solid)


__all__ += [name for name in dir() if name.startswith("plot_") and name not in __all__]
