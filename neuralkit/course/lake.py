"""The lake of the last project: a simulated survey, whose secrets are drawn from the lake's name.

Each species gets its mean diet first, and the secrets are dealt afterwards. So the mean diets do
not say which species holds which. The sizes of the effects are those that a map shows in the ICES
survey of the North Sea, except for LOYAL, since no fish was sampled twice there.
"""

import zlib
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from neuralkit.language import N_, _, folded
from neuralkit.matrix import Indices, Vector
from neuralkit.trophic import Survey

SPECIES = "ABCDEFGHIJKL"
# From small prey to large, which is the way that a growing fish goes.
FOODS = (
    N_("algae"), N_("detritus"), N_("plankton"), N_("plants"), N_("worms"),
    N_("insects"), N_("snails"), N_("shrimps"), N_("crabs"), N_("fish"),
)  # fmt: skip
CATCHES = "first", "second"  # each fish is sampled in both, and keeps its place in the order
FISH = 140  # of each species. That makes 3,360 stomachs, and the North Sea has 3,306
LENGTHS, TURNS = (10, 70), (25, 55)  # in cm: of all fish, and where a diet may change
SMALL, LARGE = (0.10, 0.20), (0.62, 0.65)  # the share of fish in small and large whiting and cod
SIDE_DISH = 0.1 / -np.log(0.3)  # its mean share. As in cod, 70% of meals are 90% one food
LOYAL = 0.9  # how often each of the two kinds of feeder takes its own food

Meal = tuple[int, ...]  # a kind of meal: one food, or two in about equal parts


@dataclass(frozen=True)
class Secrets:
    """What a lake hides."""

    menus: dict[str, dict[Meal, float]]  # by species, how often it has each kind of meal
    mixes: str
    alternates: str
    grower: str
    length: int  # from which it takes the larger prey more often
    shares: tuple[float, float]  # of that prey, below the length and from it on
    two_feeders: str

    @property
    def meals(self) -> list[Meal]:
        return sorted({meal for menu in self.menus.values() for meal in menu})


def secrets(name: str) -> Secrets:
    """Return what the lake of this name hides. Capitals, accents and spaces do not count."""
    rng = _generator(name, 0)
    staples = sorted(rng.permutation(len(FOODS))[:4].tolist())
    pairs = list(combinations(staples, 2))
    shared = pairs.pop(rng.randint(len(pairs)))
    mixes, alternates, *others = rng.permutation(list(SPECIES)).tolist()
    menus: dict[str, dict[Meal, float]] = {mixes: {shared: 1.0}}
    menus[alternates] = {(food,): 1 / 2 for food in shared}

    # Four species take a third of each of three foods. Up to two of them mix two of the three.
    trios, mixtures = list(combinations(staples, 3)), rng.randint(3)
    unmixed = [pairs[at] for at in rng.permutation(len(pairs))]
    for place, at in enumerate(rng.permutation(len(trios))):
        menu: dict[Meal, float] = {(food,): 1 / 3 for food in trios[at]}
        if place < mixtures:
            unmixed.remove(pair := next(one for one in unmixed if set(one) < set(trios[at])))
            menu = {meal: 1 / 3 for meal in menu if meal[0] not in pair} | {pair: 2 / 3}
        menus[others.pop()] = menu

    # Six take two foods, each in the shares of a species that changes as it grows. The last does.
    for species in others:
        small, large = pairs[rng.randint(len(pairs))]
        length = rng.randint(TURNS[0], TURNS[1] + 1)
        shares = rng.uniform(*SMALL), rng.uniform(*LARGE)
        share = np.where(np.arange(LENGTHS[0], LENGTHS[1] + 1) < length, *shares).mean()
        menus[species] = {(small,): 1 - share, (large,): share}
    return Secrets(menus, mixes, alternates, others[-1], int(length), shares, others[0])


def simulate_lake(name: str) -> Survey:
    """Return the survey of the lake of this name. Its periods are the two CATCHES.

    >>> simulate_lake("Lagoa Azul")
    <Simulated survey: 3,360 stomachs, 12 species, 10 foods, periods ['first', 'second']>
    """
    hidden, rng = secrets(name), _generator(name, 1)
    species = np.tile(np.repeat(list(SPECIES), FISH), 2)
    lengths = np.tile(rng.randint(LENGTHS[0], LENGTHS[1] + 1, len(species) // 2), 2)
    amounts = np.zeros((len(species), len(FOODS)))
    sides = np.setdiff1d(np.arange(len(FOODS)), np.concatenate(hidden.meals))  # no one's staples
    for own, menu in hidden.menus.items():
        rows, meals, shares = np.flatnonzero(species == own), list(menu), list(menu.values())
        groups, chances = np.zeros(len(rows), dtype=np.intp), [shares]
        if own == hidden.grower:
            groups[lengths[rows] >= hidden.length] = 1
            chances = [[1 - share, share] for share in hidden.shares]
        elif own == hidden.two_feeders:  # as many of each kind as give the mean diet
            second = (shares[1] - (1 - LOYAL)) / (2 * LOYAL - 1)
            groups = np.tile(_dealt([1 - second, second], FISH, rng), 2)
            chances = [[LOYAL, 1 - LOYAL], [1 - LOYAL, LOYAL]]
        for group, each in enumerate(chances):
            members = rows[groups == group]
            for row, meal in zip(members, _dealt(each, len(members), rng), strict=True):
                amounts[row] = _stomach(meals[meal], sides, rng) * (lengths[row] / 30) ** 3
    periods = np.repeat(CATCHES, len(species) // 2)
    foods = list(map(_, FOODS))
    return Survey.from_arrays(
        amounts, species, foods, periods=periods, lengths=lengths, name=name, simulated=True
    )


def _dealt(shares: list[float], count: int, rng: np.random.RandomState) -> Indices:
    """Return choices in exactly these shares. Drawn freely, their means would betray a mixer."""
    return np.searchsorted(np.cumsum(shares), (rng.permutation(count) + 0.5) / count)


def _stomach(meal: Meal, sides: Indices, rng: np.random.RandomState) -> Vector:
    """Return the amounts in a meal of any size, with one of the `sides` as a side dish."""
    stomach, side = np.zeros(len(FOODS)), min(rng.exponential(SIDE_DISH), 0.5)
    stomach[list(meal)] = (1 - side) * rng.dirichlet([20] * len(meal))
    stomach[rng.choice(sides)] = side
    return stomach * rng.lognormal()


def _generator(name: str, stream: int) -> np.random.RandomState:
    # NumPy never changes this generator's numbers, so an upgrade leaves everyone's lake as it was.
    return np.random.RandomState([zlib.crc32("".join(folded(name).split()).encode()), stream])
