"""What the figures say, read from their shapes."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest

from neuralkit import plots, scenes
from neuralkit.scenes.drawing import drawing_of
from neuralkit.scenes.gallery import Gallery
from neuralkit.scenes.outlines import Text
from neuralkit.terminal import make_console
from neuralkit.terminal.trophic import show_study
from neuralkit.trophic import Survey, analyse


@pytest.fixture(scope="module")
def gallery():
    """Twenty guilds. The first has many common species, which could crowd out a rare one."""
    eats = np.r_[np.zeros(12, int), range(1, 20)]
    sizes = np.r_[[60] * 11, [10] * 20]
    names = [f"Genus species{number}" for number in range(len(eats))]
    survey = Survey.from_arrays(np.eye(20)[eats].repeat(sizes, axis=0), np.repeat(names, sizes))
    return Gallery(analyse(survey, epochs=7, maps=1))


def texts(drawing):
    return [shape.text for shape in drawing.flat() if isinstance(shape, Text) and shape.text]


def test_no_two_guilds_share_a_colour_and_the_terminal_has_the_same(gallery):
    guilds = gallery.colors.guilds
    assert len(set(guilds.values())) == len(guilds)
    screen = io.StringIO()
    show_study(
        gallery.study,
        make_console(file=screen, force_terminal=True, color_system="truecolor", no_color=False),
    )
    for color in gallery.colors.meals.values():
        assert "2;{};{};{}".format(*bytes.fromhex(color[1:])) in screen.getvalue()


def test_every_species_is_on_the_label_map(gallery):
    (figure,) = (f for f in gallery.of_period(gallery.study.periods[0]) if f.name == "labels")
    written = " ".join(texts(figure.drawing)).replace(",", "").split()
    assert {f"species{number}" for number in range(31)} <= set(written)


def test_the_hit_maps_key_gives_the_colour_and_the_share_of_its_discs(gallery):
    drawing = gallery.portraits["Genus species0"]["hits"].drawing
    *_, disc, key = (
        np.ravel(shape.fills)[-1] for shape in drawing.flat() if hasattr(shape, "fills")
    )
    assert f"#{disc:06x}" == f"#{key:06x}" == gallery.colors.meals[1]
    assert texts(drawing) == ["Genus species0, n = 60", "100% meal 1. food 1"]


def test_bars_have_the_colours_of_their_key():
    bars = scenes.diets([[0.7, 0.3]], ["pike"], ["x", "y"], colors={"x": "#112233", "y": "#445566"})
    shapes = drawing_of(scenes.scene(bars)).flat()
    fills = [np.ravel(shape.fills)[0] for shape in shapes if hasattr(shape, "fills")]
    assert fills == [0x112233, 0x445566] * 2


def test_an_amundsen_plot_has_ticks_prey_and_an_italic_title(gallery):
    figure = gallery.portraits["Genus species0"]["amundsen"]
    assert {"0", "100", "food 1"} <= set(texts(figure.drawing))
    (title,) = (
        each for each in ElementTree.fromstring(figure.svg) if each.text == "Genus species0"
    )
    assert title.get("font-style") == "italic"


def test_the_same_figures_come_from_matplotlib():
    shares, names, foods = [[0.7, 0.3], [0.1, 0.9]], ["$A$", "B"], ["x", "y"]
    for ax in (
        plots.plot_diets(shares, names, foods, guilds=["p", "q"], ax=plots.new_axes()),
        plots.plot_overlap([[1, 0.4], [0.4, 1]], names, ax=plots.new_axes()),
        plots.plot_amundsen(shares, shares, names, foods, ax=plots.new_axes()),
    ):
        assert "$A$" in ElementTree.fromstring(plots.to_svg(ax)).itertext()
