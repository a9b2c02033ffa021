"""A student's project, as the trials of its milestones call it."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from neuralkit.course.lessons.catalogue import KIT

MAX_STEPS = 200_000
KEPT_STEPS = 600


# marks.py has a sentence for each of these, by its name.
class NoFunctionError(Exception): ...


class NotEarlierError(Exception): ...


class NoValueError(Exception): ...


class NoStepsError(Exception): ...


class NoKeyError(Exception): ...


class NoEndError(Exception): ...


@dataclass
class Kit:
    """The names that a project's file defines."""

    names: dict[str, Any]

    def call(self, name: str, *arguments: Any) -> Any:
        """Return what the student's function gives."""
        if not callable(self.names.get(name)):
            raise NoFunctionError(name)
        with _calling(name, arguments):
            value = self.names[name](*arguments)
        if value is None:
            raise NoValueError(name)
        return value

    def steps(
        self,
        name: str,
        *arguments: Any,
        keys: list[str],
        until: Callable[[Any], bool] = lambda step: False,
        most: int = MAX_STEPS,
    ) -> list[dict[str, Any]]:
        """Return these keys of a loop's steps. Of very many, ever fewer are kept, and the last."""
        loop, kept, every = self.call(name, *arguments), [], 1
        with _calling(name, arguments):
            for number, step in enumerate(loop if isinstance(loop, Iterator) else []):
                if not isinstance(step, Mapping) or not step.keys() >= set(keys):
                    raise NoKeyError(", ".join(f'"{key}"' for key in keys))
                if number == most:
                    raise NoEndError(name)
                last = deepcopy({key: step[key] for key in keys}) | {"number": number + 1}
                if number % every == 0:
                    kept.append(last)
                    if len(kept) > KEPT_STEPS:
                        kept, every = kept[::2], 2 * every
                    if until(last):
                        break
        if not kept:
            raise NoStepsError(name)
        return kept if kept[-1] is last else [*kept, last]


@contextmanager
def _calling(name: str, arguments: tuple[Any, ...]) -> Iterator[None]:
    """Mark an error with the call that it came from, since most are a matter of shapes."""
    try:
        yield
    except Exception as error:
        if isinstance(error, AttributeError) and getattr(error.obj, "__package__", None) == KIT:
            raise NotEarlierError(f"{vars(error.obj)['__name__']}.{error.name}") from None
        vars(error).setdefault("during_call", f"{name}({', '.join(map(_outline, arguments))})")
        raise


def _outline(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"array[{'×'.join(map(str, value.shape))}]"
    if isinstance(value, float):
        return f"{value:.3g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_outline, value))}]"
    return "rng" if isinstance(value, np.random.Generator) else str(value)


@contextmanager
def as_package(folder: Path) -> Iterator[None]:
    """Let the files in a folder import one another from mykit, wherever they were handed in."""
    package = sys.modules[KIT] = ModuleType(KIT)
    package.__path__ = [str(folder / KIT), str(folder)]
    # A cached module is known by its size and its second, so a quick small edit would be missed.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = caching
        for name in [name for name in sys.modules if name.partition(".")[0] == KIT]:
            del sys.modules[name]
