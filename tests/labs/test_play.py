"""What each lab promises its player."""

import re
from itertools import combinations, permutations, takewhile

import numpy as np
import pytest

import neuralkit as nk
from neuralkit.bundled import LESSONS
from neuralkit.labs import LABS, open_lab
from neuralkit.labs.plane import BOX
from neuralkit.labs.record import read_bits
from neuralkit.routing import Problem
from neuralkit.scenes import grid_over


def run(lab, steps):
    for _ in range(steps):
        lab.act("step")
    return lab


def stroke(lab, *places, panel=0):
    for index, place in enumerate(places):
        lab.pointer("drag" if index else "press", panel, place)
    lab.pointer("release")


def test_the_perceptron_left_alone_is_the_models_own_fit():
    lab = run(open_lab("perceptron", seed=4), 500)
    model = nk.Perceptron(0.1, scaling="none", random_state=4, init=[-0.8, 0.6, 0.3])
    model.fit(lab.X, lab.y)
    assert lab.t > 5 and lab.line.tolist() == [*model.weights_[:, 0], *model.biases_]


def test_the_mlp_left_alone_is_the_models_own_fit():
    lab = run(open_lab("mlp", seed=4), 7)
    model = nk.MLP(4, learning_rate=0.03, batch_size=20, epochs=7, scaling="none", random_state=4)
    model.fit(lab.X[~lab.test], lab.y[~lab.test])
    assert all(map(np.array_equal, lab.model.weights_, model.weights_))


def test_the_memory_left_alone_is_the_models_own_recall():
    lab = open_lab("hopfield", share=0.5, seed=4)
    memory, probe = nk.Hopfield(random_state=4).fit(lab.stored.reshape(-1, 8, 8)), lab.state
    assert np.array_equal(run(lab, 500).state, memory.recall(probe.reshape(8, 8)).ravel())
    assert lab.t > 5 and np.array_equal(lab.weights, memory.weights_)


@pytest.mark.parametrize("seed", range(6))
def test_kmeans_left_alone_is_the_models_own_fit(seed):
    lab = open_lab("kmeans", k=9, seed=seed)  # so many that some start with no points
    model = nk.KMeans(9, init=lab.centres).fit(lab.X)
    assert np.array_equal(run(lab, 200).centres, model.cluster_centers_) and lab.finished


def test_the_map_left_alone_is_the_models_own_fit():
    lab = run(open_lab("som", patterns="characters", seed=4), 5 * 9)
    falls = np.exp(-np.arange(5) / 25)
    phases = [nk.Phase(1, 0.3 * fall, 2 * fall, decay="constant") for fall in falls]
    som = nk.SOM((3, 3), "rectangular", init="random", phases=phases, shuffle=False, random_state=4)
    np.testing.assert_allclose(lab.weights, som.fit(lab.X[lab.order]).weights_, atol=1e-12)


def test_the_gas_left_alone_on_the_same_samples_is_the_models_own_fit(monkeypatch):
    lab = open_lab("gas")
    model = nk.GrowingNeuralGas(120, 2, 0.1, max_age=30, insert_every=50, random_state=4)
    steps = model.fit_steps(np.random.default_rng(0).normal(size=(400, 2)), detail="sample")
    lab.gas.weights = steps.start.state["weights"].copy()
    taken = list(takewhile(lambda step: step.event != "epoch", steps))
    samples = (step.state["sample"] for step in taken if step.event == "sample")
    monkeypatch.setattr(lab, "sample", samples.__next__)
    assert np.array_equal(run(lab, 400).gas.weights, model.weights_) and len(model.weights_) > 5
    assert np.array_equal(lab.gas.edges(), model.lattice_.edges)


def test_the_ring_left_alone_is_the_models_own_fit():
    lab = run(open_lab("tour", seed=4), 60)
    ring = nk.GrowingSOM(90, "ring", random_state=4).fit(lab.X)
    assert np.array_equal(lab.ring.weights_, ring.weights_)


