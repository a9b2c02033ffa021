"""Clustering and projection

k-means runs from the same start for the same number of rounds as scikit-learn's. "noise" is one
normal cloud, where most rows stay near a border; "blobs" has as many clouds as centres. Their
middles are scattered three times as widely as a cloud's rows, or as widely for "overlapping blobs".
"""

from functools import partial

import numpy as np
from harness import Case
from scipy.cluster import hierarchy
from sklearn import cluster, decomposition, manifold, metrics

from neuralkit import PCA, CurvilinearComponents, Divisive, KMeans, SpanningTreeClustering
from neuralkit.clustering import LINKAGES, davies_bouldin, linkage, silhouette
from neuralkit.datasets import load_digits, load_iris, make_sheet
from neuralkit.projection import trustworthiness

PEER = "scikit-learn"


def blobs(n_rows, width, count, apart=3):
    rng = np.random.default_rng(n_rows + width)
    labels = rng.integers(count, size=n_rows)
    return rng.normal(size=(n_rows, width)) + apart * rng.normal(size=(count, width))[
        labels
    ], labels


def same_start(name, X, k, rounds):
    start = X[np.random.default_rng(1).choice(len(X), k, replace=False)]
    settings = {"n_clusters": k, "init": start, "n_init": 1, "max_iter": rounds, "tol": 0}
    return Case(
        f"k-means, same start: {name}, k = {k}",
        lambda: KMeans(**settings).fit(X),
        {PEER: lambda: cluster.KMeans(**settings).fit(X)},
        lambda model: f"error {model.inertia_:.7g} in {model.n_iter_} rounds",
    )


def kmeans_cases():
    yield same_start("iris", load_iris().X, 3, 50)
    for n_rows, width, k in (150, 4, 3), (5000, 11, 8), (200_000, 32, 64), (200_000, 2, 16):
        X = blobs(n_rows, width, k, apart=1)[0]
        yield same_start(f"{n_rows:,} x {width} overlapping blobs", X, k, 50)
    for n_rows, width, k in (5000, 11, 8), (5000, 11, 48), (200_000, 2, 16), (200_000, 32, 64):
        for kind, apart in ("noise", 0), ("blobs", 3):
            X = blobs(n_rows, width, k, apart)[0]
            yield same_start(f"{n_rows:,} x {width} {kind}", X, k, 50)
    settings = {"n_clusters": 10, "n_init": 10, "tol": 0, "random_state": 0}
    for name, X in ("digits", load_digits().X), ("50,000 x 8", blobs(50_000, 8, 10)[0]):
        yield Case(
            f"k-means, ten k-means++ starts: {name}",
            partial(KMeans(**settings).fit, X),
            {PEER: partial(cluster.KMeans(**settings).fit, X)},
            lambda model: f"error {model.inertia_:.5g}",
        )
    X = blobs(100_000, 32, 64)[0]
    ours, theirs = (kind(64, init=X[:64]).fit(X[:5000]) for kind in (KMeans, cluster.KMeans))
    for method in "predict", "transform":
        peers = {PEER: partial(getattr(theirs, method), X)}
        yield Case(f"k-means {method}: 100,000 x 32", partial(getattr(ours, method), X), peers)


def pair_cases():
    for n_rows in 500, 5000:
        X, labels = blobs(n_rows, 11, 8)
        size = f"{n_rows:,} x 11"
        for method in LINKAGES:
            yield Case(
                f"{method.capitalize()} linkage: {size}",
                partial(linkage, X, method),
                {"SciPy": partial(hierarchy.linkage, X, method)},
                lambda merges: f"top at {merges[-1, 2]:.6g}",
            )
        for name, ours, theirs in [
            ("Silhouette", silhouette, metrics.silhouette_score),
            ("Davies-Bouldin", davies_bouldin, metrics.davies_bouldin_score),
        ]:
            peers = {PEER: partial(theirs, X, labels)}
            yield Case(f"{name}: {size}", partial(ours, X, labels), peers, "{:.6f}".format)
        yield Case(f"Divisive, 8 clusters: {size}", partial(Divisive(8).fit, X))
        yield Case(f"Spanning-tree clusters: {size}", partial(SpanningTreeClustering().fit, X))


def projection_cases():
    for name, X in ("digits", load_digits().X), ("200,000 x 32", blobs(200_000, 32, 8)[0]):
        peers = {PEER: partial(decomposition.PCA(2).fit_transform, X)}
        yield Case(f"PCA: {name}", partial(PCA().fit_transform, X), peers)
    for n_rows in 2000, 20_000:
        X = make_sheet(n_rows, "s").X
        yield Case(
            f"Curvilinear components: {n_rows:,} x 3",
            partial(CurvilinearComponents(random_state=0).fit_transform, X),
            quality=lambda Y, X=X: f"trustworthiness {trustworthiness(X[:2000], Y[:2000]):.4f}",
        )
    X = make_sheet(3000).X
    yield Case(
        "Trustworthiness: 3,000 x 3",
        partial(trustworthiness, X, X[:, :2]),
        {PEER: partial(manifold.trustworthiness, X, X[:, :2])},
        "{:.6f}".format,
    )


def cases():
    yield from kmeans_cases()
    yield from pair_cases()
    yield from projection_cases()
