"""The two ways to map a table: train a new map on it, or place its rows on a saved one."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from neuralkit.core import Trace
from neuralkit.io import Table
from neuralkit.io.som_pak import SCALED
from neuralkit.mapping.choosing import (
    Feature,
    Variables,
    choose_columns,
    features_of,
    guess_color,
    guess_label,
    read_variables,
    saved_features,
    without_units,
)
from neuralkit.mapping.clusters import METHODS, MOST_CLUSTERS, Clustering, cluster_table
from neuralkit.mapping.result import TableMap
from neuralkit.mapping.saved import SavedMap
from neuralkit.mapping.scaling import ColumnScaling, learn_scaling, missing_codes, without_codes
from neuralkit.matrix import SCALINGS, Matrix, check_choice, check_count, check_number
from neuralkit.som import SOM, content_order

MAX_UNITS, MAX_WEIGHTS = 10_000, 20_000_000
BATCH_ABOVE = 1000  # units; online training takes time in the square of their number
TRAINING_ROWS = 200_000


def parse_size(text: str) -> tuple[int, int]:
    """Return (rows, columns) for "8x12", or for "15", which is 15x15."""
    found = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:[xX×*,]\s*([1-9]\d{0,8})\s*)?", text)
    if not found:
        raise ValueError(f"--size takes rows and columns, as in 8x12; got {text!r}.")
    return int(found[1]), int(found[2] or found[1])


def parse_weights(texts: list[str]) -> dict[str, float]:
    """Return {"mass,depth": 2.0} for ["mass,depth=2"]."""
    weights = {}
    for text in texts:
        if not (found := re.fullmatch(r"(.+)=\s*(\d*[.,]?\d+)\s*", text)):
            raise ValueError(f"--weight takes columns and a number, as in mass=2; got {text!r}.")
        weights[found[1]] = float(found[2].replace(",", "."))
    return weights


def map_table(
    table: Table,
    *,
    columns: str | None = None,
    exclude: str | None = None,
    label: str | None = None,
    color: str | None = None,
    scaling: str = "zscore",
    size: tuple[int, int] | None = None,
    lattice: str = "hexagonal",
    clusters: int | None = None,
    seed: int = 0,
    train: Callable[[Trace], object] = Trace.drain,
    method: str | None = None,
    weights: Mapping[str, float] | None = None,
    as_is: str | None = None,
) -> TableMap:
    """Train a map on a table. The settings are the command's options.

    `train` takes the steps, and may show them as they come.
    """
    check_choice("--scaling", scaling, SCALINGS)
    check_choice("--lattice", lattice, ("hexagonal", "rectangular"))
    _check_clusters(clusters, method)
    table, variables, codes = read_columns(table, columns, exclude, label, color, scaling, as_is)
    column_weights = _column_weights(table, variables, weights or {}, scaling)
    learned = learn_scaling(variables, scaling, codes, column_weights, table.literal)

    rows = learned.apply(variables.known_rows)
    order = content_order(rows)
    rows = rows[order]
    som = _trained(rows, size, lattice, seed, train)
    som.scaling, som.scaling_, som.column_names_ = scaling, learned, variables.feature_names
    literal = [place for place, name in enumerate(variables.names) if name in table.literal]
    result = _place(table, variables, SavedMap("", som, literal=literal), label, color)

    whole = Clustering(rows, som.weights_, result.units[order], method or "gaps", clusters)
    clustering, lone_columns = cluster_table(variables, whole)
    return replace(
        result,
        unit_clusters=clustering.units,
        cluster_rule=clustering.rule,
        clustering=clustering,
        lone_columns=lone_columns,
        column_weights=column_weights,
    )


def read_columns(
    table: Table,
    columns: str | None = None,
    exclude: str | None = None,
    label: str | None = None,
    color: str | None = None,
    scaling: str = "zscore",
    as_is: str | None = None,
) -> tuple[Table, Variables, Matrix]:
    """Return the table as it is read for a new map, its variables, and their missing codes."""
    is_all = as_is == "all" and not table.matches(as_is)
    untreated = table.columns if is_all else table.select(as_is) if as_is else []
    table = without_units(table.with_literal(untreated))

    left_out = _left_out(table, exclude, label, color)
    if columns is None:
        shares = scaling == "proportion"
        left_out = {name: "text" for name in untreated if not table.is_numeric(name)} | left_out
        names, left_out = choose_columns(table, left_out, categories=not shares, constants=shares)
    else:
        names = _named(table, columns, left_out)
        left_out = _the_rest(table, names, left_out, "not in --columns")
    variables = read_variables(table, features_of(table, names), left_out)
    for feature, values in zip(variables.features, variables.X.T, strict=True):
        if np.isnan(values).all():
            raise ValueError(
                f"{table.source}: column {feature.column!r} holds no number. Leave it out."
            )
    codes = missing_codes(table, variables, untreated)
    return table, _checked(table, variables, codes, scaling), codes


def apply_map(
    table: Table,
    saved: SavedMap,
    *,
    columns: str | None = None,
    exclude: str | None = None,
    label: str | None = None,
    color: str | None = None,
    clusters: int | None = None,
    method: str | None = None,
) -> TableMap:
    """Place a table's rows on a saved map, with its treatment of columns and its clusters.

    Columns are matched by name. `columns` names others to take their places, in order.
    """
    table = without_units(table)
    som, is_scaled = saved.som, SCALED in table.notes
    _check_clusters(clusters, method)
    if saved.needs_scaled_rows and not is_scaled:
        raise ValueError(
            f"{saved.source} holds scaled weights, and {table.source} is not scaled. Use the "
            "model.nk that was written with it, which knows the scaling."
        )
    if is_scaled and som.scaling_.kind != "none":
        raise ValueError(
            f"{table.source} is scaled already, and {saved.source} would scale it again. Use the "
            "original table, or map.cod."
        )
    left_out = _left_out(table, exclude, label, color)
    features = _matched(table, saved, columns, left_out)
    names = list(dict.fromkeys(feature.column for feature in features))
    table = table.with_literal([name for place, name in enumerate(names) if place in saved.literal])
    left_out = _the_rest(table, names, left_out, "not in the saved map")
    codes = som.scaling_.codes if isinstance(som.scaling_, ColumnScaling) else np.full(1, np.nan)
    variables = _checked(table, read_variables(table, features, left_out), codes, som.scaling_.kind)
    result = _place(table, variables, saved, label, color)
    if saved.unit_clusters is not None and clusters is None and method is None:
        return replace(result, unit_clusters=saved.unit_clusters, cluster_rule="as saved")
    # Drawn from the weights alone, the clusters are the same for every table. Gaps show among
    # them only if it is known which units won no rows.
    units = saved.fence.units if saved.fence else np.arange(len(som.weights_))
    method = method or ("gaps" if saved.fence else "kmeans")
    found = Clustering(som.weights_[units], som.weights_, units, method, clusters)
    return replace(result, unit_clusters=found.units, cluster_rule="from the saved weights")


def _trained(
    rows: Matrix,
    size: tuple[int, ...] | None,
    lattice: str,
    seed: int,
    train: Callable[[Trace], object],
) -> SOM:
    n_units = math.prod(size) if size else 0
    if n_units > MAX_UNITS or n_units * rows.shape[1] > MAX_WEIGHTS:
        raise ValueError(
            f"--size is beyond the limits of {MAX_UNITS:,} units and {MAX_WEIGHTS:,} weights."
        )
    algorithm = "batch" if n_units > BATCH_ABOVE else "auto"
    som = SOM(size, lattice, algorithm=algorithm, random_state=seed, engine="fast")
    if len(rows) > TRAINING_ROWS:
        sample = np.random.default_rng(seed).choice(rows, TRAINING_ROWS, replace=False)
        rows = rows if np.isnan(sample).all(axis=0).any() else sample  # no column may be lost
    train(som.fit_steps(rows))
    return som


def _matched(
    table: Table, saved: SavedMap, columns: str | None, left_out: dict[str, str]
) -> list[Feature]:
    """Return a saved map's features, each with the column of this table that holds it."""
    som = saved.som
    names = som.column_names_ or [str(number) for number in range(som.n_features_in_)]
    is_ours = isinstance(som.scaling_, ColumnScaling)
    features = saved_features(names) if is_ours else [Feature(name) for name in names]
    needed = list(dict.fromkeys(feature.column for feature in features))
    if columns is not None:
        given = _named(table, columns, left_out)
    elif not som.column_names_:
        given, _ = choose_columns(table, left_out, categories=False, constants=True)
    elif lacking := [name for name in needed if not table.matches(name)]:
        raise ValueError(
            f"{table.source} has no column {lacking[0]!r}, which {saved.source} needs. Add it, "
            f"even blank, or name the map's {len(needed)} columns in order with --columns."
        )
    else:
        given = [table.find(name) for name in needed]
    if len(given) != len(needed):
        raise ValueError(
            f"{saved.source} needs {len(needed)} columns, and {table.source} gives "
            f"{len(given)}. Name them in the map's order with --columns."
        )
    if som.column_names_ and sorted(given) == sorted(needed):
        given = needed
    stand_ins = dict(zip(needed, given, strict=True))
    return [Feature(stand_ins[column], level) for column, level in features]


