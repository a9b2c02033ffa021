"""Lesson 6. Hopfield as a memory. With the prose: neuralkit lesson 6"""

# %% question
import numpy as np

from neuralkit import Hopfield, datasets, scenes
from neuralkit.memory import capacity_experiment, corrupt, energy
from neuralkit.terminal import draw, watch

# %% letters
letters = datasets.load_letters("TXL", bipolar=True).X
memory = Hopfield().fit(letters)
noisy = corrupt(letters, 0.2, random_state=0)  # flip 5 pixels of 25
draw(
    scenes.patterns(noisy, columns=3).titled("shown"),
    scenes.patterns(memory.recall(noisy), columns=3).titled("recalled"),
)

# %% energy
W = Hopfield().fit([0, 1, 0, 1]).weights_
high = energy(W, np.array([1, 1, -1, 1]))
low = energy(W, np.array([-1, 1, -1, 1]))
print("1101:", high, "  0101:", low)

# %% downhill

# %% live
steps = memory.recall_steps(noisy[0], detail="sample")
watch(steps, title="A damaged T rolls downhill")

# %% noise
originals, healed = np.repeat(letters, 200, axis=0), {}
for flips in (2, 5, 8, 10, 12):
    answers = memory.recall(corrupt(originals, flips / 25, random_state=0))
    healed[flips] = (answers == originals).all(axis=1).mean()
    bar = "#" * round(40 * healed[flips])
    print(f"{flips:2} pixels flipped: {healed[flips]:4.0%}", bar)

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
for count, share in zip(hebb.counts, hebb.recalled, strict=True):
    print(f"{count:3} patterns: {share:4.0%}", "#" * round(40 * share))

# %% rules
storkey = capacity_experiment(400, loads, rule="storkey", trials=1)
curves = {"Hebb": hebb.recalled, "Storkey": storkey.recalled}
words = {"xlabel": "patterns per neuron", "ylabel": "share recalled"}
draw(scenes.curves(curves, loads, **words))

# %% try
