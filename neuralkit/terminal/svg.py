"""Moved to `canvas`."""

from neuralkit.terminal.canvas import to_svg

__all__ = ["to_svg"]
