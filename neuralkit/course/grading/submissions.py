"""Reading what was handed in, and whose it is. What is not certain is reported, never guessed.

Folders and zip files are read into memory, and nothing is unpacked by its own name. A file belongs
to the student named by the outermost part of its path that names one. Failing that, a line in each
handed-out file says whom it was made for.
"""

import io
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from neuralkit.course.exercises.master import source_text
from neuralkit.course.grading.assignment import REPORTS
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import COPY_NUMBER, NameIndex, Student, canonical, cell, words
from neuralkit.course.notebooks import SavedCell, notebook_cells
from neuralkit.language import _

MAX_FILE_BYTES = 5_000_000
MAX_ARCHIVE_BYTES = 500_000_000  # read from one zip file and those inside it
MAX_ARCHIVE_FILES = 50_000
MAX_NESTING = 4
MAX_LINES = 10_000  # of code or prose in one file
# Code, the data that it may read, and documents. Of other files only the name is kept.
RUNTIME = {".py", ".csv", ".tsv", ".txt", ".dat", ".json", ".toml", ".npy", ".npz", ".xlsx", ".nk"}
_LIMITS = dict.fromkeys([".ipynb", *REPORTS], 50_000_000) | dict.fromkeys(RUNTIME, MAX_FILE_BYTES)
OTHER_ARCHIVES = {".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"}
_CLUTTER = re.compile(r"(?i)\.|(__macosx|__pycache__|venv|site-packages|thumbs.db|desktop.ini)$")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_NAMES = {
    "moodle": r"(?P<who>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?",
    "blackboard": r"(?P<who>.+)_attempt_(?P<time>[\d-]{19})(?:_(?P<file>.+)|\.txt)",
    "canvas": r"(?P<late>LATE_)?(?P<who>anon_[A-Za-z0-9]+)_(?:\d+_)?(?P<file>.+\.\w+)",
    "canvas by name": r"(?P<who>.*?)_(?P<late>LATE_)?(?P<number>\d+)_"
    r"(?:\d{3,}_|(?=(?:text|link)\.html))(?P<file>.+\.\w+)",
}


@dataclass(frozen=True)
class File:
    """A submitted file. A zip file counts as a folder in `parts`."""

    parts: tuple[str, ...]
    data: bytes | None = None
    problem: str | None = None  # why it could not be read

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_code(self) -> bool:
        """Whether it is a script or a notebook. Some editors add .txt to a script's name."""
        return self.name.lower().endswith((".py", ".py.txt", ".ipynb"))

    @cached_property
    def cells(self) -> list[SavedCell]:
        """A notebook's cells, or any other text as one cell. None at all, if it cannot be read."""
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            if self.data is not None and (self.is_code or self.suffix in (".md", ".txt")):
                text = source_text(self.data, self.path)
                cells = notebook_cells(text) if self.suffix == ".ipynb" else [("code", text, 0)]
                return cells if sum(cell[1].count("\n") for cell in cells) <= MAX_LINES else []
        return []

    @cached_property
    def text(self) -> str | None:
        return "\n".join(text for _kind, text, _count in self.cells) if self.cells else None


@dataclass
class _Allowance:
    """What is left to read from one archive, which may unpack to far more than its size."""

    size: int = MAX_ARCHIVE_BYTES
    files: int = MAX_ARCHIVE_FILES


def read_files(source: Path) -> list[File]:
    """Return every file in a folder, or in a zip file, and in the zip files inside it."""
    if source.is_dir():
        return list(_folder(source, ()))
    if not source.exists():
        raise ValueError(f"There is no folder {source}.")
    try:
        with source.open("rb") as file:
            return list(_archive(file, (), _Allowance(), 1))
    except _UNREADABLE:
        raise ValueError(
            f"Cannot read {source} as a zip file. Unpack it, and name the folder."
        ) from None


def _folder(folder: Path, parts: tuple[str, ...]) -> Iterator[File]:
    try:
        children = [one for one in sorted(folder.iterdir()) if not _CLUTTER.match(one.name)]
    except OSError:
        children = []
    if parts and not children:
        yield File(parts, b"")
    for child in children:
        # The name is made text, also under a locale that cannot decode it.
        inner = *parts, os.fsencode(child.name).decode(errors="backslashreplace")
        if parts and child.is_symlink():  # a student's link could lead to anyone's files
            matters = child.suffix.lower() in RUNTIME | {".zip"}
            told = _("{file} is a link, and was left out.").format(file="/".join(inner))
            yield File(inner, problem=told if matters else None)
        elif child.is_dir():
            yield from _folder(child, inner)
        elif child.is_file():
            yield from _file(inner, child.stat().st_size, partial(io.FileIO, child), _Allowance())


