"""Your own multilayer perceptron

For after lessons 4a to 4c. It can use sums, from your perceptron.py. Use
NumPy alone. The hidden activation, the loss, the rate and the batches are up
to you: the checks look only at how your functions behave.

    neuralkit check mlp    which milestone you are at, and what is wrong
    neuralkit hint mlp     a nudge for that milestone
    neuralkit run mlp      watch your loop train

X is (n, inputs), with an example in each row. Y is (n, classes) and one-hot:
each row has a 1 under its class, and 0 elsewhere. sizes lists the width of
each layer, inputs first: [2, 8, 3] has one hidden layer, and there may be
more. weights and biases are lists, with an array for each layer of units:
(inputs, units) and (units,). rng is a NumPy generator of random numbers.

1. start(sizes, rng) returns (weights, biases), ready to be trained.

2. forward(weights, biases, X) returns the outputs, (n, classes), each from 0
   to 1. The largest in a row is the network's answer. It returns the last
   layer alone, so a helper that keeps every layer will serve 4 as well.

3. loss(weights, biases, X, Y) returns one number: how wrong the outputs are,
   as a mean over the rows.

4. gradients(weights, biases, X, Y) returns two lists, shaped like weights and
   biases: the slope of your loss along each number, by backpropagation. They
   are compared with what your loss does when that number is nudged.

5. train(X, Y, sizes, epochs, rng) starts a network and descends. It must learn
   classes that no line can part. After each epoch it hands out a step:

       yield {"weights": weights, "biases": biases, "loss": ...}

6. The same train learns handwritten digits: within 100 epochs on 400 of them,
   it gets 85% right among others that it never saw.
"""

import numpy as np

# So that Python finds mykit, run this file with: neuralkit run mlp
from mykit import perceptron

# BEGIN SOLUTION


def start(sizes, rng):
    weights, biases = [], []
    for layer in range(len(sizes) - 1):
        inputs, units = sizes[layer], sizes[layer + 1]
        weights.append(rng.normal(0, np.sqrt(2 / inputs), (inputs, units)))
        biases.append(np.zeros(units))
    return weights, biases


