"""Teaching a lesson in the terminal: prose, code, a prediction, the result, the figures."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from rich.text import Text

from neuralkit import history
from neuralkit.course.lessons import parsing, progress
from neuralkit.course.lessons.catalogue import Course, Lesson, split_name
from neuralkit.course.lessons.formulas import without_latex
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import things_to_try
from neuralkit.course.lessons.prompt import GoingBackError, Prompt, is_quit
from neuralkit.course.lessons.screen import LeavingError, Screen
from neuralkit.course.lessons.state import LessonState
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
    with _opened(lesson, language, folder, pause) as state:
        teacher = _Teacher(course, state)
        try:
            teacher.go_through(step)
        except LeavingError:
            teacher.say_goodbye()
        except KeyboardInterrupt:
            state.screen.note("")
            teacher.say_goodbye()
            raise
    return state.cells.values


def show_answers(lesson: Lesson, language: str, folder: Path, numbers: list[int]) -> None:
    """Print the worked answers to these things to try."""
    with _opened(lesson, language, folder, pause=False) as state:
        things = [state.thing_to_try(number) for number in numbers]
        state.wind_to(state.cells_of(len(state.sections)))
        for thing in things:
            state.show_answer(thing)


@contextmanager
def _opened(lesson: Lesson, language: str, folder: Path, pause: bool) -> Iterator[LessonState]:
    screen = Screen(pause)
    state = LessonState(lesson, language, folder, screen)
    display = {"console": screen.console, "figures": state.show_figure}
    with (
        speaking(language),
        redirect_stdout(screen.stream),
        showing(**display, pace=float(screen.pauses), reraise=True),
    ):
        yield state


class _Teacher:
    """Takes a reader through the steps."""

    def __init__(self, course: Course, state: LessonState) -> None:
        self.course, self.state = course, state
        self.lesson, self.screen = state.lesson, state.screen
        self.ask = self.screen.wait = Prompt(state).ask
        self.finished = False

    def go_through(self, first: str | None) -> None:
        state = self.state
        state.step = self._resumed_step() if first is None else self._step_called(first)
        state.wind_to(state.cells_of(state.step - 1))
        title = self.lesson.heading()
        while True:
            try:
                self._teach_step(title)
                if state.step == len(state.sections):
                    return self._finish()
                self.screen.pause()
                state.step += 1
            except GoingBackError:
                state.step, state.notes = max(state.step - 1, 1), []
                state.wind_to(state.cells_of(state.step - 1))
            title = ""

    def say_goodbye(self) -> None:
        if not self.finished:
            message = _("Stopped at step {step}. To go on: {command}")
            command = progress.command(f"lesson {self.lesson.number}", self.course)
            self.screen.note(message.format(step=self.state.step, command=command))

    def _resumed_step(self) -> int:
        """Offer to go on from where the reader stopped."""
        step = progress.stopped_at(self.lesson)
        if not self.screen.pauses or step <= 1:
            return 1
        self.state.step = step
        prompt = _("You stopped at step {step}. Enter goes on from there, r restarts")
        while reply := self.screen.read(prompt.format(step=step)):
            if is_quit(reply):
                raise LeavingError
            if reply.lower().startswith("r"):
                return 1
        return step

    def _step_called(self, name: str) -> int:
        steps, wanted = dict(enumerate(self.state.sections, start=1)), folded(name)
        found = [step for step, each in steps.items() if name in (str(step), each.key)]
        if not found and wanted and not wanted.isdigit():
            found = [step for step, each in steps.items() if wanted in folded(each.heading)]
        if len(found) == 1:
            return found[0]
        message = _("{name!r} does not name one step. The steps are:").format(name=name)
        raise ValueError("\n".join([message, *(f"{n:4}  {x.heading}" for n, x in steps.items())]))

    def _teach_step(self, title: str) -> None:
        state, screen = self.state, self.screen
        screen.turn_page()
        if screen.pauses and not self.finished:
            with suppress(OSError):  # said once, at the end
                progress.record(self.lesson, state.step, state.section.key)
        if title:
            screen.show(Text(title, style="bold"))
        screen.heading(state.section.heading, f"{state.step}/{len(state.sections)}")
        for block in state.section.blocks:
            self._present(block)
        state.tell_of_figures()

    def _present(self, block: parsing.Block) -> None:
        state, screen, fill = self.state, self.screen, self.state.cells.fill
        match block:
            case parsing.Paragraph(text):
                screen.show(screen.prose(fill(text)))
            case parsing.Source(name):
                file, source = library_source(name, state.language)
                screen.show(screen.code(source, _("In the library, {file}").format(file=file)))
            case parsing.CellRun(shown):
                if shown:
                    screen.show(screen.code(state.section.cell.code))
                    screen.pause(_("Enter runs it, ? shows what else, q quits"))
                state.run(state.section.cell, state.section.key)
            case parsing.Figure(name, text, cell):
                if text := fill(text):
                    screen.show(screen.prose(text))
                state.invitation = re.sub(r"[*`]", "", without_latex(text))
                state.run(cell, name)
                state.invitation = ""
            case parsing.Prediction():
                self._predict(block)
            case parsing.Try(number, question):
                screen.show(screen.prose(f"{number}. {fill(question)}"))
            case parsing.LabLink(name, text):
                command = progress.command(f"lab {name}", Course((), ()))
                screen.show(screen.prose(f"{fill(text)} `{command}`"))
            case parsing.Signpost():
                screen.show(screen.prose(block.markdown()))

    def _predict(self, prediction: parsing.Prediction) -> None:
        state, screen, kind = self.state, self.screen, prediction.kind or AnswerKind("text")
        question = _("**Predict:**") + " " + state.cells.fill(prediction.question)
        code = [screen.code(state.section.cell.code)] if state.section.cell.code else []
        screen.show(*code, screen.prose(question))
        guess = self.ask(_("Type {wanted}, or just Enter").format(wanted=kind.hint()), kind)
        state.run(state.section.cell, state.section.key)
        if guess:
            verdict = state.cells.mark(prediction, guess)
            if prediction.answer:
                name = f"{progress.stored_name(self.lesson)}/{state.section.key}"
                history.note("prediction", name, verdict.right)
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

        has_answers = any(each.answer for each in things_to_try(self.state.sections))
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
        if trips := course.side_trips(self.lesson):
            screen.note(_("Side trips:"))
        for trip in trips:
            command = progress.command(f"lesson {trip.number:<3}", course)
            screen.note(f"  {command} {trip.title(self.state.language)}")
        if following := course.after(self.lesson):
            suggest(_("Next: {command}"), f"lesson {following.number}")
        else:
            screen.note(_("That was the last lesson."))
        if has_answers:
            self.ask(_("Enter ends, p opens Python to try them, a 1 answers the first"))
