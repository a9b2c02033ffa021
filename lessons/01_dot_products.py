"""Lesson 1. Dot products. With the prose: neuralkit lesson 1"""

# %% question
import numpy as np

from neuralkit import datasets, scenes
from neuralkit.matrix import to_bipolar, unit_rows
from neuralkit.memory import corrupt
from neuralkit.terminal import draw


def report(scores):
    """Print each neuron's score as a number and a bar."""
    for name, score in zip("EFLT", scores, strict=True):
        bar = "#" * round(30 * score / max(scores))
        print(f"neuron {name}: {score:4.3g}", bar)


# %% dot
x = np.array([1, 0, 1])
w = np.array([3, 5, -1])
print("x * w =", x * w)
print("x @ w =", x @ w)

# %% matrix
W = np.array([[3, 5, -1], [0, 2, 4]])
print(W)
print("W @ x =", W @ x)

# %% pictures
letters = datasets.load_letters("EFLT").X
E, F, L, T = letters
draw(scenes.patterns([E, F, L, T], "EFLT"))
print("T =", T.astype(int))

# %% detectors
on_T = letters @ T
report(on_T)

# %% binary
on_F = letters @ F
report(on_F)

# %% bipolar
detectors = to_bipolar(letters)
scores = detectors @ to_bipolar(F)
report(scores)

# %% noise
noisy = corrupt(detectors, 0.16, random_state=1)  # flip 4 pixels of 25
draw(scenes.patterns([*detectors, *noisy], "EFLT????", columns=4))
readings = noisy @ detectors.T  # a row per picture, a column per neuron
print(readings)
print("read as:", *("EFLT"[best] for best in readings.argmax(axis=1)))

# %% loud
loud = detectors.copy()
loud[0] *= 3  # the E neuron shouts
shouted = loud @ to_bipolar(F)
report(shouted)

# %% length
fair = unit_rows(loud) @ unit_rows(to_bipolar(F))
report(fair)

# %% try
