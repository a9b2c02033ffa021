"""The silhouette

X is (n, d), and labels gives each row's cluster, from 0. There are two
clusters or more, and each has at least two rows. For one row, let

    a = its mean distance to the other rows of its own cluster
    b = its mean distance to the rows of another cluster, taking the
        cluster for which that mean is smallest

Write silhouette_rows(X, labels), which returns (b - a) / max(a, b) for every
row. Distances are Euclidean.
"""

import numpy as np


def silhouette_rows(X, labels):
    # BEGIN SOLUTION
    scores = []
    for row, own in zip(X, labels, strict=True):
        distances = np.linalg.norm(X - row, axis=1)
        a = distances[labels == own].sum() / (np.sum(labels == own) - 1)
        b = min(distances[labels == other].mean() for other in set(labels) - {own})
        scores.append((b - a) / max(a, b))
    return scores
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import KMeans
    from neuralkit.datasets import make_blobs

    X = make_blobs(80).X
    print(_("Your mean silhouette, for k-means on four simulated blobs:"))
    for k in range(2, 8):
        score = np.mean(silhouette_rows(X, KMeans(k, random_state=0).fit(X).labels_))
        print(f"k = {k}  {score:.2f}", "#" * round(50 * score))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

LINE = [[0.0], [2.0], [8.0], [12.0]]
PAIRS = [[0.0, 0.0], [9.0, 1.0], [0.0, 2.0], [3.0, 4.0], [9.0, 4.0], [4.0, 4.0]]
SOLID = [[row * 3 % 7 / 2, row * row % 5, row / 3] for row in range(9)]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("silhouette_rows", LINE, [0, 0, 1, 1]),
        Call("silhouette_rows", PAIRS, [1, 0, 1, 2, 0, 2]),
        Call("silhouette_rows", PAIRS, [1, 0, 1, 1, 0, 1], hidden=True),
        Call("silhouette_rows", SOLID, [2, 0, 1, 0, 0, 2, 1, 0, 1], hidden=True),
    ],
    library=["neuralkit.clustering"],
    hints=[
        "Take one row at a time. np.linalg.norm(X - row, axis=1) is its distance to every row.",
        "distances[labels == c] picks out cluster c. The row's own cluster includes a 0: itself.",
    ],
    mistakes=[
        Mistake(
            "(np.sum(labels == own) - 1)",
            "np.sum(labels == own)",
            "The row's zero distance to itself was counted in a. Divide by one row fewer.",
        ),
        Mistake(
            "min(distances[labels == other].mean() for other in set(labels) - {own})",
            "distances[labels != own].mean()",
            "b was averaged over all the other clusters. Use only the nearest one.",
        ),
        Mistake(
            "distances[labels == other].mean()",
            "distances[labels == other].min()",
            "b was the distance to the nearest outside row. It is the mean distance to a whole "
            "cluster.",
        ),
        Mistake(
            "np.linalg.norm(X - row, axis=1)",
            "np.sum((X - row) ** 2, axis=1)",
            "Those are squared distances. The silhouette uses the plain ones.",
        ),
    ],
)
