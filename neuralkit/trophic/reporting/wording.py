"""A study in the reader's language: its findings as sentences, and its numbers and names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from neuralkit.io import some_of
from neuralkit.language import N_, _, ngettext
from neuralkit.trophic import corumba
from neuralkit.trophic.analysis.clusters import STABLE
from neuralkit.trophic.analysis.comparisons import Contrast, SizeChange, contrasts
from neuralkit.trophic.analysis.guilds import Period, Species, diet_table
from neuralkit.trophic.analysis.statistics import SIGNIFICANT
from neuralkit.trophic.analysis.study import EMPTY, TOO_FEW, Study
from neuralkit.trophic.names import listing, row_ranges
from neuralkit.trophic.survey import GENERALIST, MEASURES, UNRESOLVED, WHOLE, Exclusion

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
    """Return the sentences of each topic. Without groups, the guilds in the data come first."""
    topics = [
        (_("Guilds found in the data"), cluster_findings(study)),
        (_("Specialists and generalists"), call_findings(study)),
    ]
    topics = topics[::-1] if study.survey.is_grouped else topics
    topics += [
        (_("Diet and size"), size_findings(study)),
        (_("Between periods"), change_findings(study)),
        (_("Between species"), difference_findings(study)),
        (_("Sampling"), sampling_findings(study)),
        (_("What the map adds"), map_findings(study)),
    ]
    return {topic: sentences for topic, sentences in topics if sentences}


def cluster_findings(study: Study) -> list[str]:
    clusters = study.found.clusters
    named = [f"{each.name} ({len(study.species_in(each))})" for each in clusters]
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
    if len(study.periods) <= MOST_TOLD:
        sentences = [period_finding(study, period) for period in study.periods]
    else:
        sentence = _("{species} species were classified, in {periods} periods.")
        sentences = [
            sentence.format(species=number(len(study.fed_rows)), periods=len(study.periods))
        ]
    if not study.survey.is_grouped and len(study.survey.foods) > 20:
        sentences.append(
            _("With no groups, each prey is a guild, and a fish that eats several is a generalist.")
        )
    # A large meal of something else matters most where it belies a specialist's name.
    belied = [
        f"{each.name} ({pooled_diet(study, each)})"
        for _period, each in study.calls
        if each.is_specialist and each.main_by_weight != each.guild
    ]
    if belied:
        sentence = _("Some specialists hold mostly something else when pooled: {species}.")
        sentences.append(sentence.format(species=some_of(belied, MOST_TOLD)))
    return sentences


def period_finding(study: Study, period: Period) -> str:
    """Return what one period's calls come to."""
    total = len(period.species)
    sizes = [f"{guild_name(guild)} ({len(members)})" for guild, members in period.guilds.items()]
    sentence = _(
        "{total} species classified from {stomachs}: {guilds}. Firm calls: {firm}."
    ).format(
        total=number(total),
        stomachs=_("their diets") if study.survey.is_summarised else stomachs(period.stomachs),
        guilds=", ".join(sizes if len(sizes) < 10 else [*sizes[:7], "…", sizes[-1]]),
        firm=number(sum(each.firm for each in period.species)),
    )
    if corumba.is_corumba(study.survey):
        planted = corumba.published_guilds(period.name)
        found = sum(planted.get(each.name) == each.guild for each in period.species)
        recovered = _("The simulated stomachs give the published guild for {found} of {total}.")
        sentence += " " + recovered.format(found=found, total=total)
    return sentence if period.name == WHOLE else f"{period.name}: {sentence}"


def size_findings(study: Study) -> list[str]:
    if not study.survey.length_column:
        return []
    tested = [each for each in study.sizes if each.p is not None]
    if not tested:
        return [_("No species has enough stomachs and hauls in two size classes to be tested.")]
    shifted = sorted((each for each in tested if each.shifted), key=lambda each: not each.switched)
    sentence = _(
        "The diet changes with size in {shifted} of the {tested} species that can be tested."
    )
    count = sentence.format(shifted=len(shifted), tested=len(tested))
    return [count, *(size_finding(study, each) for each in shifted[:MOST_TOLD])]


def size_finding(study: Study, change: SizeChange) -> str:
    """Return how a species' smallest class differs from its largest."""
    (small, first), *_between, (large, last) = change.classes.items()
    if first.guild != last.guild:
        sentence = _("{species} goes from {first} at {small} to {last} at {large}.")
        young, old = (
            f"{each.guild} ({percent(each.main_share)})"
            if each.is_specialist
            else f"{guild_name(each.guild)} ({main_diet(each)})"
            for each in (first, last)
        )
        return sentence.format(species=change.name, first=young, small=small, last=old, large=large)
    early, late = diet_table([first, last])
    foods = food_changes(contrasts(early, late, study.survey.foods)[:3])
    sentence = _("{species}, from {small} to {large}: {foods}.")
    return sentence.format(species=change.name, small=small, large=large, foods=foods)


def food_changes(foods: list[Contrast], between: str = "→") -> str:
    return ", ".join(f"{c.food} {percent(c.first)} {between} {percent(c.second)}" for c in foods)


