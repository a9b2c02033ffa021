from neuralkit.trophic.analysis.indices import PreyCurve

__all__ = ["PreyCurve"]
