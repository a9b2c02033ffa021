"""A master file, and the student's file that is cut from it.

the docstring          title and statement
# BEGIN SOLUTION       with `# END SOLUTION`, encloses lines that the student writes
x = 1  # SOLUTION      becomes `x = ...`
_("text")              becomes the translated text; the statement and comments are translated too
# CHECKS               ends the student's part; below it, `exercise = Exercise(...)`

A file that no catalogue covers can hold its own Portuguese: in the docstring after a line `[pt]`,
in comments that start `# en:` and `# pt:`, and in lines that end with `# en` and `# pt`.
"""

import ast
import difflib
import re
import threading
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.util import decode_source
from pathlib import Path
from pprint import pformat
from typing import Any

from neuralkit.course.exercises import in_each_language, translated
from neuralkit.course.lessons.catalogue import KIT, load_course, split_name
from neuralkit.io.files import decode, read_bytes
from neuralkit.language import _

MAX_SOURCE_BYTES = 1_000_000
_CHECKS = re.compile(r"^#+ *CHECKS *$", re.MULTILINE)
_BEGIN, _END = (rf"^([ \t]*)#+ *{word}[ _]*SOLUTION[ \t]*\n" for word in ("BEGIN", "END"))
_BLOCK = re.compile(rf"{_BEGIN}(?P<code>(?:(?!{_BEGIN}).*\n)*?){_END}", re.I | re.M)
_LINE = re.compile(r"(?<=\S)[ \t]*#+ *SOLUTION[ \t]*$", re.I | re.M)
_STRAY = re.compile(r"#.*(SOLUTION|(?i:(begin|end)[\W_]*sol))")
_TAGGED = re.compile(r"(\s*# )(en|pt): (.*)|(.*\S)  # (en|pt)")
_COMMENT = re.compile(r"(?m)^( *)# .+(?:\n\1# .+)*")
_MARKED = re.compile(r'\b_\((f?)"(.+?)"\)')
_parsing = threading.Lock()  # neither the parser nor the warning filters are safe across threads


