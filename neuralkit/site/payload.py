"""The Python that a page's worker unpacks: neuralkit, and the pure libraries that it uses there."""

import json
import zipfile
from importlib import metadata
from pathlib import Path

from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.solutions import data_files
from neuralkit.course.lessons.catalogue import COURSE_FILE, Course, is_bundled
from neuralkit.course.wheel import WHEEL, write_zip
from neuralkit.site.browser.practising import OWN_COURSE
from neuralkit.site.pages import Site
from neuralkit.site.reuse import reused
from neuralkit.site.vendor import precompile

LIBRARIES = "rich", "polib", "beautifulsoup4", "soupsieve", "typing_extensions"
_LEFT_OUT = "neuralkit/web/", "neuralkit/plots/", "neuralkit/cli/", "neuralkit/_bundled/docs/"
_USED = "neuralkit.site.browser.playing neuralkit.site.browser.practising polib"


def write_python(site: Site) -> None:
    """Write the worker's archives: of the site's wheel, and of any course of the instructor's."""
    reused(site, "python", _write_library, site.folder)
    own = _own_files(site.course, site.course.folder) if site.course.folder else {}
    inside = f"neuralkit/_bundled/{OWN_COURSE.name}/"
    write_zip(site.folder / "course.zip", {inside + name: data for name, data in own.items()})


def _write_library(part: Site, built: Path) -> None:
    with zipfile.ZipFile(built / WHEEL) as wheel:
        names = [name for name in wheel.namelist() if not name.startswith(_LEFT_OUT)]
        files = {name: wheel.read(name) for name in names}
    for library in LIBRARIES:
        for file in metadata.files(library) or []:
            if file.suffix == ".py" or file.name.startswith("LICEN"):
                files[file.as_posix()] = Path(file.locate()).read_bytes()
    write_zip(part.folder / "neuralkit.zip", files)
    precompile(built / "vendor", part.folder, _USED)


def _own_files(course: Course, folder: Path) -> dict[str, bytes]:
    """Return what a workspace needs of an instructor's folder, and nothing else that lies there."""
    lessons = [lesson.script for lesson in course.lessons]
    own = [path for path in (*lessons, *course.exercises) if not is_bundled(path)]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in own}
    for path in set(own) - set(lessons):
        files |= {f"exercises/{name}": data for name, data in data_files(Master.read(path)).items()}
    chosen = {"lessons": lessons, "exercises": course.exercises}
    lines = [
        f"{key} = {json.dumps([path.stem for path in paths], ensure_ascii=False)}\n"
        for key, paths in chosen.items()
    ]
    return files | {COURSE_FILE: "".join(lines).encode()}
