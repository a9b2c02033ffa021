"""A lab's mission, from `assign` through the lab to `grade`."""

import json
from pathlib import Path

import pytest
from course.samples import write

from neuralkit.labs import open_lab
from neuralkit.terminal.lab.desk import way_back

SET = '[[question]]\nmission = "hopfield/twenty"\npoints = 2\n'


def played(rule):
    lab = open_lab("hopfield", mission="twenty", guess=1, rule=rule)
    for _ in range(6):
        lab.act("overload")
    lab.advance(0)
    return lab


def test_a_proof_earns_the_points_and_a_doubtful_link_waits_for_the_instructor(command):
    write(Path(), {"a.toml": 'language = "pt"\n' + SET})
    command("assign", "a.toml", "--notebook")
    handout = json.loads(Path("a-assignment/handouts/a.ipynb").read_text("utf-8"))
    *cells, asking, place = handout["cells"]
    assert "“Guarde vinte imagens”" in "".join(asking["source"])

    def answered(text, kind="markdown"):
        answer = place | {"cell_type": kind, "source": text}
        return json.dumps(handout | {"cells": [*cells, asking, answer]})

    done, failed = played("pseudoinverse"), played("hebb")
    page = "https://example.edu/pt/lab-hopfield.html#"
    work = {
        "browser": answered(f"Aqui está: {page}{done.proof}."),
        "terminal": answered(way_back(done)[1]),
        "comment": answered(f"# {page}{done.proof}", "code"),
        "blank": json.dumps(handout),
        "short": answered(page + failed.link()),
        "cut": answered(page + done.proof[:-6]),
        "words": answered("Fiz, mas perdi o link."),
    }
    write(Path("in"), {f"{student}/a.ipynb": text for student, text in work.items()})
    rows = json.loads(command("grade", "a-assignment", "in", "--json").out)["students"]
    marks = {row["student"]: (row["points"]["hopfield_twenty"], row["status"]) for row in rows}
    assert marks == {
        **dict.fromkeys(["browser", "terminal", "comment"], (2, "graded")),
        "blank": (0, "graded"),
        **dict.fromkeys(["short", "cut", "words"], (None, "to mark")),
    }


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (SET.replace("twenty", "thirty"), "hopfield/twenty"),
        (SET + 'prompt = "Why?"', "no prompt"),
        ("minutes = 60\n" + SET, "asks for a link"),
    ],
)
def test_a_mission_that_cannot_be_set_is_refused(command, toml, cause):
    write(Path(), {"a.toml": toml})
    refused = command("assign", "a.toml")
    assert refused.status == 2 and cause in refused.err
