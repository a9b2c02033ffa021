"""Your own perceptron

The first piece of your library, for after lesson 3. Use NumPy alone, and any
design that you like: the checks look only at how your functions behave.

    neuralkit check perceptron    which milestone you are at, and what is wrong
    neuralkit hint perceptron     a nudge for that milestone
    neuralkit run perceptron      watch your loop train

X is (n, d), with an example in each row. y holds their n classes, each 0 or 1.

1. sums(X, weights, bias) returns each row's weighted sum, plus the bias. For
   one unit, weights is (d,) and the result is (n,). For a layer, weights is
   (d, units), bias is (units,) and the result is (n, units). Your later
   networks will import this.

2. predict(X, weights, bias) returns 1 where the sum is above 0, and else 0.

3. train(X, y, epochs) learns by the perceptron's rule. The start, the rate and
   the order of the rows are up to you. After each epoch it hands out a step:

       yield {"weights": weights, "bias": bias, "errors": errors}

   errors counts the rows that it got wrong in that epoch. yield is like
   return, but the function then goes on, so it can be watched as it learns.

4. train stops after the first epoch with no errors. If no line can part the
   classes, it gives up after `epochs` of them.
"""

import numpy as np

# BEGIN SOLUTION


def sums(X, weights, bias):
    return X @ weights + bias


def predict(X, weights, bias):
    return (sums(X, weights, bias) > 0).astype(int)


def train(X, y, epochs):
    weights, bias = np.zeros(X.shape[1]), 0.0
    for _epoch in range(epochs):
        errors = 0
        for row, target in zip(X, y, strict=True):
            error = target - predict(row, weights, bias)
            weights = weights + 0.1 * error * row
            bias = bias + 0.1 * error
            errors += int(error != 0)
        yield {"weights": weights, "bias": bias, "errors": errors}
        if errors == 0:
            return


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.terminal import watch

    X = np.random.default_rng(0).uniform(0, 4, (60, 2))
    y = (X[:, 0] + 2 * X[:, 1] > 6).astype(int)
    title = _("Your perceptron, on simulated points")
    watch(train(X, y, 200), kind="perceptron", X=X, y=y, title=title)

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def a_layer(rng):
    return rng.normal(size=(5, 3)), rng.normal(size=(3, 2)), rng.normal(size=2)


def try_sums(kit, X, weights, bias):
    unit, layer = kit.call("sums", X, weights[:, 0], bias[0]), kit.call("sums", X, weights, bias)
    return kit.decimals("sums(...)", unit), kit.decimals("sums(...)", layer)


def judge_sums(seen, X, weights, bias):
    for found, w, b in zip(seen, [weights[:, 0], weights], [bias[0], bias], strict=True):
        right = X @ w + b
        if np.shape(found) != right.shape:
            return _(
                "With X {X} and weights {weights}, the sums have shape {found}, and not {right}. "
                "Is there one sum for each row and each unit?"
            ).format(X=X.shape, weights=w.shape, found=np.shape(found), right=right.shape)
        if np.allclose(found, X @ w) or np.allclose(found, X @ w - b):
            return _("The products are right, but the sums are not. What became of the bias?")
        if not np.allclose(found, right):
            return _("The sums are wrong. Does each input meet its own weight, and the bias once?")
    return None


def a_unit(rng):
    X, weights = rng.integers(-4, 5, (12, 2)), rng.integers(1, 4, 2)
    X[1], X[2] = X[0] + 1, X[0] - 1
    return X.astype(float), weights.astype(float), -float(X[0] @ weights)


def try_predict(kit, X, weights, bias):
    return kit.call("predict", X, weights, bias)


def judge_predict(seen, X, weights, bias):
    totals = X @ weights + bias
    if np.shape(seen) != totals.shape or not np.isin(seen, [0, 1]).all():
        return _("The result is not a 0 or a 1 for each row. Is it a sum, a sign, or one answer?")
    if np.array_equal(seen, totals >= 0):
        return _("Only the rows whose sum is exactly 0 are wrong. Is 0 above 0?")
    if not np.array_equal(seen, totals > 0):
        return _("Some rows get the wrong class. Is it the sum, bias included, that you test?")
    return None