def _file(
    parts: tuple[str, ...],
    size: int,
    opener: Callable[[], IO[bytes] | io.FileIO],
    left: _Allowance,
    depth: int = 0,
) -> list[File]:
    suffix, path = PurePosixPath(parts[-1]).suffix.lower(), "/".join(parts)
    told = _("{file} could not be opened. Plain files and zip files without a password can be.")
    unreadable = [File(parts, problem=told.format(file=path))]
    if suffix in OTHER_ARCHIVES:
        return unreadable
    if suffix not in _LIMITS and suffix != ".zip":
        return [File(parts)]
    if size > _LIMITS.get(suffix, left.size):
        return [File(parts, problem=_("{file} is too large, and was left out.").format(file=path))]
    left.size -= size
    try:
        with opener() as file:
            data = file.read(size)
        if suffix == ".zip":
            return list(_archive(io.BytesIO(data), parts, left, depth + 1)) or [File(parts, b"")]
    except (OSError, *_UNREADABLE):
        return unreadable
    return [File(parts, data)]


def _archive(
    file: IO[bytes], parts: tuple[str, ...], left: _Allowance, depth: int
) -> Iterator[File]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            names = [name for name in re.split(r"[/\\]", entry.filename) if name not in ("", ".")]
            if ".." in names or re.match(r"[/\\]|[A-Za-z]:[/\\]", entry.filename):
                told = _("{file} points outside its archive, and was left out.")
                yield File((*parts, "?"), problem=told.format(file=entry.filename))
            elif names and not (entry.filename[-1] in "/\\" or any(map(_CLUTTER.match, names))):
                left.files -= 1
                if min(left.size, left.files) < 0 or depth > MAX_NESTING:
                    raise ValueError("The archive is past the limits.")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("Other methods cannot be stopped at a size.")
                opener = partial(archive.open, entry)
                yield from _file((*parts, *names), entry.file_size, opener, left, depth)


@dataclass(frozen=True)
class Origin:
    """What a platform wrote into the name of a file or folder."""

    platform: str
    who: str
    number: str
    late: bool
    time: datetime | None
    file: str  # the student's own name for it, if it is a file

    @property
    def label(self) -> str:
        """A name that is the same for all of one student's files."""
        return "_".join(filter(None, [self.who, self.number]))

    def can_be(self, student: Student) -> bool:
        """Return whether the number is this student's. Moodle numbers groups in the same way."""
        anonymous = canonical(cell("participant", student.row)).startswith(canonical(self.who))
        same_name = {*words(student.name)} <= {*words(self.who)}
        return self.platform != "moodle" or anonymous or same_name


def origin_of(name: str) -> Origin | None:
    """Return what this name says, if Moodle, Canvas or Blackboard made it."""
    for platform, pattern in _NAMES.items():
        if found := re.fullmatch(pattern, name):
            parts = dict.fromkeys(["number", "late", "time"], "") | found.groupdict("")
            time = None
            with suppress(ValueError):
                time = datetime.strptime(parts["time"], "%Y-%m-%d-%H-%M-%S")
            who, number, late = parts["who"], parts["number"], bool(parts["late"])
            return Origin(platform.split()[0], who, number, late, time, parts["file"])
    return None


@dataclass
class Submission:
    """One student's files."""

    student: str
    files: list[File] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # for the instructor to look into
    notes: list[str] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)  # what the platform said of the files


def by_student(files: list[File], key: Key) -> tuple[list[Submission], dict[str, str]]:
    """Return a submission for every student, and why each of the rest matches nobody."""
    mentioned = cache(NameIndex(key.roster).mentioned)
    origins = dict(_unprefixed(file, mentioned) for file in files)
    numbers = {(one.platform[:6], one.number): student for student, one in key.roster.items()}

    def named(file: File) -> set[str]:
        parts = file.parts
        if origin := origins[file]:
            student = numbers.get((origin.platform, origin.number)) if origin.number else None
            if student and origin.can_be(key.roster[student]):
                return {student}
            # A class list may hold Canvas's numbers, but Moodle's are made for one assignment.
            parts = (origin.who, origin.number * (origin.platform == "canvas"), *parts[1:])
        return next(filter(None, map(mentioned, parts)), set())

    if key.roster:
        submissions, unmatched = _by_roster(list(origins), key, named)
    else:
        submissions, unmatched = _by_top_name(origins, key)
    stray = [p for p in unmatched if any(f.is_code and f.path.startswith(p) for f in origins)]
    if any(one.platform.startswith("moodle") for one in key.roster.values()):
        # A group's folder holds one member's handout, and the others did not miss the work.
        stray += [file.parts[0] for file in origins if origins[file] and not named(file)]
    for each in submissions:
        if stray and not (each.files or each.doubts):
            each.doubts.append(f"Nothing names this student, but {stray[0]} matches nobody.")
        each.origins = list(filter(None, map(origins.get, each.files)))
    return submissions, unmatched


