"""Your own k-means

For after lesson 8. Use NumPy alone, and any design that you like: the checks
look only at how your functions behave.

    neuralkit check kmeans    which milestone you are at, and what is wrong
    neuralkit hint kmeans     a nudge for that milestone
    neuralkit run kmeans      watch your loop train

X is (n, d), with a point in each row, and centres is (k, d). rng is a NumPy
generator of random numbers. The error is the sum, over the points, of the
squared distance to the nearest centre.

1. distances(X, centres) returns (n, k): the Euclidean distance from each point
   to each centre. Your map will import this.

2. move(X, labels, centres) returns the new centres, each at the mean of its
   points. labels gives each point's centre, from 0 to k - 1. A centre with no
   points may stay, or go anywhere else.

3. train(X, k, rng) starts from random centres, and goes on until they stop
   moving. The error must never rise. After each round it hands out a step:

       yield {"centres": centres, "error": error}

4. best(X, k, rng, tries) trains so many times, and returns the centres that
   ended with the lowest error.
"""

import numpy as np

# BEGIN SOLUTION


def distances(X, centres):
    differences = X[:, None] - centres
    return np.sqrt((differences**2).sum(axis=2))


def move(X, labels, centres):
    moved = np.array(centres, dtype=float)
    for cluster in np.unique(labels):
        moved[cluster] = X[labels == cluster].mean(axis=0)
    return moved


def train(X, k, rng):
    centres = X[rng.choice(len(X), k, replace=False)]
    while True:
        table = distances(X, centres)
        yield {"centres": centres, "error": np.sum(table.min(axis=1) ** 2)}
        moved = move(X, table.argmin(axis=1), centres)
        if np.array_equal(moved, centres):
            return
        centres = moved


def best(X, k, rng, tries):
    endings = [list(train(X, k, rng))[-1] for _try in range(tries)]
    return min(endings, key=lambda step: step["error"])["centres"]


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.datasets import make_weak_blobs
    from neuralkit.terminal import watch

    X = make_weak_blobs(400).X
    title = _("Your k-means, on simulated points")
    watch(train(X, 4, np.random.default_rng()), kind="kmeans", X=X, title=title)

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def squares(X, centres):
    return ((X[:, None] - np.asarray(centres)) ** 2).sum(axis=2)


def points_and_centres(rng):
    return rng.normal(size=(6, 3)), rng.normal(size=(4, 3))


def try_distances(kit, X, centres):
    return kit.decimals("distances(...)", kit.call("distances", X, centres))


def judge_distances(seen, X, centres):
    if np.shape(seen) != (6, 4):
        return _(
            "For 6 points and 4 centres the shape is {found}, and not (6, 4). Is there a row for "
            "each point, and a column for each centre?"
        ).format(found=np.shape(seen))
    if np.allclose(seen, squares(X, centres)):
        return _("From (0, 0) to (3, 4), yours would give 25. What is the last step of a distance?")
    if not np.allclose(seen, np.sqrt(squares(X, centres))):
        return _("From (0, 0) to (3, 4) should be 5. Do you square, then add, then take the root?")
    return None


def labelled_points(rng):
    labels = rng.permutation([0, 0, 0, 1, 1, 3, 3, 3, 3])
    return rng.normal(size=(9, 2)), labels, rng.normal(size=(4, 2))


def try_move(kit, X, labels, centres):
    return kit.decimals("move(...)", kit.call("move", X, labels, centres))


def judge_move(seen, X, labels, centres):
    if np.shape(seen) != centres.shape:
        return _(
            "4 centres in 2 dimensions, one with no points, came back with shape {found}. Does "
            "each keep its row, and is each mean taken column by column?"
        ).format(found=np.shape(seen))
    for cluster in (0, 1, 3):
        if not np.allclose(seen[cluster], X[labels == cluster].mean(axis=0)):
            return _(
                "Centre {number} is not at the mean of its points. Do you take only its own "
                "rows, and average each column apart?"
            ).format(number=cluster)
    if not np.isfinite(seen).all():
        return _("A centre with no points became nan. What is the mean of nothing?")
    return None


def a_cloud(rng):
    return rng.uniform(0, 10, (80, 3)), 5, int(rng.integers(1000))


def try_training(kit, X, k, seed):
    keys = ["centres", "error"]
    rngs = [np.random.default_rng(seed + run) for run in range(3)]
    runs = [kit.steps("train", X, k, rng, keys=keys, most=1000) for rng in rngs]
    counted = kit.steps("train", (9 * X).astype(int), k, rngs[0], keys=keys, most=1000)
    return runs, counted[-1]["centres"]


