"""Lesson 12. Reading a map. With the prose: neuralkit lesson 12"""

# %% question
import numpy as np

from neuralkit import SOM, datasets, scenes
from neuralkit.projection import PCA, CurvilinearComponents, trustworthiness
from neuralkit.som import edge_lengths, lower_peak
from neuralkit.terminal import draw, watch


def draw_layouts(layouts, ring):
    """Draw some named layouts side by side, with a colour for each ring."""
    planes = [
        scenes.Plane([scenes.Points(Y, color=ring)], title=name)
        for name, Y in layouts.items()
    ]
    draw(scenes.scene(*planes, simulated=True))


# %% hand
line = SOM.from_weights([[1], [2], [3], [9], [10]], shape=5)
print("gaps:    ", edge_lengths(line.weights_, line.lattice_))
print("U-vector:", line.u_matrix())

# %% live
blobs = datasets.make_blobs().X
clear = SOM(50, random_state=0)
watch(clear.fit_steps(blobs), title="50 units, four clusters (simulated)")

# %% clear
heights = clear.u_matrix()
high = heights > 3 * np.median(heights)
peaks = np.sum(high[1:] & ~high[:-1])
draw(scenes.u_vector(clear).titled("Clear clusters (simulated)"))

# %% none
square = datasets.make_uniform(400).X
none = SOM(50, random_state=0).fit(square)
flat = none.u_matrix()
draw(scenes.u_vector(none).titled("No clusters (simulated)"))

# %% weak
weak_blobs = datasets.make_weak_blobs()
overlapping = weak_blobs.X
weak = SOM(15, random_state=0).fit(overlapping)
weighted = weak.hit_weighted_u_matrix(overlapping)
print("hits:", *weak.hits(overlapping))
ridges = scenes.u_vector(weak, overlapping)
draw(ridges.titled("Weak clusters (simulated)"))

# %% matrix
penguins = datasets.load_penguins()
X, species = penguins.X, penguins.labels
som = SOM((7, 10), scaling="zscore", random_state=0).fit(X)
initials = [name[0] if name else "" for name in som.unit_labels(X, species)]
relief = som.u_matrix()
scale = scenes.Scale.of(relief, "distance", "height of a unit")
draw(scenes.Tiles(som.lattice_, relief, texts=initials, scale=scale))

# %% neck
crossed = np.array([9, 16, 1, 25, 12])
print("links across:", crossed)
print("lower peak:  ", lower_peak(crossed))

# %% count
found = som.clusters(X)
print(f"penguins: evidence for each border {found.borders.round(1)}")
noise = SOM(random_state=0).fit(square).clusters(square)
print(f"case 2 (simulated): best evidence {noise.splits.max():.3f}")
faint = weak.clusters(overlapping)
print(f"case 3 (simulated): {faint.count} clusters")
numbers = {"texts": found.units, "regions": found.units}
draw(scenes.Tiles(som.lattice_, relief, scale=scale, **numbers))

# %% planes
names = ["bill length", "bill depth", "flipper", "mass"]
planes = som.component_planes()
correlation = np.corrcoef(planes.reshape(4, -1))
draw(scenes.component_planes(som, names))

# %% grams
purity = {}
for scaling in ("zscore", None):
    each = SOM((7, 10), scaling=scaling, random_state=0).fit(X)
    named = each.unit_labels(X, species)[each.predict(X)]
    purity[scaling] = np.mean(named == species)
    print(f"scaling={scaling}: {purity[scaling]:.0%}")

# %% shadow
rings = datasets.make_rings(400)
shadow = PCA().fit_transform(rings.X)
draw_layouts({"PCA": shadow}, rings.labels)

# %% trust
trust = {"PCA": trustworthiness(rings.X, shadow, 10)}
print(f"trustworthiness: {trust['PCA']:.3f}")

# %% rivals
grid = SOM((12, 12), random_state=0).fit(rings.X)
layouts = {
    "PCA": shadow,
    "CCA": CurvilinearComponents(random_state=0).fit_transform(rings.X),
    "SOM": grid.lattice_.positions[grid.predict(rings.X)],
}
for name, Y in layouts.items():
    trust[name] = trustworthiness(rings.X, Y, 10)
    print(f"{name} {trust[name]:.3f}")

# %% pictures
draw_layouts(layouts, rings.labels)

# %% try