def change_findings(study: Study) -> list[str]:
    changes, periods, sentences = study.changes, study.survey.period_names, []
    if tested := [each for each in changes if each.p is not None]:
        sentence = _(
            "Of the {tested} species that can be tested, {shifted} shifted diet (q ≤ 0.05), and "
            "{changed} changed guild, {firm} of them between firm calls."
        )
        sentences.append(
            sentence.format(
                tested=number(len(tested)),
                shifted=sum(each.shifted for each in tested),
                changed=sum(each.changed for each in tested),
                firm=sum(each.firm for each in tested),
            )
        )
    if untested := [
        each.name for each in changes if len(each.classified_in) > 1 and each.p is None
    ]:
        sentence = _("With so few hauls, a change cannot be tested for {species}.")
        sentences.append(sentence.format(species=some_of(untested, 8)))
    if changes and not sentences:
        sentences.append(_("No species has enough stomachs in two periods to compare."))
    appeared, vanished = sum(c.appeared for c in changes), sum(c.vanished for c in changes)
    if appeared:
        sentence = _("Appeared (no stomach examined in {period}): {count} species.")
        sentences.append(sentence.format(period=periods[0], count=number(appeared)))
    if vanished:
        sentence = _("Vanished (no stomach examined in {period}): {count} species.")
        sentences.append(sentence.format(period=periods[-1], count=number(vanished)))
    if patchy := sum(bool(each.only_in) for each in changes):
        sentences.append(
            _("Examined in only some periods: {count} species.").format(count=number(patchy))
        )
    return sentences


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
        unit = sentence.format(
            columns=listing(survey.haul_columns), count=number(len(np.unique(survey.hauls)))
        )
    elif corumba.is_corumba(survey):
        unit = _("The dissertation prints no hauls, so each stomach was simulated on its own.")
    else:
        unit = _(
            "Every stomach counts as independent. If fish came in hauls, name them with --haul."
        )
    levelled = sum(bool(curve.suffices) for curve in study.prey_curves.values())
    sentence = _("The prey curve has levelled off for {count} of {total} species.")
    sentences = [
        unit,
        sentence.format(count=number(levelled), total=number(len(study.prey_curves))),
    ]
    if share := survey.unidentified_share(np.arange(len(survey))):
        sentences.append(_(UNIDENTIFIED_SHARE).format(share=percent(share)))
    return sentences


def map_findings(study: Study) -> list[str]:
    same = sum(period.baseline[each.name] == each.guild for period, each in study.calls)
    calls = _(
        "With no map, counting each stomach's largest guild gives the same call in {same} of "
        "{total} cases. The guilds found in the data use no map."
    )
    meals = _("The map shows the meals, and who eats them. Kinds of meal: {count}.")
    return [
        calls.format(same=number(same), total=number(len(study.calls))),
        meals.format(count=len(study.meals.clustering.clusters)),
    ]


def species_findings(study: Study, name: str) -> list[str]:
    """Return what was examined of one species, over all periods, and whether that suffices."""
    survey, rows = study.survey, study.survey.by_species[name]
    sentences, seen = [], set(survey.periods[rows].tolist())
    if len(seen) > 1:
        sentence = _(
            "These sentences, the figures and the table of prey pool {periods}. Only the table of "
            "calls keeps the periods apart."
        )
        periods = [period for period in survey.period_names if period in seen]
        sentences.append(sentence.format(periods=some_of(periods, 8)))
    if survey.is_summarised:
        return sentences
    sentence = _("Stomachs examined: {count}, of which {vacuity} were empty.")
    vacuity = percent(survey.empty[rows].mean())
    sentences.append(sentence.format(count=number(len(rows)), vacuity=vacuity))
    if share := survey.unidentified_share(rows):
        sentences.append(_(UNIDENTIFIED_SHARE).format(share=percent(share)))
    curve = study.prey_curves[name]
    verdict = {
        None: _("One haul cannot show whether the sample suffices."),
        True: _("The sample suffices: a further stomach would add {slope} new prey."),
        False: _("The sample does not suffice: a further stomach would add {slope} new prey."),
    }[curve.suffices]
    return [*sentences, verdict.format(slope=number(curve.slope, 3))]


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
    return (
        f"{each.name} ({', '.join(details)})"
        if each.name and details
        else each.name or ", ".join(details)
    )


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


def by_measure(study: Study) -> str:
    """Return "by weight", or what fits the survey's amounts."""
    return {
        "weight": _("by weight or volume"),
        "volume": _("by volume"),
        "number": _("by number"),
        "occurrence": _("by occurrence"),
        "amount": _("by amount"),
    }[study.survey.measure]


def pooled_diet(study: Study, species: Species) -> str:
    """Return the main guild in all its contents together if that tells another story, or ""."""
    if not species.weight_differs:
        return ""
    return f"{percent(species.weight_share)} {species.main_by_weight} {by_measure(study)}"


def share_symbol(study: Study) -> str:
    """Return the heading, such as %W, of a prey's share of the amounts."""
    return MEASURES[study.survey.measure]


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
