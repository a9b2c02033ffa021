import numpy as np
import pytest

from neuralkit import SOM, KMeans, load
from neuralkit.bundled import DATASETS
from neuralkit.clustering import adjusted_rand
from neuralkit.datasets import make_blobs
from neuralkit.io import read_table
from neuralkit.mapping import apply_map, load_map, map_table, write_tables


@pytest.fixture(scope="module")
def iris():
    return map_table(read_table(DATASETS / "iris.csv"), clusters=3)


def test_every_column_is_used_or_given_a_reason(table_of):
    mass = np.random.default_rng(0).normal(size=12)
    result = map_table(
        table_of(
            No=range(12, 0, -1),
            SampleID=range(0, 120, 10),
            name=list("abcdefghijkl"),
            site=["river", "lake"] * 6,
            mass=mass,
            acid=[3, 1, 2] * 4,
            year=[1999] * 12,
            notes=[""] * 12,
            depth=-mass,
        ),
        exclude="Depth",
    )
    assert result.variables.names == ["site", "mass", "acid"]
    assert result.variables.left_out == {
        "No": "identifier",
        "SampleID": "identifier",
        "name": "text",
        "year": "the same in every row",
        "notes": "empty",
        "depth": "excluded",
    }
    assert (result.label, result.color) == ("name", "site")


def test_one_bad_cell_never_drops_its_column(table_of):
    with pytest.raises(ValueError, match=r"row 3, column 'b': '2.5 cm' is not .* --exclude"):
        map_table(table_of(a=[1.5, 2, 4], b=[1, "2.5 cm", 3]))


def test_an_index_with_gaps_and_codes_are_no_measurements(table_of):
    columns = {"": [0, 4, 17], "Zip": [90210, 10001, 501], "catch date": [20200101, 20200301, 1]}
    result = map_table(table_of(**columns, mass=[1, 5, 2]))
    assert list(result.variables.left_out.values()) == ["row number", *["code or date"] * 2]


def test_results_that_are_mapped_again_give_the_same_columns(table_of, tmp_path):
    write_tables(map_table(table_of(mass=[1, 5, 2], **{"Call #": [7, 7.1, 9]})), tmp_path)
    assert map_table(read_table(tmp_path / "rows.csv")).variables.names == ["mass"]


def test_too_many_features_are_refused_before_room_is_made(table_of, monkeypatch):
    monkeypatch.setattr("neuralkit.mapping.variables.MAX_VALUES", 40)
    with pytest.raises(ValueError, match=r"12 rows and, .* 4 columns. The limit is 40"):
        map_table(table_of(mass=np.sin(range(12)), soil=["clay", "sand", "peat"] * 4))


def test_rows_with_gaps_are_placed_and_rows_with_nothing_are_named(table_of):
    table = table_of(name="vwxyz", a=[0, 0.1, "NA", 9, ""], b=[0, "", "?", 9.5, 9.4])
    result = map_table(table, clusters=2).to_json()
    assert result["clusters"] in ([0, 0, None, 1, 1], [1, 1, None, 0, 0])
    assert "Missing cells: 2." in result["notes"][0] and result["notes"][1].endswith(": 4.")


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_number_of_clear_clusters_is_found(table_of, count):
    blobs = make_blobs(200, 8 * np.eye(5)[:count] + np.arange(5))
    table = table_of(**dict(zip("abcde", blobs.X.T, strict=True)))
    result = map_table(table, scaling="none")
    assert adjusted_rand(result.to_json()["clusters"], blobs.labels) == pytest.approx(1)


def test_clusters_are_described_by_what_sets_them_apart(table_of):
    table = table_of(name="vwxyz", a=[1, 2, 3.5, 50, 52], b=[5, 6, 7, 5, 7])
    large, small = map_table(table, scaling="none", clusters=2).clusters
    assert (large.rows, large.traits, large.examples[0]) == (3, ["low a"], "w")
    assert (small.means.tolist(), small.traits) == ([51, 6], ["high a"])


def test_a_numeric_colour_column_is_cut_at_its_quartiles(table_of):
    names, groups = map_table(table_of(a=np.sin(range(16)), b=range(16)), color="b").groups
    assert names == ["0 to 3", "4 to 7", "8 to 11", "12 to 15"]
    assert np.bincount(groups).tolist() == [4] * 4


def test_a_saved_map_gives_new_rows_the_same_units_and_clusters(iris, table_of, tmp_path):
    iris.save(tmp_path / "m.nk")
    X, names = iris.variables.X[100:110], iris.variables.names
    shuffled = table_of(extra=X[:, 0], **{names[i].upper(): X[:, i] for i in (2, 0, 3, 1)})
    again, first = apply_map(shuffled, load_map(tmp_path / "m.nk")).to_json(), iris.to_json()
    assert again["units"] == first["units"][100:110] == load(tmp_path / "m.nk").predict(X).tolist()
    assert again["clusters"] == first["clusters"][100:110]
    with pytest.raises(ValueError, match="no column 'sepal_length_cm', which"):
        apply_map(table_of(a=[1.5]), load_map(tmp_path / "m.nk"))


def test_models_saved_from_python(table_of, tmp_path):
    SOM.from_weights([[0.0, 5], [1, 5], [9, 5]], 3).save(tmp_path / "m.nk")
    result = apply_map(table_of(a=[8.5, 0.2], b=[5, 5]), load_map(tmp_path / "m.nk"))
    assert (result.units.tolist(), result.unit_clusters.tolist()) == ([2, 0], [0, 0, 1])
    KMeans(2).fit([[0], [1]]).save(tmp_path / "m.nk")
    with pytest.raises(ValueError, match="holds a KMeans"):
        load_map(tmp_path / "m.nk")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": (101, 100)}, "10,000 units"),
        ({"clusters": 4}, "too few for 4 clusters"),
        ({"clusters": 0}, "--clusters must be"),
        ({"scaling": "z"}, "--scaling must be one of"),
        ({"scaling": "proportion"}, "row 3, column 'a': '-2.0' is negative"),
        ({"columns": "name"}, "'x' is not a number"),
        ({"columns": "a", "exclude": "a"}, "leaves none"),
        ({"exclude": "a"}, "no column of measurements"),
    ],
)
def test_refusals(table_of, options, message):
    with pytest.raises(ValueError, match=message):
        map_table(table_of(name="xyz", a=[1.5, -2.0, 7.0]), **options)
