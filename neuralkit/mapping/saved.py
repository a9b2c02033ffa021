"""A map kept for later rows: an ordinary saved model, with more members in its archive."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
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
SEGMENTS, ORDERS = "segments.json", "orders.json"


@dataclass(frozen=True, eq=False)
class SavedMap:
    source: str
    som: Map
    unit_clusters: Indices | None = None  # None if `neuralkit map` did not make it
    needs_scaled_rows: bool = False  # a codebook cannot say how to scale them
    fence: Fence | None = None
    classes: Classes | None = None
    literal: Sequence[int] = ()  # the places of the columns that --as-is named
    unit_segments: Indices | None = None
    orders: Sequence[Sequence[str]] = ()  # each column's ordered answers, if any column has them

    def save(self, path: PathLike) -> None:
        """Write a file that both `load_map` and `neuralkit.load` read."""
        members = {
            CLUSTERS: self.unit_clusters,
            FENCE: self.fence and vars(self.fence),
            CLASSES: self.classes and vars(self.classes),
            LITERAL: self.literal or None,
            SEGMENTS: self.unit_segments,
            ORDERS: self.orders or None,
        }
        with replacing(path) as draft:
            self.som.save(draft)
            with zipfile.ZipFile(draft, "a") as archive:
                for name in (name for name in members if members[name] is not None):
                    content = json.dumps(members[name], default=np.ndarray.tolist)
                    archive.writestr(zipfile.ZipInfo(name), content)


def load_map(path: PathLike) -> SavedMap:
    """Return the map in a saved model or a SOM_PAK codebook."""
    if Path(path).suffix.lower() == ".cod":
        codebook = read_cod(path)
        return SavedMap(str(path), codebook.som, needs_scaled_rows=codebook.scaled)
    som = load(path)
    if not isinstance(som, Map) or som.lattice_.kind == "graph":
        raise ValueError(f"{path} holds a {type(som).__name__}, and a map on a grid is needed.")
    n_units = len(som.weights_)
    try:
        with zipfile.ZipFile(path) as archive:
            names = {CLUSTERS, FENCE, CLASSES, LITERAL, SEGMENTS, ORDERS} & set(archive.namelist())
            members = {name: json.loads(archive.read(name)) for name in names}
        clusters, segments = (
            _counts(members[name], (n_units,), MOST_CLUSTERS) if name in members else None
            for name in (CLUSTERS, SEGMENTS)
        )
        if fence := members.get(FENCE):
            units = _counts(fence["units"], (len(fence["units"]),), n_units)
            fence = Fence(units, float(fence["limit"]))
        if classes := members.get(CLASSES):
            counts = _counts(classes["counts"], (n_units, len(classes["names"])), np.inf)
            classes = Classes(str(classes["column"]), [*map(str, classes["names"])], counts)
        literal = [int(place) for place in members.get(LITERAL, [])]
        orders = [[str(word) for word in order] for order in members.get(ORDERS, [])]
    except Exception as error:  # damage can surface as almost any kind of error
        raise ValueError(f"The clusters in {path} are damaged ({error}).") from error
    return SavedMap(str(path), som, clusters, False, fence, classes, literal, segments, orders)


def _counts(listed: Any, shape: tuple[int, ...], below: float) -> Indices:
    numbers = np.array(listed, dtype=np.intp)
    if numbers.shape != shape or not 0 <= numbers.min() <= numbers.max() < below:
        raise ValueError("they do not match its units")
    return numbers
