"""Moved."""

from neuralkit.course.exercises.solutions import prove

__all__ = ["prove"]
