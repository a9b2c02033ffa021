"""The controls of live figures and labs, as data that a terminal or a page can lay out.

Sliders and choices stand beside a picture. Handles, pixels and picks are worked in the picture
itself, in the panel that they name. Labels come translated.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array
from neuralkit.scenes.arithmetic import number


@dataclass(frozen=True, eq=False)
class Control:
    """What every control has: a label for the reader, and a name for the code."""

    label: str
    _: KW_ONLY
    name: str = ""
    restarts: bool = False  # whether a change begins a lab's run again
    shown: bool = True


@dataclass(frozen=True, eq=False)
class Slider(Control):
    """Any number from the first stop to the last, or to `most`. It is whole if all of them are."""

    default: float
    stops: Sequence[float] | Array  # where the slider or an arrow key stops, from low to high
    _: KW_ONLY
    most: float | None = None

    def checked(self, value: Any) -> float:
        low, high = self.stops[0], self.most or self.stops[-1]
        is_whole = all(isinstance(each, Integral) for each in (self.default, *self.stops))
        kind = int if is_whole else float
        try:
            given = float(value)
        except (TypeError, ValueError, OverflowError):
            given = math.nan
        if low <= given <= high and kind(given) == given:
            return kind(given)
        raise refusal(self.name, f"{low} … {high}", value)

    def stop(self, value: float) -> int:
        """Return the index of the stop nearest to a value."""
        return int(np.argmin(abs(np.asarray(self.stops) - value)))

    def beside(self, value: float, by: int) -> float:
        """Return the stop above or below the nearest one, so that a falling value can be raised."""
        return self.checked(self.stops[min(max(self.stop(value) + by, 0), len(self.stops) - 1)])

    def describe(self, value: float) -> dict[str, Any]:
        slider = {"stops": np.asarray(self.stops).tolist(), "stop": self.stop(value)}
        # Rounded, since a range of floats passes through 2e-16 in place of 0.
        return {"type": "number", "value": value, "text": number(round(value, 12), 3), **slider}


@dataclass(frozen=True, eq=False)
class Choice(Control):
    """One of some words. A mapping gives each word a label of its own."""

    default: str
    options: Sequence[str] | Mapping[str, str]

    def checked(self, value: object) -> str:
        if isinstance(value, str) and value in self.options:
            return value
        raise refusal(self.name, ", ".join(self.options), value)

    def beside(self, value: str, by: int) -> str:
        """Return the next or the previous word, going round."""
        words = list(self.options)
        return words[(words.index(value) + by) % len(words)]

    def describe(self, value: str) -> dict[str, Any]:
        labels = self.options if isinstance(self.options, Mapping) else {}
        options = [{"value": word, "label": labels.get(word, word)} for word in self.options]
        text = labels.get(value, value)
        return {"type": "choice", "value": value, "text": text, "options": options}


@dataclass(frozen=True, eq=False)
class Handle(Control):
    """A point (x, y) to drag over a plane, or an (n, 2) table of them."""

    default: ArrayLike
    panel: int = 0

    def checked(self, value: Any) -> Array:
        points = np.array(value, dtype=float)
        if points.shape == np.shape(self.default) and points.shape[-1:] == (2,):
            return points
        raise refusal(self.name, "(x, y)", value)


@dataclass(frozen=True, eq=False)
class Pixels(Control):
    """A pattern of 0 and 1, or of -1 and 1. A press flips a cell of its picture or grid."""

    default: ArrayLike
    panel: int = 0

    def checked(self, value: Any) -> Array:
        return np.array(value, dtype=int).reshape(np.shape(self.default))

    def flipped(self, value: Array, cell: int) -> Array:
        """Return the pattern with one cell turned over, counting along its rows."""
        pattern, off = value.copy(), min(np.min(np.asarray(self.default)), 0)
        if cell < pattern.size:
            pattern.flat[cell] = off if pattern.flat[cell] == 1 else 1
        return pattern


@dataclass(frozen=True, eq=False)
class Pick(Control):
    """The number of what is pointed at: a unit among tiles, a picture, or a row of a grid."""

    default: int
    panel: int = 0

    def checked(self, value: Any) -> int:
        return int(value)


@dataclass(frozen=True)
class Action:
    """A button, with the key that presses it. It calls the method of the same name."""

    name: str
    label: str
    key: str


Setting: TypeAlias = Slider | Choice


def refusal(name: str, allowed: str, value: object) -> ValueError:
    """Return the error for a value that a control does not take."""
    problem = _("{name} takes {allowed}; got {value!r}.")
    return ValueError(problem.format(name=name, allowed=allowed, value=str(value)[:40]))
