"""The plan of a table's columns: what each is for, as a line that its owner can edit."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from neuralkit.io import Table
from neuralkit.io.setup import toml_line
from neuralkit.language import _
from neuralkit.mapping.kinds import answer_key, find_taxa, rating_order
from neuralkit.mapping.variables import MOST_LEVELS, levels_of
from neuralkit.matrix import check_number

LEARNED = "measurement", "ordered answer", "category"
SET_ASIDE = {"label": "label", "place": "place", "left out": "excluded"}  # and the reasons shown
TREATMENTS = "automatic", "plain", "log", "hellinger", "as is"


@dataclass(frozen=True)
class Column:
    """A column's role and, if the map learns from it, its treatment, order and weight."""

    role: str
    treatment: str = "automatic"
    order: Sequence[str] = ()  # the answers, lowest first
    weight: float = 1

    def line(self) -> dict[str, Any]:
        """Return what differs from the defaults."""
        defaults = vars(Column(""))
        return {key: value for key, value in vars(self).items() if value != defaults[key]}


Plan: TypeAlias = Mapping[str, Column]


def completed(table: Table, names: Sequence[str], plan: Plan, may_be_taxa: bool) -> Plan:
    """Return a line for each of the columns that are learned: the plan's own, or else a guess."""
    lines = {name: plan[name] for name in names if name in plan and plan[name].role in LEARNED}
    words = {name: levels_of(table, name) for name in names if not table.is_numeric(name)}
    orders = {name: order for name in words if (order := rating_order(words[name]))}
    free = [name for name in names if name not in lines and name not in table.literal]
    taxa = set(find_taxa(table, free) if may_be_taxa else [])
    for name in names:
        role = "ordered answer" if name in orders else "category" if words.get(name) else LEARNED[0]
        line = lines.get(name, Column(role, "hellinger" if name in taxa else "automatic"))
        if line.role == "measurement" and name in table.literal:
            line = replace(line, treatment="as is")
        if line.role == "ordered answer" and name in words and not line.order:
            if name not in orders:
                problem = _(
                    "Add this to the line of {name!r}, and sort it from low to high: {line}"
                )
                raise ValueError(problem.format(name=name, line=toml_line("order", words[name])))
            line = replace(line, order=orders[name])
        if line.role == "category" and not (words.get(name) or levels_of(table, name)):
            problem = _(
                "{name!r} cannot be a category, which needs 2 to {most} values that repeat."
            )
            raise ValueError(problem.format(name=name, most=MOST_LEVELS))
        lines[name] = line
    if sum(line.treatment == "hellinger" for line in lines.values()) == 1:
        raise ValueError(_('"hellinger" gives shares of a row, so it needs several columns.'))
    return lines


def read_plan(lines: Mapping[str, Any]) -> Plan:
    """Return the plan in a set-up's `[columns]`. A line may be a bare role."""
    plan = {}
    for name, line in lines.items():
        try:
            plan[name] = _column(line if isinstance(line, dict) else {"role": line})
        except ValueError as error:
            problem = _("In the plan, column {name!r}: {problem}")
            if not isinstance(line, dict):
                problem += " " + _("Options, such as clusters = 4, go above [columns].")
            raise ValueError(problem.format(name=name, problem=error)) from None
    return plan


def _column(line: dict[str, Any]) -> Column:
    for key in line:
        _one_of(key, list(vars(Column(""))))
    role = _one_of(line.get("role", ""), [*LEARNED, *SET_ASIDE])
    treatment = _one_of(line.get("treatment", "automatic"), TREATMENTS)
    order = line.get("order", [])
    if not isinstance(order, list) or len({answer_key(str(word)) for word in order}) < len(order):
        raise ValueError(_('the order must list each answer once, as in ["low", "high"].'))
    weight = check_number("weight", line.get("weight", 1), 0.001, 1000)
    # What belonged to a line's earlier role is ignored, so that changing one word is enough.
    return Column(
        role,
        treatment if role == "measurement" else "automatic",
        [str(word) for word in order] if role == "ordered answer" else (),
        weight if role in LEARNED else 1,
    )


def _one_of(word: object, known: Sequence[str]) -> str:
    if (typed := str(word).strip().lower().replace("_", " ").replace("-", " ")) in known:
        return typed
    choices = ", ".join(f'"{each}"' for each in difflib.get_close_matches(typed, known) or known)
    raise ValueError(_("{word!r} is not known. Try {choices}.").format(word=word, choices=choices))
