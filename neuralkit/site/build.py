"""Building the whole site. Lessons and exercises are run in other processes, side by side."""

import json
import shutil
import zlib
from collections.abc import Callable
from concurrent.futures import Executor, Future, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

from neuralkit import SOM, Phase, datasets
from neuralkit.course.lessons import Course, Lesson, glossary
from neuralkit.course.lessons.catalogue import is_bundled
from neuralkit.course.wheel import write_wheel
from neuralkit.course.workers import in_language, workers
from neuralkit.io.output import OutputFolder
from neuralkit.labs import LABS
from neuralkit.language import _, current_language, languages
from neuralkit.scenes import Plane, Scene, Storyboard
from neuralkit.site import vendor
from neuralkit.site.book import take_lesson, write_chapter, write_piece
from neuralkit.site.browser.transcript import Piece
from neuralkit.site.manual import write_manual, write_reference
from neuralkit.site.pages import Site
from neuralkit.site.payload import write_python
from neuralkit.site.playground import write_lab
from neuralkit.site.reuse import reused
from neuralkit.site.slides import write_slides
from neuralkit.site.workbook import write_exercise
from neuralkit.terminal import progress
from neuralkit.web.page import STATIC


def build_site(folder: Path, course: Course) -> str | None:
    """Write the site, with `index.html` in the current language. A failed build changes nothing.

    If Pyodide could not be fetched, the book is written without it, and the reason is returned.
    """
    output = OutputFolder("site", folder, ["index.html"], overwrite=True, option="DIR")
    output = replace(output, files=output.edited())  # refused now, and not after the long build
    fetched, lack = {}, None
    try:
        with progress(_("Getting Python for the browser")):
            fetched = vendor.fetched()
    except OSError as error:
        lack = str(error)

    with output.writing() as draft:
        site = Site(draft.resolve(), course, has_python=bool(fetched))
        shutil.copytree(STATIC, draft / "static", ignore=shutil.ignore_patterns("*.d.ts"))
        for name, content in fetched.items():
            site.write(f"vendor/{name}", content)
        site.write(".nojekyll", "")  # GitHub Pages then serves the files as they are
        write_wheel(site.folder)
        with workers() as pool:
            _write_pages(site, pool)
        write_service_worker(site)
    return lack


def write_service_worker(site: Site) -> None:
    """List every file with its checksum, for the script that keeps the site working offline."""
    paths = filter(Path.is_file, sorted(site.folder.rglob("[!.]*")))
    files = {x.relative_to(site.folder).as_posix(): zlib.crc32(x.read_bytes()) for x in paths}
    listing = f"self.FILES = {json.dumps(files)};\nself.LANGUAGES = {json.dumps(languages())};\n"
    site.write("offline.js", listing + 'importScripts("static/site/offline.js");\n')


def _write_pages(site: Site, pool: Executor) -> None:
    jobs: list[Future[Any]] = []

    def start(language: str, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        jobs.append(pool.submit(in_language, language, work, site, *arguments))
        return jobs[-1]

    def wait(label: str) -> None:
        with progress(label, len(jobs)) as advance:
            for job in as_completed(jobs):
                job.result()
                advance()
        jobs.clear()

    start("en", write_python)
    start("en", write_reference)
    start("en", write_manual)
    covers, chapters, labs = {}, {}, {}
    for language in languages():
        covers[language] = start(language, _cover)
        chapters[language] = [start(language, _chapter, x) for x in site.course.lessons]
        labs[language] = {name: start(language, write_lab, name) for name in LABS}
    masters = [*site.course.exercises, *site.course.projects]
    exercises = [start("en", write_exercise, path) for path in masters]
    wait(_("Running the lessons"))

    cards = [job.result() for job in exercises]
    for language in languages():
        taken = [job.result() for job in chapters[language]]
        for chapter in taken:
            own = [card for card in cards if card.lesson == chapter.lesson.number]
            start(language, write_chapter, chapter, own)
            start(language, write_slides, chapter)
        contents = {"chapters": taken, "exercises": cards, "cover": covers[language].result()}
        contents["lab_pictures"] = {name: job.result() for name, job in labs[language].items()}
        start(language, _write_contents, contents, language == current_language.get())
    wait(_("Writing the pages"))


def _chapter(site: Site, lesson: Lesson) -> Any:
    if is_bundled(lesson.script):
        return reused(site, lesson.script.stem, take_lesson, lesson)
    return take_lesson(site, lesson)  # it may read any file, so it always runs


def _write_contents(site: Site, contents: dict[str, Any], is_first: bool) -> None:
    language = current_language.get()
    if is_first:
        site.page("index.html", "home.html", **contents)
    site.page(f"{language}/index.html", "home.html", **contents)
    site.page(f"{language}/exercises.html", "exercises.html", **contents)
    site.page(f"{language}/assignment.html", "assignment.html")
    site.page(f"{language}/glossary.html", "glossary.html", entries=glossary.entries(language))


def _cover(site: Site) -> dict[str, Any]:
    """Write the film on the first page: a map that unfolds over a square."""
    phases = [Phase(epochs=40, rate=0.3, radius=(4, 0.2), decay="linear")]
    som = SOM((12, 12), "hexagonal", init="random", phases=phases, random_state=0)
    steps = som.fit_steps(datasets.make_uniform(600).X)
    film = Piece("film")
    for scene in Storyboard(steps, title=_("A Kohonen map unfolds (simulated points)")).film():
        plane = next(panel for panel in scene.panels if isinstance(panel, Plane))
        bare = replace(plane, title="", axes=())
        film.scenes.append(Scene(((bare,),), title=scene.title, status=scene.status))
    return write_piece(site, film, f"{current_language.get()}/figures/cover", "")
