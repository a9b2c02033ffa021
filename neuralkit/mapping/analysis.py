"""The two ways to map a table: train a new map on it, or place its rows on a saved one."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from neuralkit.core import Trace
from neuralkit.io import Table
from neuralkit.io.som_pak import SCALED
from neuralkit.language import N_, _
from neuralkit.mapping.choosing import choose_columns, guess_color, guess_label, without_units
from neuralkit.mapping.clusters import METHODS, MOST_CLUSTERS, Clustering, cluster_table
from neuralkit.mapping.kinds import find_places
from neuralkit.mapping.plan import LEARNED, SET_ASIDE, Plan, completed
from neuralkit.mapping.result import TableMap
from neuralkit.mapping.saved import SavedMap
from neuralkit.mapping.scaling import ColumnScaling, learn_scaling, missing_codes, without_codes
from neuralkit.mapping.segments import Cuts, Segmenter
from neuralkit.mapping.variables import Feature, Variables, features_of, read_variables
from neuralkit.matrix import SCALINGS, Matrix, check_choice, check_count, check_number
from neuralkit.som import SOM, Phase, content_order, default_shape

MAX_UNITS, MAX_WEIGHTS = 10_000, 20_000_000
BATCH_ABOVE = 1000  # units; online training takes time in the square of their number
ORDERING_ROWS, TUNING_ROWS = 20_000, 200_000


def parse_size(text: str) -> tuple[int, int]:
    """Return (rows, columns) for "8x12", or for "15", which is 15x15."""
    found = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:[xX×*,]\s*([1-9]\d{0,8})\s*)?", text)
    if not found:
        raise ValueError(_("--size takes rows and columns, as in 8x12; got {0!r}.").format(text))
    return int(found[1]), int(found[2] or found[1])


def parse_weights(texts: list[str]) -> dict[str, float]:
    """Return {"mass,depth": 2.0} for ["mass,depth=2"]."""
    weights = {}
    for text in texts:
        if not (found := re.fullmatch(r"(.+)=\s*(\d*[.,]?\d+)\s*", text)):
            problem = _("--weight takes columns and a number, as in mass=2; got {0!r}.")
            raise ValueError(problem.format(text))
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
    plan: Plan | None = None,
) -> TableMap:
    """Train a map on a table. The settings are the command's options.

    `train` takes the steps, and may show them as they come. A `plan` gives columns their roles.
    """
    check_choice("--scaling", scaling, SCALINGS)
    check_choice("--lattice", lattice, ("hexagonal", "rectangular"))
    _check_clusters(clusters, method)
    given = {table.find(name): column for name, column in (plan or {}).items()}
    by_options = _left_out(table, exclude, label, color)
    table, variables, codes, full = _read(table, columns, by_options, scaling, as_is, given)
    full = _weighted(table, variables, full, weights or {}, scaling)
    learned, full = learn_scaling(variables, scaling, codes, full)

    rows = learned.apply(variables.known_rows)
    order = content_order(rows)
    rows = rows[order]
    som = _trained(rows, size, lattice, seed, train)
    som.scaling, som.scaling_, som.column_names_ = scaling, learned, variables.feature_names
    literal = [place for place, name in enumerate(variables.names) if name in table.literal]
    orders = [variables.orders.get(name, []) for name in variables.names]
    saved = SavedMap("", som, literal=literal, orders=orders if variables.orders else ())
    label = label or next((name for name in given if given[name].role == "label"), None)
    result = _place(table, variables, saved, label, color)

    whole = Clustering(rows, som.weights_, result.units[order], method or "gaps")
    clustering, lone = cluster_table(variables, whole)
    cuts = cluster_table(variables, Cuts(rows, som.weights_, whole.winners))[0]
    result = replace(result, lone_columns=lone, plan=full, settled=[*given])
    return _divided(result, Segmenter(clustering, cuts), clusters)


def _read(
    table: Table,
    columns: str | None,
    by_options: dict[str, str],
    scaling: str,
    as_is: str | None,
    plan: Plan,
) -> tuple[Table, Variables, Matrix, Plan]:
    """Return the table as a new map reads it, its variables, their missing codes and their plan."""
    is_all = as_is == "all" and not table.matches(as_is)
    untreated = table.columns if is_all else table.select(as_is) if as_is else []
    untreated += [name for name, column in plan.items() if column.treatment == "as is"]
    table = without_units(table.with_literal(untreated))

    planned = {name: SET_ASIDE[each.role] for name, each in plan.items() if each.role in SET_ASIDE}
    left_out, shares = planned | by_options, scaling == "proportion"
    if columns is None:
        wanted = [x for x in plan if plan[x].role in LEARNED and by_options.get(x) != "excluded"]
        left_out = {name: "text" for name in untreated if not table.is_numeric(name)} | left_out
        names, left_out = choose_columns(
            table, left_out, wanted, categories=not shares, constants=shares
        )
        # In a table of little else, x and y are what was measured.
        places = find_places(table, [name for name in names if name not in plan])
        if len(names) > 2 + (len("".join(places)) == 2):
            names = [name for name in names if name not in places]
            left_out = _the_rest(table, names, left_out, N_("place"))
    else:
        names = _named(table, columns, by_options)
        left_out = _the_rest(table, names, left_out, N_("not in --columns"))

    full = completed(table, names, plan, may_be_taxa=scaling == "zscore")
    categories = [name for name in names if full[name].role == "category"]
    orders = {name: full[name].order for name in names if full[name].order}
    taxa = [name for name in names if full[name].treatment == "hellinger"]
    features = features_of(table, names, categories)
    variables = read_variables(table, features, left_out, orders, taxa)
    for feature, values in zip(variables.features, variables.X.T, strict=True):
        if np.isnan(values).all():
            problem = _("{source}: column {name!r} holds no number. Leave it out.")
            raise ValueError(problem.format(source=table.source, name=feature.column))
    codes = missing_codes(table, variables, [*untreated, *taxa])
    return table, _checked(table, variables, codes, scaling), codes, full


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
        problem = _(
            "{0} holds scaled weights, and {1} is not scaled. Use the model.nk that was "
            "written with it, which knows the scaling."
        )
        raise ValueError(problem.format(saved.source, table.source))
    if is_scaled and som.scaling_.kind != "none":
        problem = _(
            "{0} is scaled already, and {1} would scale it again. Use the original table, or "
            "map.cod."
        )
        raise ValueError(problem.format(table.source, saved.source))
    left_out = _left_out(table, exclude, label, color)
    features = _matched(table, saved, columns, left_out)
    names = list(dict.fromkeys(feature.column for feature in features))
    table = table.with_literal([name for place, name in enumerate(names) if place in saved.literal])
    left_out = _the_rest(table, names, left_out, N_("not in the saved map"))
    learned = som.scaling_ if isinstance(som.scaling_, ColumnScaling) else None
    orders = {name: order for name, order in zip(names, saved.orders, strict=False) if order}
    taxa = [features[number].column for number in learned.taxa] if learned else []
    variables = read_variables(table, features, left_out, orders, taxa)
    codes = learned.codes if learned else np.full(1, np.nan)
    result = _place(
        table, _checked(table, variables, codes, som.scaling_.kind), saved, label, color
    )
    kept = saved.unit_clusters if clusters is None and method is None else None
    if kept is not None and (saved.unit_segments is not None or kept.any()):
        segments = kept if saved.unit_segments is None else saved.unit_segments
        return replace(result, unit_clusters=kept, unit_segments=segments)
    # Drawn from the weights alone, the clusters are the same for every table. Gaps show among
    # them only if it is known which units won no rows.
    units = saved.fence.units if saved.fence else np.arange(len(som.weights_))
    among = som.weights_[units], som.weights_, units
    clustering = Clustering(*among, method or ("gaps" if saved.fence else "kmeans"))
    segmenter = Segmenter(clustering, Cuts(*among))
    if kept is not None:  # it was saved with no clusters, before maps had segments
        return replace(result, unit_segments=segmenter.cuts.found.units)
    return replace(_divided(result, segmenter, clusters), segmenter=None, shown=None)


def _divided(result: TableMap, segmenter: Segmenter, count: int | None) -> TableMap:
    """Return the result with its clusters and its segments, which are one if a count is asked."""
    segments = segmenter.chosen if count is None else segmenter.divide(count)
    clusters = segmenter.clustering.found if count is None else segments
    result = replace(result, unit_clusters=clusters.units, unit_segments=segments.units)
    return replace(result, segmenter=segmenter, shown=segments, asked=count)


def _trained(
    rows: Matrix,
    size: tuple[int, ...] | None,
    lattice: str,
    seed: int,
    train: Callable[[Trace], object],
) -> SOM:
    n_units = math.prod(size) if size else 0
    if n_units > MAX_UNITS or n_units * rows.shape[1] > MAX_WEIGHTS:
        problem = _("--size is beyond the limits of {0:,} units and {1:,} weights.")
        raise ValueError(problem.format(MAX_UNITS, MAX_WEIGHTS))
    algorithm = "batch" if n_units > BATCH_ABOVE else "auto"
    som = SOM(size, lattice, algorithm=algorithm, random_state=seed, engine="fast")
    shuffled = np.random.default_rng(seed).permutation(len(rows))
    sample = rows[shuffled[:ORDERING_ROWS]]
    if len(rows) < 2 * ORDERING_ROWS or np.isnan(sample).all(axis=0).any():  # or a column is lost
        train(som.fit_steps(rows))
        return som
    # A sample orders a map as well as a long table does. Then a far larger one tunes it.
    som.set_params(shape=size or default_shape(rows, lattice, "sheet"), algorithm="batch")
    train(som.fit_steps(sample))
    return som.resume(rows[shuffled[:TUNING_ROWS]], [Phase(5, radius=(1.0, 0.7))])


def _matched(
    table: Table, saved: SavedMap, columns: str | None, left_out: dict[str, str]
) -> list[Feature]:
    """Return a saved map's features, each with the column of this table that holds it."""
    som = saved.som
    names = som.column_names_ or [str(number) for number in range(som.n_features_in_)]
    is_ours = isinstance(som.scaling_, ColumnScaling)
    features = Feature.from_names(names) if is_ours else [Feature(name) for name in names]
    needed = list(dict.fromkeys(feature.column for feature in features))
    if columns is not None:
        given = _named(table, columns, left_out)
    elif not som.column_names_:
        given = choose_columns(table, left_out, categories=False, constants=True)[0]
    elif lacking := [name for name in needed if not table.matches(name)]:
        problem = _(
            "{0} has no column {1!r}, which {2} needs. Add it, even blank, or name the map's "
            "{3} columns in order with --columns."
        )
        raise ValueError(problem.format(table.source, lacking[0], saved.source, len(needed)))
    else:
        given = [table.find(name) for name in needed]
    if len(given) != len(needed):
        problem = _(
            "{0} needs {1} columns, and {2} gives {3}. Name them in the map's order with --columns."
        )
        raise ValueError(problem.format(saved.source, len(needed), table.source, len(given)))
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
    named = (color, N_("colour")), (label, "label")
    roles = {table.find(name): role for name, role in named if name}
    return roles | dict.fromkeys(table.select(exclude) if exclude else [], N_("excluded"))


