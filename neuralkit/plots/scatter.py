"""Rows as points, with what a model has placed among them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Labels, Matrix, as_labels, as_matrix, as_vector, column_names
from neuralkit.plots.keys import add_color_bar, add_note
from neuralkit.plots.lettering import number
from neuralkit.plots.marks import draw_names, draw_plane, frame_plane
from neuralkit.plots.style import PALETTE, SEQUENTIAL, Colors, categories
from neuralkit.scenes.marks import route_marks
from neuralkit.scenes.paper import Paper, box_around
from neuralkit.scenes.shapes import ALARM, INK, MUTED, LegendEntry, Links, Look, Mark, Points
from neuralkit.som.base import Map

if TYPE_CHECKING:
    from neuralkit.routing import Solution

RESOLUTION = 300  # predictions along each side
MOST_NAMED = 60  # stops


def plot_scatter(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    values: ArrayLike | None = None,
    centres: ArrayLike | None = None,
    row_names: ArrayLike | None = None,
    names: Sequence[object] | None = None,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows, coloured by their `labels` or by a number each, and cross any `centres`.

    Three columns are drawn in a box, and more on their first two principal axes.
    """
    rows = as_matrix(X, allow_missing=True)
    if labels is not None and values is not None:
        raise ValueError("Colour the rows by labels or by values, not both.")
    paper = Paper.of(rows, column_names(X) if names is None else names, boxed=True)
    dots, keys, hues = _by_label(paper.place(rows), "dot", labels, colors)
    crosses = paper.place(rows[:0] if centres is None else as_matrix(centres, "centres"))
    if values is not None:
        amounts = as_vector(values, "values", len(rows))
        low, high = amounts.min(), amounts.max()
        levels = (amounts - low) / (high - low) if high > low else np.full(len(rows), 0.5)
        dots = replace(dots, levels=levels)
    ax = _plot(ax, paper, [dots, Points(crosses, "centre", INK)], keys, hues)
    if values is not None:
        add_color_bar(ax, low, high, SEQUENTIAL, getattr(values, "name", None) or _("value"))
    if row_names is not None:
        draw_names(ax, dots.xy, row_names)
    return ax


