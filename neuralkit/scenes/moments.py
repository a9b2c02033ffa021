"""The scene of one moment of a run, for each kind of run: in the data's space, or as patterns."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.feedforward import decide, respond, written_rules
from neuralkit.language import _
from neuralkit.matrix import Array, Indices, Matrix, Vector, nearest_rows
from neuralkit.scenes.charts import thinned
from neuralkit.scenes.planes import Paper, centre_marks, line, mesh_links, route_marks
from neuralkit.scenes.run import RunSoFar
from neuralkit.scenes.shapes import (
    ALARM,
    FAINT,
    INK,
    LIT,
    MODEL,
    MUTED,
    Bars,
    Grid,
    LegendEntry,
    Links,
    Mark,
    Panel,
    Pictures,
    Plane,
    Points,
    Scale,
    Scene,
    Texts,
    TextTable,
    Tiles,
    box_around,
)
from neuralkit.som import unit_heights

MOST_PICTURES, MOST_DREAMS, MOST_RULES = 200, 4, 4


def over_rows(
    run: RunSoFar, title: str, marks: Iterable[Mark], keys: Iterable[LegendEntry] = ()
) -> Plane:
    """Return a plane around the run's rows. Principal axes are stretched to fill it."""
    plane = run.paper.plane(title, run.points, marks, keys)
    if (width := run.X.shape[1]) <= 2:
        return plane
    title = _("{title} (2 main axes of {width})").format(title=title, width=width)
    return replace(plane, title=title, equal=False)


def beside_curves(run: RunSoFar, plane: Plane, *metrics: str) -> Scene:
    """Return a plane with the curves of some metrics at its right, unless there will be none."""
    if run.epochs == 1:
        return Scene(((plane,),), (1,), run.figures(metrics))
    return Scene(((plane,), run.curves(*metrics)), (5, 3), run.figures(metrics))


def bare_rows(run: RunSoFar) -> Scene:
    """The rows alone, for a start at which the model has nothing to show."""
    return beside_curves(run, over_rows(run, _("data"), [Points(run.points, "cloud")]))


def clusters(run: RunSoFar) -> Scene:
    """Rows coloured by their cluster. A row that is still on its own is grey."""
    labels = np.unique(run.state["labels"], return_inverse=True)[1]
    marks: list[Mark] = []
    if "edges" in run.state:
        kept = run.state["edges"][~run.state["cut"]]
        marks.append(Links(run.paper.place(run.X), kept, FAINT))
    # The largest clusters come first, so that they are never the ones to share a colour.
    sizes = np.bincount(labels)
    ranks = np.where(sizes > 1, np.argsort(np.argsort(-sizes, kind="stable")), MUTED)
    marks.append(Points(run.points, "dot", ranks[labels[run.shown]]))
    plane = over_rows(run, _("clusters"), marks)
    return beside_curves(run, plane, "height", "length", "inconsistency")


def kmeans(run: RunSoFar) -> Scene:
    """Each centre, with the path that it has taken."""
    centres, path = run.state["centres"], run.paper.place(np.vstack(run.trail))
    if "labels" in run.step.state:
        labels = np.asarray(run.state["labels"], dtype=np.intp)[run.shown]
    else:
        labels = nearest_rows(run.X[run.shown], np.nan_to_num(centres))[0]
    marks = [Points(run.points, "dot", labels), *centre_marks(path, len(centres))]
    plane = over_rows(run, _("centres and their paths"), marks)
    return beside_curves(run, plane, "error", "changes")


def som(run: RunSoFar) -> Scene:
    """A map unfolding over its data, beside its U-matrix."""
    units = run.paper.place(run.state["weights"])
    return _map(run, [Points(units, "knot", MODEL)], (), "quantization_error")


def growing(run: RunSoFar) -> Scene:
    """A map whose units are born and pruned."""
    weights, pieces = run.state["weights"], run.step.state.get("unit_clusters", MODEL)
    marks = [Points(run.paper.place(weights), "unit", pieces)]
    for event, (step, passes) in run.latest.items():
        if passes + 1 < run.passes or run.ending:
            continue
        if event == "grow":
            born = step.state["weights"][step.state["added"]]
            marks.append(Points(run.paper.place(born), "born", LIT))
        elif event == "prune":
            marks.append(Points(run.paper.place(step.state["removed"]), "pruned", ALARM))
    keys = LegendEntry(_("born"), LIT, "born"), LegendEntry(_("pruned"), ALARM, "pruned")
    scene = _map(run, marks, keys, "units", "quantization_error")
    return replace(scene, captions=run.figures(["units", "quantization_error"], units=len(weights)))


