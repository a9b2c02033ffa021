"""How well the models do with their default settings: python benchmarks/model_quality.py

Classifiers  accuracy on a quarter of the rows that is held out, as the mean over ten seeds
Clusterers   adjusted Rand index on Ultsch's FCPS problems, if they are among the outside data
"""

import numpy as np
from harness import OUTSIDE_DATA

import neuralkit as nk
from neuralkit import datasets
from neuralkit.clustering import adjusted_rand

CLASSIFIERS = """Perceptron Adaline MLP RBFNetwork CombinatorialNetwork KNeighbors NearestMean
PrototypeClassifier LabelledMap LVQ"""
TABLES = "iris", "wine", "penguins", "digits"
PROBLEMS = "atom", "chainlink", "hepta", "lsun", "twodiamonds"


def accuracy(model, table, seed):
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    train, test = table.split(0.25, seed)
    return model.fit(train.X, train.labels).score(test.X, test.labels)


def clusterers(count):
    """The last two are not told how many clusters there are."""
    return {
        "KMeans": nk.KMeans(count, random_state=0),
        "Agglomerative, Ward": nk.Agglomerative(count),
        "Agglomerative, single": nk.Agglomerative(count, method="single"),
        "Divisive": nk.Divisive(count),
        "SpanningTreeClustering": nk.SpanningTreeClustering(),
        "GrowingNeuralGas": nk.GrowingNeuralGas(random_state=0),
    }


def print_accuracies():
    for title in TABLES:
        table = getattr(datasets, f"load_{title}")()
        print(title)
        for name in CLASSIFIERS.split():
            mean = np.mean([accuracy(getattr(nk, name)(), table, seed) for seed in range(10)])
            print(f"  {name:24}{mean:.1%}")


def print_agreements(folder):
    for title in PROBLEMS:
        X = np.loadtxt(folder / f"{title}.data.gz")
        truth = np.loadtxt(folder / f"{title}.labels0.gz", dtype=int)
        print(title)
        for name, model in clusterers(len(set(truth))).items():
            print(f"  {name:24}{adjusted_rand(model.fit_predict(X), truth):.2f}")


if __name__ == "__main__":
    print_accuracies()
    if (OUTSIDE_DATA / "fcps").exists():
        print_agreements(OUTSIDE_DATA / "fcps")
