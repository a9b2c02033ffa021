import math
import re

import numpy as np
import pytest
from every_run import BITS, IRIS, SEVEN

import neuralkit as nk
from neuralkit import datasets
from neuralkit.feedforward import AND, HALF_ADDER
from neuralkit.language import speaking
from neuralkit.terminal import explain, explain_worked_example

FUNCTIONS = {
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "tanh": math.tanh,
    "relu": lambda x: max(x, 0),
}
FORMULA = r"(?:sigmoid|tanh|relu|[-−+×/²\d.()\[\] ])+"


def check_by_hand(text):
    """Work out each "numbers = number" as a student would, and return how many there were."""
    sums = re.findall(rf"(?:[=:;] |^ +)({FORMULA}) = (-?[\d.]+)", text, re.MULTILINE)
    for formula, printed in sums:
        python = formula.translate(str.maketrans("−×[]", "-*()")).replace("²", "**2")
        assert eval(python, dict(FUNCTIONS)) == pytest.approx(float(printed), abs=6e-4), formula
    return len(sums)


@pytest.fixture
def explained(capture):
    def run(steps, **options):
        console = capture(width=400)
        explain(steps, console=console, **options)
        return console.text()

    return run


def test_a_gate(explained):
    assert "AND: 1×1 + 0×1 = 1 ≤ 1.5 → 0" in explained(AND.fire_steps([1, 0]))
    assert check_by_hand(explained(HALF_ADDER.fire_steps())) == 16


def test_the_perceptron_rule(explained):
    model = nk.Perceptron(learning_rate=0.5, shuffle=False)
    text = explained(model.fit_steps(BITS, [0, 1, 0, 1], detail="sample"), limit=8)
    assert "(0, 0) + 0.5×1×(0, 1) = (0, 0.5)" in text and check_by_hand(text) > 16
    assert model.converged_  # the run is finished, though not all of it is shown


@pytest.mark.parametrize(
    "settings",
    [
        {"activation": "sigmoid"},
        {"activation": "tanh", "hidden": (3, 2), "penalty": 0.1},
        {"activation": "relu", "batch_size": 3},
        {"optimizer": "adam"},
    ],
)
@pytest.mark.parametrize(
    ("kind", "y"), [(nk.MLP, [0, 1, 1]), (nk.MLP, [0, 1, 2]), (nk.MLPRegressor, [0.3, 1, 2])]
)
def test_backpropagation(explained, kind, y, settings):
    model = kind(2, "tanh", "sgd", 0.5, 1, 2, 0, scaling="none").set_params(**settings)
    text = explained(model.fit_steps([[0.5, -1], [2, 0.25], [-1, 1]], y, detail="sample"), limit=1)
    assert check_by_hand(text) >= 17


def test_the_contribution_matrix_is_heatons(explained):
    text = explained(nk.Hopfield().fit_steps([0, 1, 0, 1]))
    rows = [line.split()[1:] for line in text.split("contribution matrix")[1].splitlines()[3:7]]
    printed = [[0, -1, 1, -1], [-1, 0, -1, 1], [1, -1, 0, -1], [-1, 1, -1, 0]]
    assert "x = (-1, 1, -1, 1)" in text and np.array(rows, dtype=int).tolist() == printed


@pytest.mark.parametrize("update", ["asynchronous", "synchronous"])
def test_recall(explained, update):
    memory = nk.Hopfield(update=update, order="sequential").fit([0, 1, 0, 1])
    text = explained(memory.recall_steps([1, 1, 0, 1], detail="sample"))
    assert "unit 0 receives: 1×0 + 1×(-1) + (-1)×1 + 1×(-1) = -3, so it flips to -1" in text
    assert check_by_hand(text) == 8 and "Settled on stored pattern 0." in text


def test_kmeans_on_the_lecture_notes_points(explained):
    text = explained(nk.KMeans(3, init=SEVEN.X[:3]).fit_steps(SEVEN.X))
    assert "c1 = [(2, 3) + (6, 4) + (7, 4) + (6, 7) + (8, 7)] / 5 = (5.8, 5)" in text
    assert "= 12.25" in text and check_by_hand(text) >= 4


def test_the_whole_worked_example(capture):
    console, example = capture(width=400), datasets.load_worked_example()
    som = explain_worked_example(console)
    text = console.text()
    winners = [int(unit) for unit in re.findall(r"nearest: unit (\d)", text)]
    assert winners == [unit for epoch in example["epochs"] for unit in epoch["winners"]]
    distances = [float(each) for each in re.findall(r"unit \d: .* = ([\d.]+)", text)[:9]]
    assert distances == example["first_squared_distances"].tolist()
    assert check_by_hand(text) == 100
    assert np.allclose(som.weights_, example["epochs"][1]["weights_printed"], atol=2e-4, rtol=0)


def test_ascii_needs_no_escapes(capture):
    console = capture("ascii")
    explain_worked_example(console)
    explain(nk.MLP(2, epochs=1).fit_steps(BITS, [0, 1, 1, 0], detail="sample"), console=console)
    assert "\\" not in console.text() and "after zscore scaling" in console.text()


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (lambda: nk.SOM((2, 2)).fit_steps(BITS), 'detail="sample"'),
        (lambda: nk.SOM().fit_steps(IRIS.X, detail="sample"), "at most 25 units"),
        (lambda: nk.KMeans(3).fit_steps(IRIS.X), "at most 30 rows"),
        (lambda: nk.Hopfield("storkey").fit_steps(BITS), "'hebb'"),
        (lambda: nk.Hopfield().fit(BITS[1]).recall_steps([1, 1]), 'detail="sample"'),
        (lambda: nk.Divisive().fit_steps(BITS), "for Divisive, try watch"),
    ],
)
def test_refusals_say_what_to_do(explained, steps, message):
    with pytest.raises(ValueError, match=message):
        explained(steps())


def test_later_starts_of_kmeans_are_announced(explained):
    text = explained(nk.KMeans(3, n_init=2, random_state=0).fit_steps(SEVEN.X), limit=30)
    assert text.count("Round 1:") == 2 and "Round 0" not in text
    assert "Start 2, from new centres" in text and "is kept" in text


def test_a_trial_run_is_passed_over(explained):
    trace = nk.MLP(2, batch_size=8, random_state=0).fit_steps(IRIS.X, IRIS.labels, detail="sample")
    assert "Epoch 1, row" in explained(trace, limit=1)


def test_the_workings_are_translated(explained):
    with speaking("pt"):
        text = explained(nk.MLP(2, epochs=1).fit_steps(BITS, [0, 1, 1, 0], detail="sample"))
        text += explained(nk.Perceptron().fit_steps(BITS, [0, 0, 0, 1], detail="sample"))
        text += explained(nk.KMeans(3, init=SEVEN.X[:3]).fit_steps(SEVEN.X))
        text += explained(nk.SOM((2, 2)).fit_steps(BITS, detail="sample"))
    assert not re.search(r"\b(the|row|unit|sum|bias|rate|error|target|Epoch)\b", text)


def test_a_row_that_goes_to_an_empty_cluster_leaves_the_other_mean(explained):
    text = explained(nk.KMeans(3, init=[[1, 3], [7, 5], [50, 50]]).fit_steps(SEVEN.X), limit=1)
    assert "c1 = [(6, 4) + (7, 4) + (8, 7)] / 3 = (7, 5)" in text
    assert "c2 has no rows, and is put at (6, 7)" in text
