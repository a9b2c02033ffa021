"""Lesson 6. Hopfield as a memory. With the prose: neuralkit lesson 6"""

# %% question
import numpy as np

from neuralkit import Hopfield, datasets, scenes
from neuralkit.memory import (
    capacity_experiment,
    contribution_matrix,
    corrupt,
    energy,
)
from neuralkit.scenes import (
    ALARM,
    MUTED,
    Bars,
    Grid,
    Links,
    Pixels,
    Plane,
    Points,
    Scale,
    Texts,
    live,
)
from neuralkit.terminal import draw, watch

# %% letters
letters = datasets.load_letters("TXL", bipolar=True).X
memory = Hopfield().fit(letters)
noisy = corrupt(letters, 0.2, random_state=0)  # flip 5 pixels of 25
draw(
    scenes.patterns(noisy, columns=3).titled("shown"),
    scenes.patterns(memory.recall(noisy), columns=3).titled("recalled"),
)


# %% figure smudging
@live(probe=Pixels("probe", letters[0]))
def smudging(probe):
    answer = memory.recall(probe)
    flips = np.sum(probe != letters[0])
    healed = np.array_equal(answer, letters[0])
    return (
        scenes.patterns(probe).titled("shown"),
        scenes.patterns(answer).titled("recalled"),
        f"Pixels flipped: {flips}",
        "The T comes back." if healed else "The T is lost.",
    )


draw(smudging)


# %% figure pleasing
@live(state=Pixels("neurons", [1, 1, -1, -1]))
def pleasing(state):
    corners = [[0, 1], [1, 1], [1, 0], [0, 0]]
    pairs = np.transpose(np.triu_indices(4, 1))
    weights = contribution_matrix([-1, 1, -1, 1])
    good = np.array([weights[i, j] == state[i] * state[j] for i, j in pairs])
    tags = [f"{i}: {value:+}" for i, value in enumerate(state)]
    marks = [
        Links(corners, pairs[good], 0, bold=True),
        Links(corners, pairs[~good], ALARM, dashed=True),
        Texts(corners, tags, MUTED, plated=True),
    ]
    return (
        Grid(state, [""], axes=["neuron", ""], title="the state"),
        Plane(marks, box=[[-0.5, -0.2], [1.5, 1.2]]),
        f"Satisfied: {good.sum()}. Frustrated (dashed): {6 - good.sum()}.",
    )


draw(pleasing)

# %% energy
W = Hopfield().fit([0, 1, 0, 1]).weights_
high = energy(W, np.array([1, 1, -1, 1]))
low = energy(W, np.array([-1, 1, -1, 1]))
print("1101:", high, "  0101:", low)

# %% downhill
# %% figure rolling
# The energies of some random states, at each distance from the T.
away = np.repeat(np.arange(26), 8)
tried = [corrupt(letters[0], d / 25, seed) for seed, d in enumerate(away)]
valley = Points(np.column_stack([away, memory.energy(tried)]), "cloud")


@live(state=Pixels("neurons", noisy[0]))
def rolling(state):
    changes = (2 * state * (memory.weights_ @ state)).reshape(5, 5)
    picture = Grid(
        state.reshape(5, 5),
        texts=[[f"{change:+.0f}" for change in row] for row in changes],
        lit=np.argwhere(changes < 0).tolist(),
        scale=Scale("heat", -1, 1, ends=("off", "on")),
        title="what a flip adds to the energy",
    )
    level, ways = memory.energy(state), np.sum(changes < 0)
    ball = Points([np.sum(state != letters[0]), level], "sample", ALARM)
    axes = ["pixels that differ from the T", "energy"]
    hill = Plane([valley, ball], [[-1, -350], [26, 60]], False, axes)
    return picture, hill, f"Energy: {level:.0f}. Ways down: {ways}."


draw(rolling)

# %% live
title = "A damaged T rolls downhill"
watch(memory.recall_steps(noisy[0], detail="sample"), title=title)

# %% noise
originals, healed = np.repeat(letters, 200, axis=0), {}
for flips in (2, 5, 8, 10, 12):
    answers = memory.recall(corrupt(originals, flips / 25, random_state=0))
    healed[flips] = (answers == originals).all(axis=1).mean()

names = [f"{flips} flipped: {healed[flips]:.0%}" for flips in healed]
draw(Bars([*healed.values()], names, 0, axis="share repaired", span=(0, 1)))

# %% ghost
blend = np.sign(letters.sum(axis=0))  # each pixel by majority
ending = memory.outcome(blend)
draw(scenes.patterns([*letters, ending.state], "TXL?", columns=4))
print("energies:", *memory.energy(letters), ending.energy)

# %% together
rivals = Hopfield(update="synchronous").fit([1, -1])
states = [step.state["state"] for step in rivals.recall_steps([1, 1])]
print(*states[:3], sep=" -> ")

# %% alphabet
alphabet = datasets.load_letters(bipolar=True).X
full = Hopfield().fit(alphabet)
stable = 26 - len(full.unstable_patterns())
draw(
    scenes.patterns(alphabet[:5], columns=5).titled("shown"),
    scenes.patterns(full.recall(alphabet[:5]), columns=5).titled("recalled"),
)

# %% capacity
loads = [0.05, 0.1, 0.14, 0.18, 0.22, 0.3]
hebb = capacity_experiment(400, loads)
names = [f"{count} patterns" for count in hebb.counts]
draw(Bars(hebb.recalled, names, 0, axis="share recalled", span=(0, 1)))

# %% rules
storkey = capacity_experiment(400, loads, rule="storkey", trials=1)
curves = {"Hebb": hebb.recalled, "Storkey": storkey.recalled}
words = {"xlabel": "patterns per neuron", "ylabel": "share recalled"}
draw(scenes.curves(curves, loads, **words))

# %% try
