import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from neuralkit import Hopfield, datasets
from neuralkit.language import speaking
from neuralkit.memory import RULES, corrupt

PATTERNS = np.random.default_rng(0).integers(2, size=(5, 200))


@st.composite
def networks_and_probes(draw, most_units, updates):
    """Often overloaded networks, with random probes: long runs, with ties and cycles."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    n_units = draw(st.integers(1, most_units))
    net = Hopfield(
        draw(st.sampled_from(RULES)),
        draw(st.sampled_from(updates)),
        draw(st.sampled_from(["random", "sequential"])),
        max_sweeps=draw(st.sampled_from([1000, 2])),
    )
    for pattern in rng.choice([-1, 1], (draw(st.integers(1, 40)), n_units)):
        net.store(pattern)
    return net, rng.choice([-1, 1], (3, n_units))


@given(networks_and_probes(30, ["asynchronous"]))
def test_asynchronous_energy_never_rises(case):
    net, probes = case
    steps = list(net.recall_steps(probes[0], detail="sample"))
    energies = net.energy([step.state["state"] for step in steps])
    assert (np.diff(energies) <= 1e-9).all()
    np.testing.assert_allclose([step.metrics["energy"] for step in steps], energies, atol=1e-9)


@given(networks_and_probes(300, ["asynchronous", "synchronous"]))
def test_fast_recall_agrees_with_one_unit_at_a_time(case):
    net, probes = case
    answers = net.set_params(engine="textbook").recall(probes)
    outcomes = net.set_params(engine="fast").outcomes(probes)
    for probe, fast, answer in zip(probes, outcomes, answers, strict=True):
        *_, end = net.recall_steps(probe)
        plain = end.state["outcome"]
        np.testing.assert_array_equal(end.state["state"], answer)
        np.testing.assert_array_equal(fast.state, answer)
        assert (fast.kind, fast.sweeps, fast.pattern) == (plain.kind, plain.sweeps, plain.pattern)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "patterns",
    [
        PATTERNS,
        PATTERNS > 0,
        PATTERNS.astype("uint8"),
        (2 * PATTERNS - 1).astype("int8"),
        2.0 * PATTERNS - 1,
    ],
)
def test_answers_come_in_the_probes_coding_and_shape(rule, patterns):
    probes = corrupt(patterns, 0.2, random_state=0)
    assert (probes != patterns).sum(axis=1).tolist() == [40] * 5
    for stored in (patterns, PATTERNS):
        net = Hopfield(rule).fit(stored)
        np.testing.assert_array_equal(net.recall(probes), patterns, strict=True)
        np.testing.assert_array_equal(net.recall(probes[2]), patterns[2], strict=True)


def test_a_probe_of_ones_is_answered_in_the_stored_coding():
    assert Hopfield().fit([1, 1, 1, 1, 0]).recall([1] * 5).tolist() == [1, 1, 1, 1, 0]
    assert Hopfield().fit([1, 1, 1, 1, -1]).recall([1] * 5).tolist() == [1, 1, 1, 1, -1]


def test_pictures_keep_their_shape():
    pictures = datasets.load_letters("TXL").X.reshape(3, 5, 5)
    net, probes = Hopfield("pseudoinverse").fit(pictures), corrupt(pictures, 0.08, random_state=0)
    assert (probes != pictures).sum() == 6
    np.testing.assert_array_equal(net.recall(probes), pictures, strict=True)
    np.testing.assert_array_equal(net.outcome(probes[1]).state, pictures[1], strict=True)
    np.testing.assert_array_equal(net.recall(probes[1].ravel()), pictures[1].ravel(), strict=True)
    assert net.energy(pictures).shape == (3,)


def test_two_opposed_units_cycle_only_when_synchronous():
    net = Hopfield(update="synchronous").fit([1, -1])
    outcome = net.outcome([1, 1])
    assert outcome.kind == "cycle"
    assert "cycle of length 2" in str(outcome)
    states = [s.state["state"].tolist() for s in net.recall_steps([1, 1]) if s.event == "sweep"]
    assert states == [[-1, -1], [1, 1]]
    settled = net.set_params(update="asynchronous", order="sequential").outcome([1, 1])
    assert (settled.kind, settled.state.tolist()) == ("complement", [-1, 1])


def test_outcomes_tell_stored_complement_and_spurious_apart():
    mixture = PATTERNS[:3].sum(axis=0) // 2
    net = Hopfield().fit(PATTERNS[:3])
    stored, complement, spurious = net.outcomes(
        [corrupt(PATTERNS[2], 0.1, 0), 1 - PATTERNS[1], mixture]
    )
    assert (stored.kind, stored.pattern, stored.distance, stored.sweeps) == ("stored", 2, 0, 1)
    assert (complement.kind, complement.pattern, complement.distance) == ("complement", 1, 200)
    assert (spurious.kind, spurious.sweeps) == ("spurious", 0)
    assert spurious.distance == (PATTERNS[:3] != mixture).sum(axis=1).min()


def test_a_run_cut_short_says_so():
    *patterns, probe = np.random.default_rng(0).integers(2, size=(60, 200))
    assert Hopfield(max_sweeps=1).fit(patterns).outcome(probe).kind == "unfinished"


def test_a_unit_keeps_its_value_on_a_tie():
    assert Hopfield().fit([[1, 1], [1, 0]]).recall([[0, 1], [0, 0]]).tolist() == [[0, 1], [0, 0]]


def test_recall_is_repeatable_and_changes_nothing():
    net, probes = Hopfield().fit(PATTERNS), np.random.default_rng(1).integers(2, size=(9, 200))
    original, first = probes.copy(), net.recall(probes)
    np.testing.assert_array_equal(net.recall(probes[::-1]), first[::-1])
    np.testing.assert_array_equal(probes, original)
    assert (net.set_params(random_state=1).recall(probes) != first).any()


def test_a_turn_holds_its_arithmetic():
    net = Hopfield(order="sequential").fit([0, 1, 0, 1])
    start, turn, *_ = net.recall_steps([1, 1, 0, 1], detail="sample")
    assert turn.state["incoming"] @ start.state["state"] == turn.metrics["field"] == -3
    assert (turn.state["unit"], turn.state["flipped"], turn.metrics["energy"]) == (0, True, -6)
    assert len(net.history_) == 1


@pytest.mark.parametrize("shape", [(4, 1), (2, 2), (8,), (0, 4), ()])
def test_probes_of_another_shape_are_refused(shape):
    with pytest.raises(ValueError, match="has 4 units"):
        Hopfield().fit([0, 1, 0, 1]).recall(np.ones(shape))


def test_a_frame_with_reordered_columns_is_refused():
    frame = pd.DataFrame([[1, 1, 0]], columns=["a", "b", "c"])
    net = Hopfield().fit(frame)
    assert net.recall(frame).tolist() == [[1, 1, 0]]
    with pytest.raises(ValueError, match="columns"):
        net.recall(frame[["c", "b", "a"]])


def test_a_stored_pattern_is_named_before_its_stored_complement():
    outcome = Hopfield().fit([[1, 0, 1, 0], [0, 1, 0, 1]]).outcome([0, 1, 0, 1])
    assert (outcome.kind, outcome.pattern) == ("stored", 1)
    with speaking("pt"):
        assert str(outcome) == "Parou no padrão guardado 1."
