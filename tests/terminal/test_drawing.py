import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from hypothesis import given, strategies as st
from rich.cells import cell_len

from neuralkit import Lattice
from neuralkit.scenes import as_pictures
from neuralkit.terminal import (
    Canvas,
    Plot,
    category_map,
    curve,
    legible,
    matrix_table,
    number,
    progress,
    showing,
    table,
    value_map,
)
from neuralkit.terminal.tiles import Tiling

HOSTILE = "[red]w[i] :smile: \x1b[2J"


def test_users_text_stays_text(capture):
    console = capture(force_terminal=True, color_system="truecolor")
    console.print(HOSTILE, table([HOSTILE], [[HOSTILE]], title=HOSTILE))
    console.print(category_map(Lattice.grid(2), [0, 0], [HOSTILE]))
    assert console.text().count("[red]w[i] :smile: \\x1b[2J") == 5
    assert "\x1b[2J" not in console.text()


def test_what_a_stream_lacks_is_spelled_out():
    assert legible("σ² → ação 日", "ascii") == "sigma^2 -> acao \\u65e5"
    assert legible("Δσ² ação", "cp1252") == "Deltasigma² ação"


def test_tables_stay_aligned_when_spelled_out(capture):
    console = capture("ascii")
    console.print(table(["name", "σ"], [["a", 1.5], ["β", 20000]]))
    assert console.text().splitlines() == ["name   sigma", "-" * 12, "a        1.5", "beta  20,000"]


def test_a_matrix_has_the_fewest_decimals_that_show_it(capture):
    console = capture()
    console.print(matrix_table([[1, -0.0], [0.25, -1e-9]], rows="ab", columns="xy"))
    assert console.text().split()[-6:] == ["a", "1.00", "0.00", "b", "0.25", "0.00"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.123456, "0.1235"), (-0.0, "0"), (9999.7, "10,000"), (7, "7"), (2e12, "2e+12")],
)
def test_numbers(value, text):
    assert number(value) == text


def test_braille_dots_follow_the_unicode_chart():
    canvas = Canvas(2, 1)
    canvas.dots([0, 1, 2, 9, -1], [0, 3, 1, 0, 0])  # dots 1 and 8, dot 2, and two outside
    assert repr(canvas) == "\u2881\u2802"


def test_a_cell_holds_two_pixels():
    canvas = Canvas(3, 1)
    canvas.paint(np.array([[1, -1, 5], [2, 3, 5]]), np.full((2, 3), "#"))
    (row,) = canvas.runs()
    assert [run[:3] for run in row] == [("▀", 1, 2), ("▄", 3, -1), (" ", -1, 5)]
    assert repr(canvas) == "###"


@given(
    st.text("a é\u0301日\n\t\x1b\u200d\ufe0f❤😀", max_size=12),
    st.integers(-3, 9),
    st.sampled_from([0, 0.5, 1]),
)
def test_text_stays_inside_its_window(text, column, align):
    canvas = Canvas(10, 1)
    canvas.text(0, 0, "<<......>>")
    canvas[:, 2:8].text(0, column, text + "日本", align=align)
    line = repr(canvas)
    assert line.startswith("<<") and line.endswith(">>") and cell_len(line) == 10


def test_text_over_half_of_a_wide_character_keeps_the_columns():
    canvas = Canvas(7, 1)
    canvas.text(0, 0, "日本語|")
    canvas.text(0, 1, "ab")
    assert repr(canvas) == " ab 語|"


def test_a_plot_has_y_upwards_and_one_scale():
    plot = Plot(Canvas(10, 2), [(0, 0), (1, 7)])  # 20 x 8 dots
    assert plot.place([(0, 0), (1, 7)]).tolist() == [[9, 7], [10, 0]]
    assert np.allclose(plot.place(plot.pixel_centres()[1, 3]), (6.5, 2.5))


def test_a_line_has_no_gaps():
    canvas = Canvas(4, 1)
    Plot(canvas, [(0, 0), (7, 3)]).path(np.array([(0, 3), (7, 3)]))
    assert repr(canvas) == "⠉⠉⠉⠉"


