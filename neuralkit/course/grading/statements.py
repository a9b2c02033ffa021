"""Taking a script or a notebook apart into statements, and choosing those for each exercise.

Each statement runs alone, so one that fails or that Python cannot read spoils no other. Exercises
reuse names, so they cannot share one run. A statement belongs to the exercise whose marker or
title it follows or, failing that, whose functions or answers it defines.
"""

import ast
import builtins
import re
import symtable
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from neuralkit.course.exercises.master import nodes_of
from neuralkit.course.exercises.task import Task
from neuralkit.course.notebooks import SavedCell, top_level_pieces

MAX_DRAFTS = 5  # of one exercise, which are tried when its last version loses points
MARKER = re.compile(r"neuralkit: (?:exercise (\w+)|(setup|demonstration)$|answer (\w+))", re.M)
_CHECKING = re.compile(r"""\s*(check|hint|solution)\(["']\w+["']\)""")
_MAIN_GUARD = re.compile(r"""\s*if __name__ *== *["']__main__""")
_STAR_IMPORT = re.compile(r"\s*from \S+ import \*")
_DEFINITION = re.compile(r"(?m)(?:def |^[ \t]*(?=\w+ *=[^=]))(\w+)")


@dataclass(eq=False)
class Statement:
    """One top-level statement, lines that Python cannot read, or a cell of prose."""

    cell: int  # 0 in a script
    text: str  # after blank lines, which keep its line numbers
    runs: bool  # which prose and a script's demonstration do not
    execution_count: int  # of its cell, or 0
    owner: str | None = None  # the exercise
    marked: bool = False  # whether a marker or a title says so

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return nodes_of(self.text)

    @cached_property
    def is_function(self) -> bool:
        match self.nodes:
            case [ast.FunctionDef() | ast.ClassDef() | ast.Assign(_, ast.Lambda())]:
                return True
        return False

    @cached_property
    def is_blank(self) -> bool:
        """Whether this is an answer or a function as a starter has it, or only a docstring."""
        match self.nodes:
            case [ast.Assign(_, ast.Constant(builtins.Ellipsis)) | ast.Expr(ast.Constant())]:
                return True
            case [ast.FunctionDef(body=[ast.Raise()] | [ast.Expr(), ast.Raise()])]:
                return True
        return False

    def is_given(self, task: Task) -> bool:
        """Return whether the starter has this very statement."""
        given = [node for starter in task.starter.values() for node in nodes_of(starter)]
        return any(_alike(node, other) for node in self.nodes[:1] for other in given)

    def gives(self, task: Task) -> set[str]:
        """Return the task's functions and answers that this defines, and does not leave blank."""
        kind = {c.name for c in task.checks if (c.arguments is not None) == self.is_function}
        return set() if self.is_blank else self.sets & kind

    def attempts(self, task: Task) -> set[str]:
        """Return those that the student seems to define here, even if that cannot work."""
        wanted = {check.name for check in task.checks}
        found = wanted & (self.sets | set(_DEFINITION.findall(self.text)))
        return found if found and not (self.is_blank or self.is_given(task)) else set()

    @cached_property
    def sets(self) -> set[str]:
        """The global names that it binds, or would if Python could read it."""
        if self.runs and not self.nodes:
            return set(_DEFINITION.findall(self.text))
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
        filling = rf"(?m)^[ \t]*{name}(\[.*\] *[-+*/]?=|\.(append|extend|update|add|sort)\()"
        return name in self.sets or (name in self.needs and bool(re.search(filling, self.text)))

    @cached_property
    def _table(self) -> symtable.SymbolTable:
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            if self.runs and self.nodes:
                return symtable.symtable(self.text.replace("await ", ""), "", "exec")
        return symtable.symtable("", "", "exec")


def _alike(first: ast.AST, second: ast.AST) -> bool:
    pairs = zip(ast.walk(first), ast.walk(second), strict=False)  # which differ early, as a rule
    return all(type(a) is type(b) for a, b in pairs) and ast.dump(first) == ast.dump(second)


