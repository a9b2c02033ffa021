"""The experiment's table, and which of the paper's conclusions it bears out."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.padding import Padding

from neuralkit.labs.patterns import STARTS
from neuralkit.language import N_, _
from neuralkit.matrix import Labels
from neuralkit.terminal.console import table
from neuralkit.terminal.lab.experiment import (
    EIGHTH,
    FAST,
    PAIRS,
    PAPER_KERNELS,
    ROOT,
    SLOW,
    TOLERANCE,
    Trials,
    run_trials,
)

FROM_START = {"random": N_("From a random start"), "plane": N_("From a plane start")}
HOLDS, REVERSED, NOT_SHOWN = N_("holds"), N_("reversed"), N_("not shown")


@dataclass(frozen=True)
class Conclusion:
    """One of the paper's claims, what the runs say of it, and the figures that decide."""

    claim: str
    verdict: str  # "holds", "reversed", or "not shown" if the seeds leave it open
    evidence: str

    @property
    def holds(self) -> bool:
        return self.verdict == HOLDS


@dataclass(frozen=True, eq=False)
class Experiment:
    """The result of `run_experiment`. Print it on a console to see all of it."""

    trials: Trials
    conclusions: list[Conclusion]

    def cells(self) -> list[dict[str, Any]]:
        """Return one summary over the seeds for each start, pair of schedules and kernel."""
        trials, grades = self.trials, self.trials.grades
        return [
            {
                "start": start,
                "rate": rate,
                "radius": radius,
                "kernel": kernel,
                "median_iterations": float(np.median(trials.iterations[s, k, p])),
                "converged": float(trials.converged[s, k, p].mean()),
                "mean_grade": float(grades[s, k, p].mean()),
            }
            for s, start in enumerate(STARTS)
            for p, (rate, radius) in enumerate(PAIRS)
            for k, kernel in enumerate(PAPER_KERNELS)
        ]

    def to_json(self) -> dict[str, Any]:
        """Return everything as plain lists and dictionaries."""
        conclusions = [asdict(each) for each in self.conclusions]
        seeds = self.trials.wrong.shape[-1]
        return {"seeds": seeds, "table": self.cells(), "conclusions": conclusions}

    def __rich_console__(self, *_console: object) -> Iterator[RenderableType]:
        design = _("9 letters of 25 pixels on 3×3 units, {seeds} seeds.")
        yield design.format(seeds=self.trials.wrong.shape[-1])
        yield _("Each cell: median iterations / mean grade, from 1 (a unit per letter) to 4.")
        yield _("* marks a cell in which over a tenth of the runs did not converge.") + "\n"
        texts = [
            f"{cell['median_iterations']:.0f} / {cell['mean_grade']:.1f}"
            + ("*" if cell["converged"] < 0.9 else " ")
            for cell in self.cells()
        ]
        blocks = np.reshape(texts, (len(STARTS), len(PAIRS), -1)).tolist()
        for start, block in zip(STARTS, blocks, strict=True):
            rows = [[*pair, *cells] for pair, cells in zip(PAIRS, block, strict=True)]
            header = [_("rate"), _("radius"), *map(_, PAPER_KERNELS)]
            yield table(header, rows, title=_(FROM_START[start]), right=(2, 3, 4))
            yield ""
        yield _("The paper's conclusions (± is a 95% interval over the seeds):")
        for each in self.conclusions:
            yield f"{_(each.verdict).upper():<11}{each.claim}"
            yield Padding(each.evidence, (0, 0, 0, 11), expand=False)


def run_experiment(
    seeds: int = 100, *, first_seed: int = 0, tolerance: float = TOLERANCE
) -> Experiment:
    """Run the paper's experiment on so many seeds, and judge its conclusions."""
    trials = run_trials(seeds, first_seed, tolerance)
    return Experiment(trials, judge(trials))


def judge(trials: Trials) -> list[Conclusion]:
    """Return the paper's conclusions, each tested on the runs that differ in that one respect."""
    grade, failed = trials.grades, 100.0 * ~trials.converged
    pair = {names: np.s_[:, :, index] for index, names in enumerate(PAIRS)}
    slow, fast, root, eighth = (pair[rate, SLOW] for rate in (SLOW, FAST, ROOT, EIGHTH))
    random, plane = grade
    kernels = list(PAPER_KERNELS)
    gaussian, hat = kernels.index("gaussian"), kernels.index("mexican hat")
    by_rate = _("A rate of {one} classifies better than {other}.").format
    by_radius = _("A radius of {one} classifies better than {other}.").format
    no_worse = _("A rate of {one} is no worse than {other}.").format
    sooner = _("A rate of {one} converges sooner than {other}.").format
    beats = _("{start}, the gaussian beats the {rival}.").format
    # Each claim comes with the runs that it says are better, then those it says are worse.
    on_grades = [
        (_("A plane start classifies better than a random one."), plane, random),
        (by_rate(one=SLOW, other=FAST), grade[slow], grade[fast]),
        (by_rate(one=SLOW, other=ROOT), grade[slow], grade[root]),
        (no_worse(one=SLOW, other=EIGHTH), grade[slow], grade[eighth]),
        (by_radius(one=SLOW, other=FAST), grade[slow], grade[pair[SLOW, FAST]]),
        *(
            (beats(start=_(FROM_START[start]), rival=_(rival)), runs[gaussian], runs[index])
            for start, runs in zip(STARTS, grade, strict=True)
            for index, rival in enumerate(kernels)
            if index != gaussian
        ),
    ]
    return [
        *(compare(claim, _("grade"), better, worse) for claim, better, worse in on_grades),
        compare(
            sooner(one=SLOW, other=FAST),
            _("iterations"),
            trials.iterations[slow],
            trials.iterations[fast],
        ),
        compare(
            _("The gaussian converges more often than the mexican hat."),
            _("% of runs unconverged"),
            failed[:, gaussian],
            failed[:, hat],
        ),
    ]


def compare(claim: str, measure: str, lower: Labels, higher: Labels) -> Conclusion:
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
