from neuralkit.trophic.analysis.guilds import Period

__all__ = ["Period"]
