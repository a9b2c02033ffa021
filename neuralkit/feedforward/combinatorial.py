"""Machado and Rocha's combinatorial neural model: rules learned by reward, punishment and pruning.

evidence      (n, 3d) how far each column of a row is low, medium and high, from 0 to 1
combinations  (units, order) the evidence that each AND unit reads; a short one repeats an entry
activity      (n, units) how far each AND unit fires
targets       (n, classes), 1 for a row's class and 0 for the others
weights       (units, classes), 0 where the link has been pruned
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Classifier, Count, Moment, Share, Start, Training
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Matrix, check_choice, check_count, chunks

LEVELS = (N_("{column} is low"), N_("{column} is medium"), N_("{column} is high"))
MAX_UNITS = 500_000


def fuzzy_evidence(rows: Matrix) -> Matrix:
    """Return how near each value is to 0, to ½ and to 1. The three add up to 1."""
    gaps = np.abs(rows.clip(0, 1)[:, :, None] - np.array([0, 0.5, 1]))
    nearness: Matrix = np.maximum(1 - 2 * gaps, 0)
    return nearness.reshape(len(rows), -1)


def fuzzy_and(evidence: Matrix, combinations: Indices) -> Matrix:
    """Return the activity: a unit fires as far as the weakest evidence that it reads."""
    activity: Matrix = evidence[:, combinations.T].min(axis=1)
    return activity


def fuzzy_or(activity: Matrix, weights: Matrix) -> Matrix:
    """Return the (n, classes) beliefs: a class is as likely as its strongest rule makes it."""
    return np.column_stack([(activity * links).max(axis=1, initial=0) for links in weights.T])


def reward_and_punish(activity: Matrix, targets: Matrix) -> tuple[Matrix, Matrix]:
    """Return what each link earns by firing for rows of its class, and for rows of the others."""
    return activity.T @ targets, activity.T @ (1 - targets)


def pruned_weights(rewards: Matrix, punishments: Matrix, threshold: float) -> Matrix:
    """Return the weights: each link's net share of reward, or 0 if that is below the threshold."""
    # The extra 1 keeps a link that has hardly ever fired from being trusted.
    weights = (rewards - punishments) / (rewards + punishments + 1)
    return np.where(weights >= threshold, weights, 0)


def all_combinations(width: int, order: int) -> Indices:
    """Return every way to take one level from each of up to `order` columns, shortest first."""
    count = sum(math.comb(width, size) * 3**size for size in range(1, order + 1))
    if count > MAX_UNITS:
        raise ValueError(
            f"That makes {count:,} combinations; the limit is {MAX_UNITS:,}. Lower order."
        )
    found = []
    for size in range(1, order + 1):
        for columns in itertools.combinations(range(width), size):
            for reads in itertools.product(*(range(3 * c, 3 * c + 3) for c in columns)):
                found.append(reads + reads[-1:] * (order - size))
    return np.array(found)


def without_needless(combinations: Indices, weights: Matrix) -> Matrix:
    """Return the weights less the rules that a shorter one always beats. No answer changes."""
    kept = weights.copy()
    units = {frozenset(reads): unit for unit, reads in enumerate(combinations.tolist())}
    for reads, unit in units.items():
        for size in range(1, len(reads)):
            for fewer in map(frozenset, itertools.combinations(reads, size)):
                if fewer in units:
                    # A needless condition leaves the weights equal, but for rounding.
                    kept[unit, weights[units[fewer]] >= weights[unit] - 1e-9] = 0
    return kept


