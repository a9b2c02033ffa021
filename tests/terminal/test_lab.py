import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from neuralkit import history
from neuralkit.cli import app
from neuralkit.labs import LABS, missions_of, open_lab
from neuralkit.language import speaking
from neuralkit.terminal import Canvas
from neuralkit.terminal.lab.desk import Desk

UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1bOD"


def screen(desk, width=80, height=24):
    return repr(desk.draw(Canvas(width, height)))


def press(desk, *keys):
    for key in keys:
        screen(desk)
        desk.key(key)
    return screen(desk)


def click(desk, text, offset=0):
    lines = screen(desk).splitlines()
    row = next(row for row, line in enumerate(lines) if row > 1 and text in line)
    for event in ("press", "release"):
        desk.mouse(event, row, lines[row].index(text) + offset)


@pytest.mark.parametrize("language", ["en", "pt"])
@pytest.mark.parametrize("name", LABS)
def test_every_control_and_the_help_fit_in_80_by_24(name, language):
    with speaking(language):
        desk = Desk(open_lab(name))
        shown = press(desk, "s", "s")
        for control in desk.lab.controls():
            assert control["label"] in shown
        assert desk.lab.what_to_try() in shown
        assert all(line in shown for line in desk.lab.gist(2))
        assert f"neuralkit lab {name}" in press(desk, "?")


@pytest.mark.parametrize("name", LABS)
def test_any_keys_and_clicks_in_any_window(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk, rng = Desk(open_lab(name)), np.random.default_rng(0)
    keys = [*"ssrn?acwmdtexuozgg120", "up", "down", "left", "right", "tab", "enter", "shift+left"]
    for _ in range(60):
        size = [(80, 24), (80, 24), (130, 40), (20, 5), (70, 14)][rng.integers(5)]
        assert len(screen(desk, *size).split("\n")) == size[1]
        desk.key(str(rng.choice(keys)))
        for event in ("press", "drag", "release"):
            desk.mouse(event, int(rng.integers(size[1])), int(rng.integers(size[0])))


@pytest.mark.parametrize("lattice", ["1", "9", "3x3", "2x2x3", "50", "30x30", "900"])
@pytest.mark.parametrize("patterns", ["characters", "spectra", "points", "fish"])
def test_every_kind_of_pattern_on_every_kind_of_lattice(patterns, lattice):
    desk = Desk(open_lab("som", patterns=patterns, lattice=lattice))
    assert "iteration 1," in press(desk, "s", "i")


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("language", ["en", "pt"])
@pytest.mark.parametrize("name", LABS)
def test_every_stage_of_every_mission_fits_in_80_by_24(name, language):
    with speaking(language):
        for digit, mission in enumerate(missions_of(name).values(), 1):
            desk = Desk(open_lab(name, paused=1))
            asked = words(press(desk, "g", str(digit)))
            assert all(text in asked for text in [mission.question, *mission.choices])
            menu = [line[53:] for line in press(desk, "1").splitlines()]
            assert mission.goal in words(" ".join(menu))
            assert mission.hint in words(press(desk, "g"))
            desk.lab.proof = "reached"
            assert mission.explanation in words(screen(desk))


def test_a_mission_is_done_by_keys_and_clicks_and_remembered(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path))
    desk = Desk(free := open_lab("hopfield"))
    click(desk, "g Missions")
    click(desk, "Hold twenty pictures")
    assert "Could the same 64 units" in words(press(desk, "o", " "))  # nothing works before a guess
    click(desk, "No, it takes more units")
    press(desk, *"oooooo")
    desk.advance(0)
    assert not history.notes()
    press(desk, "right", "right")
    for _ in range(2):
        desk.advance(0)
    assert "Mission accomplished! Press g" in screen(desk)
    assert [note.name for note in history.notes("mission")] == ["hopfield/twenty"]
    assert "and the answer is “Yes, with other weights”" in words(press(desk, "g"))
    assert "3 of 3 stable" in press(desk, "0") and desk.lab is free

    listed = CliRunner().invoke(app, ["lab", "hopfield", "--missions"]).stdout.splitlines()
    assert [line.split()[0] for line in listed] == list(missions_of("hopfield"))
    assert [line.endswith("(done)") for line in listed] == [False, False, False, True]


def test_the_menu_and_the_buttons_take_clicks():
    desk = Desk(open_lab("kmeans"))
    click(desk, "<4", offset=5)
    assert len(desk.lab.centres) == 5
    click(desk, "<5")
    click(desk, "Step")
    assert (len(desk.lab.centres), desk.lab.t) == (4, 1)


def test_a_centre_follows_the_mouse():
    desk = Desk(open_lab("kmeans", "k=1&centres=0_0"))
    screen(desk)
    for event, cell in (("press", (11, 17)), ("drag", (5, 30)), ("release", (5, 30))):
        desk.mouse(event, *cell)
    assert screen(desk).splitlines()[5][30] == "◆"


