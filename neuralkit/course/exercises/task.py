"""An exercise worked out for one set of numbers. It is plain data, and is stored as JSON."""

from dataclasses import dataclass, field, replace
from typing import Any

from neuralkit.course.exercises import Wording
from neuralkit.course.exercises.values import decode, plain
from neuralkit.course.lessons.catalogue import KIT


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
    """One value to compare. Values here are encoded, as `values.encode` returns them."""

    name: str  # of a function or a variable
    arguments: list[Any] | None  # None for a variable
    expected: Any
    tolerance: float
    up_to: str | None
    judge: str | None  # the source of a function
    hidden: bool
    wrong: list[Any]  # what each typical mistake gives here
    # An answer in a handout keeps only this: `expected` has the right form and the wrong values.
    form_only: bool = False
    trial: str | None = None  # in a project, the source of the function that makes the calls
    milestone: int = 0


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

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> "Task":
        """Return the task that was stored as this data."""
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
            Check(check.name, None, _form(check.expected), 0, None, None, False, [], True)
            if check.arguments is None
            else check
            for check in self.checks
            if check.arguments is None or not check.hidden
        ]
        mistakes = self.mistakes if any(check.wrong for check in checks) else []
        task = replace(self, checks=checks, mistakes=mistakes)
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
