import re
import signal
import sys
import time
from itertools import islice
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from every_run import BLOBS, IRIS, RUNS
from rich.cells import cell_len

import neuralkit as nk
from neuralkit.language import speaking
from neuralkit.scenes import Storyboard
from neuralkit.terminal import Canvas, paint, paint_panels, showing, watch
from neuralkit.terminal.watching import SHOW_SECONDS, forecast, is_small, paced


@pytest.mark.parametrize("name", RUNS)
def test_every_run_at_every_size_and_in_ascii(name, capture):
    start, words = RUNS[name]
    board = Storyboard(start())
    paint(board.scene(), Canvas(80, 23))
    for step in board:
        if step.index in (0, 1, 29):
            assert paint(board.scene(), Canvas(80, 23)).height > 4
    assert words in repr(paint(board.scene(), Canvas(80, 23)))
    for width, height in [(160, 44), (40, 10), (12, 3)]:
        console = capture("ascii", width)
        console.print(paint(board.scene(), Canvas(width, height)))
        lines = console.text().splitlines()
        assert len(lines) <= height and max(map(cell_len, lines)) <= width
        assert "\\u" not in console.text()


GAPPY = np.where(np.random.default_rng(0).random((150, 4)) < 0.1, np.nan, IRIS.X)


@pytest.mark.parametrize(
    "X",
    [
        [[1.0]],
        np.ones((5, 3)),
        IRIS.X[:, :1],
        GAPPY,
        GAPPY[:, :2][:9],
        IRIS.X + 1e9,
        np.eye(3, 900),
    ],
    ids=["one cell", "alike", "one column", "gaps", "flat gaps", "far off", "wide"],
)
def test_awkward_tables_are_drawn(X, capture):
    console = capture()
    watch(nk.SOM((2, 3), phases=[nk.Phase(2)]).fit_steps(X), console=console)
    assert "U-matrix" in console.text() and "nan" not in console.text()


def test_piped_output_is_a_few_plain_rows_and_one_picture(capture, monkeypatch):
    monkeypatch.delattr(time, "sleep")
    console, settings = capture(), {"shape": (3, 3), "phases": [nk.Phase(120)], "random_state": 0}
    som = watch(nk.SOM(**settings).fit_steps(IRIS.X[::10]), console=console)
    rows = re.findall(r"^epoch (\d+)", console.text(), re.MULTILINE)
    assert rows == ["1", "2", "5", "10", "20", "50", "100"]
    assert console.text().count("U-matrix") == 1 and "\x1b" not in console.text()
    assert np.array_equal(som.weights_, nk.SOM(**settings).fit(IRIS.X[::10]).weights_)


def test_any_steps_get_curves(capture):
    console = capture()
    assert watch(list(islice(nk.SOM().fit_steps(IRIS.X), 3)), console=console) is None
    watch([], console=console, title="Nothing")
    assert "quantization error" in console.text() and "Nothing" in console.text()
    with pytest.raises(TypeError, match="fit_steps"):
        watch(nk.SOM())


def test_no_color_leaves_a_picture_that_needs_none(capture):
    console = capture(force_terminal=True, _environ={"NO_COLOR": "1", "TERM": "xterm-256color"})
    watch(RUNS["som"][0](), console=console, pace=0)
    assert "@@@" in console.text() and not re.search(r"\x1b\[[0-9;]*[34]8;", console.text())


