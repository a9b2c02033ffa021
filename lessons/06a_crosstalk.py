"""Lesson 6a. Why 0.138? With the prose: neuralkit lesson 6a"""

# %% question
from itertools import product
from math import erf, exp, pi, sqrt

import numpy as np

from neuralkit import scenes
from neuralkit.memory import hebb_weights, update_all
from neuralkit.scenes import ALARM, Areas, Bars, Plane, Points, Slider, live
from neuralkit.terminal import draw, watch

rng = np.random.default_rng(0)

# %% figure loading
# 400 neurons store a bull's-eye, and then ever more random patterns.
from_middle = np.hypot(*np.mgrid[-9.5:10, -9.5:10]).ravel()
stored = np.random.default_rng(0).choice([-1.0, 1.0], (120, 400))
stored[0] = np.where(from_middle // 3 % 2, -1, 1)
remains, measured = {}, {}
for count in range(20, 121, 10):
    W, states = hebb_weights(stored[:count]), stored[:20]
    for _ in range(20):
        states = update_all(W, states)
    remains[count] = states[0]
    measured[count / 400] = np.mean(states * stored[:20])


def memory_at(count, chart):
    here = Points([count / 400, measured[count / 400]], "sample", ALARM)
    picture = scenes.patterns(remains[count])
    return scenes.scene(picture, chart.plus(here), widths=(1, 2))


axes = {"xlabel": "patterns per neuron", "ylabel": "overlap"}
fall = scenes.curves({"": list(measured.values())}, list(measured), **axes)


@live(count=Slider("patterns stored", 30, list(remains)))
def loading(count):
    spoiled = np.sum(remains[count] != stored[0])
    return memory_at(count, fall), f"Wrong pixels: {spoiled} of 400"


draw(loading)

# %% overlap
A = np.array([1, 1, 1, -1, -1])
B = np.array([1, 1, -1, -1, -1])
C = np.array([1, -1, -1, -1, -1])
print("A:", A @ A / 5, "  B:", A @ B / 5, "  C:", A @ C / 5)

# %% votes
others = [0, 1, 3, 4]
votes = [x[2] * (x[others] @ A[others]) for x in (A, B, C)]
field = hebb_weights([A, B, C])[2] @ A
print("votes:", *votes, "  sum from the weights:", field)


# %% noise
def support(load, n=1000):
    # The sums / n, signed so that a right sum is positive.
    patterns = rng.choice([-1.0, 1.0], (round(load * n), n))
    return patterns @ hebb_weights(patterns) * patterns / n


sums = support(0.16)
print(f"mean {sums.mean():.2f}   spread {sums.std():.2f}")
middles = np.arange(-0.5, 2.6, 0.1)
counts = [np.sum(abs(sums - middle) < 0.05) for middle in middles]
draw(scenes.curves({"neurons": counts}, middles, xlabel="sum"))


def height(z, m, spread):
    # The bell curve that has its middle at m, and an area of 1.
    return exp(-(((z - m) / spread) ** 2) / 2) / (spread * sqrt(2 * pi))


def tail(spreads):
    # The share of a bell's area that lies this far out, on one side.
    return (1 - erf(spreads / sqrt(2))) / 2


# %% figure spreading
def bell(spread, lowest):
    # A scene of the bell, with the sums from the lowest up to 0 in red.
    curve = [(z, height(z, 1, spread)) for z in np.linspace(-1.5, 3.5, 99)]
    roof = [(z, height(z, 1, spread)) for z in np.linspace(lowest, 0, 30)]
    red = Areas([*roof, (0, 0), (lowest, 0)], ALARM)
    box = [[-1.5, 0], [3.5, 1.4]]
    return Plane([red, scenes.line(curve)], box, False, ["sum", "height"])


@live(load=Slider("load", 0.3, [0.1, 0.138, 0.2, 0.3, 0.5, 0.7, 1]))
def spreading(load):
    share = tail(1 / sqrt(load))
    caption = f"Spread: {sqrt(load):.2f}. Area below 0: {share:.2%}."
    return bell(sqrt(load), -1.5), caption


draw(spreading)

# %% tail
wrong = {}
for load in (0.05, 0.1, 0.138, 0.2, 0.3):
    wrong[load], theory = np.mean(support(load) < 0), tail(1 / sqrt(load))
    print(f"load {load:<5}  formula {theory:.2%}  found {wrong[load]:.2%}")

# %% avalanche
curves = {}
for load in (0.1, 0.2):
    patterns = rng.choice([-1.0, 1.0], (round(load * 1000), 1000))
    W, states = hebb_weights(patterns), patterns[:20]
    curves[load] = []
    for _ in range(30):
        states = update_all(W, states)
        curves[load].append(np.mean(states * patterns[:20]))
    print(f"load {load}:", *(f"{m:.2f}" for m in curves[load][::3]))
named = {f"load {load}": curve for load, curve in curves.items()}
draw(scenes.curves(named, xlabel="sweeps", ylabel="overlap, m"))


# %% feedback
def weakened(load):
    m = 1.0
    for _ in range(1000):
        m = 1 - 2 * tail(m / sqrt(load))
    return m


simple = {load: weakened(load) for load in (0.1, 0.2, 0.4, 0.6, 0.65)}
for load, m in simple.items():
    print(f"load {load:<4}   m = {m:.2f}")

# %% echo
echoes = np.cumsum(0.2 * 0.5 ** np.arange(12))
print(*echoes[:6].round(3), "...", echoes[-1].round(3))

# %% undecided
push, tipped = 0.1, 30
gain = 2 * tipped / 1000
print(f"the overlap grows by {gain}, so c = {gain / push:.1f}")


# %% figure tipping
@live(
    push=Slider("push", 0.2, [0.05, 0.1, 0.2, 0.3]),
    spread=Slider("spread", 0.6, [0.3, 0.4, 0.5, 0.6, 0.8, 1]),
)
def tipping(push, spread):
    share = tail(1 / spread) - tail((1 + push) / spread)
    return (
        bell(spread, -push),
        f"Tipped: {share:.2%}. Echo, c: {2 * share / push:.2f}.",
        f"Twice the height at 0: {2 * height(0, 1, spread):.2f}",
    )


draw(tipping)


# %% edge
def final_overlap(load):
    m, spread = 1.0, sqrt(load)
    for _ in range(1000):
        echo = 2 * height(0, m, spread) * spread
        m, spread = 1 - 2 * tail(m / spread), sqrt(load) + echo
    return m


for load in (0.1, 0.12, 0.13, 0.137, 0.139, 0.15):
    print(f"load {load:<5}   m = {final_overlap(load):.3f}")
loads = np.arange(0.135, 0.14, 0.0001)
capacity = max(load for load in loads if final_overlap(load) > 0.5)
print(f"the last load that holds: {capacity:.4f}")

# %% figure cliff
loads = np.linspace(0.05, 0.3, 63)
theories = {
    "first try": [1 - 2 * tail(1 / sqrt(load)) for load in loads],
    "second try": [weakened(load) for load in loads],
    "third try": [final_overlap(load) for load in loads],
}
dots = Points(list(measured.items()), color=scenes.INK)
compared = scenes.curves(theories, loads, **axes).plus(dots)


@live(count=Slider("patterns stored", 50, list(remains)))
def cliff(count):
    return memory_at(count, compared), f"Load: {count / 400}"


draw(cliff)

# %% cost
row, column = np.array(list(product(range(8), repeat=2))).T
down, across = row[:, None] - row, column[:, None] - column
rooks = -2.0 * ((down == 0) | (across == 0))
np.fill_diagonal(rooks, 0)


def cost(W, board):
    return -board @ W @ board / 2 - board.sum()


three = np.zeros((8, 8))
three[0, 0] = three[0, 5] = three[3, 2] = 1
print("E =", cost(rooks, three.ravel()))


# %% solve
def settle(W, board):
    before = None
    while not np.array_equal(board, before):
        before = board.copy()
        for i in rng.permutation(64):
            board[i] = W[i] @ board + 1 > 0
            energy = cost(W, board)
            yield {"state": 2 * board - 1, "shape": (8, 8), "energy": energy}


def pieces_left(W):
    board = rng.integers(0, 2, 64)
    list(settle(W, board))
    return board.sum()


placed = np.array([pieces_left(rooks) for _ in range(100)])
print(f"{np.sum(placed == 8)} of 100 starts end with 8 rooks")

# %% live
crowd = rng.integers(0, 2, 64)
watch(settle(rooks, crowd), kind="hopfield", title="Eight rooks")

# %% queens
queens = rooks - 2.0 * (abs(down) == abs(across))
np.fill_diagonal(queens, 0)
crowned = np.array([pieces_left(queens) for _ in range(100)])
starts = {f"{n} queens": np.sum(crowned == n) for n in range(5, 9)}
draw(Bars(list(starts.values()), list(starts), axis="starts"))

# %% try
