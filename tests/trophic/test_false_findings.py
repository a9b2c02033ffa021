"""Files that invite a false finding, each through the command, and others of the same kinds."""

import csv
import json
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from neuralkit.io import write_workbook
from neuralkit.trophic import shift_test

CASES = Path(__file__).parent / "cases"
QUICK = "--epochs=7 --maps=2"
WIDE = "--species species --foods algae:fish"
LONG = "--species species --stomach id --prey prey"
BY_HAUL = []  # what the file that names its hauls gives, worked out once


@pytest.fixture
def result(command):
    """Gives the JSON of a run, with `calls`: the first period's species by name."""

    def result(file, options):
        code, out, err = command(CASES / file, *shlex.split(f"{options} {QUICK} --json"))
        assert code == 0, err
        found = json.loads(out)
        return found | {"calls": {each["name"]: each for each in found["periods"][0]["species"]}}

    return result


@pytest.fixture
def stop(command):
    """Gives the message of a run that stops, and the JSON of the command that it ends with."""

    def stop(file, options):
        code, _, err = command(CASES / file, *shlex.split(f"{options} {QUICK} --json"))
        assert code == 2
        code, out, again = command(*shlex.split(err.splitlines()[-1])[2:])
        assert code == 0, again
        return err, json.loads(out)

    return stop


