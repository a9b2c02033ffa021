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

from neuralkit.labs.missions import ALWAYS_ALLOWED, Mission, missions_of
from neuralkit.labs.record import Script, moves_text, read_moves
from neuralkit.language import _
from neuralkit.scenes import Curve, Scene
from neuralkit.scenes.controls import Action, Choice, Setting, Slider, refusal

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
    mission: Mission | None = None
    proof = ""  # the link to the moment at which the mission's goal was reached
    script: Script
    _touched: Sequence[float]

    def __init__(self, setup: Mapping[str, Any] | None = None) -> None:
        self.values: dict[str, Any] = {}  # the settings as they were last set
        self.resolution = FINE  # the side of a tinted field; a coarse display may lower it
        self.notice, self.held, self._owed = "", False, 0.0
        given = dict(setup or {})
        if "mission" in given:
            missions = missions_of(self.name)
            menu = Choice("", "", list(missions), name="mission")
            self.mission = missions[menu.checked(given.pop("mission"))]
            self._permit(*given)
            given = self.mission.setup | given
        choices = len(self.mission.choices) if self.mission else 0
        limits = {"seed": LAST_SEED, "paused": 1, "at": 10**9, "guess": choices}
        self.seed, paused, last_step, self.guess = (
            int(Slider("", 0, (0, most), name=name).checked(given.pop(name, 0)))
            for name, most in limits.items()
        )
        self.paused = bool(paused) or self.awaits_guess or not self.allows("play")
        moves = read_moves(str(given.pop("moves", "")))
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

    @property
    def awaits_guess(self) -> bool:
        return bool(self.mission and not self.guess)

    def allows(self, name: str) -> bool:
        """Say whether a control may be used. A mission leaves only a few."""
        return not self.mission or name in (*ALWAYS_ALLOWED, *self.mission.controls)

    def _permit(self, *names: str) -> None:
        if barred := [name[:40] for name in names if not self.allows(name)]:
            problem = _("This mission does not let you use {name!r}.")
            raise ValueError(problem.format(name=barred[0]))

    def set(self, name: str, value: object) -> None:
        """Change a setting. It acts at once."""
        self._permit(name)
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
        elif is_there and self.allows("pointer") and (event == "press" or self.held):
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
        """Take the steps that `elapsed` seconds call for, in at most `budget`.

        Say whether anything has changed. A mission pauses the lab when its goal is reached.
        """
        has_moved = self._advance(elapsed, budget)
        is_open = self.guess and not (self.proof or self.held or self.to_replay)
        if self.mission and is_open and self.goals()[self.mission.name]:
            self.paused, self.notice = True, ""
            self.proof = self.link()
            return True
        return has_moved

    def _advance(self, elapsed: float, budget: float) -> bool:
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
            if each.shown and self.allows(each.name)
        ]
        return settings + [{"type": "action", **vars(each)} for each in self.all_actions()]

    def view(self) -> str:
        """Return, as JSON, all that a display shows."""
        plain = ("name", "notice", "paused", "finished", "takes_table", "guess", "proof")
        view = {name: getattr(self, name) for name in plain} | {
            "title": _(self.title),
            "invitation": self.what_to_try(),
            "guide": _(self.guide),
            "mission": self.mission and self.mission.name,
            "told": self.mission and self.mission.told(self.guess, bool(self.proof)),
            "touchable": self.touchable if self.allows("pointer") else (),
            "replaying": bool(self.to_replay),
            "controls": self.controls(),
            "arithmetic": self.arithmetic(),
            "address": self.address(),
            "link": self.link(),
        }
        return f'{{"scene":{self.scene().to_json()},{json.dumps(view, ensure_ascii=False)[1:]}'

    def what_to_try(self) -> str:
        """Return what is happening, if that is worth a remark, or else what to do."""
        if self.awaits_guess:  # a remark could give the answer away
            return _("Make your prediction first.")
        return self.remark() or ("" if self.mission else _(self.invitation))

    def python(self) -> str:
        """Return a program that repeats the run so far, with every change made on the way."""
        return self.script.text(self.t)

    def address(self) -> str:
        """Return the set-up as a query string: it opens the run that a restart would give."""
        seed = {"seed": self.seed} if self.seed else {}
        if not self.mission:
            return urlencode(self.changed_settings() | seed | self.drawing())
        # A mission has defaults of its own, so all that it lets a student change is written out.
        setup = {"guess": self.guess} | self.values | {"seed": self.seed} | self.drawing()
        allowed = {name: value for name, value in setup.items() if self.allows(name)}
        return urlencode({"mission": self.mission.name} | allowed)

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
        actions = [
            Action("play", _("Play") if self.paused else _("Pause"), " "),
            Action("step", _("Step"), "s"),
            Action("restart", _("Restart"), "r"),
            Action("new_seed", _("New seed"), "n"),
            *self.actions(),
        ]
        return [action for action in actions if self.allows(action.name)]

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

    def remark(self) -> str:
        """Return why the run is going as it is, if there is anything to say."""
        return ""

    def goals(self) -> dict[str, Any]:
        """Return whether each mission's goal is met, trusting its rules to have been kept."""
        raise NotImplementedError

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
