"""Figures in a terminal and in a notebook."""

import numpy as np
import pytest

from neuralkit import SOM
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.exporting import save_notebook
from neuralkit.course.own_course import start_course
from neuralkit.scenes import Bars, Handle, Pick, Pictures, Pixels, Plane, Slider, Tiles, live, scene
from neuralkit.terminal import Canvas, draw
from neuralkit.terminal.figures import FigureDesk

LEFT, RIGHT = "\x1b[D", "\x1b[C"


@pytest.fixture
def course(tmp_path):
    start_course(tmp_path / "course", "en")
    return tmp_path / "course"


def test_a_lessons_figure_is_moved_by_the_arrows_and_the_lesson_goes_on(course, terminal, tmp_path):
    words = "-m", "neuralkit", "lesson", "18", "--course", str(course), "--out", str(tmp_path)
    shell = terminal(*words, NEURALKIT_HOME=str(tmp_path), NEURALKIT_LANG="en")
    shell.expect("Raise the power", "Enter opens the figure")
    shell.press("\r")
    shell.expect("Raise the power", "the last is 5")
    shell.press(RIGHT * 5 + LEFT)
    shell.expect("the last is 125")
    shell.press("\r")
    shell.expect("Enter goes on")
    shell.press("f\r")
    shell.expect("the last is 125")
    shell.press("\r")
    shell.expect("Enter goes on")
    shell.press("\r")
    shell.expect("What is the last of the five?")
    shell.press("q\r")
    assert shell.finish() == 0
    assert shell.mode() == shell.usual_mode


def test_a_notebook_shows_the_same_figure_and_how_to_move_it(course, tmp_path):
    nbclient, nbformat, _ = map(pytest.importorskip, ("nbclient", "nbformat", "ipykernel"))
    path = save_notebook(load_course(course).find(18), "en", tmp_path)
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("draw(powers(power=3))"))
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    first, moved = (output.data["image/svg+xml"] for output in outputs if "data" in output)
    assert "the last is 5" in first
    assert "the last is 125" in moved
    assert any("draw(powers(power=1))" in output.get("text", "") for output in outputs)


def test_a_pipe_gets_the_default(capture):
    figure = live(n=Slider("n", 3, range(9)))(lambda n: (Bars([1, n]), f"n is {n}"))
    draw(figure, console=(console := capture()))
    assert "n is 3" in console.text()


def pressed(figure, *keys):
    desk = FigureDesk(figure)
    for key in keys:
        desk.draw(Canvas(80, 24))
        desk.key(key)
    return desk


def test_tab_takes_each_point_in_turn_and_the_arrows_keep_it_in_the_box():
    figure = live(p=Handle("p", [[1, 1], [39, 2]]))(lambda p: Plane([], [[0, 0], [40, 20]]))
    pressed(figure, "up", "tab", "right", "right", "down")
    assert figure.values["p"].tolist() == [[1, 1.5], [40, 1.5]]


def test_a_figure_that_is_being_moved_still_says_that_its_data_is_simulated():
    figure = live(p=Handle("p", (1, 1)))(lambda p: scene(Plane([]), "a caption", simulated=True))
    assert "(Simulated data)   a caption" in str(pressed(figure, "up").draw(Canvas(80, 24)))


def test_the_cursor_steps_from_pixel_to_pixel():
    figure = live(x=Pixels("x", np.zeros((2, 3))))(lambda x: Pictures(x))
    pressed(figure, "right", "right", "right", "down", " ")
    assert figure.values["x"].tolist() == [[0, 0, 0], [0, 0, 1]]


def test_the_cursor_starts_on_the_picked_unit():
    lattice = SOM((3, 4), "rectangular").fit(np.eye(3)).lattice_
    figure = live(unit=Pick("unit", 5))(lambda unit: Tiles(lattice, np.arange(12)))
    pressed(figure, "right", "down")
    assert figure.values["unit"] == 10


def test_a_figure_that_fails_at_some_value_says_so_and_can_be_moved_back(capture):
    figure = live(n=Slider("n", 1, range(3)))(lambda n: Bars([1 // n]))
    desk = pressed(figure, "left")
    (console := capture()).print(desk.draw(Canvas(80, 24)))
    assert "ZeroDivisionError" in console.text()
    desk.key("right")
    assert figure.values["n"] == 1
