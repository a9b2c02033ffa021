"""The feeding index, by hand

STOMACHS is a made-up sample of one species: six stomachs, with the millilitres
of insects, fish and plants in each. Leave out the empty one. On paper, find
for each of the three foods:

    F    its occurrence: the share of stomachs that hold any of it
    V    its share of all the contents put together
    IAi  Kawakami and Vazzoler's index: its F·V over the sum of the three F·V

Give shares from 0 to 1, to two decimals.
"""

STOMACHS = [[3, 0, 1], [0, 0, 0], [2, 26, 0], [5, 0, 4], [1, 0, 0], [4, 0, 4]]

# BEGIN SOLUTION
import numpy as np

fed = np.array([stomach for stomach in STOMACHS if any(stomach)])
# END SOLUTION

# Each answer is a list: [insects, fish, plants].
occurrence = (fed > 0).sum(axis=0) / len(fed)  # SOLUTION
volume = fed.sum(axis=0) / fed.sum()  # SOLUTION
feeding_index = occurrence * volume / (occurrence @ volume)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, written


def draw(random):
    while True:
        # Insects are common and small; fish are rare and bulky. The contents add up to 50 ml.
        table = np.zeros((5, 3), dtype=int)
        for food, holders in ((0, random.randint(4, 5)), (2, random.randint(2, 4))):
            table[random.sample(range(5), holders), food] = random.choices(range(1, 9), k=holders)
        holders, left = random.sample(range(5), random.randint(1, 3)), 50 - table.sum()
        table[holders, 1] = left // len(holders)
        if left >= 10 and table.sum() == 50 and table.any(axis=1).all():
            return {"STOMACHS": np.insert(table, random.randrange(6), 0, axis=0)}


def working():
    products = occurrence * volume
    for food, name in enumerate([_("insects"), _("fish"), _("plants")]):
        amounts, f, v = fed[:, food], written(occurrence[food]), written(volume[food])
        yield f"{name}: F = {sum(amounts > 0)} / {len(fed)} = {f}"
        yield f"  V = ({' + '.join(map(written, amounts))}) / {fed.sum()} = {v}"
        yield f"  F·V = {f}×{v} = {written(products[food])}"
    yield f"Σ F·V = {added(products)}"
    for product, index in zip(products, feeding_index, strict=True):
        yield f"IAi = {written(product)} / {written(products.sum())} = {written(index)}"


def carried(occurrence, volume):
    return {"feeding_index": occurrence * volume / (occurrence @ volume)}


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("occurrence", tolerance=0.01),
        Answer("volume", tolerance=0.01),
        # Rounding each F·V to two decimals before dividing can move the index this far.
        Answer("feeding_index", tolerance=0.02),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.trophic"],
    hints=[
        "F counts the stomachs in a column that are not 0. V adds the column up.",
        "The three V add up to 1, and so do the three IAi. The three F need not.",
    ],
    mistakes=[
        Mistake(
            "/ len(fed)",
            "/ len(STOMACHS)",
            "The empty stomach was counted. Occurrence is a share of the stomachs with food.",
        ),
        Mistake(
            "fed.sum(axis=0) / fed.sum()",
            "(fed / fed.sum(axis=1, keepdims=True)).mean(axis=0)",
            "That is the mean of each stomach's proportions. V pools the volumes first.",
        ),
        Mistake(
            " / (occurrence @ volume)",
            "",
            "Those are the products F·V. Divide each by the sum of the three.",
        ),
    ],
)
