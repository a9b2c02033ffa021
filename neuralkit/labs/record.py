"""A run written down: as the parts of a link, and as the Python that repeats it."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from textwrap import dedent, fill, indent

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array, Mask, Matrix
from neuralkit.scenes.controls import refusal

LONGEST_RECORD = 5_000_000  # bytes of moves, once they are unpacked
_MOVE = r"[0-9]{1,9} (set \w+ \S+|act \w+|(press|drag) [01]( -?[0-9]{1,9}\.[0-9]{3}){1,3})"


class Script:
    """Imports, a start, and then stretches of a loop between the changes made by hand.

    In the `loop`, {first} and {last} stand for the numbers of the steps that bound a stretch.
    """

    def __init__(self, *start: str, loop: str = "", end: str = "") -> None:
        self.start = [line for part in start for line in dedent(part).strip().splitlines()]
        self.loop, self.end = dedent(loop).strip(), end
        self.changes: list[tuple[int, str]] = []

    def note(self, step: int, line: str) -> None:
        """Write down a change made after so many steps."""
        self.changes.append((step, line))

    def assign(self, step: int, name: str, value: object) -> None:
        """Write down a new value. It replaces one just given, as when a slider moves."""
        when, line = self.changes[-1] if self.changes else (None, "")
        if when == step and line.startswith(f"{name} = "):
            self.changes.pop()
        self.note(step, f"{name} = {value}")

    def text(self, steps: int) -> str:
        """Return the whole program, for a run of so many steps."""
        imports = {line for line in self.start if line.startswith(("import ", "from "))}
        imports.add("import numpy as np")
        lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
        lines += ["", *(line for line in self.start if line not in imports)]
        done = 0
        for step, line in [*self.changes, (steps, self.end)]:
            lines += [self.loop.format(first=done, last=step)] * (step > done) + [line]
            done = step
        return "\n".join(lines) + "\n"


def each_step(body: str) -> str:
    """Return a `Script`'s loop that runs these lines once for each step."""
    return "for t in range({first}, {last}):\n" + indent(dedent(body).strip(), 4 * " ")


def literal(values: ArrayLike) -> str:
    """Return the code of an array, with every digit."""
    array = np.asarray(values)
    if not array.size:
        return f"np.zeros({array.shape}, {'float' if array.dtype.kind == 'f' else 'int'})"
    return fill(f"np.array({array.tolist()})", 88, subsequent_indent="    ", break_on_hyphens=False)


@lru_cache(1)  # every frame asks, and few bring a new move
def moves_text(moves: str) -> str:
    """Return lines such as "12 set rate 0.5" and "30 press 0 0.250 -0.500", packed for a link."""
    return urlsafe_b64encode(zlib.compress(moves.encode())).decode().rstrip("=")


def read_moves(text: str) -> list[list[str]]:
    """Return the words of each move that `moves_text` packed."""
    try:
        unpacker = zlib.decompressobj()
        moves = unpacker.decompress(urlsafe_b64decode(text + "=="), LONGEST_RECORD).decode()
        if not text or (unpacker.eof and re.fullmatch(f"({_MOVE}\n)*+", moves)):
            return [line.split() for line in moves.splitlines()]
    except (ValueError, zlib.error):
        pass
    raise ValueError(_("This link is damaged, or was cut short."))


def numbers_text(values: Array) -> str:
    """Return a table's numbers, row after row: 0.5_-0.25_1."""
    return "_".join(f"{value:g}" for value in np.ravel(values))


def read_numbers(name: str, text: str, width: int, most: int, largest: float) -> Matrix:
    """Return the table, of at most `most` rows, that `numbers_text` wrote."""
    parts = text.split("_") if text else []
    fits = len(parts) % width == 0 and len(parts) <= most * width
    if fits and all(re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]{1,6})?", part) for part in parts):
        table = np.array(parts, dtype=float).reshape(-1, width)
        if (np.abs(table) <= largest).all():
            return table
    allowed = _("up to {most} groups of {width} small numbers").format(most=most, width=width)
    raise refusal(name, allowed, text)


def bits_text(bits: Mask) -> str:
    """Return pictures in black and white as hexadecimal digits."""
    return np.packbits(bits).tobytes().hex()


def read_bits(name: str, text: str, pixels: int, fewest: int, most: int) -> Mask:
    """Return the (pictures, pixels) that `bits_text` wrote."""
    digits = pixels // 4
    if not re.fullmatch(f"([0-9a-f]{{{digits}}}){{{fewest},{most}}}", text):
        allowed = _("up to {most} pictures of {digits} hexadecimal digits")
        raise refusal(name, allowed.format(most=most, digits=digits), text)
    return np.unpackbits(np.frombuffer(bytes.fromhex(text), np.uint8)).reshape(-1, pixels) > 0
