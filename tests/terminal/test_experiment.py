import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import neuralkit as nk
from neuralkit.cli import app
from neuralkit.labs.som import misclassified
from neuralkit.terminal.lab import run_experiment
from neuralkit.terminal.lab.experiment import PAPER_KERNELS, compare, grade, train_together


def som_after(weights, patterns, rates, radii, kernel):
    """Return the weights that the library's own map reaches, an epoch per rate and radius."""
    phases = [nk.Phase(1, a, r, decay="constant") for a, r in zip(rates, radii, strict=True)]
    som = nk.SOM((3, 3), "rectangular", neighborhood=kernel, init=weights, phases=phases)
    return som.set_params(shuffle=False).fit(patterns).weights_


def test_the_papers_grades():
    assert misclassified(np.array([4, 4, 4, 0])) == 2
    assert grade(np.arange(7)).tolist() == [1, 2, 3, 3, 3, 4, 4]  # of nine letters


@pytest.mark.parametrize("kernel", PAPER_KERNELS.values())
def test_maps_trained_side_by_side_equal_those_trained_alone(kernel):
    rng = np.random.default_rng(0)
    start, patterns = rng.random((2, 3, 9, 25))
    rates, radii = rng.uniform(0.1, 1, (2, 3, 4))
    rates[1, 1] = 0  # this map stands still in its second iteration, so it stops there
    weights = start.copy()
    iterations, converged, _ = train_together(weights, patterns, rates, radii, kernel, 1e-9)
    assert iterations.tolist() == [4, 2, 4] and converged.tolist() == [False, True, False]
    for run, count in enumerate([4, 1, 4]):
        alone = som_after(start[run], patterns[run], rates[run, :count], radii[run, :count], kernel)
        assert np.allclose(weights[run], alone)


@pytest.mark.parametrize("seeds", [2, 3, 5, 30])
def test_verdicts_follow_a_paired_t_test(seeds):
    first, second = np.random.default_rng(seeds).normal(size=(2, seeds))
    low, high = stats.ttest_rel(first, second).confidence_interval()
    slack = 0.02 * (high - low)
    shifts = {"holds": high + slack, "not shown": high - slack, "reversed": low - slack}
    for verdict, shift in shifts.items():
        assert compare("", first - shift, second, "").verdict == verdict


def test_the_headless_experiment(capture):
    printed = json.loads(CliRunner().invoke(app, ["lab", "--json", "--seeds", "4"]).stdout)
    experiment, console = run_experiment(4), capture("ascii")
    console.print(experiment)
    assert printed == experiment.to_json() and len(printed["table"]) == 60
    assert re.search("HOLDS +A plane start", console.text()) and "\\" not in console.text()
