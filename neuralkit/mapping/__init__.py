"""From any table to a Kohonen map, with a unit, a cluster and a segment for each row."""

from neuralkit import publish
from neuralkit.mapping.analysis import (
    apply_map as apply_map,
    map_table as map_table,
    parse_size as parse_size,
    parse_weights as parse_weights,
)
from neuralkit.mapping.describing import Cluster as Cluster
from neuralkit.mapping.export import (
    write_plan as write_plan,
    write_som_pak as write_som_pak,
    write_tables as write_tables,
)
from neuralkit.mapping.plan import read_plan as read_plan
from neuralkit.mapping.result import TableMap as TableMap
from neuralkit.mapping.saved import SavedMap as SavedMap, load_map as load_map
from neuralkit.mapping.scaling import ColumnScaling as ColumnScaling

publish(globals())
