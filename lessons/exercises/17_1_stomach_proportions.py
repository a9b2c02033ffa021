"""From stomachs to a diet

amounts is (stomachs, foods): the volume of each food in each stomach of one
species. Some stomachs are empty, but never all.

Write proportions(amounts). Leave out the empty stomachs, and divide each of
the others by its own total, so that every row adds up to 1.

Then write mean_diet(amounts): the mean of those rows, one number per food. A
big fish and a small one then count the same.
"""

import numpy as np


def proportions(amounts):
    # BEGIN SOLUTION
    fed = amounts[amounts.sum(axis=1) > 0]
    return fed / fed.sum(axis=1, keepdims=True)
    # END SOLUTION


def mean_diet(amounts):
    # BEGIN SOLUTION
    return np.mean(proportions(amounts), axis=0)
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.trophic import real_stomachs

    survey = real_stomachs()
    diet = np.array(mean_diet(survey.amounts.copy()))
    pooled = survey.amounts.sum(axis=0) / survey.amounts.sum()
    print(_("The 53 real stomachs printed by Francisco (2004), all species together:"))
    print(_("your mean diet").rjust(38) + _("pooled volume").rjust(16))
    for food in np.argsort(-diet)[:5]:
        print(f"{survey.foods[food]:<32}{diet[food]:6.0%}{pooled[food]:16.0%}")
    print(_("Pooling lets a few full stomachs speak for all."))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

SMALL = [[1.0, 3.0, 0.0], [0.0, 0.0, 0.0], [10.0, 2.0, 8.0]]
COUNTS = np.array([[1, 3], [0, 0], [4, 1]])  # an array, so that it stays in integers
FULL = [[1.0, 1.0], [0.5, 2.0], [30.0, 10.0]]
SPARSE = [[0.0] * 4, [0.02, 0.0, 0.0, 0.01], [0.0, 7.5, 0.0, 0.5], [0.0] * 4, [0.3, 0.1, 0.0, 0.0]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("proportions", SMALL),
        Call("proportions", COUNTS),
        Call("proportions", FULL, hidden=True),
        Call("proportions", SPARSE, hidden=True),
        Call("mean_diet", SMALL),
        Call("mean_diet", FULL, hidden=True),
        Call("mean_diet", SPARSE, hidden=True),
    ],
    library=["neuralkit.trophic", "neuralkit.matrix.row_proportions"],
    hints=[
        "amounts.sum(axis=1) gives each stomach's total. An empty one has a total of 0.",
        "amounts[totals > 0] keeps the others. keepdims=True leaves the totals as a column, ready "
        "to divide by.",
    ],
    mistakes=[
        Mistake(
            ", keepdims=True",
            "",
            "The totals lie in a row, so NumPy matches them to the foods. keepdims=True leaves "
            "them as a column, one for each stomach.",
        ),
        Mistake(
            "fed / fed.sum(axis=1, keepdims=True)",
            "amounts / amounts.sum(axis=1)",
            "The totals lie in a row, so NumPy matches them to the foods: add keepdims=True. And "
            "leave the empty stomachs out first.",
        ),
        Mistake(
            "fed.sum(axis=1, keepdims=True)",
            "fed.sum(axis=0)",
            "Each food was divided by its total. Divide each stomach by its own.",
        ),
        Mistake(
            "amounts[amounts.sum(axis=1) > 0]",
            "amounts",
            "An empty stomach gave 0/0, which is nan. Leave it out first.",
        ),
        Mistake(
            "np.mean(proportions(amounts), axis=0)",
            "amounts.sum(axis=0) / amounts.sum()",
            "The volumes were pooled, so the fullest stomach decides. Take proportions first, then "
            "their mean.",
        ),
        Mistake(
            "np.mean(proportions(amounts), axis=0)",
            "np.sum(proportions(amounts), axis=0) / len(amounts)",
            "The empty stomachs were counted in the mean, so the diet adds up to less than 1.",
        ),
    ],
)
