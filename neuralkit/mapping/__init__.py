"""From any table to a Kohonen map, with a unit and a cluster for each row."""

from neuralkit.mapping.analysis import apply_map, map_table, parse_size, parse_weights, read_columns
from neuralkit.mapping.export import write_som_pak, write_tables
from neuralkit.mapping.result import Cluster, TableMap
from neuralkit.mapping.saved import SavedMap, load_map
from neuralkit.mapping.scaling import ColumnScaling

__all__ = [
    "Cluster",
    "ColumnScaling",
    "SavedMap",
    "TableMap",
    "apply_map",
    "load_map",
    "map_table",
    "parse_size",
    "parse_weights",
    "read_columns",
    "write_som_pak",
    "write_tables",
]
