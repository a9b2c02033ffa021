"""Trophic guilds from stomach contents, after Francisco (2004).

survey = read_survey("stomachs.csv", species="species", foods="algae:fish")
study = analyse(survey)
for species in study.periods[0].species:
    print(species.name, species.guild, species.main)
"""

from neuralkit import publish
from neuralkit.clustering import indicator_values as indicator_values
from neuralkit.trophic.analysis.clusters import (
    bray_curtis as bray_curtis,
    find_clusters as find_clusters,
)
from neuralkit.trophic.analysis.comparisons import compare_species as compare_species
from neuralkit.trophic.analysis.guilds import Period as Period, Species as Species
from neuralkit.trophic.analysis.indices import (
    feeding_index as feeding_index,
    iri_share as iri_share,
    levins_breadth as levins_breadth,
    mean_diet as mean_diet,
    mixing as mixing,
    occurrence as occurrence,
    pianka_overlap as pianka_overlap,
    pooled_amount as pooled_amount,
    prey_curve as prey_curve,
    prey_specific_abundance as prey_specific_abundance,
    prey_table as prey_table,
    psiri as psiri,
    relative_importance as relative_importance,
    schoener_overlap as schoener_overlap,
    standardised_breadth as standardised_breadth,
    vacuity as vacuity,
)
from neuralkit.trophic.analysis.maps import DietMap as DietMap, protocol as protocol
from neuralkit.trophic.analysis.meals import Meals as Meals, find_meals as find_meals
from neuralkit.trophic.analysis.settings import StudySettings as StudySettings
from neuralkit.trophic.analysis.statistics import (
    benjamini_hochberg as benjamini_hochberg,
    diet_interval as diet_interval,
    shift_test as shift_test,
    wilson_interval as wilson_interval,
    wilson_limits as wilson_limits,
)
from neuralkit.trophic.analysis.study import Study as Study, analyse as analyse
from neuralkit.trophic.corumba import (
    published_errors as published_errors,
    published_guilds as published_guilds,
    published_subguilds as published_subguilds,
    real_stomachs as real_stomachs,
    simulate_corumba as simulate_corumba,
)
from neuralkit.trophic.reading.reader import read_survey as read_survey
from neuralkit.trophic.reporting.tables import summary as summary, tables as tables
from neuralkit.trophic.survey import Survey as Survey

publish(globals())
