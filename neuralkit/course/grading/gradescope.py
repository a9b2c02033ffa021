"""Gradescope's autograder zip and results.json.

https://gradescope-autograders.readthedocs.io/en/latest/specs/
The zip carries this very release of the library, so marks there equal marks here.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from neuralkit.course.exercises.feedback import explain
from neuralkit.course.exercises.marks import Mark
from neuralkit.course.exercises.task import BLANK, Limits
from neuralkit.course.grading.grades import Grade
from neuralkit.course.grading.key import EVERYONE, Key, read_key
from neuralkit.course.grading.roster import NameIndex
from neuralkit.course.grading.scoring import score_all
from neuralkit.course.grading.submissions import Submission, read_files, stamps
from neuralkit.course.wheel import WHEEL, write_zip
from neuralkit.language import _, speaking

MEMORY_MB = 650  # Gradescope's default container has 768
SCRIPTS = "setup.sh", "run_autograder"  # they lie beside this file


def write_autograder(key: Key, folder: Path) -> None:
    """Write the zip file to upload, in an assignment's private folder, since it holds the key."""
    # Read as text, so that a checkout on Windows cannot give them its line ends.
    texts = {name: Path(__file__).with_name(name).read_text("utf-8") for name in SCRIPTS}
    texts["key.json"] = key.dumps()
    files = {name: text.encode() for name, text in texts.items()}
    write_zip(folder / "private/autograder.zip", files | {WHEEL: (folder / WHEEL).read_bytes()})


def run_autograder(root: Path) -> None:
    """Grade the one submission in Gradescope's folder layout, and write results.json."""
    key = read_key(root / "source")
    with speaking(key.language):
        graded, told = _graded(key, root)
        scores = enumerate(graded.work.scores.values(), 1)
        tests = [test for number, marked in scores for test in _tests(key, number, marked)]
        results = {
            "score": round(sum(test["score"] for test in tests), 2),
            "output": "\n".join([told, *graded.left_out]).strip(),
            "stdout_visibility": "hidden",
            "extra_data": {"student": graded.submission.student},
            "tests": tests,
        }
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


def _tests(key: Key, number: int, marked: Mark) -> list[dict[str, Any]]:
    """Return what `neuralkit check` would say, to show at once, and the mark, to show later."""
    file, worth = f"{marked.task.name}.py", key.points[marked.task.name]
    open_ones = [one for one in marked.verdicts if not one.check.hidden or one.value == BLANK]
    preview = "\n".join(explain(replace(marked, verdicts=open_ones)))
    now = {"name": _("{file}: loads, and visible checks").format(file=file), "output": preview}
    now |= {"status": "failed" if preview else "passed", "visibility": "visible"}
    told = "\n".join(explain(marked, answers=True))
    later = {"name": file, "output": told, "visibility": "after_published", "max_score": worth}
    return [
        {**now, "number": f"{number}.1", "score": 0, "max_score": 0},
        {**later, "number": f"{number}.2", "score": key.earned(marked.task.name, marked)},
    ]


def _graded(key: Key, root: Path) -> tuple[Grade, str]:
    """Return the grade, and what the student should know of whose it was taken to be."""
    files, about = read_files(root / "submission"), root / "submission_metadata.json"
    accounts = _submitters(key, json.loads(about.read_bytes()) if about.exists() else {})
    stamped, told = stamps(files, key), ""
    # A group works on the handout of one of its members.
    students = accounts & stamped if len(accounts) > 1 else accounts or stamped
    if len(students) != 1:
        students = {EVERYONE}
        if key.is_personal:
            told = _(
                "Neither this account nor these files name one student of the class, so the "
                "exercises with numbers of your own are not graded. Tell your instructor."
            )
            key.points = {name: n for name, n in key.points.items() if EVERYONE in key.tasks[name]}
    elif not accounts:
        told = _("Graded as the work of {student}, to whom these files were handed.")
        told = told.format(student=min(students))
    submission = Submission(min(students), files)
    for name in key.points:
        task = key.task(name, submission.student)
        if task.limits.memory_mb == Limits.memory_mb:  # any other limit was chosen on purpose
            task = replace(task, limits=replace(task.limits, memory_mb=MEMORY_MB))
        key.tasks[name] = {EVERYONE: task}
    [work] = score_all(key, [submission], best=False)
    return Grade(key, submission, work), told


def _submitters(key: Key, about: dict[str, Any]) -> set[str]:
    index, students = NameIndex(key.roster), set()
    for user in about.get("users") or []:
        email = str(user.get("email") or "")
        names = [user.get("sid"), email, email.partition("@")[0], user.get("name")]
        found = (index.exactly(str(name)) for name in names if name)
        students |= next((one for one in found if len(one) == 1), set())
    return students


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
