"""Lesson 3. The perceptron. With the prose: neuralkit lesson 3"""

# %% question
import numpy as np

from neuralkit import Perceptron, datasets, scenes, trophic
from neuralkit.feedforward import fires, perceptron_rule
from neuralkit.scenes import (
    ALARM,
    INK,
    MUTED,
    Bars,
    Choice,
    Handle,
    LegendEntry,
    Plane,
    Points,
    Slider,
    Texts,
    arrow,
    boundary,
    confidence,
    live,
)
from neuralkit.terminal import draw, watch

# %% turn

# %% figure correcting
SIDES = [LegendEntry("quiet", 0), LegendEntry("fires", 1)]


@live(
    x=Handle("x", (-1, 0.8)),
    allowed=Slider("corrections", 0, range(4)),
)
def correcting(x, allowed):
    w = first = np.array([2.0, 0.5])
    added = []
    while len(added) < allowed and x @ w <= 0:
        added.append(arrow(w, w + x, 1))
        w, _bias = perceptron_rule(w, 0, x, 1)
    marks = [
        confidence(lambda points: fires(points, w, 0)),
        boundary(first, 0, MUTED, dashed=True),
        boundary(w, 0, INK),
        arrow((0, 0), first, MUTED),
        *added,
        arrow((0, 0), w, bold=True),
        arrow((0, 0), x, 1),
        Texts(w + 0.2, "w"),
    ]
    plane = Plane(marks, [[-3, -2.5], [3, 3]], legend=SIDES)
    verdict = "it fires, so w stays." if x @ w > 0 else "quiet, a mistake."
    return plane, f"x @ w = {x @ w:.2f}: {verdict}"


draw(correcting)

# %% rule
w, b = np.zeros(2), 0.0
x, target = np.array([0, 1]), 1
error = target - int(x @ w + b > 0)
w1, b1 = perceptron_rule(w, b, x, error)
print("w =", w1, " b =", b1)

# %% learn
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
corrections, story = 0, [(w, b)]
for epoch in range(1, 6):
    for x, target in zip(X, [0, 1, 1, 1], strict=True):
        error = target - int(x @ w + b > 0)
        if error != 0:
            w, b = perceptron_rule(w, b, x, error)
            corrections += 1
            story.append((w, b))
            print(f"epoch {epoch}, x = {x}, error {error:+}:", w, b)


# %% figure replaying
@live(done=Slider("corrections", 2, range(len(story))))
def replaying(done):
    w, b = story[done]
    wanted = np.array([0, 1, 1, 1])
    wrong = fires(X, w, -b) != wanted
    marks = [
        confidence(lambda points: fires(points, w, -b)),
        boundary(w, b, INK),
        Points(X, color=wanted),
        Points(X[wrong], "wrong", ALARM),
    ]
    box = [[-1.5, -1.5], [1.5, 1.5]]
    plane = Plane(marks, box, axes=["x1", "x2"], legend=SIDES)
    return plane, f"w = {w}, b = {b:g}. Corners wrong: {wrong.sum()}"


draw(replaying)

# %% live
penguins = datasets.load_penguins()
two = penguins.take(np.flatnonzero(penguins.labels != "Chinstrap"))
birds = two.X[:, :2]  # the bill's length and depth, in mm
judge = Perceptron(random_state=0)
watch(judge.fit_steps(birds, two.labels), title="Adelie or Gentoo?")

# %% boundary
accuracy = judge.score(birds, two.labels)
axes = ["bill length (mm)", "bill depth (mm)"]
draw(scenes.decision_regions(judge, birds, two.labels, names=axes))

# %% fish
shares = trophic.real_stomachs().proportions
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


def taught(food):
    labels = shares[:, FOODS.index(food)] > 0.5  # the teacher's answers
    pupil = Perceptron(epochs=1000, scaling="none", random_state=0)
    return pupil.fit(shares, labels), labels


pupil, fish_eaters = taught("fish")
right = np.sum(pupil.predict(shares) == fish_eaters)
print(f"{fish_eaters.sum()} fish eaters; {right} of {len(shares)} right")

# %% figure teaching
pupils = {food: taught(food) for food in ("fish", "algae", "land plants")}


@live(food=Choice("label the eaters of", "fish", list(pupils)))
def teaching(food):
    pupil, labels = pupils[food]
    weights = Bars(pupil.weights_.ravel(), FOODS, axis="weight", span=(-4, 6))
    return weights, f"The teacher said yes to {labels.sum()} stomachs."


draw(teaching)

# %% xor
single = Perceptron(epochs=1000, shuffle=False).fit(X, [0, 1, 1, 0])
mistakes = [int(row["mistakes"]) for row in single.history_ if row]
print("mistakes in each epoch:", *mistakes[:10], "...", *mistakes[-3:])

# %% restless
restless = Perceptron(epochs=8, random_state=0)
steps = restless.fit_steps(X, [0, 1, 1, 0], detail="sample")
watch(steps, title="XOR: no line will do")

# %% proof

# %% lift
lifted = np.column_stack([X, X[:, 0] * X[:, 1]])
wider = Perceptron(shuffle=False).fit(lifted, [0, 1, 1, 0])
print(lifted)
print("answers:", wider.predict(lifted))


# %% figure lifting
@live(height=Slider("lift", 0, np.arange(11) / 10))
def lifting(height):
    side_view = np.column_stack([X.sum(axis=1), height * lifted[:, 2]])
    names = ["(0, 0)", "(0, 1), (1, 0)", "", "(1, 1)"]
    marks = [Points(side_view, color=[0, 1, 1, 0], names=names)]
    caption = "In a row, no line can cut out the middle."
    if height > 0:
        weights, bias = [height / 2, -1], -height / 4
        tint = confidence(lambda points: fires(points, weights, -bias))
        marks = [tint, boundary(weights, bias, INK), *marks]
        caption = "Now one straight cut parts the two classes."
    box, axes = [[-0.5, -0.5], [2.5, 1.3]], ["x1 + x2", "third input"]
    return Plane(marks, box, axes=axes, legend=SIDES), caption


draw(lifting)

# %% try
