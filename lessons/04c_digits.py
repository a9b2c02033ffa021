"""Lesson 4c. Reading digits. With the prose: neuralkit lesson 4c"""

# %% question
from itertools import pairwise

import numpy as np

from neuralkit import MLP, datasets, feedforward, scenes
from neuralkit.feedforward import layer_deltas, relu, softmax
from neuralkit.scenes import Bars, Pixels, Slider, live
from neuralkit.terminal import draw, watch

digits = datasets.load_digits()
rng = np.random.default_rng(0)
draw(scenes.patterns(digits.X[2:6]))

# %% split
seen, unseen = digits.split(test_share=0.25)
X, y = seen.X / 16, seen.labels
X_test, y_test = unseen.X / 16, unseen.labels
print("training:", X.shape, "  test:", X_test.shape)

# %% targets
T = np.eye(10)[y]  # row d of the identity matrix has its 1 at place d
for row in range(2, 6):
    print(y[row], "->", T[row])
print("T:", T.shape)


# %% figure squashing
SUMS = np.arange(-4, 4.1, 0.5).tolist()


@live(z0=Slider("z0", 2, SUMS), z1=Slider("z1", 1, SUMS))
def squashing(z0, z1):
    sums, names = np.array([z0, z1, 0]), ["0", "1", "2"]
    shares = softmax(sums)
    return (
        Bars(sums, names, span=(-4, 4), title="sums"),
        Bars(shares, names, span=(0, 1), title="outputs"),
        f"Outputs: {shares.round(3)}. Their total: {shares.sum():.3f}.",
    )


draw(squashing)

# %% softmax
z = np.array([1.8, 1.1, 0.0])
powers = np.exp(z)
a = powers / powers.sum()
print("exp:", powers.round(1), "  softmax:", a.round(2))

# %% overflow
with np.errstate(all="ignore"):
    naive = np.exp(z + 1000) / np.exp(z + 1000).sum()
print("as written:", naive)
print("with care: ", softmax(z + 1000).round(2))

# %% delta
t = np.array([0, 1, 0])
nudged = []
for nudge in 1e-5 * np.eye(3):
    above, below = softmax(z + nudge)[1], softmax(z - nudge)[1]
    nudged.append((np.log(below) - np.log(above)) / 2e-5)
print("a - t:", (a - t).round(2), "  by nudging:", np.round(nudged, 2))

# %% fading
shapes = list(pairwise([64, 32, 32, 32, 32, 32, 32, 10]))
deep = [rng.normal(0, np.sqrt(2 / m), (m, k)) for m, k in shapes]
offsets = [np.zeros(k) for m, k in shapes]


def blame(kind):
    layers = feedforward.forward(deep, offsets, X, kind, "softmax")
    return [np.abs(D).mean() for D in layer_deltas(deep, layers, T, kind)]


faded = blame("sigmoid")
print(*(f"{size:.5f}" for size in faded))

# %% relu
print(relu(np.array([-2, 0.5, 3])))
kept = blame("relu")
print(*(f"{size:.5f}" for size in kept))

# %% start
last = {}
for spread in (0.01, 0.25, 1.0):
    A, sizes = X, []
    for m, k in shapes[:-1]:
        A = relu(A @ rng.normal(0, spread, (m, k)))
        sizes.append(np.sqrt(np.mean(A**2)))
    last[spread] = sizes[-1]
    print(f"{spread:<4}:", *(f"{size:9.2g}" for size in sizes))


# %% network
def start(sizes, rng):
    shapes = list(pairwise(sizes))
    weights = [rng.normal(0, np.sqrt(2 / m), (m, k)) for m, k in shapes]
    return weights, [np.zeros(k) for m, k in shapes]


def forward(weights, biases, X):
    layers = [X]
    for W, b in zip(weights[:-1], biases[:-1], strict=True):
        layers.append(relu(layers[-1] @ W + b))
    layers.append(softmax(layers[-1] @ weights[-1] + biases[-1]))
    return layers


def accuracy(net, X, y):
    answers = forward(*net, X)[-1].argmax(axis=1)
    return np.mean(answers == y)


net = start([64, 32, 10], rng)
count = sum(values.size for values in net[0] + net[1])
print(f"{count} numbers; untrained, {accuracy(net, X, y):.0%} right")


# %% backward
def backward(weights, layers, T):
    dWs, dbs = [], []
    D = layers[-1] - T
    for i in reversed(range(len(weights))):
        A = layers[i]
        dWs.insert(0, A.T @ D / len(T))
        dbs.insert(0, D.mean(axis=0))
        if i > 0:
            D = (D @ weights[i].T) * (A > 0)  # the only change
    return dWs, dbs