@dataclass(eq=False, repr=False)
class CombinatorialNetwork(Classifier):
    """A classifier made of IF-THEN rules that can be read.

    The layers follow UnBBayes's implementation of Machado and Rocha's model. The three levels of
    evidence and the formula for the weights are our own.

    Parameters
    ----------
    order : int
        The most conditions in one rule.
    threshold : float
        The least weight, from 0 to 1, with which a rule survives pruning.
    scaling : "range", "proportion" or "none"
        How values are brought between 0, which is low, and 1, which is high.

    Attributes
    ----------
    classes_ : array
    combinations_, weights_ : (units, order) and (units, classes) arrays
    commonest_ : int
        The place in `classes_` of the answer given where no rule fires.

    Examples
    --------
    >>> from neuralkit import CombinatorialNetwork
    >>> model = CombinatorialNetwork().fit([[0], [0], [9]], ["algae", "algae", "fish"])
    >>> model.rules(["teeth"]).splitlines()
    ['IF teeth is low THEN algae (weight 0.67)', 'IF teeth is high THEN fish (weight 0.50)']
    """

    order: Count = 2
    threshold: Share = 0.1
    scaling: str = "range"

    combinations_: Indices = field(init=False)
    weights_: Matrix = field(init=False)
    commonest_: int = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield an "epoch" step for the one pass over the rows, and then a "prune" step.

        With detail="sample", each row is a step too. A state holds the `combinations` and `weights`
        and, before pruning, the `rewards` and `punishments`.
        """
        check_choice("scaling", self.scaling, ("range", "proportion", "none"))
        if self.scaling == "none" and not 0 <= X.min() <= X.max() <= 1:
            raise ValueError("Evidence must be from 0 to 1. Use scaling='range'.")
        classes = self._learn_classes(y, len(X))
        targets = np.eye(len(self.classes_))[classes]
        self.commonest_ = int(np.bincount(classes).argmax())
        self.combinations_ = all_combinations(X.shape[1], min(self.order, X.shape[1]))
        self.weights_ = np.zeros((len(self.combinations_), len(self.classes_)))
        yield Start("rules", 1, y=self.classes_[classes])

        rewards, punishments = np.zeros((2, *self.weights_.shape))
        tallies = {"rewards": rewards, "punishments": punishments}
        size = 1 if detail == "sample" else max(16, (1 << 16) // len(rewards))
        for part in chunks(len(X), 1, size):
            activity = fuzzy_and(fuzzy_evidence(X[part]), self.combinations_)
            earned, lost = reward_and_punish(activity, targets[part])
            rewards += earned
            punishments += lost
            if detail == "sample":
                self.weights_ = pruned_weights(rewards, punishments, 0)
                yield self._moment("sample", row=part.start, **tallies)
        self.weights_ = pruned_weights(rewards, punishments, 0)
        yield self._moment("epoch", **tallies)
        self._keep_linked(pruned_weights(rewards, punishments, self.threshold))
        self._keep_linked(without_needless(self.combinations_, self.weights_))
        yield self._moment("prune")

    def _keep_linked(self, weights: Matrix) -> None:
        linked = weights.any(axis=1)
        self.combinations_, self.weights_ = self.combinations_[linked], weights[linked]

    def _moment(self, event: str, **more: object) -> Moment:
        metrics = {"epoch": 1.0, "units": float(self.weights_.any(axis=1).sum())}
        state = {"combinations": self.combinations_, "weights": self.weights_, **more}
        return event, metrics, state

    def beliefs(self, X: ArrayLike) -> Matrix:
        """Return, for each row and class, the strength of the best rule, from 0 to 1."""
        rows, beliefs = self._rows(X), []
        for part in chunks(len(rows), len(self.weights_) + rows.shape[1]):
            activity = fuzzy_and(fuzzy_evidence(rows[part]), self.combinations_)
            beliefs.append(fuzzy_or(activity, self.weights_))
        return np.vstack(beliefs)

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class most believed in, or the commonest where no rule fires."""
        beliefs = self.beliefs(X)
        return self.classes_[np.where(beliefs.any(axis=1), beliefs.argmax(axis=1), self.commonest_)]

    def rules(self, names: Sequence[str] | None = None, most: int | None = None) -> str:
        """Return the rules as text to print: up to `most` for each class, the strongest first."""
        names = self.column_names_ if names is None else list(names)
        if names is not None and len(names) != self.n_features_in_:
            raise ValueError(f"names must name {self.n_features_in_} columns; got {len(names)}.")
        most = None if most is None else check_count("most", most)
        lines = written_rules(self.combinations_, self.weights_, self.classes_, names, most)
        return "\n".join(lines)


def written_rules(
    combinations: Indices,
    weights: Matrix,
    classes: Labels,
    names: Sequence[str] | None,
    most: int | None,
) -> list[str]:
    """Return a sentence for each of the strongest links to each class."""
    lines = []
    for label, links in zip(classes, weights.T, strict=True):
        for unit in np.argsort(-links, kind="stable")[: np.count_nonzero(links)][:most]:
            conditions = []
            for read in np.unique(combinations[unit]):
                column = names[read // 3] if names else f"x{read // 3 + 1}"
                conditions.append(_(LEVELS[read % 3]).format(column=column))
            sentence = _("IF {conditions} THEN {label} (weight {weight:.2f})")
            joined = _(" AND ").join(conditions)
            lines.append(sentence.format(conditions=joined, label=label, weight=links[unit]))
    return lines
