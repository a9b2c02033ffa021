import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from plots.drawn import assert_legible, cells, color_at, draw, legend, on_cells, placed, tint, words
from scipy.cluster import hierarchy

from neuralkit import MLP, SOM, Hopfield, KMeans, RBFNetwork, datasets, plots
from neuralkit.clustering import SpanningTreeClustering, linkage
from neuralkit.feedforward import AND, HALF_ADDER, OR, XOR, Circuit
from neuralkit.memory import capacity_experiment
from neuralkit.routing import Problem, Solution
from neuralkit.scenes.colors import PALETTE
from neuralkit.scenes.diagrams import circuit
from neuralkit.scenes.drawing import RADIUS
from neuralkit.scenes.shapes import LIT

BLUE, RED, INK = PALETTE[0], PALETTE[5], "#222222"
RNG = np.random.default_rng(0)
SEVEN = datasets.load_seven_points()


def links(line):
    xy = line.get_xydata()
    pairs = np.stack([xy[:-1], xy[1:]], axis=1)
    return pairs[~np.isnan(pairs).any(axis=(1, 2))]


def row_names(ax):
    return {y: text for (x, y), text in placed(ax).items() if x < 0 and y <= 0}


def test_dendrogram_matches_scipys_layout():
    merges = hierarchy.linkage(RNG.random((15, 3)), "average")
    oracle = hierarchy.dendrogram(merges, no_plot=True)
    ax = draw(plots.plot_dendrogram, merges)
    assert list(row_names(ax).values()) == oracle["ivl"]
    ours = {tuple(p) for p in links(ax.lines[0]).reshape(-1, 2).round(9)}
    theirs = np.stack([oracle["dcoord"], (5 - np.array(oracle["icoord"])) / 10], axis=-1)
    root = (merges[-1, 2].round(9), theirs[-1, 1:3, 1].mean().round(9))
    assert ours == {root, *map(tuple, theirs.reshape(-1, 2).round(9))}


@pytest.mark.parametrize("cut", [{"height": 2.5}, {"n_clusters": 3}])
def test_the_cut_colours_the_clusters(cut):
    ax = draw(plots.plot_dendrogram, linkage(SEVEN.X, "single"), SEVEN.row_names, **cut)
    assert ax.lines[-2].get_xdata().round(9).tolist() == [2.5, 2.5]  # the last is the axis
    assert "cut at 2.5: 3 clusters" in words(ax)
    leaves = {
        row_names(ax)[y]: PALETTE.index(to_hex(line.get_color()))
        for line in ax.lines[:-1]
        for x, y in line.get_xydata().round(9)
        if x == 0
    }
    assert leaves == dict(zip("ABCDEFG", [0, 0, 0, 1, 1, 2, 2], strict=True))


def test_a_deep_tree_shows_its_top_and_accounts_for_every_leaf():
    ax = draw(plots.plot_dendrogram, linkage(np.arange(2000.0)[:, None] ** 2, "single"), most=20)
    assert "(1,981)" in words(ax)
    assert len(links(ax.lines[0])) == 4 * 19
    assert_legible(ax)


def test_scatter_draws_each_label_and_centre_where_it_is():
    table = pd.DataFrame(SEVEN.X, columns=["east", "north"])
    ax = draw(plots.plot_scatter, table, SEVEN.labels, centres=[[0, 9]], row_names=SEVEN.row_names)
    assert ax.lines[1].get_xydata().tolist() == [[6, 4], [7, 4]]
    assert ax.lines[-1].get_xydata().tolist() == [[0, 9]]
    assert ax.viewLim.contains(0, 9)
    assert {text: place for place, text in placed(ax).items()}["G"] == pytest.approx(
        (8, 7), abs=0.2
    )
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("east", "north")


def test_no_label_buries_the_others_in_a_dense_cloud():
    ax = draw(plots.plot_scatter, RNG.normal(size=(150_000, 2)), np.arange(150_000) % 2)
    red = color_at(ax, RNG.uniform(-0.4, 0.4, (400, 2)))[:, 0]  # 0 in blue, 0.9 in orange
    assert 0.3 < red.mean() < 0.65
    assert sum(len(line.get_xdata()) for line in ax.lines) == 150_000


def test_a_flat_sheet_in_five_columns_keeps_its_distances():
    flat = RNG.random((20, 2))
    ax = draw(plots.plot_scatter, flat @ np.linalg.qr(RNG.random((5, 2)))[0].T + 50)
    drawn = ax.lines[0].get_xydata()
    np.testing.assert_allclose(*(np.linalg.norm(each - each[0], axis=1) for each in (drawn, flat)))


