"""The options that a run was given: those that were typed, and those in a set-up file."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource


def typed_options(context: click.Context, values: dict[str, Any]) -> dict[str, Any]:
    """Return those of a command's values that were typed, and not left at their defaults."""
    source = context.get_parameter_source
    return {name: values[name] for name in values if source(name) is ParameterSource.COMMANDLINE}


def saved_options(
    context: click.Context, path: Path, names: Collection[str], paths: Collection[str]
) -> dict[str, Any]:
    """Return the options in a set-up file, as the command would get them if they were typed."""
    from neuralkit.io.setup import read_setup

    known = {str(each.name): each for each in context.command.params if each.name in names}
    options = read_setup(path, known, paths)
    for name, words in options.items():
        if isinstance(words, list):
            is_list = known[name].multiple or known[name].nargs < 0
            value = known[name].type_cast_value(context, words if is_list else ",".join(words))
            tidy, value = known[name].callback, list(value) if is_list else value
            options[name] = tidy(context, known[name], value) if tidy else value
    return options
