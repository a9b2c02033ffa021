"""class.html: how the class did, its written answers, and work that is nearly the same."""

import ast
import builtins
import importlib.util
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import writable
from neuralkit.course.exercises.library_use import qualified_names
from neuralkit.course.exercises.master import bundled_master, bundled_masters
from neuralkit.course.exercises.task import Task
from neuralkit.course.grading.gradebook import file_names, summary
from neuralkit.course.grading.grades import Grade
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import safe_name
from neuralkit.course.grading.statements import as_python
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
    answers: dict[str, list[dict[str, Any]]] = {question.name: [] for question in key.questions}
    for name, grade in file_names(present).items():
        for question in key.questions:
            texts, links = [], {}
            for number, answer in enumerate(grade.work.answers[question.name], 1):
                if isinstance(answer, str):
                    texts.append(writable(answer))
                    continue
                path = (
                    f"written/{name}/{question.name}-{number}{safe_name('x' + answer.suffix)[1:]}"
                )
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(answer.data or b"")
                links[quote(path, errors="surrogateescape")] = answer.name
            answers[question.name].append({"row": summary(grade), "texts": texts, "links": links})
    write_page(
        folder / "class.html",
        "class.html",
        title=translated(key.title),
        key=key,
        translated=translated,
        rows=list(map(summary, grades)),
        present=len(present),
        unmatched=unmatched,
        exercises=[_exercise(name, key, present) for name in key.points],
        answers=answers,
        pairs=similar_pairs(key, present),
    )


def _exercise(name: str, key: Key, grades: list[Grade]) -> dict[str, Any]:
    scores = [grade.scores[name] for grade in grades]
    made = defaultdict[str, list[str]](list)
    for grade, score in zip(grades, scores, strict=True):
        marked = score.mark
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
        "passed": sum(score.mark.passed for score in scores),
        "mean": sum(score.points for score in scores) / max(len(scores), 1),
        "mistakes": sorted(made.items(), key=lambda item: -len(item[1]))[:COMMONEST],
    }


@dataclass(frozen=True)
class Sample:
    """A function, a file's functions together, or a written answer."""

    author: str
    text: str
    runs: frozenset[tuple[str, ...]]
    is_student: bool = True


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
        task = next(iter(key.tasks[name].values()))
        if all(check.arguments is None for check in task.checks):
            continue  # each student has answers of their own, and no function to compare
        samples = []
        for grade in grades:
            for version in grade.work.versions.get(name, [])[:1]:
                code = version.code
                texts = [code] if isinstance(code, str) else [text for _, text in code]
                samples += _code_samples(grade.submission.student, texts, version.task)
        if samples:
            pairs += _closest(name, [*_references(task), *samples])
    for question in key.questions:
        written = [
            Sample(grade.submission.student, answer, _runs(words))
            for grade in grades
            for answer in grade.work.answers[question.name]
            if isinstance(answer, str) and len(words := answer.casefold().split()) >= SHORTEST
        ]
        pairs += _closest(question.name, written)
    return pairs


def _code_samples(author: str, texts: list[str], task: Task, student: bool = True) -> list[Sample]:
    functions: dict[str, tuple[str, list[str]]] = {}
    for code, tree in map(as_python, texts):
        for node in tree.body if tree else []:
            shown = "\n".join(code.split("\n")[node.lineno - 1 : node.end_lineno])
            given = any(f"{shown}\n" in starter for starter in task.starter.values())
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not given:
                body = node.body[1:] if ast.get_docstring(node) else node.body
                functions[node.name] = shown, _symbols("\n".join(map(ast.unparse, body)))
    units = list(functions.values())
    if len(units) > 1:
        together = [symbol for _, symbols in units for symbol in symbols]
        units.insert(0, ("\n\n".join(shown for shown, _ in units), together))
    return [Sample(author, text, _runs(s), student) for text, s in units if len(s) >= SHORTEST]


def _symbols(code: str) -> list[str]:
    """Return the words and symbols of the code, with the names that its author chose made alike."""
    found = re.findall(r"\.\w+|\w+|\S", code)
    return ["x" if one.isidentifier() and one not in _FIXED else one for one in found]


def _runs(symbols: list[str]) -> frozenset[tuple[str, ...]]:
    return frozenset(zip(*(symbols[start:] for start in range(RUN)), strict=False))


def _references(task: Task) -> Iterator[Sample]:
    if task.name in bundled_masters():
        solution = bundled_master(task.name).solution()
        yield from _code_samples("the bundled solution", [solution], task, student=False)
    for package in sorted(
        {".".join(home.split(".")[:2]) for home in qualified_names(task.library)}
    ):
        spec = importlib.util.find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or []:
            for path in sorted(Path(folder).glob("*.py")):
                author = f"the library, {package}.{path.stem}"
                yield from _code_samples(author, [path.read_text("utf-8")], task, student=False)


def _closest(subject: str, samples: list[Sample]) -> list[Pair]:
    """Compare each sample with the earlier ones, so that a pair is told once."""
    counts = Counter(run for sample in samples for run in sample.runs)
    holders = defaultdict[tuple[str, ...], set[int]](set)
    best: dict[str, Pair] = {}
    for place, sample in enumerate(samples):
        # Two texts this alike must share one of the rarest runs of each: no others are compared.
        rarest = sorted(sample.runs, key=lambda run: (counts[run], run))
        rarest = rarest[: len(rarest) - int(ALIKE * len(rarest)) + 1]
        earlier = set[int]().union(*(holders[run] for run in rarest)) if sample.is_student else ()
        for other in (samples[n] for n in sorted(earlier)):
            closest = best[sample.author].share if sample.author in best else 0
            if closest == 1:
                break
            share = len(sample.runs & other.runs) / len(sample.runs | other.runs)
            if other.author != sample.author and share >= ALIKE and share > closest:
                best[sample.author] = Pair(subject, sample, other, share)
        for run in rarest:
            holders[run].add(place)
    pairs: dict[object, Pair] = {}
    for pair in best.values():
        if (shown := pairs.setdefault((pair.first.runs, pair.second), pair)) is not pair:
            shown.others.append(pair.first.author)
    return list(pairs.values())
