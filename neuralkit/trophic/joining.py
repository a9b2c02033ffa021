"""Surveys that are kept in several tables: predators beside their prey, or a table per period."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit.matrix import Matrix
from neuralkit.trophic.names import code_key, one_spelling
from neuralkit.trophic.order import in_order
from neuralkit.trophic.sheet import Sheet
from neuralkit.trophic.survey import BY_STOMACH, WHOLE, Survey


def linked(fish: Sheet, meals: Sheet, contents: Survey) -> Survey:
    """Return a stomach for each predator, with the contents that bear its id, or else empty."""
    place: dict[tuple[str, ...], int] = {}
    for row, key in enumerate(_ids(fish)):
        if fish.kept[row] and key in place and fish.kept[place[key]]:
            problem = (
                f"is also the id in row {fish.table.row_numbers[place[key]]}. List in --stomach "
                "all the columns that tell fish apart."
            )
            raise fish.table.error(row, fish.ids[0], problem)
        if fish.kept[row] or key not in place:
            place[key] = row
    owners = np.array([place.get(key, -1) for key in _ids(meals)])
    meals.refuse(owners < 0, meals.ids[0], f"is the id of no fish in {fish.table.source}.")
    eaters = owners[np.searchsorted(meals.table.row_numbers, contents.rows)]
    rows, counted = np.flatnonzero(fish.kept), fish.kept[eaters]

    def by_fish(values: Matrix) -> Matrix:
        spread = np.zeros((len(rows), values.shape[1]))
        meal, food = np.nonzero((values != 0) & counted[:, None])
        np.add.at(spread, (np.searchsorted(rows, eaters[meal]), food), values[meal, food])
        return spread

    fish.notes += [f"{Path(meals.table.source).name}: {note}" for note in contents.notes]
    fish.excluded += contents.excluded
    counts = None if contents.counts is None else by_fish(contents.counts)
    return fish.survey(by_fish(contents.amounts), contents.foods, rows, counts)


def stacked(parts: Mapping[str, Survey]) -> Survey:
    """Return one survey, in which each part's name becomes its period, or the start of it."""
    surveys = list(parts.values())
    if len(surveys) == 1:
        return surveys[0]
    notes = [f"{name}: {note}" for name, part in parts.items() for note in part.notes]
    spelt = one_spelling([food for part in surveys for food in part.foods], notes)
    foods = list(dict.fromkeys(spelt))
    columns = np.split(
        np.array(list(map(foods.index, spelt))), np.cumsum([len(part.foods) for part in surveys])
    )

    def by_food(name: str) -> Matrix:
        blocks = [np.zeros((len(part), len(foods))) for part in surveys]
        for block, part, places in zip(blocks, surveys, columns, strict=False):
            np.add.at(block.T, places, getattr(part, name).T)
        return np.vstack(blocks)

    periods = [
        name if period == WHOLE else f"{name} / {period}"
        for name, part in parts.items()
        for period in part.periods.tolist()
    ]
    period_names, chronological = in_order(list(dict.fromkeys(periods)))
    first = surveys[0]
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in surveys]) for name in BY_STOMACH
    }
    joined["species"] = np.array(one_spelling(joined["species"].tolist(), notes))
    joined["periods"] = np.array(periods)
    joined["hauls"] = np.concatenate([at + len(parts) * s.hauls for at, s in enumerate(surveys)])
    return replace(
        first,
        **joined,
        amounts=by_food("amounts"),
        counts=None if first.counts is None else by_food("counts"),
        haul_columns=tuple(dict.fromkeys(each for part in surveys for each in part.haul_columns)),
        foods=foods,
        food_guilds=foods,
        period_names=period_names,
        chronological=chronological,
        name=", ".join(dict.fromkeys(part.name for part in surveys)),
        simulated=any(part.simulated for part in surveys),
        excluded=tuple(
            replace(each, period=name) for name, part in parts.items() for each in part.excluded
        ),
        notes=tuple(notes),
    )


def _ids(sheet: Sheet) -> list[tuple[str, ...]]:
    columns = (map(code_key, sheet.table.text(column)) for column in sheet.ids)
    return list(zip(*columns, strict=True))
