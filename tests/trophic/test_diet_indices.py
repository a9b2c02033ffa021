"""Every index on one lopsided example, worked by hand."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx

from neuralkit import trophic

# The stomachs hold 4, 4, 0 and 2 ml. The foods total 4, 5 and 1 ml; nobody ate the fourth.
AMOUNTS = [[3, 1, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0]]
COUNTS = [[6, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0], [10, 0, 2, 0]]
P, Q = [0.5, 0.3, 0.2], [0.1, 0.9, 0.0]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (trophic.vacuity, 1 / 4),
        (trophic.mean_diet, [1.25 / 3, 1.25 / 3, 0.5 / 3, 0]),
        (trophic.occurrence, [2 / 3, 2 / 3, 1 / 3, 0]),
        (trophic.pooled_amount, [0.4, 0.5, 0.1, 0]),
        (trophic.feeding_index, [8 / 19, 10 / 19, 1 / 19, 0]),
        (trophic.prey_specific_abundance, [4 / 6, 5 / 8, 1 / 2, 0]),
    ],
)
def test_indices_of_stomachs(index, expected):
    assert index(AMOUNTS) == approx(expected)


def test_relative_importance():
    expected = [2 / 3 * (0.8 + 0.4), 2 / 3 * (0.1 + 0.5), 1 / 3 * (0.1 + 0.1), 0]
    assert trophic.relative_importance(AMOUNTS, COUNTS) == approx(expected)
    with pytest.raises(ValueError, match="counts has shape"):
        trophic.relative_importance(AMOUNTS, COUNTS[:2])


def test_percent_iri_and_psiri():
    assert trophic.iri_share(AMOUNTS, COUNTS) == approx([12 / 19, 6 / 19, 1 / 19, 0])
    # F · (PN + PW) / 2, with PN and PW the means over the stomachs that hold the food.
    first = 2 / 3 * ((6 / 7 + 10 / 12) / 2 + (3 / 4 + 1 / 2) / 2) / 2
    second = 2 / 3 * ((1 / 7 + 1) / 2 + (1 / 4 + 1) / 2) / 2
    third = 1 / 3 * (2 / 12 + 1 / 2) / 2
    assert trophic.psiri(AMOUNTS, COUNTS) == approx([first, second, third, 0])


def test_a_table_of_prey_has_subtotals_whose_occurrences_do_not_add_up():
    survey = trophic.Survey.from_arrays(AMOUNTS, list("aaaa"), list("wxyz"), counts=COUNTS)
    table = trophic.prey_table(survey.grouped({"w": "wx", "x": "wx"}), np.array([0, 1, 3]))
    assert [row[:2] for row in table] == [
        ("wx", ""),
        ("wx", "x"),
        ("wx", "w"),
        ("y", ""),
        ("y", "y"),
    ]
    subtotal, x, w = table[:3]
    assert (w.number, w.weight, w.occurrence) == approx((80, 40, 200 / 3))
    assert (w.iri, w.feeding_index) == approx((1200 / 19, 800 / 19))
    assert (subtotal.number, subtotal.weight, subtotal.occurrence) == approx((90, 90, 100))
    assert subtotal.psiri == approx(w.psiri + x.psiri)


def test_breadth():
    assert trophic.levins_breadth(P) == approx(1 / 0.38)
    assert trophic.standardised_breadth(P) == approx((1 / 0.38 - 1) / 2)
    assert trophic.standardised_breadth([1.0]) == 0


def test_overlap():
    assert trophic.pianka_overlap(P, Q) == approx(0.32 / (0.38 * 0.82) ** 0.5)
    assert trophic.schoener_overlap(P, [P, Q]) == approx([1, 0.4])


def test_a_diet_in_percentages_gives_the_same_indices():
    percent = [50, 30, 20]
    assert trophic.levins_breadth(percent) == approx(1 / 0.38)
    assert trophic.schoener_overlap(percent, Q) == approx(0.4)


@pytest.mark.parametrize("amounts", [[[0, 0]], [[1, -1]]])
def test_impossible_stomachs_are_refused(amounts):
    with pytest.raises(ValueError, match="no negative value, and some stomach must hold food"):
        trophic.mean_diet(amounts)


def test_the_tables_hold_each_species_indices():
    survey = trophic.Survey.from_arrays(
        [[9, 9, 9, 9], *AMOUNTS], list("baaaa"), counts=[[1] * 4, *COUNTS]
    )
    tables = trophic.tables(trophic.analyse(survey, min_stomachs=1, epochs=2, maps=1))
    species, diets = next(tables["species"]), list(tables["diets"])
    own = {row["food"]: row for row in diets if row["species"] == "a"}
    assert (species["examined"], species["vacuity"]) == (4, 0.25)
    assert [own[f"food {k}"]["feeding_index"] for k in (1, 2, 3)] == approx(
        [8 / 19, 10 / 19, 1 / 19]
    )
    assert own["food 1"]["relative_importance"] == approx(0.8)
    assert (diets[-1]["species"], diets[-1]["low"]) == ("b", None)


@given(arrays(int, (2, 5), elements=st.integers(0, 9)).filter(lambda a: a.any(axis=1).all()))
def test_schoener_is_the_sum_of_the_smaller_shares(amounts):
    diets = amounts / amounts.sum(axis=1, keepdims=True)
    assert trophic.schoener_overlap(*diets) == approx(np.minimum(*diets).sum())
