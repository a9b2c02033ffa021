"""What every lab does: it takes settings, actions and touches, and gives a view of its run.

A run follows from its set-up and from the moves made on the way, so a link holds just those.
"""

import json
import math
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import urlencode

import numpy as np

from neuralkit.labs.record import Script, moves_text, read_moves
from neuralkit.language import _
from neuralkit.scenes import Curve, Scene
from neuralkit.scenes.controls import Action, Setting, Slider, refusal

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
    touchable: ClassVar[tuple[int, ...]] = (0,)  # the panels that answer the pointer
    stroke_gap: ClassVar[float] = math.inf  # the most that a drag may move between two touches
    drawn_names: ClassVar[tuple[str, ...]] = ()  # the keys of `drawing`

    stride = 1  # the steps that make one unit of speed
    script: Script
    _touched: Sequence[float]

    def __init__(self, setup: Mapping[str, Any] | None = None) -> None:
        self.values: dict[str, Any] = {}  # the settings as they were last set
        self.resolution = FINE  # the side of a tinted field; a coarse display may lower it
        self.notice, self.held, self._owed = "", False, 0.0
        given = dict(setup or {})
        self.seed, paused, last_step = (
            int(Slider("", 0, (0, most), name=name).checked(given.pop(name, 0)))
            for name, most in (("seed", LAST_SEED), ("paused", 1), ("at", 10**9))
        )
        self.paused, moves = bool(paused), read_moves(str(given.pop("moves", "")))
        self.to_replay = deque([*moves, [str(last_step), "end"]])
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
        self.values[name] = setting.checked(value)
        self._record("set", name, self.values[name])
        self.change(name, self.values[name])
        if setting.restarts:
            self.restart()

    def nudge(self, name: str, by: int) -> None:
        """Move a setting to its next (1) or previous (-1) value."""
        self.set(name, self._setting(name).beside(self.now(name), by))

    def act(self, name: str) -> None:
        """Press one of the buttons."""
        names = [action.name for action in self.all_actions()]
        if name not in names:
            raise refusal("action", ", ".join(names), name)
        if name != "play":  # a pause changes nothing that is learned
            self._record("act", name)
        getattr(self, name)()

    def pointer(self, event: str, panel: int = 0, place: Sequence[float] = ()) -> None:
        """Take a "press", a "drag" or a "release" in one of `scene().panels`.

        The place is (x, y) in a plane, (unit,) among tiles, or (picture, row, column) among
        pictures. A drag belongs to the panel that was pressed, and a release needs no place.
        """
        if event not in ("press", "drag", "release"):
            raise refusal("event", "press, drag, release", event)
        is_there = panel in self.touchable and len(place) and all(abs(x) < 1e9 for x in place)
        if event == "release":
            self.held = False
        elif is_there and (event == "press" or self.held):
            digits = [f"{x:.3f}" for x in place]  # as a link will hold them
            end = [float(x) for x in digits]
            self._record(event, panel, *digits)
            start, self._touched, self.held = end if event == "press" else self._touched, end, True
            # A quick hand gives few events, so the stroke between two of them is filled in.
            count = min(math.ceil(math.dist(start, end) / self.stroke_gap), LONGEST_STROKE)
            for at in [*np.linspace(start, end, count + 1)[1:-1].tolist(), end]:
                self.touch(panel, tuple(at), event == "press")

    def _record(self, *words: object) -> None:
        """Write down a move. It ends a drag, and takes over from a link that is being replayed."""
        self.moves += " ".join(map(str, (self.t, *words))) + "\n"
        self.notice, self.held, self.to_replay = "", False, deque()

    def load_table(self, file_name: str, content: bytes | str, **reading: Any) -> None:
        """Learn from a user's table. If it will not do, raise ValueError and keep the old run.

        `reading` holds options of `neuralkit.io.read_table`.
        """
        raise ValueError(_("This lab takes no table."))

    def advance(self, elapsed: float, budget: float = 0.02) -> bool:
        """Take the steps that `elapsed` seconds call for, in at most `budget`. Say if any were."""
        if self.to_replay:
            try:
                self.replay(LONGEST_WAIT)
            except ValueError as error:
                self.notice = str(error)
            return True
        if self.paused or self.finished or (self.held and self.waits_for_hand):
            return False
        owed: float = self._owed + min(elapsed, LONGEST_WAIT) * self.values["speed"] * self.stride
        self._owed = owed % 1
        self._run_to(self.t + int(owed), time.perf_counter() + budget)
        return owed >= 1

    def replay(self, seconds: float) -> None:
        """Go on through the steps and the moves of the link that opened the lab."""
        deadline, paused, moves = time.perf_counter() + seconds, self.paused, self.to_replay
        self.to_replay = deque()  # a move that is refused ends the replay
        while moves and self._run_to(int(moves[0][0]), deadline):
            match moves.popleft()[1:]:
                case ["set", name, value]:
                    self.set(name, value)
                case ["act", name]:
                    self.act(name)
                case [event, panel, *place]:
                    self.pointer(event, int(panel), [float(x) for x in place])
            if time.perf_counter() > deadline:
                break
        self.to_replay, self.paused, self.held = moves, paused, self.held and bool(moves)
        self.notice = _("Replaying the run that was shared…") if moves else ""

    def _run_to(self, step: int, deadline: float = math.inf) -> bool:
        """Learn up to a step, or until there is no more to learn. Say if there was time."""
        while self.t < step and not self.finished:
            self.learn()
            self.t += 1
            if time.perf_counter() > deadline:
                return False
        return True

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
        plain = ("name", "notice", "paused", "finished", "takes_table", "touchable")
        view = {name: getattr(self, name) for name in plain} | {
            "title": _(self.title),
            "invitation": self.what_to_try(),
            "guide": _(self.guide),
            "replaying": bool(self.to_replay),
            "controls": self.controls(),
            "arithmetic": self.arithmetic(),
            "address": self.address(),
            "link": self.link(),
        }
        return f'{{"scene":{self.scene().to_json()},{json.dumps(view, ensure_ascii=False)[1:]}'

    def python(self) -> str:
        """Return a program that repeats the run so far, with every change made on the way."""
        return self.script.text(self.t)

    def address(self) -> str:
        """Return the set-up as a query string: it opens the run that a restart would give."""
        seed = {"seed": self.seed} if self.seed else {}
        return urlencode(self.changed_settings() | seed | self.drawing())

    def link(self) -> str:
        """Return the query string that opens this very picture, and holds it still."""
        paused, moves = int(self.paused or not self.finished), self.moves and moves_text(self.moves)
        run = {"at": self.t, "paused": paused, "moves": moves}
        parts = [self._origin, *(f"{name}={value}" for name, value in run.items() if value)]
        return "&".join(filter(None, parts))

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
        self.paused, self.notice = not self.paused, ""

    def step(self) -> None:
        self.paused = True
        self._run_to(self.t + 1)

    def restart(self) -> None:
        """Begin again under the present settings. The same seed gives the same run."""
        self.t, self.moves = 0, ""  # the steps taken, and a line for each move
        self.history: list[float] = []  # of whatever the lab draws a curve of
        self.start()
        self._origin = self.address()

    def new_seed(self) -> None:
        self.seed = (self.seed + 1) % (LAST_SEED + 1)
        self.restart()

    def curve(self, title: str, every: int = 1) -> tuple[Curve, ...]:
        """Return the curve of `history`, whose values are `every` steps apart, once it has two."""
        steps = range(0, every * len(self.history), every)
        return (Curve.thinned(title, steps, self.history),) if len(steps) > 1 else ()

    def _setting(self, name: str) -> Setting:
        settings = {each.name: each for each in self.settings()}
        if name not in settings:
            problem = _("This lab has no setting {name!r}. It has: {names}.")
            raise ValueError(problem.format(name=name[:40], names=", ".join(settings)))
        return settings[name]

    # What each lab fills in.

    def settings(self) -> list[Setting]:
        """Return the settings. One of them is "speed", in strides a second."""
        raise NotImplementedError

    def actions(self) -> list[Action]:
        raise NotImplementedError

    def what_to_try(self) -> str:
        return _(self.invitation)

    def start(self) -> None:
        """Make the data, the model's loop and the script."""
        raise NotImplementedError

    def learn(self) -> None:
        """Take step number `t` from the model's own loop, just as the script does."""
        raise NotImplementedError

    @property
    def finished(self) -> bool:
        """Whether there is nothing to learn until something is changed."""
        raise NotImplementedError

    def now(self, name: str) -> Any:
        """Return a setting's present value, which training may have moved."""
        return self.values[name]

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
        """Return the sums of the last step."""
        raise NotImplementedError

    def gist(self, count: int) -> list[str]:
        """Return the lines of `arithmetic` that matter most, for a small display."""
        return self.arithmetic()[-count:]
