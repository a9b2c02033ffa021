"""Reading folders and zip files of submissions into memory. Nothing is unpacked by its own name."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from neuralkit.course.exercises.master import source_text
from neuralkit.course.notebooks import Cell, notebook_cells
from neuralkit.language import _

MAX_FILE_BYTES = 5_000_000
MAX_DOCUMENT_BYTES = 50_000_000
MAX_ARCHIVE_BYTES = 500_000_000  # read from one zip file and those inside it
MAX_ARCHIVE_FILES = 50_000
MAX_NESTING = 4
# Code, the data that it may read, and documents. Of other files only the name is kept.
USEFUL = {".py", ".csv", ".tsv", ".txt", ".dat", ".json", ".toml", ".npy", ".npz", ".xlsx", ".nk"}
DOCUMENTS = {".ipynb", ".md", ".pdf", ".docx", ".odt", ".png", ".jpg", ".jpeg"}
OTHER_ARCHIVES = {".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"}
_CLUTTER = re.compile(r"\..*|__macosx|__pycache__|venv|site-packages|thumbs\.db|desktop\.ini", re.I)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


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

    @property
    def is_runtime(self) -> bool:
        """Whether code may import it or open it."""
        return self.data is not None and self.suffix in USEFUL

    @cached_property
    def cells(self) -> list[Cell]:
        """A notebook's cells, or any other text as one cell. None at all, if it cannot be read."""
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            if self.data is not None and (self.is_code or self.suffix in (".md", ".txt")):
                text = source_text(self.data, self.path)
                return notebook_cells(text) if self.suffix == ".ipynb" else [("code", text)]
        return []

    @cached_property
    def text(self) -> str | None:
        return "\n".join(text for _kind, text in self.cells) if self.cells else None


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
        children = [child for child in sorted(folder.iterdir()) if not _is_clutter(child.name)]
    except OSError:
        children = []
    if parts and not children:
        yield File(parts, b"")
    for child in children:
        inner = (*parts, _readable(child.name))
        if parts and child.is_symlink():  # a student's link could lead to anyone's files
            matters = child.suffix.lower() in USEFUL | {".zip"}
            told = _("{file} is a link, and was left out.").format(file="/".join(inner))
            yield File(inner, problem=told if matters else None)
        elif child.is_dir():
            yield from _folder(child, inner)
        elif child.is_file():
            yield from _file(inner, child.stat().st_size, partial(io.FileIO, child), _Allowance())


def _is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))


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
    limits = dict.fromkeys(USEFUL, MAX_FILE_BYTES) | dict.fromkeys(DOCUMENTS, MAX_DOCUMENT_BYTES)
    if suffix in OTHER_ARCHIVES:
        return unreadable
    if suffix not in limits and suffix != ".zip":
        return [File(parts)]
    if size > limits.get(suffix, left.size):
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
            elif names and entry.filename[-1] not in "/\\" and not any(map(_is_clutter, names)):
                left.files -= 1
                if min(left.size, left.files) < 0 or depth > MAX_NESTING:
                    raise ValueError("The archive is past the limits.")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("Other methods cannot be stopped at a size.")
                opener = partial(archive.open, entry)
                yield from _file((*parts, *names), entry.file_size, opener, left, depth)


def _readable(name: str) -> str:
    """Return a file's name as text, also under a locale that cannot decode it."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def safe_name(name: str) -> str:
    """Return a name for one file, which no system reads as a path, a drive or an option."""
    safe = re.sub(r"[^\w.@+' ()-]|^[-.]", "_", name)[-100:]
    return os.fsdecode(safe.encode())  # so that accents can be written under any locale
