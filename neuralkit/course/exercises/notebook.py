"""Exercises as a notebook: its cells, and the `check` and `hint` that those cells call.

A notebook stands alone, since it may be all that is uploaded to Colab. Comments that start with
"neuralkit:" say which exercise a cell belongs to, and so let the grader take it apart again.
"""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import advice, headline
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import bundled_master, parse, unknown_exercise
from neuralkit.course.exercises.running import Run
from neuralkit.course.exercises.solutions import build_task, worked_solution
from neuralkit.course.exercises.task import Task
from neuralkit.course.notebooks import Cell
from neuralkit.language import _, current_language, speaking


def setup_cell(tasks: list[Task], files: dict[str, bytes]) -> Cell:
    """Return the cell that defines `check`. It carries these tasks, and their data files."""
    content = {
        "tasks": list(map(asdict, tasks)),
        "files": {name: base64.b64encode(data).decode() for name, data in files.items()},
    }
    packed = base64.b64encode(zlib.compress(json.dumps(content).encode())).decode()
    arguments = f'globals(), "{current_language.get()}"' + (f', "{packed}"' if tasks else "")
    return "code", (
        "# neuralkit: setup\n"
        "from neuralkit.course.exercises.notebook import Checker\n\n"
        f"checker = Checker.start({arguments})\n"
        "check, hint, solution = checker.check, checker.hint, checker.solution"
    )


def exercise_cells(name: str, starter: str) -> list[Cell]:
    """Return a starter file as its statement, its code, its check and its demonstration."""
    docstring: Any = parse(starter).body[0]
    title, _newline, statement = docstring.value.value.strip().partition("\n")
    code = "\n".join(starter.split("\n")[docstring.end_lineno :])
    code, guard, demonstration = code.partition('\nif __name__ == "__main__":')
    cells = [
        ("markdown", f"<!-- neuralkit: exercise {name} -->\n## {title}\n{statement}"),
        ("code", f"# neuralkit: exercise {name}\n{code.strip()}"),
        ("code", f'check("{name}")'),
    ]
    if guard:
        # It waits for a pass, so that "Run all" gets past an exercise that is not yet done.
        waiting = f'# neuralkit: demonstration\nif checker.passed("{name}"):'
        cells.append(("code", waiting + demonstration.rstrip()))
    return cells


def how_to_work() -> str:
    return _(
        "Run the two cells above first. Then, for each exercise, write in its cell, run it, and "
        'run the `check` below it. `hint("name")` gives a hint. Keep the comments that start with '
        "`# neuralkit:`."
    )


@dataclass
class Checker:
    """Checks the functions and answers that a notebook holds right now."""

    names: dict[str, Any]
    language: str
    tasks: dict[str, Task]  # none, for the course's own exercises
    hints: dict[str, int] = field(default_factory=dict)
    passes: set[str] = field(default_factory=set)

    @classmethod
    def start(cls, names: dict[str, Any], language: str, packed: str = "") -> "Checker":
        """Return a notebook's checker, and put any data files that are missing beside it."""
        if not packed:
            return cls(names, language, {})
        content = json.loads(zlib.decompress(base64.b64decode(packed)))
        for name, data in content["files"].items():
            if not Path(name).exists():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(base64.b64decode(data))
        tasks = {one["name"]: Task.from_stored(one) for one in content["tasks"]}
        return cls(names, language, tasks)

    def check(self, name: str) -> None:
        """Say whether an exercise passes, and why not."""
        with speaking(self.language):
            task = self._task(name)
            list((run := Run(task, Path(name), [])).calling(self.names))
            marked = mark(task, run)
            lines = [headline(marked, name), *advice(marked)]
        self.passes = self.passes | {name} if marked.passed else self.passes - {name}
        print("\n".join(lines))

    def passed(self, name: str) -> bool:
        """Return whether the exercise passed its last check."""
        return name in self.passes

    def hint(self, name: str) -> None:
        """Show one more hint than last time."""
        with speaking(self.language):
            hints = self._task(name).hints
            shown = self.hints[name] = self.hints.get(name, 0) + 1
            for number, hint in enumerate(hints[:shown], 1):
                print(f"{number}. {translated(hint)}")
            if shown >= len(hints):
                print(_("There are no more hints."))

    def solution(self, name: str) -> None:
        """Show an exercise of the course solved."""
        with speaking(self.language):
            if self.tasks:
                print(_("This notebook comes with no solutions."))
            else:
                print("\n".join(worked_solution(bundled_master(name), self._task(name))))

    def _task(self, name: str) -> Task:
        if self.tasks and name not in self.tasks:
            raise unknown_exercise(name, self.tasks)
        return self.tasks.get(name) or build_task(bundled_master(name))