def test_a_link_opens_the_line_that_the_rule_and_the_hand_left():
    lab = run(open_lab("perceptron", data="xor"), 40)
    lab.set("bias", -0.5)
    lab.act("play")
    lab.advance(0.2, budget=60)
    assert open_lab("perceptron", lab.link()).line.tolist() == lab.line.tolist()


def test_the_perceptrons_sums_by_hand():
    lab = run(open_lab("perceptron", "data=drawn&points=0.5_-0.2_1&rate=0.5"), 1)
    assert lab.arithmetic() == [
        "sum = x·w + b = 0.5×(-0.8) + (-0.2)×0.6 + 0.3 = -0.22 ≤ 0 → 0",
        "error = target − output = 1 − 0 = 1",
        "w + rate×error×x = (-0.8, 0.6) + 0.5×1×(0.5, -0.2) = (-0.55, 0.5)",
        "b + rate×error = 0.3 + 0.5×1 = 0.8",
    ]
    assert lab.finished
    stroke(lab, (0.5, 0.5))  # a blue point on the orange side wakes it
    assert not lab.finished
    assert run(lab, 200).finished


def test_the_line_goes_where_it_is_drawn():
    lab = open_lab("perceptron", tool="line")
    stroke(lab, (-0.5, 0.2), (0.5, 0.2))
    assert [lab.now(name) for name in ("w1", "w2", "bias")] == [0, 1, -0.2]
    assert lab.paused


def test_the_mlp_shows_each_hidden_unit_the_right_way_up():
    lab = open_lab("mlp", layers=2, units=3)
    lab.model.weights_[0][:, 0] = 0, 1  # this unit answers to height alone
    network = lab.scene().panels[1]
    assert (network.nodes[2].picture[0] == 1).all() and (network.nodes[2].picture[-1] == 0).all()
    assert [wire.weight for wire in network.wires] == [
        weight for layer in lab.model.weights_ for weight in layer.round(3).ravel()
    ]
    lab.resolution = 36  # as in a terminal
    units = lab.scene().panels[1]
    assert units.captions == ("1.1", "1.2", "1.3", "2.1", "2.2", "2.3")
    assert (units.levels[0, 0] == 1).all() and (units.levels[0, -1] == 0).all()


def test_a_large_mlp_learns_the_noise_and_its_test_loss_says_so():
    lab = run(open_lab("mlp", noise=0.2, layers=3, units=8), 200)
    held, chance = lab.y[lab.test], lab.model.predict_proba(lab.X[lab.test])
    assert lab.test_history[-1] == pytest.approx(-np.log(chance[range(60), held]).mean())
    assert lab.test_history[-1] > min(lab.test_history) > lab.history[-1]


def test_a_new_rate_moves_the_mlp_from_the_next_epoch():
    slow, fast = run(open_lab("mlp"), 2), run(open_lab("mlp"), 2)
    fast.set("rate", 0.3)
    assert fast.t == 2
    assert run(fast, 1).history[-1] != run(slow, 1).history[-1]


def test_a_picture_heals_until_the_memory_is_overloaded():
    lab = open_lab("hopfield")
    assert (lab.state != lab.stored[0]).sum() == 13
    assert run(lab, 200).arithmetic()[-1] == "Settled on stored pattern 0."
    assert (np.diff(lab.history) <= 0).all()
    for _ in range(7):
        lab.act("overload")
    assert not lab.finished
    lab.set("rule", "pseudoinverse")
    assert lab.scene().panels[1].title == "24 of 24 stable"


def test_the_mlps_plane_shows_its_confidence_and_the_test_points():
    lab = run(open_lab("mlp"), 20)
    field, _dots, held, *_wrong = lab.scene().panels[0].marks
    chances = lab.model.predict_proba(grid_over(BOX, len(field.levels)))[:, 1]
    np.testing.assert_allclose(field.levels.ravel(), abs(2 * chances - 1), atol=1e-12)
    assert held.look == "test" and np.array_equal(held.xy, lab.X[lab.test])


