"""The finale: your map sorts the fish

For after lesson 17. Your som.py, which rests on your kmeans.py, now does the
work of the dissertation. Use NumPy and mykit alone.

    neuralkit check fish    which milestone you are at, and what is wrong
    neuralkit hint fish     a nudge for that milestone
    neuralkit run fish      sort the fish of Corumbá (simulated stomachs)

For a survey of your own, name its columns as for `neuralkit trophic`:

    neuralkit run fish survey.csv --species species --foods algae:fish

amounts is (stomachs, foods), and no stomach is empty. species is an array with
a name for each stomach. food_guilds is an array with a guild's name for each
food, and several foods may have the same.

1. shares(amounts) returns each stomach's foods as proportions of that stomach.

2. regions(weights, food_guilds) returns (rows, columns) names: for each unit
   of a map, the guild whose foods together weigh most in it.

3. guilds(weights, amounts, species, food_guilds) returns a dict with a guild
   for each species. Each stomach lands in its winner's region. A species takes
   the guild that holds two thirds or more of its stomachs. If none does, it is
   a generalist, and gets None.

4. train(amounts, rng) trains your map on the stomachs, and hands out its
   steps. Choose the grid and the epochs, so that the guilds come out right.
"""

import numpy as np

# So that Python finds mykit, run this file with: neuralkit run fish
from mykit import som

# BEGIN SOLUTION


def shares(amounts):
    return amounts / amounts.sum(axis=1, keepdims=True)


def regions(weights, food_guilds):
    names = np.unique(food_guilds)
    totals = [weights[:, :, food_guilds == name].sum(axis=2) for name in names]
    return names[np.argmax(totals, axis=0)]


def guilds(weights, amounts, species, food_guilds):
    named = regions(weights, food_guilds)
    landed = np.array([named[tuple(som.winner(weights, row))] for row in shares(amounts)])
    found = {}
    for name in np.unique(species):
        own = landed[species == name]
        places, counts = np.unique(own, return_counts=True)
        found[name] = places[counts.argmax()] if 3 * counts.max() >= 2 * len(own) else None
    return found


def train(amounts, rng):
    yield from som.train(shares(amounts), (8, 6), 12, rng)


# END SOLUTION

if __name__ == "__main__":
    import argparse

    from neuralkit import trophic
    from neuralkit.som import Lattice
    from neuralkit.terminal import category_map, make_console, table, watch

    parser = argparse.ArgumentParser("neuralkit run fish")
    parser.add_argument("path", nargs="?")
    for option in "species foods stomach prey amount groups period ignore keep sheet".split():
        parser.add_argument(f"--{option}")
    asked = {name: value for name, value in vars(parser.parse_args()).items() if value}
    try:
        survey = trophic.read_survey(**asked) if "path" in asked else trophic.simulate_corumba()
    except (ValueError, OSError) as problem:
        raise SystemExit(problem) from None
    title = _("Corumbá (simulated stomachs)") if survey.simulated else survey.name
    survey = survey.take(survey.amounts.any(axis=1) & ~survey.unweighed)
    foods, show = np.array(survey.food_guilds), make_console().print
    words = {
        "insectivore": _("insectivore"),
        "piscivore": _("piscivore"),
        "herbivore": _("herbivore"),
        "detritivore": _("detritivore"),
        "river": _("river"),
        "reservoir": _("reservoir"),
        "all": _("Guild"),
        None: _("generalist"),
    }

    # A thousand stomachs are enough to shape the map. Then all of them are sorted.
    rng = np.random.default_rng(0)
    some = rng.permutation(survey.amounts)[:1000]
    last = watch(train(some, rng), kind="som", X=shares(some), title=title)
    weights = np.array(last["weights"])
    names, areas = np.unique(np.ravel(regions(weights, foods)), return_inverse=True)
    legend = [words.get(name, name) for name in names]
    show(category_map(Lattice.grid(weights.shape[:2]), areas, legend, height=12))

    found = {}
    for period in survey.period_names:
        part = survey.take(survey.periods == period)
        for name, guild in guilds(weights, part.amounts, part.species, foods).items():
            if np.sum(part.species == name) >= 10:
                found[name, period] = words.get(guild, guild)
    rows = [
        [name, *(found.get((name, period), "-") for period in survey.period_names)]
        for name in sorted({name for name, period in found})
    ]
    periods = [words.get(period, period) for period in survey.period_names]
    show(table([_("Species"), *periods], rows, title=title))
    print(_("A species needs 10 stomachs with food to be given a guild."))
    for period in survey.period_names if survey.simulated else []:
        planted = trophic.published_guilds(period)
        right = sum(
            found.get((name, period)) == words.get(guild, words[None])
            for name, guild in planted.items()
        )
        print(_(f"{words[period]}: your map found {right} of the {len(planted)} planted guilds."))

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def some_stomachs(rng):
    """Return volumes of very unlike sizes, and counts."""
    volumes = rng.uniform(0.1, 3, (6, 4)) * rng.choice([0.01, 1, 50], (6, 1))
    return volumes, rng.integers(1, 9, (5, 3))


def try_shares(kit, *tables):
    return [kit.decimals("shares(...)", kit.call("shares", amounts)) for amounts in tables]


def judge_shares(seen, *tables):
    for found, amounts in zip(seen, tables, strict=True):
        if np.shape(found) != amounts.shape or not np.allclose(np.sum(found, axis=1), 1):
            return _("Each stomach's shares should add up to 1. Along which axis do you add?")
        if not np.allclose(found * amounts.sum(axis=1, keepdims=True), amounts):
            return _("The shares add up to 1, but are not in proportion to the amounts.")
    return None


