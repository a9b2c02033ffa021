"""Checks that turn what users pass (lists, frames, settings) into values the models can trust.

Rows and columns in messages count from 0, as NumPy does. Some messages keep scikit-learn's
wording, which its tools look for.
"""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector: TypeAlias = NDArray[np.float64]  # (n,)
Matrix: TypeAlias = NDArray[np.float64]  # (rows, columns)
Array: TypeAlias = NDArray[np.float64]  # any shape
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]  # numbers or text

# Squares of numbers between these two, and sums of such squares, fit a float with room to spare.
LARGEST, SMALLEST = 1e100, 1e-100
_NO_LABEL = ("None", "<NA>", "NaT", "nan", "inf", "-inf")
_NO_TARGET = "This model requires y to be passed, but the target y is None."


def as_matrix(X: ArrayLike, name: str = "X", *, allow_missing: bool = False) -> Matrix:
    """Return X as a read-only (rows, columns) array of floats, copying only to convert it."""
    matrix = _as_floats(X, name)
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must be a table with one row per sample; got shape {matrix.shape}. "
            "Reshape your data: write [row] for one sample, or use .reshape(-1, 1) for one column."
        )
    if matrix.size == 0:
        lacking = "feature" if len(matrix) else "sample"
        raise ValueError(
            f"{name} has 0 {lacking}(s) (shape={matrix.shape}) while a minimum of 1 is required."
        )
    matrix = np.ascontiguousarray(matrix).view()
    # Any NaN fails this test too, and ordinary data is passed in one quick look.
    if not np.vdot(matrix, matrix) < LARGEST**2:
        _refuse_bad_cells(matrix, name, column_names(X), allow_missing)
    matrix.flags.writeable = False
    return matrix


def as_training_matrix(X: ArrayLike, *, allow_missing: bool = False) -> Matrix:
    """Return `as_matrix(X)`, if a model can also learn from it."""
    matrix = as_matrix(X, allow_missing=allow_missing)
    # The first row usually settles both questions.
    for column in np.flatnonzero(np.isnan(matrix[0])):
        if np.isnan(matrix[:, column]).all():
            raise ValueError(f"Column {column} of X holds only NaN. Leave it out.")
    starts_tiny = not (np.abs(matrix[0]) >= SMALLEST).any()
    if starts_tiny and 0 < max(np.nanmax(matrix), -np.nanmin(matrix)) < SMALLEST:
        raise ValueError(f"Every value in X is below {SMALLEST:g}, too small to square. Rescale X.")
    return matrix


def as_vector(values: ArrayLike, name: str = "x", length: int | None = None) -> Vector:
    """Return the values as a read-only (n,) array of finite floats."""
    vector = _as_floats(values, name)
    if vector.ndim != 1 or length not in (None, len(vector)):
        size = "" if length is None else f"{length} "
        raise ValueError(f"{name} must be a flat list of {size}numbers; got shape {vector.shape}.")
    return as_matrix(vector[:, None], name)[:, 0]


def as_row_weights(weights: ArrayLike | None, n_rows: int) -> Vector:
    """Return how much each row counts: all ones for None."""
    if weights is None:
        return np.ones(n_rows)
    vector = as_vector(weights, "sample_weight", n_rows)
    if vector.min() < 0 or vector.max() == 0:
        raise ValueError("sample_weight must hold no negative weight, and not be all zero.")
    return vector


def as_labels(labels: ArrayLike | None, n_rows: int, name: str = "y") -> Labels:
    """Return one label per row, numbers or text."""
    if labels is None:
        raise ValueError(_NO_TARGET)
    array = np.asarray(labels)
    if array.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(f"{name} must hold one label for each of {n_rows} rows: {array.shape}.")
    # Look at the labels as they were given: NumPy turns a NaN among words into the word "nan".
    given = array if hasattr(labels, "dtype") else np.array(labels, dtype=object)
    if given.dtype.kind in "OfTM":
        for row, label in enumerate(given.ravel()):
            if not isinstance(label, str) and str(label) in _NO_LABEL:
                raise ValueError(f"{name} has no label in row {row}: it is {label} (NaN or inf).")
    array = array.reshape(n_rows)
    return np.array(array.tolist()) if array.dtype.kind in "OfT" else array


def as_targets(y: ArrayLike | None, n_rows: int) -> Matrix:
    """Return numbers to predict as (n_rows, n_targets), given one or several per row."""
    if y is None:
        raise ValueError(_NO_TARGET)
    given = np.asarray(y)
    if given.shape[:1] != (n_rows,):
        raise ValueError(f"y must hold a target for each of {n_rows} rows; got {given.shape}.")
    return as_matrix(given[:, None] if given.ndim == 1 else given, "y")


def column_names(X: object) -> list[str] | None:
    """Return a data frame's column names as text, or None if it only counts its columns from 0."""
    names = list(getattr(X, "columns", []))
    return None if names == list(range(len(names))) else [str(name) for name in names]


def in_known_order(table: Matrix, given: object, known: list[str] | None, name: str) -> Matrix:
    """Return the table made from `given`, with its columns in the order of the training names."""
    names = column_names(given)
    if not known or not names or names == known:
        return table
    if sorted(known) != sorted(names) or len(set(known)) < len(known):
        what = "columns" if name == "X" else "targets"
        raise ValueError(f"The model was trained on {what} {known}; {name} has {names}.")
    return table.take([names.index(each) for each in known], axis=1)


