"""A lesson as a page. Its cells run now, so that it can be read at once and without Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from markupsafe import Markup
from matplotlib.figure import Figure

from neuralkit.course.lessons import Lesson, parsing, prose
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.parsing import Section, Try
from neuralkit.course.lessons.rehearsal import left_open, rehearse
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
class Chapter:
    """A lesson that has been taken, ready for its page and for the contents."""

    lesson: Lesson
    title: str
    steps: list[Section]
    # The pieces that each cell showed, by a step's key or a name such as answer-1 or figure-turn.
    outputs: dict[str, list[dict[str, Any]]]

    @property
    def thumbnail(self) -> Picture | None:
        """The first figure, or else the first film's poster."""
        drawn = [piece for output in self.outputs.values() for piece in output if "poster" in piece]
        return min(drawn, key=lambda piece: piece["frames"] > 1)["poster"] if drawn else None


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
        shown = enumerate(transcript.shown())
        outputs[name] = [write_piece(site, piece, f"{stem}-run-{n}", about) for n, piece in shown]
        for n, figure in enumerate(left_open()):  # of a lesson that uses matplotlib itself
            titles = "; ".join(filter(None, (ax.get_title() for ax in figure.axes)))
            poster = write_figure(site, f"{stem}-{n}.svg", figure, titles or about)
            outputs[name].append({"kind": "figure", "poster": poster, "frames": 1})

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


def _marking(prediction: parsing.Prediction) -> dict[str, Any]:
    """Return what prediction.js needs to mark a guess with no Python."""
    kind = prediction.kind or AnswerKind("text")
    whys = [asdict(why) | {"text": str(prose.phrase(why.text))} for why in prediction.whys]
    choices = [_("yes"), _("no")] if kind.name == "yes/no" else list(kind.choices.values())
    more = {"kind": asdict(kind), "whys": whys, "hint": kind.hint(), "choices": choices}
    return asdict(prediction) | more
