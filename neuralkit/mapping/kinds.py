"""Three kinds of column that are not plain measurements: ratings, counts of species, and places."""

import re
import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from neuralkit.io import Table
from neuralkit.language import folded
from neuralkit.matrix import Matrix

FEWEST_TAXA, LONGEST_RATING = 10, 4  # symptoms rated 0 to 4 are full of zeros too
# The names of the two axes of a place, from the surest to the least sure.
AXES = [
    (r"(.* |decimal)?(lon|long|lng|longitude?)", r"(.* |decimal)?(lat|latitude?)"),
    (r"easting|utm ?[ex]", r"northing|utm ?[ny]"),
    (r"x ?(utm|coord\w*)|coord\w* ?x", r"y ?(utm|coord\w*)|coord\w* ?y"),
    ("x", "y"),
]


def answer_key(answer: str) -> str:
    """Return a form in which "5 - Strongly agree" and "strongly agree." are equal."""
    bare = re.sub(r"^\d+ ?[-=.):] ?(?=\D)|\(\d+\)|\(a\)|[.,]", "", answer.replace("’", "'"))
    return " ".join(folded(bare).split())


def is_no_answer(answer: str) -> bool:
    return answer_key(answer) in _ratings()[1]


def rating_order(answers: Sequence[str]) -> list[str]:
    """Return the answers from lowest to highest if all lie on one known scale, and else none."""
    words = [word for word in answers if not is_no_answer(word)]
    for scale in _ratings()[0]:
        steps = {scale.get(answer_key(word), -1): word for word in words}
        if -1 not in steps and len(steps) == len(words) > 1:
            return [steps[step] for step in sorted(steps)]
    return []


def rank_of(answer: str, order: Sequence[str]) -> float:
    """Return an answer's place in an order, from 1; NaN for no answer, and 0 for a strange one.

    A step that the order's own scale has, and the order lacks, lies half a place from its own.
    """
    keys = [answer_key(word) for word in order]
    if answer_key(answer) in keys:
        return keys.index(answer_key(answer)) + 1
    if is_no_answer(answer):
        return np.nan
    longer = rating_order([*order, answer])
    return longer.index(answer) + 0.5 if [x for x in longer if x != answer] == [*order] else 0


@cache
def _ratings() -> tuple[list[dict[str, int]], list[str]]:
    """Return each scale's steps by their words, and the words that mean "not known"."""
    scales = tomllib.loads(Path(__file__).with_name("ratings.toml").read_text("utf-8"))
    unknown = scales.pop("unknown").split("|")
    return [
        {word: step for step, words in enumerate(scale) for word in words.split("|")}
        for scale in scales.values()
    ], unknown


def find_taxa(table: Table, names: Sequence[str]) -> list[str]:
    """Return the run of columns that holds the abundances of species, if there is one.

    Such columns are many, are never negative, and are largely zero. Small amounts outnumber large.
    """
    amounts = {name: table.values(name).numbers[:5000] for name in names if table.is_numeric(name)}
    amounts = {name: each for name, each in amounts.items() if not (each < 0).any()}
    absent = np.array([np.mean(~(each > 0)) for each in amounts.values()])
    has_zeros = [False, *((each == 0).any() for each in amounts.values()), False]
    if np.sum(absent >= 0.25) < FEWEST_TAXA / 2:
        return []
    first, last = np.flatnonzero(absent >= 0.25)[[0, -1]]
    while has_zeros[first]:  # common species, at either end
        first -= 1
    while has_zeros[last + 2]:
        last += 1
    taxa = list(amounts)[first : last + 1]
    X = np.array([amounts[name] for name in taxa])
    present = X[(X > 0) & np.isfinite(X)]
    are_whole = not (present % 1).any()
    if len(taxa) < FEWEST_TAXA or not len(present):
        return []
    if present.mean() >= (present.min() + present.max()) / 2:
        return []
    if are_blanks_absences(X):
        # A blank may also be a measurement that was not taken. Counts run from 1 to very many.
        are_counts = are_whole and np.mean((X == 1).any(axis=1)) > 0.5 and present.max() > 20
        return taxa if np.isnan(X).mean() >= (0.25 if are_counts else 0.75) else []
    if are_whole:
        return taxa if np.mean(X == 0) >= 0.25 and present.max() > LONGEST_RATING else []
    return taxa if np.mean(X == 0) >= 0.4 and len(taxa) >= 2 * FEWEST_TAXA else []


def are_blanks_absences(amounts: Matrix) -> bool:
    """Return whether blanks, and not zeros, are how a table of species mostly says "none"."""
    return bool(np.isnan(amounts).sum() > np.sum(amounts == 0))


def find_places(table: Table, names: Collection[str]) -> list[str]:
    """Return the columns, across and then up, that are named as coordinates. Three axes are not."""
    called = {re.sub(r" ?[(\[].*", "", folded(name)): name for name in names}
    for patterns in AXES[:-1] if "z" in called else AXES:
        pair = [
            [name for key, name in called.items() if re.fullmatch(pattern, key)]
            for pattern in patterns
        ]
        if all(found and table.is_numeric(found[0]) for found in pair):
            return [found[0] for found in pair]
    return []
