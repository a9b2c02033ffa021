"""Numbers and names as the reader's language writes them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from neuralkit.language import _, ngettext
from neuralkit.trophic.guilds import Species
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED, WHOLE


def number(value: float | np.integer | None, digits: int = 0) -> str:
    """Return a number with the language's own marks, or a dash for none."""
    if value is None:
        return "–"
    sample = _("1,000.5")
    return f"{value:,.{digits}f}".translate({ord(","): sample[1], ord("."): sample[-2]})


def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{number(100 * share, digits)}%"


def trace(percentage: float) -> str:
    """Return a percentage to one decimal, without showing a trace as nothing."""
    return f"<{number(0.1, 1)}" if 0 < percentage < 0.05 else number(percentage, 1)


def span(limits: tuple[float, float]) -> str:
    return f"{100 * limits[0]:.0f}–{100 * limits[1]:.0f}"


def p_value(p: float | None) -> str:
    if p is None:
        return _("cannot be tested")
    return f"< {number(0.001, 3)}" if p < 0.001 else number(p, 3)


def stomachs(count: int) -> str:
    return ngettext("{count} stomach", "{count} stomachs", count).format(count=number(count))


def period_name(name: str) -> str:
    return _("Whole survey") if name == WHOLE else name


def guild_name(guild: str) -> str:
    """Return a guild as it is shown. The user's own names are never translated."""
    return _(guild) if guild in (GENERALIST, UNRESOLVED) else guild


def mixture(shares: Mapping[str, float]) -> str:
    return " + ".join(f"{name} {percent(share)}" for name, share in shares.items())


def main_diet(species: Species) -> str:
    """Return a specialist's main guild, or what a generalist mixes, with the shares."""
    return mixture({species.main: species.main_share} if species.is_specialist else species.mix)


def by_weight(species: Species) -> str:
    """Return the diet by weight if it tells another story, or else ""."""
    if not species.weight_differs:
        return ""
    words = _("{share} {guild} by weight")
    return words.format(share=percent(species.weight_share), guild=species.main_by_weight)


def firmness(species: Species) -> str:
    return _("firm") if species.firm else _("provisional")


def error_lines(rows: Iterable[Mapping[str, Any]], simulated: bool) -> list[tuple[str, list[str]]]:
    """Return the name and the cells of each row of `spreadsheets.error_rows`."""
    lines = []
    for row in rows:
        part = _("training") if row["part"] == "training" else _("validation")
        origin = [_("published") if "data" in row else _("simulated")] * simulated
        cells = [number(row["stomachs"]), number(row["quantization"], 4)]
        cells += [percent(row["topographic"], 2), percent(row["general"], 2)]
        lines.append((", ".join([period_name(row["period"]), *origin, part]), cells))
    return lines
