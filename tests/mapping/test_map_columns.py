"""Columns as people have them, and the clusters that come of them."""

from pathlib import Path

import numpy as np
import pytest

from neuralkit import load
from neuralkit.bundled import DATASETS
from neuralkit.clustering import adjusted_rand
from neuralkit.io import read_table
from neuralkit.mapping import apply_map, load_map, map_table
from neuralkit.mapping.choosing import choose_columns
from neuralkit.mapping.scaling import is_skewed, limits

CASES = Path(__file__).with_name("cases")
GROUP = np.arange(120) % 2


def clusters(result):
    return result.unit_clusters[result.units]


def two_groups(seed=0):
    X = np.random.default_rng(seed).normal(size=(120, 3)) + 20 + 5 * GROUP[:, None]
    return dict(zip("abc", X.round(2).T, strict=True))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("sentinel.csv", 2),
        ("categories.csv", 2),
        ("r_logical.csv", 2),
        ("all_categories.csv", 2),
        ("headerless_id_class.data", 2),
        ("skewed.csv", 3),
        ("rings.csv", 2),
        ("sixteen.csv", 16),
        ("no_clusters.csv", 1),
    ],
)
def test_tables_whose_rows_take_turns(name, count):
    found = clusters(map_table(read_table(CASES / name)))
    assert len(set(found)) == count and (found == np.resize(found[:count], len(found))).all()


@pytest.mark.parametrize(("name", "column"), [("few", "As"), ("most", "Au")])
def test_a_value_below_a_limit_is_half_of_it(name, column):
    result = map_table(read_table(CASES / f"below_limit_{name}.csv"))
    assert result.variables.X[1, result.variables.names.index(column)] == 0.005
    assert "half the limit" in result.notes[0]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Fish No", np.arange(120) * 7 + 3, "identifier"),
        ("sample", np.arange(120)[::-1], "identifier"),
        ("site_id", GROUP, "identifier"),
        ("", np.arange(120) * 2, "row number"),
        ("target", GROUP, "class"),
        ("eggs_no", np.arange(120) % 17, None),
        ("index", np.arange(120) % 40, None),
        ("group", np.arange(120) % 9 + 4, None),
        ("species", np.arange(120) % 6, None),
        ("depth", np.arange(120) + 1, None),
        ("price", np.arange(120) ** 2 + 160_000, None),
    ],
)
def test_it_takes_both_a_name_and_values_to_leave_numbers_out(table_of, name, values, reason):
    table = table_of(**{name: values}, **two_groups())
    assert choose_columns(table, {})[1].get(table.columns[0]) == reason


def test_numbers_that_may_name_the_rows_are_used_and_listed(table_of):
    tags = np.random.default_rng(1).choice(np.arange(1000, 9999), 120, replace=False)
    result = map_table(table_of(tag=tags, **two_groups()))
    assert result.variables.names[0] == "tag" and "--exclude" in result.to_check[0]
    assert adjusted_rand(clusters(result), GROUP) == 1


def test_a_sum_of_other_columns_is_left_out_under_any_name(table_of):
    a, b, c = two_groups().values()
    for columns in [two_groups() | {"all": (b + c).round(2)}, {"all": a + b + c} | two_groups()]:
        assert choose_columns(table_of(**columns), {})[1] == {"all": "the sum of other columns"}
    assert choose_columns(table_of(a=a, tiny=b / 1e6, again=a), {})[1] == {}


