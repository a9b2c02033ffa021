"""The `neuralkit` command. This package handles arguments only.

Each command imports what it needs when it runs, so that `--help` never waits for NumPy.
"""

import gc
import io
import os
import sys

import click

from neuralkit import __version__
from neuralkit.cli import instructor, lab, lessons, publishing, route, student, table_map, trophic
from neuralkit.cli.options import LANG
from neuralkit.cli.output import asked_language, problem, translated, warn
from neuralkit.language import N_, _, chosen_language, speaking

COMMANDS = [
    lessons.lessons,
    lessons.lesson,
    lessons.progress,
    lessons.glossary,
    lab.lab,
    trophic.trophic,
    table_map.table_map,
    route.route,
    student.init,
    student.check,
    student.watch,
    student.run,
    student.hint,
    student.solution,
    student.reset,
    student.drill,
    instructor.assign,
    instructor.grade,
    instructor.term,
    publishing.own_course,
    publishing.site,
]

WELCOME = N_("""\
neuralkit: classic neural networks that you can read, run and watch.

  New here?             neuralkit lesson 1
  The whole course      neuralkit lessons
  Where you are         neuralkit progress
  Exercises             neuralkit init my-work
  Play with a map       neuralkit lab
  The fish case study   neuralkit trophic
  Your own table        neuralkit map table.csv

Every command: neuralkit --help""")


class _InOrder(click.Group):
    """Lists its commands in the order given, and not by the alphabet."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=COMMANDS,
    help=N_("Learn classic neural networks, and use them on your own tables."),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(
    __version__, message="neuralkit %(version)s", help=N_("Print the version and exit.")
)
@LANG
@click.pass_context
def app(context: click.Context, lang: str | None) -> None:
    if context.invoked_subcommand is None:
        with speaking(chosen_language(lang)):
            print(_(WELCOME))
    elif lang:
        os.environ["NEURALKIT_LANG"] = chosen_language(lang)


def main() -> None:
    """Run a command. Bad input ends in one plain message and exit status 2."""
    # The matrix products here are small: more threads only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # by default, a twentieth of a short command goes to sweeping
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    language = asked_language(sys.argv)
    with speaking(language):
        command = translated(app)
    try:
        status = command(prog_name="neuralkit", standalone_mode=False)
    except (ValueError, OSError, click.UsageError) as error:
        with speaking(getattr(error, "language", language)):
            warn(_("Error: {problem}").format(problem=problem(error)))
        status = 2
    except click.Abort:  # Ctrl-C
        status = 130
    sys.exit(status or 0)
