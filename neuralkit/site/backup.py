"""The terminal's side of the website's backup. work.js lists the keys that one holds."""

import base64
import json
import os
from pathlib import Path

from neuralkit import history
from neuralkit.atomic import write_file
from neuralkit.course.exercises.master import read_source
from neuralkit.course.exercises.task import reading_stored, stored_text
from neuralkit.course.exercises.workspace import Workspace
from neuralkit.course.lessons import Course
from neuralkit.course.lessons.progress import place_file, stored_name
from neuralkit.course.wheel import write_zip
from neuralkit.io.files import read_bytes
from neuralkit.site.browser.practising import OWN_COURSE, STORAGE, stored_path, unpack_work, work_in

KEPT = "browser.json"  # what only a browser uses, such as edited cells, waits here to go back
_NOT_KEPT = "note/", "passed/", "earlier/", "assignment/", "time/assignment/"


def save_backup(path: Path, course: Course, space: Workspace) -> None:
    """Write the history, the place in each lesson, and the files that hold work."""
    storage, work = dict[str, str](), work_in(space)
    if (kept := history.home_folder() / KEPT).exists():
        with reading_stored(kept, "Delete it.") as content:
            storage |= content
    for note in history.notes():
        storage[f"note/{note.time}/{note.kind}/{note.name}"] = json.dumps(note._asdict())
    for name in filter(space.has_passed, space.files):
        storage[f"passed/{name}"] = stored_path(space, name)
    packed = {}
    for key, file in _files(course, space, work).items():
        if key in work:
            packed[f"my-work/{key.removeprefix('files/')}"] = work[key].encode()
        elif key.startswith("place/") and file.exists():
            storage[key] = read_source(file)
        storage[f"time/{key}"] = str(_time_of(file))
    write_zip(path, packed | {f"my-work/{STORAGE}": stored_text({"storage": storage}).encode()})


def open_backup(path: Path, course: Course, space: Workspace) -> None:
    """Take in a backup. The newer of two versions stands, and of a file the other is backed up."""
    storage = unpack_work(base64.b64encode(read_bytes(path)).decode(), course.folder or OWN_COURSE)
    notes = history.parsed(text for key, text in storage.items() if key.startswith("note/"))
    history.add(set(notes) - set(history.notes()))
    if any(key.startswith("files/") for key in storage):
        space.fill()
    work = work_in(space)
    for key, file in _files(course, space, storage).items():
        ours = read_source(file) if file.exists() else ""
        theirs, time = storage.pop(key, ours), int(storage.pop(f"time/{key}", 0))
        is_starter = key.startswith("files/") and key not in work
        older, newer = (ours, theirs) if is_starter or time >= _time_of(file) else (theirs, ours)
        if key in work and older != newer:
            space.back_up(file, older.encode())
        elif key.startswith("place/") and older.startswith("done"):  # which a lesson stays
            newer = "done " + newer.removeprefix("done").strip()
        if newer.strip() != ours.strip():
            write_file(file, newer.encode(errors="replace"))
            if time and newer == theirs:  # so that it does not pass for new work
                os.utime(file, ns=(1_000_000 * time,) * 2)
    rest = {key: text for key, text in storage.items() if not key.startswith(_NOT_KEPT)}
    write_file(history.home_folder() / KEPT, stored_text(rest).encode())


def _files(course: Course, space: Workspace, entries: dict[str, str]) -> dict[str, Path]:
    """Return the file for each key: of the lessons, the exercises, and these entries' modules."""
    keys = (key for key in entries if key.startswith("files/"))
    files = {key: space.folder / key.removeprefix("files/") for key in keys}
    files |= {f"files/{stored_path(space, name)}": file for name, file in space.files.items()}
    return files | {f"place/{stored_name(lesson)}": place_file(lesson) for lesson in course.lessons}


def _time_of(file: Path) -> int:
    return file.stat().st_mtime_ns // 1_000_000 if file.exists() else 0