def plot_mesh(
    som: Map, X: ArrayLike | None = None, labels: ArrayLike | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a map or a gas over the data: each unit at its weights, joined to its neighbours."""
    rows = som.weights_[:0] if X is None else som.scaled_rows(X)
    paper = Paper.of(
        rows if len(rows) else som.weights_, som.column_names_, som.scaling_, boxed=True
    )
    cloud, keys, hues = _by_label(paper.place(rows), "cloud", labels if len(rows) else None)
    units = paper.place(som.weights_)
    marks: list[Mark] = [cloud, Links(units, som.lattice_.edges), Points(units, "knot", INK)]
    return _plot(ax, paper, marks, keys, hues)


def plot_graph(
    points: ArrayLike,
    edges: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    cut: ArrayLike | None = None,
    row_names: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw points joined by pairs in `edges`, such as a spanning tree. `cut` edges are dashed."""
    rows, pairs = as_matrix(points, "points"), np.asarray(edges, dtype=np.intp)
    if pairs.size and (pairs.shape[1:] != (2,) or pairs.min() < 0 or pairs.max() >= len(rows)):
        raise ValueError(f"edges must hold pairs of row numbers from 0 to {len(rows) - 1}.")
    pairs = pairs.reshape(-1, 2)
    dashed = np.zeros(len(pairs), dtype=bool) if cut is None else np.asarray(cut)
    if dashed.shape != (len(pairs),) or dashed.dtype != bool:
        raise ValueError(f"cut must hold True or False for each of {len(pairs)} edges.")
    paper = Paper.of(rows, column_names(points), boxed=True)
    dots, keys, hues = _by_label(paper.place(rows), "dot", labels)
    links = Links(dots.xy, pairs[~dashed]), Links(dots.xy, pairs[dashed], ALARM, dashed=True)
    ax = _plot(ax, paper, [*links, dots], keys, hues)
    if row_names is not None:
        draw_names(ax, dots.xy, row_names)
    return ax


def plot_decision_regions(
    model: Any,
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    prototypes: ArrayLike | None = None,
    names: Sequence[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Tint the plane by what `model` predicts, under the rows of a table of two columns.

    `model` has a `predict` method, or is itself a function of a table. The rows are coloured by
    `y`, or without it by their predictions.
    """
    rows, predict = as_matrix(X), getattr(model, "predict", model)
    if rows.shape[1] != 2:
        raise ValueError(
            f"Decision regions need a model of two columns; X has {rows.shape[1]}. "
            "Train on two of them, or on PCA(2).fit_transform(X)."
        )
    known, given = getattr(model, "column_names_", None), column_names(X)
    if known and given and known != given:  # the plane's points have no names to be matched by
        raise ValueError(f"The model was trained on columns {known}; X has {given}.")
    paper = Paper.of(rows, given if names is None else names)
    crosses = paper.place(rows[:0] if prototypes is None else as_matrix(prototypes, "prototypes"))
    labels = _answers(predict, rows) if y is None else as_labels(y, len(rows))
    classes, indices, _hues = categories(labels, len(rows))

    def classify(grid: Matrix) -> Any:
        answers, which = np.unique(_answers(predict, grid), return_inverse=True)
        classes.extend(answer for answer in answers.tolist() if answer not in classes)
        return np.array([classes.index(answer) for answer in answers.tolist()])[which]

    regions = paper.field(box_around(np.vstack([rows, crosses])), classify, RESOLUTION)
    marks: list[Mark] = [regions, Points(rows, "dot", indices), Points(crosses, "centre", INK)]
    return _plot(ax, paper, marks, [LegendEntry(str(name), n) for n, name in enumerate(classes)])


def plot_route(solution: "Solution", *, polished: bool = True, ax: Axes | None = None) -> Axes:
    """Draw a tour, or a route per vehicle. `polished=False` shows them as the map left them."""
    problem, stops, keys = solution.problem, solution.problem.picture, []
    routes = solution.routes if polished else solution.map_routes
    if problem.depot is not None:
        text = _("route {number}: load {load}")
        keys = [LegendEntry(_("depot"), INK, "depot")]
        for index, route in enumerate(routes):
            load = number(problem.load(route))
            keys.append(LegendEntry(text.format(number=index + 1, load=load), index))
    axes = ["x", "y"]
    if problem.on_globe:
        axes = [_("longitude"), _("latitude")]
    elif problem.points.shape[1] > 2:
        axes = [_("principal axis {number}").format(number=axis) for axis in (1, 2)]
    marks = route_marks(stops, routes, problem.depot, problem.closed)
    ax = _plot(ax, Paper.of(stops, axes), marks, keys)
    if len(problem) <= MOST_NAMED:
        draw_names(ax, stops, problem.names)
    length = number(solution.length if polished else solution.map_length)
    add_note(ax, _("{count:,} stops, length {length}").format(count=len(problem), length=length))
    return ax


def _plot(
    ax: Axes | None,
    paper: Paper,
    marks: list[Mark],
    keys: list[LegendEntry],
    hues: Sequence[str] = PALETTE,
) -> Axes:
    around = np.vstack([mark.xy for mark in marks if isinstance(mark, Points)])
    plane = paper.plane("", around, marks, keys)
    return draw_plane(frame_plane(ax, plane, hues), plane, hues)


def _by_label(
    xy: Matrix, look: Look, labels: ArrayLike | None, colors: Colors | None = None
) -> tuple[Points, list[LegendEntry], Sequence[str]]:
    """Return points coloured by their labels, the lines of their legend, and their colours."""
    if labels is None:
        return Points(xy, look, MUTED if look == "cloud" else 0), [], PALETTE
    names, indices, hues = categories(labels, len(xy), colors=colors)
    keys = [LegendEntry(str(name), index) for index, name in enumerate(names) if len(names) > 1]
    return Points(xy, look, indices), keys, hues


def _answers(predict: Callable[[Matrix], ArrayLike], rows: Matrix) -> Labels:
    answers = as_labels(predict(rows), len(rows), "The model's answer")
    if answers.dtype.kind == "f" and (answers % 1).any():
        raise ValueError("Decision regions need a model that predicts classes, not amounts.")
    return answers
