"""How well the guilds match known ones, and how steady the count of kinds of meal is.

python benchmarks/trophic_clusters.py

The prey are ungrouped, and the truth is each species' largest guild once they are grouped. A
species that is left unassigned counts as a cluster of its own.
"""

from collections import Counter

import numpy as np

from neuralkit.clustering import adjusted_rand
from neuralkit.matrix import group_sums
from neuralkit.trophic import Survey, find_clusters, find_meals, read_survey, simulate_corumba
from neuralkit.trophic.analysis.meals import trained_map


def simulated_survey(rng):
    """Return 15 to 70 species of 3 to 8 guilds. Each has its own tastes among a guild's prey."""
    n_guilds = rng.integers(3, 9)
    guilds = np.repeat(range(n_guilds), rng.integers(2, 16, n_guilds))
    supply, likeness, meals, species = rng.lognormal(size=len(guilds)), rng.uniform(2, 15), [], []
    for number in range(rng.integers(15, 71)):
        mix = rng.dirichlet(0.4 + 4 * (np.arange(n_guilds) == rng.integers(n_guilds)))
        tastes = rng.gamma(likeness * supply / np.bincount(guilds, supply)[guilds] + 0.02)
        diet = mix[guilds] * tastes / np.bincount(guilds, tastes)[guilds]
        bites = rng.multinomial(3, diet / diet.sum(), 10 + int(rng.lognormal(3, 1)))
        meals.append(bites * rng.lognormal(size=bites.shape))
        species += [number] * len(bites)
    survey = Survey.from_arrays(np.vstack(meals), species)
    return survey.grouped(dict(zip(survey.foods, map(str, guilds), strict=True)))


def score(grouped, least=10, chosen=True):
    """Return the adjusted Rand of the clusters."""
    grouped = grouped.take(grouped.fed & chosen)
    common = [name for name, rows in grouped.by_species.items() if len(rows) >= least]
    grouped = grouped.take(np.isin(grouped.species, common))
    prey = Survey.from_arrays(grouped.prey.amounts, grouped.species, grouped.prey.foods)
    owners = np.unique(prey.species, return_inverse=True)[1]
    truth = (group_sums(grouped.proportions, owners, len(common)) @ grouped.pooling).argmax(axis=1)
    labels = find_clusters(prey, owners).labels
    return adjusted_rand(truth, np.where(labels < 0, -1 - np.arange(len(labels)), labels))


def meal_counts(survey, rng):
    """Return the kinds of meal on 20 maps, each of which meets the stomachs in another order."""
    stomachs = survey.proportions_of(survey.fed)
    maps = (trained_map(rng.permutation(stomachs), (8, 6)) for _ in range(20))
    return dict(Counter(len(find_meals(survey, som=som).kinds) for som in maps))


def mad_island(fish):
    return read_survey(
        fish / "mad_island_summer.csv",
        species="Fish Species",
        foods="Detritus:Unidentified fish larvae",
        groups=fish / "mad_island_groups.csv",
    )


def north_sea(fish):
    folder = fish / "ices_north_sea"
    return read_survey(
        folder / "PreyInformation.csv",
        predators=folder / "PredatorInformation.csv",
        stomach="tblPredatorInformationID",
        species="AphiaIDPredator",
        prey="AphiaIDPrey",
        amount="Weight",
        count="Count",
        length="Length",
        taxa=folder / "taxa.csv",
        rank="phylum",
    )


def lavaca_bay(fish):
    return read_survey(
        fish / "lavaca_bay.csv",
        species="Predator Species",
        stomach="Call #",
        prey="Prey item",
        amount="Volume (ml??)",
        group_by="Prey Item Phylum (Division)",
    )


def show(name, runs):
    print(f"{name:52} {np.mean(runs):.2f}")


if __name__ == "__main__":
    from harness import OUTSIDE_DATA

    rng, fish = np.random.default_rng(2027), OUTSIDE_DATA / "fish"
    if fish.is_dir():
        marsh = mad_island(fish)
        show("Mad Island", [score(marsh)])
        parts = [rng.random(len(marsh)) < 0.8 for _ in range(50)]
        show("Mad Island, 50 random four-fifths", [score(marsh, 8, part) for part in parts])
        show("North Sea, by phylum", [score(north_sea(fish))])
        show("Lavaca Bay, by phylum, from 3 stomachs", [score(lavaca_bay(fish), 3)])
        for name, survey in ("Mad Island", marsh), ("North Sea", north_sea(fish)):
            print(f"{name}, kinds of meal:", meal_counts(survey, np.random.default_rng(0)))
    rivers = map(simulate_corumba, range(1, 11))
    show("10 simulated Corumbá rivers", [score(s, chosen=s.periods == "river") for s in rivers])
    show("60 simulated surveys", [score(simulated_survey(rng)) for _ in range(60)])
