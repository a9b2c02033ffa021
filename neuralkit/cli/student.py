"""A student's commands: init, check, watch, run, hint, solution, reset and drill."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neuralkit.cli import options
from neuralkit.cli.lessons import in_course
from neuralkit.cli.options import COURSE, JSON, flag, option, together
from neuralkit.cli.output import print_json
from neuralkit.language import N_, _, speaking

if TYPE_CHECKING:
    from neuralkit.course.exercises.tutor import Tutor

LANG = option("--lang", "CODE", N_("Such as en or pt. The workspace remembers it."))
FOLDER = N_("The workspace, if you are not inside it.")
WORKSPACE = together(option("--dir folder", "DIR", FOLDER, type=Path, default="."), LANG)
EXERCISE = click.argument(
    "exercise", required=False, help=N_("Its name or file. Default: the one you are on.")
)


@contextmanager
def _tutor(folder: Path, lang: str | None) -> Iterator["Tutor"]:
    from neuralkit.course.exercises.tutor import Tutor
    from neuralkit.course.exercises.workspace import Workspace

    space = Workspace.find(folder, lang)
    space.speak(lang)
    with speaking(space.language):
        yield Tutor(space)


@click.command(help=N_("Make a workspace of exercises. Files that are there already are kept."))
@click.argument("folder", metavar="DIR", type=Path, help=N_("Where the exercises go."))
@flag("--notebook", N_("Write a notebook for each lesson, not .py files."))
@COURSE
@LANG
def init(folder: Path, notebook: bool, course: Path | None, lang: str | None) -> None:
    from neuralkit.course.exercises.tutor import Tutor
    from neuralkit.course.exercises.workspace import Workspace

    if folder.exists() and not folder.is_dir():
        raise ValueError(_("{folder} is a file. Name a folder.").format(folder=folder))
    space = Workspace.open(folder)
    if course:
        lang = space.follow(course, lang)
    space.speak(lang)
    with speaking(space.language):
        if not space.files:
            raise ValueError(_("This course has no exercises."))
        if notebook:
            Tutor(space).welcome_to_notebooks(space.fill_notebooks())
        else:
            Tutor(space).welcome(space.fill())


@click.command(help=N_("Check your exercises. Exits 0 if all of them pass, and 1 if not."))
@click.argument(
    "wanted", metavar="[EXERCISE]...", nargs=-1, help=N_("Names, files or lesson numbers.")
)
@WORKSPACE
@JSON
def check(wanted: tuple[str, ...], folder: Path, lang: str | None, as_json: bool) -> None:
    if len(wanted) == 1 and (Path(wanted[0]) / ".neuralkit").is_dir():
        folder, wanted = Path(wanted[0]), ()
    elif wanted and Path(wanted[0]).is_file():
        folder = Path(wanted[0]).parent
    with _tutor(folder, lang) as tutor:
        names = list(dict.fromkeys(name for one in wanted for name in tutor.space.select(one)))
        if as_json:
            print_json(report := tutor.report(names))
        sys.exit(0 if (report["passed"] if as_json else tutor.check(names)) else 1)


@click.command(help=N_("Check each exercise as you save it."))
@WORKSPACE
def watch(folder: Path, lang: str | None) -> None:
    with suppress(KeyboardInterrupt), _tutor(folder, lang) as tutor:
        tutor.watch()


@click.command(
    help=N_("Run a project of yours, and watch it train. Other arguments are passed on to it."),
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
@EXERCISE
@WORKSPACE
@click.pass_context
def run(context: click.Context, exercise: str | None, folder: Path, lang: str | None) -> None:
    with _tutor(folder, lang) as tutor:
        sys.exit(0 if tutor.demonstrate(tutor.one(exercise), context.args) else 1)


@click.command(help=N_("Show a hint, and a stronger one each time you ask again."))
@EXERCISE
@WORKSPACE
def hint(exercise: str | None, folder: Path, lang: str | None) -> None:
    with _tutor(folder, lang) as tutor:
        tutor.hint(tutor.one(exercise))


@click.command(help=N_("Show an exercise solved. Your file is not changed."))
@EXERCISE
@WORKSPACE
def solution(exercise: str | None, folder: Path, lang: str | None) -> None:
    with _tutor(folder, lang) as tutor:
        tutor.solution(tutor.one(exercise))


@click.command(help=N_("Start an exercise again, keeping a backup of your version."))
@click.argument("exercise", help=N_("Its name or file."))
@WORKSPACE
def reset(exercise: str, folder: Path, lang: str | None) -> None:
    with _tutor(folder, lang) as tutor:
        tutor.reset(tutor.one(exercise))


@click.command(help=N_("Practise an exercise by hand, with fresh numbers each time."))
@click.argument(
    "wanted",
    metavar="[EXERCISE]",
    required=False,
    help=N_("An exercise, a lesson or an exam. Default: what you got wrong, or saw longest ago."),
)
@option("--seed", "N", N_("The same number gives the same question."), type=int)
@COURSE
@options.LANG
def drill(wanted: str | None, seed: int | None, course: Path | None, lang: str | None) -> None:
    from neuralkit.course.exercises.tutor import drill_in_terminal

    with in_course(course, lang) as opened:
        drill_in_terminal(opened, wanted, seed)
