"""Moved to `screen`."""

from neuralkit.terminal.screen import Pacer, forecast, is_small

__all__ = ["Pacer", "forecast", "is_small"]
