"""Resonance or reset, by hand

An ART1 network has three categories, 0 to 2, with the TEMPLATES below, and is
shown the PATTERN x. Write |x| for the number of ones in x, and x ∧ t for the
ones that x shares with a template t. On paper, find for each category:

    choice = 2 |x ∧ t| / (1 + |t|)        match = |x ∧ t| / |x|

The categories are tried from the highest choice down. The first whose match is
at least VIGILANCE wins, and its template becomes x ∧ t.
"""

TEMPLATES = [
    [1, 1, 0, 1, 1, 1, 1, 0],
    [0, 1, 1, 0, 0, 0, 0, 0],
    [1, 0, 0, 0, 0, 1, 0, 1],
]
PATTERN = [1, 1, 1, 0, 1, 0, 0, 0]
VIGILANCE = 0.7

# BEGIN SOLUTION
import numpy as np

templates, x = np.array(TEMPLATES), np.array(PATTERN)
shared = templates @ x
# END SOLUTION

# Two lists of three numbers, to two decimals.
choices = 2 * shared / (1 + templates.sum(axis=1))  # SOLUTION
matches = shared / x.sum()  # SOLUTION

# The winning category's number, and its new template of eight 0s and 1s.
winner = np.argmax(choices * (matches >= VIGILANCE))  # SOLUTION
new_template = templates[winner] & x  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import written


def draw(random):
    while True:
        *rows, shown = np.array([random.choices([0, 1], k=8) for _ in range(4)])
        common, sizes = np.array(rows) @ shown, np.sum(rows, axis=1)
        if shown.sum() not in (4, 5) or not common.all():
            continue
        vigilance = random.choice([0.55, 0.65, 0.7])
        choice, passes = 2 * common / (1 + sizes), common / shown.sum() >= vigilance
        # The favourite is reset, and another category resonates.
        if np.diff(np.sort(choice)).min() > 0.04 and passes.any() and not passes[choice.argmax()]:
            return {"TEMPLATES": rows, "PATTERN": shown, "VIGILANCE": vigilance}


def working():
    for number, t in enumerate(templates):
        yield f"{number}: x ∧ t = {written(x & t)}, |x ∧ t| = {shared[number]}, |t| = {t.sum()}"
        yield f"   choice = 2×{shared[number]} / (1 + {t.sum()}) = {written(choices[number])}"
        yield f"   match = {shared[number]} / {x.sum()} = {written(matches[number])}"
    for number in np.argsort(-choices):
        if number == winner:
            told = _("Category {number} wins, since {match} ≥ {vigilance}.")
        else:
            told = _("Category {number} is reset, since {match} < {vigilance}.")
        yield told.format(number=number, match=written(matches[number]), vigilance=VIGILANCE)
        if number == winner:
            return


def carried(choices, matches, winner):
    return {
        "winner": np.argmax(choices * (matches >= VIGILANCE)),
        "new_template": np.array(TEMPLATES[int(winner)]) & PATTERN,
    }


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("choices", tolerance=0.01),
        Answer("matches", tolerance=0.01),
        Answer("winner"),
        Answer("new_template"),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.competitive"],
    hints=[
        "Write the pattern under each template, and count the places where both have a 1.",
        "The choice only sets the order of the tries. A category whose match is too low is reset, "
        "and the next is tried.",
    ],
    mistakes=[
        Mistake(
            "choices * (matches >= VIGILANCE)",
            "choices",
            "That category is tried first, but it fails the vigilance test and is reset.",
        ),
        Mistake(
            "shared / x.sum()",
            "shared / templates.sum(axis=1)",
            "The match is a share of the pattern's ones, not of the template's.",
        ),
        Mistake(
            "templates[winner] & x",
            "templates[winner] | x",
            "The template gained ones. It can only lose them: keep those that are in both.",
        ),
    ],
)
