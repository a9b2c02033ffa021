"""Drills: fresh numbers, a mark for each entry, a slip carried forward, and what is set next."""

import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from course.samples import SUMS, handed_to, write

from neuralkit import history
from neuralkit.course.exercises.drill import Drill, all_drills, drills_of, most_needed
from neuralkit.course.exercises.marks import carried_forward, same
from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.exercises.solutions import build_task, unseen_mistakes
from neuralkit.course.exercises.task import decode, plain
from neuralkit.course.grading.key import read_key
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.progress import record
from neuralkit.history import Note
from neuralkit.language import speaking

DRILLS = all_drills(load_course())
VARIANTS = int(os.environ.get("NEURALKIT_VARIANTS", "3"))
SUM = re.compile(r"(?m)(?:^|[:;=] ) *([\d(\[][-+×/²()\[\],\d. ]*) = (-?[\d.]+|\[[-\d., ]+\])")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path / "home"))


def as_typed(drill):
    """Return the answers that end the worked solution, as a student would copy them in."""
    answers = drill.solution()[-len(drill.blanks) :]
    return [[" ".join(answer.partition(" = ")[2].split())] for answer in answers]


def check_variant(name, seed):
    drill = Drill(DRILLS[name], seed)
    right = {check.name: decode(check.expected) for check in drill.task.checks}
    working = "\n".join(drill.solution()[: -len(right)])
    assert drill.marked(as_typed(drill))["score"] == 1
    assert drill.marked([[""]] * len(right))["score"] == 0
    assert unseen_mistakes(drill.task) == []
    assert not re.search(r"\b(nan|inf)\b|np\.|\de-\d", "\n".join(drill.solution()))
    for left, result in SUM.findall(working):
        code = re.sub(r"\[.*?\]", r"array(\g<0>)", left.replace("×", "*").replace("²", "**2"))
        assert eval(code, {"array": np.array}) == pytest.approx(eval(result), abs=0.002), left
    for check in (check for check in drill.task.checks if not check.judge):
        numbers = np.ravel(right[check.name]).astype(float)
        assert abs(numbers - numbers.round(4)).max() <= check.tolerance, "it cannot be typed"
    # The slip's arithmetic is a second working of the answers.
    again = carried_forward(drill.task, right)
    assert bool(again) == bool(drill.task.carried)
    for check in (check for check in drill.task.checks if check.name in again):
        assert same(again[check.name], right[check.name], 1e-9, check.up_to), check.name
    return str(drill.given)


@pytest.mark.parametrize("name", DRILLS)
def test_every_variant_has_a_sound_worked_solution(name):
    assert len({check_variant(name, seed) for seed in range(VARIANTS)}) > VARIANTS / 2


def kohonen(**changes):
    """Mark the exercise's first numbers. Unit 2 is at 2 from [3, 4], and unit 3 is at 5."""
    drill = Drill(bundled_master("kohonen_by_hand"), 0)
    drill.task = build_task(drill.master)
    typed = {"distances": "25 20 2 5 45 26", "winner": "2", "movers": "5 4 2 1"}
    typed["weights"] = "7 1  2 6  3.5 4.5  2 2  6 5.5  5.5 3.5"
    return drill.marked([[text] for text in (typed | changes).values()])


# Unit 2's distance is miscounted as 12, so unit 3 wins, and takes along 0, 1 and 4.
SLIP = {"distances": "25 20 12 5 45 26", "winner": "3", "movers": "0, 1, 3, 4"}
SLIP["weights"] = "5 2.5  2 6  4 5  2.5 3  6 5.5  8 3"


def test_one_wrong_distance_and_then_a_right_method_costs_that_distance_alone():
    assert kohonen()["score"] == 1
    marked = kohonen(**SLIP)
    assert marked["score"] == pytest.approx((5 / 6 + 3) / 4, abs=1e-4)
    distances, winner, movers, weights = (one["entries"] for one in marked["answers"])
    assert distances == ("right", "right", "wrong", "right", "right", "right")
    assert winner == movers == ("carried",)
    assert weights[::2] == ("carried", "right", "carried", "carried", "right", "carried")


