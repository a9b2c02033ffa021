"""Lesson 4a. Slopes and descent. With the prose: neuralkit lesson 4a"""

# %% question
import numpy as np

from neuralkit import Adaline, datasets, scenes
from neuralkit.feedforward import delta_rule
from neuralkit.scenes import (
    ALARM,
    INK,
    MUTED,
    Handle,
    Plane,
    Points,
    Slider,
    arrow,
    contours,
    line,
    live,
)
from neuralkit.terminal import draw, watch

# %% figure fitting
fish = np.array([[1, 4], [3, 7]])


def fit_of(w):
    outputs = fish[:, [0]] * [1, w]
    marks = [
        line([[0, 0], [4, 4 * w]]),
        arrow(fish, outputs, ALARM, arrows=False, bold=True),
        Points(fish, color=0),
    ]
    return Plane(marks, [[0, 0], [4, 13]], False, ["portions", "grams"])


@live(w=Slider("weight, w", 0.5, np.arange(17) / 4))
def fitting(w):
    first, second = w * fish[:, 0] - fish[:, 1]
    return fit_of(w), f"It misses the fish by {first:g} and {second:g}."


draw(fitting)

# %% loss
x, t = np.array([1, 3]), np.array([4, 7])


def loss(w):
    errors = w * x - t
    return np.mean(errors**2 / 2)


print("L(1) =", loss(1))

# %% valley


# %% figure valley
def valley(*marks):
    ground = line([(w, loss(w)) for w in np.linspace(-1, 6, 71)], MUTED)
    axes = ["weight, w", "loss, L"]
    return Plane([ground, *marks], [[-1, -2], [6, 30]], False, axes)


@live(w=Slider("weight, w", 1, np.arange(17) / 4))
def walking(w):
    here = Points([w, loss(w)], "sample", ALARM)
    return fit_of(w), valley(here), f"L({w:g}) = {loss(w):.2f}"


draw(walking)

# %% nudge
measured = {}
for h in (0.1, 0.01, 0.001):
    measured[h] = (loss(1 + h) - loss(1)) / h
    print(f"h = {h:<5}   slope {measured[h]:.4f}")


# %% figure nudging
@live(
    w=Slider("weight, w", 1, np.arange(9) / 2),
    h=Slider("nudge, h", 2, [0.001, 0.01, 0.1, 0.5, 1, 1.5, 2]),
)
def nudging(w, h):
    steepness = (loss(w + h) - loss(w)) / h
    ruler = [(w + d, loss(w) + d * steepness) for d in (-7, 7)]
    two = Points([(w, loss(w)), (w + h, loss(w + h))], "sample", ALARM)
    return valley(line(ruler), two), f"The slope is {steepness:.3f}."


draw(nudging)


# %% derive
def slope(w):
    errors = w * x - t
    return np.mean(errors * x)


for w in (1, 2, 2.5, 4):
    print(f"w = {w:<3}   slope {slope(w):+}")

# %% step
path = [1.0]
for _ in range(6):
    w = path[-1]
    path.append(w - 0.1 * slope(w))
    print(f"w = {w:.3f} -> {path[-1]:.3f}   L = {loss(path[-1]):.3f}")

# %% rate
ends = {}
for rate in (0.01, 0.1, 0.2, 0.3, 0.5):
    walk = [1.0]
    for _ in range(6):
        walk.append(walk[-1] - rate * slope(walk[-1]))
    ends[rate] = walk[-1]
    print(f"{rate:<4}:", *(f"{w:7.2f}" for w in walk))


# %% figure striding
@live(rate=Slider("rate", 0.05, np.arange(1, 11) / 20))
def striding(rate):
    stops = [0.5]
    for _ in range(6):
        stops.append(stops[-1] - rate * slope(stops[-1]))
    trail = [(w, loss(w)) for w in stops]
    marks = line(trail, ALARM, arrows=True), Points(trail[0], color=INK)
    return valley(*marks), f"After six steps, w = {stops[-1]:.2f}."


draw(striding)

# %% units
tenths, w = 10 * x, 0.1
for _ in range(4):
    w = w - 0.1 * np.mean((w * tenths - t) * tenths)
    print(f"w = {w:.2f}")
runaway = w

# %% gradient
X = np.array([[1, 2], [3, 0], [2, -1]])
targets = np.array([1, 5, 5])
weights, bias = np.array([1, 2]), -1
errors = X @ weights + bias - targets
by_hand = [np.mean(errors * X[:, 0]), np.mean(errors * X[:, 1])]
print(*by_hand, np.mean(errors))


# %% figure descending
def losses_at(points):
    return np.mean((points @ X.T + bias - targets) ** 2 / 2, axis=1)


@live(
    rate=Slider("rate", 0.05, np.arange(1, 21) / 40),
    start=Handle("start", (1, 2)),
)
def descending(rate, start):
    trail = [start]
    for _ in range(12):
        trail.append(delta_rule(trail[-1], bias, X, targets, rate)[0])
    first, last = losses_at(np.array([start, trail[-1]]))
    marks = [
        contours(losses_at),
        line(trail, ALARM),
        Points(trail, "stop", ALARM),
    ]
    plane = Plane(marks, [[-1.5, -3], [6, 3]], axes=["w0", "w1"])
    return plane, f"In 12 steps, L goes from {first:.2f} to {last:.2f}."


draw(descending)

# %% matrix
gradient = X.T @ errors / len(X)
print(X.T.shape, "@", errors.shape, "->", gradient.shape, "  ", gradient)

# %% rule
moved, shifted = delta_rule(weights, bias, X, targets, rate=0.1)
after = X @ moved + shifted - targets
print("w =", moved, " b =", shifted)
print(f"L: {np.mean(errors**2 / 2):.2f} -> {np.mean(after**2 / 2):.2f}")

# %% live
penguins = datasets.load_penguins()
two = penguins.take(np.flatnonzero(penguins.labels != "Gentoo"))
bills = two.X[:, :2]  # the bill's length and depth, in mm
unit = Adaline(learning_rate=0.1, batch_size=len(bills), random_state=0)
watch(unit.fit_steps(bills, two.labels), title="Adelie or Chinstrap?")

# %% settled
losses = [epoch["loss"] for epoch in unit.history_]
axes = ["bill length (mm)", "bill depth (mm)"]
draw(scenes.decision_regions(unit, bills, two.labels, names=axes))

# %% try
