"""Who changed guild? A study on simulated stomachs

The stomachs here are SIMULATED, so they say nothing about real fish. But you
know the truth, in PLAN, and can see how much of it the method finds.

Run study = analyse(survey, epochs=6, maps=1). Each item of study.changes is a
species, with .name, .changed (its guild differs between the periods) and .firm
(it differs, and both calls are firm). study["reservoir"]["A"] is one species
in one period, with .guild, .share and .interval.

Report which species change guild, which do so firmly, and the false alarms:
those that change guild although their staple in PLAN stays the same.
"""

from random import Random

from neuralkit.trophic import Survey, analyse

SEED = 17
FOODS = ["insects", "fish", "plants", "detritus"]
# For each species: stomachs per period, the chance of a meal of its staple,
# its staple in the river, and its staple in the reservoir.
PLAN = {
    "A": (40, 0.95, "insects", "fish"),
    "B": (13, 0.65, "plants", "plants"),
    "C": (35, 0.9, "fish", "fish"),
    "D": (11, 0.8, "insects", "plants"),
    "E": (16, 0.7, "detritus", "detritus"),
    "F": (31, 0.4, "insects", "insects"),
    "G": (14, 0.65, "insects", "insects"),
}


def simulate(plan, seed):
    chance = Random(seed).random
    amounts, species, periods = [], [], []
    for name, (count, loyalty, *staples) in plan.items():
        for period, staple in zip(("river", "reservoir"), staples, strict=True):
            others = [food for food in FOODS if food != staple]
            for _ in range(count):
                main = staple if chance() < loyalty else others[int(3 * chance())]
                amounts.append([chance() + 12 * (food == main) for food in FOODS])
                species.append(name)
                periods.append(period)
    return Survey.from_arrays(amounts, species, FOODS, periods=periods, simulated=True)


survey = simulate(PLAN, SEED)

# BEGIN SOLUTION
study = analyse(survey, epochs=6, maps=1)
# END SOLUTION

# The share of each of species A to G in the reservoir, to two decimals.
reservoir_shares = [study["reservoir"][name].share for name in PLAN]  # SOLUTION

# Three lists of names, such as ["A", "C"], in any order.
changed = [each.name for each in study.changes if each.changed]  # SOLUTION
firmly_changed = [each.name for each in study.changes if each.firm]  # SOLUTION
false_alarms = [name for name in changed if PLAN[name][2] == PLAN[name][3]]  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.trophic import wilson_interval


def calls(stomachs):
    """Return a species' guild and whether it is firm, from each stomach's main food.

    One food fills most of every stomach, so any map leads to these same calls.
    """
    mains = stomachs.argmax(axis=1).tolist()
    guild = max(mains, key=mains.count)
    share = mains.count(guild) / len(mains)
    low, high = wilson_interval(share, len(mains))
    return guild if share >= 2 / 3 else None, not low <= 2 / 3 <= high


def draw(random):
    while True:
        plan, seed = {}, random.randrange(10**6)
        for name, model in zip(PLAN, random.sample(list(PLAN.values()), len(PLAN)), strict=True):
            count, loyalty, river, reservoir = model
            old, new = random.sample(FOODS, 2)
            count += random.randint(0, 3)
            plan[name] = (count, loyalty, old, old if river == reservoir else new)
        drawn, kinds = simulate(plan, seed), set()
        for name, rows in drawn.by_species.items():
            (old, old_firm), (new, new_firm) = map(calls, drawn.amounts[rows].reshape(2, -1, 4))
            if old != new:
                kinds.add((plan[name][2] != plan[name][3], old_firm and new_firm))
        # A real change that is firm, a real one that is not, and a false alarm.
        if kinds == {(True, True), (True, False), (False, False)}:
            return {"PLAN": plan, "SEED": seed}


exercise = Exercise(
    kind="experiment",
    checks=[
        Answer("reservoir_shares", tolerance=0.01),
        Answer("changed", up_to="order"),
        Answer("firmly_changed", up_to="order"),
        Answer("false_alarms", up_to="order"),
    ],
    draw=draw,
    hints=[
        "Print .name, .guilds, .changed and .firm for each item of study.changes, and read it "
        "beside PLAN.",
        "Becoming a generalist, or ceasing to be one, is a change of guild too.",
        "Look at the intervals of the false alarms. With few stomachs, a share near 2/3 falls on "
        "either side by chance.",
    ],
    mistakes=[
        Mistake(
            "if each.firm]",
            "if each.changed]",
            "Not every change is firm. In both periods the interval must be clear of 2/3.",
        ),
        Mistake(
            "PLAN[name][2] == PLAN[name][3]",
            "name not in firmly_changed",
            "A change that is not firm may still be real. Only PLAN tells which alarms are false.",
        ),
    ],
)
