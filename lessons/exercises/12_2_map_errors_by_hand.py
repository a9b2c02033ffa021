"""Reading a folded chain, by hand

Five units, 0 to 4, form an open chain: each is a neighbour of the next. They
have one weight each, in WEIGHTS, and the chain has a fold. On paper, find:

The U-vector: each unit's mean distance, in weight, to its one or two
neighbours.

The winner of each of the five SAMPLES, and the quantization error: the mean
distance from a sample to its winner.

The topographic error: the share of samples whose best and second-best units
are not neighbours on the chain.
"""

WEIGHTS = [2, 9, 31, 24, 16]
SAMPLES = [11, 29, 4, 19, 23]

# BEGIN SOLUTION
import numpy as np

links = np.abs(np.diff(WEIGHTS))
distances = np.abs(np.subtract.outer(SAMPLES, WEIGHTS))
best, second = distances.argsort(axis=1)[:, :2].T
# END SOLUTION

# Five numbers, for units 0 to 4.
u_vector = [links[0], *(links[:-1] + links[1:]) / 2, links[-1]]  # SOLUTION

# Five unit numbers, in the order of SAMPLES.
winners = best  # SOLUTION

quantization_error = np.mean(distances.min(axis=1))  # SOLUTION

# A share from 0 to 1.
topographic_error = np.mean(abs(best - second) > 1)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, written


def draw(random):
    while True:
        places = random.sample(range(40), 10)
        rising, samples, fold = sorted(places[:5]), places[5:], random.randint(1, 3)
        weights = rising[:fold] + rising[fold:][::-1]
        apart = np.abs(np.subtract.outer(samples, weights))
        no_ties = np.diff(np.sort(apart)[:, :3]).all()
        broken = abs(np.diff(apart.argsort()[:, :2])) > 1
        if no_ties and 0 < broken.sum() < 5 and len(set(apart.argmin(axis=1))) >= 3:
            return {"WEIGHTS": weights, "SAMPLES": samples}


def working():
    for unit, w in enumerate(WEIGHTS):
        gaps = [f"|{w} - {WEIGHTS[other]}|" for other in (unit - 1, unit + 1) if 0 <= other < 5]
        yield f"U_{unit} = ({' + '.join(gaps)}) / {len(gaps)} = {written(u_vector[unit])}"
    for sample, gaps, one, two in zip(SAMPLES, distances, best, second, strict=True):
        told = _("{sample} is {gaps} from the units: best {one}, second {two}.")
        yield told.format(sample=sample, gaps=written(gaps), one=one, two=two)
    nearest = distances.min(axis=1)
    yield f"{added(nearest)}; {nearest.sum()} / 5 = {quantization_error:g}"
    told = _("Best and second are not neighbours for {count} of 5: {count} / 5 = {share:g}")
    yield told.format(count=sum(abs(best - second) > 1), share=topographic_error)


def carried(winners):
    return {"quantization_error": abs(np.take(WEIGHTS, winners.astype(int)) - SAMPLES).mean()}


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("u_vector"),
        Answer("winners"),
        Answer("quantization_error"),
        Answer("topographic_error"),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.som"],
    hints=[
        "Draw a number line, mark each unit at its weight, and join 0 to 1, 1 to 2 and so on.",
        "Write down each sample's two nearest units. They are neighbours if their numbers differ "
        "by 1.",
    ],
    mistakes=[
        Mistake(
            "np.diff(WEIGHTS)",
            "np.diff(sorted(WEIGHTS))",
            "The neighbours were taken in order of weight. They go by place on the chain: 0-1, "
            "1-2, 2-3, 3-4.",
        ),
        Mistake(
            "distances.min(axis=1)",
            "distances.min(axis=1) ** 2",
            "The distances were squared. The quantization error is the mean of the plain "
            "distances.",
        ),
        Mistake(
            "abs(best - second) > 1",
            "abs(best - second) == 1",
            "That is the share whose two best units are neighbours. The error counts the others.",
        ),
    ],
)
