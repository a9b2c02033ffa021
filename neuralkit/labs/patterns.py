"""What the Kohonen lab can learn from, and the paper's way to start and to grade a map."""

from dataclasses import dataclass

import numpy as np

from neuralkit import datasets
from neuralkit.labs.own_table import OwnTable
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, random_generator, unit_range
from neuralkit.som import Lattice, initial_weights

RUNAWAY = 1e6  # patterns lie within 0 to 1, so a weight this large is not coming back
STARTS = {"random": "random", "plane": "pca"}


@dataclass(frozen=True, eq=False)
class Patterns:
    """Rows between 0 and 1, with the Python that makes them."""

    X: Matrix
    title: str
    code: str
    names: tuple[str, ...] = ()  # of the rows, if they are few enough to deserve a unit each
    columns: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # of the columns, which take a colour for each group
    labels: tuple[str, ...] = ()  # what each row is an example of


def built_in(kind: str, region: str) -> Patterns:
    """Return the "characters", the "spectra", the "fish", or "points" that fill a region."""
    code = "from neuralkit import datasets\nX = datasets."
    if kind == "characters":
        code += 'load_letters("ABCDEFGHI").X'
        return Patterns(datasets.load_letters("ABCDEFGHI").X, _("letters"), code, (*"ABCDEFGHI",))
    if kind == "spectra":
        X, code = datasets.make_spectra(9, noise=0).X, code + "make_spectra(9, noise=0).X"
        return Patterns(X, _("simulated spectra"), code, (*"123456789",))
    if kind == "points":
        X, code = datasets.make_uniform(300, region).X, code + f"make_uniform(300, {region!r}).X"
        return Patterns(X, _("simulated points"), code)
    return _fish()


def _fish() -> Patterns:
    from neuralkit.trophic.corumba import real_stomachs  # slow to load

    survey = real_stomachs()
    return Patterns(
        survey.proportions,
        _("53 real stomachs"),
        "from neuralkit.trophic.corumba import real_stomachs\nX = real_stomachs().proportions",
        columns=tuple(map(_, survey.foods)),
        groups=tuple(map(_, survey.food_guilds)),
        labels=tuple(survey.species.tolist()),
    )


def from_table(table: OwnTable) -> Patterns:
    """Return all of a table's measurements, each stretched to run from 0 to 1."""
    label = next((each for each in table.groupings if each not in table.measures), None)
    columns = sorted(table.measures, key=table.table.columns.index)
    rows = table.rows(columns, label)
    code = f"{rows.code}\nfrom neuralkit.matrix import unit_range\nX = unit_range(X)"
    labels = tuple(rows.classes[each] for each in rows.y) if label else ()
    return Patterns(unit_range(rows.X), rows.note, code, (), rows.axes, rows.axes, labels)


def starting_weights(patterns: Matrix, lattice: Lattice, start: str, seed: int) -> Matrix:
    """Return weights at random, or on the plane of the patterns' greatest variance."""
    return initial_weights(STARTS[start], patterns, lattice, random_generator(seed))


def misclassified(winners: Indices) -> int:
    """Return how many patterns find their unit already taken by another."""
    return len(winners) - len(np.unique(winners))


def quality_grade(n_wrong: int, n_patterns: int) -> int:
    """Return the paper's grade: 1 for none wrong, 2 under 20%, 3 up to 50%, 4 beyond."""
    share = n_wrong / n_patterns
    return 1 + (share > 0) + (share >= 0.2) + (share > 0.5)
