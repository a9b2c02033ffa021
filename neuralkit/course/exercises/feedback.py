"""A mark put into words: the input, the expected and the actual value, and the likely cause."""

import sys
import textwrap
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.marks import CARRIED, WRONG, Mark, Verdict, same
from neuralkit.course.exercises.task import BLANK, FAILED, compiled, decode, shape
from neuralkit.language import N_, _
from neuralkit.text import printable

WIDTH = 76
IN_PAGE = sys.platform == "emscripten"  # which may be as narrow as a phone, and wraps prose itself
MAX_LINES = 12  # of any one value
UP_TO = {
    "order": N_("Any order would do."),
    "renaming": N_("Any numbering would do."),
    "sign": N_("Either sign would do."),
    "mirror": N_("A mirror image would do."),
}


def show(value: Any) -> str:
    """Return a value as a student would type it, with a table's rows one under another."""
    if isinstance(value, np.ndarray):
        width = max((len(_number(x)) for x in value.flat[:200]), default=0) * (value.ndim > 1)
        text = np.array2string(
            value,
            WIDTH - 14,
            separator=", ",
            threshold=200,
            formatter={"float_kind": lambda number: _number(number).rjust(width)},
        )
    elif isinstance(value, list | tuple):
        items = [show(item) for item in value[:200]]
        text = textwrap.fill(", ".join(items), WIDTH - 16, subsequent_indent=" ")
        if "\n" in "".join([text, *items]) and any(item[0] in "[(" for item in items):
            text = ",\n".join(items).replace("\n", "\n ")
        text = f"[{text}]" if isinstance(value, list) else f"({text})"
    else:
        text = _number(value) if isinstance(value, float) else repr(value)[:200]
    lines = text.split("\n")
    return "\n".join(lines if len(lines) <= MAX_LINES else [*lines[:MAX_LINES], " ..."])


def _number(value: float | np.floating[Any]) -> str:
    return f"{value + 0.0:.8g}"  # adding 0 turns -0 into 0


def paragraph(text: str, indent: str = "  ") -> list[str]:
    """Return the text as indented lines that fit a narrow terminal."""
    width = sys.maxsize if IN_PAGE else WIDTH
    return textwrap.wrap(writable(text), width, initial_indent=indent, subsequent_indent=indent)


def writable(text: str) -> str:
    """Return the text with control codes, and half characters of garbled names, spelled out."""
    return printable(text).encode(errors="backslashreplace").decode()


def _labelled(label: str, text: str) -> list[str]:
    return (f"  {label:<10}" + text.replace("\n", "\n" + " " * 12)).split("\n")


def _call(verdict: Verdict) -> str:
    name, arguments = verdict.check.name, list(map(show, decode(verdict.check.arguments)))
    one_line = f"{name}({', '.join(arguments)})"
    if not arguments or (len(one_line) <= WIDTH - 12 and "\n" not in one_line):
        return one_line
    return f"{name}(\n" + textwrap.indent(",\n".join(arguments), "  ") + ")"


def _beside(left: str, right: str) -> str | None:
    """Return two blocks of text side by side, if they fit."""
    width = max(map(len, left.split("\n"))) + 3
    pairs = zip_longest(left.split("\n"), right.split("\n"), fillvalue="")
    lines = [(first.ljust(width) + second).rstrip() for first, second in pairs]
    return "\n".join(lines) if max(map(len, lines)) <= WIDTH - 14 else None


def _values(verdict: Verdict) -> list[str]:
    label = _("such as") if verdict.check.judge else _("expected")
    expected = show(decode(verdict.check.expected))
    if verdict.value == FAILED:
        return _labelled(label, expected)
    yours, actual = _("yours"), show(decode(verdict.value))
    both = _beside(expected, f"{yours}  " + actual.replace("\n", "\n  " + " " * len(yours)))
    if both and "\n" in expected and not IN_PAGE:
        return _labelled(label, both)
    return _labelled(label, expected) + _labelled(yours, actual)


def _nudge(verdict: Verdict) -> str | None:
    """Return where a wrong answer differs, without saying what is right."""
    check = verdict.check
    actual, expected = decode(verdict.value), decode(check.expected)
    if check.judge or check.up_to or shape(actual) is None or shape(actual) != shape(expected):
        return None
    actual, expected = np.array(actual, dtype=float), np.array(expected, dtype=float)
    if same(-actual, expected, check.tolerance):
        return _("The size is right. Look at the sign.")
    if np.allclose(actual, expected, rtol=0.02, atol=0):
        return _("That is close. Check the last steps, and keep more decimals on the way.")
    wrong = np.argwhere(~np.isclose(actual, expected, rtol=1e-9, atol=check.tolerance))
    if not wrong.size:
        return None
    told = _("Wrong numbers: {count} of {total}. Start with {place}, counting from 0.")
    place = check.name + "".join(f"[{index}]" for index in wrong[0])
    return told.format(count=len(wrong), total=expected.size, place=place)


