"""A lake that nobody has studied

For after lesson 17. It rests on your som.py and kmeans.py. Use NumPy and mykit
alone. The survey is simulated, and its secrets are drawn from the name that you
give the lake, so choose one that nobody else would.

    neuralkit run lake      map the lake, and draw all that your code can show
    neuralkit check lake    which milestone you are at, and what is wrong
    neuralkit hint lake     a nudge for that milestone

Twelve species live there, called A to L, and you are given no guilds. Of each,
140 fish were measured and tagged. Their stomachs were flushed, and they were
let go. A few days later they were caught and flushed again.

First set lake_name. Then take turns: write a function, run the file, read the
new figures, and put what you found in place of a ... in the file. When all is
right, the check tells you the truth.

1. units(weights, stomachs) returns the number of each stomach's winning unit:
   row × columns + column. weights is (rows, columns, foods). stomachs is
   (n, foods), and holds proportions already.

2. kinds(stomachs, units, k) returns a kind of meal for each stomach, from 0 to
   k - 1, by Ward's linkage. Start with a group for each unit that holds any
   stomachs. Join the two groups that cost least to join, and go on until k are
   left. If they hold m and n stomachs, whose two means are a distance d apart,
   the cost is d² × m × n / (m + n).

3. How many kinds of meal are eaten in your lake? Set meals.

4. Two species have the same mean diet. One mixes two foods in every meal, and
   the other alternates between them. Set mixes and alternates.

5. turning_point(lengths, eats) returns the length that best divides some fish
   into the shorter ones and the rest. eats is True for each stomach of one kind
   of meal. The best cut leaves the two sides that would cost most to join: the
   cost is Ward's again, and d is the difference between their shares of True.

6. Which species changes its food as it grows? At what length, to within 5 cm?
   Set grows and at_length.

7. loyalty(first, second) takes the kinds of the first and the second meal of
   some fish. It returns the share of the fish that had the same kind twice,
   less the share that chance would give. That is the sum, over the kinds, of a
   kind's share of the first meals × its share of the second.

8. Which species is really two kinds of feeder, whose fish keep to different
   foods whatever their size? Set two_feeders.

In a terminal, the same steps run on a real survey. Give `neuralkit run lake`
the setup.toml that `neuralkit trophic` wrote for it. The manual's page for
students says where to get one.
"""

import numpy as np

# So that Python finds mykit, run this file with: neuralkit run lake
from mykit import kmeans, som

# Any name, in quotes. Another name is another lake.
lake_name = "Lagoa Azul"  # SOLUTION

# Your findings. A species is a letter in quotes, and a length is in cm.
meals = 7  # SOLUTION
mixes = "C"  # SOLUTION
alternates = "G"  # SOLUTION
grows = "K"  # SOLUTION
at_length = 38  # SOLUTION
two_feeders = "D"  # SOLUTION

# BEGIN SOLUTION


def units(weights, stomachs):
    return kmeans.distances(stomachs, weights.reshape(-1, weights.shape[2])).argmin(axis=1)


def kinds(stomachs, units, k):
    groups = np.unique(units, return_inverse=True)[1]
    while groups.max() + 1 > k:
        sizes = np.bincount(groups)
        means = np.array([stomachs[groups == g].mean(axis=0) for g in range(len(sizes))])
        costs = kmeans.distances(means, means) ** 2
        costs = costs * sizes[:, None] * sizes / (sizes[:, None] + sizes)
        np.fill_diagonal(costs, np.inf)
        one, other = divmod(costs.argmin(), len(sizes))
        groups = np.unique(np.where(groups == other, one, groups), return_inverse=True)[1]
    return groups


def turning_point(lengths, eats):
    def cost(cut):
        below, above = eats[lengths < cut], eats[lengths >= cut]
        return (above.mean() - below.mean()) ** 2 * len(below) * len(above) / len(eats)

    return max(np.unique(lengths)[1:], key=cost)


def loyalty(first, second):
    chance = sum(np.mean(first == kind) * np.mean(second == kind) for kind in np.unique(first))
    return np.mean(first == second) - chance


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.course.fieldwork import explore

    # A thousand stomachs are enough to shape the map. Try other grids.
    def train(stomachs):
        rng = np.random.default_rng(0)
        return som.train(rng.permutation(stomachs)[:1000], (6, 8), 12, rng)

    explore(train, globals())

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def a_map(rng):
    return rng.dirichlet([1] * 5, (3, 7)), rng.dirichlet([1] * 5, 30)


def try_units(kit, weights, stomachs):
    return kit.call("units", weights, stomachs)


