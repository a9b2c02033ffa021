import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.colors import to_hex
from plots.drawn import (
    assert_legible,
    borders,
    cells,
    color_at,
    draw,
    even_map,
    on_cells,
    placed,
    words,
)

from neuralkit import SOM, GrowingNeuralGas, Lattice, plots
from neuralkit.scenes.shapes import region_borders, tile_centres

PALE = "#ececec"
RNG = np.random.default_rng(0)
DISTANCE, SEQUENTIAL = "YlOrBr", "viridis"
STEP = 0.025  # how far a ramp strays from matplotlib's; a wrong cell would be off by far more
LONG_NAMES = [f"Hypostomus margaritifer (Regan, 1908) no. {n}" for n in range(40)]


def random_map(shape, width=3, **settings):
    return SOM.from_weights(RNG.random((np.prod(shape), width)), shape, **settings)


@pytest.mark.parametrize(("lattice", "shared"), [("hexagonal", 6), ("rectangular", 4)])
def test_cells_are_regular_and_neighbours_share_a_side(lattice, shared):
    som = even_map((3, 4), lattice)
    corners, _ = cells(draw(plots.plot_regions, som, np.zeros(12, int)))
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    assert corners.shape == (12, shared, 2)
    np.testing.assert_allclose(sides, sides[0, 0])
    for a, b in som.lattice_.edges:
        assert (np.linalg.norm(corners[a, :, None] - corners[b], axis=2) < 1e-9).sum() == 2


def test_u_matrix_puts_each_distance_midway_between_its_two_units():
    som = random_map((5, 4))
    corners, colors = cells(draw(plots.plot_u_matrix, som))
    heights, (a, b) = som.u_matrix(expanded=True), som.lattice_.edges.T
    middles = (som.lattice_.positions[a] + som.lattice_.positions[b]) / 2
    found = np.linalg.norm(corners.mean(axis=1) - middles[:, None], axis=2)
    assert len(corners) == 9 * 7
    assert found.min(axis=1).max() < 1e-9
    distances = np.linalg.norm(som.weights_[a] - som.weights_[b], axis=1)
    expected = colormaps[DISTANCE]((distances - heights.min()) / np.ptp(heights))
    np.testing.assert_allclose(colors[found.argmin(axis=1)], expected, atol=0.02)


def test_rounding_is_not_painted_as_structure():
    _, colors = cells(draw(plots.plot_u_matrix, even_map((4, 5))))
    assert len(np.unique(colors, axis=0)) == 1


@pytest.mark.parametrize("lattice", ["hexagonal", "rectangular"])
def test_a_painted_map_has_each_colour_in_its_cell(lattice):
    som, values = even_map((41, 45), lattice), RNG.random(41 * 45)
    ax = draw(plots.plot_unit_values, som, values)
    assert len(ax.images) == 1
    expected = colormaps[SEQUENTIAL]((values - values.min()) / np.ptp(values))[:, :3]
    for nudge in ([0, 0], [0.3, 0], [-0.3, 0], [0, 0.3], [0, -0.3]):
        np.testing.assert_allclose(
            color_at(ax, som.lattice_.positions + nudge), expected, atol=STEP
        )


@pytest.mark.parametrize("budget", [1, 30_000, 200_000])
def test_painted_panels_lose_no_cell_at_any_resolution(budget, monkeypatch):
    monkeypatch.setattr("neuralkit.scenes.mosaics.PIXEL_BUDGET", budget)
    som = random_map((21, 20), 5)
    ax = draw(plots.plot_component_planes, som, columns=3)
    image, (left, right, top, bottom) = ax.images[0].get_array(), ax.images[0].get_extent()
    titles = np.array([text.get_position() for text in ax.texts[:5]])
    x, y = ((titles - titles[0])[:, None] + som.lattice_.positions).reshape(-1, 2).T - 0.01
    rows = ((y - top) / (bottom - top) * image.shape[0]).astype(int)
    columns = ((x - left) / (right - left) * image.shape[1]).astype(int)
    levels = (som.weights_ - som.weights_.min(axis=0)) / np.ptp(som.weights_, axis=0)
    expected = colormaps[SEQUENTIAL](levels.T.ravel())
    np.testing.assert_allclose(image[rows, columns] / 255, expected, atol=STEP)


def test_borders_by_hand():
    square = region_borders(Lattice.grid((2, 3)), np.array([0, 0, 1, 0, 0, 0]))
    found = sorted(sorted(segment) for segment in square.tolist())
    assert found == [[[1.5, -0.5], [1.5, 0.5]], [[1.5, 0.5], [2.5, 0.5]]]
    ring = region_borders(Lattice.grid(4, topology="ring"), np.array([0, 0, 0, 1]))
    assert sorted(ring[:, 0, 0]) == [-0.5, 2.5, 3.5]
    layers = region_borders(Lattice.grid((2, 1, 2)), np.array([0, 0, 0, 1]))
    assert layers[:, :, 0].tolist() == [[3.5, 3.5]]


