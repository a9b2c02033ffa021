"""Feed-forward networks and memories."""

import warnings
from functools import partial

import numpy as np
from harness import Case
from hopfieldkit import HopfieldNetwork
from sklearn import decomposition, linear_model, neighbors, neural_network
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from neuralkit import (
    MLP,
    Adaline,
    BoltzmannMachine,
    CombinatorialNetwork,
    HebbianPCA,
    Hopfield,
    KNeighbors,
    MLPRegressor,
    ModernHopfield,
    Perceptron,
    RBFNetwork,
    datasets,
)
from neuralkit.memory import capacity_experiment, corrupt

warnings.simplefilter("ignore", ConvergenceWarning)


def hopfield_cases(n_units, n_patterns, n_probes, noise):
    patterns = np.random.default_rng(0).choice([-1.0, 1.0], (n_patterns, n_units))
    wanted = patterns[np.arange(n_probes) % n_patterns]
    probes = corrupt(wanted, noise, random_state=1)
    ours, theirs = Hopfield().fit(patterns), HopfieldNetwork(n_units).fit(patterns)

    def their_recall(network):
        return np.array([network.recall(probe, seed=0) for probe in probes])

    def quality(answers):
        return f"{np.mean(answers == wanted):.1%} of units right"

    size = f"Hopfield, {n_units:,} units, {n_patterns} patterns, {n_probes} x {noise:.0%} noise"
    yield Case(
        f"{size}: store and recall",
        lambda: Hopfield().fit(patterns).recall(probes),
        {"hopfieldkit": lambda: their_recall(HopfieldNetwork(n_units).fit(patterns))},
        quality,
    )
    peers = {"hopfieldkit": partial(their_recall, theirs)}
    yield Case(f"{size}: recall", partial(ours.recall, probes), peers, quality)


def mlp_case(title, X, y, test, hidden, batch, epochs, activation="relu", regression=False):
    same = {"activation": activation, "batch_size": batch, "random_state": 0}
    ours = (MLPRegressor if regression else MLP)(hidden, epochs=epochs, learning_rate=0.003, **same)
    theirs = (neural_network.MLPRegressor if regression else neural_network.MLPClassifier)(
        hidden_layer_sizes=hidden,
        max_iter=epochs,
        n_iter_no_change=epochs,
        learning_rate_init=0.003,
        **same,
    )
    return Case(
        f"MLP, {title}, {hidden} {activation}, batches of {batch}, {epochs} epochs",
        partial(ours.fit, X, y),
        {"scikit-learn": partial(theirs.fit, X, y)},
        lambda model: f"held-out score {model.score(*test):.3f}",
    )


def their_rbf(X, y, rows):
    """The nearest thing in scikit-learn: k-means, a Gaussian kernel, ridge by leave-one-out."""
    centres = KMeans(100, n_init=1, max_iter=30, random_state=0).fit(X).cluster_centers_
    layer = linear_model.RidgeClassifierCV(np.logspace(-8, 1, 19))
    return layer.fit(rbf_kernel(X, centres, 1 / 18), y).predict(rbf_kernel(rows, centres, 1 / 18))


