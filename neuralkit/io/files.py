"""A user's file as bytes or as text, within a size limit."""

import os
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 500_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


class TableError(ValueError):
    """A table that cannot be used as it stands. Its text is the cause, and then the advice.

    Attributes
    ----------
    cause : whole sentences in the current language, which name no option
    advice : which option of the command mends it, if any does
    choices : for a doubt, the option that settles it and its values, the likeliest first
    """

    def __init__(self, cause: str, advice: str = "", **choices: list[str | int | bool]) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.advice, self.choices = cause, advice, choices


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the content of a file or pipe of at most `limit` bytes."""
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder. Name a file.")
    pieces, size = [], Path(path).stat().st_size
    with Path(path).open("rb") as file:
        # A pipe has no size to check beforehand, so it is measured as it comes.
        while size <= limit and (piece := file.read(max(size, 2**20))):
            pieces.append(piece)
            size = sum(map(len, pieces))
    if size > limit:
        raise ValueError(f"{path} is larger than the limit of {limit / 1e6:g} MB.")
    return b"".join(pieces)


def decode(raw: bytes, source: object, encoding: str | None = None) -> str:
    """Return bytes as text, without a byte-order mark. `source` names them in the error."""
    from bs4.dammit import UnicodeDammit  # slow to load

    encodings = [encoding] if encoding else ["utf-8", "windows-1252"]
    text = UnicodeDammit(raw, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise ValueError(
            f"{source} is not text in UTF-8 or Windows-1252. Save it as UTF-8 or, if it is a "
            "table, name its --encoding."
        )
    return text


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    """Return a text file's content. Line ends are left as they are."""
    return decode(read_bytes(path, limit), path)


def is_workbook(path: PathLike) -> bool:
    with Path(path).open("rb") as file:
        return file.read(4) in WORKBOOK_STARTS
