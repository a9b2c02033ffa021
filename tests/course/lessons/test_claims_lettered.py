"""What the lettered lessons say in words and in pencil, on their own seeds and on others."""

import re
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from neuralkit import Perceptron
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.parsing import read_sections, things_to_try
from neuralkit.course.lessons.rehearsal import unseen

SEED = re.compile(r"(default_rng\(|random_state=)(\d+)")
on_several_seeds = pytest.mark.parametrize("shift", [0, 10, 20])


@cache
def reseeded(number, shift=0):
    """Run a lesson with every seed shifted. `answer_(2)` runs its second worked answer too."""
    sections = read_sections(load_course().find(number), "en")

    def run(cells, values):
        running = Cells("en", dict(values))
        with unseen():
            for cell in cells:
                code = SEED.sub(lambda found: f"{found[1]}{int(found[2]) + shift}", cell.code)
                running.run(replace(cell, code=code))
        return running.values

    def answer(place):
        return SimpleNamespace(**run([things_to_try(sections)[place - 1].cell], values))

    values = run([section.cell for section in sections], {})
    return SimpleNamespace(**values, answer_=answer)


def test_4a_the_derived_slope_is_the_measured_one_and_the_rate_has_a_limit():
    lesson = reseeded("4a")
    assert (lesson.loss(1), lesson.loss(1.1), lesson.loss(2.5)) == approx((6.25, 5.525, 0.625))
    assert lesson.measured[0.001] == approx(lesson.slope(1), abs=0.003)
    assert [lesson.slope(w) for w in (1, 2, 4)] == [5 * (w - 2.5) for w in (1, 2, 4)]
    assert lesson.path[:3] == [1, 1.75, 2.125]
    for rate, end in lesson.ends.items():
        assert end - 2.5 == approx(-1.5 * (1 - 5 * rate) ** 6)
    assert lesson.runaway - 0.25 == approx(-0.15 * 49**4)
    assert lesson.answer_(1).from_above == [4, 3.25, 2.875]
    assert lesson.answer_(2).swings == approx([1, 4] * 3)


def test_4a_the_delta_rule_settles_where_the_perceptron_cannot():
    lesson = reseeded("4a")
    assert lesson.errors.tolist() == [3, -3, -6]
    assert lesson.by_hand == lesson.gradient.tolist() == [-6, 4]
    assert [*lesson.moved, lesson.shifted] == approx([1.6, 1.6, -0.8])
    assert (np.diff(lesson.losses) < 0).all()
    assert not Perceptron(random_state=0).fit(lesson.bills, lesson.two.labels).converged_
    biased, xor = lesson.answer_(3), lesson.answer_(4)
    assert biased.tilt * lesson.x + biased.height == approx(lesson.t, abs=1e-4)
    assert [*xor.flat, xor.level] == approx([0, 0, 0.5], abs=1e-6)


def test_4b_the_pencil_numbers_are_the_machines():
    lesson = reseeded("4b")
    assert (lesson.along, lesson.forked) == approx((10 * 3, 4 * 3 + 5 * 4), abs=0.005)
    assert abs(lesson.squared[0.01]) < abs(lesson.squared[0.5]) / 10
    assert lesson.surprised == approx({a: a - 1 for a in lesson.surprised}, abs=1e-5)
    assert [*lesson.h, lesson.total, lesson.a] == approx([0.8, 0.4, -1.1, 0.25], abs=0.005)
    assert [*lesson.slopes_v, lesson.slope_c] == approx([-0.6, -0.3, -0.75], abs=0.005)
    assert lesson.slopes_W.round(2).tolist() == [[0.24, -0.54], [0.48, -1.08]]
    assert lesson.measured == approx(lesson.slopes_W, abs=1e-9)
    assert lesson.better > lesson.a
    assert lesson.answer_(1).other_deltas.round(2).tolist() == [-0.08, 0.18]
    misses = lesson.answer_(3).misses
    assert misses[1e-5] < min(misses[1e-1], misses[1e-14]) / 1000


@on_several_seeds
def test_4b_four_lines_learn_xor_and_only_the_check_finds_the_bug(shift):
    lesson = reseeded("4b", shift)
    assert lesson.theirs[0] == approx(lesson.D_before)
    assert lesson.gap < 1e-6
    assert lesson.forward(*lesson.net, lesson.X)[-1] == approx(lesson.xor, abs=0.05)
    assert lesson.off > 1e-3
    assert lesson.run[-1] < lesson.curves["right slopes"][-1] < lesson.run[0] / 2
    assert np.ptp(lesson.twins[0], axis=1) == approx([0, 0], abs=1e-9)
    twins = lesson.forward(lesson.twins, lesson.offsets, lesson.X)[-1]
    assert (twins.round() != lesson.xor).any()
    assert lesson.answer_(2).idle == approx([np.log(2)] * 1000)
    assert lesson.answer_(4).wrong_shape == (4, 4)
    assert lesson.answer_(5).agree


