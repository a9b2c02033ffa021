"""Moved."""

from neuralkit.course.exercises.task import reading_stored as reading
from neuralkit.course.exercises.task import stored_text as dumps

__all__ = ["dumps", "reading"]
