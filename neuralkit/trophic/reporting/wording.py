"""A study in the reader's language: its findings as sentences, and its numbers and names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from neuralkit.io import some_of
from neuralkit.language import N_, _, ngettext
from neuralkit.trophic import corumba
from neuralkit.trophic.analysis.clusters import STABLE, STAPLE
from neuralkit.trophic.analysis.comparisons import Contrast, contrasts
from neuralkit.trophic.analysis.guilds import Period, Species, diet_table
from neuralkit.trophic.analysis.statistics import SIGNIFICANT
from neuralkit.trophic.analysis.study import EMPTY, TOO_FEW, Study
from neuralkit.trophic.names import header_words, listing, row_ranges
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED, WHOLE, Exclusion, Survey

MOST_TOLD = 6  # species that get a sentence of their own, on any one topic
UNIDENTIFIED_SHARE = N_(
    "Unidentified matter, {share} of the mean stomach, is left out of the diet."
)


def caveat(study: Study) -> str:
    """Return the warning that simulated data must carry, or "" for real data."""
    if corumba.is_corumba(study.survey):
        return _(corumba.CAVEAT)
    return _("These stomachs are simulated.") * study.simulated


def findings(study: Study) -> dict[str, list[str]]:
    topics = {
        _("Specialists and generalists"): call_findings(study),
        _("Diet and size"): size_findings(study),
        _("Between periods"): list(change_findings(study)),
        _("Between species"): difference_findings(study),
        _("Sampling"): sampling_findings(study),
    }
    return {topic: sentences for topic, sentences in topics.items() if sentences}


def cluster_findings(study: Study) -> list[str]:
    clusters = study.found.clusters
    sized = _("{guild} ({count} species)")
    named = [sized.format(guild=each.name, count=len(study.species_in(each))) for each in clusters]
    found = ngettext(
        "By their diets, the species make one guild: {guilds}.",
        "By their diets, the species fall into {count} guilds: {guilds}.",
        len(clusters),
    )
    sentences = [found.format(count=len(clusters), guilds=some_of(named, 12))]
    if lone := {each.name for at, (_p, each) in enumerate(study.calls) if not study.found.of(at)}:
        sentence = _("Fitting no guild, and so unassigned: {species}.")
        sentences.append(sentence.format(species=some_of(sorted(lone), MOST_TOLD)))
    if study.found.resamples and len(clusters) > 1:
        stable = sum((each.stability or 0) >= STABLE for each in clusters)
        sentence = _("Guilds that are stable under resampling: {stable} of {count}.")
        sentences.append(sentence.format(stable=stable, count=len(clusters)))
    return sentences


def call_findings(study: Study) -> list[str]:
    sentences = [period_finding(study, period) for period in study.periods[:MOST_TOLD]]
    if not study.survey.is_grouped and len(study.survey.foods) > 20:
        sentences.append(
            _("The prey are not grouped, so a fish that eats several alike ones is a generalist.")
        )
    # A large meal of something else matters most where it belies a specialist's name.
    belied = [
        f"{each.name} ({pooled_diet(study, period, each.name)})"
        for period, each in study.calls
        if each.is_specialist and each.main_by_weight != each.guild
    ]
    if belied:
        sentence = _("Some specialists hold mostly something else when pooled: {species}.")
        sentences.append(sentence.format(species=some_of(belied, MOST_TOLD)))
    return sentences


def period_finding(study: Study, period: Period) -> str:
    total = len(period.species)
    sentence = _("Specialists: {narrow}. Generalists: {broad}. Firm calls: {firm} of {total}.")
    sentence = sentence.format(
        narrow=sum(each.is_specialist for each in period.species),
        broad=sum(each.guild == GENERALIST for each in period.species),
        firm=sum(each.firm for each in period.species),
        total=total,
    )
    if corumba.is_corumba(study.survey):
        planted = corumba.published_guilds(period.name)
        found = sum(planted.get(each.name) == each.guild for each in period.species)
        recovered = _("The simulated stomachs give the published call for {found} of {total}.")
        sentence += " " + recovered.format(found=found, total=total)
    return sentence if period.name == WHOLE else f"{period.name}: {sentence}"


def size_findings(study: Study) -> list[str]:
    if not study.survey.length_column:
        return []
    tested = [each for each in study.sizes if each.p is not None]
    if not tested:
        return [_("No species has enough stomachs and hauls in two size classes to be tested.")]
    shifted = [each for name in study.shifted["size"] for each in tested if each.name == name]
    sentence = _(
        "The diet changes with size in {shifted} of the {tested} species that can be tested."
    )
    told = [sentence.format(shifted=len(shifted), tested=len(tested))]
    for change in shifted[:MOST_TOLD]:
        (small, first), *_between, (large, last) = change.classes.items()
        small, large = (size_name(study.survey, size) for size in (small, large))
        early, late = diet_table([first, last])
        foods = food_changes(contrasts(early, late, study.survey.foods)[:3])
        sentence = _("{species}, from {small} to {large}: {foods}.")
        told.append(sentence.format(species=change.name, small=small, large=large, foods=foods))
    return told


def food_changes(foods: list[Contrast], between: str = "→") -> str:
    return ", ".join(f"{c.food} {percent(c.first)} {between} {percent(c.second)}" for c in foods)


def change_findings(study: Study) -> Iterator[str]:
    changes, periods = study.changes, study.survey.period_names
    if tested := [each for each in changes if each.p is not None]:
        sentence = _(
            "Of the {tested} species that can be tested, {shifted} shifted diet (q ≤ 0.05), and "
            "{changed} changed call, {firm} of them between firm calls."
        )
        yield sentence.format(
            tested=number(len(tested)),
            shifted=sum(each.shifted for each in tested),
            changed=sum(each.changed for each in tested),
            firm=sum(each.firm for each in tested),
        )
    untested = [each.name for each in changes if len(each.classified_in) > 1 and each.p is None]
    if untested:
        sentence = _("With so few hauls, a change cannot be tested for {species}.")
        yield sentence.format(species=some_of(untested, 8))
    if changes and not (tested or untested):
        yield _("No species has enough stomachs in two periods to compare.")
    if appeared := sum(each.appeared for each in changes):
        sentence = _("Appeared (no stomach examined in {period}): {count} species.")
        yield sentence.format(period=periods[0], count=number(appeared))
    if vanished := sum(each.vanished for each in changes):
        sentence = _("Vanished (no stomach examined in {period}): {count} species.")
        yield sentence.format(period=periods[-1], count=number(vanished))
    if patchy := sum(bool(each.only_in) for each in changes):
        sentence = _("Examined in only some periods: {count} species.")
        yield sentence.format(count=number(patchy))


def difference_findings(study: Study) -> list[str]:
    if len(study.differences) > MOST_TOLD:
        differing = sum(each.q is not None and each.q <= SIGNIFICANT for each in study.differences)
        sentence = _("The diets differ in {count} of {pairs} pairs of species (q ≤ 0.05).")
        return [sentence.format(count=differing, pairs=number(len(study.differences)))]
    sentence = _(
        "{first} and {second} share {overlap} of their diets (q: {q}). They differ most in {foods}."
    )
    return [
        sentence.format(
            first=each.first,
            second=each.second,
            overlap=percent(each.overlap),
            q=p_value(each.q),
            foods=food_changes(each.foods, "/") or "–",
        )
        for each in study.differences
    ]


def sampling_findings(study: Study) -> list[str]:
    survey = study.survey
    if survey.is_summarised:
        return []
    if survey.haul_columns:
        sentence = _(
            "The sampling unit is the haul, as told by {columns}. Hauls examined: {count}."
        )
        count = number(len(np.unique(survey.hauls)))
        unit = sentence.format(columns=listing(survey.haul_columns), count=count)
    elif corumba.is_corumba(survey):
        unit = _("The dissertation prints no hauls, so each stomach was simulated on its own.")
    else:
        unit = _(
            "Every stomach counts as independent. If fish came in hauls, name them with --haul."
        )
    levelled = [bool(curve.suffices) for curve in study.prey_curves.values()]
    sentence = _("The prey curve has levelled off for {count} of {total} species.")
    sentences = [unit, sentence.format(count=number(sum(levelled)), total=number(len(levelled)))]
    if share := survey.unidentified_share(np.arange(len(survey))):
        sentences.append(_(UNIDENTIFIED_SHARE).format(share=percent(share)))
    return sentences


def exclusion_lines(study: Study) -> list[str]:
    """Return a line for each reason in each period, which names what it left out."""
    alike: dict[tuple[str, str], list[Exclusion]] = defaultdict(list)
    for each in study.excluded:
        alike[each.period, each.reason].append(each)
    lines = []
    for (period, reason), entries in alike.items():
        what = some_of(list(map(_entry, entries)), 40)
        if reason == EMPTY:
            count, examined = entries[0].stomachs, int((study.survey.periods == period).sum())
            what = f"{number(count)} / {number(examined)} ({percent(count / examined)})"
        title = _(reason) + f" (< {study.settings.min_stomachs})" * (reason == TOO_FEW)
        where = "" if period in ("", WHOLE) else f", {period}"
        lines.append(f"{title[0].upper()}{title[1:]}{where}: {what}.")
    return lines


def _entry(each: Exclusion) -> str:
    if each.reason == TOO_FEW:
        return f"{each.name} ({each.stomachs})"
    details = [stomachs(each.stomachs)] if each.stomachs else []
    details += [_("row {rows}").format(rows=row_ranges(each.rows))] if each.rows else []
    told = ", ".join(details)
    return f"{each.name} ({told})" if each.name and told else each.name or told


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


def span(limits: tuple[float, float] | None) -> str:
    return f"({100 * limits[0]:.0f}–{100 * limits[1]:.0f})" if limits else ""


def p_value(p: float | None) -> str:
    if p is None:
        return _("cannot be tested")
    return f"< {number(0.001, 3)}" if p < 0.001 else number(p, 3)


def stomachs(count: int) -> str:
    return ngettext("{count} stomach", "{count} stomachs", count).format(count=number(count))


def period_name(name: str) -> str:
    return _("Whole survey") if name == WHOLE else name


def call_name(guild: str) -> str:
    """Return a call, such as "specialist (fish)". The user's own names are never translated."""
    narrow = _("specialist ({food})")
    return _(guild) if guild in (GENERALIST, UNRESOLVED) else narrow.format(food=guild)


