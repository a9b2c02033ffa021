import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from neuralkit.course.exercises.feedback import UP_TO, show
from neuralkit.course.exercises.marks import same
from neuralkit.course.exercises.task import decode, encode

SHEET = np.arange(12.0).reshape(2, 3, 2)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def sent(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


@pytest.mark.parametrize(
    ("actual", "expected", "up_to"),
    [
        (np.True_, True, None),
        (np.array(1), True, None),
        (np.float32(0.5), Fraction(1, 2), None),
        (np.array([[1, 0]], dtype=np.int8), [(1.0, False)], None),
        (range(2), np.array([0.0, 1.0], dtype=np.longdouble), None),
        (0.13, 0.12, None),
        (" Fish ", "fish", None),
        ([np.nan, np.inf], [np.nan, np.inf], None),
        (np.array([[np.nan, -np.inf, 1]]), [[np.float64(np.nan), -np.inf, 1]], None),
        ({"a": np.zeros(1)}, {"a": [0]}, None),
        ([[3, 4], [1, 2]], [[1, 2], [3, 4]], "order"),
        ({2, 1}, [2, 1], "order"),
        (["b", "b", "a"], [0, 0, 1], "renaming"),
        ([1, -2], [-1, 2], "sign"),
        ([[2, 3], [0, 1]], [[0, 1], [2, 3]], "mirror"),
        (SHEET[::-1, ::-1].swapaxes(0, 1), SHEET, "mirror"),
    ],
)
def test_equal_values_are_the_same_in_any_form(actual, expected, up_to):
    assert same(sent(actual), sent(expected), 0.01, up_to)


@pytest.mark.parametrize(
    ("actual", "expected", "up_to"),
    [
        (0.131, 0.12, None),
        (1_700_000_001, 1_700_000_000, None),
        (np.nan, 1.0, None),
        (10**400, 1.0, None),
        ("1", 1, None),
        (None, 0, None),
        (0, [0, 0], None),
        ([[1], [2]], [1, 2], None),
        ([], [1], None),
        (len, "builtin_function_or_method", None),
        ([1, 1, 2], [1, 2, 2], "order"),
        ([1, 2, 3], [1, 2], "order"),
        ("ab", ["a", "b"], "order"),
        ([0, 0, 0], [0, 0, 1], "renaming"),
        ([0, 1, 2], [0, 0, 1], "renaming"),
        ([1, 2], [-1, 2], "sign"),
        (SHEET[:, [1, 0, 2]], SHEET, "mirror"),
        (SHEET[..., ::-1], SHEET, "mirror"),
    ],
)
def test_other_values_are_not(actual, expected, up_to):
    assert not same(sent(actual), sent(expected), 0.01, up_to)


def test_an_object_that_claims_to_equal_anything_equals_nothing():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert not same(sent(Agreeable()), 1)


@given(DATA, DATA)
def test_any_value_survives_the_trip_and_can_be_compared_and_shown(value, other):
    assert same(sent(value), value)
    assert all(same(sent(value), other, 0, up_to) in (True, False) for up_to in [None, *UP_TO])
    assert show(sent(value)).count("\n") <= 12
