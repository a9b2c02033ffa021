"""Your own self-organizing map

For after lessons 10 to 12. It can use distances, the first milestone of your
kmeans.py. Use NumPy alone. The kernel, the start and the schedules are up to
you: the checks look only at how your functions behave.

    neuralkit check som    which milestone you are at, and what is wrong
    neuralkit hint som     a nudge for that milestone
    neuralkit run som      watch your loop train, and see your U-matrix

X is (n, d), and a sample is one row of it. The grid is a rectangle, whose
shape is (rows, columns), and it does not wrap around. weights is
(rows, columns, d), so a unit's place is a pair (row, column). rng is a NumPy
generator of random numbers.

1. winner(weights, sample) returns the place of the unit nearest to the sample.

2. pull(shape, place, radius) returns (rows, columns): how hard each unit is
   pulled when the one at `place` wins. It is 1 there, and fades to 0 with
   distance on the grid. A larger radius reaches further.

3. update(weights, sample, radius, rate) returns the weights after one sample:
   each unit goes rate × its pull of the way towards it.

4. train(X, shape, epochs, rng) starts from random weights, and must end with a
   map that has no twist. After each epoch it hands out a step:

       yield {"weights": weights, "error": error}

   error is the mean distance from the rows of X to their winners.

5. The same train also ends close to the data, whatever the shape of the grid,
   the number of columns in X, or their scale.

6. u_matrix(weights) returns (rows, columns): the mean distance from each
   unit's weights to those of its neighbours on the grid. Either the four
   beside it or all eight will do.
"""

import numpy as np

# So that Python finds mykit, run this file with: neuralkit run som
from mykit import kmeans

# BEGIN SOLUTION


def winner(weights, sample):
    columns, d = weights.shape[1:]
    nearest = kmeans.distances(sample[None], weights.reshape(-1, d)).argmin()
    return divmod(nearest, columns)


def pull(shape, place, radius):
    rows, columns = np.indices(shape)
    squares = (rows - place[0]) ** 2 + (columns - place[1]) ** 2
    return np.exp(-squares / (2 * radius**2))


def update(weights, sample, radius, rate):
    strength = pull(weights.shape[:2], winner(weights, sample), radius)
    return weights + rate * strength[:, :, None] * (sample - weights)


def train(X, shape, epochs, rng):
    weights = rng.uniform(X.min(axis=0), X.max(axis=0), (*shape, X.shape[1]))
    radii = np.geomspace(max(shape) / 2, 0.5, epochs)
    rates = np.geomspace(0.5, 0.05, epochs)
    for radius, rate in zip(radii, rates, strict=True):
        for sample in rng.permutation(X):
            weights = update(weights, sample, radius, rate)
        table = kmeans.distances(X, weights.reshape(-1, X.shape[1]))
        yield {"weights": weights, "error": table.min(axis=1).mean()}


def u_matrix(weights):
    rows, columns = weights.shape[:2]
    heights = np.zeros((rows, columns))
    for r, c in np.ndindex(rows, columns):
        around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        inside = [(i, j) for i, j in around if 0 <= i < rows and 0 <= j < columns]
        gaps = [np.linalg.norm(weights[r, c] - weights[place]) for place in inside]
        heights[r, c] = np.mean(gaps)
    return heights


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.datasets import make_blobs
    from neuralkit.terminal import watch

    X = make_blobs(300).X
    steps = train(X, (10, 10), 30, np.random.default_rng())
    last = watch(steps, kind="som", X=X, title=_("Your map, on simulated clusters"))
    if "u_matrix" in globals():
        heights = np.array(u_matrix(last["weights"]))
        print(_("Your U-matrix: look for four valleys, parted by ridges (#)."))
        for row in (4 * heights / heights.max()).round().astype(int):
            print("".join(" .:*#"[level] * 3 for level in row))

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def gaps(X, weights):
    """Return the distance from each row to each unit."""
    return np.linalg.norm(X[:, None] - np.reshape(weights, (-1, X.shape[1])), axis=2)


def a_map(rng):
    return rng.normal(size=(4, 6, 3)), rng.normal(size=(25, 3))


def try_winner(kit, weights, X):
    return [kit.call("winner", weights, sample) for sample in X]


def judge_winner(seen, weights, X):
    def places(units):
        return np.column_stack(np.divmod(units, 6))

    if np.shape(seen) != (len(X), 2):
        return _(
            "A place is a pair, (row, column). Is yours the unit's number in a flat list? "
            "divmod(number, columns) turns one into the other."
        )
    nearest = gaps(X, weights).argmin(axis=1)
    if np.array_equal(seen, places(nearest)):
        return None
    if np.array_equal(seen, places(gaps(X, weights).argmax(axis=1))):
        return _("Your winner is the unit that is furthest from the sample.")
    if np.array_equal(seen, places(nearest)[:, ::-1]) or np.array_equal(
        seen, np.column_stack(np.divmod(nearest, 4))
    ):
        return _("The unit is right, but its place is not. Are rows and columns mixed up?")
    return _("That is not always the nearest unit. Do you compare Euclidean distances?")


