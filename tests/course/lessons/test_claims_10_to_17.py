"""The central claims of lessons 10 to 17, and the remarks that their prose makes in words."""

import shutil
from contextlib import chdir
from itertools import permutations

import numpy as np
import pytest

from neuralkit import datasets, trophic
from neuralkit.clustering import adjusted_rand, connected_components
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.parsing import read_sections, things_to_try
from neuralkit.course.lessons.rehearsal import unseen


def last_number(scene):
    """Return the number with which a figure's caption ends."""
    return float(scene.captions[0].split()[-1].rstrip("."))


def test_10_reproduces_the_dissertation_but_for_its_last_line(taken):
    lesson, example = taken(10), datasets.load_worked_example()
    assert lesson.distances == pytest.approx(example["first_squared_distances"], abs=1e-4)
    assert np.argsort(lesson.distances)[[0, 1, -1]].tolist() == [6, 0, 4]
    assert np.flatnonzero(lesson.influence).tolist() == [3, 4, 6, 7]
    assert lesson.weights == pytest.approx(example["epochs"][1]["weights_printed"], abs=1e-4)
    assert lesson.som.weights_ == pytest.approx(lesson.weights)
    assert (lesson.homes != lesson.in_print).tolist() == [False, False, False, False, True]
    assert lesson.final[4, [5, 4]] == pytest.approx([0.0378, 0.0801], abs=1e-4)
    assert lesson.shrinkage == pytest.approx(2**5)


def test_11_only_a_shrinking_radius_gives_both_fit_and_order(taken):
    lesson = taken(11)
    (wide_fit, wide_order), (lone_fit, lone_order), (fit, order) = lesson.by_radius.values()
    assert lone_fit < fit < wide_fit / 2
    assert max(wide_order, order) < 0.1 < 0.5 < lone_order
    assert lesson.twisted[0] < lesson.twisted[1]
    assert lesson.is_twisted(lesson.worst)
    assert not lesson.is_twisted(lesson.wide[0])
    assert lesson.dead[0] > 32 > 8 > lesson.dead[1]
    constant, linear, inverse = lesson.by_decay.values()
    assert inverse[0] > 2 * max(constant[0], linear[0])
    assert constant[1] > linear[1]


def test_11a_words_each_of_the_papers_conclusions_rightly(taken):
    lesson = taken("11a")
    assert lesson.gains.min() < 0 < lesson.gains.mean() < 2 * lesson.noise[20]
    expected = [
        ("plane start classifies better", {"holds"}),
        ("rate of 1/t^(1/4) classifies better than 1/t.", {"holds", "not shown"}),
        ("converges sooner", {"reversed"}),
        ("random start, the gaussian beats the square", {"holds"}),
        ("plane start, the gaussian beats the square", {"reversed"}),
        ("more often than the mexican hat", {"holds"}),
    ]
    for index, (words, verdicts) in zip(lesson.claims, expected, strict=True):
        assert words in lesson.found[index].claim
        assert lesson.found[index].verdict in verdicts


def test_12_ridges_are_tall_only_where_there_are_gaps(taken):
    lesson = taken(12)
    assert lesson.line.u_matrix().tolist() == [1, 1, 3.5, 3.5, 1]
    assert lesson.peaks == 3
    clear, none, weak = (
        each.max() / np.median(each) for each in (lesson.heights, lesson.flat, lesson.weighted)
    )
    assert clear > 4 > 2 > max(none, weak)
    # The weak ridges are real: they stand where the chain passes from one cluster to the next.
    owners = lesson.weak.unit_labels(lesson.overlapping, lesson.weak_blobs.labels)
    borders = np.flatnonzero(owners[1:] != owners[:-1])
    at_border = np.isin(np.arange(15), [borders, borders + 1])
    assert lesson.weighted[at_border].mean() > lesson.weighted[~at_border].mean()


def test_12_says_what_the_test_for_clusters_finds(taken):
    lesson = taken(12)
    assert lesson.noise.count == 1 and 0.9 < round(lesson.noise.splits.max(), 3) < 1
    assert lesson.relief.shape == (7, 10)  # one height for each unit, as the lesson defines it
    assert 1 < lesson.faint.count < 4
    assert lesson.found.count == 3 and 1 < lesson.found.borders.min() < 1.5


def test_12_reads_the_penguins(taken):
    lesson = taken(12)
    halves = lesson.som.regions(2, X=lesson.X)[lesson.som.predict(lesson.X)]
    assert adjusted_rand(halves, lesson.species == "Gentoo") > 0.9
    assert lesson.correlation[2, 3] > 0.8
    assert lesson.correlation[1, 3] < 0
    assert lesson.purity["zscore"] > 0.95 > 0.85 > lesson.purity[None]


