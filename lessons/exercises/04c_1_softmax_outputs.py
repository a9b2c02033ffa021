"""The last layer of a classifier

Write three functions. Each works on a table with one example in each row.

one_hot(labels, count) turns labels from 0 to count - 1 into rows of targets.
softmax(sums) turns each row of sums into probabilities, even if they are huge.
cross_entropy(outputs, targets) gives the mean, over the rows, of -ln of the
probability that went to the right answer.
"""

import numpy as np


def one_hot(labels, count):
    # BEGIN SOLUTION
    return np.eye(count)[labels]
    # END SOLUTION


def softmax(sums):
    # BEGIN SOLUTION
    powers = np.exp(sums - sums.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
    # END SOLUTION


def cross_entropy(outputs, targets):
    # BEGIN SOLUTION
    chances = (outputs * targets).sum(axis=1)
    return -np.log(chances).mean()
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import datasets

    seen, unseen = datasets.load_digits().split()
    X, T, W = seen.X / 16, np.array(one_hot(seen.labels, 10)), np.zeros((64, 10))
    print(_("Your layer learns the digits. Its loss, and its score on the test set:"))
    for epoch in range(201):
        outputs = np.array(softmax(X @ W))
        if epoch % 40 == 0:
            right = np.mean((unseen.X @ W).argmax(axis=1) == unseen.labels)
            print(f"{epoch:5}: {cross_entropy(outputs, T):.3f}  {right:.0%}")
        W -= X.T @ (outputs - T) / len(X)

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("one_hot", [2, 0], 4),
        Call("one_hot", [1, 1, 0, 2], 3, hidden=True),
        Call("softmax", [[1.8, 1.1, 0.0], [-1.0, 2.0, 0.5]]),
        Call("softmax", [[1000.0, 1001.0], [0.0, -2.0]]),
        Call("softmax", [[3.0, -1.0], [0.0, 0.5], [-900.0, -902.0]], hidden=True),
        Call("cross_entropy", [[0.6, 0.3, 0.1], [0.2, 0.1, 0.7]], [[0, 1, 0], [0, 0, 1]]),
        Call(
            "cross_entropy", [[0.9, 0.1], [0.4, 0.6], [0.8, 0.2]], np.eye(2)[[0, 0, 1]], hidden=True
        ),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "The rows of np.eye(count) are the targets that you need. Pick them by label.",
        "Take each row's own largest sum off it before exp. No probability changes.",
        "axis=1, keepdims=True gives a column with one number for each row.",
    ],
    mistakes=[
        Mistake(
            "sums - sums.max(axis=1, keepdims=True)",
            "sums",
            "exp overflows on large sums. Take each row's largest sum off first.",
        ),
        Mistake(
            "sums.max(axis=1, keepdims=True)",
            "sums.max()",
            "One maximum served the whole table, so a low row became 0 / 0. Each row needs its "
            "own.",
        ),
        Mistake(
            "powers.sum(axis=1, keepdims=True)",
            "powers.sum()",
            "The whole table adds up to 1. Each row must add up to 1 by itself.",
        ),
        Mistake(
            "powers.sum(axis=1, keepdims=True)",
            "powers.sum(axis=1)",
            "The rows' totals lie along a row. Stand them in a column, with keepdims=True.",
        ),
        Mistake(
            "-np.log(chances).mean()",
            "-(targets * np.log(outputs)).mean()",
            "The mean ran over every entry. Add along each row, and average over the rows.",
        ),
    ],
)
