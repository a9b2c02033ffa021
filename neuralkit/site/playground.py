"""The labs' pages. One template and one script serve them all."""

import json
import math
from dataclasses import replace

from neuralkit.labs import missions_of, open_lab
from neuralkit.language import _, current_language
from neuralkit.plots import plot_scene
from neuralkit.scenes import Scene
from neuralkit.site.book import Picture, write_figure
from neuralkit.site.pages import Site

FILM_FRAMES, FRAME_SECONDS = 36, 1 / 6  # as lab.js plays them


def write_lab(site: Site, name: str) -> Picture:
    """Write a lab's page, and a film of its run, a scene to a line, to play while Python starts."""
    view, language = json.loads(open_lab(name).view()), current_language.get()
    lab, film = open_lab(name, at=1), ""  # a step on, so that even a slow lab moves at once
    for _frame in range(FILM_FRAMES):
        lab.advance(FRAME_SECONDS, budget=math.inf)
        film += replace(lab.scene(), status=_("a recording, until Python starts")).to_json() + "\n"
    site.write(f"{language}/figures/lab-{name}.txt", film)
    scene = Scene(((lab.scene().panels[0],),))
    address = f"{language}/figures/lab-{name}.svg"
    picture = write_figure(site, address, plot_scene(scene), _(lab.title))
    values = {"view": view, "picture": picture, "missions": missions_of(name)}
    site.page(f"{language}/lab-{name}.html", "lab.html", **values)
    return picture
