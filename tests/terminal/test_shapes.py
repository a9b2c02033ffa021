"""Each shape, as a terminal without colour shows it."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from neuralkit import Lattice
from neuralkit.scenes import (
    Areas,
    Bars,
    Diagram,
    Grid,
    LegendEntry,
    Node,
    Pictures,
    Pies,
    Plane,
    Points,
    Tiles,
    Wire,
    arrow,
    contours,
    line,
    scene,
    shading,
)
from neuralkit.terminal import Canvas, paint, paint_panels

BOX = [[0, 0], [10, 10]]
KEYS = [LegendEntry("fish", 0, "cell"), LegendEntry("algae", 1, "cell")]
PANELS = [
    Plane(
        [
            shading(lambda xy: xy.sum(axis=1)),
            contours(lambda xy: xy.prod(axis=1)),
            Areas([[0, 0], [5, 0], [5, 5]]),
            arrow([1, 1], [[8, 3], [1, 1]]),
            Points([[2, 2], [np.nan, 1]], names=["here", "nowhere"]),
        ],
        BOX,
        axes=["x", "y"],
        legend=KEYS,
        note="small print",
    ),
    Tiles(
        Lattice.grid((2, 3), "hexagonal"),
        colors=np.array([0, 0, 1, 1, 1, 0]),
        texts=["a long name\nb\nc\nd", *"bcdef"],
        regions=np.array([0, 0, 1, 1, 1, 0]),
        marks=[Pies([0, 0], np.array([[1, 3]]), np.array([0.4]), np.array([0, 1]))],
    ),
    Grid([[1, np.nan], [-2, 0.5]], "ab", "xy", ["from", "to"], lit=[(1, 0)]),
    Bars([[1, -2], [3, 4]], "ab", headings="pq", axis="amount"),
    Bars([0, 0, 0]),
    Pictures(np.zeros((9, 3, 3)), across=9),
    Diagram([Node((0, 0), "x"), Node((2, 1), below="δ")], [Wire(((0, 0), (2, 1)), -1, text="w")]),
]


def shown(panel, width=40, height=12):
    canvas = Canvas(width, height)
    painted = paint_panels(scene(panel), canvas)
    return repr(canvas).rstrip().splitlines(), painted


def place_of(text, lines):
    return next((row, each.index(text)) for row, each in enumerate(lines) if text in each)


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: type(panel).__name__)
@settings(max_examples=25, deadline=None)
@given(width=st.integers(1, 90), height=st.integers(1, 30))
def test_every_shape_stays_inside_any_window(panel, width, height):
    canvas = Canvas(width + 1, height + 1)
    paint_panels(scene(panel), canvas[:height, :width])
    *lines, last = repr(canvas).split("\n")
    assert not last and all(len(each) <= width for each in lines)


def test_a_point_lies_at_its_ticks_and_is_found_there():
    plane = Plane([Points([8, 2], color=1, names=["P"])], BOX, equal=False, axes=["east", "north"])
    lines, painted = shown(plane, 60, 20)
    row, column = place_of("xP", lines)
    assert lines[row].startswith(" 2┤") and lines[-2][column] == "8"
    assert lines[-1].split() == ["→", "east", "↑", "north"]
    assert painted.at(row, column)[1] == pytest.approx((8, 2), abs=0.3)


def test_a_line_breaks_at_a_missing_place():
    lines, _ = shown(Plane([line([[0, 0], [3, 0], [np.nan, 5], [7, 0], [10, 0]])], BOX, False))
    assert not any(lines[:-1]) and len(lines[-1].split()) == 2


def test_an_arrow_has_its_head_at_its_end():
    lines, _ = shown(Plane([arrow([0, 5], [10, 5])], BOX, False))
    shaft = set("".join(each[:30] for each in lines)) - {" "}
    assert len(shaft) == 1 and len(set("".join(lines)) - {" "}) > 1


def test_an_area_is_filled_on_its_own_side():
    lines, _ = shown(Plane([Areas([[0, 0], [10, 0], [10, 10]])], BOX, False))
    counts = [each.count(".") for each in lines]
    assert counts == sorted(counts) and lines[5].startswith(" " * 15)


def test_a_grid_has_names_and_numbers_and_says_which_cell_is_pointed_at():
    lines, painted = shown(PANELS[2])
    assert [each.split() for each in lines[1:4]] == [
        ["x", "y"],
        ["a", "1"],
        ["b", "▶", "-2", "0.5"],
    ]
    assert painted.at(*place_of("-2", lines))[1] == (1, 0)


def test_bars_run_either_way_from_zero():
    lines, _ = shown(Bars([3, -1], "ab"), 13)
    assert lines == ["a  3   ######", "b -1 ##"]
    assert shown(Bars([[1, 3]], "a"), 12)[0] == ["a 4 AABBBBBB"]


def test_tiles_stretch_to_hold_words_and_count_those_left_out():
    tiles = Tiles(Lattice.grid((1, 2), "rectangular"), texts=["hippopotamus", "\n".join("abcdef")])
    text = "\n".join(shown(tiles)[0])
    assert "hippopotamus" in text and "+3" in text


def test_simulated_data_is_marked_however_long_the_title():
    figure = scene(Bars([1]), title="long " * 30, simulated=True)
    assert "Simulated data" in repr(paint(figure, Canvas(40, 12)))
