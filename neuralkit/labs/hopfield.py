"""The Hopfield lab: draw pictures, store them, damage one and watch it heal."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit.labs.lab import Lab
from neuralkit.labs.record import Script, bits_text, each_step, read_bits
from neuralkit.language import N_, _
from neuralkit.matrix import Matrix, Vector, random_generator
from neuralkit.memory import Hopfield, corrupt, energy, update_all
from neuralkit.scenes import Pictures, Scene
from neuralkit.scenes.arithmetic import number, turn_line
from neuralkit.scenes.controls import Action, Choice, Setting, Slider

SIDE, PIXELS, MOST_PATTERNS = 8, 64, 40
# A heart, a face and a fish. Each pair of digits is one row of pixels.
FIRST_PATTERNS = "66ffffff7e3c1800" "00666600817e3c00" "0019bdf7ffbd1800"  # fmt: skip
PICTURE = """
    from neuralkit import Hopfield
    def picture(digits):  # two hexadecimal digits to a row of pixels
        return 2.0 * np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8)).reshape(8, 8) - 1
"""
LOOP = each_step("""
    turn = next(step for step in steps if step.event == "sample")
    state = turn.state["state"].reshape(8, 8)
""")


class HopfieldLab(Lab):
    name = "hopfield"
    title = N_("Hopfield lab")
    invitation = N_("Scribble on the picture, and let it heal. Then overload the memory.")
    guide = N_(
        "Each pixel in turn takes the side that the others vote for, and the energy falls. "
        "Drawing pauses the lab: store your picture, or play and see what it turns into. Touch a "
        "stored picture to take it up. Hebb's rule holds about nine random pictures of this size, "
        "and fewer that look alike. Overload it, and then try the other rules."
    )
    drawn_names = ("stored", "probe")
    touchable = (0, 1)
    stroke_gap = 1

    stored: Matrix  # (pictures, pixels), each -1 or +1
    weights: Matrix
    probe: Vector | None  # the last picture made by hand
    ink = 1.0  # of the stroke being drawn

    def settings(self) -> list[Setting]:
        rules = {"hebb": "Hebb", "storkey": "Storkey", "pseudoinverse": _("pseudoinverse")}
        return [
            Choice(_("rule"), "hebb", rules, name="rule"),
            Slider(_("damage"), 0.2, (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1), name="share"),
            Slider(_("turns/s"), 30, (2, 5, 10, 30, 100, 500), name="speed"),
        ]

    def actions(self) -> list[Action]:
        return [
            Action("damage", _("Damage"), "d"),
            Action("store", _("Store the picture"), "t"),
            Action("take_next", _("Next stored one"), "e"),
            Action("remove", _("Remove that one"), "u"),
            Action("empty", _("Empty the memory"), "z"),
            Action("overload", _("Store 3 at random"), "o"),
            Action("clear", _("Wipe the picture"), "x"),
        ]

    def remark(self) -> str:
        if not len(self.stored):
            return _("The memory is empty. Draw a picture, and store it.")
        if not self._is_stable(self.stored).all():
            return _(
                "× marks a picture that no longer holds: the others outvote some of its pixels, "
                "being too many or too alike. Remove one, or change the rule."
            )
        if self.is_negative:
            return _("This is the negative of a stored picture, and it is just as stable.")
        ghost = _("This state is stable, yet nobody stored it: it is a false memory.")
        return ghost if self.is_ghost else ""

    def goals(self) -> dict[str, Any]:
        holds = self._is_stable(self.stored)
        return {
            "negative": self.is_negative,
            "ghost": self.is_ghost,
            "alike": len(holds) <= 3 and not holds.all(),
            "twenty": len(holds) >= 20 and holds.all(),
        }

    @property
    def is_negative(self) -> bool:
        return self.finished and -PIXELS in self.stored @ self.state

    @property
    def is_ghost(self) -> bool:
        """Whether the network rests on neither a stored picture nor the negative of one."""
        return self.finished and bool((np.abs(self.stored @ self.state) < PIXELS).all())

    def start(self) -> None:
        self.state = -np.ones(PIXELS) if self.probe is None else self.probe
        if self.probe is None and len(self.stored):
            self.state = corrupt(self.stored[0], self.values["share"], self.seed).astype(float)
        self.rng = random_generator(self.seed)
        self.chosen = 0  # the stored picture that was last taken up
        self.script = Script(PICTURE, loop=LOOP, end="print(state)")
        self._memorise(self.stored)

    def learn(self) -> None:
        turn = next(step for step in self.steps if step.event == "sample")
        self.last: tuple[int, Vector] | None = turn.state["unit"], self.state
        self.state = turn.state["state"]
        self.history.append(turn.metrics["energy"])

    @property
    def finished(self) -> bool:
        return bool(self._is_stable(self.state))

    def _is_stable(self, states: Matrix | Vector) -> Any:
        return (update_all(self.weights, states) == states).all(axis=-1)

    def _memorise(self, stored: Matrix) -> None:
        self.stored, self.weights = stored, np.zeros((PIXELS, PIXELS))
        self.chosen = max(min(self.chosen, len(stored) - 1), 0)
        if len(stored):
            self.memory = Hopfield(self.values["rule"], random_state=self.seed)
            self.weights = self.memory.fit(stored.reshape(-1, SIDE, SIDE)).weights_
            pictures = "".join(f"    {_code(each)},\n" for each in stored)
            self.script.note(self.t, f"memory = {self.memory!r}.fit([\n{pictures}])")
        self._recall()

    def _show(self, state: Vector) -> None:
        """Put a picture in place of the state. A restart comes back to it."""
        self.state = self.probe = state
        self._recall()

    def _recall(self) -> None:
        """Give the memory the present state as its probe."""
        self.history, self.last = [float(energy(self.weights, self.state))], None
        code = _code(self.state)
        if len(self.stored):
            self.steps = self.memory.recall_steps(self.state.reshape(SIDE, SIDE), detail="sample")
            code += '\nsteps = memory.recall_steps(state, detail="sample")'
        self.script.assign(self.t, "state", code)

    def change(self, name: str, value: Any) -> None:
        if name == "rule":
            self._memorise(self.stored)

    def touch(self, panel: int, place: tuple[float, ...], first: bool) -> None:
        if len(place) != 3:
            return
        picture, row, column = map(round, place)
        if panel == 1 and 0 <= picture < len(self.stored):
            self.chosen = picture
            self._show(self.stored[picture])
        elif panel == 0 and 0 <= row < SIDE and 0 <= column < SIDE:
            state, pixel = self.state.copy(), row * SIDE + column
            self.ink = -state[pixel] if first else self.ink  # a stroke keeps its first colour
            state[pixel], self.paused = self.ink, True
            self._show(state)
            self.notice = _("Store your picture, or play to let the network heal it.")

    def damage(self) -> None:
        draw = int(self.rng.integers(2**30))
        self._show(corrupt(self.state, self.values["share"], draw).astype(float))

    def clear(self) -> None:
        self.paused = True
        self._show(-np.ones(PIXELS))

    def store(self) -> None:
        if (self.stored == self.state).all(axis=1).any():
            self.notice = _("That picture is stored already.")
            return
        if bits_text(self.stored > 0) == FIRST_PATTERNS:  # with these, Hebb's rule is nearly full
            self.empty()
            self.notice = _("Stored. The three examples have made room for your own pictures.")
        self._add(self.state[None])
        self.chosen, self.paused = len(self.stored) - 1, False
        # Drawings share their background, and a student's first few should hold all the same.
        is_free = self.allows("rule") and "set rule" not in self.moves and len(self.stored) <= 5
        if is_free and not self._is_stable(self.stored).all():
            self.values["rule"] = "pseudoinverse"
            self._memorise(self.stored)
            self.notice = _(
                "These pictures are too alike for Hebb's rule, so the lab has changed to the "
                "pseudoinverse, which holds them. Change back, to see them fail."
            )

    def empty(self) -> None:
        self._memorise(self.stored[:0])

    def overload(self) -> None:
        rng = random_generator(self.seed + len(self.stored))  # a restart must not repeat pictures
        self._add(rng.choice([-1.0, 1.0], (3, PIXELS)))

    def _add(self, pictures: Matrix) -> None:
        if len(self.stored) == MOST_PATTERNS:
            self.notice = _("This lab stores at most {most} pictures.").format(most=MOST_PATTERNS)
        self._memorise(np.vstack([self.stored, pictures])[:MOST_PATTERNS])

    def take_next(self) -> None:
        if len(self.stored):
            self.chosen = (self.chosen + 1) % len(self.stored)
            self._show(self.stored[self.chosen])

    def remove(self) -> None:
        if len(self.stored):
            self._memorise(np.delete(self.stored, self.chosen, axis=0))

    def drawing(self) -> dict[str, str]:
        stored = bits_text(self.stored > 0)
        drawing = {"stored": stored} if stored != FIRST_PATTERNS else {}
        return drawing | ({} if self.probe is None else {"probe": bits_text(self.probe > 0)})

    def restore(self, drawing: Mapping[str, str]) -> None:
        stored, probe = drawing.get("stored", FIRST_PATTERNS), drawing.get("probe")
        self.stored = 2.0 * read_bits("stored", stored, PIXELS, 0, MOST_PATTERNS) - 1
        self.probe = 2.0 * read_bits("probe", probe, PIXELS, 1, 1)[0] - 1 if probe else None

    def draw(self) -> Scene:
        levels = (self.state > 0).reshape(1, SIDE, SIDE).astype(float)
        if self.last and not self.finished:  # the pixel whose turn it was is half lit
            levels.flat[self.last[0]] = 0.3 + 0.4 * levels.flat[self.last[0]]
        stable = self._is_stable(self.stored)
        names = tuple(f"{index}" + " ×" * (not holds) for index, holds in enumerate(stable))
        title = _("{stable} of {total} stable").format(stable=stable.sum(), total=len(stable))
        shelf = (self.stored > 0).reshape(-1, SIDE, SIDE).astype(float)
        stored = Pictures(shelf, names, self.chosen if len(shelf) else None, title=title)
        caption = _("energy {energy}").format(energy=number(self.history[-1]))
        status = _("turn {number:,}").format(number=self.t)
        columns = (Pictures(levels, title=_("state")),), (stored, *self.curve(_("energy")))
        return Scene(columns, (17, 10), (caption,), status=status)

    def arithmetic(self) -> list[str]:
        lines = []
        if self.last:
            unit, before = self.last
            place = _("Unit {unit} is the pixel in row {row}, column {column}.")
            lines.append(place.format(unit=unit, row=unit // SIDE, column=unit % SIDE))
            lines.append(turn_line(self.weights, before, self.state, unit, most=2))
        if self.finished and len(self.stored):
            *_steps, end = self.memory.recall_steps(self.state.reshape(SIDE, SIDE))
            lines.append(str(end.state["outcome"]))
        return lines


def _code(state: Vector) -> str:
    return f'picture("{bits_text(state > 0)}")'
