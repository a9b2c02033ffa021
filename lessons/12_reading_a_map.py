"""Lesson 12. Reading a map. With the prose: neuralkit lesson 12"""

# %% question
import numpy as np

from neuralkit import SOM, datasets, scenes, trophic
from neuralkit.scenes import (
    ALARM,
    INK,
    MUTED,
    Bars,
    Links,
    Pick,
    Plane,
    Points,
    Scale,
    Slider,
    Tiles,
    live,
)
from neuralkit.som import edge_lengths
from neuralkit.terminal import draw, watch

# %% figure pointing
blobs = datasets.make_blobs().X  # simulated
net = SOM((7, 7), "rectangular", random_state=0).fit(blobs)
links, units = net.lattice_.edges, net.weights_
HEIGHT = Scale.of(net.u_matrix(), "distance", "height of a unit")


@live(unit=Pick("seat", 0))
def pointing(unit):
    own = links[(links == unit).any(axis=1)]
    lengths = np.linalg.norm(units[own[:, 0]] - units[own[:, 1]], axis=1)
    marks = [
        Points(blobs, "cloud"),
        Links(units, links, MUTED),
        Links(units, own, ALARM, bold=True),
        Points(units[unit], "unit", INK),
    ]
    return scenes.scene(
        Tiles(net.lattice_, net.u_matrix(), scale=HEIGHT, title="the grid"),
        Plane(marks, title="the data space"),
        f"Its links: {lengths.round(1)}. Their mean: {lengths.mean():.1f}.",
        simulated=True,
    )


draw(pointing)

# %% hand
line = SOM.from_weights([[1], [2], [3], [9], [10]], shape=5)
print("gaps:    ", edge_lengths(line.weights_, line.lattice_))
print("U-vector:", line.u_matrix())

# %% live
clear = SOM(50, random_state=0)
watch(clear.fit_steps(blobs), title="50 units, four clusters (simulated)")

# %% clear
heights = clear.u_matrix()
high = heights > 3 * np.median(heights)
peaks = np.sum(high[1:] & ~high[:-1])
draw(scenes.u_vector(clear).titled("Clear clusters (simulated)"))


# %% figure parting
@live(noise=Slider("spread", 1, range(1, 6)))
def parting(noise):
    points = datasets.make_blobs(noise=0.3 * noise).X
    chain = SOM(50, random_state=0).fit(points)
    ridges = chain.u_matrix()
    caption = (
        f"The tallest is {ridges.max() / np.median(ridges):.1f} medians."
    )
    panels = scenes.mesh(chain, points), scenes.u_vector(chain)
    return scenes.scene(*panels, caption, simulated=True)


draw(parting)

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
scale = Scale.of(relief, "distance", "height of a unit")
draw(Tiles(som.lattice_, relief, texts=initials, scale=scale))

# %% count
found = som.clusters(X)
for number, evidence in enumerate(found.borders):
    print(f"cluster {number}, against its closest neighbour: {evidence:.1f}")
noise = SOM(random_state=0).fit(square).clusters(square)
print(f"case 2 (simulated): best evidence {noise.splits.max():.3f}")
faint = weak.clusters(overlapping)
print(f"case 3 (simulated): {faint.count} clusters")
numbers = {"texts": found.units, "regions": found.units}
draw(Tiles(som.lattice_, relief, scale=scale, **numbers))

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

# %% fish
stomachs = trophic.real_stomachs()
shares = stomachs.proportions
meals = SOM((5, 6), random_state=0).fit(shares)
homes = meals.predict(shares)

# %% figure tasting
FOODS = [
    "microcrustaceans",
    "aquatic insects",
    "land insects",
    "other aquatic inv.",
    "other land inv.",
    "fish",
    "other vertebrates",
    "algae",
    "aquatic plants",
    "land plants",
    "detritus",
]
counts = [hits or "" for hits in meals.hits(shares).ravel()]
heights_of_meals = meals.u_matrix()
RELIEF = Scale.of(heights_of_meals, "distance", "height of a unit")


@live(unit=Pick("seat", 0))
def tasting(unit):
    diet = meals.weights_[unit].round(2)
    eaters = np.unique(np.array(stomachs.species)[homes == unit])
    return (
        Tiles(meals.lattice_, heights_of_meals, texts=counts, scale=RELIEF),
        Bars(diet, FOODS, 0, axis="weight", span=(0, 1)),
        ", ".join(eaters) or "No stomach lands here.",
    )


draw(tasting)

# %% try
