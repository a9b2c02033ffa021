"""Text for people to read: users' own, kept from acting on a terminal, and numbers."""

import math
import re

from neuralkit.language import current_language

# Control codes, which can move the cursor or recolour the screen, and direction overrides.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Return the text with control codes spelled out, as in `\\x1b`. Line breaks stay."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def figure(value: float, spread: float = 0) -> str:
    """Return a number to four significant digits, with thousands in full and a dash for NaN.

    It takes more digits if those would not tell it from others that lie within `spread` of it.
    """
    if value != value:
        return "–"
    if 0 < spread < abs(value) / 10:
        text = f"{value:,.{min(math.ceil(math.log10(abs(value) / spread)) + 3, 15)}g}"
    else:
        text = f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"
    # In many languages, 3,246 would be read as a little over 3.
    return text if current_language.get() == "en" else text.replace(",", "\u00a0")
