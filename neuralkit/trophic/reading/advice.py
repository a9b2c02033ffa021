"""What to tell a user who gave a file but did not name its columns."""

import os
import re
import shlex
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from neuralkit.io import Table, is_total, is_unnamed, name_key
from neuralkit.trophic.names import describes_the_fish, listing
from neuralkit.trophic.reading.hauls import combinations, tells_when_or_where
from neuralkit.trophic.reading.sheet import NOTHING
from neuralkit.trophic.reading.wide_table import (
    FEWEST_ROWS,
    find_sums,
    is_dense,
    is_score,
    is_sparse,
)

# Words in headers, in English, Portuguese and Spanish, the surest first.
CLUES = {
    "species": (
        r"(predator|predador|fish|consumer).?(sp|name)",
        r"^(?!prey).*(species|esp[eé]cie)",
        r"^(predator|predador|consumer|taxon|sp\b)(?!.*(id|no|number)$)|(aphia|code).*predator",
    ),
    "prey": (
        r"(aphia|code).*prey|prey.?(id|code)$",
        r"^(prey|presa|food)?.?(item|name|taxon|species)?$",
        r"prey|presa|item|food|alimento",
    ),
    "period": (r"^(period|per[ií]odo|season|esta[cç][aã]o|estaci[oó]n|phase|fase)$",),
    "amount": (r"volume|weight|mass|peso|amount|quantidade", r"percent|%|number|count"),
    "stomach": (
        r"^(?!aphia).*predator.*id$",
        r"^(stomach|est[oô]mago|fish|peixe|gut|specimen|sample).?(id|no\.?|number|code)?$",
        r"\bid\b|_id|#|individ",
    ),
}


def suggestion(table: Table, paths: list[str], chosen: Mapping[str, Any]) -> str:
    """Return a message that lists the columns and proposes a command. Given options are kept."""
    given = {
        name: ", ".join(value) if isinstance(value, list | tuple) else str(value or "")
        for name, value in chosen.items()
    }
    numeric = [column for column in table.columns if table.is_numeric(column)]
    worded = [column for column in table.columns if column not in numeric]
    species = given["species"] or _guess("species", worded) or _guess("species", numeric)
    hint = "" if species else "If the fish are all of one species, add a column that names it.\n"
    if not given.get("period") and (period := _guess("period", table.columns)):
        hint += f"To compare its periods, add --period {_quoted(period)}.\n"
    coded = [column for column in numeric if re.search(CLUES["prey"][0], name_key(column))]
    filled = [column for column in worded if table.missing(column).mean() < 0.8]
    pools = {"stomach": table.columns, "prey": filled + coded, "amount": numeric}
    layout = {
        part: given[part] or _guess(part, [column for column in pool if column != species])
        for part, pool in pools.items()
    }
    is_long = layout["prey"] and (layout["amount"] or layout["stomach"])
    if not (given["prey"] or given["amount"]) and (given["foods"] or not is_long):
        layout = {"foods": given["foods"] or _food_range(table, numeric, species)}
    elif not layout["stomach"] and _is_one_row_each(table, species, layout["prey"]):
        del layout["stomach"]  # one diet for each species
    layout = {"species": species} | layout
    options = layout | {name: value for name, value in given.items() if name not in layout}
    words = [
        f"--{name.replace('_', '-')} {_quoted(value) if value else 'COLUMN'}"
        for name, value in options.items()
        if value or name in layout
    ]
    command = " ".join(["neuralkit trophic", *map(_quoted, paths), *words])
    return (
        f"Say which columns of {table.source} to use: --species, and then --foods for a table "
        "with a column per food, or --stomach, --prey and --amount for one with a row per prey.\n"
        f"Its columns are {listing(table.columns, 120)}.\n{hint}"
        f"Check this guess, fill in any COLUMN, and run it:\n  {command}"
    )


def _guess(part: str, columns: list[str]) -> str | None:
    found = (
        column for clue in CLUES[part] for column in columns if re.search(clue, name_key(column))
    )
    return next(found, None)


def _is_one_row_each(table: Table, species: str | None, prey: str | None) -> bool:
    columns = [table.text(each) for each in (species, prey) if each and table.matches(each)]
    return len(columns) == 2 and combinations(*columns).max() + 1 == len(table)


def _food_range(table: Table, numeric: list[str], species: str | None) -> str | None:
    """Return the run of columns that are sparse, as foods are and measurements are not."""
    blank = [column for column in table.columns if table.missing(column).all()]
    columns = [
        column
        for column in numeric
        if not (column == species or table.values(column).doubt or is_unnamed(column))
        and not (describes_the_fish(column) or tells_when_or_where(column) or is_total(column))
    ]
    if not columns:
        return None
    amounts = np.array([table.parse(each, blank=np.nan, words=NOTHING)[0] for each in columns]).T
    if len(table) >= FEWEST_ROWS and not is_sparse(amounts).any():
        return None
    unlike_food = (is_dense(amounts) & (len(table) >= FEWEST_ROWS)) | (amounts < 0).any(axis=0)
    unlike_food |= is_score(np.nan_to_num(amounts))
    unlike_food[[column for column, _parts in find_sums(amounts)]] = True
    foods = set(np.array(columns)[~unlike_food].tolist())
    # A prey that nobody ate does not end a run.
    filled = [each for each in table.columns if each not in blank or is_unnamed(each)]
    runs = [list(run) for is_food, run in groupby(filled, foods.__contains__) if is_food]
    # Sparse columns that stand apart may be foods or not, so the choice is left to the user.
    return ":".join(dict.fromkeys([runs[0][0], runs[0][-1]])) if len(runs) == 1 else None


def _quoted(word: str) -> str:
    """Return a word as the user's shell needs it. Double quotes suit every shell, where safe."""
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    return shlex.quote(word) if os.name != "nt" and re.search(r'["$`\\!]', word) else f'"{word}"'
