"""Lesson 13. Semantic maps. With the prose: neuralkit lesson 13"""

# %% question
from pathlib import Path

import numpy as np

from neuralkit import SOM, datasets, scenes
from neuralkit.io import read_table
from neuralkit.terminal import draw, watch

animals = datasets.load_animals()
BIRDS = "dove hen duck goose owl hawk eagle"
MAMMALS = "fox dog wolf cat tiger lion horse zebra cow"
CONTINENTS = ["Africa", "Americas", "Asia", "Europe", "Oceania"]
names = np.array(BIRDS.split() + MAMMALS.split())


def kinship(som, X, labels):
    """Return how often two neighbours share a label, and any two rows."""
    homes = som.predict(X)
    close = som.lattice_.distances()[np.ix_(homes, homes)] < 1.1
    same, others = labels[:, None] == labels, ~np.eye(len(X), dtype=bool)
    return same[close & others].mean(), same[others].mean()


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
draw(scenes.labels(zoo, animals.X, names, regions=np.take(legend, owners)))

# %% bat
traits = ["small", "two_legs", "hair", "hunts", "flies"]
bat = np.isin(animals.columns, traits).astype(float)
print("where the bat lands:", legend[owners[zoo.predict([bat])[0]]])
its_gap = zoo.quantization_error([bat])
most = max(zoo.quantization_error([row]) for row in animals.X)
print(f"distance to the winner: bat {its_gap:.2f}, others up to {most:.2f}")

# %% countries
world = datasets.load_countries()
X, countries = world.X.copy(), np.array(world.row_names)
X[:, 1:] = np.log10(X[:, 1:])  # population and income: compare by ratio
atlas = SOM((6, 9), scaling="zscore", random_state=0).fit(X)
continent = np.unique(world.labels, return_inverse=True)[1]
tints = np.take(CONTINENTS, continent)
draw(scenes.labels(atlas, X, countries, groups=tints))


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

# %% business
path, agreement = Path("start-business.csv"), {}
if path.exists():
    survey = read_table(path)
    B = survey.matrix(survey.select("procedures_man:paid_in_min"))
    economies = SOM((15, 15), scaling="zscore", random_state=0).fit(B)
    for column in ("facility_group", "income_group"):
        groups = np.array(survey.text(column))
        near, anywhere = agreement[column] = kinship(economies, B, groups)
        print(f"{column:15} neighbours {near:.0%}, any two {anywhere:.0%}")
    codes, ease = survey.text("country_code"), survey.text("facility_group")
    draw(scenes.labels(economies, B, codes, groups=ease))
else:
    print(f"There is no {path} in this folder, so this map is skipped.")

# %% try
