"""From surveys to guilds, sub-guilds and changes."""

import json
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from trophic_clusters import mad_island

from neuralkit import SOM, trophic
from neuralkit.trophic import DietMap, StudySettings, Survey, analyse, read_survey
from neuralkit.trophic.analysis import maps
from neuralkit.trophic.analysis.guilds import Judge
from neuralkit.trophic.analysis.maps import epochs_for
from neuralkit.trophic.reporting import methods

FOODS = ["algae", "plants", "insects", "fish"]
GUILDS = {
    "algae": "herbivore",
    "plants": "herbivore",
    "insects": "insectivore",
    "fish": "piscivore",
}
QUICK = {"epochs": 14, "maps": 3}


def survey_of(*parts):
    """Each part is a species, a period, and how many stomachs hold each food alone."""
    rows = [
        (name, period, food)
        for name, period, counts in parts
        for food, n in enumerate(counts)
        for _ in range(n)
    ]
    species, periods, foods = zip(*rows, strict=True)
    return Survey.from_arrays(
        np.eye(5, 4)[list(foods)], species, FOODS, periods=periods, guilds=GUILDS
    )


@pytest.fixture(scope="module")
def study():
    survey = survey_of(
        ("grazer", "before", (30, 0, 0, 0, 10)),  # the fifth count is of empty stomachs
        ("browser", "before", (9, 18, 3, 0)),
        ("switcher", "before", (0, 0, 30, 0)),
        ("omnivore", "before", (10, 0, 20, 30)),
        ("borderline", "before", (0, 0, 4, 8)),
        ("grazer", "after", (25, 0, 0, 0)),
        ("switcher", "after", (0, 0, 2, 28)),
        ("newcomer", "after", (0, 0, 0, 12)),
        ("borderline", "after", (0, 0, 0, 9)),
    )
    return analyse(survey, **QUICK)


def test_calls_and_their_uncertainty(study):
    calls = {
        s.name: (s.stomachs, s.guild, s.share, s.firm, s.runner_up) for s in study["before"].species
    }
    assert calls == {
        "grazer": (30, "herbivore", 1, True, None),
        "browser": (30, "herbivore", approx(0.9), True, "insectivore"),
        "switcher": (30, "insectivore", 1, True, None),
        "omnivore": (60, "generalist", 0.5, True, "insectivore"),
        "borderline": (12, "piscivore", approx(2 / 3), False, "insectivore"),
    }
    browser = study["before"]["browser"]
    assert browser.diet == approx({"algae": 0.3, "plants": 0.6, "insects": 0.1, "fish": 0})
    assert (browser.agreement, study.survey.empty[study.examined("before", "grazer")].mean()) == (
        1,
        0.25,
    )
    assert study["before"].baseline == {name: call[1] for name, call in calls.items()}


def test_errors(study):
    training, validation = study["before"].training, study["before"].validation
    assert (training.stomachs, validation.stomachs) == (21 + 21 + 21 + 42 + 8, 49)
    assert training.general * 113 + validation.general * 49 == approx(3 + 4)  # no generalist's


def test_the_largest_guild_is_split(study):
    assert study["before"].split.guild == "herbivore"
    assert [study["before"].subguild(name) for name in ("grazer", "browser", "switcher")] == [
        "algae",
        "plants + algae",
        None,
    ]


def test_a_chosen_guild_is_split(study):
    chosen = analyse(study.survey, split="Insectivore", **QUICK)
    assert (chosen["before"].split.subguilds, chosen["after"].split) == (
        {"switcher": ("insects",)},
        None,
    )
    assert "'after', so none was split" in chosen.notes[0]


def test_changes(study):
    changes = {each.name: each for each in study.changes}
    assert {name: each.status for name, each in changes.items()} == {
        "grazer": "same call",
        "switcher": "changed call",
        "newcomer": "appeared",
        "browser": "vanished",
        "omnivore": "vanished",
        "borderline": "too few to compare",
    }
    switcher = changes["switcher"]
    assert (switcher.shift, switcher.p, switcher.q, switcher.firm) == (
        approx(28 / 30),
        0.001,
        0.002,
        True,
    )
    assert not changes["grazer"].shifted
    assert study.meals.hits().sum() == 162 + 67


def test_every_stomach_is_analysed_or_listed(study):
    analysed = [row for period in study.periods for row in period.map.survey.rows]
    listed = [row for each in study.excluded for row in each.rows]
    assert sorted(analysed + listed) == list(range(len(study.survey)))


def test_a_large_survey_is_analysed_with_no_copy_and_from_a_sample(monkeypatch):
    monkeypatch.setattr(maps, "FULL_SIZE", 20)
    monkeypatch.setattr(maps, "MOST_CELLS", 3 * 35)
    amounts = np.tile([[9.0, 1, 0], [0, 1, 4], [0, 0, 0]], (50, 1))
    survey = Survey.from_arrays(amounts, ["pleco", "pike", "pike"] * 50, ["algae", "ants", "fish"])
    study = analyse(survey, epochs=7, maps=2)
    (period,) = study.periods
    assert [each.guild for each in period.species] == ["fish", "algae"]
    assert period.map.survey.table is survey.table
    assert period.map.survey.amounts.tolist() == amounts[survey.fed].tolist()
    # Half of the 70 training stomachs take twice the epochs.
    assert (period.training.stomachs, len(period.map.som.history_)) == (70, 14)
    assert "a random sample" in " ".join(methods.paragraphs(study))