def _map(run: RunSoFar, more: Iterable[Mark], keys: Sequence[LegendEntry], *metrics: str) -> Scene:
    weights, lattice, now = run.state["weights"], run.state["lattice"], run.step.state
    units, hues = run.paper.place(weights), np.array(MUTED)
    if run.y is not None and "classes" in run.state:
        hues = np.searchsorted(run.state["classes"], run.y[run.shown])
        keys = [LegendEntry(str(name), n, "cloud") for n, name in enumerate(run.state["classes"])]
    links = mesh_links(units, lattice, now.get("unit_clusters"))
    marks = [Points(run.points, "cloud", hues), links, *more]
    if "removed" in now:
        marks.append(Points(run.paper.place(now["removed"]), "pruned", ALARM))
    if "sample" in now and "winner" in now:
        marks.append(Points(run.paper.place([now["sample"]]), "sample", LIT))
        marks.append(Points(units[[now["winner"]]], "winner", LIT))
    plane = over_rows(run, _("map over data"), marks, keys)
    if lattice.kind == "graph":
        return beside_curves(run, plane, *metrics)
    gaps, title = unit_heights(weights, lattice), _("U-matrix: gaps between units")
    heights = Tiles(lattice, gaps, scale=Scale.of(gaps, "distance"), title=title)
    return Scene(((plane,), (heights, *run.curves(*metrics))), (6, 5), run.figures(metrics))


def axes(run: RunSoFar) -> Scene:
    """The first two axes or neurons' weights, reaching two deviations to each side of the mean."""
    marks: list[Mark] = [Points(run.points, "cloud")]
    for index, axis in enumerate(run.state["axes"][:2]):
        reach = 2 * np.nanstd(run.X[run.shown] @ axis) * axis
        ends = run.paper.place(run.state["mean"] + np.array([-reach, reach]))
        marks += [line(ends, index), Texts([[0.15, 0.85]] @ ends, (f"{index + 1}",), index)]
    plane = over_rows(run, _("axes over data"), marks)
    return beside_curves(run, plane, "explained", "variance", "error")


def unfolding(run: RunSoFar) -> Scene:
    """The units as they lie among the rows and as they are laid out, each in one colour."""
    flat = np.pad(run.state["positions"], [(0, 0), (0, 1)])[:, :2]
    levels = (flat[:, 0] - flat[:, 0].min()) / (np.ptp(flat[:, 0]) or 1)
    data = over_rows(run, _("data"), [Points(run.paper.place(run.state["units"]), levels=levels)])
    laid = Plane([Points(flat, levels=levels)], title=_("laid flat"))
    return Scene(((data,), (laid, *run.curves("stress"))), (1, 1), run.figures(["stress"]))


def routes(run: RunSoFar) -> Scene:
    """Rings closing in on the stops, then the routes tightening."""
    depot, closed = run.state.get("depot"), run.state.get("closed", True)
    if "routes" in run.step.state:
        title = _("the shortest so far")
        marks = route_marks(run.X, run.state["routes"], depot, closed)
    else:
        title, rings = _("the map"), enumerate(run.state.get("rings", ()))
        marks = [Points(run.X, "stop"), *(line(r, n, closed=closed) for n, r in rings)]
        marks += route_marks(run.X, [], depot, closed)
    plane = Paper.of(run.X, ["x", "y"]).plane(title, run.X, marks)
    curves = run.curves("length") or run.curves("units")
    return Scene(((plane,), curves), (5, 2), run.figures(["length", "map_length"]))


def network(run: RunSoFar) -> Scene:
    """A perceptron, an MLP or an RBF network, with the centres of its Gaussian units."""
    centres = [run.state["centres"]] if "centres" in run.state else []
    marks = [Points(run.paper.place(each), "knot", INK) for each in centres]
    return _classes(run, lambda rows: decide(run.state, rows), *marks)


