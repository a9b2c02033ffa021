"""What every lab does: it takes settings, actions and touches, and gives a view of its run."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import urlencode

import numpy as np

from neuralkit.labs.controls import Action, Number, Setting, refusal
from neuralkit.labs.script import Script
from neuralkit.language import _
from neuralkit.scenes.shapes import Curve, Scene

FINE = 64  # the resolution that suits a display of pixels
LAST_SEED = 2**32 - 1
LONGEST_STROKE = 50  # touches
LONGEST_WAIT = 0.2  # seconds; time lost beyond this is not made up for


class Lab:
    """A model, its controls and its scene.

    A display calls `set`, `act`, `pointer`, `load_table` and `advance`, and then draws `view`.

    To add a lab, subclass this (or `TableLab`, or `PlaneLab` for points in a square), fill in the
    methods from `settings` down, and add it to `LABS`. The terminal and the website then show it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    invitation: ClassVar[str]  # what to try, in a line
    guide: ClassVar[str]  # how to play, in a paragraph
    takes_table: ClassVar[bool] = False
    waits_for_hand: ClassVar[bool] = False  # whether training stands still during a drag
    touchable: tuple[int, ...] = (0,)  # the panels that answer the pointer
    stroke_gap: ClassVar[float] = math.inf  # the most that a drag may move between two touches

    script: Script
    _touched: Sequence[float]

    def __init__(self, setup: Mapping[str, Any] | None = None) -> None:
        self.values: dict[str, Any] = {}  # the settings as they were last set
        self.resolution = FINE  # the side of a tinted field; a coarse display may lower it
        self.notice, self.held, self._owed = "", False, 0.0
        given = dict(setup or {})
        self.seed = int(Number("seed", "", 0, (0, LAST_SEED)).checked(given.pop("seed", 0)))
        self.paused = bool(Number("paused", "", 0, (0, 1)).checked(given.pop("paused", 0)))
        self.restore({name: str(given.pop(name)) for name in self.drawn_names if name in given})
        self.values = {each.name: each.default for each in self.settings()}
        for name, value in given.items():
            self.values[name] = self._setting(name).checked(value)
        # One setting's default may depend on another's value.
        self.values |= {
            each.name: each.default for each in self.settings() if each.name not in given
        }
        self.restart()

    def set(self, name: str, value: object) -> None:
        """Change a setting. It acts at once."""
        setting = self._setting(name)
        self.values[name], self.notice = setting.checked(value), ""
        self.change(name, self.values[name])
        if self.restarts(setting):
            self.restart()

    def nudge(self, name: str, by: int) -> None:
        """Move a setting to its next (1) or previous (-1) value."""
        self.set(name, self._setting(name).beside(self.now(name), by))

    def act(self, name: str) -> None:
        """Press one of the buttons."""
        names = [action.name for action in self.all_actions()]
        if name not in names:
            raise refusal("action", ", ".join(names), name)
        self.notice = ""
        getattr(self, name)()

    def pointer(self, event: str, panel: int = 0, place: Sequence[float] = ()) -> None:
        """Take a "press", a "drag" or a "release" in one of `scene().panels`.

        The place is (x, y) in a plane, (unit,) among tiles, or (picture, row, column) among
        pictures. A drag belongs to the panel that was pressed, and a release needs no place.
        """
        if event not in ("press", "drag", "release"):
            raise refusal("event", "press, drag, release", event)
        if event == "release":
            self.held = False
        elif (event == "press" or self.held) and len(place) and all(map(math.isfinite, place)):
            self.held = True
            self.notice, start = "", place if event == "press" else self._touched
            self._touched = place
            # A quick hand gives few events, so the stroke between two of them is filled in.
            count = min(math.ceil(math.dist(start, place) / self.stroke_gap), LONGEST_STROKE)
            for between in np.linspace(start, place, count + 1)[1:-1].tolist():
                self.touch(panel, tuple(between), False)
            self.touch(panel, tuple(place), event == "press")

    def load_table(self, file_name: str, content: bytes | str, **reading: Any) -> None:
        """Learn from a user's table. If it will not do, raise ValueError and keep the old run.

        `reading` holds options of `neuralkit.io.read_table`.
        """
        raise ValueError(_("This lab takes no table."))

    def advance(self, elapsed: float, budget: float = 0.02) -> bool:
        """Take the steps that `elapsed` seconds call for, in at most `budget`. Say if any were."""
        if self.paused or self.finished or (self.held and self.waits_for_hand):
            return False
        owed: float = self._owed + min(elapsed, LONGEST_WAIT) * self.values["speed"] * self.stride
        self._owed, deadline = owed % 1, time.perf_counter() + budget
        for _step in range(int(owed)):
            self._take_step()
            if time.perf_counter() > deadline:
                break
        return owed >= 1

    def scene(self) -> Scene:
        """Return the picture of the present moment."""
        scene = self.draw()
        state = _("paused") if self.paused else _("at rest") if self.finished else _("running")
        return replace(scene, title=_(self.title), status=f"{scene.status}, {state}", step=self.t)

    def controls(self) -> list[dict[str, Any]]:
        """Return the settings on show, with their present values, and then the buttons."""
        settings = [
            {"name": each.name, "label": each.label, **each.describe(self.now(each.name))}
            for each in self.settings()
            if each.shown
        ]
        return settings + [{"type": "action", **vars(each)} for each in self.all_actions()]

    def view(self) -> str:
        """Return, as JSON, all that a display shows."""
        view = {
            "name": self.name,
            "title": _(self.title),
            "invitation": self.what_to_try(),
            "guide": _(self.guide),
            "notice": self.notice,
            "paused": self.paused,
            "finished": self.finished,
            "takes_table": self.takes_table,
            "touchable": self.touchable,
            "controls": self.controls(),
            "arithmetic": self.arithmetic(),
            "address": self.address(),
        }
        return f'{{"scene":{self.scene().to_json()},{json.dumps(view, ensure_ascii=False)[1:]}'

    def python(self) -> str:
        """Return a program that repeats the run so far, with every change made on the way."""
        return self.script.text(self.t)

    def address(self) -> str:
        """Return the set-up as a query string, for `open_lab`. A user's table stays out of it."""
        seed = {"seed": self.seed} if self.seed else {}
        return urlencode(self.changed_settings() | seed | self.drawing())

    def changed_settings(self) -> dict[str, Any]:
        """Return the settings that differ from their defaults."""
        changed = (each for each in self.settings() if self.values[each.name] != each.default)
        return {each.name: self.values[each.name] for each in changed}

    def all_actions(self) -> list[Action]:
        return [
            Action("play", _("Play") if self.paused else _("Pause"), " "),
            Action("step", _("Step"), "s"),
            Action("restart", _("Restart"), "r"),
            Action("new_seed", _("New seed"), "n"),
            *self.actions(),
        ]

    def play(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self._take_step()

    def restart(self) -> None:
        """Begin again under the present settings. The same seed gives the same run."""
        self.t = 0  # steps taken
        self.history: list[float] = []  # of whatever the lab draws a curve of
        self.start()

    def new_seed(self) -> None:
        self.seed = (self.seed + 1) % (LAST_SEED + 1)
        self.restart()

    def curve(self, title: str, every: int = 1) -> tuple[Curve, ...]:
        """Return the curve of `history`, whose values are `every` steps apart, once it has two."""
        steps = range(0, every * len(self.history), every)
        return (Curve.thinned(title, steps, self.history),) if len(steps) > 1 else ()

    def _take_step(self) -> None:
        if not self.finished:
            self.learn()
            self.t += 1

    def _setting(self, name: str) -> Setting:
        settings = {each.name: each for each in self.settings()}
        if name not in settings:
            problem = _("This lab has no setting {name!r}. It has: {names}.")
            raise ValueError(problem.format(name=name[:40], names=", ".join(settings)))
        return settings[name]

    # What each lab fills in.

    drawn_names: ClassVar[tuple[str, ...]] = ()  # the keys of `drawing`

    def settings(self) -> list[Setting]:
        """Return the settings. One of them is "speed", in strides a second."""
        raise NotImplementedError

    def actions(self) -> list[Action]:
        return []

    def what_to_try(self) -> str:
        return _(self.invitation)

    def start(self) -> None:
        """Make the data, the model and the script."""
        raise NotImplementedError

    def learn(self) -> None:
        """Take step number `t`, just as the script's loop does."""
        raise NotImplementedError

    @property
    def stride(self) -> int:
        """How many steps make one unit of speed."""
        return 1

    @property
    def finished(self) -> bool:
        """Whether there is nothing to learn until something is changed."""
        return False

    def now(self, name: str) -> Any:
        """Return a setting's present value, which training may have moved."""
        return self.values[name]

    def restarts(self, setting: Setting) -> bool:
        """Return whether the change just made to a setting calls for a new run."""
        return setting.restarts

    def change(self, name: str, value: Any) -> None:
        """Act on a setting's new value, and write in the script what that does."""

    def touch(self, panel: int, place: tuple[float, ...], first: bool) -> None:
        """Answer the pointer: `first` for a press, and otherwise a drag."""

    def drawing(self) -> dict[str, str]:
        """Return what was made by hand, for the address."""
        return {}

    def restore(self, drawing: Mapping[str, str]) -> None:
        """Take back what `drawing` gave, or start with nothing drawn."""

    def draw(self) -> Scene:
        raise NotImplementedError

    def arithmetic(self) -> list[str]:
        """Return the sums of the last step. A small display shows the first two lines."""
        raise NotImplementedError
