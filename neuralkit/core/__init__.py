"""The Model base, the Step trace, schedules, and saving and loading."""

from neuralkit.core.model import (
    Classifier,
    Clusterer,
    Loop,
    Model,
    Moment,
    NotFittedError,
    Step,
    Trace,
    Transformer,
    runs_fast,
)
from neuralkit.core.schedules import SCHEDULES, Schedule, geometric_path
from neuralkit.core.storage import load

__all__ = [
    "SCHEDULES",
    "Classifier",
    "Clusterer",
    "Loop",
    "Model",
    "Moment",
    "NotFittedError",
    "Schedule",
    "Step",
    "Trace",
    "Transformer",
    "geometric_path",
    "load",
    "runs_fast",
]
