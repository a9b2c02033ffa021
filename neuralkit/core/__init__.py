"""The Model base, the Step trace, schedules, and saving and loading."""

from neuralkit import publish
from neuralkit.core.model import (
    Amount as Amount,
    Classifier as Classifier,
    Clusterer as Clusterer,
    Count as Count,
    Loop as Loop,
    Model as Model,
    Moment as Moment,
    NotFittedError as NotFittedError,
    Positive as Positive,
    Share as Share,
    Start as Start,
    Step as Step,
    Trace as Trace,
    Training as Training,
    Transformer as Transformer,
    runs_fast as runs_fast,
)
from neuralkit.core.schedules import (
    SCHEDULES as SCHEDULES,
    Schedule as Schedule,
    geometric_path as geometric_path,
)
from neuralkit.core.storage import load as load

publish(globals())
