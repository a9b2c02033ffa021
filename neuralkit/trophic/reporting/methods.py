"""The methods of a study, as a paper would give them."""

from collections.abc import Iterator
from pathlib import Path

from neuralkit import __version__
from neuralkit.language import _
from neuralkit.trophic.analysis.maps import MOST_BATCH_ROWS
from neuralkit.trophic.analysis.study import Study
from neuralkit.trophic.reporting.wording import by_measure, number, percent
from neuralkit.trophic.survey import IGNORED, MEASURES, TRACE, UNIDENTIFIED

# Each is listed if the paragraphs name its first author, whose name no language changes.
REFERENCES = Path(__file__).with_name("references.txt").read_text("utf-8").splitlines()


def paragraphs(study: Study) -> list[str]:
    topics = _data, index_sentences, _clusters, _meals, _maps, _calls, _tests
    texts = filter(None, (" ".join(topic(study)) for topic in topics))
    closing = _("The analysis used neuralkit {version} with seed {seed}.")
    return [*texts, closing.format(version=__version__, seed=study.settings.seed)]


def references(study: Study) -> list[str]:
    """Return the works that the paragraphs cite."""
    text = " ".join(paragraphs(study))
    return [work for work in REFERENCES if work.partition(",")[0] in text]


def index_sentences(study: Study) -> Iterator[str]:
    """Yield the definitions of the diet indices that this survey allows."""
    blanks = {"share": MEASURES[study.survey.measure], "measure": by_measure(study)}
    yield _("{share} is a prey's share of a species' pooled contents, {measure}.").format(**blanks)
    if not study.survey.is_summarised:
        yield _(
            "%FO is the share of non-empty stomachs that held it (Hyslop, 1980). The feeding "
            "index %IAi is %FO × {share}, as a share of its sum (Kawakami and Vazzoler, 1980). "
            "Prey-specific abundance is its share in the stomachs that held it (Amundsen et "
            "al., 1996)."
        ).format(**blanks)
    if study.survey.counts is not None:
        yield _(
            "%N is its share by number. %IRI is %FO × (%N + {share}), as a share of its sum "
            "(Pinkas et al., 1971; Cortés, 1997). %PSIRI is the average of its mean shares per "
            "stomach, by number and {measure} (Brown et al., 2012)."
        ).format(**blanks)
    yield _(
        "For mean diets P and Q, niche breadth is 1 / ΣP² (Levins, 1968), and overlap is 1 − "
        "Σ|P − Q| / 2 (Schoener, 1970) or ΣPQ / √(ΣP² ΣQ²) (Pianka, 1973)."
    )


def _data(study: Study) -> Iterator[str]:
    survey = study.survey
    if study.simulated:
        yield _("These stomachs are simulated.")
    if survey.is_summarised:
        yield _("Each row of the data was the whole diet of a species.")
    else:
        sentence = _(
            "Of {examined} stomachs examined, {empty} were empty and {analysed} were analysed. "
            "Contents were expressed as proportions, and a species' diet was the mean of its "
            "stomachs, of which it needed at least {least}."
        )
        yield sentence.format(
            examined=number(len(survey)),
            empty=number(survey.empty.sum()),
            analysed=number(sum(period.stomachs for period in study.periods)),
            least=study.settings.min_stomachs,
        )
    if len(study.periods) > 1:
        sentence = _("Each period ({periods}) had its own mean diets and calls.")
        yield sentence.format(periods=", ".join(each.name for each in study.periods))
    if survey.is_grouped:
        sentence = _("The {prey} prey were summed into {foods} foods.")
        yield sentence.format(prey=len(survey.prey.foods), foods=len(survey.foods))
    if any(each.reason == UNIDENTIFIED for each in study.excluded):
        yield _("Unidentified matter was set aside, with no effect on vacuity.")
    if left_out := [each.name for each in study.excluded if each.reason == IGNORED]:
        sentence = _("These items were left out first, with no effect on vacuity: {items}.")
        yield sentence.format(items=", ".join(left_out))
    if survey.unweighed.any() or (survey.prey.amounts == TRACE).any():
        sentence = _(
            "A prey with no amount counted as a trace. If its median amount was at least that of "
            "the rest of its stomach, the stomach was left out (n = {count})."
        )
        yield sentence.format(count=number(survey.unweighed.sum()))


def _clusters(study: Study) -> Iterator[str]:
    if not study.has_guilds:
        return
    yield _(
        "To find guilds, the mean diets of the species were joined by average linkage on "
        "Bray–Curtis distances. The tree was cut, no lower than 1/3, at the highest mean "
        "silhouette ({silhouette}; Rousseeuw, 1987). A species that was alone was scored as if its "
        "guild lay at 2/3, and no less than 0. One with a negative silhouette was left unassigned. "
        "Guilds were named for their members' largest foods and their indicator foods (IndVal; "
        "Dufrêne and Legendre, 1997), whose p-values, from 999 permutations, test no guild."
    ).format(silhouette=number(study.found.silhouette, 2))
    if study.found.resamples:
        yield _(
            "Stability was the mean Jaccard similarity (Hennig, 2007) over {count} Bayesian "
            "bootstrap resamples of the sampling units."
        ).format(count=study.found.resamples)