def a_place(rng):
    return (9, 12), (int(rng.integers(2, 4)), int(rng.integers(6, 9)))


def try_pull(kit, shape, place):
    pulls = [kit.call("pull", shape, place, radius) for radius in (1.5, 3.0)]
    return *pulls, kit.call("pull", shape, (0, 0), 1.5)


def judge_pull(seen, shape, place):
    if np.shape(seen[0]) != shape:
        return _("For a grid of {shape}, the pull has shape {found}. Is there one a unit?").format(
            shape=shape, found=np.shape(seen[0])
        )
    narrow, wide, corner = (np.asarray(one, dtype=float) for one in seen)
    row, column = place
    if narrow.max() > narrow[place] + 1e-9:
        return _(
            "Another unit is pulled harder than the winner. Is a minus sign missing, or are "
            "rows and columns mixed up?"
        )
    if not np.isclose(narrow[place], 1):
        return _("The winner's own pull is {pull:.3g}, and not 1.").format(pull=narrow[place])
    near = wide[row - 2 : row + 3, column - 2 : column + 3]
    if not (np.allclose(near, near[::-1]) and np.allclose(near, near.T)):
        return _(
            "Units equally far from the winner get different pulls. Do you measure on the grid, "
            "by row and by column?"
        )
    if near[2, 3] <= 0 and np.asarray(seen[1]).dtype.kind == "i":
        return _("The pull is held in integers, which drop every decimal. Make it of floats.")
    if near[2, 3] <= 0:
        return _("The winner's neighbours get no pull, so this would be k-means, and no map.")
    if np.abs(corner[-1]).max() > 0.2 or np.any(np.diff(np.maximum(wide[row, column:], 0)) > 1e-9):
        return _("Far units are still pulled hard. Does the pull fade with distance on the grid?")
    if np.maximum(wide, 0).sum() <= np.maximum(narrow, 0).sum():
        return _("A larger radius reaches no further. Where does it go in your formula?")
    return None


def try_update(kit, weights, X):
    place = divmod(int(gaps(X, weights)[0].argmin()), 6)
    pull, swapped = (kit.call("pull", (4, 6), place, radius) for radius in (1.5, 0.4))
    return kit.call("update", weights.copy(), X[0], 1.5, 0.4), pull, swapped


def judge_update(seen, weights, X):
    if np.shape(seen[0]) != weights.shape:
        return _("update should return the new weights alone, in the shape that they came in.")
    moves, pull = seen[0] - weights, np.asarray(seen[1], dtype=float)[:, :, None]
    right = 0.4 * pull * (X[0] - weights)
    if not moves.any():
        return _("No unit moved. Do you return the new weights, or the old?")
    if np.allclose(moves, right):
        return None
    if np.allclose(moves, 1.5 * np.asarray(seen[2])[:, :, None] * (X[0] - weights)):
        return _("The radius and the rate are swapped. In which order does update take them?")
    if np.allclose(moves, -right):
        return _("The units run away from the sample. Which way does your difference point?")
    if np.allclose(moves, right / 0.4):
        return _("The winner jumps right onto the sample. What became of the rate?")
    if moves.any(axis=2).sum() == 1:
        return _("Only the winner moved. What about the units that it pulls?")
    if np.allclose(moves, 0.4 * (X[0] - weights)):
        return _("All units move alike, near the winner or far. What became of the pull?")
    if np.linalg.matrix_rank(moves.reshape(-1, 3), tol=1e-9) == 1:
        return _(
            "All units move in the same direction. Each should head for the sample from where it "
            "is: whose weights do you subtract?"
        )
    return _("The moves are not rate × pull of the way. Is the pull centred on the winner?")


def a_square(rng):
    """Return points that cover a square evenly, in an order that hides it."""
    points = (np.indices((11, 11)).reshape(2, -1).T + rng.uniform(size=(121, 2))) / 11
    return rng.permutation(points), (6, 6), int(rng.integers(1000))


