from neuralkit.trophic.analysis.indices import occurrence, prey_specific_abundance, schoener_overlap

__all__ = ["occurrence", "prey_specific_abundance", "schoener_overlap"]
