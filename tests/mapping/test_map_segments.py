"""Segments, the three kinds of table, and the plan that an owner edits."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from neuralkit.bundled import DATASETS
from neuralkit.cli import app
from neuralkit.clustering import adjusted_rand, linkage
from neuralkit.io import read_table, write_csv
from neuralkit.mapping import apply_map, load_map, map_table, read_plan, write_tables
from neuralkit.mapping.kinds import find_places, find_taxa, rank_of, rating_order
from neuralkit.mapping.segments import even_kmeans, is_arbitrary

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
CASES = Path(__file__).parents[1] / "io/cases"


def run(*arguments):
    return CliRunner().invoke(app, ["map", *map(str, arguments)], catch_exceptions=False).stdout


def named(X):
    return {f"c{number}": column for number, column in enumerate(np.transpose(X))}


def segments(result):
    return result.unit_segments[result.units]


def test_a_far_point_gets_no_centre_of_its_own():
    points, sizes = np.array([[0.0], [1], [10], [11], [500]]), np.array([30.0, 20, 30, 19, 1])
    job = points, sizes, linkage(points), 2
    np.testing.assert_allclose(even_kmeans(*job, 0), [[529 / 99], [500]])
    np.testing.assert_allclose(even_kmeans(*job, 0.05), [[20 / 50], [509 / 49]])


@pytest.mark.parametrize("seed", range(3))
def test_a_continuum_with_long_tails_has_no_slivers_at_any_count(table_of, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_t(3, (200, 1)) + rng.standard_t(3, (200, 4)) / 2
    result = map_table(table_of(**named(X)))
    assert "continuum" in result.basis(result.shown)
    offered = result.segmenter.offered(result.shown)
    assert [each.count for each in offered] == list(range(2, 11))
    assert min(each.shares.min() for each in offered) >= 0.05


def test_noise_has_one_cluster_and_arbitrary_segments(table_of):
    summary = map_table(table_of(**named(np.random.default_rng(0).normal(size=(200, 4))))).to_json()
    assert set(summary["clusters"]) == {0} and len(set(summary["segments"])) > 1
    assert "arbitrary" in summary["notes"][-1]


def test_columns_that_are_tied_without_a_correlation_are_not_arbitrary():
    a, b, c = np.random.default_rng(0).normal(size=(3, 200))
    assert not is_arbitrary(np.column_stack([a, a**2 + b / 2]), [[0], [1]])
    assert is_arbitrary(np.column_stack([a, c**2 + b / 2]), [[0], [1]])


def test_gaps_give_the_segments_and_further_cuts_never_cross_one(table_of):
    turn, ring = np.linspace(0, 12.56, 400), np.repeat([1, 3], 200)
    X = ring[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    result = map_table(table_of(**named(X + np.random.default_rng(0).normal(0, 0.1, X.shape))))
    assert result.are_clusters and adjusted_rand(segments(result), ring) == 1
    five = result.segmenter.divide(5).units[result.units]
    assert len(set(five)) == 5 and not {*five[:200]} & {*five[200:]}


def test_one_cluster_of_nearly_everything_is_cut(table_of):
    X = np.random.default_rng(0).normal(size=(300, 2))
    X[:12] += 9
    result = map_table(table_of(**named(X)))
    assert [each.rows for each in result.clusters] == [288, 12] and "96%" in result.verdict
    assert min(each.rows for each in result.segments) >= 15


def test_a_segments_sentence_gives_its_means_and_what_was_not_learned(table_of):
    table = table_of(a=[1, 2, 4.5, 50, 52], b=[5, 6, 7, 5, 7], age=[30, 32, 34, 60, 61])
    small = map_table(table, scaling="none", clusters=2, exclude="age").segments[1]
    assert small.sentence == (
        "Marked by high a (51 against 2.5). Not learned, but also high age (60.5 against 32)."
    )


def test_a_saved_map_keeps_its_clusters_and_its_segments(table_of, tmp_path):
    table = table_of(**named(np.random.default_rng(0).normal(size=(80, 3))))
    (first := map_table(table)).save(tmp_path / "m.nk")
    again = apply_map(table, load_map(tmp_path / "m.nk"))
    assert not again.unit_clusters.any() and segments(again).tolist() == segments(first).tolist()


@pytest.mark.parametrize(
    "order",
    [
        AGREEMENT,
        ["Discordo totalmente", "Discordo", "Nem concordo, nem discordo", "Concordo"],
        ["NUNCA", "às vezes", "Sempre"],
        ["1 - Very dissatisfied", "2 - Dissatisfied", "4 - Satisfied"],
    ],
)
def test_ratings_are_put_in_order(order):
    assert rating_order([*sorted(order), "Don’t know"]) == order


def test_a_step_that_a_map_has_not_seen_lies_between_its_neighbours():
    answers = ["strongly disagree", "Neutral", "AGREE", "Strongly agree", "lake"]
    assert [rank_of(each, ["Disagree", "Agree"]) for each in answers] == [0.5, 1.5, 2, 2.5, 0]


def test_ratings_with_a_strange_answer_are_a_category_to_check(table_of):
    result = map_table(table_of(q=[*AGREEMENT, "Meh"] * 3, a=np.sin(range(18))))
    assert result.variables.categories == ["q"] and "have an order" in result.to_check[0]


def test_ratings_in_words_map_as_their_numbers_do_also_on_a_saved_map(table_of, tmp_path):
    ranks = np.random.default_rng(0).integers(0, 5, (60, 3))
    words = np.array(AGREEMENT, dtype=object)[ranks]
    numbers = np.where(np.eye(60, 3), np.nan, ranks + 1)
    words[np.eye(60, 3, dtype=bool)] = ["Don't know", "", "N/A"]
    expected, result = map_table(table_of(**named(numbers))), map_table(table_of(**named(words)))
    assert result.units.tolist() == expected.units.tolist()
    write_tables(result, tmp_path)
    assert read_table(tmp_path / "filled.csv").text("c0")[0] in AGREEMENT
    result.save(tmp_path / "m.nk")
    saved = load_map(tmp_path / "m.nk")
    assert apply_map(table_of(**named(words[5:7])), saved).units.tolist() == [*result.units[5:7]]
    with pytest.raises(ValueError, match="'Maybe' is not among the ordered answers"):
        apply_map(table_of(**named([["Agree", "Maybe", "Agree"]])), saved)


def community():
    """Simulated counts: each of two habitats has six species of its own, and effort varies."""
    rng, habitat = np.random.default_rng(0), np.arange(40) % 2
    is_home = habitat[:, None] == np.arange(12) // 6
    return rng.poisson(np.where(is_home, 5, 0.05) * rng.choice([1, 20], (40, 1))), habitat


@pytest.mark.parametrize("absent", [0, ""])
def test_species_get_hellingers_treatment_and_mark_their_segments(table_of, tmp_path, absent):
    counts, habitat = community()
    table = table_of(**named(np.where(counts > 0, counts.astype(object), absent)))
    result = map_table(table)
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
    ratios = np.ptp(result.scaled, axis=0) / np.ptp(roots, axis=0)
    assert np.allclose(result.scaled, (roots - roots.mean(axis=0)) * ratios[0])
    assert adjusted_rand(segments(result), habitat) == 1 and "species" in result.to_check[0]
    marks = result.segments[segments(result)[0]].indicators
    assert len(marks) == 3 and {*marks} < {*table.columns[:6]} and min(marks.values()) > 0.9
    result.save(tmp_path / "m.nk")
    assert apply_map(table, load_map(tmp_path / "m.nk")).units.tolist() == result.units.tolist()


def test_pixels_symptoms_and_measurements_beside_species_are_no_species(table_of):
    digits, rng = read_table(DATASETS / "digits.csv"), np.random.default_rng(0)
    symptoms = table_of(**named(rng.choice(4, (50, 12), p=[0.55, 0.25, 0.1, 0.1])))
    assert find_taxa(digits, digits.columns) == find_taxa(symptoms, symptoms.columns) == []
    table = table_of(depth=rng.random(40) + 1, **named(community()[0]), pH=rng.random(40) + 6)
    assert find_taxa(table, table.columns) == table.columns[1:-1]


@pytest.mark.parametrize(
    ("names", "places"),
    [
        ("decimalLatitude,decimalLongitude", ["decimalLongitude", "decimalLatitude"]),
        ("Lat (deg),Long (deg),x", ["Long (deg)", "Lat (deg)"]),
        ("Easting,Northing", ["Easting", "Northing"]),
        ("x,y,z", []),
        ("plate,along", []),
    ],
)
def test_places_are_known_by_both_their_names(table_of, names, places):
    table = table_of(**{name: [1.5, 2.5] for name in names.split(",")})
    assert find_places(table, table.columns) == places


def test_x_and_y_are_measurements_in_a_table_of_little_else(table_of):
    x, y, a, b = np.random.default_rng(0).normal(size=(4, 20))
    assert map_table(table_of(x=x, y=y, a=a)).variables.names == ["x", "y", "a"]
    assert map_table(table_of(x=x, y=y, a=a, b=b)).places == ["x", "y"]


def test_a_plan_runs_as_it_was_written_and_then_as_it_is_edited(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    columns = {
        "code": [f"S{n}" for n in range(40)],
        'town, "new"': [f"Town {n}" for n in range(40)],
        "block": np.arange(40) % 4,
        "size": np.resize(["big", "small", "middling"], 40),
        "income": rng.lognormal(0, 2, 40),
        "age": [*rng.integers(20, 60, 39), "unsure"],
        "q": np.resize(AGREEMENT, 40),
    }
    monkeypatch.chdir(tmp_path)
    write_csv("t.csv", columns, zip(*columns.values(), strict=True))
    options = "--missing", "unsure", "--seed", 3, "--size", "3x3", "--weight", "q=2"
    first = json.loads(run("t.csv", *options, "--out", "out", "--json"))
    text = (setup := tmp_path / "out" / "setup.toml").read_text("utf-8")
    assert "# To check: 'block'" in text and [*tomllib.loads(text)["columns"]] == [*columns]
    again = json.loads(run(setup, "--json"))
    assert [again[key] for key in ("units", "segments")] == [first["units"], first["segments"]]
    assert again["treatments"] == first["treatments"]

    ordered = 'size = { role = "ordered answer", order = ["small", "middling", "big"] }'
    text = re.sub(r"(?m)^size = \{.*", ordered, text).replace('"log"', '"plain"')
    edited = (
        text.replace('block = { role = "measurement"', 'block = { role = "left out"') + "# mine"
    )
    setup.write_text(edited, "utf-8")
    printed = " ".join(run(setup, "--out", "out", "--overwrite", "--lang", "pt").split())
    assert "size (small < middling < big)" in printed and "block (excluída)" in printed
    assert "logarítmica" not in printed and "Town" in printed
    assert setup.read_text("utf-8") == edited
    with pytest.raises(FileExistsError, match="toml has been edited"):
        run(tomllib.loads(edited)["file"].removeprefix("../"), "--out", "out", "--overwrite")


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"a": "mesurement"}, "column 'a': 'mesurement' is not known. Try \"measurement\""),
        ({"clusters": 4}, "go above"),
        ({"a": {"rol": "label"}}, 'Try "role"'),
        ({"b": "label"}, "has no column 'b'"),
        ({"a": "category"}, "cannot be a category"),
        ({"soil": "ordered answer"}, r'low to high: order = \["clay", "sand"\]'),
        ({"soil": {"role": "ordered answer", "order": ["clay", "peat"]}}, "'sand' is not among"),
        ({"soil": "measurement"}, "'clay' is not a number"),
        ({"a": {"role": "measurement", "treatment": "hellinger"}}, "needs several columns"),
        ({name: {"role": "measurement", "treatment": "hellinger"} for name in "ac"}, "is negative"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_cause(table_of, plan, message):
    table = table_of(a=[1.5, -2, 3, 4], c=[1, 0, 2, 5], soil=["clay", "sand"] * 2)
    with pytest.raises(ValueError, match=message):
        map_table(table, plan=read_plan(plan))


def test_the_cases_of_tables_without_gaps():
    def mapped(name, **options):
        return map_table(read_table(CASES / f"{name}.csv"), **options)

    assert mapped("continuum", clusters=4).shown.shares.min() >= 0.05
    words, numbers = segments(mapped("likert_words")), segments(mapped("likert_numbers"))
    assert words.tolist() == numbers.tolist() and np.bincount(words).tolist() == [50] * 3
    sites = mapped("site_by_species", clusters=3)
    assert len(set(sites.treatments.values())) == 1 and len(sites.treatments) == 40
    assert [len({name[0] for name in each.examples}) for each in sites.segments] == [1] * 3
    assert mapped("coordinates").variables.names == ["Depth", "Cl", "Ca"]
    coded = mapped("shuffled_id_and_code")
    assert "q01c" in coded.variables.left_out and "'q00'" in coded.to_check[0]
    plots = mapped("id_plot_rep")
    assert [each.split("'")[1] for each in plots.to_check] == ["block", "rep"]
    assert plots.variables.left_out == {"plot": "identifier"}


def test_codes_are_not_learned_and_a_code_labels_rows_before_a_date(table_of):
    rng, days = np.random.default_rng(0), range(1, 21)
    table = table_of(
        Signup=[f"{day:02}/03/2021" for day in days],
        rownames=list(days),
        CustomerNo=rng.permutation(900)[:20].tolist(),
        StoreCode=[101, 205] * 10,
        **named(rng.random((20, 2))),
    )
    result = map_table(table)
    assert [*result.variables.left_out] == ["Signup", "rownames", "CustomerNo", "StoreCode"]
    assert result.label == "rownames"