def test_12a_a_shadow_is_the_least_trustworthy(taken):
    lesson = taken("12a")
    assert lesson.trust["PCA"] < min(lesson.trust["CCA"], lesson.trust["SOM"])


def test_13_neighbours_on_the_map_are_of_a_kind(taken):
    lesson = taken(13)
    assert lesson.names.tolist() == lesson.animals.row_names
    assert np.unique(lesson.world.labels).tolist() == lesson.CONTINENTS
    assert np.unique(lesson.animals.labels).tolist() == ["bird", "hunter", "peaceful"]
    edges, owners = lesson.zoo.lattice_.edges, lesson.owners
    inland = edges[owners[edges[:, 0]] == owners[edges[:, 1]]]
    assert connected_components(len(owners), inland).max() + 1 == 3
    assert lesson.its_gap > lesson.most
    assert lesson.close > 1.5 * lesson.chance
    assert lesson.crude_close < 1.25 * lesson.chance


def test_13_an_invented_animal_is_compared_and_placed(taken):
    lesson = taken(13)
    cat, muddle = lesson.animals.X[10], np.ones(13)
    bars = lesson.inventing(row=cat).panels[1]
    assert (bars.names[:2], bars.values[:2].tolist()) == (("cat", "fox"), [0, 2])
    assert lesson.landing(row=cat).panels[1].texts.index("YOURS") == lesson.homes[10]
    assert last_number(lesson.landing(row=muddle)) > 2 > last_number(lesson.landing(row=cat))
    assert "Brazil" in lesson.visiting().captions[0]


def test_13_maps_the_readers_doing_business_table(outside_data, tmp_path, taken):
    shutil.copy(outside_data / "start-business.csv", tmp_path)
    thing = things_to_try(read_sections(load_course().find(13), "pt"))[-1]
    cells, drawn = Cells("pt", vars(taken(13))), []
    with chdir(tmp_path), unseen(drawn.append):
        cells.run(thing.cell)
    (ease, _), (income, chance) = cells.values["agreement"].values()
    assert ease > 1.5 * income
    assert income > chance
    assert len(drawn) == 1


def test_14_a_gas_finds_the_pieces_only_if_it_forgets(taken):
    lesson = taken(14)
    assert len(lesson.pruned.weights_) == np.count_nonzero(lesson.hits) < 40
    error = lesson.fixed.quantization_error(lesson.X)
    assert lesson.pruned.quantization_error(lesson.X) == pytest.approx(error)
    assert lesson.longer.ravel().tolist() == [0, 1, 3, 5, 7]
    assert lesson.errors["D"] < lesson.errors["C"] < min(lesson.errors["A"], lesson.errors["B"])
    assert lesson.usual.count(2) > 2 >= lesson.noisy.count(2)
    assert set(lesson.immortal) == {1}


def test_14_the_gas_follows_the_clusters_that_the_reader_drags(taken):
    lesson = taken(14)
    shifts = np.random.default_rng(0).uniform(-1, 1, (20, 3, 2))
    for clusters, places in (
        (3, lesson.CENTRES + shifts),
        (2, (lesson.CENTRES + shifts)[:, [0, 1, 1]]),
    ):
        found = [last_number(lesson.following(centres=each)) for each in places]
        assert found.count(clusters) > len(found) / 2
    assert lesson.linking(x=(1.5, -0.5)).captions[1].endswith("3-2 (1), 3-5 (0)")
    assert lesson.linking(x=(1.8, -3)).captions[0] == "Winner: 5. Runner-up: 1."
    nudged = last_number(lesson.moving(centre=(0.5, 2)))
    assert last_number(lesson.moving()) == lesson.left_behind > 2 * nudged


def test_15_the_ring_is_pulled_into_a_tour_and_a_handicap_sheds_customers(taken):
    lesson = taken(15)
    assert [last_number(lesson.pulling(radius=each)) for each in (0.3, 5)] == [1, 19]
    seven = lesson.Problem(lesson.SEVEN)
    shortest = min(seven.length([[0, *rest]]) for rest in permutations(range(1, 7)))
    assert last_number(lesson.stretching(epochs=40)) == pytest.approx(shortest, abs=0.05)
    assert last_number(lesson.bidding(handicap=20)) > last_number(lesson.bidding())


def test_16_what_the_figures_ask_for_can_be_done(taken):
    lesson = taken(16)
    assert lesson.nudging(b=(3.3, 0)).captions < lesson.nudging().captions
    assert lesson.teaching().captions == ("The winner is A.", "It backs away.")
    assert lesson.teaching(label="A").captions[1] == "It steps closer."
    assert last_number(lesson.blending(tops=[(1.6, 1), (4.7, -1)], width=0.9)) < 0.1
    assert last_number(lesson.widening()) == pytest.approx(lesson.misses[2], abs=0.005)


