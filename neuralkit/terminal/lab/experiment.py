"""Álvarez Llorente et al.'s experiment, over many seeds: 9 characters of 25 pixels on 3 x 3 units.

Maps train under 10 pairs of schedules, 3 kernels and 2 starts: random, or on the plane of greatest
variance. A seed picks the nine letters, their order and the random start. A letter is misclassified
if its unit is already taken.

The paper gives neither its letters, its constants, the spacing of its units nor its test of
convergence, so this repeats its design and cannot repeat its table. Here units are 1 apart, and a
run has converged when an iteration changes no weight by more than 0.001, within 1,000 iterations.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.padding import Padding

from neuralkit import datasets
from neuralkit.labs.som import RUNAWAY, STARTS, misclassified
from neuralkit.language import N_, _
from neuralkit.matrix import Array, Indices, Mask, check_count, random_generator, squared_euclidean
from neuralkit.som import KERNELS, Kernel, Lattice, initial_weights
from neuralkit.terminal.console import table

LATTICE, N_PATTERNS = Lattice.grid((3, 3)), 9
MOST_ITERATIONS = 1000
TOLERANCE = 0.001  # converged: an iteration has changed no weight by more than this
MOST_SEEDS = 1000

SLOW, ROOT, EIGHTH, FAST = "1/t^(1/4)", "1/√t", "1/t^(1/8)", "1/t"
T = np.arange(MOST_ITERATIONS)
DECAYS = {
    SLOW: (T + 1) ** -0.25,
    ROOT: (T + 1) ** -0.5,
    EIGHTH: (T + 1) ** -0.125,
    FAST: 1 / (T + 1),
    "0.5(1 − t/1000)": 0.5 * (1 - T / 1000),
    "0.5(1 − t/10000)": 0.5 * (1 - T / 10000),
    "1 − 0.01t": (1 - 0.01 * T).clip(0),
}
# (rate, radius): the eight pairs of the paper's table, then two that its conclusions speak of.
PAIRS = [
    (SLOW, SLOW),
    *((SLOW, radius) for radius in (FAST, "0.5(1 − t/10000)", "1 − 0.01t")),
    *((rate, SLOW) for rate in (FAST, "0.5(1 − t/1000)", "1 − 0.01t")),
    (FAST, FAST),
    (ROOT, SLOW),
    (EIGHTH, SLOW),
]
PAPER_KERNELS: dict[str, Kernel] = {
    N_("gaussian"): KERNELS["gaussian"],
    N_("mexican hat"): KERNELS["mexican_hat"],
    # The paper's step is as high as it is wide, and leaves out its edge.
    N_("square"): lambda distance, radius: radius * np.less(distance, radius),
}
FROM_START = N_("From a random start"), N_("From a plane start")  # as in STARTS
HOLDS, REVERSED, NOT_SHOWN = N_("holds"), N_("reversed"), N_("not shown")


def grade(n_wrong: Indices) -> Any:
    """Return the paper's grades: 1 for no letter wrong, 2 under 20%, 3 up to 50%, 4 beyond."""
    return 1 + (n_wrong > 0) + (n_wrong >= 0.2 * N_PATTERNS) + (n_wrong > 0.5 * N_PATTERNS)


def run_experiment(seeds: int = 100, *, first_seed: int = 0) -> "Experiment":
    """Train a map for every start, kernel, pair of schedules and seed, and judge the paper."""
    check_count("seeds", seeds, low=2, high=MOST_SEEDS)
    chosen, alphabet = range(first_seed, first_seed + seeds), datasets.load_letters().X
    letters = [random_generator(seed).permutation(alphabet)[:N_PATTERNS] for seed in chosen]
    rates, radii = (np.array([DECAYS[pair[side]] for pair in PAIRS]) for side in (0, 1))
    rates, radii, outcomes = rates.repeat(seeds, axis=0), radii.repeat(seeds, axis=0), []
    for start, kernel in product(STARTS.values(), PAPER_KERNELS.values()):
        weights = [
            initial_weights(start, patterns, LATTICE, random_generator(seed))
            for patterns, seed in zip(letters, chosen, strict=True)
        ]
        runs = np.array(weights * len(PAIRS)), np.array(letters * len(PAIRS))
        outcomes.append(train_together(*runs, rates, radii, kernel, TOLERANCE))
    shape = len(STARTS), len(PAPER_KERNELS), len(PAIRS), seeds
    return Experiment(*(np.reshape(each, shape) for each in zip(*outcomes, strict=True)))


def train_together(
    weights: Array, patterns: Array, rates: Array, radii: Array, kernel: Kernel, tolerance: float
) -> tuple[Indices, Mask, Indices]:
    """Train many maps side by side, in place. Return iterations, convergence and patterns wrong.

    weights       (runs, units, pixels)
    patterns      (runs, patterns, pixels), presented in order
    rates, radii  (runs, iterations)
    """
    distances, going = LATTICE.distances(), np.arange(len(weights))
    iterations, converged = np.zeros(len(weights), int), np.zeros(len(weights), bool)
    for t in range(rates.shape[1]):
        moved = before = weights[going]
        rate, radius = rates[going, t, None], radii[going, t, None]
        for samples in patterns[going].swapaxes(0, 1)[:, :, None]:
            winners = squared_euclidean(samples, moved).argmin(axis=1)
            pulls = rate * kernel(distances[winners], radius)
            moved = moved + pulls[:, :, None] * (samples - moved)  # Kohonen's rule, for all maps
        weights[going], iterations[going] = moved, t + 1
        converged[going] = np.abs(moved - before).max(axis=(1, 2)) <= tolerance
        going = going[~converged[going] & (np.abs(moved).max(axis=(1, 2)) <= RUNAWAY)]
        if not len(going):
            break
    winners = squared_euclidean(patterns[:, :, None], weights[:, None]).argmin(axis=2)
    return iterations, converged, np.array([misclassified(each) for each in winners])


