"""Exercises that check themselves. This file holds what their authors write them with.

master, solutions     an exercise as written, and the values that its solution gives
arithmetic            sums written out, for the working of one that is done by hand
task                  an exercise worked out for one set of numbers: plain data, with no solution
running, process      running a student's file: here, or in a process with limits
marks, feedback       what the file earns, and that put into words
workspace, notebook   where a student works
tutor                 the student's commands
drill                 an exercise done by hand, with fresh numbers each time
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random
from typing import Any, TypeAlias

from neuralkit.language import _, current_language, languages, speaking

KINDS = ("implement", "by hand", "experiment")
PEERS = ("sklearn", "scipy.cluster", "minisom", "torch", "keras")  # others' ready-made models

# A text that the catalogues may translate, a pair (English, Portuguese), or a text by language.
Wording: TypeAlias = str | Sequence[str] | Mapping[str, str]


def translated(wording: Wording) -> str:
    """Return the text in the current language, or else in the first that it has."""
    if isinstance(wording, str):
        return wording and _(wording)
    if not isinstance(wording, Mapping):
        wording = dict(zip(["en", "pt"], wording, strict=False))
    return wording.get(current_language.get(), next(iter(wording.values())))


def in_each_language(text: Callable[[], str]) -> dict[str, str]:
    """Return what the function says in each language."""
    texts = {}
    for language in languages():
        with speaking(language):
            texts[language] = text()
    return texts


@dataclass
class Answer:
    """A variable that the student's file must set. The solution gives its right value.

    Parameters
    ----------
    name
        The variable.
    tolerance
        How far each number may be from the right one.
    up_to
        What may differ freely: the "order" of the items, a "renaming" of labels, the "sign" of
        the whole, or a "mirror" image of a map.
    judge
        Where many values are right: `judge(value, given)` returns None, or what is wrong. `given`
        holds the file's constants. A judge is a top-level function, and travels as text, so it
        sees only `np`, what it imports itself, and the other functions below `# CHECKS`.
    """

    name: str
    _: KW_ONLY
    tolerance: float = 1e-6
    up_to: str | None = None
    judge: Callable[..., Wording | None] | None = None


class Call(Answer):
    """A call of the student's function. Lists of numbers are passed as arrays.

    A `hidden` call stays out of handouts. `tolerance`, `up_to` and `judge` are as for an
    `Answer`, but the judge is called as `judge(value, *arguments)`.
    """

    def __init__(self, name: str, *arguments: Any, hidden: bool = False, **rules: Any) -> None:
        super().__init__(name, **rules)
        self.arguments, self.hidden = arguments, hidden


@dataclass
class Mistake:
    """A typical wrong answer: the solution with the text `right` changed to `wrong`.

    `right` must occur once above `# CHECKS`. A student who gets the same values, or the same
    error, is shown the `message`.
    """

    right: str
    wrong: str
    message: Wording


@dataclass
class Milestone:
    """One stage of a project, checked by how the student's function `name` behaves.

    Parameters
    ----------
    case
        Given a NumPy generator, returns arguments. One case is visible, and one is hidden.
    trial
        `trial(kit, *arguments)` runs beside the student's code, and returns what it saw.
    judge
        `judge(seen, *arguments)` returns None, or what is wrong and its likely cause.
    reveal
        `reveal(seen)` returns sentences, which are shown once the whole project passes.
    """

    title: Wording
    name: str
    case: Callable[..., Sequence[Any]]
    trial: Callable[..., Any]
    judge: Callable[..., Wording | None]
    hints: Sequence[Wording] = ()
    reveal: Callable[..., Sequence[str]] | None = None


@dataclass
class Exercise:
    """Everything about an exercise but its statement and its solution.

    Parameters
    ----------
    kind
        "implement", "by hand" or "experiment". Those done by hand can be printed on paper.
    checks
        Each `Call` and `Answer`. All are worth the same.
    hints
        Shown one at a time, so put the gentlest first.
    mistakes
        Each typical `Mistake`, to be named when a student makes it.
    library
        Functions, classes or packages whose use earns nothing, by their dotted names.
    draw
        `draw(random)` takes a `random.Random`, and returns one student's values for the file's
        UPPER_CASE constants. It is tried up to 20 times, for values on which no mistake passes.
    working
        Yields the arithmetic of a solution by hand, line by line, from the file's variables.
    files
        Data and modules beside the master that students need. Data that it names in quotes goes
        along too.
    milestones
        The stages of a project, as `project` sets them.
    in_place
        By function, the one parameter that it may change. With `{}`, changing any argument fails
        the check, and with None that is not looked at.
    carried
        Carries a slip forward, in an exercise done by hand. Its parameters are named as answers,
        and get the student's own as arrays. It returns the later answers that follow from those,
        by name. Like a judge it travels as text, but it also sees the file's constants and
        functions.
    """

    kind: str
    checks: Sequence[Answer]
    hints: Sequence[Wording] = ()
    mistakes: Sequence[Mistake] = ()
    library: Sequence[str] = ()
    draw: Callable[[Random], dict[str, Any]] | None = None
    working: Callable[[], Iterable[str]] | None = None
    files: Sequence[str] = ()
    milestones: Sequence[Milestone] = ()
    in_place: Mapping[str, str] | None = None
    carried: Callable[..., dict[str, Any]] | None = None


def project(*milestones: Milestone, in_place: Mapping[str, str] | None = None) -> Exercise:
    """Return the `exercise` of a master in a folder named mykit. No ready-made model may help."""
    ours = "clustering competitive feedforward matrix memory projection som trophic"
    library = [*(f"neuralkit.{package}" for package in ours.split()), *PEERS]
    return Exercise("project", [], library=library, milestones=milestones, in_place=in_place)
