import numpy as np
import pytest

from neuralkit.io import read_table

ROWS = "name,mass,length,age\na,1.5,20,3\nb,2.5,31,4\nc,3.1,12,9\nd,4.7,45,1\ne,0.2,18,7\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "t.csv", **options)

    return read


@pytest.mark.parametrize(
    "ending",
    [
        "Total,12,126,24",
        "TOTAL:,,126,",
        "Total,,,",
        "Total,2.4,126,4.8",  # one sum between two means
        "Média,2.4,25,5",
        "Mean,2.4,25.2,4.8\nSD,1.7,13.1,3.2",
        "count,5,5,5\nmean,2.4,25.2,4.8\n25%,1.5,18,3\nmax,4.7,45,9",
        "Median,2.5,20,4",
        "Min,0.2,12,1\nMax,4.7,45,9",
        "Total,12,126,24\n\nSource: the museum,2020",
    ],
)
def test_a_true_summary_is_skipped_and_noted(read, ending):
    table = read(ROWS + ending)
    assert table.text("name") == list("abcde") and table.row_numbers.tolist() == [2, 3, 4, 5, 6]
    assert any(note.startswith("Row 7") and "skipped" in note for note in table.notes)


@pytest.mark.parametrize(
    "ending",
    [
        "Total,9.9,3,2",
        "Media,0,0,0",
        "Max,4.7,40,2",
        "Site 3: upper river,1.5,,",
        "Obs 12,1.5,,",
        "The one that got away again,1.5,,",
    ],
)
def test_data_named_like_a_footer_is_kept(read, ending):
    assert read(ROWS + ending).text("name") == [*"abcde", ending.split(",")[0]]


def test_points_of_the_compass_are_no_statistics(read):
    assert len(read("side,count\nE,4\nW,9\nN,9\nSE,4\n")) == 4


def test_a_total_and_its_subtotals_are_skipped(read):
    group = "x,1,2\n" * 150 + "Subtotal,150,300\n"
    assert len(read("name,a,b\n" + group * 2 + "Total,300,600\n")) == 300


def test_data_named_like_a_summary_may_stand_above_a_true_one(read):
    assert (
        read(ROWS + "Average,9,4,2\nTotal,21,130,26", totals="keep").text("name")[-1] == "Average"
    )


def test_a_total_that_is_out_of_date_is_skipped_and_one_that_is_kept_is_listed(read):
    assert list(read(ROWS + "Total,15,150,30").totals) == [7]
    assert read(ROWS + "Total,9.9,3,2").to_check[0].startswith("Row 7 ('Total') sums up no other")


def test_a_company_called_total_is_data(read):
    assert len(read("firm,a,b\nShell,3,4\nBP,2,3\nTotal,5.5,4.1\nEni,1,2\nExxon,9,8\n")) == 5
    assert len(read(ROWS + "Total Energies,5,47,10\nAll Saints,5,46,11\n")) == 7


COD = "".join(f"Cod,{20 + k},{k + 1},{k % 3}\n" for k in range(9))
HAKE = "".join(f"Hake,{30 + k},{k % 2},{k + 1}\n" for k in range(10))


@pytest.mark.parametrize(
    ("body", "totals"),
    [
        ("All fish,,50,64\n" + COD + HAKE, [2]),
        ("All fish,,46,70\n" + COD + HAKE, [2]),  # out of date
        ("World,,50,64\n" + COD + HAKE, [2]),
        (COD + HAKE + ",,50,64\n", [21]),
        (COD + "Cod,,45,9\n" + HAKE, [11]),
        (COD + ",,45,9\n" + HAKE + ",,5,55\n,,50,64\n", [11, 22, 23]),
        ("Cod total,,45,9\n" + COD + "Hake total,,5,55\n" + HAKE, [2, 12]),
        (COD + "Mean,24,5,1\nSD,2.7,2.7,0.9\n" + HAKE + "Mean,34.5,0.5,5.5\n", [11, 12, 23]),
    ],
)
def test_totals_are_found_anywhere_with_or_without_a_name(read, body, totals):
    table = read("species,length,krill,fish\n" + body)
    assert list(table.totals) == totals
    assert table.text("species") == ["Cod"] * 9 + ["Hake"] * 10


def test_a_category_is_no_summary(read):
    rows = "Low,1,1\nHigh,3,3\nAverage,2,2\nAverage,7,1\nLow,2,9\nAverage,4,8\nAverage,1,3\n"
    assert len(read("grade,a,b\n" + rows)) == 7


def test_small_counts_that_add_up_by_chance_are_kept(read):
    rng = np.random.default_rng(0)
    for _ in range(30):
        species, counts = np.sort(rng.integers(0, 12, 60)), rng.poisson(0.8, (60, 4))
        lines = (
            f"sp{one},{a},{b},{c},{d}\n" for one, (a, b, c, d) in zip(species, counts, strict=True)
        )
        assert len(read("species,a,b,c,d\n" + "".join(lines))) == 60


