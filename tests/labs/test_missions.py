"""Every mission is reached by following its hint, and none by doing nothing."""

import json
import tomllib
from itertools import combinations, product

import numpy as np
import pytest

from neuralkit.bundled import LESSONS
from neuralkit.labs import LABS, missions_of, open_lab
from neuralkit.labs.perceptron import are_separable
from neuralkit.labs.record import moves_text
from neuralkit.language import languages, speaking
from neuralkit.routing import Problem


def wait(lab, seconds):
    """Let time pass as a display does."""
    for _ in range(5 * seconds):
        lab.advance(0.2, budget=60)
        if lab.proof:
            return


def greedy(lab, first, choose=min):
    route = [first]
    while left := [city for city in range(len(lab.X)) if city not in route]:
        route.append(choose(left, key=lambda city: np.hypot(*(lab.X[city] - lab.X[route[-1]]))))
    return route


def shortest(lab):
    """Return the best of the greedy tours, each mended by reversing stretches."""
    routes = [greedy(lab, first) for first in range(3)]
    for route, _pass, (i, j) in product(routes, range(3), combinations(range(len(lab.X) + 1), 2)):
        route[:] = min(route, route[:i] + route[i:j][::-1] + route[j:], key=lab.length)
    return min(routes, key=lab.length)


def play(lab, *moves):
    """Make moves: seconds to wait, a button, some settings, or a stroke through places."""
    for move in moves:
        match move:
            case int():
                wait(lab, move)
            case str():
                lab.act(move)
            case dict():
                for name, value in move.items():
                    lab.set(name, value)
            case list():
                for index, place in enumerate(move):
                    lab.pointer("drag" if index else "press", 0, place)
                lab.pointer("release")
            case _:
                play(lab, *([lab.X[city].tolist()] for city in move(lab)))
        lab.advance(0)
    return lab


ORANGE = {"tool": "orange"}
LETTERS = {"start": "plane", "rate": 1, "rate_schedule": "constant", "radius": 1}
SCRIPTS = {
    "perceptron/part": [[(-0.6, 0.9), (0.7, -0.7)]],
    "perceptron/corners": [[(-0.3, -1), (1, 0.3)], [(1, 0.3), (-0.3, -1)]],
    "perceptron/defeat": [[(-0.5, 0)], [(0.5, 0)], ORANGE, [(0, 0.5)], [(0, -0.5)]],
    "perceptron/squeeze": [
        *([(-0.5, 0.8)], [(0.5, -0.6)], ORANGE, [(-0.4, 0.85)], [(0.6, -0.55)]),
        *("restart", 30),
    ],
    "mlp/ring": [{"units": 3}, 5],
    "mlp/kill": [1, {"rate": 3}, "restart", 2],
    "mlp/noise": [{"layers": 3, "units": 8}, 8],
    "mlp/spirals": [{"layers": 3}, 5],
    "hopfield/negative": [5, {"share": 1}, "damage"],
    "hopfield/ghost": [{"share": 0.5}, *["damage", 5] * 8],
    "hopfield/alike": [[(0, 1, 1), (0, 6, 1)], "store", [(0, 3, 3)], "store", [(0, 5, 5)], "store"],
    "hopfield/twenty": [*["overload"] * 6, {"rule": "pseudoinverse"}],
    "kmeans/trap": [8, [(-0.5, 0.3), (0.3, -0.4)], [(-0.8, -0.8), (-0.65, -0.2)], 8],
    "kmeans/lower": [{"k": 10}, 10],
    "kmeans/moons": [{"k": 10}, 10, "new_seed", 10],
    "som/twist": [{"radius": 0.5}, "restart", 3],
    "som/rescue": [1, {"radius": 4}, 6],
    "som/crush": [{"radius": 10, "radius_schedule": "constant"}, 5],
    "som/letters": [LETTERS | {"radius_schedule": "inverse_sqrt"}, "restart", 5],
    "gas/islands": [[(-0.6, 0.6), (-0.3, 0.6)], [(0.6, 0.6), (0.6, 0.3)], [(0, -0.6)], 8],
    "gas/strand": [2, {"data": "cross"}, 2],
    "gas/shatter": [{"max_age": 2}, 10],
    "gas/halve": [{"max_units": 40}, 10],
    "tour/longest": [4, lambda lab: greedy(lab, 0, max)],
    "tour/nearest": [lambda lab: greedy(lab, 5), 4],
    "tour/beat": [4, shortest],
}
EVERY = [f"{lab}/{mission}" for lab in LABS for mission in missions_of(lab)]


def begin(name, **more):
    lab, mission = name.split("/")
    return open_lab(lab, mission=mission, **{"guess": 1} | more)


@pytest.mark.parametrize("name", EVERY)
def test_a_mission_is_reached_by_its_script_and_its_link_proves_it(name):
    lab = begin(name)
    for move in SCRIPTS[name]:
        if not lab.proof:
            play(lab, move)
    assert lab.proof and lab.paused
    assert lab.mission.explanation in json.loads(lab.view())["told"]
    assert play(open_lab(lab.name, lab.proof), 0).proof == lab.proof


