import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

from neuralkit.bundled import DATASETS
from neuralkit.cli import app
from neuralkit.io import read_table, write_csv
from neuralkit.mapping import map_table
from neuralkit.web import table_map as report

AWKWARD = ["</script><img src=x onerror=document.title=1>", "=1+1", "[bold]$x^$", "\x1b[31mred"]


def run(*arguments):
    return CliRunner().invoke(app, ["map", *map(str, arguments)], catch_exceptions=False).stdout


def as_json(*arguments):
    return json.loads(run(*arguments, "--json"))


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    """A folder with a table of awkward names, its results in out/, and what was printed."""
    folder = tmp_path_factory.mktemp("map")
    X = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([0, 9], 20)[:, None]
    names = [*AWKWARD, *(f"fish {number}" for number in range(36))]
    lines = ["name;<b>kind</b>;cluster;<i>mass</i>;=depth"] + [
        f"{name};{AWKWARD[row % 4]};x;{a:.4f};{b:.4f}".replace(".", ",")
        for row, (name, (a, b)) in enumerate(zip(names, X, strict=True))
    ]
    (folder / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder, run(folder / "t.csv", "--size", "2x3", "--out", folder / "out", "--som-pak")


def test_json_alone_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = as_json(DATASETS / "iris.csv", "--clusters", 3, "--exclude", "sepal_width_cm")
    assert (result["rows"], len(result["columns"]), len(result["units"])) == (150, 3, 150)
    assert set(result["clusters"]) == {0, 1, 2} and result["quantization_error"] < 0.5
    assert not list(tmp_path.iterdir())


def test_the_files_agree_with_the_json(mapped):
    folder, printed = mapped
    expected, rows = as_json(folder / "t.csv", "--size", "2x3"), read_table(folder / "out/rows.csv")
    assert rows.numbers("unit").tolist() == expected["units"]
    assert rows.numbers("cluster").tolist() == expected["clusters"]
    assert (3 * rows.numbers("map_row") + rows.numbers("map_column")).tolist() == expected["units"]
    assert rows.numbers("distance").mean() == pytest.approx(expected["quantization_error"])
    assert rows.text("name")[1] == "'=1+1" and "cluster (original)" in rows.columns
    assert "z-score" in printed and "\x1b" not in printed
    for table, model in [("t.csv", "out/model.nk"), ("out/rows.dat", "out/map.cod")]:
        assert as_json(folder / table, "--model", folder / model)["units"] == expected["units"]


def test_refusals(mapped):
    folder, _ = mapped
    for table, options, message in [
        ("t.csv", ["--out", folder / "out"], "--overwrite"),
        ("t.csv", ["--size", "big"], "as in 8x12"),
        ("t.csv", ["--model", folder / "out/model.nk", "--size", "3"], "cannot be changed"),
        ("t.csv", ["--model", folder / "out/map.cod"], "holds scaled weights"),
        ("out/rows.dat", ["--model", folder / "out/model.nk"], "scaled already"),
    ]:
        with pytest.raises((ValueError, OSError), match=message):
            as_json(folder / table, *options)


@pytest.mark.parametrize(
    ("text", "size"), [("a,b\n1.5,2\n", "1x1"), ("n,a\nx,1\ny,1\n", "3x3"), ("a\n1\n5\n", "1x4")]
)
def test_the_smallest_tables_and_maps(tmp_path, text, size):
    (tmp_path / "t.csv").write_text(text)
    result = as_json(tmp_path / "t.csv", "--size", size, "--out", tmp_path)
    assert None not in result["units"]
    assert "NaN" not in re.sub("base64,.*", "", (tmp_path / "report.html").read_text("utf-8"))


def test_the_tutorials_table_unedited(outside_data):
    result = as_json(
        outside_data / "start-business.csv",
        "--size",
        "15x15",
        "--exclude",
        "score",
        "--as-is",
        "all",
    )
    assert (result["rows"], len(result["columns"]), result["shape"]) == (202, 7, [15, 15])
    assert result["quantization_error"] < 0.449  # as printed in the tutorial


def test_a_long_table_lists_each_units_nearest_rows(tmp_path, monkeypatch):
    write_csv(tmp_path / "t.csv", "ab", np.random.default_rng(0).normal(size=(200, 2)))
    result = map_table(read_table(tmp_path / "t.csv"), size=(2, 2))
    monkeypatch.setattr(report, "MOST_ROWS", 8)
    data = report.page_data(result)
    assert data["starts"] == [0, 2, 4, 6, 8]
    nearest = np.sort(result.distances[result.units == 1])[:2]
    np.testing.assert_allclose(data["distances"][2:4], nearest, rtol=0.01)


def test_options_for_columns_and_clusters(tmp_path):
    penguins = DATASETS / "penguins.csv"
    result = as_json(penguins, "--weight", "sex,island=0,5", "--method", "kmeans", "--clusters", 4)
    assert result["treatments"]["sex"] == "a category of 2 values, weight 0.5"
    assert set(result["clusters"]) == {0, 1, 2, 3}
    assert as_json(penguins, "--as-is", "sex")["left_out"] == {"species": "class", "sex": "text"}
    with pytest.raises(ValueError, match="as in mass=2"):
        as_json(penguins, "--weight", "sex")


def test_no_clusters_is_said_in_words(tmp_path):
    rng = np.random.default_rng(0)
    write_csv(tmp_path / "t.csv", "abc", rng.normal(size=(200, 1)) + rng.normal(0, 0.5, (200, 3)))
    printed = run(tmp_path / "t.csv", "--out", tmp_path / "out")
    assert "No clusters" in printed and "Towards the bottom: high" in printed


def test_a_saved_map_repeats_as_is(tmp_path):
    rows = [[-9999, "<4"], [1.5, 3], [2.5, "<2"], [7, 9], [3, 1]]
    write_csv(table := tmp_path / "t.csv", "ab", rows)
    run(table, "--as-is", "a,b", "--out", tmp_path / "out")
    first = as_json(table, "--as-is", "a,b")
    again = as_json(table, "--model", tmp_path / "out" / "model.nk")
    assert again["units"] == first["units"] and None not in again["units"]
    assert again["quantization_error"] == pytest.approx(first["quantization_error"])


def test_a_long_job_announces_its_stages_beside_the_json(monkeypatch, tmp_path):
    monkeypatch.setattr("neuralkit.cli.table_map.LONG_JOB", 0)
    arguments = ["map", str(DATASETS / "iris.csv"), "--json"]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert printed.stderr.startswith("Reading the table...\nTraining the map...\nPlacing")
    assert json.loads(printed.stdout)["rows"] == 150
