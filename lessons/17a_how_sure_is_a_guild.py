"""Lesson 17a. How sure is a guild? With the prose: neuralkit lesson 17a"""

# %% question
import numpy as np

from neuralkit import SOM, scenes, trophic
from neuralkit.clustering import cut_tree, linkage
from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw, make_console, table

show = make_console().print
survey = trophic.simulate_corumba(random_state=0)
river = survey.take(survey.periods == "river")
surveys = [trophic.simulate_corumba(seed) for seed in range(1, 4)]
rivers = [each.take(each.periods == "river") for each in surveys]


def trial(name, rule):
    # Prints and returns the share of guilds that a rule recovers.
    studies = [trophic.analyse(r, epochs=14, maps=1, **rule) for r in rivers]
    runs = [study["river"] for study in studies]
    planted = trophic.published_guilds("river")
    share = np.mean(
        [s.guild == planted[s.name] for run in runs for s in run.species]
    )
    counts = [len(set(run.map.regions)) for run in runs]
    print(f"{name:22} {share:4.0%} right (simulated); regions {counts}")
    return share


# %% figure sampling
@live(
    n=Slider("stomachs", 10, [5, 10, 20, 40, 80, 160]),
    truth=Slider("true share", 0.5, [0.5, 0.6, 0.7, 0.8, 0.9]),
)
def sampling(n, truth):
    counts = np.random.default_rng(0).binomial(n, truth, size=2000)
    heights = np.bincount(counts, minlength=n + 1) / 2000
    is_called = 3 * np.arange(n + 1) >= 2 * n
    percent = (100 * heights).round(1)
    bars = Bars(percent, color=1 * is_called, axis="surveys (%)")
    called = heights[is_called].sum()
    caption = f"Called a specialist in {called:.0%} of surveys."
    return scenes.scene(bars, caption, simulated=True)


draw(sampling)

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

# %% baseline
before = trophic.analyse(river, epochs=35)["river"]
same = sum(before.baseline[s.name] == s.guild for s in before.species)
total = len(before.species)
print(f"The same call with no map: {same} of {total} (simulated)")

# %% cut
merges = linkage(before.map.som.weights_, "single")
n_groups = cut_tree(merges, height=0.2).max() + 1
print("groups at height 0.2 (simulated):", n_groups)


# %% figure cutting
@live(height=Slider("height", 0.2, np.arange(10, 61, 2) / 100))
def cutting(height):
    tree = scenes.dendrogram(merges, height=height, most=18)
    return scenes.scene(tree, simulated=True)


draw(cutting)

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

# %% try
