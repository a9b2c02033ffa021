"""Figures of rows and of what models make of them: points, curves, trees and patterns."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import cut_tree
from neuralkit.core import Model
from neuralkit.language import _, ngettext
from neuralkit.matrix import Indices, Labels, Matrix, as_labels, as_matrix, as_vector
from neuralkit.matrix.checks import check_choice, check_count, column_names
from neuralkit.memory import HEBBIAN_CAPACITY, Capacity, Hopfield
from neuralkit.scenes.arithmetic import number
from neuralkit.scenes.planes import Paper, column_titles, line, mesh_links, route_marks
from neuralkit.scenes.run import main_metric, metric_name
from neuralkit.scenes.shapes import (
    ALARM,
    INK,
    MODEL,
    MUTED,
    Grid,
    LegendEntry,
    Links,
    Look,
    Mark,
    Pictures,
    Plane,
    Points,
    Scale,
    Texts,
    box_around,
)
from neuralkit.som.base import Map

if TYPE_CHECKING:
    from neuralkit.routing import Solution

Colors: TypeAlias = Mapping[Any, str]  # a colour for each category

MOST_PANELS = 2000
MOST_NAMED = 60  # stops
MOST_PIXELS = 600  # along a side of a matrix, which may take gigabytes


def scatter(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    values: ArrayLike | None = None,
    centres: ArrayLike | None = None,
    row_names: ArrayLike | None = None,
    names: Sequence[object] | None = None,
    colors: Colors | None = None,
) -> Plane:
    """Draw the rows, coloured by their `labels` or by a number each, and cross any `centres`.

    Three columns are drawn in a box, and more on their first two principal axes.
    """
    rows, scale = as_matrix(X, allow_missing=True), None
    if labels is not None and values is not None:
        raise ValueError("Colour the rows by labels or by values, not both.")
    paper = Paper.of(rows, column_names(X) if names is None else names, boxed=True)
    dots, classes = _by_label(paper.place(rows), "dot", labels, row_names)
    crosses = paper.place(rows[:0] if centres is None else as_matrix(centres, "centres"))
    if values is not None:
        amounts = as_vector(values, "values", len(rows))
        scale = Scale.of(amounts, "levels", getattr(values, "name", None) or _("value"))
        dots.levels = scale.levels(amounts)
    plane = _around_points(paper, [dots, Points(crosses, "centre", INK)], _keys(classes))
    return replace(plane, scale=scale, palette=palette_of(classes, colors))


def mesh(som: Map, X: ArrayLike | None = None, labels: ArrayLike | None = None) -> Plane:
    """Draw a map or a gas over the data: each unit at its weights, joined to its neighbours."""
    rows = som.weights_[:0] if X is None else som.scaled_rows(X)
    in_view = rows if len(rows) else som.weights_
    paper = Paper.of(in_view, som.column_names_, som.scaling_, boxed=True)
    cloud, classes = _by_label(paper.place(rows), "cloud", labels if len(rows) else None)
    units = paper.place(som.weights_)
    links = replace(mesh_links(units, som.lattice_), color=MODEL)  # colours are for the labels
    return _around_points(paper, [cloud, links, Points(units, "knot", INK)], _keys(classes))


def graph(
    points: ArrayLike,
    edges: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    cut: ArrayLike | None = None,
    row_names: ArrayLike | None = None,
) -> Plane:
    """Draw points joined by pairs in `edges`, such as a spanning tree. `cut` edges are dashed."""
    rows, pairs = as_matrix(points, "points"), np.asarray(edges, dtype=np.intp)
    if pairs.size and (pairs.shape[1:] != (2,) or pairs.min() < 0 or pairs.max() >= len(rows)):
        raise ValueError(f"edges must hold pairs of row numbers from 0 to {len(rows) - 1}.")
    pairs = pairs.reshape(-1, 2)
    dashed = np.zeros(len(pairs), dtype=bool) if cut is None else np.asarray(cut)
    if dashed.shape != (len(pairs),) or dashed.dtype != bool:
        raise ValueError(f"cut must hold True or False for each of {len(pairs)} edges.")
    paper = Paper.of(rows, column_names(points), boxed=True)
    dots, classes = _by_label(paper.place(rows), "dot", labels, row_names)
    links = Links(dots.xy, pairs[~dashed]), Links(dots.xy, pairs[dashed], ALARM, dashed=True)
    return _around_points(paper, [*links, dots], _keys(classes))


def decision_regions(
    model: Any,
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    prototypes: ArrayLike | None = None,
    names: Sequence[object] | None = None,
    resolution: int = 120,
) -> Plane:
    """Tint the plane by what `model` predicts, under the rows of a table of two columns.

    `model` has a `predict` method, or is itself a function of a table. It is asked at `resolution`
    points along each side. The rows are coloured by `y`, or without it by their predictions.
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
    dots, classes = _by_label(rows, "dot", _answers(predict, rows) if y is None else y)

    def classify(grid: Matrix) -> Any:
        answers, which = np.unique(_answers(predict, grid), return_inverse=True)
        classes.extend(answer for answer in answers.tolist() if answer not in classes)
        return np.array([classes.index(answer) for answer in answers.tolist()])[which]

    side = check_count("resolution", resolution, 2, 2000)
    regions = paper.field(box_around(np.vstack([rows, crosses])), classify, side)
    keys = [LegendEntry(str(name), n) for n, name in enumerate(classes)]
    return _around_points(paper, [regions, dots, Points(crosses, "centre", INK)], keys)


