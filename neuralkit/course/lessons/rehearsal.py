"""Taking a whole lesson with no reader, for its notebook, its page, or its author's check."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np

from neuralkit.course.lessons import parsing
from neuralkit.course.lessons.catalogue import Lesson
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.guesses import kind_of
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import Block, Prediction, Section, Try, Why, read_sections
from neuralkit.course.tracebacks import described, last_line
from neuralkit.language import _

# Given the step or the thing to try whose cell is about to run, it deals with what that shows.
Stage = Callable[[Section | Try], AbstractContextManager[object]]


@dataclass(frozen=True)
class Settled(Prediction):
    """A prediction whose cell has run. Its expressions are plain values, and need no lesson."""

    in_words: str = ""  # the answer


def rehearse(lesson: Lesson, language: str, stage: Stage) -> list[Section]:
    """Run a lesson and its worked answers. Return its steps, with every quoted value written in.

    Whatever goes wrong is a ValueError that says where.
    """
    sections, cells = read_sections(lesson, language), Cells(language)
    try:
        for section in sections:
            section.blocks[:] = [_played(block, section, cells, stage) for block in section.blocks]
        for section in sections:  # worked answers start from the end of the lesson
            for thing in parsing.things_to_try([section]):
                with stage(thing):
                    thing.answer[:] = cells.work_out(thing)
    except (Exception, SystemExit) as error:
        line = last_line(error, lambda file: file in (str(lesson.script), str(lesson.answers)))
        place = f"{line[0]}:{line[1]}" if line else section.key
        raise ValueError(f"{lesson.prose(language)}: {place}: {described(error)}") from error
    return sections


def _played(block: Block, section: Section, cells: Cells, stage: Stage) -> Block:
    match block:
        case parsing.Paragraph(text, latex):
            return parsing.Paragraph(cells.fill(text), cells.fill(latex))
        case parsing.LabLink(name, text):
            return parsing.LabLink(name, cells.fill(text))
        case Try(question=question):
            return replace(block, question=cells.fill(question))
        case parsing.Source(name):
            library_source(name, cells.language)  # so that a wrong name is told with its place
        case parsing.CellRun():
            with stage(section):
                cells.run(section.cell)
        case Prediction(question):
            question = cells.fill(question)
            with stage(section):
                cells.run(section.cell)
            return _settled(block, question, cells)
    return block


def _settled(prediction: Prediction, question: str, cells: Cells) -> Settled:
    def literal(expression: str) -> str:
        return expression and repr(np.asarray(cells.evaluate(expression)).tolist())

    whys = [Why(cells.fill(why.text), literal(why.guess)) for why in prediction.whys]
    if not prediction.answer:
        return Settled(question, "", prediction.kind, whys)
    in_words = cells.answer(prediction)
    if not cells.mark(prediction, in_words).right:
        message = _("The answer, {answer}, is not of the kind that is declared.")
        raise ValueError(message.format(answer=in_words))
    kind = prediction.kind or kind_of(cells.evaluate(prediction.answer))
    return Settled(question, literal(prediction.answer), kind, whys, in_words)
