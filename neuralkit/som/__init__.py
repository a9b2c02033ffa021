"""Kohonen maps and their relatives."""

from neuralkit.matrix import best_matching_unit
from neuralkit.som.base import (
    Map,
    edge_lengths,
    expanded_u_matrix,
    hit_weighted_heights,
    unit_heights,
)
from neuralkit.som.clusters import Clusters, ClusterSearch, lower_peak
from neuralkit.som.column_scaling import ColumnScaling
from neuralkit.som.gas import Gas, GrowingNeuralGas, stale_links
from neuralkit.som.growing import (
    GrowingSOM,
    chain_update,
    order_along,
    units_to_clone,
    units_to_prune,
    with_clones,
)
from neuralkit.som.growing_grid import GrowingGrid, place_to_grow, with_new_line
from neuralkit.som.kernels import (
    KERNELS,
    Kernel,
    Neighborhood,
    bubble,
    cut_gaussian,
    epanechnikov,
    gaussian,
    mexican_hat,
)
from neuralkit.som.kohonen import SOM, batch_update, kohonen_update, train_online
from neuralkit.som.lattice import Lattice
from neuralkit.som.phase import Phase
from neuralkit.som.regions import REGION_METHODS, find_regions
from neuralkit.som.selection import best_map, combined_error, fit_many, prune, prune_steps
from neuralkit.som.start import default_shape, initial_weights, pca_weights
from neuralkit.som.web import content_order

__all__ = [
    "KERNELS",
    "REGION_METHODS",
    "SOM",
    "ClusterSearch",
    "Clusters",
    "ColumnScaling",
    "Gas",
    "GrowingGrid",
    "GrowingNeuralGas",
    "GrowingSOM",
    "Kernel",
    "Lattice",
    "Map",
    "Neighborhood",
    "Phase",
    "batch_update",
    "best_map",
    "best_matching_unit",
    "bubble",
    "chain_update",
    "combined_error",
    "content_order",
    "cut_gaussian",
    "default_shape",
    "edge_lengths",
    "epanechnikov",
    "expanded_u_matrix",
    "find_regions",
    "fit_many",
    "gaussian",
    "hit_weighted_heights",
    "initial_weights",
    "kohonen_update",
    "lower_peak",
    "mexican_hat",
    "order_along",
    "pca_weights",
    "place_to_grow",
    "prune",
    "prune_steps",
    "stale_links",
    "train_online",
    "unit_heights",
    "units_to_clone",
    "units_to_prune",
    "with_clones",
    "with_new_line",
]
