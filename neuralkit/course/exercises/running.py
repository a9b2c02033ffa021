"""Running a student's code in this process, and recording what it gives. Nothing is judged here.

There is a record for each piece of the code, and then one for each check. It is plain data:
{"value": ...}, {"error": ...}, or {"stopped": reason} from whoever had to end the run. After a
stop, a new process or a new worker of the browser goes on from the records so far.
"""

import __future__

import ast
import pkgutil
import sys
import threading
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial
from inspect import signature
from pathlib import Path
from traceback import walk_stack
from types import CoroutineType, FrameType, ModuleType
from typing import Any, TypeAlias

import numpy as np

import neuralkit
from neuralkit.course.exercises import PEERS
from neuralkit.course.exercises.task import Task, compiled, decode, encode, shape
from neuralkit.course.lessons.catalogue import KIT
from neuralkit.course.tracebacks import last_line, message_of

MAX_RUNAWAYS = 3  # statements that are stopped and then left out
MAX_STEPS = 200_000
KEPT_STEPS = 600
# A statement that is compiled alone may `await`, and misses any `from __future__` above it.
CELL_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag
OLD_MODULES = Path(__file__).with_name("old_modules.toml")
_WATCHED = tuple(f"{package}." for package in ("neuralkit", *PEERS))
_importing = threading.Lock()  # so that no thread sees a package half imported
# Masters and handouts of 0.1.0 or 0.2.0 may import this package under its first name.
sys.modules["neuralkit.coursework"] = vars(neuralkit)["coursework"] = sys.modules[__package__]

Record: TypeAlias = dict[str, Any]
# A file's text. Or statements from a notebook, each with its cell's name: any of those may fail.
Code: TypeAlias = str | list[tuple[str, str]]


class Run:
    """What to run and what to call, and what has come of it. It never says what to expect."""

    def __init__(self, task: Task, file: Path, source: Code, *, persisting: bool = True) -> None:
        self.file, self.source = str(file.resolve()), source
        self.pieces = [("", source)] if isinstance(source, str) else source
        self.wanted = [(check.name, check.arguments, check.trial) for check in task.checks]
        self.library, self.read_only = qualified_names(task.library), task.read_only
        self.persisting = persisting  # whether other functions are tried after one was stopped
        self.module = "__exercise__" if task.checks else "__main__"  # to run its demonstration
        self.records: list[Record] = []
        self.output = ""

    @property
    def results(self) -> list[Record]:
        return self.records[len(self.pieces) :]

    @property
    def fatal(self) -> Record | None:
        """The record, if there is one, that keeps the code from being checked at all."""
        failed = [record for record in self.records[: len(self.pieces)] if "value" not in record]
        if not isinstance(self.source, str):
            failed = [record for record in failed if "stopped" in record][MAX_RUNAWAYS:]
        return next(iter(failed), None)

    @property
    def is_over(self) -> bool:
        return len(self.records) >= len(self.pieces) + len(self.wanted) or bool(self.fatal)

    def add(self, record: Record) -> Record:
        """Take the next record, and pass over the calls of any function that had to be stopped."""
        if "stopped" in record and isinstance(self.source, list):
            for cell, text in self.source[len(self.records) :][:1]:
                line = len(text) - len(text.lstrip("\n")) + 1
                record |= {"file": Path(self.file).name + cell, "line": line}
        self.records.append(record)
        names = [name for name, _arguments, _trial in self.wanted]
        stopped = {name for name, it in zip(names, self.results, strict=False) if "stopped" in it}
        for name in names[len(self.results) :]:
            if not stopped or (self.persisting and name not in stopped):
                break
            self.records.append({"stopped": "skipped"})
        return record

    def going_on(self) -> Iterator[Record]:
        """Load the code and make the calls, yielding each new record as soon as it is known."""
        module = sys.modules[self.module] = ModuleType(self.module)
        module.__file__, module.__package__ = self.file, KIT
        folder = Path(self.file).parent
        with importing_from(folder), chdir(folder):
            for place, (cell, text) in enumerate(self.pieces):
                work = partial(_execute, text, self.file + cell, vars(module))
                if place == len(self.records):
                    yield self.add(self._attempt(work))
                elif "stopped" not in self.records[place]:
                    self._attempt(work)
            yield from self.calling(vars(module))

    def calling(self, names: dict[str, Any]) -> Iterator[Record]:
        """Yield a record for each check that has none, from code that has left these names."""
        kit = Kit(names, self.read_only)
        while not self.is_over:
            name, arguments, trial = self.wanted[len(self.results)]
            if trial:
                yield self.add(self._attempt(partial(compiled(trial), kit, *decode(arguments))))
            else:
                yield self.add(self._attempt(partial(kit.fetch, name, decode(arguments))))

    def _attempt(self, work: Callable[[], Any]) -> Record:
        watch, earlier = LibraryWatch(self.library), sys.gettrace()
        if self.library:
            sys.settrace(watch)
            threading.settrace(watch)
        try:
            record = {"value": encode(work())}
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            record = {"error": type(error).__name__, "text": message_of(error)[:300]}
            if isinstance(error, TrialError):
                record = {"error": error.args[0], "text": error.args[1]}
            if place := last_line(error, self._is_own):
                record |= {"file": Path(place[0]).name, "line": place[1]}
            record["call"] = getattr(error, "during_call", None)
        finally:
            sys.settrace(earlier)
            threading.settrace(None)
        return record | {"library": watch.used}

    def _is_own(self, file: str) -> bool:
        """Return whether this is one of the student's own files."""
        folder = Path(self.file).parent
        return Path(file).is_relative_to(folder) and "site-packages" not in Path(file).parts


