"""Every exercise of the course: the starter fails, the solution passes, each mistake is named.

Each solution runs in a real process. The other files run in this one, which is much quicker,
through the code that such a process uses.
"""

import re
from collections import Counter

import pytest
from course.samples import run_here

from neuralkit.course.exercises import process, translated
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import Master, bundled_masters
from neuralkit.course.exercises.solutions import (
    build_task,
    definition,
    unseen_mistakes,
    with_mistake,
    working,
)
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.language import languages, speaking

SUM = re.compile(r"(?m)(?:^|[:;=] ) *([\d(][-+×/²()\d. ]*) = (-?[\d.]+)")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes may divide by zero
@pytest.mark.parametrize("name", bundled_masters())
def test_exercise(name, tmp_path, monkeypatch, capsys):
    master = Master.read(bundled_masters()[name])
    exercise, task, file = definition(master), build_task(master), tmp_path / "work.py"
    with speaking("pt"):
        solved = mark(task, master.solution(), process.run(task, file, master.solution()))
    assert solved.passed, solved.failures[0].fault

    monkeypatch.chdir(tmp_path)
    for starter in task.starter.values():
        marked = mark(task, starter, run_here(task, file, starter))
        assert marked.passes == 0
        assert marked.problem is None, "a starter must run without an error"
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        source = with_mistake(master, mistake, {})
        marked = mark(task, source, run_here(task, file, source))
        assert translated(mistake.message) in [one.mistake for one in marked.failures]

    assert len(task.hints) >= 2
    for language in languages():
        with speaking(language):
            assert max(map(len, master.statement.split("\n"))) <= 80

    if task.kind == "implement":
        assert task.library
        assert {check.hidden for check in task.checks} == {True, False}
        for language in languages():
            capsys.readouterr()
            with speaking(language):
                exec(master.solution(), {"__name__": "__main__"})
            assert capsys.readouterr().out, "a demonstration shows what the function is for"
    else:
        first, second = build_task(master, "one"), build_task(master, "two")
        assert unseen_mistakes(first) == unseen_mistakes(second) == []
        assert first.given != second.given
        if task.kind == "by hand":
            assert working(master, first) != working(master, second)
            for left, right in SUM.findall("\n".join(working(master, first))):
                worked_out = eval(left.replace("×", "*").replace("²", "**2"))
                assert worked_out == pytest.approx(float(right), abs=0.02), left


def test_every_lesson_has_exercises_with_names_of_their_own():
    folder = next(iter(bundled_masters().values())).parent
    files = list(folder.glob("*.py"))
    assert all(re.fullmatch(r"\d\d[a-z]?_\d_[a-z][a-z0-9_]*", file.stem) for file in files)
    assert len(files) == len(bundled_masters())
    counts = Counter(split_name(file)[0] for file in files)
    assert [lesson for lesson in range(1, 18) if counts[str(lesson)] < 2] == []
