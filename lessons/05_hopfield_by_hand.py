"""Lesson 5. Hopfield by hand. With the prose: neuralkit lesson 5"""

# %% question
import numpy as np

from neuralkit import Hopfield, scenes
from neuralkit.matrix import to_bipolar
from neuralkit.memory import contribution_matrix
from neuralkit.terminal import draw, watch

# %% agreement
x = to_bipolar([0, 1, 0, 1])
print("x =", x)
print(np.outer(x, x))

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
draw(scenes.Grid(pair.weights_, axes=["from neuron", "to neuron"]))

# %% complement
echo = memory.recall([1, 0, 1, 1])
print("1011 ->", echo)

# %% diagonal
for own_weight in (0, 1, 5):
    looped = W + own_weight * np.eye(4)
    answer = (looped @ damaged > 0).astype(int)
    print(f"diagonal {own_weight}: 1101 ->", answer)

# %% crowded
similar = [[1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [1, 1, 1, 0, 1]]
crowded = Hopfield().fit(similar)
for pattern in np.array(similar):
    print(pattern, "->", crowded.recall(pattern))
kept = len(similar) - len(crowded.unstable_patterns())

# %% try
