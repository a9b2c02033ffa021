"""Live figures: their controls, and how a lesson calls for them."""

import json

import numpy as np
import pytest

from neuralkit.course.lessons import Lesson
from neuralkit.course.lessons.parsing import read_sections
from neuralkit.course.lessons.rehearsal import rehearse
from neuralkit.scenes import (
    Bars,
    Choice,
    Grid,
    Handle,
    Pick,
    Pictures,
    Pixels,
    Plane,
    Slider,
    Tiles,
    live,
)
from neuralkit.som import Lattice

BOX = [[0, 0], [10, 10]]


def test_a_call_takes_the_defaults_of_the_controls_that_it_does_not_name():
    @live(n=Slider("n", 2, range(5)), rate=Slider("rate", 1, [0.5, 1, 2]), k=Choice("k", "a", "ab"))
    def figure(n, rate, k):
        return Bars([n]), repr((n, rate, k))

    assert figure().captions == ("(2, 1.0, 'a')",)
    assert figure(rate=0.75, k="b").captions == ("(2, 0.75, 'b')",)
    for wrong in ({"n": 2.5}, {"n": 5}, {"rate": np.nan}, {"k": "c"}, {"m": 1}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            figure(**wrong)


def test_a_drag_keeps_the_handle_that_was_nearest_to_the_press():
    start = [[1, 1], [8, 2]]
    figure = live(pair=Handle("pair", start), lone=Handle("lone", (5, 9)))(
        lambda pair, lone: Plane([], BOX)
    )
    figure.pointer("press", 0, (7, 3))
    figure.pointer("drag", 0, (1.5, 1))  # right beside the other one
    figure.pointer("release")
    figure.pointer("drag", 0, (5, 8))
    assert figure.view()["values"] == {"pair": [[1, 1], [1.5, 1]], "lone": [5, 9]}
    assert [mark.xy.tolist() for mark in figure.scene().panels[0].marks] == [
        [[1, 1], [1.5, 1]],
        [[5, 9]],
    ]
    figure.reset()
    assert figure.values["pair"].tolist() == start == [[1, 1], [8, 2]]


@pytest.mark.parametrize("off", [0, -1])
def test_a_press_flips_one_pixel_and_picks_a_row_each_in_its_own_panel(off):
    controls = {"x": Pixels("x", [1, off, off]), "row": Pick("row", 0, panel=1)}
    figure = live(**controls)(lambda x, row: (Grid(x), Grid(np.eye(3))))
    for event, panel, place in [("press", 0, (0, 2)), ("drag", 0, (0, 1)), ("press", 0, (0, 0))]:
        figure.pointer(event, panel, place)
    figure.pointer("press", 1, (2, 1))
    view = json.loads(json.dumps(figure.view()))
    assert view["values"] == {"x": [off, off, 1], "row": 2}
    assert view["touchable"] == [0, 1]


@pytest.fixture
def written(tmp_path):
    def written(script, prose):
        (tmp_path / "20_a.py").write_text(script)
        (tmp_path / "20_a.en.md").write_text(f"# A\n\n## One <!-- one -->\n\n{prose}")
        return Lesson(tmp_path / "20_a.py")

    return written


def test_a_figure_runs_where_the_prose_calls_for_it_and_is_no_step(written):
    script = "# %% figure first\na = 1\n# %% one\na *= 2\n# %% figure last\na += 5\n"
    lesson = written(script, "@figure first It is {{a}}.\n\n@run\n\n@figure last Now {{a}}.")
    [step] = rehearse(lesson, "en")
    assert [step.blocks[0].text, step.blocks[2].text] == ["It is 1.", "Now 7."]
    assert lesson.step_keys() == ["one"]


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("@run", "does not at figure f"),
        ("@figure f\n\n@run", "does not at one"),
        ("@figure f\n\n@figure f", "once"),
        ("@figure g", "no cell # %% figure g"),
    ],
)
def test_the_prose_must_call_for_figures_as_the_script_has_them(written, prose, message):
    with pytest.raises(ValueError, match=message):
        read_sections(written("# %% one\n# %% figure f\n", prose), "en")


def test_an_authors_check_tries_a_slider_at_both_ends(written):
    script = """# %% one
from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw
# %% figure f
draw(live(n=Slider("n", 1, range(3)))(lambda n: Bars([1 // (2 - n)])))
"""
    with pytest.raises(ValueError, match=r"20_a.py:5: ZeroDivisionError"):
        rehearse(written(script, "@figure f"), "en")


def test_a_flat_pattern_is_flipped_where_its_folded_picture_is_pressed():
    @live(cue=Pixels("cue", [1, -1, 1, -1, 1, 1]))
    def folded(cue):
        return Pictures([cue.reshape(2, 3) > 0, np.zeros((2, 3))])

    folded.pointer("press", 0, (0, 1, 1))
    folded.pointer("press", 0, (1, 0, 0))  # the picture beside it is not the pattern
    assert folded.values["cue"].tolist() == [1, -1, 1, -1, -1, 1]


def test_what_is_picked_is_marked():
    def picked(panel):
        return live(which=Pick("which", 1))(lambda which: panel)().panels[0]

    assert picked(Tiles(Lattice.grid((2, 3)))).marks[0].xy.tolist() == [[1, 0]]
    assert picked(Pictures(np.zeros((3, 2, 2)))).marked == 1
    assert picked(Grid(np.eye(2))).lit == [(1, 0), (1, 1)]


def test_a_grid_rounds_its_numbers_alike():
    assert Grid([[0.0707, -0.446, np.nan]]).written == [["0.07", "−0.45", ""]]
    assert Grid([[0.00123, 0.00004]]).written == [["0.0012", "0"]]
