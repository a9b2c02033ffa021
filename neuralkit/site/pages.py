"""Writing the site's files. Every address is relative, so the site works under any path."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment

from neuralkit.course.lessons import Course, prose
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.progress import stored_name
from neuralkit.course.wheel import WHEEL
from neuralkit.labs import LABS, missions_of
from neuralkit.language import _, current_language, languages, own_name, speaking
from neuralkit.web.page import templates_of


@dataclass(frozen=True)
class Site:
    """A site that is being written."""

    folder: Path
    course: Course
    has_python: bool  # whether Pyodide, the editor and the fonts could be fetched

    def write(self, address: str, content: str | bytes) -> str:
        """Write a file, and return its address."""
        path = self.folder / address
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return address

    def page(self, address: str, template: str, **values: Any) -> None:
        """Write a page in the current language."""
        root, language = "../" * address.count("/"), current_language.get()
        is_translated = address.startswith(f"{language}/")
        common = {
            "site": self,
            "course_title": self.course.title or _("Classic neural networks"),
            "language": language,
            "root": root,
            "home": f"{root}{language}/",
            "twin": address.partition("/")[2] if is_translated else "index.html",
        }
        self.write(address, templates().get_template(template).render(common | values))


@cache
def templates() -> Environment:
    environment = templates_of("neuralkit.site")
    names = {code: own_name(code) for code in languages()}
    environment.globals |= {"_": _, "wheel": WHEEL, "languages": names, "labs": LABS}
    environment.globals |= {"library_source": library_source, "kind_of": lambda x: type(x).__name__}
    environment.globals |= {"each_language": _each_language, "stored_name": stored_name}
    environment.globals["missions_of"] = missions_of
    environment.filters |= {
        "paragraph": prose.paragraph,
        "phrase": prose.phrase,
        "formula": prose.formula,
        "coloured": prose.coloured,
    }
    return environment


def _each_language() -> Iterator[str]:
    for language in languages():
        with speaking(language):
            yield language
