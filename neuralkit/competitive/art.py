"""ART1: adaptive resonance for binary patterns, learned fast (Carpenter and Grossberg, 1987).

pattern    x, a row of n values, 0 or 1; |x| counts its ones
templates  (categories, n) top-down weights t: the ones that all of a category's members share
overlap    |x ∧ t|, the ones that a pattern shares with a template
vigilance  ρ, the share of a pattern's ones that a template must have to take it in
"""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.competitive.lateral import as_patterns
from neuralkit.core import Clusterer, Count, Moment, Start, Training
from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector, check_number, chunks

NO_CATEGORY = -1


def category_choice(overlap: Array, template_size: Array, L: float = 2.0) -> Array:
    """Return the bottom-up input L·|x ∧ t| / (L - 1 + |t|). The highest is tried first."""
    return L * overlap / (L - 1 + template_size)


def resonates(overlap: Array, pattern_size: float | Array, vigilance: float) -> Mask:
    """Return the vigilance test, |x ∧ t| / |x| ≥ ρ. A category that fails it is reset."""
    return overlap / pattern_size >= vigilance


def art_update(template: Vector, pattern: Vector) -> Vector:
    """Return x ∧ t: the template keeps only the ones that the pattern has too."""
    return template * pattern


@dataclass(eq=False, repr=False)
class ART1(Clusterer):
    """Clusters that are founded as needed: a pattern that fits no category starts its own.

    Rows are taken in order. A row that no category accepts, such as a blank one, is labelled -1.

    Parameters
    ----------
    vigilance : float
        Near 1 gives many narrow categories, and near 0 a few broad ones.
    L : float above 1
        Near 1 it favours templates that lie wholly inside the pattern.
    max_categories : int or None
        No more than this many are founded. None sets no limit.
    epochs : int
        The most passes; training stops after one that changes nothing.
    threshold : float or None
        Values above it are on. Without it, patterns are 0/1, -1/+1 or booleans.
    scaling : {"none", "range", "zscore", "proportion"}
        It comes before the threshold, so that one threshold can suit every column.

    Attributes
    ----------
    templates_ : (categories, n) the top-down weights, from which the bottom-up ones follow
    labels_ : each training row's category, renewed after each whole epoch
    converged_ : bool

    Examples
    --------
    >>> from neuralkit import ART1
    >>> ART1(0.6).fit([[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 0]]).labels_.tolist()
    [0, 1, 0]
    """

    vigilance: float = 0.7
    L: float = 2.0
    max_categories: Count | None = None
    epochs: Count = 100
    threshold: float | None = None
    scaling: str = "none"

    templates_: Matrix = field(init=False)
    converged_: bool = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield each "epoch", and if asked each "sample" with its winner and those reset."""
        patterns = as_patterns(X, self.threshold)
        check_number("vigilance", self.vigilance, high=1, above_low=True)
        check_number("L", self.L, low=1, above_low=True)
        self.templates_, self.converged_ = np.empty((0, X.shape[1])), False
        self.labels_ = np.full(len(X), NO_CATEGORY)
        yield Start("templates", self.epochs, X=patterns)

        for epoch in range(1, self.epochs + 1):
            changes = yield from self._epoch(patterns, detail)
            self.labels_, self.converged_ = self._categories(patterns), changes == 0
            units = float(len(self.templates_))
            metrics = {"epoch": epoch, "changes": changes, "units": units, "categories": units}
            yield "epoch", metrics, {"weights": self.templates_, "labels": self.labels_}
            if self.converged_:
                return

    def _epoch(self, patterns: Matrix, detail: str) -> Generator[Moment, None, int]:
        """Show every pattern that is not blank, and return how many changed a template."""
        sizes, template_sizes = patterns.sum(axis=1), self.templates_.sum(axis=1)
        changes = 0
        for row in np.flatnonzero(sizes).tolist():
            pattern = patterns[row]
            overlap = self.templates_ @ pattern
            choice = category_choice(overlap, template_sizes, self.L)
            # Trying categories in turn until one resonates ends at the best one that does.
            accepted = choice * resonates(overlap, sizes[row], self.vigilance)
            winner = int(accepted.argmax()) if accepted.any() else NO_CATEGORY

            if winner == NO_CATEGORY and len(self.templates_) != self.max_categories:
                winner = len(self.templates_)  # the pattern founds a category
                self.templates_ = np.vstack([self.templates_, pattern])
                template_sizes = np.append(template_sizes, sizes[row])
                changes += 1
            elif winner != NO_CATEGORY and overlap[winner] < template_sizes[winner]:
                self.templates_[winner] = art_update(self.templates_[winner], pattern)
                template_sizes[winner] = overlap[winner]
                changes += 1

            if detail == "sample":
                tried = np.argsort(-choice, kind="stable").tolist()
                reset = tried[: tried.index(winner)] if winner in tried else tried
                state = {"row": row, "sample": pattern, "winner": winner, "reset": reset}
                yield "sample", {}, {"weights": self.templates_, **state}
        return changes

    def predict(self, X: ArrayLike) -> Indices:
        """Return each row's category, or -1 if none resonates with it. Nothing is learned."""
        return self._categories(as_patterns(self._rows(X), self.threshold))

    def _categories(self, patterns: Matrix) -> Indices:
        labels, template_sizes = np.full(len(patterns), NO_CATEGORY), self.templates_.sum(axis=1)
        if not len(template_sizes):
            return labels
        for part in chunks(len(patterns), len(template_sizes)):
            overlap = patterns[part] @ self.templates_.T
            sizes = patterns[part].sum(axis=1, keepdims=True).clip(min=1)
            accepted = category_choice(overlap, template_sizes, self.L)
            accepted *= resonates(overlap, sizes, self.vigilance)
            labels[part] = np.where(accepted.any(axis=1), accepted.argmax(axis=1), NO_CATEGORY)
        return labels
