from neuralkit.trophic.analysis.guilds import diet_table

__all__ = ["diet_table"]
