"""Lesson 0. Arrays and shapes. With the prose: neuralkit lesson 0"""

# %% question
import numpy as np

from neuralkit.scenes import (
    Areas,
    Choice,
    Grid,
    Plane,
    Slider,
    live,
)
from neuralkit.terminal import draw

X, C = np.ones((5, 3)), np.ones((4, 3))
puzzle = ((X[:, None] - C) ** 2).sum(axis=2)
print(puzzle.shape)

# %% shape
meals = np.array([[6, 0, 2, 0], [1, 3, 0, 1], [0, 2, 3, 5]])
print(meals)
print("shape:", meals.shape)
print("meals[2, 1] =", meals[2, 1])

# %% figure picking
FISH_BY_FOOD = ["food (axis 1)", "fish (axis 0)"]


@live(
    row=Choice("row", "1", ["0", "1", "2", ":"]),
    column=Choice("column", "3", ["0", "1", "2", "3", ":"]),
)
def picking(row, column):
    index = tuple(slice(4) if i == ":" else int(i) for i in (row, column))
    chosen = np.zeros(meals.shape)
    chosen[index] = 1
    table = Grid(meals, axes=FISH_BY_FOOD, lit=np.argwhere(chosen).tolist())
    part = meals[index]
    return table, f"meals[{row}, {column}] has the shape {part.shape}"


draw(picking)


# %% figure adding
@live(axis=Choice("axis", "0", ["0", "1"]))
def adding(axis):
    # The sums go in the margin, beyond a row or column of blanks.
    sheet = np.full((5, 6), np.nan)
    sheet[:3, :4] = meals
    sums = meals.sum(axis=int(axis))
    if axis == "0":
        sheet[4, :4], lit = sums, [(4, food) for food in range(4)]
    else:
        sheet[:3, 5], lit = sums, [(fish, 5) for fish in range(3)]
    rows, columns = [0, 1, 2, "", "sum"], [0, 1, 2, 3, "", "sum"]
    table = Grid(sheet, rows, columns, FISH_BY_FOOD, lit=lit)
    return table, f"meals.sum(axis={axis}): (3, 4) -> {sums.shape}"


draw(adding)

# %% axis
totals = meals.sum(axis=1)
print("totals: ", totals)
print("largest:", meals.max(axis=1))
print("where:  ", meals.argmax(axis=1))

# %% mask
print("doubled:", 2 * totals)
hungry = totals > 6
print("hungry: ", hungry)
print(meals[hungry])

# %% figure stretching
SMALL = {
    "(4,)": np.array([1, 2, 3, 4]),
    "(3,)": np.array([1, 2, 3]),
    "(3, 1)": np.array([[1], [2], [3]]),
    "(1,)": np.array([2]),
}


@live(shape=Choice("shape of b", "(4,)", list(SMALL)))
def stretching(shape):
    b = SMALL[shape]
    own = list(np.ndindex(np.atleast_2d(b).shape))
    try:
        product = meals * b
    except ValueError:
        problem = f"(3, 4) and {shape} do not fit: 3 numbers, 4 columns."
        return (
            Grid(b, lit=own, title="b"),
            Grid(meals, title="meals"),
            problem,
        )
    copies = np.broadcast_to(b, meals.shape)
    return (
        Grid(copies, lit=own, title="b, and its copies"),
        Grid(product, title="meals * b"),
        f"{shape} is stretched to (3, 4).",
    )


draw(stretching)

# %% broadcast
column, flat = np.array([[10], [20], [30]]), np.array([1, 2, 3])
print(column.shape, "-", flat.shape)
print(column - flat)

# %% none
print(totals.shape, "->", totals[:, None].shape)
shares = meals / totals[:, None]
print(shares)

# %% figure stacking
SQUARE = 0.45 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@live(
    rows=Slider("axis 0", 3, range(1, 5)),
    columns=Slider("axis 1", 2, range(1, 5)),
    sheets=Slider("axis 2", 2, range(1, 5)),
)
def stacking(rows, columns, sheets):
    cells = np.argwhere(np.ones((columns, rows))) * [1, -1]
    marks = [
        Areas(cells[:, None] + SQUARE + sheet * np.array([0.6, 0.3]), sheet)
        for sheet in reversed(range(sheets))
    ]
    shape, count = (rows, columns, sheets), rows * columns * sheets
    block = Plane(marks, box=[[-1, -3.7], [6, 1.6]])
    return block, f"The shape is {shape}. Numbers in all: {count}."


draw(stacking)

# %% block
block = np.ones((2, 3, 4))
h = np.array([[1, 0.5, 0], [0.5, 0, 0]])
scaled = h[:, :, None] * block
print(h.shape, "->", h[:, :, None].shape, "->", scaled.shape)
print("scaled[0, 1] =", scaled[0, 1])

# %% pairs
diets = np.array([[5, 0, 0, 0], [0, 2, 2, 2]])
differences = meals[:, None] - diets
squared = (differences**2).sum(axis=2)
print(meals[:, None].shape, "-", diets.shape, "->", differences.shape)
print(squared)

# %% figure multiplying
contents = np.array([[1, 2], [3, 0], [0, 1], [2, 1]])


@live(row=Slider("row", 0, range(3)), column=Slider("column", 0, range(2)))
def multiplying(row, column):
    # meals on the left, contents above, and their product in the corner
    sheet = np.full((8, 7), np.nan)
    sheet[5:, :4], sheet[:4, 5:] = meals, contents
    sheet[5:, 5:] = meals @ contents
    lit = [(5 + row, food) for food in [0, 1, 2, 3, 5 + column]]
    lit += [(food, 5 + column) for food in range(4)]
    pairs = zip(meals[row], contents[:, column], strict=True)
    working = " + ".join(f"{a}*{b}" for a, b in pairs)
    table = Grid(sheet, [""] * 8, [""] * 7, lit=lit)
    return table, f"{working} = {meals[row] @ contents[:, column]}"


draw(multiplying)

# %% product
A, B = np.ones((5, 3)), np.ones((3, 7))
print(A.shape, "@", B.shape, "->", (A @ B).shape)
print(A.shape, ".T ->", A.T.shape)


# %% generator
def halving(value):
    while value > 1:
        value = value / 2
        yield value


steps = halving(16)
first = next(steps)
rest = list(steps)
print("first:", first, "  the rest:", rest)

# %% luck
rng = np.random.default_rng(0)
print(rng.normal(0, 1, (2, 3)).round(2))
one, two = rng.permutation(8), rng.permutation(8)
print(one, two)

# %% try
