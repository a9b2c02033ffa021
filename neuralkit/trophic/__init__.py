"""Trophic guilds from stomach contents, after Francisco (2004).

survey = read_survey("stomachs.csv", species="species", foods="algae:fish")
study = analyse(survey)
for species in study.periods[0].species:
    print(species.name, species.guild, species.main)
"""

from neuralkit.trophic.analysis.clusters import bray_curtis, find_clusters, indicator_values
from neuralkit.trophic.analysis.comparisons import compare_species
from neuralkit.trophic.analysis.guilds import Period, Species
from neuralkit.trophic.analysis.indices import (
    feeding_index,
    iri_share,
    levins_breadth,
    mean_diet,
    mixing,
    occurrence,
    pianka_overlap,
    pooled_amount,
    prey_curve,
    prey_specific_abundance,
    prey_table,
    psiri,
    relative_importance,
    schoener_overlap,
    standardised_breadth,
    vacuity,
)
from neuralkit.trophic.analysis.maps import DietMap, protocol
from neuralkit.trophic.analysis.meals import Meals, find_meals
from neuralkit.trophic.analysis.settings import StudySettings
from neuralkit.trophic.analysis.statistics import (
    benjamini_hochberg,
    diet_interval,
    shift_test,
    wilson_interval,
    wilson_limits,
)
from neuralkit.trophic.analysis.study import Study, analyse
from neuralkit.trophic.corumba import (
    published_errors,
    published_guilds,
    published_subguilds,
    real_stomachs,
    simulate_corumba,
)
from neuralkit.trophic.reading.reader import read_survey
from neuralkit.trophic.reporting.tables import summary, tables
from neuralkit.trophic.survey import Survey

__all__ = [
    "DietMap",
    "Meals",
    "Period",
    "Species",
    "Study",
    "StudySettings",
    "Survey",
    "analyse",
    "benjamini_hochberg",
    "bray_curtis",
    "compare_species",
    "diet_interval",
    "feeding_index",
    "find_clusters",
    "find_meals",
    "indicator_values",
    "iri_share",
    "levins_breadth",
    "mean_diet",
    "mixing",
    "occurrence",
    "pianka_overlap",
    "pooled_amount",
    "prey_curve",
    "prey_specific_abundance",
    "prey_table",
    "protocol",
    "psiri",
    "published_errors",
    "published_guilds",
    "published_subguilds",
    "read_survey",
    "real_stomachs",
    "relative_importance",
    "schoener_overlap",
    "shift_test",
    "simulate_corumba",
    "standardised_breadth",
    "summary",
    "tables",
    "vacuity",
    "wilson_interval",
    "wilson_limits",
]
