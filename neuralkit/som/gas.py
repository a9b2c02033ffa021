"""Growing Neural Gas (Fritzke, 1995): a graph of units that learns the shape of the data.

Each sample links its two nearest units. Links that go unused grow old and break, so the graph falls
into pieces where the data does, and those pieces are the clusters.

weights  (n_units, n_features)
errors   (n_units,) the squared distances to the samples that each unit has won, fading with time
links    links[a][b] and links[b][a] both hold the age of the link between units a and b

`Gas` is the whole algorithm. The rest guards against awkward tables, and reports each step.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import connected_components
from neuralkit.core import Count, Loop, Moment, Share, Start, Training
from neuralkit.matrix import Indices, Matrix, Vector, nearest_rows, rank_nearest
from neuralkit.matrix.checks import check_count, check_number, distinct_rows, random_generator
from neuralkit.matrix.distances import distances_to, euclidean
from neuralkit.som.base import Map, edge_lengths
from neuralkit.som.clusters import unround
from neuralkit.som.lattice import Lattice

MAX_GAS_UNITS = 10_000
USUAL_EPOCHS = 20
GAS_SETTINGS = ("max_units", "insert_every", "max_age", "winner_rate", "neighbor_rate")
FAR = 20  # times the radius that holds three rows in four


@dataclass(eq=False)
class Gas:
    """Units joined by links that age. `GrowingNeuralGas` explains the settings."""

    weights: Matrix
    winner_rate: float = 0.2
    neighbor_rate: float = 0.006
    decay: float = 0.995
    max_age: int = 50
    insert_every: int = 100
    max_units: int = 100
    split_share: float = 0.5

    def __post_init__(self) -> None:
        self.errors, self.seen = np.zeros(len(self.weights)), 0
        self.links: list[dict[int, int]] = [{} for unit in self.weights]
        for unit in range(0, len(self.weights), 2):  # the first units come in pairs
            self.link(unit, unit + 1)

    def learn(self, samples: Iterable[Vector]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Run Fritzke's loop, and yield what happens: each "sample", "prune" and "grow"."""
        for sample in samples:
            self.seen += 1
            winner, second = self.adapt(sample)
            stranded = self.age_links(winner, second)
            yield "sample", {"sample": sample, "winner": winner, "second": second}
            if stranded:
                yield "prune", {"removed": self.remove(stranded)}
            if self.seen % self.insert_every == 0 and len(self.weights) < self.max_units:
                yield "grow", {"added": np.array([self.insert()])}

    def adapt(self, sample: Vector) -> tuple[int, int]:
        """Move the nearest unit and its neighbours towards the sample. Return the two nearest."""
        gaps = sample - self.weights
        squares = np.vecdot(gaps, gaps)
        winner = int(squares.argmin())
        self.errors[winner] += squares[winner]
        self.errors *= self.decay

        rates = np.zeros(len(gaps))
        rates[winner] = self.winner_rate
        for neighbor in self.links[winner]:
            rates[neighbor] = self.neighbor_rate
        self.weights += rates[:, None] * gaps

        squares[winner] = np.inf
        return winner, int(squares.argmin())

    def age_links(self, winner: int, second: int) -> list[int]:
        """Age the winner's links, make or renew one to the second, and break any too old.

        Return the units that are left with no link.
        """
        for other, age in self.links[winner].items():
            self.link(winner, other, age + 1)
        self.link(winner, second)
        too_old = [other for other, age in self.links[winner].items() if age > self.max_age]
        for other in too_old:
            self.unlink(winner, other)
        return [other for other in too_old if not self.links[other]]

    def insert(self) -> int:
        """Put a unit between the one with most error and its worst neighbour. Return its number."""
        worst, new = int(self.errors.argmax()), len(self.weights)
        partner = max(self.links[worst], key=self.errors.item)
        halfway = (self.weights[worst] + self.weights[partner]) / 2
        self.weights = np.concatenate([self.weights, [halfway]])
        self.errors[[worst, partner]] *= self.split_share
        self.errors = np.append(self.errors, self.errors[worst])
        self.links.append({})
        self.unlink(worst, partner)
        self.link(worst, new)
        self.link(partner, new)
        return new

    def remove(self, units: list[int]) -> Matrix:
        """Take out some units and renumber the rest. Return the weights that were lost."""
        kept, removed = np.delete(np.arange(len(self.links)), units), self.weights[units]
        number = {old: new for new, old in enumerate(kept.tolist())}
        self.links = [
            {number[other]: age for other, age in self.links[old].items() if other in number}
            for old in number
        ]
        self.weights, self.errors = self.weights[kept], self.errors[kept]
        return removed

    def link(self, a: int, b: int, age: int = 0) -> None:
        self.links[a][b] = self.links[b][a] = age

    def unlink(self, a: int, b: int) -> None:
        del self.links[a][b], self.links[b][a]

    def edges(self) -> Indices:
        """Return each link once, as (n_links, 2)."""
        ends = [end for a, near in enumerate(self.links) for b in near if a < b for end in (a, b)]
        return np.array(ends, dtype=np.intp).reshape(-1, 2)


