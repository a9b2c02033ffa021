"""Lesson 17. The fish of Corumba. With the prose: neuralkit lesson 17"""

# %% question
from dataclasses import replace

import numpy as np

from neuralkit import SOM, scenes, trophic
from neuralkit.matrix import row_proportions
from neuralkit.scenes import Bars, Choice, LegendEntry, Slider, Tiles, live
from neuralkit.terminal import draw, make_console, table, watch

show = make_console().print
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
INSECTS, FISH, PLANTS = 1, 5, 9  # their columns
EATS = {
    "insectivore": "insects",
    "piscivore": "fish",
    "herbivore": "plants",
    "detritivore": "detritus",
    "generalist": "a bit of everything",
}

# %% stomach
real = trophic.real_stomachs()
volumes = real.amounts.sum(axis=1)
shares = row_proportions([[0.25, 0.05], [0.0025, 0.0005]])
print(shares.round(2))


# %% figure feeding
@live(
    appetite=Slider("size of the meal", 1, [0.01, 0.1, 0.5, 1, 2, 4]),
    detritus=Slider("detritus", 0.05, [0, 0.05, 0.1, 0.25]),
)
def feeding(appetite, detritus):
    meal = appetite * np.array([0.25, detritus])
    diet, foods = row_proportions([meal])[0], ["insects", "detritus"]
    return (
        Bars(meal, foods, [0, 1], axis="volume (ml)", span=(0, 1)),
        Bars(diet, foods, [0, 1], axis="share of the meal", span=(0, 1)),
    )


draw(feeding)

# %% simulation
survey = replace(trophic.simulate_corumba(random_state=0), foods=FOODS)
river = survey.take(survey.periods == "river")

# %% live
phases = trophic.protocol(epochs=35)
som = SOM((8, 6), init="random", phases=phases, random_state=0)
watch(som.fit_steps(river.proportions), title="River stomachs (simulated)")

# %% regions
study = trophic.analyse(survey, epochs=35, maps=1)
before, after = study["river"], study["reservoir"]
legend = [EATS[guild] for guild in survey.guilds]
trained, named = before.map.som, np.take(legend, before.map.regions)
pies = scenes.pie_plane(trained, FOODS, regions=named)
draw(scenes.scene(pies, title="The river's map", simulated=True))

# %% figure landing
# The best sampled species of each guild.
examples = [
    max(members, key=lambda each: each.stomachs).name
    for members in before.guilds.values()
]


def on_map(eaten):
    # The regions, with the number of these stomachs on each unit.
    counts = [hits or "" for hits in trained.hits(eaten).ravel()]
    key = [LegendEntry(food, n, "cell") for n, food in enumerate(legend)]
    regions = before.map.regions
    return Tiles(trained.lattice_, colors=regions, texts=counts, legend=key)


@live(name=Choice("species", examples[0], examples))
def landing(name):
    eaten = river.proportions[river.fed & (river.species == name)]
    homes = named[trained.predict(eaten)]
    inside = [round(100 * np.mean(homes == food)) for food in legend]
    bars = Bars(inside, legend, range(4), axis="stomachs (%)", span=(0, 100))
    return scenes.scene(on_map(eaten), bars, simulated=True)


draw(landing)

# %% call
stomachs = np.array([7, 3, 2])  # insects, fish, plants
largest = stomachs.max() / stomachs.sum()
print(f"{largest:.0%}")

# %% guilds
rows = [
    [food, *(len(p.guilds.get(guild, [])) for p in (before, after))]
    for guild, food in EATS.items()
]
title = "Species (simulated)"
show(table(["Eats", "River", "Reservoir"], rows, title=title))
right = sum(
    each.guild == trophic.published_guilds(period.name)[each.name]
    for period, each in study.calls
)
both = [c for c in study.changes if len(c.classified_in) == 2]

# %% dam
changed = [change for change in both if change.changed]
rows = [[c.name, *(EATS[g] for g in c.guilds.values())] for c in changed]
title = "Changes of guild (simulated)"
show(table(["Species", "River", "Reservoir"], rows, title=title))

# %% found
diets = np.array([[0.6, 0.4, 0], [0.2, 0.5, 0.3]])
apart = trophic.bray_curtis(diets, diets)[0, 1]
print(f"Bray-Curtis distance: {apart:.1f}")
clusters = study.found.clusters
rows = [[c.name, len(c.members)] for c in clusters]
title = "Guilds from mean diets (simulated)"
show(table(["Named for", "Members"], rows, title=title))

# %% meals
meals = trophic.find_meals(river, som=trained)
panels = scenes.meal_map(meals), scenes.meal_tree(meals)
draw(scenes.scene(*panels, simulated=True))

# %% twins

# %% figure mixing
pure = np.eye(len(FOODS))[[INSECTS, PLANTS]]


@live(mixed=Slider("mixed meals (%)", 0, range(0, 101, 20)))
def mixing(mixed):
    single = (100 - mixed) // 2
    eaten = np.repeat([*pure, pure.mean(axis=0)], [single, single, mixed], 0)
    diet = eaten.mean(axis=0)[[INSECTS, PLANTS]]
    foods = ["insects", "plants"]
    bars = Bars(diet, foods, [0, 2], axis="mean diet", span=(0, 1))
    return scenes.scene(on_map(eaten), bars, simulated=True)


draw(mixing)

# %% growth

# %% figure growing
COD = {"up to 15 cm": 20, "25 to 35 cm": 27, "over 50 cm": 62}
main_food = river.proportions.argmax(axis=1)
small_prey = river.proportions[main_food == INSECTS]
large_prey = river.proportions[main_food == FISH]


@live(size=Choice("length", "up to 15 cm", list(COD)))
def growing(size):
    eaten = np.vstack([large_prey[: COD[size]], small_prey[COD[size] : 100]])
    caption = f"Meals of fish: {COD[size]} of 100"
    return scenes.scene(on_map(eaten), caption, simulated=True)


draw(growing)

# %% twice
rng = np.random.default_rng(0)
first, second = rng.choice(2, size=(2, 100_000), p=[0.8, 0.2])
chance = 0.8 * 0.8 + 0.2 * 0.2
print(f"The same food twice (simulated): {np.mean(first == second):.0%}")

# %% yours

# %% try
