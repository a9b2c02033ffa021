"""Scenes written by hand, and those that the builders give."""

import inspect
import json

import numpy as np
import pytest
from plots.drawn import color_at, tint, words

from neuralkit import SOM, plots, scenes
from neuralkit.feedforward import XOR
from neuralkit.language import speaking
from neuralkit.plots.painter import paint
from neuralkit.scenes import Bars, Grid, Plane, Points, Tiles, scene
from neuralkit.scenes.colors import PALETTE

BOX = [[-1, 0], [3, 2]]


def only(mark, box=BOX):
    return Plane([mark], box).marks[0]


def test_a_plane_fits_around_its_marks_and_keeps_its_box_when_given_more():
    plane = Plane([Points([1, 5]), scenes.arrow([0, 0], [10, 2]), Points([np.nan, 99])])
    np.testing.assert_allclose(plane.box, [[-0.6, -0.3], [10.6, 5.3]])
    np.testing.assert_array_equal(plane.plus(Points([50, 50])).box, plane.box)


@pytest.mark.parametrize(
    ("weights", "bias", "ends"),
    [
        ([1, 2], -2, [[-1, 1.5], [2, 0]]),
        ([2, 0], -1, [[0.5, 0], [0.5, 2]]),
        ([1, 1], 9, []),
        ([0, 0], 0, []),
    ],
)
def test_a_boundary_runs_from_side_to_side(weights, bias, ends):
    assert sorted(only(scenes.boundary(weights, bias)).xy.tolist()) == ends


def test_a_contour_of_a_bowl_is_a_whole_circle():
    links = only(scenes.contours(lambda p: np.hypot(*(p - [1, 1]).T), [0.8]))
    np.testing.assert_allclose(np.hypot(*(links.xy - [1, 1]).T), 0.8, atol=0.002)
    length = np.linalg.norm(np.diff(links.xy[links.pairs], axis=1), axis=2).sum()
    assert length == pytest.approx(2 * np.pi * 0.8, rel=0.002)


def test_a_signed_field_is_white_where_its_function_is_zero():
    field = only(scenes.shading(lambda p: p[:, 0], "signed"))
    assert field.levels[0, 11] < 0.5 < field.levels[0, 12]  # x = 0 is a quarter of the way across
    assert field.levels.max() == 1


def test_confidence_is_painted_where_the_function_says():
    plane = Plane([scenes.confidence(lambda p: np.clip(p[:, 1] - 0.5, 0, 1))], BOX)
    ax = paint(plane, plots.new_axes())
    expected = tint([PALETTE[0], "white", PALETTE[1]], 0.448)[:, :3]
    np.testing.assert_allclose(color_at(ax, [[0, 0.2], [0, 1], [0, 1.8]]), expected, atol=0.02)


def test_bars_are_stacked_and_may_be_negative():
    first, second = Bars([[1, 2], [3, 1]], "ab").plane().marks
    assert (first.color, second.corners[1, :2, 0].tolist()) == (0, [3, 4])
    (plain,) = Bars([2, -1], "ab").plane().marks
    assert (plain.color.tolist(), plain.corners[1, 1, 0]) == ([scenes.LIT, 0], -1)


def test_layers_carry_their_values_and_deltas():
    weights = [[[1, -2], [3, 4]], [5, 6]]
    diagram = scenes.layered(weights, [[1, 0], [0.731, 0.119]], [None, None, [-0.0123]], live=1)
    assert [node.inside for node in diagram.nodes] == ["1", "0", "0.73", "0.12", ""]
    assert diagram.wires[1].places == (diagram.nodes[0].place, diagram.nodes[3].place)
    assert [wire.weight for wire in diagram.wires if wire.live] == [5, 6]
    assert {"−2", "-0.012"} <= set(words(plots.plot_scene(scene(diagram))))


@pytest.mark.parametrize("count", [1, 5])
def test_the_mark_of_simulated_data_is_printed_and_survives_a_new_layout(count):
    with speaking("pt"):
        marked = scene(*[Grid([[1, 2]], ["$a$"], "xy")] * count, simulated=True)
    assert {"Dados simulados", "$a$", "y"} <= set(words(plots.plot_scene(marked)))
    assert scene(marked, Bars([1])).warning == "Dados simulados"


def test_panels_are_laid_out_in_reading_order():
    laid = scene(*(Bars([1], title=title) for title in "abcde"))
    assert [[panel.title for panel in column] for column in laid.columns] == [
        ["a", "d"],
        ["b", "e"],
        ["c"],
    ]
    assert "".join(panel.title for panel in laid.in_reading_order) == "abcde"


def test_tiles_send_their_borders_and_blank_units_as_json():
    som = SOM.from_weights([[0], [1]], (2,))
    (tiles,) = json.loads(scene(scenes.hits(som, [1], regions=["a", "b"])).to_json())["columns"][0]
    assert (tiles["values"], tiles["texts"]) == ([None, 1], ["", "1"])
    assert sorted(tiles["borders"][0]) == [[0.5, -0.5], [0.5, 0.5]]
    assert Tiles(som.lattice_, [[3, 7]]).scale.levels([5]).tolist() == [0.5]


def test_slips_are_named():
    with pytest.raises(ValueError, match=r"got shape \(1, 3\)"):
        Points([[1, 2, 3]])
    with pytest.raises(TypeError, match="Put marks in one"):
        scene(Points([1, 2]))
    with pytest.raises(ValueError, match="Layer 0 has 2 units"):
        scenes.layered([[1, 2]], [[1]])


def test_each_plot_function_takes_what_its_builder_takes():
    names = [name[5:] for name in plots.__all__ if name.startswith("plot_")]
    for name in set(names) - {"relief", "scene"}:
        plot, build = getattr(plots, f"plot_{name}"), getattr(scenes, name)
        own = ["log", "ax"] if name in ("curves", "history") else ["ax"]
        assert [*inspect.signature(plot).parameters] == [*inspect.signature(build).parameters, *own]
        assert (plot.__name__, plot.__module__) == (f"plot_{name}", "neuralkit.plots")


def test_parts_of_a_bar_stack_away_from_zero_on_each_side():
    plane = Bars([[2, -1, 3, -4]]).plane()
    spans = [part.corners[0, :2, 1].tolist() for part in plane.marks]
    assert spans == [[0, 2], [0, -1], [2, 5], [-1, -5]]


def test_the_units_of_xor_are_named_in_the_readers_language():
    with speaking("pt"):
        assert [node.name for node in scenes.network(XOR).nodes][2:] == ["ambos", "algum", "XOR"]
