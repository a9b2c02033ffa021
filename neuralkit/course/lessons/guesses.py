"""Reading a guess as people type it, and comparing it with a value."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neuralkit.language import N_, _, current_language, folded, languages, speaking

# What a reader may type. A translator keeps each meaning, and lists the words for it.
_TRUTH_WORDS = N_("1: y yes yeah yep true, 0: n no nope false, ?: idea clue maybe")
_MINUS_WORDS = N_("minus negative")
_ARTICLES = N_("a an the")

_MINUS = re.compile(r"[-−–] *")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)")
_FRACTION = re.compile(r"(?<![\d.])(\d+) */ *([1-9]\d*)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_ESTIMATE_SLACK = 0.15


@dataclass(frozen=True)
class AnswerKind:
    """What a prediction takes for an answer."""

    name: str  # number, percent, estimate, yes/no, choice or text
    count: int = 1  # how many numbers, or how many of the choices
    choices: dict[str, str] = field(default_factory=dict)  # each value, and what it is called

    def hint(self) -> str:
        """Return a few words that tell the reader what to type."""
        several = {"choice": _("{count} of {choices}"), "number": _("{count} numbers")}
        one = {
            "choice": _("one of {choices}"),
            "number": _("a number"),
            "estimate": _("a number"),
            "percent": _("a percentage"),
            "yes/no": _("yes or no"),
        }
        hint = (one if self.count == 1 else several).get(self.name, _("a guess"))
        return hint.format(count=self.count, choices=", ".join(self.choices.values()))

    def accepts(self, guess: str) -> bool:
        """Return whether the guess is of this kind, right or wrong."""
        match self.name:
            case "yes/no":
                return _truth(guess) is not None
            case "choice":
                return len(self._chosen(guess)) == self.count
            case "text":
                return True
        return bool(numbers_in(guess, self.count))

    def matches(self, guess: str, value: Any) -> bool:
        """Return whether the guess means this value."""
        match self.name:
            case "yes/no":
                return _truth(guess) is bool(value)
            case "choice":
                return self._chosen(guess) == set(self.values_in(value))
            case "text":
                return _words(guess) == _words(str(value))
        numbers, wanted = numbers_in(guess, self.count), np.ravel(value).astype(float)
        if not numbers or len(numbers) != len(wanted):
            return False
        typed = np.array(numbers, dtype=float)
        if self.name == "estimate":
            return bool(abs(typed - wanted) <= _ESTIMATE_SLACK * abs(wanted))

        # 0.33 is a rounding of 1/3, but a typed 0 or 1 is no rounding of 0.6.
        places = np.array([len(number.partition(".")[2]) for number in numbers])
        slack = np.where(places, 0.5 * 10.0**-places, 0)
        if self.name == "percent":
            in_percent = "%" in guess or not places[0] or typed[0] > 1
        else:
            in_percent = "%" in guess and bool((abs(wanted) <= 1).all())
        if in_percent:
            wanted, slack = 100 * wanted, 0.5 * 10.0**-places
        return bool((abs(typed - wanted) <= slack + 1e-9).all())

    def values_in(self, value: Any) -> list[str]:
        """Return the choices that make up an answer, such as B and D for "BD"."""
        return [str(each) for each in value] if self.count > 1 else [str(value)]

    def _chosen(self, guess: str) -> set[str]:
        """Return the choices that the guess names, by value or by what they are called."""
        words = _words(guess)
        if self.count > 1 and len(words) == 1 and len(words[0]) == self.count:
            words = list(words[0])  # BD is B and D
        if len(words) > self.count and words[0] in _(_ARTICLES).split():
            words = words[1:]  # "a ring" is not choice A
        chosen = self._named_in(words)
        if len(chosen) > self.count:  # "B e D": capitals tell a choice from a small word
            chosen = self._named_in(_words(" ".join(re.findall(r"\b[A-Z]\w*", guess))))
        return chosen

    def _named_in(self, words: list[str]) -> set[str]:
        text = f" {' '.join(words)} "
        return {
            value
            for value, label in self.choices.items()
            for name in (value, label)
            if f" {' '.join(_words(name))} " in text
        }


def read_kind(declaration: str) -> AnswerKind:
    """Return the kind that a prediction declares in square brackets.

    number, 3 numbers     right if each is the value, rounded to the decimals that were typed
    percent               a share from 0 to 1, typed as 25, 25% or 0.25
    estimate              a number within 15% of the value
    yes/no                a truth value
    A|B|C, 2 of A|B|C     one choice, or several; `ring=a ring` gives a value a name to show
    text                  the same words, whatever their case and accents
    """
    if declaration in ("number", "percent", "estimate", "yes/no", "text"):
        return AnswerKind(declaration)
    if found := re.fullmatch(r"([1-9]\d*) numbers", declaration):
        return AnswerKind("number", int(found[1]))
    if found := re.fullmatch(r"(?:([1-9]) of )?(.+\|.+)", declaration):
        pairs = [choice.split("=") for choice in found[2].split("|")]
        choices = {pair[0].strip(): pair[-1].strip() for pair in pairs}
        return AnswerKind("choice", int(found[1] or 1), choices)
    message = _(
        "A prediction cannot be of the kind [{kind}]. Write [number], [3 numbers], [percent], "
        "[estimate], [yes/no], [A|B|C], [2 of A|B|C] or [text]."
    )
    raise ValueError(message.format(kind=declaration))


def kind_of(value: Any) -> AnswerKind:
    """Return the kind of an answer whose prediction declared none."""
    if isinstance(value, bool | np.bool_):
        return AnswerKind("yes/no")
    if isinstance(value, str):
        return AnswerKind("text")
    return AnswerKind("number", int(np.size(value)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def _truth(guess: str) -> bool | None:
    meanings = {}
    for language in (*languages(), current_language.get()):  # the reader's own has the last say
        with speaking(language):
            for meaning, words in re.findall(r"(\S+): ([^,]+)", _(_TRUTH_WORDS)):
                meanings.update(dict.fromkeys(_words(words), meaning))
    meant = [meanings.get(word, "") for word in _words(guess)]
    if not meant or "?" in meant:  # "no idea" is not a no
        return None
    return {"1": True, "0": False}.get(meant[0])


def numbers_in(guess: str, count: int) -> list[str]:
    """Return the numbers as they were typed, or none if there are not `count` of them."""
    signs = _(_MINUS_WORDS).split()
    text = _MINUS.sub("-", " ".join("-" if folded(x) in signs else x for x in guess.split()))
    # A comma may be a decimal point, and 0101 may be four bits: the count decides.
    readings = [text, _DECIMAL_COMMA.sub(".", text)]
    if set(text) <= set("01 "):
        readings.append(" ".join(text))
    for reading in readings:
        decimals = _FRACTION.sub(lambda found: f"{float(found[1]) / float(found[2]):.6f}", reading)
        numbers = _NUMBER.findall(decimals)
        if len(numbers) == count:
            return numbers
    return []
