"""A lesson as a Jupyter notebook, or as a script for the reader to change."""

import ast
import textwrap
from collections.abc import Iterator
from pathlib import Path

from neuralkit.atomic import save_beside
from neuralkit.course.lessons import parsing
from neuralkit.course.lessons.catalogue import Lesson
from neuralkit.course.lessons.formulas import without_latex
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import Section, read_sections, things_to_try
from neuralkit.course.lessons.rehearsal import rehearse, unseen
from neuralkit.course.notebooks import Cell, install_cell, notebook_text
from neuralkit.language import _, speaking

_SPEAK = 'from neuralkit.language import speak\n\nspeak("{language}")'


def save_script(lesson: Lesson, language: str, folder: Path) -> Path:
    """Save the lesson's code in this language, with its things to try."""
    sections = read_sections(lesson, language)
    with speaking(language):
        parts = [_comment(lesson.heading())]
        if language != "en":
            parts.append(_SPEAK.format(language=language))
        for section in sections:
            questions = [f"{x.number}. {x.question}" for x in things_to_try([section])]
            code = "\n\n".join(cell.code for cell in section.cells if cell.code)
            lines = [f"# %% {section.heading}", *map(_comment, questions)]
            parts.append("\n".join([*lines, "\n" * bool(questions) + code]).rstrip())
    return save_beside(("\n\n".join(parts) + "\n").encode(), folder / lesson.script.name)


def save_notebook(lesson: Lesson, language: str, folder: Path) -> Path:
    """Save the lesson as a notebook. The lesson runs once, for the numbers in its prose."""
    with speaking(language):
        content = [_markdown([f"# {lesson.heading()}"]), install_cell()]
        if language != "en":
            content.append(_code(_SPEAK.format(language=language)))
        for section in rehearse(lesson, language, lambda step: unseen()):
            content += _notebook_cells(section, language)
    return save_beside(notebook_text(content).encode(), folder / f"{lesson.script.stem}.ipynb")


def _notebook_cells(section: Section, language: str) -> Iterator[Cell]:
    paragraphs, hidden = [f"## {section.heading}"], False
    for block in section.blocks:
        paragraphs += _paragraphs(block, language)
        cell = block.cell if isinstance(block, parsing.Figure) else section.cell
        if isinstance(block, parsing.CellRun | parsing.Prediction | parsing.Figure) and cell.code:
            yield from _prose_cell(paragraphs, hidden)
            yield _code(cell.code)
            paragraphs = []
        if isinstance(block, parsing.Prediction):
            hidden = True  # what follows a question gives its answer away
            if block.answer:
                paragraphs.append(_("The answer is {answer}.").format(answer=block.in_words))
    yield from _prose_cell(paragraphs, hidden)


def _prose_cell(paragraphs: list[str], hidden: bool) -> Iterator[Cell]:
    if paragraphs:
        summary = _("Guess, run the cell, then open this")
        yield _markdown(_folded_away(summary, paragraphs) if hidden else paragraphs)


def _paragraphs(block: parsing.Block, language: str) -> list[str]:
    match block:
        case parsing.Paragraph(text, latex):
            return [f"$${latex}$$" if latex else text]
        case parsing.Figure(text=text) if text:
            return [text]
        case parsing.Source(name):
            file, source = library_source(name, language)
            return [_("In the library, {file}").format(file=f"`{file}`") + ":", _fenced(source)]
        case parsing.Try(number, question, cell, answer):
            code = [_fenced(cell.code)] if cell.code else []
            worked = _folded_away(_("A worked answer"), [*code, *answer]) if answer else []
            return [f"**{number}.** {question}", *worked]
        case parsing.LabLink(name, text):
            return [f"{text} `neuralkit lab {name}`"]
        case parsing.Signpost():
            return [block.markdown()]
        case parsing.Prediction(question, kind=kind):
            wanted = f" ({kind.hint()})" if kind else ""
            return ["> " + _("**Predict:**") + f" {question}{wanted}"]
    return []


def _comment(text: str) -> str:
    return textwrap.fill(without_latex(text), 78, initial_indent="# ", subsequent_indent="#    ")


def _fenced(code: str) -> str:
    return f"```python\n{code}\n```"


def _folded_away(summary: str, paragraphs: list[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *paragraphs, "</details>"]


def _markdown(paragraphs: list[str]) -> Cell:
    return "markdown", "\n\n".join(paragraphs)


def _code(source: str) -> Cell:
    # Jupyter echoes a last expression, such as the axes that a plot returns, unless ";" ends it.
    last, lines = ast.parse(source).body[-1:], source.encode().split(b"\n")
    if last and isinstance(last[0], ast.Expr) and not ast.unparse(last[0]).startswith("print("):
        row, end = (last[0].end_lineno or 1) - 1, last[0].end_col_offset
        lines[row] = lines[row][:end] + b";" + lines[row][end:]
    return "code", b"\n".join(lines).decode()