def _unprefixed(file: File, mentioned: Callable[[str], set[str]]) -> tuple[File, Origin | None]:
    """Return the file under its own name, in a folder for its sender, if a platform named it."""
    for depth, part in enumerate(file.parts):
        if origin := origin_of(part):
            inside = [*filter(None, [origin.file]), *file.parts[depth + 1 :]]
            if not inside:  # an empty folder, or Blackboard's receipt
                return File((origin.label, part), b""), origin
            return replace(file, parts=(origin.label, *inside)), origin
        if mentioned(part):
            break
    return file, None


def _by_roster(
    files: list[File], key: Key, named: Callable[[File], set[str]]
) -> tuple[list[Submission], dict[str, str]]:
    submissions = {student: Submission(student) for student in key.roster}
    rest: list[File] = []
    for file in files:
        students = named(file)
        (submissions[min(students)].files if len(students) == 1 else rest).append(file)

    unmatched = {}
    groups = list(_folders(rest, key))
    claims = [(stamps(group, key), min(it.parts[:-1] for it in group)) for _, group in groups]
    by_name = {student for student, one in submissions.items() if one.files}
    for (path, group), (stamped, _place) in zip(groups, claims, strict=True):
        students = named(group[0])
        rivals = {home for others, home in claims if others == stamped}
        if len(stamped) == len(rivals) == 1 and stamped <= (students or stamped) - by_name:
            owner = submissions[min(stamped)]
            owner.files += group
            owner.notes.append(f"{path} was matched by the id inside its files.")
        else:
            reason = f"names {' and '.join(sorted(students))}" if students else "names no student"
            unmatched[path] = f"It {reason}."
            for student in sorted(stamped):
                unmatched[path] += f" Its files were handed out to {student}."
            for student in stamped | students:
                submissions[student].doubts.append(f"{path} may be this student's.")
    for one in submissions.values():
        for other in sorted(stamps(one.files, key) - {one.student}):
            one.doubts.append(f"Some of the files were handed out to {other}.")
            submissions[other].doubts.append(f"{one.student} handed in this student's files.")
    return list(submissions.values()), unmatched


def stamps(files: list[File], key: Key) -> set[str]:
    """Return the students to whom these files say that they were handed."""
    found = (re.search(r"# neuralkit: \w*, for (.*)", file.text or "") for file in files)
    return {stamp[1].strip() for stamp in found if stamp} & key.roster.keys()


def _folders(files: list[File], key: Key, depth: int = 1) -> Iterator[tuple[str, list[File]]]:
    """Yield the outermost folders that hold the files of no more than one student."""
    groups = defaultdict(list)
    for file in files:
        groups["/".join(file.parts[:depth])].append(file)
    for path, group in groups.items():
        if len(stamps(group, key)) > 1 and any(len(file.parts) > depth for file in group):
            yield from _folders(group, key, depth + 1)
        else:
            yield path, group


def _by_top_name(
    origins: dict[File, Origin | None], key: Key
) -> tuple[list[Submission], dict[str, str]]:
    """Without a class list, a student goes by the name of a folder, a zip file or a loose file."""
    found: dict[str, Submission] = {}
    unmatched = {}
    subjects = "|".join([*key.points, *(question.name for question in key.questions)])
    for file in origins:
        name = re.sub(r"(?i)\.zip$", "", file.parts[0])
        if len(file.parts) == 1 and file.suffix not in ("", ".zip") and file.data != b"":
            stem = PurePosixPath(name).stem
            name, about = re.subn(rf"(?i)[ _-]*(?<![^\W_])({subjects})(?![^\W_])[ _-]*", "", stem)
            if not name and file.is_code:
                raise ValueError(
                    f"{file.path} is in no student's folder. Name the folder that holds a folder "
                    "or a zip file for each student."
                )
            if not name or not (about or file.suffix == ".ipynb"):
                unmatched[file.path] = "It is in no student's folder."
                continue
        one = found.setdefault(canonical(COPY_NUMBER.sub("", name)) or name, Submission(name))
        one.files.append(file)
        doubt = f"{name} was taken to be this student too."
        if name != one.student and doubt not in one.doubts:
            one.doubts.append(doubt)
    for one in found.values():
        one.student = COPY_NUMBER.sub("", one.student) or one.student
    return list(found.values()), unmatched
