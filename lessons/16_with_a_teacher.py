"""Lesson 16. With a teacher. With the prose: neuralkit lesson 16"""

# %% question
import numpy as np

from neuralkit import LVQ, Counterpropagation, RBFNetwork, datasets, scenes
from neuralkit.competitive import (
    NearestMean,
    PrototypeClassifier,
    lvq_update,
    nearest_label,
    outstar_update,
)
from neuralkit.feedforward import RBFRegressor, gaussian_units
from neuralkit.scenes import Choice, Handle, Plane, Points, Slider, live
from neuralkit.terminal import draw, watch


def fits(models, x, y, grid, box=()):
    # A scene of some named models, as curves over the points they learned.
    cloud, planes = Points(np.column_stack([x, y]), "cloud"), []
    for name, model in models.items():
        curve = scenes.line(np.column_stack([grid, model.predict(grid)]))
        plane = Plane([cloud, curve], box, equal=False, axes=["x", "y"])
        planes.append(plane.titled(name))
    return scenes.scene(*planes, simulated=True)


# %% figure nudging
wide = datasets.make_blobs(60, [[-1.5, 0]], noise=1.3).X
tight = datasets.make_blobs(60, [[2, 0]], noise=0.4, random_state=1).X
points, classes = np.vstack([wide, tight]), np.repeat([0, 1], 60)
means = np.array([wide.mean(axis=0), tight.mean(axis=0)]).round(1)
BOX, owners = [[-6, -4], [6, 4]], np.array([0, 1])


def border(a, b):
    # The line of points that are as far from a as from b.
    return scenes.boundary(2 * (b - a), a @ a - b @ b)


@live(b=Handle("B", means[1]), a=Handle("A", means[0]))
def nudging(a, b):
    wrong = nearest_label(points, np.array([a, b]), owners) != classes
    marks = [
        border(a, b),
        Points(points, "dot", 2 * classes),
        Points(points[wrong], "wrong", scenes.ALARM),
    ]
    caption = f"On the wrong side: {wrong.sum()} of 120"
    return scenes.scene(Plane(marks, BOX), caption, simulated=True)


draw(nudging)


# %% figure teaching
@live(x=Handle("x", (-0.5, 2.5)), label=Choice("class of x", "B", ["A", "B"]))
def teaching(x, label):
    winner, moved = nearest_label(x[None], means, owners)[0], means.copy()
    agree = "AB"[winner] == label
    moved[winner] = lvq_update(means[winner], x, 0.5, same_class=agree)
    marks = [
        border(*moved),
        scenes.arrow(means[winner], moved[winner]),
        Points(means, "centre", 2 * owners, names=["A", "B"]),
    ]
    step = "It steps closer." if agree else "It backs away."
    return Plane(marks, BOX), f"The winner is {'AB'[winner]}.", step


draw(teaching)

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

# %% figure blending
along = np.linspace(0, 6, 80)[:, None]
sine = np.column_stack([along, np.sin(along)])


@live(
    tops=Handle("bump", [(1, 0.5), (3.5, 0.5)]),
    width=Slider("width", 0.5, [0.2, 0.35, 0.5, 0.7, 0.9, 1.2, 1.6]),
)
def blending(tops, width):
    bumps = gaussian_units(along, tops[:, :1], width) * tops[:, 1]
    total = bumps.sum(axis=1)
    marks = [
        scenes.line(sine, scenes.MUTED, dashed=True),
        scenes.line(np.column_stack([along, total]), bold=True),
    ]
    miss = np.abs(total - sine[:, 1]).mean()
    plane = Plane(marks, [[0, -2], [6, 2]], equal=False, axes=["x", "y"])
    return plane, f"Mean error: {miss:.2f}"


draw(blending)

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
draw(fits({"Counterpropagation": stairs, "RBF": smooth}, x, y, grid))
levels = len(np.unique(stairs.predict(grid)))

# %% narrow
narrow = RBFRegressor(8, width=0.05, random_state=0).fit(x, y)
truth = np.sin(grid[:, 0])
misses = [
    np.abs(m.predict(grid) - truth).mean() for m in (stairs, smooth, narrow)
]

# %% figure widening
centres = smooth.scaling_.invert(smooth.centres_)


@live(width=Slider("width", 0.05, [0.02, 0.05, 0.1, 0.15, 0.2, 0.4, 0.8]))
def widening(width):
    model = RBFRegressor(centres, width=width).fit(x, y)
    miss = np.abs(model.predict(grid) - truth).mean()
    figure = fits({"RBF": model}, x, y, grid, [[0, -2], [6.3, 2]])
    return scenes.scene(figure, f"Mean error: {miss:.2f}")


draw(widening)

# %% beyond
further = np.linspace(0, 6 * np.pi, 300)[:, None]
draw(fits({"Counterpropagation": stairs, "RBF": smooth}, x, y, further))
third_wave = smooth.predict(further[200:])

# %% try
