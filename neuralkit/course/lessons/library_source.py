"""The library's own source, trimmed for a small screen. It is still valid Python."""

import ast
import inspect
import pkgutil
import textwrap
import tokenize
from collections.abc import Iterator
from io import StringIO

_Place = tuple[int, int]  # a line, counted from 1, and a column


def library_source(name: str, language: str) -> tuple[str, str]:
    """Return a function's file, and its source without types or the docstring's small print.

    The docstring and comments are English, so other readers get the code alone.
    """
    function = pkgutil.resolve_name(name)
    source = textwrap.dedent(inspect.getsource(function))
    lines = source.splitlines(keepends=True)
    edits = list(_simplifications(source, english=language == "en"))
    for (top, left), (bottom, right), text in sorted(edits, reverse=True):
        edited = lines[top - 1][:left] + text + lines[bottom - 1][right:]
        lines[top - 1 : bottom] = [edited.rstrip() + "\n"] if edited.strip() else []
    return function.__module__.replace(".", "/") + ".py", "".join(lines).rstrip()


def _simplifications(source: str, english: bool) -> Iterator[tuple[_Place, _Place, str]]:
    """Yield stretches of the source, each with what replaces it."""
    lines, tokens = source.splitlines(), list(tokenize.generate_tokens(StringIO(source).readline))

    def start(node: ast.stmt | ast.expr) -> _Place:  # the tree counts bytes, and we count letters
        return node.lineno, len(lines[node.lineno - 1].encode()[: node.col_offset].decode())

    def end(node: ast.stmt | ast.expr) -> _Place:
        row = node.end_lineno or node.lineno
        return row, len(lines[row - 1].encode()[: node.end_col_offset].decode())

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.AnnAssign) and node.value:
            equals = next(x for x in tokens if x.string == "=" and x.start >= end(node.annotation))
            yield end(node.target), equals.start, " "
        if isinstance(node, ast.FunctionDef):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            colon = [x for x in tokens if x.string == ":" and x.end <= start(node.body[0])][-1]
            arguments = ast.unparse(node.args).replace("'", '"')
            yield start(node), colon.start, f"def {node.name}({arguments})"
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
            summary = " ".join(text.partition("\n\n")[0].split())
            is_kept = english or len(node.body) == 1
            yield start(node.body[0]), end(node.body[0]), f'"""{summary}"""' if is_kept else ""
    if not english:
        yield from ((x.start, x.end, "") for x in tokens if x.type == tokenize.COMMENT)
