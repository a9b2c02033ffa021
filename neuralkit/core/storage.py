"""Saved models: a zip of `model.json` and NumPy arrays. Loading one never runs code from it."""

import json
import os
import zipfile
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from neuralkit.atomic import replacing

FORMAT, VERSION = "neuralkit model", 1
MAX_BYTES = 4 << 30
# The packages whose classes a file may name, and the classes that have changed package.
MODELS = ("clustering", "projection", "som", "feedforward", "memory", "competitive")
PACKAGES = ("matrix", "core", *MODELS, "routing", "mapping")
MOVED = {"som.ColumnScaling": "mapping.ColumnScaling"}


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a trained model. An earlier file stays whole if this fails."""
    arrays: list[Any] = []
    header = {"format": FORMAT, "version": VERSION, "model": _encode(model, arrays, "the model")}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(header))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Any:
    """Return the model that `save` wrote."""
    with Path(path).open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
            header = json.loads(archive.read("model.json"))
            if header["format"] != FORMAT:
                raise ValueError("it is of another format")
            if header["version"] <= VERSION:
                model = _build(header["model"], archive)
                model._check_whole()
                return model
        except Exception as error:  # damage can surface as almost any kind of error
            message = f"{path} is not a saved neuralkit model, or is damaged ({error})."
            raise ValueError(message) from error
    raise ValueError(f"{path} was saved by a newer neuralkit. Upgrade to open it.")


def _encode(value: Any, arrays: list[Any], name: str) -> Any:
    """Return `value` as JSON data, moving its arrays into `arrays`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [_encode(item, arrays, name) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value), arrays, name)}
    if isinstance(value, dict):
        return {"dict": {key: _encode(item, arrays, name) for key, item in value.items()}}
    if hasattr(value, "__array__"):
        arrays.append(np.asarray(value))
        return {"array": len(arrays) - 1}
    # A class is known by its package and name, such as "som.Lattice", wherever its file is.
    package = type(value).__module__.removeprefix("neuralkit.").partition(".")[0]
    if _public_class(public := f"{package}.{type(value).__name__}") is type(value):
        names = [each.name for each in fields(value)]
        parts = {part: _encode(getattr(value, part), arrays, part) for part in names}
        return {"class": public, "fields": parts}
    if callable(value):  # a file holds data and never code, but what was learned is worth keeping
        return {"function": getattr(value, "__name__", type(value).__name__)}
    raise ValueError(f"Cannot save {name}: a model file cannot hold {value!r}.")


def _decode(data: Any, archive: zipfile.ZipFile) -> Any:
    match data:
        case list():
            return [_decode(item, archive) for item in data]
        case {"tuple": items}:
            return tuple(_decode(items, archive))
        case {"dict": items}:
            return {key: _decode(item, archive) for key, item in items.items()}
        case {"array": number}:
            with archive.open(f"{number}.npy") as member:
                array = np.lib.format.read_array(member, allow_pickle=False)
                if member.read(1):  # reaching the end is also what verifies the checksum
                    raise ValueError("an array is longer than it says")
                return array
        case {"function": name}:
            return _unsaved_function(name)
        case dict():
            return _build(data, archive)
    return data


def _unsaved_function(name: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: object) -> NoReturn:
        raise ValueError(
            f"Your function {name} was not saved with the model. To train again, give it back "
            "with set_params."
        )

    refuse.__name__ = name
    return refuse


def _build(data: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    kind = _public_class(data["class"])
    if kind is None:
        raise ValueError(f"it holds an unknown {data['class']!r}")
    saved = {name: _decode(value, archive) for name, value in data["fields"].items()}
    # A field that is newer than the file takes its default, and one that has gone is ignored.
    defaults = {each.name: each.default for each in fields(kind) if each.default is not MISSING}
    saved = defaults | saved
    settings = [each.name for each in fields(kind) if each.init and each.name in saved]
    built = kind(**{name: saved[name] for name in settings})
    vars(built).update({each.name: saved[each.name] for each in fields(kind) if not each.init})
    return built


def _public_class(public: str) -> Any:
    """Return the dataclass that a model package exports; a file can name no other."""
    package, _, name = MOVED.get(public, public).partition(".")
    if package not in PACKAGES:
        return None
    module = import_module(f"neuralkit.{package}")
    found = getattr(module, name) if name in module.__all__ else None
    return found if is_dataclass(found) else None