@on_several_seeds
def test_4c_softmax_relu_and_the_start_do_as_derived(shift):
    lesson = reseeded("4c", shift)
    assert (len(lesson.digits.X), lesson.count) == (1797, 2410)
    assert lesson.nudged == approx([0.6, -0.7, 0.1], abs=0.005)
    assert np.isnan(lesson.naive).all()
    assert lesson.faded[-1] > 200 * lesson.faded[0]
    assert lesson.kept[-1] < 10 * lesson.kept[0]
    assert lesson.last[0.01] < 1e-6 < 0.1 < lesson.last[0.25] < 10 < 100 < lesson.last[1.0]
    assert lesson.gap < 1e-6


@on_several_seeds
def test_4c_the_network_reads_and_each_way_of_breaking_it_works(shift):
    lesson = reseeded("4c", shift)
    assert lesson.after[32] > lesson.after[len(lesson.X)] + 0.2
    assert lesson.known > lesson.new > 0.95
    assert lesson.theirs == approx(lesson.new, abs=0.02)
    assert np.median(lesson.liked.sum(axis=0)) > 2
    assert lesson.recited > 0.95 and lesson.guessed < 0.2
    assert lesson.own[299] > lesson.own[29] and lesson.held[299] < lesson.held[29]
    assert lesson.shifted < 0.6
    by_width = lesson.answer_(1).by_width
    assert by_width[2] < 0.9 < by_width[0] == approx(by_width[32], abs=0.04)
    assert lesson.answer_(2).scrambled == approx(lesson.new, abs=0.02)
    assert lesson.answer_(3).dead > 16
    assert lesson.answer_(4).sureness > 0.6
    assert lesson.answer_(5).mended > 0.85


@on_several_seeds
def test_6a_crosstalk_is_a_bell_curve_that_feeds_itself(shift):
    lesson = reseeded("6a", shift)
    assert (lesson.votes, lesson.field, lesson.answer_(1).pair_field) == ([4, -4, -2], -2, 0)
    assert (lesson.sums.mean(), lesson.sums.std()) == approx((1, 0.4), abs=0.01)
    assert [lesson.tail(z) for z in (1, 2, 3)] == approx([0.16, 0.023, 0.0013], rel=0.05)
    for load, found in lesson.wrong.items():
        assert found == approx(lesson.tail(load**-0.5), rel=0.1, abs=0.0005)
    assert lesson.curves[0.1][-1] > 0.99 and lesson.curves[0.2][-1] < 0.7
    assert lesson.simple[0.2] == approx(0.97, abs=0.005)
    assert lesson.simple[0.6] > 0.3 and lesson.simple[0.65] < 0.01
    assert round(lesson.capacity, 3) == 0.138
    assert lesson.final_overlap(0.137) > 0.96 and lesson.final_overlap(0.139) < 0.01
    flawless = lesson.answer_(2).flawless
    assert flawless[1000] < 0.15 < flawless[100]
    assert lesson.answer_(3).upset == approx(0.3, abs=0.03)


@on_several_seeds
def test_6a_descent_always_places_the_rooks_and_seldom_the_queens(shift):
    lesson = reseeded("6a", shift)
    assert lesson.cost(lesson.rooks, lesson.three.ravel()) == 2 * 1 - 3
    assert (lesson.placed == 8).all()
    assert np.mean(lesson.crowned == 8) < 0.2
    board = np.ones(64, dtype=int)
    assert (np.diff([step["energy"] for step in lesson.settle(lesson.queens, board)]) <= 0).all()
    assert board @ lesson.queens @ board == 0
    assert min(lesson.answer_(4).lax) > 8


@on_several_seeds
def test_6b_noise_escapes_valleys_and_dreams_come_to_match_the_data(shift):
    lesson = reseeded("6b", shift)
    assert lesson.cooled > 10 + max(lesson.cold, lesson.answer_(2).hasty)
    assert lesson.visits / 10_000 == approx([0.1, 0.1, 0.2, 0.6], abs=0.02)
    assert lesson.slope == approx(0.25 - 0.6)
    assert (lesson.rested, lesson.tired) == approx((0.25, 1), abs=1e-4)
    assert len(lesson.stripes) == 14
    assert -3.3 < lesson.machine.score(lesson.stripes) < np.log(1 / 14)
    assert 0.8 < lesson.proper == approx(lesson.exact, abs=0.06)
    assert lesson.answer_(1).chilly == approx(np.array([1, 1, 16, 1296]) / 1314)
    assert lesson.answer_(3).share < 0.3


@on_several_seeds
def test_6b_a_softmax_of_the_scores_recalls_without_crosstalk(shift):
    lesson = reseeded("6b", shift)
    letters = lesson.alphabet
    assert lesson.shares == approx(np.array([16, 4, 1]) / 21)
    assert lesson.stable == 26 and np.triu(letters @ letters.T, 1).max() <= 23
    assert lesson.recalled[400] == [0, 1]
    assert lesson.blends[0] == approx(letters.mean(axis=0), abs=0.1)
    assert np.sign(lesson.blends[0]).tolist() != letters[19].tolist()
    assert np.array_equal(np.sign(lesson.answers), letters[[8, 1, 12]])
    returned = lesson.answer_(4).returned
    assert (letters == returned).all(axis=1).any()
    assert returned @ letters[19] == (letters @ letters[19]).min()


