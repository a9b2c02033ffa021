import csv
import errno
import os
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, strategies as st

from neuralkit.atomic import new_draft
from neuralkit.io import OutputFolder, read_table, write_csv, write_tables


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", " @x", "+A1", "-B2", "a;=1", "São", "-1.5", -1.5, np.float32(2), np.nan, None]
    write_csv(tmp_path / "t.csv", ["=head"], [cells])
    raw = (tmp_path / "t.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(raw.decode("utf-8-sig").splitlines())) == [
        ["'=head"],
        ["'=1+1", "' @x", "'+A1", "'-B2", "a;'=1", "São", "-1.5", "-1.5", "2.0", "", ""],
    ]


@given(st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=8))
def test_written_numbers_are_read_back_exactly(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    write_csv(path, ["name", "value"], [("x", value) for value in values])
    assert read_table(path, missing=["NA"]).numbers("value").tolist() == values


def write(output, **files):
    with output.writing() as folder:
        for name, text in files.items():
            (folder / name).write_text(text)
    return output.path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.suffix != ".json"}


def test_default_folders_are_numbered_and_json_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not OutputFolder("map", json=True).wanted
    first, second = OutputFolder("map"), OutputFolder("map")
    assert not list(tmp_path.iterdir())
    assert [write(each, a="1").name for each in (first, second)] == ["map-results", "map-results-2"]


def test_overwriting_touches_only_our_own_files(tmp_path):
    (tmp_path / "mine").write_text("keep")
    write(OutputFolder("map", tmp_path), a="1", stale="1", edited="1")
    (tmp_path / "edited").write_text("my notes")
    with pytest.raises(FileExistsError, match="--overwrite"):
        OutputFolder("map", tmp_path)
    write(OutputFolder("map", tmp_path, overwrite=True), a="2")
    assert contents(tmp_path) == {"mine": "keep", "a": "2", "edited": "my notes"}
    with pytest.raises(FileExistsError, match="mine is in the way"):
        OutputFolder("map", tmp_path, ["mine"], overwrite=True)
    with pytest.raises(FileExistsError, match="mine is in the way"):
        write(OutputFolder("map", tmp_path, overwrite=True), a="3", mine="3")
    assert contents(tmp_path) == {"mine": "keep", "a": "2", "edited": "my notes"}


def test_a_record_cannot_claim_files_outside_its_folder(tmp_path):
    write(OutputFolder("map", tmp_path / "out"), a="1")
    (tmp_path / "a").write_text("1")
    record = tmp_path / "out" / ".neuralkit-map.json"
    record.write_text(record.read_text().replace('"a"', '"../a"'))
    write(OutputFolder("map", tmp_path / "out", overwrite=True), b="2")
    assert (tmp_path / "a").exists()


def test_a_file_cannot_be_the_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError):
        OutputFolder("map", tmp_path / "file" / "out")


def test_a_failed_first_run_leaves_nothing(tmp_path):
    with pytest.raises(FileNotFoundError):
        write(OutputFolder("map", tmp_path / "out"), **{"a": "1", "no/such": "2"})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("failing_move", range(6))
def test_an_interruption_at_any_move_leaves_earlier_results_whole(
    tmp_path, monkeypatch, failing_move
):
    write(OutputFolder("map", tmp_path), a="1", b="1")
    replace, moves = Path.replace, iter(range(100))

    def interrupted(source, target):
        if next(moves) == failing_move:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(OutputFolder("map", tmp_path, overwrite=True), a="2", c="2")
    assert contents(tmp_path) == {"a": "1", "b": "1"}


def test_cells_are_quoted_as_the_csv_module_reads_them(tmp_path):
    rows = [["a,b", 'say "x"', "two\nlines", "1,5", " "], [""], [np.float32(0.5), True, 1e-7]]
    write_csv(tmp_path / "t.csv", ["h"], rows)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["h"], *[list(map(str, row)) for row in rows]]


def test_the_workbook_holds_every_table_and_no_formula(tmp_path):
    rows = [["=1+1", np.float64(1.5), np.nan], ["007", np.int64(2), "http://a.example\x1b"]]
    write_tables(tmp_path, {"fish": (["name", "=a", "b"], iter(rows)), "more": (["c"], [[True]])})
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert book.sheetnames == ["fish", "more"] and (tmp_path / "more.csv").exists()
    assert list(book["fish"].values) == [
        ("name", "=a", "b"),
        ("=1+1", 1.5, None),
        ("007", 2, "http://a.example\\x1b"),
    ]
    assert {cell.data_type for row in book["fish"] for cell in row} == {"s", "n"}


def test_the_workbook_takes_the_smallest_tables_that_fit(tmp_path):
    tables = {
        name: ("ab", ([row, 1] for row in range(count)))
        for name, count in [("long", 50), ("middling", 5), ("short", 2)]
    }
    write_tables(tmp_path, tables, sheet_cells=12)
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert [sheet.max_row for sheet in book] == [1, 1, 3]
    assert "middling.csv" in book["middling"]["A1"].value
    assert read_table(tmp_path / "long.csv").numbers("a").tolist() == list(range(50))


def test_an_edited_result_is_never_replaced(tmp_path):
    write(OutputFolder("grade", tmp_path), marks="1", other="1")
    (tmp_path / "marks").write_text("by hand")
    with pytest.raises(FileExistsError, match="marks has been edited"):
        OutputFolder("grade", tmp_path, ["marks"], overwrite=True)
    with pytest.raises(FileExistsError, match="marks has been edited"):
        write(OutputFolder("grade", tmp_path, overwrite=True), marks="2", other="2")
    assert contents(tmp_path) == {"marks": "by hand", "other": "1"}
    write(OutputFolder("grade", tmp_path, overwrite=True, merged=["marks"]), marks="3")
    assert contents(tmp_path) == {"marks": "3"}


def test_drafts_of_killed_commands_are_cleared_and_live_ones_are_not(tmp_path):
    (live := new_draft(tmp_path)).mkdir()
    (tmp_path / ".draft-notes.txt").touch()
    for old in tmp_path / ".draft-k3x_9abc", tmp_path / ".draft-4711-0123abcd":
        (old / "new").mkdir(parents=True)
        os.utime(old, (0, 0))
    write(OutputFolder("map", tmp_path), a="1")
    assert {path.name for path in tmp_path.glob(".draft*")} == {live.name, ".draft-notes.txt"}


def test_a_failed_write_names_the_file(tmp_path):
    def rows():
        raise OSError(errno.ENOSPC, "No space left on device")
        yield

    with pytest.raises(OSError) as failure, OutputFolder("map", tmp_path).writing() as folder:
        write_csv(folder / "rows.csv", ["a"], rows())
    assert failure.value.filename == str(tmp_path / "rows.csv")


def test_drafts_are_as_readable_as_any_new_folder(tmp_path):
    (tmp_path / "usual").mkdir()
    with OutputFolder("map", tmp_path).writing() as folder:
        assert folder.parent.stat().st_mode == (tmp_path / "usual").stat().st_mode
