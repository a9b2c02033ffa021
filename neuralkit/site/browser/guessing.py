"""Marking a guess at a prediction whose values are written in, without running the lesson."""

from dataclasses import asdict
from typing import Any

import numpy as np

from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.parsing import Prediction, Why
from neuralkit.language import _, current_language


def mark_guess(prediction: dict[str, Any], guess: str) -> dict[str, Any]:
    """Mark a guess at a settled prediction, or ask again if it is of the wrong kind."""
    kind = AnswerKind(**prediction["kind"])
    if not kind.accepts(guess):
        return {"again": _("Type {wanted}.").format(wanted=kind.hint())}
    whys = [Why(*why) for why in prediction["whys"]]
    cells = Cells(current_language.get(), {"inf": np.inf, "nan": np.nan})
    return asdict(cells.mark(Prediction("", prediction["answer"], kind, whys), guess))
