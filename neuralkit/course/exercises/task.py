"""An exercise as plain data: its values, its checks, and the JSON files that keep them.

Only such data leaves a student's run, and only such data is in a handout or a key. Later releases
must open what was stored.
"""

import json
import math
import zlib
from collections import deque
from collections.abc import Callable, Iterator, KeysView, Mapping, ValuesView
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit.course.exercises import Wording
from neuralkit.course.lessons.catalogue import KIT
from neuralkit.io.files import read_bytes
from neuralkit.language import _

FORMAT = 3


class Foreign(str):
    """Stands for a value that is not data, such as a function. It holds the name of its type."""

    def __repr__(self) -> str:
        return f"<{self!s}>"


def encode(value: Any) -> Any:
    """Return the value as JSON can hold it. Whatever JSON lacks becomes {tag: content}."""
    if hasattr(value, "columns") and hasattr(value, "to_numpy"):  # a data frame
        value = value.to_numpy()
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        if value.dtype.kind == "f":
            value = value.astype(float)
        if value.shape and value.dtype.kind in "biuf":
            numbers = value.tolist() if np.isfinite(value).all() else encode(value.tolist())
            return {"array": [numbers, value.dtype.name, list(value.shape)]}
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Number) and not isinstance(value, complex):
        return encode(float(value))  # type: ignore[arg-type]
    if isinstance(value, list | range | deque | KeysView | ValuesView):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, set | frozenset):
        return [encode(item) for item in sorted(value)]
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    return {"foreign": type(value).__name__}


def decode(data: Any) -> Any:
    """Return the value that `encode` was given."""
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    [(tag, content)] = data.items()
    if tag == "array":
        numbers, dtype, shape = content
        return np.array(decode(numbers), dtype=dtype).reshape(shape)
    if tag == "float":
        return float(content)
    if tag == "tuple":
        return tuple(decode(content))
    if tag == "dict":
        return dict(decode(content))
    return Foreign(content)


BLANK = encode(...)  # an answer left as the starter has it
FAILED = {"foreign": "error"}  # the value of a call that raised


def failure(kind: str, message: str) -> dict[str, str]:
    """Return what stands for one particular error, by which a typical mistake can be known."""
    return {"foreign": f"{kind}: {message[:300]}"}


def plain(value: Any) -> Any:
    """Return the value with every array and tuple in it turned into a list."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape of a number or a regular table of numbers, and None for anything else."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array.shape if array.dtype.kind in "biuf" else None


@dataclass(frozen=True)
class Limits:
    """What one run of one exercise may use."""

    seconds: float = 10  # of processor time, which a busy machine does not inflate
    memory_mb: int = 2000
    output_mb: float = 10

    @property
    def clock_seconds(self) -> float:
        """The limit by the clock, for code that sleeps or waits."""
        return 6 * self.seconds


PROJECT_LIMITS = Limits(seconds=30)  # its checks train whole models, perhaps in plain loops


@dataclass(frozen=True)
class Check:
    """One value to compare. Values here are encoded, as `encode` returns them."""

    name: str  # of a function or a variable
    arguments: list[Any] | None  # None for a variable
    expected: Any = None
    tolerance: float = 0
    up_to: str | None = None
    judge: str | None = None  # the source of a function
    hidden: bool = False
    wrong: list[Any] = field(default_factory=list)  # what each typical mistake gives here
    # An answer in a handout keeps only this: `expected` has the right form and the wrong values.
    form_only: bool = False
    trial: str | None = None  # in a project, the source of the function that makes the calls
    milestone: int = 0
    reveal: str | None = None  # the source of a function that says more, once all has passed


@dataclass(frozen=True)
class Task:
    """All that is needed to hand out an exercise and to mark it."""

    name: str
    kind: str
    title: dict[str, str]  # by language
    starter: dict[str, str]
    given: dict[str, Any]
    checks: list[Check]
    hints: list[Wording]
    mistakes: list[Wording]
    library: list[str]
    limits: Limits = field(default_factory=Limits)
    files: list[str] = field(default_factory=list)  # the names of the data that goes with it
    milestones: list[dict[str, Any]] = field(default_factory=list)  # a "title" and "hints" each
    # By function, the names of its parameters, with "" for one that it may change in place.
    read_only: dict[str, list[str]] = field(default_factory=dict)
    by_entry: bool = False  # whether each number of an answer earns its share. None did in 0.2.0
    carried: str | None = None  # the source of the function that carries a slip forward

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> "Task":
        for text in ("title", "starter"):
            if isinstance(data[text], list):  # format 1
                data[text] = dict(zip(["en", "pt"], data[text], strict=False))
        checks = [Check(**check) for check in data.pop("checks")]
        return cls(checks=checks, limits=Limits(**data.pop("limits")), **data)

    @property
    def path(self) -> str:
        """Where the file is in a handout."""
        return f"{KIT}/{self.name}.py" if self.milestones else f"{self.name}.py"

    @property
    def numbers(self) -> dict[str, Any]:
        """The given constants, as Python values."""
        return {name: decode(value) for name, value in self.given.items()}

    @property
    def form_only(self) -> bool:
        """Whether passing means only that the answers are filled in."""
        return any(check.form_only for check in self.checks)

    def for_handout(self, *, hints: bool) -> "Task":
        """Return the task without its hidden calls and without the values of its answers."""
        checks = [
            Check(check.name, None, _form(check.expected), form_only=True)
            if check.arguments is None
            else check
            for check in self.checks
            if check.arguments is None or not check.hidden
        ]
        mistakes = self.mistakes if any(check.wrong for check in checks) else []
        task = replace(self, checks=checks, mistakes=mistakes, by_entry=False, carried=None)
        bare = [{"title": milestone["title"], "hints": []} for milestone in self.milestones]
        return task if hints else replace(task, hints=[], milestones=bare)


def _form(expected: Any) -> Any:
    # A list's length may itself be the answer, so only the sort of value is told.
    value = plain(decode(expected))
    if isinstance(value, list):
        return []
    if isinstance(value, int | float):
        return 0
    return "" if isinstance(value, str) else None


@cache
def compiled(source: str) -> Callable[..., Any]:
    """Return the last function that this text defines: a judge or a trial."""
    names: dict[str, Any] = {"np": np, "_": _}
    exec(source, names)
    judge: Callable[..., Any] = names.popitem()[1]
    return judge


def stored_text(content: dict[str, Any], *, sealed: bool = False) -> str:
    """Return the content as a stored file. Any change to a sealed one is noticed on reading."""
    content = json.loads(json.dumps(content, default=vars))
    seal = {"checksum": _checksum(content)} if sealed else {}
    return json.dumps({"format": FORMAT, **seal, **content}) + "\n"


@contextmanager
def reading_stored(path: Path, remedy: str, *, sealed: bool = False) -> Iterator[dict[str, Any]]:
    """Yield a stored file's content. A fault in it, found here or in the block, is a ValueError."""
    raw, newer = read_bytes(path), False
    try:
        content = json.loads(raw)
        newer = content.pop("format") > FORMAT
        if newer or (sealed and content.pop("checksum") != _checksum(content)):
            raise ValueError
        yield content
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        if newer:
            raise ValueError(f"{path} was made by a newer neuralkit. Upgrade to open it.") from None
        raise ValueError(f"{path} is damaged. {remedy}") from None


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