@pytest.mark.parametrize(
    "rows", [[[1]], [[1, 1]] * 3, [[1, 2, 3]], [[1, 2, 3, 4]], [[0, 5], [1, 5]]]
)
def test_rows_with_no_spread_are_still_in_view(rows):
    ax = draw(plots.plot_scatter, rows)
    assert ax.viewLim.contains(*ax.lines[0].get_xydata()[0])


def test_crowded_names_are_left_out_and_counted():
    countries = datasets.load_countries()
    ax = draw(plots.plot_scatter, np.log(countries.X[:, 1:]), row_names=countries.row_names)
    assert f"{len(ax.texts) - 1} of 142 names have room." in words(ax)
    assert_legible(ax)


def test_mesh_joins_neighbours_in_the_units_of_the_data():
    X = RNG.random((40, 2)) * 100 + 500
    X[0, 0] = np.nan
    som = SOM((2, 3), scaling="zscore", random_state=0).fit(X)
    rows, mesh, _ = draw(plots.plot_mesh, som, X).lines
    np.testing.assert_allclose(rows.get_xydata()[1:], X[1:])
    np.testing.assert_allclose(links(mesh), som.scaling_.invert(som.weights_)[som.lattice_.edges])


def test_the_inconsistent_edge_is_dashed():
    tree = SpanningTreeClustering(2).fit(SEVEN.X)
    kept, cut, _ = draw(plots.plot_graph, SEVEN.X, tree.edges_, cut=tree.cut_).lines
    assert links(cut).tolist() == [[[2, 3], [6, 4]]]
    assert (cut.get_linestyle(), len(links(kept))) == ("--", 5)


def test_decision_regions_are_not_mirrored():
    ax = draw(plots.plot_decision_regions, lambda X: X[:, 0] - 2 * X[:, 1] > 0.4, [[0, 1], [1, 0]])
    expected = tint([PALETTE[1], PALETTE[0], PALETTE[0]], 0.28)[:, :3]
    np.testing.assert_allclose(
        color_at(ax, [[0.8, 0.1], [0.1, 0.8], [0.8, 0.3]]), expected, atol=0.01
    )


def test_swapped_columns_are_refused_rather_than_drawn_mirrored():
    table = pd.DataFrame(SEVEN.X, columns=["east", "north"])
    with pytest.raises(ValueError, match="trained on columns"):
        draw(plots.plot_decision_regions, KMeans(2).fit(table), table[["north", "east"]])


def test_a_class_with_no_rows_is_still_in_the_legend():
    assert legend(draw(plots.plot_decision_regions, XOR, [[0, 0], [1, 1]])) == ["0", "1"]


def test_xor_shows_its_printed_weights_and_lights_up():
    shown = words(draw(plots.plot_network, XOR))
    assert sorted(word for word in shown if word.startswith(">")) == ["> 0.5", "> 0.5", "> 1.5"]
    assert (shown.count("1"), shown.count("−1")) == (5, 1)
    nodes = circuit(XOR.wiring(), np.array([1, 0]), list(XOR.fire_steps([1, 0]))).nodes
    assert [node.name for node in nodes if node.color == LIT] == ["x1", "either", "XOR"]
    assert nodes[2].inside == "1 ≤\n1.5"


def test_no_link_of_a_circuit_runs_through_a_unit():
    gates = {
        "h": (HALF_ADDER, ("a", "b")),
        "g": (HALF_ADDER, ("h.sum", "c")),
        "carry": (OR, ("h.carry", "g.carry")),
    }
    adder = Circuit(("a", "b", "c"), gates, ("g.sum", "carry"))
    diagram = circuit(adder.wiring())
    for wire in diagram.wires:
        x, y = np.transpose(wire.places)
        for node in diagram.nodes:
            if x[0] < node.place[0] < x[-1]:
                assert abs(np.interp(node.place[0], x, y) - node.place[1]) > 2 * RADIUS
    assert_legible(draw(plots.plot_network, adder, [1, 1, 0]))


def test_layers_show_the_sign_of_each_weight_and_say_what_is_left_out():
    iris = datasets.load_iris()
    mlp = MLP(hidden=(30,), epochs=1, random_state=0).fit(iris.X, iris.labels)
    ax = draw(plots.plot_network, mlp)
    weights = np.concatenate([mlp.weights_[0][:, :10].ravel(), mlp.weights_[1][:10].ravel()])
    colors = [to_hex(line.get_color()) for line in ax.lines]
    assert colors == np.where(weights > 0, BLUE, RED).tolist()
    assert {"tanh: 10 of 30", "virginica"} <= set(words(ax))
    assert_legible(ax)
    rbf = RBFNetwork(centres=3, random_state=0).fit(iris.X, iris.labels)
    assert "Gaussian: 3" in words(draw(plots.plot_network, rbf))