@pytest.mark.parametrize(
    ("name", "address", "remark"),
    [
        ("perceptron", "data=overlapping", "No straight line can part"),
        ("perceptron", "at=500", "Solved"),
        ("mlp", "at=90", "Solved"),
        ("mlp", "activation=relu&rate=3&at=20", "Dead units (×): 4 of 4"),
        ("mlp", "rate=1&at=40&data=moons", "Lower the rate"),
        ("mlp", "layers=0&at=200", "stopped falling"),
        ("hopfield", "stored=", "memory is empty"),
        ("kmeans", "seed=6&at=99", "error of 9.0"),
        ("som", "radius=0.5&at=3000", "twisted"),
        ("gas", "data=drawn", "Draw a shape"),
    ],
)
def test_a_lab_says_what_is_happening(name, address, remark):
    assert remark in open_lab(name, address).what_to_try()


# T, L, O, X, H, A, a house and a dot, as a hand would draw them.
DRAWINGS = [
    *("ff18181818181818", "4040404040407e00", "3c4281818181423c", "8142241818244281"),
    *("4242427e42424200", "182442427e424200", "182442ff425a5a7e", "0000001000000000"),
]


def test_a_students_first_three_pictures_hold_and_their_failure_is_explained():
    changed = []
    for three in combinations(DRAWINGS, 3):
        lab = open_lab("hopfield")
        for digits in three:
            lab.act("clear")
            for pixel in np.flatnonzero(read_bits("", digits, 64, 1, 1)):
                stroke(lab, (0, *divmod(pixel, 8)))
            lab.act("store")
        assert lab.scene().panels[1].title == "3 of 3 stable"
        changed += [lab] * (lab.now("rule") != "hebb")
    assert 0 < len(changed) < 28
    lab = changed[0]
    assert "too alike for Hebb's rule" in lab.notice
    lab.set("rule", "hebb")
    assert "× marks" in lab.what_to_try()
    lab.act("damage")
    lab.act("store")
    assert lab.now("rule") == "hebb"  # what the student chose stands
    lab.act("empty")
    assert not len(lab.stored) and not lab.weights.any()


def test_a_table_keeps_its_names_and_units_and_its_link_says_that_it_is_left_out():
    table = "length (cm),mass (g)\n10.5,200\n30.5,1000\n20.5,400\n"
    for name in ("kmeans", "som"):
        lab = open_lab(name)
        lab.load_table("fish.csv", table)
        plane = lab.scene().panels[0]
        assert plane.axes == ("length (cm)", "mass (g)")
        assert plane.y_ticks[lab.X[:, 1].max()] == "1000" and plane.x_ticks[lab.X.min()] == "10.5"
        shared = open_lab(name, lab.link())
        assert shared.paused and "leaves out the table" in shared.notice
    lab.weights[3] = 0.5, 0.25
    stroke(lab, (3,), panel=1)
    assert lab.arithmetic()[0] == "Unit 3: length (cm) 20.5, mass (g) 400"


def test_a_touched_picture_is_the_one_removed():
    lab = open_lab("hopfield")
    first, _, last = lab.stored
    stroke(lab, (1, 0, 0), panel=1)
    lab.act("remove")
    assert np.array_equal(lab.weights, nk.Hopfield().fit([first, last]).weights_)


def test_kmeans_takes_turns_and_rests_where_the_library_does():
    lab = open_lab("kmeans")
    start = lab.centres
    assert run(lab, 1).arithmetic()[-1].startswith("Row 0") and (lab.centres == start).all()
    assert run(lab, 1).arithmetic()[0].startswith("c0 = [")
    assert run(lab, 50).finished
    np.testing.assert_allclose(lab.centres, nk.KMeans(4, init=start).fit(lab.X).cluster_centers_)
    stroke(lab, (0, 0))
    assert not lab.finished


