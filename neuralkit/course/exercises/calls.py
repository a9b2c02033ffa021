"""Moved."""

from neuralkit.course.exercises.running import Code, Job, Run

__all__ = ["Code", "Job", "Run"]
