"""Every exercise of the course: the starter fails, the solution passes, each mistake is named.

Each solution runs in a real process. The other files run in this one, which is much quicker,
through the code that such a process uses.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from course.samples import run_here

from neuralkit.course.exercises import process, translated
from neuralkit.course.exercises.feedback import explain
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import Master, bundled_masters, with_plain_texts
from neuralkit.course.exercises.solutions import (
    build_task,
    definition,
    unseen_mistakes,
    working,
)
from neuralkit.course.exercises.task import decode
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.language import languages, speaking

SUM = re.compile(r"(?m)(?:^|[:;=] ) *([\d(][-+×/²()\d. ]*) = (-?[\d.]+)")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes may divide by zero
@pytest.mark.parametrize("name", bundled_masters())
def test_exercise(name, tmp_path, monkeypatch, capsys):
    master = Master.read(bundled_masters()[name])
    exercise, task, file = definition(master), build_task(master), tmp_path / "work.py"
    with speaking("pt"):
        solved = mark(task, process.run(task, file, master.solution()))
    assert solved.passed, solved.failures[0].fault

    monkeypatch.chdir(tmp_path)
    for starter in task.starter.values():
        marked = mark(task, run_here(task, file, starter))
        assert marked.passes == 0
        assert marked.problem is None, "a starter must run without an error"
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        source = with_plain_texts(master.body.replace(mistake.right, mistake.wrong))
        marked = mark(task, run_here(task, file, source))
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


SPOILERS = {
    "changes that argument": """
def {name}(*arguments, right={name}):
    import copy
    value = right(*copy.deepcopy(arguments))
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            argument += 1
    return value
""",
    "held in integers": """
def {name}(*arguments, right={name}):
    value = right(*arguments)
    return value.astype(int) if isinstance(value, np.ndarray) else value
""",
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "name",
    [name for name, path in bundled_masters().items() if b'"implement"' in path.read_bytes()],
)
def test_changed_arguments_and_lost_decimals_are_named_in_every_function(name, tmp_path):
    master = Master.read(bundled_masters()[name])
    task = build_task(master).for_handout(hints=False)
    for check in task.checks:
        alone, expected = replace(task, checks=[check]), decode(check.expected)
        guarded = zip(task.read_only[check.name], decode(check.arguments), strict=True)
        applies = {
            "changes that argument": any(n and isinstance(a, np.ndarray) for n, a in guarded),
            "held in integers": isinstance(expected, np.ndarray) and np.any(expected % 1),
        }
        for words, spoiler in SPOILERS.items():
            source = f"import numpy as np\n{master.solution()}{spoiler.format(name=check.name)}"
            marked = mark(alone, run_here(alone, tmp_path / "work.py", source))
            assert (words in str(marked.verdicts[0].fault)) == applies[words], (check.name, words)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "english", "portuguese"),
    [
        ("gaussian_neighborhood", "radius**2", "radius ^ 2", "is written **", "se escreve **"),
        ("guild_call", "1.645**2", "1.645 ^ 2", "is written **", "se escreve **"),
        (
            "stomach_proportions",
            "return fed / fed.sum(axis=1, keepdims=True)",
            "fed /= fed.sum(axis=1, keepdims=True)\n    return fed",
            "holds integers",
            "guarda inteiros",
        ),
        (
            "bipolar_values",
            "return 2 * bits - 1",
            "bits[bits == 0] = -1\n    return bits",
            "to_bipolar(bits) changes",
            "to_bipolar(bits) altera",
        ),
        (
            "oja_step",
            "return w + rate * (y * x - y**2 * w)",
            "w += rate * (y * x - y**2 * w)\n    return w",
            "",
            "",
        ),
    ],
)
def test_a_slip_of_any_exercise_is_named(name, right, wrong, english, portuguese, tmp_path):
    master = Master.read(bundled_masters()[name])
    task, source = build_task(master), master.solution().replace(right, wrong)
    assert source != master.solution()
    for language, words in [("en", english), ("pt", portuguese)]:
        with speaking(language):
            marked = mark(task, run_here(task, tmp_path / "work.py", source))
            assert words in " ".join(" ".join(explain(marked, most=1)).split())
        assert marked.passed == (not words)  # an update may be made in place