def judge_units(seen, weights, stomachs):
    gaps = np.linalg.norm(stomachs[:, None] - weights.reshape(21, 5), axis=2)
    if np.shape(seen) == (30, 2):
        return _("Those are places. Turn each (row, column) into one number.")
    if np.shape(seen) != (30,):
        return _("One number is wanted for each stomach. Along which axis do you find the least?")
    if np.array_equal(seen, gaps.argmin(axis=1)):
        return None
    rows, columns = np.divmod(gaps.argmin(axis=1), 7)
    if any(np.array_equal(seen, slip) for slip in (rows * 3 + columns, columns * 3 + rows)):
        return _("The units are right, but not their numbers. How many units does one row hold?")
    return _("Those are not always the nearest units. som.winner finds one stomach's.")


def stomachs_on_units(rng):
    """Return stomachs on units that hold very unlike numbers of them. Other units hold none."""
    units = np.repeat(rng.permutation(30)[:16], [1, 1, 2, 3, 5, 9, 17, 30] * 2)
    units = rng.permutation(units)
    return 0.9 * rng.dirichlet([1] * 3, 30)[units] + 0.1 * rng.dirichlet([1] * 3, 136), units


def try_kinds(kit, stomachs, units):
    return [kit.call("kinds", stomachs, units, k) for k in range(2, 8)]


def partners(labels):
    return np.equal.outer(labels, labels)


def joined(stomachs, units, cost):
    """Return which stomachs share a group, when 2 to 7 groups are left."""
    groups, stages = np.array(units), [partners(units)]
    while len(names := np.unique(groups)) > 2:
        sizes = np.array([np.sum(groups == name) for name in names])
        means = np.array([stomachs[groups == name].mean(axis=0) for name in names])
        costs = cost(np.linalg.norm(means[:, None] - means, axis=2), sizes[:, None], sizes)
        np.fill_diagonal(costs, np.inf)
        one, other = names[list(divmod(costs.argmin(), len(names)))]
        groups[groups == other] = one
        stages.insert(0, partners(groups))
    return stages[:6]


def judge_kinds(seen, stomachs, units):
    if any(np.shape(found) != units.shape for found in seen):
        return _("A kind is wanted for each stomach. Is yours for each unit?")
    for k, found in enumerate(seen, 2):
        if len(set(found)) != k:
            told = _("Asked for {k} kinds, it gave {count}. When does your loop stop?")
            return told.format(k=k, count=len(set(found)))
        if set(found) != set(range(k)):
            return _("Number the kinds from 0 to k - 1, as np.unique's return_inverse does.")
    stages = [partners(found) for found in seen]
    if np.array_equal(stages, joined(stomachs, units, lambda d, m, n: d**2 * m * n / (m + n))):
        return None
    if np.array_equal(stages, joined(stomachs, units, lambda d, m, n: d)):
        return _(
            "You join the nearest means, however many stomachs they stand for. What became of "
            "m × n / (m + n)?"
        )
    if np.array_equal(stages, joined(stomachs, units, lambda d, m, n: d * m * n / (m + n))):
        return _("The sizes count, but the distance is not squared.")
    return _(
        "Those are not Ward's groups. After each join, do you work out the new group's size and "
        "mean from all of its stomachs?"
    )


def some_fish(rng):
    """Return fish in no order, whose food changes well off the middle. The longest is a freak."""
    lengths = rng.integers(10, 60, 90).astype(float)
    eats = rng.uniform(size=90) < np.where(lengths < 22, 0.25, 0.75)
    lengths[0], eats[0] = 75, False
    return lengths, eats


def try_turning_point(kit, lengths, eats):
    return [kit.call("turning_point", lengths, each) for each in (eats, ~eats)]


def judge_turning_point(seen, lengths, eats):
    if np.shape(seen) != (2,):
        return _("One length is wanted.")
    cuts = np.unique(lengths)[1:]
    gaps = np.array([eats[lengths >= cut].mean() - eats[lengths < cut].mean() for cut in cuts])
    sizes = np.array([np.sum(lengths < cut) * np.sum(lengths >= cut) for cut in cuts])
    costs = gaps**2 * sizes

    def is_best(length, scores):
        best = cuts[np.isclose(scores, scores.max())]
        return any(lengths[lengths < cut].max() <= length <= cut for cut in best)

    if all(is_best(length, costs) for length in seen):
        return None
    if is_best(seen[0], gaps * sizes):
        return _("The sizes count, but the distance is not squared.")
    if is_best(seen[0], gaps**2):
        return _("You take the largest difference, even if a few fish make it. Do m and n count?")
    if is_best(seen[0], -costs):
        return _("That cut leaves the two sides most alike. Take the highest cost, not the lowest.")
    return _(
        "That is not the best cut. Do you return a length, and not its place in a list? Does "
        "every cut that you try leave a fish on both sides?"
    )


def two_meals(rng):
    first = rng.choice([0, 2, 5], 60, p=[0.6, 0.3, 0.1])
    return first, np.where(rng.uniform(size=60) < 0.6, first, rng.choice([0, 2, 3], 60))


