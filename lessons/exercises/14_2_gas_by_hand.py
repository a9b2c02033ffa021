"""A step of neural gas, by hand

A growing neural gas has four units, 0 to 3, at WEIGHTS. Each of its LINKS is
[unit, unit, age]. On paper, show it the SAMPLE:

  1. Find the nearest unit, the winner, and the second nearest.
  2. Move the winner 0.5 of the way to the sample, and each unit that is
     linked to the winner 0.1 of the way.
  3. Add 1 to the age of each of the winner's links.
  4. Link the winner to the second at age 0, whether or not they had a link.
  5. Remove every link that is now older than MAX_AGE.
"""

WEIGHTS = [[1, 7], [4, 2], [9, 5], [7, 0]]
LINKS = [[0, 1, 2], [0, 2, 1], [1, 2, 5], [2, 3, 3]]
SAMPLE = [5, 3]
MAX_AGE = 5

# BEGIN SOLUTION
import numpy as np

weights = np.array(WEIGHTS)
winner, second = np.argsort(((weights - SAMPLE) ** 2).sum(axis=1))[:2]
rates = np.zeros(4)
rates[[a + b - winner for a, b, _ in LINKS if winner in (a, b)]] = 0.1
rates[winner] = 0.5
ages = {(a, b): age + (winner in (a, b)) for a, b, age in LINKS}
ages[min(winner, second), max(winner, second)] = 0
# END SOLUTION

# [winner, second]
nearest_two = [winner, second]  # SOLUTION

# All four units, moved or not: [[x, y], [x, y], ...]
new_weights = weights + rates[:, None] * (SAMPLE - weights)  # SOLUTION

# The links that are left, in any order, each as [lower unit, higher unit, age].
new_links = [[a, b, age] for (a, b), age in ages.items() if age <= MAX_AGE]  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, moved, squared_distance


def draw(random):
    while True:
        sample, *units = (list(divmod(place, 10)) for place in random.sample(range(100), 5))
        apart = ((np.array(units) - sample) ** 2).sum(axis=1)
        if len(set(apart)) == 4:
            break
    best, next_best, *far = apart.argsort().tolist()
    kept, lost = random.sample(far, 2)
    oldest = random.randint(4, 9)
    # One link just survives, one expires, and no unit is left alone.
    links = [(best, kept, oldest - 1), (best, lost, oldest)]
    links += [(lost, other, random.randint(1, oldest - 1)) for other in (kept, next_best)]
    links = sorted([*sorted(ends), age] for *ends, age in links)
    return {"WEIGHTS": units, "LINKS": links, "SAMPLE": sample, "MAX_AGE": oldest}


def working():
    yield _("Squared distances from {sample}:").format(sample=SAMPLE)
    for unit, w in enumerate(WEIGHTS):
        yield f"  {unit}: {squared_distance(SAMPLE, w)}"
    yield _("Unit {winner} wins. It moves, and so do its neighbours:").format(winner=winner)
    for unit in np.flatnonzero(rates):
        yield f"  {unit}: {moved(weights[unit], rates[unit], SAMPLE)}"
    yield _("The winner's links grow older:")
    for a, b, age in LINKS:
        if winner in (a, b):
            yield f"  {a}-{b}: {added([age, 1])}"
    told = _("The link {winner}-{second} gets age 0, and any link older than {age} goes.")
    yield told.format(winner=winner, second=second, age=MAX_AGE)


def carried(nearest_two):
    winner, second = nearest_two.astype(int)
    rates = np.zeros((4, 1))
    rates[[a + b - winner for a, b, _age in LINKS if winner in (a, b)]] = 0.1
    rates[winner] = 0.5
    ages = {(a, b): age + (winner in (a, b)) for a, b, age in LINKS}
    ages[min(winner, second), max(winner, second)] = 0
    return {
        "new_weights": WEIGHTS + rates * np.subtract(SAMPLE, WEIGHTS),
        "new_links": [[a, b, age] for (a, b), age in ages.items() if age <= MAX_AGE],
    }


exercise = Exercise(
    kind="by hand",
    checks=[Answer("nearest_two"), Answer("new_weights"), Answer("new_links", up_to="order")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.som"],
    hints=[
        "Sketch the units and their links. Squared distances are enough to find the nearest two.",
        "Keep to the order of the steps: the units move by the links they had before the sample "
        "came.",
    ],
    mistakes=[
        Mistake(
            "[a + b - winner for a, b, _ in LINKS if winner in (a, b)]",
            "second",
            "The second nearest moved. It is the links that say who follows the winner, not "
            "distance.",
        ),
        Mistake(
            "age + (winner in (a, b))",
            "age + 1",
            "Every link grew older. Only the winner's links age.",
        ),
        Mistake(
            "if age <= MAX_AGE",
            "if True",
            "A link older than MAX_AGE is still there. Remove it.",
        ),
    ],
)