def a_map_of_diets(rng):
    """Return a map in which some units' largest food is not of their largest guild."""
    weights = rng.dirichlet([1] * 5, (4, 6))
    weights[0, 0], weights[3, 1] = [0.25, 0.4, 0.25, 0.05, 0.05], [0.02, 0.4, 0.03, 0.3, 0.25]
    return weights, ["plants", "fish", "plants", "insects", "insects"]


def try_regions(kit, weights, food_guilds):
    return kit.call("regions", weights, np.array(food_guilds))


def judge_regions(seen, weights, food_guilds):
    foods, names = np.array(food_guilds), np.unique(food_guilds)
    if np.shape(seen) != (4, 6) or not set(np.ravel(seen)) <= set(names):
        return _("A map of (4, 6) needs (4, 6) guild names. Are yours numbers, or cut short?")
    if np.array_equal(seen, foods[weights.argmax(axis=2)]):
        return _(
            "A unit with 40% fish, 25% algae and 25% leaves is named for the fish. Do foods of "
            "one guild count together?"
        )
    if not np.array_equal(seen, names[(weights @ (foods[:, None] == names)).argmax(axis=2)]):
        return _(
            "Some units have the wrong name. Do you add each guild's foods, and take the most?"
        )
    return None


def a_small_catch(rng):
    """Return stomachs of one food each, and a map whose far unit draws any raw large amount."""
    meals = {"A": [0] * 5, "B": [1, 1, 1, 1, 2, 2], "C": [0, 0, 0, 2, 2], "D": [2, 2, 2, 0]}
    order = rng.permutation(20)
    species = np.repeat(list(meals), [5, 6, 5, 4])[order]
    amounts = 0.001 * np.eye(3)[np.concatenate(list(meals.values()))[order]]
    weights = np.array([[[1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0.4, 0.3, 0.3], [0, 1, 0], [0, 0, 1]]])
    return (
        weights,
        amounts,
        species.tolist(),
        rng.permutation(["fish", "insects", "plants"]).tolist(),
    )


def try_guilds(kit, weights, amounts, species, food_guilds):
    return kit.call("guilds", weights, amounts, np.array(species), np.array(food_guilds))


def judge_guilds(seen, weights, amounts, species, food_guilds):
    if not isinstance(seen, dict) or set(seen) != set(species):
        return _("A dict is wanted, with every species as a key, the generalists too.")
    first, second, third = food_guilds
    if set(seen.values()) == {first}:
        return _("Every stomach landed on one unit. Does the map meet amounts, or shares?")
    if seen["A"] != first or seen["D"] != third:
        return _(
            "A species with most of its stomachs in one region does not get that guild. Do you "
            "count among its own stomachs alone?"
        )
    if seen["B"] != second:
        return _("A species with 4 of its 6 stomachs in one region was left out. Is 2/3 enough?")
    if seen["C"] is not None:
        return _("A species with only 3 of its 5 stomachs in one region should get None.")
    return None


def a_survey(rng):
    """Return simulated stomachs of three specialists and a generalist, of very unlike sizes."""
    staples = np.concatenate([rng.choice([0, 1], 30), [2] * 30, [3] * 30, [0, 2, 3] * 10])
    amounts = (np.eye(4)[staples] + rng.uniform(0, 0.15, (120, 4))) * 10 ** rng.uniform(1, 3)
    amounts[60:90] /= 5000
    return amounts, int(rng.integers(1000))


def try_survey(kit, amounts, seed):
    last = kit.steps("train", amounts, np.random.default_rng(seed), keys=["weights"])[-1]
    species, foods = np.repeat(list("ABCD"), 30), np.array(["plants", "plants", "fish", "insects"])
    return last["weights"], kit.call("guilds", np.array(last["weights"]), amounts, species, foods)


def judge_survey(seen, amounts, seed):
    weights, found = seen
    if np.max(weights) > 2:
        return _("The map's weights are far above 1. Was it trained on amounts, or on shares?")
    if found != {"A": "plants", "B": "fish", "C": "insects", "D": None}:
        return _(
            "Three specialists and a generalist came out as {found}. Has the map enough units "
            "for every diet, and enough epochs to spread?"
        ).format(found=list(found.values()))
    return None


exercise = project(
    Milestone(
        "A big meal counts as much as a small one",
        "shares",
        some_stomachs,
        try_shares,
        judge_shares,
        hints=[
            "Divide each row by its own total.",
            "amounts.sum(axis=1, keepdims=True) is a column of totals, which divides row by row.",
        ],
    ),
    Milestone(
        "The map gets its regions",
        "regions",
        a_map_of_diets,
        try_regions,
        judge_regions,
        hints=[
            "A unit's weights are a diet. food_guilds == name picks out one guild's foods.",
            "For each of names = np.unique(food_guilds), add those foods along axis 2. "
            "names[np.argmax(totals, axis=0)] then names every unit.",
        ],
    ),
    Milestone(
        "Each species gets its guild",
        "guilds",
        a_small_catch,
        try_guilds,
        judge_guilds,
        hints=[
            "For each row of shares(amounts), som.winner gives a place, and that has a region.",
            "np.unique(..., return_counts=True) counts one species' regions. Compare whole "
            "numbers: 3 * count >= 2 * stomachs.",
        ],
    ),
    Milestone(
        "Your map finds the guilds of a survey",
        "train",
        a_survey,
        try_survey,
        judge_survey,
        hints=[
            "Your som.train does the work. yield from passes all its steps on.",
            "Give it shares(amounts), a grid such as (8, 6), and a dozen epochs.",
        ],
    ),
    in_place={},
)
