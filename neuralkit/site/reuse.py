"""Keeping the slow parts of a build that are the same in every site, such as our lessons.

Each part is one archive in the user's cache. Its comment is a checksum of the recipe that made it,
and each of its files has a checksum too, so a part that is outdated or damaged is made again.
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
from zipfile import ZipFile

from platformdirs import user_cache_path

from neuralkit.atomic import replacing
from neuralkit.bundled import LESSONS
from neuralkit.course.wheel import WHEEL
from neuralkit.language import current_language
from neuralkit.site.pages import Site


def parts_folder() -> Path:
    """Return where the parts are kept. It may be deleted at any time."""
    return user_cache_path("neuralkit") / "parts"


def kept(path: Path, recipe: bytes, make: Callable[[Path], object]) -> dict[str, bytes]:
    """Return the files that `make` writes in an empty folder, from the archive if it has them."""
    checksum = hashlib.sha256(recipe).hexdigest().encode()
    with suppress(Exception), ZipFile(path) as archive:  # damage raises many kinds of error
        if archive.comment == checksum:
            return {name: archive.read(name) for name in archive.namelist()}

    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        made = filter(Path.is_file, Path(scratch).rglob("*"))
        files = {file.relative_to(scratch).as_posix(): file.read_bytes() for file in made}
    with suppress(OSError):  # without a cache, the next build is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, ZipFile(draft, "w") as archive:
            archive.comment = checksum
            for name, content in files.items():
                archive.writestr(name, content)
    return files


def reused(site: Site, name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    """Do as `work(site, *arguments)` does, from the cache if this very code has done it before."""

    def make(folder: Path) -> None:
        # A lesson may look for a file in the current folder, which no other site should depend on.
        with chdir(folder):
            result = work(replace(site, folder=folder), *arguments)
        (folder / "result").write_bytes(pickle.dumps(result))

    path = parts_folder() / f"{current_language.get()}-{name}"
    files = kept(path, _maker(site.folder / WHEEL), make)
    for address in files.keys() - {"result"}:
        site.write(address, files[address])
    return pickle.loads(files["result"])


@cache
def _maker(wheel: Path) -> bytes:
    """Return bytes that change with any file of this release, and with what it runs on."""
    libraries = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return wheel.read_bytes() + str([sys.version, LESSONS, *libraries]).encode()
