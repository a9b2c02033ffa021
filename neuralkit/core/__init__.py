"""The Model base, the Step trace, schedules, and saving and loading."""

from neuralkit.core.model import (
    Amount,
    Classifier,
    Clusterer,
    Count,
    Loop,
    Model,
    Moment,
    NotFittedError,
    Positive,
    Share,
    Start,
    Step,
    Trace,
    Training,
    Transformer,
    runs_fast,
)
from neuralkit.core.schedules import SCHEDULES, Schedule, geometric_path
from neuralkit.core.storage import load

__all__ = [
    "SCHEDULES",
    "Amount",
    "Classifier",
    "Clusterer",
    "Count",
    "Loop",
    "Model",
    "Moment",
    "NotFittedError",
    "Positive",
    "Schedule",
    "Share",
    "Start",
    "Step",
    "Trace",
    "Training",
    "Transformer",
    "geometric_path",
    "load",
    "runs_fast",
]
