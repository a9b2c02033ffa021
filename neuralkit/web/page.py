"""One HTML file from a template, with its style and scripts inside it.

Templates live in `templates/` and extend `base.html`. Every value is escaped, so users' text
stays text. `{{ module("painter.js") }}` and `{{ stylesheet("painter.css") }}` embed files from
`static/`.
"""

import base64
import json
import math
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from neuralkit import __version__
from neuralkit.atomic import replacing
from neuralkit.io.files import PathLike

STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'(?<=from ")\./([\w-]+\.js)(?=";)')


def write_page(path: PathLike, template: str, **values: Any) -> None:
    """Write the page atomically. The base template needs `title`, and takes `lang`."""
    page = _environment().get_template(template).render(values)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def module(name: str) -> Markup:
    """Return the tags that run a JavaScript module, with all that it imports held in the page."""
    addresses, wanted = dict[str, str](), {name}
    while wanted:
        source = (STATIC / (current := min(wanted))).read_text("utf-8")
        # A module inside a page has no folder, so "./pen.js" becomes a name in the import map.
        encoded = base64.b64encode(_IMPORT.sub(r"\1", source).encode()).decode()
        addresses[current] = f"data:text/javascript;base64,{encoded}"
        wanted = (wanted | set(_IMPORT.findall(source))) - set(addresses)
    return Markup(
        f'<script type="importmap">{json.dumps({"imports": addresses})}</script>\n'
        f'<script type="module">import "{name}";</script>'
    )


def stylesheet(name: str) -> Markup:
    """Return a style sheet's rules, to go inside a <style>."""
    return Markup((STATIC / name).read_text("utf-8"))


def figure(value: float, spread: float = 0) -> str:
    """Return a number to four significant digits, with thousands in full and a dash for NaN.

    It takes more digits if those would not tell it from others that lie within `spread` of it.
    """
    if value != value:
        return "–"
    if 0 < spread < abs(value) / 10:
        return f"{value:,.{min(math.ceil(math.log10(abs(value) / spread)) + 3, 15)}g}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def templates_of(package: str) -> Environment:
    """Return a package's templates, which escape every value and refuse one that is missing."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


@cache
def _environment() -> Environment:
    environment = templates_of("neuralkit.web")
    environment.globals |= {"module": module, "stylesheet": stylesheet}
    environment.filters |= {
        "figure": figure,
        "thousands": "{:,}".format,
        "percent": lambda share, digits=0: f"{share:.{digits}%}",
    }
    return environment