def test_the_map_is_the_librarys_own_under_changing_settings():
    lab = open_lab("som", "patterns=characters&rate_schedule=constant&radius_schedule=constant")
    start = lab.weights
    run(lab, 9).set("rate", 0.1)
    lab.set("radius", 0.5)
    phases = [
        nk.Phase(1, rate, radius, decay="constant") for rate, radius in ((0.3, 2), (0.1, 0.5))
    ]
    som = nk.SOM((3, 3), "rectangular", init=start, phases=phases, shuffle=False)
    np.testing.assert_allclose(run(lab, 9).weights, som.fit(lab.X[lab.order]).weights_)


@pytest.mark.parametrize("seed", range(2))
def test_lesson_11s_map_is_rescued_with_the_arrow_keys(seed):
    lesson = next(LESSONS.glob("11_*.en.md")).read_text("utf-8")
    asked = r"choose the (?P<patterns>\w+) and set the radius to (?P<radius>[\d.]*\d)"
    lab = open_lab("som", re.search(asked, lesson).groupdict(), seed=seed)
    run(lab, 120 * 300)
    assert lab.topographic_error() > 0.3 and lab.now("rate") < 0.01
    twisted = lab.error()
    for _ in range(10):  # the map trains on between presses
        lab.nudge("radius", 1)
        if lab.now("radius") >= 4:
            break
        run(lab, 300)
    assert lab.now("radius") == 4
    run(lab, 60 * 300)
    assert lab.topographic_error() < 0.02 and lab.error() < 1.1 * twisted


def test_a_runaway_map_stops_and_says_so():
    lab = open_lab("som", "kernel=mexican_hat&rate=1&radius=0.7&rate_schedule=constant")
    lab.set("radius_schedule", "constant")
    assert run(lab, 5000).finished
    assert "out of all reach" in lab.what_to_try() and np.isfinite(lab.weights).all()


