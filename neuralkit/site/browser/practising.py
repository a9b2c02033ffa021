"""What an exercise's page asks of Python. The student's work is laid out as a real workspace."""

import base64
import shutil
import tempfile
from collections.abc import Generator
from contextlib import chdir
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises.feedback import explain, headline
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.running import Job, Record, Run, run_as_program
from neuralkit.course.exercises.task import Task
from neuralkit.course.exercises.workspace import RECORDS, Workspace
from neuralkit.language import current_language
from neuralkit.site.browser.editing import shown_by
from neuralkit.site.browser.transcript import recording

OWN_COURSE = LESSONS.with_name("course")  # where the worker finds an instructor's files


def check_exercise(
    task: dict[str, Any], work: dict[str, str], records: list[Record], seconds: float
) -> Generator[Record | None, None, dict[str, Any]]:
    """Yield None when the student's code starts, then each record, and return the verdict.

    After an endless loop the page calls again in a new worker, with the records so far and one
    that says "stopped". As in a terminal, that costs only the checks of the same function.
    """
    stored = Task.from_stored(task)
    wanted = replace(stored, limits=replace(stored.limits, seconds=seconds))
    space, records = _workspace(work), list(records)
    file, source = space.files[wanted.name], space.source(wanted.name)
    with recording(films=False) as transcript:
        yield None
        for record in _remaining(Job.of(wanted, file, source), records, bool(wanted.milestones)):
            records.append(record)
            yield record
    marked = mark(wanted, source, Run(records[0], records[1:]))
    printed = [piece for piece in transcript.shown() if piece.kind == "text"]
    return {
        "passed": marked.passed,
        "headline": headline(marked, space.shown(wanted.name)),
        "reasons": "\n".join(explain(marked, most=1)),
        "checks": [verdict.fault is None for verdict in marked.verdicts],
        "milestone": marked.milestone,
        "printed": "\n".join(piece.html() for piece in printed),
    }


def _remaining(job: Job, known: list[Record], is_project: bool) -> Generator[Record]:
    """Yield the job's records that follow the known ones."""
    if not known:
        yield from job.records()
        return
    if "value" not in known[0]:
        return
    names, waiting = [call[0] for call in job.wanted], job.wanted[len(known) - 1 :]
    stopped = {name for name, record in zip(names, known[1:], strict=False) if "stopped" in record}
    if is_project:  # its later milestones would only meet the same loop
        stopped = set(names)
    again = replace(job, wanted=[call for call in waiting if call[0] not in stopped]).records()
    loaded = next(again)
    for call in waiting:
        yield {"stopped": "skipped"} if call[0] in stopped else next(again, loaded)
    yield from again  # nothing more, but it tidies up


def run_exercise(name: str, work: dict[str, str]) -> dict[str, Any]:
    """Run an exercise's file as a program, and return what it shows."""
    space = _workspace(work)
    file = space.files[name]
    places = {str(space.files[other]): space.shown(other) for other in space.projects}
    with chdir(file.parent):
        return shown_by(lambda: run_as_program(file, space.source(name)), places | {str(file): ""})


def pack_workspace(work: dict[str, str]) -> str:
    """Return the workspace as a zip file, in base64."""
    folder = _workspace(work).folder
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    return base64.b64encode(Path(archive).read_bytes()).decode()


def _workspace(work: dict[str, str]) -> Workspace:
    """Return a workspace with these texts, by their paths in it, and starters for the rest."""
    fresh = _fresh(current_language.get())
    folder = fresh.folder.with_name("my-work")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(fresh.folder, folder)
    for name, text in work.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", errors="replace")
    return Workspace.open(folder)


@cache
def _fresh(language: str) -> Workspace:
    space = Workspace(Path(tempfile.mkdtemp()).resolve() / "fresh", language)
    if OWN_COURSE.is_dir():
        space.follow(shutil.copytree(OWN_COURSE, space.folder / RECORDS / "course"), language)
    space.fill()
    return space
