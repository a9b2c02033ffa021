"""Lesson 4b. Backpropagation. With the prose: neuralkit lesson 4b"""

# %% question
from itertools import pairwise

import numpy as np

from neuralkit import scenes
from neuralkit.feedforward import layer_deltas, sigmoid
from neuralkit.scenes import (
    ALARM,
    MUTED,
    Choice,
    Diagram,
    Node,
    Plane,
    Points,
    Slider,
    Wire,
    layered,
    line,
    live,
)
from neuralkit.terminal import draw, watch

# %% figure travelling
NET = [np.array([[0.3, 0.6], [0.5, -0.4]]), np.array([[-2.0], [3.0]])]
BIASES = [np.array([0.1, -0.2]), np.array([-0.7])]
DELTA = "\u03b4"  # the Greek letter
STAGES = [
    "The inputs arrive.",
    "Forward: the hidden neurons add up their inputs, and answer.",
    "Forward: the output neuron answers in turn.",
    "The output's blame is its answer minus the target.",
    "Back: each hidden neuron gets its share of that blame.",
]


def journey(stage, inputs, target):
    values = [np.array([inputs])]
    for W, b in zip(NET, BIASES, strict=True):
        values.append(sigmoid(values[-1] @ W + b))
    deltas = layer_deltas(NET, values, np.array([[target]]), "sigmoid")
    blame = [[f"{DELTA} = {each:.2f}" for each in D[0]] for D in deltas]
    network = layered(
        NET,
        inside=values[: stage + 1],
        below=[
            None,
            blame[0] if stage > 3 else None,
            blame[1] if stage > 2 else None,
        ],
        inputs=["x0", "x1"],
        outputs=[f"t = {target}"],
        live=[None, 0, 1, None, 1][stage],
    )
    return network, STAGES[stage]


@live(
    stage=Slider("stage", 0, range(5)),
    target=Choice("target", "1", ["0", "1"]),
)
def travelling(stage, target):
    return journey(stage, (2, 0), int(target))


draw(travelling)


# %% figure chaining
def stages(nodes, links):
    # Nodes are (place, name, value, note), and links are (from, to, text).
    drawn = [
        Node(at, name, "above", v, v, below=note)
        for at, name, v, note in nodes
    ]
    wires = [
        Wire((nodes[i][0], nodes[j][0]), text=text) for i, j, text in links
    ]
    return Diagram(drawn, wires)


@live(h=Slider("nudge, h", 0, [0, 0.001, 0.01, 0.1]))
def chaining(h):
    w = 2 + h
    u = 3 * w - 1
    nodes = [
        ((0, 0), "w", f"{w:.4g}", f"+{h:.3f}"),
        ((2.5, 0), "u = 3w - 1", f"{u:.4g}", f"+{u - 5:.3f}"),
        ((5, 0), "L = u * u", f"{u**2:.4g}", f"+{u**2 - 25:.3f}"),
    ]
    return stages(nodes, [(0, 1, ""), (1, 2, "")])


draw(chaining)


# %% chain
def chain(w):
    u = 3 * w - 1
    return u**2


along = (chain(2.0001) - chain(2)) / 0.0001
print(f"slope by nudging: {along:.2f}")


# %% figure roads
places = [
    ((0, 0), "w", "2", ""),
    ((2.5, -0.8), "u = 3w - 1", "5", ""),
    ((2.5, 0.8), "v = w * w", "4", ""),
    ((5, 0), "L = u * v", "20", ""),
]
draw(stages(places, [(0, 1, "3"), (0, 2, "4"), (1, 3, "4"), (2, 3, "5")]))


# %% fork
def fork(w):
    u, v = 3 * w - 1, w**2
    return u * v


forked = (fork(2.0001) - fork(2)) / 0.0001
print(f"slope by nudging: {forked:.2f}")


# %% figure leaning
@live(z=Slider("sum, z", 2, np.arange(-12, 13) / 2))
def leaning(z):
    a = sigmoid(z)
    steepness = (sigmoid(z + 0.0001) - a) / 0.0001
    sums = np.linspace(-7, 7, 57)
    marks = [
        line(np.column_stack([sums, sigmoid(sums)]), MUTED),
        line([(z + d, a + d * steepness) for d in (-2, 2)]),
        Points([z, a], "sample", ALARM),
    ]
    axes = ["sum, z", "output, a"]
    plane = Plane(marks, [[-7, -0.1], [7, 1.1]], False, axes)
    return plane, f"a = {a:.2f}, and the slope is {steepness:.2f}."


