"""Kohonen maps and their relatives."""

from neuralkit import publish
from neuralkit.matrix import best_matching_unit as best_matching_unit
from neuralkit.som.base import (
    REGION_METHODS as REGION_METHODS,
    Map as Map,
    best_map as best_map,
    combined_error as combined_error,
    edge_lengths as edge_lengths,
    expanded_u_matrix as expanded_u_matrix,
    find_regions as find_regions,
    fit_many as fit_many,
    hit_weighted_heights as hit_weighted_heights,
    prune as prune,
    prune_steps as prune_steps,
    unit_heights as unit_heights,
)
from neuralkit.som.clusters import (
    Clusters as Clusters,
    ClusterSearch as ClusterSearch,
    content_order as content_order,
    lower_peak as lower_peak,
)
from neuralkit.som.gas import (
    Gas as Gas,
    GrowingNeuralGas as GrowingNeuralGas,
    stale_links as stale_links,
)
from neuralkit.som.growing import (
    GrowingGrid as GrowingGrid,
    GrowingSOM as GrowingSOM,
    chain_update as chain_update,
    order_along as order_along,
    place_to_grow as place_to_grow,
    units_to_clone as units_to_clone,
    units_to_prune as units_to_prune,
    with_clones as with_clones,
    with_new_line as with_new_line,
)
from neuralkit.som.kohonen import (
    SOM as SOM,
    batch_update as batch_update,
    initial_weights as initial_weights,
    kohonen_update as kohonen_update,
    pca_weights as pca_weights,
    train_batch as train_batch,
    train_online as train_online,
)
from neuralkit.som.lattice import (
    KERNELS as KERNELS,
    Kernel as Kernel,
    Lattice as Lattice,
    Neighborhood as Neighborhood,
    bubble as bubble,
    cut_gaussian as cut_gaussian,
    default_shape as default_shape,
    epanechnikov as epanechnikov,
    gaussian as gaussian,
    mexican_hat as mexican_hat,
)
from neuralkit.som.phases import Phase as Phase

publish(globals())
