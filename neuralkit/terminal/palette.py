"""Colours, as 0xRRGGBB, and the characters that stand in for them where there is no colour.

All are mid-tones, to show on dark and light terminals, and are safe for colour-blind readers.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Indices, Labels
from neuralkit.scenes.colors import CLEAR, faded, hues, shades

DEFAULT = CLEAR  # the terminal's own colour
BLACK, WHITE, GREY, FAINT = 0x000000, 0xFFFFFF, 0x8A8A8A, 0x585858
# Okabe and Ito's palette, then five of Paul Tol's.
BLUE, ORANGE, GREEN, PINK, YELLOW, RED = 0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xD9CB2B, 0xD55E00
_MORE = 0x0072B2, RED, 0x882255, 0x999933, 0x7766CC, 0x88CCBB
CATEGORIES = [f"#{colour:06x}" for colour in (BLUE, ORANGE, GREEN, PINK, YELLOW, *_MORE)]
VIRIDIS = (0x440154, 0x414487, 0x2A788E, 0x22A884, 0x7AD151, 0xFDE725)
SIGNED = (0xE8603C, 0x303030, 0x3D9BE0)
BACKDROP = (0x383C44, 0x585D66)
LIGHT = (0x303030, 0xFFD75F)
# The roles of a scene, which count back from the end: ALARM, LIT, MODEL, FAINT, MUTED and INK.
_ROLES = RED, ORANGE, BLUE, FAINT, GREY, DEFAULT
RAMP_STEPS = 48  # the eye tells no more apart, and fewer colours print faster

SHADES = np.array(list(".:-=+*%#@"))
MARKERS = np.array(list("ox+*#%&=~^v"))
LETTERS = np.array(list("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"))

# The bit that each of a braille character's 4 x 2 dots adds to its code.
BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)
_UPPER, _LOWER = int(BRAILLE_BITS[:2].sum()), int(BRAILLE_BITS[2:].sum())
BRAILLE = np.array([" ", *(chr(0x2800 + bits) for bits in range(1, 256))], dtype=object)
ASCII_DOTS = np.array(
    [" '.:"[bool(bits & _UPPER) + 2 * bool(bits & _LOWER)] for bits in range(256)], dtype=object
)


ramp = partial(shades, steps=RAMP_STEPS)
darken = partial(faded, towards=0)


def inks(colors: ArrayLike, categories: Sequence[str] = ()) -> Indices:
    """Return what a scene's colours look like in a terminal, given any palette of its own."""
    return hues(colors, categories or CATEGORIES, _ROLES)


def stops_of(ramp: str) -> tuple[int, ...]:
    """Return the colours along one of a scene's ramps."""
    return SIGNED if ramp == "signed" else VIRIDIS


def pick(choices: Labels, indices: ArrayLike) -> Labels:
    """Return each category's choice, starting again when they run out, and a dot for none."""
    return np.where(np.asarray(indices) < 0, ".", choices[np.asarray(indices) % len(choices)])


def shade(levels: ArrayLike) -> Labels:
    """Return a character for each level from 0 to 1: the higher, the more ink."""
    places = np.nan_to_num(np.asarray(levels, dtype=float)).clip(0, 1) * (len(SHADES) - 1)
    return np.asarray(SHADES[np.rint(places).astype(int)])
