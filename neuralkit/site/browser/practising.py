"""What an exercise's page asks of Python. The student's work is laid out as a real workspace."""

import ast
import base64
import html
import io
import json
import re
import shutil
import tempfile
import textwrap
import zipfile
from collections.abc import Generator
from contextlib import chdir
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import advice, headline
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import parse
from neuralkit.course.exercises.running import Run, run_as_program
from neuralkit.course.exercises.task import Task
from neuralkit.course.exercises.workspace import RECORDS, Workspace
from neuralkit.language import current_language
from neuralkit.site.browser.editing import shown_by
from neuralkit.site.browser.transcript import recording

OWN_COURSE = LESSONS.with_name("course")  # where the worker finds an instructor's files


def page_of(task: Task) -> dict[str, Any]:
    """Return what an exercise's page shows, in the current language."""
    starter = translated(task.starter)
    title, _newline, statement = (ast.get_docstring(parse(starter)) or "").partition("\n")
    stages = [
        {"title": translated(stage["title"]), "hints": list(map(translated, stage["hints"]))}
        for stage in task.milestones or [{"title": "", "hints": task.hints}]
    ]
    return {
        "name": task.name,
        "path": task.path,
        "kind": task.kind,
        "title": title,
        "statement": statement_html(statement),
        "starter": starter,
        "stages": stages,
        "seconds": task.limits.seconds,
    }


def statement_html(statement: str) -> str:
    """Return plain paragraphs as HTML, less any that lists a terminal's commands."""
    parts = re.split(r"\n\s*\n", html.escape(statement).strip("\n"))
    return "".join(_paragraph(part) for part in parts if not part.startswith("    neuralkit "))


def _paragraph(text: str) -> str:
    """Return text as a numbered item, as a block that was laid out by hand, or as prose."""
    if item := re.fullmatch(r"(\d+)\. (.+)", text, re.DOTALL):
        return f'<ol start="{item[1]}"><li>{item[2]}</li></ol>'
    if text.startswith("    ") or re.search(r"\S  |\n    ", text):
        return f'<pre class="working" tabindex="0">{textwrap.dedent(text)}</pre>'
    return f"<p>{text}</p>"


def check_exercise(
    name: str,
    task: str,
    files: dict[str, str],
    records: list[str],
    seconds: float,
    handout: str | None = None,
) -> Generator[int | str, None, dict[str, Any]]:
    """Yield how many records are due, as the student's code starts, then each. Return the verdict.

    After an endless loop the page calls again in a new worker, with the records so far and one
    that says "stopped". As in a terminal, that costs only the checks of the same function.
    """
    space = laid_out(files, handout, name)
    stored = space.handout.get(name) or Task.from_stored(json.loads(task))
    wanted = replace(stored, limits=replace(stored.limits, seconds=seconds))
    run = Run.of(wanted, space.files[name], space.source(name), persisting=not wanted.milestones)
    for record in records:
        run.add(json.loads(record))
    with recording(films=False) as transcript:
        yield 1 + len(wanted.checks)
        yield from [] if run.is_over else map(json.dumps, run.going_on())
    marked = mark(wanted, run)
    printed = [piece for piece in transcript.shown() if piece.kind == "text"]
    return {
        "passed": marked.passed,
        "headline": headline(marked, space.shown(name)),
        "reasons": "\n".join(advice(marked)),
        "checks": [verdict.fault is None for verdict in marked.verdicts],
        "milestone": marked.milestone,
        "printed": "\n".join(piece.content() for piece in printed),
    }


def run_exercise(name: str, files: dict[str, str], handout: str | None = None) -> dict[str, Any]:
    """Run an exercise's file as a program, and return what it shows."""
    space = laid_out(files, handout, name)
    file = space.files[name]
    places = {str(space.files[other]): space.shown(other) for other in space.projects}
    with chdir(file.parent):
        return shown_by(lambda: run_as_program(file, space.source(name)), places | {str(file): ""})


def laid_out(files: dict[str, str], handout: str | None, only: str | None = None) -> Workspace:
    """Return the course's workspace, or a handout's, with these texts and starters for the rest.

    With `only`, it has just the starters that this exercise can need.
    """
    folder = empty_folder("my-work")
    if handout:
        zipfile.ZipFile(io.BytesIO(base64.b64decode(handout))).extractall(folder)
    elif OWN_COURSE.is_dir():  # it goes along, so that a download can be checked anywhere
        shutil.copytree(OWN_COURSE, folder / RECORDS / "course")
    space = Workspace.open(folder) if handout else course_in(folder, folder / RECORDS / "course")
    places = {stored_path(space, name): file for name, file in space.files.items()}
    for path, text in files.items():
        file = places.get(path, folder / path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", errors="replace")
    space.fill(space.projects if only in space.projects else [only] if only else None)
    return space


def stored_path(space: Workspace, name: str) -> str:
    """Return where the browser keeps an exercise's file, which no renumbering changes."""
    return space.shown(name) if name in space.projects else f"{name}.py"


def course_in(folder: Path, own_course: Path = OWN_COURSE) -> Workspace:
    """Return a folder as a workspace of this site's course."""
    space = Workspace(folder, current_language.get())
    if own_course.is_dir():
        space.follow(own_course, space.language)
    return space


def empty_folder(name: str) -> Path:
    """Return one of the worker's scratch folders, emptied."""
    shutil.rmtree(folder := _scratch() / name, ignore_errors=True)
    folder.mkdir()
    return folder


@cache
def _scratch() -> Path:
    return Path(tempfile.mkdtemp()).resolve()
