"""Lesson 4a. Slopes and descent. With the prose: neuralkit lesson 4a"""

# %% question
import numpy as np

from neuralkit import Adaline, datasets, scenes
from neuralkit.feedforward import delta_rule
from neuralkit.terminal import draw, watch

# %% loss
x, t = np.array([1, 3]), np.array([4, 7])


def loss(w):
    errors = w * x - t
    return np.mean(errors**2 / 2)


print("L(1) =", loss(1))

# %% valley
for w in np.arange(0, 5.5, 0.5):
    print(f"    w = {w}   L = {loss(w):6.3f}")
tried = np.linspace(0, 5, 51)
curve = {"L(w)": [loss(w) for w in tried]}
draw(scenes.curves(curve, tried, xlabel="weight, w", ylabel="loss, L"))

# %% nudge
measured = {}
for h in (0.1, 0.01, 0.001):
    measured[h] = (loss(1 + h) - loss(1)) / h
    print(f"h = {h:<5}   slope {measured[h]:.4f}")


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