def judge_training(seen, X, k, seed):
    runs, centres_of_integers = seen
    for steps in runs:
        centres = np.asarray(steps[-1]["centres"])
        if centres.shape != (k, 3) or not np.isfinite(centres).all():
            return _("The centres should be k rows of numbers, each as long as a row of X.")
        errors = np.array([squares(X, step["centres"]).min(axis=1).sum() for step in steps])
        labels = squares(X, centres).argmin(axis=1)
        if np.any(np.diff(errors) > 1e-9) or len(set(labels)) < 3:
            return _(
                "The error rose, or most centres won nothing. Does each point go to its nearest "
                "centre, and do the centres start apart, among the points?"
            )
        means = np.array([X[labels == label].mean(axis=0) for label in np.unique(labels)])
        if not np.allclose(means, centres[np.unique(labels)], rtol=0, atol=0.01):
            return _(
                "It stopped at step {number}, but another round would still move the centres. "
                "Are the points assigned anew each round? If you compare old centres with new, "
                "are they two arrays, or two names for one?"
            ).format(number=steps[-1]["number"])
        if np.isclose(steps[-1]["error"], squares(X, centres).min(axis=0).sum(), rtol=1e-3):
            return _(
                "Your error goes from each centre to its nearest point, and should go from each "
                "point to its nearest centre. Along which axis do you take the minimum?"
            )
        if not np.isclose(steps[-1]["error"], errors[-1], rtol=1e-3):
            return _(
                "The last step says that the error is {told:.4g}, but it is {error:.4g}. Is "
                "yours a sum, and of squared distances?"
            ).format(told=steps[-1]["error"], error=errors[-1])
    if all(np.array_equal(steps[0]["centres"], runs[0][0]["centres"]) for steps in runs):
        return _("The seed does not decide the start. Do the numbers come from the rng given?")
    if not np.any(np.mod(centres_of_integers, 1)):
        return _(
            "When X holds integers, so do your centres, which drops the decimals of each mean. "
            "A copy of integers is still integers: use .astype(float)."
        )
    return None


def six_clusters(rng):
    places = np.array([[0, 0], [0, 4], [9, 0], [9, 4], [18, 0], [18, 4]])
    return np.repeat(places, 6, axis=0) + rng.normal(0, 0.3, (36, 2)), int(rng.integers(1000))


def try_best(kit, X, seed):
    rngs = [np.random.default_rng(seed + run) for run in range(5)]
    return [kit.call("best", X, 6, rng, 60) for rng in rngs]


def judge_best(seen, X, seed):
    if any(not isinstance(one, np.ndarray | list) or np.shape(one) != (6, 2) for one in seen):
        return _("best should return the centres alone, as (k, d).")
    lowest = squares(X, X.reshape(6, 6, 2).mean(axis=1)).min(axis=1).sum()
    errors = sorted(squares(X, centres).min(axis=1).sum() for centres in seen)
    if errors[-2] > 1.05 * lowest:  # one run in five may be unlucky
        return _(
            "On six clear clusters, the best of 60 tries has an error of {error:.3g}, where "
            "{lowest:.3g} is within reach. Does each try start somewhere new, and run to its "
            "end? Which one do you keep?"
        ).format(error=errors[-1], lowest=lowest)
    return None


exercise = project(
    Milestone(
        "From every point to every centre",
        "distances",
        points_and_centres,
        try_distances,
        judge_distances,
        hints=[
            "Start with one centre: X - centre has a row for each point.",
            "X[:, None] - centres is (n, k, d). Square it, add along axis 2, and take the root.",
        ],
    ),
    Milestone(
        "Centres go to their means",
        "move",
        labelled_points,
        try_move,
        judge_move,
        hints=[
            "X[labels == j] holds the points of centre j. It may hold none.",
            "Copy the centres with .astype(float). For each j that has points, set row j to their "
            ".mean(axis=0).",
        ],
    ),
    Milestone(
        "The error never rises, and it settles",
        "train",
        a_cloud,
        try_training,
        judge_training,
        hints=[
            "A round gives each point to its nearest centre, and then moves the centres.",
            "X[rng.choice(len(X), k, replace=False)] is a start. The labels are "
            "distances(X, centres).argmin(axis=1). Stop when a move changes nothing.",
        ],
    ),
    Milestone(
        "It gets past a bad start",
        "best",
        six_clusters,
        try_best,
        judge_best,
        hints=[
            "Give every try the same rng: it goes on to new numbers each time.",
            "list(train(X, k, rng))[-1] is a try's last step. Keep the one of lowest error.",
        ],
    ),
    in_place={"move": "centres"},
)