draw(leaning)

# %% sigmoid
for z in (-4.6, -0.4, 0.0, 1.4, 4.6):
    a = sigmoid(z)
    nudged = (sigmoid(z + 0.0001) - a) / 0.0001
    print(f"z = {z:+}   a = {a:.2f}   a(1 - a) = {a * (1 - a):.2f}", end="")
    print(f"   by nudging: {nudged:.2f}")

# %% stuck
squared = {}
for a in (0.9, 0.5, 0.1, 0.01):
    squared[a] = (a - 1) * a * (1 - a)
    print(f"output {a:<4}   delta {squared[a]:.4f}")


# %% entropy
def cross_entropy(a, t):
    return -(t * np.log(a) + (1 - t) * np.log(1 - a))


surprised = {}
for a in (0.9, 0.5, 0.1, 0.01):
    z = np.log(a / (1 - a))  # the sum that gives this output
    change = cross_entropy(sigmoid(z + 1e-6), 1) - cross_entropy(a, 1)
    surprised[a] = change / 1e-6
    print(f"a = {a:<4}   L = {cross_entropy(a, 1):.2f}", end="")
    print(f"   delta by nudging: {surprised[a]:.2f}")

# %% figure network
offsets = [[f"bias {each}" for each in layer] for layer in BIASES]
draw(
    layered(
        NET,
        [(1, 2), ("h0", "h1"), ("a",)],
        [None, *offsets],
        inputs=["x0", "x1"],
        outputs=["t = 1"],
    )
)

# %% forward
x, t = np.array([1, 2]), 1
W, b = np.array([[0.3, 0.6], [0.5, -0.4]]), np.array([0.1, -0.2])
v, c = np.array([-2.0, 3.0]), -0.7
h = sigmoid(x @ W + b)
total = h @ v + c
a = sigmoid(total)
print("h =", h.round(2), f"  z = {total:.2f}   a = {a:.2f}")

# %% output
delta = a - t
slopes_v, slope_c = h * delta, delta
print("v:", slopes_v.round(2), "  c:", round(slope_c, 2))

# %% figure chain
places = [
    ((0, 0), "hidden sum", "1.4", ""),
    ((2.5, 0), "h0", "0.8", ""),
    ((5, 0), "output's sum", "-1.1", ""),
    ((7.5, 0), "L", "1.39", ""),
]
draw(stages(places, [(0, 1, "0.16"), (1, 2, "-2"), (2, 3, "-0.75")]))

# %% hidden
hidden_deltas = delta * v * h * (1 - h)
print(hidden_deltas.round(2))

# %% first
slopes_W, slopes_b = np.outer(x, hidden_deltas), hidden_deltas
print(slopes_W.round(2))


# %% figure checking
@live(
    stage=Slider("stage", 4, range(5)),
    x0=Slider("x0", 1, range(-4, 9)),
    x1=Slider("x1", 2, range(-4, 9)),
)
def checking(stage, x0, x1):
    return journey(stage, (x0, x1), 1)


draw(checking)


# %% check
def loss_with(W):
    return cross_entropy(sigmoid(sigmoid(x @ W + b) @ v + c), t)


measured = np.zeros((2, 2))
for place in np.ndindex(2, 2):
    nudge = np.zeros((2, 2))
    nudge[place] = 1e-5
    measured[place] = (loss_with(W + nudge) - loss_with(W - nudge)) / 2e-5
print(measured.round(2))
print(f"largest gap: {np.abs(measured - slopes_W).max():.8f}")

# %% step
new_h = sigmoid(x @ (W - 0.1 * slopes_W) + (b - 0.1 * slopes_b))
better = sigmoid(new_h @ (v - 0.1 * slopes_v) + (c - 0.1 * slope_c))
print(f"a: {a:.2f} -> {better:.2f}")
print(f"L: {cross_entropy(a, t):.2f} -> {cross_entropy(better, t):.2f}")


# %% shapes


# %% layers
def start(sizes, rng):
    shapes = list(pairwise(sizes))  # [3, 4, 2] -> (3, 4), (4, 2)
    weights = [rng.normal(0, 1 / np.sqrt(m), (m, k)) for m, k in shapes]
    return weights, [np.zeros(k) for m, k in shapes]


