"""Classifiers that give each row the label of its nearest prototype (Von Zuben and Boccato, §7).

weights  (m, d) the prototypes, on the scale that the model works in
classes  (n,) each row's class, as an index into `classes_`
owners   (m,) each prototype's class, likewise
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import KMeans
from neuralkit.core import Classifier, Count, Moment, Start, Training
from neuralkit.matrix import Indices, Labels, Matrix, nearest_rows, rank_nearest
from neuralkit.matrix.checks import check_count, distinct_rows, random_generator
from neuralkit.matrix.statistics import cross_counts, group_sums
from neuralkit.som import SOM, Lattice


def class_means(X: Matrix, classes: Indices, n_classes: int) -> Matrix:
    """Return the (n_classes, d) means: the points with the least squared distance to each class."""
    return group_sums(X, classes, n_classes) / np.bincount(classes)[:, None]


def nearest_label(X: Matrix, weights: Matrix, labels: Labels) -> Labels:
    """Return, for each row, the label of its nearest prototype."""
    return labels[rank_nearest(X, weights, 1)[:, 0]]


def label_units(som: SOM, X: Matrix, classes: Indices) -> Indices:
    """Return each unit's class: the commonest among its rows, or else its nearest row's."""
    owners, idle = som.unit_labels(X, classes), som.hits(X) == 0
    if idle.any():
        owners[idle] = som.unit_labels(X, classes, "nearest")[idle]
    return owners.astype(np.intp)


def class_shares(counts: Indices, owners: Indices, lattice: Lattice) -> Matrix:
    """Return each unit's class probabilities, from the (units, classes) counts of its rows.

    A unit wins few rows, so its neighbours' rows count a quarter each. They can put its label in
    doubt but not overturn it: no class gets more votes than that one, which gains a half.
    """
    ends, other_ends = lattice.edges.ravel(), lattice.edges[:, ::-1].ravel()
    votes = counts + group_sums(counts[other_ends] / 4, ends, len(counts))
    own = np.arange(len(votes)), owners
    votes = np.minimum(votes, votes[own][:, None])
    votes[own] += 0.5
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def summarize(X: Matrix, count: int, random_state: int | None) -> Matrix:
    """Return `count` k-means centres of the rows, or the distinct rows if there are no more."""
    distinct = distinct_rows(X, count + 1)
    if len(distinct) <= count:
        return distinct
    # This is called once per class, so even a middling job adds up.
    engine = "fast" if X.size > 5000 else "auto"
    model = KMeans(count, n_init=1, max_iter=20, random_state=random_state, engine=engine)
    return model.fit(X).cluster_centers_


@dataclass(eq=False, repr=False)
class NearestPrototype(Classifier):
    """What these classifiers share. They differ only in how they place the prototypes."""

    weights_: Matrix = field(init=False)
    owners_: Indices = field(init=False)

    @property
    def prototypes_(self) -> Matrix:
        """The (m, d) prototypes in the data's own units."""
        return self.scaling_.invert(self.weights_)

    @property
    def prototype_labels_(self) -> Labels:
        """The label of each prototype."""
        return self.classes_[self.owners_]

    def predict(self, X: ArrayLike) -> Labels:
        """Return the label of each row's nearest prototype."""
        return nearest_label(self._rows(X), self.weights_, self.prototype_labels_)

    def _start_at_means(self, X: Matrix, y: ArrayLike | None) -> Indices:
        """Put one prototype on each class's mean, and return the rows' classes."""
        classes = self._learn_classes(y, len(X))
        self.weights_ = class_means(X, classes, len(self.classes_))
        self.owners_ = np.arange(len(self.classes_))
        return classes

    def _accuracy(self, X: Matrix, classes: Indices) -> float:
        return float(np.mean(nearest_label(X, self.weights_, self.owners_) == classes))

    def _state(self, **more: object) -> dict[str, Any]:
        return {"weights": self.weights_, "prototype_labels": self.prototype_labels_, **more}

    def _epoch(self, accuracy: float, **more: float) -> Moment:
        metrics = {"epoch": len(self.history_) + 1, "accuracy": accuracy, "error": 1 - accuracy}
        return "epoch", metrics | more, self._state()

    def _start(self, classes: Indices, epochs: int) -> Start:
        return Start("prototypes", epochs, self._state(), self.classes_[classes])


