"""TSPLIB files, tables of stops, and the command."""

import csv
import json
import random

import pytest
from click.testing import CliRunner

from neuralkit import load
from neuralkit.cli import app
from neuralkit.io.tsplib import read_tsplib
from neuralkit.routing import Router, read_problem, to_json

FLEET = """NAME : small
TYPE : CVRP
DIMENSION : 4
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
NODE_COORD_SECTION
10 3 0
20 0 0
30 3 4
40 -1.5 2e0
DEMAND_SECTION
40 9
30 5
20 0
10 4
DEPOT_SECTION
20
-1
EOF
"""
SHOPS = "Name,x,y,Demand\nMill,3,0,4\nDepot,0,0,\nSé,3,4,5\n=Inn[b],0,-2,9\n"
ONE_CELL = 'name,location,people\nA,"-25.5, -49.25",900\nB,"4.75, 8.0",20\n'


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, name="stops.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return save


def route(*arguments):
    return CliRunner().invoke(app, ["route", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FLEET, "utf-16"),
        (FLEET.lower().replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (FLEET.replace(" ", "\t").replace("\n", " \r").replace("EOF", ""), "ascii"),
        (FLEET.replace(" : ", ":").replace("SECTION", "SECTION :"), "ascii"),
        (FLEET.replace("TYPE : CVRP", "COMMENT : São Paulo: 1\nCOMMENT : 2"), "cp1252"),
    ],
)
def test_tsplib_as_people_save_it(saved, text, encoding):
    problem = read_problem(saved(text, "fleet.txt", encoding))
    assert (problem.numbers, problem.depot, problem.capacity) == ([10, 20, 30, 40], 1, 10)
    assert problem.points.tolist() == [[3, 0], [0, 0], [3, 4], [-1.5, 2]]
    assert problem.demands.tolist() == [4, 0, 5, 9]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EUC_2D", "EXPLICIT", "line 4: 'EXPLICIT' is not supported"),
        ("CVRP", "ATSP", "'ATSP' is not supported"),
        ("CVRP", "TSP", "has CAPACITY, but its TYPE is TSP"),
        ("NAME", "DISTANCE", "'DISTANCE' is not a supported"),
        ("EOF", "FIXED_EDGES_SECTION\n10 20", "FIXED_EDGES_SECTION"),
        ("EOF", "CAPACITY : 3", "second time"),
        ("20\n-1", "20\n10\n-1", "several depots"),
        (": 4", ": 999999999999", "has 4 line"),
        ("30 3 4", "10 3 4", "line 9: '10' is the number of an earlier node"),
        ("30 3 4", "30 3 4 5", "line 9"),
        ("30 3 4", "30 nan 4", "'NAN' should be a number"),
        ("-1.5", "-1,5", "'-1,5' should be a number"),
        ("30 5", "31 5", "leaves out node 30"),
        ("CAPACITY : 10", "", "gives no CAPACITY"),
    ],
)
def test_tsplib_faults_are_named(saved, old, new, message):
    with pytest.raises(ValueError, match=message):
        read_problem(saved(FLEET.replace(old, new), "f.vrp"))


def test_damaged_tsplib_is_read_whole_or_refused_by_name(saved):
    rng, words = random.Random(0), FLEET.replace("\n", " \n ").split(" ")
    junk = [*words, "", "-", "1e999", "9" * 5000, "²", "٣", "1_0", ":", "\x0c", "\x1b[2J", "inf"]
    read = 0
    for _ in range(1000):
        damaged = list(words)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(damaged))
            damaged[place : place + rng.randint(0, 2)] = [rng.choice(junk)]
        try:
            instance = read_tsplib(saved(" ".join(damaged), "f.vrp"))
        except ValueError as error:
            assert str(error).startswith("f.vrp")
            assert len(str(error)) < 400
        else:
            assert instance["points"].shape == (len(set(instance["numbers"])), 2)
            read += 1
    assert 0 < read < 500


