"""Lesson 14. Maps that grow and prune. Prose: neuralkit lesson 14"""

# %% question
import numpy as np

from neuralkit import SOM, GrowingNeuralGas, GrowingSOM, datasets, scenes
from neuralkit.som import GrowingGrid, prune, units_to_clone, with_clones
from neuralkit.terminal import draw, watch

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

# %% rules
units, sample = np.array([0.0, 4.0, 10.0]), 6.0
winner, second = np.argsort(np.abs(units - sample))[:2]
print(f"link units {winner} and {second}")

# %% gas
circles = datasets.make_circles(800, noise=0.03).X
gas = GrowingNeuralGas(max_units=60, random_state=0)
watch(gas.fit_steps(circles), title="Gas on two circles (simulated)")


# %% pieces
def pieces(points, **settings):
    gases = [
        GrowingNeuralGas(60, random_state=s, **settings) for s in range(5)
    ]
    return [each.fit(points).n_clusters_ for each in gases]


usual = pieces(circles)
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
immortal = pieces(circles, max_age=1_000_000)
print("pieces, by seed (simulated):", immortal)

# %% noise
blurred = datasets.make_circles(800, noise=0.12).X
noisy = pieces(blurred)
print("pieces, by seed (simulated):", noisy)
last = GrowingNeuralGas(60, random_state=0).fit(blurred)
draw(scenes.mesh(last, blurred).titled("Blurred (simulated)"))

# %% try
