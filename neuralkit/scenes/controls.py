"""Controls, and live figures: functions from controls to a scene. A lab also runs in time.

Sliders and choices stand beside a picture. Handles, pixels and picks are worked in the picture
itself, in the panel that they name. Labels come translated.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array
from neuralkit.scenes import shapes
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
AnyControl: TypeAlias = Slider | Choice | Handle | Pixels | Pick


def refusal(name: str, allowed: str, value: object) -> ValueError:
    """Return the error for a value that a control does not take."""
    problem = _("{name} takes {allowed}; got {value!r}.")
    return ValueError(problem.format(name=name, allowed=allowed, value=str(value)[:40]))


def live(**controls: AnyControl) -> Callable[[Callable[..., Any]], "LiveFigure"]:
    """Make a live figure of a function, given a control for each of its arguments.

    The function returns a scene, or a panel, or several panels and captions.

    >>> from neuralkit.scenes import Plane, Points, Slider, live
    >>> @live(x=Slider("x", 2, range(6)))
    ... def square(x):
    ...     return Plane([Points([[x, x**2]])]), f"{x} squared is {x**2}"
    >>> square(x=3).captions
    ('3 squared is 9',)
    """
    return lambda function: LiveFigure(function, controls)


class LiveFigure:
    """A function and its controls. Call it for a scene; a display calls `set` and `pointer`."""

    def __init__(self, function: Callable[..., Any], controls: dict[str, AnyControl]) -> None:
        self.function = function
        self.controls = {name: replace(control, name=name) for name, control in controls.items()}
        self.invitation = ""  # what the reader is asked to do
        self.held: tuple[str, int] | None = None  # the handle under a held pointer, and its row
        self.reset()

    def __call__(self, **values: Any) -> shapes.Scene:
        """Return the scene for these values. The other controls are at their defaults."""
        defaults = {name: control.default for name, control in self.controls.items()}
        values = defaults | values
        given = {name: self._control(name).checked(value) for name, value in values.items()}
        drawn = self.function(**given)
        laid = shapes.scene(*drawn) if isinstance(drawn, tuple | list) else shapes.scene(drawn)
        for name, control in self.touched_in():
            bare = laid.panels[control.panel]
            marked = _marked(bare, control, control.checked(values[name]))
            columns = [[marked if each is bare else each for each in c] for c in laid.columns]
            laid = replace(laid, columns=tuple(map(tuple, columns)))
        return laid

    def scene(self) -> shapes.Scene:
        """Return the scene as the controls now stand."""
        return self(**self.values)

    def reset(self) -> None:
        """Put every control at its default."""
        self.values: dict[str, Any] = {
            name: control.checked(control.default) for name, control in self.controls.items()
        }

    def set(self, name: str, value: object) -> None:
        """Move a control."""
        self.values[name] = self._control(name).checked(value)

    def pointer(self, event: str, panel: int = 0, place: Sequence[float] = ()) -> None:
        """Take a "press", a "drag" or a "release" at a place in one of the scene's panels.

        A press on a plane takes hold of its nearest handle, so that a finger need not be exact.
        """
        if event == "release":
            self.held = None
            return
        distances: dict[tuple[str, int], float] = {}
        for name, control in self.touched_in(panel):
            if isinstance(control, Handle):
                points = np.atleast_2d(self.values[name])
                gaps = np.linalg.norm(points - np.asarray(place), axis=1)
                distances |= {(name, row): gap for row, gap in enumerate(gaps)}
            elif isinstance(control, Pick):
                self.values[name] = int(place[0])
            elif event == "press":
                cell = _cell_at(self.scene().panels[panel], place)
                self.values[name] = control.flipped(self.values[name], cell)
        if distances and event == "press":
            self.held = min(distances, key=distances.__getitem__)
        if distances and self.held:
            self.move(*self.held, place)

    def move(self, name: str, row: int, place: Sequence[float]) -> None:
        """Put one point of a handle at a place."""
        np.atleast_2d(self.values[name])[row] = place

    def touched_in(self, panel: int | None = None) -> Iterator[tuple[str, Handle | Pixels | Pick]]:
        """Yield the controls that are worked in this panel, or in any."""
        for name, control in self.controls.items():
            if isinstance(control, Handle | Pixels | Pick) and panel in (None, control.panel):
                yield name, control

    def view(self) -> dict[str, Any]:
        """Return, as plain data, all that a page shows and must remember."""
        settings = [
            {"name": name, "label": control.label, **control.describe(self.values[name])}
            for name, control in self.controls.items()
            if isinstance(control, Slider | Choice)
        ]
        return {
            "scene": self.scene().to_json(),
            "controls": settings,
            "touchable": sorted({control.panel for _name, control in self.touched_in()}),
            "values": {name: np.asarray(value).tolist() for name, value in self.values.items()},
        }

    def trials(self) -> Iterator[dict[str, Any]]:
        """Yield values that try each slider at both its ends, and each choice."""
        for name, control in self.controls.items():
            if isinstance(control, Slider):
                yield from ({name: control.stops[end]} for end in (0, -1))
            elif isinstance(control, Choice):
                yield from ({name: word} for word in control.options)

    def _control(self, name: str) -> AnyControl:
        if name not in self.controls:
            problem = _("This figure has no control {name!r}. It has: {names}.")
            raise ValueError(problem.format(name=name[:40], names=", ".join(self.controls)))
        return self.controls[name]


def _marked(panel: shapes.Panel, control: Handle | Pixels | Pick, value: Any) -> shapes.Panel:
    """Return a panel with a handle's points on it, or with what is picked."""
    match control, panel:
        case Handle(), shapes.Plane():
            names = [control.label] * (value.ndim == 1)
            return panel.plus(shapes.Points(value, "handle", shapes.LIT, names=names))
        case Pick(), shapes.Tiles():
            ring = shapes.Points(shapes.tile_centres(panel.lattice)[value], "handle", shapes.LIT)
            return replace(panel, marks=[*panel.marks, ring])
        case Pick(), shapes.Pictures(marked=None):
            return replace(panel, marked=value)
        case Pick(), shapes.Grid(lit=()):
            return replace(panel, lit=[(value, column) for column in range(panel.values.shape[1])])
        case Pick() | Pixels(), shapes.Pictures() | shapes.Grid():
            return panel
    problem = _("The control {name} cannot be worked in a {panel}. Give it another panel.")
    raise ValueError(problem.format(name=control.name, panel=type(panel).__name__))


def _cell_at(panel: Any, place: Sequence[float]) -> int:
    """Return the number of a cell of a grid or of some pictures, counting along their rows."""
    cells = panel.levels if isinstance(panel, shapes.Pictures) else panel.values
    return int(np.ravel_multi_index(tuple(map(int, place)), cells.shape))
