"""One reader's place in one lesson: its variables, its figures, and its worked answers."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import pyplot

from neuralkit.atomic import save_beside
from neuralkit.course.lessons.catalogue import Lesson
from neuralkit.course.lessons.offstage import caught_up
from neuralkit.course.lessons.parsing import Cell, Section, Try, read_sections, things_to_try
from neuralkit.course.lessons.screen import Screen
from neuralkit.language import _
from neuralkit.plots import save_figure


class Sitting:
    """What the runner and the reader's commands both work on."""

    def __init__(self, lesson: Lesson, language: str, folder: Path, screen: Screen) -> None:
        self.lesson, self.language, self.folder, self.screen = lesson, language, folder, screen
        self.sections = read_sections(lesson, language)
        self.step = 1
        self.cells_run = 0
        self.cells = caught_up([], language)
        self.figures: list[Path] = []  # the latest to be saved
        self.notes: list[str] = []  # where they went, until the reader is told

    @property
    def section(self) -> Section:
        return self.sections[self.step - 1]

    def wind_to(self, cells_run: int) -> None:
        """Make the variables what the lesson's first cells leave, whatever they are now."""
        self.cells_run = cells_run
        self.cells = caught_up(self.sections[:cells_run], self.language)

    def run(self, cell: Cell, label: str) -> None:
        """Run a cell in view, and save the figures that it draws."""
        with self._in_view(label):
            self.cells.run(cell)

    @contextmanager
    def _in_view(self, label: str) -> Iterator[None]:
        lines = self.screen.stream.lines
        yield
        self.save_figures(label)
        if self.screen.stream.lines > lines:
            self.screen.end_output()

    def save_figures(self, label: str) -> None:
        """Save and close the open figures, noting where each went, or why not."""
        prefix = self.lesson.script.stem.partition("_")[0]
        name, paths = f"{prefix}_{label}_{self.language}.png", []
        for number in pyplot.get_fignums():
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    save_figure(pyplot.figure(number), draft := Path(scratch, name))
                    paths.append(save_beside(draft.read_bytes(), self.folder / name))
                self.notes.append(_("Figure: {path}").format(path=paths[-1]))
            except OSError as error:
                message = _(
                    "The figure could not be saved in {folder}: {reason}. "
                    "Choose a folder with --out."
                )
                self.notes.append(message.format(folder=self.folder, reason=error.strerror))
        pyplot.close("all")
        self.figures = paths or self.figures

    def tell_of_figures(self) -> None:
        notes, self.notes = self.notes, []
        if notes:
            self.screen.make_room(len(notes))
            self.screen.note("\n".join(notes) + "\n")

    def thing_to_try(self, number: int) -> Try:
        """Return a thing to try that has a worked answer."""
        answered = {each.number: each for each in things_to_try(self.sections) if each.answer}
        if number not in answered:
            message = _("There is no worked answer {number}. This lesson has: {numbers}.")
            numbers = ", ".join(map(str, answered)) or _("none")
            raise ValueError(message.format(number=number, numbers=numbers))
        return answered[number]

    def show_answer(self, thing: Try) -> None:
        """Show a worked answer: the question, the code, what that prints, and the lesson of it."""
        screen, cells = self.screen, self.cells
        if self.cells_run < len(self.sections):
            cells = caught_up(self.sections, self.language)
        screen.show(screen.prose(f"**{thing.number}.** {cells.fill(thing.question)}"))
        if thing.cell.code:
            screen.show(screen.code(thing.cell.code))
        with self._in_view(f"answer_{thing.number}"):
            paragraphs = cells.work_out(thing)
        for paragraph in paragraphs:
            screen.show(screen.prose(paragraph))
        self.tell_of_figures()
