"""What a student has done, as notes that are only ever added, so that any two histories can join.

The terminal keeps them in a file, with one on each line. history.js keeps the same in a browser.
"""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Note(NamedTuple):
    """One thing done: a "mission" named LAB/MISSION, or a "drill" named as its exercise is."""

    kind: str
    name: str
    score: float  # the share that was right, from 0 to 1
    time: int  # milliseconds since 1970


def home_folder() -> Path:
    """Return where the student's records are kept: NEURALKIT_HOME, or else ~/.neuralkit."""
    return Path(os.environ.get("NEURALKIT_HOME") or Path.home() / ".neuralkit")


def note(kind: str, name: str, score: float = 1.0) -> bool:
    """Note that something was done just now. Return whether the note could be saved."""
    with suppress(OSError):
        add([Note(kind, name, float(score), time.time_ns() // 1_000_000)])
        return True
    return False


def add(new: Iterable[Note]) -> None:
    """Append notes to the file. Each starts a line, in case the last write was cut short."""
    home_folder().mkdir(parents=True, exist_ok=True)
    with (home_folder() / "history.jsonl").open("a", encoding="utf-8") as file:
        file.writelines("\n" + json.dumps(each._asdict()) for each in new)


def notes(kind: str | None = None) -> list[Note]:
    """Return the notes of one kind, or all of them, with the oldest first."""
    try:
        lines = (home_folder() / "history.jsonl").read_text("utf-8", "replace").splitlines()
    except OSError:
        return []
    return [each for each in parsed(lines) if kind in (None, each.kind)]


def parsed(lines: Iterable[str]) -> list[Note]:
    """Return the notes that these lines of JSON hold, in order of time, less damaged ones."""
    found = []
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, OverflowError):
            fields = json.loads(line)
            kind, name, score, when = (fields[field] for field in Note._fields)
            found.append(Note(str(kind), str(name), float(score), int(when)))
    return sorted(found, key=lambda each: each.time)


def latest(history: Iterable[Note]) -> dict[str, Note]:
    """Return the newest note of each name, from notes in order of time."""
    return {each.name: each for each in history}
