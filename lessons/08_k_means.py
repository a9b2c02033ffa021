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
    trophic,
)
from neuralkit.clustering import assign, move_centres, total_error
from neuralkit.scenes import (
    INK,
    MUTED,
    Bars,
    Grid,
    Handle,
    Plane,
    Points,
    Scale,
    Slider,
    arrow,
    confidence,
    line,
    live,
)
from neuralkit.terminal import draw, watch

# %% figure competing
neurons = np.array([[2, 2], [7, 3], [4, 7]])


@live(x=Handle("x", (3.5, 3)))
def competing(x):
    distances = np.linalg.norm(neurons - x, axis=1)
    winner = distances.argmin()
    marks = [
        confidence(lambda spots: np.eye(3)[assign(spots, neurons)]),
        arrow(x, neurons, MUTED, arrows=False, dashed=True),
        line([x, neurons[winner]], INK, bold=True),
        Points(neurons, "centre", INK, names="012"),
    ]
    tags = [f"neuron {i}: {d:.1f}" for i, d in enumerate(distances)]
    return (
        Plane(marks, [[0, 0], [9, 9]], axes=["input 1", "input 2"]),
        Bars(distances, tags, [0, 1, 2], axis="distance", span=(0, 10)),
        f"Neuron {winner} is the nearest, and wins.",
    )


draw(competing)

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
BOX = [[0, 0.5], [9, 8.5]]


def groups(labels):
    # The clusters as text, such as ABC DE FG.
    return " ".join("".join(names[labels == c]) for c in np.unique(labels))


# %% figure placing
def clusters(centres, *more):
    won = assign(X, centres)
    spokes = arrow(centres[won], X, won, arrows=False)
    dots = Points(X, color=won, names=names)
    crosses = Points(centres, "centre", INK)
    return Plane([*more, spokes, dots, crosses], BOX, axes=["x", "y"])


@live(centres=Handle("centres", [[1, 7], [4, 5], [8, 2]]))
def placing(centres):
    error = total_error(X, assign(X, centres), centres)
    verdict = (
        "That is close to the best." if error < 6 else "It can go lower."
    )
    return clusters(centres), f"Error: {error:.1f}. {verdict}"


draw(placing)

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


# %% figure starting
@live(starts=Handle("starts", [[1, 5], [3, 3], [2, 1]]))
def starting(starts):
    path = [starts]
    for _ in range(6):
        path.append(move_centres(X, assign(X, path[-1]), path[-1]))
    trails = arrow(
        np.vstack(path[:-1]), np.vstack(path[1:]), arrows=False, dashed=True
    )
    won = assign(X, path[-1])
    error = total_error(X, won, path[-1])
    caption = f"It ends at {groups(won)}, with the error {error:.3f}."
    return clusters(path[-1], trails), caption


draw(starting)

# %% census
ends = Counter()
for start in combinations(X, 3):
    ends[round(KMeans(3, init=start).fit(X).inertia_, 3)] += 1
errors, counts = zip(*sorted(ends.items()), strict=True)
tags = [f"error {e:.3f}: {ends[e]}" for e in errors]
draw(Bars(counts, tags, axis="starts that end there"))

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

# %% meals
shares = trophic.real_stomachs().proportions  # a row per stomach
FOODS = [
    "microcrustaceans",
    "aquatic insects",
    "land insects",
    "other aquatic inv.",
    "other land inv.",
    "fish",
    "other vertebrates",
    "algae",
    "aquatic plants",
    "land plants",
    "detritus",
]
meals = KMeans(6, random_state=0).fit(shares)
typical, sizes = meals.cluster_centers_, np.bincount(meals.labels_)
for c in np.argsort(typical.argmax(axis=1)):
    food = FOODS[typical[c].argmax()]
    print(f"{sizes[c]:2} stomachs: {typical[c].max():4.0%} {food}")

# %% figure sorting
sorters = {k: KMeans(k, random_state=0).fit(shares) for k in range(1, 9)}


@live(k=Slider("clusters, k", 1, range(1, 9)))
def sorting(k):
    model, gap = sorters[k], np.full((1, 11), np.nan)
    order = np.argsort(model.cluster_centers_.argmax(axis=1))
    blocks = [np.vstack([gap, shares[model.labels_ == c]]) for c in order]
    table = Grid(
        np.vstack(blocks)[1:].T,
        FOODS,
        axes=["stomachs, cluster by cluster", ""],
        scale=Scale("heat", 0, 1, "share of the meal"),
    )
    counts = ", ".join(str(len(block) - 1) for block in blocks)
    return table, f"Sizes: {counts}. Error: {model.inertia_:.1f}."


draw(sorting)

# %% try
