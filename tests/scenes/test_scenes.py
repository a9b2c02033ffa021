import json
import pickle
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from every_run import BITS, BLOBS, MOONS, RUNS

import neuralkit as nk
from neuralkit.language import speaking
from neuralkit.scenes import KINDS, Scene, Storyboard
from neuralkit.scenes.run import metric_name
from neuralkit.scenes.shapes import Field, Plane, Points


@pytest.mark.parametrize("name", RUNS)
def test_a_scene_owes_nothing_to_the_live_model(name):
    """Steps kept from a finished run draw as they did while it ran."""
    live, steps = Storyboard(RUNS[name][0]()), RUNS[name][0]()
    kept = pickle.loads(pickle.dumps(list(steps)))
    later = Storyboard(steps)
    later._steps, later.model = iter(kept), object()
    assert live.name in set(KINDS) - {"curves"}
    assert later.scene().to_json() == live.scene().to_json()
    for _ in islice(zip(live, later, strict=False), 3):
        scene = live.scene()
        assert later.scene().to_json() == pickle.loads(pickle.dumps(scene)).to_json()
    text = scene.to_json()
    assert json.loads(live.film(2)[-1].to_json() if len(kept) > 3 else text)["type"] == "Scene"
    assert scene.to_json() == text and len(text) < 150_000


def test_json_keeps_small_differences_and_has_no_nan():
    xy = np.array([[1000.1234567, 0], [1000.3, 70001.7], [np.nan, np.inf]])
    text = Scene(((Plane([Points(xy)], xy[:2], title="<é>"),),)).to_json()
    plane = json.loads(text)["columns"][0][0]
    assert plane["title"] == "<é>" and plane["marks"][0]["type"] == "Points"
    assert plane["marks"][0]["xy"] == [[1000.1235, 0], [1000.3, 70000], [None, None]]


def test_a_plane_is_in_the_datas_own_units():
    som = nk.SOM((2, 2), init="random", scaling="zscore", random_state=0)
    board = Storyboard(som.fit_steps(MOONS.X * [1, 50] + 7))
    next(board)
    cloud, links, *_ = board.scene().panels[0].marks
    np.testing.assert_allclose(cloud.xy, MOONS.X * [1, 50] + 7)
    np.testing.assert_allclose(links.xy, som.scaling_.invert(som.weights_))
    np.testing.assert_allclose(board.run.paper.lift(links.xy), som.weights_)


def test_several_starts_end_with_the_path_of_the_best():
    model = nk.KMeans(5, init="random", n_init=4, random_state=1)
    scene = Storyboard(model.fit_steps(BLOBS.X)).film(2)[-1]
    (_, path, centres), error = scene.panels[0].marks, scene.panels[1]
    assert scene.status == f"round {model.n_iter_}, done" and len(path.pairs) == 5 * model.n_iter_
    np.testing.assert_allclose(path.xy[-5:], model.cluster_centers_)
    np.testing.assert_allclose(centres.xy, model.cluster_centers_)
    assert error.values[-1] == model.inertia_ and (np.diff(error.values) <= 0).all()


def test_a_run_can_be_joined_after_its_best_start():
    model = nk.KMeans(4, n_init=5, random_state=0)
    trace = model.fit_steps(BLOBS.X)
    next(step for step in trace if step.metrics["start"] == 5)
    centres = Storyboard(trace).film(2)[-1].panels[0].marks[-1]
    np.testing.assert_allclose(centres.xy, model.cluster_centers_)


@pytest.mark.parametrize("length", [1, 2, 20, 21, 57, 10_000])
def test_a_film_is_bounded_and_spans_the_run(length):
    kept = [scene.step for scene in Storyboard({"loss": n} for n in range(length)).film(20)]
    assert kept == sorted(set(kept)) and (kept[0], kept[-1]) == (1, length)
    assert min(length, 16) <= len(kept) <= 20
    assert np.diff(np.sqrt(kept)).max(initial=0) <= max(1, 0.15 * np.sqrt(length))


