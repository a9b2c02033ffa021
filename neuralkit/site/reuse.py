"""Keeping the slow parts of a build that are the same in every site: our lessons and the reference.

Each part is one file in the user's cache. Its first line says which code made it.
"""

import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from neuralkit.atomic import replacing
from neuralkit.bundled import LESSONS
from neuralkit.course.wheel import WHEEL
from neuralkit.language import current_language
from neuralkit.site.pages import Site

_LIBRARIES = "numpy", "matplotlib", "rich", "pdoc"  # those whose version shows in the parts


def parts_folder() -> Path:
    """Return where the parts are kept. It may be deleted at any time."""
    return user_cache_path("neuralkit") / "parts"


def reused(site: Site, name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    """Do as `work(site, *arguments)` does, from the cache if this very code has done it before."""
    path = parts_folder() / f"{current_language.get()}-{name}"
    maker = _maker(site.folder / WHEEL)
    if not (part := _kept(path, maker)):
        part = _made(site, work, arguments)
        with suppress(OSError):  # without a cache, the next build is only slower
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(maker + pickle.dumps(part))
    result, files = part
    for address, content in files.items():
        site.write(address, content)
    return result


@cache
def _maker(wheel: Path) -> bytes:
    """Return a line that changes with any file of this release, and with what it runs on."""
    around = [sys.version, str(LESSONS), *map(metadata.version, _LIBRARIES)]
    return hashlib.sha256(wheel.read_bytes() + str(around).encode()).hexdigest().encode() + b"\n"


def _kept(path: Path, maker: bytes) -> Any:
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        if file.readline() == maker:
            return pickle.load(file)
    return None


def _made(site: Site, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return the work's result, and the files that it writes, by their addresses."""
    with tempfile.TemporaryDirectory() as scratch:
        result = work(replace(site, folder=Path(scratch)), *arguments)
        files = filter(Path.is_file, Path(scratch).rglob("*"))
        return result, {file.relative_to(scratch).as_posix(): file.read_bytes() for file in files}
