from neuralkit.trophic.analysis.maps import DietMap

__all__ = ["DietMap"]
