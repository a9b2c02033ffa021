"""`neuralkit lessons`, `progress`, `lesson` and `glossary`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neuralkit.cli.options import COURSE, LANG, flag, option, repeated
from neuralkit.cli.output import draw_to_files, say
from neuralkit.language import N_, _, chosen_language, current_language, speaking

if TYPE_CHECKING:
    from neuralkit.course.lessons import Course


@contextmanager
def in_course(folder: Path | None, lang: str | None) -> Iterator["Course"]:
    """Yield a course, and speak its language unless another was asked for."""
    from neuralkit.course.lessons import load_course

    with speaking(chosen_language(lang)):
        course = load_course(folder)
    with speaking(chosen_language(lang or course.language)):
        yield course


@click.command(help=N_("List the course, with your progress."))
@LANG
@COURSE
@flag("--core", N_("Leave out the side trips."))
def lessons(lang: str | None, course: Path | None, core: bool) -> None:
    from neuralkit.course.lessons.progress import listing

    with in_course(course, lang) as opened:
        say(listing(opened, core_only=core))


@click.command(help=N_("Say what you have done, and what to do next."))
@option("--open source", "FILE", N_("Take in a backup, such as the website's."), type=Path)
@option("--save", "FILE", N_("Write a backup, which the website also opens."), type=Path)
@LANG
@COURSE
def progress(source: Path | None, save: Path | None, lang: str | None, course: Path | None) -> None:
    from neuralkit.course.exercises.workspace import Workspace
    from neuralkit.course.overview import overview
    from neuralkit.site.backup import open_backup, save_backup

    with in_course(course, lang) as opened:
        space = Workspace.open(Path(_("my-work")))
        with suppress(ValueError):
            space = space if (around := Workspace.find(Path())).handout else around
        if opened.folder and not space.course:
            space.follow(opened.folder, lang)
        if save and save.exists():
            raise ValueError(_("{path} is there already. Name another file.").format(path=save))
        if source:
            open_backup(source, opened, space)
        if save:
            save_backup(save, opened, space)
            say(_("Saved {path}").format(path=save))
        say(overview(opened, space))


@click.command(help=N_("Take a lesson, step by step."))
@click.argument("name", metavar="NAME_OR_NUMBER", help=N_("A number, or a word of the title."))
@LANG
@COURSE
@option("--step", "N", N_("Open at a step: its number, or words of its heading."))
@repeated("--answer", "N", N_("Show the worked answer to a thing to try."), type=int)
@option(
    "--out", "DIR", N_("Folder for figures and copies."), type=Path, default="neuralkit-lessons"
)
@flag("--no-pause", N_("Run straight through."))
@flag("--notebook", N_("Save it as a notebook."))
@flag("--script", N_("Save a copy of its code."))
def lesson(
    name: str,
    lang: str | None,
    course: Path | None,
    step: str | None,
    answer: list[int] | None,
    out: Path,
    no_pause: bool,
    notebook: bool,
    script: bool,
) -> None:
    with in_course(course, lang) as opened:
        chosen, language = opened.find(name), current_language.get()
        draw_to_files()
        from neuralkit.course.lessons.exporting import save_notebook, save_script
        from neuralkit.course.lessons.runner import show_answers, teach

        for wanted, save in [(notebook, save_notebook), (script, save_script)]:
            if wanted:
                say(_("Saved {path}").format(path=save(chosen, language, out)))
        if notebook:
            from neuralkit.course.wheel import write_wheel

            message = _("On Colab or another computer, the notebook installs {path}")
            say(message.format(path=write_wheel(out)))
        if answer:
            show_answers(chosen, language, out, answer)
        if not (notebook or script or answer):
            teach(opened, chosen, language, out, pause=not no_pause, step=step)


@click.command(help=N_("Look up a term of the course, or list them all."))
@click.argument("words", metavar="[TERM]", nargs=-1, help=N_("In English or Portuguese."))
@LANG
def glossary(words: tuple[str, ...], lang: str | None) -> None:
    from neuralkit.course.lessons.glossary import look_up

    language = chosen_language(lang)
    with speaking(language):
        say(look_up(" ".join(words), language))
