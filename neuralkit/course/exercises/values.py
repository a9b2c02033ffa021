"""Moved."""

from neuralkit.course.exercises.task import BLANK, decode, plain, shape

__all__ = ["BLANK", "decode", "plain", "shape"]