def statements(cells: list[SavedCell], tasks: dict[str, Task], *, script: bool) -> list[Statement]:
    """Return the student's statements in order, each with the exercise that it belongs to."""
    titles = {title: name for name, task in tasks.items() for title in task.title.values()}
    found, owner, ours = [], None, False
    for number, (kind, text, count) in enumerate(cells, 0 if script else 1):
        ours = ours and script  # in a script, nothing but the next marker ends a cell
        for piece in top_level_pieces(text) if kind == "code" else [text]:
            if marker := MARKER.search(piece):
                owner, ours = marker[1] or owner, bool(marker[2]) or (kind != "code")
            elif (heading := piece.strip("#\"' \n").partition("\n")[0].strip("\"' ")) in titles:
                owner, ours = titles[heading], False
            if re.search(r"(?m)^[ \t]*[^#\s]", piece) and not (ours or _CHECKING.match(piece)):
                runs = kind == "code" and not _MAIN_GUARD.match(piece)
                found.append(Statement(number, piece, runs, count, owner, owner is not None))
    _assign_by_content(found, tasks)
    return found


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
                if one.gives(task) & lacking[name]
                or (not one.marked and one.is_function and one.gives(task))
            }
            if claims and not (one.marked and current in tasks and one.gives(tasks[current])):
                current = max(claims, key=claims.__getitem__)
                lacking[current] -= one.gives(tasks[current])
                one.marked = one.marked and one.owner == current
            one.owner = current


def readings(task: Task, found: list[Statement]) -> list[list[Statement]]:
    """Return an exercise's code as it was last run, as it stands on the page, and with each draft.

    They differ only where a function or an answer is defined more than once.
    """
    own = [one for one in found if one.owner in (task.name, None) and not one.is_blank]
    names = {check.name for check in task.checks}.union(*(it.sets for it in own if it.is_function))
    rivals = [[one for one in own if name in one.sets] for name in sorted(names)]
    rivals = [drafts for drafts in rivals if len(drafts) > 1]

    def choosing(preferred: list[Statement]) -> list[Statement]:
        overruled = set()
        for drafts in rivals:
            overruled.update(drafts[drafts.index(min(drafts, key=preferred.index)) + 1 :])
        return _in_order(task.name, [one for one in found if one.runs and one not in overruled])

    upwards = own[::-1]
    orders = [sorted(upwards, key=lambda one: -one.execution_count), upwards]
    for draft in [one for drafts in rivals for one in drafts[-2::-1]][:MAX_DRAFTS]:
        orders.append([draft, *sorted(upwards, key=lambda one: one.cell != draft.cell)])
    return list(map(choosing, orders))


def _in_order(exercise: str, found: list[Statement]) -> list[Statement]:
    """Return an exercise's statements, each after whatever it needs from anywhere else."""
    own = [one for one in found if one.owner in (exercise, None)]
    filled = {name for one in own if not one.is_blank for name in one.sets}
    useful = [one for one in found if not (one.is_blank and one.sets <= filled)]
    ordered, seen, known = [], set[Statement](), set(dir(builtins))

    def add(statement: Statement, *, in_its_place: bool = False) -> None:
        if statement in seen:
            return
        seen.add(statement)
        # A function may use what the exercise sets further down, before it is called.
        later = filled if in_its_place and statement.is_function else set()
        for name in sorted(statement.needs - statement.sets - later):
            if name not in known:
                known.add(name)
                for provider in _providers(name, exercise, useful):
                    add(provider)
        known.update(statement.sets)
        ordered.append(statement)

    for one in useful:
        if one.owner in (exercise, None) or _STAR_IMPORT.match(one.text):
            add(one, in_its_place=True)
    return ordered


def _providers(name: str, exercise: str, found: list[Statement]) -> list[Statement]:
    """Return the statements that make a name: the exercise's own, or else one other's."""
    owners = [one.owner for one in found if name in one.sets]
    owner = exercise if exercise in owners else next(iter(owners), None)
    return [one for one in found if one.owner == owner and one.changes(name)] if owners else []


def essential(task: Task, code: list[Statement]) -> list[Statement]:
    """Return the statements on which the task's given numbers, functions and answers depend."""
    names = [*task.given, *(check.name for check in task.checks)]
    # A stray line in the middle of a function cuts off the rest of it.
    kept = {one for one in code if not one.nodes and re.search(r"\n +(return|yield)\b", one.text)}
    for name in names:
        for one in (one for one in code if one.changes(name)):
            kept.add(one)
            names += one.needs - set(names)
    return [one for one in code if one in kept or _STAR_IMPORT.match(one.text)]
