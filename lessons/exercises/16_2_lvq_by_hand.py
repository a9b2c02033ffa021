"""Pull and push, by hand

Three PROTOTYPES, numbered 0 to 2, stand for the PROTOTYPE_CLASSES. On paper,
show them the two SAMPLES in turn, by the rule of LVQ1. Only the nearest
prototype moves:

    w + RATE * (sample - w)   if it has the sample's class
    w - RATE * (sample - w)   if it does not

The second sample meets the prototypes as the first one left them.
"""

PROTOTYPES = [[1, 2], [5, 6], [9, 1]]
PROTOTYPE_CLASSES = ["A", "B", "A"]
SAMPLES = [[3, 8], [8, 3]]
SAMPLE_CLASSES = ["A", "A"]
RATE = 0.5

# BEGIN SOLUTION
import numpy as np

weights, chosen, stages = np.array(PROTOTYPES, dtype=float), [], []
for sample, label in zip(SAMPLES, SAMPLE_CLASSES, strict=True):
    same = np.array(PROTOTYPE_CLASSES) == label
    squares = ((weights - sample) ** 2).sum(axis=1)
    winner = squares.argmin()
    sign = 1 if same[winner] else -1
    weights[winner] += sign * RATE * (sample - weights[winner])
    chosen.append(winner)
    stages.append(weights.copy())
# END SOLUTION

# [the first sample's nearest prototype, the second's]
winners = chosen  # SOLUTION

# All three prototypes after each sample: [[x, y], [x, y], [x, y]]
after_first = stages[0]  # SOLUTION
after_second = stages[1]  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import moved, squared_distance


def draw(random):
    while True:
        places = np.array([divmod(place, 10) for place in random.sample(range(100), 5)])
        classes, rate = random.sample(["A", "B", random.choice("AB")], 3), random.choice([0.2, 0.5])
        moving, labels, leads = places[:3].astype(float), [], []
        # One sample pulls its winner and the other pushes.
        for point, direction in zip(places[3:], random.sample([1, -1], 2), strict=True):
            apart = ((moving - point) ** 2).sum(axis=1)
            best, runner_up = apart.argsort()[:2]
            leads.append(apart[runner_up] - apart[best])
            labels.append("A" if (classes[best] == "A") == (direction == 1) else "B")
            moving[best] += direction * rate * (point - moving[best])
        if min(leads) >= 2:
            prototypes = {"PROTOTYPES": places[:3], "PROTOTYPE_CLASSES": classes, "RATE": rate}
            return prototypes | {"SAMPLES": places[3:], "SAMPLE_CLASSES": labels}


def working():
    befores = [PROTOTYPES, after_first]
    for sample, label, before, unit in zip(SAMPLES, SAMPLE_CLASSES, befores, winners, strict=True):
        yield _("Squared distances from {sample}:").format(sample=sample)
        for number, w in enumerate(before):
            yield f"  {number}: {squared_distance(sample, w)}"
        if PROTOTYPE_CLASSES[unit] == label:
            told, rate = _("Prototype {unit} has the sample's class, so it is pulled:"), RATE
        else:
            told, rate = _("Prototype {unit} has another class, so it is pushed:"), -RATE
        yield told.format(unit=unit)
        yield f"  {moved(before[unit], rate, sample)}"


def carried(winners, after_first):
    nearest, afters = [], []
    for turn, before in enumerate([np.array(PROTOTYPES), after_first]):
        steps, unit = SAMPLES[turn] - before, int(winners[turn])
        sign = 1 if PROTOTYPE_CLASSES[unit] == SAMPLE_CLASSES[turn] else -1
        nearest.append((steps**2).sum(axis=1).argmin())
        afters.append(before + sign * RATE * steps * (np.arange(3) == unit)[:, None])
    return {"winners": nearest, "after_first": afters[0], "after_second": afters[1]}


exercise = Exercise(
    kind="by hand",
    checks=[Answer("winners"), Answer("after_first"), Answer("after_second")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.competitive"],
    hints=[
        "Find the winner by squared distance alone. Look at the classes only afterwards.",
        "At a rate of 0.5, the sample (4, 0) pulls a prototype at (2, 2) to (3, 1), or pushes it "
        "to (1, 3).",
    ],
    mistakes=[
        Mistake(
            "1 if same[winner] else -1",
            "1",
            "A prototype of the wrong class was pulled in, as in a Kohonen map. LVQ pushes it "
            "away.",
        ),
        Mistake(
            "1 if same[winner] else -1",
            "1 if same[winner] else 0",
            "A winner of the wrong class stayed put. It must move away from the sample.",
        ),
        Mistake(
            "squares.argmin()",
            "np.where(same, squares, np.inf).argmin()",
            "The winner was sought only in the sample's own class. It is the nearest of them all.",
        ),
    ],
)
