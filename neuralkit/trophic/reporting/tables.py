"""A study as plain data: a summary for JSON, and tables for spreadsheets."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import compress
from typing import Any, TypeAlias

import numpy as np

from neuralkit import __version__
from neuralkit.language import speaking
from neuralkit.som import SOM
from neuralkit.trophic import corumba
from neuralkit.trophic.analysis import indices
from neuralkit.trophic.analysis.clusters import DietCluster
from neuralkit.trophic.analysis.comparisons import Change, SizeChange
from neuralkit.trophic.analysis.guilds import Period, Species, diet_table
from neuralkit.trophic.analysis.statistics import diet_interval
from neuralkit.trophic.analysis.study import Study
from neuralkit.trophic.names import row_ranges
from neuralkit.trophic.survey import MEASURES, WHOLE, Survey

MOST_PAIRS = 250_000  # in the table of overlaps; past it, each species' closest are listed
CLOSEST = 10
INDICES = {
    "occurrence": indices.occurrence,
    "pooled_amount": indices.pooled_amount,
    "feeding_index": indices.feeding_index,
    "prey_specific_abundance": indices.prey_specific_abundance,
}
IRI = "relative_importance"

Row: TypeAlias = dict[str, Any]


def tables(study: Study) -> dict[str, Iterator[Row]]:
    """Return each table's rows by its name. `pandas.DataFrame(rows)` takes them as they are."""
    meals = study.meals
    found: dict[str, Iterable[Row]] = {
        "species": (
            {"period": period.name, "species": each.name, **species_row(study, period, each)}
            for period in study.periods
            for each in period.species
        ),
        "clusters": (
            row | {"species": ", ".join(study.species_in(cluster))}
            for cluster in study.found.clusters
            for row in _indicators(cluster)
        ),
        "prey": _prey(study),
        "sizes": (
            {"species": change.name, "size": size, **verdict_row(study, call), **_test(change)}
            for change in study.sizes
            for size, call in change.classes.items()
        ),
        "differences": _differences(study),
        "meals": (row for kind in meals.kinds for row in _indicators(kind)),
        "meal-eaters": _meal_eaters(study),
        "meal-units": _by_unit(meals.som, stomachs=meals.hits(), meal=meals.of_units + 1),
        "diets": _diets(study),
        "overlap": _each_period(study, partial(_overlap, most=MOST_PAIRS // len(study.calls))),
        "changes": map(_change, study.changes),
        "errors": error_rows(study),
        "units": _each_period(study, _units),
        "stomachs": _each_period(study, partial(_stomachs, study)),
        "excluded": (vars(each) | {"rows": row_ranges(each.rows, None)} for each in study.excluded),
    }
    mark = {"data": "simulated"} if study.simulated else {}
    return {
        name: (mark | row for row in rows) if mark else iter(rows) for name, rows in found.items()
    }


def error_rows(study: Study) -> Iterator[Row]:
    """Yield the training and validation errors. The case study has the published ones too."""
    for period in study.periods:
        sources: list[tuple[Row, Any]] = [({}, (period.training, period.validation))]
        if corumba.is_corumba(study.survey):
            sources.append(({"data": "published"}, corumba.published_errors(period.name)))
        for mark, pair in sources:
            for part, errors in zip(("training", "validation"), pair, strict=True):
                if errors:
                    yield mark | {"period": period.name, "part": part} | asdict(errors)


def _indicators(cluster: DietCluster) -> Iterator[Row]:
    for each in cluster.indicators:
        yield _heading(cluster) | {
            "indicator_food": each.food,
            "share_of_diet": each.share,
            "indval": each.value,
            "p": each.p,
        }


def _differences(study: Study) -> Iterator[Row]:
    for pair in study.differences:
        test = {
            "species": pair.first,
            "other_species": pair.second,
            "overlap": pair.overlap,
            "p": pair.p,
            "q": pair.q,
        }
        for each in pair.foods:
            yield test | {
                "food": each.food,
                "share": each.first,
                "other_share": each.second,
                "part_of_difference": each.part,
            }


def _meal_eaters(study: Study) -> Iterator[Row]:
    """Yield the stomachs of each kind in each species, period, and species' period and size."""
    groups = {(name, WHOLE, ""): rows for name, rows in study.fed_rows.items()}
    for period in study.periods if len(study.periods) > 1 else []:
        groups["", period.name, ""] = np.flatnonzero(study.survey.periods == period.name)
    for name, periods in study.samples["period"].items():
        groups |= {(name, period, ""): rows for period, rows in periods.items()}
    for name, sizes in study.samples["size"].items():
        groups |= {(name, WHOLE, size): rows for size, rows in sizes.items()}
    header = ["species", "period", "size", *(kind.heading for kind in study.meals.kinds)]
    for names, rows in groups.items():
        yield dict(zip(header, [*names, *study.meals.among(rows).tolist()], strict=True))


def _by_unit(som: SOM, **columns: Any) -> Iterator[Row]:
    """Yield each unit's place on the map, and then its cells in the given columns."""
    units = np.arange(len(som.weights_))
    row, column = divmod(units, som.lattice_.shape[1])
    return _by_row(unit=units, row=row, column=column, **columns)


def _prey(study: Study) -> Iterator[Row]:
    """Yield each species' table of prey for the whole survey, and then for each period."""
    survey = study.survey
    # Where the amounts are numbers of prey, their share fills the column %N.
    headings = "%N", MEASURES[survey.measure], "%FO", "%IRI", "%PSIRI", "%IAi"

    tables = {(WHOLE, name): table for name, table in study.prey_tables.items()}
    for period, species in study.calls if len(survey.period_names) > 1 else []:
        rows = study.fed_in(period.name, species.name)
        tables[period.name, species.name] = indices.prey_table(survey, rows)
    for (when, name), table in tables.items():
        for group, prey, *values in table:
            row = {"period": when, "species": name, "group": group, "prey": prey or "(subtotal)"}
            yield row | dict(zip(headings, values, strict=True))


def stomach_by_prey(survey: Survey) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """Return the non-empty stomachs as vegan takes them: a header, and facts then amounts."""
    facts: dict[str, Any] = {"data": np.full(len(survey), "simulated")} if survey.simulated else {}
    facts |= {"file_row": survey.rows, "species": survey.species, "period": survey.periods}
    facts |= {"haul": survey.hauls + 1, "length": survey.lengths}
    rows = zip(*(column[survey.fed].tolist() for column in facts.values()), strict=True)
    meals = zip(rows, compress(survey.prey.amounts, survey.fed), strict=True)
    return [*facts, *survey.prey.foods], ((*row, eaten) for row, eaten in meals)


def _each_period(study: Study, rows_of: Callable[[Period], Iterator[Row]]) -> Iterator[Row]:
    return ({"period": period.name} | row for period in study.periods for row in rows_of(period))


def _by_row(**columns: Any) -> Iterator[Row]:
    """Yield the rows of a table that is given by columns. A single value fills its column."""
    cells = (each.tolist() for each in np.broadcast_arrays(*columns.values()))
    return (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


def _diets(study: Study) -> Iterator[Row]:
    """Yield each species' mean diet in each period, and the indices that its sample allows."""
    survey = study.survey
    for period, species in study.calls:
        rows, (diet,) = study.fed_in(period.name, species.name), diet_table([species])
        eaten = np.argsort(-diet, kind="stable")[: np.count_nonzero(diet)]
        amounts, hauls = survey.amounts[rows], survey.hauls[rows]
        found = {"food": np.array(survey.foods), "mean_proportion": diet}
        if np.ptp(hauls):
            found["low"], found["high"] = diet_interval(survey.proportions_of(rows), hauls)
        if not survey.is_summarised:
            found |= {name: index(amounts) for name, index in INDICES.items()}
            if survey.counts is not None:
                found[IRI] = indices.relative_importance(amounts, survey.counts[rows])
        columns = dict.fromkeys(["food", "mean_proportion", "low", "high", *INDICES, IRI])
        columns |= {name: values[eaten] for name, values in found.items()}
        yield from _by_row(period=period.name, species=species.name, **columns)


def _overlap(period: Period, most: int) -> Iterator[Row]:
    """Yield every pair of species once or, if there are too many, each one's closest."""
    names, diets = np.array([each.name for each in period.species]), diet_table(period.species)
    for at, name in enumerate(names):
        others = np.arange(at + 1, len(names))
        if len(names) > 2 * most:
            closeness = diets @ diets[at] / np.sqrt(np.vecdot(diets, diets))
            closeness[at] = -1
            others = np.argsort(-closeness, kind="stable")[:CLOSEST]
        yield from _by_row(
            species=name,
            other_species=names[others],
            pianka=indices.pianka_overlap(diets[at], diets[others]),
            schoener=indices.schoener_overlap(diets[at], diets[others]),
        )


def _change(change: Change) -> Row:
    return {
        "species": change.name,
        "status": plain_status(change),
        **{f"guild ({period})": guild for period, guild in change.guilds.items()},
        **{f"stomachs ({period})": count for period, count in change.stomachs.items()},
        **{f"hauls ({period})": count for period, count in change.hauls.items()},
        "firm_change": change.firm,
        "shift": change.shift,
        "p": change.p,
        "q": change.q,
    }


def _units(period: Period) -> Iterator[Row]:
    main = period.map
    foods = {f"diet ({food})": main.unit_diets[:, at] for at, food in enumerate(main.survey.foods)}
    return _by_unit(main.som, stomachs=main.hits, region=main.guild_names, **foods)


def _stomachs(study: Study, period: Period) -> Iterator[Row]:
    survey, units = period.map.survey, period.map.units
    rows, regions = survey.places, np.take(period.map.guild_names, units)
    meals = {"meal_unit": study.meals.units[rows], "meal": study.meals.of_stomachs[rows] + 1}
    return _by_row(
        file_row=survey.rows, species=survey.species, unit=units, region=regions, **meals
    )


def summary(study: Study) -> Row:
    """Return the result as dicts, lists and numbers: what `neuralkit trophic --json` prints."""
    survey = study.survey
    return {
        "simulated": study.simulated,
        "survey": study.survey.name,
        "data_sha256": study.survey.fingerprint,
        "version": __version__,
        "settings": asdict(study.settings) | {"epochs": study.epochs},
        "clusters": [
            _cluster(each) | {"species": study.species_in(each)} for each in study.found.clusters
        ],
        "meals": [
            _cluster(each) | {"units": each.members, "stomachs": count}
            for each, count in zip(study.meals.kinds, study.meals.among().tolist(), strict=True)
        ],
        "measure": study.survey.measure,
        "haul_columns": list(study.survey.haul_columns),
        "notes": [corumba.CAVEAT] * corumba.is_corumba(study.survey) + study.notes,
        "excluded": [vars(each) | {"rows": list(each.rows)} for each in study.excluded],
        "periods": [
            {
                "name": period.name,
                "stomachs": period.stomachs,
                "hauls": len(set(period.map.survey.hauls)) if survey.haul_columns else None,
                "examined": int(np.sum(survey.periods == period.name)),
                "empty": int(np.sum(survey.periods[survey.empty] == period.name)),
                "maps": period.n_maps,
                "training": asdict(period.training),
                "validation": period.validation and asdict(period.validation),
                "species": [
                    {"name": each.name, **species_row(study, period, each), "diet": each.diet}
                    for each in period.species
                ],
            }
            for period in study.periods
        ],
        "changes": [
            vars(change) | {"status": plain_status(change), "shifted": change.shifted}
            for change in study.changes
        ],
        "sizes": [
            {"name": change.name, **_test(change), "classes": list(_classes(study, change))}
            for change in study.sizes
        ],
        "differences": list(map(asdict, study.differences)),
    }


def _classes(study: Study, change: SizeChange) -> Iterator[Row]:
    for size, call in change.classes.items():
        yield {"name": change.name, "size": size, **verdict_row(study, call), "diet": call.diet}


def verdict_row(study: Study, species: Species) -> Row:
    measure = study.survey.measure
    pooled_by = measure if measure in ("number", "occurrence") else "weight"
    return {
        "stomachs": species.stomachs or None,
        "hauls": species.hauls if study.survey.haul_columns else None,
        "guild": species.guild,
        "share": species.share,
        "share_low": species.interval and species.interval[0],
        "share_high": species.interval and species.interval[1],
        "firm": species.firm,
        "main": species.main,
        "main_share": species.main_share,
        "main_low": species.main_interval and species.main_interval[0],
        "main_high": species.main_interval and species.main_interval[1],
        f"main_by_{pooled_by}": species.main_by_weight,
        f"{pooled_by}_share": species.weight_share,
        "mix": " + ".join(species.mix),
        "leading_stomachs": None if study.survey.is_summarised else species.leading,
    }


def species_row(study: Study, period: Period, species: Species) -> Row:
    survey, curve = study.survey, study.prey_curves.get(species.name)
    examined, (diet,) = study.examined(period.name, species.name), diet_table([species])
    cluster, stability = study.cluster(period.name, species.name)
    stomachs = survey.amounts[examined]
    row = verdict_row(study, species) | {
        "cluster": cluster and cluster.number,
        "cluster_name": cluster and cluster.name,
        "cluster_stability": stability,
        "subguild": period.subguild(species.name),
        "region": species.region,
        "runner_up": species.runner_up,
        "runner_up_share": species.runner_up_share,
        "agreement": species.agreement,
        "baseline_guild": period.baseline[species.name],
        "breadth": species.breadth,
        "standardised_breadth": float(indices.standardised_breadth(diet[survey.eaten])),
        "examined": len(examined),
        "vacuity": float(survey.empty[examined].mean()),
        "unidentified": survey.unidentified_share(examined),
        "prey_curve_slope": curve and curve.slope,
        "sample_suffices": curve and curve.suffices,
        "mixing": None if survey.is_summarised else indices.mixing(stomachs),
    }
    if corumba.is_corumba(study.survey):
        row["published_guild"] = corumba.published_guilds(period.name).get(species.name)
        row["published_subguild"] = corumba.published_subguilds(period.name).get(species.name)
    return row


def _heading(cluster: DietCluster) -> Row:
    return {"number": cluster.number, "name": cluster.name, "stability": cluster.stability}


def _cluster(cluster: DietCluster) -> Row:
    return _heading(cluster) | {"indicators": list(map(asdict, cluster.indicators))}


def _test(change: SizeChange) -> Row:
    return {"shift": change.shift, "p": change.p, "q": change.q, "shifted": change.shifted}


def plain_status(change: Change) -> str:
    with speaking("en"):  # programs read it, and know a call by the name of its column, "guild"
        return re.sub("^(changed|same) call", r"\1 guild", change.status)
