"""A lesson as a page. Its cells run now, so that it can be read at once and without Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from markupsafe import Markup
from matplotlib.figure import Figure

from neuralkit.course.lessons import Lesson, parsing, prose
from neuralkit.course.lessons.cells import mark_guess
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.parsing import Section, Try
from neuralkit.course.lessons.rehearsal import Settled, left_open, rehearse
from neuralkit.language import _, current_language
from neuralkit.plots import plot_scene, to_svg
from neuralkit.site.browser.transcript import Piece, recording
from neuralkit.site.pages import Site
from neuralkit.site.workbook import ExerciseCard


@dataclass(frozen=True)
class Picture:
    """A figure's file, with its size in pixels."""

    address: str
    width: int
    height: int
    description: str


@dataclass(frozen=True)
class Output:
    """What one cell showed."""

    pieces: list[dict[str, Any]]  # each has its "kind"
    figures: list[Picture]  # of a lesson that uses matplotlib itself


@dataclass(frozen=True)
class Chapter:
    """A lesson that has been taken, ready for its page and for the contents."""

    lesson: Lesson
    title: str
    steps: list[Section]
    outputs: dict[str, Output]  # by a step's key, or by a name such as answer-1 or figure-turn

    @property
    def thumbnail(self) -> Picture | None:
        """The first figure, or else the first film's poster."""
        outputs = self.outputs.values()
        drawn = [piece for output in outputs for piece in output.pieces if "poster" in piece]
        drawn.sort(key=lambda piece: piece["frames"] > 1)
        others = [figure for output in outputs for figure in output.figures]
        return next(iter(others + [piece["poster"] for piece in drawn]), None)


def take_lesson(site: Site, lesson: Lesson) -> Chapter:
    """Run a lesson in the current language, and write its figures and films."""
    language, outputs = current_language.get(), {}

    @contextmanager
    def stage(step: Section | parsing.Figure | Try) -> Iterator[None]:
        with recording() as transcript:
            yield
        if isinstance(step, Try):
            name, about = f"answer-{step.number}", step.question
        elif isinstance(step, parsing.Figure):
            name, about = f"figure-{step.name}", step.text
        else:
            name, about = step.key, step.heading
        stem = f"{language}/figures/{lesson.number}-" + re.sub(r"[^\w-]", "_", name)
        figures = _write_open_figures(site, stem, about)
        shown = enumerate(transcript.shown())
        pieces = [write_piece(site, piece, f"{stem}-run-{n}", about) for n, piece in shown]
        outputs[name] = Output(pieces, figures)

    return Chapter(lesson, lesson.title(language), rehearse(lesson, language, stage), outputs)


def write_chapter(site: Site, chapter: Chapter, exercises: list[ExerciseCard]) -> None:
    """Write a lesson's page, which ends with its exercises and the lessons on either side."""
    address = f"{current_language.get()}/lesson-{chapter.lesson.number}.html"
    site.page(address, "lesson.html", chapter=chapter, exercises=exercises, marking=_marking)


def write_figure(site: Site, address: str, figure: Figure, description: str) -> Picture:
    """Write a figure as SVG."""
    svg = to_svg(figure)
    points = re.findall(r'(?:width|height)="([\d.]+)pt"', svg)[:2]
    width, height = (round(float(size) * 1.5) for size in points)
    return Picture(site.write(address, svg), width, height, description)


def write_piece(site: Site, piece: Piece, stem: str, about: str) -> dict[str, Any]:
    """Return a piece for its page. Scenes go to a file, with the last as a poster."""
    if not piece.scenes:
        return {"kind": piece.kind, "html": Markup(piece.content())}
    last = piece.scenes[-1]
    titles = "; ".join(filter(None, (last.title, *(panel.title for panel in last.panels))))
    return {
        "kind": piece.kind,
        "poster": write_figure(site, f"{stem}.svg", plot_scene(last), titles or about),
        "address": site.write(f"{stem}.json", piece.content()),
        "frames": len(piece.scenes),
    }


def _write_open_figures(site: Site, stem: str, about: str) -> list[Picture]:
    pictures = []
    for place, figure in enumerate(left_open()):
        description = "; ".join(filter(None, (ax.get_title() for ax in figure.axes))) or about
        pictures.append(write_figure(site, f"{stem}-{place}.svg", figure, description))
    return pictures


def _marking(prediction: Settled) -> dict[str, Any]:
    """Return what marks a guess. A choice is marked now, so that it needs no Python later."""
    kind = prediction.kind or AnswerKind("text")
    whys = [(str(prose.phrase(why.text)), why.guess) for why in prediction.whys]
    marking = asdict(prediction) | {"kind": asdict(kind), "whys": whys}
    choices = [_("yes"), _("no")] if kind.name == "yes/no" else list(kind.choices.values())
    guesses = map(", ".join, combinations(choices, kind.count))
    verdicts = {guess: mark_guess(marking, guess) for guess in guesses}
    return marking | {"verdicts": verdicts, "hint": kind.hint(), "choices": choices}
