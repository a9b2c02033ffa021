"""Lesson 6a. Why 0.138? With the prose: neuralkit lesson 6a"""

# %% question
from itertools import product
from math import erf, exp, pi, sqrt

import numpy as np

from neuralkit import scenes
from neuralkit.memory import hebb_weights, update_all
from neuralkit.terminal import draw, watch

rng = np.random.default_rng(0)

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
    """Return the sums / n, signed so that a right sum is positive."""
    patterns = rng.choice([-1.0, 1.0], (round(load * n), n))
    return patterns @ hebb_weights(patterns) * patterns / n


sums = support(0.16)
counts, edges = np.histogram(sums, np.arange(-0.375, 2.4, 0.25))
for count, edge in zip(counts, edges, strict=False):
    print(f"{edge + 0.125:5.2f}", "#" * int(np.ceil(count / 1000)))
print(f"mean {sums.mean():.2f}   spread {sums.std():.2f}")


# %% tail
def tail(spreads):
    """Return the share of a bell curve that lies this far to one side."""
    return (1 - erf(spreads / sqrt(2))) / 2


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
simple = {}
for load in (0.1, 0.2, 0.4, 0.6, 0.65):
    m = 1.0
    for _ in range(1000):
        m = 1 - 2 * tail(m / sqrt(load))
    simple[load] = m
    print(f"load {load:<4}   m = {m:.2f}")

# %% echo
echoes = np.cumsum(0.2 * 0.5 ** np.arange(12))
print(*echoes[:6].round(3), "...", echoes[-1].round(3))


# %% edge
def final_overlap(load):
    m, spread = 1.0, sqrt(load)
    for _ in range(1000):
        echo = sqrt(2 / pi) * exp(-((m / spread) ** 2) / 2)
        m, spread = 1 - 2 * tail(m / spread), sqrt(load) + echo
    return m


for load in (0.1, 0.12, 0.13, 0.137, 0.139, 0.15):
    print(f"load {load:<5}   m = {final_overlap(load):.3f}")
loads = np.arange(0.135, 0.14, 0.0001)
capacity = max(load for load in loads if final_overlap(load) > 0.5)
print(f"the last load that holds: {capacity:.4f}")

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
for count in range(5, 9):
    print(f"{count} queens:", "#" * np.sum(crowned == count))

# %% try
