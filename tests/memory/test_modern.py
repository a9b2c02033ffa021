import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import special

from neuralkit import Hopfield, ModernHopfield, datasets
from neuralkit.memory import attention_update, corrupt


def test_an_update_is_attention_and_the_energy_is_its_log_sum():
    patterns, probe = (
        np.array([[1, 1, 1, -1], [1, -1, -1, -1], [-1, 1, -1, 1]]),
        np.array([1, 1, 1, 1]),
    )
    model, scores = ModernHopfield(beta=0.5).fit(patterns), np.array([1, -1, 0])
    np.testing.assert_allclose(model.attention(probe), special.softmax(scores))
    np.testing.assert_allclose(
        attention_update(patterns, probe, 0.5), special.softmax(scores) @ patterns
    )
    assert model.energy(probe) == pytest.approx(2 - 2 * special.logsumexp(scores))


@given(seed=st.integers(0, 999), beta=st.sampled_from([0.01, 0.1, 0.5, 4]))
def test_the_energy_never_rises_and_the_steps_end_where_recall_does(seed, beta):
    *patterns, probe = np.random.default_rng(seed).choice([-1, 1], (30, 15))
    model = ModernHopfield(beta).fit(patterns)
    steps = list(model.recall_steps(probe))
    assert (np.diff([step.metrics["energy"] for step in steps]) < 1e-9).all()
    np.testing.assert_array_equal(steps[-1].state["state"] > 0, model.recall(probe) > 0)


def test_it_recalls_four_patterns_a_unit_where_hebbs_rule_recalls_none():
    patterns = np.random.default_rng(0).integers(2, size=(400, 100))
    probes = corrupt(patterns, 0.1, random_state=1)
    np.testing.assert_array_equal(
        ModernHopfield().fit(patterns).recall(probes), patterns, strict=True
    )
    assert not (Hopfield().fit(patterns).recall(probes) == patterns).all(axis=1).any()


def test_it_holds_the_whole_alphabet_unless_beta_is_low():
    letters = datasets.load_letters().X.reshape(-1, 5, 5) > 0
    model = ModernHopfield().fit(letters)
    np.testing.assert_array_equal(model.recall(letters), letters, strict=True)
    assert str(model.outcome(letters[3])) == "Settled on stored pattern 3."
    assert len(np.unique(model.set_params(beta=0.02).recall(letters), axis=0)) == 1
    assert model.set_params(max_sweeps=1).outcome(letters[3]).kind == "unfinished"