def _as_floats(values: Any, name: str) -> Array:
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse, which is not supported. Pass {name}.toarray().")
    if hasattr(values, "filled"):  # a masked array
        values = values.astype(float).filled(np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length.") from None
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if array.dtype.kind in "biuf":
        return array.astype(np.float64, copy=False)
    numbers = np.empty(array.shape)
    for place, cell in np.ndenumerate(array.astype(object)):
        try:
            numbers[place] = np.nan if str(cell) in ("None", "<NA>") else float(cell)
        except (TypeError, ValueError) as error:
            where = _place(place, column_names(values))
            raise type(error)(f"{name} holds {cell!r}{where}, not a number: {error}.") from None
    return numbers


def _refuse_bad_cells(
    matrix: Matrix, name: str, names: list[str] | None, allow_missing: bool
) -> None:
    for place in np.argwhere((matrix > LARGEST) | (matrix < -LARGEST))[:1]:
        raise ValueError(
            f"{name} holds {matrix[*place]:g}{_place(tuple(place), names)}. Infinity and values "
            f"beyond {LARGEST:g} cannot be squared: correct the cell or rescale the data."
        )
    missing = np.isnan(matrix)
    if not allow_missing and missing.any():
        where = _place(tuple(np.argwhere(missing)[0]), names)
        raise ValueError(f"{name} holds NaN{where}. Fill in the cell or leave the row out.")
    for row in np.flatnonzero(missing.all(axis=1))[:1]:
        raise ValueError(f"Row {row} of {name} holds only NaN. Leave it out.")


def _place(place: tuple[int, ...], names: list[str] | None) -> str:
    if len(place) != 2:
        return f" in row {place[0]}" if place else ""
    row, column = place
    return f" in row {row}, column {column}" + (f" ({names[column]!r})" if names else "")


def check_choice(name: str, value: object, allowed: Iterable[str]) -> str:
    """Return `value` if it is one of the allowed words."""
    words = list(allowed)
    if not isinstance(value, str) or value not in words:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, words))}; got {value!r}.")
    return value


def check_count(name: str, value: object, low: int = 1, high: int | None = None) -> int:
    """Return `value` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        count = int(value)
        if count >= low and (high is None or count <= high):
            return count
    allowed = f"of at least {low}" if high is None else f"from {low} to {high:,}"
    raise ValueError(f"{name} must be a whole number {allowed}; got {value!r}.")


def check_number(
    name: str, value: object, low: float = 0.0, high: float = math.inf, *, above_low: bool = False
) -> float:
    """Return `value` as a finite float from `low` to `high`; `above_low` excludes `low` itself."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and low <= number <= high and not (above_low and number == low):
            return number
    bounds = [f" {'above' if above_low else 'of at least'} {low:g}"] if low > -math.inf else []
    bounds += [f" at most {high:g}"] if high < math.inf else []
    raise ValueError(f"{name} must be a finite number{' and'.join(bounds)}; got {value!r}.")


def check_ends(name: str, value: object, high: float = math.inf) -> tuple[float, float]:
    """Return where a setting starts and ends, given that pair or one number for both."""
    ends = np.array(value, dtype=object).ravel()
    if len(ends) not in (1, 2):
        raise ValueError(f"{name} must be a number or a (start, end) pair; got {value!r}.")
    return check_number(name, ends[0], high=high), check_number(name, ends[-1], high=high)


def check_flag(name: str, value: object) -> bool:
    """Return `value` if it is True or False. The text "no" would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


def random_generator(random_state: object) -> np.random.Generator:
    """Return a private generator for a seed, or an unpredictable one for None."""
    if random_state is None:
        return np.random.default_rng()
    return np.random.default_rng(check_count("random_state", random_state, low=0))


def distinct_rows(X: Matrix, most: int) -> Matrix:
    """Return the first `most` distinct rows of X, or as many as it has."""
    firsts: dict[bytes, int] = {}
    for index, row in enumerate(X):
        firsts.setdefault((row + 0.0).tobytes(), index)  # adding 0 turns -0.0 into 0.0
        if len(firsts) == most:
            break
    return X[list(firsts.values())]


def check_n_clusters(n_clusters: object, X: Matrix) -> int:
    """Return `n_clusters` if X has that many distinct rows: equal rows cannot be told apart."""
    wanted = check_count("n_clusters", n_clusters)
    if (found := len(distinct_rows(X, wanted))) < wanted:
        raise ValueError(
            f"X has only {found} distinct row{'s' * (found > 1)} (n_samples={len(X)}), too few "
            f"for {wanted} clusters. Ask for fewer."
        )
    return wanted


def check_size(X: Matrix, most: int, job: str) -> None:
    """Refuse more rows than a job that compares every pair of them can handle."""
    if len(X) > most:
        raise ValueError(
            f"{job} compares every pair of rows and takes at most {most:,}; X has {len(X):,}. "
            "Use a sample of the rows, or the centres of a KMeans or the units of a SOM."
        )
