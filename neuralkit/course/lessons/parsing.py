"""Reading a lesson: the script's `# %% key` cells, each joined to its section of the prose.

docs/course.md describes the format.
"""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from neuralkit.course.lessons.catalogue import CELL_MARKER, FIGURE, Lesson, read_text
from neuralkit.course.lessons.guesses import AnswerKind, read_kind
from neuralkit.language import _, speaking

_SECTION = re.compile(r"^##\s(.+?)\s?<!--\s*(\S+?)\s*-->[^\S\n]*$", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t]*\n)+|\n(?=@)")
_DECLARED_KIND = re.compile(r"(?:\[(.+?)\] )?(.*)")
# A string in double quotes, or a comment. A docstring is matched only to be passed over.
WORDING = re.compile(r'""".*?"""|"(?P<string>(?:[^"\\\n]|\\.)*)"|# (?P<comment>[^\n]*)', re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """Code to run, and where it comes from, for tracebacks."""

    code: str = ""
    file: str = "<lesson>"
    line: int = 0  # lines of the file above the code


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of Markdown. A formula may also be given in LaTeX, for pages that typeset it."""

    text: str
    latex: str = ""


@dataclass(frozen=True)
class CellRun:
    """The moment at which the section's cell runs."""

    shown: bool


@dataclass(frozen=True)
class Figure:
    """A figure that a cell of its own draws, under a text that says what to do with it."""

    name: str
    text: str
    cell: Cell


@dataclass(frozen=True)
class Why:
    """A remark on the wrong guess that an expression gives or, without one, on any other."""

    text: str
    guess: str
    in_words: str = ""  # that guess, once the lesson has run


@dataclass(frozen=True)
class Prediction:
    """A question that is asked before the cell runs, and marked against an expression after."""

    question: str
    answer: str
    kind: AnswerKind | None
    whys: list[Why] = field(default_factory=list)
    # A rehearsal writes each value in place of its expression, and fills in these two.
    in_words: str = ""  # the answer
    expression: str = ""  # what gave it, for a reader who goes on to change the code


@dataclass(frozen=True)
class Source:
    """A function of the library, to display."""

    name: str


@dataclass(frozen=True)
class Try:
    """A thing to try. Its answer quotes the values that its own cell leaves."""

    number: int
    question: str
    cell: Cell
    answer: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LabLink:
    """An invitation to the lab of this name."""

    name: str
    text: str


@dataclass(frozen=True)
class Signpost:
    """The lesson's aims, a good place for a break, or the further reading, in Markdown."""

    kind: str  # "aims", "sitting" or "reading"
    lead: str
    items: list[str] = field(default_factory=list)

    def markdown(self) -> str:
        return "\n".join([self.lead, *(f"- {item}" for item in self.items)])


Block = Paragraph | CellRun | Figure | Prediction | Source | Try | LabLink | Signpost


@dataclass(frozen=True)
class Section:
    """One step of a lesson. Exactly one of its blocks, a CellRun or a Prediction, runs its cell."""

    key: str
    heading: str
    blocks: list[Block]
    cell: Cell

    @property
    def cells(self) -> list[Cell]:
        """Its own cell and those of its figures, in the order in which they run."""
        running = (each for each in self.blocks if isinstance(each, CellRun | Prediction | Figure))
        return [each.cell if isinstance(each, Figure) else self.cell for each in running]


def read_sections(lesson: Lesson, language: str) -> list[Section]:
    """Return the lesson's steps, with the code's strings and comments in this language."""
    path = lesson.prose(language)
    parts = _SECTION.split(read_text(path))
    headings, keys, texts = parts[1::3], parts[2::3], parts[3::3]
    cells = _cells(translated(read_text(lesson.script), lesson, language), str(lesson.script))
    answers = {}
    if lesson.answers.is_file():
        code = translated(read_text(lesson.answers), lesson, language)
        answers = _cells(code, str(lesson.answers))

    figures = {key: cell for key, cell in cells.items() if key.startswith(FIGURE)}
    steps = [key for key in cells if key not in figures]
    with speaking(language):
        if not keys or keys != steps:
            message = _(
                "{file} has the sections {sections}, and its script has the cells {cells}. "
                "They must be the same, with no repeats."
            )
            raise ValueError(message.format(file=path.name, sections=keys, cells=steps))
        texts[0] = parts[0].lstrip().partition("\n")[2] + texts[0]  # any words under the title
        sections: list[Section] = []
        for key, heading, text in zip(keys, headings, texts, strict=True):
            try:
                blocks = _blocks(text, figures | answers, len(things_to_try(sections)))
            except ValueError as error:
                raise ValueError(f"{path.name}, {key}: {error}") from None
            sections.append(Section(key, heading.strip(), blocks, cells[key]))
        # The script must do by itself just what it does in the lesson.
        called = [cell for section in sections for cell in section.cells]
        for (key, written), wanted in zip_longest(cells.items(), called, fillvalue=("", None)):
            if written != wanted:
                message = _(
                    "{file} must call for each of the script's cells once, and in the script's "
                    "order. It does not at {key}."
                )
                raise ValueError(message.format(file=path.name, key=key or keys[-1]))
    return sections


def things_to_try(sections: list[Section]) -> list[Try]:
    """Return the things to try, which are numbered from 1."""
    return [block for section in sections for block in section.blocks if isinstance(block, Try)]


def translated(code: str, lesson: Lesson, language: str) -> str:
    """Return code with its strings and comments as the lesson's catalogue gives them."""
    if not lesson.translations(language).is_file():
        return code
    import polib  # English never waits for it

    entries = polib.pofile(read_text(lesson.translations(language))).translated_entries()
    phrases = {f'"{entry.msgid}"': f'"{entry.msgstr}"' for entry in entries}
    phrases |= {f"# {entry.msgid}": f"# {entry.msgstr}" for entry in entries}
    return WORDING.sub(lambda found: phrases.get(found[0], found[0]), code)


def _cells(script: str, file: str) -> dict[str, Cell]:
    cells = {}
    codes = CELL_MARKER.split(script)[2::2]
    for marker, code in zip(CELL_MARKER.finditer(script), codes, strict=True):
        if marker[1] in cells:
            message = _("{file} has two cells named {key}.")
            raise ValueError(message.format(file=file, key=marker[1]))
        cells[marker[1]] = Cell(code.rstrip(), file, script.count("\n", 0, marker.end()))
    return cells


def _blocks(text: str, cells: dict[str, Cell], tries: int) -> list[Block]:
    blocks: list[Block] = []
    for paragraph in filter(str.strip, _PARAGRAPH_BREAK.split(text.strip("\n"))):
        first_word, _space, rest = " ".join(paragraph.split()).partition(" ")
        words, _arrow, expression = rest.partition(" => ")
        last = blocks[-1] if blocks else None
        match first_word, last:
            case _, Try(answer=[_, *_]) if paragraph.startswith("    "):
                last.answer.append(paragraph)
            case _ if not paragraph.startswith("@"):
                blocks.append(Paragraph(paragraph))
            case "@math", Paragraph(text=formula, latex="") if rest:
                blocks[-1] = Paragraph(formula, rest)
            case "@run", _ if not rest:
                blocks.append(CellRun(shown=True))
            case "@predict", _ if rest:
                _before, kind, question, _after = _DECLARED_KIND.split(words, maxsplit=1)
                blocks.append(Prediction(question, expression, read_kind(kind) if kind else None))
            case "@figure", _ if rest:
                name, _space, invitation = rest.partition(" ")
                if FIGURE + name not in cells:
                    raise ValueError(
                        _("The script has no cell {key}.").format(key=f"# %% {FIGURE}{name}")
                    )
                blocks.append(Figure(name, invitation, cells[FIGURE + name]))
            case "@why", Prediction() if rest:
                last.whys.append(Why(words, expression))
            case "@source", _ if rest:
                blocks.append(Source(rest))
            case "@try", _ if rest:
                tries += 1
                blocks.append(Try(tries, rest, cells.get(str(tries), Cell())))
            case "@answer", Try() if rest:
                last.answer.append(rest)
            case "@lab", _ if " " in rest:
                blocks.append(LabLink(*rest.split(" ", maxsplit=1)))
            case "@minutes", _ if rest.isdecimal():
                lead = _("In about {minutes} minutes, you will learn to:").format(minutes=rest)
                blocks.append(Signpost("aims", lead))
            case "@goal", Signpost("aims") if rest:
                last.items.append(rest)
            case "@read", Signpost("reading") if rest:
                last.items.append(rest)
            case "@read", _ if rest:
                blocks.append(Signpost("reading", _("**Further reading**"), [rest]))
            case "@sitting", _ if rest:
                lead = _("This is a good place for a break.")
                blocks.append(Signpost("sitting", f"**{lead}** {rest}"))
            case _:
                raise ValueError(_("Cannot follow {text!r} here.").format(text=paragraph))

    runs = sum(isinstance(block, CellRun | Prediction) for block in blocks)
    if runs > 1:
        raise ValueError(_("A cell runs once, so it takes one @run or @predict."))
    return blocks if runs else [CellRun(shown=False), *blocks]