def test_16a_a_stray_neighbour_is_outvoted(taken):
    lesson = taken("16a")
    fish_eaters = lesson.few.X[lesson.few.labels == 1]
    stray = fish_eaters[fish_eaters[:, 0].argmax()]
    assert lesson.voting(query=stray, k=1).captions[0].endswith("fish-eater")
    assert lesson.voting(query=stray, k=9).captions[0].endswith("insect-eater")


def test_15_a_ring_beats_nearest_first_and_no_van_is_overloaded(taken):
    lesson = taken(15)
    assert lesson.polished <= lesson.mapped < 0.95 * lesson.greedy
    assert sorted(lesson.by_ring) == sorted(lesson.stubby) == list(range(50))
    assert lesson.stubby_length > 1.1 * lesson.Problem(lesson.towns).length([lesson.by_ring])
    routes = lesson.plan.routes
    assert sorted(np.concatenate(routes)) == list(range(1, 31))
    assert max(np.take(lesson.demands, route).sum() for route in routes) <= 16
    assert len(lesson.vans) == 3


def test_16_a_teacher_helps_but_only_near_the_data(taken):
    lesson = taken(16)
    assert (lesson.pulled.tolist(), lesson.pushed.tolist()) == ([3, 1.5], [1, 2.5])
    assert (lesson.hidden.sum(axis=1) < 1).tolist() == [False, True, True, False]
    mean, prototypes, lvq, rbf = lesson.accuracy.values()
    assert mean == pytest.approx(0.5, abs=0.1)
    assert mean < prototypes < lvq < rbf
    assert (lesson.answer, lesson.levels) == (5, 8)
    stairs, smooth, narrow = lesson.misses
    assert smooth < stairs < narrow
    assert np.abs(lesson.third_wave - np.sin(lesson.further[200:, 0])).mean() > 0.5


def test_17_planted_guilds_come_back_and_a_map_shows_what_means_hide(taken):
    lesson = taken(17)
    assert [0.25, 0.05] in [row[row > 0].tolist() for row in lesson.real.amounts]
    for period in lesson.study.periods:
        planted = trophic.published_guilds(period.name)
        assert np.mean([period[name].guild == guild for name, guild in planted.items()]) > 0.85
    assert len(lesson.after.guilds["piscivore"]) > len(lesson.before.guilds["piscivore"])
    assert (len(lesson.clusters), lesson.apart) == (5, pytest.approx(0.4))
    assert lesson.changed
    assert all(change.guilds["reservoir"] != "piscivore" for change in lesson.changed)
    assert "does not replicate the study" in " ".join(lesson.printed_.split())
    named = {food: kind.number for kind in lesson.meals.kinds for food in kind.name.split(" + ")}
    assert named["aquatic insects"] != named["land insects"]
    assert named["land plants"] != named["algae"]
    finer = trophic.find_meals(lesson.river, 8, som=lesson.trained)
    assert any("+" in kind.name for kind in finer.kinds)

    def counts(tiles):
        return np.array([int(text or 0) for text in tiles.texts])

    (apart, one), (mixed, other) = (lesson.mixing(mixed=n).panels for n in (0, 100))
    assert one.values.tolist() == other.values.tolist() == [0.5, 0.5]
    assert np.count_nonzero(counts(apart)) == 2 and not (counts(apart) * counts(mixed)).any()
    for size, share in lesson.COD.items():
        landed = counts(lesson.growing(size=size).panels[0])
        # A mixed meal may land just over the border.
        assert landed.sum() == 100 and abs(landed[lesson.named == "fish"].sum() - share) <= 3
    largest = [lesson.landing(name=name).panels[1].values.max() for name in lesson.examples]
    assert np.sum(np.less(largest, 67)) == 1


def test_17a_hauls_matter_and_the_printed_cut_does_not_travel(taken):
    lesson = taken("17a")
    # Seven or more of ten, at even chances, is 176 of 1,024.
    assert "17% of surveys" in lesson.sampling.scene().captions[0]
    assert lesson.alarms[0] > 0.3 > 0.1 > lesson.alarms[1]
    assert lesson.same >= lesson.total - 1
    assert min(lesson.n_groups, *(groups for _, groups, _ in lesson.sizes)) > 6
    single = lesson.right["B"]
    others = [share for rule, share in lesson.right.items() if rule != "B"]
    assert single < min(others)
    assert np.ptp(others) < 0.1