def try_loyalty(kit, first, second):
    return kit.call("loyalty", first, second)


def judge_loyalty(seen, first, second):
    if np.shape(seen) != ():
        return _("One number is wanted, for all of these fish together.")
    same = np.mean(first == second)
    if np.isclose(seen, same - np.mean(first[:, None] == second)):
        return None
    if np.isclose(seen, same):
        return _(
            "That is the share with the same kind twice. A species with only one kind of meal "
            "would score 1, though its fish are all alike. Take chance away."
        )
    if abs(seen) > 1:
        return _("A share is at most 1. Do you count fish, where you should take a mean?")
    return _(
        "Chance is not right. Do you multiply each kind's share of the first meals by its share "
        "of the second, for every kind that occurs?"
    )


def nothing(rng):
    return ()


def written(kit, *names):
    """Return the values of some variables, with None for each that is not filled in."""
    values = {name: kit.names.get(name) for name in ("lake_name", *names)}
    return {name: None if value is ... else value for name, value in values.items()}


def slip_in_writing(seen):
    for name, value in seen.items():
        if value is None and name == "lake_name":
            return _("Give your lake a name, in quotes, as lake_name.")
        if value is None:
            return _("{name} is still blank. Run the file, and read its figures.").format(name=name)
        if name in ("meals", "at_length"):
            if not isinstance(value, int | float):
                return _("{name} should be one number, with no quotes.").format(name=name)
        elif not isinstance(value, str) or not value.strip():
            return _("{name} should be text in quotes.").format(name=name)
        elif name != "lake_name" and letter(value) not in set("ABCDEFGHIJKL"):
            return _("{name} should be a species: one letter from A to L.").format(name=name)
    return None


def letter(species):
    return species.strip().upper()


def truth(seen):
    from neuralkit.course.lake import secrets

    return secrets(seen["lake_name"])


def try_meals(kit):
    return written(kit, "meals")


def judge_meals(seen):
    if slip := slip_in_writing(seen):
        return slip
    count = len(truth(seen).meals)
    if seen["meals"] == sum(len(meal) == 1 for meal in truth(seen).meals):
        return _(
            "That is the number of main foods, which the mean diets show too. Is a meal of two "
            "foods together the same as a meal of either?"
        )
    if seen["meals"] < count:
        return _(
            "There are more. Does one of your kinds cover units with quite different diets? A "
            "rare kind may need a larger map."
        )
    if seen["meals"] != count:
        return _(
            "There are fewer. Do two of your kinds have the same main foods, and differ only in "
            "their proportions or their side dishes?"
        )
    return None


def try_twins(kit):
    return written(kit, "mixes", "alternates")


def judge_twins(seen):
    if slip := slip_in_writing(seen):
        return slip
    hidden, mixes, alternates = truth(seen), letter(seen["mixes"]), letter(seen["alternates"])
    if (alternates, mixes) == (hidden.mixes, hidden.alternates):
        return _(
            "That is the pair, the wrong way round. A species that mixes has one kind of meal, "
            "which holds both foods."
        )
    if mixes != hidden.mixes and any(len(meal) > 1 for meal in hidden.menus[mixes]):
        return _("{name} mixes some of its meals. Which species mixes them all?").format(name=mixes)
    if mixes != hidden.mixes:
        return _(
            "{name} has several foods in its mean diet, but one at a time in its stomachs. Look "
            "at its kinds of meal."
        ).format(name=mixes)
    if alternates != hidden.alternates:
        return _(
            "The one that mixes is right. In the table of mean diets, which other species has "
            "the same foods in the same shares?"
        )
    return None


def try_growth(kit):
    return written(kit, "grows", "at_length")


def judge_growth(seen):
    if slip := slip_in_writing(seen):
        return slip
    hidden, grows = truth(seen), letter(seen["grows"])
    if grows != hidden.grower:
        return _(
            "Small and large {name} differ only by chance. Every species has a best cut, and a "
            "few fish can make it look sharp. Whose has the highest cost?"
        ).format(name=grows)
    if abs(seen["at_length"] - hidden.length) > 5:
        told = _("The species is right, but it turns at a greater length.")
        if seen["at_length"] > hidden.length:
            told = _("The species is right, but it turns at a smaller length.")
        return told + " " + _("Chance can move the best cut by some centimetres.")
    return None


def try_feeders(kit):
    return written(kit, "two_feeders")


