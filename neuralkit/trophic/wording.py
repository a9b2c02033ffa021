from neuralkit.trophic.reporting.wording import guild_name, number, percent

__all__ = ["guild_name", "number", "percent"]