def _check_clusters(count: int | None, method: str | None) -> None:
    if count is not None:
        check_count("--clusters", count, high=MOST_CLUSTERS)
    if method is not None:
        check_choice("--method", method, METHODS)


def _left_out(
    table: Table, exclude: str | None, label: str | None, color: str | None
) -> dict[str, str]:
    """Return the columns that options set aside, with their roles."""
    roles = {table.find(name): role for name, role in [(color, "colour"), (label, "label")] if name}
    return roles | dict.fromkeys(table.select(exclude) if exclude else [], "excluded")


def _named(table: Table, columns: str, left_out: dict[str, str]) -> list[str]:
    if names := [name for name in table.select(columns) if left_out.get(name) != "excluded"]:
        return names
    raise ValueError("--exclude leaves none of the --columns.")


def _the_rest(
    table: Table, used: list[str], left_out: dict[str, str], reason: str
) -> dict[str, str]:
    rest = set(table.columns) - set(used)
    return {name: left_out.get(name, reason) for name in table.columns if name in rest}


def _checked(table: Table, variables: Variables, codes: Matrix, scaling: str) -> Variables:
    """Return the variables with their codes made blank. Refuse any that cannot be mapped."""
    X = without_codes(variables.X, codes)
    for feature, values in zip(variables.features, X.T, strict=True):
        if scaling == "proportion" and (wrong := (values < 0) | (feature.level is not None)).any():
            problem = "is negative" if feature.level is None else "is a word"
            raise table.error(
                wrong.argmax(),
                feature.column,
                f"{problem}, so it has no proportion. Choose another --scaling.",
            )
    if np.isnan(X).all():
        raise ValueError(f"{table.source} holds no number in the map's columns.")
    return replace(variables, X=X)


def _column_weights(
    table: Table, variables: Variables, weights: Mapping[str, float], scaling: str
) -> dict[str, float]:
    if weights and scaling == "proportion":
        raise ValueError("Proportions cannot be weighted. Choose another --scaling.")
    each = {name: weight for names, weight in weights.items() for name in table.select(names)}
    for name, weight in each.items():
        check_number("--weight", weight, 0.001, 1000)
        if name not in variables.columns:
            raise ValueError(
                f"--weight names {name!r}, which is left out ({variables.left_out[name]})."
            )
    return each


def _place(
    table: Table, variables: Variables, saved: SavedMap, label: str | None, color: str | None
) -> TableMap:
    """Return the rows on their units, all in one cluster."""
    left_out, som = variables.left_out, saved.som
    label = table.find(label) if label else guess_label(table, left_out)
    color = table.find(color) if color else guess_color(table, left_out, variables.categories)
    units, clusters = som.winners(variables.known_rows), np.zeros(len(som.weights_), np.intp)
    return TableMap(table, variables, saved, label, color, units, clusters)
