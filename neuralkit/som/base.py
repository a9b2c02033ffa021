"""Reading a trained map, pruning it, and choosing among several. Every kind of map shares this.

The U-matrix (Ultsch, 1993) holds the distances between neighbouring units. Its valleys are
clusters, and its ridges are the gaps between them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from copy import deepcopy
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import KMeans, cut_tree, linkage
from neuralkit.core import Loop, Trace, Transformer
from neuralkit.matrix import Array, Indices, Labels, Mask, Matrix, Vector, cross_counts
from neuralkit.matrix.checks import as_labels, check_choice, check_count, distinct_rows
from neuralkit.matrix.distances import euclidean, mean_distance, pairwise_distances
from neuralkit.matrix.nearest import nearest_rows, rank_nearest
from neuralkit.som.clusters import Clusters, ClusterSearch
from neuralkit.som.lattice import Lattice

REGION_METHODS = ("ward", "single", "complete", "average", "kmeans")


def edge_lengths(weights: Matrix, lattice: Lattice) -> Vector:
    """Return the distance in data space across each of `lattice.edges`."""
    return euclidean(weights[lattice.edges[:, 0]], weights[lattice.edges[:, 1]])


def unit_heights(weights: Matrix, lattice: Lattice, statistic: str = "mean") -> Vector:
    """Return each unit's mean or median distance to its neighbours; 0 if it has none."""
    ends, lengths = lattice.edges.ravel(), edge_lengths(weights, lattice).repeat(2)
    degree = np.bincount(ends, minlength=lattice.n_units)
    if check_choice("statistic", statistic, ("mean", "median")) == "mean":
        return np.bincount(ends, lengths, lattice.n_units) / np.maximum(degree, 1)
    # Sorted by unit and then by length, each unit's median lies in the middle of its stretch.
    ordered = np.append(lengths[np.lexsort((lengths, ends))], 0)
    first = np.cumsum(degree) - degree
    middle: Vector = (ordered[first + (degree - 1) // 2] + ordered[first + degree // 2]) / 2
    return np.where(degree > 0, middle, 0.0)


def hit_weighted_heights(heights: Vector, hits: Indices) -> Vector:
    """Return the heights times (mean hits + 1) / (hits + 1), which raises seldom-winning units.

    Von Zuben and Boccato's notes give the idea, for clusters that touch. The formula is ours.
    """
    return np.asarray(heights * (hits.mean() + 1) / (hits + 1))


def expanded_u_matrix(weights: Matrix, lattice: Lattice, statistic: str = "mean") -> Array:
    """Return the U-matrix with a cell for each unit and a cell between each pair of neighbours.

    Each side of n units becomes 2n - 1 cells, and unit (r, c) is cell (2r, 2c). Links that wrap
    around have no cell but count in their units' heights. Cells of pruned units hold NaN.
    """
    if lattice.kind == "graph" or len(lattice.shape) == 3:
        raise ValueError("An expanded U-matrix needs a line or a 2-D grid. Use u_matrix().")
    cells = np.full([2 * side - 1 for side in lattice.shape], np.nan)
    places = np.array(np.unravel_index(lattice.cells, lattice.shape))
    cells[*(2 * places)] = unit_heights(weights, lattice, statistic)

    first, second = lattice.edges.T
    inside = euclidean(lattice.positions[first], lattice.positions[second]) < 1.1
    between = places[:, first] + places[:, second]
    cells[*between[:, inside]] = edge_lengths(weights, lattice)[inside]

    if lattice.kind == "rectangular" and len(lattice.shape) == 2:
        grid = lattice.to_grid(weights)
        falling = np.linalg.norm(grid[:-1, :-1] - grid[1:, 1:], axis=-1)
        rising = np.linalg.norm(grid[1:, :-1] - grid[:-1, 1:], axis=-1)
        cells[1::2, 1::2] = (falling + rising) / (2 * np.sqrt(2))
    return cells


def find_regions(
    weights: Matrix, n_regions: int, method: str = "ward", hits: Indices | None = None
) -> Indices:
    """Return each unit's region, numbered as the units come (Vesanto and Alhoniemi, 2000).

    With `hits`, k-means weighs units by them, and a unit without any joins its nearest unit that
    has some: such units lie between clusters and would chain them together.
    """
    check_choice("method", method, REGION_METHODS)
    counts = np.ones(len(weights)) if hits is None else hits
    used = weights[counts > 0]
    check_count("n_regions", n_regions, high=len(used))
    if (found := len(distinct_rows(used, n_regions))) < n_regions:
        raise ValueError(
            f"The map has only {found} distinct units, too few for {n_regions} regions."
        )
    if n_regions == 1:
        return np.zeros(len(weights), dtype=np.intp)
    if method == "kmeans":
        model = KMeans(n_regions, n_init=10, random_state=0)
        labels = model.fit(used, sample_weight=counts[counts > 0]).labels_
    else:
        labels = cut_tree(linkage(used, method), n_regions)
    regions = labels[nearest_rows(weights, used)[0]]
    regions[counts > 0] = labels
    _, first, codes = np.unique(regions, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


@dataclass(eq=False, repr=False)
class Map(Transformer):
    """Units with weights in the data's space and neighbours on a lattice.

    `transform(X)` gives the distance from each row to each unit.
    """

    weights_: Matrix = field(init=False)  # (n_units, n_features), in scaled units if scaled
    lattice_: Lattice = field(init=False)

    metric = "euclidean"  # what picks the winner; in a SOM it is a setting

    def scaled_rows(self, X: ArrayLike) -> Matrix:
        """Return the rows as the map sees them: checked, and in the units of `weights_`."""
        return self._rows(X)

    def winners(self, X: ArrayLike) -> Indices:
        """Return each row's best matching unit."""
        return self._nearest(self._rows(X))

    predict = winners

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> Indices:
        """Train on X and return `predict(X)`."""
        return self.fit(X, y, **options).predict(X)

    def quantization_error(self, X: ArrayLike) -> float:
        """Return the mean distance from a row to its winner."""
        rows = self._rows(X)
        return mean_distance(rows, self.weights_, self._nearest(rows), self.metric)

    def topographic_error(self, X: ArrayLike) -> float:
        """Return the share of rows whose two best units are not neighbours."""
        rows = self._rows(X)
        if self.lattice_.n_units == 1:
            return 0.0
        best, second = rank_nearest(rows, self.weights_, 2, self.metric).T
        return float(np.mean(~self.lattice_.adjacent(best, second)))

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """Return minus the quantization error, so that higher is better in a search."""
        return -self.quantization_error(X)

    def hits(self, X: ArrayLike) -> Indices:
        """Return how many rows each unit wins, (n_units,)."""
        return np.bincount(self.winners(X), minlength=self.lattice_.n_units)

    def component_planes(self) -> Array:
        """Return one grid of weights per column, (n_features, *shape), in the data's own units."""
        return np.moveaxis(self.lattice_.to_grid(self.scaling_.invert(self.weights_)), -1, 0)

    def unit_labels(self, X: ArrayLike, labels: ArrayLike, method: str = "majority") -> Labels:
        """Return a label per unit, (n_units,).

        "majority" is the commonest label among the rows it wins, or None if it wins none.
        "nearest" is the label of the row nearest to it.
        """
        rows = self._rows(X)
        given = as_labels(labels, len(rows), "labels")
        if check_choice("method", method, ("majority", "nearest")) == "nearest":
            return np.asarray(given[nearest_rows(self.weights_, rows, self.metric)[0]])
        classes, codes = np.unique(given, return_inverse=True)
        votes = cross_counts(self.winners(X), codes, (self.lattice_.n_units, len(classes)))
        chosen: Labels = classes.astype(object)[votes.argmax(axis=1)]
        chosen[~votes.any(axis=1)] = None
        return chosen

    def u_matrix(self, *, expanded: bool = False, statistic: str = "mean") -> Array:
        """Return each unit's mean (or "median") distance to its neighbours, in the map's shape.

        `expanded` adds a cell between each pair of neighbours.
        """
        if expanded:
            return expanded_u_matrix(self.weights_, self.lattice_, statistic)
        return self.lattice_.to_grid(unit_heights(self.weights_, self.lattice_, statistic))

    def hit_weighted_u_matrix(self, X: ArrayLike) -> Array:
        """Return the U-matrix raised where units win few rows. On a line, this is the U-vector."""
        heights = unit_heights(self.weights_, self.lattice_)
        return self.lattice_.to_grid(hit_weighted_heights(heights, self.hits(X)))

    def clusters(self, X: ArrayLike, n_clusters: int | None = None) -> Clusters:
        """Return the clusters of the rows and of the units, of any shape, and their evidence.

        Unless `n_clusters` is given, the count is found too: 1 if the rows have no clusters.
        """
        rows = self._rows(X)
        return ClusterSearch(rows, self.weights_, self._nearest(rows)).clusters(n_clusters)

    def regions(self, n_regions: int, method: str = "ward", X: ArrayLike | None = None) -> Indices:
        """Return a region number per unit: by "ward", "single", "complete", "average" or "kmeans".

        Given the rows X, only units that win rows shape the regions.
        """
        return find_regions(self.weights_, n_regions, method, None if X is None else self.hits(X))

    def _check_whole(self) -> None:
        super()._check_whole()
        lattice = self.lattice_
        if lattice.kind != "graph":
            full = Lattice.grid(lattice.shape, lattice.kind, lattice.topology)
            lattice = full.keep(np.isin(full.cells, lattice.cells))
        same = np.array_equal(lattice.edges, self.lattice_.edges)
        if not same or self.weights_.shape != (lattice.n_units, self.n_features_in_):
            raise ValueError("its weights and its lattice do not match")
        self.u_matrix()
        self.winners(np.zeros((1, self.n_features_in_)))

    def _nearest(self, rows: Matrix) -> Indices:
        return rank_nearest(rows, self.weights_, 1, self.metric)[:, 0]

    def _state(self, **more: object) -> dict[str, Any]:
        return {"weights": self.weights_, "lattice": self.lattice_, **more}

    def _transform(self, rows: Matrix) -> Matrix:
        return pairwise_distances(rows, self.weights_, self.metric)


AnyMap = TypeVar("AnyMap", bound=Map)


def combined_error(model: Map, X: ArrayLike) -> float:
    """Return quantization error · (1 + topographic error), which has no favourite scale."""
    return model.quantization_error(X) * (1 + model.topographic_error(X))


def fit_many(
    model: AnyMap, X: ArrayLike, seeds: Iterable[int], executor: Executor | None = None
) -> list[AnyMap]:
    """Return one trained copy of `model` per seed. Any executor gives the same maps."""
    if not isinstance(seeds, Iterable) or not (seeds := list(seeds)):
        raise ValueError(f"seeds must list one or more seeds, as range(10) does; got {seeds!r}.")
    copies = [replace(model).set_params(random_state=seed) for seed in seeds]
    return list((executor.map if executor else map)(methodcaller("fit", X), copies))


def best_map(
    model: AnyMap,
    X: ArrayLike,
    seeds: Iterable[int] = range(10),
    error: Callable[[AnyMap, ArrayLike], float] = combined_error,
    executor: Executor | None = None,
) -> AnyMap:
    """Return the copy of `model` with the lowest error, among one trained per seed.

    A batch map from the PCA start has nothing random in it: give it init="samples".
    """
    return min(fit_many(model, X, seeds, executor), key=lambda trained: error(trained, X))


def prune(som: AnyMap, X: ArrayLike, min_hits: int = 1) -> AnyMap:
    """Return a copy of the map without the units that win fewer than `min_hits` rows of X.

    The others are renumbered but keep their places on the grid, so pictures show gaps.
    """
    pruned = deepcopy(som)
    prune_steps(pruned, X, min_hits).drain()
    return pruned


def prune_steps(som: Map, X: ArrayLike, min_hits: int = 1) -> Trace:
    """Return the one step that prunes the map itself.

    "prune"  metrics: units, quantization_error. state: weights, lattice, removed (their weights)
    """
    if som.lattice_.kind == "graph":
        raise ValueError("A gas prunes itself as it trains. This is for maps on a grid.")
    hits = som.hits(X)
    kept = hits >= check_count("min_hits", min_hits)
    if not kept.any():
        raise ValueError(f"No unit wins {min_hits} rows: the busiest wins {hits.max()}.")
    loop, start = _pruning(som, X, kept), {"weights": som.weights_}
    return Trace(som, loop, som.scaled_rows(X), learning=False, kind="som", start=start)


def _pruning(som: Map, X: ArrayLike, kept: Mask) -> Loop:
    removed = som.weights_[~kept]
    som.weights_, som.lattice_ = som.weights_[kept], som.lattice_.keep(kept)
    metrics = {"units": len(som.weights_), "quantization_error": som.quantization_error(X)}
    yield "prune", metrics, som._state(removed=removed)