@dataclass(frozen=True)
class Conclusion:
    """One of the paper's claims, what the runs say of it, and the figures that decide."""

    claim: str
    verdict: str  # "holds", "reversed", or "not shown" if the seeds leave it open
    evidence: str


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every run's outcome, in arrays of (starts, kernels, pairs, seeds). Print it on a console."""

    iterations: Indices  # until it converged, ran away or reached the limit
    converged: Mask
    wrong: Indices  # patterns left without a unit of their own

    def to_json(self) -> dict[str, Any]:
        """Return a summary over the seeds for each start, pair and kernel, and the conclusions."""
        cells = [
            {
                "start": start,
                "rate": rate,
                "radius": radius,
                "kernel": kernel,
                "median_iterations": float(np.median(self.iterations[s, k, p])),
                "converged": float(self.converged[s, k, p].mean()),
                "mean_grade": float(grade(self.wrong[s, k, p]).mean()),
            }
            for s, start in enumerate(STARTS)
            for p, (rate, radius) in enumerate(PAIRS)
            for k, kernel in enumerate(PAPER_KERNELS)
        ]
        conclusions = list(map(asdict, self.conclusions))
        return {"seeds": self.wrong.shape[-1], "table": cells, "conclusions": conclusions}

    def __rich_console__(self, *_console: object) -> Iterator[RenderableType]:
        summary, header = self.to_json(), [_("rate"), _("radius"), *map(_, PAPER_KERNELS)]
        yield _("9 letters of 25 pixels on 3×3 units, {seeds} seeds.").format_map(summary)
        yield _("Each cell: median iterations / mean grade, from 1 (a unit per letter) to 4.")
        yield _("* marks a cell in which over a tenth of the runs did not converge.") + "\n"
        texts = (
            f"{cell['median_iterations']:.0f} / {cell['mean_grade']:.1f}"
            + ("*" if cell["converged"] < 0.9 else " ")
            for cell in summary["table"]
        )
        for title in FROM_START:
            rows = [[*pair, *islice(texts, len(PAPER_KERNELS))] for pair in PAIRS]
            yield from (table(header, rows, title=_(title), right=(2, 3, 4)), "")
        yield _("The paper's conclusions (± is a 95% interval over the seeds):")
        for each in self.conclusions:
            yield f"{_(each.verdict).upper():<11}{each.claim}"
            yield Padding(each.evidence, (0, 0, 0, 11), expand=False)

    @property
    def conclusions(self) -> list[Conclusion]:
        """The paper's conclusions, each tested on the runs that differ in that one respect."""
        grades, failed = grade(self.wrong), 100.0 * ~self.converged
        by_grade = partial(compare, measure=_("grade"))
        claim = _("A plane start classifies better than a random one.")
        found = [by_grade(claim, grades[1], grades[0])]
        for claim, other, pair in [  # each against the first pair, (SLOW, SLOW)
            (_("A rate of {one} classifies better than {other}."), FAST, (FAST, SLOW)),
            (_("A rate of {one} classifies better than {other}."), ROOT, (ROOT, SLOW)),
            (_("A rate of {one} is no worse than {other}."), EIGHTH, (EIGHTH, SLOW)),
            (_("A radius of {one} classifies better than {other}."), FAST, (SLOW, FAST)),
        ]:
            slow, rival = grades[:, :, 0], grades[:, :, PAIRS.index(pair)]
            found.append(by_grade(claim.format(one=SLOW, other=other), slow, rival))
        for start, (gaussian, *rivals) in zip(FROM_START, grades, strict=True):
            for name, rival in zip(list(PAPER_KERNELS)[1:], rivals, strict=True):
                claim = _("{start}, the gaussian beats the {rival}.")
                found.append(by_grade(claim.format(start=_(start), rival=_(name)), gaussian, rival))
        claim = _("A rate of {one} converges sooner than {other}.").format(one=SLOW, other=FAST)
        slow, fast = self.iterations[:, :, 0], self.iterations[:, :, PAIRS.index((FAST, SLOW))]
        found.append(compare(claim, slow, fast, _("iterations")))
        claim = _("The gaussian converges more often than the mexican hat.")
        return [*found, compare(claim, failed[:, 0], failed[:, 1], _("% of runs unconverged"))]


def compare(claim: str, lower: Any, higher: Any, measure: str) -> Conclusion:
    """Judge a claim that one set of runs scores lower than another. The last axis is the seed.

    Runs of one seed share their letters, so each seed counts as a single paired observation.
    """
    gaps = (lower - higher).reshape(-1, lower.shape[-1]).mean(axis=0)
    freedom = len(gaps) - 1
    # Student's t at 97.5%, to within 2% from 1 degree of freedom up.
    student = 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 5.55 / freedom**4
    margin = student * gaps.std(ddof=1) / len(gaps) ** 0.5
    evidence = _(
        "{measure} {one:.2f} against {other:.2f}; difference {gap:+.2f} ± {margin:.2f}"
    ).format(measure=measure, one=lower.mean(), other=higher.mean(), gap=gaps.mean(), margin=margin)
    if abs(gaps.mean()) <= margin:
        return Conclusion(claim, NOT_SHOWN, evidence)
    return Conclusion(claim, HOLDS if gaps.mean() < 0 else REVERSED, evidence)