def test_weights_are_written_by_row_and_column():
    assert on_cells(draw(plots.plot_weights, [[1, -2, 3]])) == {
        (0, 0): "1",
        (1, 0): "−2",
        (2, 0): "3",
    }
    first_row = list(on_cells(draw(plots.plot_weights, Hopfield().fit([0, 1, 0, 1]))).values())[:4]
    assert first_row == ["0", "−1", "1", "−1"]


@pytest.mark.parametrize("bipolar", [False, True])
def test_a_letter_is_drawn_upright(bipolar):
    ax = draw(plots.plot_patterns, datasets.load_letters("L", bipolar=bipolar).X[0])
    corners, colors = cells(ax)
    dark = {tuple(centre) for centre in corners.mean(axis=1)[colors[:, 0] < 0.5].round()}
    assert dark == {(0, n) for n in range(5)} | {(n, 4) for n in range(5)}
    assert ax.yaxis_inverted()


def test_capacity():
    result = capacity_experiment(40, [0.5, 0.05], trials=1)
    curve, _markers, limit = draw(plots.plot_capacity, result).lines
    assert curve.get_xydata().tolist() == [[0.05, result.recalled[1]], [0.5, result.recalled[0]]]
    assert limit.get_xdata()[0] == 0.138


def test_learning_curves():
    runs = {
        start: KMeans(3, init=SEVEN.X[rows]).fit(SEVEN.X)
        for start, rows in [("ABC", [0, 1, 2]), ("ADF", [0, 3, 5])]
    }
    ax = draw(plots.plot_history, runs)
    assert [round(line.get_ydata()[-1], 3) for line in ax.lines[:2]] == [12.25, 5.167]
    assert (ax.get_xlabel(), ax.get_ylabel(), legend(ax)) == ("epoch", "error", ["ABC", "ADF"])
    with pytest.raises(ValueError, match="'changed'"):
        draw(plots.plot_history, runs, "los")


def test_curves_share_logarithmic_axes_at_their_true_values():
    ax = draw(plots.plot_curves, {"a": [1, 1000]}, log=True)
    plots.plot_curves({"b": [0.01, 5, 7]}, log=True, ax=ax)
    assert (ax.get_yscale(), ax.lines[0].get_ydata().tolist()) == ("log", [1, 1000])
    assert ax.viewLim.contains(2, 1000) and ax.viewLim.contains(3, 0.01)


def test_routes_leave_from_the_depot_and_tours_close():
    points = [[0, 0], [3, 0], [3, 4], [0, 4]]
    fleet = Problem(points, demands=[0, 1, 2, 3], capacity=3)
    ax = draw(plots.plot_route, Solution(fleet, [[1, 2], [3]], 20, [], 0))
    assert links(ax.lines[1])[:, 1].tolist() == [[3, 0], [3, 4], [0, 0]]
    assert legend(ax) == ["depot", "route 1: load 3", "route 2: load 3"]
    assert to_hex(ax.lines[-1].get_color()) == INK
    tour = Solution(Problem(points), [[0, 1, 2, 3]], 14, [[0, 2, 1, 3]], 18)
    ax = draw(plots.plot_route, tour, polished=False)
    assert links(ax.lines[1])[:, 1].tolist() == [points[stop] for stop in (2, 1, 3, 0)]
    assert "4 stops, length 18" in words(ax)


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plots.plot_dendrogram, [np.ones((3, 3))], "merges must"),
        (plots.plot_decision_regions, [AND, np.eye(3)], "two columns"),
        (plots.plot_decision_regions, [lambda X: X[:, 0] / 3, np.eye(2)], "predicts classes"),
        (plots.plot_graph, [np.eye(2), [[0, 2]]], "row numbers from 0 to 1"),
        (plots.plot_network, [KMeans()], "draws gates"),
        (plots.plot_network, [MLP()], "not fitted"),
        (plots.plot_patterns, [np.eye(3), ["a"]], "titles must be a list of 3"),
        (plots.plot_curves, [{"a": [1, 2]}, [1]], "each of the 1 in x"),
        (plots.plot_history, [AND], "history_ is empty"),
    ],
)
def test_bad_input_is_named(plot, arguments, message):
    with pytest.raises(ValueError, match=message):
        draw(plot, *arguments)
