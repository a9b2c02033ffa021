"""The Python that a page's worker unpacks: neuralkit, and the pure libraries that it uses there."""

import json
import zipfile
from importlib import metadata
from pathlib import Path

from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.solutions import data_files
from neuralkit.course.lessons.catalogue import COURSE_FILE, Course, is_bundled
from neuralkit.course.wheel import write_wheel, write_zip
from neuralkit.site.browser.practising import OWN_COURSE
from neuralkit.site.pages import Site

LIBRARIES = "rich", "polib", "beautifulsoup4", "soupsieve", "typing_extensions"
_LEFT_OUT = "neuralkit/web/", "neuralkit/plots/", "neuralkit/cli/", "neuralkit/_bundled/docs/"


def write_python(site: Site) -> None:
    """Write the wheel for students to install, and the archive for the worker."""
    with zipfile.ZipFile(write_wheel(site.folder)) as wheel:
        names = [name for name in wheel.namelist() if not name.startswith(_LEFT_OUT)]
        files = {name: wheel.read(name) for name in names}
    for library in LIBRARIES:
        for file in metadata.files(library) or []:
            if file.suffix == ".py" or file.name.startswith("LICEN"):
                files[file.as_posix()] = Path(file.locate()).read_bytes()
    if folder := site.course.folder:
        for name, content in _own_files(site.course, folder).items():
            files[f"neuralkit/_bundled/{OWN_COURSE.name}/{name}"] = content
    write_zip(site.folder / "neuralkit.zip", files)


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
