import os
import subprocess
import sys
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgba_array
from PIL import Image
from plots.drawn import draw, even_map, legend, words

from neuralkit import SOM, plots
from neuralkit.clustering import linkage
from neuralkit.plots.outlines import MARKERS
from neuralkit.scenes.arithmetic import number
from neuralkit.scenes.colors import PALETTE
from neuralkit.scenes.outlines import shortened, text_width, wrapped

AWKWARD = ["$a_b$", "_x", r"\$ \y", "<i>&", "é日"]
POINTS = np.arange(10.0).reshape(5, 2) ** 1.5
WIDE = SOM.from_weights(np.eye(5), (5,))


@pytest.mark.parametrize(
    ("plot", "arguments"),
    [
        (plots.plot_component_planes, (WIDE, AWKWARD)),
        (plots.plot_pie_plane, (WIDE, AWKWARD)),
        (plots.plot_labels, (WIDE, np.arange(5), AWKWARD)),
        (plots.plot_hits_by_label, (WIDE, np.arange(5), AWKWARD)),
        (plots.plot_dendrogram, (linkage(POINTS), AWKWARD)),
        (plots.plot_scatter, (POINTS, AWKWARD)),
        (plots.plot_patterns, (np.eye(5), AWKWARD)),
        (plots.plot_curves, ({name: [1, 2] for name in AWKWARD},)),
    ],
)
def test_text_stays_text(plot, arguments):
    assert set(AWKWARD) <= set(words(draw(plot, *arguments)))


def test_control_codes_do_not_break_the_svg():
    assert r"a\x00b" in words(draw(plots.plot_scatter, POINTS, names=["a\0b", "y"]))


def test_long_text_is_wrapped_then_cut_in_the_middle():
    assert wrapped("Astyanax altiparanae", 96) == ["Astyanax", "altiparanae"]
    short = shortened("Hypostomus species number 12", 108)
    assert short.startswith("Hypo") and short.endswith("12") and "…" in short
    assert text_width(short) <= 108
    assert text_width(shortened("W" * 100_000, 60)) <= 60


def test_numbers():
    assert [number(x, 3) for x in (-0.0, 0.12345, -2.5, 1234.6, 3e-7)] == [
        "0",
        "0.123",
        "-2.5",
        "1,235",
        "3e-07",
    ]


# Machado, Oliveira and Fernandes (2009): normal sight, then full protan, deutan and tritan loss.
SIGHT = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


def test_all_sixteen_colours_are_about_as_distinct_as_okabe_and_itos():
    def closest(colors):
        light = to_rgba_array(colors)[:, :3] ** 2.2
        seen = [(light @ np.transpose(eye)).clip(0, 1) ** (1 / 2.2) for eye in SIGHT]
        return min(np.linalg.norm(a - b) for view in seen for a, b in combinations(view, 2))

    assert closest(PALETTE) > 0.75 * closest(PALETTE[:7])


def test_many_categories_differ_in_colour_or_shape_and_the_legend_counts_the_rest():
    count = len(PALETTE) * len(MARKERS)
    ax = draw(plots.plot_scatter, np.arange(2 * count).reshape(-1, 2), np.arange(count))
    assert len({(tuple(line.get_color()), line.get_marker()) for line in ax.lines}) == count
    assert legend(ax)[-2:] == ["38", f"and {count - 39} more"]


def test_offscreen_figures_leave_no_trace_and_repeat_exactly():
    settings, open_figures = dict(mpl.rcParams), pyplot.get_fignums()
    first, second = (plots.to_svg(draw(plots.plot_u_matrix, even_map((30, 30)))) for _ in range(2))
    assert first == second
    assert first.startswith("<svg")
    assert (dict(mpl.rcParams), pyplot.get_fignums()) == (settings, open_figures)


def test_a_fresh_process_writes_the_same_bytes_without_pyplot_or_the_analyses():
    script = (
        "import sys; from neuralkit import plots;"
        "print(plots.to_svg(plots.plot_weights([[1, 2]], ax=plots.new_axes())).encode());"
        "assert not {'matplotlib.pyplot', 'neuralkit.trophic'} & set(sys.modules)"
    )
    environment = {**os.environ, "MPLBACKEND": "TkAgg"}
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, env=environment
    )
    assert run.stdout.decode().strip() == str(
        plots.to_svg(draw(plots.plot_weights, [[1, 2]])).encode()
    )


def test_without_axes_the_figure_is_pyplots_and_is_not_shown(monkeypatch):
    monkeypatch.setattr(pyplot, "show", lambda: pytest.fail("show was called"))
    ax = plots.plot_u_matrix(even_map((3, 3)))
    assert ax.figure is pyplot.gcf()
    pyplot.close(ax.figure)


def test_a_callers_axes_are_used_as_they_are():
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(7, 3))
    assert plots.plot_component_planes(WIDE, ax=right) is right
    assert figure.get_size_inches().tolist() == [7, 3]
    assert not left.has_data()
    with pytest.raises(ValueError, match="3-D axes"):
        plots.plot_relief(even_map((2, 2)), ax=left)
    pyplot.close(figure)


def test_saved_figures_include_what_lies_outside_the_axes(tmp_path):
    ax = draw(plots.plot_u_matrix, even_map((3, 3)), regions=["a long name"] * 9)
    ax.text(1.3, 0.5, "a remark", transform=ax.transAxes)
    for name, start in [("u.svg", b"<svg"), ("u.pdf", b"%PDF"), ("u.PNG", b"\x89PNG")]:
        plots.save_figure(ax, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with Image.open(tmp_path / "u.PNG") as image:
        pixels = np.asarray(image.convert("L"))
    assert pixels.shape[1] > 150 * (ax.figure.get_figwidth() + 0.8)
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255
    with pytest.raises(ValueError, match="file type"):
        plots.save_figure(ax, tmp_path / "u.doc")
