"""Missions: goals in a lab, with a prediction before and an explanation after.

Their rules and their words are in `lessons/missions`. Each lab's `goals` detects them.
"""

import tomllib
from dataclasses import dataclass
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.language import _, current_language

ALWAYS_ALLOWED = ("speed", "view", "guess", "paused", "at", "moves")


@dataclass(frozen=True)
class Mission:
    """A set-up, the little of it that a student may change, and what is said before and after."""

    name: str
    setup: dict[str, Any]
    controls: list[str]  # settings, actions, parts of the drawing, "seed" and "pointer"
    answer: int  # like a guess, it counts the choices from 1
    title: str
    question: str
    choices: list[str]
    goal: str
    hint: str
    explanation: str

    def told(self, guess: int, is_done: bool) -> list[str]:
        """Return the paragraphs for a student who has yet to guess, is at work, or is done."""
        if not (guess and is_done):
            return [self.goal if guess else self.question]
        verdict = _("You predicted “{guess}”, and the answer is “{answer}”.")
        if guess == self.answer:
            verdict = _("You predicted “{guess}”, and you were right.")
        said = verdict.format(guess=self.choices[guess - 1], answer=self.choices[self.answer - 1])
        return [_("Mission accomplished!"), f"{self.question} {said}", self.explanation]


def missions_of(lab: str) -> dict[str, Mission]:
    """Return a lab's missions in the current language, or else in English.

    >>> missions_of("mlp")["ring"].title
    'Ring the circle'
    """
    path, language = LESSONS / "missions" / f"{lab}.toml", current_language.get()
    return {
        name: Mission(name, x["setup"], x["controls"], x["answer"], **x.get(language, x["en"]))
        for name, x in tomllib.loads(path.read_text("utf-8")).items()
    }
