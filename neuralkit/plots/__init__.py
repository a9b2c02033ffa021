"""Figures. Each function takes an optional `ax`, returns it, and never calls `show`.

In a figure of a map, row 0 is at the top, a pruned unit leaves a hole, and `regions=` (a label for
each unit) adds borders. A gas has no grid, so only `plot_mesh` draws it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neuralkit.plots.canvas import new_axes, save_figure, to_svg
from neuralkit.plots.curves import plot_curves, plot_history
from neuralkit.plots.dendrogram import plot_dendrogram
from neuralkit.plots.gif import save_gif
from neuralkit.plots.hits import plot_hits, plot_hits_by_label, plot_labels
from neuralkit.plots.keys import mark_simulated
from neuralkit.plots.memory import plot_capacity, plot_patterns, plot_weights
from neuralkit.plots.networks import plot_network
from neuralkit.plots.painter import plot_scene
from neuralkit.plots.planes import plot_component_planes, plot_pie_plane, plot_unit_values
from neuralkit.plots.regions import plot_regions
from neuralkit.plots.scatter import (
    plot_decision_regions,
    plot_graph,
    plot_mesh,
    plot_route,
    plot_scatter,
)
from neuralkit.plots.style import category_colors, palette, set_title
from neuralkit.plots.umatrix import plot_relief, plot_u_matrix, plot_u_vector

if TYPE_CHECKING:
    from neuralkit.plots.diet import plot_amundsen, plot_diets, plot_overlap

__all__ = [
    "category_colors",
    "mark_simulated",
    "new_axes",
    "palette",
    "plot_amundsen",
    "plot_capacity",
    "plot_component_planes",
    "plot_curves",
    "plot_decision_regions",
    "plot_dendrogram",
    "plot_diets",
    "plot_graph",
    "plot_history",
    "plot_hits",
    "plot_hits_by_label",
    "plot_labels",
    "plot_mesh",
    "plot_network",
    "plot_overlap",
    "plot_patterns",
    "plot_pie_plane",
    "plot_regions",
    "plot_relief",
    "plot_route",
    "plot_scatter",
    "plot_scene",
    "plot_u_matrix",
    "plot_u_vector",
    "plot_unit_values",
    "plot_weights",
    "save_figure",
    "save_gif",
    "set_title",
    "to_svg",
]


def __getattr__(name: str) -> Any:
    if name in __all__:  # the figures of diets, which load the whole trophic analysis
        return getattr(import_module("neuralkit.plots.diet"), name)
    raise AttributeError(f"module 'neuralkit.plots' has no attribute {name!r}")
