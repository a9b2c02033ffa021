"""The labs' pages. One template and one script serve them all."""

import json
import math

from neuralkit.labs import missions_of, open_lab
from neuralkit.language import _, current_language
from neuralkit.plots import plot_scene
from neuralkit.scenes import Scene
from neuralkit.site.book import Picture, write_figure
from neuralkit.site.pages import Site

POSE_SECONDS = 6  # how long a lab runs before its picture is taken


def write_lab(site: Site, name: str) -> Picture:
    """Write a lab's page, with its first view in it to look at while Python starts."""
    lab, language = open_lab(name), current_language.get()
    view = json.loads(lab.view())
    for _tenth in range(10 * POSE_SECONDS):
        lab.advance(0.1, budget=math.inf)
    scene = Scene(((lab.scene().panels[0],),))
    address = f"{language}/figures/lab-{name}.svg"
    picture = write_figure(site, address, plot_scene(scene), _(lab.title))
    values = {"view": view, "picture": picture, "missions": missions_of(name)}
    site.page(f"{language}/lab-{name}.html", "lab.html", **values)
    return picture