def prototypes(run: RunSoFar) -> Scene:
    """A classifier that answers with the class of the nearest prototype."""
    weights = run.state["weights"]
    owners = np.searchsorted(run.state["classes"], run.state["prototype_labels"])
    marks = Points(run.paper.place(weights), "centre", owners)
    return _classes(run, lambda rows: owners[nearest_rows(rows, weights)[0]], marks)


def classifier(run: RunSoFar) -> Scene:
    """Any classifier whose steps hold `predict`, a function from rows to classes."""
    classes, predict = run.state["classes"], run.state["predict"]
    return _classes(run, lambda rows: np.searchsorted(classes, np.ravel(predict(rows))))


def _classes(run: RunSoFar, classify: Callable[[Matrix], Indices], *more: Mark) -> Scene:
    """Return the regions under the rows. Wider rows, which lie off the plane, show mistakes."""
    classes = run.state["classes"]
    truth = np.searchsorted(classes, np.asarray(run.y)[run.shown])
    rows = Points(run.points, "dot", truth)
    keys = [LegendEntry(str(name), index) for index, name in enumerate(classes)]
    if run.X.shape[1] > 2:
        wrong = Points(run.points[classify(run.X[run.shown]) != truth], "wrong", INK)
        keys.insert(0, LegendEntry(_("wrong"), INK, "wrong"))
        plane = over_rows(run, _("answers"), [rows, wrong, *more], keys)
    else:
        regions = run.paper.field(box_around(run.points), classify, run.resolution)
        plane = over_rows(run, _("decision regions"), [regions, rows, *more], keys)
    scene = beside_curves(run, plane, "loss", "mistakes", "error", "accuracy")
    verdict = run.step.state.get("verdict")
    return replace(scene, captions=tuple(str(verdict).split(". "))) if verdict else scene


def regression(run: RunSoFar) -> Scene:
    """The first output: a curve through rows of one column, or else answers against the truth."""
    rows, truth = run.X[run.shown], _first_column(np.asarray(run.y)[run.shown])
    if rows.shape[1] == 1:
        title, axes = _("fitted curve"), (run.paper.axes[0], "y")
        points = around = np.column_stack([run.points[:, 0], truth])
        across = np.linspace(rows.min(axis=0), rows.max(axis=0), 300)
        path = np.column_stack([run.paper.place(across)[:, 0], _answers(run, across)])
    else:
        title, axes = _("answer (up) against truth (across)"), (_("truth"), _("answer"))
        points = np.column_stack([truth, _answers(run, rows)])
        path = around = np.array([[truth.min()] * 2, [truth.max()] * 2])
    marks = Points(points, "cloud"), line(path, 0)
    plane = Plane(marks, box_around(around), False, axes, title=title)
    return beside_curves(run, plane, "loss", "error", "r2")


def _answers(run: RunSoFar, rows: Matrix) -> Vector:
    state = run.state
    if "biases" not in state:  # counterpropagation gives the answer of the nearest unit
        return _first_column(state["outputs"][nearest_rows(rows, state["weights"])[0]])
    outputs, scaling = respond(state, rows), state.get("target_scaling")
    return _first_column(scaling.invert(outputs) if scaling else outputs)


def _first_column(values: Array) -> Vector:
    return values.reshape(len(values), -1)[:, 0].astype(float)