def route(solution: "Solution", *, polished: bool = True) -> Plane:
    """Draw a tour, or a route per vehicle. `polished=False` shows them as the map left them."""
    problem, stops, keys = solution.problem, solution.problem.picture, []
    routes = solution.routes if polished else solution.map_routes
    if problem.depot is not None:
        text = _("route {number}: load {load}")
        keys = [LegendEntry(_("depot"), INK, "depot")]
        for index, each in enumerate(routes):
            load = number(problem.load(each), 3)
            keys.append(LegendEntry(text.format(number=index + 1, load=load), index))
    axes = ["x", "y"]
    if problem.on_globe:
        axes = [_("longitude"), _("latitude")]
    elif problem.points.shape[1] > 2:
        axes = [_("principal axis {number}").format(number=axis) for axis in (1, 2)]
    marks = route_marks(stops, routes, problem.depot, problem.closed)
    if len(problem) <= MOST_NAMED:
        marks.insert(0, Points(stops, "stop", names=problem.names))
    length = number(solution.length if polished else solution.map_length, 3)
    note = _("{count:,} stops, length {length}").format(count=len(problem), length=length)
    return replace(_around_points(Paper.of(stops, axes), marks, keys), note=note)


def curves(
    curves: Mapping[Any, ArrayLike],
    x: ArrayLike | None = None,
    *,
    xlabel: object = "",
    ylabel: object = "",
) -> Plane:
    """Draw each named list of numbers against `x`, or against 1, 2, 3, ..."""
    series = [np.asarray(values, dtype=float) for values in curves.values()]
    if not series or any(values.ndim != 1 or not len(values) for values in series):
        raise ValueError("curves must map one or more names to flat lists of numbers.")
    if x is not None and any(np.shape(x) != values.shape for values in series):
        raise ValueError(f"Each curve must hold one number for each of the {np.size(x)} in x.")
    across = np.arange(1, 1 + max(map(len, series)))
    names: dict[float, str] = {}
    if x is not None and np.asarray(x).dtype.kind in "biuf":
        across = np.asarray(x)
    elif x is not None:  # words or dates, of which a few are written
        names = {n + 1: str(np.asarray(x)[n]) for n in range(0, len(across), 1 + len(across) // 7)}
    paths = [np.column_stack([across[: len(values)], values]) for values in series]
    axes = str(xlabel), str(ylabel or (next(iter(curves)) if len(series) == 1 else ""))
    plane = _chart(paths, axes, _keys(list(curves)))
    return replace(plane, x_ticks=names, counted=across.dtype.kind != "f")


def history(models: Model | Mapping[Any, Model], metric: str | None = None) -> Plane:
    """Draw the learning curve of a model, or of several by name: by default, of the error."""
    named = models if isinstance(models, Mapping) else {"": models}
    recorded = list(dict.fromkeys(n for m in named.values() for row in m.history_ for n in row))
    if not recorded:
        raise ValueError("There is no learning curve to draw: history_ is empty.")
    chosen = main_metric(recorded) if metric is None else check_choice("metric", metric, recorded)
    series = {
        name: [row[chosen] for row in model.history_ if chosen in row]
        for name, model in named.items()
    }
    xlabel = _("epoch") if "epoch" in recorded else _("step")
    return curves(series, xlabel=xlabel, ylabel=metric_name(chosen))


def capacity(results: Capacity | Sequence[Capacity]) -> Plane:
    """Draw the share of patterns recalled against the load, for one experiment or several."""
    runs = [results] if isinstance(results, Capacity) else list(results)
    paths = [np.column_stack([run.loads, run.recalled])[np.argsort(run.loads)] for run in runs]
    names = [_("{rule}, {count:,} units").format(rule=run.rule, count=run.n_units) for run in runs]
    theory = _("Hebb's rule, in theory: {load}").format(load=HEBBIAN_CAPACITY)
    return _chart(
        paths,
        (_("patterns stored per unit"), _("share of patterns recalled")),
        [LegendEntry(name, n) for n, name in enumerate(names)],
        line([(HEBBIAN_CAPACITY, 0), (HEBBIAN_CAPACITY, 1.04)], MUTED, dashed=True),
        Texts(np.array([HEBBIAN_CAPACITY, 1.09]), theory),
    )


def dendrogram(
    merges: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    height: float | None = None,
    n_clusters: int | None = None,
    most: int = 50,
) -> Plane:
    """Draw a tree of merges on its side, with a colour for each cluster that the cut leaves.

    Cut it at a `height` or into `n_clusters`. Of a tree of over `most` leaves, the top is drawn.
    """
    is_cut = height is not None or n_clusters is not None
    clusters = cut_tree(merges, n_clusters if is_cut else 1, height=height)
    tree, count = np.asarray(merges, dtype=float), len(clusters)
    names = np.arange(count) if labels is None else as_labels(labels, count, "labels")
    tips, branches = tree_branches(tree, clusters, check_count("most", most, low=2))
    texts = [str(names[n]) if n < count else f"({tree[n - count, 3]:,.0f})" for n in tips]
    levels = np.concatenate([[0], tree[:, 2], [1.1 * tree[:, 2].max(initial=0)]])
    marks, notes, bottom = [branches], [], 0.3 - len(tips)
    if is_cut:
        found = int(clusters.max()) + 1
        height = levels[count - found :][:2].mean() if height is None else height
        marks.append(line([(height, bottom), (height, 0.7)], MUTED, dashed=True))
        text = ngettext(
            "cut at {height}: {count:,} cluster", "cut at {height}: {count:,} clusters", found
        )
        notes.append(text.format(height=number(height, 3), count=found))
    if len(tips) < count:
        note = _("The top of a tree of {count:,} leaves; (n) is a branch with n of them.")
        notes.append(note.format(count=count))
    box = np.array([[0, bottom], [max(levels[-1], 1.05 * (height or 0)) or 1, 0.7]])
    ticks: dict[float, str] = {-place: text for place, text in enumerate(texts)}
    axes = [_("distance at which groups merge")]
    return Plane(marks, box, False, axes, y_ticks=ticks, note=". ".join(notes))


def tree_branches(tree: Matrix, clusters: Indices, most: int) -> tuple[list[int], Links]:
    """Return up to `most` nodes at which a tree's drawing ends, at y = 0, -1, ..., and its lines.

    The tree is in SciPy's layout: row i joins two nodes, at a height, into node n + i.
    """
    count = len(clusters)
    first_drawn = count + max(0, count - most)
    tips, waiting = [], [2 * count - 2]
    while waiting:
        if (node := waiting.pop()) < first_drawn:
            tips.append(node)
        else:
            waiting += tree[node - count, 1::-1].astype(int).tolist()
    color_of = clusters.tolist()  # grows to hold every node
    ends = {node: (0.0, -float(place)) for place, node in enumerate(tips)}
    corners, colors = [], []
    for node, (first, second, level, _size) in enumerate(tree.tolist(), count):
        pair = int(first), int(second)
        color_of.append(color_of[pair[0]] if color_of[pair[0]] == color_of[pair[1]] else INK)
        if node >= first_drawn:
            ends[node] = level, (ends[pair[0]][1] + ends[pair[1]][1]) / 2
            for child in pair:
                corners += [ends[child], (level, ends[child][1]), ends[node]]
                colors += [color_of[child]] * 2
    pairs = np.arange(len(corners)).reshape(-1, 3)[:, [0, 1, 1, 2]]
    return tips, Links(np.array(corners), pairs, np.array(colors), bold=True)


def weights(weights: Hopfield | ArrayLike) -> Grid:
    """Draw a Hopfield network's weights, or any matrix. A small one shows its numbers.

    Past 600 rows or columns, only evenly spaced ones are drawn.
    """
    matrix = as_matrix(weights.weights_ if isinstance(weights, Hopfield) else weights, "weights")
    scale = Scale.of(thinned(matrix), "signed", _("weight"))
    return Grid(matrix, axes=(_("column"), _("row")), scale=scale)


def thinned(matrix: Matrix) -> Matrix:
    """Return a copy with no more rows and columns than a picture has pixels."""
    down, across = (math.ceil(side / MOST_PIXELS) for side in matrix.shape)
    return matrix[::down, ::across].copy()


def patterns(
    patterns: ArrayLike,
    titles: Sequence[object] | None = None,
    *,
    shape: tuple[int, int] | None = None,
    columns: int | None = None,
    signed: bool = False,
) -> Pictures:
    """Draw patterns as small pictures, darkest where highest, or if `signed` in a colour by sign.

    Give one flat pattern, a table with one per row, or a stack of pictures. Flat patterns are
    folded to `shape`, or else into a square if they fill one.
    """
    given = np.atleast_2d(patterns)
    rows = as_matrix(given.reshape(len(given), math.prod(given.shape[1:])), "patterns")
    size, side = rows.shape[1], math.isqrt(rows.shape[1])
    # Four units are usually a row of bits in a worked example, and not a picture.
    folded = (side, side) if side * side == size > 4 else (1, size)
    sides = (given.shape[1:] if given.ndim == 3 else folded) if shape is None else shape
    if np.shape(sides) != (2,) or math.prod(sides) != size:
        raise ValueError(f"shape must be (rows, columns) with {size} cells; got {shape}.")
    check_panels(len(rows), columns)
    names = [] if titles is None else column_titles(list(titles), len(rows), "titles")
    grey = Scale("heat", min(0, rows.min()), 1 if np.isin(rows, (-1, 0, 1)).all() else rows.max())
    scale = Scale.of(rows, "signed") if signed else None
    levels = (scale or grey).levels(rows).reshape(-1, *sides)
    return Pictures(levels, list(map(str, names)), across=columns, scale=scale)


def categories(labels: ArrayLike, count: int, name: str = "labels") -> tuple[list[Any], Indices]:
    """Return the sorted distinct labels, and each label's index among them."""
    distinct, indices = np.unique(as_labels(labels, count, name), return_inverse=True)
    return distinct.tolist(), indices


def palette_of(names: Sequence[object], colors: Colors | None) -> list[str]:
    """Return the colour given to each name, or none if the painter is to choose."""
    if colors is not None and (lacking := [name for name in names if name not in colors]):
        raise ValueError(f"colors has no colour for {lacking[0]!r}.")
    return [] if colors is None else [colors[name] for name in names]


def check_panels(count: int, columns: int | None) -> None:
    """Refuse more small pictures than a figure can hold, or rows that cannot hold any."""
    if count > MOST_PANELS:
        raise ValueError(f"A figure holds at most {MOST_PANELS:,} panels; got {count:,}.")
    if columns is not None:
        check_count("columns", columns)


def _around_points(paper: Paper, marks: Sequence[Mark], keys: Iterable[LegendEntry]) -> Plane:
    around = np.vstack([mark.xy for mark in marks if isinstance(mark, Points)])
    return paper.plane("", around, marks, keys)


def _by_label(
    xy: Matrix, look: Look, labels: ArrayLike | None, row_names: ArrayLike | None = None
) -> tuple[Points, list[Any]]:
    """Return points coloured by their labels, and the distinct labels."""
    names = () if row_names is None else as_labels(row_names, len(xy), "row_names").tolist()
    if labels is None:
        return Points(xy, look, MUTED if look == "cloud" else 0, names=names), []
    classes, indices = categories(labels, len(xy))
    return Points(xy, look, indices, names=names), classes


def _keys(names: Sequence[object]) -> list[LegendEntry]:
    return [LegendEntry(str(name), n) for n, name in enumerate(names) if len(names) > 1]


def _answers(predict: Callable[[Matrix], ArrayLike], rows: Matrix) -> Labels:
    answers = as_labels(predict(rows), len(rows), "The model's answer")
    if answers.dtype.kind == "f" and (answers % 1).any():
        raise ValueError("Decision regions need a model that predicts classes, not amounts.")
    return answers


def _chart(
    paths: Sequence[Matrix], axes: Sequence[str], keys: Sequence[LegendEntry], *more: Mark
) -> Plane:
    marks: list[Mark] = [line(xy, n, bold=True) for n, xy in enumerate(paths)]
    for color, xy in enumerate(paths):
        # A dozen markers along a curve tell it from the others without colour.
        if len(paths) > 1 or len(xy) <= 40:
            marks.append(Points(xy[:: 1 if len(xy) <= 40 else len(xy) // 12], "stop", color))
    return Plane([*marks, *more], equal=False, axes=axes, legend=keys)
