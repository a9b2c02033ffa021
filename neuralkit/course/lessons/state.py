"""One reader's place in one lesson: its variables, its figures, and its worked answers."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neuralkit.atomic import save_beside
from neuralkit.course.lessons.catalogue import Lesson
from neuralkit.course.lessons.parsing import Cell, Section, Try, read_sections, things_to_try
from neuralkit.course.lessons.rehearsal import caught_up, left_open
from neuralkit.course.lessons.screen import Screen
from neuralkit.language import _
from neuralkit.scenes import LiveFigure, Scene
from neuralkit.terminal import can_animate
from neuralkit.terminal.figures import painted, play


class LessonState:
    """What the runner and the reader's commands both work on."""

    def __init__(self, lesson: Lesson, language: str, folder: Path, screen: Screen) -> None:
        self.lesson, self.language, self.folder, self.screen = lesson, language, folder, screen
        self.sections = read_sections(lesson, language)
        self.step = 1
        self.run_so_far: list[Cell] = []
        self.cells = caught_up([], language)
        self.invitation = ""  # what the prose asks the reader to do with the next live figure
        self.live_figure: LiveFigure | None = None  # the latest figure, if it was a live one
        self.unsaved: list[Scene] = []
        self.figures: list[Path] = []  # the latest to be saved
        self.notes: list[str] = []  # where they went, until the reader is told

    @property
    def section(self) -> Section:
        return self.sections[self.step - 1]

    def cells_of(self, steps: int) -> list[Cell]:
        """Return the cells of the lesson's first steps."""
        return [cell for section in self.sections[:steps] for cell in section.cells]

    def wind_to(self, cells: list[Cell]) -> None:
        """Make the variables what these cells leave, whatever they are now."""
        self.run_so_far, self.cells = cells, caught_up(cells, self.language)

    def run(self, cell: Cell, label: str) -> None:
        """Run a cell in view, and save the figures that it draws."""
        self.run_so_far.append(cell)
        with self._in_view(label):
            self.cells.run(cell)

    def show_figure(self, figure: Scene | LiveFigure) -> None:
        """Show what a cell draws. A live figure takes the screen, once the prose has been read."""
        screen, self.live_figure = self.screen, None
        if isinstance(figure, LiveFigure) and screen.pauses and can_animate(screen.console):
            figure.invitation, self.live_figure = self.invitation, figure
            if screen.stream.lines:
                screen.read(_("Enter opens the figure"))
            play(figure)
            return
        scene = figure.scene() if isinstance(figure, LiveFigure) else figure
        canvas = painted(scene, screen.console)
        if screen.stream.lines and screen.is_too_full_for(canvas.height):
            screen.read(_("Enter shows the figure"))
        screen.console.print(canvas, end="")
        self.unsaved.append(scene)

    @contextmanager
    def _in_view(self, label: str) -> Iterator[None]:
        written = self.screen.stream.total
        yield
        self.save_figures(label)
        if self.screen.stream.total > written:
            self.screen.end_output()

    def save_figures(self, label: str) -> None:
        """Save the figures drawn since the last time, noting where each went, or why not."""
        scenes, others, self.unsaved = self.unsaved, left_open(), []
        if not scenes and not others:
            return
        from neuralkit.plots import plot_scene, save_figure  # matplotlib is slow to import

        prefix = self.lesson.script.stem.partition("_")[0]
        name, paths = f"{prefix}_{label}_{self.language}.png", []
        for figure in (*map(plot_scene, scenes), *others):
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    save_figure(figure, draft := Path(scratch, name))
                    paths.append(save_beside(draft.read_bytes(), self.folder / name))
                self.notes.append(_("Figure: {path}").format(path=paths[-1]))
            except OSError as error:
                message = _(
                    "The figure could not be saved in {folder}: {reason}. "
                    "Choose a folder with --out."
                )
                self.notes.append(message.format(folder=self.folder, reason=error.strerror))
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
        if self.run_so_far != (whole := self.cells_of(len(self.sections))):
            cells = caught_up(whole, self.language)
        screen.show(screen.prose(f"**{thing.number}.** {cells.fill(thing.question)}"))
        if thing.cell.code:
            screen.show(screen.code(thing.cell.code))
        with self._in_view(f"answer_{thing.number}"):
            paragraphs = cells.work_out(thing)
        for paragraph in paragraphs:
            screen.show(screen.prose(paragraph))
        self.tell_of_figures()