def rules(run: RunSoFar) -> Scene:
    """The strongest rules for each class."""
    state = run.state
    learned = state["combinations"], state["weights"], state["classes"], state["column_names"]
    lines = written_rules(*learned, MOST_RULES // len(state["classes"]) or 1)
    table = TextTable([[rule] for rule in lines], title=_("the strongest rules"))
    return Scene(((table,),), (1,), run.figures())


def as_pictures(patterns: ArrayLike, shape: tuple[int, ...] = ()) -> Array:
    """Return flat patterns folded to a shape, or else to the squarest upright rectangle.

    Those that fold into no likely rectangle run along rows, with NaN after their end.
    """
    table = np.asarray(patterns, dtype=float)
    size = table.shape[1]
    width = max(side for side in range(1, math.isqrt(size) + 1) if size % side == 0)
    if len(shape) == 2:
        width = shape[1]
    elif size < 9 or 3 * width**2 < size:
        width = size if size < 9 else math.isqrt(size - 1) + 1
    padded = np.pad(table, [(0, 0), (0, -size % width)], constant_values=np.nan)
    return padded.reshape(len(table), -(-size // width), width)


def gallery(run: RunSoFar, title: str, patterns: Matrix, marked: int | None) -> Pictures:
    """Return the patterns as numbered or named pictures."""
    levels = as_pictures(patterns[:MOST_PICTURES] > 0, run.state.get("shape", ()))
    names = run.state.get("names", range(len(levels)))[: len(levels)]
    left_out = len(patterns) - len(levels)
    note = _("the first {count} of {total:,}").format(count=len(levels), total=len(patterns))
    return Pictures(levels, names, marked, title=title, note=note if left_out else "")


def storing(run: RunSoFar) -> Scene:
    """A network's stored patterns, beside its weights: whichever of the two it has."""
    state, marked, columns = run.state, run.step.state.get("row"), list[tuple[Panel]]()
    if "patterns" in state:
        columns.append((gallery(run, _("stored patterns"), state["patterns"], marked),))
    if "weights" in state:
        columns.append((Grid(thinned(state["weights"]), title=_("weights")),))
    return Scene(tuple(columns), (1,) * len(columns), run.figures())


def recall(run: RunSoFar) -> Scene:
    """A probe and what it has become, beside its energy and any attention on each pattern."""
    state, outcome = run.state, run.step.state.get("outcome")
    pair, charts = np.reshape([run.first["state"], state["state"]], (2, -1)), run.curves("energy")
    levels = ((pair + 1) / 2).clip(0, 1) if "attention" in state else pair > 0
    before, after = as_pictures(levels, state.get("shape", np.shape(state["state"])))
    flips, bars = np.sum(levels[0] != levels[1]), []
    note = _("{count} of {total} flipped").format(count=flips, total=pair.shape[1])
    if "attention" in state:
        first, note = np.asarray(run.first["attention"]), ""
        bars = [Bars(state["attention"], behind=first, title=_("attention on each pattern"))]
    probe, now = Pictures(before, title=_("probe")), Pictures(after, title=_("now"), note=note)
    captions = (str(outcome),) if outcome else run.figures(["energy"])
    return Scene(((probe,), (now,), (*bars, *charts)), (3, 3, 4), captions)


def templates(run: RunSoFar) -> Scene:
    """What each unit of ART1 or of a Hamming network holds, beside the pattern at hand."""
    now = run.step.state
    held = gallery(run, _("what each unit holds"), run.state["weights"], now.get("winner"))
    if "sample" not in run.state:
        return Scene(((held,),), (1,), run.figures())
    pattern = Pictures(as_pictures([run.state["sample"]]), [""], title=_("pattern"))
    return Scene(((pattern,), (held,)), (1, 5), run.figures())


def contest(run: RunSoFar) -> Scene:
    """Units that inhibit each other."""
    title = _("activations, in front of those at the start")
    bars = Bars(run.state["activations"], behind=np.array(run.first["activations"]), title=title)
    return Scene(((bars,),), (1,), run.figures())


def boltzmann(run: RunSoFar) -> Scene:
    """What each hidden unit looks for, beside some rows and the dreams that they led to."""
    weights = run.state["weights"].T[:MOST_PICTURES]
    levels = as_pictures(0.5 + 0.5 * weights / (np.abs(weights).max() or 1))
    numbers = tuple(map(str, range(len(levels))))
    features = Pictures(levels, numbers, title=_("weights of each hidden unit"))
    curves, figures = run.curves("log_likelihood", "error"), run.figures(["log_likelihood"])
    if "dreams" not in run.state:
        return Scene(((features,), curves), (2, 1), figures)
    seen, dreamt = (as_pictures(run.state[key][:MOST_DREAMS]) for key in ("data", "dreams"))
    blank = ("",) * len(seen)
    pairs = Pictures(seen, blank, title=_("data")), Pictures(dreamt, blank, title=_("dreams"))
    return Scene(((features,), pairs, curves), (4, 3, 3), figures)
