"""What an exercise's page asks of Python. The student's work is laid out as a real workspace.

So is a download: my-work/, and a folder for each assignment, which `check` and `grade` accept.
Whatever else the browser stored goes in the first one's .neuralkit/site.json. work.js lists that.
"""

import ast
import base64
import html
import io
import json
import re
import shutil
import tempfile
import textwrap
import time
import zipfile
import zlib
from collections.abc import Generator
from contextlib import chdir, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import translated
from neuralkit.course.exercises.drill import Drill, all_drills, most_needed
from neuralkit.course.exercises.feedback import advice, headline
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import Master, parse, read_source
from neuralkit.course.exercises.running import Run, run_as_program
from neuralkit.course.exercises.task import Task, reading_stored, stored_text
from neuralkit.course.exercises.workspace import BACKUPS, HANDOUT, RECORDS, STATE, Workspace
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.catalogue import KIT, split_name
from neuralkit.course.wheel import write_zip
from neuralkit.history import Note
from neuralkit.language import _, current_language, speaking
from neuralkit.site.browser.editing import showing_value, shown_by
from neuralkit.site.browser.transcript import recording

OWN_COURSE = LESSONS.with_name("course")  # where the worker finds an instructor's files
STORAGE = f"{RECORDS}/site.json"
MAX_UNPACKED_BYTES = 50_000_000
_IN_FOLDERS = re.compile(r"(?s)(assignment/[^/]+/)?(files/.*|sheet)")  # and so not in site.json
_STAMP = re.compile(r"# neuralkit: \w*, for (.*)")
_QUESTION = re.compile(
    r"(?s)(<!-- neuralkit: question -->\s*## (\w+)\s*(.*?)\s*<!-- neuralkit: answer \w+ -->)"
    r"\s*(?:\*[^*\n]*…\*)?(.*)"
)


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
        "statement": _statement_html(statement),
        "starter": starter,
        "stages": stages,
        "seconds": task.limits.seconds,
    }


def _statement_html(statement: str) -> str:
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
    space = _laid_out(files, handout, name)
    stored = space.handout.get(name) or Task.from_stored(json.loads(task))
    wanted = replace(stored, limits=replace(stored.limits, seconds=seconds))
    run = Run(wanted, space.files[name], space.source(name), persisting=not wanted.milestones)
    for record in records:
        run.add(json.loads(record))
    with recording(films=False, echo=True) as transcript:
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
    space = _laid_out(files, handout, name)
    file = space.files[name]
    places = {str(space.files[other]): space.shown(other) for other in space.projects}
    source = showing_value(space.source(name))
    with chdir(file.parent):
        return shown_by(lambda: run_as_program(file, source), places | {str(file): ""})


@cache
def _drills() -> dict[str, Master]:
    return all_drills(load_course(OWN_COURSE if OWN_COURSE.is_dir() else None))


def set_drill(name: str, seed: int | None) -> dict[str, Any]:
    """Return the question of this seed, or of a new one."""
    drill = Drill(_drills()[name], seed)
    return {"seed": drill.seed, "given": drill.given, "blanks": list(map(vars, drill.blanks))}


def mark_drill(name: str, seed: int, typed: list[list[str]], notes: list[Any]) -> dict[str, Any]:
    """Return the marks, the worked solution, and which earlier drill to take up again, if any."""
    drill, history = Drill(_drills()[name], seed), [Note(**each) for each in notes]
    marked = drill.marked(typed) | {"solution": "\n".join(drill.solution()), "due": None}
    if others := [note.name for note in history if note.name in _drills().keys() - {name}]:
        due = most_needed(others, history)
        marked["due"] = {"name": due, "title": _drills()[due].statement.partition("\n")[0]}
    return marked


def _laid_out(files: dict[str, str], handout: str | None, only: str | None = None) -> Workspace:
    """Return the course's workspace, or a handout's, with these texts and starters for the rest.

    With `only`, it has just the starters that this exercise can need.
    """
    folder = _empty_folder("my-work")
    if handout:
        zipfile.ZipFile(io.BytesIO(base64.b64decode(handout))).extractall(folder)
    elif OWN_COURSE.is_dir():  # it goes along, so that a download can be checked anywhere
        shutil.copytree(OWN_COURSE, folder / RECORDS / "course")
    space = Workspace.open(folder) if handout else _course_in(folder, folder / RECORDS / "course")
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


def _course_in(folder: Path, own_course: Path) -> Workspace:
    """Return a folder as a workspace of this site's course."""
    space = Workspace(folder, current_language.get())
    if own_course.is_dir():
        space.follow(own_course, space.language)
    return space


def _empty_folder(name: str) -> Path:
    shutil.rmtree(folder := _scratch() / name, ignore_errors=True)
    folder.mkdir()
    return folder


@cache
def _scratch() -> Path:
    return Path(tempfile.mkdtemp()).resolve()


