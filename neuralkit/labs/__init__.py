"""Labs to play in. Each is a model, its controls and its scene; displays live elsewhere.

>>> lab = open_lab("perceptron", "rate=0.5&seed=3")
>>> lab.act("step")
>>> open_lab("perceptron", lab.link()).scene().status, lab.address()
('step 1, paused', 'rate=0.5&seed=3')
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from neuralkit.labs.gas import GasLab
from neuralkit.labs.hopfield import HopfieldLab
from neuralkit.labs.kmeans import KMeansLab
from neuralkit.labs.lab import Lab
from neuralkit.labs.missions import missions_of
from neuralkit.labs.mlp import MLPLab
from neuralkit.labs.perceptron import PerceptronLab
from neuralkit.labs.som import SOMLab
from neuralkit.labs.tour import TourLab
from neuralkit.language import _
from neuralkit.scenes.controls import refusal

__all__ = ["LABS", "Lab", "is_proved", "missions_of", "open_lab"]

LABS: dict[str, type[Lab]] = {
    lab.name: lab
    for lab in (PerceptronLab, MLPLab, HopfieldLab, KMeansLab, SOMLab, GasLab, TourLab)
}


def open_lab(
    name: str, setup: Mapping[str, Any] | str = "", /, *, wait: float = math.inf, **settings: Any
) -> Lab:
    """Return a lab, set up by a dict or by its `link` or `address`, and then by `settings`.

    A link's run is replayed for at most `wait` seconds, and `Lab.advance` does the rest.
    """
    if name not in LABS:
        raise refusal("lab", ", ".join(LABS), name)
    if isinstance(setup, str):
        setup = dict(parse_qsl(setup.lstrip("?#"), keep_blank_values=True))
    lab = LABS[name]({key: x for key, x in {**setup, **settings}.items() if key != "table"})
    lab.replay(wait)
    if "table" in setup:
        lab.notice = _("This link leaves out the table that it was made with. Load it to go on.")
    return lab


def is_proved(mission: str, text: str, seconds: float = 30) -> bool | None:
    """Replay a text's last link to a LAB/MISSION, and say if it ends on the goal. None: no link."""
    name, goal = mission.split("/")
    for link in re.findall(rf"mission={goal}&[\w.%&=-]*[\w=-]", text)[-1:]:
        with suppress(ValueError):
            lab = open_lab(name, link, wait=seconds, mission=goal)
            return bool(not lab.to_replay and lab.goals()[goal])
        return False
    return None