def credit_of(verdict: Verdict) -> str:
    """Return what a wrong answer still earns, and why, or nothing."""
    entries = verdict.entries
    if not entries or not verdict.credit:
        return ""
    if WRONG not in entries:
        return _("It follows rightly from your earlier numbers, so it counts.")
    told = _("{count} of its {total} numbers count.")
    if CARRIED in entries:
        told = _("{count} of its {total} numbers are right, or follow from your earlier ones.")
    return told.format(count=len(entries) - entries.count(WRONG), total=len(entries))


def _failure(verdict: Verdict, fault: str, answers: bool) -> list[str]:
    check = verdict.check
    if check.arguments is not None:
        lines = _labelled(_("call"), _call(verdict))
    elif verdict.value in (BLANK, FAILED) or check.form_only:
        return paragraph(f"{check.name}: {fault}")
    else:
        lines = _labelled(_("answer"), check.name)
    if answers or check.arguments is not None:
        lines += _values(verdict)
    else:
        lines += _labelled(_("yours"), show(decode(verdict.value)))
        fault = _nudge(verdict) or fault
    if check.up_to:
        lines += paragraph(_(UP_TO[check.up_to]))
    if verdict.value == FAILED or not verdict.mistake:  # an error says where it happened
        lines += paragraph(fault) * (verdict.credit < 1)
    if CARRIED in verdict.entries and not answers:
        lines += paragraph(_("An earlier answer has a slip, which carries on into this one."))
    lines += paragraph(credit_of(verdict)) * answers
    cause = verdict.mistake and _("Likely cause: {cause}").format(cause=verdict.mistake)
    return lines + paragraph(cause or "")


def _milestones(marked: Mark, most: int) -> list[str]:
    """Return a project's milestones, with the reason under the first few that fail."""
    lines = []
    for place, milestone in enumerate(marked.task.milestones):
        failures = [one for one in marked.failures if one.check.milestone == place]
        told = bool(failures) and most > 0
        box = "[>]" if told else "[ ]" if failures else "[x]"
        lines.append(f"  {box} {place + 1}. {translated(milestone['title'])}")
        if told:
            most -= 1
            first = failures[0]
            call = first.call and _("The call was {call}").format(call=first.call)
            for sentence in filter(None, dict.fromkeys([first.fault, first.mistake, call])):
                lines += paragraph(sentence, " " * 9)
    return lines


def explain(marked: Mark, most: int = sys.maxsize, *, answers: bool = False) -> list[str]:
    """Return the reasons for what a mark lost, for at most this many checks.

    What a call should return is always shown. The right value of an answer needs `answers`.
    """
    remark = marked.remark if marked.failures else None
    lines = paragraph(remark or "")
    if marked.problem:
        return lines + paragraph(marked.problem)
    if marked.task.milestones:
        return lines + _milestones(marked, most)
    # A failure that has a name teaches most, and one that is blank or only carried on least.
    failures = sorted(
        marked.failures,
        key=lambda one: (not one.mistake, one.value == BLANK, one.credit == 1, one.check.hidden),
    )
    first_of_each: dict[tuple[str, str], Verdict] = {}
    for one in failures:
        first_of_each.setdefault((one.check.name, str(one.mistake or one.fault)), one)
    shown = list(first_of_each.values())
    if any(one.check.arguments is None and one.value != BLANK for one in shown):
        given = [f"{name} = {show(decode(value))}" for name, value in marked.task.given.items()]
        # Longer ones are better read in the file.
        if 0 < len(given) <= 4 and all(len(one) <= WIDTH - 12 and "\n" not in one for one in given):
            lines += _labelled(_("given"), "\n".join(given))
    for one in shown[:most]:
        gap = [""] if len(lines) > 1 and one.value != BLANK else []
        lines += gap + _failure(one, one.fault or "", answers)
    return lines


def advice(marked: Mark) -> list[str]:
    """Return what a student who checks is told: one failure, or else what is left to fill in."""
    if marked.passed and marked.task.form_only:
        caution = _("Only grading will tell whether the answers are right.")
        return paragraph(marked.remark or "") + paragraph(caution)
    lines = explain(marked, most=5 if marked.task.form_only else 1)
    for one in marked.verdicts:
        if marked.passed and one.check.reveal:
            lines += ["", *chain(*map(paragraph, compiled(one.check.reveal)(decode(one.value))))]
    return lines


def headline(marked: Mark, file: str) -> str:
    """Return the verdict on a file, in one line."""
    if marked.task.milestones and not marked.passed and not marked.problem:
        told = _("NOT YET  {file}: at milestone {number} of {total}")
        total = len(marked.task.milestones)
        return told.format(file=file, number=marked.milestone + 1, total=total)
    if not marked.passed:
        told = _("FAIL  {file}: {passes} of {checks} checks")
        if any(one.credit for one in marked.failures):
            told += " " + _("(but {share:.0%} of the points)")
        counts = {"passes": marked.passes, "checks": len(marked.verdicts)}
        return told.format(file=file, share=marked.share, **counts)
    told = _("FILLED IN  {file}") if marked.task.form_only else _("PASS  {file}")
    return told.format(file=file)
