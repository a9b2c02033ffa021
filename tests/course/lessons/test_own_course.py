"""An instructor starts a folder, edits it, checks it, and students take it."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from neuralkit.cli import app
from neuralkit.course.lessons import load_course, progress
from neuralkit.course.own_course import start_course


def neuralkit(words):
    return CliRunner().invoke(app, words.split())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start_course(Path("mine"), "en")
    return Path("mine")


def described(folder, settings):
    (folder / "course.toml").write_text(settings, "utf-8-sig")
    return load_course(folder)


def test_a_new_folder_passes_its_check_and_can_be_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    started = neuralkit("course meu --lang pt")
    assert started.exit_code == 0, started.output
    assert started.output.count("funciona") == 3
    listing = neuralkit("lessons --course meu").output
    assert listing.startswith("Meu curso")
    assert "neuralkit lesson 1 --course meu\n" in listing
    assert "Hopfield" not in listing
    taken = neuralkit("lesson quadrados --course meu").output
    assert "os quadrados: [ 1  4  9 16 25]" in taken
    assert "última lição" in taken
    assert "the odd numbers" in neuralkit("lesson 18 --course meu --answer 1 --lang en").output
    assert neuralkit("init work --course meu").exit_code == 0
    assert "Soma de quadrados" in Path("work/18_1_sum_of_squares.py").read_text("utf-8")


def test_starting_replaces_nothing(tmp_path):
    (tmp_path / "18_squares.py").write_text("mine")
    start_course(tmp_path, "en")
    assert (tmp_path / "18_squares.py").read_text() == "mine"


def test_lessons_and_exercises_come_in_the_order_given(folder):
    course = described(folder, 'lessons = [5, "18_squares.py", "dot_products"]')
    assert [lesson.number for lesson in course.lessons] == ["5", "18", "1"]
    assert course.after(course.find(18)) == course.find(1)
    assert [path.name[:4] for path in course.exercises] == ["05_1", "05_2", "18_1", "01_1", "01_2"]
    course = described(folder, 'lessons = [1]\nexercises = ["sum_of_squares", "05_2", 1, "1_1"]')
    assert [path.name[:4] for path in course.exercises] == ["18_1", "05_2", "01_1", "01_2"]


def test_a_lesson_of_your_own_may_have_a_letter_or_replace_ours(folder):
    for name in ("03_perceptron", "04a_more"):
        (folder / f"{name}.py").write_text("# %% one\n")
        (folder / f"{name}.pt.md").write_text("# Minha\n\n## Um <!-- one -->\n")
    course = described(folder, 'lessons = [3, 4, "4A"]')
    assert [lesson.title("en") == "Minha" for lesson in course.lessons] == [True, False, True]
    assert course.find("04a").number == "4a"
    progress.record(course.find(3), None)
    assert not progress.is_done(load_course().find(3))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("lessons = [1, 99]", "Found no 99"),
        ("lessons = [1, '01']", "Two lessons have the number 1"),
        ("lessons = []", "List the lessons"),
        ("lesons = [1]", "Cannot use lesons"),
        ("lessons = 1", "Cannot use lessons = 1"),
        ("lessons = [1]\nlanguage = 'klingon'", "language must be"),
        ("lessons = [1]\nexercises = ['nope']", "Found no 'nope'"),
        ("lessons = [4a]", r"course.toml: .*line 1"),
    ],
)
def test_a_slip_in_the_settings_is_named(folder, settings, message):
    with pytest.raises(ValueError, match=message):
        described(folder, settings)


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("18_squares.py", "** 2", "** two", "18_squares.py:18: NameError"),
        ("18_squares.pt.md", "squares.sum", "square.sum", "pt.md: square: NameError"),
        ("18_squares.en.md", "@predict", "![](lost.png)\n\n@predict", "no picture lost.png"),
        ("18_squares.en.md", "[number]", "[A|B]", "25, is not of the kind"),
        ("18_squares.en.md", "<!-- try -->", "", "must be the same"),
        ("answers/18_squares.py", "np.diff", "diff", "18_squares.py:2: NameError"),
        ("exercises/18_1_sum_of_squares.py", "    # END SOLUTION\n", "", "SOLUTION"),
    ],
)
def test_the_check_finds_a_fault_and_says_where(folder, file, old, new, told):
    path = folder / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    result = neuralkit("course mine")
    assert told in result.output
    assert "not ready" in str(result.exception)


def test_the_check_names_a_file_that_the_course_leaves_out(folder):
    described(folder, "lessons = [1]")
    assert neuralkit("course mine").output.count("left out") == 2
