"""Lesson 2. Threshold gates. With the prose: neuralkit lesson 2"""

# %% question
import numpy as np

from neuralkit import Circuit, ThresholdUnit, scenes
from neuralkit.feedforward import AND, NOT, OR, fires
from neuralkit.scenes import (
    ALARM,
    INK,
    Handle,
    LegendEntry,
    Plane,
    Points,
    Slider,
    boundary,
    confidence,
    live,
)
from neuralkit.terminal import draw, watch

# %% fire
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
print("sums: ", X @ [1, 1])
print("fires:", fires(X, weights=[1, 1], threshold=1.5))

# %% lower
lenient = ThresholdUnit(weights=[1, 1], threshold=0.9, name="y")
print(lenient.truth_table())


# %% figure sliding
def square(weights, threshold, *marks):
    return Plane(
        [
            confidence(lambda points: fires(points, weights, threshold)),
            boundary(weights, -threshold, INK),
            *marks,
        ],
        box=[[-0.5, -0.5], [1.5, 1.5]],
        axes=["x1", "x2"],
        legend=[LegendEntry("quiet", 0), LegendEntry("fires", 1)],
    )


def gate(weights, threshold):
    outputs = fires(X, weights, threshold)
    table = "".join(map(str, outputs))
    names = {
        "0001": ": that is AND",
        "0111": ": that is OR",
        "0010": ": that is x1 AND NOT x2",
    }
    plane = square(weights, threshold, Points(X, color=outputs))
    return plane, f"The outputs are {outputs}" + names.get(table, "")


@live(threshold=Slider("threshold", 0.9, np.arange(-5, 26) / 10))
def sliding(threshold):
    return gate([1, 1], threshold)


draw(sliding)

# %% negative
contrary = ThresholdUnit(weights=[-1], threshold=-0.5, name="y")
print(contrary.truth_table())

# %% line

# %% figure tilting
STOPS = np.arange(-8, 9) / 4


@live(
    w1=Slider("w1", 1, STOPS),
    w2=Slider("w2", 1, STOPS),
    threshold=Slider("threshold", 1.5, STOPS),
)
def tilting(w1, w2, threshold):
    return gate([w1, w2], threshold)


draw(tilting)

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

# %% figure shaking
shaken = (X + jitter[:40]).reshape(-1, 2)
wanted = np.tile([0, 0, 0, 1], 40)


@live(threshold=Slider("threshold", 1, np.arange(16, 45) / 20))
def shaking(threshold):
    wrong = fires(shaken, [1, 1], threshold) != wanted
    marks = (
        Points(shaken, color=wanted),
        Points(shaken[wrong], "wrong", ALARM),
    )
    return scenes.scene(
        square([1, 1], threshold, *marks),
        f"{wrong.sum()} of these {len(shaken)} are answered wrongly.",
        simulated=True,
    )


draw(shaking)

# %% census
rng = np.random.default_rng(0)
found = set()
for w1, w2, threshold in rng.normal(size=(5000, 3)):
    found.add("".join(map(str, fires(X, [w1, w2], threshold))))
missing = sorted({f"{table:04b}" for table in range(16)} - found)
print("found:  ", *sorted(found))
print("missing:", *missing)


# %% figure trying
@live(ends=Handle("line", [(0.3, 1.25), (0.6, -0.25)]))
def trying(ends):
    across, up = ends[1] - ends[0]
    weights = np.array([-up, across])  # at a right angle to the line
    threshold = weights @ ends[0]
    xor = np.array([0, 1, 1, 0])
    wrong = fires(X, weights, threshold) != xor
    marks = Points(X, color=xor), Points(X[wrong], "wrong", ALARM)
    plane = square(weights, threshold, *marks)
    return plane, f"Corners right: {4 - wrong.sum()} of 4"


draw(trying)

# %% try