@pytest.mark.parametrize(
    ("text", "points", "numbers", "names"),
    [
        ("id,Town,pop,Y,X\n7,A,50,1,2\n3,B,60,3,4\n", [[2, 1], [4, 3]], [7, 3], "AB"),
        ("n,XCOORD.,YCOORD.,due\nA,5,6,900\nB,8,9,20\n", [[5, 6], [8, 9]], [1, 2], "AB"),
        ("northing,easting,people\n5,6,900\n8,9,20\n", [[6, 5], [9, 8]], [1, 2], "12"),
        ("stop_lon,decimalLatitude,people\n5,6,900\n8,9,20\n", [[6, 5], [9, 8]], [1, 2], "12"),
        ("site,UTM_E,UTM_N,caught\nA,5,6,7\nB,8,9,1\n", [[5, 6], [8, 9]], [1, 2], "AB"),
        ("0,6,7\n1,9,1\n2,4,4\n", [[6, 7], [9, 1], [4, 4]], [0, 1, 2], "012"),
        ("1,6\n2,9\n3,4\n", [[1, 6], [2, 9], [3, 4]], [1, 2, 3], "123"),
        ("x,y,z\n1,6,7\n2,9,1\n", [[1, 6, 7], [2, 9, 1]], [1, 2], "12"),
        ("Long (°);Lat (°)\n-49,5;-25,25\n8,5;47\n", [[-25.25, -49.5], [47, 8.5]], [1, 2], "12"),
    ],
)
def test_a_tables_columns_are_recognised(saved, text, points, numbers, names):
    problem = read_problem(saved(text))
    assert (problem.points.tolist(), problem.numbers) == (points, numbers)
    assert (problem.names, problem.on_globe) == (list(names), "Lat" in text)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n1,2\n3,4o\n5,6\n", {}, "row 3, column 'y': '4o' is not a number"),
        ("x,y\n1,2\n3,\n", {}, "row 3, column 'y'"),
        ("lat,lon\n120,30\n0,5\n", {}, "not a latitude"),
        ("from_lat,from_lon,to_lat,to_lon\n1,2,3,4\n5,6,7,8\n", {}, "several sets"),
        (",A,B,C\nA,0,3,5\nB,3,0,4\nC,5,4,0\n", {}, "table of distances"),
        ("lat,east\n12,30\n0,0\n", {}, "both latitude and longitude"),
        ("x,y\n1,2\n3,4\n", {"capacity": 5}, "no column 'demand'"),
        (SHOPS, {"vehicles": 2}, "--capacity"),
        (SHOPS, {"depot": "Depot", "closed": False}, "its own two ends"),
        (SHOPS.replace("Depot", "Yard"), {"capacity": 9}, "which stop is the depot"),
        ("name,address,zip\nA,1 First St,10001\nB,9 Elm St,94105\n", {}, "no coordinates"),
        ("name,zip,people\nA,10001,5\nB,94105,9\n", {}, "'zip', 'people' are.*--columns"),
        ("from,to,km\nA,B,5\nA,C,9\nB,C,3\n", {"closed": False}, "no coordinates"),
        (ONE_CELL, {}, "--columns location"),
        ("zone,E,N\n22J,500100,7200100\n23K,500900,7200100\n", {}, "several UTM zones"),
        ("lat,lon,lat_m,lon_m\n-25,-49,30,15\n4,8,45,0\n", {}, "'lat_m' may hold .* minutes"),
        ("lat,lon\n25 61 S,3\n4,5\n", {}, "is not an angle"),
        ("lat,NS,lon,EW\n1,S,2,W\n3,,4,W\n", {}, "'NS' may hold hemispheres"),
        (SHOPS, {"capacity": 9, "depot": "Barn"}, "0 stops called 'Barn'"),
        (SHOPS.replace(",9", ","), {"capacity": 9, "depot": "depot"}, "row 5.*gives no demand"),
    ],
)
def test_a_doubtful_table_is_refused(saved, text, options, message):
    with pytest.raises(ValueError, match=message):
        read_problem(saved(text), **options)


@pytest.mark.parametrize("options", [{"closed": False}, {"capacity": 9}])
def test_a_router_is_saved_with_its_problem(saved, tmp_path, options):
    router = Router(tries=1, random_state=0).fit(read_problem(saved(SHOPS), **options))
    router.save(tmp_path / "router.nk")
    again = load(tmp_path / "router.nk")
    assert to_json(again.solution_) == to_json(router.solution_)
    assert to_json(again.fit(again.solution_.problem).solution_) == to_json(router.solution_)


def test_json_numbers_the_nodes_as_the_file_does(saved, tmp_path):
    result = json.loads(route(saved(FLEET, "fleet.vrp"), "--json"))
    assert (result["length"], result["routes"]) == (18, [[10, 30], [40]])
    assert (result["depot"], result["loads"]) == (20, [9, 9])
    assert [path.name for path in tmp_path.iterdir()] == ["fleet.vrp"]


