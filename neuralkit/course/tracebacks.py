"""Telling of an error in somebody's own code, without the library's part of the traceback."""

import traceback
from collections.abc import Callable


def last_line(error: BaseException, is_own: Callable[[str], bool]) -> tuple[str, int] | None:
    """Return the last file and line that the error came through, among the files that count."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        lines.append((error.filename, error.lineno))
    return next(((file, line) for file, line in reversed(lines) if is_own(file)), None)


def message_of(error: BaseException) -> str:
    """Return what the error says, less the place that a syntax error adds."""
    return str(error.msg if isinstance(error, SyntaxError) else error)


def described(error: BaseException) -> str:
    """Return a text such as "NameError: name 'x' is not defined"."""
    return f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")