def run_as_program(file: Path, source: str, arguments: Sequence[str] = ()) -> None:
    """Run a student's file in this process, as `python file` would."""
    sys.argv = [str(file), *arguments]
    names = {"__name__": "__main__", "__file__": str(file), "__package__": KIT}
    with importing_from(file.parent):
        _execute(source, str(file), names)


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Let code import this folder's modules, by name or from mykit, and forget them afterwards."""
    folder, known = folder.resolve(), set(sys.modules)
    sys.path.insert(0, str(folder))
    sys.modules[KIT] = ModuleType(KIT)
    sys.modules[KIT].__path__ = [str(folder / KIT), str(folder)]
    # A cached module is known by its size and its second, so a quick small edit would be missed.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = caching
        sys.path[:] = [place for place in sys.path if place != str(folder)]
        for name in set(sys.modules) - known:
            own = folder / name.partition(".")[0]
            is_here = own.name == KIT or own.is_dir() or own.with_suffix(".py").is_file()
            if is_here and own.name != "neuralkit":
                del sys.modules[name]


def _execute(source: str, file: str, names: dict[str, Any]) -> None:
    if isinstance(waiting := eval(compile(source, file, "exec", CELL_FLAGS), names), CoroutineType):
        import asyncio  # slow to load, and only a notebook's `await` needs it

        asyncio.run(waiting)


class TrialError(Exception):
    """A fault in how a function behaves. Its arguments are a reason in marks.py, and a name."""


