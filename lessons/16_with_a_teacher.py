"""Lesson 16. With a teacher. With the prose: neuralkit lesson 16"""

# %% question
import numpy as np

from neuralkit import LVQ, Counterpropagation, RBFNetwork, datasets, scenes
from neuralkit.competitive import (
    NearestMean,
    PrototypeClassifier,
    lvq_update,
    outstar_update,
)
from neuralkit.feedforward import RBFRegressor, gaussian_units
from neuralkit.terminal import draw, watch


def draw_fits(models, x, y, grid):
    """Draw the curves of some named models over the points they learned."""
    cloud, planes = scenes.Points(np.column_stack([x, y]), "cloud"), []
    for name, model in models.items():
        curve = scenes.line(np.column_stack([grid, model.predict(grid)]))
        plane = scenes.Plane([cloud, curve], equal=False, axes=["x", "y"])
        planes.append(plane.titled(name))
    draw(scenes.scene(*planes, simulated=True))


# %% hand
prototype, sample = np.array([2.0, 2.0]), np.array([6.0, 0.0])
pulled = lvq_update(prototype, sample, rate=0.25, same_class=True)
pushed = lvq_update(prototype, sample, rate=0.25, same_class=False)
print("same class: ", pulled)
print("other class:", pushed)

# %% live
train, test = datasets.make_circles().split(test_share=0.5)
lvq = LVQ(per_class=4, random_state=0)
watch(lvq.fit_steps(train.X, train.labels), title="LVQ (simulated)")

# %% bumps
corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
hidden = gaussian_units(corners, centres=[[0, 0], [1, 1]], width=0.5**0.5)
for corner, units in zip(corners, hidden, strict=True):
    print(corner, "->", units.round(2), f"sum {units.sum():.2f}")

# %% contest
models = {
    "A nearest mean": NearestMean(),
    "B k-means per class": PrototypeClassifier(4, random_state=0),
    "C LVQ": LVQ(per_class=4, random_state=0),
    "D RBF": RBFNetwork(8, random_state=0),
}
draws = [datasets.make_circles(random_state=s).split(0.5) for s in range(5)]
accuracy = {}
for name, model in models.items():
    scores = [model.fit(a.X, a.labels).score(b.X, b.labels) for a, b in draws]
    accuracy[name[0]] = np.mean(scores)
    print(f"{name:22} {np.mean(scores):4.0%}")

# %% borders
planes = []
for name in ("C LVQ", "D RBF"):
    model = models[name].fit(train.X, train.labels)
    plane = scenes.decision_regions(model, test.X, test.labels)
    planes.append(plane.titled(name[2:]))
draw(scenes.scene(*planes, simulated=True))

# %% outstar
answer = 0.0
for wins, target in enumerate([2, 4, 9], start=1):
    answer = outstar_update(answer, target, rate=1 / wins)
    print(f"target {target}, rate 1/{wins}: the answer is {answer:g}")

# %% wave
rng = np.random.default_rng(0)
x = rng.uniform(0, 2 * np.pi, size=(120, 1))
y = np.sin(x[:, 0]) + rng.normal(0, 0.1, size=120)
stairs = Counterpropagation(8, random_state=0).fit(x, y)
smooth = RBFRegressor(8, random_state=0).fit(x, y)
grid = np.linspace(0, 2 * np.pi, 200)[:, None]
draw_fits({"Counterpropagation": stairs, "RBF": smooth}, x, y, grid)
levels = len(np.unique(stairs.predict(grid)))

# %% narrow
narrow = RBFRegressor(8, width=0.05, random_state=0).fit(x, y)
draw_fits({"Narrow bumps": narrow, "RBF": smooth}, x, y, grid)
truth = np.sin(grid[:, 0])
misses = [
    np.abs(m.predict(grid) - truth).mean() for m in (stairs, smooth, narrow)
]

# %% beyond
further = np.linspace(0, 6 * np.pi, 300)[:, None]
draw_fits({"Counterpropagation": stairs, "RBF": smooth}, x, y, further)
third_wave = smooth.predict(further[200:])

# %% try
