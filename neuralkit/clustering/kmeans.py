"""k-means (Lloyd, 1982): give each row to its nearest centre, move each centre, and repeat.

X        (n, d) rows
centres  (k, d)
labels   (n,) each row's cluster, 0 to k - 1
weights  (n,) how much each row counts; None means once each
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering.fast import lloyd_near_borders
from neuralkit.core import (
    Amount,
    Clusterer,
    Count,
    Loop,
    Moment,
    Start,
    Training,
    Transformer,
    runs_fast,
)
from neuralkit.matrix import Indices, Matrix, Vector, as_matrix, as_row_weights, random_generator
from neuralkit.matrix.checks import check_choice, check_n_clusters
from neuralkit.matrix.distances import pairwise_distances, squared_euclidean
from neuralkit.matrix.fast import NearestSearch
from neuralkit.matrix.nearest import nearest_rows, rank_nearest, squared_distances
from neuralkit.matrix.statistics import column_moments


def assign(X: Matrix, centres: Matrix) -> Indices:
    """Return the label of each row: the index of its nearest centre."""
    distances = pairwise_distances(X, centres, "sqeuclidean")
    labels: Indices = distances.argmin(axis=1)
    return labels


def move_centres(
    X: Matrix, labels: Indices, centres: Matrix, weights: Vector | None = None
) -> Matrix:
    """Return each centre moved to the mean of its rows. A centre without rows stays put."""
    weights = np.ones(len(X)) if weights is None else weights
    moved = np.array(centres, dtype=float)
    for cluster in range(len(centres)):
        counts = weights * np.equal(labels, cluster)  # 0 for the rows of other clusters
        size = counts.sum()
        if size > 0:
            moved[cluster] = counts @ X / size
    return moved


def total_error(
    X: Matrix, labels: Indices, centres: Matrix, weights: Vector | None = None
) -> float:
    """Return Σ |x - its centre|², which neither `assign` nor `move_centres` can raise."""
    squares = squared_euclidean(X, centres[labels])
    return float(squares.sum() if weights is None else squares @ weights)


def fill_empty(
    X: Matrix, labels: Indices, centres: Matrix, weights: Vector | None = None
) -> Indices:
    """Return the labels with each empty cluster given one of the rows farthest from its centre."""
    (empty,) = (np.bincount(labels, weights, len(centres)) == 0).nonzero()
    filled = labels.copy()
    if len(empty):
        distances = squared_euclidean(X, centres[labels])
        if weights is not None:
            distances[weights == 0] = -1
        filled[np.argsort(-distances, kind="stable")[: len(empty)]] = empty
    return filled


class Round(NamedTuple):
    """Where k-means stands, and how many rows have just changed cluster."""

    centres: Matrix
    labels: Indices
    error: float
    changes: int


def lloyd(X: Matrix, centres: Matrix, weights: Vector | None) -> Iterator[Round]:
    """Yield the start, and then round after round."""
    labels, changes = assign(X, centres), len(X)
    while True:
        yield Round(centres, labels, total_error(X, labels, centres, weights), changes)
        before = fill_empty(X, labels, centres, weights)
        centres = move_centres(X, before, centres, weights)
        labels = assign(X, centres)
        changes = int(np.count_nonzero(labels != before))


def until_settled(
    rounds: Iterator[Round], weights: Vector | None, tol: float, most: int
) -> Iterator[Round]:
    """Yield the start and up to `most` rounds, until the centres move by `tol` or less."""
    before = next(rounds)
    yield before
    for now in islice(rounds, most):
        yield now
        moves, k = now.centres - before.centres, len(now.centres)
        if np.vdot(moves, moves) <= tol and np.bincount(now.labels, weights, k).all():
            return
        before = now


def random_rows(
    X: Matrix, k: int, generator: np.random.Generator, weights: Vector | None = None
) -> Matrix:
    """Return k rows drawn at random, the heavier ones more often."""
    odds = None if weights is None else weights / weights.sum()
    return X[generator.choice(len(X), k, replace=False, p=odds)]


def kmeans_plus_plus(
    X: Matrix, k: int, generator: np.random.Generator, weights: Vector | None = None
) -> Matrix:
    """Return k rows that are spread out (Arthur and Vassilvitskii, 2007).

    A row's odds of being drawn are its squared distance to the nearest centre so far. Of a few
    rows drawn, the one that leaves the least error is kept.
    """
    weights = np.ones(len(X)) if weights is None else weights
    squares_to = _squares_to(X)
    nearest, odds = np.full(len(X), np.inf), weights
    chosen: list[int] = []
    while len(chosen) < k:
        candidates = _draw(odds, 2 + int(math.log(k)) if chosen else 1, generator)
        outcomes = np.minimum(squares_to(X[candidates]), nearest)  # a line for each candidate
        best = (outcomes @ weights).argmin()
        chosen.append(candidates[best])
        nearest = outcomes[best]
        odds = nearest * weights
    return X[chosen]


def _draw(odds: Vector, count: int, generator: np.random.Generator) -> Indices:
    """Return the numbers of `count` rows, each drawn in proportion to its odds."""
    running = odds.cumsum()
    return np.asarray(running.searchsorted((1 - generator.random(count)) * running[-1]))


def _squares_to(X: Matrix) -> Callable[[Matrix], Matrix]:
    """Return a function from m centres to their (m, n) squared distances to the rows."""
    if X.size > 2000:  # whatever the engine, so that both try the same starts
        return NearestSearch(X).rough_squares
    return partial(pairwise_distances, B=X, metric="sqeuclidean")


SEEDINGS = {"k-means++": kmeans_plus_plus, "samples": random_rows, "random": random_rows}


@dataclass(eq=False, repr=False)
class KMeans(Clusterer, Transformer):
    """k centres that make the error small. `transform` gives each row's distance to each centre.

    Parameters
    ----------
    n_clusters : int
        k, how many centres there are.
    init : "k-means++", "samples" (or "random"), or an array of centres
        Start on rows that are spread out, on rows drawn at random, or where you say.
    n_init : int
        How many starts to try, since each can end in a different local minimum.
    max_iter, epochs : int
        The most rounds for one start, under two names. `epochs` counts if it is given.
    tol : float
        Stop when Σ |move|² is at most tol x the columns' mean variance; 0 runs to the end.
    random_state : int or None
        A seed, which makes a run repeatable.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    engine : "auto", "textbook" or "fast"
        "auto" runs this file's equations on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    cluster_centers_ : (n_clusters, d) array, scaled as the rows are
    labels_ : (n,) array
    inertia_, n_iter_ : float, int
        The total error and the rounds of the best start, which is the one left in `history_`.
    start_errors_ : array
        The total error in which each start ended.

    Examples
    --------
    >>> from neuralkit import KMeans
    >>> KMeans(2, init=[[0], [1]]).fit([[0], [1], [8], [10]]).cluster_centers_.tolist()
    [[0.5], [9.0]]
    """

    n_clusters: int = 8
    init: str | ArrayLike = "k-means++"
    n_init: Count = 10
    max_iter: Count = 300
    tol: Amount = 0.0
    random_state: int | None = None
    epochs: Count | None = None
    scaling: str = "none"
    engine: str = "auto"

    cluster_centers_: Matrix = field(init=False)
    inertia_: float = field(init=False)
    n_iter_: int = field(init=False)
    start_errors_: Vector = field(init=False)

    def training_loop(
        self, X: Matrix, y: ArrayLike | None, detail: str, sample_weight: ArrayLike | None = None
    ) -> Training:
        """Yield an "epoch" step per round. Later starts open with "start"; "best" closes all.

        Metrics: epoch, error, changes (also as changed) and start. State: centres and labels.
        """
        weights = None if sample_weight is None else as_row_weights(sample_weight, len(X))
        most = self.epochs or self.max_iter
        tol = self.tol and self.tol * float(np.mean(column_moments(X)[1] ** 2))
        starts, loop = self._starts(X, weights), self._loop(X)
        runs = (until_settled(loop(centres, weights), weights, tol, most) for centres in starts)
        steps = self._train(runs)
        _event, _metrics, state = next(steps)
        yield Start("kmeans", most, state)
        yield from steps

    def _train(self, runs: Iterable[Iterator[Round]]) -> Loop:
        """Go through each start's rounds, and end on the start that left the least error."""
        self.start_errors_, least = np.zeros(0), math.inf
        for start, rounds in enumerate(runs, 1):
            self.start_errors_ = np.append(self.start_errors_, math.inf)
            for epoch, now in enumerate(rounds):
                self.start_errors_[-1] = now.error
                yield self._keep("epoch" if epoch else "start", start, epoch, now)
            # Starts that end alike differ by rounding, which must not decide between them.
            if start == 1 or now.error < least * (1 - 1e-9):
                least, best_start, best_end = now.error, start, (epoch, now)
        if start > 1:
            kept = [each for each in self.history_ if each["start"] == best_start and each["epoch"]]
            yield self._keep("best", best_start, *best_end)
            self.history_[:] = kept

    def _keep(self, event: str, start: int, epoch: int, now: Round) -> Moment:
        self.cluster_centers_, self.labels_, self.inertia_, changes = now
        self.n_iter_ = epoch
        metrics = {"epoch": epoch, "error": now.error, "changes": changes, "changed": changes}
        return event, {**metrics, "start": start}, {"centres": now.centres, "labels": now.labels}

    def _loop(self, X: Matrix) -> Callable[[Matrix, Vector | None], Iterator[Round]]:
        """Return `lloyd` for these rows, or for a large job the same rounds with less work."""
        starts = self.n_init if isinstance(self.init, str) else 1
        if runs_fast(self.engine, large=int(starts) * int(self.n_clusters) * X.size > 300_000):
            rounds = partial(lloyd_near_borders, NearestSearch(X), fill_empty)
            return lambda centres, weights: map(Round._make, rounds(centres, weights))
        return partial(lloyd, X)

    def _starts(self, X: Matrix, weights: Vector | None) -> Iterable[Matrix]:
        """Check the settings now, and return the first centres of each start."""
        k = check_n_clusters(self.n_clusters, X if weights is None else X[weights > 0])
        if isinstance(self.init, str):
            seed = SEEDINGS[check_choice("init", self.init, SEEDINGS)]
            generator = random_generator(self.random_state)
            return (seed(X, k, generator, weights) for _ in range(self.n_init))
        centres = as_matrix(self.init, "init")
        if centres.shape != (needed := (k, X.shape[1])):
            raise ValueError(f"init must hold a centre per cluster, {needed}; got {centres.shape}.")
        return [self._rows(self.init).copy()]  # a data frame's columns are matched by name

    def predict(self, X: ArrayLike) -> Indices:
        """Return each row's nearest centre."""
        return rank_nearest(self._rows(X), self.cluster_centers_, 1)[:, 0]

    def _transform(self, rows: Matrix) -> Matrix:
        distances = squared_distances(rows, self.cluster_centers_)
        np.sqrt(distances, out=distances)
        return distances

    def score(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return minus the total error of these rows, so that higher is better."""
        squares = nearest_rows(self._rows(X), self.cluster_centers_, "sqeuclidean")[1]
        return -float(squares @ as_row_weights(sample_weight, len(squares)))