def test_showing_sets_the_console_and_the_pace_for_a_block(capture, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    console = capture(force_terminal=True)
    with showing(console=console, pace=0):
        watch(RUNS["and"][0]())
    assert "AND" in console.text() and not any(pauses)
    with pytest.raises(ValueError, match="pace"):
        watch([], pace=-1)


def simulate(n_steps, step_cost, frame_cost, expected=None, at_worst=None):
    """Return the seconds that a watched run takes on a make-believe clock, and its frames."""
    spent, frames = SimpleNamespace(seconds=0.0), 0

    def spend(seconds):
        spent.seconds += seconds

    steps, planned = (spend(step_cost) for _ in range(n_steps)), expected or n_steps
    clock = SimpleNamespace(perf_counter=lambda: spent.seconds, sleep=spend)
    with patch("neuralkit.terminal.watching.time", clock):
        for _ in paced(steps, 1, lambda: (planned, at_worst or planned)):
            spend(frame_cost)
            frames += 1
    return spent.seconds, frames


@pytest.mark.parametrize("step_cost", [1e-4, 1e-2, 0.5])
@pytest.mark.parametrize("frame_cost", [0.005, 0.1])
def test_a_long_run_is_slowed_by_under_a_tenth(step_cost, frame_cost):
    seconds, frames = simulate(round(10 / step_cost), step_cost, frame_cost)
    assert seconds < 11 and frames > 2


def test_a_small_run_is_slow_enough_to_follow_but_not_tedious():
    assert simulate(4, 1e-5, 0.01) == (pytest.approx(2.8, abs=0.01), 4)
    assert simulate(40, 1e-3, 0.01)[1] == 40
    assert SHOW_SECONDS / 2 < simulate(5000, 1e-5, 0.01)[0] < SHOW_SECONDS + 1
    assert simulate(5000, 1e-5, 0.01, expected=10)[0] < SHOW_SECONDS + 1


def test_a_run_that_may_never_settle_is_not_held_back():
    assert simulate(1000, 0.01, 0.005, expected=30, at_worst=1000)[0] < 11
    trace = nk.Perceptron(epochs=1000).fit_steps([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    next(board := Storyboard(trace))
    assert forecast(board) == (30, 1000)


def test_a_map_that_may_grow_large_is_not_held_back():
    rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert is_small(Storyboard(nk.GrowingGrid(40).fit_steps(rows)))
    assert not is_small(Storyboard(nk.GrowingGrid(4000).fit_steps(rows)))


def interrupted_som(presses):
    """Return a map's steps, in the middle of whose third epoch Ctrl-C is pressed."""

    def kernel(distance, radius):
        while len(som.history_) == 2 and presses:
            signal.raise_signal(presses.pop())
        return distance <= radius

    som = nk.SOM((2, 2), neighborhood=kernel, phases=[nk.Phase(9)])
    return som.fit_steps(BLOBS.X[:20])


@pytest.fixture
def usual_ctrl_c():
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, earlier) is signal.default_int_handler


def test_ctrl_c_lets_the_step_finish(capture, usual_ctrl_c):
    console = capture()
    som = watch(interrupted_som([signal.SIGINT]), console=console)
    assert len(som.history_) == 3 and "epoch 3 of 9, stopped" in console.text()


@pytest.mark.parametrize(("presses", "reraise"), [(2, False), (1, True)])
def test_ctrl_c_can_stop_the_program(presses, reraise, capture, usual_ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        watch(interrupted_som([signal.SIGINT] * presses), console=capture(), reraise=reraise)


def test_ctrl_c_in_a_real_terminal(terminal):
    session = terminal(
        "-c",
        "from neuralkit import SOM, Phase, datasets; from neuralkit.terminal import watch\n"
        "X = datasets.make_blobs().X\n"
        "som = watch(SOM((6, 6), phases=[Phase(10**6)]).fit_steps(X))\n"
        "print('usable', som.quantization_error(X) < 3)",
    )
    session.expect("U-matrix")
    assert session.screen.cursor.hidden
    session.press("\x03")
    assert session.finish() == 0
    assert "usable True" in session.text() and session.text().count("U-matrix") == 1
    assert not session.screen.cursor.hidden and session.mode() == session.usual_mode


def test_a_notebook_gets_one_picture_that_is_updated(capture, monkeypatch):
    frames, displays = [], []

    def display(*_, **options):
        displays.append(options)
        return SimpleNamespace(update=lambda picture, raw: frames.append(picture))

    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    watch(RUNS["xor"][0](), console=capture(force_jupyter=True), pace=0)
    assert len(displays) == 1 and len(frames) >= 2 and "done" in frames[-1]["image/svg+xml"]


def test_the_rows_and_the_picture_are_translated(capture):
    console = capture("utf-8", 80)
    with showing(console=console), speaking("pt"):
        watch(nk.SOM((2, 2), random_state=0).fit_steps([[0, 0], [1, 2], [3, 1]]))
    assert console.text().count("época") > 2 and "matriz U" in console.text()
    assert not re.search("epoch|error|done|rate", console.text())


def test_a_host_gets_the_scenes_in_place_of_the_terminal(capture):
    console, seen = capture(), []
    with showing(console=console, host=lambda board: seen.append(board.scene())):
        som = watch(nk.SOM((2, 2), phases=[nk.Phase(3)]).fit_steps(BLOBS.X), title="Mine")
    assert [(scene.title, scene.status) for scene in seen] == [("Mine", "start")]
    assert len(som.history_) == 3 and console.text() == ""


def test_a_loop_of_ones_own_is_drawn_and_gives_back_its_last_state(capture):
    console, rounds = capture(), ({"centres": BLOBS.X[n : n + 3], "error": 9 - n} for n in range(4))
    last = watch(rounds, kind="kmeans", X=BLOBS.X, console=console)
    assert "centres and their paths" in console.text() and "round 4, done" in console.text()
    assert np.array_equal(last["centres"], BLOBS.X[3:6])


def test_the_old_windows_console_gets_no_braille(capture):
    for legacy in (False, True):
        console = capture(force_terminal=True, legacy_windows=legacy)
        console.print(paint(Storyboard(RUNS["som"][0]()).scene(), Canvas(78, 23)))
        assert bool(re.search("[\u2801-\u28ff]", console.text())) != legacy


def places_by_cell(name):
    scene, canvas = Storyboard(RUNS[name][0]()).film(2)[-1], Canvas(80, 23)
    painted = paint_panels(scene, canvas[3:, 2:])
    return scene, repr(canvas).split("\n"), {c: painted.at(*c) for c in np.ndindex(23, 80)}


def test_a_cell_leads_back_to_the_data():
    scene, lines, found = places_by_cell("kmeans")
    places = [hit[1] for (r, c), hit in found.items() if lines[r][c : c + 1] == "◆"]
    gaps = np.abs(np.array(places)[:, None] - scene.panels[0].marks[-1].xy).max(axis=2).min(axis=0)
    assert gaps.max() < np.ptp(BLOBS.X, axis=0).max() / 25 and found[0, 0] is None


def test_a_cell_leads_back_to_a_unit_or_a_pixel():
    for name, index, wanted in [("som", 1, np.ndindex(48)), ("store", 0, np.ndindex(4, 5, 5))]:
        scene, _lines, found = places_by_cell(name)
        places = [hit[1] for hit in found.values() if hit and hit[0] is scene.panels[index]]
        assert list(dict.fromkeys(places))[:2] == sorted(set(places))[:2]
        assert set(places) == set(wanted)


def test_every_weight_of_a_circuit_shows():
    gates = {
        "dry": (nk.feedforward.NOT, ["rain"]),
        "ready": (nk.feedforward.OR, ["dry", "coat"]),
        "walk": (nk.feedforward.AND, ["ready", "time"]),
    }
    trace = nk.Circuit(["rain", "coat", "time"], gates, ["walk"]).fire_steps([1, 1, 1])
    picture = paint(Storyboard(trace).film(2)[-1], Canvas(80, 23))
    weights = re.findall(r"(?<!\d)×(-?\d+)", repr(picture))
    assert sorted(weights) == ["-1", "1", "1", "1", "1"]
