"""The layer under every model: input checks, codings, distances, winners and scaling."""

from neuralkit import publish
from neuralkit.matrix.checks import (
    Array as Array,
    Indices as Indices,
    Labels as Labels,
    Mask as Mask,
    Matrix as Matrix,
    Vector as Vector,
    as_labels as as_labels,
    as_matrix as as_matrix,
    as_row_weights as as_row_weights,
    as_targets as as_targets,
    as_training_matrix as as_training_matrix,
    as_vector as as_vector,
    check_choice as check_choice,
    check_count as check_count,
    check_flag as check_flag,
    check_number as check_number,
    column_names as column_names,
    in_known_order as in_known_order,
    random_generator as random_generator,
)
from neuralkit.matrix.distances import (
    METRICS as METRICS,
    chunks as chunks,
    cosine as cosine,
    differences as differences,
    distances_to as distances_to,
    euclidean as euclidean,
    manhattan as manhattan,
    negative_dot as negative_dot,
    pairwise_distances as pairwise_distances,
    squared_euclidean as squared_euclidean,
    unit_rows as unit_rows,
)
from neuralkit.matrix.fast import NearestSearch as NearestSearch
from neuralkit.matrix.nearest import (
    best_matching_unit as best_matching_unit,
    nearest_rows as nearest_rows,
    rank_nearest as rank_nearest,
    repeated_search as repeated_search,
    squared_distances as squared_distances,
)
from neuralkit.matrix.statistics import (
    SCALINGS as SCALINGS,
    Scaling as Scaling,
    column_moments as column_moments,
    cross_counts as cross_counts,
    group_sums as group_sums,
    principal_axes as principal_axes,
    r_squared as r_squared,
    row_proportions as row_proportions,
    to_binary as to_binary,
    to_bipolar as to_bipolar,
    unit_range as unit_range,
    varies as varies,
    zscore as zscore,
)

publish(globals())
