"""What holds for every lab, under seeded random play."""

import json
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from neuralkit.labs import LABS, open_lab
from neuralkit.labs.record import moves_text
from neuralkit.language import speaking

# The model's numbers, as the lab holds them and as its program does.
NUMBERS = {
    "perceptron": lambda run: [run.line],
    "mlp": lambda run: [*run.model.weights_, *run.model.biases_],
    "hopfield": lambda run: [run.state.ravel()],
    "kmeans": lambda run: [run.centres],
    "som": lambda run: [run.weights],
    "gas": lambda run: [run.gas.weights, run.gas.edges()],
    "tour": lambda run: [run.ring.weights_],
}
TAKE_TABLES = [name for name in LABS if name != "hopfield"]


def assert_same(name, one, other):
    for mine, theirs in zip(NUMBERS[name](one), NUMBERS[name](other), strict=True):
        np.testing.assert_array_equal(mine, theirs)


def assert_program_repeats(lab):
    names = {"print": lambda *values: None}
    exec(lab.python(), names)
    if lab.name not in ("mlp", "tour") or lab.history:  # these two need some points to start
        assert_same(lab.name, lab, SimpleNamespace(**names))


def meddle(lab, rng):
    """Do one thing that a user could do."""
    controls = lab.controls()
    control = controls[rng.integers(len(controls))]
    if rng.random() < 0.4:
        panel = int(rng.choice(lab.touchable))
        for event in ("press", "drag", "drag", "release"):
            places = {"Plane": rng.uniform(-1.2, 1.2, 2), "Tiles": rng.integers(9, size=1)}
            kind = type(lab.scene().panels[panel]).__name__
            lab.pointer(event, panel, places.get(kind, rng.integers([2, 8, 8])).tolist())
    elif control["type"] == "action":
        lab.act(control["name"])
    else:
        lab.nudge(control["name"], int(rng.choice([-1, 1])))


def shown(lab):
    return json.loads(lab.view()) | {"link": "", "code": lab.python()}


def steps(lab, count):
    for _ in range(count):
        lab.act("step")
    return lab


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LABS)
def test_the_program_repeats_the_run_whatever_is_changed_on_the_way(name, seed):
    lab, rng = open_lab(name, {"seed": seed}), np.random.default_rng(seed)
    assert_program_repeats(lab)
    for _ in range(25):
        steps(lab, rng.integers(60 if name == "gas" else 4))
        meddle(lab, rng)
        assert json.loads(lab.view())["scene"]["step"] == lab.t
        assert_program_repeats(lab)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LABS)
def test_the_address_opens_the_run_that_a_restart_gives(name, seed):
    lab, rng = open_lab(name), np.random.default_rng(seed + 10)
    for _ in range(15):
        meddle(steps(lab, 2), rng)
    copy = open_lab(name, lab.address())
    lab.act("restart")
    assert copy.address() == lab.address()
    assert steps(copy, 5).scene().to_json() == steps(lab, 5).scene().to_json()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LABS)
def test_a_link_opens_the_picture_that_was_shared(name, seed):
    lab, rng = open_lab(name, seed=seed), np.random.default_rng(seed + 20)
    for _ in range(12):
        meddle(lab, rng)
        lab.paused = False
        lab.advance(rng.uniform(0, 0.2), budget=60)
        copy = open_lab(name, lab.link())
        assert not copy.advance(0.2)  # or the picture would be gone before it was seen
        lab.paused, lab.notice = copy.paused, ""
        assert shown(copy) == shown(lab)
    assert shown(steps(copy, 5)) == shown(steps(lab, 5))


def test_a_long_link_is_replayed_bit_by_bit_until_a_hand_takes_over():
    lab = open_lab("gas", "at=900000000&paused=1", wait=0)
    assert lab.advance(0) and 0 < lab.t < 10**6 and "Replaying" in lab.notice
    lab.act("restart")
    assert not lab.advance(0.1) and (lab.t, lab.notice) == (0, "")


def test_a_link_with_a_move_that_is_refused_stops_there():
    moves = moves_text("3 set rate 7\n5 set rate 0.5\n")
    lab = open_lab("mlp", f"at=9&paused=1&moves={moves}", wait=0)
    while lab.advance(0):
        pass
    assert (lab.t, lab.now("rate")) == (3, 0.03) and "rate takes" in lab.notice


# Links as 0.2.0 wrote them, with the picture that it opened them on.
OLD_LINKS = json.loads(Path(__file__).with_name("links_of_0_2_0.json").read_text("utf-8"))


@pytest.mark.parametrize("name", LABS)
def test_a_link_of_0_2_0_opens_what_it_did(name):
    old = OLD_LINKS[name]
    lab = open_lab(name, old["address"])
    assert dict(parse_qsl(lab.address())) == dict(parse_qsl(old["address"]))
    assert lab.scene().captions == tuple(old["captions"]) and not lab.paused


@pytest.mark.parametrize("name", LABS)
def test_a_lab_opens_running_and_shows_its_sums_in_both_languages(name):
    lab = open_lab(name)
    assert lab.address() == ""
    for _ in range(5):
        lab.advance(0.2, budget=60)
    english = json.loads(lab.view())
    with speaking("pt"):
        portuguese = json.loads(lab.view())
    assert len(english["arithmetic"]) >= 2
    for key in ("title", "invitation", "guide", "arithmetic"):
        assert english[key] != portuguese[key]
    assert max(len(english["invitation"]), len(portuguese["invitation"])) <= 80
    keys = [each["key"] for each in english["controls"] if each["type"] == "action"]
    assert len(set(keys)) == len(keys)
    assert set(keys).isdisjoint("qhjklacwmp?")