def forward(weights, biases, X):
    layers = [X]
    for W, b in zip(weights, biases, strict=True):
        layers.append(sigmoid(layers[-1] @ W + b))
    return layers


rng = np.random.default_rng(0)
weights, biases = start([3, 4, 2], rng)
rows, T = rng.normal(size=(5, 3)), rng.integers(0, 2, (5, 2))
layers = forward(weights, biases, rows)
print(*(A.shape for A in layers))

# %% slopes
D = layers[2] - T
dW = layers[1].T @ D / len(D)
db = D.mean(axis=0)
print(layers[1].T.shape, "@", D.shape, "->", dW.shape, "  db:", db.shape)

# %% back
A = layers[1]
D_before = (D @ weights[1].T) * A * (1 - A)
print(D.shape, "@", weights[1].T.shape, "->", D_before.shape)


# %% backward
def backward(weights, layers, T):
    dWs, dbs = [], []
    D = layers[-1] - T  # (1)
    for i in reversed(range(len(weights))):
        A = layers[i]  # what went into weights[i]
        dWs.insert(0, A.T @ D / len(T))  # (2)
        dbs.insert(0, D.mean(axis=0))  # (3)
        if i > 0:
            D = (D @ weights[i].T) * A * (1 - A)  # (4)
    return dWs, dbs


dWs, dbs = backward(weights, layers, T)
print("dW:", *(each.shape for each in dWs))
print("db:", *(each.shape for each in dbs))

# %% library
theirs = layer_deltas(weights, layers, T, "sigmoid")
print("the same deltas:", np.allclose(theirs[0], D_before))


# %% recheck
def loss(weights, biases, X, T):
    outputs = forward(weights, biases, X)[-1]
    return cross_entropy(outputs, T).sum() / len(X)


def largest_gap(backward, weights, biases, X, T):
    dWs, dbs = backward(weights, forward(weights, biases, X), T)
    gaps = []
    for values, slopes in zip(weights + biases, dWs + dbs, strict=True):
        for place, kept in np.ndenumerate(values.copy()):
            values[place] = kept + 1e-5
            above = loss(weights, biases, X, T)
            values[place] = kept - 1e-5
            below = loss(weights, biases, X, T)
            values[place] = kept
            gaps.append(abs((above - below) / 2e-5 - slopes[place]))
    return max(gaps)


gap = largest_gap(backward, *start([3, 5, 4, 2], rng), rows, T)
print(f"largest gap: {gap:.8f}")


# %% loop
def train(weights, biases, X, T, backward=backward, rate=2, epochs=1000):
    for _ in range(epochs):
        layers = forward(weights, biases, X)
        dWs, dbs = backward(weights, layers, T)
        for i in range(len(weights)):
            weights[i] -= rate * dWs[i]
            biases[i] -= rate * dbs[i]
        now = loss(weights, biases, X, T)
        yield {"weights": weights, "biases": biases, "loss": now}


X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
xor = np.array([[0], [1], [1], [0]])  # a column, like the outputs
net = start([2, 8, 1], rng)
print("before training:", forward(*net, X)[-1].ravel().round(2))

# %% live
watch(train(*net, X, xor), kind="mlp", X=X, y=xor.ravel(), title="XOR")


# %% bug
def faulty(weights, layers, T):
    D = layers[2] - T
    D_before = D @ weights[1].T  # A * (1 - A) is missing
    dWs = [layers[0].T @ D_before / len(T), layers[1].T @ D / len(T)]
    return dWs, [D_before.mean(axis=0), D.mean(axis=0)]


either, curves = np.array([[0], [1], [1], [1]]), {}
methods = {"right slopes": backward, "wrong slopes": faulty}
for name, method in methods.items():
    pair = start([2, 8, 1], np.random.default_rng(0))
    off = largest_gap(method, *pair, X, either)
    steps = train(*pair, X, either, method, rate=0.5, epochs=300)
    run = curves[name] = [step["loss"] for step in steps]
    print(f"{name}: loss {run[0]:.2f} -> {run[-1]:.3f}, gap {off:.6f}")
draw(scenes.curves(curves, xlabel="epochs", ylabel="loss, L"))

# %% twins
twins = [np.full((2, 8), 0.5), np.full((8, 1), 0.5)]
offsets = [np.zeros(8), np.zeros(1)]
list(train(twins, offsets, X, xor))  # list() takes every step
print(twins[0].round(2))
print("outputs:", forward(twins, offsets, X)[-1].ravel().round(2))

# %% try
