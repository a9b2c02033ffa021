"""Lesson 7. Winner takes all. With the prose: neuralkit lesson 7"""

# %% question
import numpy as np

from neuralkit import (
    ART1,
    HammingNetwork,
    Maxnet,
    MexicanHat,
    datasets,
    scenes,
)
from neuralkit.competitive import maxnet_step
from neuralkit.memory import corrupt
from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw, watch


# %% figure inhibiting
@live(
    turns=Slider("rounds", 0, range(13)),
    inhibition=Slider("inhibition", 0.2, [0.05, 0.1, 0.15, 0.2, 0.25]),
)
def inhibiting(turns, inhibition):
    activity = first = np.array([0.3, 0.9, 0.5, 0.8])
    for _ in range(turns):
        activity = maxnet_step(activity, inhibition)
    bars = Bars(activity, behind=first, axis="activity")
    return bars, f"Neurons still on: {np.count_nonzero(activity)}"


draw(inhibiting)

# %% maxnet
rounds = [np.array([0.3, 0.9, 0.5, 0.8])]
while np.count_nonzero(rounds[-1]) > 1:
    rounds.append(maxnet_step(rounds[-1], inhibition=0.2))
print(np.round(rounds, 2))

# %% live
signal = [0.62, 0.81, 0.45, 0.9, 0.73, 0.86, 0.3, 0.55]
watch(Maxnet(inhibition=0.04).run_steps(signal), title="Last one standing")

# %% harsh
remaining = maxnet_step(np.array([0.3, 0.9, 0.5, 0.8]), inhibition=0.6)
print(remaining)

# %% figure sombrero
brim = {"weight": [0, -0.4, 0.6, 0.6, 0.6, -0.4, 0]}
draw(scenes.curves(brim, range(-3, 4), xlabel="distance"))

# %% hat
hill = np.array([1, 2, 4, 5, 8, 9, 7, 5, 3, 2, 1]) / 10
result = MexicanHat(rounds=4, ceiling=1).run(hill)
curves = {"before": hill, "after": result}
draw(scenes.curves(curves, range(11), xlabel="neuron"))

# %% hamming
alphabet = datasets.load_letters(bipolar=True)
reader = HammingNetwork().fit(alphabet.X, alphabet.labels)
read = int(np.sum(reader.predict(alphabet.X) == alphabet.labels))
smudged = corrupt(alphabet.X, 0.08, random_state=0)  # 2 pixels of 25
print("clean:  ", *reader.predict(alphabet.X))
print("smudged:", *reader.predict(smudged))

# %% art
patterns = [[1, 1, 1, 0, 0], [0, 1, 1, 1, 1]]
easy = ART1(vigilance=0.4).fit(patterns)
strict = ART1(vigilance=0.7).fit(patterns)
print("vigilance 0.4:", *easy.templates_)
print("vigilance 0.7:", *strict.templates_)

# %% vigilance
arts = {}
for vigilance in (0.2, 0.5, 0.7, 1.0):
    art = arts[vigilance] = ART1(vigilance).fit(alphabet.X)
    groups = [alphabet.labels[art.labels_ == c] for c in set(art.labels_)]
    print(vigilance, "|", *map("".join, groups))


# %% figure splitting
@live(vigilance=Slider("vigilance", 0.2, [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]))
def splitting(vigilance):
    art = ART1(vigilance).fit(alphabet.X)
    groups = [alphabet.labels[art.labels_ == c] for c in set(art.labels_)]
    templates = scenes.patterns(art.templates_, list(map("".join, groups)))
    return templates, f"Categories: {len(groups)}"


draw(splitting)

# %% order
rng = np.random.default_rng(0)
counts = []
for _ in range(20):
    shuffled = rng.permutation(alphabet.X)
    counts.append(len(ART1(vigilance=0.5).fit(shuffled).templates_))
print("categories:", *counts)

# %% try