def own(kind, *states, **data):
    return Storyboard(states, kind=kind, **data).film(2)[-1]


@pytest.mark.parametrize(
    ("kind", "state"),
    [
        ("perceptron", {"weights": np.array([1, 0]), "bias": -0.25}),
        ("perceptron", {"weights": [[1], [0]], "biases": [-0.25]}),
        ("mlp", {"weights": [[[9], [0]], [[2]]], "biases": [[-2.25], [-1]]}),
        ("classifier", {"predict": lambda rows: np.where(rows[:, 0] > 0.25, "yes", "no")}),
    ],
)
def test_own_classifiers_get_their_regions(kind, state):
    plane = own(kind, state, X=BITS, y=["no", "no", "yes", "yes"]).panels[0]
    regions = next(mark for mark in plane.marks if isinstance(mark, Field)).colors
    left, right = plane.box[:, 0]
    assert left + (right - left) * (1 - regions.mean()) == pytest.approx(0.25, abs=0.02)
    assert not regions[:, 0].any() and [key.text for key in plane.legend] == ["no", "yes"]


def test_an_own_map_is_a_grid_of_weights_that_may_change_in_place():
    def train(weights):
        for error in (3, 2):
            yield {"weights": weights, "error": error}
            weights += 1

    first, last = Storyboard(train(np.zeros((2, 3, 2))), kind="som", X=BITS).film()
    assert last.panels[1].lattice.shape == (2, 3) and last.captions == ("error 2",)
    assert last.panels[2].values.tolist() == [3, 2]
    assert [scene.panels[0].marks[1].xy.max() for scene in (first, last)] == [0, 1]


def test_an_own_recall_is_compared_with_its_first_state():
    states = [
        {"state": [[1, -1, 1], [1, 1, 1]], "energy": 2},
        {"state": np.ones((2, 3)), "energy": 0},
    ]
    probe, now, energy = own("hopfield", *states).panels
    assert probe.levels.tolist() == [[[1, 0, 1], [1, 1, 1]]] and now.note == "1 of 6 flipped"
    assert energy.values.tolist() == [2, 0]


@pytest.mark.parametrize(
    ("kind", "state", "data", "message"),
    [
        ("kmeans", {"centers": BITS}, {"X": BITS}, 'needs the key "centres". Yours has: "centers"'),
        ("kmeans", {"centres": BITS}, {}, "Add X=X"),
        ("kmeans", {"centres": [[1, 2, 3]]}, {"X": BITS}, '"centres" must have 2 columns'),
        ("kmeans", np.eye(2), {"X": BITS}, "Yield a dict"),
        ("perceptron", {"weights": [1, 2]}, {"X": BITS, "y": [0, 0, 0, 1]}, 'key "bias"'),
        (
            "mlp",
            {"weights": [[[1, 2]]], "biases": [0]},
            {"X": BITS, "y": [0, 0, 0, 1]},
            r"\(2, 1\)",
        ),
        ("som", {"weights": BITS, "shape": (3, 3)}, {"X": BITS}, "9 units"),
        ("som", {"weights": BITS}, {"X": BITS}, 'key "shape"'),
        ("kohonen", {}, {}, "Choose from: perceptron"),
    ],
)
def test_a_mistake_in_an_own_loop_is_named(kind, state, data, message):
    with pytest.raises(ValueError, match=message):
        own(kind, state, **data)


@pytest.mark.parametrize("name", RUNS)
def test_every_metric_of_ours_is_translated(name):
    trace = RUNS[name][0]()
    names = {name for step in trace if step.event != "fire" for name in step.metrics}
    with speaking("pt"):
        same = {name for name in names if metric_name(name) == name.replace("_", " ")}
    assert same <= {"r2", "changed"}


def test_scenes_and_the_terminal_need_no_matplotlib():
    code = "import sys, neuralkit.scenes; print('rich' in sys.modules); import neuralkit.terminal"
    code += "; print({'matplotlib', 'PIL', 'markupsafe'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "False",
        "set()",
    ]