@pytest.mark.parametrize("name", EVERY)
def test_a_mission_is_not_reached_by_doing_nothing(name):
    lab = play(begin(name), 5)
    assert not lab.proof and json.loads(lab.view())["told"] == [lab.mission.goal]


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("perceptron/defeat", [[(-0.5, 0)], [(0.5, 0)], ORANGE, [(0, 0.5)], 2]),
        ("perceptron/squeeze", [*([(-1, y / 5)] for y in range(-5, 0)), "restart", 5]),
        ("mlp/ring", [{"units": 2}, 6, {"units": 8}, 2]),
        ("hopfield/alike", [[(0, 1, 1)], "store", [(0, 3, 3)], "store"]),
        ("hopfield/twenty", ["overload"] * 6),
        ("kmeans/moons", ["new_seed", 3] * 5),
        ("som/twist", [1, {"radius": 0.5}, 2]),
        ("som/rescue", [1, {"rate": 1}, 4]),
        ("gas/shatter", [{"winner_rate": 1}, 8]),
        ("gas/shatter", [{"insert_every": 500}, 8]),
        ("gas/halve", [{"max_units": 20}, 8]),
    ],
)
def test_what_a_wrong_prediction_suggests_does_not_work(name, moves):
    assert not play(begin(name), *moves).proof


def test_dead_units_stay_dead_under_a_low_rate():
    lab = play(begin("mlp/kill"), *SCRIPTS["mlp/kill"], {"rate": 0.01}, "play")
    for _ in range(100):
        lab.act("step")
    assert "Dead units (×): 4 of 4" in lab.what_to_try()


def test_the_figures_that_the_explanations_quote():
    tour = play(begin("tour/nearest"), 4)
    assert min(tour.length(greedy(tour, first)) for first in range(15)) > 1.09 * tour.history[-1]
    chance = [np.random.default_rng(seed).permutation(15).tolist() for seed in range(99)]
    typical = np.median([Problem(tour.X).length([route]) for route in chance])
    assert round(typical / tour.length(shortest(tour))) == 2
    assert round(play(begin("gas/halve"), 4).history[-1], 2) == 0.25
    assert round(play(begin("kmeans/lower"), 4).history[-1]) == 9


def test_nothing_counts_or_is_given_away_before_the_prediction():
    lab = begin("perceptron/corners", guess=0)
    assert lab.paused and lab.what_to_try() == "Make your prediction first."
    assert not play(lab, *SCRIPTS["perceptron/corners"]).proof
    assert json.loads(lab.view())["told"] == [lab.mission.question]


def test_the_prediction_is_judged_at_the_end():
    ring = missions_of("mlp")["ring"]
    assert ring.told(1, True)[1].endswith("You predicted “Two”, and the answer is “Three”.")
    assert ring.told(2, True)[1].endswith("You predicted “Three”, and you were right.")


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("mission=ring&layers=3", "does not let you use 'layers'"),
        ("mission=ring&moves=" + moves_text("0 set data xor\n"), "does not let you use 'data'"),
        ("mission=ring&moves=" + moves_text("0 act clear\n"), "action takes"),
        ("mission=ring&guess=5", "guess takes"),
        ("mission=rings", "ring, kill"),
    ],
)
def test_a_link_cannot_break_a_missions_rules(address, cause):
    with pytest.raises(ValueError, match=cause):
        open_lab("mlp", address)


def test_a_mission_takes_no_table_and_no_touch_that_it_does_not_offer():
    lab = play(begin("mlp/ring"), [(0, 0)])
    with pytest.raises(ValueError, match="does not let you"):
        lab.load_table("mine.csv", "a,b,kind\n1.5,2.5,u\n0.5,3.5,v\n4.5,1.5,u\n")
    assert len(lab.X) == 200 and lab.table is None


@pytest.mark.parametrize("name", LABS)
def test_each_lab_has_three_to_five_missions_in_every_language(name):
    entries = tomllib.loads((LESSONS / "missions" / f"{name}.toml").read_text("utf-8"))
    assert 3 <= len(entries) <= 5
    assert set(entries) == set(begin(f"{name}/{next(iter(entries))}").goals())
    for (key, entry), language in product(entries.items(), languages()):
        with speaking(language):
            mission = missions_of(name)[key]
        assert mission.goal == entry[language]["goal"]
        assert mission.answer <= len(mission.choices) == len(entry["en"]["choices"])


def test_separability_agrees_with_a_linear_programme():
    from scipy.optimize import linprog

    rng, verdicts = np.random.default_rng(0), []
    for count in rng.integers(1, 8, 150):
        X, y = rng.integers(-2, 3, (count, 2)) / 2, rng.integers(2, size=count)  # with many ties
        sides = (1 - 2 * y)[:, None] * np.column_stack([X, np.ones(count)])
        verdicts.append(linprog([0, 0, 0], sides, -np.ones(count), bounds=(None, None)).success)
        assert are_separable(X, y) == verdicts[-1]
    assert 30 < sum(verdicts) < 120
