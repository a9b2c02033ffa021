"""Lesson 10. Kohonen by hand. With the prose: neuralkit lesson 10"""

# %% question
import numpy as np

from neuralkit import SOM, Phase, datasets, scenes
from neuralkit.scenes import (
    FAINT,
    INK,
    MUTED,
    Choice,
    Handle,
    Links,
    Plane,
    Points,
    Slider,
    Tiles,
    arrow,
    live,
)
from neuralkit.som import (
    Lattice,
    Neighborhood,
    best_matching_unit,
    kohonen_update,
)
from neuralkit.terminal import draw, make_console, matrix_table, watch

show = make_console().print

# %% figure pulling
seats = Lattice.grid((3, 3), "rectangular")
box = Neighborhood(seats, "square")
sheet = seats.positions @ [[0.25, 0.08], [0.08, -0.25]] + (0.17, 0.67)
SQUARE = [[0, 0], [1, 1]]


@live(
    x=Handle("x", (0.9, 0.1), panel=1),
    radius=Slider("radius", 1, range(3)),
    rate=Slider("rate", 0.5, np.arange(11) / 10),
)
def pulling(x, radius, rate):
    winner = best_matching_unit(sheet, x)
    influence = box.influence(winner, radius)
    moved = kohonen_update(sheet, x, influence, rate)
    learners = influence > 0
    colors = np.where(learners, 0, FAINT)
    colors[winner] = 1
    marks = [
        Links(sheet, seats.edges, FAINT, dashed=True),
        arrow(sheet[learners], moved[learners], colors[learners]),
        Links(moved, seats.edges, MUTED),
        Points(moved, "unit", INK, names=range(9)),
    ]
    return (
        Tiles(seats, colors=colors, texts=range(9), title="the grid"),
        Plane(marks, SQUARE, title="the data space"),
        f"Unit {winner} wins. Units that learn: {learners.sum()}.",
    )


draw(pulling)

# %% order

# %% figure ordering
chance = np.random.default_rng(0)
samples, tangle = chance.random((400, 2)), chance.random((25, 2))
larger = Lattice.grid((5, 5), "rectangular")
boxes = Neighborhood(larger, "square")
stories = {"0": [tangle], "1": [tangle]}
for radius, story in enumerate(stories.values()):
    for x in samples:
        pull = boxes.influence(best_matching_unit(story[-1], x), radius)
        story.append(kohonen_update(story[-1], x, pull, rate=0.2))


@live(
    shown=Slider("samples shown", 0, [0, 1, 2, 5, 10, 20, 50, 100, 200, 400]),
    radius=Choice("radius", "1", list(stories)),
)
def ordering(shown, radius):
    weights = stories[radius][shown]
    marks = [
        Points(samples[:shown], "cloud"),
        Links(weights, larger.edges),
        Points(weights, "unit", INK),
    ]
    return scenes.scene(Plane(marks, SQUARE), simulated=True)


draw(ordering)

# %% start
example = datasets.load_worked_example()
patterns, start = example["patterns"], example["initial_weights"]
show(matrix_table(start, title="One row per unit", columns="abcdef"))

# %% compete
x = patterns[0]
distances = ((x - start) ** 2).sum(axis=1)
print(distances.reshape(3, 3))
winner = best_matching_unit(start, x)
print("winner:", winner)

# %% cooperate
box = Neighborhood(seats, "square")  # seats is the 3 x 3 grid
influence = box.influence(winner, radius=1)
print(influence.reshape(3, 3))

# %% adapt
moved = kohonen_update(start, x, influence, rate=0.5)
print("x             ", x)
print("unit 3, before", start[3])
print("unit 3, after ", moved[3])

# %% loop
weights = start
for rate, radius in [(0.5, 1), (0.25, 0)]:
    for pattern in patterns:
        best = best_matching_unit(weights, pattern)
        pull = box.influence(best, radius)
        weights = kohonen_update(weights, pattern, pull, rate)
gap = np.abs(weights - example["epochs"][1]["weights_printed"]).max()
print(f"largest gap from the printed weights: {gap:.5f}")

# %% live
phases = [
    Phase(epochs=1, rate=0.5, radius=1, decay="constant"),
    Phase(epochs=1, rate=0.25, radius=0, decay="constant"),
]
som = SOM((3, 3), "rectangular", neighborhood="square", init=start)
som.set_params(phases=phases, shuffle=False)
watch(som.fit_steps(patterns, detail="sample"), title="The same ten steps")

# %% audit
final = ((patterns[:, None] - weights) ** 2).sum(axis=2)
title = "Squared distance from each pattern to each unit"
show(matrix_table(final, title=title, rows="ABCDE", decimals=3))

# %% slip
in_print = np.array([6, 7, 3, 3, 4])  # the dissertation's closing list
homes = som.predict(patterns)
for name, printed, found in zip("ABCDE", in_print, homes, strict=True):
    print(f"{name}: printed {printed}, computed {found}")
draw(scenes.labels(som, patterns, list("ABCDE")))

# %% huddle
huddled = start
for pattern in patterns:
    pull = box.influence(best_matching_unit(huddled, pattern), radius=2)
    huddled = kohonen_update(huddled, pattern, pull, rate=0.5)
print("column a, before:", start[:, 0])
print("column a, after: ", huddled[:, 0].round(2))
shrinkage = np.ptp(start[:, 0]) / np.ptp(huddled[:, 0])

# %% try
