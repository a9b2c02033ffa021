"""Lesson 5. Hopfield by hand. With the prose: neuralkit lesson 5"""

# %% question
import numpy as np

from neuralkit import Hopfield
from neuralkit.matrix import to_bipolar
from neuralkit.memory import contribution_matrix
from neuralkit.scenes import (
    MUTED,
    Bars,
    Grid,
    Links,
    Pixels,
    Plane,
    Scale,
    Slider,
    Texts,
    live,
)
from neuralkit.terminal import draw, watch

# %% figure wiring
corners = [[0, 1], [1, 1], [1, 0], [0, 0]]
wires = Links(corners, np.transpose(np.triu_indices(4, 1)), MUTED)
tags = ["0: off", "1: on", "2: off", "3: on"]
neurons = Texts(corners, tags, [MUTED, 0, MUTED, 0], plated=True)
draw(Plane([wires, neurons], box=[[-0.5, -0.2], [1.5, 1.2]]))

# %% agreement
x = to_bipolar([0, 1, 0, 1])
print("x =", x)
print(np.outer(x, x))


# %% figure flipping
def as_row(pattern, title):
    return Grid(pattern, [""], axes=["neuron", ""], title=title)


def as_weights(weights, title):
    scale = Scale("signed", -2, 2)
    axes = ["from neuron", "to neuron"]
    return Grid(weights, axes=axes, scale=scale, title=title)


@live(pattern=Pixels("pattern", x))
def flipping(pattern):
    weights = contribution_matrix(pattern)
    changed = np.sum(weights != contribution_matrix(x))
    return (
        as_row(pattern, "the pattern"),
        as_weights(weights, "its weights"),
        f"Weights that differ from those of 0101: {changed}",
    )


draw(flipping)

# %% contribution
W = contribution_matrix(x)
print(W)

# %% recall
fields = W @ [0, 1, 0, 1]
print("sums: ", fields)
print("fires:", (fields > 0).astype(int))

# %% repair
damaged = to_bipolar([1, 1, 0, 1])  # 0101 with its first bit wrong
votes = W @ damaged
print("state:", damaged)
print("sums: ", votes)


# %% figure voting
@live(state=Pixels("state", damaged))
def voting(state):
    sums = W @ state
    outvoted = np.flatnonzero(sums * state < 0)
    table = Grid(
        np.column_stack([W * state, sums]),
        columns=[0, 1, 2, 3, "sum"],
        axes=["from neuron", "to neuron"],
        lit=[(neuron, 4) for neuron in outvoted],
        scale=Scale("signed", -3, 3),
        title="the votes",
    )
    verdict = "Nobody is outvoted: this state is stable."
    if len(outvoted):
        verdict = "Outvoted: " + ", ".join(f"neuron {n}" for n in outvoted)
    return as_row(state, "the state"), table, verdict


draw(voting)

# %% live
memory = Hopfield().fit([0, 1, 0, 1])
steps = memory.recall_steps([1, 1, 0, 1], detail="sample")
watch(steps, title="1101 becomes 0101")

# %% two
both = W + contribution_matrix(to_bipolar([1, 0, 0, 1]))
pair = Hopfield().fit([[0, 1, 0, 1], [1, 0, 0, 1]])
print(both)
print("0101 ->", pair.recall([0, 1, 0, 1]))
print("1001 ->", pair.recall([1, 0, 0, 1]))


# %% figure adding
@live(second=Pixels("second pattern", [1, -1, -1, 1]))
def adding(second):
    weights = W + contribution_matrix(second)
    doubled = np.sum(abs(weights) == 2) // 2  # each link is there twice
    return (
        as_row(second, "the second pattern"),
        as_weights(weights, "added to the weights of 0101"),
        f"Links doubled: {doubled}. Links cancelled: {6 - doubled}.",
    )


draw(adding)

# %% complement
echo = memory.recall([1, 0, 1, 1])
print("1011 ->", echo)

# %% diagonal
for own_weight in (0, 1, 5):
    looped = W + own_weight * np.eye(4)
    answer = (looped @ damaged > 0).astype(int)
    print(f"diagonal {own_weight}: 1101 ->", answer)


# %% figure stubborn
@live(own=Slider("weight on the diagonal", 0, range(7)))
def stubborn(own):
    sums = (W + own * np.eye(4)) @ damaged
    names = [f"neuron {i}" for i in range(4)]
    bars = Bars(sums, names, [1, 0, 0, 0], axis="sum", span=(-8, 8))
    if sums[0] < 0:
        return bars, "Neuron 0 is outvoted, and 1101 is repaired."
    return bars, "Neuron 0 is not outvoted. The damage stays."


draw(stubborn)

# %% crowded
similar = [[1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [1, 1, 1, 0, 1]]
crowded = Hopfield().fit(similar)
for pattern in np.array(similar):
    print(pattern, "->", crowded.recall(pattern))
kept = len(similar) - len(crowded.unstable_patterns())

# %% try
