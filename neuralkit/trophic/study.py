from neuralkit.trophic.analysis.study import Study

__all__ = ["Study"]
