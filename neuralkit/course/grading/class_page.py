"""class.html: how the class did, its written answers, and work that is nearly the same."""

import ast
import builtins
import importlib.util
import keyword
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import writable
from neuralkit.course.exercises.master import bundled_master, bundled_masters
from neuralkit.course.exercises.running import qualified_names
from neuralkit.course.exercises.task import Task
from neuralkit.course.grading.gradebook import file_names, summary
from neuralkit.course.grading.grades import Grade
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.statements import Statement
from neuralkit.course.grading.submissions import File
from neuralkit.course.lessons import prose
from neuralkit.web.page import write_page

COMMONEST = 5  # mistakes shown for each exercise
SHORTEST = 45  # words and symbols; shorter right answers are alike by nature
RUN = 4  # how many of them in a row are compared
ALIKE = 0.8  # the share of all their runs that two texts have in common
_FIXED = {*keyword.kwlist, *dir(builtins), "np"}


def write_class_page(
    key: Key, grades: list[Grade], unmatched: dict[str, str], folder: Path
) -> None:
    """Write class.html, and under written/ the reports that it links to."""
    present = [grade for grade in grades if grade.submission.files]
    writers = []
    for name, grade in file_names(present if key.questions else []).items():
        writing = grade.work.answers | {"other-writing": grade.work.other_writing}
        shown = {one: _shown(found, folder, f"{name}/{one}") for one, found in writing.items()}
        writers.append({"row": summary(grade), "answers": shown})
    write_page(
        folder / "class.html",
        "class.html",
        title=translated(key.title),
        key=key,
        translated=translated,
        markdown=_markdown,
        rows=list(map(summary, grades)),
        present=len(present),
        unmatched=unmatched,
        exercises=[_exercise(name, key, present) for name in key.points],
        writers=writers,
        pairs=similar_pairs(key, present),
    )


def _markdown(text: str) -> str:
    """Return the text set as Markdown, or as typed where w*x*y or a faulty formula would suffer."""
    with suppress(ValueError):
        if not re.search(r"[\w)\]]\*+[\w(]", re.sub(r"`[^`]+`", "", text)):
            return prose.paragraph(text)
    return prose.laid_out(text)


def _shown(writing: list[str | File], folder: Path, stem: str) -> list[dict[str, str]]:
    """Return each text, or each file's name with the address of a copy if it was kept."""
    shown = []
    for number, one in enumerate(writing, 1):
        shown.append({"text": writable(one)} if isinstance(one, str) else {"name": one.name})
        if isinstance(one, File) and one.data:
            path = f"written/{stem}-{number}{one.suffix}"
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(one.data)
            shown[-1]["address"] = quote(path, errors="surrogateescape")
    return shown


def _exercise(name: str, key: Key, grades: list[Grade]) -> dict[str, Any]:
    scores = [grade.work.scores[name] for grade in grades]
    made = defaultdict[str, list[str]](list)
    for grade, marked in zip(grades, scores, strict=True):
        reasons = {one.mistake for one in marked.failures if one.mistake} or {
            # Without the place, so that the same error in two files is one mistake.
            f"{one.check.name}: " * (not marked.problem and one.check.name != name)
            + re.sub(r"^.* \d+: ", "", one.fault or "")
            for one in marked.failures[:1]
        }
        for reason in sorted(reasons):
            made[writable(reason)].append(grade.submission.student)
    return {
        "name": name,
        "worth": key.points[name],
        "passed": sum(score.passed for score in scores),
        "mean": sum(key.earned(name, score) for score in scores) / max(len(scores), 1),
        "mistakes": sorted(made.items(), key=lambda item: -len(item[1]))[:COMMONEST],
    }


@dataclass(frozen=True)
class Sample:
    """A function, a file's functions together, or a written answer."""

    author: str
    text: str
    runs: frozenset[tuple[str, ...]]


@dataclass
class Pair:
    """A student's work, and what it is most like."""

    subject: str
    first: Sample
    second: Sample
    share: float
    others: list[str] = field(default_factory=list)  # whose work matches just as the first does


def similar_pairs(key: Key, grades: list[Grade]) -> list[Pair]:
    """Return, for each exercise and question, each student's closest match if it is close."""
    pairs = []
    for name in key.points:
        task = key.any_task(name)
        if all(check.arguments is None for check in task.checks):
            continue  # each student has answers of their own, and no function to compare
        samples = []
        for grade in grades:
            for version in grade.work.versions.get(name, [])[:1]:
                samples += _code_samples(grade.submission.student, version.own, task)
        if samples:
            pairs += _closest(name, samples, list(_references(task)))
    for question in key.questions:
        written = [
            Sample(grade.submission.student, answer, _runs(words))
            for grade in grades
            for answer in grade.work.answers[question.name]
            if isinstance(answer, str) and len(words := answer.casefold().split()) >= SHORTEST
        ]
        pairs += _closest(question.name, written, [])
    return pairs


def _code_samples(author: str, code: list[Statement], task: Task) -> list[Sample]:
    functions: dict[str, tuple[str, list[str]]] = {}
    for statement in code:
        match statement.nodes:
            case [ast.FunctionDef() | ast.ClassDef() as node] if not statement.is_given(task):
                body = node.body[1:] if ast.get_docstring(node) else node.body
                symbols = _symbols("\n".join(map(ast.unparse, body)))
                functions[node.name] = statement.text.strip(), symbols
    units = list(functions.values())
    if len(units) > 1:
        together = [symbol for _, symbols in units for symbol in symbols]
        units.insert(0, ("\n\n".join(shown for shown, _ in units), together))
    return [Sample(author, text, _runs(s)) for text, s in units if len(s) >= SHORTEST]


def _symbols(code: str) -> list[str]:
    """Return the words and symbols of the code, with the names that its author chose made alike."""
    found = re.findall(r"\.\w+|\w+|\S", code)
    return ["x" if one.isidentifier() and one not in _FIXED else one for one in found]


def _runs(symbols: list[str]) -> frozenset[tuple[str, ...]]:
    return frozenset(zip(*(symbols[start:] for start in range(RUN)), strict=False))


def _references(task: Task) -> Iterator[Sample]:
    texts = {}
    if task.name in bundled_masters():
        texts["the bundled solution"] = bundled_master(task.name).solution()
    for package in sorted({".".join(it.split(".")[:2]) for it in qualified_names(task.library)}):
        spec = importlib.util.find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or []:
            for path in sorted(Path(folder).glob("*.py")):
                texts[f"the library, {package}.{path.stem}"] = path.read_text("utf-8")
    for author, text in texts.items():
        code = [Statement(0, piece, True, 0) for piece in text.split("\n\n\n")]  # ours is tidy
        yield from _code_samples(author, code, task)


def _closest(subject: str, samples: list[Sample], references: list[Sample]) -> list[Pair]:
    """Compare each sample with the references and the earlier ones, so that a pair is told once."""
    best: dict[str, Pair] = {}
    for place, sample in enumerate(samples):
        for other in [*references, *samples[:place]]:
            closest = best[sample.author].share if sample.author in best else 0
            if closest == 1:
                break
            common = len(sample.runs & other.runs)
            share = common / (len(sample.runs) + len(other.runs) - common)
            if other.author != sample.author and share >= ALIKE and share > closest:
                best[sample.author] = Pair(subject, sample, other, share)
    pairs: dict[object, Pair] = {}
    for pair in best.values():
        if (shown := pairs.setdefault((pair.first.runs, pair.second), pair)) is not pair:
            shown.others.append(pair.first.author)
    return list(pairs.values())