def two_classes(rng):
    """Return points that a line can part, but no line through the origin."""
    X = rng.uniform(0, 3, (200, 3))
    totals = X @ rng.uniform(0.8, 1.2, 3) - 4.5
    clear = np.abs(totals) > 0.5
    X, y = X[clear][:30], (totals[clear][:30] > 0).astype(int)
    return np.vstack([X, [[1, 1, 1], [2, 2, 2]]]), np.append(y, [0, 1])


def try_training(kit, X, y):
    keys = ["weights", "bias", "errors"]
    steps = kit.steps("train", X, y, 500, keys=keys, most=2000)
    kit.decimals("weights", steps[-1]["weights"])
    return steps


def wrong_rows(step, X, y):
    return int(np.sum((X @ np.ravel(step["weights"]) + step["bias"] > 0) != y))


def judge_training(steps, X, y):
    first, last = steps[0], steps[-1]
    if not (wrong := wrong_rows(last, X, y)):
        return None
    told = _("A line can part these {rows} rows, but yours ends with {wrong} of them wrong.")
    if last["number"] < 500:
        cause = _("It stopped early. Did it see a whole epoch with no errors?")
    elif np.array_equal(first["weights"], last["weights"]):
        cause = _(
            "Every epoch ends with the same weights. Are they kept from one to the next, and is "
            "the update inside the loop over rows?"
        )
    elif np.array_equal(first["bias"], last["bias"]):
        cause = _("The bias never moves, so the line cannot leave its place. Does it learn too?")
    elif np.linalg.norm(last["weights"]) > 50 * np.linalg.norm(first["weights"]):
        cause = _("The weights grow without end. Which way should a wrong row push them?")
    else:
        cause = _("Does every wrong row, and no right one, move both the weights and the bias?")
    return told.format(rows=len(X), wrong=wrong) + " " + cause


def try_stopping(kit, X, y):
    corners, xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    hopeless = kit.steps("train", corners, xor, 25, keys=["errors"], most=2000)
    return try_training(kit, X, y), hopeless


def judge_stopping(seen, X, y):
    steps, hopeless = seen
    if any(not 1 <= step["errors"] <= 4 for step in hopeless):
        return _(
            "On XOR, every epoch has from 1 to 4 errors, but yours counts {counts}. Does the "
            "count start afresh each epoch? Can an error of -1 cancel one of +1?"
        ).format(counts=", ".join(f"{step['errors']:g}" for step in hopeless[:6]))
    if hopeless[-1]["number"] != 25:
        return _(
            "Asked for 25 epochs of XOR, it gave {count} steps. Is there one an epoch?"
        ).format(count=hopeless[-1]["number"])
    if any(step["errors"] == 0 for step in steps[:-1]):
        return _("It goes on after an epoch with no errors. What could it still learn?")
    if steps[-1]["errors"] != 0:
        return _("The last step still has errors. Do you yield the clean epoch before you stop?")
    return judge_training(steps, X, y)


exercise = project(
    Milestone(
        "Weighted sums, for a unit or a layer",
        "sums",
        a_layer,
        try_sums,
        judge_sums,
        hints=[
            "A row's sum is a dot product (lesson 1). One NumPy operator does all rows at once.",
            "X @ weights has the right shape in both cases. Add the bias to it.",
        ],
    ),
    Milestone(
        "The unit decides",
        "predict",
        a_unit,
        try_predict,
        judge_predict,
        hints=[
            "Comparing an array with a number compares each of its entries.",
            "sums(...) > 0 gives True and False, and .astype(int) makes them 1 and 0.",
        ],
    ),
    Milestone(
        "It finds a line, when there is one",
        "train",
        two_classes,
        try_training,
        judge_training,
        hints=[
            "Set the weights once. Then loop over the epochs and, inside, over the rows.",
            "For each row, error = target - output is 1, 0 or -1. It says which way to move.",
            "Add rate * error * row to the weights, and rate * error to the bias.",
        ],
    ),
    Milestone(
        "It knows when to stop",
        "train",
        two_classes,
        try_stopping,
        judge_stopping,
        hints=[
            "Set errors to 0 as each epoch begins, and add 1 for every wrong row.",
            "Yield the step first. Then, if errors is 0, leave the loop with break.",
        ],
    ),
    in_place={},
)
