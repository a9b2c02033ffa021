"""Outliers, filled blanks and class probabilities."""

from pathlib import Path

import numpy as np
import pytest

from neuralkit import datasets
from neuralkit.io import read_table
from neuralkit.mapping import analysis, apply_map, load_map, map_table, write_tables
from neuralkit.mapping.estimating import Classes
from neuralkit.som import Lattice

CASES = Path(__file__).with_name("cases")


def reopened(result, folder):
    result.save(folder / "m.nk")
    return load_map(folder / "m.nk")


def test_new_rows_unlike_the_old_are_flagged(table_of, tmp_path):
    trained = map_table(read_table(CASES / "train.csv"))
    saved = reopened(trained, tmp_path)
    assert trained.to_json()["outliers"] == []
    assert apply_map(read_table(CASES / "new_far.csv"), saved).to_json()["outliers"] == [2]
    assert apply_map(read_table(CASES / "impute.csv"), saved).to_json()["outliers"] == []
    blank_first = table_of(name="xy", temp=["", 8], rain=["", 900], wind=["", 3])
    assert apply_map(blank_first, saved).to_json()["outliers"] == [1]


def test_a_table_in_other_units_is_told_so(table_of, tmp_path):
    trained = map_table(read_table(CASES / "train.csv"))
    temp, rain, wind = trained.variables.X.T
    result = apply_map(
        table_of(temp=1.8 * temp + 32, rain=rain, wind=wind), reopened(trained, tmp_path)
    )
    assert len(result.outliers) == 40 and "Check the units of 'temp'" in result.notes[-1]


def test_a_map_saved_by_the_first_release_keeps_its_clusters_and_flags_rows():
    saved = load_map(CASES / "train.v1.nk")
    result = apply_map(read_table(CASES / "train.csv"), saved).to_json()
    assert (result["clusters"][:8], result["outliers"]) == ([0, 1, 0, 1, 0, 2, 0, 2], [])
    assert apply_map(read_table(CASES / "new_far.csv"), saved).to_json()["outliers"] == [2]


def test_a_blank_is_filled_in_a_file_of_its_own(tmp_path):
    write_tables(map_table(read_table(CASES / "impute.csv")), tmp_path)
    filled = read_table(tmp_path / "filled.csv")
    assert filled.numbers("rain")[3] == pytest.approx(40, abs=5)
    assert filled.numbers("rain")[2] == 93.3 and filled.text("estimated")[2:5] == ["", "rain", ""]
    assert read_table(tmp_path / "rows.csv").text("rain")[3] == ""


@pytest.mark.parametrize("load", [datasets.load_penguins, datasets.load_wine])
def test_filled_blanks_beat_the_means_and_their_error_is_told_truly(table_of, load):
    X = load().X
    blank = np.random.default_rng(0).random(X.shape) < 0.1
    holed = np.where(blank, np.nan, X)
    result = map_table(table_of(**{f"x{n}": column for n, column in enumerate(holed.T)}))
    by_map = (np.abs(result.filled - X) / X.std(axis=0))[blank].mean()
    by_mean = (np.abs(np.nanmean(holed, axis=0) - X) / X.std(axis=0))[blank].mean()
    told = np.mean([error.by_map for error in result.fill_errors] / X.std(axis=0))
    assert by_map < 0.8 * by_mean and told == pytest.approx(by_map, rel=0.3)


def test_class_probabilities_by_hand():
    classes = Classes("kind", ["a", "b"], np.array([[3, 0], [0, 4], [0, 1]]))
    line, prior = Lattice.grid(3), np.array([3, 5]) / 16
    new = classes.probabilities(line, np.array([0]))
    np.testing.assert_allclose(new[0], np.add([3, 1], prior) / 4.5)
    own = classes.probabilities(line, np.array([0]), ["a"])
    np.testing.assert_allclose(own[0], np.add([2, 1], prior) / 3.5)


def test_a_labelled_map_classifies_new_rows(table_of, tmp_path):
    iris = datasets.load_iris()
    old, new = (dict(zip("abcd", iris.X[start::2].T, strict=True)) for start in (0, 1))
    saved = reopened(map_table(table_of(**old, species=iris.labels[::2])), tmp_path)
    write_tables(apply_map(table_of(**new), saved), tmp_path)
    classes = read_table(tmp_path / "classes.csv")
    assert np.mean(np.array(classes.text("likeliest species")) == iris.labels[1::2]) > 0.85
    np.testing.assert_allclose(classes.matrix(classes.columns[2:]).sum(axis=1), 1, atol=1e-3)


def test_a_long_table_is_learned_from_a_sample_and_fits_as_well(table_of, monkeypatch):
    table = table_of(**dict(zip("abc", np.random.default_rng(0).random((3, 2400)), strict=True)))
    whole = map_table(table, size=(12, 12))
    monkeypatch.setattr(analysis, "ORDERING_ROWS", 1000)
    monkeypatch.setattr(analysis, "TUNING_ROWS", 2000)
    sampled = map_table(table, size=(12, 12))
    assert len(sampled.units) == 2400 and (sampled.units != whole.units).any()
    assert sampled.quantization_error == pytest.approx(whole.quantization_error, rel=0.03)