def test_a_long_curve_keeps_a_lone_spike_and_skips_gaps():
    values = [1.0] * 10_000
    values[4321], values[17] = 9.0, float("nan")
    canvas = Canvas(30, 6)
    curve(canvas, "loss", values)
    assert repr(canvas).splitlines()[1].startswith("      9│")


@given(st.integers(1, 30), st.integers(1, 30), st.sampled_from(["hexagonal", "rectangular"]))
def test_every_unit_gets_a_tile_of_the_same_size(rows, columns, kind):
    tiling = Tiling.fit(Lattice.grid((rows, columns), kind), 78, 20)
    areas = np.bincount(tiling.owners[tiling.owners >= 0])
    assert len(areas) == rows * columns and areas.min() == areas.max()
    assert tiling.size[0] <= 78 and tiling.size[1] <= 20


@pytest.mark.parametrize("kind", ["hexagonal", "rectangular"])
def test_tiles_touch_when_their_units_are_neighbours(kind):
    lattice = Lattice.grid((4, 5), kind)
    owners = Tiling.fit(lattice, 78, 20).owners
    first = np.concatenate([owners[:-1], owners[:, :-1]], axis=None)
    second = np.concatenate([owners[1:], owners[:, 1:]], axis=None)
    touching = {(min(p), max(p)) for p in zip(first, second, strict=True) if -1 < min(p) < max(p)}
    assert touching == set(map(tuple, lattice.edges))


def test_a_map_too_large_is_thinned_out():
    picture = value_map(Lattice.grid((200, 300), "hexagonal"), np.arange(60_000))
    assert picture.height <= 20 and "59,999" in repr(picture)


def test_maps_without_colour_use_letters_and_shades():
    line = Lattice.grid(3)
    legend = repr(category_map(line, [1, -1, 0], ["fish", "plants"], height=1, width=21))
    assert legend.splitlines() == ["BB .. AA    A  fish", "            B  plants"]
    assert repr(value_map(line, [2, np.nan, 5], height=2, width=16)).startswith("..    @@")


def test_a_pruned_map_takes_values_flat_or_as_a_grid():
    lattice = Lattice.grid((2, 2)).keep(np.array([True, False, True, True]))
    flat = value_map(lattice, [1, 2, 3])
    assert repr(flat) == repr(value_map(lattice, lattice.to_grid([1, 2, 3])))
    with pytest.raises(ValueError, match="needs 3 values"):
        value_map(lattice, [1, 2])


def test_counts_never_run_into_each_other():
    counts = [10, 4, 12, 11]
    narrow = repr(value_map(Lattice.grid(4), counts, labels=counts, height=2, width=8))
    assert re.findall(r"\d+", narrow.splitlines()[0]) == ["4"]
    wide = repr(value_map(Lattice.grid(4), counts, labels=counts, height=3, width=16))
    assert re.findall(r"\d+", wide)[:4] == ["10", "4", "12", "11"]


def test_rounding_is_not_blown_up_into_a_pattern():
    first, second = repr(value_map(Lattice.grid(2), [1, 1 + 1e-15], height=2)).split()[:2]
    assert first == second


@pytest.mark.parametrize(("size", "shape"), [(4, (1, 4)), (25, (5, 5)), (35, (7, 5)), (13, (4, 4))])
def test_patterns_fold_into_pictures(size, shape):
    assert as_pictures(np.ones((1, size)))[0].shape == shape


def test_a_page_and_a_notebook_get_a_printed_map_as_a_scene(capture):
    picture, shown, console = category_map(Lattice.grid(2), [0, 0], ["<script>&"]), [], capture()
    with showing(host=print, figures=shown.append):
        console.print(picture)
    assert ([key.text for key in shown[0].panels[0].legend], console.text()) == (["<script>&"], "")
    assert "<script>&" in ET.fromstring(picture._repr_mimebundle_()["image/svg+xml"]).itertext()


def test_progress_is_one_line_when_piped_and_a_bar_on_a_terminal(capture):
    piped, live = capture(), capture("ascii", force_terminal=True)
    for console in (piped, live):
        with progress("Maps [a]", 2, console=console) as advance:
            advance()
    assert piped.text() == "Maps [a]...\n"
    assert "Maps [a]" in live.text() and "50%" in live.text()