@dataclass(frozen=True)
class Master:
    """One exercise as its author wrote it. Reading it runs none of it."""

    path: Path
    statements: tuple[str, ...]  # one, or English and Portuguese
    body: str  # the student's part, solved, after the docstring
    checks: str  # the rest
    first_line: int  # of the body

    @classmethod
    def read(cls, path: Path) -> "Master":
        """Return the master in this file, or raise ValueError naming what is wrong with it."""
        text = read_source(path)
        top, *checks = _CHECKS.split(text)
        if len(checks) != 1:
            raise ValueError(f"{path} needs exactly one line that reads: # CHECKS")
        try:
            ast.parse(text)
            tree = ast.parse(top)
        except SyntaxError as error:
            raise ValueError(f"{path}, line {error.lineno}: {error.msg}.") from None
        except (MemoryError, RecursionError):  # how the parser refuses very deep brackets
            raise ValueError(f"{path} is nested too deeply for Python to read.") from None
        if not (docstring := ast.get_docstring(tree)):
            raise ValueError(f"{path} must start with a docstring: the title and the statement.")
        statements = [part.strip() for part in re.split(r"(?m)^\[pt\] *$", docstring, maxsplit=1)]
        body = "\n".join(top.split("\n")[tree.body[0].end_lineno :])
        skipped = (tree.body[0].end_lineno or 0) + len(body) - len(body.lstrip("\n"))
        below = "\n" * (len(body) - len(body.rstrip("\n")) - 1) + checks[0]
        master = cls(
            path.absolute(), tuple(statements), body.strip("\n") + "\n", below, skipped + 1
        )
        master.starter()  # finds faulty markers now
        return master

    @property
    def name(self) -> str:
        """The file's name without the numbers of its lesson and place."""
        return split_name(self.path)[1]

    @property
    def is_project(self) -> bool:
        return self.path.parent.name == KIT

    def builds_on(self) -> list["Master"]:
        """Return the projects that this one imports, directly or through others."""
        beside = {split_name(path)[1]: path for path in self.path.parent.glob("*.py")}
        lines = re.findall(rf"(?m)^from {KIT} import ([\w, ]+)", self.body)
        names = re.findall(r"\w+", " ".join(lines))
        earlier = [Master.read(beside[name]) for name in names if name in beside]
        return [further for one in earlier for further in (*one.builds_on(), one)]

    @property
    def statement(self) -> str:
        """The title and the statement, in the current language."""
        return translated(self.statements if len(self.statements) > 1 else self.statements[0])

    def sentences(self) -> list[str]:
        """Return the texts of the student's part that a catalogue can translate."""
        code = self._unmarked({})
        comments = [_comment_text(found) for found in _COMMENT.finditer(code)]
        return [self.statements[0], *comments, *(text for _f, text in _MARKED.findall(code))]

    def solved(self, given: dict[str, Any]) -> str:
        """Return the student's part with these values for its constants, markers and all."""
        return _with_constants(self.body, given)

    def solution(self, given: dict[str, Any] | None = None) -> str:
        """Return the solved code, as a student would have written it."""
        return _translated_code(self._unmarked(given or {}))

    def _unmarked(self, given: dict[str, Any]) -> str:
        return _BLOCK.sub(r"\g<code>", _LINE.sub("", self.solved(given)))

    def starter(self, given: dict[str, Any] | None = None) -> str:
        """Return the file that a student starts from, in the current language."""
        code = _BLOCK.sub(_room, _with_constants(_without_values(self.body), given or {}))
        for line in filter(_STRAY.search, code.split("\n")):
            raise ValueError(
                f"{self.path}: cannot read the marker in {line.strip()!r}. # SOLUTION ends an "
                "assignment. # BEGIN SOLUTION and # END SOLUTION must pair up, on their own lines."
            )
        statement = self.statement.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        return f'"""{statement}\n"""\n\n' + _translated_code(code)

    def starters(self, given: dict[str, Any] | None = None) -> dict[str, str]:
        """Return the starter in each language."""
        return in_each_language(partial(self.starter, given))


def _room(block: re.Match[str]) -> str:
    """Return what a student finds in place of a solution's lines."""
    if indent := block[1]:
        return f"{indent}raise NotImplementedError  # " + _("Write your code here.") + "\n"
    return "# " + _("Room for your working.") + "\n"


def read_source(path: Path) -> str:
    return source_text(read_bytes(path, MAX_SOURCE_BYTES), path)


def source_text(raw: bytes, name: object) -> str:
    """Return a Python file's text, also when an editor saved it in a way that Python refuses."""
    with suppress(SyntaxError, ValueError, LookupError):
        if b"\0" not in raw:
            return decode_source(raw)
    return re.sub(r"\r\n?", "\n", decode(raw, name))


def parse(source: str) -> ast.Module:
    """Return the tree of a student's code, without Python's warnings about it."""
    with _parsing, warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


