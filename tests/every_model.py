"""A small, quick instance of every trainable model, with rows that suit it.

Run this file to add a saved copy of any new model to saved_models/. It never replaces one: those
files are what users of earlier releases hold, and every later release must open them.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

import neuralkit as nk

SAVED = Path(__file__).parent / "saved_models"

_rng = np.random.default_rng(0)
CLASSES = np.arange(36) % 3
# Multiples of 1/1024 can be shifted by a large number without any rounding.
ROWS = np.round(1024 * (_rng.random((36, 3)) + 2 * np.eye(3)[CLASSES] * [1, 2, 3])) / 1024
PATTERNS = (_rng.random((4, 30)) < 0.5).astype(float)

MODELS = [
    nk.Perceptron(epochs=5, random_state=0),
    nk.MLP(hidden=(5,), epochs=5, batch_size=8, random_state=0),
    nk.MLPRegressor(hidden=(5,), epochs=5, batch_size=8, random_state=0),
    nk.RBFNetwork(centres=4, random_state=0),
    nk.RBFRegressor(centres=4, random_state=0),
    nk.Adaline(epochs=5, random_state=0),
    nk.CombinatorialNetwork(),
    nk.Hopfield(),
    nk.ModernHopfield(),
    nk.BoltzmannMachine(4, epochs=5, random_state=0),
    nk.KNeighbors(3),
    nk.KMeans(3, n_init=2, random_state=0),
    nk.Agglomerative(3),
    nk.Divisive(3),
    nk.SpanningTreeClustering(3),
    nk.PCA(2),
    nk.HebbianPCA(2, epochs=5, random_state=0),
    nk.CurvilinearComponents(2, epochs=5, random_state=0),
    nk.SOM((3, 2), phases=[nk.Phase(3, radius=(2, 0))], random_state=0),
    nk.GrowingSOM(max_units=6, epochs=8, random_state=0),
    nk.GrowingGrid(max_units=9, epochs=1, tuning_epochs=2, random_state=0),
    nk.GrowingNeuralGas(max_units=8, epochs=6, random_state=0),
    nk.NearestMean(),
    nk.PrototypeClassifier(2, random_state=0),
    nk.LabelledMap((3, 2), epochs=5, random_state=0),
    nk.LVQ(per_class=2, epochs=3, random_state=0),
    nk.Counterpropagation(4, random_state=0),
    nk.Maxnet(),
    nk.MexicanHat(),
    nk.HammingNetwork(),
    nk.ART1(),
]
MEMORIES = (nk.Hopfield, nk.ModernHopfield)
BINARY = (*MEMORIES, nk.BoltzmannMachine, nk.HammingNetwork, nk.ART1)


def name(model):
    return type(model).__name__


def rows_for(model):
    return (PATTERNS if isinstance(model, BINARY) else ROWS).copy()


def targets_for(model):
    if isinstance(model, BINARY):
        return None
    return {"classifier": CLASSES, "regressor": ROWS @ [1, -2, 3]}.get(model._role)


def trained(model, X=None):
    return replace(model).fit(rows_for(model) if X is None else X, targets_for(model))


def asking(model):
    """Return the method that answers for new rows, if the model has one."""
    methods = (getattr(model, method, None) for method in ("predict", "transform", "recall"))
    return next(filter(None, methods), None)


def answers(model, X=None):
    ask = asking(model)
    return ask(rows_for(model) if X is None else X) if ask else model.labels_


if __name__ == "__main__":
    SAVED.mkdir(exist_ok=True)
    for model in [*map(trained, MODELS), nk.feedforward.AND, nk.feedforward.XOR]:
        path = SAVED / f"{name(model)}.v{nk.core.storage.VERSION}.nk"
        if not path.exists():
            model.save(path)
            gate = isinstance(model, nk.ThresholdUnit | nk.Circuit)
            X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) if gate else rows_for(model)
            expected = {"rows": X.tolist(), "answers": answers(model, X).tolist()}
            path.with_suffix(".json").write_text(json.dumps(expected), "utf-8")
