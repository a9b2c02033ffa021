"""What a student sees on checking, watching, asking for a hint, and drilling."""

import traceback
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import sleep
from typing import Any

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from neuralkit import history
from neuralkit.course.exercises import Wording, translated
from neuralkit.course.exercises.drill import Blank, Drill, drills_of, most_needed, named
from neuralkit.course.exercises.feedback import advice, explain, headline, paragraph
from neuralkit.course.exercises.marks import CARRIED, RIGHT, WRONG, Mark, mark, why_no_value
from neuralkit.course.exercises.process import in_parallel, run
from neuralkit.course.exercises.running import run_as_program
from neuralkit.course.exercises.solutions import worked_solution
from neuralkit.course.exercises.task import Task
from neuralkit.course.exercises.workspace import Workspace
from neuralkit.course.lessons.catalogue import KIT, Course
from neuralkit.course.lessons.prompt import is_quit
from neuralkit.course.lessons.screen import LeavingError, Screen
from neuralkit.language import _
from neuralkit.terminal import make_console, progress

POLL_SECONDS = 0.3
PRINTED_LINES = 5
_ENTRY_STYLES = {RIGHT: ("green", "{}"), CARRIED: ("yellow", "({})"), WRONG: ("bold red", "!{}!")}


@dataclass
class Tutor:
    """Marks a workspace's files and says what to do next."""

    space: Workspace
    console: Console = field(default_factory=make_console)

    def tell(self, sentence: str, style: str = "", /, **values: object) -> None:
        self.console.print(sentence.format(**values), style=style, soft_wrap=True)

    def current(self) -> str:
        """Return the exercise last worked on or, once that has passed, the next that has not."""
        names = list(self.space.files)
        start = names.index(self.space.current) if self.space.current in names else 0
        waiting = (n for n in names[start:] + names[:start] if not self.space.has_passed(n))
        return next(waiting, names[start])

    def one(self, wanted: str | None) -> str:
        """Return the one exercise that the student named, or else the current one."""
        names = self.space.select(wanted) if wanted is not None else [self.current()]
        if len(names) > 1:
            raise ValueError(_("Name one of them: {names}.").format(names=", ".join(names)))
        return names[0]

    def welcome(self, new: int) -> None:
        """Say what a workspace holds and how to begin."""
        folder, total = str(self.space.folder), len(self.space.files)
        typed = f'"{folder}"' if " " in folder else folder
        told = _(
            "{total} exercises are in {folder} ({new} new; your own files are as you left them).\n"
            "\n"
            "  cd {typed}\n"
            "  open {file} in any editor, then\n"
            "  neuralkit check    to check your work, or\n"
            "  neuralkit watch    to check it each time you save"
        )
        self.tell(told, total=total, new=new, folder=folder, typed=typed, file=self._next_file())
        if projects := self.space.projects:
            told = _("\nIn {kit}/ you build a library of your own: {names}.")
            self.tell(told, kit=KIT, names=", ".join(projects))

    def welcome_to_notebooks(self, notebooks: list[Path]) -> None:
        told = _(
            "The notebooks are in {folder}. Open {first} in Jupyter, or upload it to Colab, and "
            "run its cells from the top. On Colab the first asks for the .whl file that is there "
            "too."
        )
        self.tell(told, folder=self.space.folder, first=notebooks[0].name)

    def mark_all(self, names: list[str], *, thorough: bool = False) -> dict[str, Mark]:
        """Mark these exercises, and remember which passed.

        Unless `thorough`, a project ends at its first endless loop, which each later milestone
        would only meet again.
        """
        space = self.space
        before = {name: space.fingerprint(name) for name in names}
        bar = progress(_("Checking"), len(names))
        with bar if self.console.is_interactive else nullcontext(lambda: None) as advance:

            def attempt(task: Task) -> Mark:
                marked = self._mark(task, thorough)
                advance()
                return marked

            marks = dict(zip(names, in_parallel(attempt, [*map(space.task, names)]), strict=True))
        best = history.latest(history.notes("exercise"))  # since only better scores are noted
        for name, marked in marks.items():
            stages = len(marked.task.milestones)
            share = 1 if marked.passed else stages and marked.milestone / stages
            if share > (best[name].score if name in best else 0) and not space.handout:
                history.note("exercise", name, share)
            space.passed.pop(name, None)
            if marked.passed:
                space.passed[name] = before[name]
        return marks

    def _mark(self, task: Task, thorough: bool = False) -> Mark:
        name, file = task.name, self.space.files[task.name]
        if not file.exists():
            told = _("{file} is missing. Rename it back, or start again: neuralkit reset {name}")
            return Mark.nothing(task, told.format(file=self.space.shown(name), name=name))
        try:
            source = self.space.source(name)
        except ValueError as error:
            return Mark.nothing(task, str(error))
        return mark(task, run(task, file, source, persisting=thorough or not task.milestones))

    def check(self, names: list[str]) -> bool:
        """Check these exercises, or all that have changed. Return whether every one passes."""
        space = self.space
        if absent := sum(not file.exists() for file in space.files.values()):
            told = _("Exercises that are new, or whose files are gone: {count}. To add them: {how}")
            self.tell(told, count=absent, how="neuralkit init .")
        marks = self.mark_all(names or space.changed())
        failed = [name for name in marks if not marks[name].passed]
        # One exercise is shown in full: the one saved last, a failure before any pass.
        focus = max(failed or marks, key=self._saved_at, default=None)
        space.current = focus or space.current
        self._remember()
        for name in sorted(marks, key=lambda name: name == focus):
            style = "bold green" if marks[name].passed else "bold red"
            self.tell("{line}", style, line=headline(marks[name], space.shown(name)))
        if focus:
            self._details(marks[focus])
        self._whats_next(focus if failed else None)
        return not failed and all(map(space.has_passed, names or space.files))

    def report(self, names: list[str]) -> dict[str, Any]:
        """Return the result of checking afresh, for a program to read."""
        marks = self.mark_all(names or list(self.space.files), thorough=True)
        self._remember()
        exercises = [
            {
                "name": name,
                "passed": marked.passed,
                "checks": len(marked.verdicts),
                "checks_passed": marked.passes,
                "reasons": "\n".join(explain(marked)),
            }
            for name, marked in marks.items()
        ]
        return {"passed": all(marked.passed for marked in marks.values()), "exercises": exercises}

    def _remember(self) -> None:
        with suppress(OSError):  # a read-only copy, as in CI, can still be checked
            self.space.save()

    def _saved_at(self, name: str) -> int:
        file = self.space.files[name]
        return file.stat().st_mtime_ns if file.exists() and not self.space.untouched(name) else 0

    def _details(self, marked: Mark) -> None:
        task = marked.task
        self._print(advice(marked))
        if not marked.passed:
            if printed := marked.output.splitlines()[:PRINTED_LINES]:
                self.tell(_("Your code printed:"), "dim")
                self._print(f"  {line[:76]}" for line in printed)
        elif task.milestones:
            self.tell(_("See it at work: neuralkit run {name}"), name=task.name)
        elif task.kind == "implement" and not task.form_only:
            file, source = self.space.files[task.name], self.space.source(task.name)
            shown = run(replace(task, checks=[], library=[]), file, source)
            problem = why_no_value(shown.records[0], task.limits)
            if shown.output.strip() or problem:
                self.tell(_("The demonstration, on your code:"), "dim")
                self._print(f"  {line}" for line in shown.output.splitlines()[:60])
                self._print(paragraph(problem or ""))

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.console.print(line, soft_wrap=True)

    def _whats_next(self, failing: str | None) -> None:
        space = self.space
        done, total = sum(map(space.has_passed, space.files)), len(space.files)
        if failing:
            told = _("{done} of {total} done. For a hint: neuralkit hint {name}")
        elif done < total:
            told = _("{done} of {total} done. Next: {file}")
        elif space.handout:
            told = _("All {total} pass the checks that you can see. README.md says how to hand in.")
        else:
            told = _("All {total} exercises pass.")
        self.tell(f"\n{told}", done=done, total=total, name=failing, file=self._next_file())

    def _next_file(self) -> str:
        return self.space.shown(self.current())

    def watch(self) -> None:
        """Check each file as it is saved, until interrupted. Polling works on any file system."""
        seen, names = self._times(), list[str]()
        while True:
            self.console.clear()
            self.check(names)
            self.tell(_("Save a file to check it. Ctrl-C stops."), "dim")
            while (now := self._times()) == seen:
                sleep(POLL_SECONDS)
            sleep(POLL_SECONDS / 3)  # an editor may save in more than one step
            now = self._times()
            self.space = Workspace.open(self.space.folder)  # hints were taken meanwhile, perhaps
            names = [n for n, file in self.space.files.items() if now.get(file) != seen.get(file)]
            seen = now

    def _times(self) -> dict[object, tuple[int, int]]:
        times: dict[object, tuple[int, int]] = {}
        for file in [*self.space.folder.glob("*.py"), *self.space.folder.glob(f"{KIT}/*.py")]:
            with suppress(OSError):
                times[file] = file.stat().st_mtime_ns, file.stat().st_size
        return times

    def hint(self, name: str) -> None:
        """Show one more hint than last time."""
        space, task = self.space, self.space.task(name)
        self.console.print(space.shown(name), style="bold")
        hints, stage = task.hints, name
        if task.milestones:
            place = self._mark(task).milestone
            hints, stage = task.milestones[place]["hints"], f"{name} {place + 1}"
            self._print([f"{place + 1}. {translated(task.milestones[place]['title'])}"])
        shown = space.hints[stage] = min(space.hints.get(stage, 0) + 1, len(hints))
        for number, hint in enumerate(hints[:shown], 1):
            self.tell(_("Hint {number} of {total}"), "dim", number=number, total=len(hints))
            self._print(paragraph(translated(hint)))
        if shown < len(hints):
            self.tell(_("For another: neuralkit hint {name}"), name=name)
        elif space.handout:
            self.tell(_("There are no more hints."))
        else:
            self.tell(_("No more hints. To see it solved: neuralkit solution {name}"), name=name)
        self._remember()

    def demonstrate(self, name: str, arguments: list[str]) -> bool:
        """Run a file as a program, here and with no limits. Return whether it ran to its end."""
        file = self.space.files[name]
        if name in self.space.projects and self.space.untouched(name):
            told = _(
                "{file} has no code of yours yet. The statement at its top says what to write."
            )
            self.tell(told, file=self.space.shown(name))
            return False
        try:
            run_as_program(file, self.space.source(name), arguments)
        except Exception as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = [
                at for at in report.stack if file.parent in Path(at.filename).parents
            ]
            self.console.print("".join(report.format()), soft_wrap=True)
            self.tell(_("To see what is missing or wrong: neuralkit check {name}"), name=name)
            return False
        return True

    def solution(self, name: str) -> None:
        lines = worked_solution(self.space.master(name), self.space.task(name))
        self.console.print(f"# {self.space.shown(name)}", style="bold")
        self._print(lines)

    def reset(self, name: str) -> None:
        """Put the starter back, and say where the student's version is."""
        backup = self.space.reset(name)
        self.tell(_("{file} is as new."), file=self.space.shown(name))
        if backup:
            kept = backup.relative_to(self.space.folder)
            self.tell(_("Your version is kept in {file}"), file=kept)


