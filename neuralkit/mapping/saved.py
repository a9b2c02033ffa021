"""A map kept for later rows: an ordinary saved model, with more members in its archive."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit.atomic import replacing
from neuralkit.core import load
from neuralkit.io.files import PathLike
from neuralkit.io.som_pak import read_cod
from neuralkit.mapping.clusters import MOST_CLUSTERS
from neuralkit.mapping.estimating import Classes, Fence
from neuralkit.matrix import Indices
from neuralkit.som.base import Map

CLUSTERS, FENCE, CLASSES, LITERAL = "clusters.json", "reach.json", "classes.json", "literal.json"


@dataclass(frozen=True, eq=False)
class SavedMap:
    source: str
    som: Map
    unit_clusters: Indices | None = None  # None if `neuralkit map` did not make it
    needs_scaled_rows: bool = False  # a codebook cannot say how to scale them
    fence: Fence | None = None
    classes: Classes | None = None
    literal: Sequence[int] = ()  # the places of the columns that --as-is named


def save_map(
    path: PathLike,
    som: Map,
    unit_clusters: Indices,
    fence: Fence | None = None,
    classes: Classes | None = None,
    literal: Sequence[int] = (),
) -> None:
    """Write a file that both `load_map` and `neuralkit.load` read."""
    members = {
        CLUSTERS: unit_clusters,
        FENCE: fence and vars(fence),
        CLASSES: classes and vars(classes),
        LITERAL: literal or None,
    }
    with replacing(path) as draft:
        som.save(draft)
        with zipfile.ZipFile(draft, "a") as archive:
            for name, content in members.items():
                if content is not None:
                    archive.writestr(
                        zipfile.ZipInfo(name), json.dumps(content, default=np.ndarray.tolist)
                    )


def load_map(path: PathLike) -> SavedMap:
    """Return the map in a saved model or a SOM_PAK codebook."""
    if Path(path).suffix.lower() == ".cod":
        codebook = read_cod(path)
        return SavedMap(str(path), codebook.som, needs_scaled_rows=codebook.scaled)
    som = load(path)
    if not isinstance(som, Map) or som.lattice_.kind == "graph":
        raise ValueError(f"{path} holds a {type(som).__name__}, and a map on a grid is needed.")
    try:
        with zipfile.ZipFile(path) as archive:
            names = {CLUSTERS, FENCE, CLASSES, LITERAL} & set(archive.namelist())
            members = {name: json.loads(archive.read(name)) for name in names}
        return _with_members(SavedMap(str(path), som), members)
    except Exception as error:  # damage can surface as almost any kind of error
        raise ValueError(f"The clusters in {path} are damaged ({error}).") from error


def _with_members(saved: SavedMap, members: dict[str, Any]) -> SavedMap:
    n_units = len(saved.som.weights_)
    if CLUSTERS in members:
        saved = replace(saved, unit_clusters=_counts(members[CLUSTERS], (n_units,), MOST_CLUSTERS))
    if fence := members.get(FENCE):
        units = _counts(fence["units"], (len(fence["units"]),), n_units)
        saved = replace(saved, fence=Fence(units, float(fence["limit"])))
    if classes := members.get(CLASSES):
        names = [str(name) for name in classes["names"]]
        counts = _counts(classes["counts"], (n_units, len(names)), np.inf)
        saved = replace(saved, classes=Classes(str(classes["column"]), names, counts))
    return replace(saved, literal=[int(place) for place in members.get(LITERAL, [])])


def _counts(listed: Any, shape: tuple[int, ...], below: float) -> Indices:
    numbers = np.array(listed, dtype=np.intp)
    if numbers.shape != shape or not 0 <= numbers.min() <= numbers.max() < below:
        raise ValueError("they do not match its units")
    return numbers
