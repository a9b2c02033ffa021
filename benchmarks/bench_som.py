"""Kohonen maps

Every contender trains a hexagonal Gaussian map of the same size for the same number of steps, with
the radius and rate as near as its options allow. "Study schedule" is Francisco's (2004): 50 epochs
at rate 0.5 and radius 2 to 1, then 300 at 0.05 and 1 to 0; other shapes take it in proportion.
"Steady rate" is R's own default, 0.05 falling linearly. Quality is the quantization error.

"Against R's defaults" leaves R to its own schedule, and gives the quantization and topographic
errors. Our side is `SOM(shape)`, and then the [closer fit](models/som.md#phases) with the widest
last radius that reaches R's quantization error. The search for that radius is not timed. The
closer fit was designed with the first three tables in view, and without the other three.
"""

import contextlib
import io
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numbasom
import numpy as np
import python_som
from harness import Case, SelfTimed
from minisom import MiniSom
from sklearn.datasets import load_digits, make_blobs, make_s_curve

from neuralkit import SOM, Phase
from neuralkit.matrix import nearest_rows

R_SCRIPT = """
suppressMessages(library(kohonen))
X <- matrix(readBin("X", "double", {size}), ncol = {width}, byrow = TRUE)
codes <- matrix(readBin("start", "double", {units} * {width}), ncol = {width}, byrow = TRUE)
grid <- somgrid({shape[1]}, {shape[0]}, "hexagonal", neighbourhood.fct = "gaussian")
train <- function(codes, epochs, alpha, radius) getCodes(som(X, grid, rlen = epochs, alpha = alpha,
    radius = radius, init = codes, dist.fcts = "sumofsquares", keep.data = FALSE))
by_default <- function() getCodes(som(X, somgrid({shape[1]}, {shape[0]}, "hexagonal"),
    dist.fcts = "sumofsquares", keep.data = FALSE))
set.seed(0)
cat(system.time({{ {phases} }})[["elapsed"]])
writeBin(as.vector(t(codes)), "codes")
"""


def study_schedule(ordering):
    return [Phase(ordering, 0.5, (2, 1)), Phase(6 * ordering, 0.05, (1, 0))]


