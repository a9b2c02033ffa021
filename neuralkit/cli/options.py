"""The kinds of option that the commands take, and the options that several of them share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

from neuralkit.language import N_

Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]


def option(names: str, metavar: str, text: str, **settings: Any) -> Decorator:
    """Declare an option that takes a value. `names` are its spellings, with spaces between."""
    return click.option(*names.split(), metavar=metavar, help=text, show_default=True, **settings)


def flag(names: str, text: str) -> Decorator:
    return click.option(*names.split(), is_flag=True, help=text)


def repeated(names: str, metavar: str, text: str, **settings: Any) -> Decorator:
    """Declare an option that may be given many times. The command gets a list, or None."""

    def listed(context: click.Context, parameter: click.Parameter, values: Any) -> Any:
        return list(values) or None

    return option(names, metavar, text, multiple=True, callback=listed, **settings)


def comma_list(names: str, text: str) -> Decorator:
    """Declare a list such as a,b,c that may be given in parts. The command gets it whole."""

    def joined(context: click.Context, parameter: click.Parameter, parts: Any) -> str | None:
        return ",".join(parts) if parts else None

    return option(names, "LIST", text, multiple=True, callback=joined)


def together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for each in reversed(options):
            command = each(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


class _RowOrNone(click.types.IntParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if value.lower() == "none":
            return 0
        if not value.isdecimal():
            self.fail("Give a row's number, or none.", param, ctx)
        return int(value)


SEEDS = click.IntRange(min=0)

LANG = option("--lang", "CODE", N_("Such as en or pt. Default: your locale's."))
COURSE = option("--course", "DIR", N_("An instructor's folder with a course.toml."), type=Path)
SEED = option("--seed", "N", "The same seed gives the same result.", type=SEEDS, default=0)
JSON = flag("--json as_json", N_("Print the result as JSON and nothing else."))
OUT = together(
    option("--out", "DIR", "Folder for the results.", type=Path),
    flag("--overwrite", "Replace earlier results in --out."),
)
ANALYSIS = together(LANG, SEED, OUT, JSON)  # the last options of trophic, map and route

# What a table may leave in doubt. Each goes unchanged to `neuralkit.io.read_table`.
SHEET = option("--sheet", "NAME", N_("The workbook's sheet to read."))
READING = together(
    option("--header", "ROW", N_("The row of column names, or none."), type=_RowOrNone()),
    option("--sep", "CHAR", N_("What separates cells: a character, tab or space.")),
    option("--decimal", "MARK", N_("The decimal mark: point or comma.")),
    option("--encoding", "NAME", N_("The file's encoding, such as cp1250.")),
    repeated("--missing", "VALUE", N_("A word or number that means not known. May be repeated.")),
    option(
        "--totals",
        "WHAT",
        N_("For rows that look like totals but are not called so: skip or keep."),
    ),
)
