"""The weight of a rule, by hand

The rule is: IF insect is low AND fish is high THEN fish-eater. Each of the four
made-up STOMACHS gives its share of insect and then of fish. FISH_EATER is 1 for
those that come from a fish-eater.

"Low" falls in a straight line from 1 at a share of 0 to nothing at 0.5. "High"
rises from nothing at 0.5 to 1 at a share of 1. On paper, find how strongly the
rule fires for each stomach, and then its weight, to three decimals:

    (rewards - punishments) / (rewards + punishments + 1)
"""

STOMACHS = [[0.0, 0.9], [0.1, 0.8], [0.2, 0.7], [0.6, 0.3]]
FISH_EATER = [1, 1, 0, 0]

# BEGIN SOLUTION
import numpy as np

insect, fish = np.array(STOMACHS).T
low, high = np.maximum(1 - 2 * insect, 0), np.maximum(2 * fish - 1, 0)
fired = np.minimum(low, high)
right = np.array(FISH_EATER) == 1
rewards, punishments = fired[right].sum(), fired[~right].sum()
# END SOLUTION

# One number for each of the four stomachs.
firing = fired  # SOLUTION

weight = (rewards - punishments) / (rewards + punishments + 1)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, written


def draw(random):
    strong = [[0.0, 1.0], [0.0, 0.9], [0.05, 0.9], [0.1, 0.85], [0.1, 0.8], [0.15, 0.8]]
    weak = [[0.2, 0.7], [0.3, 0.6], [0.1, 0.65], [0.25, 0.55]]
    silent = [random.randint(5, 7) / 10, random.randint(0, 3) / 10]
    return {"STOMACHS": [*random.sample(strong, 2), random.choice(weak), silent]}


def working():
    told = _("{stomach}: low {low}, high {high}; the lesser is {least}")
    for stomach, a, b, least in zip(STOMACHS, low, high, fired, strict=True):
        yield told.format(stomach=stomach, low=written(a), high=written(b), least=written(least))
    yield _("Rewards:") + f" {added(fired[right])}"
    yield _("Punishments:") + f" {added(fired[~right])}"
    won, lost = written(rewards), written(punishments)
    yield f"({won} - {lost}) / ({won} + {lost} + 1) = {written(weight)}"


def carried(firing):
    signs = 2 * np.array(FISH_EATER) - 1
    return {"weight": signs @ firing / (firing.sum() + 1)}


exercise = Exercise(
    kind="by hand",
    checks=[Answer("firing"), Answer("weight", tolerance=0.002)],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.feedforward"],
    hints=[
        "First turn each share into a degree of truth. A fuzzy AND is the lesser of the two.",
        "The rewards add up the firing for fish-eaters, and the punishments for the rest.",
    ],
    mistakes=[
        Mistake(
            "np.minimum(low, high)",
            "low * high",
            "The two degrees were multiplied. A fuzzy AND takes the lesser.",
        ),
        Mistake(
            "np.minimum(low, high)",
            "np.maximum(low, high)",
            "That is the greater degree, which is OR. A fuzzy AND takes the lesser.",
        ),
        Mistake(
            "punishments + 1)  #",
            "punishments)  #",
            "The extra 1 underneath was left out.",
        ),
    ],
)
