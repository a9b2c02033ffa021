"""Other people's parts of the site: Pyodide, NumPy for it, the editor and the fonts.

They are fetched once, by pinned version, through the user's own npm and pip.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from neuralkit.course.wheel import write_zip
from neuralkit.language import _
from neuralkit.site.reuse import kept
from neuralkit.web.page import STATIC

PINS = Path(__file__).with_name("package.json")
PYTHON_LICENCE = Path(__file__).with_name("python-licence.txt")
EDITOR = STATIC / "site" / "editor.js"
PRECOMPILING = Path(__file__).with_name("precompiling.py")
NUMPY = "numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"
PATIENCE_SECONDS = 600
_IN_PYODIDE = """import { loadPyodide } from "./pyodide.mjs";
const [script, folder, modules] = process.argv.slice(1), python = await loadPyodide();
python.mountNodeFS("/vendor", ".");
python.mountNodeFS("/work", folder);
python.pyimport("sys").argv.append(modules);
python.runPython(script);"""
_USED = """numpy.ma numpy.random numpy.typing colorsys csv difflib gettext html importlib.metadata
pkgutil shlex statistics tomllib urllib.parse"""
_COPIED = {
    "pyodide": [
        "pyodide.mjs",
        "pyodide.asm.mjs",
        "pyodide.asm.wasm",
        "pyodide-lock.json",
        "python_stdlib.zip",
    ],
    "@fontsource-variable/inter/files": ["inter-latin-wght-normal.woff2"],
    "@fontsource-variable/source-serif-4/files": [
        "source-serif-4-latin-wght-normal.woff2",
        "source-serif-4-latin-wght-italic.woff2",
        "source-serif-4-greek-wght-normal.woff2",
    ],
    "@fontsource/stix-two-math/files": ["stix-two-math-latin-400-normal.woff2"],
}


def fetched() -> dict[str, bytes]:
    """Return the ready files by name. They are fetched unless the user's cache holds them whole."""
    recipe = map(Path.read_bytes, (PINS, PYTHON_LICENCE, EDITOR, PRECOMPILING, Path(__file__)))
    return kept(user_cache_path("neuralkit") / "vendor.zip", b"".join(recipe), _fetch)


def _fetch(ready: Path) -> None:
    (cache := user_cache_path("neuralkit")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:  # /tmp may forbid running esbuild
        _from_npm(Path(scratch), ready)
        _from_pip(Path(scratch), ready)
    precompile(ready, ready, _USED)


def precompile(vendor: Path, folder: Path, modules: str) -> None:
    """Compile what these modules import from a folder's archives, with the vendor's Pyodide."""
    words = [_IN_PYODIDE, PRECOMPILING.read_text("utf-8"), str(folder), modules]
    with suppress(OSError):  # with no Node.js that suits Pyodide, pages only start more slowly
        _run("node", ["node", "--input-type=module", "-e", *words], vendor)


def _from_npm(scratch: Path, ready: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise OSError(_("npm is not installed. It comes with Node.js."))
    shutil.copy(PINS, scratch)
    shutil.copy(EDITOR, scratch)
    _run("npm", [npm, "install", "--ignore-scripts", "--no-audit", "--fetch-retries=1"], scratch)
    bundle = ["editor.js", "--bundle", "--minify", "--format=esm", f"--outdir={ready}"]
    _run("esbuild", [npm, "exec", "--no", "--", "esbuild", *bundle], scratch)

    modules = scratch / "node_modules"
    for package, names in _COPIED.items():
        for name in names:
            shutil.copyfile(modules / package / name, ready / name)
    version = json.loads(PINS.read_bytes())["dependencies"]["pyodide"]
    notices = [
        "pyodide\n\nMozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n"
        f"Its source is at https://github.com/pyodide/pyodide/tree/{version}\n"
        "It is unchanged, except that some of its Python files and NumPy's are compiled.\n",
        f"CPython, which is inside Pyodide\n\n{PYTHON_LICENCE.read_text('utf-8')}",
        "numpy\n\nIts licences are inside numpy.zip, in the folder that ends with .dist-info\n",
    ]
    for path in sorted([*modules.glob("*/LICENSE*"), *modules.glob("@*/*/LICENSE*")]):
        notices.append(
            f"{path.parent.relative_to(modules).as_posix()}\n\n{path.read_text('utf-8')}"
        )
    (ready / "licences.txt").write_text("\n\n".join(notices), "utf-8")


def _from_pip(scratch: Path, ready: Path) -> None:
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--retries=1", *NUMPY]
    _run("pip", [sys.executable, "-m", "pip", *download], scratch)
    with zipfile.ZipFile(next(scratch.glob("numpy-*.whl"))) as wheel:
        needed = filter(_is_needed, wheel.namelist())
        write_zip(ready / "numpy.zip", {name: wheel.read(name) for name in needed})


def _is_needed(name: str) -> bool:
    """Return whether one of NumPy's files is of use to a program that is only run."""
    is_for_builders = name.endswith(("/", ".pyi", ".pxd", ".h", ".a"))
    return not is_for_builders and {"tests", "f2py"}.isdisjoint(name.split("/"))


def _run(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(
            command,
            cwd=folder,
            check=True,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except subprocess.SubprocessError as error:
        said = getattr(error, "stderr", None)
        reason = "\n".join(said.strip().splitlines()[:4]) if isinstance(said, str) else error
        message = _("{tool} failed. Is the network up? It said:\n{reason}")
        raise OSError(message.format(tool=tool, reason=reason)) from None