def main_diet(species: Species, most: int = 3) -> str:
    """Return the largest foods of a mean diet, with their shares."""
    first, *rest = sorted(species.diet.items(), key=lambda each: -each[1])[:most]
    told = [first, *(each for each in rest if each[1] >= STAPLE)]
    return " + ".join(f"{food} {percent(share)}" for food, share in told)


def by_measure(study: Study) -> str:
    """Return "by weight", or what fits the survey's amounts."""
    return {
        "weight": _("by weight or volume"),
        "volume": _("by volume"),
        "number": _("by number"),
        "occurrence": _("by occurrence"),
        "amount": _("by amount"),
    }[study.survey.measure]


def pooled_diet(study: Study, period: Period, name: str) -> str:
    """Return the main food in all of a species' contents together."""
    amounts = study.survey.amounts[study.fed_in(period.name, name)].sum(axis=0)
    food = study.survey.foods[amounts.argmax()]
    return f"{percent(amounts.max() / amounts.sum())} {food} {by_measure(study)}"


def length_name(survey: Survey) -> str:
    """Return the name of an axis of lengths, with their unit."""
    if survey.length_unit in header_words(survey.length_column):
        return survey.length_column
    unit = survey.length_unit or _("unit not given")
    return f"{survey.length_column} ({unit})"


def size_name(survey: Survey, size: str) -> str:
    return f"{size} {survey.length_unit}".strip()


def firmness(species: Species) -> str:
    return _("firm") if species.firm else _("provisional")


def error_lines(rows: Iterable[Mapping[str, Any]], simulated: bool) -> list[tuple[str, list[str]]]:
    """Return the name and the cells of each row of `tables.error_rows`."""
    lines = []
    for row in rows:
        part = _("training") if row["part"] == "training" else _("validation")
        origin = [_("published") if "data" in row else _("simulated")] * simulated
        cells = [number(row["stomachs"]), number(row["quantization"], 4)]
        cells += [percent(row["topographic"], 2), percent(row["general"], 2)]
        lines.append((", ".join([period_name(row["period"]), *origin, part]), cells))
    return lines