def judge_feeders(seen):
    if slip := slip_in_writing(seen):
        return slip
    hidden, name = truth(seen), letter(seen["two_feeders"])
    if name == hidden.grower:
        told = _(
            "A fish of {name} does tend to repeat its meal, but its length explains that. Which "
            "species is loyal at every size?"
        )
    elif name == hidden.mixes:
        told = _("Every fish of {name} has the same kind of meal, so they are one kind of feeder.")
    else:
        told = _(
            "{name} has several kinds of meal, but a fish's first says nothing about its second. "
            "Those fish are alike, and each alternates."
        )
    return None if name == hidden.two_feeders else told.format(name=name)


def reveal(seen):
    from neuralkit.course.lake import FOODS, LOYAL

    def named(meal):
        return " + ".join(_(FOODS[food]) for food in meal)

    hidden = truth(seen)
    small, large = map(named, hidden.menus[hidden.grower])
    facts = vars(hidden) | {"small": small, "large": large, "loyal": LOYAL}
    facts["count"], facts["meals"] = len(hidden.meals), ", ".join(map(named, hidden.meals))
    facts["both"] = named(*hidden.menus[hidden.mixes])
    facts["own"] = " / ".join(map(named, hidden.menus[hidden.two_feeders]))
    sentences = [
        _("The truth, as the simulation planted it:"),
        _("There are {count} kinds of meal: {meals}."),
        _("{mixes} mixes {both} in every meal. {alternates} eats one or the other."),
        _(
            "{grower} turns from {small} to {large} at {length} cm. The share of its meals that "
            "are {large} goes from {shares[0]:.0%} to {shares[1]:.0%}."
        ),
        _(
            "{two_feeders} is two kinds of feeder ({own}). Each fish keeps to its own food in "
            "{loyal:.0%} of its meals."
        ),
    ]
    return [sentence.format(**facts) for sentence in sentences]


exercise = project(
    Milestone(
        "Each stomach finds its unit",
        "units",
        a_map,
        try_units,
        judge_units,
        hints=[
            "weights.reshape(-1, foods) lists the units in the order of their numbers.",
            "kmeans.distances gives a table of stomachs by units. Take the argmin of each row.",
        ],
    ),
    Milestone(
        "The units join into kinds of meal",
        "kinds",
        stomachs_on_units,
        try_kinds,
        judge_kinds,
        hints=[
            "Keep a group's number for each stomach, starting from its unit's. To join two "
            "groups, give the stomachs of one the number of the other.",
            "In each round, work out every group's size and mean, and then a table of costs. Put "
            "np.inf on its diagonal, so that no group joins itself.",
            "np.unique(groups, return_inverse=True)[1] numbers the groups from 0, with no gaps. "
            "divmod(costs.argmin(), len(costs)) is the cheapest pair.",
        ],
    ),
    Milestone(
        "Finding: how many kinds of meal there are",
        "meals",
        nothing,
        try_meals,
        judge_meals,
        hints=[
            "Run the file. A kind of meal is a patch of busy units with much the same diet, and "
            "nearly empty units lie between the patches.",
            "Start from the highest silhouette, set meals to it, and run again. Then try one "
            "more, for as long as every kind gets a name of its own.",
        ],
    ),
    Milestone(
        "Finding: who mixes, and who alternates",
        "mixes",
        nothing,
        try_twins,
        judge_twins,
        hints=[
            "Compare the table of mean diets with the table of each species' kinds of meal.",
            "One species has nearly all its stomachs in one kind, which is named for two foods. "
            "Another has about half in each of those two foods' own kinds.",
        ],
    ),
    Milestone(
        "A diet's turning point",
        "turning_point",
        some_fish,
        try_turning_point,
        judge_turning_point,
        hints=[
            "Try each of np.unique(lengths)[1:] as a cut. eats[lengths < cut] is one side, and "
            "its mean is its share of True.",
            "Write a function that gives one cut's cost. max(cuts, key=cost) is then the best.",
        ],
    ),
    Milestone(
        "Finding: who changes as it grows, and when",
        "grows",
        nothing,
        try_growth,
        judge_growth,
        hints=[
            "Run the file, and read the table of turns. A true turn has a large difference, and "
            "many stomachs on both sides.",
            "Take the species with the highest cost. Set grows to it, and run again to see it "
            "cross your map.",
        ],
    ),
    Milestone(
        "A fish's loyalty to its food",
        "loyalty",
        two_meals,
        try_loyalty,
        judge_loyalty,
        hints=[
            "np.mean(first == second) is the share of the fish that had the same kind twice.",
            "For each kind, multiply np.mean(first == kind) by np.mean(second == kind). Chance "
            "is the sum of those.",
        ],
    ),
    Milestone(
        "Finding: which species is two kinds of feeder",
        "two_feeders",
        nothing,
        try_feeders,
        judge_feeders,
        hints=[
            "If all fish of a species are alike, its loyalty is near 0, whatever they eat.",
            "Two species may stand out. You already know why one of them does.",
        ],
        reveal=reveal,
    ),
    in_place={},
)
