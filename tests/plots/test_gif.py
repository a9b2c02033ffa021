import numpy as np
import pytest
from every_run import MOONS, RUNS
from PIL import Image, ImageSequence
from plots.drawn import words

from neuralkit import SOM, KMeans, Phase, plots
from neuralkit.feedforward import XOR
from neuralkit.language import speaking
from neuralkit.plots.painter import LAST_PAUSE, _film
from neuralkit.scenes import Storyboard


def frames_of(trace, folder, **options):
    plots.save_gif(trace, folder / "run.gif", **options)
    with Image.open(folder / "run.gif") as image:
        return [
            (np.asarray(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("name", RUNS)
def test_every_run_is_filmed(name, tmp_path):
    trace = RUNS[name][0]()
    frames = frames_of(trace, tmp_path, frames=2)
    assert 1 <= len(frames) <= 2 and frames[-1][1] == LAST_PAUSE
    assert (frames[-1][0][80:].min(axis=2) < 200).mean() > 0.005
    assert len(frames) == 1 or (frames[0][0][80:] != frames[1][0][80:]).any()
    assert next(trace, None) is None


def test_a_scene_is_a_figure_in_the_readers_language():
    with speaking("pt"):
        shown = words(plots.plot_scene(Storyboard(RUNS["mlp"][0]()).film(2)[-1]))
    assert {"regiões de decisão", "perda", "passo", "época 30 de 30, fim"} <= set(shown)


def test_a_loop_of_ones_own_is_filmed(tmp_path):
    rounds = ({"centres": MOONS.X[n : n + 2]} for n in range(3))
    assert len(frames_of(rounds, tmp_path, kind="kmeans", X=MOONS.X)) == 3


def test_frames_leave_nothing_behind(tmp_path):
    few, many = (frames_of(XOR.fire_steps(), tmp_path, frames=count) for count in (2, 12))
    assert (len(few), len(many)) == (2, 12)
    np.testing.assert_array_equal(few[-1][0], many[-1][0])


def test_what_moves_hides_nothing_that_lies_over_it():
    scenes = Storyboard(XOR.fire_steps()).film(12)
    in_film, (alone,) = list(_film(scenes))[-1], _film(scenes[-1:])
    first, second = (np.asarray(each.convert("L"), dtype=int) for each in (in_film, alone))
    assert np.abs(first - second).max() < 40


def test_filming_trains_the_same_model(tmp_path):
    filmed, plain = (SOM((3, 3), phases=[Phase(4, 0.5, 1)], random_state=0) for _ in range(2))
    plots.save_gif(filmed.fit_steps(MOONS.X), tmp_path / "run.gif")
    np.testing.assert_array_equal(filmed.weights_, plain.fit(MOONS.X).weights_)


def test_a_bad_request_is_refused_before_training(tmp_path):
    trace = KMeans(2).fit_steps(MOONS.X)
    with pytest.raises(FileNotFoundError):
        plots.save_gif(trace, tmp_path / "absent" / "run.gif")
    with pytest.raises(ValueError, match="file type"):
        plots.save_gif(trace, tmp_path / "run.png")
    with pytest.raises(ValueError, match="takes a trace"):
        plots.save_gif(trace.model, tmp_path / "run.gif")
    assert next(trace).index == 0


def test_a_failure_leaves_the_earlier_film_whole(tmp_path):
    (path := tmp_path / "run.gif").write_bytes(b"earlier")
    (trace := KMeans(2).fit_steps(MOONS.X)).drain()
    with pytest.raises(ValueError, match="no steps left"):
        plots.save_gif(trace, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]