@on_several_seeds
def test_7a_hebb_blows_up_along_the_axis_at_which_oja_comes_to_rest(shift):
    lesson = reseeded("7a", shift)
    angle = lesson.angle
    minor, major = map(angle, lesson.axes.T)
    assert [*lesson.grown, *lesson.kept] == approx([0.4, 1.2, 0.28, 1.04])
    assert np.linalg.norm(lesson.wild) > 1e6
    assert max(lesson.spread, key=lesson.spread.get) == approx(major, abs=7.5)
    assert np.linalg.norm(lesson.ends, axis=1) == approx([1, 1], abs=0.02)
    for w in (lesson.wild, *lesson.ends, *lesson.pair):
        assert angle(w) == approx(major, abs=6)
    assert abs(lesson.misled[0]) == approx(1, abs=0.01)
    assert lesson.apart == approx(90, abs=0.1)
    assert 0.6 < lesson.share[0] == approx(lesson.share[1], abs=0.01)
    still = lesson.answer_(1)
    assert [*still.shrunk, *still.unmoved] == approx([0.6, 0.8] * 2)
    assert angle(lesson.answer_(2).swayed) < 15
    assert angle(lesson.answer_(3).contrary) == approx(minor)
    assert lesson.answer_(4).centre == approx(lesson.birds.mean(axis=0))


@on_several_seeds
def test_16a_neighbours_and_rules_beat_the_commonest_group(shift):
    lesson = reseeded("16a", shift)
    new = lesson.new
    assert lesson.three.tolist() == ["F", "I", "I"]
    assert (lesson.firing, lesson.weight) == approx((0.6, 0.5))
    assert len(lesson.X_new) == 500
    assert new[1] < lesson.own[1] < 1
    assert new[5] > max(new[100], new[500] + 0.1)
    assert lesson.fooled < new[5] - 0.1
    assert lesson.answer_(1).mended > new[5] - 0.05
    assert lesson.by_rules > new[500]
    assert lesson.pruned[0.99] < lesson.by_rules == approx(lesson.pruned[0.4], abs=0.08)
    assert lesson.left[0.99] <= 1
    assert lesson.answer_(2).simple == approx(lesson.by_rules, abs=0.08)
    crowded = lesson.answer_(3)
    assert crowded.named < np.sum(lesson.y_new == crowded.rare)


@on_several_seeds
def test_16a_one_year_can_be_forecast_and_twenty_cannot(shift):
    lesson = reseeded("16a", shift)
    miss, misses = lesson.miss, lesson.misses
    assert miss["C"] < 0.015 < miss["B"] < miss["A"]
    assert (misses[6] / misses[0]) ** (1 / 6) == approx(1.6, abs=0.15)
    assert misses[19] > miss["B"]
    assert lesson.answer_(4).by_analogy < 1.6 * miss["C"]
    assert lesson.answer_(5).oracle == approx(misses[19], abs=0.08)


def numbers(scene):
    """Return the numbers in a figure's captions."""
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", " ".join(scene.captions))]


def test_6a_the_figures_show_the_cliff_and_the_echo_as_twice_the_height(taken):
    lesson = taken("6a")
    assert lesson.measured[0.125] > 0.98 and lesson.measured[0.25] < 0.6
    assert numbers(lesson.loading(count=120))[0] > 80 > 0 == numbers(lesson.loading())[0]
    assert numbers(lesson.spreading(load=1)) == approx([1, 0, 15.87])  # printed in any table
    assert lesson.gain == approx(0.06)
    _tipped, echo, _zero, twice_the_height = numbers(lesson.tipping(push=0.05, spread=1))
    assert echo == approx(twice_the_height, abs=0.02) and twice_the_height == 0.48


def test_6b_a_middling_heat_finds_the_deep_valley_and_beta_sharpens(taken):
    lesson = taken("6b")
    cold, warm, hot = (numbers(lesson.warming(T=T))[0] for T in (0.1, 0.5, 20))
    assert cold < hot < 10 < 70 < warm
    assert [numbers(lesson.sharpening(beta=beta))[0] for beta in (0, 4)] == [17, 100]


def test_7a_the_arrow_swings_to_the_widest_shadows_and_only_hebbs_grows(taken):
    lesson = taken("7a")
    widest = max(range(0, 180, 5), key=lambda turn: numbers(lesson.shadowing(degrees=turn)))
    hebb, oja = (numbers(lesson.swinging(seen=300, rule=rule)) for rule in ("Hebb", "Oja"))
    assert [hebb[1], oja[1]] == approx([widest, widest], abs=5)
    assert hebb[0] > 10 and oja[0] == approx(1, abs=0.02)
    assert [numbers(lesson.stretching(w=w)) for w in ([2, 1], [1, -2])] == [[0], [0]]