def softmax(sums):
    powers = np.exp(sums - sums.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def activities(weights, biases, X):
    layers = [X]
    for W, b in zip(weights[:-1], biases[:-1], strict=True):
        layers.append(np.tanh(perceptron.sums(layers[-1], W, b)))
    return [*layers, softmax(perceptron.sums(layers[-1], weights[-1], biases[-1]))]


def forward(weights, biases, X):
    return activities(weights, biases, X)[-1]


def loss(weights, biases, X, Y):
    outputs = forward(weights, biases, X)
    return -np.sum(Y * np.log(outputs + 1e-12)) / len(X)


def gradients(weights, biases, X, Y):
    layers = activities(weights, biases, X)
    delta = layers[-1] - Y
    weight_slopes, bias_slopes = [], []
    for layer in reversed(range(len(weights))):
        below = layers[layer]
        weight_slopes.insert(0, below.T @ delta / len(X))
        bias_slopes.insert(0, delta.mean(axis=0))
        delta = (delta @ weights[layer].T) * (1 - below**2)
    return weight_slopes, bias_slopes


def train(X, Y, sizes, epochs, rng):
    weights, biases = start(sizes, rng)
    rate = 0.2
    for _epoch in range(epochs):
        order = rng.permutation(len(X))
        for first in range(0, len(X), 16):
            batch = order[first : first + 16]
            weight_slopes, bias_slopes = gradients(weights, biases, X[batch], Y[batch])
            for layer in range(len(weights)):
                weights[layer] -= rate * weight_slopes[layer]
                biases[layer] -= rate * bias_slopes[layer]
        yield {"weights": weights, "biases": biases, "loss": loss(weights, biases, X, Y)}


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.datasets import make_circles
    from neuralkit.terminal import watch

    def with_answers(step):
        def predict(rows):
            return forward(step["weights"], step["biases"], rows).argmax(axis=1)

        return {"loss": step["loss"], "predict": predict}

    circles = make_circles(200)
    X, y = 2 * circles.X, circles.labels
    steps = train(X, np.eye(2)[y], [2, 12, 2], 300, np.random.default_rng(0))
    title = _("Your network, on simulated circles")
    watch(map(with_answers, steps), kind="classifier", X=X, y=y, title=title)

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project
from neuralkit.datasets import load_digits


def some_sizes(rng):
    return [64, int(rng.integers(20, 30)), 12, 3], int(rng.integers(1000))


def try_start(kit, sizes, seed):
    return [kit.call("start", sizes, np.random.default_rng(s)) for s in (seed, seed, seed + 1)]


def misshapen(pair, sizes):
    """Return what is wrong with the shapes of a pair (weights, biases), or of their slopes."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        return _("Two lists are wanted: one for the weights, and one for the biases.")
    wanted = [list(zip(sizes, sizes[1:], strict=False)), [(units,) for units in sizes[1:]]]
    for arrays, right in zip(pair, wanted, strict=True):
        found = [np.shape(array) for array in arrays]
        if found == right:
            continue
        told = _("For sizes {sizes}, the shapes should be {right}, and yours are {found}.")
        if found == right[::-1]:
            cause = _("The layers are in reverse order.")
        elif found == [shape[::-1] for shape in right]:
            cause = _("Which comes first, the inputs or the units?")
        else:
            cause = _("Is there one weight for each link, and one bias for each unit?")
        return told.format(sizes=sizes, right=right, found=found) + " " + cause
    return None


def judge_start(seen, sizes, seed):
    if fault := misshapen(seen[0], sizes):
        return fault
    first, again, other = (np.asarray(weights[0]) for weights, _biases in seen)
    if np.allclose(first, first[:, :1]):
        return _(
            "The hidden units all start alike, so they would all get the same slopes. What could "
            "ever make them differ?"
        )
    if not np.array_equal(first, again) or np.array_equal(first, other):
        return _("The seed does not decide the start. Do the numbers come from the rng given?")
    if np.abs(first).mean() > 1.5:
        return _("Weights this large push every unit to its extreme, where it learns nothing.")
    return None


def a_network(rng):
    sizes = [3, 5, 4, 3]
    weights = [rng.normal(0, 0.5, shape) for shape in zip(sizes, sizes[1:], strict=False)]
    biases = [rng.uniform(0.2, 0.6, units) for units in sizes[1:]]
    for W in weights[:-1]:
        W[:, 0] = np.abs(W[:, 0])  # so that a ReLU network has a path that is alive
    X = rng.normal(size=(7, 3))
    X[0], X[1] = np.abs(X[0]), -3 * np.sign(weights[0][:, 1])
    return weights, biases, X, np.eye(3)[rng.integers(3, size=7)]


def try_forward(kit, weights, biases, X, Y):
    def outputs(weights=weights, biases=biases, X=X):
        return kit.call("forward", weights, biases, X)

    def shifted(arrays, layer):
        changed = [array.copy() for array in arrays]
        changed[layer].flat[0] += 1
        return changed

    # Turning one layer's signs over, and the next one's back, would go unseen by tanh. Mixing
    # its units, and unmixing them in the next layer, goes unseen only if there is no activation.
    mix = np.eye(5) + 0.4
    mixed = [weights[0] @ mix, np.linalg.solve(mix, weights[1]), weights[2]]
    return {
        "plain": outputs(),
        "fewer": outputs(X=X[:2]),
        "mixed": outputs(mixed, [biases[0] @ mix, *biases[1:]]),
        "weights": [outputs(weights=shifted(weights, layer)) for layer in range(3)],
        "biases": [outputs(biases=shifted(biases, layer)) for layer in range(3)],
        "extreme": outputs(weights=[*weights[:2], 20 * weights[2]], biases=[*biases[:2], Y[0] - 3]),
    }


def judge_forward(seen, weights, biases, X, Y):
    def unchanged(other):
        return np.allclose(other, plain, rtol=0, atol=1e-12)

    plain = seen["plain"]
    if not isinstance(plain, np.ndarray) or plain.shape != Y.shape:
        return _(
            "For 7 rows and sizes [3, 5, 4, 3], one array of shape (7, 3) is wanted. Do you go "
            "through every layer, and return the last one's outputs alone?"
        )
    if not all(np.all((one >= 0) & (one <= 1)) for one in (plain, seen["extreme"])):
        return _("Some outputs are not between 0 and 1. What squashes the last layer's sums?")
    if not np.allclose(seen["fewer"], plain[:2]):
        return _(
            "A row's outputs change when other rows are taken away. Along which axis does your "
            "softmax add up?"
        )
    for layer in range(3):
        if unchanged(seen["weights"][layer]):
            return _(
                "Changing weights[{layer}] a little changes no output. Is each layer fed by the "
                "one before, through an activation that has a slope?"
            ).format(layer=layer)
        if unchanged(seen["biases"][layer]):
            return _("Changing biases[{layer}] changes no output. Is it added in?").format(
                layer=layer
            )
    if unchanged(seen["mixed"]):
        return _(
            "Your layers act as a single one, which can only draw straight lines. What should "
            "happen to a hidden layer's sums before they go on?"
        )
    return None


def try_loss(kit, weights, biases, X, Y):
    def loss(X, Y):
        return kit.call("loss", weights, biases, X, Y)

    biases[-1] = np.array([3.0, 0, -3])
    weights[-1] = weights[-1] / 20  # so that the network always answers class 0
    each = [loss(X, np.eye(3)[[label] * len(X)]) for label in range(3)]
    return each, loss(X, Y), loss(np.vstack([X, X]), np.vstack([Y, Y]))


def judge_loss(seen, weights, biases, X, Y):
    (right, _middle, wrong), once, twice = seen
    if not isinstance(once, int | float) or not np.isfinite(once):
        return _("The loss is not one finite number. Do you add over both rows and classes?")
    if np.isclose(right, wrong):
        return _("Right answers cost as much as wrong ones. Can errors cancel, or is Y unused?")
    if right > wrong or right < 0:
        return _(
            "Right answers cost {right:.3g}, and wrong ones {wrong:.3g}. A loss starts at 0, and "
            "grows with the error: look at its sign."
        ).format(right=right, wrong=wrong)
    if not np.isclose(once, twice):
        return _("Listing every row twice changes the loss. Is it a sum, or a mean?")
    return None


def try_gradients(kit, weights, biases, X, Y):
    def loss_with(array, place, nudge):
        array[place] += nudge
        loss = kit.call("loss", weights, biases, X, Y)
        array[place] -= nudge
        return loss

    calls = []
    with kit.spying("loss", calls.append), kit.spying("forward", calls.append):
        slopes = kit.call("gradients", weights, biases, X, Y)
    measured = [np.zeros_like(array) for array in weights + biases]
    for array, slope in zip(weights + biases, measured, strict=True):
        for place in np.ndindex(array.shape):
            slope[place] = (loss_with(array, place, 1e-6) - loss_with(array, place, -1e-6)) / 2e-6
    return slopes, measured, len(calls)


def judge_gradients(seen, weights, biases, X, Y):
    def agree(found, measured):
        return np.linalg.norm(found - measured) <= 1e-3 * np.linalg.norm(measured)

    slopes, measured, calls = seen
    if fault := misshapen(slopes, [3, 5, 4, 3]):
        return fault
    if calls > 30:
        return _(
            "This nudges each weight in turn, which is a fine check but far too slow to train "
            "with. One pass forward and one back can give every slope (lesson 4b)."
        )
    if not all(np.any(slope) for slope in measured):
        return _("Nudging a layer does nothing to your loss. Mend forward and loss first.")
    found = [np.asarray(array, dtype=float) for array in [*slopes[0], *slopes[1]]]
    # From the outputs back, since a fault spoils all the layers before it.
    for place in (2, 5, 1, 4, 0, 3):
        mine, right = found[place], measured[place]
        if agree(mine, right):
            continue
        layer, worst = place % 3, np.unravel_index(np.argmax(np.abs(mine - right)), right.shape)
        factor = np.sum(mine * right) / np.sum(right**2)
        in_proportion = abs(factor) > 1e-9 and agree(mine / factor, right)
        if in_proportion and factor < 0:
            cause = _("The sign is the other way round. Is it output - target, or the reverse?")
        elif in_proportion and np.isclose([factor, 1 / factor], len(X), rtol=0.01).any():
            cause = _(
                "They differ by a factor of 7, and there are 7 rows. The loss is a mean: do you "
                "divide by the rows exactly once?"
            )
        elif in_proportion:
            cause = _(
                "All of this layer's are {factor:.3g} times too large. Does the loss have a "
                "factor that the slopes lack, such as the 2 of a square, or a mean over classes?"
            ).format(factor=factor)
        elif place >= 3:
            cause = _("This layer's weights are right. Does its bias get the delta of every row?")
        elif layer == 2:
            cause = _(
                "It starts at the last layer. Does your first delta belong to your loss and your "
                "outputs, and is it multiplied by what came into that layer?"
            )
        else:
            cause = _(
                "The layers after this one are right, so the fault is in passing delta back. "
                "Does it go through the weights, and is it then multiplied by a slope? If so, "
                "is that slope written for the unit's sum, or for its output?"
            )
        name = ("weights", "biases")[place // 3] + f"[{layer}]{list(map(int, worst))}"
        told = _("For {name} you give {mine:.4g}, but nudging it shows a slope of {right:.4g}.")
        return told.format(name=name, mine=mine[worst], right=right[worst]) + " " + cause
    return None


def four_corners(rng):
    """Return XOR as four clouds: rows to learn from, and rows to be tested on."""
    corners = np.tile([[-1, -1], [-1, 1], [1, -1], [1, 1]], (32, 1))
    X, y = 1.5 * corners + rng.normal(0, 0.3, (128, 2)), (corners.prod(axis=1) < 0).astype(int)
    return X[:64], y[:64], X[64:], y[64:], [2, 12, 2], 1500, 0.95, int(rng.integers(1000))


def some_digits(rng):
    digits = load_digits()
    rows = rng.permutation(len(digits.X))[:700]
    X, y = digits.X[rows] / digits.X.max(), digits.labels[rows].astype(int)
    return X[:400], y[:400], X[400:], y[400:], [64, 32, 10], 100, 0.85, int(rng.integers(1000))


def wastes_batches(kit, X, Y, sizes, epochs, seed):
    """Return whether an epoch skips its batches, or ends the same if all but the last mislead."""

    def first_epoch(spy):
        with kit.spying("gradients", spy):
            rng = np.random.default_rng(seed)
            return kit.steps("train", X, Y, sizes, epochs, rng, keys=["weights"], until=bool)[0]

    def mislead(arguments):
        misled.append(arguments)
        if len(misled) < len(batches):
            arguments[3] = np.roll(arguments[3], 1, axis=1)

    batches, misled = [], []
    plain = first_epoch(batches.append)
    if len(batches) < 2 or len(batches[0][2]) == len(X):
        return len(batches) == 1 and len(batches[0][2]) <= len(X) / 2
    return np.array_equal(plain["weights"][-1], first_epoch(mislead)["weights"][-1])


def try_training(kit, X, y, unseen, classes, sizes, epochs, goal, seed):
    def answers(step):
        return np.argmax(kit.call("forward", step["weights"], step["biases"], unseen), axis=1)

    def has_learnt(step):
        return step["number"] > 1 and np.mean(answers(step) == classes) >= goal

    Y, rng = np.eye(sizes[-1])[y], np.random.default_rng(seed)
    keys = ["weights", "biases", "loss"]
    steps = kit.steps("train", X, Y, sizes, epochs, rng, keys=keys, until=has_learnt)
    first, last = steps[0], steps[-1]
    for key in ("weights", "biases"):
        for layer, array in enumerate(last[key]):
            kit.decimals(f"{key}[{layer}]", array)
    return {
        "answers": answers(last),
        "losses": [kit.call("loss", step["weights"], step["biases"], X, Y) for step in steps],
        "reported": last["loss"],
        "steps": last["number"],
        "still": list(map(np.array_equal, first["weights"], last["weights"])),
        "still_biases": list(map(np.array_equal, first["biases"], last["biases"])),
        "wastes_batches": wastes_batches(kit, X, Y, sizes, epochs, seed),
    }


def judge_training(seen, X, y, unseen, classes, sizes, epochs, goal, seed):
    if not isinstance(seen["reported"], int | float):
        return _('The "loss" of a step should be one number: call your function there.')
    share, losses = np.mean(seen["answers"] == classes), np.array(seen["losses"])
    if seen["steps"] == 1:
        return _("It gave fewer steps than epochs. Is the yield inside the loop over epochs?")
    if all(seen["still"]):
        return _("The weights never change. Do the new ones get back into the lists?")
    if any(seen["still"]):
        return _("One layer never changes. Does the update reach them all?")
    if any(seen["still_biases"]):
        return _("A layer's biases never change. Do they take a step too, as its weights do?")
    if seen["wastes_batches"]:
        return _(
            "Only one batch of each epoch moves the weights, and the other rows are wasted. Are "
            "the slopes and the update both inside the loop over batches?"
        )
    if share >= goal:
        return None
    if seen["steps"] < epochs:
        cause = _("It stopped before its last epoch. What ends the loop?")
    elif not np.isfinite(losses).all() or losses[-1] > 1.5 * losses[0] or losses.min() > 5:
        cause = _("The loss climbs. Do you step against the slope, and is the rate small enough?")
    elif np.mean(np.diff(losses) > 0) > 0.35:
        cause = _(
            "The loss jumps about. Is the rate too large? Does each epoch go on from the last, "
            "and do the rows of X and Y stay paired?"
        )
    else:
        cause = _("The loss falls, but too slowly. Try a larger rate, or a step for each batch.")
    told = _(
        "After {epochs} epochs it gets {share:.0%} of new rows right, and needs {goal:.0%}. The "
        "loss went from {first:.3g} to {last:.3g}."
    )
    figures = {"epochs": epochs, "share": share, "goal": goal}
    return told.format(**figures, first=losses[0], last=losses[-1]) + " " + cause


def try_lasting(kit, X, y, unseen, classes, sizes, epochs, goal, seed):
    """Also train for 150 epochs, since `try_training` stops as soon as the goal is met."""
    seen = try_training(kit, X, y, unseen, classes, sizes, epochs, goal, seed)
    Y, rng = np.eye(2)[y], np.random.default_rng(seed)
    steps = kit.steps("train", X, Y, sizes, 150, rng, keys=["weights", "biases"])
    return seen, [kit.call("loss", step["weights"], step["biases"], X, Y) for step in steps]


def judge_lasting(seen, *case):
    training, losses = seen
    if np.nanmin(losses) < 0.8 * losses[0] and not losses[-1] < 1.5 * losses[0]:
        return _(
            "The loss falls to {lowest:.3g}, but after 150 epochs it has climbed to {last:.3g}. "
            "Does the rate run below zero, or is it too large?"
        ).format(lowest=np.nanmin(losses), last=losses[-1])
    return judge_training(training, *case)


exercise = project(
    Milestone(
        "A network to start from",
        "start",
        some_sizes,
        try_start,
        judge_start,
        hints=[
            "Each pair of neighbours in sizes makes one layer: its inputs, and its units.",
            "rng.normal(0, spread, (inputs, units)) draws a layer's weights. A good spread is "
            "np.sqrt(2 / inputs). The biases can start at 0.",
        ],
    ),
    Milestone(
        "Forward, through any number of layers",
        "forward",
        a_network,
        try_forward,
        judge_forward,
        hints=[
            "Each layer is perceptron.sums and then an activation. Its outputs feed the next.",
            "Use tanh, ReLU or a sigmoid in the hidden layers, and softmax in the last (lesson "
            "4c). A helper that returns every layer's outputs will serve gradients too.",
            "For softmax, take e = np.exp(sums - sums.max(axis=1, keepdims=True)), and divide it "
            "by e.sum(axis=1, keepdims=True).",
        ],
    ),
    Milestone(
        "One number for how wrong it is",
        "loss",
        a_network,
        try_loss,
        judge_loss,
        hints=[
            "Cross-entropy suits softmax: a row costs -log of the output for its true class.",
            "Y * np.log(outputs) keeps only the true classes. Add it all up, change the sign, "
            "and divide by len(X). Adding 1e-12 inside the log keeps it finite.",
        ],
    ),
    Milestone(
        "Backpropagation agrees with nudging",
        "gradients",
        a_network,
        try_gradients,
        judge_gradients,
        hints=[
            "Go forward, and keep what came into each layer. Then go back with delta, the slope "
            "of the loss along a layer's sums (lesson 4b).",
            "With softmax and cross-entropy, the last delta is outputs - Y. If A came into a "
            "layer, its slopes are A.T @ delta / n and delta.mean(axis=0).",
            "The delta before is (delta @ W.T) * slope. In terms of A, the slope is 1 - A**2 "
            "for tanh, A * (1 - A) for a sigmoid, and A > 0 for ReLU.",
        ],
    ),
    Milestone(
        "It learns what no line can",
        "train",
        four_corners,
        try_lasting,
        judge_lasting,
        hints=[
            "Call start once. In each epoch, get the gradients, step against them, and yield.",
            "For each layer, weights[layer] -= rate * its slopes, and the biases likewise. Try a "
            "rate of 0.2, or 1 with sigmoids.",
        ],
    ),
    Milestone(
        "It reads digits that it never saw",
        "train",
        some_digits,
        try_training,
        judge_training,
        hints=[
            "One step an epoch makes only 100 steps. Mini-batches make many more (lesson 4c).",
            "In each epoch, take order = rng.permutation(len(X)). For each slice of 16 of it, "
            "take a step with the gradients of X[batch] and Y[batch].",
        ],
    ),
    in_place={},
)
