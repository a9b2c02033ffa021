"""The Hopfield lab: draw pictures, store them, damage one and watch it heal."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit.labs.address import bits_text, read_bits
from neuralkit.labs.controls import Action, Choice, Number, Setting
from neuralkit.labs.lab import Lab
from neuralkit.labs.script import Script
from neuralkit.language import N_, _
from neuralkit.matrix import Matrix, Vector, random_generator
from neuralkit.memory import Hopfield, activations, corrupt, energy, update_unit
from neuralkit.memory.hopfield import opposed
from neuralkit.scenes.arithmetic import figure, number, products
from neuralkit.scenes.shapes import Panel, Pictures, Scene

SIDE, PIXELS, MOST_PATTERNS = 8, 64, 40
# A heart, a face and a fish. Each pair of digits is one row of pixels.
FIRST_PATTERNS = "66ffffff7e3c1800" "00666600817e3c00" "0019bdf7ffbd1800"  # fmt: skip
PICTURE = """
    import numpy as np
    from neuralkit import Hopfield
    from neuralkit.memory import update_unit
    def picture(digits):  # two hexadecimal digits to a row of pixels
        return 2.0 * np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8)) - 1
"""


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
    probe: Vector  # the last picture made by hand
    is_drawn: bool  # whether there is one
    ink = 1.0  # of the stroke being drawn

    def settings(self) -> list[Setting]:
        rules = {"hebb": "Hebb", "storkey": "Storkey", "pseudoinverse": _("pseudoinverse")}
        return [
            Choice("rule", _("rule"), "hebb", rules),
            Number("share", _("damage"), 0.2, (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1)),
            Number("speed", _("turns/s"), 30, (2, 5, 10, 30, 100, 500)),
        ]

    def actions(self) -> list[Action]:
        return [
            Action("damage", _("Damage"), "d"),
            Action("store", _("Store the picture"), "t"),
            Action("take_next", _("Next stored one"), "e"),
            Action("remove", _("Remove that one"), "u"),
            Action("overload", _("Store 3 at random"), "o"),
            Action("clear", _("Wipe the picture"), "x"),
        ]

    def start(self) -> None:
        self.state = self.probe
        if not self.is_drawn and len(self.stored):
            self.state = corrupt(self.stored[0], self.values["share"], self.seed).astype(float)
        self.rng = random_generator(self.seed)
        self.order = self.rng.permutation(PIXELS)
        self.chosen = 0  # the stored picture that was last taken up
        self.script = Script(
            PICTURE,
            f"order = np.random.default_rng({self.seed}).permutation({PIXELS})",
            f"state = {_code(self.state)}",
            loop=f"state = update_unit(weights, state, order[t % {PIXELS}])",
            changing="state",
            end=f"print(state.reshape({SIDE}, {SIDE}))",
        )
        self._memorise(self.stored)

    def learn(self) -> None:
        unit = int(self.order[self.t % PIXELS])
        self.last: tuple[int, Vector] | None = unit, self.state
        self.state = update_unit(self.weights, self.state, unit)
        self.history.append(float(energy(self.weights, self.state)))

    @property
    def finished(self) -> bool:
        return bool(self._is_stable(self.state))

    def _is_stable(self, states: Matrix | Vector) -> Any:
        return ~opposed(states, activations(self.weights, states)).any(axis=-1)

    def _memorise(self, stored: Matrix) -> None:
        self.stored, rule = stored, self.values["rule"]
        self.chosen = max(min(self.chosen, len(stored) - 1), 0)
        self.weights, code = np.zeros((PIXELS, PIXELS)), f"np.zeros(({PIXELS}, {PIXELS}))"
        if len(stored):
            self.memory = Hopfield(rule, random_state=0).fit(stored.reshape(-1, SIDE, SIDE))
            pictures = "".join(f"    {_code(each)}.reshape({SIDE}, {SIDE}),\n" for each in stored)
            self.weights = self.memory.weights_
            code = f"Hopfield({rule!r}).fit([\n{pictures}]).weights_"
        self.script.assign(self.t, "weights", code)
        self._begin_descent()

    def _show(self, state: Vector) -> None:
        """Put a picture in place of the state. A restart comes back to it."""
        self.state, self.probe, self.is_drawn = state, state, True
        self.script.assign(self.t, "state", _code(state))
        self._begin_descent()

    def _begin_descent(self) -> None:
        self.history, self.last = [float(energy(self.weights, self.state))], None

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
        else:
            self._add(self.state[None])
            self.chosen, self.paused = len(self.stored) - 1, False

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
        return drawing | ({"probe": bits_text(self.probe > 0)} if self.is_drawn else {})

    def restore(self, drawing: Mapping[str, str]) -> None:
        stored, probe = drawing.get("stored", FIRST_PATTERNS), drawing.get("probe", "00" * SIDE)
        self.stored = 2.0 * read_bits("stored", stored, PIXELS, 0, MOST_PATTERNS) - 1
        self.probe = 2.0 * read_bits("probe", probe, PIXELS, 1, 1)[0] - 1
        self.is_drawn = "probe" in drawing

    def draw(self) -> Scene:
        levels = (self.state > 0).reshape(1, SIDE, SIDE).astype(float)
        if self.last and not self.finished:  # the pixel whose turn it was is half lit
            levels.flat[self.last[0]] = 0.3 + 0.4 * levels.flat[self.last[0]]
        stable = self._is_stable(self.stored)
        names = tuple(f"{index}" + " ×" * (not holds) for index, holds in enumerate(stable))
        title = _("{stable} of {total} stable").format(stable=stable.sum(), total=len(stable))
        shelf = (self.stored > 0).reshape(-1, SIDE, SIDE).astype(float)
        stored = Pictures(title, shelf, names, self.chosen if len(shelf) else None)
        caption = _("energy {energy}").format(energy=number(self.history[-1]))
        status = _("turn {number:,}").format(number=self.t)
        side: tuple[Panel, ...] = stored, *self.curve(_("energy"))
        return Scene(((Pictures(_("state"), levels),), side), (17, 10), (caption,), status=status)

    def arithmetic(self) -> list[str]:
        lines = []
        if self.finished and len(self.stored):
            lines.append(self._outcome())
        if self.last:
            unit, before = self.last
            weights, place = self.weights[unit], divmod(unit, SIDE)
            total = f"{products(before[:2], weights[:2])} + … = {figure(weights @ before)}"
            stays = _("The field does not oppose its value, {old:+.0f}, so it stays.")
            flips = _("The field opposes its value, so {old:+.0f} becomes {new:+.0f}.")
            old, new = before[unit], self.state[unit]
            lines += [
                _("Field of pixel {place}: {total}").format(place=place, total=total),
                (stays if old == new else flips).format(old=old, new=new),
            ]
        return lines

    def _outcome(self) -> str:
        *_steps, end = self.memory.recall_steps(self.state.reshape(SIDE, SIDE))
        return str(end.state["outcome"])


def _code(state: Vector) -> str:
    return f'picture("{bits_text(state > 0)}")'
