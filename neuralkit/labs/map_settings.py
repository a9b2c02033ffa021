"""The Kohonen lab's settings."""

import math
import re
from dataclasses import dataclass

from neuralkit.labs.controls import Choice, Number, Setting, refusal
from neuralkit.labs.table_lab import TableLab
from neuralkit.language import N_, _

HORIZON = 100  # the iterations over which the linear and exponential schedules run out
MOST_UNITS = 900
LATTICES = ("9", "3x3", "2x2x3", "4x4", "6x6", "50", "8x8", "3x4x4", "12x12")
USUAL_LATTICE = {
    "characters": "3x3",
    "spectra": "3x3",
    "points": "8x8",
    "fish": "4x4",
    "own": "4x4",
}
FORMULAS = {
    "constant": N_("constant"),
    "inverse": "1/t",
    "inverse_sqrt": "1/√t",
    "inverse_fourth_root": "1/t^(1/4)",
    "linear": f"1 − t/{HORIZON}",
    "exponential": f"exp(−t/{HORIZON // 4})",
    "ramp": N_("1 − value×t"),
}
KERNEL_NAMES = {
    "gaussian": N_("Gaussian"),
    "bubble": N_("bubble"),
    "cut_gaussian": N_("cut Gaussian"),
    "epanechnikov": "Epanechnikov",
    "mexican_hat": N_("Mexican hat"),
    "square": N_("square"),
}


@dataclass(frozen=True)
class Sides(Choice):
    """A lattice: one of the options, or any other 1 to 3 sides."""

    def checked(self, value: object) -> str:
        text = re.sub("[X×,]", "x", str(value).replace(" ", ""))
        has_sides = re.fullmatch(r"[1-9][0-9]{0,2}(x[1-9][0-9]{0,2}){0,2}", text)
        if has_sides and math.prod(map(int, text.split("x"))) <= MOST_UNITS:
            return text
        allowed = _("1 to 3 sides, such as 9, 3x3 or 2x2x3, and at most {most} units")
        raise refusal(self.name, allowed.format(most=MOST_UNITS), value)


def map_settings(lab: TableLab) -> list[Setting]:
    """Return the settings, some of which depend on the patterns."""
    kind = lab.values.get("patterns", "characters")
    kinds = {
        "characters": _("letters"),
        "spectra": _("spectra"),
        "points": _("points"),
        "fish": _("fish"),
    }
    regions = {"cross": _("cross"), "square": _("square"), "ring": _("ring"), "ell": "L"}
    formulas = {name: _(formula) for name, formula in FORMULAS.items()}
    kernels = {name: _(label) for name, label in KERNEL_NAMES.items()}
    sides = (*LATTICES, lab.values.get("lattice", LATTICES[0]))
    lattices = {each: each.replace("x", "×") for each in sides}
    starts = {"random": _("random"), "plane": _("on a plane")}
    views = {"units": _("each unit"), "mesh": _("the mesh")}
    radii = (0, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20)
    return [
        Number("rate", _("rate"), 0.3, (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)),
        Choice("rate_schedule", _("rate falls"), "exponential", formulas),
        Number("radius", _("radius"), 2.0, radii, most=1e6),
        Choice("radius_schedule", _("radius falls"), "exponential", formulas),
        Choice("kernel", _("kernel"), "gaussian", kernels),
        Number("speed", _("iterations/s"), 5.0, (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)),
        lab.data_setting(_("patterns"), "characters", kinds),
        Choice("region", _("region"), "cross", regions, restarts=True, shown=kind == "points"),
        Sides("lattice", _("lattice"), USUAL_LATTICE[kind], lattices, restarts=True),
        Choice("start", _("start"), "random", starts, restarts=True),
        Choice("view", _("show"), "units", views, shown=kind != "points"),
    ]
