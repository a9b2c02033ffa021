"""The terminal's side of the backup, and what `neuralkit progress` says. This needs no browser."""

import os
import re
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from neuralkit import history
from neuralkit.cli import app
from neuralkit.course.lessons import load_course, progress
from neuralkit.course.own_course import start_course

RELEASED = Path(__file__).parent / "format_2" / "my-work.zip"
LESSON = load_course().find(3)


@pytest.fixture
def at(tmp_path, monkeypatch):
    """`at("school", ...)` moves to a computer with its own home, and runs a command there."""
    monkeypatch.setenv("NEURALKIT_LANG", "en")

    def at(computer, *words):
        (tmp_path / computer).mkdir(exist_ok=True)
        monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path / computer / "home"))
        with chdir(tmp_path / computer):
            result = CliRunner().invoke(app, list(map(str, words or ["progress"])))
        return re.sub(" +", " ", result.output) if result.exit_code < 1 else str(result.exception)

    return at


def test_a_released_download_opens_and_the_newer_of_two_files_stands(at, tmp_path):
    at("home", "progress", "--open", RELEASED)
    ours, theirs = (tmp_path / x / "my-work/01_1_bipolar_values.py" for x in ("home", "school"))
    assert ours.read_text("utf-8") == "# não terminei\n"
    progress.record(LESSON, None)
    os.utime(progress.place_file(LESSON), (1, 1))
    history.note("drill", "kmeans_by_hand", 0.5)
    history.note("exercise", "som", 0.5)
    at("home", "progress", "--save", "../monday.zip")

    at("school")
    progress.record(LESSON, 2, LESSON.step_keys()[1])
    for _twice in range(2):
        told = at("school", "progress", "--open", "../monday.zip")
    assert "Lessons 1 of 15 neuralkit lesson 4\n" in told
    assert "som 50% neuralkit check som" in told and "1 done, 1 to go over" in told
    assert progress.stopped_at(LESSON) == 2
    theirs.write_text("# tuesday\n")
    theirs.with_name("helper.py").write_text("# mine\n")
    at("school", "progress", "--save", "../tuesday.zip")

    for day in ("tuesday", "monday", "monday"):
        at("home", "progress", "--open", f"../{day}.zip")
        assert ours.read_text() == "# tuesday\n"
    assert ours.with_name("helper.py").read_text() == "# mine\n"
    backups = (ours.parent / ".neuralkit/backups").iterdir()
    assert [file.read_text("utf-8") for file in backups] == ["# não terminei\n"]


def test_a_bad_backup_or_a_taken_name_is_refused_and_nothing_changes(at, tmp_path):
    (tmp_path / "cut.zip").write_bytes(RELEASED.read_bytes()[:-99])
    assert "damaged" in at("home", "progress", "--open", "../cut.zip")
    assert "is there already" in at("home", "progress", "--save", "../cut.zip")
    assert not list((tmp_path / "home").iterdir())
    assert (tmp_path / "cut.zip").read_bytes() == RELEASED.read_bytes()[:-99]


def test_a_course_with_no_exercises_has_a_backup_too(at, tmp_path):
    start_course(course := tmp_path / "course", "en")
    (course / "course.toml").write_text("lessons = [18]\nexercises = []")
    at("home")
    progress.record(load_course(course).find(18), None)
    at("home", "progress", "--course", course, "--save", "../all.zip")
    assert zipfile.is_zipfile(tmp_path / "all.zip")
    assert "Lessons 1 of 1\n" in at(
        "school", "progress", "--course", course, "--open", "../all.zip"
    )
