"""One message for all that a table leaves in doubt, which ends with a command that runs."""

import os
import shlex
import subprocess
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from neuralkit.io import TableError
from neuralkit.language import _

Result = TypeVar("Result")

REPEATABLE = ("missing", "low", "ignore")  # options to which an answer is added
MOST_DOUBTS = 12  # each takes another reading of the table


def settled(
    attempt: Callable[..., Result],
    options: dict[str, Any],
    check: Callable[..., object] | None = None,
) -> Result:
    """Return `attempt(**options)` or, if it meets a doubt, raise one error with all of them.

    Each doubt's likeliest answer is tried, to reach those behind it. `check` is the part of the
    attempt in which doubts arise, if the rest is slow.
    """
    try:
        return attempt(**options)
    except TableError as error:
        doubts = [error]
    answers: dict[str, Any] = {}
    while any(doubts[-1].choices.values()) and len(doubts) <= MOST_DOUBTS:
        for name, (answer, *_others) in doubts[-1].choices.items():
            earlier = (options | answers).get(name) or []
            answers[name] = [*earlier, answer] if name in REPEATABLE else answer
            if name == "exclude" and earlier:  # a list with commas
                answers[name] = f"{earlier},{answer}"
        try:
            (check or attempt)(**options | answers)
        except TableError as error:
            doubts.append(error)
        else:
            ending = _("With the likeliest answers, the command is:") + f"\n{_command(answers)}"
            raise TableError("\n".join([*map(str, doubts), ending]))
    raise TableError("\n".join(dict.fromkeys(map(str, doubts))))


def _command(answers: dict[str, Any]) -> str:
    """Return the command that is running, with these options added."""
    context = click.get_current_context()
    words = ["neuralkit", str(context.command.name)]
    for parameter in context.command.params:
        name, spelling = str(parameter.name), parameter.opts[0]
        if name in answers or context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            value = answers.get(name, context.params[name])
            for each in value if isinstance(value, list | tuple) else [value]:
                if isinstance(each, bool):
                    words += [spelling] if each else parameter.secondary_opts
                else:
                    words += [spelling] * isinstance(parameter, click.Option) + [str(each)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
