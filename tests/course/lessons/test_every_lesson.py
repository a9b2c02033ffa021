"""What holds for every lesson. Each runs once, in English, as it is taught in a terminal."""

import ast
import json
import re
import tomllib
from importlib import import_module
from pathlib import Path

import polib
import pytest
from update_lesson_catalogues import is_prose, phrases

import neuralkit
from neuralkit.course.lessons import load_course, progress
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import (
    Figure,
    LabLink,
    Prediction,
    Signpost,
    Source,
    Try,
    read_sections,
    translated,
)
from neuralkit.course.lessons.screen import Screen
from neuralkit.scenes import LiveFigure

pytestmark = pytest.mark.parametrize("lesson", load_course().lessons, ids=lambda x: x.script.stem)


def blocks(lesson, kind, language="en"):
    sections = read_sections(lesson, language)
    return [block for each in sections for block in each.blocks if isinstance(block, kind)]


def test_languages_have_the_same_cells_directives_and_answers(lesson):
    def outline(language):
        return (
            [
                (x.answer, x.kind.name, x.kind.count, [*x.kind.choices], [y.guess for y in x.whys])
                for x in blocks(lesson, Prediction, language)
            ],
            [block.name for block in blocks(lesson, Source | LabLink | Figure, language)],
            [(x.kind, len(x.items)) for x in blocks(lesson, Signpost, language)],
            [bool(block.answer) for block in blocks(lesson, Try, language)],
            re.findall(r"@minutes \d+", lesson.prose(language).read_text("utf-8")),
        )

    assert lesson.prose("pt") != lesson.prose("en")
    assert outline("en") == outline("pt")
    assert blocks(lesson, Prediction) and blocks(lesson, Source)
    assert all(len(lesson.title(language)) <= 58 for language in ("en", "pt"))


def test_the_catalogue_covers_the_code_and_has_no_leftovers(lesson):
    known = {entry.msgid for entry in polib.pofile(lesson.translations("pt")).translated_entries()}
    assert set(filter(is_prose, phrases(lesson))) <= known <= set(phrases(lesson))
    for path in filter(Path.exists, (lesson.script, lesson.answers)):
        lines = translated(path.read_text("ascii"), lesson, "pt").splitlines()
        assert [line for line in lines if len(line) > 78] == []


@pytest.mark.parametrize("language", ["en", "pt"])
def test_every_displayed_source_parses_and_is_shown_whole(lesson, language):
    for block in blocks(lesson, Source):
        source = library_source(block.name, language)[1]
        assert ast.parse(source).body
        shown = Screen(pause=False).code(source).plain.splitlines()
        assert [word for line in shown for word in line[2:].split()] == source.split()
        assert max(map(len, shown)) <= 80


def test_script_is_ascii_and_uses_the_public_api_alone(lesson):
    for node in ast.walk(ast.parse(lesson.script.read_text("ascii"))):
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("neuralkit.") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("neuralkit"):
            module = import_module(node.module)
            assert hasattr(module, "__path__"), f"import from a package, not from {node.module}"
            for alias in node.names:
                if alias.name not in module.__all__:
                    assert module is neuralkit, f"{alias.name} is not public"
                    import_module(f"neuralkit.{alias.name}")


def test_figures_are_scenes_so_that_a_browser_can_redraw_them(lesson):
    for path in filter(Path.exists, (lesson.script, lesson.answers)):
        assert not re.search(r"matplotlib|\bplots\b|\bCanvas\b", path.read_text("ascii"))


def test_runs_in_an_empty_folder_within_80_columns(lesson, taken):
    run = taken(lesson.number)
    lines = [line for line in run.printed_.splitlines() if str(run.folder_) not in line]
    assert [line for line in lines if len(line) > 80 or "{{" in line or "np.float64(" in line] == []
    assert [path.name for path in run.folder_.iterdir()] == ["figures"]
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in run.folder_.glob("*/*"))


def test_each_answer_is_marked_right_when_typed_as_it_is_shown(lesson, taken):
    cells = Cells("en", vars(taken(lesson.number)))
    for prediction in blocks(lesson, Prediction):
        if prediction.answer:
            answer = cells.answer(prediction)
            assert prediction.kind.accepts(answer)
            assert cells.mark(prediction, answer).right
            for why in prediction.whys:
                assert not why.guess or not prediction.kind.matches(
                    answer, cells.evaluate(why.guess)
                )
                assert cells.fill(why.text)


def test_every_thing_to_try_is_answered_and_there_is_more_to_read(lesson):
    assert all(thing.answer for thing in blocks(lesson, Try))
    assert "reading" in [block.kind for block in blocks(lesson, Signpost)]


def test_a_place_saved_by_an_earlier_release_still_names_a_step(lesson, home):
    moves = tomllib.loads(progress.MOVED_STEPS.read_text("utf-8")).get(lesson.name, {})
    released = json.loads(Path(__file__).with_name("steps_in_0.2.0.json").read_text("utf-8"))
    by_number = enumerate(moves.get("numbered", "").split(), start=1)
    by_key = enumerate(released.get(lesson.name, "").split(), start=1)
    saved = [(f"{step}", key) for step, key in by_number]
    saved += [(f"{step} @{key}", key) for step, key in by_key]
    progress.progress_folder().mkdir(parents=True)
    keys = lesson.step_keys()
    for text, key in saved:
        (progress.progress_folder() / lesson.name).write_text(text)
        assert keys[progress.stopped_at(lesson) - 1] == (key if key in keys else moves["now"][key])


def test_a_core_lesson_states_its_aims_and_soon_has_something_to_move(lesson, taken):
    if lesson in load_course().electives:
        pytest.skip("a side trip")
    early = [block for step in read_sections(lesson, "en")[:3] for block in step.blocks]
    figures = [block.name for block in early if isinstance(block, Figure)]
    values = vars(taken(lesson.number))
    assert any(isinstance(values.get(name), LiveFigure) for name in figures)
    assert any(isinstance(block, Signpost) and block.kind == "aims" for block in early)
