"""Markdown, formulas and code, set as HTML for the website and for an instructor's pages."""

import textwrap
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from neuralkit.course.lessons.formulas import FORMULA, mathml


def _read_formula(state: StateInline, silent: bool) -> bool:
    """Take a formula whole, before Markdown can read its _ and * as emphasis."""
    if not (found := FORMULA.match(state.src, state.pos)):
        return False
    if not silent:
        tree = mathml(found["display"], "block") if found["display"] else mathml(found["inline"])
        state.push("html_inline", "", 0).content = ElementTree.tostring(tree, encoding="unicode")
    state.pos = found.end()
    return True


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith("data:image/") or super().validateLink(url)  # SVG too


_MARKDOWN = _Markdown("js-default", {"typographer": True}).disable("replacements")
_MARKDOWN.inline.ruler.before("escape", "formula", _read_formula)


def paragraph(text: str) -> Markup:
    """Return a paragraph of Markdown. An indented one keeps its layout, and HTML stays text."""
    if text.startswith("    "):
        return laid_out(text)
    return Markup(_MARKDOWN.render(text))


def phrase(text: str) -> Markup:
    """Return Markdown that is part of a line."""
    return Markup(_MARKDOWN.renderInline(text))


def laid_out(text: str) -> Markup:
    """Return text whose spaces matter."""
    return Markup('<pre class="working" tabindex="0">{}</pre>').format(textwrap.dedent(text))


def formula(latex: str) -> Markup:
    """Return a formula as MathML, which browsers set by themselves."""
    markup = ElementTree.tostring(mathml(latex, "block"), encoding="unicode")
    return Markup('<div class="formula" tabindex="0">{}</div>').format(Markup(markup))


def coloured(code: str, language: str = "python") -> Markup:
    """Return code with its words marked for the style sheet, to go inside a <pre>."""
    marked = highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return Markup(marked.rstrip("\n"))