def drill_in_terminal(course: Course, wanted: str | None, seed: int | None) -> None:
    """Set one question after another. With nobody to answer, print just one."""
    masters, screen = drills_of(course, wanted), Screen(pause=True)
    with suppress(LeavingError):
        while True:
            drill = Drill(masters[most_needed(list(masters), history.notes("drill"), seed)], seed)
            screen.turn_page()
            screen.note(drill.title, "bold")
            screen.note(f"neuralkit drill {drill.master.name} --seed {drill.seed}\n", "dim")
            given = [Text(named(name, value)) for name, value in drill.given.items()]
            screen.note(f"{drill.statement}\n", "")
            screen.console.print(Columns(given, padding=(0, 3)), "")
            if not screen.pauses:
                for blank in drill.blanks:
                    screen.note(
                        "\n".join([*paragraph(blank.form, "# "), f"{blank.name} = ..."]), ""
                    )
                return
            _mark_drill(screen, drill)
            if is_quit(screen.read(_("Enter shows the worked solution, q quits"))):
                return
            screen.note("\n" + "\n".join(drill.solution()), "")
            if is_quit(screen.read(_("Enter sets another one, q quits"))):
                return
            seed = None


def _mark_drill(screen: Screen, drill: Drill) -> None:
    hints = list(drill.task.hints)
    screen.note(_("Type numbers with spaces between. ? gives a hint, Enter skips, q quits."), "dim")
    marked = drill.marked([_answer(screen, blank, hints) for blank in drill.blanks])
    history.note("drill", drill.master.name, marked["score"])
    screen.note(f"\n{marked['headline']}", "bold")
    if marked["score"] < 1:
        screen.note(_("Key: !wrong!, and (right, given an earlier slip)."), "dim")
    for blank, answer in zip(drill.blanks, marked["answers"], strict=True):
        styled = zip(
            answer["yours"], map(_ENTRY_STYLES.__getitem__, answer["entries"]), strict=True
        )
        numbers = [Text(form.format(text), style) for text, (style, form) in styled]
        screen.console.print(Text(" ").join([Text(f"{blank.name}:", "bold"), *numbers]))
        screen.note("\n".join(paragraph(answer["told"])), "")


def _answer(screen: Screen, blank: Blank, hints: list[Wording]) -> list[str]:
    """Ask for an answer, or for each row of a table, until it can be read."""
    for line in paragraph(blank.form, "# "):
        screen.note(line, "dim")
    typed: list[str] = []
    while len(typed) < blank.rows:
        row = f"[{len(typed)}]" * (blank.rows > 1)
        reply = screen.read_line(f"{blank.name}{row} = ").strip()
        if is_quit(reply):
            raise LeavingError
        try:
            if reply == "?":
                raise ValueError(
                    translated(hints.pop(0)) if hints else _("There are no more hints.")
                )
            blank.read([reply] * blank.rows)
            typed.append(reply)
        except ValueError as error:
            screen.note("\n".join(paragraph(str(error))))
    return typed
