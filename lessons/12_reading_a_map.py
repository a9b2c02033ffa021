"""Lesson 12. Reading a map. With the prose: neuralkit lesson 12"""

# %% question
import numpy as np
from matplotlib import pyplot
from rich.columns import Columns

from neuralkit import SOM, datasets, plots
from neuralkit.projection import PCA, CurvilinearComponents, trustworthiness
from neuralkit.som import edge_lengths, lower_peak
from neuralkit.terminal import Canvas, Plot, make_console, value_map, watch

show = make_console().print


def skyline(heights, step=1.0):
    """Print a bar per unit, in multiples of the median height."""
    relative = heights / np.median(heights)
    width = 60 // len(heights)
    print("U-vector, in multiples of its median (simulated)")
    for level in np.arange(round(relative.max() / step), 0, -1) * step:
        bars = [" #"[int(h >= level - step / 2)] * width for h in relative]
        print(f"{level:4.1f} |" + "".join(bars))


def draw_layouts(layouts, ring):
    """Draw some named layouts side by side, with a mark for each ring."""
    canvas, count = Canvas(26 * len(layouts), 12), len(layouts)
    axes = pyplot.figure(figsize=(3.4 * count, 3.5)).subplots(1, count)
    places = zip(canvas.columns(*[1] * count), np.ravel(axes), strict=True)
    for (name, Y), (window, ax) in zip(layouts.items(), places, strict=True):
        title, marks = f"{name} (simulated)", np.where(ring, "x", "o")
        inks = np.where(ring, 0xE69F00, 0x56B4E9)
        Plot(window.titled(title), Y).mark(Y, marks, inks)
        ax.scatter(*Y.T, c=np.take(plots.palette(2), ring), s=12)
        ax.set(title=title, aspect="equal")
        ax.axis("off")
    show(canvas)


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
skyline(heights)
high = heights > 3 * np.median(heights)
peaks = np.sum(high[1:] & ~high[:-1])
plots.set_title(plots.plot_u_vector(clear), "Clear clusters (simulated)")

# %% none
square = datasets.make_uniform(400).X
flat = SOM(50, random_state=0).fit(square).u_matrix()
skyline(flat, step=0.2)

# %% weak
weak_blobs = datasets.make_weak_blobs()
overlapping = weak_blobs.X
weak = SOM(15, random_state=0).fit(overlapping)
weighted = weak.hit_weighted_u_matrix(overlapping)
skyline(weighted, step=0.2)
print("hits  " + "".join(f"{hits:<4}" for hits in weak.hits(overlapping)))
ax = plots.plot_u_vector(weak, overlapping)
plots.mark_simulated(ax, "Weak clusters (simulated)")

# %% matrix
penguins = datasets.load_penguins()
X, species = penguins.X, penguins.labels
som = SOM((7, 10), scaling="zscore", random_state=0).fit(X)
initials = [name and name[0] for name in som.unit_labels(X, species)]
show(value_map(som.lattice_, som.u_matrix(), labels=initials, height=13))
plots.plot_u_matrix(som)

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
numbers = [str(number) for number in found.units]
show(value_map(som.lattice_, som.u_matrix(), labels=numbers, height=13))
plots.plot_u_matrix(som, regions=found.units)

# %% planes
names = ["bill length", "bill depth", "flipper", "mass"]
planes = som.component_planes()
pictures = [value_map(som.lattice_, p, width=24) for p in planes[1:]]
print(*[f"{name:24}" for name in names[1:]])
show(Columns(pictures, width=24))
correlation = np.corrcoef(planes.reshape(4, -1))
plots.plot_component_planes(som, names)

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
pyplot.show()
