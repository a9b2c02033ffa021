"""Lesson 6b. From Hopfield to today. With the prose: neuralkit lesson 6b"""

# %% question
from itertools import product

import numpy as np

from neuralkit import (
    BoltzmannMachine,
    Hopfield,
    ModernHopfield,
    datasets,
    scenes,
)
from neuralkit.feedforward import sigmoid, softmax
from neuralkit.memory import attention, corrupt
from neuralkit.scenes import Bars, Grid, Pick, Scale, Slider, live
from neuralkit.terminal import draw, watch

rng = np.random.default_rng(0)

# The queens of lesson 6a: -2 between squares that attack each other.
row, column = np.array(list(product(range(8), repeat=2))).T
down, across = abs(row[:, None] - row), abs(column[:, None] - column)
queens = -2.0 * ((down == 0) | (across == 0) | (down == across))
np.fill_diagonal(queens, 0)

# %% figure warming
# A made-up landscape of 13 states, with a shallow valley and a deep one.
landscape = np.array([5, 3, 2, 1.5, 2, 3, 4, 3, 1, 0, 1, 3, 5])


@live(T=Slider("temperature", 0.1, [0.1, 0.2, 0.3, 0.5, 1, 2, 5, 20]))
def warming(T):
    # At each step, a walker looks left or right, and may move there.
    right = sigmoid(-np.diff(landscape) / T) / 2
    moves = np.diag(right, 1) + np.diag(0.5 - right, -1)
    moves += np.diag(1 - moves.sum(axis=1))
    walkers = np.linalg.matrix_power(moves, 10_000)[3]
    return (
        scenes.curves({"energy": landscape}, range(13), xlabel="state"),
        Bars(walkers, axis="share of the walkers", span=(0, 1)),
        f"On the deep valley's floor: {walkers[9]:.0%}",
    )


draw(warming)

# %% heat
chance = {}
for T in (0.1, 0.5, 1, 10, 1000):
    chance[T] = sigmoid(-1 / T)
    print(f"T = {T:<4}   {chance[T]:.3f}")


# %% anneal
def solved(temperatures):
    boards = rng.integers(0, 2, (50, 64)).astype(float)  # 50 at once
    for T in [*temperatures, 0.001, 0.001]:
        for i in range(64):
            sums = boards @ queens[i] + 1
            boards[:, i] = rng.random(50) < sigmoid(sums / T)
    return np.sum(boards.sum(axis=1) == 8)


cold, cooled = solved([0.001] * 5), solved(np.linspace(0.35, 0.15, 400))
print(f"eight queens, of 50 boards: cold {cold}, cooled {cooled}")

# %% odds
w, b = np.log(3), np.array([np.log(2), 0])
pairs = np.zeros((10_000, 2))
for i in [0, 1] * 10:
    pairs[:, i] = rng.random(10_000) < sigmoid(w * pairs[:, 1 - i] + b[i])
states, visits = np.unique(pairs, axis=0, return_counts=True)
for state, count in zip(states, visits, strict=True):
    print(state.astype(int), f"{count / 10_000:.2f}")

# %% slope
data = np.array([[1, 1], [1, 0], [1, 0], [0, 1]])


def log_likelihood(w):
    def odds(v):
        return np.exp(w * v[:, 0] * v[:, 1] + v @ b)

    return np.log(odds(data) / odds(states).sum()).mean()


slope = (log_likelihood(w + 1e-5) - log_likelihood(w - 1e-5)) / 2e-5
print(f"slope by nudging: {slope:.2f}")

# %% hidden
lines = np.array(list(product([0, 1], repeat=3)))
flat, upright = np.repeat(lines, 3, axis=1), np.tile(lines, 3)
stripes = np.unique(np.vstack([flat, upright]), axis=0)
draw(scenes.patterns(stripes[1:8], columns=7))