@pytest.fixture
def edited(tmp_path):
    """Writes a case again. `edit(at, row)` changes or returns each row, which is a dict."""

    def edited(file, edit):
        rows = list(csv.DictReader((CASES / file).read_text("utf-8").splitlines()))
        rows = [row | (edit(at, row) or {}) for at, row in enumerate(rows)]
        with (tmp_path / file).open("w", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / file

    return edited


def hauls_and_p(found):
    return sum(period["hauls"] for period in found["periods"]), found["changes"][0]["p"]


def by_haul(result):
    if not BY_HAUL:
        BY_HAUL.extend(hauls_and_p(result("haul_haul.csv", f"{WIDE} --period season")))
    count, p = BY_HAUL
    assert (count, p) == (10, approx(0.07, abs=0.02))
    return count, p


@pytest.mark.parametrize("named", ["", "--haul date"])
@pytest.mark.parametrize(
    "form",
    [
        "2023-03-{day} 10:{minute:02}",
        "2023-03-{day}T10:{minute:02}:00Z",
        "{day}/03/2023 10h{minute:02}",
        "3/{day}/2023 1:{minute:02}:30 PM",
        "10:{minute:02} {day}.03.2023",
        "450{day}.4{minute:02}1",
        "202303{day}10{minute:02}",
    ],
)
def test_each_fishs_time_makes_no_haul(result, edited, form, named):
    path = edited(
        "haul_timestamp.csv", lambda at, _: {"date": form.format(day=10 + at // 8, minute=at % 8)}
    )
    assert hauls_and_p(result(path, f"{WIDE} --period season {named}")) == by_haul(result)


def test_fish_that_share_a_minute_are_no_haul(result, edited):
    assert hauls_and_p(result("haul_timestamp.csv", f"{WIDE} --period season")) == by_haul(result)
    path = edited(
        "haul_timestamp.csv", lambda at, _: {"date": f"2023-03-{10 + at // 8} 10:{at // 2:02}"}
    )
    assert hauls_and_p(result(path, f"{WIDE} --period season")) == by_haul(result)


def test_a_time_that_a_hauls_fish_share_tells_hauls_apart_once_it_is_named(result, edited):
    path = edited("haul_timestamp.csv", lambda at, _: {"date": f"2023-03-10 {10 + at // 8}:30"})
    assert "--haul" in result(path, f"{WIDE} --period season")["notes"][0]
    assert hauls_and_p(result(path, f"{WIDE} --period season --haul date")) == by_haul(result)


@pytest.mark.parametrize("named", ["", "--haul haul"])
@pytest.mark.parametrize("ditto", ["", '"', "idem", "NA"])
def test_a_haul_may_be_written_once(result, edited, ditto, named):
    path = edited("haul_haul.csv", lambda at, _: at % 8 and {"haul": ditto})
    found = result(path, f"{WIDE} --period season {named}")
    assert hauls_and_p(found) == by_haul(result)
    assert "put in the haul above" in found["notes"][0]


@pytest.mark.parametrize("file", ["haul_net_type.csv", "haul_one_site.csv"])
def test_a_kind_of_net_or_the_only_site_is_no_haul(result, edited, file):
    for path in (file, edited(file, lambda at, _: {"season": ["wet", "dry"][at % 2]})):
        found = result(path, WIDE)
        assert found["haul_columns"] == []
        assert all(each["firm"] for each in found["calls"].values())


def test_numbered_nets_are_hauls(result, edited):
    path = edited("haul_net_type.csv", lambda at, _: {"net": f"net {at // 9}"})
    assert result(path, WIDE)["periods"][0]["hauls"] == 5


def test_unequal_spreads_are_no_shift(result, edited):
    def p_value(path):
        return result(path, f"{WIDE} --period season")["changes"][0]["p"]

    # Twelve fish of one food each, beside sixty that mix a third of each. Those twelve happen to
    # split 1, 9 and 2, and p should be the chance of so uneven a split.
    splits = [(a, b, 12 - a - b) for a in range(13) for b in range(13 - a)]
    uneven = [split for split in splits if np.var(split) >= np.var([1, 9, 2]) - 1e-9]
    exact = stats.multinomial(12, [1 / 3] * 3).pmf(uneven).sum()
    assert p_value("unequal_spread.csv") == approx(exact, abs=0.008)
    foods = ["algae"] * 2 + ["insects"] * 7 + ["fish"] * 3
    usual = edited(
        "unequal_spread.csv", lambda at, _: at < 12 and dict.fromkeys(foods, 0) | {foods[at]: 1}
    )
    assert p_value(usual) > 0.05


@pytest.mark.parametrize("unweighed", ["", "NA", "-9", "0"])
def test_an_unweighed_trace_drops_no_stomach(result, edited, unweighed):
    path = edited("unweighed_trace.csv", lambda _, row: {"g": row["g"] or unweighed})
    salmo = result(path, f"{LONG} --amount g")["calls"]["Salmo"]
    assert (salmo["stomachs"], salmo["main"]) == (24, "fish")
    assert salmo["diet"]["fish"] == approx(14 / 24)


def test_an_unweighed_fish_is_no_trace_and_leaves_the_call_open(result, edited):
    def swapped(at, row):
        return {"g": {"fish": "" if at else 6, "copepods": 0.01}.get(row["prey"], row["g"])}

    found = result(edited("unweighed_trace.csv", swapped), f"{LONG} --amount g")
    salmo = found["calls"]["Salmo"]
    assert (salmo["stomachs"], salmo["firm"], salmo["vacuity"]) == (11, False, 0)
    assert [each["stomachs"] for each in found["excluded"]] == [13]


@pytest.mark.parametrize("options", ["--count *_n --keep mysid", "--keep mysid", "--count *_n", ""])
def test_a_prey_too_light_to_weigh_drops_no_stomach(result, options):
    found = result("zero_weight.csv", f"--species species --foods *_g {options}")
    assert found["calls"]["Cisco"]["stomachs"] == 16


@pytest.mark.parametrize(
    ("prey", "amount"),
    [("-9999", 0), ("-9", -9), ("vide", 0), ("0", 0), ("unidentified", 0), ("No food", "")],
)
def test_a_row_of_nothing_is_an_empty_stomach(result, edited, prey, amount):
    path = edited("empties.csv", lambda at, _: at >= 12 and {"prey": prey, "n": amount})
    assert result(path, f"{LONG} --amount n")["calls"]["Sprat"]["vacuity"] == 0.25


@pytest.mark.parametrize("column", ["prey", "remarks"])
@pytest.mark.parametrize("word", ["Damaged", "regurgitated", "no stomach", "estômago danificado"])
def test_a_stomach_that_was_not_examined_is_not_empty(result, edited, column, word):
    path = edited(
        "empties.csv", lambda at, _: {"remarks": ""} | ({column: word} if at == 13 else {})
    )
    found = result(path, f"{LONG} --amount n")
    assert (found["calls"]["Sprat"]["examined"], found["calls"]["Sprat"]["vacuity"]) == (15, 0.2)
    assert [each["rows"] for each in found["excluded"] if "examined" in each["reason"]] == [[15]]


def test_another_word_than_empty_is_pointed_out_with_its_option(result, edited):
    path = edited("empties.csv", lambda at, _: {"state": {12: "Empty", 13: "burst"}.get(at, "")})
    (note,) = result(path, f"{LONG} --amount n")["notes"]
    option = note.partition("add ")[2].rstrip(".")
    assert result(path, f"{LONG} --amount n {option}")["calls"]["Sprat"]["examined"] == 15


def test_a_total_after_a_row_of_counts_is_no_stomach(result):
    perch = result("subtotal_after_counts.csv", "--species species --foods mullet:weed")["calls"]
    assert (perch["Perch"]["stomachs"], perch["Perch"]["hauls"]) == (11, 6)


def test_a_row_that_is_no_fish_is_put_in_no_haul(result):
    notes = result("subtotal_after_counts.csv", "--species species --foods mullet:weed")["notes"]
    assert not any("haul above" in note for note in notes)


def guilds(found):
    return [each["guild"] for each in found["periods"][0]["species"]]


def test_a_measurement_among_dense_foods_stops(stop, result):
    message, found = stop("dense_gonad.csv", "--species species --foods algae:gonad")
    assert "--keep" in message
    assert guilds(found) == ["algae", "fish", "insects"]
    kept = result("dense_gonad.csv", "--species species --foods algae:gonad --keep gonad")
    assert "gonad" in guilds(kept)


def test_a_code_stops_if_it_would_change_a_call(stop, result, edited):
    message, found = stop("code_999.csv", WIDE)
    assert "--missing 999" in message
    assert guilds(found) == ["algae", "fish", "insects"]
    assert guilds(result("code_999.csv", f"{WIDE} --keep 999"))[0] != "algae"
    once = edited("haul_one_site.csv", lambda at, _: at == 2 and {"fish": 99})
    assert "--missing 99" in result(once, WIDE)["notes"][0]


def test_one_message_holds_every_doubt(stop, edited):
    path = edited("code_999.csv", lambda at, _: {"CP": 30 + at % 7})
    message, found = stop(path, "--species species --foods algae:CP --min-stomachs 5")
    assert all(doubt in message for doubt in ("'CP'", "999"))
    assert (guilds(found), found["settings"]["min_stomachs"]) == (["algae", "fish", "insects"], 5)


def test_counts_beside_weights_stop_with_a_command_that_parts_them(stop):
    rows = "A,4,1.5,1,3.5\nA,,,2,5.5\nA,,,,\nA,7,2.5,,\n" * 4
    Path("s.csv").write_text("species,krill n,krill g,fish n,fish g\n" + rows, encoding="utf-8")
    _, found = stop(Path("s.csv").resolve(), '--species species --foods "krill n:fish g"')
    assert list(found["periods"][0]["species"][0]["diet"]) == ["krill g", "fish g"]


@pytest.mark.parametrize("code", ["-999", "-99", "-9", "NA", "?"])
def test_an_unknown_amount_is_not_nothing_eaten(result, edited, code):
    path = edited("code_minus999.csv", lambda _, row: row["algae"][0] == "-" and {"algae": code})
    found = result(path, WIDE)
    # Astyanax lives on algae, so row 2 may be anything. Moenkhausia takes only a little.
    assert [each["rows"] for each in found["excluded"]] == [[2]]
    assert (found["calls"]["Astyanax"]["stomachs"], found["periods"][0]["empty"]) == (14, 0)
    assert "no amount counts as a trace, in the stomach of row 6." in found["notes"][-1]


def test_a_little_of_one_food_in_every_stomach_runs(result):
    found = result("detritus_everywhere.csv", "--species species --foods algae:detritus")
    assert guilds(found) == ["algae", "fish", "insects"]


@pytest.mark.parametrize(
    ("file", "options", "symbol"),
    [
        ("counts.csv", f"{LONG} --amount preyCount", "%N"),
        ("empties.csv", f"{LONG} --amount n", "%N"),
        ("occurrence.csv", '--species species --foods "algae %FO:fish %FO" --sample-size n', "%O"),
        ("ward.csv", "--species species --foods detritus:fish --measure number", "%N"),
    ],
)
def test_counts_and_occurrences_are_never_called_weight(command, file, options, symbol):
    code, out, _ = command(CASES / file, *shlex.split(f"{options} {QUICK} --out o"))
    prey, species, page = (
        Path("o", name).read_text("utf-8") for name in ("prey.csv", "species.csv", "report.html")
    )
    assert (code, f"<th>{symbol}" in page) == (0, True)
    assert float(next(csv.DictReader(prey.splitlines()))[symbol]) > 0
    assert not any(word in out + prey + species + page for word in ("%W", "by weight", "by_weight"))


def test_whole_numbers_under_no_heading_are_not_taken_for_weights(result, edited):
    path = edited("counts.csv", lambda _, row: {"x": row["preyCount"], "wet g": row["preyCount"]})
    measures = [result(path, f'{LONG} --amount "{each}"')["measure"] for each in ("x", "wet g")]
    assert measures == ["amount", "weight"]


def test_a_food_that_one_sheet_lacks(result, command):
    found = result("two_sheets.xlsx", "--species species --sheet wet,dry --foods algae:insects")
    assert "'gobies'" in found["notes"][0]
    suggested = command(CASES / "two_sheets.xlsx", "--sheet", "wet,dry")[2].splitlines()[-1]
    found = result("two_sheets.xlsx", shlex.join(shlex.split(suggested)[3:]))
    assert [each["species"][0]["main"] for each in found["periods"]] == ["gobies", "insects"]


def test_sheets_may_each_lack_a_food_of_the_list(result, tmp_path):
    rows = [["A", k % 2, 2 + k % 3] for k in range(10)]
    sheets = {"dry": (["sp", "ants", "bees"], rows), "wet": (["sp", "ants", "crabs"], rows)}
    write_workbook(tmp_path / "s.xlsx", sheets)
    found = result(tmp_path / "s.xlsx", "--species sp --sheet dry,wet --foods ants,bees,crabs")
    assert [each["species"][0]["main"] for each in found["periods"]] == ["bees", "crabs"]


@pytest.mark.parametrize("rule", ["ward", "kmeans", "complete", "single"])
def test_coarse_regions_make_no_firm_generalist_of_a_specialist(result, rule):
    options = f"--species species --foods detritus:fish --regions {rule} --n-regions 3"
    for each in result("ward.csv", options)["calls"].values():
        assert (each["guild"], each["firm"]) == ("unresolved", False) or each["guild"] == each[
            "main"
        ]


def test_a_card_says_that_it_pools_periods_and_the_methods_cite_their_sources(command):
    options = f"{WIDE} --period season {QUICK} --out o"
    assert command(CASES / "haul_haul.csv", *shlex.split(options))[0] == 0
    page = Path("o/report.html").read_text("utf-8")
    assert "What follows pools wet, dry." in page
    for author in ("Kohonen", "Hyslop", "Kawakami", "Levins", "Schoener", "Pianka", "Anderson"):
        assert f"({author}" in page or f"; {author}" in page
        assert f">{author}, " in page
    assert "Pinkas" not in page  # with no counts, there is no %IRI


def raw_rows(path):
    with path.open(encoding="latin-1", newline="") as file:
        return [{k.strip(): v.strip() for k, v in row.items()} for row in csv.DictReader(file)]


def reported(command, *words):
    """Return the JSON of a run that wrote its report, and the stomachs left out for each reason."""
    assert command(*words, "--out=o", *QUICK.split())[0] == 0
    assert "Methods" in Path("o/report.html").read_text("utf-8")
    found, left_out = json.loads(Path("o/result.json").read_text("utf-8")), Counter()
    for each in found["excluded"]:
        left_out[each["reason"]] += len(each["rows"])
    return found["periods"][0], left_out


def test_mad_islands_counts_are_the_raw_files(command, outside_data):
    path = outside_data / "fish/mad_island_summer.csv"
    options = "--species=Fish Species", "--foods=Detritus:Unidentified fish larvae"
    period, left_out = reported(command, path, *options)
    rows = raw_rows(path)
    status = Counter(row["Status of stomach"] for row in rows)
    fed = [row for row in rows if any(float(cell or 0) for cell in list(row.values())[9:])]
    sizes = {name: n for name, n in Counter(row["Fish Species"] for row in fed).items() if n >= 10}
    hauls = {
        (row["Date"], row["Site"]) for row in fed if row["Fish Species"] in sizes and row["Site"]
    }
    damaged = len(rows) - len(fed) - status["Empty"]
    assert (period["examined"], period["empty"]) == (len(rows) - damaged, status["Empty"])
    assert left_out["stomach that could not be examined"] == damaged == 10
    assert {each["name"]: each["stomachs"] for each in period["species"]} == sizes
    assert period["hauls"] == len(hauls)


def test_the_north_seas_counts_are_the_raw_files(command, outside_data):
    home = outside_data / "fish/ices_north_sea"
    options = (
        "--stomach tblPredatorInformationID --species AphiaIDPredator --prey AphiaIDPrey "
        "--amount Weight --count Count --rank phylum"
    )
    files = f"--predators={home / 'PredatorInformation.csv'}", f"--taxa={home / 'taxa.csv'}"
    period, left_out = reported(command, home / "PreyInformation.csv", *files, *options.split())
    fish = {
        row["tblPredatorInformationID"]: row for row in raw_rows(home / "PredatorInformation.csv")
    }
    prey = raw_rows(home / "PreyInformation.csv")
    named = {row["tblPredatorInformationID"] for row in prey if row["AphiaIDPrey"] != "NA"}
    weighed = {row["tblPredatorInformationID"] for row in prey if row["Weight"] != "NA"}
    assert (period["examined"], period["empty"]) == (len(fish), len(fish) - len(named | weighed))
    lost = left_out["stomach whose main prey may be one with no amount"]
    assert period["stomachs"] + left_out["too few non-empty stomachs"] + lost == len(named)

    # The rows that the report lists as analysed have the species and the hauls that it gives.
    by_row = dict(enumerate(fish.values(), 2))
    analysed = [by_row[int(row["file_row"])] for row in raw_rows(Path("o/stomachs.csv"))]
    sizes = Counter(row["AphiaIDPredator"] for row in analysed)
    assert {row["tblPredatorInformationID"] for row in analysed} <= named
    assert sorted(each["stomachs"] for each in period["species"]) == sorted(sizes.values())
    assert period["hauls"] == len({row["tblHaulID"] for row in analysed})


def test_a_species_that_only_ever_eats_one_food_never_shifts():
    sizes = [1, 2, 9, 1, 14, 3, 1, 1, 2, 1, 20, 5]
    hauls, seasons = np.repeat(range(12), sizes), np.repeat([0, 1, 2] * 4, sizes)
    assert shift_test([[1, 0]] * len(hauls), seasons, hauls=hauls) == 1
