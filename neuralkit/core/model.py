"""What all models share: settings, one training loop, input checks and saving.

A model is a dataclass. Its settings are the constructor's arguments and are checked when training
starts. What it learns is declared with `field(init=False)` under a name that ends in `_`.
These are scikit-learn's conventions, so its pipelines and searches accept every model.

Each model writes one generator, `training_loop`. `fit_steps` checks the input, and hands that
loop back as a `Trace` of `Step`s, which terminals, animations, lessons and tests all consume.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields
from functools import partial
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core.storage import save
from neuralkit.matrix import SCALINGS, Indices, Labels, Matrix, Scaling
from neuralkit.matrix.checks import (
    as_labels,
    as_matrix,
    as_training_matrix,
    check_choice,
    check_count,
    check_flag,
    check_number,
    column_names,
    in_known_order,
)

# What a training loop yields: (event, metrics, state). The state may hold live arrays.
Moment: TypeAlias = tuple[str, dict[str, float], dict[str, Any]]
Loop: TypeAlias = Generator[Moment, None, None]

# A setting that is annotated with one of these kinds is checked before training starts. The
# annotation is read as text, so its file needs `from __future__ import annotations`.
Count: TypeAlias = int
Amount: TypeAlias = float
Positive: TypeAlias = float
Share: TypeAlias = float
CHECKS: dict[str, Callable[[str, object], object]] = {
    "Count": check_count,  # 1 or more
    "Amount": check_number,  # 0 or more
    "Positive": partial(check_number, above_low=True),
    "Share": partial(check_number, high=1),
    "bool": check_flag,
}

# What a model settles before its first step. Each joins the starting state, less its underscore.
FIXED = ("classes_", "column_names_", "lattice_", "scaling_", "target_scaling_")


def runs_fast(engine: str, *, large: bool) -> bool:
    """Return whether a model's `engine` setting sends this job to its package's fast.py.

    A job is large when the textbook loop would need more than about a tenth of a second.
    """
    check_choice("engine", engine, ("auto", "textbook", "fast"))
    return engine == "fast" or (engine == "auto" and large)


class Start(NamedTuple):
    """What a training loop yields first, once the model is set up. `Trace` explains the parts."""

    kind: str
    epochs: int | None
    state: Mapping[str, Any] | None = None
    y: Labels | None = None
    X: Matrix | None = None  # if the model recodes the rows that it was given


Training: TypeAlias = Generator[Start | tuple[str, Mapping[str, float], dict[str, Any]], None, None]


class NotFittedError(ValueError, AttributeError):
    """A model was asked for something that it has yet to learn."""


@dataclass(frozen=True, eq=False)
class Step:
    """One moment of training. Its arrays are copies, so it never changes afterwards.

    Parameters
    ----------
    index : 0 for the first step of a trace, and -1 for its `start`
    event : what just happened: "epoch", "sample", "grow", "prune", ...
    metrics : numbers worth plotting, such as the error
    state : the model's arrays at that moment

    Examples
    --------
    >>> from neuralkit import SOM
    >>> step = next(SOM(3).fit_steps([[0], [1]]))
    >>> step.event, step.state["weights"].shape
    ('epoch', (3, 1))
    """

    index: int
    event: str
    metrics: Mapping[str, float]
    state: Mapping[str, Any]

    def __post_init__(self) -> None:
        metrics = {name: float(value) for name, value in self.metrics.items()}
        state = {name: _snapshot(value) for name, value in self.state.items()}
        object.__setattr__(self, "metrics", MappingProxyType(metrics))
        object.__setattr__(self, "state", MappingProxyType(state))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and copy by way of plain dicts, since read-only ones allow neither."""
        return Step, (self.index, self.event, dict(self.metrics), dict(self.state))


class Trace(Iterator[Step]):
    """The steps of one run. The model trains as they are taken, and is usable after any of them.

    Parameters
    ----------
    model, loop : the model at work, and its generator of (event, metrics, state)
    X, y : the rows it sees, after any scaling, and their targets if it has any
    epochs : the most epochs that the run can take, when that is known
    learning : whether the steps train the model, and so join its `history_`
    kind : which pictures suit the steps: one of `neuralkit.scenes.KINDS`
    start : the state before any training, kept as a Step that iteration does not yield

    Examples
    --------
    >>> from neuralkit import SOM
    >>> [step.metrics["epoch"] for step in SOM(3, epochs=2).fit_steps([[0], [1]])]
    [1.0, 2.0]
    """

    def __init__(
        self,
        model: Model,
        loop: Loop,
        X: Matrix,
        y: Labels | None = None,
        *,
        epochs: int | None = None,
        learning: bool = True,
        kind: str = "curves",
        start: Mapping[str, Any] | None = None,
    ) -> None:
        self.model, self.X, self.y, self.epochs = model, X, y, epochs
        fixed = {name[:-1]: vars(model)[name] for name in FIXED if name in vars(model)}
        self.kind, self.start = kind, Step(-1, "start", {}, {**fixed, **(start or {})})
        self._loop, self._learning, self._taken = loop, learning, 0
        self._history = vars(model).get("history_")  # each fit starts a new list

    def __next__(self) -> Step:
        self._check_current()
        event, metrics, state = self._take(next(self._loop))
        return Step(self._taken - 1, event, metrics, state)

    def drain(self) -> None:
        """Run to the end without making records."""
        self._check_current()
        for moment in self._loop:
            self._take(moment)

    def _check_current(self) -> None:
        if self._learning and self.model.history_ is not self._history:
            raise ValueError(
                "The model was fitted again after these steps began, and they would spoil that "
                "fit. Call fit_steps again, or give each run a model of its own."
            )

    def _take(self, moment: Moment) -> Moment:
        event, metrics, _ = moment
        self._taken += 1
        if self._learning and metrics and event != "sample":
            self.model.history_.append({name: float(value) for name, value in metrics.items()})
        return moment


