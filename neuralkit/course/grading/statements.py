"""Taking apart a notebook, or a script that holds several exercises, into code for each.

Exercises reuse names, so they cannot share one run. A statement belongs to the exercise whose
marker or title it follows or, failing that, whose functions or answers it defines.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from neuralkit.course.exercises.master import parse
from neuralkit.course.exercises.task import Task
from neuralkit.course.notebooks import Cell

MARKER = re.compile(r"neuralkit: (?:exercise (\w+)|(setup|demonstration)$|answer (\w+))", re.M)
_TIMED = re.compile(r"(?m)^([ \t]*)%time +")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:[%!?].*|\w+ *= *[%!].*|[\w.]+\?\??|pip3? install .*)$")
_CHECKING = re.compile(r"""\s*(check|hint|solution)\(["']\w+["']\)""")


@dataclass(eq=False)
class Statement:
    """One top-level statement, or a whole cell that Python cannot read."""

    cell: int  # 0 in a script
    text: str  # after blank lines, which keep its line numbers
    nodes: list[ast.stmt]
    owner: str | None = None  # the exercise
    marked: bool = False  # whether a marker or a title says so

    def gives(self, task: Task) -> set[str]:
        """Return the task's functions and answers that this defines, and does not leave blank."""
        functions = {check.name for check in task.checks if check.arguments is not None}
        answers = {check.name for check in task.checks} - functions
        match self.nodes:
            case _ if self.is_blank:
                return set()
            case [ast.FunctionDef() | ast.ClassDef() | ast.Assign(_, ast.Lambda())]:
                return self.sets & functions
        return self.sets & answers

    @cached_property
    def is_blank(self) -> bool:
        """Whether this is an answer or a function as a starter has it."""
        match self.nodes:
            case [ast.Assign(_, ast.Constant(value))]:
                return value is ...
            case [ast.FunctionDef(body=[ast.Raise()] | [ast.Expr(), ast.Raise()])]:
                return True
        return False

    @cached_property
    def sets(self) -> set[str]:
        """The global names that it binds."""
        symbols = self._table.get_symbols()
        return {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}

    @cached_property
    def needs(self) -> set[str]:
        """The global names that it reads."""
        names, tables = set[str](), [self._table]
        for table in tables:
            used = (one for one in table.get_symbols() if one.is_global() and one.is_referenced())
            names.update(one.get_name() for one in used)
            tables += table.get_children()
        return names

    def changes(self, name: str) -> bool:
        """Return whether it binds the name, or fills in the value as `name[i] = ...` does."""
        filling = rf"(?m)^\s*{name}(\[.*\] *[-+*/]?=|\.(append|extend|update|add|sort)\()"
        return name in self.sets or (name in self.needs and bool(re.search(filling, self.text)))

    @cached_property
    def _table(self) -> symtable.SymbolTable:
        try:
            with warnings.catch_warnings(action="ignore"):
                return symtable.symtable(self.text if self.nodes else "", "", "exec")
        except SyntaxError:
            return symtable.symtable("", "", "exec")


def as_python(text: str) -> tuple[str, ast.Module | None]:
    """Return code without the lines that only IPython reads, and its tree if it then has one."""
    for code in (text, _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", text))):
        try:
            return code, parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return code, None


def statements(cells: list[Cell], tasks: dict[str, Task], *, script: bool) -> list[Statement]:
    """Return the student's statements in order, each with the exercise that it belongs to."""
    titles = {title: name for name, task in tasks.items() for title in task.title.values()}
    found, owner, ours = [], None, False
    for number, (kind, text) in enumerate(cells, 0 if script else 1):
        ours = ours and script  # in a script, nothing but the next marker ends a cell
        for piece, nodes in _pieces(text) if kind == "code" else [(text, [])]:
            if marker := MARKER.search(piece):
                owner, ours = marker[1] or owner, bool(marker[2])
            elif (heading := piece.strip("#\"' \n").partition("\n")[0].strip("\"' ")) in titles:
                owner, ours = titles[heading], False
            is_code = kind == "code" and re.search(r"(?m)^\s*[^#\s]", piece)
            # A script's demonstration, pasted along with it, reuses the names of answers.
            shows = piece.lstrip().startswith("if __name__") and any(
                _is_given(node, task) for node in nodes for task in tasks.values()
            )
            if is_code and not (ours or shows or _CHECKING.match(piece)):
                found.append(Statement(number, piece, nodes, owner, owner is not None))
    _assign_by_content(found, tasks)
    return found


def _pieces(cell: str) -> Iterator[tuple[str, list[ast.stmt]]]:
    """Yield each statement of a cell, and each marker between them."""
    code, tree = as_python(cell)
    lines = code.split("\n")
    starts: dict[int, list[ast.stmt]] = {0: []}
    for node in tree.body if tree else []:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        starts.setdefault(first if node.col_offset == 0 else max(starts), []).append(node)
    for place, line in enumerate(lines):
        if line.startswith("#") and MARKER.search(line):
            starts.setdefault(place, [])
    places = sorted(starts)
    for start, end in zip(places, [*places[1:], len(lines)], strict=True):
        yield "\n" * start + "\n".join(lines[start:end]), starts[start]


def _assign_by_content(found: list[Statement], tasks: dict[str, Task]) -> None:
    """Give each cell that supplies what an exercise still lacks to that exercise."""
    lacking = {}
    for name, task in tasks.items():
        supplied = {given for one in found if one.owner == name for given in one.gives(task)}
        lacking[name] = {check.name for check in task.checks} - supplied
    current = None
    for _, group in groupby(found, lambda one: one.cell or id(one)):
        cell = list(group)
        for one in cell:
            current = one.owner if one.marked else current
            # Where two exercises want one name, the rest of the cell decides, and then the last.
            claims = {
                name: (sum(bool(other.gives(task)) for other in cell), name == current)
                for name, task in tasks.items()
                if one.gives(task) & lacking[name] or (not one.marked and _defines(one, task))
            }
            if claims and not (one.marked and current in tasks and one.gives(tasks[current])):
                current = max(claims, key=claims.__getitem__)
                lacking[current] -= one.gives(tasks[current])
                one.marked = one.marked and one.owner == current
            one.owner = current


def _defines(statement: Statement, task: Task) -> bool:
    functions = {check.name for check in task.checks if check.arguments is not None}
    return bool(statement.gives(task) & functions)


def is_unanswered(texts: list[str], task: Task) -> bool:
    """Return whether the student has added none of the task's functions or answers."""
    nodes = []
    for _code, tree in map(as_python, texts):
        if tree is None:  # a starter has no syntax error
            return False
        nodes += tree.body
    wanted = {"*", *(check.name for check in task.checks)}
    added = [node for node in nodes if not _is_given(node, task)]
    return not any(_binds(part) in wanted for node in added for part in ast.walk(node))


def _binds(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            return name
        case ast.alias(name, other):
            return other or name
    return None


def _is_given(node: ast.stmt, task: Task) -> bool:
    return ast.dump(node) in _statements_of(tuple(task.starter.values()))


@lru_cache(maxsize=256)
def _statements_of(starters: tuple[str, ...]) -> set[str]:
    return {ast.dump(node) for starter in starters for node in parse(starter).body}


def code_for(exercise: str, found: list[Statement]) -> list[tuple[str, str]]:
    """Return an exercise's statements, each after whatever it needs from anywhere else."""
    own = [one for one in found if one.owner in (exercise, None)]
    filled = {name for one in own if not one.is_blank for name in one.sets}
    useful = [one for one in found if not (one.is_blank and one.sets <= filled)]
    ordered, seen, known = [], set[Statement](), set[str]()

    def add(statement: Statement) -> None:
        if statement in seen:
            return
        seen.add(statement)
        for name in sorted(statement.needs - statement.sets):
            if name not in known:
                known.add(name)
                for provider in _providers(name, exercise, useful):
                    add(provider)
        known.update(statement.sets)
        ordered.append((f", cell {statement.cell}" if statement.cell else "", statement.text))

    for one in useful:
        if one.owner in (exercise, None) or re.match(r"\s*from \S+ import \*", one.text):
            add(one)
    return ordered


def _providers(name: str, exercise: str, found: list[Statement]) -> list[Statement]:
    """Return the statements that make a name: the exercise's own, or else one other's."""
    owners = [one.owner for one in found if name in one.sets]
    owner = exercise if exercise in owners else next(iter(owners), None)
    return [one for one in found if one.owner == owner and one.changes(name)] if owners else []
