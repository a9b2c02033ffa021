"""Finding lessons, reading them, running their cells, and teaching them in a terminal.

Only the catalogue is gathered here, so that listing lessons never waits for NumPy.
"""

from neuralkit.course.lessons.catalogue import Course, Lesson, load_course

__all__ = ["Course", "Lesson", "load_course"]
