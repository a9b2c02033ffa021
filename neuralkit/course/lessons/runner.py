"""Teaching a lesson in the terminal: prose, code, a prediction, the result, the figures."""

from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from rich.text import Text

from neuralkit.course.lessons import parsing, progress
from neuralkit.course.lessons.catalogue import Course, Lesson, split_name
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import things_to_try
from neuralkit.course.lessons.screen import LeavingError, Screen
from neuralkit.course.lessons.sitting import Sitting
from neuralkit.course.lessons.tinkering import GoingBackError, Tinkering, is_quit
from neuralkit.language import _, folded, speaking
from neuralkit.terminal import showing


def teach(
    course: Course,
    lesson: Lesson,
    language: str,
    folder: Path,
    *,
    pause: bool = True,
    step: str | None = None,
) -> dict[str, Any]:
    """Go through a lesson, saving its figures in `folder`, and return the script's variables.

    It opens at `step`, which is a number, a key or words of a heading, or else where it was left.
    """
    with _seated(lesson, language, folder, pause) as sitting:
        teacher = _Teacher(course, sitting)
        try:
            teacher.go_through(step)
        except LeavingError:
            teacher.say_goodbye()
        except KeyboardInterrupt:
            sitting.screen.note("")
            teacher.say_goodbye()
            raise
    return sitting.cells.values


def show_answers(lesson: Lesson, language: str, folder: Path, numbers: list[int]) -> None:
    """Print the worked answers to these things to try."""
    with _seated(lesson, language, folder, pause=False) as sitting:
        things = [sitting.thing_to_try(number) for number in numbers]
        sitting.wind_to(len(sitting.sections))
        for thing in things:
            sitting.show_answer(thing)


@contextmanager
def _seated(lesson: Lesson, language: str, folder: Path, pause: bool) -> Iterator[Sitting]:
    screen = Screen(pause)
    with (
        speaking(language),
        redirect_stdout(screen.stream),
        showing(console=screen.console, pace=float(screen.pauses), reraise=True),
    ):
        yield Sitting(lesson, language, folder, screen)


