"""The sentences that a reader meets first: a study's three headlines, and each species' answer."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from neuralkit.io import some_of
from neuralkit.language import _, ngettext
from neuralkit.matrix import row_proportions
from neuralkit.trophic.analysis.clusters import STABLE
from neuralkit.trophic.analysis.guilds import Period, Species, diet_table
from neuralkit.trophic.analysis.indices import mixing
from neuralkit.trophic.analysis.study import Study
from neuralkit.trophic.reporting import wording
from neuralkit.trophic.reporting.wording import MOST_TOLD, number, percent, stomachs
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED

CROSSES = 0.1  # the least gain, in a kind's share of the stomachs, that is told


def headlines(study: Study) -> dict[str, str]:
    """Return three findings by their topics: meals, guilds, and what only single stomachs show."""
    (meals, *others), (period, only) = meal_findings(study), study.calls[0]
    found = {_("Kinds of meal"): meals}
    if study.has_guilds:
        found[_("Guilds")] = wording.cluster_findings(study)[0]
    else:
        found[wording.period_name(period.name)] = answer(study, period, only.name)
    if others:
        return found | {_("Single stomachs"): others[0]}
    return found | {_("Specialists and generalists"): wording.call_findings(study)[0]}


def meal_findings(study: Study) -> list[str]:
    meals, counts = study.meals, study.meals.among()
    kinds = [f"{k.name} ({percent(counts[k.number - 1] / counts.sum())})" for k in meals.kinds]
    found = ngettext(
        "In {sample}, the map finds one kind of meal: {kinds}.",
        "In {sample}, the map finds {count} kinds of meal: {kinds}.",
        len(kinds),
    )
    is_summarised = study.survey.is_summarised
    sample = _("the species' whole diets") if is_summarised else stomachs(int(sum(counts)))
    sentences = [found.format(sample=sample, count=len(kinds), kinds=some_of(kinds, MOST_TOLD))]
    if is_summarised:
        return sentences
    for by, names in study.shifted.items():
        moves = filter(None, (_crossing(study, by, name) for name in names))
        sentences.append(" ".join(islice(moves, 2)))
    broad = {each.name for _period, each in study.calls if each.guild == GENERALIST}
    ranked = sorted(broad, key=lambda name: (-len(study.fed_rows[name]), name))
    ways: dict[str, list[str]] = {}
    for name in ranked:
        ways.setdefault(_mixing(study, name)[0], []).append(name)
    sentence = _("Generalists with {}: {}.")
    sentences.append(" ".join(sentence.format(way, some_of(ways[way], 4)) for way in ways))
    if counts.sum() < 2 * len(meals.of_units):
        sentence = _("The map has {units} units and only {stomachs}. Try a smaller --shape.")
        sentences.append(sentence.format(units=len(meals.of_units), stomachs=sample))
    return list(filter(None, sentences))


def single_stomachs(study: Study, name: str) -> list[str]:
    """Return how a species crosses the map, and whether a generalist's meals are mixed."""
    sentences = [_crossing(study, by, name) for by, names in study.shifted.items() if name in names]
    is_broad = any(period[name].guild == GENERALIST for period in study.periods if name in period)
    if is_broad and not study.survey.is_summarised:
        sentence = _(
            "It has {}: the average stomach holds {} of the variety in its diet (unlike stomachs "
            "hold under a third, and mixed meals over two thirds)."
        )
        sentences.append(sentence.format(*_mixing(study, name)))
    return sentences


def _mixing(study: Study, name: str) -> tuple[str, str]:
    """Return how a species' meals make up its diet, and the figure that decides it."""
    within = mixing(study.survey.amounts[study.fed_rows[name]])
    ways = _("unlike stomachs"), _("partly mixed meals"), _("mixed meals")
    return ways[(within >= 1 / 3) + (within > 2 / 3)], percent(within)


def _crossing(study: Study, by: str, name: str) -> str:
    """Return which kind of meal gains most from one class of a species to a later one, if any."""
    classes = study.samples[by][name]
    shares = row_proportions([study.meals.among(rows) for rows in classes.values()])
    # Sizes run from the smallest to the largest. Of periods, any two may be the most unlike.
    pairs = [(0, len(shares) - 1)] if by == "size" else combinations(range(len(shares)), 2)
    first, last = max(pairs, key=lambda pair: (shares[pair[1]] - shares[pair[0]]).max())
    kind = int(np.argmax(shares[last] - shares[first]))
    names = [wording.size_name(study.survey, k) if by == "size" else k for k in classes]
    sentence = _(
        "{species} crosses the map towards {kind}: from {start} of its stomachs ({first}) to "
        "{end} ({last})."
    )
    moved = sentence.format(
        species=name,
        kind=study.meals.kinds[kind].name,
        start=percent(shares[first, kind]),
        end=percent(shares[last, kind]),
        first=names[first],
        last=names[last],
    )
    return moved if shares[last, kind] - shares[first, kind] >= CROSSES else ""


def keenest(study: Study, kind: int) -> dict[str, float]:
    """Return the species with the largest shares of their stomachs in a kind of meal."""
    counts = {name: study.meals.among(rows) for name, rows in study.fed_rows.items()}
    shares = {name: each[kind] / each.sum() for name, each in counts.items()}
    ranked = sorted(shares, key=lambda name: -shares[name])[:MOST_TOLD]
    return {name: shares[name] for name in ranked if shares[name] >= 0.01}


