import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from neuralkit.io import MISSING, TableError, files, read_table, read_text
from neuralkit.language import speaking

CLEAN = "name,mass,depth\ntambiú,1234.5,0.25\npacu,2.125,-1.5\nmandi,17,3.125\n"
COMMAS = CLEAN.replace(",", ";").replace(".", ",")
NUMBERS = [[1234.5, 0.25], [2.125, -1.5], [17, 3.125]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "t.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


SAME_TABLE = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "decimal commas": COMMAS,
    "quoted decimal commas": '"' + COMMAS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands with points": COMMAS.replace("1234", "1.234"),
    "thousands with narrow spaces": COMMAS.replace("1234", "1\u202f234"),
    "cp1252": COMMAS.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accents": CLEAN.replace("ú", "u\u0301"),
    "declared separator": "sep=;\r\n" + COMMAS,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Fish of the river\n\n" + CLEAN,
    "padded title": "Fish, 1999;;\nExported;2020-01-01;\n;;\n" + COMMAS,
    "title as wide as the table": "Fish, Goiás, Brazil\n\n" + CLEAN,
    "title wider than the table": "Fish, crabs, shrimps, snails\n" + CLEAN,
    "heading over groups of columns": ",Measures,\n" + CLEAN,
    "units": CLEAN.replace("depth\n", "depth\n,g,m\n"),
    "blank rows": CLEAN.replace("\n", "\n,,\n \n"),
    "comment": CLEAN.replace("pacu", "# checked twice\npacu"),
    "repeated header": CLEAN.replace("pacu", "name,mass,depth\npacu"),
    "total": CLEAN + "Total,1253.625,1.875\n",
    "statistics": CLEAN + "Mean,417.9,0.6\nSD,707.3,2.3\n",
    "comments above": "# fish, crabs, snails\n# 1999\n" + CLEAN,
    "header in a comment": "# a survey\n# " + CLEAN.replace(",", " "),
    "footers": CLEAN + "\nSource: the museum\nFieldwork\n",
    "stray spaces": CLEAN.replace(",", " ,\xa0"),
    "spaces round quotes": CLEAN.replace("2.125", ' "2.125" '),
    "unnamed empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing separators": CLEAN.replace("5\n", "5,\n"),
    "true minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-1.5", "($1.50)"),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=list(SAME_TABLE))
