"""Scenes set in the data's space: clusters, maps, projections and routes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector, nearest_rows
from neuralkit.scenes.paper import Paper, box_around
from neuralkit.scenes.run import RunSoFar
from neuralkit.scenes.shapes import (
    ALARM,
    FAINT,
    INK,
    LIT,
    MODEL,
    MUTED,
    Color,
    LegendEntry,
    Links,
    Mark,
    Plane,
    Points,
    Scene,
    Texts,
    Tiles,
)
from neuralkit.som import Lattice, unit_heights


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


def centre_marks(path: Matrix, count: int) -> list[Mark]:
    """Return so many centres and their trails. `path` has their places, round after round."""
    earlier = np.arange(len(path) - count)
    trails = Links(path, np.column_stack([earlier, earlier + count]), INK)
    return [trails, Points(path[-count:], "centre", INK)]


def mesh_links(units: Matrix, lattice: Lattice, pieces: Indices | None = None) -> Links:
    """Return the links between units. Each piece, or each layer of a grid, has its own colour."""
    edges, shape = lattice.edges, (1, 1, *lattice.shape)[-3:]
    if 1 in shape[1:] or lattice.n_units < math.prod(shape):
        return Links(units, edges, MODEL if pieces is None else pieces[edges[:, 0]])
    layer, row, column = np.unravel_index(lattice.cells, shape)
    start, end = layer[edges].T
    color: Color = MODEL if shape[0] == 1 else np.where(start == end, start, MUTED)
    return Links(units, edges, color, grid=np.column_stack([row, column]))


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
    marks = [
        Points(run.points, "cloud", hues),
        mesh_links(units, lattice, now.get("unit_clusters")),
        *more,
    ]
    if "removed" in now:
        marks.append(Points(run.paper.place(now["removed"]), "pruned", ALARM))
    if "sample" in now and "winner" in now:
        marks.append(Points(run.paper.place([now["sample"]]), "sample", LIT))
        marks.append(Points(units[[now["winner"]]], "winner", LIT))
    plane = over_rows(run, _("map over data"), marks, keys)
    if lattice.kind == "graph":
        return beside_curves(run, plane, *metrics)
    heights = Tiles(_("U-matrix: gaps between units"), lattice, unit_heights(weights, lattice))
    return Scene(((plane,), (heights, *run.curves(*metrics))), (6, 5), run.figures(metrics))


def axes(run: RunSoFar) -> Scene:
    """The first two principal axes found."""
    plane = _axes_over_rows(run, np.sqrt(run.state["variances"]))
    return beside_curves(run, plane, "explained", "variance")


def hebbian(run: RunSoFar) -> Scene:
    """The first two neurons' weights, as lines that turn towards the data's main axes."""
    deviations = [np.std(run.X[run.shown] @ axis) for axis in run.state["axes"][:2]]
    return beside_curves(run, _axes_over_rows(run, np.array(deviations)), "error")


def _axes_over_rows(run: RunSoFar, deviations: Vector) -> Plane:
    """Return the rows, under axes that reach two deviations to either side of their mean."""
    marks: list[Mark] = [Points(run.points, "cloud")]
    for index, axis in enumerate(run.state["axes"][:2]):
        reach = 2 * deviations[index] * axis
        ends = run.paper.place(run.state["mean"] + np.array([-reach, reach]))
        marks += [Links.along(ends, index), Texts([[0.15, 0.85]] @ ends, (f"{index + 1}",), index)]
    return over_rows(run, _("axes over data"), marks)


def unfolding(run: RunSoFar) -> Scene:
    """The units as they lie among the rows and as they are laid out, each in one colour."""
    flat = np.pad(run.state["positions"], [(0, 0), (0, 1)])[:, :2]
    levels = (flat[:, 0] - flat[:, 0].min()) / (np.ptp(flat[:, 0]) or 1)
    data = over_rows(run, _("data"), [Points(run.paper.place(run.state["units"]), levels=levels)])
    laid = Plane(_("laid flat"), box_around(flat), (Points(flat, levels=levels),))
    return Scene(((data,), (laid, *run.curves("stress"))), (1, 1), run.figures(["stress"]))


def route_marks(
    stops: Matrix, routes: Iterable[Sequence[int]], depot: int | None, closed: bool
) -> list[Mark]:
    """Return each route in its own colour, with its stops."""
    marks: list[Mark] = []
    home = [] if depot is None else [depot]
    for index, route in enumerate(routes):
        line = Links.along(stops[[*home, *route]], index, closed=closed or bool(home))
        marks += [line, Points(stops[list(route)], "stop", index)]
    return [*marks, Points(stops[home], "depot", INK)]


def routes(run: RunSoFar) -> Scene:
    """Rings closing in on the stops, then the routes tightening."""
    depot, closed = run.state.get("depot"), run.state.get("closed", True)
    if "routes" in run.step.state:
        title = _("the shortest so far")
        marks = route_marks(run.X, run.state["routes"], depot, closed)
    else:
        title, rings = _("the map"), enumerate(run.state.get("rings", ()))
        marks = [Points(run.X, "stop"), *(Links.along(r, n, closed=closed) for n, r in rings)]
        marks += route_marks(run.X, [], depot, closed)
    plane = Paper.of(run.X, ["x", "y"]).plane(title, run.X, marks)
    curves = run.curves("length") or run.curves("units")
    return Scene(((plane,), curves), (5, 2), run.figures(["length", "map_length"]))


mesh = mesh_links