class _Teacher:
    """Takes a reader through the steps."""

    def __init__(self, course: Course, sitting: Sitting) -> None:
        self.course, self.sitting = course, sitting
        self.lesson, self.screen = sitting.lesson, sitting.screen
        self.ask = self.screen.wait = Tinkering(sitting).ask
        self.finished = False

    def go_through(self, first: str | None) -> None:
        sitting = self.sitting
        sitting.step = self._resumed_step() if first is None else self._step_called(first)
        sitting.wind_to(sitting.step - 1)
        title = self.lesson.heading()
        while True:
            try:
                self._teach_step(title)
                if sitting.step == len(sitting.sections):
                    return self._finish()
                self.screen.pause()
                sitting.step += 1
            except GoingBackError:
                sitting.step, sitting.notes = max(sitting.step - 1, 1), []
                sitting.wind_to(sitting.step - 1)
            title = ""

    def say_goodbye(self) -> None:
        if not self.finished:
            message = _("Stopped at step {step}. To go on: {command}")
            command = progress.command(f"lesson {self.lesson.number}", self.course)
            self.screen.note(message.format(step=self.sitting.step, command=command))

    def _resumed_step(self) -> int:
        """Offer to go on from where the reader stopped."""
        step = progress.stopped_at(self.lesson)
        if not self.screen.pauses or step <= 1:
            return 1
        self.sitting.step = step
        prompt = _("You stopped at step {step}. Enter goes on from there, r restarts")
        while reply := self.screen.read(prompt.format(step=step)):
            if is_quit(reply):
                raise LeavingError
            if reply.lower().startswith("r"):
                return 1
        return step

    def _step_called(self, name: str) -> int:
        steps, wanted = dict(enumerate(self.sitting.sections, start=1)), folded(name)
        found = [step for step, each in steps.items() if name in (str(step), each.key)]
        if not found and wanted and not wanted.isdigit():
            found = [step for step, each in steps.items() if wanted in folded(each.heading)]
        if len(found) == 1:
            return found[0]
        message = _("{name!r} does not name one step. The steps are:").format(name=name)
        raise ValueError("\n".join([message, *(f"{n:4}  {x.heading}" for n, x in steps.items())]))

    def _teach_step(self, title: str) -> None:
        sitting, screen = self.sitting, self.screen
        screen.turn_page()
        if screen.pauses and not self.finished:
            with suppress(OSError):  # said once, at the end
                progress.record(self.lesson, sitting.step, sitting.section.key)
        if title:
            screen.show(Text(title, style="bold"))
        screen.heading(sitting.section.heading, f"{sitting.step}/{len(sitting.sections)}")
        for block in sitting.section.blocks:
            self._present(block)
        sitting.tell_of_figures()

    def _present(self, block: parsing.Block) -> None:
        screen, fill = self.screen, self.sitting.cells.fill
        match block:
            case parsing.Paragraph(text):
                screen.show(screen.prose(fill(text)))
            case parsing.Source(name):
                file, source = library_source(name, self.sitting.language)
                screen.show(screen.code(source, _("In the library, {file}").format(file=file)))
            case parsing.CellRun(shown):
                if shown:
                    screen.show(screen.code(self.sitting.section.cell.code))
                    screen.pause(_("Enter runs it, ? shows what else, q quits"))
                self._run()
            case parsing.Prediction():
                self._predict(block)
            case parsing.Try(number, question):
                screen.show(screen.prose(f"{number}. {fill(question)}"))
            case parsing.LabLink(name, text):
                command = progress.command(f"lab {name}", Course((), ()))
                screen.show(screen.prose(f"{fill(text)} `{command}`"))
            case parsing.FurtherReading(works):
                items = "\n".join(f"- {work}" for work in works)
                screen.show(screen.prose(_("**Further reading**")), screen.prose(items))

    def _run(self) -> None:
        self.sitting.cells_run = self.sitting.step
        self.sitting.run(self.sitting.section.cell, self.sitting.section.key)

    def _predict(self, prediction: parsing.Prediction) -> None:
        sitting, screen, kind = self.sitting, self.screen, prediction.kind or AnswerKind("text")
        question = _("**Predict:**") + " " + sitting.cells.fill(prediction.question)
        code = [screen.code(sitting.section.cell.code)] if sitting.section.cell.code else []
        screen.show(*code, screen.prose(question))
        guess = self.ask(_("Type {wanted}, or just Enter").format(wanted=kind.hint()), kind)
        self._run()
        if guess:
            verdict = sitting.cells.mark(prediction, guess)
            said = Text(verdict.text, style="bold green" if verdict.right else "bold")
            screen.show(said, *([screen.prose(verdict.why)] if verdict.why else []))

    def _finish(self) -> None:
        screen, course, number = self.screen, self.course, self.lesson.number
        screen.make_room(5)
        self.finished = True
        try:
            progress.record(self.lesson, None)
        except OSError:
            message = _("Your progress could not be saved in {path}.")
            screen.note(message.format(path=progress.progress_folder()))

        def suggest(message: str, words: str) -> None:
            screen.note(message.format(command=progress.command(words, course), number=number))

        has_answers = any(each.answer for each in things_to_try(self.sitting.sections))
        if has_answers:
            suggest(_("A worked answer: {command}"), f"lesson {number} --answer 1")
        suggest(_("A copy to play with: {command} (or --notebook)"), f"lesson {number} --script")
        if course.exercises_of(self.lesson):
            message = _("Exercises: {command}, then in that folder: neuralkit check {number}")
            suggest(message, "init " + _("my-work"))
        for follows, name in map(split_name, course.projects):
            if follows == number:
                told = _("A project for your own library, in the same folder: mykit/{name}.py")
                screen.note(told.format(name=name))
        if following := course.after(self.lesson):
            suggest(_("Next: {command}"), f"lesson {following.number}")
        else:
            screen.note(_("That was the last lesson."))
        if has_answers:
            self.ask(_("Enter ends, p opens Python to try them, a 1 answers the first"))
