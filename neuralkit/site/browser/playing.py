"""What a lab's page asks of Python: one call for each frame."""

import base64
from typing import Any

from neuralkit.labs import Lab, open_lab
from neuralkit.language import N_, _

BUDGET_SECONDS = 0.008  # of learning in a frame; the rest of a thirtieth is for the scene
# The ways to read a table that a page can offer, as the labels of their buttons.
READINGS: dict[str, dict[object, str]] = {
    "decimal": {"point": N_("The point marks decimals"), "comma": N_("The comma marks decimals")},
    "header": {0: N_("No row holds names"), None: N_("Row {value} holds the names")},
    "totals": {"skip": N_("It is a total: leave it out"), "keep": N_("It is a sample: keep it")},
    "sep": {
        "comma": N_("Commas part the cells"),
        "semicolon": N_("Semicolons part the cells"),
        None: N_("“{value}” parts the cells"),
    },
    "missing": {None: N_("“{value}” means not known")},
    "low": {None: N_("“{value}” means below the detection limit")},
}

_open: dict[str, Lab] = {}


def lab_frame(name: str, inputs: list[list[Any]], elapsed: float, code: bool) -> dict[str, Any]:
    """Take the reader's inputs and let time pass. Return the view, if it may have changed."""
    reply: dict[str, Any] = {}
    for kind, *values in inputs:
        try:
            _take(name, kind, values)
        except ValueError as error:
            if name not in _open:  # its address was faulty
                _open[name] = open_lab(name)
            _open[name].notice = str(error)
            if kind == "table":
                reply["readings"] = _readings(getattr(error, "choices", {}), values[-1])
    lab = _open[name]
    if not lab.advance(elapsed, BUDGET_SECONDS) and not inputs:
        return {}
    return reply | {"view": lab.view(), "code": lab.python() if code else ""}


def _readings(choices: dict[str, list[Any]], so_far: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a button for each way to settle a doubt, which keeps the answers given before."""
    buttons = []
    for name, labels in READINGS.items():
        for value in choices.get(name, ()):
            label = _(labels.get(value) or labels[None]).format(value=value)
            answer = [*so_far.get(name, ()), value] if name in ("missing", "low") else value
            buttons.append({"label": label, "reading": so_far | {name: answer}})
    return buttons


def _take(name: str, kind: str, values: list[Any]) -> None:
    match kind:
        case "open":
            _open[name] = open_lab(name, *values, wait=0)
        case "set" | "act" | "pointer":
            getattr(_open[name], kind)(*values)
        case "table":
            file_name, content, reading = values
            try:
                _open[name].load_table(file_name, base64.b64decode(content), **reading)
            except ImportError:  # the reader of workbooks is compiled code
                raise ValueError(_("A workbook cannot be read here. Save it as CSV.")) from None
