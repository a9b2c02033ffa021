"""A tree of merges, in SciPy's linkage layout: row i joins two nodes into node n + i.

Its columns are the two nodes, the height of the merge, and the number of leaves below it.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from neuralkit.clustering import cut_tree
from neuralkit.language import _, ngettext
from neuralkit.matrix import Indices, Matrix, as_labels, check_count
from neuralkit.plots.canvas import prepare, size_in_points
from neuralkit.plots.keys import add_level, add_note
from neuralkit.plots.lettering import FONT_SIZE, literal, number, text_width
from neuralkit.plots.style import INK, palette, style_chart


def plot_dendrogram(
    merges: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    height: float | None = None,
    n_clusters: int | None = None,
    most: int = 50,
    ax: Axes | None = None,
) -> Axes:
    """Draw the tree on its side, with a colour for each cluster that the cut leaves.

    Cut it at a `height` or into `n_clusters`. Of a tree of over `most` leaves, the top is drawn.
    """
    is_cut = height is not None or n_clusters is not None
    clusters = cut_tree(merges, n_clusters if is_cut else 1, height=height)
    tree, count = np.asarray(merges, dtype=float), len(clusters)
    names = np.arange(count) if labels is None else as_labels(labels, count, "labels")
    hidden = max(0, count - check_count("most", most, low=2))  # merges too low to be drawn
    tips = _tips(tree, hidden)
    ax = prepare(ax, (5, max(1.6, 0.135 * len(tips))))
    ax.add_collection(_branches(tree, hidden, tips, clusters), autolim=False)
    levels = np.concatenate([[0], tree[:, 2], [1.1 * tree[:, 2].max(initial=0)]])
    if is_cut:
        found = int(clusters.max()) + 1
        height = levels[count - found :][:2].mean() if height is None else height
        text = ngettext(
            "cut at {height}: {count:,} cluster", "cut at {height}: {count:,} clusters", found
        ).format(height=number(height), count=found)
        add_level(ax, height, text)
    style_chart(ax, _("distance at which groups merge"))
    ax.set(xlim=(0, max(levels[-1], 1.05 * (height or 0)) or 1), ylim=(len(tips) - 0.3, -0.7))
    ax.yaxis.set_visible(False)
    ax.spines["left"].set_visible(False)
    _name_tips(
        ax, [literal(names[n], 18) if n < count else f"({tree[n - count, 3]:,.0f})" for n in tips]
    )
    if hidden:
        note = _("The top of a tree of {count:,} leaves; (n) is a branch with n of them.")
        add_note(ax, note.format(count=count))
    return ax


def _name_tips(ax: Axes, texts: list[str]) -> None:
    size = min(FONT_SIZE - 1, 0.8 * size_in_points(ax)[1] / len(texts))
    side, widest = ax.get_yaxis_transform(), np.argmax([text_width(text) for text in texts])
    for place, text in enumerate(texts):
        label = ax.text(-0.01, place, text, transform=side, ha="right", va="center", size=size)
        label.set_in_layout(bool(place == widest))  # measuring the rest would change nothing


def _tips(tree: Matrix, hidden: int) -> list[int]:
    """Return the nodes at which the drawing ends, from top to bottom."""
    count = len(tree) + 1
    tips, waiting = [], [2 * count - 2]
    while waiting:
        if (node := waiting.pop()) < count + hidden:
            tips.append(node)
        else:
            waiting += tree[node - count, 1::-1].astype(int).tolist()
    return tips


def _branches(tree: Matrix, hidden: int, tips: list[int], clusters: Indices) -> LineCollection:
    count, hues = len(clusters), palette(int(clusters.max()) + 1)
    cluster_of = clusters.tolist()  # grows to hold every node; -1 for one that spans clusters
    ends = {node: (0.0, float(place)) for place, node in enumerate(tips)}
    branches, colors = [], []
    for node, (first, second, level, _size) in enumerate(tree.tolist(), count):
        pair = int(first), int(second)
        cluster_of.append(cluster_of[pair[0]] if cluster_of[pair[0]] == cluster_of[pair[1]] else -1)
        if node >= count + hidden:
            ends[node] = level, (ends[pair[0]][1] + ends[pair[1]][1]) / 2
            for child in pair:
                branches.append([ends[child], (level, ends[child][1]), ends[node]])
                colors.append(INK if cluster_of[child] < 0 else hues[cluster_of[child]])
    return LineCollection(branches, colors=colors, linewidths=1.3)