def test_large_whole_measurements_are_no_identifiers(table_of):
    rng = np.random.default_rng(0)
    even, other = (rng.choice(900_000, 120, replace=False) + 100_000 for _ in "xy")
    for columns in [
        {"people": rng.lognormal(13, 1, 120).astype(int), **two_groups()},
        {"price": even, "area": even / 5000 + rng.normal(0, 60, 120)},
        {"east": even, "north": other},
        {**two_groups(), "income": even // 10 + 20_000},
    ]:
        assert map_table(table_of(**columns)).variables.left_out == {}


@pytest.mark.parametrize("seed", range(5))
def test_a_few_dozen_weights_or_heights_in_the_first_column_are_kept(table_of, seed):
    rng = np.random.default_rng(seed)
    for first in (rng.normal(4200, 700, 25), rng.uniform(200, 3200, 50)):
        table = table_of(first=first.astype(int), other=rng.normal(size=len(first)))
        assert map_table(table).variables.left_out == {}


def test_a_category_weighs_as_one_column_and_is_shown_by_name(table_of):
    soil = np.resize(["clay", "Sand", "sand ", "none", "peat", "NA"], 120)
    result = map_table(table_of(**two_groups(), soil=soil), weights={"a": 4})
    assert result.variables.feature_names[3:] == [
        f"soil = {each}" for each in ["Sand", "clay", "none", "peat"]
    ]
    variances = np.nanvar(result.scaled, axis=0)
    np.testing.assert_allclose([*variances[:3], variances[3:].sum()], [4, 1, 1, 1])
    assert np.isnan(result.scaled[5, 3:]).all()
    marked = map_table(read_table(CASES / "all_categories.csv")).clusters
    assert ["cap = flat", "smell = none", "habitat = wood"] in [each.traits for each in marked]


@pytest.mark.parametrize(
    "extra", [["male", "male", "female", "female"], [101, 101, 350, 350, 900, 900]]
)
def test_a_lone_category_or_code_does_not_cut_the_clusters(table_of, extra):
    result = map_table(table_of(**two_groups(), extra=np.resize(extra, 120)))
    assert adjusted_rand(clusters(result), GROUP) == 1 and result.lone_columns == ["extra"]


def test_categories_that_agree_make_clusters_among_noise(table_of):
    noise = dict(zip("abc", np.random.default_rng(0).normal(size=(3, 120)), strict=True))
    kinds = {name: np.where(GROUP, "yes", "no") for name in ["wings", "feathers"]}
    assert adjusted_rand(clusters(map_table(table_of(**noise, **kinds))), GROUP) == 1


@pytest.mark.parametrize("name", ["penguins", "wine"])
def test_bundled_tables_as_they_are(name):
    result = map_table(read_table(DATASETS / f"{name}.csv"))
    assert adjusted_rand(clusters(result), result.groups[1]) >= 0.8
    assert result.shown.stability.min() > 0.75
    two, three, four = result.segmenter.clustering.counts[1:4]
    assert two.strongest_split > 1 and three.weakest_border > 1 > four.weakest_border


@pytest.mark.parametrize("code", [-200, -9, 999, 8888, 9999.9])
def test_a_code_takes_two_columns_to_prove_it_and_can_be_kept(table_of, code):
    columns = two_groups()
    columns["b"][[3, 10, 50]] = code
    alone = map_table(table_of(**columns))
    assert alone.variables.X[3, 1] == code and f"'b' has {code} in row 5, 12" in alone.to_check[0]
    assert adjusted_rand(*(np.delete(each, [3, 10, 50]) for each in (clusters(alone), GROUP))) == 1
    columns["c"][7] = code
    result = map_table(table_of(**columns))
    assert np.isnan(result.variables.X[:, 1]).nonzero()[0].tolist() == [3, 10, 50]
    assert result.treatments == dict.fromkeys("bc", f"{code} taken as missing")
    assert map_table(table_of(**columns), as_is="b").variables.X[3, 1] == code


def test_two_codes_among_ratings_leave_a_true_age_of_99_alone(table_of):
    rng = np.random.default_rng(0)
    answers, age = rng.integers(1, 6, (3, 80)), np.append(rng.integers(18, 95, 79), 99)
    answers[0, :3], answers[1, 3:6], answers[0, 6], answers[2, 7] = 99, 99, 98, 98
    X = map_table(table_of(**dict(zip("pqr", answers, strict=True)), age=age)).variables.X
    assert np.isnan(X).sum(axis=0).tolist() == [4, 3, 1, 0]


def test_a_nine_just_beyond_a_scale_stands_and_is_listed(table_of):
    answers = np.random.default_rng(0).integers(1, 8, (2, 80))
    answers[0, :4], answers[1, 4:7] = 9, 9
    result = map_table(table_of(p=answers[0], q=answers[1]))
    assert result.variables.X[0, 0] == 9 and "'q' has 9 in row 6, 7, 8" in result.to_check[1]


def test_sparse_counts_hold_no_codes(table_of):
    for seed in range(10):
        counts = np.random.default_rng(seed).negative_binomial(0.1, 0.2, (40, 60))
        table = table_of(**{f"taxon{number}": each for number, each in enumerate(counts)})
        assert not map_table(table, size=(2, 2)).som.scaling_.codes.size


@pytest.mark.parametrize("names", ["a", "ab"])
def test_a_possible_code_that_would_make_a_cluster_is_asked_about(table_of, names):
    columns = two_groups()
    for name in names:
        columns[name][:20] = 999
    with pytest.raises(ValueError, match=r"may mean not known. Add --missing 999"):
        map_table(table_of(**columns))
    assert map_table(table_of(**columns), as_is=",".join(names)).variables.X[0, 0] == 999


def test_a_code_that_stands_once_in_each_of_two_columns(table_of):
    columns = two_groups()
    columns["a"][3] = columns["b"][8] = -32768
    assert map_table(table_of(**columns)).treatments == dict.fromkeys(
        "ab", "-32768 taken as missing"
    )


def test_a_positive_value_may_be_odd_twice_by_chance(table_of):
    children, rooms = np.resize([0, 1, 1, 2, 3], 40), np.resize([1, 2, 3, 4, 5, 3], 40)
    children[3] = rooms[7] = 9
    result = map_table(table_of(children=children, rooms=rooms))
    assert result.variables.X[3, 0] == result.variables.X[7, 1] == 9
    assert "'children' has 9 in row 5" in result.to_check[0]


def test_a_proved_negative_code_is_missing_among_large_amounts_too(table_of):
    columns = two_groups() | {"rain": np.linspace(300, 1500, 120)}
    columns["balance"] = np.linspace(-500, 500, 120)
    columns["a"][3] = columns["b"][8] = columns["rain"][5] = columns["balance"][9] = -99
    assert list(map_table(table_of(**columns)).treatments) == ["a", "b", "rain"]


def test_as_is_undoes_the_reading_of_its_columns_alone(table_of):
    coded, limited = [1.5, -9999, 2.5, 4], ["<0.5", 2, "< 1", 3]
    table = table_of(a=coded, b=coded, c=limited, d=limited, e=["1 mm", "2 mm", "4 mm", "9 mm"])
    result = map_table(table, as_is="a,c,e")
    np.testing.assert_array_equal(
        result.variables.X[:2], [[1.5, 1.5, 0.5, 0.25], [-9999, np.nan, 2, 2]]
    )
    assert result.variables.left_out == {"e": "text"}
    notes = " ".join(result.table.notes)
    assert [name for name in "abcde" if f"'{name}'" in notes] == ["b", "d"]


def test_real_negative_values_are_no_codes(table_of):
    rng = np.random.default_rng(0)
    table = table_of(score=rng.integers(-1, 9, 200), frost=rng.normal(0, 6, 200).round().clip(-10))
    assert map_table(table).treatments == {}


def test_only_strong_skew_takes_a_log_and_only_wild_values_are_pulled_in():
    rng = np.random.default_rng(0)
    even, skewed = rng.random(300), rng.lognormal(0, 1.5, 300)
    assert not any(map(is_skewed, [even, even + 100, skewed - 1]))
    assert is_skewed(skewed) and is_skewed(np.append(skewed, np.zeros(90)))
    assert limits(rng.normal(size=300)) == (-np.inf, np.inf)
    assert limits(np.array([*range(9), 500.0])) == (-np.inf, 8 + 7)


def test_a_wild_value_is_flagged_and_takes_nothing_over(table_of):
    columns = two_groups()
    columns["a"][7] = 2517
    result = map_table(table_of(**columns))
    assert adjusted_rand(clusters(result), GROUP) == 1
    assert result.to_json()["outliers"] == [7] and result.worst_column(7) == "a"


def test_a_saved_map_repeats_every_treatment(table_of, tmp_path):
    columns = two_groups() | {"kind": np.resize(["x", "y", "z"], 120)}
    columns["a"] = np.exp(columns["a"] - 20).round(3)
    columns["b"][[0, 10, 50]], columns["c"][[1, 5]] = -200, (4000, -200)
    first = map_table(table_of(**columns), weights={"kind": 2})
    assert len(first.treatments) == 4
    first.save(tmp_path / "m.nk")

    few = {name: values[:3] for name, values in reversed(columns.items())}
    again = apply_map(table_of(**few), load_map(tmp_path / "m.nk"))
    np.testing.assert_array_equal(again.scaled, first.scaled[:3])
    raw = np.nan_to_num(first.variables.X, nan=-200)
    assert (load(tmp_path / "m.nk").predict(raw) == first.units).all()
    planes = first.som.component_planes()[0]
    assert columns["a"].min() <= planes.min() < planes.max() <= columns["a"].max()

    unseen = apply_map(table_of(**few | {"kind": ["x", "w", "z"]}), load_map(tmp_path / "m.nk"))
    assert any("has not seen, in these rows: 3." in note for note in unseen.notes)


@pytest.mark.parametrize("seed", range(4))
def test_zeros_make_clusters_only_if_other_columns_predict_them(table_of, seed):
    rng = np.random.default_rng(seed)
    amounts, kinds = rng.normal(50, 8, (3, 150)).round(1), np.arange(150) % 3
    at_random, by_kind = amounts * (rng.random((3, 150)) < 0.6), amounts * np.eye(3)[:, kinds]
    assert not clusters(map_table(table_of(**dict(zip("abc", at_random, strict=True))))).any()
    found = clusters(map_table(table_of(**dict(zip("abc", by_kind, strict=True)))))
    assert adjusted_rand(found, kinds) > 0.9


def test_unrelated_categories_are_no_clusters(table_of):
    rng = np.random.default_rng(0)
    noise = dict(zip("abc", rng.normal(size=(3, 120)), strict=True))
    assert len(map_table(table_of(**noise, sex=np.where(GROUP, "f", "m"))).clusters) == 1
    dice = dict(zip("xyz", rng.choice(["red", "green", "blue"], (3, 120)), strict=True))
    assert len(map_table(table_of(**dice)).clusters) == 1
    assert len(map_table(table_of(**dice), clusters=3).clusters) == 3
    assert len(map_table(table_of(**noise, **dice)).clusters) == 1


def test_heaped_and_converted_values_make_no_clusters(table_of):
    rng = np.random.default_rng(0)
    inches, speed = rng.normal(79, 3.5, 900).round(), rng.normal(90, 15, 900).round()
    speed[60:] = 5 * (speed[60:] / 5).round()
    assert len(map_table(table_of(inches=inches, metres=0.0254 * inches)).clusters) == 1
    assert len(map_table(table_of(inches=inches, speed=speed)).clusters) == 1


def test_a_unit_in_every_cell_is_taken_off(table_of):
    table = table_of(
        a=["3.5 mm", "NA", "12 mm"],
        b=["1 kg", "2 g", "3 kg"],
        c=[1.5, 2, 4],
        d=["1/3/2021", "2/3/2021", "9/3/2021"],
    )
    result = map_table(table)
    np.testing.assert_array_equal(result.variables.X[:, 0], [3.5, np.nan, 12])
    assert result.variables.names == ["a", "c"] and "without its unit, 'mm'" in result.notes[0]


def test_a_table_of_one_category_has_a_cluster_for_each_value(table_of):
    kinds = np.resize(["oak", "ash", "elm"], 90)
    assert adjusted_rand(clusters(map_table(table_of(kind=kinds))), kinds) == 1


def test_sorting_a_table_changes_nothing(table_of):
    rng = np.random.default_rng(0)
    columns = two_groups() | {"soil": np.resize(["peat", "clay", "sand"], 120)}
    columns["a"][::9] = np.nan
    order = rng.permutation(120)
    first = map_table(table_of(**columns), clusters=5)
    again = map_table(table_of(**{name: each[order] for name, each in columns.items()}), clusters=5)
    np.testing.assert_array_equal(again.units, first.units[order])
    np.testing.assert_array_equal(again.unit_clusters, first.unit_clusters)
    np.testing.assert_allclose(again.shown.stability, first.shown.stability)
