from neuralkit.trophic.analysis.clusters import DietCluster, DietClustering

__all__ = ["DietCluster", "DietClustering"]
