"""Lesson 11. Neighbourhoods and schedules. Prose: neuralkit lesson 11"""

# %% question
import numpy as np

from neuralkit import SOM, Phase, datasets, scenes
from neuralkit.som import bubble, gaussian, mexican_hat
from neuralkit.terminal import draw, make_console, table, watch
from neuralkit.terminal.lab import run_experiment

show = make_console().print
X = datasets.make_uniform(300).X  # simulated points that fill a square


def is_twisted(som):
    """Return whether some squares of the net lie face up and some down."""
    net = som.weights_.reshape(8, 8, 2)
    diagonals = net[1:, 1:] - net[:-1, :-1], net[1:, :-1] - net[:-1, 1:]
    areas = np.linalg.det(np.stack(diagonals, axis=-1))
    return areas.min() < 0 < areas.max()


def compare(maps):
    """Draw some named maps side by side."""
    meshes = [scenes.mesh(som, X).titled(name) for name, som in maps.items()]
    draw(scenes.scene(*meshes, simulated=True))


# %% kernels
steps_away = np.arange(6)
print("steps away", *[f"{d:5}" for d in steps_away])
shapes = {"box": bubble, "Gaussian": gaussian, "hat": mexican_hat}
for name, kernel in shapes.items():
    pulls = kernel(steps_away, radius=2)
    print(f"{name:10}", *[f"{h:5.2f}" for h in pulls])


# %% unfold
def net(radius, decay="linear", init="random", seed=0):
    phases = [Phase(epochs=10, rate=0.5, radius=radius, decay=decay)]
    som = SOM((8, 8), "rectangular", init=init, phases=phases)
    return som.set_params(random_state=seed)


watch(net(radius=(4, 0.5)).fit_steps(X), title="Unfolding (simulated)")


# %% errors
def grade(name, som):
    fit, order = som.quantization_error(X), som.topographic_error(X)
    print(f"{name:16} quantization {fit:.3f}   topographic {order:.0%}")
    return fit, order


radii = {"A stays at 4": 4, "B stays at 0": 0, "C 4 down to 0.5": (4, 0.5)}
by_radius = {k[0]: grade(k, net(r).fit(X)) for k, r in radii.items()}

# %% twist
wide = [net((4, 0.5), seed=seed).fit(X) for seed in range(10)]
narrow = [net((1, 0.5), seed=seed).fit(X) for seed in range(10)]
twisted = [sum(map(is_twisted, maps)) for maps in (wide, narrow)]
worst = max(narrow, key=lambda som: som.topographic_error(X))
compare({"From radius 4": wide[0], "From radius 1": worst})

# %% dead
corner = np.random.default_rng(0).uniform(1.2, 1.4, size=(64, 2))
alone = net(0, init=corner).fit(X)
together = net((4, 0.5), init=corner).fit(X)
dead = [np.sum(som.hits(X) == 0) for som in (alone, together)]
compare({"Radius 0": alone, "From radius 4": together})

# %% rates
decays = {"A constant": "constant", "B linear": "linear", "C 1/t": "inverse"}
by_decay = {
    k[0]: grade(k, net((4, 0.5), d).fit(X)) for k, d in decays.items()
}

# %% paper

# %% verdicts
claims = {
    0: "A start on the data's plane beats a random one",
    1: "The slow rate classifies better than 1/t",
    9: "The slow rate settles sooner than 1/t",
    6: "The Gaussian beats the box, from a random start",
    8: "The Gaussian beats the box, from the plane",
    10: "The Mexican hat has trouble settling",
}
words = {
    "holds": "yes",
    "reversed": "the opposite",
    "not shown": "within noise",
}
found = run_experiment(seeds=20).conclusions
rows = [[text, words[found[i].verdict]] for i, text in claims.items()]
show(table(["The paper says", "Here"], rows))

# %% try
