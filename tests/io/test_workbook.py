import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from neuralkit.io import read_rows, read_table, workbook

SAVED = Path(__file__).parent / "workbooks"


@pytest.fixture
def save(tmp_path):
    def save(merge=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for cells in merge:
                sheet.merge_cells(cells)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


def test_titles_merged_cells_and_dates(save):
    rows = [
        ["Survey"],
        [],
        ["species", "day", "mass"],
        ["pacu", datetime.datetime(2020, 1, 5), 1.5],
        [None, datetime.datetime(2020, 1, 5, 9, 30), 2.0],
        [None, True, 3],
    ]
    table = read_table(save(merge=["A1:C1", "A4:A5"], fish=rows))
    assert table.text("species") == ["pacu", "pacu", ""]
    assert table.text("day") == ["2020-01-05", "2020-01-05 09:30:00", "TRUE"]
    assert table.text("mass") == ["1.5", "2", "3"]
    assert table.row_numbers.tolist() == [4, 5, 6]


def test_stored_numbers_are_never_reread_in_the_style_of_typed_ones(save):
    table = read_table(save(fish=[["a", "b", "c"], [1.234, 1.234, "1.234"], ["0,5", 2.5, "7,0"]]))
    assert table.matrix(["a", "b", "c"]).tolist() == [[1.234, 1.234, 1234], [0.5, 2.5, 7]]
    with pytest.raises(ValueError, match=r"sheet 'fish', row 3, column 'a': '1,234' may be"):
        read_table(save(fish=[["a"], [2.5], ["1,234"]])).numbers("a")


def test_the_sheet_is_chosen_only_when_there_is_no_doubt(save):
    first, second = [["a", "b"], [1, 2]], [["c", "d"], [3, 4]]
    assert read_table(save(notes=[["Read me"]], empty=[], data=first)).columns == ["a", "b"]
    path = save(river=first, Lake=second)
    assert read_table(path, "lake").columns == ["c", "d"]
    with pytest.raises(ValueError, match=r"several tables. Choose one of 'river', 'Lake'"):
        read_table(path)
    with pytest.raises(ValueError, match="no sheet 'sea'"):
        read_table(path, "sea")


def test_a_formula_without_a_result_is_not_a_blank(save):
    with pytest.raises(ValueError, match="cell B3 has never been calculated"):
        read_table(save(fish=[["a", "b"], [1, 2], [3, "=A3*2"]]))


def test_a_formula_gives_its_stored_result(save):
    path = save(fish=[["a", "b"], [1, 2], [3, "=A3*2"]])
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>6</v>", content))
    assert read_table(path).numbers("b").tolist() == [2, 6]


def test_a_column_that_starts_far_down_keeps_its_rows(save):
    table = read_table(save(fish=[["a", "b"], *[[1, 2]] * 600, [3, 4, "check"]]))
    assert table.text("column C") == [""] * 600 + ["check"]


def test_a_workbook_that_unpacks_hugely_is_refused(save, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        read_table(save(fish=[["a"], [1]]))


def test_strict_xml_and_escaped_line_breaks():
    assert read_table(SAVED / "strict.xlsx").matrix(["algae", "insects"])[0].tolist() == [
        0.27,
        5.81,
    ]
    table = read_table(SAVED / "carriage_return.xlsx")
    assert (table.columns[1], set(table.text("species"))) == ("green algae", {"sp0", "sp1"})


def test_formulas_stored_as_zero_are_not_zeros():
    with pytest.raises(ValueError, match="cell D2 has never been calculated"):
        read_table(SAVED / "uncalculated.xlsx")


def test_leading_zeros_are_kept_as_the_sheet_shows_them():
    assert read_table(SAVED / "zeros.xlsx").text("id") == ["000012", "000345"]
    assert read_rows(SAVED / "zeros.xlsx")[1] == (2, ["000012", "Student One"])


def test_an_error_in_a_cell_is_missing_and_keeps_its_text(save):
    table = read_table(save(fish=[["a", "b"], [1, "#N/A"], [2, "#DIV/0!"], [3, 4]]))
    assert table.missing("b").tolist() == [True, True, False]
    assert table.text("b")[1] == "#DIV/0!"


def test_hidden_rows_are_read_with_a_note(save):
    book = openpyxl.load_workbook(path := save(fish=[["a", "b"], [1, 9], [2, 5], [7, 4]]))
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[9].hidden = True
    book.save(path)
    table = read_table(path)
    assert len(table) == 3 and table.notes == ["Hidden rows were read like any other: row 3."]


def test_a_stray_far_cell_is_refused_before_room_is_made_for_it(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "a", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="beyond the limits"):
        read_table(tmp_path / "t.xlsx")


def test_xls(tmp_path):
    book = pytest.importorskip("xlwt").Workbook()
    sheet = book.add_sheet("fish")
    sheet.write_merge(1, 2, 0, 0, "tambiú")
    for row, column, value in [(0, 0, "species"), (0, 1, "mass"), (1, 1, 1.234), (2, 1, 7)]:
        sheet.write(row, column, value)
    book.save(tmp_path / "t.xls")
    table = read_table(tmp_path / "t.xls")
    assert (table.text("species"), table.numbers("mass").tolist()) == (["tambiú"] * 2, [1.234, 7])


def test_xls_keeps_the_zeros_that_a_format_shows(tmp_path):
    xlwt = pytest.importorskip("xlwt")
    book, padded = xlwt.Workbook(), xlwt.easyxf(num_format_str="000000")
    sheet = book.add_sheet("class")
    for row, cells in enumerate([("id", "mark"), (12, 7), (345, 9), (None, 8)], 1):
        sheet.write(row, 1, cells[0], padded)
        sheet.write(row, 2, cells[1])
    book.save(tmp_path / "t.xls")
    table = read_table(tmp_path / "t.xls")
    assert (table.text("id"), table.text("mark")) == (["000012", "000345", ""], ["7", "9", "8"])


@pytest.fixture
def save_ods(tmp_path):
    pytest.importorskip("odf")
    from odf import opendocument, table, text

    def cell(shown=None, **attributes):
        if shown is None and not attributes:
            return table.CoveredTableCell()
        made = table.TableCell(**attributes)
        if shown:
            made.addElement(text.P(text=shown))
        return made

    def save(*rows):
        book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="fish")
        header = [{"shown": name, "valuetype": "string"} for name in ("species", "mass")]
        for cells in [header, *rows]:
            sheet.addElement(row := table.TableRow())
            for each in cells:
                row.addElement(cell(**each))
        book.spreadsheet.addElement(sheet)
        book.save(tmp_path / "t.ods")
        return tmp_path / "t.ods"

    return save


def test_ods(save_ods):
    name = {"shown": "tambiú", "valuetype": "string", "numberrowsspanned": 2}
    masses = [
        {"shown": shown, "valuetype": "float", "value": value}
        for shown, value in [("1,23", 1.234), ("007", 7)]
    ]
    table = read_table(save_ods([name, masses[0]], [{}, masses[1]]))
    assert (table.text("species"), table.text("mass")) == (["tambiú"] * 2, ["1.234", "007"])
    with pytest.raises(ValueError, match="cell B2 has never been calculated"):
        read_table(save_ods([name, {"formula": "of:=1+1"}]))
