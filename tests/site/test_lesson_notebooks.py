"""Every lesson's notebook in Portuguese, from the run that the site's build keeps in its cache."""

import ast
import json
import re

import pytest

from neuralkit.course.lessons import exporting, load_course
from neuralkit.course.lessons.parsing import translated
from neuralkit.course.wheel import write_wheel
from neuralkit.course.workers import in_language, workers
from neuralkit.site.book import take_lesson
from neuralkit.site.pages import Site
from neuralkit.site.reuse import reused


@pytest.fixture(scope="module")
def in_portuguese(built, tmp_path_factory):
    """Takes a lesson just as a build does, unless one has."""
    write_wheel(folder := tmp_path_factory.mktemp("site"))
    job = in_language, "pt", reused, Site(folder, load_course(), has_python=False)
    with workers() as pool:
        yield lambda lesson: pool.submit(*job, lesson.script.stem, take_lesson, lesson).result()


@pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda x: x.script.stem)
def test_notebook_holds_the_whole_script_and_the_filled_prose(
    lesson, in_portuguese, tmp_path, monkeypatch
):
    chapter = in_portuguese(lesson)
    assert "RuntimeWarning" not in str(chapter.outputs)
    steps = {(lesson, "pt"): chapter.steps}
    monkeypatch.setattr(exporting, "rehearse", lambda *asked: steps[asked[:2]])

    cells = json.loads(exporting.save_notebook(lesson, "pt", tmp_path).read_text("utf-8"))["cells"]
    code, prose = (
        "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)
        for kind in ("code", "markdown")
    )
    script = ast.parse(translated(lesson.script.read_text("ascii"), lesson, "pt")).body[1:]
    assert list(map(ast.dump, ast.parse(code).body[-len(script) :])) == list(map(ast.dump, script))
    assert not re.search(r"\{\{|^@|<!--", prose, re.MULTILINE)
