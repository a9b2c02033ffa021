"""Running a lesson's cells, quoting their values in the prose, and marking a guess."""

import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from neuralkit.course.lessons.guesses import kind_of
from neuralkit.course.lessons.parsing import Cell, Prediction, Try
from neuralkit.language import _, speaking

_QUOTE = re.compile(r"\{\{(.+?)(?::([-+]?\.?\d+[f%ge]))?\}\}", re.DOTALL)


@dataclass(frozen=True)
class MarkedGuess:
    """What the reader is told about a guess."""

    right: bool
    text: str
    why: str = ""  # Markdown


class Cells:
    """The variables of one lesson as its cells run, starting from any that are given."""

    def __init__(self, language: str, values: dict[str, Any] | None = None) -> None:
        self.language = language
        self.values: dict[str, Any] = {"__name__": "__main__", **(values or {})}

    def run(self, cell: Cell) -> None:
        """Run a cell. A traceback gives the file's own line numbers."""
        with speaking(self.language):
            exec(compile("\n" * cell.line + cell.code, cell.file, "exec"), self.values)

    def evaluate(self, expression: str) -> Any:
        """Return the value of an expression in the script's variables."""
        with speaking(self.language):
            return eval(f"({expression})", self.values)

    def fill(self, text: str) -> str:
        """Return prose with each {{expression}} or {{expression:.2f}} replaced by its value."""
        with speaking(self.language):
            return _QUOTE.sub(lambda found: _written(self.evaluate(found[1]), found[2]), text)

    def work_out(self, thing: Try) -> list[str]:
        """Run the code of a worked answer, after the whole lesson, and return its paragraphs."""
        aside = Cells(self.language, self.values)  # so that its names do not reach the next one
        aside.run(thing.cell)
        return [aside.fill(paragraph) for paragraph in thing.answer]

    def answer(self, prediction: Prediction) -> str:
        """Return the answer to a prediction, in words, once its cell has run."""
        value = self.evaluate(prediction.answer)
        kind = prediction.kind or kind_of(value)
        if kind.name == "choice":
            return ", ".join(kind.choices.get(each, each) for each in kind.values_in(value))
        with speaking(self.language):
            return _written(value, ".0%" if kind.name == "percent" else None)

    def mark(self, prediction: Prediction, guess: str) -> MarkedGuess:
        """Mark a guess, once the prediction's cell has run."""
        said = guess.rstrip(".!?")
        with speaking(self.language):
            if not prediction.answer:
                return MarkedGuess(False, _("You said {guess}.").format(guess=said))
            value, answer = self.evaluate(prediction.answer), self.answer(prediction)
            kind = prediction.kind or kind_of(value)
            if kind.matches(guess, value):
                praise = _("You said {guess}. Right!")
                if kind.name == "estimate":
                    praise = _("You said {guess}. Near enough: it is {answer}.")
                return MarkedGuess(True, praise.format(guess=said, answer=answer))

            whys = (
                why.text
                for why in prediction.whys
                if not why.guess or kind.matches(guess, self.evaluate(why.guess))
            )
            text = _("You said {guess}; the answer is {answer}.").format(guess=said, answer=answer)
            return MarkedGuess(False, text, self.fill(next(whys, "")))


def _written(value: Any, form: str | None) -> str:
    """Return a value as the prose writes it: 3 for 3.0, (1, -1) for a vector, yes for True."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"({', '.join(_written(each, form) for each in value)})"
    if isinstance(value, bool | np.bool_):
        return _("yes") if value else _("no")
    if form:
        return format(value, form)
    if isinstance(value, Real):
        return np.format_float_positional(round(float(value), 4) + 0.0, trim="-")
    return str(value)
