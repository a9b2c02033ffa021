"""Lesson 4. A hidden layer. With the prose: neuralkit lesson 4"""

# %% question
import numpy as np

from neuralkit import MLP, scenes
from neuralkit.feedforward import XOR, fires, sigmoid
from neuralkit.scenes import (
    ALARM,
    INK,
    Choice,
    Handle,
    LegendEntry,
    Plane,
    Points,
    Slider,
    Texts,
    boundary,
    confidence,
    layered,
    line,
    live,
)
from neuralkit.terminal import draw, watch

# %% wired
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
both, either = fires(X, [1, 1], 1.5), fires(X, [1, 1], 0.5)
hidden = np.column_stack([both, either])
y = fires(hidden, [-1, 1], 0.5)
for row in range(4):
    print("x =", X[row], " hidden =", hidden[row], " y =", y[row])

# %% figure jumping
BOX, NAMES = [[-0.5, -0.5], [1.5, 1.5]], np.array(["00", "01", "10", "11"])
STOPS = np.arange(-0.3, 2.4, 0.2).round(1)


def inputs(*marks):
    marks = [*marks, Points(X, color=y, names=NAMES)]
    return Plane(marks, BOX, axes=["x1", "x2"], title="the inputs")


def hidden_space(H, *marks):
    # Examples that land on the same spot share one name.
    together = np.abs(H[:, None] - H).max(axis=2) < 0.08
    names = [
        " ".join(NAMES[near]) if near.argmax() == row else ""
        for row, near in enumerate(together)
    ]
    marks = [*marks, Points(H, color=y, names=names)]
    return Plane(marks, BOX, axes=["h0", "h1"], title="the hidden space")


@live(
    t0=Slider("threshold of h0", 0.5, STOPS),
    t1=Slider("threshold of h1", 0.5, STOPS),
)
def jumping(t0, t1):
    H = np.column_stack([fires(X, [1, 1], t) for t in (t0, t1)])
    left = inputs(boundary([1, 1], -t0, 2), boundary([1, 1], -t1, 3))
    output = [-1, 1] if t0 > t1 else [1, -1]
    if (fires(H, output, 0.5) == y).all():
        tint = confidence(lambda points: fires(points, output, 0.5))
        right = hidden_space(H, tint, boundary(output, -0.5, INK))
        return left, right, "One line is now enough: that is XOR."
    return left, hidden_space(H), "Two colours share a spot. No line will do."


draw(jumping)

# %% diagram


# %% figure firing
@live(bits=Choice("input", "11", NAMES.tolist()))
def firing(bits):
    row = [int(bit) for bit in bits]
    return scenes.network(XOR, row), f"The output is {XOR(*row)}."


draw(firing)


# %% figure melting
@live(total=Slider("sum", -2, np.arange(-8, 9) / 2))
def melting(total):
    sums = np.linspace(-4.5, 4.5, 61)
    step, smooth = int(total > 0), sigmoid(total)
    marks = [
        line([(-4.5, 0), (0, 0), (0, 1), (4.5, 1)], 0),
        line(np.column_stack([sums, sigmoid(sums)]), 1),
        Points([(total, step), (total, smooth)], color=[0, 1]),
    ]
    keys = [LegendEntry("step", 0), LegendEntry("sigmoid", 1)]
    box, axes = [[-4.5, -0.1], [4.5, 1.1]], ["sum", "output"]
    plane = Plane(marks, box, equal=False, axes=axes, legend=keys)
    return plane, f"The step says {step}, and the sigmoid {smooth:.2f}."


draw(melting)

# %% smooth
for total in (-5, -1, 0, 1, 5, 100):
    print(f"sum {total:+}   output {sigmoid(total):.2f}")

# %% space


# %% figure redrawing
def neuron(ends):
    # The weights and the bias of a line through two points.
    across, up = ends[1] - ends[0]
    weights = 6 * np.array([up, -across]) / (np.hypot(across, up) + 1e-9)
    return weights, -weights @ ends[0]


def parting(H):
    # The line halfway across the narrowest gap between the two links.
    ones, zeros = np.linspace(H[1], H[2], 99), np.linspace(H[0], H[3], 99)
    gaps = np.linalg.norm(ones[:, None] - zeros, axis=2)
    i, j = np.unravel_index(gaps.argmin(), gaps.shape)
    weights = ones[i] - zeros[j]
    return weights, weights @ (ones[i] + zeros[j]) / 2


@live(
    first=Handle("h0", [(0.5, -0.3), (0.5, 1.3)]),
    second=Handle("h1", [(1.3, 0.5), (-0.3, 0.5)]),
)
def redrawing(first, second):
    (w0, b0), (w1, b1) = neuron(first), neuron(second)
    H = sigmoid(np.column_stack([X @ w0 + b0, X @ w1 + b1]))
    names = Texts([first[0] + 0.15, second[0] - 0.15], ["h0", "h1"])
    left = inputs(boundary(w0, b0, 2), boundary(w1, b1, 3), names)
    links = line(H[[0, 3]], 0, dashed=True), line(H[[1, 2]], 1, dashed=True)
    w, threshold = parting(H)
    if np.hypot(*w) < 0.05 or (fires(H, w, threshold) != y).any():
        right = hidden_space(H, *links)
        return left, right, "The links cross, or all but touch."
    tint = confidence(lambda points: fires(points, w, threshold))
    right = hidden_space(H, tint, boundary(w, -threshold, INK), *links)
    return left, right, "They are apart, and one line does XOR!"


draw(redrawing)

# %% figure wiring
W, b = np.array([[1.0, -1.0], [0.5, 1.0]]), np.array([-1.0, 1.0])
v, c = np.array([2.0, -1.0]), -0.5
biases = [None, [f"bias {each:g}" for each in b], [f"bias {c:g}"]]
draw(layered([W, v], [[1, 0], ["h0", "h1"], ["?"]], biases))

# %% forward
x = np.array([1, 0])
h = sigmoid(x @ W + b)  # a column of W for each hidden neuron
output = sigmoid(h @ v + c)
print("hidden:", h, " output:", output)

# %% live
plain = {"optimizer": "sgd", "learning_rate": 1, "epochs": 150}
net = MLP(hidden=(8,), **plain, random_state=0)
watch(net.fit_steps(X, y), title="Learning XOR")

# %% regions
draw(scenes.decision_regions(net, X, y, names=["x1", "x2"]))

# %% narrow
solved, trained = {}, {}
for units in (1, 2, 8):
    nets = [MLP((units,), **plain, random_state=s) for s in range(20)]
    perfect = [each.fit(X, y).score(X, y) == 1 for each in nets]
    solved[units], trained[units] = sum(perfect), nets
    print(f"hidden neurons: {units}   learned XOR: {solved[units]} of 20")


# %% figure starting
@live(
    units=Choice("hidden neurons", "2", ["1", "2", "8"]),
    seed=Slider("start", 0, range(20)),
)
def starting(units, seed):
    net = trained[int(units)][seed]
    wrong = net.predict(X) != y
    marks = confidence(net.predict_proba), Points(X[wrong], "wrong", ALARM)
    outputs = net.predict_proba(X)[:, 1].round(2)
    return inputs(*marks), f"Its outputs are {outputs}, for {y}."


draw(starting)

# %% try
