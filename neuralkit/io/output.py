"""The folder in which a command leaves its results.

A hidden record in the folder lists the files that the command wrote. No other file is ever
replaced or removed, and neither is one of those that has been edited since.
"""

import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from neuralkit.atomic import naming, new_draft


@dataclass
class OutputFolder:
    """A destination for results. Making one checks it, so do that before the work starts."""

    command: str  # "map" gives the folders map-results, map-results-2, ...
    out: Path | None = None
    files: Sequence[str] = ()  # the names that will be written, as far as they are known
    overwrite: bool = False
    json: bool = False  # with --json and no --out, nothing is written
    merged: Sequence[str] = ()  # files whose edits the command carries over, and so may replace
    option: str = "--out"  # what the command calls the folder

    def __post_init__(self) -> None:
        if self.wanted:
            self._check(self.files)

    @property
    def wanted(self) -> bool:
        """Whether the user wants files at all."""
        return self.out is not None or not self.json

    @property
    def path(self) -> Path:
        """The folder: the one asked for, or else the first default name that is free."""
        numbered = (Path(f"{self.command}-results{f'-{n}' * (n > 1)}") for n in count(1))
        return self.out or next(path for path in numbered if not os.path.lexists(path))

    def edited(self) -> list[str]:
        """Return the earlier results that have changed since they were written."""
        earlier = self._earlier()
        return [name for name in earlier if _checksum(self.path / name) != earlier[name]]

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield an empty folder to write in. Its files move to `path` if the block succeeds."""
        is_new = not self.path.exists()
        folder = self._claim()
        work = new_draft(folder)
        draft = work / "new"
        try:
            with naming(draft, folder):
                draft.mkdir(parents=True)
                yield draft
                self._move_in(draft, backup=work / "old")
        finally:
            shutil.rmtree(work, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()  # succeeds only if nothing was written

    def _move_in(self, draft: Path, backup: Path) -> None:
        written = {
            file.relative_to(draft).as_posix(): _checksum(file)
            for file in sorted(draft.rglob("*"))
            if file.is_file()
        }
        self._check(written)
        # Earlier results that this run does not replace would mislead, unless they were edited.
        earlier, edited = self._earlier(), self.edited()
        stale = [name for name in earlier if name not in written and name not in edited]
        record = {name: earlier[name] for name in earlier.keys() - stale} | written
        (draft / self._record.name).write_text(json.dumps(record, sort_keys=True), encoding="utf-8")
        _swap([*stale, *written, self._record.name], draft, self.path, backup)

    @property
    def _record(self) -> Path:
        return self.path / f".neuralkit-{self.command}.json"

    def _claim(self) -> Path:
        while self.out is None:
            with suppress(FileExistsError):  # another run may take the same name first
                (fresh := self.path).mkdir()
                self.out = fresh
        self.out.mkdir(parents=True, exist_ok=True)
        return self.out

    def _earlier(self) -> dict[str, int]:
        """Return the files of an earlier run that are still there, with their checksums."""
        try:
            listed = dict(json.loads(self._record.read_text(encoding="utf-8")))
            inside = self.path.resolve()
            return {
                name: checksum
                for name, checksum in listed.items()
                if (inside / name).is_file() and (inside / name).resolve().is_relative_to(inside)
            }
        except (OSError, ValueError, TypeError):
            return {}

    def _check(self, names: Iterable[str]) -> None:
        folder, advice = self.path, f"Choose another {self.option}."
        existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not existing.is_dir():
            raise NotADirectoryError(f"{existing} is not a folder. {advice}")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise PermissionError(f"Cannot write in {existing.resolve()}. {advice}")
        earlier = self._earlier()
        if earlier and not self.overwrite:
            raise FileExistsError(
                f"{folder} holds earlier results. Add --overwrite to replace them, or choose "
                f"another {self.option}."
            )
        edited = set(self.edited()) - set(self.merged)
        for name in names:
            if name in edited:
                raise FileExistsError(
                    f"{folder / name} has been edited since it was written, and --overwrite never "
                    f"discards edits. Rename it or delete it, or choose another {self.option}."
                )
            if name not in earlier and os.path.lexists(folder / name):
                raise FileExistsError(
                    f"{folder / name} is in the way, and `neuralkit {self.command}` did not write "
                    f"it. Move it, or choose another {self.option}."
                )


def _swap(names: list[str], draft: Path, folder: Path, backup: Path) -> None:
    """Move the folder's files out and the draft's in. On any failure, move them all back."""
    moves = [(folder / name, backup / name) for name in names if (folder / name).exists()]
    moves += [(draft / name, folder / name) for name in names if (draft / name).exists()]
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())