@lru_cache(maxsize=4096)  # most of a class's statements are the starter's
def nodes_of(source: str) -> list[ast.stmt]:
    """Return the statements in some code, or none if Python cannot read it."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return parse(source).body
    return []


def constants_in(tree: ast.Module) -> dict[str, Any]:
    """Return each top-level UPPER_CASE name that is set to a plain value, with the value."""
    return {name: ast.literal_eval(node) for name, node in _constant_nodes(tree).items()}


def _constant_nodes(tree: ast.Module) -> dict[str, ast.expr]:
    found = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) if name.isupper():
                with suppress(ValueError, TypeError):
                    ast.literal_eval(value)
                    found[name] = value
    return found


def _with_constants(code: str, given: dict[str, Any]) -> str:
    places = _constant_nodes(parse(code)).items() if given else []
    for name, node in sorted(places, key=lambda item: (-item[1].lineno, -item[1].col_offset)):
        # One that has not changed keeps the author's layout.
        if name in given and repr(given[name]) != repr(ast.literal_eval(node)):
            width, margin = 79 - node.col_offset, "\n" + " " * node.col_offset
            written = pformat(given[name], width=width, compact=True, sort_dicts=False)
            code = _replace(code, node, written.replace("\n", margin))
    return code


def _replace(source: str, node: ast.expr | ast.stmt, text: str) -> str:
    lines = source.encode().split(b"\n")  # the parser counts columns in bytes
    last = (node.end_lineno or node.lineno) - 1
    before, after = lines[node.lineno - 1][: node.col_offset], lines[last][node.end_col_offset :]
    lines[node.lineno - 1 : last + 1] = [before + text.encode() + after]
    return b"\n".join(lines).decode()


@lru_cache(maxsize=8)  # it is asked again for each language and each student
def _without_values(body: str) -> str:
    """Return the code with `...` as the value of each assignment marked # SOLUTION."""
    assignments = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Assign)]
    for node in sorted(assignments, key=lambda node: (-node.lineno, -node.col_offset)):
        if any(map(_LINE.search, body.split("\n")[node.lineno - 1 : node.end_lineno])):
            target = ast.get_source_segment(body, node.targets[0])
            lines = _replace(body, node, f"{target} = ...").split("\n")
            lines[node.lineno - 1] = _LINE.sub("", lines[node.lineno - 1])
            body = "\n".join(lines)
    return body


def _translated_code(code: str) -> str:
    kept, language = [], translated(["en", "pt"])
    for line in _COMMENT.sub(_translated_comment, code).split("\n"):
        if not (tag := _TAGGED.fullmatch(line)):
            kept.append(line)
        elif language in (tag[2], tag[5]):
            kept.append(tag[4] or tag[1] + tag[3])
    return with_plain_texts("\n".join(kept))


def with_plain_texts(code: str) -> str:
    """Return the code with each `_("text")` replaced by the translated text."""
    return _MARKED.sub(lambda found: f'{found[1]}"{translated(found[2])}"', code)


def _comment_text(found: re.Match[str]) -> str:
    return re.sub(r"(?m)^ *# ", "", found[0])


def _translated_comment(found: re.Match[str]) -> str:
    return re.sub(r"(?m)^", f"{found[1]}# ", translated(_comment_text(found)))


def bundled_masters() -> dict[str, Path]:
    """Return the course's exercises by name, in the course's order."""
    return {split_name(path)[1]: path for path in load_course().exercises}


def bundled_projects() -> dict[str, Path]:
    """Return the course's projects by name."""
    return {split_name(path)[1]: path for path in load_course().projects}


def bundled_master(name: str) -> Master:
    """Return the course's exercise or project of this name."""
    paths = bundled_masters() | bundled_projects()
    if name not in paths:
        raise unknown_exercise(name, paths)
    return Master.read(paths[name])


def called(wanted: str, paths: dict[str, Path]) -> list[str]:
    """Return the exercise with this name or file, or else all that start so, as 4a or 4a_2 do."""
    typed = Path(wanted.strip().lower().replace("-", "_") or "?").stem.lstrip("0")
    forms = {name: (name.lower(), path.stem.lower().lstrip("0")) for name, path in paths.items()}
    begun = [name for name in paths if any(it.startswith(f"{typed}_") for it in forms[name])]
    return [name for name in paths if typed in forms[name]] or begun


def unknown_exercise(name: str, choices: Iterable[str]) -> ValueError:
    return ValueError(
        _("There is no exercise named {name!r}.").format(name=name) + suggestion(name, choices)
    )


def suggestion(name: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or nothing if none is near."""
    near = difflib.get_close_matches(name, list(choices), 1)
    return " " + _("Did you mean {name}?").format(name=near[0]) if near else ""
