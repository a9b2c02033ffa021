"""Lesson 9. How many clusters? With the prose: neuralkit lesson 9"""

# %% question
import numpy as np

from neuralkit import KMeans, SpanningTreeClustering, datasets, scenes
from neuralkit.clustering import (
    davies_bouldin,
    linkage,
    silhouette,
    silhouette_rows,
    spanning_tree,
    validity_table,
)
from neuralkit.terminal import draw, watch

X, names = datasets.load_seven_points().X, list("ABCDEFG")

# %% error
errors = [KMeans(k, random_state=0).fit(X).inertia_ for k in range(1, 8)]
for k, error in enumerate(errors, 1):
    print(f"k = {k}  error {error:5.2f}", "#" * round(error / 2))

# %% dendrogram
merges = linkage(X, "single")
groups = list(names)
for i, j, height, _ in merges:
    first, second = groups[int(i)], groups[int(j)]
    groups.append("".join(sorted(first + second)))
    print(f"{height:.2f}  {first} + {second}")
draw(scenes.dendrogram(merges, names, n_clusters=2))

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

# %% silhouette
line, sides = np.array([[0], [2], [8], [12]]), [0, 0, 1, 1]
comfort = silhouette_rows(line, sides)
print(comfort.round(2), f" mean: {comfort.mean():.2f}")

# %% bouldin
overlap = davies_bouldin(line, sides)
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

# %% try
