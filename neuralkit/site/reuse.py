"""Keeping the slow parts of a build that are the same in every site: our lessons and the reference.

Each part is one file in the user's cache. Its first line is a checksum of the rest and of the code
that made it, so a part that is outdated or damaged is made again.
"""

import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from neuralkit.atomic import write_file
from neuralkit.bundled import LESSONS
from neuralkit.course.wheel import WHEEL
from neuralkit.language import current_language
from neuralkit.site.pages import Site


def parts_folder() -> Path:
    """Return where the parts are kept. It may be deleted at any time."""
    return user_cache_path("neuralkit") / "parts"


def reused(site: Site, name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    """Do as `work(site, *arguments)` does, from the cache if this very code has done it before."""
    path = parts_folder() / f"{current_language.get()}-{name}"
    maker = _maker(site.folder / WHEEL)
    if not (part := _kept(path, maker)):
        part = pickle.dumps(_made(site, work, arguments))
        with suppress(OSError):  # without a cache, the next build is only slower
            write_file(path, _checksum(maker, part) + part)
    result, files = pickle.loads(part)
    for address, content in files.items():
        site.write(address, content)
    return result


@cache
def _maker(wheel: Path) -> bytes:
    """Return bytes that change with any file of this release, and with what it runs on."""
    libraries = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    around = [sys.version, str(LESSONS), *libraries]
    return hashlib.sha256(wheel.read_bytes() + str(around).encode()).digest()


def _checksum(maker: bytes, part: bytes) -> bytes:
    return hashlib.sha256(maker + part).hexdigest().encode() + b"\n"


def _kept(path: Path, maker: bytes) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        checksum, part = file.readline(), file.read()
        if checksum == _checksum(maker, part):
            return part
    return None


def _made(site: Site, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return the work's result, and the files that it writes, by their addresses."""
    # A lesson may look for a file in the current folder, whose results no other site should get.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        result = work(replace(site, folder=Path(scratch)), *arguments)
        files = filter(Path.is_file, Path(scratch).rglob("*"))
        return result, {file.relative_to(scratch).as_posix(): file.read_bytes() for file in files}
