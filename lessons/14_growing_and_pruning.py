"""Lesson 14. Maps that grow and prune. Prose: neuralkit lesson 14"""

# %% question
from copy import deepcopy

import numpy as np

from neuralkit import SOM, GrowingNeuralGas, GrowingSOM, datasets, scenes
from neuralkit.clustering import connected_components
from neuralkit.matrix import rank_nearest
from neuralkit.scenes import Choice, Handle, Plane, Points, Slider, live
from neuralkit.som import Gas, GrowingGrid, prune, units_to_clone, with_clones
from neuralkit.terminal import draw, watch

BOX = [[-6, -4], [6, 4]]
CENTRES = np.array([[-3.5, -2], [3.5, -2], [0, 2]])
SHOWN = [0, 20, 40, 60, 100, 150, 200, 300, 450]
scatter = np.random.default_rng(0).normal(0, 0.5, size=(150, 3, 2))


def around(centres):
    # Simulated points, from each of three clusters in turn.
    return (centres + scatter).reshape(-1, 2)


def grown(gas, points):
    # A copy of a gas that has been shown these points, one at a time.
    gas = deepcopy(gas)
    list(gas.learn(points))
    return gas


def over(gas, points, caption):
    links = scenes.Links(gas.weights, gas.edges())
    knots = Points(gas.weights, "unit", scenes.INK)
    plane = Plane([Points(points[:150], "cloud"), links, knots], BOX)
    return scenes.scene(plane, caption, simulated=True)


# %% figure following
newborn = Gas(np.array([[-1.0, 0], [1, 0]]), max_age=8, insert_every=30)


@live(
    centres=Handle("cluster", CENTRES),
    shown=Slider("points shown", 450, SHOWN),
)
def following(centres, shown):
    points = around(centres)
    gas = grown(newborn, points[:shown])
    size = len(gas.weights)
    parts = connected_components(size, gas.edges()).max() + 1
    return over(gas, points, f"Units: {size}. Separate pieces: {parts}.")


draw(following)

# %% waste
X = datasets.make_blobs().X  # four simulated clusters
fixed = SOM((5, 8), random_state=0).fit(X)
hits = fixed.hits(X)
tiles = scenes.Tiles(fixed.lattice_, hits, texts=hits)
draw(tiles.titled("Hits (simulated)"))

# %% prune
pruned = prune(fixed, X)
for som in (fixed, pruned):
    error = som.quantization_error(X)
    print(f"{len(som.weights_)} units, quantization error {error:.4f}")
draw(scenes.mesh(pruned, X).titled("A pruned map (simulated)"))

# %% clone
chain = np.array([[0.0], [1.0], [5.0], [7.0]])
wins = np.array([9, 3, 2, 4])
parents = units_to_clone(chain, wins, count=1, closed=False)
longer = with_clones(chain, parents)
print(chain.ravel(), "->", longer.ravel())

# %% chain
growing = GrowingSOM(max_units=40, random_state=0)
watch(growing.fit_steps(X), title="A chain that grows (simulated)")

# %% figure linking
spots = np.array([[-5.0, -3], [-1, -3], [-4, 3], [0, 2], [5, 3], [4, -2]])
pairs = Gas(spots, winner_rate=0.5)


@live(x=Handle("x", (1.5, -0.5)))
def linking(x):
    gas = deepcopy(pairs)
    first, runner_up = gas.adapt(x)
    gas.age_links(first, runner_up)
    marks = [
        scenes.Links(spots, gas.edges()),
        scenes.Links(spots, [first, runner_up], scenes.LIT, bold=True),
        scenes.arrow(spots[first], gas.weights[first]),
        scenes.Texts(spots, range(6), 0, plated=True),
    ]
    ages = [f"{first}-{n} ({age})" for n, age in gas.links[first].items()]
    caption = f"Winner: {first}. Runner-up: {runner_up}."
    return Plane(marks, BOX), caption, "Links (and ages): " + ", ".join(ages)


draw(linking)

# %% rules
units, sample = np.array([0.0, 4.0, 10.0]), 6.0
winner, second = np.argsort(np.abs(units - sample))[:2]
print(f"link units {winner} and {second}")

# %% gas
circles = datasets.make_circles(800, noise=0.03).X
usual_settings = {"epochs": 6, "insert_every": 50, "max_age": 30}
gas = GrowingNeuralGas(max_units=60, **usual_settings, random_state=0)
watch(gas.fit_steps(circles), title="Gas on two circles (simulated)")


# %% pieces
def gases(points, seeds=range(5), **changes):
    settings = usual_settings | changes
    return [
        GrowingNeuralGas(60, random_state=seed, **settings).fit(points)
        for seed in seeds
    ]


def pieces(trained):
    return [each.n_clusters_ for each in trained]


usual = pieces([gas, *gases(circles, seeds=range(1, 5))])
print("pieces, by seed (simulated):", usual)
draw(scenes.mesh(gas, circles).titled("Neural gas (simulated)"))

# %% contest
rivals = {
    "A fixed grid": fixed,
    "B growing grid": GrowingGrid(40, random_state=0).fit(X),
    "C growing chain": growing,
    "D neural gas": GrowingNeuralGas(40, random_state=0).fit(X),
}
errors = {}
for name, som in rivals.items():
    errors[name[0]] = error = som.quantization_error(X)
    dead, size = np.sum(som.hits(X) == 0), len(som.weights_)
    print(f"{name:17} {size} units, {dead:2} dead, error {error:.3f}")

# %% immortal
immortal = pieces(gases(circles, seeds=range(2), max_age=1_000_000))
print("pieces, by seed (simulated):", immortal)

# %% noise
blurred = datasets.make_circles(800, noise=0.12).X
noisy = pieces(gases(blurred))
print("pieces, by seed (simulated):", noisy)

# %% figure bridging
runs = {
    "blurred circles": (blurred, gas.max_age),
    "crisp circles": (circles, gas.max_age),
    "no ageing": (circles, 1_000_000),
}


@live(
    seed=Slider("seed", 0, range(5)),
    case=Choice("case", "blurred circles", list(runs)),
)
def bridging(seed, case):
    points, max_age = runs[case]
    (trained,) = gases(points, [seed], max_age=max_age)
    caption = f"Separate pieces: {trained.n_clusters_}."
    plane = scenes.mesh(trained, points)
    return scenes.scene(plane, caption, simulated=True)


draw(bridging)

# %% drift
settled = grown(newborn, around(CENTRES))


def idle(gas, points):
    # How many units are the nearest to no point.
    winners = rank_nearest(points, gas.weights, 1)
    return len(gas.weights) - len(np.unique(winners))


jumped = around([*CENTRES[:2], (4.5, 2.5)])
left_behind = idle(grown(settled, jumped), jumped)
print("dead units before the jump:", idle(settled, around(CENTRES)))
print("dead units after it:", left_behind)


# %% figure moving
@live(
    centre=Handle("cluster", (4.5, 2.5)),
    shown=Slider("points since", 450, SHOWN),
)
def moving(centre, shown):
    points = around([*CENTRES[:2], centre])
    gas = grown(settled, points[:shown])
    caption = f"Units: {len(gas.weights)}. Dead: {idle(gas, points)}."
    return over(gas, points, caption)


draw(moving)

# %% try
