"""Lesson 11a. Testing a paper. With the prose: neuralkit lesson 11a"""

# %% question
import numpy as np

from neuralkit import datasets, scenes
from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw, make_console, table
from neuralkit.terminal.lab import run_experiment

show = make_console().print
draw(scenes.patterns(datasets.load_letters().X[:9], columns=9))

# %% luck
experiment = run_experiment(seeds=20)
# Letters left with no unit of their own, for each start and seed.
from_random, from_plane = experiment.wrong[:, 0, 0]


# %% figure drawing
@live(seed=Slider("seed", 0, range(20)))
def drawing(seed):
    wrong = [from_random[seed], from_plane[seed]]
    names = ["random start", "start on the plane"]
    return Bars(wrong, names, [0, 1], axis="letters wrong", span=(0, 9))


draw(drawing)

# %% noise
gains = from_random - from_plane
spread = gains.std(ddof=1)
noise = {n: spread / np.sqrt(n) for n in (5, 20, 80)}
print(f"mean gain: {gains.mean():.2f} letters; spread: {spread:.2f}")
for n, error in noise.items():
    print(f"{n:2} seeds: standard error {error:.2f}")

# %% verdicts
claims = {
    0: "A start on the data's plane beats a random one",
    1: "The slow rate classifies better than 1/t",
    9: "The slow rate settles sooner than 1/t",
    6: "The Gaussian beats the box, from a random start",
    8: "The Gaussian beats the box, from the plane",
    10: "The Mexican hat has trouble settling",
}
words = {
    "holds": "yes",
    "reversed": "the opposite",
    "not shown": "within noise",
}
found = experiment.conclusions
rows = [[text, words[found[i].verdict]] for i, text in claims.items()]
show(table(["The paper says", "Here"], rows))

# %% try