def rule_cases():
    """Adaline, nearest neighbours, Hebbian PCA, the Boltzmann machine and two without a peer."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 20)) * np.linspace(1, 3, 20)
    y = (X @ rng.normal(size=20) + rng.normal(size=len(X)) > 0).astype(int)
    theirs = linear_model.SGDClassifier(
        "squared_error",
        penalty=None,
        learning_rate="invscaling",
        eta0=0.01,
        max_iter=10,
        tol=None,
        random_state=0,
    )
    yield Case(
        "Adaline, 100,000 x 20, 10 epochs",
        partial(Adaline(epochs=10, random_state=0).fit, X, y),
        {"scikit-learn": partial(theirs.fit, X, y)},
        lambda model: f"accuracy {model.score(X, y):.3f}",
    )
    for width, kept in (2, 50_000), (8, 50_000), (20, 20_000):
        A, b, rows = X[:kept, -width:].copy(), y[:kept], X[-5000:, -width:].copy()

        def classify(kind, A=A, b=b, rows=rows):
            return kind().fit(A, b).predict(rows)

        yield Case(
            f"Nearest neighbours, {kept:,} x {width} kept, 5,000 asked",
            partial(classify, KNeighbors),
            {"scikit-learn": partial(classify, neighbors.KNeighborsClassifier)},
            lambda answers: f"accuracy {np.mean(answers == y[-5000:]):.3f}",
        )
    yield Case(
        "Hebbian PCA, 100,000 x 20, 2 components",
        partial(HebbianPCA(random_state=0).fit, X),
        {"IncrementalPCA": partial(decomposition.IncrementalPCA(2).fit, X)},
        lambda model: f"variance {model.transform(X).var(axis=0).sum():.2f}",
    )
    pixels = np.tile(datasets.load_digits().X > 8, (10, 1)).astype(float)
    same = {"learning_rate": 0.1, "batch_size": 32, "random_state": 0}
    yield Case(
        "Boltzmann machine, 17,970 x 64, 64 hidden units, 5 epochs",
        partial(BoltzmannMachine(64, epochs=5, **same).fit, pixels),
        {"scikit-learn": partial(neural_network.BernoulliRBM(64, n_iter=5, **same).fit, pixels)},
    )
    patterns = rng.choice([-1, 1], (1600, 400))
    yield Case(
        "Modern Hopfield, 400 units, 1,600 patterns, each with 10% noise",
        partial(ModernHopfield().fit(patterns).recall, corrupt(patterns, 0.1, 0)),
        quality=lambda answers: f"{(answers == patterns).all(axis=1).mean():.1%} recalled",
    )
    yield Case(
        "Combinatorial network, 20,000 x 20",
        partial(CombinatorialNetwork().fit, X[:20_000], y[:20_000]),
    )


def cases():
    yield from rule_cases()
    yield from hopfield_cases(1024, 50, 100, 0.2)
    yield from hopfield_cases(1024, 50, 1, 0.2)
    yield from hopfield_cases(25, 3, 1, 0.1)
    yield from hopfield_cases(3000, 100, 100, 0.3)
    yield Case(
        "Hopfield capacity, 400 units, 3 loads, 20 networks each",
        lambda: capacity_experiment(400, [0.05, 0.1, 0.15], noise=0.15, trials=20),
    )

    train, held_out = datasets.load_digits().split()
    X, y, test = train.X / 16, train.labels, (held_out.X / 16, held_out.labels)
    yield mlp_case("digits", X, y, test, (64,), 32, 30)
    yield mlp_case("digits", X, y, test, (64,), 32, 30, "tanh")
    yield mlp_case("digits", X, y, test, (100,), 200, 60)
    yield mlp_case("digits", X, y, test, (256, 128), 128, 15)
    rows = np.random.default_rng(0).normal(size=(55_000, 10))
    heights = np.sin(rows[:, 0]) + rows[:, 1] * rows[:, 2]
    rest = rows[50_000:], heights[50_000:]
    yield mlp_case(
        "50,000 x 10", rows[:50_000], heights[:50_000], rest, (32, 32), 64, 5, "relu", True
    )

    theirs = linear_model.Perceptron(max_iter=20, tol=None, random_state=0)
    yield Case(
        "Perceptron, digits, 20 epochs",
        partial(Perceptron(epochs=20, random_state=0).fit, X, y),
        {"scikit-learn": partial(theirs.fit, X, y)},
        lambda model: f"held-out score {model.score(*test):.3f}",
    )
    noisy = np.random.default_rng(0).normal(size=(100_000, 21))
    table = noisy[:, 1:].copy(), noisy.sum(axis=1) > 0  # the first column is the noise
    theirs = linear_model.Perceptron(max_iter=10, tol=None, random_state=0)
    yield Case(
        "Perceptron, 100,000 x 20 with noisy classes, 10 epochs",
        partial(Perceptron(epochs=10, random_state=0).fit, *table),
        {"scikit-learn": partial(theirs.fit, *table)},
        lambda model: f"accuracy {model.score(*table):.3f}",
    )
    yield Case(
        "RBF network, digits, 100 centres",
        lambda: RBFNetwork(100, 3.0, scaling="none", random_state=0).fit(X, y).predict(test[0]),
        {"scikit-learn": partial(their_rbf, X, y, test[0])},
        lambda predicted: f"held-out score {np.mean(predicted == test[1]):.3f}",
    )