small = start([64, 5, 10], rng)
ours = backward(small[0], forward(*small, X[:3]), T[:3])
slow = feedforward.numerical_gradients(
    *small, X[:3], T[:3], "relu", "softmax"
)
pairs = zip(ours[0] + ours[1], slow[0] + slow[1], strict=True)
gap = max(np.abs(one - other).max() for one, other in pairs)
print(f"largest gap: {gap:.0e}")


# %% batches
def train(net, X, y, rng, epochs=30, rate=0.2, batch=32):
    weights, biases = net
    T = np.eye(10)[y]
    for _ in range(epochs):
        order = rng.permutation(len(X))
        for rows in np.array_split(order, max(1, len(X) // batch)):
            layers = forward(weights, biases, X[rows])
            dWs, dbs = backward(weights, layers, T[rows])
            for i in range(len(weights)):
                weights[i] -= rate * dWs[i]
                biases[i] -= rate * dbs[i]
        chances = (forward(weights, biases, X)[-1] * T).sum(axis=1)
        loss = -np.log(chances + 1e-12).mean()  # ln 0 would be infinite
        right = accuracy(net, X, y)
        yield {"event": "epoch", "loss": loss, "accuracy": right}


# %% race
after = {}
for batch in (len(X), 32):
    *_, ending = train(start([64, 32, 10], rng), X, y, rng, 3, batch=batch)
    after[batch] = ending["accuracy"]
    print(f"batches of {batch}: {after[batch]:.0%} right")
at_birth = net[0][0].copy()  # to see later what has changed

# %% live
watch(train(net, X, y, rng), kind="curves", title="Learning to read")

# %% exam
known, new = accuracy(net, X, y), accuracy(net, X_test, y_test)
print(f"training: {known:.1%}   test: {new:.1%}")
answers = forward(*net, X_test)[-1].argmax(axis=1)
wrong = np.flatnonzero(answers != y_test)
captions = [f"{y_test[row]} read as {answers[row]}" for row in wrong[:4]]
draw(scenes.patterns(X_test[wrong[:4]], captions))


# %% figure scribbling
@live(ink=Pixels("ink", np.where(digits.X[3] > 7, 1, -1)))
def scribbling(ink):
    outputs = forward(*net, (ink[None] + 1) / 2)[-1][0]
    bars = Bars(outputs, list("0123456789"), span=(0, 1), axis="output")
    caption = f"It reads a {outputs.argmax()}, at {outputs.max():.0%}."
    return scenes.patterns(ink), bars, caption


draw(scribbling)

# %% hidden
hidden = forward(*net, X)[1]
usual = np.array([hidden[y == digit].mean(axis=0) for digit in range(10)])
busiest = np.argsort(-hidden.std(axis=0))[:8]
liked = usual[:, busiest] > usual[:, busiest].max(axis=0) / 2
for unit, likes in zip(busiest, liked.T, strict=True):
    print(f"neuron {unit:2} answers to", *np.flatnonzero(likes))
learned = (net[0][0] - at_birth).T[busiest]
draw(scenes.patterns(learned, busiest, columns=4, signed=True))

# %% nonsense
few, dice = X[:100], rng.integers(0, 10, 100)
parrot = start([64, 32, 10], rng)
list(train(parrot, few, dice, rng, epochs=400))
recited = accuracy(parrot, few, dice)
guessed = accuracy(parrot, X_test, y_test)
print(f"training: {recited:.0%}   test: {guessed:.0%}")

# %% overfit
some, sloppy = X[:300], y[:300].copy()
sloppy[:90] = rng.integers(0, 10, 90)
pupil, own, held = start([64, 32, 10], rng), [], []
for step in train(pupil, some, sloppy, rng, epochs=300):
    own.append(step["accuracy"])
    held.append(accuracy(pupil, X[-400:], y[-400:]))
for epoch in (1, 10, 30, 100, 300):
    told, true = own[epoch - 1], held[epoch - 1]
    print(f"epoch {epoch:3}: training {told:4.0%}   validation {true:.0%}")
curves = {"training set": own, "validation set": held}
draw(scenes.curves(curves, xlabel="epochs", ylabel="share right"))

# %% shift
moved = np.roll(X_test.reshape(-1, 8, 8), 1, axis=2).reshape(-1, 64)
draw(scenes.patterns([X_test[0], moved[0], X_test[1], moved[1]]))
shifted = accuracy(net, moved, y_test)
print(f"in place: {new:.0%}   moved: {shifted:.0%}")

# %% library
model = MLP(hidden=(32,), activation="relu", epochs=20, random_state=0)
theirs = model.fit(seen.X, y).score(unseen.X, y_test)
print(f"test: {theirs:.1%}")

# %% try
