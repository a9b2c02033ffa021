"""One HTML file from a template, with its style and scripts inside it.

Templates live in `templates/` and extend `base.html`. Every value is escaped, so users' text
stays text. `{{ module("painter.js") }}` and `{{ stylesheet("painter.css") }}` embed files from
`static/`.
"""

import base64
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from neuralkit import __version__
from neuralkit.atomic import replacing
from neuralkit.io.files import PathLike
from neuralkit.language import _, current_language, ngettext
from neuralkit.text import figure

STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'(?<=from ")\./([\w-]+\.js)(?=";)')


def write_page(path: PathLike, template: str, **values: Any) -> None:
    """Write the page atomically. The base template needs `title`."""
    page = _environment().get_template(template).render({"lang": current_language.get(), **values})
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
    environment.globals |= {
        "module": module,
        "stylesheet": stylesheet,
        "_": _,
        "ngettext": ngettext,
    }
    environment.filters |= {
        "figure": figure,
        "thousands": "{:,}".format,
        "percent": lambda share, digits=0: f"{share:.{digits}%}",
    }
    return environment