# %% live
settings = {"learning_rate": 1, "epochs": 300, "gibbs_steps": 3}
machine = BoltzmannMachine(8, **settings, random_state=0)
shown = np.tile(stripes, (8, 1))  # each picture 8 times an epoch
watch(machine.fit_steps(shown), title="Awake and asleep")

# %% dreams
dreams = machine.sample(500, steps=200, random_state=0)
draw(scenes.patterns(dreams[:7], columns=7))
proper = np.mean([(stripes == each).all(axis=1).any() for each in dreams])
exact = np.exp(machine.score_samples(stripes)).sum()
print(f"stripes: {proper:.0%} of 500 dreams; {exact:.0%} by exact sums")

# %% sleepless
both = states[:, 0] * states[:, 1]  # 1 in the state 11, else 0
awake = np.mean(data[:, 0] * data[:, 1])
w_rested = w_tired = w
for _ in range(100):
    asleep = softmax(w_rested * both + states @ b) @ both
    w_rested, w_tired = w_rested + awake - asleep, w_tired + awake
rested = softmax(w_rested * both + states @ b) @ both
tired = softmax(w_tired * both + states @ b) @ both
print(f"with dreams: w = {w_rested:.2f}, both on {rested:.0%}")
print(f"without:     w = {w_tired:.1f}, both on {tired:.0%}")

# %% louder
three = np.ones((3, 9))
three[1, :1] = three[2, :2] = -1
scores = three @ three[0]
shares = 2**scores / np.sum(2**scores)
print("scores:", scores, "  shares:", shares.round(2))
print(f"Hebb: {scores @ three[:, 0]}   new: {shares @ three[:, 0]:.2f}")

# %% figure sharpening
word = datasets.load_letters(bipolar=True).X[[4, 5, 11, 15, 17, 19]]


@live(
    beta=Slider("beta", 0.05, [0, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 4]),
    row=Pick("state", 0),
)
def sharpening(beta, row):
    weights = attention(word, word, beta)
    names, axes = list("EFLPRT"), ["stored pattern", "state"]
    grid = Grid(weights, names, names, axes, scale=Scale("heat", 0, 1))
    titles = ["state", "blend"]
    blend = scenes.patterns([word[row], weights[row] @ word], titles)
    return grid, blend, f"Its own share: {weights[row, row]:.0%}"


draw(sharpening)

# %% alphabet
alphabet = datasets.load_letters(bipolar=True).X
modern = ModernHopfield().fit(alphabet)
stable = np.sum((modern.recall(alphabet) == alphabet).all(axis=1))
print(f"stable letters: {stable} of 26")

# %% recall
probe = corrupt(alphabet[19], 0.12, random_state=0)
steps = ModernHopfield(beta=0.3).fit(alphabet).recall_steps(probe)
watch(steps, title="Attention picks a letter")

# %% capacity
recalled = {}
for count in (10, 14, 30, 400):
    patterns = rng.choice([-1, 1], (count, 100))
    probes = corrupt(patterns[:50], 0.1, random_state=0)
    recalled[count] = old, new = [
        (net.fit(patterns).recall(probes) == patterns[:50]).all(1).mean()
        for net in (Hopfield(random_state=0), ModernHopfield())
    ]
    print(f"{count:3} patterns: Hebb {old:4.0%}   modern {new:.0%}")

# %% blur
blends = []
for beta in (0.01, 0.1, 0.3, 1):
    state = alphabet[19]
    for _ in range(20):
        state = attention(alphabet, state, beta) @ alphabet
    blends.append(state)
draw(scenes.patterns(blends, ["0.01", "0.1", "0.3", "1"], columns=4))

# %% attention
keys, values = alphabet[:-1], alphabet[1:]
queries = alphabet[[7, 0, 11]]  # H, A, L
answers = softmax(queries @ keys.T) @ values
draw(
    scenes.patterns(queries, columns=3).titled("queries"),
    scenes.patterns(answers, columns=3).titled("answers"),
)

# %% try
