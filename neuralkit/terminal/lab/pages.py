"""The pages of text that can take the place of a lab's picture."""

import shlex
from textwrap import wrap

from neuralkit.labs import Lab
from neuralkit.labs.table_lab import TableLab
from neuralkit.language import N_, _

KEYS = (
    ("↑ ↓ ← →", N_("Choose a setting, and change it. Or click on its < and >.")),
    (N_("mouse"), N_("Touch the picture, or drag in it.")),
    ("Tab", N_("Move a cursor instead: Enter touches, and Shift+arrows drag.")),
    ("a", N_("Show all the arithmetic of the last step.")),
    ("c, w", N_("Show the Python that repeats this run; write it to a file.")),
    ("m", N_("Hide the menu, for a wider picture.")),
)


def page_lines(lab: Lab, page: str, width: int) -> list[str]:
    """Return the "help", the "arithmetic" or the "code", folded to a width."""
    if page == "code":
        lines = ["# " + _("Press w to write this to a file."), *lab.python().splitlines()]
    elif page == "arithmetic":
        lines = lab.arithmetic() or [_("Press s to take a step.")]
    else:
        keys = [f"{_(key):<9}{_(meaning)}" for key, meaning in KEYS]
        lines = [_(lab.guide), "", *keys, "", *way_back(lab)]
    return [part for line in lines for part in wrap(line, max(width - 2, 1)) or [""]]


def way_back(lab: Lab) -> list[str]:
    """Return the command that opens a lab's set-up, under a line that says so."""
    command = ["neuralkit", "lab", lab.name]
    if address := lab.address():
        command += ["--setup", address]
    if isinstance(lab, TableLab) and lab.own_table:
        command += ["--table", lab.own_table.path]
    again = _("To open this set-up again, from seed {seed}:").format(seed=lab.seed)
    return [again, shlex.join(command)]
