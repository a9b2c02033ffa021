"""Lesson 13. Semantic maps. With the prose: neuralkit lesson 13"""

# %% question
from dataclasses import replace

import numpy as np

from neuralkit import SOM, datasets, scenes
from neuralkit.matrix import pairwise_distances
from neuralkit.scenes import Bars, Grid, Pick, Pixels, Scale, live
from neuralkit.terminal import draw, watch

animals = datasets.load_animals()
BIRDS = "dove hen duck goose owl hawk eagle"
MAMMALS = "fox dog wolf cat tiger lion horse zebra cow"
BODY = "small,medium,big,two legs,four legs,hair,hooves,mane,feathers"
HABITS = "hunts,runs,flies,swims"
CONTINENTS = ["Africa", "Americas", "Asia", "Europe", "Oceania"]
names = np.array(BIRDS.split() + MAMMALS.split())


def kinship(som, X, labels):
    # How often two neighbours share a label, and how often any two rows do.
    homes = som.predict(X)
    close = som.lattice_.distances()[np.ix_(homes, homes)] < 1.1
    same, others = labels[:, None] == labels, ~np.eye(len(X), dtype=bool)
    return same[close & others].mean(), same[others].mean()


def checklist(row):
    # One animal's 13 answers, as a column of cells.
    traits = BODY.split(",") + HABITS.split(",")
    scale = Scale("heat", 0, 1, ends=("no", "yes"))
    words = np.where(row, "yes", "no")[:, None].tolist()
    return Grid(row[:, None], traits, [""], texts=words, scale=scale)


# %% figure inventing
@live(row=Pixels("your animal", animals.X[0]))
def inventing(row):
    differ = pairwise_distances(row[None], animals.X, "sqeuclidean")[0]
    near = np.argsort(differ, kind="stable")[:8]
    bars = Bars(differ[near], names[near], 0, span=(0, 8))
    caption = f"Most like it: {names[near[0]]}"
    return checklist(row), bars.titled("Answers that differ"), caption


draw(inventing)

# %% hand
fox, wolf, cow = animals.X[[7, 9, 15]].astype(int)
print("fox to wolf:", np.sum((fox - wolf) ** 2))
print("fox to cow: ", np.sum((fox - cow) ** 2))

# %% live
zoo = SOM((6, 6), "rectangular", random_state=0)
watch(zoo.fit_steps(animals.X), title="Sixteen animals, no names")

# %% names
homes = zoo.predict(animals.X)
draw(scenes.labels(zoo, animals.X, names))

# %% territories
kind = np.unique(animals.labels, return_inverse=True)[1]
owners = zoo.unit_labels(animals.X, kind, "nearest")
legend = ["birds", "hunters", "grazers"]
realms = np.take(legend, owners)
territories = scenes.labels(zoo, animals.X, names, regions=realms)
draw(territories)

# %% bat
traits = ["small", "two_legs", "hair", "hunts", "flies"]
bat = np.isin(animals.columns, traits).astype(float)
print("where the bat lands:", legend[owners[zoo.predict([bat])[0]]])
its_gap = zoo.quantization_error([bat])
most = max(zoo.quantization_error([row]) for row in animals.X)
print(f"distance to the winner: bat {its_gap:.2f}, others up to {most:.2f}")


# %% figure landing
@live(row=Pixels("your animal", bat))
def landing(row):
    home, gap = zoo.predict([row])[0], zoo.quantization_error([row])
    texts, colors = list(territories.texts), territories.colors.copy()
    texts[home], colors[home] = "YOURS", scenes.ALARM
    tiles = replace(territories, texts=texts, colors=colors, tallies=())
    caption = f"Territory: {realms[home]}. Distance to the winner: {gap:.2f}"
    return scenes.scene(checklist(row), tiles, caption, widths=(3, 5))


draw(landing)

# %% countries
world = datasets.load_countries()
X, countries = world.X.copy(), np.array(world.row_names)
X[:, 1:] = np.log10(X[:, 1:])  # population and income: compare by ratio
atlas = SOM((6, 9), scaling="zscore", random_state=0).fit(X)
continent = np.unique(world.labels, return_inverse=True)[1]
tints = np.take(CONTINENTS, continent)
draw(scenes.labels(atlas, X, countries, groups=tints))


# %% figure visiting
addresses = atlas.predict(X)
named = scenes.labels(atlas, X, countries, groups=tints)
continents = replace(named, texts=(), tallies=())


@live(unit=Pick("unit", addresses[countries == "Brazil"][0]))
def visiting(unit):
    return continents, ", ".join(countries[addresses == unit]) or "No country"


draw(visiting)


# %% company
def company(som, X):
    homes = som.predict(X)
    for name in ("Brazil", "Norway"):
        alike = countries[homes == homes[countries == name]]
        print(f"{name}:", ", ".join(alike[alike != name][:4]))


company(atlas, X)
close, chance = kinship(atlas, X, continent)
draw(scenes.component_planes(atlas, ["life", "log people", "log income"]))

# %% raw
crude = SOM((6, 9), random_state=0).fit(world.X)
company(crude, world.X)
crude_close = kinship(crude, world.X, continent)[0]

# %% try
