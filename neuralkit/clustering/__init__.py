"""k-means, hierarchical and spanning-tree clustering, and indices of their validity."""

from neuralkit import publish
from neuralkit.clustering.agglomerative import (
    LINKAGES as LINKAGES,
    Agglomerative as Agglomerative,
    cut_tree as cut_tree,
    linkage as linkage,
)
from neuralkit.clustering.divisive import (
    Divisive as Divisive,
    diameter as diameter,
    splinter_group as splinter_group,
)
from neuralkit.clustering.kmeans import (
    KMeans as KMeans,
    assign as assign,
    fill_empty as fill_empty,
    kmeans_plus_plus as kmeans_plus_plus,
    move_centres as move_centres,
    total_error as total_error,
)
from neuralkit.clustering.spanning import (
    SpanningTreeClustering as SpanningTreeClustering,
    connected_components as connected_components,
    inconsistency as inconsistency,
    spanning_tree as spanning_tree,
)
from neuralkit.clustering.validity import (
    Validity as Validity,
    adjusted_rand as adjusted_rand,
    davies_bouldin as davies_bouldin,
    indicator_values as indicator_values,
    silhouette as silhouette,
    silhouette_rows as silhouette_rows,
    validity_table as validity_table,
)

publish(globals())
