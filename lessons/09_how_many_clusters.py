"""Lesson 9. How many clusters? With the prose: neuralkit lesson 9"""

# %% question
from dataclasses import replace

import numpy as np

from neuralkit import (
    KMeans,
    SpanningTreeClustering,
    datasets,
    scenes,
    trophic,
)
from neuralkit.clustering import (
    cut_tree,
    davies_bouldin,
    linkage,
    silhouette,
    silhouette_rows,
    spanning_tree,
    validity_table,
)
from neuralkit.scenes import (
    ALARM,
    MUTED,
    Bars,
    Choice,
    Handle,
    Links,
    Plane,
    Points,
    Slider,
    arrow,
    line,
    live,
    scene,
)
from neuralkit.terminal import draw, watch

X, names = datasets.load_seven_points().X, list("ABCDEFG")

# %% figure seven
BOX = [[0, 0.5], [9, 8.5]]
draw(Plane([Points(X, color=0, names=names)], BOX, axes=["x", "y"]))

# %% error
errors = [KMeans(k, random_state=0).fit(X).inertia_ for k in range(1, 8)]
draw(scenes.curves({"error": errors}, xlabel="clusters, k"))

# %% dendrogram
merges = linkage(X, "single")
groups = list(names)
for i, j, height, _ in merges:
    first, second = groups[int(i)], groups[int(j)]
    groups.append("".join(sorted(first + second)))
    print(f"{height:.2f}  {first} + {second}")


# %% figure cutting
@live(height=Slider("height of the cut", 0.5, np.arange(1, 19) / 4))
def cutting(height):
    found = cut_tree(merges, height=height)
    together = Links(
        X, np.argwhere(np.triu(found[:, None] == found, 1)), MUTED
    )
    dots = Points(X, color=found, names=names)
    return (
        scenes.dendrogram(merges, names, height=height),
        Plane([together, dots], BOX, axes=["x", "y"]),
    )


draw(cutting)

# %% linkages
four = np.array([[0], [2], [8], [12]])
last = {}
for method in ("single", "complete", "average", "ward"):
    last[method] = linkage(four, method)[-1, 2]  # the last merge's height
    print(f"{method:9}{last[method]:5.1f}")

# %% figure linking
# Simulated: two round clusters, a bridge between them, and a stray point.
scatter = np.random.default_rng(0).normal(0, 0.5, (30, 2))
bridge = [[x, 0] for x in np.linspace(-1.8, 1.8, 6)]
shift = np.array([3, 0])
left, right = scatter[:15] - shift, scatter[15:] + shift
bridged = np.vstack([left, right, bridge, [3, 2.6]])
LINKAGES = {
    "single": "Single",
    "complete": "Complete",
    "average": "Average",
    "ward": "Ward",
}
trees = {method: linkage(bridged, method) for method in LINKAGES}


@live(method=Choice("linkage", "single", LINKAGES))
def linking(method):
    found = cut_tree(trees[method], 2)
    small, large = sorted(np.bincount(found))
    dots = Points(bridged, color=found)
    plane = Plane([dots], [[-5, -2], [5, 3]], axes=["x", "y"])
    caption = f"The two clusters have {small} and {large} points."
    return scene(plane, caption, simulated=True)


draw(linking)

# %% tree
edges, lengths = spanning_tree(X)
for (i, j), length in zip(edges, lengths, strict=True):
    print(f"{names[i]}-{names[j]}  {length:.2f}")
longest = lengths == lengths.max()
draw(scenes.graph(X, edges, cut=longest, row_names=names))

# %% live
circles = datasets.make_circles(noise=0.03)  # simulated
rings = SpanningTreeClustering(n_clusters=2)
watch(rings.fit_steps(circles.X), title="One cut parts the rings")


# %% figure fitting
@live(point=Handle("P", (3, 4)))
def fitting(point):
    own, other = X[:3], X[3:]
    a = np.linalg.norm(own - point, axis=1).mean()
    b = np.linalg.norm(other - point, axis=1).mean()
    found = [0, 0, 0, 1, 1, 1, 1, 0]  # P is in the first cluster
    score = silhouette_rows(np.vstack([X, point]), found)[-1]
    marks = [
        arrow(point, own, 0, arrows=False),
        arrow(point, other, 1, arrows=False, dashed=True),
        Points(X, color=found[:7], names=names),
    ]
    tags = [f"a = {a:.1f}", f"b = {b:.1f}"]
    return (
        Plane(marks, BOX, axes=["x", "y"]),
        Bars([a, b], tags, [0, 1], axis="mean distance", span=(0, 9)),
        f"Silhouette of P: {score:.2f}",
    )


draw(fitting)

# %% silhouette
sides = [0, 0, 1, 1]
comfort = silhouette_rows(four, sides)
print(comfort.round(2), f" mean: {comfort.mean():.2f}")

# %% bouldin
overlap = davies_bouldin(four, sides)
print(f"{overlap:.2f}")


# %% choose
def survey(rows):
    table = validity_table(rows, range(2, 8), random_state=0)
    print("k  silhouette  Davies-Bouldin")
    for t in table:
        print(f"{t.n_clusters}{t.silhouette:12.2f}{t.davies_bouldin:16.2f}")
    return max(table, key=lambda t: t.silhouette), table


clear, marks = survey(datasets.make_blobs().X)  # simulated

# %% nothing
uniform = datasets.make_uniform(400).X  # simulated
chosen, _ = survey(uniform)
draw(scenes.scatter(uniform, chosen.labels).titled("simulated data"))

# %% shape
true_score = silhouette(circles.X, circles.labels)
halves = KMeans(2, random_state=0).fit_predict(circles.X)
false_score = silhouette(circles.X, halves)
print(f"rings: {true_score:.2f}   halves: {false_score:.2f}")

# %% meals
shares = trophic.real_stomachs().proportions  # a row per stomach
tables, best_cut = {}, {}
for method in ("average", "ward"):
    tables[method] = validity_table(shares, range(2, 13), method)
    top = best_cut[method] = max(tables[method], key=lambda t: t.silhouette)
    print(f"{method:8} k = {top.n_clusters}  silhouette {top.silhouette:.2f}")

# %% figure choosing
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
meal_trees = {method: linkage(shares, method) for method in tables}


@live(
    k=Slider("clusters, k", 3, range(2, 13)),
    method=Choice("linkage", "average", {m: LINKAGES[m] for m in tables}),
)
def choosing(k, method):
    cut = tables[method][k - 2]
    tree = scenes.dendrogram(meal_trees[method], n_clusters=k, most=53)
    # Name each large cluster by its main food, in place of its leaves.
    leaves, tags = [int(leaf) for leaf in tree.y_ticks.values()], {}
    for c in np.flatnonzero(np.bincount(cut.labels) >= 5):
        middle = -np.flatnonzero(cut.labels[leaves] == c).mean()
        tags[middle] = FOODS[shares[cut.labels == c].mean(axis=0).argmax()]
    scores = [[t.n_clusters, t.silhouette] for t in tables[method]]
    marks = [line(scores, 0), Points(scores[k - 2], "sample", ALARM)]
    axes = ["clusters, k", "silhouette"]
    sizes = ", ".join(map(str, sorted(np.bincount(cut.labels))[::-1]))
    return (
        replace(tree, y_ticks=tags, note=""),
        Plane(marks, [[1, 0], [13, 1]], False, axes, counted=True),
        f"Silhouette: {cut.silhouette:.2f}. Sizes: {sizes}.",
    )


draw(choosing)

# %% try
