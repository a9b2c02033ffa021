"""The central claim of each lesson: against printed or hand-worked values, and on other seeds."""

import numpy as np
import pytest

from neuralkit import MLP, Perceptron, SpanningTreeClustering, datasets
from neuralkit.clustering import adjusted_rand


def test_1_bipolar_values_break_the_tie_between_e_and_f(taken):
    lesson = taken(1)
    assert lesson.on_F[0] == lesson.on_F[1]
    differing = (lesson.letters != lesson.F).sum(axis=1)
    assert lesson.scores.tolist() == (25 - 2 * differing).tolist()
    assert lesson.readings.argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert (lesson.shouted.argmax(), lesson.fair.argmax()) == (0, 1)


def test_2_one_neuron_makes_every_gate_but_xor_and_its_opposite(taken):
    lesson = taken(2)
    assert lesson.missing == ["0110", "1001"]
    assert lesson.lenient.predict(lesson.X).tolist() == [0, 1, 1, 1]
    assert lesson.errors[1.0] == pytest.approx(0.25, abs=0.03)
    assert lesson.errors[1.5] == 0


def test_3_the_perceptron_learns_what_a_line_separates_and_not_xor(taken):
    lesson = taken(3)
    assert (lesson.w.tolist(), lesson.b, lesson.corrections) == ([1, 1], 0, 4)
    assert lesson.accuracy == 1
    for seed in range(1, 6):
        assert Perceptron(random_state=seed).fit(lesson.birds, lesson.two.labels).converged_
    assert len(lesson.mistakes) == 1000
    assert min(lesson.mistakes) > 0
    assert lesson.wider.converged_


def test_4_a_hidden_layer_learns_xor_and_a_narrow_one_often_sticks(taken):
    lesson = taken(4)
    assert lesson.y.tolist() == lesson.net.predict(lesson.X).tolist() == [0, 1, 1, 0]
    assert lesson.output == 0.5
    assert 0 == lesson.solved[1] < lesson.solved[2] < 15 < lesson.solved[8]
    for seed in range(100, 105):
        other = MLP((8,), **lesson.plain, random_state=seed).fit(lesson.X, lesson.y)
        assert other.score(lesson.X, lesson.y) == 1


def test_5_contribution_matrices_store_and_repair(taken):
    lesson = taken(5)
    heaton = [[0, -1, 1, -1], [-1, 0, -1, 1], [1, -1, 0, -1], [-1, 1, -1, 0]]
    assert lesson.W.tolist() == heaton
    assert lesson.fields.tolist() == [-2, 1, -2, 1]
    assert lesson.votes.tolist() == [-3, 1, -1, 1]
    assert np.array_equal(lesson.both, lesson.pair.weights_)
    assert lesson.echo.tolist() == [1, 0, 1, 0]
    assert lesson.answer.tolist() == [1, 1, 0, 1]
    assert lesson.kept == 1


def test_6_recall_runs_downhill_until_the_memory_is_overloaded(taken):
    lesson = taken(6)
    assert (lesson.high, lesson.low) == (0, -6)
    steps = lesson.memory.recall_steps(lesson.noisy[0], detail="sample")
    assert (np.diff([step.metrics["energy"] for step in steps]) <= 0).all()
    assert np.array_equal(lesson.memory.recall(lesson.noisy), lesson.letters)
    assert lesson.healed[5] > 0.9 > lesson.healed[8] > 0.5 > lesson.healed[12]
    assert lesson.ending.kind == "spurious"
    assert np.array_equal(lesson.ending.state, lesson.blend)
    assert lesson.ending.energy > lesson.memory.energy(lesson.letters).max()
    assert lesson.rivals.outcome([1, 1]).kind == "cycle"
    assert lesson.stable <= 3
    assert 0.14 <= lesson.hebb.collapse <= 0.18
    assert lesson.storkey.recalled[-1] > 0.9 > 0.1 > lesson.hebb.recalled[-1]


def test_7_inhibition_leaves_one_winner_and_vigilance_splits_categories(taken):
    lesson = taken(7)
    assert lesson.rounds[1] == pytest.approx([0, 0.58, 0.1, 0.46])
    assert np.flatnonzero(lesson.rounds[-1]).tolist() == [1]
    assert not lesson.remaining.any()
    alive = np.flatnonzero(lesson.result)
    assert 1 < len(alive) == np.ptp(alive) + 1 < np.count_nonzero(lesson.hill)
    assert lesson.read == 26
    sizes = [len(set(art.labels_)) for art in lesson.arts.values()]
    assert sizes == sorted(set(sizes))
    assert sizes[-1] == 26
    assert len(set(lesson.counts)) > 1


def test_8_the_start_decides_between_the_printed_errors(taken):
    lesson = taken(8)
    assert (f"{lesson.other.inertia_:.3f}", f"{lesson.good:.3f}") == ("12.250", "5.167")
    assert "12.250 against 5.167" in " ".join(lesson.printed_.split())
    assert min(lesson.ends) == 5.167
    assert lesson.wins["samples", 1] < lesson.wins["k-means++", 1] <= lesson.wins["k-means++", 10]
    assert lesson.right[0] < lesson.right[1]
    assert adjusted_rand(lesson.kmeans.labels_, np.arange(400) % 4) > 0.9
    assert adjusted_rand(lesson.halves.labels_, lesson.circles.labels) < 0.1


def test_9_trees_and_indices_find_real_clusters_and_can_be_fooled(taken):
    lesson = taken(9)
    assert sorted(lesson.lengths) == pytest.approx([1, 1, 1.4142, 2, 3, 4.1231], abs=1e-4)
    assert lesson.merges[:, 2] == pytest.approx(sorted(lesson.lengths))
    assert sorted(lesson.edges[lesson.longest][0]) == [1, 3]
    assert (lesson.comfort[0], lesson.overlap) == pytest.approx((8 / 10, 3 / 9))
    assert lesson.clear is min(lesson.marks, key=lambda line: line.davies_bouldin)
    assert lesson.clear.n_clusters == 4
    assert lesson.chosen.silhouette < 0.5 < 0.75 < lesson.clear.silhouette
    assert lesson.true_score < lesson.false_score
    assert adjusted_rand(lesson.rings.labels_, lesson.circles.labels) == 1
    for seed in range(1, 9):
        rings = datasets.make_circles(noise=0.03, random_state=seed)
        assert adjusted_rand(SpanningTreeClustering(2).fit_predict(rings.X), rings.labels) == 1
