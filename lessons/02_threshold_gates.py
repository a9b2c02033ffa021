"""Lesson 2. Threshold gates. With the prose: neuralkit lesson 2"""

# %% question
import numpy as np

from neuralkit import Circuit, ThresholdUnit, scenes
from neuralkit.feedforward import AND, NOT, OR, fires
from neuralkit.terminal import draw, watch

# %% fire
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
print("sums: ", X @ [1, 1])
print("fires:", fires(X, weights=[1, 1], threshold=1.5))

# %% lower
lenient = ThresholdUnit(weights=[1, 1], threshold=0.9, name="y")
print(lenient.truth_table())

# %% negative
contrary = ThresholdUnit(weights=[-1], threshold=-0.5, name="y")
print(contrary.truth_table())

# %% line
draw(
    scenes.decision_regions(AND, X, names=["x1", "x2"]).titled("AND"),
    scenes.decision_regions(OR, X, names=["x1", "x2"]).titled("OR"),
)

# %% vote
committee = ThresholdUnit(weights=[2, 1, 1], threshold=2.5, name="y")
votes = committee.truth_table()
print(votes)

# %% circuit
gates = {
    "dry": (NOT, ["rain"]),
    "free": (NOT, ["work"]),
    "ready": (OR, ["dry", "coat"]),
    "walk": (AND, ["ready", "free"]),
}
walk = Circuit(["rain", "coat", "work"], gates)
draw(scenes.network(walk, inputs=[1, 1, 0]))
goes = walk(1, 1, 0)
print("walk(1, 1, 0) =", goes)

# %% live
watch(walk.fire_steps(), title="Shall we go for a walk?")

# %% edge
jitter = np.random.default_rng(0).uniform(-0.2, 0.2, size=(1000, 4, 2))
errors = {}
for threshold in (1.0, 1.25, 1.5):
    answers = fires(X + jitter, [1, 1], threshold)
    errors[threshold] = np.mean(answers != [0, 0, 0, 1])
    print(f"threshold {threshold:.2f}: {errors[threshold]:.1%} wrong")

# %% census
rng = np.random.default_rng(0)
found = set()
for w1, w2, threshold in rng.normal(size=(5000, 3)):
    found.add("".join(map(str, fires(X, [w1, w2], threshold))))
missing = sorted({f"{table:04b}" for table in range(16)} - found)
print("found:  ", *sorted(found))
print("missing:", *missing)

# %% try