def test_a_picture_can_be_drawn_and_stored_by_keys_alone():
    desk = Desk(open_lab("hopfield"))
    shown = press(desk, "x", "tab", "enter", "down", "down", *["shift+right"] * 4, "t")
    assert (desk.lab.stored[-1] > 0).sum() == 4
    assert "1 of 1 stable" in shown


def test_w_writes_a_program_that_repeats_the_run_and_replaces_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "som_lab_1.py").write_text("mine")
    desk = Desk(open_lab("som"))
    assert "som_lab_2.py" in press(desk, "i", "right", "i", "w")
    assert np.array_equal(runpy.run_path("som_lab_2.py")["weights"], desk.lab.weights)
    assert (tmp_path / "som_lab_1.py").read_text() == "mine"


def test_the_keys_and_the_mouse_in_a_real_terminal(terminal):
    lab = terminal("-m", "neuralkit", "lab", "--paused")
    lab.expect("iteration 0, paused", "q Quit")
    lab.press("s")
    lab.expect("nearest to unit")
    lab.press("ii")
    lab.expect("iteration 2,")
    lab.press(RIGHT + DOWN * 4 + RIGHT + "\x1b[15~é\x1a ")
    lab.expect("bubble", "running")
    lab.wait(lambda: re.search(r"iteration ([3-9]|\d\d)", lab.text()))
    lab.press(" r")
    lab.expect("iteration 0, paused", "<0.5", "bubble")
    lab.press("\x1b[<0;78;10M\x1b[<0;78;10m")  # a click on the patterns
    lab.expect("what each unit has learned")
    lab.resize(100, 30)
    lab.wait(lambda: "q Quit" in lab.screen.display[29])
    lab.press("q")
    assert lab.finish() == 0
    assert lab.mode() == lab.usual_mode and not lab.screen.cursor.hidden
    assert lab.raw.count(b"\x1b[?1049h") == lab.raw.count(b"\x1b[?1049l") == 1


def test_quitting_tells_the_way_back_to_a_drawing(terminal):
    lab = terminal("-m", "neuralkit", "lab", "hopfield")
    lab.expect("q Quit")
    lab.press("xq")
    assert lab.finish() == 0
    link = re.search(rb"neuralkit lab hopfield --setup '(.*)'", lab.raw)[1].decode()
    assert (open_lab("hopfield", link).state == -1).all()


def test_quitting_gives_the_line_that_proves_a_mission(terminal, tmp_path):
    arguments = "-m", "neuralkit", "lab", "hopfield", "--mission", "twenty"
    lab = terminal(*arguments, NEURALKIT_HOME=str(tmp_path))
    lab.expect("Make your prediction")
    lab.press("2" + RIGHT * 2 + "oooooo")
    lab.expect("Mission accomplished")
    lab.press("q")
    assert lab.finish() == 0
    link = re.search(rb"neuralkit lab hopfield --setup '(.*)'", lab.raw)[1].decode()
    assert open_lab("hopfield", link).goals()["twenty"]


def test_ctrl_c_quits_an_ascii_terminal_without_colour(terminal):
    arguments = "-m", "neuralkit", "lab", "--lang", "pt"
    lab = terminal(*arguments, PYTHONIOENCODING="ascii", NO_COLOR="1")
    lab.expect("q Sair", " x 1 x ")
    lab.press("\x03")
    assert lab.finish() == 0 and lab.mode() == lab.usual_mode
    assert lab.raw.isascii() and b"38;" not in lab.raw and "\\" not in lab.text()


def test_only_starting_a_lab_loads_textual():
    code = "import sys, neuralkit.cli, neuralkit.terminal.lab; print('textual' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "needs a terminal"),
        ("kohonen", "perceptron, mlp"),
        ("--lattice 3x0", "1 to 3 sides"),
        ("--lattice 99x99", "at most 900 units"),
        ("--rate 5", "0 … 1"),
        ("--kernel gauss", "gaussian"),
        ("--patterns birds", "spectra"),
        ("gas --kernel bubble", "no setting 'kernel'"),
        ("mlp --mission circle", "ring, kill"),
        ("mlp --setup units=99", "1 … 8"),
        ("--headless --rate 0.1", "only --seed and --seeds"),
        ("--headless --seeds 1", "from 2 to"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        CliRunner().invoke(app, ["lab", *options.split()], catch_exceptions=False)


def test_a_table_in_doubt_is_refused_in_the_language_with_this_commands_options(tmp_path):
    (tmp_path / "mine.csv").write_text("a;b\n1.250;2\n850;3\n3.240;1\n920;7\n")
    arguments = ["lab", "kmeans", "--lang", "pt", "--table", str(tmp_path / "mine.csv")]
    with pytest.raises(ValueError, match=r"linha 2.* --decimal \w+ para .* --decimal \w+ para"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_shelf_turns_to_the_page_of_the_chosen_picture():
    desk = Desk(open_lab("hopfield"))
    assert "▶7" in press(desk, "o", "o", *"eeeeeee")
    desk.mouse("press", 5, 35)
    assert desk.lab.chosen == 6
