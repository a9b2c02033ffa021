"""A lesson's lecture view: one idea to a screen, with the prose as the speaker's notes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from neuralkit.course.lessons import parsing
from neuralkit.course.lessons.parsing import Block, Cell, Paragraph, Section
from neuralkit.language import current_language
from neuralkit.site.book import Chapter
from neuralkit.site.pages import Site

_DISPLAYED = "    ", "$$", "|", "![", "- ", "1. "  # how a formula, table, picture or list starts


@dataclass
class Slide:
    """What is on one screen. The formulas that lead up to a question share its screen."""

    section: Section
    formulas: list[Paragraph] = field(default_factory=list)
    subject: Block | None = None
    notes: list[str] = field(default_factory=list)


def slides_of(section: Section, is_silent: bool) -> Iterator[Slide]:
    """Yield a step's slides. `is_silent` says that its own cell shows nothing."""
    slide, last = Slide(section), None
    for block in section.blocks:
        match block:
            case Paragraph(text) if text.startswith(_DISPLAYED):
                slide.formulas.append(block)
            case Paragraph(text):
                # Words that follow a screen explain it, until something new is put up.
                (last if last and not slide.formulas else slide).notes.append(text)
            case parsing.CellRun() if is_silent:
                continue
            case parsing.Signpost():
                continue
            case _:
                if slide.formulas and not isinstance(block, parsing.Prediction):
                    yield slide
                    slide = Slide(section)
                slide.subject = block
                yield slide
                slide, last = Slide(section), slide
    if slide.formulas or not last:
        yield slide


def write_slides(site: Site, chapter: Chapter) -> None:
    """Write the page, with the cells that its live figures need."""
    slides: list[Slide] = []
    cells: dict[Cell, int] = {}  # each with its step's number
    for number, section in enumerate(chapter.steps, start=1):
        slides += slides_of(section, is_silent=not chapter.outputs[section.key])
        cells |= dict.fromkeys(section.cells, number)
    address = f"{current_language.get()}/slides-{chapter.lesson.number}.html"
    site.page(address, "slides.html", chapter=chapter, slides=slides, cells=cells)