def answer(study: Study, period: Period, name: str) -> str:
    """Return one sentence with how specialised a species is, its guild, and why it is in that."""
    each, owner = period[name], study.owners[period.name, name]
    calls = {GENERALIST: _("a generalist"), UNRESOLVED: _("unresolved")}
    call = f"{calls.get(each.guild, _('a specialist'))} ({wording.firmness(each)})"
    if not study.has_guilds:
        return _("{} is {}: {}.").format(name, call, _diet(study, each))
    own, overlaps = study.found.of(owner), study.found.overlaps[owner]
    place, reasons = _("fits no guild"), []
    if own:
        place = _("is weakly in guild {}, {}") if _doubts(study, owner) else _("is in guild {}, {}")
        place = _("is alone in guild {}, {}") if own.members == [owner] else place
        place = place.format(own.number, own.name)
    if own and (rest := [member for member in own.members if member != owner]):
        diets = diet_table(study.calls[member][1] for member in rest)
        shared = np.minimum(diets, diet_table([each]))
        mates = dict.fromkeys(study.calls[rest[k]][1].name for k in np.argsort(-shared.sum(axis=1)))
        reason = _("on average it shares {} of its diet, led by {}, with the members ({})")
        food = study.survey.foods[shared.sum(axis=0).argmax()]
        reasons.append(reason.format(percent(overlaps[own.number - 1]), food, some_of([*mates], 3)))
    if others := [cluster for cluster in study.found.clusters if cluster is not own]:
        near = max(others, key=lambda cluster: overlaps[cluster.number - 1])
        reason = _("with the nearest other guild, {}, it shares {}")
        reasons.append(reason.format(near.name, percent(overlaps[near.number - 1])))
    return _("{} is {}, and {}: {}.").format(name, call, place, "; ".join(reasons))


def _doubts(study: Study, owner: int) -> list[str]:
    """Return the reasons, if any, why a species' place in its guild is weak."""
    if not (study.has_guilds and (own := study.found.of(owner))):
        return []
    stays, doubts = study.found.stability[owner], []
    if study.found.overlaps[owner, own.number - 1] < 1 / 2:
        doubts.append(_("it shares under half of its diet with the members"))
    if stays is not None and stays < STABLE:
        doubts.append(_("resampling often moves it"))
    if own.stability is not None and own.stability < STABLE:
        doubts.append(_("the guild is unstable ({}, under 0.75)").format(number(own.stability, 2)))
    return doubts


def _diet(study: Study, each: Species) -> str:
    """Return the figures behind a species' call."""
    why = _("its diet is {diet}, and no class of food leads in over {count} of {total} stomachs")
    if study.survey.is_summarised:
        why = _("its diet is {diet}")
    elif each.is_specialist:
        why = _("its diet is {diet}, and {count} of its {total} stomachs hold mainly {main}")
    main = each.main if each.main in each.diet else _("“{name}” foods").format(name=each.main)
    counts = {"count": number(each.leading), "total": number(each.stomachs)}
    return why.format(main=main, diet=wording.main_diet(each), **counts)


def evidence(study: Study, period: Period, name: str) -> Iterator[str]:
    """Yield what a reader needs in order to defend a species' answer, or to doubt it."""
    each, owner = period[name], study.owners[period.name, name]
    if doubts := _doubts(study, owner):
        yield _("Its place is weak because {}.").format("; ".join(doubts))
    if (stays := study.found.stability[owner]) is not None and study.has_guilds:
        sentence = _("It stays in its guild in {share} of resampled surveys.")
        yield sentence.format(share=percent(stays))
    if study.has_guilds:
        yield _("As for its call, {}.").format(_diet(study, each))
    if each.may_be_narrow:
        yield _("Its prey may be of one kind. Group them, and it may be a specialist.")
    if each.weight_differs and not study.survey.is_summarised:
        sentence = _("Every stomach counts equally here. Pooled, large meals would make it {diet}.")
        yield sentence.format(diet=wording.pooled_diet(study, period, name))


def sample_findings(study: Study, name: str) -> Iterator[str]:
    """Yield what was examined of one species, over all periods, and whether that suffices."""
    survey, rows = study.survey, study.survey.by_species[name]
    if len(seen := set(survey.periods[rows].tolist())) > 1:
        periods = some_of([period for period in survey.period_names if period in seen], 8)
        yield _("What follows pools {periods}.").format(periods=periods)
    if survey.is_summarised:
        return
    sentence = _("Stomachs examined: {count}, of which {vacuity} were empty.")
    vacuity = percent(survey.empty[rows].mean())
    yield sentence.format(count=number(len(rows)), vacuity=vacuity)
    if share := survey.unidentified_share(rows):
        yield _(wording.UNIDENTIFIED_SHARE).format(share=percent(share))
    curve = study.prey_curves[name]
    verdict = {
        None: _("One haul cannot show whether the sample suffices."),
        True: _("The sample suffices: a further stomach would add {slope} new prey."),
        False: _("The sample does not suffice: a further stomach would add {slope} new prey."),
    }[curve.suffices]
    yield verdict.format(slope=number(curve.slope, 3))


def why_left_out(study: Study, name: str) -> str:
    sentence = _("{species} was left out. Its non-empty stomachs: {count}. A period needs {least}.")
    count = study.survey.sample_sizes[study.survey.fed & (study.survey.species == name)].sum()
    return sentence.format(species=name, count=number(count), least=study.settings.min_stomachs)


def baseline(study: Study) -> str:
    same = sum(period.baseline[each.name] == each.guild for period, each in study.calls)
    sentence = _(
        "These maps follow Francisco (2004). With no map, counting each stomach's largest food "
        "gives the same call in {same} of {total} cases. The guilds use no map."
    )
    return sentence.format(same=number(same), total=number(len(study.calls)))
