"""Colours, as 0xRRGGBB: how they mix, and what a scene's colours look like on paper."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Array, Indices, Mask

CLEAR, WHITE, PALE, FAINT, GREY, INK = -1, 0xFFFFFF, 0xECECEC, 0xD0D0D0, 0x6B6B6B, 0x222222
BLUE, ORANGE, RED, WARNING = 0x0072B2, 0xE69F00, 0xD55E00, 0xB3400A
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#773300",
    "#003388", "#bbddff", "#446644", "#664466", "#44ee99", "#9977ee", "#552244", "#bbaa66",
)  # fmt: skip
# The roles of a scene, which count back from the end: ALARM, LIT, MODEL, FAINT, MUTED and INK.
ROLES = RED, ORANGE, INK, FAINT, 0x8C8C8C, INK
# Smith and van der Walt's viridis, and Cynthia Brewer's YlGnBu, YlOrBr and RdBu.
RAMPS = {
    "levels": (
        0x440154, 0x481769, 0x472A7A, 0x433D84, 0x3D4E8A, 0x355E8D, 0x2E6D8E, 0x297B8E, 0x23898E,
        0x1F978B, 0x21A585, 0x2EB37C, 0x46C06F, 0x65CB5E, 0x89D548, 0xB0DD2F, 0xD8E219, 0xFDE725,
    ),
    "heat": (
        0xFFFFD9, 0xEDF8B1, 0xC7E9B4, 0x7FCDBB, 0x41B6C4, 0x1D91C0, 0x225EA8, 0x253494, 0x081D58,
    ),
    "distance": (
        0xFFFFE5, 0xFFF7BC, 0xFEE391, 0xFEC44F, 0xFE9929, 0xEC7014, 0xCC4C02, 0x993404, 0x662506,
    ),
    "signed": (
        0x67001F, 0xB2182B, 0xD6604D, 0xF4A582, 0xFDDBC7, 0xF7F7F7, 0xD1E5F0, 0x92C5DE, 0x4393C3,
        0x2166AC, 0x053061,
    ),
}  # fmt: skip


def hues(colors: ArrayLike, palette: Sequence[str] = (), roles: Sequence[int] = ROLES) -> Indices:
    """Return what a scene's colours look like, given any palette of its own."""
    given, own = np.asarray(colors, np.intp), [int(each[1:], 16) for each in palette or PALETTE]
    return np.asarray(np.array([*own, *roles])[np.where(given < 0, given, given % len(own))])


def shades(levels: ArrayLike, stops: tuple[int, ...], steps: int = 256) -> Indices:
    """Return the colour of each level, from 0 at the first stop to 1 at the last. NaN is clear."""
    places = np.rint(np.clip(np.asarray(levels, dtype=float), 0, 1) * steps)
    return np.asarray(_ramp(stops, steps)[np.where(np.isnan(places), -1, places).astype(np.intp)])


def faded(colors: ArrayLike, strength: ArrayLike, towards: int = 255) -> Indices:
    """Return the colours mixed with a grey from 0 to 255. A strength of 1 leaves them be."""
    return _pack(towards + np.asarray(strength)[..., None] * (channels(colors) - towards))


def is_light(colors: ArrayLike) -> Mask:
    """Return whether dark text is easier to read on each colour than white text."""
    return np.asarray(channels(colors) @ (0.3, 0.59, 0.11) > 125)


def channels(colors: ArrayLike) -> Indices:
    """Return the red, green and blue of each colour, along a new last axis."""
    return np.asarray(np.asarray(colors)[..., None] >> np.array([16, 8, 0]) & 255)


def _pack(rgb: Array) -> Indices:
    return np.asarray(np.rint(rgb).astype(np.intp) @ (1 << 16, 1 << 8, 1))


@cache
def _ramp(stops: tuple[int, ...], steps: int) -> Indices:
    places = np.linspace(0, len(stops) - 1, steps + 1)
    parts = [np.interp(places, range(len(stops)), part) for part in channels(stops).T]
    return np.append(_pack(np.transpose(parts)), CLEAR)