def test_a_file_as_people_save_it_equals_the_clean_one(read, content):
    table = read(content)
    assert table.columns == ["name", "mass", "depth"]
    assert table.text("name") == ["tambiú", "pacu", "mandi"]
    assert table.matrix(["mass", "depth"]).tolist() == NUMBERS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\nx,1.234\ny,5.000\n", [1.234, 5]),
        ("a;b\n0,5;1.234\n1;7\n", [1234, 7]),
        ('a,b\n0.5,"1,234"\n1,7\n', [1234, 7]),
        ("a,b\nx,<LOD\ny,< d.l.\nz,BDL\nw,3\n", [0, 0, 0, 3]),
        ("a;b\nx;1.234\ny;5,5\n", [1234, 5.5]),
        ("a;b\nx;1.234\ny;1.000.000\n", [1234, 1e6]),
        ("a;b\nx;1,234\ny;0,500\n", [1.234, 0.5]),
        ("a;b\n1.1;10,250\n1.2;0\n", [10.25, 0]),
        ("a;b\n2.1;10,250\n1.2;9,740\n1.1;1,000\n", [10.25, 9.74, 1]),
        ("a;b\n0,5;10,250\n1;7\n", [10.25, 7]),
        ("a;b\nx;1,234\ny;1,000,000\n", [1234, 1e6]),
        ("a\tb\n0.5\t1.234\n1\t7\n", [1.234, 7]),
        ("a\tb\n0,5\t1,234\n1\t7\n", [1.234, 7]),
        ("a,b\nx,<0.01\ny,< 4\nz,>100\n", [0.005, 2, 100]),
        ("a;b\nx;1,5\ny;2.5\n", [1.5, 2.5]),
        ("a,b\nx,12%\ny,0\n", [0.12, 0]),
        ("a;b\nx;1,5E-3\ny;R$ 1'000\n", [0.0015, 1000]),
        ("b\n1,5\n2,25\n", [1.5, 2.25]),
        ("Fish, 2020\nname, in full;b\nx;1,5\ny;2,25\n", [1.5, 2.25]),
        ("Fish, 2020\nname, in full\tb\nSilva, A\t1\nLima, B\t2\n", [1, 2]),
        ("b,sizes\n1.5,1;2;3\n2.5,4;5;6\n", [1.5, 2.5]),
        ('b,note\n1,"wet, cold\nand dark"\n2,dry\n', [1, 2]),
    ],
)
def test_marks_are_settled_by_the_column_or_else_by_the_others(read, content, expected):
    assert read(content).numbers("b").tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a;b\nx;7\ny;1.234\n", r"row 3, column 'b': '1.234' may be .* --decimal point for a"),
        ("a,b\nx,3.240\ny,850\n", "--decimal comma for 3240"),
        ("a;b\nx;1,234\ny;850\n", "--decimal point for 1234"),
        ("a;b\nx;$1,234\ny;$2,500\n", "--decimal point for 1234"),
        ('a,b\nx,"1,234"\n', r"row 2, column 'b': '1,234' may be .* --decimal comma for a"),
        ("a;b\nx;1,5\ny;2.5\nz;1.234\n", "row 4, column 'b': '1.234' may be"),
        ("Title\n\na,b\nx,1\n\ny,1..2\n", r"t.csv, row 6, column 'b': '1..2' is not a number"),
        ("a,b\nx,1\ny,\nz,2\n", "row 3, column 'b': a blank cell is not a number"),
        ("a,b\nx,1\ny,inf\n", "'inf' is not a number"),
        ("a,b\nx,1\ny,1e999\n", "'1e999' is not a number"),
        ("a,b\nx,1\ny,1e200\n", r"'1e200' is not a number below 1e\+100"),
        ("a,b\nx,1\ny,1_0\n", "'1_0' is not a number"),
        ("a,b\nx,12%\ny,15\n", "row 3, column 'b': '15' has no % sign"),
        ("a,b\nx,1,5\ny,2,5\n", "row 2: '5' lies beyond the table's 2 columns"),
        ("a,b\nx,1\ny,2,5\nz,3\n", "row 3: '5' lies beyond the table's 2 columns"),
        ('a,b\nx,1\n"y,2\nz,3\n', "row 3: a cell opens with a quotation mark"),
        ('a,b\nx,1\n",2\n",3\n', "row 3: a cell opens .* runs on into the next row"),
        ("a b c\nx 1 2\ny   4\nz 5 6\n", "row 3 has 2 cells for 3 columns"),
        ("Fish, 2020\nx;1,5\ny;2,5\n", "may be separated by ';' or by commas.*--sep"),
        ("0 1\n3 0\n3 4\n", r"row 1 \(0, 1\) may hold the columns' names or data"),
        ("x,5,7\ny,5.5,7.2\nz,4.5,6.1\n", "may hold the columns' names or data"),
        ("x,1999\ny,2004\nz,2001\n", "may hold the columns' names or data"),
        ("1.1,2,3.2,4,5\n1,2.2,3,4.4,5.5\n2,3,4,5,6\n", "may hold the columns' names or data"),
        ("a,b,,,c,,\nx,5,9,2,4,1,0\ny,4,4,0,8,0,0\n", "names only some columns.*--header 1"),
        ("a,b\n", "no rows below"),
        (" \n\n", "is empty"),
        (b"\xd0\xcf\x11\xe0old", "is damaged, locked"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81", "is not text"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content).numbers("b")


@pytest.mark.parametrize("number", ["1.5", "$1.5"])
def test_the_caller_says_what_blanks_and_words_mean(read, number):
    table = read(f"a,b\nv,{number}\nw\nx,EMPTY\ny,n/a\nz,-\n")
    values = table.parse("b", blank=0, words=MISSING | {"Empty": 0})[0]
    np.testing.assert_array_equal(values, [1.5, 0, 0, np.nan, np.nan])
    assert table.parse("b", blank=0)[1].tolist() == [False, False, True, False, False]
    assert table.missing("b").tolist() == [False, True, False, True, True]


@pytest.mark.parametrize(
    ("content", "names", "n_rows"),
    [
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", ["column A", "column B", "column C"], 2),
        ("country,2019,2020\nPeru,1,2\n", ["country", "2019", "2020"], 1),
        ("n,2019,2020\nx,1,2\nn,2019,2020\ny,3,4\n", ["n", "2019", "2020"], 2),
        ("name,10,20,40\na,1.5,2.5,3\n", ["name", "10", "20", "40"], 1),
        ("a,b\n?,\n1,2\n3,4\n", ["a", "b"], 3),
        ("0,1,2\n5.5,1,2\n", ["0", "1", "2"], 1),
        (",a,b\n0,1,2\n1,3,4\n", ["column A", "a", "b"], 2),
        ("a\tb\nx\t1\t2\ny\t3\t4\n", ["column A", "a", "b"], 2),
        ('"a","b"\n"2","x",3\n"5","y",4\n', ["column A", "a", "b"], 2),
        ('"a","b"\n"1",3,4\n"2",5,9\n', ["column A", "a", "b"], 2),
        ("As,Pb\n<LOD,#DIV/0!\n4,5\n6,2.5\n", ["As", "Pb"], 3),
        ("a/b\nx/1.5\ny/2\n", ["a", "b"], 2),
        ("day\n1/2/2020\n3/2/2020\n", ["day"], 2),
        ("a,a,b\n1,2,3\n", ["a (column A)", "a (column B)", "b"], 1),
        ("prey,group,\nsand,sediment,\ncrab,crabs,check\n", ["prey", "group", "column C"], 2),
        ("species,algae,fish\npacu,1,2\npacu,3,\nmandi,,\n", ["species", "algae", "fish"], 3),
        ("species,algae,fish\npacu,Empty,\npacu,3,1\npacu,1,1\n", ["species", "algae", "fish"], 3),
        ("a,b,c\n\nx,NA,NA\ny,1,2\nz,3,4\n", ["a", "b", "c"], 3),
        ("a,b,c,d\nx,Empty\ny,1\nz,2\nw,1,1,1\nv,3\n", ["a", "b", "c", "d"], 5),
        ("a,b\nx,p;q;r\ny,p;q;r\n", ["a", "b"], 2),
        ("name\nRio Grande\nRio Claro\n", ["name"], 2),
    ],
)
def test_no_row_of_data_is_taken_for_a_header_or_footer(read, content, names, n_rows):
    table = read(content)
    assert (table.columns, len(table)) == (names, n_rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_unicode_text_is_never_misread(tmp_path, encoding):
    words = ["tambiú", "µg", "°C", "±2", "½", "€3", "São", "Ångström", "m²", "‘x’", "–"]
    words += ["−3.125", "σ", "Łódź", "鱼"]
    for word in words:
        for text in (f"a,b\n{word},1.5\n", f"name,mass\ntambiú,1\npacu,{word}\n" * 3):
            (tmp_path / "t.csv").write_bytes(text.encode(encoding))
            assert read_text(tmp_path / "t.csv") == text


def test_whatever_is_skipped_is_noted(read):
    table = read("Survey\n" + CLEAN + "Total,1254,2\n")
    assert table.row_numbers.tolist() == [3, 4, 5]
    assert "row 2" in table.notes[0] and "Row 6 ('Total')" in table.notes[1]
    assert read(CLEAN).notes == []
    assert "row 1 were taken for the columns' names" in read("n,2019,2020\nx,1,2\n").notes[0]


def test_columns_are_found_forgivingly(read):
    table = read('Espécie,Body  mass,"C:N","a, b",x,X,last\nz,1,2,3,4,5,6\n')
    assert [table.find(name) for name in ("especie", " body_MASS", "X")] == [
        "Espécie",
        "Body mass",
        "X",
    ]
    assert table.select("last, a, b,c:n") == ["last", "a, b", "C:N"]
    assert table.select("C:N:x,body mass") == ["C:N", "a, b", "x", "Body mass"]
    with pytest.raises(ValueError, match=r"no column 'body mas'. Did you mean 'Body mass'"):
        table.select("body mas:last")
    with pytest.raises(ValueError, match="Its columns are 'Espécie'"):
        table.find("qqq")


def test_rows_of_any_length_stay_aligned_across_batches(read):
    table = read("a,b,c\n" + "1,2,3\n" * 10 + "4\n" * 1200 + "5,6,7\n")
    assert table.matrix(table.columns, blank=0).sum(axis=0).tolist() == [4815, 26, 37]
    assert table.text("c")[-2:] == ["", "7"]


def test_limits(read, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="20,000 columns"):
        read("a," * 30_000 + "\n" + "1," * 30_000)
    monkeypatch.setattr(files, "MAX_ROWS", 2)
    with pytest.raises(ValueError, match="limits of 2 rows"):
        read(CLEAN)
    with pytest.raises(ValueError, match="larger than the limit"):
        read_text(tmp_path / "t.csv", limit=10)


def test_real_files_agree_with_pandas(outside_data):
    pandas = pytest.importorskip("pandas")
    for name, options in [
        ("start-business.csv", {"sep": ";", "decimal": ",", "encoding": "cp1252"}),
        ("fish/mad_island_summer.csv", {}),
        ("fish/lavaca_bay.csv", {}),
    ]:
        frame = pandas.read_csv(outside_data / name, **options).select_dtypes("number")
        ours = read_table(outside_data / name).matrix(frame.columns, blank=np.nan)
        np.testing.assert_allclose(ours, frame.to_numpy(), rtol=1e-13)


@pytest.mark.parametrize(
    ("content", "options", "columns", "first_row"),
    [
        ("x,5,7\ny,5.5,7.2\nz,4.5,6.1\n", {"header": 1}, ["x", "5", "7"], ["y", "5.5", "7.2"]),
        ("x,5\ny,5.5\n", {"header": 0}, ["column A", "column B"], ["x", "5"]),
        ("a,b\nc,d\ne,f\n", {"header": 2}, ["c", "d"], ["e", "f"]),
        ("mass, kg\n1,5\n", {"sep": "semicolon"}, ["mass, kg"], ["1,5"]),
        ("a:b\nx:1\n", {"sep": ":"}, ["a", "b"], ["x", "1"]),
        ("a\tb\nx\t\t y\n", {"sep": "space"}, ["a", "b"], ["x", "y"]),
        ("имя,b\nщука,1\n".encode("cp1251"), {"encoding": "cp1251"}, ["имя", "b"], ["щука", "1"]),
        ("a,b\nx,1\n".encode("utf-16-le"), {"encoding": "utf-16-le"}, ["a", "b"], ["x", "1"]),
        (
            "Espécie;Temp (°C)\r\nAçaí;5,8\r\nIpê;5,5\r\nJaú;5,7\r\n".encode("cp1252"),
            {},
            ["Espécie", "Temp (°C)"],
            ["Açaí", "5,8"],
        ),
        (",a,b\nf0,NA,NA\nf1,1.5,2\nf2,3,4\n", {}, ["column A", "a", "b"], ["f0", "NA", "NA"]),
        (",a,b\nf0,Empty,Empty\nf1,1,2\n", {}, ["column A", "a", "b"], ["f0", "Empty", "Empty"]),
        (",a,b\nf0,-,nd\nf1,1.5,2\nf2,3,4\n", {}, ["column A", "a", "b"], ["f0", "-", "nd"]),
    ],
)
def test_options_settle_the_layout(read, content, options, columns, first_row):
    table = read(content, **options)
    assert (table.columns, [table.text(name)[0] for name in columns]) == (columns, first_row)


@pytest.mark.parametrize(
    "options",
    [{"header": 9}, {"sep": "ab"}, {"decimal": ";"}, {"encoding": "klingon"}, {"totals": "7"}],
)
def test_a_wrong_option_is_named(read, options):
    with pytest.raises(ValueError, match=f"--{next(iter(options))}"):
        read(CLEAN, **options)


def test_the_decimal_mark_can_be_named(read):
    content = "a\tb\n1.234\t1,234\n7\t7\n"
    assert read(content, decimal="point").matrix(["a", "b"])[0].tolist() == [1.234, 1234]
    assert read(content, decimal=",").matrix(["a", "b"])[0].tolist() == [1234, 1.234]


@pytest.mark.parametrize(
    "content",
    [
        "9.0\t92.0\t2.8\n17.5\t\t40.2\t8.1\n8.3\t83.3\t3.1\n",
        '9.0   92.0   2.8\t"model 0 x"\n17.5   40.2   8.1\t"model 1"\n8.3   ?   3.1\t"y"\n',
    ],
)
def test_tabs_and_spaces_that_only_line_up_the_columns(read, content):
    table = read(content)
    assert table.matrix(table.columns[:3], blank=0)[1].tolist() == [17.5, 40.2, 8.1]


def test_a_longer_row_without_a_header_is_refused(read):
    with pytest.raises(ValueError, match="row 2: '4' lies beyond"):
        read("1.5,2.5\n1.5,,4\n3.5,2\n")


@pytest.mark.parametrize("last", ["\nB,,\nB,,", "\nC", "Fonte Boa,,", "B,,\nSource: the museum"])
def test_a_row_that_fits_the_table_is_no_footer(read, last):
    kept = [line.split(",")[0] for line in last.splitlines() if line and ":" not in line]
    assert read(f"species,algae,fish\nA,1,\nB,,3\n{last}\n").text("species") == ["A", "B", *kept]


@pytest.mark.parametrize(
    ("cells", "options", "missing"),
    [
        ("8.1 -9999.0 -3 -999", {}, [1, 3]),
        ("-104 -99 -87", {}, []),
        ("-99 -99", {}, []),
        ("8.1 -9999 lost 7", {"missing": ["lost"]}, [1, 2]),
        ("20000 -9999 90000 -9999", {}, [1, 3]),
        ("400 -999 5000 1200", {}, []),
        ("10 -99 30 20", {}, []),
        ("1 #DIV/0! #VALOR! 2 #REF! #¡NUM! Err:502 #NAME? #N/A", {}, [1, 2, 4, 5, 6, 7, 8]),
        ("8.1 9999.0 lost - 0", {"missing": ["9999", "Lost"]}, [1, 2, 3]),
    ],
)
def test_codes_for_missing(read, cells, options, missing):
    table = read("a,b\n" + "".join(f"x,{cell}\n" for cell in cells.split()), **options)
    assert np.flatnonzero(table.missing("b")).tolist() == missing
    assert any("-9999 in 'b'" in note for note in table.notes) == ("-9999" in cells)


def test_detection_limits_are_numbers_with_a_note(read):
    table = read("site;As;size\nA;<0,01;<15\nB;0,5;small\nC;<0,01;large\n")
    assert table.numbers("As").tolist() == [0.005, 0.5, 0.005]
    assert [table.is_numeric(name) for name in table.columns] == [False, True, False]
    assert table.notes[0].endswith(": <0,01 in 'As'.")


def test_reading_a_small_file_reserves_little_memory(read):
    tracemalloc.start()
    read_text(__file__)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_text_files_need_no_compiled_library_but_numpy():
    blocked = "python_calamine", "xlsxwriter", "bs4", "matplotlib", "PIL", "markupsafe"
    code = f"import sys; sys.modules.update(dict.fromkeys({blocked})); import neuralkit.io"
    subprocess.run([sys.executable, "-c", f"{code}, neuralkit.datasets"], check=True)


def test_numbered_plots_prove_no_decimal_mark(tmp_path):
    (tmp_path / "t.csv").write_text("plot;seeds\n1.1;3.498\n1.2;12.750\n2.1;640\n")
    with pytest.raises(ValueError, match="--decimal"):
        read_table(tmp_path / "t.csv").numbers("seeds")


def test_a_row_of_units_is_remembered(tmp_path):
    (tmp_path / "t.csv").write_text("fish,algae,prey\n,mg,g\na,300,2\nb,200,9\n")
    assert read_table(tmp_path / "t.csv").units == {"fish": "", "algae": "mg", "prey": "g"}


def test_a_name_after_spaced_numbers_and_a_tab_is_one_cell(read):
    table = read("1.5  8  30\tford torino\n2.5  4  20\tfiat 124 b\n3.5  6  25\tsaab\n")
    assert table.text("column D") == ["ford torino", "fiat 124 b", "saab"]
    assert table.numbers("column B").tolist() == [8, 4, 6]


def test_a_decimal_comma_that_only_the_separator_shows_is_noted(read):
    assert "read as fractions in 'b'" in read("a;b\nx;10,250\ny;9,740\n").notes[0]
    assert not read("a;b\nx;10,250\ny;9,74\n").notes


def test_a_refusal_has_a_translated_cause_and_choices_that_settle_it(read):
    content = "a,b\nx,3.240\ny,850\n"
    with speaking("pt"), pytest.raises(TableError) as refusal:
        read(content).numbers("b")
    assert "linha 2, coluna 'b'" in refusal.value.cause and "--" not in refusal.value.cause
    marks = refusal.value.choices["decimal"]
    assert [read(content, decimal=mark).numbers("b")[0] for mark in marks] == [3240, 3.24]


def long_table(rng, separator=","):
    rows = (
        f'"tambiú {at}",{rng.normal():.4f},{rng.integers(999)},{"" if at % 3 else at / 7}'
        for at in range(400)
    )
    return [line.replace(",", separator) for line in ["name,mass,count,depth", *rows]]


@pytest.mark.parametrize(
    "line",
    [
        "pacu,1,2,3",
        " pacu  azul , 1 ,NA,-",
        "pacu,1",
        "pacu,1,2,3,4",
        "",
        ",,,",
        "# checked 2 times,,,",
        "name,mass,count,depth",
        '"pacu, 2",1,2',
        '"pacu\n2",1,2,3',
        '"5"" pacu",1,2,3',
        '5" pacu,1,2,3',
        '"pacu,1,2,3',
        "Source: the museum in 1999,,,",
    ],
)
@pytest.mark.parametrize("place", [200, 401])
def test_blocks_of_rows_give_what_single_rows_give(read, monkeypatch, line, place):
    def outcome():
        try:
            table = read("\r\n".join([*lines[:place], line, *lines[place:], ""]))
        except TableError as error:
            return str(error)
        return table.packed, table.row_numbers.tolist(), table.notes

    lines = long_table(np.random.default_rng(0))
    in_blocks = outcome()
    monkeypatch.setattr(files.TextRows, "blocks", lambda *_: ())
    assert in_blocks == outcome()


def test_a_clean_table_is_read_in_blocks():
    header, *rows = long_table(np.random.default_rng(0), ";")
    text = files.split_rows("\n".join([*rows, ""]), "t.csv")
    ((number, columns),) = text.blocks(header.split(";"), spare=120)
    assert (number, columns[2].split("\0")) == (1, [row.split(";")[2] for row in rows[:280]])
    assert [number for number, _cells in text] == list(range(281, 401))


@pytest.mark.parametrize("more", [[], ["1e-3"], ["+2"], ["0.12345678901234567"]])
def test_numbers_are_exactly_what_float_gives(read, more):
    rng = np.random.default_rng(0)
    cells = [f"{rng.normal() * 10.0 ** (at % 6):.{at % 8}f}" for at in range(500)]
    cells += ["-0.0", ".5", "-5.", "007", "999999999999999", *more]
    numbers = read("\n".join(["x", *cells])).numbers("x")
    assert list(map(repr, numbers.tolist())) == [repr(float(cell)) for cell in cells]