def _snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in (list, tuple):
        return tuple(_snapshot(item) for item in value)
    return value


@dataclass(eq=False, repr=False)
class Model:
    """The base of every model. A subclass writes `training_loop`; the rest comes from here.

    Attributes
    ----------
    n_features_in_ : int
        How many columns the training rows had.
    column_names_ : list of str, or None
        Their names, if they came in a data frame.
    scaling_ : Scaling
        What is done to every row before the model sees it.
    history_ : list of dict
        The metrics of each epoch. A name means the same in every model: `epoch` counts from 1,
        `error` is what training lowers, `accuracy` the share of rows labelled rightly, `rate`
        the learning rate, `radius` the neighbourhood's, `units` how many there are, and
        `changes` how many things the epoch changed.

    Examples
    --------
    >>> from neuralkit import NearestMean
    >>> NearestMean().fit([[0], [1], [9]], ["low", "low", "high"]).history_[-1]["accuracy"]
    1.0
    """

    _role: ClassVar[str | None] = None  # "classifier", "regressor" or "clusterer"
    _allows_missing: ClassVar[bool] = False
    _allows_negative: ClassVar[bool] = True
    _scores_poorly: ClassVar[bool] = False  # scikit-learn's checks then expect less of it

    n_features_in_: int = field(init=False)
    column_names_: list[str] | None = field(init=False)
    scaling_: Scaling = field(init=False)
    history_: list[dict[str, float]] = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Set the model up for checked and scaled rows, yield a `Start`, and then each step."""
        raise NotImplementedError

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch", **options: Any
    ) -> Trace:
        """Check the input now, and return the steps of training: per "epoch" or per "sample".

        The model's `training_loop` says what its steps hold, and takes any further options.
        """
        with self._starting_afresh(X, detail) as rows:
            return self._traced(self.training_loop(rows, y, detail, **options), rows)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> Self:
        """Train from scratch and return the model. The options are those of `fit_steps`."""
        self.fit_steps(X, y, **options).drain()
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the trained model to a file that `neuralkit.load` reads."""
        save(self, path)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def set_params(self, **settings: Any) -> Self:
        """Change settings and return the model."""
        for name in settings:
            check_choice(f"A setting of {type(self).__name__}", name, self.get_params())
        vars(self).update(settings)
        return self

    @property
    def feature_names_in_(self) -> Labels:
        """The training columns' names, under scikit-learn's name for them."""
        if self.column_names_ is None:
            raise AttributeError("The training data had no column names.")
        return np.array(self.column_names_, dtype=object)

    def _traced(self, training: Training, rows: Matrix) -> Trace:
        """Run a loop as far as its `Start`, and return the rest of it."""
        kind, epochs, state, y, recoded = cast(Start, next(training))
        loop, X = cast(Loop, training), rows if recoded is None else recoded
        return Trace(self, loop, X, y, epochs=epochs, kind=kind, start=state)

    @contextmanager
    def _starting_afresh(self, X: ArrayLike, detail: str = "epoch") -> Iterator[Matrix]:
        """Forget earlier training and yield X checked, and scaled if there is a `scaling` setting.

        If the block refuses a setting, the model gets back what it had learned.
        """
        check_choice("detail", detail, ("epoch", "sample"))
        for each in fields(self):
            kind, _, optional = str(each.type).partition(" | ")
            value = vars(self).get(each.name)
            if each.init and kind in CHECKS and not (optional and value is None):
                CHECKS[kind](each.name, value)
        rows = as_training_matrix(X, allow_missing=self._allows_missing)
        scaling = Scaling.learn(rows, self.get_params().get("scaling") or "none")
        earlier = dict(vars(self))
        for each in fields(self):
            if not each.init:
                vars(self).pop(each.name, None)
        self.n_features_in_, self.column_names_ = rows.shape[1], column_names(X)
        self.scaling_, self.history_ = scaling, []
        try:
            yield scaling.apply(rows)
        except BaseException:
            self.__dict__ = earlier
            raise

    def _rows(self, X: ArrayLike) -> Matrix:
        """Return new rows as the trained model needs them: checked, matched by name and scaled."""
        width, rows = self.n_features_in_, as_matrix(X, allow_missing=self._allows_missing)
        rows = in_known_order(rows, X, self.column_names_, "X")
        if rows.shape[1] != width:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting {width} "
                "features as input."
            )
        return self.scaling_.apply(rows)

    def _check_whole(self) -> None:
        """Raise an error unless the parts read from a file fit together, and can answer."""
        row, scaling = np.zeros((1, self.n_features_in_)), self.scaling_
        check_choice("scaling", scaling.kind, SCALINGS)
        names = self.column_names_ or [""] * self.n_features_in_
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ValueError("its column names are not text")
        if {scaling.offset.shape, scaling.spread.shape, (len(names),)} != {row[0].shape}:
            raise ValueError("its parts have different numbers of columns")
        for method in ("predict", "transform", "recall"):
            if hasattr(type(self), method):
                with suppress(ValueError):  # that is a message, which can wait until it is asked
                    getattr(self, method)(row)

    if not TYPE_CHECKING:  # a type checker would take this to mean that any attribute exists

        def __getattr__(self, name: str) -> Any:
            derived = hasattr(type(self), name) and "scaling_" not in vars(self)
            if derived or name in self.__dataclass_fields__:
                raise NotFittedError(f"This {type(self).__name__} is not fitted: call fit first.")
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}", name=name)

    def __repr__(self) -> str:
        changed = (
            f"{each.name}={getattr(self, each.name)!r}"
            for each in fields(self)
            if each.init and repr(getattr(self, each.name)) != repr(each.default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        classifies, regresses = self._role == "classifier", self._role == "regressor"
        poor, only_positive = self._scores_poorly, not self._allows_negative
        return utils.Tags(
            estimator_type=self._role,
            target_tags=utils.TargetTags(required=classifies or regresses, multi_output=regresses),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
            classifier_tags=utils.ClassifierTags(poor_score=poor) if classifies else None,
            regressor_tags=utils.RegressorTags(poor_score=poor) if regresses else None,
            input_tags=utils.InputTags(allow_nan=self._allows_missing, positive_only=only_positive),
        )


@dataclass(eq=False, repr=False)
class Classifier(Model):
    """A model that learns from labelled rows and predicts labels."""

    _role: ClassVar[str | None] = "classifier"

    classes_: Labels = field(init=False)

    def predict(self, X: ArrayLike) -> Labels:
        """Return one label per row."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the share of rows labelled correctly."""
        predicted = self.predict(X)
        given = as_labels(y, len(predicted))
        if (given.dtype.kind in "US") != (predicted.dtype.kind in "US"):
            raise ValueError(
                f"y holds labels such as {given.item(0)!r}, but the model learned ones such as "
                f"{predicted.item(0)!r}. Text never equals a number."
            )
        return float(np.mean(predicted == given))

    def _learn_classes(self, y: ArrayLike | None, n_rows: int) -> Labels:
        """Set `classes_` and return each row's index into it."""
        labels = as_labels(y, n_rows)
        if labels.dtype.kind == "f" and (labels % 1).any():
            raise ValueError("Unknown label type: y is continuous, and classes are needed.")
        self.classes_, indices = np.unique(labels, return_inverse=True)
        return indices


@dataclass(eq=False, repr=False)
class Transformer(Model):
    """A model that turns rows into new columns. A subclass writes `_transform`."""

    def _transform(self, rows: Matrix) -> Matrix:
        """Return the new columns for rows that are already checked and scaled."""
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the model's new columns for each row, as an array unless `set_output` says so."""
        columns = self._transform(self._rows(X))
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        library = vars(self).get("_sklearn_output_config", {}).get("transform", usual)
        if library == "default":
            return columns
        named = dict(zip(self.get_feature_names_out(), columns.T, strict=True))
        frame = import_module(library).DataFrame(named)
        if library == "pandas" and hasattr(X, "iloc"):
            frame.index = cast(Any, X).index
        return cast(Matrix, frame)

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> Matrix:
        """Train on X and return `transform(X)`."""
        return self.fit(X, y, **options).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` return a "pandas" or "polars" frame, or the "default" array."""
        if transform is not None:
            check_choice("transform", transform, ("default", "pandas", "polars"))
            self._sklearn_output_config = {"transform": transform}  # the name that `clone` copies
        return self

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Labels:
        """Return the names of the new columns, such as "pca0" and "pca1"."""
        width, known = self.n_features_in_, self.column_names_
        if input_features is not None:
            given = [str(name) for name in np.ravel(input_features)]
            if known and given != known:
                raise ValueError(f"input_features is not equal to feature_names_in_, {known}.")
            if len(given) != width:
                raise ValueError(f"input_features should have length equal to {width}.")
        count = self._transform(np.zeros((1, width))).shape[1]
        return np.array([f"{type(self).__name__.lower()}{n}" for n in range(count)], dtype=object)


@dataclass(eq=False, repr=False)
class Clusterer(Model):
    """A model that gives each training row a cluster number, counted from 0."""

    _role: ClassVar[str | None] = "clusterer"

    labels_: Indices = field(init=False)

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> Indices:
        """Train, and return each row's cluster."""
        return self.fit(X, y, **options).labels_
