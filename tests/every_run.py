"""A short run of every kind of model, for the tests of scenes and their painters."""

import numpy as np

import neuralkit as nk
from neuralkit import datasets
from neuralkit.feedforward import AND, HALF_ADDER, XOR
from neuralkit.memory import corrupt
from neuralkit.routing import Problem, Router
from neuralkit.som import prune_steps

BLOBS, MOONS, IRIS = datasets.make_blobs(200), datasets.make_moons(200), datasets.load_iris()
LETTERS, SEVEN = datasets.load_letters("TXLO"), datasets.load_seven_points()
BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]
WAVE = np.linspace(0, 6, 50)[:, None]
STOPS = datasets.make_uniform(30).X
SEED = {"random_state": 0}


def recall(detail):
    memory = nk.Hopfield(rule="pseudoinverse").fit(LETTERS.X)
    return memory.recall_steps(corrupt(LETTERS.X[1], 0.2, 0), detail=detail)


# name: (a function that starts the run, words that its picture must hold)
RUNS = {
    "and": (AND.fire_steps, "1×1 + 1×1 = 2 > 1.5 → 1"),
    "xor": (XOR.fire_steps, "1×(-1) + 1×1 = 0 ≤ 0.5 → 0"),
    "adder": (HALF_ADDER.fire_steps, "[carry: 1]"),
    "perceptron": (lambda: nk.Perceptron(**SEED).fit_steps(BITS, [0, 0, 0, 1]), "Converged"),
    "mlp": (lambda: nk.MLP(16, epochs=30, **SEED).fit_steps(MOONS.X, MOONS.labels), "regions"),
    "mlp wide": (lambda: nk.MLP(8, epochs=5, **SEED).fit_steps(IRIS.X, IRIS.labels), "setosa"),
    "rbf": (lambda: nk.RBFNetwork(**SEED).fit_steps(BLOBS.X, BLOBS.labels), "regions"),
    "curve": (lambda: nk.MLPRegressor(epochs=60, **SEED).fit_steps(WAVE, np.sin(WAVE)), "curve"),
    "regression": (
        lambda: nk.MLPRegressor(epochs=9, **SEED).fit_steps(IRIS.X[:, :3], IRIS.X[:, 3]),
        "against truth",
    ),
    "adaline": (lambda: nk.Adaline(epochs=9, **SEED).fit_steps(MOONS.X, MOONS.labels), "loss"),
    "neighbours": (lambda: nk.KNeighbors().fit_steps(MOONS.X, MOONS.labels), "regions"),
    "rules": (lambda: nk.CombinatorialNetwork().fit_steps(IRIS.X, IRIS.labels), "THEN setosa"),
    "hebbian": (lambda: nk.HebbianPCA(epochs=9, **SEED).fit_steps(IRIS.X), "axes over data"),
    "boltzmann": (lambda: nk.BoltzmannMachine(4, epochs=90, **SEED).fit_steps(LETTERS.X), "dreams"),
    "remember": (lambda: nk.ModernHopfield().fit_steps(LETTERS.X), "stored patterns"),
    "attention": (
        lambda: nk.ModernHopfield(0.3).fit(LETTERS.X).recall_steps(corrupt(LETTERS.X[1], 0.2, 0)),
        "Settled on stored pattern 1.",
    ),
    "store": (lambda: nk.Hopfield().fit_steps(LETTERS.X, detail="sample"), "stored patterns"),
    "recall": (lambda: recall("sample"), "Settled on stored pattern 1."),
    "sweeps": (lambda: recall("epoch"), "5 of 25 flipped"),
    "kmeans": (lambda: nk.KMeans(4, BLOBS.X[:16:4]).fit_steps(BLOBS.X), "◆"),
    "kmeans wide": (lambda: nk.KMeans(3, **SEED).fit_steps(IRIS.X), "78.85"),
    "merge": (lambda: nk.Agglomerative(4).fit_steps(BLOBS.X), "clusters 4"),
    "split": (lambda: nk.Divisive(3).fit_steps(IRIS.X), "clusters 3"),
    "tree": (lambda: nk.SpanningTreeClustering(3).fit_steps(SEVEN.X), "clusters 3"),
    "pca": (lambda: nk.PCA().fit_steps(IRIS.X), "explained 0.9777"),
    "flatten": (
        lambda: nk.CurvilinearComponents(epochs=9, **SEED).fit_steps(datasets.make_sheet(200).X),
        "laid flat",
    ),
    "som": (lambda: nk.SOM((8, 6), **SEED).fit_steps(BLOBS.X), "U-matrix"),
    "som fine": (
        lambda: nk.SOM((24, 24), **SEED).fit_steps(datasets.make_uniform(2500).X),
        "U-matrix",
    ),
    "som wide": (lambda: nk.SOM(**SEED).fit_steps(IRIS.X), "2 main axes of 4"),
    "som line": (lambda: nk.SOM(30, **SEED).fit_steps(MOONS.X), "U-matrix"),
    "som block": (lambda: nk.SOM((3, 3, 3), **SEED).fit_steps(IRIS.X), "U-matrix"),
    "chain": (lambda: nk.GrowingSOM(30, epochs=20, **SEED).fit_steps(MOONS.X), "+ born"),
    "grid": (lambda: nk.GrowingGrid(30, **SEED).fit_steps(MOONS.X), "+ born"),
    "gas": (lambda: nk.GrowingNeuralGas(30, **SEED).fit_steps(MOONS.X), "units 30"),
    "prune": (lambda: prune_steps(nk.SOM((6, 6), **SEED).fit(BLOBS.X), BLOBS.X), "×"),
    "tour": (lambda: Router(1, **SEED).fit_steps(STOPS), "map length"),
    "fleet": (
        lambda: Router(1, False, 0).fit_steps(Problem(STOPS, demands=[0] + [1] * 29, capacity=8)),
        "D",
    ),
    "means": (lambda: nk.NearestMean().fit_steps(BLOBS.X, BLOBS.labels), "◆"),
    "prototypes": (lambda: nk.PrototypeClassifier(**SEED).fit_steps(IRIS.X, IRIS.labels), "◆"),
    "lvq": (lambda: nk.LVQ(epochs=5, **SEED).fit_steps(MOONS.X, MOONS.labels), "◆"),
    "labelled": (lambda: nk.LabelledMap((5, 5), **SEED).fit_steps(IRIS.X, IRIS.labels), "U-matrix"),
    "outstar": (lambda: nk.Counterpropagation(**SEED).fit_steps(WAVE, np.sin(WAVE)), "curve"),
    "maxnet": (lambda: nk.Maxnet().run_steps([0.2, 0.4, 0.6, 0.8, 0.7]), "active 1"),
    "hat": (lambda: nk.MexicanHat().run_steps([0, 0.5, 0.8, 1, 0.8, 0.5, 0]), "activations"),
    "links": (lambda: nk.MexicanHat().fit_steps(np.eye(9)), "weights"),
    "hamming": (lambda: nk.HammingNetwork().fit_steps(LETTERS.X, LETTERS.labels), "holds"),
    "art": (lambda: nk.ART1().fit_steps(datasets.load_letters().X, detail="sample"), "holds"),
}
