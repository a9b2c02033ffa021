"""A round of k-means, by hand

On paper, give each of the six POINTS to the nearer of the two CENTRES, which
are numbered 0 and 1. Then move each centre to the mean of its points.

Work out the total error at that moment, before any point changes cluster: the
sum of the squared distances from each point to its moved centre.

Last, give each point to the nearer of the moved centres.
"""

POINTS = [[1, 1], [8, 6], [3, 2], [2, 3], [7, 4], [6, 8]]
CENTRES = [[0, 2], [5, 3]]

# BEGIN SOLUTION
import numpy as np


def squares(points, centres):
    return ((np.array(points)[:, None] - centres) ** 2).sum(axis=2)


def means(points, labels):
    return np.array([np.array(points)[labels == cluster].mean(axis=0) for cluster in (0, 1)])


# END SOLUTION

# Six numbers, each 0 or 1, in the order of POINTS.
labels = squares(POINTS, CENTRES).argmin(axis=1)  # SOLUTION

# Centre 0, then centre 1: [[x, y], [x, y]]
moved_centres = means(POINTS, labels)  # SOLUTION

# To two decimals.
error = squares(POINTS, moved_centres)[range(6), labels].sum()  # SOLUTION

next_labels = squares(POINTS, moved_centres).argmin(axis=1)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, squared_distance, written


def draw(random):
    while True:
        places = [list(divmod(place, 10)) for place in random.sample(range(100), 8)]
        points, centres = places[:6], places[6:]
        first = squares(points, centres)
        groups = first.argmin(axis=1)
        if not 2 <= groups.sum() <= 4:
            continue
        moved = means(points, groups)
        second = squares(points, moved)
        in_halves = not (moved % 0.5).any()
        no_ties = np.abs(np.diff([first, second])).min() >= 1
        if in_halves and no_ties and (second.argmin(axis=1) != groups).any():
            return {"POINTS": points, "CENTRES": centres}


def working():
    def assigned(centres, chosen):
        yield _("Squared distances to {centres}:").format(centres=written(centres))
        for point, label in zip(POINTS, chosen, strict=True):
            yield f"  {point}: {squared_distance(point, centres[0])}"
            yield f"          {squared_distance(point, centres[1])} → {label}"

    yield from assigned(CENTRES, labels)
    for cluster, centre in enumerate(moved_centres):
        members = np.array(POINTS)[labels == cluster]
        yield f"({' + '.join(map(written, members))}) / {len(members)} = {written(centre)}"
    yield from assigned(moved_centres, next_labels)
    yield _("The error takes each point's distance to the centre that it had before:")
    yield "  " + added(squares(POINTS, moved_centres)[range(6), labels])


def carried(labels, moved_centres):
    apart = squares(POINTS, moved_centres)
    return {
        "moved_centres": [own @ POINTS / own.sum() for own in (labels == 0, labels == 1)],
        "error": apart[range(6), labels.astype(int)].sum(),
        "next_labels": apart.argmin(axis=1),
    }


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("labels"),
        Answer("moved_centres"),
        Answer("error", tolerance=0.01),
        Answer("next_labels"),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.clustering"],
    hints=[
        "Make a table of squared distances, six points by two centres. You need no square roots.",
        "A moved centre is (mean of its points' x, mean of their y). The old centre is not one of "
        "the points.",
        "Make the table again for the moved centres. It gives both the error and the next labels.",
    ],
    mistakes=[
        Mistake(
            "squares(POINTS, moved_centres)[range(6), labels]",
            "np.sqrt(squares(POINTS, moved_centres))[range(6), labels]",
            "The distances were added unsquared. The error is the sum of their squares.",
        ),
        Mistake(
            "squares(POINTS, moved_centres)[range(6), labels]",
            "squares(POINTS, CENTRES)[range(6), labels]",
            "That is the error at the old centres. Measure to the moved ones.",
        ),
        Mistake(
            "[range(6), labels].sum()",
            ".min(axis=1).sum()",
            "That is the error after the points change cluster. Keep the first labels for it.",
        ),
    ],
)
