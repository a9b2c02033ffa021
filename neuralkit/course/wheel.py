"""This release as a wheel, for students to install.

The name "neuralkit" on PyPI belongs to another project, so nothing here ever installs by name.
"""

import base64
import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

from neuralkit import __version__
from neuralkit.atomic import replacing
from neuralkit.bundled import DATASETS, DOCS, LESSONS

DISTRIBUTION = "neuralkit-course"
WHEEL = f"neuralkit_course-{__version__}-py3-none-any.whl"


def write_wheel(folder: Path) -> Path:
    """Write a wheel of the running release into the folder, and return its path."""
    front = DOCS.parent / "README.md", DOCS.parent / "LICENSE"
    files = {f"neuralkit/_bundled/{path.name}": path.read_bytes() for path in front}
    for source, inside in [
        (Path(__file__).parents[1], "neuralkit"),
        (LESSONS, "neuralkit/_bundled/lessons"),
        (DATASETS, "neuralkit/_bundled/datasets"),
        (DOCS, "neuralkit/_bundled/docs"),
    ]:
        for file in sorted(filter(Path.is_file, source.rglob("*"))):
            parts = file.relative_to(source).parts
            if not any(part.startswith((".", "__pycache__", "_bundled")) for part in parts):
                files["/".join([inside, *parts])] = file.read_bytes()

    needs = metadata.requires(DISTRIBUTION) or []
    about = f"Metadata-Version: 2.1\nName: {DISTRIBUTION}\nVersion: {__version__}\n"
    about += f"Requires-Python: {metadata.metadata(DISTRIBUTION)['Requires-Python']}\n"
    about += "".join(f"Requires-Dist: {line}\n" for line in needs if "extra ==" not in line)
    info = f"neuralkit_course-{__version__}.dist-info"
    files[f"{info}/METADATA"] = about.encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nneuralkit = neuralkit.cli:main\n"
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    write_zip(folder / WHEEL, files)
    return folder / WHEEL


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """Write an archive that is the same whenever its files are. Scripts are made executable."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the permissions are read
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