@dataclass
class Kit:
    """The names that a student's file defines, as checks and the trials of milestones use them."""

    names: dict[str, Any]
    read_only: dict[str, list[str]]  # as in a Task

    def fetch(self, name: str, arguments: list[Any] | None) -> Any:
        """Return a variable or, given arguments, what a function gives."""
        if name not in self.names:
            raise NameError(f"name {name!r} is not defined")
        with self._calling(name, arguments or []):
            return self.names[name] if arguments is None else self.names[name](*arguments)

    def call(self, name: str, *arguments: Any) -> Any:
        """Return what the student's function gives, which must be something."""
        if not callable(self.names.get(name)):
            raise TrialError("no function", name)
        if (value := self.fetch(name, list(arguments))) is None:
            raise TrialError("no value", name)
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
        with self._calling(name, arguments):
            for number, step in enumerate(loop if isinstance(loop, Iterator) else []):
                if not isinstance(step, Mapping) or not step.keys() >= set(keys):
                    raise TrialError("no key", ", ".join(f'"{key}"' for key in keys))
                if number == most:
                    raise TrialError("no end", name)
                last = deepcopy({key: step[key] for key in keys}) | {"number": number + 1}
                if number % every == 0:
                    kept.append(last)
                    if len(kept) > KEPT_STEPS:
                        kept, every = kept[::2], 2 * every
                    if until(last):
                        break
        if not kept:
            raise TrialError("no steps", name)
        return kept if kept[-1] is last else [*kept, last]

    def decimals(self, name: str, value: Any) -> Any:
        """Return a value that cannot be right if it is held in integers."""
        if shape(value) and np.asarray(value).dtype.kind in "iu":
            raise TrialError("integers", name)
        return value

    @contextmanager
    def spying(self, name: str, spy: Callable[[list[Any]], Any]) -> Iterator[None]:
        """Show the spy the list of arguments in each call of a function. It may replace them."""

        def spied_on(*arguments: Any, **named: Any) -> Any:
            if named or len(arguments) < len(form().parameters):
                bound = form().bind(*arguments, **named)
                bound.apply_defaults()
                arguments, named = bound.args, bound.kwargs
            spy(listed := list(arguments))
            return own[name](*listed, **named)

        form = cache(lambda: signature(own[name]))  # slower to find than most calls are to make
        own = {name: self.names[name]} if name in self.names else {}
        self.names.update(dict.fromkeys(own, spied_on))
        try:
            yield
        finally:
            self.names.update(own)

    @contextmanager
    def _calling(self, name: str, arguments: Sequence[Any]) -> Iterator[None]:
        """Notice an argument that is changed, and mark an error with the call that it came from."""
        given = zip(self.read_only.get(name, []), arguments, strict=False)
        guarded = [(parameter, value, encode(value)) for parameter, value in given if parameter]
        try:
            yield
        except Exception as error:
            if isinstance(error, AttributeError) and getattr(error.obj, "__package__", None) == KIT:
                missing = f"{vars(error.obj)['__name__']}.{error.name}"
                raise TrialError("not earlier", missing) from None
            vars(error).setdefault("during_call", f"{name}({', '.join(map(_outline, arguments))})")
            raise
        for parameter, value, before in guarded:
            if encode(value) != before:
                raise TrialError("changed", f"{name}({parameter})")


def _outline(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"array[{'×'.join(map(str, value.shape))}]"
    if isinstance(value, float):
        return f"{value:.3g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_outline, value))}]"
    return "rng" if isinstance(value, np.random.Generator) else str(value)


# The rest notices an answer that comes from the library's own version of what was asked for.


def qualified_names(names: Iterable[str]) -> list[str]:
    """Return where these dotted names are defined. One that is not to be found is a ValueError."""
    with _importing:
        return [home for name in names for home in _qualified(name)]


@cache
def _qualified(name: str) -> list[str]:
    if name in PEERS:  # which need not be installed
        return [name]
    # A function that has changed files is still offered by its package.
    package, last = ".".join(name.split(".")[:2]), name.rpartition(".")[2]
    held = tomllib.loads(OLD_MODULES.read_text("utf-8")).get(name, "").split()
    found = _defined([name, *(f"{package}.{member}" for member in held)])
    if not (found := found or _defined([f"{package}.{last}"])):
        raise ValueError(
            f"An exercise's `library` names {name}, which this release does not have. Correct "
            "it in the exercise's file, and run `neuralkit assign` again with --overwrite."
        )
    return found


def _defined(names: list[str]) -> list[str]:
    places = []
    for name in names:
        with suppress(ImportError, AttributeError):
            found = pkgutil.resolve_name(name)
            if isinstance(found, ModuleType):
                places.append(found.__name__)
            else:
                own_name = getattr(found, "__qualname__", type(found).__qualname__)
                places.append(f"{found.__module__}.{own_name}")
    return places


class LibraryWatch:
    """Notices the library's code as it starts to run, so no way of importing it gets past."""

    def __init__(self, prefixes: list[str]) -> None:
        self.prefixes = tuple(f"{prefix}." for prefix in prefixes)
        self.used: str | None = None

    def __call__(self, frame: FrameType, event: str, argument: object) -> None:
        module = str(frame.f_globals.get("__name__"))
        if f"{module}.".startswith(_WATCHED) and not self.used:
            name = frame.f_code.co_qualname
            if f"{module}.{name}.".startswith(self.prefixes) and not _is_importing(frame):
                self.used = name.partition(".")[0]
                if self.used == "__create_fn__":  # a dataclass is being made
                    self.used = type(frame.f_locals.get("self")).__name__


def _is_importing(frame: FrameType) -> bool:
    """Return whether the library itself is being imported, which is no use of it."""
    return any(
        caller.f_code.co_name == "<module>"
        and f"{caller.f_globals.get('__name__')}.".startswith(_WATCHED)
        for caller, _line in walk_stack(frame)
    )