@pytest.mark.parametrize(
    ("changes", "score"),
    [
        ({"winner": "3"}, 3 / 4),  # it does not follow from right distances
        (SLIP | {"distances": ""}, 2 / 4),
        (SLIP | {"winner": "9"}, (5 / 6 + 4 / 12) / 4),
        ({"weights": "7 1  1 8  4 5  2 2  9 7  8 3"}, 3 / 4),  # a copy of WEIGHTS
        ({"distances": "2 2 2 2 2 2", "winner": "0"}, 2 / 4),
        ({"weights": "[[7,1],[2,6],[3.5,4.5],[2,2],[6,5.5],[5.5,3.5]]", "movers": "1,2,4,5"}, 1),
        ({"weights": "7 1; 2 6; 3,5 4,5; 2 2; 6 11/2; 5,5 3,5"}, 1),
    ],
)
def test_only_what_is_right_or_follows_earns_anything(changes, score):
    assert kohonen(**changes)["score"] == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize(
    ("fields", "score"),
    [("1 1 5 7", (3 + 3 / 4) / 4), ("1 -1 -1 3", 2 / 4), ("1 1 1 1", 1 / 4)],
)
def test_a_copy_of_the_start_counts_only_if_a_slip_leads_to_it(fields, score):
    drill = Drill(DRILLS["energy_by_hand"], 43067)
    assert list(drill.task.numbers["STATE"]) == [1, 1, 1, 1]
    assert drill.marked([["-6"], [fields], ["1 1 1 1"], ["-6"]])["score"] == score


def test_one_wrong_output_costs_once_whatever_it_leads_to():
    for seed in range(12):
        drill = Drill(DRILLS["perceptron_by_hand"], seed)
        start, bias, rows, targets = drill.task.numbers.values()
        copied = drill.marked([[str(targets)], [str(start)], [str(bias)]])
        assert "carried" not in copied["answers"][0]["entries"] and copied["score"] <= 2 / 3
        for slip in range(4):
            w, b, outputs = np.array(start), bias, []
            for turn, (row, target) in enumerate(zip(np.array(rows), targets, strict=True)):
                outputs.append(int((w @ row + b > 0) != (turn == slip)))
                w, b = w + (target - outputs[-1]) * row, b + target - outputs[-1]
            typed = [[str(outputs)], [str(w.tolist())], [str(b)]]
            assert drill.marked(typed)["score"] == pytest.approx(11 / 12, abs=1e-4)


@pytest.mark.parametrize("name", DRILLS)
def test_filling_in_zeros_is_not_carried_forward(name):
    drill = Drill(DRILLS[name], 1)
    zeros = [["0 " * int(np.prod(blank.shape or ()))] for blank in drill.blanks]
    assert "carried" not in str([one["entries"] for one in drill.marked(zeros)["answers"]])


def test_an_empty_box_earns_nothing_and_carries_nothing():
    drill = Drill(DRILLS["backpropagation_by_hand"], 1)
    assert drill.marked([["9", ""], ["8", ""], ["", "7"]])["score"] == 0
    assert drill.marked([["9", ""], ["", "8"], ["", "7"]])["score"] == 0


def test_a_design_of_ones_own_is_typed_in_rows():
    drill = Drill(DRILLS["wire_a_network"], 1)
    total, design = (plain(decode(check.expected)) for check in drill.task.checks)
    doubled = "; ".join(" ".join(f"{2 * x}".replace(".", ",") for x in row) for row in design)
    assert drill.marked([[str(total)], [doubled]])["score"] == 1
    with speaking("pt"), pytest.raises(ValueError, match="não é um número"):
        drill.marked([["1 2"], [doubled]])


