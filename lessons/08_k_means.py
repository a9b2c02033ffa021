"""Lesson 8. Prototypes and k-means. With the prose: neuralkit lesson 8"""

# %% question
from collections import Counter
from itertools import combinations

import numpy as np

from neuralkit import (
    KMeans,
    NearestMean,
    PrototypeClassifier,
    datasets,
    scenes,
)
from neuralkit.clustering import assign, move_centres, total_error
from neuralkit.terminal import draw, watch

# %% prototypes
train, test = datasets.load_digits().split()
one = NearestMean().fit(train.X, train.labels)
five = PrototypeClassifier(per_class=5, random_state=0)
five.fit(train.X, train.labels)
right = [model.score(test.X, test.labels) for model in (one, five)]
print(f"one prototype a digit: {right[0]:.0%}; five: {right[1]:.0%}")
draw(scenes.patterns(one.prototypes_, one.prototype_labels_, columns=5))

# %% points
X, names = datasets.load_seven_points().X, np.array(list("ABCDEFG"))
draw(scenes.scatter(X, row_names=names))


def groups(labels):
    """Return the clusters as text, such as ABC DE FG."""
    return " ".join("".join(names[labels == c]) for c in np.unique(labels))


# %% assign
A, B, C, D, E, F, G = X
centres = np.array([A, D, F])
labels = assign(X, centres)
print(groups(labels), " error:", total_error(X, labels, centres))

# %% move
centres = move_centres(X, labels, centres)
print(centres.round(2))
good = total_error(X, labels, centres)
print(groups(assign(X, centres)), f" error: {good:.3f}")

# %% live
blobs = datasets.make_blobs(noise=0.9).X  # simulated
kmeans = KMeans(4, init=blobs[[0, 4, 8, 12]])  # all start in one blob
watch(kmeans.fit_steps(blobs), title="Four centres find four blobs")

# %% start
other = KMeans(3, init=[A, B, C])
for step in other.fit_steps(X):
    error = step.metrics["error"]
    print(groups(step.state["labels"]), f" error: {error:.3f}")
final = other.cluster_centers_
draw(scenes.scatter(X, other.labels_, centres=final, row_names=names))

# %% census
ends = Counter()
for start in combinations(X, 3):
    ends[round(KMeans(3, init=start).fit(X).inertia_, 3)] += 1
for error, count in sorted(ends.items()):
    print(f"error {error:6.3f}  {count:2}", "#" * count)

# %% restarts
wins = {}
for init, n_init in [("samples", 1), ("k-means++", 1), ("k-means++", 10)]:
    runs = [KMeans(3, init, n_init, random_state=s) for s in range(50)]
    best = sum(run.fit(X).inertia_ < good + 0.001 for run in runs)
    wins[init, n_init] = best
    print(f"{init:>9} x {n_init:<2}: {best} of 50")

# %% shapes
circles = datasets.make_circles()  # simulated
halves = KMeans(2, random_state=0).fit(circles.X)  # the best of ten starts
once = KMeans(2, n_init=1, random_state=0)
watch(once.fit_steps(circles.X), title="Two rings, two centres")

# %% try