@dataclass(eq=False, repr=False)
class NearestMean(NearestPrototype):
    """One prototype per class, at its mean. The borders between classes are straight.

    Parameters
    ----------
    scaling : {"range", "zscore", "proportion", "none"}
        "range" runs each column from 0 to 1, so that none dominates.

    Attributes
    ----------
    prototypes_, weights_ : (m, d) the prototypes, in the data's units and in scaled units
    prototype_labels_, owners_ : (m,) the label of each, and that label's index in `classes_`
    classes_ : the distinct labels, in order

    Examples
    --------
    >>> from neuralkit import NearestMean
    >>> NearestMean().fit([[0], [2], [8]], ["a", "a", "b"]).prototypes_.tolist()
    [[1.0], [8.0]]
    """

    scaling: str = "range"

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield the single step of training."""
        classes = self._start_at_means(X, y)
        yield self._start(classes, epochs=1)
        yield self._epoch(self._accuracy(X, classes))


@dataclass(eq=False, repr=False)
class PrototypeClassifier(NearestPrototype):
    """Several prototypes per class, placed by k-means on each class alone. Borders can bend.

    Parameters
    ----------
    per_class : int
        A class with fewer distinct rows gets one prototype on each.
    scaling : {"range", "zscore", "proportion", "none"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    prototypes_, weights_ : (m, d) the prototypes, in the data's units and in scaled units
    prototype_labels_, owners_ : (m,) the label of each, and that label's index in `classes_`
    classes_ : the distinct labels, in order

    Examples
    --------
    >>> from neuralkit import PrototypeClassifier
    >>> model = PrototypeClassifier(2).fit([[0], [5], [9]], ["edge", "middle", "edge"])
    >>> model.predict([[8], [4]]).tolist()
    ['edge', 'middle']
    """

    per_class: Count = 5
    scaling: str = "range"
    random_state: int | None = None

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Start from the class means, and yield one step per class as its mean is replaced."""
        random_generator(self.random_state)  # refuses a bad seed before training starts
        classes = self._start_at_means(X, y)
        yield self._start(classes, len(self.classes_))

        for owner in range(len(self.classes_)):
            members, others = X[classes == owner], self.owners_ != owner
            centres = summarize(members, self.per_class, self.random_state)
            self.weights_ = np.vstack([self.weights_[others], centres])
            self.owners_ = np.append(self.owners_[others], [owner] * len(centres))
            error, units = nearest_rows(members, centres)[1].mean(), len(self.owners_)
            metrics = {"epoch": owner + 1, "error": error, "units": units, "prototypes": units}
            yield "epoch", metrics, self._state()


@dataclass(eq=False, repr=False)
class LabelledMap(NearestPrototype):
    """A map whose every unit has a label. A new row gets its winner's.

    Parameters
    ----------
    shape, epochs, engine, random_state : as in `SOM`
    n_groups : int or None
        Find at most this many classes by Ward's grouping of the units; y is then unused.
    scaling : {"range", "zscore", "proportion", "none"}
        How the columns are put on one scale: see `Scaling`.

    Attributes
    ----------
    prototypes_, weights_ : (m, d) the prototypes, in the data's units and in scaled units
    prototype_labels_, owners_ : (m,) the label of each, and that label's index in `classes_`
    classes_ : the distinct labels, in order
    som_ : the map, which is trained on scaled rows and never sees a label
    class_counts_ : (m, classes) the training rows that each unit won, if they had labels

    Examples
    --------
    >>> from neuralkit import LabelledMap
    >>> LabelledMap(4).fit([[0], [1], [8], [9]], list("aabb")).predict([[2], [7]]).tolist()
    ['a', 'b']
    """

    shape: int | tuple[int, ...] | None = None
    n_groups: int | None = None
    scaling: str = "range"
    random_state: int | None = None
    epochs: int | None = None
    engine: str = "auto"

    som_: SOM = field(init=False)
    class_counts_: Indices | None = field(init=False, default=None)

    @property
    def lattice_(self) -> Lattice:
        """The map's lattice; `lattice_.to_grid` lays out one value per unit."""
        return self.som_.lattice_

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield the map's own steps. The units are labelled anew after each epoch."""
        self.som_ = SOM(
            self.shape, random_state=self.random_state, epochs=self.epochs, engine=self.engine
        )
        steps = self.som_.fit_steps(X, detail=detail)
        classes = labels = None
        if self.n_groups is not None:
            most = self.lattice_.n_units
            self.classes_ = np.arange(check_count("n_groups", self.n_groups, high=most))
        elif y is None:
            raise ValueError(
                "This requires y to be passed, but the target y is None. "
                "Without labels, set n_groups."
            )
        else:
            classes = self._learn_classes(y, len(X))
            labels = self.classes_[classes]
        self._label(X, classes)
        yield Start("som", steps.epochs, self._state(lattice=self.lattice_), labels)

        for step in steps:
            self.weights_ = self.som_.weights_
            if step.event == "epoch":
                self._label(X, classes)
            yield step.event, dict(step.metrics), self._state(**step.state)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return (rows, classes) probabilities. A map without `class_counts_` gives 0 or 1."""
        shares = np.eye(len(self.classes_))[self.owners_]
        if self.class_counts_ is not None:
            shares = class_shares(self.class_counts_, self.owners_, self.lattice_)
        return nearest_label(self._rows(X), self.weights_, shares)

    def _label(self, X: Matrix, classes: Indices | None) -> None:
        self.weights_ = self.som_.weights_
        if classes is not None:
            self.owners_ = label_units(self.som_, X, classes)
            shape = len(self.owners_), len(self.classes_)
            self.class_counts_ = cross_counts(self.som_.winners(X), classes, shape)
        else:
            in_use = int(np.count_nonzero(self.som_.hits(X)))
            self.owners_ = self.som_.regions(min(len(self.classes_), in_use), X=X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.n_groups is None
        return tags
