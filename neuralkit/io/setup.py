"""`setup.toml`: a command's options in a file, which runs the same analysis again."""

import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from neuralkit.io.files import read_text
from neuralkit.io.table import some_of
from neuralkit.language import _


def read_setup(path: Path, known: Collection[str], paths: Collection[str]) -> dict[str, Any]:
    """Return the options in a file, each as the words that a command line would give it.

    The options in `paths` name files, from the set-up's own folder. A TOML table stays as it is.
    """
    try:
        written = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        problem = _("{path} is not valid TOML: {problem}.")
        raise ValueError(problem.format(path=path, problem=error)) from None
    options: dict[str, Any] = {}
    for key, value in written.items():
        name = "files" if key == "file" and "files" in known else key.replace("-", "_")
        if name not in known:
            problem = _("{path}: {key!r} is no option. Choose from {known}.")
            raise ValueError(problem.format(path=path, key=key, known=some_of(list(known), 60)))
        words = list(map(str, value if isinstance(value, list) else [value]))
        words = [str(path.parent / each) if _is_path(name, each, paths) else each for each in words]
        options[name] = value if isinstance(value, dict) else words
    return options


def setup_lines(options: Mapping[str, Any], paths: Collection[str], home: Path) -> list[str]:
    """Return a line for each option, with paths that hold once the file is in the folder `home`."""

    def from_home(place: Any) -> Any:
        if isinstance(place, list):
            return list(map(from_home, place))
        try:
            return Path(os.path.relpath(Path(place).resolve(), home.resolve())).as_posix()
        except ValueError:  # on another drive
            return Path(place).resolve().as_posix()

    return [
        toml_line(name.replace("_", "-"), from_home(each) if _is_path(name, each, paths) else each)
        for name, each in options.items()
    ]


def toml_line(key: str, value: object) -> str:
    """Return `key = value`. Texts, numbers and lists are written in TOML as they are in JSON."""
    written = json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        written = f"{{ {', '.join(toml_line(*item) for item in value.items())} }}"
    name = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)
    return f"{name} = {written}".replace("\x7f", "\\u007f")


def _is_path(option: str, value: object, paths: Collection[str]) -> bool:
    """Return whether a value names a file. One with no extension may be a workbook's sheet."""
    return option in ("file", "files") or (option in paths and bool(Path(str(value)).suffix))