def test_the_seed_fixes_the_result(study):
    again, other = (analyse(study.survey, seed=seed, **QUICK) for seed in (0, 1))
    assert trophic.summary(again) == trophic.summary(study)
    assert not np.array_equal(other["after"].map.som.weights_, study["after"].map.som.weights_)


@pytest.mark.parametrize(
    "choice",
    [
        {"hellinger": True},
        {"equal_weight": True},
        {"regions": "ward"},
        {"regions": "single", "n_regions": 4},
        {"regions": "kmeans", "n_regions": 24},
    ],
)
def test_other_methods_find_plain_guilds(study, choice):
    other = analyse(study.survey, **QUICK, **choice)
    assert [s.guild for s in other["after"].species] == ["herbivore", "piscivore", "piscivore"]


def test_equal_weight_gives_a_scarce_species_more_of_the_map():
    survey = survey_of(("common", "", (400, 0, 0, 0)), ("scarce", "", (0, 0, 0, 10)))
    plain, equal = (
        analyse(survey, equal_weight=flag, **QUICK).periods[0].map for flag in (False, True)
    )
    assert plain.guild_names.count("piscivore") < 16 < equal.guild_names.count("piscivore")


def test_hellinger_units_are_read_as_proportions():
    survey = Survey.from_arrays([[9, 16]] * 20, ["a"] * 20)
    diet_map = analyse(survey, hellinger=True, maps=1).periods[0].map
    assert diet_map.som.weights_[diet_map.units[0]] == approx([0.6, 0.8])
    assert diet_map.unit_diets[diet_map.units[0]] == approx([0.36, 0.64])


def test_a_food_with_no_unit_still_names_its_specialist():
    survey = survey_of(("gar", "", (0, 0, 0, 10)), ("grazer", "", (10, 0, 0, 0)))
    som = SOM.from_weights([[1, 0, 0, 0], [0, 0, 0.6, 0.4]], (2,))
    for settings, expected in (
        (StudySettings(), "piscivore"),
        (StudySettings(regions="ward"), "unresolved"),
    ):
        judge = Judge(survey, settings)
        votes = judge.votes(DietMap(som, survey, settings))
        assert [each.guild for each in judge.species(votes[None])] == [expected, "herbivore"]


def test_an_even_mixture_is_no_speciality():
    survey = Survey.from_arrays([[3, 2, 2, 2, 2]] * 40, ["a"] * 40)
    (only,) = analyse(survey, **QUICK).periods[0].species
    assert (only.guild, only.share, only.firm) == ("generalist", 1, True)


def test_more_specialists_than_units():
    rng, foods = np.random.default_rng(0), [f"food {number}" for number in range(100)]
    amounts = np.repeat(np.eye(100), 10, axis=0) + 0.004 * rng.random((1000, 100))
    study = analyse(Survey.from_arrays(amounts, np.repeat(foods, 10), foods), epochs=4, maps=2)
    assert all(each.guild == each.name for each in study.periods[0].species)


def test_one_row_per_species():
    survey = Survey.from_arrays([[90, 10], [5, 95], [0, 0]], list("abc"), ["algae", "fish"])
    with pytest.raises(ValueError, match=r"the most is 1\. Lower --min-stomachs"):
        analyse(survey)
    study = analyse(survey, min_stomachs=1, maps=3)
    assert [(s.guild, s.firm) for s in study.periods[0].species] == [
        ("algae", False),
        ("fish", False),
    ]
    assert study.periods[0].validation is None
    json.dumps(trophic.summary(study), allow_nan=False)


@pytest.mark.parametrize(
    ("choice", "problem"),
    [
        ({"threshold": 0.3}, "at least 0.5"),
        ({"regions": "wart"}, "one of 'dominant'"),
        ({"n_regions": 4}, "finds its own number"),
        ({"split": "vampire"}, "the guilds are 'herbivore'"),
    ],
)
def test_bad_choices_are_refused(study, choice, problem):
    with pytest.raises(ValueError, match=problem):
        analyse(study.survey, **choice)


def test_training_is_the_published_protocol_until_the_survey_is_large():
    phases = [
        (each.epochs, each.rate, each.radius, each.decay)
        for each in trophic.protocol(epochs_for(7337))
    ]
    assert phases == [(50, 0.5, (2, 1), "reciprocal"), (300, 0.05, (1, 0), "reciprocal")]
    assert epochs_for(100_000) == 5


def test_mad_island(outside_data):
    survey = mad_island(outside_data / "fish")
    runs = [analyse(survey, seed=seed, epochs=14) for seed in range(3)]
    period = runs[0].periods[0]
    assert (len(period.species), period.stomachs, survey.empty.sum()) == (31, 3245, 693)
    assert period["Lepisosteus spatula"].guild == "piscivore"
    assert '--rename "Menida peninsulae=Menidia peninsulae"' in runs[0].notes[-1]
    calls = [np.array([each.guild for each in run.periods[0].species]) for run in runs]
    assert np.mean([first == second for first, second in combinations(calls, 2)]) >= 0.95


def test_lavaca_bay(outside_data):
    columns = {"species": "Predator Species", "stomach": "Call #", "prey": "Prey item"}
    survey = read_survey(outside_data / "fish/lavaca_bay.csv", amount="Volume (ml??)", **columns)
    study = analyse(survey, **QUICK)
    assert (len(survey), survey.fed.sum(), len(study.periods[0].species)) == (483, 370, 7)
    assert all(s.diet[s.guild] >= 1 / 2 for s in study.periods[0].species if s.is_specialist)
    assert ((~survey.empty).sum(), "Digestate" in survey.foods) == (418, False)
