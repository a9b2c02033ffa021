"""Lesson 11. Neighbourhoods and schedules. Prose: neuralkit lesson 11"""

# %% question
import numpy as np

from neuralkit import SOM, Phase, datasets, scenes
from neuralkit.scenes import Choice, Pick, Scale, Slider, Tiles, live
from neuralkit.som import Lattice, bubble, gaussian, mexican_hat
from neuralkit.terminal import draw, watch

X = datasets.make_uniform(300).X  # simulated points that fill a square


def is_twisted(som):
    # Do some squares of the net lie face up, and some face down?
    net = som.weights_.reshape(8, 8, 2)
    diagonals = net[1:, 1:] - net[:-1, :-1], net[1:, :-1] - net[:-1, 1:]
    areas = np.linalg.det(np.stack(diagonals, axis=-1))
    return areas.min() < 0 < areas.max()


def compare(maps):
    # A scene of some named maps, side by side.
    meshes = [scenes.mesh(som, X).titled(name) for name, som in maps.items()]
    return scenes.scene(*meshes, simulated=True)


# %% figure reaching
seats = Lattice.grid((8, 8), "rectangular")
KERNELS = {"Gaussian": gaussian, "bubble": bubble, "hat": mexican_hat}


@live(
    winner=Pick("winner", 18),
    radius=Slider("radius", 2, [0.5, 1, 1.5, 2, 3, 4, 6, 8]),
    kernel=Choice("kernel", "Gaussian", list(KERNELS)),
)
def reaching(winner, radius, kernel):
    pulls = KERNELS[kernel](seats.distances()[winner], radius)
    tiles = Tiles(seats, pulls, scale=Scale("signed", -1, 1, "pull"))
    strong = np.sum(pulls >= 0.5)
    return tiles, f"Units that feel at least half of the pull: {strong}"


draw(reaching)

# %% kernels
for d in range(6):
    print(f"d = {d}   h = {gaussian(d, radius=2):.2f}")


# %% unfold
def net(radius, decay="linear", init="random", seed=0, epochs=4):
    phases = [Phase(epochs=epochs, rate=0.5, radius=radius, decay=decay)]
    som = SOM((8, 8), "rectangular", init=init, phases=phases)
    return som.set_params(random_state=seed)


unfolding = net(radius=(4, 0.5), epochs=10)
watch(unfolding.fit_steps(X), title="Unfolding (simulated)")


# %% errors
def grade(name, som):
    fit, order = som.quantization_error(X), som.topographic_error(X)
    print(f"{name:16} quantization {fit:.3f}   topographic {order:.0%}")
    return fit, order


radii = {"A stays at 4": 4, "B stays at 0": 0, "C 4 down to 0.5": (4, 0.5)}
by_radius = {k[0]: grade(k, net(r).fit(X)) for k, r in radii.items()}

# %% figure balancing
endings = {end: net((4, end)).fit(X) for end in range(5)}


@live(end=Slider("last radius", 4, range(5)))
def balancing(end):
    som = endings[end]
    fit, order = som.quantization_error(X), som.topographic_error(X)
    caption = f"Quantization error: {fit:.3f}. Topographic: {order:.0%}."
    return scenes.scene(scenes.mesh(som, X), caption, simulated=True)


draw(balancing)

# %% twist
wide = [net((4, 0.5), seed=seed).fit(X) for seed in range(10)]
narrow = [net((1, 0.5), seed=seed).fit(X) for seed in range(10)]
twisted = [sum(map(is_twisted, maps)) for maps in (wide, narrow)]
worst = max(narrow, key=lambda som: som.topographic_error(X))
print(f"twisted: {twisted[0]} wide, {twisted[1]} narrow")


# %% figure twisting
@live(seed=Slider("random start", 0, range(10)))
def twisting(seed):
    return compare(
        {"From radius 4": wide[seed], "From radius 1": narrow[seed]}
    )


draw(twisting)

# %% dead
corner = np.random.default_rng(0).uniform(1.2, 1.4, size=(64, 2))
alone = net(0, init=corner).fit(X)
together = net((4, 0.5), init=corner).fit(X)
dead = [np.sum(som.hits(X) == 0) for som in (alone, together)]
draw(compare({"Radius 0": alone, "From radius 4": together}))

# %% rates
decays = {"A constant": "constant", "B linear": "linear", "C 1/t": "inverse"}
by_decay = {
    k[0]: grade(k, net((4, 0.5), d).fit(X)) for k, d in decays.items()
}

# %% try
