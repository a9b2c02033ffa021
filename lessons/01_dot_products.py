"""Lesson 1. Dot products. With the prose: neuralkit lesson 1"""

# %% question
import numpy as np

from neuralkit import datasets, scenes, trophic
from neuralkit.matrix import to_bipolar, unit_rows
from neuralkit.memory import corrupt
from neuralkit.scenes import (
    FAINT,
    MUTED,
    Bars,
    Grid,
    Handle,
    Pixels,
    Plane,
    Scale,
    Slider,
    Texts,
    arrow,
    line,
    live,
)
from neuralkit.terminal import draw

stomachs = trophic.real_stomachs()
shares = stomachs.proportions  # a row per stomach, a column per food
FOODS = [
    "microcrustaceans",
    "aquatic insects",
    "land insects",
    "other aquatic inv.",
    "other land inv.",
    "fish",
    "other vertebrates",
    "algae",
    "aquatic plants",
    "land plants",
    "detritus",
]


def bars(scores):
    names = [f"{n}: {s:.3g}" for n, s in zip("EFLT", scores, strict=True)]
    span = (0, 25 if max(scores) > 2 else 1)
    return Bars(scores, names, axis="each neuron's score", span=span)


# %% figure browsing
def meal(fish):
    foods = [f for f in np.argsort(-shares[fish]) if shares[fish, f] > 0.1]
    eaten = ", ".join(f"{shares[fish, f]:.0%} {FOODS[f]}" for f in foods)
    return f"{stomachs.species[fish]}: {eaten}"


SHARE = Scale("heat", 0, 1, "share of the meal")


@live(fish=Slider("stomach", 0, range(53)))
def browsing(fish):
    lit = [(food, fish) for food in range(11)]
    table = Grid(shares.T, FOODS, axes=["stomach", ""], lit=lit, scale=SHARE)
    return table, meal(fish)


draw(browsing)

# %% arrows


# %% figure turning
@live(w=Handle("w", (1, 2)))
def turning(w):
    x, w = np.array([2, 1]), w.round(1)
    dot = x @ w
    shadow = dot / (x @ x) * x
    marks = [
        line([-2 * x, 2 * x], FAINT),
        line([w, shadow], MUTED, dashed=True),
        line([(0, 0), shadow], 1, bold=True),
        arrow((0, 0), x),
        arrow((0, 0), w, 0),
        Texts([2.2, 0.7], "x"),
    ]
    plane = Plane(marks, [[-3, -3], [3, 3]], axes=["first", "second"])
    working = f"2 * {w[0]:.1f} + 1 * {w[1]:.1f} = {dot:.1f}"
    if abs(dot) < 0.15:
        return plane, working, "About 0: a right angle, and no shadow."
    if dot > 0:
        return plane, working, "Positive: w leans towards x."
    return plane, working, "Negative: w leans away from x."


draw(turning)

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
draw(bars(on_T))

# %% binary
on_F = letters @ F
draw(bars(on_F))

# %% bipolar
detectors = to_bipolar(letters)
scores = detectors @ to_bipolar(F)
draw(bars(scores))


# %% figure smudging
@live(picture=Pixels("picture", to_bipolar(F)))
def smudging(picture):
    scores = detectors @ picture
    best = np.array(list("EFLT"))[scores == scores.max()]
    reading = "Read as: " + " or ".join(best)
    return scenes.patterns(picture), bars(scores), reading


draw(smudging)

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
draw(bars(shouted))

# %% length
print("lengths:", np.sqrt((loud**2).sum(axis=1)))
fair = unit_rows(loud) @ unit_rows(to_bipolar(F))
draw(bars(fair))

# %% meals
directions = unit_rows(stomachs.amounts)
cosines = directions @ directions.T  # every stomach against every other
print(stomachs.species[12], "and", stomachs.species[21])
print(f"cosine: {cosines[12, 21]:.2f}")


# %% figure ranking
@live(fish=Slider("stomach", 28, range(53)))
def ranking(fish):
    order = np.argsort(-cosines[fish].round(6), kind="stable")
    table = Grid(
        np.vstack([cosines[fish], shares.T])[:, order],
        ["COSINE", *FOODS],
        axes=["from most alike to least", ""],
        scale=Scale("heat", 0, 1),
    )
    others = np.sum(cosines[fish] > 0.9) - 1
    return table, meal(fish), f"Others with a cosine above 0.9: {others}"


draw(ranking)

# %% try