def test_grade_carries_the_slip_and_a_handout_does_not_tell_how(command):
    toml = (
        'salt = "x"\nstudents = ["s1"]\nexercise = [{name = "backpropagation_by_hand", points = 6}]'
    )
    write(Path(), {"a.toml": toml})
    command("assign", "a.toml")
    handed = handed_to("s1", Path("a-assignment"))
    assert "def carried" not in str(handed)
    given = read_key(Path("a-assignment")).task("backpropagation_by_hand", "s1").numbers
    deltas = np.subtract(given["OUTPUTS"], given["TARGETS"]) + np.array([0, 2])
    hidden = given["WEIGHTS"] @ deltas * given["HIDDEN"] * np.subtract(1, given["HIDDEN"])
    file = handed["backpropagation_by_hand.py"]
    for answer in (deltas, hidden, hidden[0] * np.array(given["INPUTS"])):
        file = file.replace("= ...", f"= {answer.round(3).tolist()}", 1)
    write(Path(), {"in/s1/backpropagation_by_hand.py": file})
    [row] = json.loads(command("grade", "a-assignment", "in", "--json", "--out", "o").out)[
        "students"
    ]
    assert (row["total"], row["status"]) == (5, "graded")
    assert Path("o/feedback/s1.txt").read_text("utf-8").count("follows rightly") == 2


def test_a_faulty_carried_stops_assign(command):
    faulty = (
        'def carried(total):\n    return {"product": total}\n\nexercise = Exercise(carried=carried,'
    )
    toml = 'exercise = [{file = "sums.py", points = 1}]'
    write(Path(), {"sums.py": SUMS.replace("exercise = Exercise(", faulty), "a.toml": toml})
    assert "`carried` must return them" in " ".join(command("assign", "a.toml").err.split())


def test_what_went_wrong_comes_first_and_then_what_is_longest_unseen():
    notes = [
        Note("drill", *each) for each in [("a", 0, 1), ("b", 1, 2), ("c", 0.9, 3), ("a", 1, 4)]
    ]
    assert most_needed(list("abcd"), notes) == "c"
    assert most_needed(list("abd"), notes) == "d"
    assert most_needed(list("ab"), notes) == "b"


def test_drills_keep_to_the_lessons_that_are_done_or_else_to_the_core():
    course = load_course()
    assert "kohonen_by_hand" in drills_of(course) and "oja_by_hand" not in drills_of(course)
    record(course.find(3), None)
    history.note("drill", "oja_by_hand", 0)
    assert list(drills_of(course)) == ["perceptron_by_hand", "oja_by_hand"]
    assert list(drills_of(course, "04a")) == list(drills_of(course, "04a_2_descent_by_hand.py"))
    assert list(drills_of(course, "1")) == ["products_by_hand"]
    assert len(drills_of(course, "midterm")) == 4


def test_with_no_terminal_it_prints_one_question_and_notes_nothing(command):
    first, again, other = (command("drill", "8", "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other and "labels = ..." in first and "²" not in first
    assert "à mão" in command("drill", "--lang", "pt").out
    assert "Did you mean kmeans_by_hand?" in command("drill", "kmaens_by_hand").err
    assert history.notes() == []


def test_in_a_terminal_it_asks_again_marks_and_goes_on(command, monkeypatch):
    drill = Drill(DRILLS["products_by_hand"], 5)
    length, sums, _last = (plain(decode(check.expected)) for check in drill.task.checks)
    typed = ["?", str(length), "1 2", f"{sums[0]} {sums[1]} 99", "", "", "", "q"]
    monkeypatch.setattr("builtins.input", lambda prompt: typed.pop(0))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    shown = command("drill", "1", "--seed", 5).out
    assert not typed and shown.count("Dot products, by hand") == 2
    for words in (
        "Mind the signs",
        "'1 2' is not 3 numbers",
        "Score: 55%",
        "!99!",
        "INPUTS · INPUTS",
    ):
        assert words in shown
    assert [(note.name, note.score) for note in history.notes()] == [("products_by_hand", 0.5556)]
