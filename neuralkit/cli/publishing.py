"""An instructor's commands for publishing a course: course and site."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from neuralkit.cli.lessons import in_course
from neuralkit.cli.options import COURSE, LANG, flag, option
from neuralkit.cli.output import draw_to_files, say, warn
from neuralkit.language import N_, _, chosen_language, speaking


@click.command("course", help=N_("Start a course of your own in a folder, or check the one there."))
@click.argument("folder", metavar="DIR", type=Path)
@LANG
def own_course(folder: Path, lang: str | None) -> None:
    draw_to_files()
    from neuralkit.course.lessons.catalogue import COURSE_FILE, load_course
    from neuralkit.course.lessons.progress import command
    from neuralkit.course.own_course import checked, left_out, start_course

    language = chosen_language(lang)
    folder = folder.parent if folder.name == COURSE_FILE else folder
    with speaking(language):
        if not (folder / COURSE_FILE).exists():
            for path in start_course(folder, language):
                say(_("Saved {path}").format(path=path))
        found = load_course(folder)

        faults = 0
        for path, fault in checked(found):
            say(f"{path}: {fault}" if fault else _("{path}: works").format(path=path))
            faults += bool(fault)
        for path in left_out(found, folder):
            say(_("{path}: left out, since course.toml does not call for it").format(path=path))
        if faults:
            raise ValueError(_("The course is not ready. Mend the files above, and check again."))
        message = _("Lessons: {lessons}. Exercises: {exercises}. Students start with: {command}")
        counts = {"lessons": len(found.lessons), "exercises": len(found.exercises)}
        say(message.format(**counts, command=command("lessons", found, found.language)))


@click.command(help=N_("Build the course as a website, with labs and exercises."))
@click.argument("out", metavar="DIR", type=Path)
@LANG
@COURSE
@flag("--serve", N_("Then serve it, to this computer only."))
@option("--port", "N", N_("The port to serve on. Default: 8000."), type=click.IntRange(0, 65535))
def site(out: Path, lang: str | None, course: Path | None, serve: bool, port: int | None) -> None:
    draw_to_files()
    from neuralkit.site.build import build_site
    from neuralkit.site.serving import Server

    with in_course(course, lang) as opened:
        server = None
        if serve or port is not None:
            try:  # before the build, which is long
                server = Server(out, 8000 if port is None else port)
            except OSError as error:
                message = _("Cannot serve on that port: {reason}. Choose another with --port.")
                raise ValueError(message.format(reason=error.strerror)) from None
        if lack := build_site(out, opened):
            message = _(
                "The book was built, but its cells, labs and exercises will not run, since Python "
                "for the browser could not be fetched: {reason}"
            )
            warn(message.format(reason=lack))
        say(_("Saved {path}").format(path=out / "index.html"))
        if server:
            say(_("Open {address} in a browser. Ctrl-C stops.").format(address=server.address))
            sys.stdout.flush()
            with server, suppress(KeyboardInterrupt):
                server.serve_forever()
