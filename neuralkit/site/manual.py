"""The manual, from its Markdown, and the API reference, from the docstrings."""

import posixpath
import re
import warnings
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from pygments.util import ClassNotFound

from neuralkit.bundled import DOCS
from neuralkit.course.lessons.prose import coloured
from neuralkit.site.pages import Site, templates
from neuralkit.site.reuse import reused

ROOT = DOCS.parent
PACKAGES = """feedforward memory clustering projection som competitive core matrix datasets io
trophic mapping routing scenes labs terminal plots course.exercises"""


def write_manual(site: Site) -> None:
    """Write the README and the pages that it lists, in its order, with whatever they link to."""
    markdown = MarkdownIt("js-default", {"highlight": _coloured}).use(anchors_plugin, max_level=4)
    front = ROOT / "README.md"
    linked = dict.fromkeys(re.findall(r"\]\(([\w/-]+\.md)", front.read_text("utf-8")))
    sources = [front, *(ROOT / name for name in linked)]
    pages = {source: markdown.parse(source.read_text("utf-8")) for source in sources}
    contents = [(_address(source), tokens[1].content) for source, tokens in pages.items()]
    for source, tokens in pages.items():
        for token in tokens:
            for child in token.children or []:
                _relink(child, source, site, sources)
        body = Markup(markdown.renderer.render(tokens, markdown.options, {}))
        address, title = _address(source), tokens[1].content
        site.page(address, "manual.html", title=title, body=body, contents=contents, here=address)


def write_reference(site: Site) -> None:
    """Write a page for each public package, and one that lists every name."""
    packages = reused(site, "reference", _described)
    for name in ("", *packages):
        address = f"api/{name.replace('.', '/') or 'index'}.html"
        site.page(address, "reference.html", package=name, packages=packages)


def _described(site: Site) -> dict[str, tuple[Markup, dict[str, str]]]:
    """Return each package's text, and the first line on each name in it."""
    import pdoc

    template, packages = templates().get_template("package.html"), {}
    with warnings.catch_warnings(action="ignore"):  # about annotations that it cannot evaluate
        for name in PACKAGES.split():
            page = template.make_module({"pdoc": pdoc, "name": f"neuralkit.{name}"})
            packages[f"neuralkit.{name}"] = Markup(page), vars(page)["summaries"]
    return packages


def _address(source: Path) -> str:
    name = source.relative_to(ROOT).as_posix().removeprefix("docs/")
    return "manual/" + name.replace("README.md", "index.md").replace(".md", ".html")


def _relink(token: Token, source: Path, site: Site, pages: list[Path]) -> None:
    """Point a link or an image at the site's own copy. One with no copy becomes plain text."""
    attribute = "src" if token.type == "image" else "href"
    link = urlsplit(str(token.attrs.get(attribute, "")))
    if link.scheme or not link.path:
        return
    target = Path(posixpath.normpath((source.parent / unquote(link.path)).as_posix()))
    if not target.is_file():
        del token.attrs[attribute]
        return
    address = _address(target)
    if target not in pages:
        address = site.write(
            address + ("" if token.type == "image" else ".txt"), target.read_bytes()
        )
    path = posixpath.relpath(address, posixpath.dirname(_address(source)))
    token.attrs[attribute] = link._replace(path=path).geturl()


def _coloured(code: str, language: str, _attributes: str) -> str:
    try:
        return str(coloured(code, language))
    except ClassNotFound:
        return ""