def test_an_open_ordering_of_chosen_columns(saved):
    result = json.loads(route(saved(SHOPS), "--open", "--columns", "y", "--json"))
    assert result["length"] == 6
    assert result["routes"][0][::3] == [3, 4]


def test_the_command_prints_and_writes_the_routes(saved, tmp_path):
    printed = route(saved(SHOPS), "--capacity", "9", "--out", "plan")
    for text in ["2 routes to 3 stops from depot Depot", "Mill > Sé", "=Inn[b]", "Length: 16"]:
        assert text in printed
    with (tmp_path / "plan" / "routes.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["stop"] for row in rows] == list("2132242")
    assert [float(row["distance so far"]) for row in rows] == [0, 3, 7, 12, 0, 2, 4]
    assert "Mill" in (tmp_path / "plan" / "routes.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "name,lat,NS,lon,EW\nA,25.5,S,49.25,W\nB,4.75,N,8,E\n",
        "name,lat,,lon,\nA,-25,30,-49,15\nB,4,45,8,0\n",
        "name,lat,min,lon,min\nA,-25,30,-49,15\nB,4,45,8,0\n",
        "lat_deg,lat_min,lat_sec,h,lon_deg,lon_min,h\n25,29,60,S,49,15,O\n4,45,0,N,8,0,L\n",
        "name;lat;lon\nA;25°30'S;49°15′00″ W\nB;N 4 45;8,0°\n",
        "name,lat,lon\nA,25.5 S,W49.25\nB,4.75N,8\n",
        "name\tlat\tlon\nA\t-25.500\t-49.250\nB\t4.750\t8.000\n",
        "name,lat,lon,min,entregue\nA,-25.5,-49.25,10,N\nB,4.75,8,20,S\n",
    ],
)
def test_degrees_as_people_write_them(saved, text):
    problem = read_problem(saved(text))
    assert problem.on_globe
    assert problem.points.ravel().tolist() == pytest.approx([-25.5, -49.25, 4.75, 8])


def test_both_degrees_in_one_cell(saved):
    problem = read_problem(saved(ONE_CELL), columns="location")
    assert (problem.on_globe, problem.points.tolist()) == (True, [[-25.5, -49.25], [4.75, 8]])


def test_samples_are_put_in_order_only_by_columns_that_are_named(saved):
    path = saved("name,zip,phone\nA,5,6\nB,8,9\n")
    with pytest.raises(ValueError, match="--columns"):
        read_problem(path, closed=False)
    assert read_problem(path, closed=False, columns="zip:phone").points.tolist() == [[5, 6], [8, 9]]


def test_a_tour_starts_at_the_depot(saved):
    result = json.loads(route(saved(SHOPS), "--depot", "Sé", "--json"))
    assert (result["names"][0][0], result["routes"][0][0]) == ("Sé", 3)


def test_a_first_stop_that_alone_has_no_demand_is_the_depot(saved):
    assert read_problem(saved("x,y,demand\n0,0,0\n1,5,2\n"), capacity=5).depot == 0


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("latitud,a,longitud,b\n1.5,Sur,78,Oeste\n4.5,N.,36,Este\n", [[-1.5, -78], [4.5, 36]]),
        ("Lat (S),Long (W)\n1.5,78\n4.5,36\n", [[-1.5, -78], [-4.5, -36]]),
        ("lat,',lon,'\n1,30,78,15\n4,6,36,0\n", [[1.5, 78.25], [4.1, 36]]),
        ("lat,lon,crates\n1,30,8\n4,6,36\n", [[1, 30], [4, 6]]),
    ],
)
def test_hemispheres_and_minutes_are_found_as_people_write_them(saved, text, points):
    assert read_problem(saved(text)).points.tolist() == points


@pytest.mark.parametrize("cells", [("SW", "N/E"), ("S", "N")])
def test_hemispheres_apart_from_their_angles_are_never_passed_over(saved, cells):
    path = saved("zona,name,lat,lon\n{},A,1.5,78\n{},B,4.5,36\n".format(*cells))
    with pytest.raises(ValueError, match=r"'zona' may hold hemispheres.* --columns"):
        read_problem(path)
    assert read_problem(path, columns="lat,lon").points.tolist() == [[1.5, 78], [4.5, 36]]
