"""Jupyter's file, as lessons, exercises and handouts write it and as grading reads it."""

import json
import re
import tokenize
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from textwrap import dedent
from typing import Any, TypeAlias

from neuralkit import __version__
from neuralkit.course.wheel import DISTRIBUTION, WHEEL
from neuralkit.language import _

Cell: TypeAlias = tuple[str, str]  # "code" or "markdown", and its text
SavedCell: TypeAlias = tuple[str, str, int]  # with its execution count, or 0 if it was never run

# What comes along when code is copied from a console or a web page: prompts and fences.
_PASTED = re.compile(r"(?m)^(>>> ?|\.\.\.( |$)|In ?\[\d*\]: ?| +\.\.\.: ?|[ \t]*(```|~~~).*)")
# Lines that only IPython reads, and the Python that stands in for each.
_IPYTHON = {
    r"([\w, ]+= *)?%time +(.*)": r"\1\2",
    r"%run +(?:\./)?(\w+)(?:\.py)? *": r"from \1 import *",
    r"%pylab.*": "from pylab import *",
    r"([\w, ]+= *)[%!].*": r"\1None",
    r"[%!?].*|[\w.*]+\?\?? *|pip3? install .*": "pass",
}
_CONTINUATION = re.compile(r"\s|(else|finally) *:|(elif|except)\b")

_INSTALL = """\
# neuralkit: setup
import site
import subprocess
import sys
from importlib import invalidate_caches
from importlib.metadata import distributions
from pathlib import Path

wheel = {wheel!r}
if {version!r} not in [found.version for found in distributions(name={name!r})]:
    if "://" not in wheel and not Path(wheel).exists():
        print({ask!r}, wheel)
        if "google.colab" in sys.modules:
            from google.colab import files

            files.upload()
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", wheel])
    # pip may have installed into a folder of yours that was not there when Python started.
    if site.ENABLE_USER_SITE and site.getusersitepackages() not in sys.path:
        sys.path.insert(0, site.getusersitepackages())
    invalidate_caches()"""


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


def notebook_cells(text: str) -> list[SavedCell]:
    """Return the cells in the content of an .ipynb file."""
    return [
        (cell["cell_type"], "".join(cell["source"]), int(cell.get("execution_count") or 0))
        for cell in json.loads(text)["cells"]
    ]


@lru_cache(maxsize=256)  # a file is read for its answers, and again as a module beside them
def top_level_pieces(code: str) -> list[str]:
    """Return each top-level statement of a cell or a script as plain Python, if it is any.

    Each comes after the blank lines that keep its line numbers.
    """
    lines = dedent(_PASTED.sub("", re.sub(r"\r\n?", "\n", code))).split("\n")
    starts, place, decorated = {0}, 0, False
    while place < len(lines):
        line = lines[place].lstrip()
        if not line or line.startswith("#"):
            starts |= {place} if lines[place].startswith("# neuralkit:") else set()
            place += 1
            continue
        for magic, python in _IPYTHON.items():
            if found := re.fullmatch(magic, line):
                lines[place] = lines[place].removesuffix(line) + found.expand(python)
                break
        if not decorated and not _CONTINUATION.match(lines[place]):
            starts.add(place)
        decorated = line.startswith("@")
        place += _logical_line(lines, place)
    bounds = pairwise([*sorted(starts), len(lines)])
    return ["\n" * start + "\n".join(lines[start:end]) for start, end in bounds]


def _logical_line(lines: list[str], start: int) -> int:
    """Return how many lines it takes to close the brackets and strings that open in this one."""
    rest = (line.lstrip() + "\n" for line in islice(lines, start, None))
    with suppress(tokenize.TokenError, SyntaxError, StopIteration):
        tokens = tokenize.generate_tokens(rest.__next__)
        return next(token.start[0] for token in tokens if token.type == tokenize.NEWLINE)
    return 1
