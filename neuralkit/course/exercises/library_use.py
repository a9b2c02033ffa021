"""Noticing that an answer comes from the library's own version of what was asked for."""

import ast
import pkgutil
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from types import FrameType, ModuleType

from neuralkit.course.exercises import PEERS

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
    held = ONCE_IN.get(name.removeprefix("neuralkit."), "").split()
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


# Modules that a stored key or an instructor's exercise may name in `library`, and what each held.
ONCE_IN = {
    "clustering.choosing": "Validity validity_table",
    "clustering.dendrogram": "cut_tree",
    "clustering.graphs": "spanning_tree connected_components",
    "clustering.lloyd": "assign move_centres total_error fill_empty",
    "clustering.seeding": "kmeans_plus_plus",
    "competitive.labelled_map": "label_units LabelledMap",
    "feedforward.activations": "threshold sigmoid relu softmax loss",
    "feedforward.backpropagation": "forward layer_deltas backward "
    "numerical_gradients gradient_check",
    "feedforward.circuits": "Circuit XOR HALF_ADDER",
    "matrix.axes": "principal_axes",
    "matrix.bipolar": "to_bipolar to_binary",
    "matrix.groups": "group_sums cross_counts",
    "matrix.nearest": "best_matching_unit nearest_rows rank_nearest distances_to NearestSearch",
    "matrix.scores": "r_squared",
    "matrix.settings": "check_choice check_count check_number check_flag random_generator",
    "memory.dynamics": "activations energy update_unit update_all",
    "memory.rules": "contribution_matrix hebb_weights storkey_update pseudoinverse_weights",
    "som.batch": "batch_update",
    "som.chain": "chain_update units_to_clone with_clones units_to_prune order_along",
    "som.neighborhood": "Neighborhood",
    "som.online": "kohonen_update",
    "som.pruning": "prune prune_steps",
    "som.umatrix": "edge_lengths unit_heights hit_weighted_heights expanded_u_matrix",
}
