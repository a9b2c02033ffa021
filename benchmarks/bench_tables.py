"""Tables: reading, writing and `neuralkit map`"""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import OUTSIDE_DATA, Case, command
from minisom import MiniSom

from neuralkit.bundled import DATASETS
from neuralkit.io import read_table, write_csv
from neuralkit.mapping import map_table
from neuralkit.matrix import zscore

SEEDS = range(10)


def numbers(path):
    table = read_table(path)
    return table.matrix(table.columns[1:], blank=0)


def reading(name, path, read, **options):
    """The peer is told the separator, decimal mark and encoding, which neuralkit has to find."""
    return Case(
        f"Read {name}",
        lambda: numbers(path),
        {"pandas": lambda: read(path, **options).iloc[:, 1:].fillna(0).to_numpy(float)},
        lambda X: f"sum {X.sum():.6g}",
    )


def frame(X):
    table = pd.DataFrame(X.round(4)).add_prefix("column ")
    table.insert(0, "name", [f"tambiú {row}" for row in range(len(X))])
    return table


def tutorial_case(path):
    """LAMFO's tutorial: 15x15, seven z-scored columns, a PCA start and 1,000 random steps."""
    table, columns = read_table(path), "procedures_man:paid_in_min"
    X = zscore(table.matrix(table.select(columns)))

    def ours():
        settings = {"columns": columns, "size": (15, 15), "clusters": 1, "as_is": "all"}
        results = [map_table(table, **settings, seed=seed) for seed in SEEDS]
        return [(each.quantization_error, each.topographic_error) for each in results]

    def recipe():
        errors = []
        for seed in SEEDS:
            som = MiniSom(15, 15, X.shape[1], sigma=1.5, random_seed=seed)
            som.pca_weights_init(X)
            som.train_random(X, 1000)
            errors.append((som.quantization_error(X), som.topographic_error(X)))
        return errors

    def quality(errors):
        quantization, topographic = np.mean(errors, axis=0)
        return f"quantization {quantization:.3f}, topographic {topographic:.1%}"

    name = "202 economies on 15x15, 10 seeds: defaults against a tutorial's shorter recipe"
    return Case(name, ours, {"MiniSom": recipe}, quality)


def cases():
    rng = np.random.default_rng(0)
    dense = frame(rng.normal(size=(100_000, 12)) + 3 * np.eye(12)[rng.integers(0, 5, 100_000)])
    sparse = frame(np.where(rng.random((100_000, 100)) < 0.03, rng.random((100_000, 100)), np.nan))
    european = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dense.to_csv(folder / "dense.csv", index=False, **european)
        sparse.to_csv(folder / "sparse.csv", index=False)
        dense.iloc[:, 1:].to_csv(folder / "numbers.csv", index=False)
        dense[:5000].to_excel(folder / "book.xlsx", index=False)
        yield reading("iris", DATASETS / "iris.csv", pd.read_csv)
        yield reading("100,000 x 12, decimal commas", folder / "dense.csv", pd.read_csv, **european)
        yield reading("100,000 x 12, numbers alone", folder / "numbers.csv", pd.read_csv)
        yield reading("100,000 x 100, 97% blank", folder / "sparse.csv", pd.read_csv)
        yield reading("a workbook of 5,000 x 12", folder / "book.xlsx", pd.read_excel)
        rows = dense.to_numpy().tolist()
        yield Case(
            "Write 100,000 x 12",
            lambda: write_csv(folder / "ours.csv", dense.columns, rows),
            {"pandas": lambda: dense.to_csv(folder / "peer.csv", index=False)},
        )
        bundled = [(name, DATASETS / f"{name}.csv") for name in ("iris", "digits")]
        for size, path in [*bundled, ("100,000 x 12", folder / "dense.csv")]:
            yield Case(
                f"neuralkit map, {size}, with the report",
                lambda path=path: command("map", path, "--json", "--out", folder, "--overwrite"),
                quality=lambda printed: f"{len(set(json.loads(printed)['clusters']))} clusters",
            )
    if (path := OUTSIDE_DATA / "start-business.csv").exists():
        yield tutorial_case(path)