def test_a_lone_unit_is_bordered_by_its_own_hexagon():
    ax = draw(plots.plot_regions, even_map((3, 3)), np.arange(9) == 4)
    ends = borders(ax).reshape(-1, 1, 2)
    assert len(ends) == 12
    assert np.linalg.norm(ends - cells(ax)[0][4], axis=2).min(axis=1).max() < 1e-9


def test_each_patch_of_a_region_gets_its_badge():
    names = np.repeat(["mud", "fish", "mud"], 3)
    ax = draw(plots.plot_regions, even_map((9,)), names, colors={"mud": "red", "fish": "blue"})
    assert on_cells(ax) == {(1, 0): "2", (4, 0): "1", (7, 0): "2"}
    assert words(ax)[3:] == ["1. fish", "2. mud"]
    assert [to_hex(text.get_bbox_patch().get_fc()) for text in ax.texts[:3]].count("#ff0000") == 2


def test_planes_have_their_own_scale_or_share_one():
    som = SOM.from_weights([[0, 10], [1, 30], [2, 20]], (3,))
    own, shared = (
        draw(plots.plot_component_planes, som, ["a", "b"], shared_scale=flag)
        for flag in (False, True)
    )
    ramp = colormaps[SEQUENTIAL]
    np.testing.assert_allclose(cells(own)[1], ramp([0, 0.5, 1, 0, 1, 0.5]), atol=STEP)
    np.testing.assert_allclose(
        cells(shared)[1], ramp(np.array([0, 1, 2, 10, 30, 20]) / 30), atol=STEP
    )
    assert [text.get_text() for text in own.texts[:2]] == ["a\n0 to 2", "b\n10 to 30"]
    assert "30" in words(shared)
    assert words(draw(plots.plot_component_planes, som, ["a", "b"], only=["b"]))[0] == "b"


def test_plane_ranges_are_in_the_units_of_the_data():
    som = SOM((2, 2), scaling="zscore", random_state=0).fit(5000 + RNG.random((30, 1)) * 1000)
    low, high = draw(plots.plot_component_planes, som).texts[0].get_text()[3:].split(" to ")
    assert 5000 <= int(low.replace(",", "")) < int(high.replace(",", "")) <= 6000


def test_a_range_far_from_zero_keeps_the_digits_that_differ():
    som = SOM.from_weights([[1.7e9], [1.7e9 + 11]], (2,))
    assert "1,700,000,000 to 1,700,000,011" in words(draw(plots.plot_component_planes, som))


def test_pie_slices_have_the_areas_of_their_shares():
    som = SOM.from_weights([[6, 1, 0.7, 0.3], [0, 0, 0, 0]], (2,))
    ax = draw(plots.plot_pie_plane, som, ["a", "b", "c", "d"], most=2)
    areas = {}
    for slices in ax.collections[1:-3]:  # between the tiles and the keys
        for path, color in zip(slices.get_paths(), slices.get_facecolor(), strict=True):
            x, y = path.vertices.T
            areas[to_hex(color)] = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1))
    shares = [
        areas[to_hex(key.get_facecolor()[0])] / sum(areas.values()) for key in ax.collections[-3:]
    ]
    np.testing.assert_allclose(shares, [0.75, 0.125, 0.125], atol=0.002)
    assert words(ax) == ["a", "b", "2 others"]


def test_hits_are_counted_from_rows_or_from_winners():
    som = even_map((2, 2), "rectangular")
    by_rows = draw(plots.plot_hits, som, [[1, 0], [0.9, 0.1], [0, 1]])
    assert placed(by_rows) == placed(draw(plots.plot_hits, som, [1, 1, 2]))
    assert on_cells(by_rows) == {(1, 0): "2", (0, 1): "1"}
    assert to_hex(cells(by_rows)[1][0]) == PALE


def test_one_hit_map_per_label():
    ax = draw(
        plots.plot_hits_by_label, even_map((3,)), [2, 0, 0, 1], list("baaa"), regions=[0, 0, 1]
    )
    top, half = "#081d58", "#41b6c4"  # the last and the middle colour of Brewer's YlGnBu
    assert [to_hex(color) for color in cells(ax)[1]] == [top, half, PALE, PALE, PALE, top]
    assert [text.get_text() for text in ax.texts[:2]] == ["a\nn = 3", "b\nn = 1"]
    assert len(borders(ax)) == 2  # one on each panel


