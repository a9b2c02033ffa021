"""Lesson 17. The fish of Corumba. With the prose: neuralkit lesson 17"""

# %% question
import numpy as np

from neuralkit import SOM, scenes, trophic
from neuralkit.clustering import cut_tree, linkage
from neuralkit.matrix import row_proportions
from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw, make_console, table, watch

show = make_console().print
EATS = {
    "insectivore": "insects",
    "piscivore": "fish",
    "herbivore": "plants",
    "detritivore": "detritus",
    "generalist": "a bit of everything",
}


def recovered(period):
    # The species that were given the guild planted for them.
    planted = trophic.published_guilds(period.name)
    return [s for s in period.species if s.guild == planted[s.name]]


def trial(name, rule):
    # Prints and returns the share of guilds that a rule recovers.
    surveys = [trophic.simulate_corumba(seed) for seed in range(1, 6)]
    rivers = [each.take(each.periods == "river") for each in surveys]
    studies = [trophic.analyse(r, epochs=14, maps=1, **rule) for r in rivers]
    runs = [study["river"] for study in studies]
    share = np.mean([len(recovered(p)) / len(p.species) for p in runs])
    counts = [len(set(p.map.regions)) for p in runs]
    print(f"{name:22} {share:4.0%} right (simulated); regions {counts}")
    return share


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
survey = trophic.simulate_corumba(random_state=0)
river = survey.take(survey.periods == "river")

# %% live
phases = trophic.protocol(epochs=35)
som = SOM((8, 6), init="random", phases=phases, random_state=0)
watch(som.fit_steps(river.proportions), title="River stomachs (simulated)")

# %% regions
study = trophic.analyse(survey, epochs=70)
before, after = study["river"], study["reservoir"]
legend = [EATS[guild] for guild in survey.guilds]
trained, named = before.map.som, np.take(legend, before.map.regions)
draw(scenes.regions(trained, named).titled("The river's map (simulated)"))
pies = scenes.pie_plane(trained, survey.foods, regions=named)
draw(scenes.scene(pies, simulated=True))

# %% call
for inside, stomachs in [(8, 10), (80, 100)]:
    low, high = trophic.wilson_interval(inside / stomachs, stomachs)
    print(f"{inside} of {stomachs}: between {low:.0%} and {high:.0%}")

# %% hauls
rng = np.random.default_rng(0)
haul = np.repeat(range(12), 10)
season = haul % 2
alarms = [0, 0]
for survey_number in range(200):
    menus = rng.dirichlet([1, 1, 1], size=12)  # one for each haul
    meals = rng.multinomial(1, menus[haul])
    for unit, hauls in enumerate([None, haul]):
        p = trophic.shift_test(meals, season, 99, survey_number, hauls)
        alarms[unit] += (p <= 0.05) / 200
print(f"False alarms by stomach (simulated): {alarms[0]:.0%}")
print(f"False alarms by haul (simulated): {alarms[1]:.0%}")

# %% guilds
rows = [
    [food, *(len(p.guilds.get(guild, [])) for p in (before, after))]
    for guild, food in EATS.items()
]
title = "Species (simulated)"
show(table(["Eats", "River", "Reservoir"], rows, title=title))
missed = [
    s for p in study.periods for s in p.species if s not in recovered(p)
]

# %% both
both = [c for c in study.changes if len(c.classified_in) == 2]
rows = [
    [food, ", ".join(c.name for c in both if c.guilds["river"] == guild)]
    for guild, food in EATS.items()
]
title = "Caught often in both periods (simulated)"
show(table(["Ate in the river", "Species"], rows, title=title))

# %% dam
changed = [change for change in both if change.changed]
rows = [[c.name, *(EATS[g] for g in c.guilds.values())] for c in changed]
title = "Changes of guild (simulated)"
show(table(["Species", "River", "Reservoir"], rows, title=title))

# %% found
clusters = study.found.clusters
rows = [[c.name, len(c.members), f"{c.stability:.2f}"] for c in clusters]
title = "Guilds found in the data (simulated)"
show(table(["Indicator foods", "Members", "Stability"], rows, title=title))

# %% baseline
calls = study.calls
same = sum(period.baseline[s.name] == s.guild for period, s in calls)
print(f"The same call with no map: {same} of {len(calls)} (simulated)")

# %% cut
merges = linkage(before.map.som.weights_, "single")
n_groups = cut_tree(merges, height=0.2).max() + 1
print("groups at height 0.2 (simulated):", n_groups)
top = scenes.dendrogram(merges, height=0.2, most=30)
draw(scenes.scene(top, simulated=True))

# %% why
sizes, quick = [], trophic.protocol(epochs=14)
for shape in [(4, 3), (8, 6), (12, 9)]:
    sized = SOM(shape, init="random", phases=quick, random_state=0)
    tree = linkage(sized.fit(river.proportions).weights_, "single")
    window = f"{tree[-4, 2]:.2f} to {tree[-3, 2]:.2f}"
    sizes.append(
        [len(tree) + 1, cut_tree(tree, height=0.2).max() + 1, window]
    )
header = ["Units", "Groups at 0.2", "Heights that give four"]
show(table(header, sizes, title="The same stomachs (simulated)"))

# %% rules
rules = {
    "A dominant food": {},
    "B single linkage, 4": {"regions": "single", "n_regions": 4},
    "C Ward, 4": {"regions": "ward", "n_regions": 4},
    "D k-means, 4": {"regions": "kmeans", "n_regions": 4},
    "E k-means, silhouette": {"regions": "kmeans"},
}
right = {name[0]: trial(name, rule) for name, rule in rules.items()}

# %% yours

# %% try
