"""Jupyter's file, as lessons, exercises and handouts write it and as grading reads it."""

import json
from typing import Any, TypeAlias

from neuralkit import __version__
from neuralkit.course.wheel import DISTRIBUTION, WHEEL
from neuralkit.language import _

Cell: TypeAlias = tuple[str, str]  # "code" or "markdown", and its text

_INSTALL = """\
# neuralkit: setup
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

wheel = {wheel!r}
if {version!r} not in [found.version for found in distributions(name={name!r})]:
    if "://" not in wheel and not Path(wheel).exists():
        print({ask!r}, wheel)
        if "google.colab" in sys.modules:
            from google.colab import files

            files.upload()
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", wheel])"""


def install_cell(address: str = "") -> Cell:
    """Return a notebook's first cell. It installs the wheel at this address, or beside it."""
    ask = _("Put this file beside the notebook or, on Colab, choose it below:")
    wheel = address or f"./{WHEEL}"
    return "code", _INSTALL.format(wheel=wheel, version=__version__, name=DISTRIBUTION, ask=ask)


def notebook_text(cells: list[Cell]) -> str:
    """Return the content of an .ipynb file."""
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
    listed = [
        {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(True)}
        | (unrun if kind == "code" else {})
        for number, (kind, text) in enumerate(cells, 1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": listed, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}, indent=1, ensure_ascii=False)


def notebook_cells(text: str) -> list[Cell]:
    """Return the cells in the content of an .ipynb file."""
    return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
