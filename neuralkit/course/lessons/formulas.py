"""Formulas in a lesson's prose: LaTeX between dollar signs, as MathML or as a line of text."""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element

from neuralkit.language import _

# As in Pandoc, a formula neither starts nor ends with a space, so "$5 or $10" is only money.
FORMULA = re.compile(
    r"\$\$(?P<display>[^$`]+)\$\$|(?<![\w\\])\$(?P<inline>(?!\s)[^$`]+(?<!\s))\$(?!\d)"
)
_CODE_OR_FORMULA = re.compile(rf"`[^`]*`|{FORMULA.pattern}")
_LOWERED = dict(zip("0123456789+−()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True))
_RAISED = dict(zip("0123456789+−()inT⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵀᵀ′", strict=True))
_SPACED = "=≠≈<>≤≥←→∝∈+−×·"


def mathml(latex: str, display: str = "inline") -> Element:
    """Return a formula as a tree of MathML."""
    from latex2mathml.converter import convert_to_element  # most steps never wait for it

    try:  # it knows "aligned" only by another name
        tree = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # it raises a dozen kinds, with no common base and no message
        raise ValueError(_("Cannot read the formula {latex}").format(latex=latex)) from None
    for node in tree.iter():
        node.text = html.unescape(node.text or "")
        node.attrib.pop("href", None)  # a formula may be a student's
    return tree


def without_latex(text: str) -> str:
    r"""Return prose with its formulas in plain characters, for a terminal.

    >>> without_latex(r"Then $w_i \leftarrow w_i - \frac{\eta}{n + 1} x^2$ costs `$1$`.")
    'Then wᵢ ← wᵢ − η/(n + 1) x² costs `$1$`.'
    """

    def plain(found: re.Match[str]) -> str:
        latex = found["display"] or found["inline"]
        return " ".join(_plain(mathml(latex)).split()) if latex else found[0]

    return _CODE_OR_FORMULA.sub(plain, text)


def _plain(node: Element) -> str:
    parts = [_plain(child) for child in node]
    match node.tag, parts:
        case _, []:
            text = unicodedata.normalize("NFKC", node.text or " ")  # bold letters become plain
            return f" {text} " if len(text) > 1 and text.isalpha() else text.replace("*", "∗")
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)} "
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "msub" | "munder", [base, low]:
            return base.rstrip() + _moved(low, _LOWERED, "_") + " " * (not base.isalpha())
        case "msup", [base, high]:
            return base + _moved(high, _RAISED, "^")
        case "msubsup" | "munderover", [base, low, high]:
            return base + _moved(low, _LOWERED, "_") + _moved(high, _RAISED, "^") + " "
        case "mover", [base, accent]:
            return base + ("\N{COMBINING CIRCUMFLEX ACCENT}" if accent == "^" else "\u0304")
        case "mtr" | "mtable", _:
            return (", " if node.tag == "mtr" else "; ").join(parts)
    text = ""
    for child, part in zip(node, parts, strict=True):
        is_between = text.strip()[-1:] not in f"{_SPACED}([,"  # so that -1 keeps its sign close
        text += f" {part} " if part in _SPACED and is_between else part
        text += " " * (child.text == "," and len(parts) > 1)  # {,} is a decimal comma
    return re.sub(r" +(?=[),])|(?<=[a-z]) +(?=\()|(?<=\() +", "", text)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\d.,]+|[∂Δd]?.[^ -~]*", text) else f"({text})"


def _moved(text: str, small: dict[str, str], sign: str) -> str:
    """Return a subscript or a power in small letters or, if Unicode lacks one, after its sign."""
    letters = text.replace(" ", "")
    if set(letters) <= set(small):
        return "".join(small[letter] for letter in letters)
    return sign + (letters if letters.isalnum() else f"({text.strip()})")
