"""Noticing that an answer comes from the library's own version of what was asked for."""

import ast
import pkgutil
import sys
import threading
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType

from neuralkit.course.exercises import PEERS

OLD_MODULES = Path(__file__).with_name("old_modules.toml")
_WATCHED = tuple(f"{package}." for package in ("neuralkit", *PEERS))
_HARMLESS = (sys.stdlib_module_names | {"numpy"}) - {"importlib", "pkgutil", "sys"}
_importing = threading.Lock()  # so that no thread sees a package half imported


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


def _is_importing(frame: FrameType | None) -> bool:
    """Return whether the library itself is being imported, which is no use of it."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if frame.f_code.co_name == "<module>" and f"{module}.".startswith(_WATCHED):
            return True
        frame = frame.f_back
    return False


def borrowed(tree: ast.Module, name: str) -> bool:
    """Return whether a variable may get its value from an imported library.

    This lets a student who typed in an answer compare it with the library's in the same file.
    """
    sources: dict[str, set[str]] = {}  # for each name, the names that go into it
    imported = {"__import__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                bound = (alias.asname or alias.name).partition(".")[0]
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                imported |= set() if package in _HARMLESS else {bound}
                sources[bound] = set()
    modules = set(sources)
    for node in ast.walk(tree):
        for target in set_by(node) - modules:
            sources.setdefault(target, set()).update(_names(node))
    reached, waiting = set(), {name}
    while waiting:
        reached |= waiting
        waiting = {other for one in waiting for other in sources.get(one, ())} - reached
    starred = "*" in imported and not reached <= sources.keys()
    return starred or not reached.isdisjoint(imported)


def set_by(node: ast.AST) -> set[str]:
    """Return the variables that this piece of code sets or changes."""
    match node:
        case ast.Assign(targets):
            return {name for target in targets for name in _names(target)}
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.NamedExpr(target):
            return _names(target)
        case ast.For(target) | ast.comprehension(target):
            return _names(target)
        case ast.FunctionDef(name) | ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    return set()


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