def r_kohonen(X, shape, start, phases):
    # R's rate can only fall linearly, so it runs between the two ends of ours.
    ends = [(phase.rate, phase.rate / 101) for phase in phases]
    calls = [
        f"codes <- train(codes, {phase.epochs}, c{alpha}, c{phase.radius})"
        for phase, alpha in zip(phases, ends, strict=True)
    ] or ["codes <- by_default()"]
    script = R_SCRIPT.format(
        size=X.size, width=X.shape[1], units=len(start), shape=shape, phases="; ".join(calls)
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        X.tofile(folder / "X")
        start.tofile(folder / "start")
        (folder / "train.R").write_text(script)
        printed = subprocess.check_output(["Rscript", "train.R"], cwd=folder)
        return SelfTimed(float(printed), np.fromfile(folder / "codes"))


def minisom(X, shape, start, phases):
    weights = start.reshape(*shape, -1).copy()
    for phase in phases:
        som = MiniSom(
            *shape,
            X.shape[1],
            sigma=phase.radius[0],
            learning_rate=phase.rate,
            decay_function="inverse_decay_to_zero",
            topology="hexagonal",
            random_seed=0,
        )
        som._weights = weights
        som.train(X, phase.epochs * len(X), random_order=True)
    return weights


def numba_som(X, shape, phases):
    """numbasom has one fixed schedule, a square grid, and a kernel that it cuts off."""
    with contextlib.redirect_stdout(io.StringIO()):
        return numbasom.SOM(shape).train(X, sum(phase.epochs for phase in phases) * len(X))


def python_som_batch(X, shape, start, epochs):
    som = python_som.SOM(*shape, X.shape[1], neighborhood_radius=3.0, random_seed=0)
    som._weights = start.reshape(*shape, -1).copy()
    som.train(X, n_iteration=epochs, mode="batch")
    return som.get_weights()


def error_on(X):
    return lambda weights: f"{nearest_rows(X, weights.reshape(-1, X.shape[1]))[1].mean():.4g}"


def sampled_start(X, shape):
    return X[np.random.default_rng(1).choice(len(X), np.prod(shape), replace=False)]


def online(name, X, shape, phases, more_peers=False):
    start = sampled_start(X, shape)
    ours = SOM(shape, algorithm="online", init=start, phases=phases, random_state=0)
    peers = {"R kohonen": lambda: r_kohonen(X, shape, start, phases)}
    if more_peers:
        numba_som(X[:10], shape, phases)  # compile it first
        peers["MiniSom"] = lambda: minisom(X, shape, start, phases)
        peers["numbasom"] = lambda: numba_som(X, shape, phases)
    return Case(f"Online, {name}", lambda: ours.fit(X).weights_, peers, error_on(X))


def batch(name, X, shape, epochs=20):
    start = sampled_start(X, shape)
    # python-som's grid is square, and its radius falls to a third.
    phases = [Phase(epochs, radius=lambda t, total: 3 / (1 + 2 * t / total))]
    ours = SOM(shape, "rectangular", algorithm="batch", init=start, phases=phases)
    peers = {"python-som": lambda: python_som_batch(X, shape, start, epochs)}
    return Case(f"Batch, {name}", lambda: ours.fit(X).weights_, peers, error_on(X))


def closer_fit(shape, last_radius):
    phases = [Phase(10, radius=(max(shape) / 2, 4)), Phase(20, radius=(4, 1.9))]
    phases.append(Phase(20, radius=last_radius))
    return SOM(shape, neighborhood="epanechnikov", algorithm="batch", phases=phases)


def against_r_defaults(name, X, shape):
    def r_map():
        timed = r_kohonen(X, shape, sampled_start(X, shape), phases=[])
        # R shifts the other rows of a hexagonal grid.
        weights = timed.result.reshape(*shape, -1)[:, ::-1].reshape(-1, X.shape[1])
        return SelfTimed(timed.seconds, SOM.from_weights(weights, shape))

    def errors(som):
        return f"{som.quantization_error(X):.4g} and {som.topographic_error(X):.1%}"

    wanted = r_map().result.quantization_error(X)
    for radius in (1.8, 1.6, 1.5, 1.4, 1.3, 1.2, 1.15, 1.1, 1.05, 1.02, 1.01, 1.005, 1):
        if (closer := closer_fit(shape, radius)).fit(X).quantization_error(X) <= wanted:
            break
    for setting, som in ("defaults", SOM(shape, random_state=0)), (f"radius {radius}", closer):
        title = f"Against R's defaults, {name}, {setting}"
        yield Case(title, partial(som.fit, X), {"R kohonen": r_map}, errors)


def cases():
    rng = np.random.default_rng(0)
    diets, digits = rng.dirichlet(np.full(11, 0.1), 3872), load_digits().data
    colours, tall = rng.random((5000, 3)), rng.normal(size=(50_000, 32))
    wide = np.kron(digits.reshape(-1, 8, 8), np.ones((3, 3))).reshape(-1, 576)
    wide += rng.normal(size=wide.shape)
    shapes = [
        ("3,872 x 11 on 8x6", diets, (8, 6), 50),
        ("5,000 x 3 on 30x30", colours, (30, 30), 3),
        ("digits on 20x20", digits, (20, 20), 3),
        ("1,797 x 576 on 20x20", wide, (20, 20), 1),
    ]
    for name, X, shape, ordering in shapes:
        yield online(f"{name}, study schedule", X, shape, study_schedule(ordering), X.shape[1] < 20)
        steady = [Phase(2 * ordering + 2, 0.05, (max(shape) / 3, 0.5), "linear")]
        yield online(f"{name}, steady rate", X, shape, steady)
    narrow = [Phase(8, 0.05, (2, 0.5), "linear")]
    yield online("5,000 x 3 on 30x30, steady rate, radius 2 to 0.5", colours, (30, 30), narrow)
    yield online("10,000 x 32 on 100x100", tall[:10_000], (100, 100), [Phase(1, 0.05, (20, 1))])
    others = [
        ("4,000 x 6 skewed on 14x10", rng.lognormal(0, 0.6, (4000, 6)), (14, 10)),
        ("5,000 x 3 S-curve on 25x15", make_s_curve(5000, noise=0.1, random_state=0)[0], (25, 15)),
        (
            "6,000 x 20 blobs on 18x18",
            make_blobs(6000, 20, centers=30, random_state=0)[0],
            (18, 18),
        ),
    ]
    for name, X, shape, *_ in shapes[:3] + others:
        yield from against_r_defaults(name, X, shape)
    for name, X, shape, _ in [*shapes, ("50,000 x 32 on 20x20", tall, (20, 20), 0)]:
        yield batch(name, X, shape)
    for name, X in [("150 x 11", diets[:150]), ("digits", digits), ("50,000 x 32", tall)]:
        yield Case(f"`SOM().fit`, {name}", lambda X=X: SOM(random_state=0).fit(X))
    trained = SOM.from_weights(sampled_start(tall, (30, 30)), (30, 30), lattice="rectangular")
    peer = MiniSom(30, 30, 32)
    peer._weights = trained.weights_.reshape(30, 30, 32)
    yield Case(
        "Both errors and the U-matrix, 50,000 x 32 on 30x30",
        lambda: (
            trained.quantization_error(tall),
            trained.topographic_error(tall),
            trained.u_matrix(),
        ),
        {
            "MiniSom": lambda: (
                peer.quantization_error(tall),
                peer.topographic_error(tall),
                peer.distance_map(),
            )
        },
    )