def _named(table: Table, columns: str, left_out: dict[str, str]) -> list[str]:
    if names := [name for name in table.select(columns) if left_out.get(name) != "excluded"]:
        return names
    raise ValueError(_("--exclude leaves none of the --columns."))


def _the_rest(
    table: Table, used: list[str], left_out: dict[str, str], reason: str
) -> dict[str, str]:
    rest = set(table.columns) - set(used)
    return {name: left_out.get(name, reason) for name in table.columns if name in rest}


def _checked(table: Table, variables: Variables, codes: Matrix, scaling: str) -> Variables:
    """Return the variables with their codes made blank. Refuse any that cannot be mapped."""
    X = without_codes(variables.X, codes)
    for (column, level), values in zip(variables.features, X.T, strict=True):
        is_share = scaling == "proportion" or column in variables.taxa
        if is_share and (wrong := (values < 0) | (level is not None)).any():
            problem = _("is a word") if level else _("is negative")
            advice = _("so it has no proportion. Choose another --scaling or treatment.")
            raise table.error(wrong.argmax(), column, f"{problem}, {advice}")
    if np.isnan(X).all():
        raise ValueError(_("{0} holds no number in the map's columns.").format(table.source))
    return replace(variables, X=X)


def _weighted(
    table: Table, variables: Variables, plan: Plan, weights: Mapping[str, float], scaling: str
) -> Plan:
    each = {name: weight for names, weight in weights.items() for name in table.select(names)}
    for name, weight in each.items():
        check_number("--weight", weight, 0.001, 1000)
        if name not in plan:
            problem = _("--weight names {name!r}, which is left out ({reason}).")
            raise ValueError(problem.format(name=name, reason=_(variables.left_out[name])))
    plan = {name: replace(plan[name], weight=each.get(name, plan[name].weight)) for name in plan}
    if scaling == "proportion" and any(column.weight != 1 for column in plan.values()):
        raise ValueError(_("Proportions cannot be weighted. Choose another --scaling."))
    return plan


def _place(
    table: Table, variables: Variables, saved: SavedMap, label: str | None, color: str | None
) -> TableMap:
    """Return the rows on their units, all in one cluster."""
    left_out, som = variables.left_out, saved.som
    label = table.find(label) if label else guess_label(table, left_out)
    color = table.find(color) if color else guess_color(table, left_out, variables.categories)
    units, clusters = som.winners(variables.known_rows), np.zeros(len(som.weights_), np.intp)
    return TableMap(table, variables, saved, label, color, units, clusters, clusters)
