"""What a student reads is what runs: break an equation, and a small default fit notices."""

import re
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import neuralkit as nk
from neuralkit.bundled import LESSONS
from neuralkit.datasets import load_iris, load_letters

IRIS, LETTERS = load_iris(), load_letters()

# A default call, and the equations that it must go through.
CALLS = {
    "XOR": (lambda: nk.feedforward.XOR(1, 0), "feedforward.fires"),
    "Perceptron": (lambda: nk.Perceptron().fit(IRIS.X, IRIS.labels), "feedforward.perceptron_rule"),
    "MLP": (
        lambda: nk.MLP().fit(IRIS.X, IRIS.labels),
        "feedforward.forward feedforward.layer_deltas feedforward.backward feedforward.loss "
        "feedforward.softmax feedforward.descend",
    ),
    "Adaline": (lambda: nk.Adaline().fit(IRIS.X, IRIS.labels), "feedforward.delta_rule"),
    "CombinatorialNetwork": (
        lambda: nk.CombinatorialNetwork().fit(IRIS.X, IRIS.labels).predict(IRIS.X),
        "feedforward.fuzzy_and feedforward.reward_and_punish feedforward.pruned_weights "
        "feedforward.fuzzy_or feedforward.fuzzy_evidence",
    ),
    "KNeighbors": (
        lambda: nk.KNeighbors().fit(IRIS.X, IRIS.labels).predict(IRIS.X),
        "memory.nearest_examples memory.vote",
    ),
    "HebbianPCA": (lambda: nk.HebbianPCA().fit(IRIS.X), "projection.sanger_rule"),
    "BoltzmannMachine": (
        lambda: nk.BoltzmannMachine().fit(LETTERS.X),
        "memory.dream memory.boltzmann_rule",
    ),
    "ModernHopfield": (
        lambda: nk.ModernHopfield().fit(LETTERS.X).recall(LETTERS.X),
        "memory.attention memory.attention_update",
    ),
    "RBFNetwork": (
        lambda: nk.RBFNetwork().fit(IRIS.X, IRIS.labels),
        "feedforward.gaussian_units feedforward.output_layer",
    ),
    "Hopfield": (
        lambda: nk.Hopfield().fit(LETTERS.X[:3]).outcome(LETTERS.X[0]),
        "memory.contribution_matrix memory.update_unit memory.energy memory.settle "
        "memory.sweep_in_turn",
    ),
    "KMeans": (
        lambda: nk.KMeans(3).fit(IRIS.X),
        "clustering.assign clustering.move_centres clustering.total_error",
    ),
    "Agglomerative": (
        lambda: nk.Agglomerative().fit(IRIS.X),
        "clustering.agglomerative.merged_distances",
    ),
    "Divisive": (lambda: nk.Divisive().fit(IRIS.X), "clustering.splinter_group"),
    "SpanningTreeClustering": (
        lambda: nk.SpanningTreeClustering().fit(IRIS.X),
        "clustering.inconsistency",
    ),
    "CurvilinearComponents": (
        lambda: nk.CurvilinearComponents().fit(IRIS.X),
        "projection.curvilinear_update",
    ),
    "SOM": (
        lambda: nk.SOM().fit(IRIS.X),
        "som.best_matching_unit som.gaussian som.kohonen_update som.train_online som.pca_weights",
    ),
    "batch SOM": (
        lambda: nk.SOM(algorithm="batch").fit(IRIS.X),
        "som.batch_update som.train_batch",
    ),
    "GrowingSOM": (
        lambda: nk.GrowingSOM().fit(IRIS.X),
        "som.chain_update som.units_to_clone som.with_clones som.units_to_prune",
    ),
    "GrowingGrid": (
        lambda: nk.GrowingGrid().fit(IRIS.X),
        "som.batch_update som.place_to_grow som.with_new_line",
    ),
    "GrowingNeuralGas": (
        lambda: nk.GrowingNeuralGas().fit(IRIS.X),
        "som.Gas.learn som.Gas.adapt som.Gas.age_links som.Gas.insert",
    ),
    "fleet": (
        lambda: nk.routing.find_routes(
            nk.routing.Problem(IRIS.X[:9, :2], demands=[0] + [1] * 8, capacity=4, depot=0)
        ),
        "som.chain_update som.order_along routing.rings.next_handicaps",
    ),
    "LVQ": (lambda: nk.LVQ().fit(IRIS.X, IRIS.labels), "competitive.lvq_update"),
    "LVQ2.1": (lambda: nk.LVQ("lvq2.1").fit(IRIS.X, IRIS.labels), "competitive.in_window"),
    "MexicanHat": (lambda: nk.MexicanHat().run([0.2, 0.4]), "competitive.hat_step"),
    "Maxnet": (lambda: nk.Maxnet().run([0.2, 0.4]), "competitive.maxnet_step"),
    "HammingNetwork": (
        lambda: nk.HammingNetwork().fit(LETTERS.X).predict(LETTERS.X),
        "competitive.agreements",
    ),
    "ART1": (
        lambda: nk.ART1().fit(LETTERS.X),
        "competitive.category_choice competitive.resonates competitive.art_update",
    ),
    "Counterpropagation": (
        lambda: nk.Counterpropagation().fit(IRIS.X, IRIS.X[:, 0]),
        "competitive.outstar_update",
    ),
}
CASES = [(model, equation) for model, (_, names) in CALLS.items() for equation in names.split()]