def first_units(X: Matrix, most: int, rng: np.random.Generator) -> Matrix:
    """Return the starting units, in pairs: as a rule, just two rows at random.

    A row far from all the rest gets a pair of its own, or it would drag a unit out of the data and
    draw every new one after it. So does each point of a table that only repeats a few.
    """
    few = min(most // 2, len(X) // 5)
    if len(points := distinct_rows(X, few + 1)) <= few:
        return points.repeat(2, axis=0)
    units = X[rng.choice(len(X), 2, replace=len(X) < 2)]
    far = FAR * np.quantile(euclidean(X, np.median(X, axis=0)), 0.75)
    while far > 0 and len(units) + 2 <= most / 2:
        gaps = nearest_rows(X, units)[1]
        if gaps.max() <= far:
            break
        units = np.vstack([units, X[[gaps.argmax()] * 2]])
    return units


def is_rounded(column: Vector) -> bool:
    """Return whether values go up in several even steps. Each step would part two clusters."""
    steps = np.diff(np.unique(column))
    return len(steps) > 2 and bool(np.median(steps) < 1.01 * steps.min())


def stale_links(X: Matrix, weights: Matrix, lattice: Lattice) -> Indices:
    """Return the (k, 2) links across a gap that would break in time, since no row renews them.

    They are over twice the median length, and each piece that they join holds a tenth of the rows.
    """
    edges, lengths = lattice.edges, edge_lengths(weights, lattice)
    nearest_two = rank_nearest(X, weights, 2)
    renewed = Lattice.graph(len(weights), nearest_two).adjacent(*edges.T)
    suspect = ~renewed & (lengths > 2 * np.median(lengths))
    pieces = connected_components(len(weights), edges[~suspect])
    is_large = np.bincount(pieces[nearest_two[:, 0]], minlength=len(weights)) >= len(X) / 10
    ends = pieces[edges]
    return np.asarray(edges[(ends[:, 0] != ends[:, 1]) & is_large[ends].all(axis=1)])


@dataclass(eq=False, repr=False)
class GrowingNeuralGas(Map):
    """A clusterer: `predict(X)` gives each row's cluster, and `winners(X)` its unit.

    Parameters
    ----------
    max_units : int
        Growth stops at this many units.
    epochs : int or None
        By default 20, or fewer if that is enough to grow to `max_units` five times over.
    winner_rate, neighbor_rate : float
        How far the winner (Fritzke's ε_b) and the units linked to it (ε_n) move towards a sample.
    max_age : int
        A link breaks when its ends have won more samples than this without it (a_max).
    insert_every : int
        Samples between new units (λ).
    split_share : float
        The share of their errors that two units keep when one is put between them (α).
    error_decay : float
        What every error is multiplied by after each sample (d).
    scaling : {None, "zscore", "range", "proportion"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    weights_ : (n_units, n_features) array, in scaled units
    lattice_ : Lattice, whose `edges` are the links
    unit_clusters_, labels_ : the piece of the graph that holds each unit, and each training row
    n_clusters_ : int

    Examples
    --------
    >>> from neuralkit import GrowingNeuralGas, datasets
    >>> GrowingNeuralGas(random_state=10).fit(datasets.make_circles().X).n_clusters_
    2
    """

    _role: ClassVar[str | None] = "clusterer"

    max_units: int = 100
    epochs: Count | None = None
    winner_rate: Share = 0.2
    neighbor_rate: Share = 0.006
    max_age: Count = 50
    insert_every: Count = 100
    split_share: Share = 0.5
    error_decay: float = 0.995
    scaling: str | None = None
    random_state: int | None = None

    unit_clusters_: Indices = field(init=False)
    labels_: Indices = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Show the gas every row once in each epoch. Every state holds weights and lattice.

        "epoch"   metrics: epoch, units, links, clusters, error (or quantization_error)
                  state: unit_clusters
        "grow"    state: added, the new unit's number
        "prune"   state: removed, the lost units' weights
        "sample"  state: row, sample, winner, second
        """
        rng = random_generator(self.random_state)
        most = check_count("max_units", self.max_units, 2, MAX_GAS_UNITS)
        decay = check_number("error_decay", self.error_decay, 0.01, 1)
        epochs = self.epochs or min(USUAL_EPOCHS, math.ceil(5 * most * self.insert_every / len(X)))
        rounded = [is_rounded(column) for column in X.T]
        self._training_rows, samples = X, X.copy()
        samples[:, rounded] = unround(X[:, rounded], rng.spawn(1)[0])
        settings = {name: getattr(self, name) for name in GAS_SETTINGS}
        units = first_units(samples, most, rng)
        gas = Gas(units, decay=decay, split_share=self.split_share, **settings)
        yield Start("growing", epochs, self._follow(gas))

        for epoch in range(1, epochs + 1):
            order = rng.permutation(len(X)).tolist()
            for event, state in gas.learn(samples[row] for row in order):
                if event != "sample":
                    yield event, {}, self._follow(gas, **state)
                elif detail == "sample":
                    row = order[(gas.seen - 1) % len(X)]
                    yield event, {}, self._follow(gas, **state, row=row)
            self._follow(gas)
            if epoch == epochs:
                yield from self._tidy(gas, samples)
            yield self._summary(epoch)
        del self._training_rows

    def predict(self, X: ArrayLike) -> Indices:
        """Return each row's cluster: the connected piece of the graph that holds its winner."""
        return self.unit_clusters_[self.winners(X)]

    @property
    def n_clusters_(self) -> int:
        """How many connected pieces the graph has."""
        return int(self.unit_clusters_.max()) + 1

    def _tidy(self, gas: Gas, rows: Matrix) -> Loop:
        """Break the stale links, and drop the pieces that hold no row: theirs would never age."""
        if gas.seen > gas.max_age:
            for a, b in stale_links(rows, self.weights_, self.lattice_).tolist():
                if len(gas.links[a]) > 1 and len(gas.links[b]) > 1:
                    gas.unlink(a, b)
            self._follow(gas)
        if empty := np.flatnonzero(~np.isin(self.unit_clusters_, self.labels_)).tolist():
            yield "prune", {}, self._follow(gas, removed=gas.remove(empty))

    def _summary(self, epoch: int) -> Moment:
        winners = self._nearest(self._training_rows)
        self.labels_ = self.unit_clusters_[winners]
        error = distances_to(self._training_rows, self.weights_, winners).mean()
        metrics = {"epoch": epoch, "units": len(self.weights_), "links": len(self.lattice_.edges)}
        found = {"clusters": self.n_clusters_, "quantization_error": error, "error": error}
        return "epoch", {**metrics, **found}, self._state(unit_clusters=self.unit_clusters_)

    def _follow(self, gas: Gas, **more: object) -> dict[str, Any]:
        """Bring the model up to date with the gas, and return its state."""
        self.weights_ = gas.weights.copy()
        self.lattice_ = Lattice.graph(len(self.weights_), gas.edges())
        for outdated in ("unit_clusters_", "labels_"):
            vars(self).pop(outdated, None)
        return self._state(**more)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            # Finding the clusters costs far more than a step, so mid-epoch it is done on demand.
            if name == "unit_clusters_":
                self.unit_clusters_ = connected_components(len(self.weights_), self.lattice_.edges)
                return self.unit_clusters_
            if name == "labels_":
                return self.unit_clusters_[self._nearest(self._training_rows)]
            return super().__getattr__(name)