def test_a_subtotal_that_is_out_of_date_is_skipped(read):
    table = read("species,length,krill,fish\n" + COD + "Cod total,,40,7\n" + HAKE)
    assert table.totals == {11: "Cod total"}


def test_a_rounded_total_needs_no_name(read):
    rows = "".join(f"c{k},{10.3 + k:.1f},{4.1 + k / 2:.1f}\n" for k in range(8))
    assert read("place,a,b\nWorld,110,47\n" + rows).totals == {2: "World"}


def test_total_as_one_of_two_kinds_of_sample_is_data(read):
    rows = "".join(f"Dissolved,{k},{k + 1}\nTotal,{2 * k + 5},{k + 4}\n" for k in range(5))
    assert len(read("fraction,a,b\n" + rows)) == 10


@pytest.mark.parametrize(
    "rows",
    [
        "Eni,70,30\nRepsol,50,24\nOMV,35,22\nTotal,200,100\nShell,260,86\nBP,210,70\n",
        "Nitrate,1,2\nNitrite,0.1,0.2\nAmmonia,0.3,0.2\nTotal solids,300,250\nChloride,20,30\n",
    ],
)
def test_a_large_row_with_total_in_its_name_is_data(read, rows):
    assert not read("name,a,b\n" + rows).totals


def test_totals_with_no_name_among_rows_that_each_have_their_own(read):
    north, south = ("".join(f"{c}{k},{k + 1},{k + 2}\n" for k in range(5)) for c in "ns")
    assert list(read(f"name,a,b\n{north}Brazil,30,40\n{south}").totals) == [7]
    assert list(read(f"name,a,b\n{north},15,20\n{south},15,20\n").totals) == [7, 13]


NORTH, SOUTH = "a,13,2.5\nb,7,4.1\nc,22,1.2\n", "d,5,3.3\ne,31,0.4\n"


@pytest.mark.parametrize(
    "body",
    [
        f"{NORTH}Zwischensumme,42,7.8\n{SOUTH}Zwischensumme,36,3.7\n",
        f"{NORTH}North,42,7.8\n{SOUTH}South,36,3.7\nGesamt,78,11.5\n",
        f"North,42,7.8\n{NORTH}South,36,3.7\n{SOUTH}",
        f"World,78,11.5\nNorth,42,7.8\n{NORTH}South,36,3.7\n{SOUTH}",
        f"{NORTH}{SOUTH},15.6,2.3\n",
        f"{NORTH}d,5,3.3\n,11.75,2.775\ne,31,0.4\n",
        f"{NORTH}{SOUTH}Average,17,2.1\n",  # out of date
        f"{NORTH}North mean,12,2.9\n{SOUTH}",
    ],
)
def test_summaries_under_any_name_are_no_samples(read, body):
    assert read("name,x,y\n" + body, totals="skip").text("name") == list("abcde")


def test_a_named_row_at_the_centre_is_a_mean_only_in_three_columns(read):
    assert len(read(ROWS + "Mittelwert,2.4,25.2,4.8")) == 5
    assert len(read(f"name,x,y\n{NORTH}{SOUTH}Depot,15.6,2.3\n")) == 6


def named(cells):
    return "name,a\n" + "".join(f"r{row},{cell}\n" for row, cell in enumerate(cells.split()))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (named("83 44 16 7 6 3 2 2 1 1 1"), [2]),
        (ROWS + "Mean,2.4,3,2\n", [7]),
        ("species,length,krill,fish\n" + COD + HAKE + "Hake,,,55\n", [21]),
        (f"name,x,y\n{NORTH},14,2.6\n{SOUTH}", [5]),
    ],
)
def test_a_match_that_may_be_chance_is_asked_about(read, text, rows):
    with pytest.raises(ValueError, match=f"row {rows[0]}.* by chance. Add --totals skip"):
        read(text)
    assert list(read(text, totals="skip").totals) == rows
    assert len(read(text, totals="keep")) == text.count("\n") - 1


def test_a_row_of_counts_does_not_hide_the_subtotal_below_it(read):
    counts = ",,9,6\nCod,,45,9\n"
    assert list(read("species,length,krill,fish\n" + COD + counts + HAKE).totals) == [12]


def test_points_of_a_grid_that_add_up_are_kept(read):
    rows = "".join(f"p{k},{250 * (k % 5)},{250 * (k // 5)}\n" for k in range(25))
    assert len(read("name,x,y\n" + rows)) == 25


def test_keeping_spares_only_the_rows_that_are_not_called_totals(read):
    text = "species,length,krill,fish\n" + COD + "Cod,,45,9\n" + HAKE + "Total,,50,64\n"
    assert list(read(text, totals="keep").totals) == [22]


def test_one_column_proves_a_total_by_many_digits(read):
    assert read(named("301 102 1603 8336 204 205 4406 707 108 600 100")).totals == {5: "r3"}
