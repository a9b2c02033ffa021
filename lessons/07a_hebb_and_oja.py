"""Lesson 7a. Hebb and Oja. With the prose: neuralkit lesson 7a"""

# %% question
import numpy as np

from neuralkit import PCA, HebbianPCA, datasets, scenes
from neuralkit.projection import hebb_rule, oja_rule, sanger_rule
from neuralkit.scenes import ALARM, Choice, Handle, Plane, Slider, live
from neuralkit.terminal import draw, watch

rng = np.random.default_rng(0)
birds = datasets.load_penguins().X[:, [0, 2]] / 10  # bill, flipper; in cm
X = birds - birds.mean(axis=0)
names = ["bill, from the mean (cm)", "flipper, from the mean (cm)"]


def angle(w):
    # The direction of the line through w, from 0 to 180 degrees.
    return np.degrees(np.arctan2(w[1], w[0])) % 180


# %% figure swinging
def among_birds(*marks):
    cloud = scenes.Points(X, "cloud")
    return Plane([cloud, *marks], [[-3.5, -3.5], [3.5, 3.5]], axes=names)


queue = np.random.default_rng(0).permutation(X)


@live(
    seen=Slider("birds seen", 0, range(0, 301, 20)),
    rule=Choice("rule", "Hebb", ["Hebb", "Oja"]),
    start=Handle("start", (1, -0.1)),
)
def swinging(seen, rule, start):
    learn, path = {"Hebb": hebb_rule, "Oja": oja_rule}[rule], [start]
    for bird in queue[:seen]:
        path.append(learn(path[-1], bird[None], rate=0.01))
    w = path[-1]
    picture = among_birds(scenes.line(path), scenes.arrow([0, 0], w, ALARM))
    return picture, f"Length: {np.hypot(*w):.2f}. Angle: {angle(w):.0f}."


draw(swinging)

# %% hebb
w, x = np.array([0.6, 0.8]), np.array([[-2, 4]])
grown = hebb_rule(w, x, rate=0.05)
print("w =", grown, f"  length {np.linalg.norm(grown):.2f}")

# %% blowup
wild = np.array([1.0, 0.0])
for epoch in range(1, 6):
    for bird in rng.permutation(X):
        wild = hebb_rule(wild, bird[None], rate=0.005)
    size, turn = np.linalg.norm(wild), angle(wild)
    print(f"epoch {epoch}: length {size:10.0f}   angle {turn:.0f}")


# %% figure shadowing
@live(degrees=Slider("angle", 0, range(0, 180, 5)))
def shadowing(degrees):
    w = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    y = X @ w
    shadows = scenes.Points(y[:, None] * w, "stop", ALARM)
    picture = among_birds(scenes.line([-5 * w, 5 * w]), shadows)
    return picture, f"Variance of the shadows: {np.mean(y**2):.2f}"


draw(shadowing)

# %% variance
spread = {}
for degrees in range(0, 180, 15):
    turn = np.radians(degrees)
    y = X @ [np.cos(turn), np.sin(turn)]
    spread[degrees] = np.mean(y**2)
variances = {"variance": list(spread.values())}
draw(scenes.curves(variances, list(spread), xlabel="angle"))

# %% oja
kept = oja_rule(w, x, rate=0.05)
print("w =", kept, f"  length {np.linalg.norm(kept):.2f}")

# %% tamed
ends = []
for start in ([0.01, 0.0], [3.0, 0.0]):
    tame = np.array(start)
    for _ in range(5):
        for bird in rng.permutation(X):
            tame = oja_rule(tame, bird[None], rate=0.005)
    ends.append(tame)
    size, turn = np.linalg.norm(tame), angle(tame)
    print(start, f"-> length {size:.2f}   angle {turn:.0f}")


# %% figure stretching
@live(w=Handle("w", (1, 0)))
def stretching(w):
    image = np.array([[5, 2], [2, 2]]) @ w
    marks = [
        scenes.line([-20 * w, 20 * w], scenes.MUTED, dashed=True),
        scenes.arrow([0, 0], image, ALARM),
        scenes.arrow([0, 0], w),
        scenes.Texts(1.1 * image, "C w", ALARM),
    ]
    turn = abs((angle(image) - angle(w) + 90) % 180 - 90)
    picture = Plane(marks, [[-3, -3], [7, 4]], axes=["", ""])
    return picture, f"Degrees turned: {turn:.0f}"


draw(stretching)

# %% eigen
C = np.array([[5, 2], [2, 2]])
for arrow in ([1, 0], [2, 1], [1, -2]):
    print("C @", arrow, "=", C @ arrow)

# %% largest
strengths, axes = np.linalg.eigh(X.T @ X / len(X))
for strength, axis in zip(strengths, axes.T, strict=True):
    print(f"eigenvalue {strength:.2f}   angle {angle(axis):.0f}")

# %% uncentred
far = X + np.array([10, 0])
misled = np.array([0.0, 1.0])
for _ in range(2000):
    misled = oja_rule(misled, far, rate=0.001)
print(f"angle {angle(misled):.0f}")

# %% twins
pair = rng.normal(0, 0.3, (2, 2))
for _ in range(500):
    pair = np.array([oja_rule(each, X, rate=0.1) for each in pair])
print("angles:", *(f"{angle(each):.0f}" for each in pair))

# %% sanger
team = rng.normal(0, 0.3, (2, 2))
for _ in range(3000):
    team = sanger_rule(team, X, rates=[0.1, 0.1])
apart = abs(angle(team[0]) - angle(team[1]))
print("angles:", *(f"{angle(each):.0f}" for each in team))

# %% live
model = HebbianPCA(2, learning_rate=0.01, epochs=40, random_state=0)
watch(model.fit_steps(X), title="Two neurons find the axes")

# %% digits
pixels = datasets.load_digits().X
pixels = pixels - pixels.mean(axis=0)
learned = HebbianPCA(8, epochs=10, random_state=0).fit(pixels).components_
exact = PCA(8).fit(pixels).components_
share = [
    np.sum((pixels @ W.T) ** 2) / np.sum(pixels**2) for W in (learned, exact)
]
print(f"8 neurons keep {share[0]:.1%}; the exact answer keeps {share[1]:.1%}")
draw(scenes.patterns(learned, range(1, 9), columns=4, signed=True))

# %% try