def test_a_touched_unit_tells_what_its_fish_ate():
    lab = run(open_lab("som", patterns="fish"), 53 * 60)
    unit = int(lab.weights[:, lab.patterns.columns.index("fish")].argmax())
    stroke(lab, (unit % 4 + 0.5, -(unit // 4) - 0.5))
    assert lab.arithmetic()[0].startswith(f"Unit {unit}: fish ")


def test_the_gas_finds_an_island_drawn_in_mid_run_and_loses_what_is_erased():
    lab = run(open_lab("gas", insert_every=50), 1000)
    stroke(lab, (0, 0), (0.1, 0))
    assert lab.t == 1000
    assert np.hypot(*run(lab, 4000).gas.weights.T).min() < 0.2
    assert lab.scene().captions[1] == "pieces 2"
    lab.set("tool", "erase")
    stroke(lab, (0, 0), (0.1, 0))
    assert np.hypot(*lab.gas.weights.T).min() > 0.2


def test_the_race_against_the_ring_is_judged_by_length():
    lab = run(open_lab("tour", cities=5), 60)
    lengths = {}
    for order in permutations(range(1, 5)):
        lab.act("give_up")
        stroke(lab, *lab.X[[0, *order]])
        tour = lab.X[[0, *order, 0]]
        lengths[lab.scene().panels[0].title] = np.hypot(*np.diff(tour, axis=0).T).sum()
    best, worst = lengths["A draw!"], max(lengths.values())
    assert best == pytest.approx(lab.history[-1])
    assert lengths[f"The ring wins, by {worst / best - 1:.1%}."] == worst
    stroke(lab, lab.X[0])
    assert lab.route == [0]


def test_every_lab_has_a_lesson_that_points_to_it():
    for language in ("en", "pt"):
        text = "".join(path.read_text("utf-8") for path in LESSONS.glob(f"*.{language}.md"))
        assert set(re.findall(r"^@lab (\w+)", text, re.MULTILINE)) == set(LABS)


def test_a_quick_stroke_leaves_no_gaps():
    lab = open_lab("hopfield")
    lab.act("clear")
    stroke(lab, (0, 2, 0), (0, 2, 7))
    assert np.flatnonzero(lab.state > 0).tolist() == list(range(16, 24))


def test_damage_adds_up_while_the_lab_is_paused():
    lab = open_lab("hopfield", paused=1)
    seen = {lab.state.tobytes()}
    for _ in range(4):
        lab.act("damage")
        seen.add(lab.state.tobytes())
    assert len(seen) == 5


def test_a_map_rests_when_its_rate_is_spent_and_a_new_radius_wakes_it():
    lab = run(open_lab("som", patterns="characters", rate_schedule="linear"), 2000)
    assert (lab.finished, lab.iteration) == (True, 100)
    lab.set("radius", 1)
    assert not lab.finished and lab.now("rate") == 0.3


# Either side of the date line, and so far north that a degree of longitude is a third as long.
ARCTIC = [(70, 178), (70, -178), (71.5, 176), (72, -179), (69, 179.5), (71, -175)]


@pytest.mark.parametrize(
    "form",
    [
        "{n},{people},{north},{east}",
        "{n},{people},{north} N,{angle} {side}",
    ],
)
def test_the_tour_of_latitudes_and_longitudes_is_measured_on_the_globe(form):
    lines = ["city,people,lat,lon"]
    for n, (north, east) in enumerate(ARCTIC):
        angle, side = abs(east), "WE"[east > 0]
        cells = {"n": "ABCDEF"[n], "people": 1000.5 * n**2, "north": north, "east": east}
        lines.append(form.format(**cells, angle=angle, side=side))
    lab = open_lab("tour")
    lab.load_table("arctic.csv", "\n".join([*lines, "G,5,,"]))
    problem = Problem(ARCTIC, rule="great_circle")
    best = min(problem.length([[0, *order]]) for order in permutations(range(1, 6)))
    assert lab.notice == "Coordinates: lat, lon"
    assert run(lab, 60).scene().captions == (f"ring {best:,.1f} km",)
    across, up = np.hypot(*(lab.X[1] - lab.X[0])), np.hypot(*(lab.X[3] - lab.X[4]))
    assert across / up == pytest.approx(problem.distance(0, 1) / problem.distance(3, 4), rel=0.05)
    names = {"print": lambda order: None}
    exec(lab.python(), names)
    assert names["ring"].order(names["X"]).tolist() == lab.order


@pytest.mark.parametrize(("rows", "classes"), [(4000, 2), (200, 10)])
def test_classes_that_take_turns_in_a_table_are_all_trained_on_and_tested(rows, classes):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    lines = [f"{a:.3f},{b:.3f},k{row % classes}" for row, (a, b) in enumerate(X)]
    lab = open_lab("mlp")
    lab.load_table("turns.csv", "\n".join(["a,b,kind", *lines]))
    assert len(set(lab.y[lab.test])) == len(set(lab.y[~lab.test])) == classes


def test_a_large_map_is_searched_once_an_iteration_until_it_is_paused():
    X = np.random.default_rng(0).normal(size=(400, 10)).round(3)
    lab = open_lab("som", speed=0.5)
    lab.load_table("large.csv", "\n".join(",".join(map(str, row)) for row in ["abcdefghij", *X]))
    lab.set("lattice", "30x30")
    at_start = lab.nearest()
    lab.advance(0.2, budget=60)
    assert lab.t == 40 and lab.nearest() is at_start
    assert lab.scene().captions[0].endswith("%, 40 steps ago")
    lab.act("play")
    assert lab.scene().captions[0].endswith("%")
    gaps = np.linalg.norm(lab.X[:, None] - lab.weights, axis=2)
    assert np.array_equal(lab.nearest(), gaps.argsort(axis=1)[:, :2])
    assert lab.error() == pytest.approx(gaps.min(axis=1).mean())


@pytest.mark.parametrize(
    ("setup", "shape"), [("", (4, 4)), ("patterns=points", (4, 4)), ("lattice=3x3", (3, 3))]
)
def test_a_table_is_mapped_on_the_lattice_that_was_chosen(setup, shape):
    lab = open_lab("som", setup)
    lab.load_table("mine.csv", "a,b\n1.5,2.5\n0.5,3.5\n4.5,1.5\n")
    assert lab.lattice.shape == shape