def test_hits_on_a_huge_map_become_dots():
    ax = draw(plots.plot_hits_by_label, even_map((100, 100)), [5, 5, 7], list("aaa"))
    assert ax.collections[0].get_offsets().round(9).tolist() == [[5, 0], [7, 0]]


def test_labels_come_commonest_first_and_the_rest_are_counted():
    labels = ["b", "a", "b", *"cdefghijk"]
    ax = draw(plots.plot_labels, even_map((2,)), [0] * 3 + [1] * 9, labels)
    assert placed(ax)[0, 0] == "b\na"
    *shown, rest = placed(ax)[1, 0].split("\n")
    assert len(shown) + int(rest) == 9


@pytest.mark.parametrize("shape", [(1, 1), (30,), (12, 2), (8, 6), (2, 3, 4), (100, 100)])
def test_long_names_never_overlap(shape):
    som = random_map(shape, 12)
    units, names = RNG.integers(som.lattice_.n_units, size=120), np.resize(LONG_NAMES, 120)
    assert_legible(draw(plots.plot_labels, som, units, names))
    assert_legible(draw(plots.plot_component_planes, som, LONG_NAMES[:12]), smallest=7)


def pruned():
    som = random_map((4, 4))
    kept = np.arange(16) % 5 > 0
    som.weights_, som.lattice_ = som.weights_[kept], som.lattice_.keep(kept)
    return som


def grid_figures(som):
    regions = np.arange(len(som.weights_)) % 2
    yield lambda: draw(plots.plot_u_matrix, som, regions=regions)
    yield lambda: draw(plots.plot_regions, som, regions)
    yield lambda: draw(plots.plot_unit_values, som, regions, regions=regions)
    yield lambda: draw(plots.plot_component_planes, som, only=["x1"], regions=regions)
    yield lambda: draw(plots.plot_pie_plane, som, regions=regions)
    yield lambda: draw(plots.plot_hits, som, som.weights_, regions=regions)
    yield lambda: draw(plots.plot_hits_by_label, som, [0], ["a"], regions=regions)
    yield lambda: draw(plots.plot_labels, som, [0], ["a"], regions=regions)


@pytest.mark.parametrize(
    "som",
    [
        random_map((1, 1)),
        random_map((5,)),
        random_map((5, 1), topology="ring"),
        random_map((4, 3), topology="torus"),
        random_map((2, 3, 2)),
        pruned(),
    ],
    ids=["one", "line", "ring", "torus", "3-D", "pruned"],
)
def test_every_grid_has_a_cell_at_each_unit(som):
    for figure in grid_figures(som):
        centres = cells(figure())[0].mean(axis=1)
        gaps = np.linalg.norm(centres - tile_centres(som.lattice_)[:, None], axis=2)
        assert ((gaps < 1e-9).sum(axis=1) == 1).all()


def test_a_graph_is_sent_to_the_figure_that_can_draw_it():
    gas = GrowingNeuralGas(6, epochs=3, random_state=0).fit(RNG.random((50, 2)))
    others = [lambda: draw(plots.plot_relief, gas), lambda: draw(plots.plot_u_vector, gas)]
    for figure in [*grid_figures(gas), *others]:
        with pytest.raises(ValueError, match="plot_mesh"):
            figure()


def test_u_vector_by_hand():
    som = SOM.from_weights([[0], [1], [5], [7]], (4,))
    ax = draw(plots.plot_u_vector, som, [[0], [0], [0], [7]])
    np.testing.assert_allclose(ax.lines[0].get_ydata(), [1, 2.5, 3, 2])
    np.testing.assert_allclose(ax.lines[1].get_ydata(), [0.5, 5, 6, 2])


def test_relief_rises_to_the_highest_ridge():
    som = SOM.from_weights([[0], [1], [0], [9]], (2, 2))
    ax = draw(plots.plot_relief, som)
    assert ax.get_zlim() == (0, 9)
    assert "distance" in words(ax)


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plots.plot_regions, [[0, 1]], "regions must hold one label for each of 6"),
        (plots.plot_hits, [[0, 6]], "one unit from 0 to 5"),
        (plots.plot_hits, [[0.5]], "must be a table"),
        (plots.plot_labels, [[0, 1], ["a"]], "labels must hold one label"),
        (plots.plot_component_planes, [["a"]], "list of 2 names"),
        (plots.plot_unit_values, [[1, 2]], "6 numbers"),
        (plots.plot_pie_plane, [], "some here are negative"),
        (plots.plot_u_vector, [], "needs a line"),
    ],
)
def test_bad_input_is_named(plot, arguments, message):
    som = SOM.from_weights(np.arange(12).reshape(6, 2) - 6, (2, 3))
    with pytest.raises(ValueError, match=message):
        draw(plot, som, *arguments)