def test_advance_keeps_to_the_speed_the_budget_and_the_pause():
    lab = open_lab("gas", "speed=200")
    lab.advance(0.1, budget=60)
    assert lab.t == 20
    lab.advance(0.1, budget=-1)
    assert lab.t == 21
    lab.act("play")
    assert not lab.advance(0.1)


@pytest.mark.parametrize(
    ("name", "address", "cause"),
    [
        ("kohonen", "", "perceptron, mlp"),
        ("som", "colour=red", "no setting 'colour'"),
        ("som", "rate=nan", "rate takes 0 … 1"),
        ("som", "lattice=31x30", "at most 900"),
        ("som", "kernel=print(1)", "gaussian"),
        ("som", "patterns=own", "characters"),
        ("mlp", "units=2.5", "units takes"),
        ("mlp", "seed=-1", "seed takes"),
        ("kmeans", "points=1_2", "groups of 3"),
        ("kmeans", "centres=5_0", "groups of 2"),
        ("tour", "points=" + "_".join("0" * 903), "up to 300"),
        ("hopfield", "probe=ff", "16 hexadecimal"),
        ("gas", "moves=" + moves_text("3 act clear\n" * 9)[:-4], "cut short"),
        ("gas", "moves=" + moves_text("3 press 0 nan\n"), "damaged"),
        ("gas", "moves=" + moves_text("3 act restore\n"), "action takes"),
        ("gas", "ink=print(1)", "256 hexadecimal"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(name, address, cause):
    with pytest.raises(ValueError, match=cause):
        open_lab(name, address)


def fish_table():
    rng = np.random.default_rng(0)
    lines = ["id;comprimento;massa;d'água;espécie"]
    for row in range(40):
        cells = [f"{value:.2f}".replace(".", ",") for value in rng.normal(5 + row % 3, 0.3, 3)]
        cells[0] = "NA" if row == 7 else cells[0]
        lines.append(";".join([str(row + 1), *cells, ["piau", "traíra", "cará"][row % 3]]))
    return "\n".join(lines).encode("cp1252")


@pytest.mark.parametrize("name", TAKE_TABLES)
def test_a_table_is_learned_from_and_stays_out_of_the_address(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's mine.csv").write_bytes(fish_table())
    lab = open_lab(name)
    lab.load_table("it's mine.csv", fish_table())
    assert lab.notice == "Not taken as measurements: id, espécie"
    assert lab.X.shape == ((40, 3) if name == "som" else (39, 2))  # a map learns around a gap
    assert f"{len(lab.X)} of 40 rows" in steps(lab, 5).view()
    assert_program_repeats(lab)
    assert open_lab(name, lab.link()).table is None and "at=" not in lab.link()
    rng = np.random.default_rng(1)
    for _ in range(15):
        meddle(steps(lab, 2), rng)
        assert_program_repeats(lab)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "mine.csv is empty"),
        ("a,b\nx,1.5\ny,2.5\n", "two columns of numbers"),
        ("a,b\n" + "".join(f"{n}.5,{n * n}.5\n" for n in range(20)), "2 to 10 classes"),
        ("1" * 5_000_001, "5 MB"),
    ],
    ids=["empty", "one column", "no classes", "large"],
)
def test_a_table_that_will_not_do_leaves_the_lab_as_it_was(content, cause):
    lab = steps(open_lab("mlp", "data=moons"), 3)
    before = lab.view()
    with pytest.raises(ValueError, match=cause):
        lab.load_table("mine.csv", content)
    assert lab.view() == before


@pytest.mark.parametrize(
    "remarks",
    [["torn", "old"] * 3, ["1.5", "2.5", "0.5", "4.5", "3.5", "9.5"]],
    ids=["words", "numbers"],
)
@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize("name", TAKE_TABLES)
def test_a_column_that_is_mostly_blank_costs_no_rows(name, place, remarks, tmp_path):
    X = np.random.default_rng(0).normal(size=(60, 2)).round(2)
    lines = [["a", "b", "kind"], *([*map(str, row), "uvw"[n % 3]] for n, row in enumerate(X))]
    for line, remark in zip(lines, ["notes", *remarks, *[""] * 54], strict=True):
        line.insert(place, remark)
    lab = open_lab(name)
    (path := tmp_path / "notes.csv").write_text("\n".join(map(",".join, lines)))
    lab.load_table(str(path), path.read_text())
    assert len(lab.X) == 60 and "60 of 60 rows" in steps(lab, 5).view()
    assert lab.values.get("label", "kind") == "kind"
    assert_program_repeats(lab)


def test_a_stray_word_matters_only_once_its_column_is_chosen_and_no_option_is_named():
    rows = [f"{n}.5,{n * n % 7}.5,{'lost' if n == 3 else n % 5 + 0.5}" for n in range(9)]
    lab = open_lab("kmeans")
    lab.load_table("mine.csv", "\n".join(["a,b,c", *rows]))
    with speaking("pt"), pytest.raises(ValueError, match=r"linha 5.*lost") as refused:
        lab.set("up", "c")
    assert "--" not in str(refused.value) and lab.values["up"] == "b"