def _meals(study: Study) -> Iterator[str]:
    method = _(
        "To find kinds of meal, the proportions in {trained} samples trained a hexagonal "
        "self-organizing map (Kohonen, 1982) of {rows} × {columns} units, from their principal "
        "components, for {epochs} epochs. The units, each weighted by its samples, were joined by "
        "Ward's linkage and cut into kinds (k = {count}), which were named by IndVal (Dufrêne and "
        "Legendre, 1997)."
    )
    (rows, columns), placed = study.settings.shape, int(study.meals.hits().sum())
    trained = min(placed, MOST_BATCH_ROWS)
    sizes = {"rows": rows, "columns": columns, "count": len(study.meals.kinds)}
    yield method.format(trained=number(trained), epochs=len(study.meals.som.history_), **sizes)
    if trained < placed:
        yield _("Those samples were drawn at random, and then all were placed on the map.")
    if not study.settings.meals:
        yield _(
            "That was the fewest kinds whose silhouette, measured to their means, lay within 0.02 "
            "of the best. Cuts had at most 12 kinds, each with 30 samples or 3% of them, and "
            "differing by at least a third of their diets."
        )


def _maps(study: Study) -> Iterator[str]:
    settings = study.settings
    if study.survey.is_summarised:
        return
    yield _(
        "To measure specialisation, following Francisco (2004), a hexagonal map of 8 × 6 units was "
        "trained on 70% of each species' stomachs, for {epochs} epochs: a seventh of them "
        "at a rate of 0.5 and a radius from 2 to 1, and the rest at 0.05 and from 1 to 0."
    ).format(epochs=study.epochs)
    if any(len(period.map.som.history_) > study.epochs for period in study.periods):
        yield _("To save memory, those steps were taken on a random sample of them.")
    if settings.hellinger:
        yield _("The maps were trained on the square roots of the proportions.")
    if settings.equal_weight:
        yield _("Every species had equal weight in training.")
    if settings.regions == "dominant":
        yield _(
            "Each unit joined the class of food with the largest weight. A stomach counted for its "
            "unit's class or, if that was under a third of it, for its own largest class."
        )
    else:
        yield _(
            "Units were grouped into regions by the rule “{rule}”, and each region joined the "
            "largest class of food in its diet."
        ).format(rule=settings.regions)
    counts = [period.n_maps for period in study.periods]
    span = "–".join(map(str, sorted({min(counts), max(counts)})))
    averaged = _("Shares were averaged over this and further batch maps (n = {count}).")
    yield averaged.format(count=span)


def _calls(study: Study) -> Iterator[str]:
    if study.survey.is_summarised:
        rule = _("A species was a specialist if one food made up at least {threshold} of its diet.")
    else:
        rule = _(
            "A species was a specialist if one class of food held at least {threshold} of its "
            "stomachs and half of its mean diet, and otherwise a generalist."
        )
    yield rule.format(threshold=percent(study.settings.threshold, 1))
    yield _(
        "A call was firm if it held throughout the 90% intervals of these shares. Intervals were "
        "Wilson's, at the effective sample size given by the variance between sampling units."
    )


def _tests(study: Study) -> Iterator[str]:
    survey = study.survey
    if survey.is_summarised:
        return
    if survey.haul_columns:
        sentence = _("The sampling unit was the haul (n = {count}).")
        yield sentence.format(count=number(len(set(survey.hauls.tolist()))))
    else:
        yield _("The sampling unit was the stomach.")
    if study.sizes and len(study.periods) > 1:
        yield _("Size classes pooled all periods, and each stomach counted for its largest food.")
    if study.changes or study.sizes or study.differences:
        yield _(
            "Mean diets were compared by permuting sampling units. The statistic was the "
            "pseudo-F for unequal dispersions (F2; Anderson et al., 2017) on Euclidean "
            "distances, with variances taken between sampling units, as a normal score for its "
            "Satterthwaite degrees of freedom. A haul that spanned the levels compared had its "
            "levels permuted within it. Permutations ran to 999 or more, or until 50 matched "
            "the data, and p-values were corrected after Benjamini and Hochberg (1995)."
        )
    yield _(
        "A cumulative prey curve was taken to have levelled off if its last step added at most "
        "0.05 new prey per stomach. Its band is 1.96 standard errors (Colwell et al., 2004)."
    )