def trained(kit, X, shape, seed):
    """Return the first and the last step. The last also says what `pull` and `update` got."""
    rng, pulls, updates = np.random.default_rng(seed), [], []
    with kit.spying("pull", pulls.append), kit.spying("update", updates.append):
        steps = kit.steps("train", X, shape, 20, rng, keys=["weights", "error"])
    kit.decimals("weights", steps[-1]["weights"])
    radii, rates = [call[2] for call in pulls] or [1], [call[3] for call in updates] or [1]
    given = {"radii": (np.min(radii), np.max(radii)), "rates": (np.min(rates), np.max(rates))}
    return steps[0], steps[-1] | given | {"updates": len(updates)}


def misdriven(last):
    """Return what is wrong with the radii and the rates that a run used, if anything."""
    if last["rates"][1] > max(1, last["radii"][1]):
        return _(
            "update gets a rate of {rate:.3g}, which throws units far past the sample. Are the "
            "radius and the rate swapped in your call?"
        ).format(rate=last["rates"][1])
    if min(last["radii"][0], last["rates"][0]) < -1e-9:
        return _(
            "A schedule runs below zero: the radius gets down to {radius:.3g}, and the rate to "
            "{rate:.3g}. Both must stay above 0 to the last epoch."
        ).format(radius=last["radii"][0], rate=last["rates"][0])
    if 0 < last["updates"] <= 20:
        return _("Only one row of each epoch moves the map. Is update inside the loop over rows?")
    return None


def broken(run, X, shape):
    first, last = run
    if np.shape(last["weights"]) != (*shape, X.shape[1]):
        return _("The weights of a step have shape {found}, and should have {right}.").format(
            found=np.shape(last["weights"]), right=(*shape, X.shape[1])
        )
    if fault := misdriven(last):
        return fault
    if not np.isfinite(last["weights"]).all():
        return _("The weights became nan. Does the radius reach 0, and get divided by?")
    if last["number"] < 20:
        return _("It gave fewer steps than epochs. Is the yield inside the loop over epochs?")
    if np.array_equal(first["weights"], last["weights"]):
        return _("Every epoch ends with the same weights. Are they kept from one to the next?")
    return None


def is_flat(weights):
    """Return whether nearly all the cells of the net lie the same side up."""
    down = weights[1:, 1:] - weights[:-1, :-1]
    up = weights[:-1, 1:] - weights[1:, :-1]
    areas = down[..., 0] * up[..., 1] - down[..., 1] * up[..., 0]
    return max(np.mean(areas > 0), np.mean(areas < 0)) > 0.9


def try_untwisting(kit, X, shape, seed):
    return [trained(kit, X, shape, seed + run) for run in range(5)]


def judge_untwisting(runs, X, shape, seed):
    for run in runs:
        if fault := broken(run, X, shape):
            return fault
    twisted = sum(not is_flat(np.asarray(last["weights"])) for _first, last in runs)
    if twisted > 1:  # even a good schedule is unlucky now and then
        return _(
            "On a square, {twisted} of 5 maps ended twisted or crumpled. Far corners must agree "
            "early on which way is up. How wide does your radius start, does it shrink slowly, "
            "and does the rate last until then?"
        ).format(twisted=twisted)
    return None


def a_tilted_sheet(rng):
    """Return a rectangle of 20 by 35, lying in four dimensions, far from the origin."""
    points = (np.indices((9, 16)).reshape(2, -1).T + rng.uniform(size=(144, 2))) * [20 / 9, 35 / 16]
    tilt = np.linalg.qr(rng.normal(size=(4, 2)))[0].T
    return rng.permutation(points) @ tilt + 50, (4, 7), int(rng.integers(1000))


def try_fit(kit, X, shape, seed):
    trained(kit, X[:40].astype(int), shape, seed)  # the weights must still be floats
    return trained(kit, X, shape, seed)


def judge_fit(run, X, shape, seed):
    if fault := broken(run, X, shape):
        return fault
    weights = np.reshape(run[1]["weights"], (-1, 4))
    error = gaps(X, weights).min(axis=1).mean()
    if error > 2.9:  # units in an even grid would give 1.9
        told = _("On a sheet of 20 by 35, the error ends at {error:.3g}, and should be under 2.9.")
        if np.linalg.norm(weights - X.mean(axis=0), axis=1).max() > 30:
            cause = _("Some units never reached the data. Where do they start, and what tows them?")
        else:
            cause = _(
                "The units are still huddled, since neighbours hold each other back. How small "
                "does your radius get, and is any rate left by then?"
            )
        return told.format(error=error) + " " + cause
    if np.isclose(run[1]["error"], gaps(X, weights).min(axis=0).mean(), rtol=0.05):
        return _(
            "Your error goes from each unit to its nearest row, and should go from each row to "
            "its nearest unit. Along which axis do you take the minimum?"
        )
    if not np.isclose(run[1]["error"], error, rtol=0.25):
        return _(
            "The last step says that the error is {told:.4g}, but it is {error:.4g}. Is yours a "
            "mean, of distances that are not squared?"
        ).format(told=run[1]["error"], error=error)
    return None


