"""What the commands print: their work, their help and their errors, in the reader's language."""

import errno
import json
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from typing import TYPE_CHECKING, Any

import click

from neuralkit.language import N_, _, chosen_language, current_language, usual_language
from neuralkit.text import printable

if TYPE_CHECKING:
    from neuralkit.core import Trace


_FILE_PROBLEMS = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EEXIST: N_("File exists"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.ENOSPC: N_("No space left on device"),
}


def say(text: str) -> None:
    """Print, dropping the accents if the stream has none."""
    text = printable(text)
    try:
        text.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    print(text)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(result: object, notes: Iterable[str] = ()) -> None:
    """Print the result alone on standard output, and any notes on standard error."""
    for note in notes:
        warn(note)
    print(json.dumps(result))


def run_steps(steps: "Trace") -> None:
    """Run the steps, and show them if someone is watching."""
    if sys.stderr.isatty():
        from neuralkit.terminal import make_console, watch

        watch(steps, console=make_console(stderr=True), pace=0.25, reraise=True)
    else:
        steps.drain()


@contextmanager
def stages(shown: bool) -> Iterator[Callable[[str], None]]:
    """Yield a function that says which stage of a long job begins. "" only ends the last one."""
    with ExitStack() as current:

        def begin(label: str) -> None:
            current.close()
            if shown and label:
                from neuralkit.terminal import progress

                current.enter_context(progress(label))

        yield begin


def draw_to_files() -> None:
    """Choose the backend of matplotlib with which no window opens and waits."""
    os.environ["MPLBACKEND"] = "agg"


def asked_language(arguments: list[str]) -> str:
    """Return the language of a command line, even of one that does not parse."""
    if option := re.search(r"(?:^| )--lang[ =](\S+)", " ".join(arguments)):
        with suppress(ValueError):  # the command itself will say so
            return chosen_language(option[1])
    return usual_language()


def translated(original: Any) -> Any:
    """Return a copy of a command or an option with all its help, and its parts', translated."""
    twin = copy(original)
    twin.help = original.help and _(original.help)
    if isinstance(original, click.Command):
        twin.params = [translated(parameter) for parameter in original.params]
    if isinstance(original, click.Group):
        twin.commands = {name: translated(each) for name, each in original.commands.items()}
    return twin


def problem(error: Exception) -> str:
    """Return what went wrong, in a sentence or two."""
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "neuralkit"
        told = error.format_message() if current_language.get() == "en" else _gist(error)
        return told + "\n" + _("Try '{command} --help' for help.").format(command=command)
    if isinstance(error, OSError) and error.filename:
        reason = _(_FILE_PROBLEMS.get(error.errno or 0, str(error.strerror)))
        return f"{error.filename}: {reason}."
    return str(error)


def _gist(error: click.UsageError) -> str:
    """Return a stand-in for the parser's own words, which are English."""
    match error:
        case click.MissingParameter(param=click.Parameter() as parameter):
            return _("{name} is missing.").format(name=parameter.get_error_hint(error.ctx))
        case click.BadParameter(param=click.Parameter() as parameter):
            name = parameter.get_error_hint(error.ctx)
            return _("{name} cannot take that value.").format(name=name)
        case click.BadOptionUsage():
            return _("{name} cannot take that value.").format(name=error.option_name)
        case click.NoSuchOption():
            return _("There is no option {name}.").format(name=error.option_name)
    return _("That is not a command that neuralkit can follow.")