def pack_work(storage: dict[str, str], prefix: str) -> dict[str, str]:
    """Return a zip file's name, and its bytes in base 64: one assignment, or with no prefix all."""
    sheets = {
        key.removesuffix("sheet"): json.loads(text)
        for key, text in sorted(storage.items())
        if re.fullmatch(r"assignment/[^/]+/sheet", key)
    }
    folders = {prefix: sheets[prefix]} if prefix else {"": {"folder": "my-work"}, **sheets}
    packed: dict[str, bytes] = {}
    for own, sheet in folders.items():
        space = _laid_out(_under(storage, f"{own}files/"), sheet.get("handout"))
        if not prefix:  # an instructor gets only the work that counts
            for key, text in _under(storage, f"{own}earlier/").items():
                space.back_up(Path(key).parent, text.encode(errors="replace"))
        name = sheet["folder"]
        while any(path.startswith(f"{name}/") for path in packed):
            name += "_"
        packed |= {f"{name}/{path}": data for path, data in _contents(space.folder).items()}
    rest = {
        key: text
        for key, text in storage.items()
        if not _IN_FOLDERS.fullmatch(key) and key.removeprefix("time/").startswith(prefix)
        if not key.startswith(f"{prefix}earlier/")
    }
    first = folders[prefix]
    packed[f"{first['folder']}/{STORAGE}"] = stored_text({"storage": rest}).encode()
    return {"name": f"{first.get('student') or first['folder']}.zip", "archive": _zipped(packed)}


def unpack_work(archive: str, own_course: Path = OWN_COURSE) -> dict[str, str]:
    """Return, by the storage's keys, what a download, a handout or a zipped workspace holds."""
    root = _empty_folder("opened")
    with (
        suppress(zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError),
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))) as opened,
    ):
        if sum(one.file_size for one in opened.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(_("That file unpacks to over 50 MB. Zip only the exercises' folder."))
        opened.extractall(root / "unfinished")
        (root / "unfinished").rename(root / "assignment")  # the name of a folder that has none
    records = [x for name in (STATE, HANDOUT, STORAGE) for x in root.glob(f"assignment/**/{name}")]
    if not records:
        raise ValueError(
            _(
                "That is no download from this site and no handout, or it is damaged. Choose the "
                ".zip file as you got it. If your computer unpacked it, zip its folder again."
            )
        )
    entries: dict[str, str] = {}
    for folder in sorted({path.parents[1] for path in records}):
        if (folder / STORAGE).exists():
            with reading_stored(folder / STORAGE, _("Try another download.")) as content:
                rest = content["storage"].items()
                entries |= {key: str(text) for key, text in rest if not _IN_FOLDERS.fullmatch(key)}
        is_handout = (folder / HANDOUT).exists()
        entries |= _assignment(folder) if is_handout else work_in(_course_in(folder, own_course))
    # A handout that comes from the instructor, and not from a download, may be a correction.
    now = str(time.time_ns() // 1_000_000)
    return {f"time/{key}": now for key in entries if key.endswith("/sheet")} | entries


def work_in(space: Workspace) -> dict[str, str]:
    """Return the files that hold some work, and their backups."""
    paths = {file: stored_path(space, name) for name, file in space.files.items()}
    is_ours = (space.folder / STORAGE).exists()  # so a statement that differs was edited
    untouched = {
        file for name, file in space.files.items() if space.untouched(name, statement_too=is_ours)
    }
    entries = {}
    for file in {*space.folder.glob("*.py"), *space.folder.glob(f"{KIT}/*.py")} - untouched:
        path = paths.get(file) or file.relative_to(space.folder).as_posix()
        entries[f"files/{path}"] = read_source(file)
    backups = list(filter(Path.is_file, (space.folder / BACKUPS).rglob("*")))
    backups.sort(key=lambda file: (len(file.name), file.name))  # x.10.py comes after x.9.py
    for number, file in enumerate(backups):
        name = split_name(Path(file.name.partition(".")[0]))[1]
        path = stored_path(space, name) if name in space.files else name + file.suffix
        entries[f"earlier/{path}/{number}"] = read_source(file)
    return entries


def _assignment(folder: Path) -> dict[str, str]:
    """Return a handout's sheet, which is all that its pages show, and any work done on it."""
    space = Workspace.open(folder)
    entries = work_in(space)
    with speaking(space.language):
        parts = list(map(page_of, space.handout.values()))
    for file in sorted(folder.glob("*.md")):
        if question := _QUESTION.search(text := read_source(file)):
            asked, name, prompt, answer = question.groups()
            part = {"name": name, "path": file.name, "kind": "question", "starter": f"{asked}\n"}
            parts.append(part | {"title": name, "statement": _statement_html(prompt), "stages": []})
            entries |= {f"files/{file.name}": text} if answer.strip() else {}
            file.write_text(part["starter"], "utf-8")

    instructions = read_source(folder / "README.md") if (folder / "README.md").exists() else ""
    title = instructions.partition("\n")[0].removeprefix("# ") or folder.name
    stamp = _STAMP.match(parts[0]["starter"])
    student = stamp[1].strip() if stamp else ""
    given = {
        path: data
        for path, data in _contents(folder).items()
        if path == HANDOUT or not (path.startswith(RECORDS) or path.endswith((".py", ".whl")))
    }
    sheet = {"title": title, "student": student, "folder": folder.name, "parts": parts}
    entries["sheet"] = json.dumps(sheet | {"instructions": instructions, "handout": _zipped(given)})
    identity = zlib.crc32(f"{title}\n{student}".encode())
    return {f"assignment/{identity:08x}/{key}": text for key, text in entries.items()}


def _under(storage: dict[str, str], start: str) -> dict[str, str]:
    """Return the entries whose keys start so, by the rest of their keys. Numbers go in order."""
    keys = sorted(storage, key=lambda key: (len(key), key))
    return {key.removeprefix(start): storage[key] for key in keys if key.startswith(start)}


def _contents(folder: Path) -> dict[str, bytes]:
    files = filter(Path.is_file, sorted(folder.rglob("*")))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _zipped(files: dict[str, bytes]) -> str:
    write_zip(path := _empty_folder("zipped") / "work.zip", files)
    return base64.b64encode(path.read_bytes()).decode()