def an_even_net(rng):
    """Return a net whose links all have one length."""
    link = int(rng.integers(2, 6)) + 0.3
    return link * np.dstack([*np.indices((6, 7)), np.ones((6, 7))]), link


def try_heights(kit, weights, link):
    torn_across, torn_down = weights.copy(), weights.copy()
    torn_across[3:, :, 2] += 10 * link
    torn_down[:, 3:, 2] += 10 * link
    nets = weights, 2 * weights, torn_across, torn_down
    return [kit.decimals("u_matrix(...)", kit.call("u_matrix", net)) for net in nets]


def judge_heights(seen, weights, link):
    if np.shape(seen[0]) != (6, 7):
        return _("A map of (6, 7) gives heights of shape {found}. Is there one a unit?").format(
            found=np.shape(seen[0])
        )
    even, doubled, across, down = map(np.asarray, seen)
    inner, edges = even[2, 2], even[[0, -1, 2, 2], [2, 2, 0, -1]]
    if inner > 0 and np.allclose(doubled, 4 * even):
        return _("A net twice the size gets heights four times as great. Is a root missing?")
    if inner <= 0 or not np.allclose(doubled, 2 * even):
        return _("A net twice the size should be twice as high. Do you measure between weights?")
    if edges.max() > 1.1 * inner:
        return _("An even net gets a ridge along its edge. Which unit does an index of -1 reach?")
    if not 0.99 * link <= inner <= 1.25 * link:  # diagonal neighbours may count
        return _(
            "Every link is {link:g} long, but an inner unit gets {height:.3g}. Is it a mean, and "
            "over the neighbours alone?"
        ).format(link=link, height=inner)
    if edges.min() < 0.9 * inner:
        return _("An even net gets a valley along its edge. How many neighbours has a unit there?")
    for torn in (across, down.T):
        if min(torn[2].min(), torn[3].min()) < 1.5 * max(torn[1].max(), torn[4].max()):
            return _(
                "A tear in the net should raise the units on both its sides, and no others. Do "
                "you look up, down, left and right, one unit away?"
            )
    return None


exercise = project(
    Milestone(
        "The nearest unit wins",
        "winner",
        a_map,
        try_winner,
        judge_winner,
        hints=[
            "To k-means, the units are just centres: weights.reshape(-1, d) lists them row by "
            "row. sample[None] is a table of one point.",
            "The .argmin() of kmeans.distances is the winner's number in that list. "
            "divmod(number, columns) turns it into (row, column).",
        ],
    ),
    Milestone(
        "The pull fades across the grid",
        "pull",
        a_place,
        try_pull,
        judge_pull,
        hints=[
            "No weights come into this: only how far each place is from the winner's (lesson 11).",
            "rows, columns = np.indices(shape) gives every unit's row and column. Work out the "
            "squared distance to the place, and then np.exp(-squares / (2 * radius**2)).",
        ],
    ),
    Milestone(
        "One sample moves a neighbourhood",
        "update",
        a_map,
        try_update,
        judge_update,
        hints=[
            "Find the winner, and then the pull. sample - weights is each unit's way to go.",
            "The pull is (rows, columns), and the ways are (rows, columns, d). Indexing the pull "
            "with [:, :, None] lets you multiply them.",
        ],
    ),
    Milestone(
        "The map untwists",
        "train",
        a_square,
        try_untwisting,
        judge_untwisting,
        hints=[
            "In each epoch, update with every row of rng.permutation(X), and then yield. Shake "
            "first, and tug later (lesson 11).",
            "Start the radius at half the longer side, and the rate at 0.5. "
            "np.linspace(first, last, epochs) gives a value for each epoch.",
        ],
    ),
    Milestone(
        "The map fits",
        "train",
        a_tilted_sheet,
        try_fit,
        judge_fit,
        hints=[
            "A wide radius gives order, and a narrow one gives fit. A map needs both, in turn.",
            "End with a radius near 0.5 and a rate near 0.05. Start among the data, with "
            "rng.uniform(X.min(axis=0), X.max(axis=0), (rows, columns, d)).",
        ],
    ),
    Milestone(
        "The U-matrix shows the gaps",
        "u_matrix",
        an_even_net,
        try_heights,
        judge_heights,
        hints=[
            "Loop over the rows and the columns, and list the four places around each unit.",
            "Keep those with 0 <= row < rows and 0 <= column < columns. Take the mean of "
            "np.linalg.norm(weights[here] - weights[there]) over them.",
        ],
    ),
    in_place={"update": "weights"},
)
