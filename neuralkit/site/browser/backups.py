"""The browser's storage as a zip file, and back. work.js lists the storage's keys.

The zip file holds real workspaces, which `check` and `grade` accept: my-work/, and a folder for
each assignment. Whatever else was stored goes in the first one's .neuralkit/site.json.
"""

import base64
import io
import json
import re
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from neuralkit.course.exercises.master import read_source
from neuralkit.course.exercises.task import reading_stored, stored_text
from neuralkit.course.exercises.workspace import BACKUPS, HANDOUT, RECORDS, STATE, Workspace
from neuralkit.course.lessons.catalogue import KIT, split_name
from neuralkit.course.wheel import write_zip
from neuralkit.language import _, speaking
from neuralkit.site.browser.practising import (
    course_in,
    empty_folder,
    laid_out,
    page_of,
    statement_html,
    stored_path,
)

STORAGE = f"{RECORDS}/site.json"
MAX_UNPACKED_BYTES = 50_000_000
_IN_FOLDERS = re.compile(r"(assignment/[^/]+/)?(files/.*|sheet)")  # and so not in site.json
_STAMP = re.compile(r"# neuralkit: \w*, for (.*)")
_QUESTION = re.compile(
    r"(?s)(<!-- neuralkit: question -->\s*## (\w+)\s*(.*?)\s*<!-- neuralkit: answer \w+ -->)"
    r"\s*(?:\*[^*\n]*…\*)?(.*)"
)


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
        space = laid_out(_under(storage, f"{own}files/"), sheet.get("handout"))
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


def unpack_work(archive: str) -> dict[str, str]:
    """Return, by the storage's keys, what a download, a handout or a zipped workspace holds."""
    root = empty_folder("opened")
    with (
        suppress(zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError),
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))) as opened,
    ):
        if sum(one.file_size for one in opened.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(_("That file unpacks to over 50 MB. Zip only the exercises' folder."))
        opened.extractall(root / "unfinished")
        (root / "unfinished").rename(root / "assignment")  # the name of a folder that has none
    records = [path for name in (STATE, HANDOUT) for path in root.glob(f"assignment/**/{name}")]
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
        entries |= _assignment(folder) if (folder / HANDOUT).exists() else _work(course_in(folder))
    # A handout that comes from the instructor, and not from a download, may be a correction.
    now = str(time.time_ns() // 1_000_000)
    return {f"time/{key}": now for key in entries if key.endswith("/sheet")} | entries


def _work(space: Workspace) -> dict[str, str]:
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
    backups = sorted(filter(Path.is_file, (space.folder / BACKUPS).rglob("*")), key=_age)
    for number, file in enumerate(backups):
        name = split_name(Path(file.name.partition(".")[0]))[1]
        path = stored_path(space, name) if name in space.files else name + file.suffix
        entries[f"earlier/{path}/{number}"] = read_source(file)
    return entries


def _age(backup: Path) -> tuple[int, str]:
    return len(backup.name), backup.name  # so that x.10.py comes after x.9.py


def _assignment(folder: Path) -> dict[str, str]:
    """Return a handout's sheet, which is all that its pages show, and any work done on it."""
    space = Workspace.open(folder)
    entries = _work(space)
    with speaking(space.language):
        parts = list(map(page_of, space.handout.values()))
    for file in sorted(folder.glob("*.md")):
        if question := _QUESTION.search(text := read_source(file)):
            asked, name, prompt, answer = question.groups()
            part = {"name": name, "path": file.name, "kind": "question", "starter": f"{asked}\n"}
            parts.append(part | {"title": name, "statement": statement_html(prompt), "stages": []})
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
    write_zip(path := empty_folder("zipped") / "work.zip", files)
    return base64.b64encode(path.read_bytes()).decode()