# What the lessons display besides the rules of training and recall.
MEASURES = {"manhattan", "quantization_error", "topographic_error", "edge_lengths", "misclassified"}
NOT_RULES = MEASURES | {"unit_rows", "to_bipolar", "threshold", "lower_peak"}
ONE_NEURON = {"hebb_rule", "oja_rule"}  # the steps towards Sanger's rule, which includes them


def test_every_rule_that_a_lesson_displays_is_among_these():
    prose = "".join(path.read_text("utf-8") for path in LESSONS.glob("*.en.md"))
    shown = set(re.findall(r"^@source neuralkit\.(?!trophic)\S+\.(\w+)$", prose, re.MULTILINE))
    assert "kohonen_update" in shown
    assert shown - NOT_RULES - ONE_NEURON <= {equation.rpartition(".")[2] for _, equation in CASES}


def broken(*arguments, **options):
    raise ZeroDivisionError("the equation was reached")


@pytest.mark.parametrize(("model", "equation"), CASES)
def test_a_small_default_fit_runs_the_equation(model, equation, monkeypatch):
    # Swapping the code, and not the name, also reaches whoever has imported the function.
    monkeypatch.setattr(resolve_name(f"neuralkit.{equation}"), "__code__", broken.__code__)
    with pytest.raises(ZeroDivisionError, match="was reached"):
        CALLS[model][0]()


# These measure all pairs of rows with one class, `PairDistances`, whatever the size of the job.
ALL_PAIRS = {"Divisive", "SpanningTreeClustering", "CurvilinearComponents"}


def entered(call):
    """Return the library's code that a call runs, once its imports are done."""
    codes, earlier = set(), sys.getprofile()
    call()
    sys.setprofile(lambda frame, event, argument: codes.add(frame.f_code))
    try:
        call()
    finally:
        sys.setprofile(earlier)
    package = Path(nk.__file__).parent
    return [code for code in codes if Path(code.co_filename).is_relative_to(package)]


@pytest.mark.parametrize("model", sorted(CALLS.keys() - ALL_PAIRS - {"fleet"}))
def test_a_small_default_fit_enters_no_fast_file(model):
    codes = entered(CALLS[model][0])
    assert [code.co_name for code in codes if Path(code.co_filename).match("fast.py")] == []


def test_a_default_map_can_be_followed_through_nine_files():
    assert len({code.co_filename for code in entered(CALLS["SOM"][0])}) <= 9


@pytest.mark.parametrize("data", [nk.datasets.make_circles(), nk.datasets.load_penguins()])
def test_the_gas_runs_its_own_rule_on_larger_tables_too(data, monkeypatch):
    monkeypatch.setattr(nk.som.Gas.adapt, "__code__", broken.__code__)
    with pytest.raises(ZeroDivisionError, match="was reached"):
        nk.GrowingNeuralGas().fit(data.X)


@pytest.mark.parametrize(
    ("model", "parts"),
    [
        (nk.MLP, "feedforward.forward feedforward.backward feedforward.descend"),
        (nk.SOM, "som.kohonen_update som.train_online som.batch_update som.train_batch"),
        (nk.GrowingNeuralGas, "som.Gas.adapt som.Gas.learn"),
        (nk.Hopfield, "memory.contribution_matrix memory.update_unit memory.settle"),
    ],
)
def test_a_models_rules_and_loop_are_in_its_own_file(model, parts):
    homes = {resolve_name(f"neuralkit.{part}").__module__ for part in parts.split()}
    assert homes == {model.__module__}
