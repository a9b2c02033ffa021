"""Gradescope's autograder zip and results.json.

https://gradescope-autograders.readthedocs.io/en/latest/specs/
The zip carries this very release of the library, so marks there equal marks here.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from neuralkit.course.exercises.feedback import explain
from neuralkit.course.exercises.task import BLANK, Limits
from neuralkit.course.grading.grades import Grade
from neuralkit.course.grading.key import EVERYONE, Key, read_key
from neuralkit.course.grading.roster import NameIndex
from neuralkit.course.grading.scoring import score_all
from neuralkit.course.grading.submissions import Submission, read_files, stamps
from neuralkit.course.wheel import WHEEL, write_wheel, write_zip
from neuralkit.language import _, speaking

# Gradescope's default container has 768 MB and half a processor, so exercises run one at a time.
MEMORY_MB = 650
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope unpacks this zip into source/, but may run a copy of this script from elsewhere.
here="$(cd "$(dirname "$0")" && pwd)"
for source in "$here" "$here/source" /autograder/source; do
    if [ -f "$source/key.json" ]; then break; fi
done
cd "$source"
python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11  # Ubuntu 22.04 comes with 3.10
fi
if ! "$python" -m venv venv; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv"
    "$python" -m venv --clear venv
fi
venv/bin/python -m pip install --quiet ./*.whl
# Done once here, so that no student's time goes on listing fonts.
venv/bin/python -c 'import matplotlib.font_manager'
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
exec "$root/source/venv/bin/python" -P -m neuralkit.course.grading.gradescope "$root"
"""


def write_autograder(key: Key, path: Path) -> None:
    """Write the zip file to upload. It holds the key, so it is as private as the key."""
    texts = {"setup.sh": SETUP, "run_autograder": RUN, "key.json": key.dumps()}
    files = {name: text.encode() for name, text in texts.items()}
    with tempfile.TemporaryDirectory() as scratch:
        files[WHEEL] = write_wheel(Path(scratch)).read_bytes()
    write_zip(path, files)
    path.chmod(0o600)


def results(graded: Grade) -> dict[str, Any]:
    """Return results.json. Hidden calls and answers show only once grades are published."""
    tests = []
    for number, score in enumerate(graded.scores.values(), 1):
        marked, file = score.mark, f"{score.mark.task.name}.py"
        open_ones = [one for one in marked.verdicts if not one.check.hidden or one.value == BLANK]
        # This says what `neuralkit check` would, and so gives away nothing more.
        preview = explain(replace(marked, verdicts=open_ones))
        name = _("{file}: loads, and visible checks").format(file=file)
        visible = {"status": "failed" if preview else "passed", "visibility": "visible"}
        tests.append(_test(name, f"{number}.1", 0, 0, preview) | visible)
        told = explain(marked, answers=True)
        scored = _test(file, f"{number}.2", score.points, score.worth, told)
        tests.append(scored | {"visibility": "after_published"})
    return {
        "score": round(sum(score.points for score in graded.scores.values()), 2),
        "output": "\n".join(graded.left_out),
        "stdout_visibility": "hidden",
        "extra_data": {"student": graded.submission.student},
        "tests": tests,
    }


def _test(name: str, number: str, score: float, worth: float, lines: list[str]) -> dict[str, Any]:
    output = "\n".join(lines)
    return {"name": name, "number": number, "score": score, "max_score": worth, "output": output}


def write_results(content: dict[str, Any], folder: Path) -> None:
    """Write results.json into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps(content, indent=1), encoding="utf-8")


def run_autograder(root: Path) -> None:
    """Grade the one submission in Gradescope's folder layout."""
    key = read_key(root / "source")
    with speaking(key.language):
        write_results(_graded(key, root), root / "results")


def _graded(key: Key, root: Path) -> dict[str, Any]:
    files, about = read_files(root / "submission"), root / "submission_metadata.json"
    accounts = _submitters(key, json.loads(about.read_bytes()) if about.exists() else {})
    stamped, told = stamps(files, key), ""
    # A group works on the handout of one of its members.
    students = accounts & stamped if len(accounts) > 1 else accounts or stamped
    if len(students) != 1:
        students = {EVERYONE}
        if not all(EVERYONE in versions for versions in key.tasks.values()):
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
    [(work, scores)] = score_all(key, [submission], at_once=1)
    content = results(Grade(key, submission, work, scores))
    return content | {"output": f"{told}\n{content['output']}".strip()}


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
