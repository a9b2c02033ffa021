"""Writing a file so that a failure leaves the earlier one whole."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

ABANDONED = 3600  # seconds; a younger draft may belong to a command that is still running

_DRAFT = re.compile(r"\.draft-(\d{1,9}-)?[0-9a-z_]{8}(\.\w+)?")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft path to write to; it takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder.")
    draft = new_draft(target.parent, target.suffix)
    try:
        with naming(draft, Path(path)):
            yield draft
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, content: bytes) -> None:
    """Write a whole file in that way, after making any folder that it needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)


def new_draft(folder: Path, suffix: str = "") -> Path:
    """Return a free name for a draft, after clearing away those that killed commands left."""
    for draft in folder.glob(".draft-*"):
        with suppress(OSError):
            if _DRAFT.fullmatch(draft.name) and time.time() - draft.stat().st_mtime > ABANDONED:
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    return folder / f".draft-{os.urandom(4).hex()}{suffix}"


@contextmanager
def naming(draft: Path, target: Path) -> Iterator[None]:
    """Make an error from the system, such as a full disk, name the target and not its draft."""
    try:
        yield
    except OSError as error:
        if error.errno:
            failed = Path(str(error.filename or draft))
            if failed.is_relative_to(draft):
                error.filename, error.filename2 = str(target / failed.relative_to(draft)), None
        raise


def save_beside(content: bytes, path: Path) -> Path:
    """Write to `path`, or to name_2, name_3... if a different file is there. Return where."""
    target, copies = path, count(2)
    while target.exists() or target.is_symlink():
        if target.is_file() and target.read_bytes() == content:
            return target
        target = path.with_stem(f"{path.stem}_{next(copies)}")
    write_file(target, content)
    return target
