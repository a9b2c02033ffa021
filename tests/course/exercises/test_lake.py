"""The last project: what its lakes hold, and a student's way through one and on to real fish."""

import re

import lake_secrets
import numpy as np
import pytest
from course.samples import write
from pytest import approx

from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.exercises.workspace import Workspace
from neuralkit.course.fieldwork import Fieldwork
from neuralkit.course.lake import secrets, simulate_lake
from neuralkit.trophic import Survey


@pytest.fixture
def solved(command, tmp_path):
    """Make a workspace with the map solved, and return the lake's solution."""
    for name in ("kmeans", "som", "lake"):
        write(tmp_path, {f"mykit/{name}.py": bundled_master(name).solution()})
    command("init", ".")
    return bundled_master("lake").solution()


def test_a_name_keeps_its_lake_and_other_names_get_others():
    assert secrets("Lagoa Azul") == secrets(" lagôa  AZUL")
    hidden = [secrets(f"lake {number}") for number in range(200)]
    assert {len(each.meals) for each in hidden} == {5, 6, 7}
    assert len({(each.mixes, each.grower, each.length) for each in hidden}) > 190
    for each in hidden:
        assert len({each.mixes, each.alternates, each.grower, each.two_feeders}) == 4


@pytest.mark.parametrize("name", ["Ana", "Bia"])
def test_the_stomachs_hold_the_secrets_at_their_stated_sizes(name):
    survey, hidden = simulate_lake(name), secrets(name)
    diets = {species: survey.proportions[rows] for species, rows in survey.by_species.items()}
    mixer, twin = diets[hidden.mixes], diets[hidden.alternates]
    assert survey.simulated and mixer.mean(axis=0) == approx(twin.mean(axis=0), abs=0.025)
    assert mixer.max() < 0.8 and np.mean(twin.max(axis=1) > 0.9) == approx(0.7, abs=0.08)

    lengths = survey.lengths[survey.species == hidden.grower]
    foods = diets[hidden.grower].argmax(axis=1)
    takes = foods == max(hidden.menus[hidden.grower])[0]
    assert 0.09 < takes[lengths < hidden.length].mean() < 0.21
    assert 0.61 < takes[lengths >= hidden.length].mean() < 0.66
    first, second = diets[hidden.two_feeders].argmax(axis=1).reshape(2, -1)
    assert np.mean(first == second) == approx(0.9**2 + 0.1**2, abs=0.05)


@pytest.mark.parametrize("name", ["lake 0", "lake 1"])
def test_the_projects_figures_lead_to_every_secret(name):
    with lake_secrets.solved_project() as own:
        found = lake_secrets.by_map(simulate_lake(name), own)
    assert lake_secrets.marks(name, found) == [True] * 4


def test_the_figures_come_with_the_work_and_the_truth_comes_last(command, tmp_path, solved):
    def after(source, *words):
        write(tmp_path, {"mykit/lake.py": source.replace("[:1000]", "[:300]")})
        return command(*words).out

    assert "give your lake a name" in after(solved.replace('"Lagoa Azul"', "..."), "run", "lake")
    shown = after(solved.replace("def kinds", "def later"), "run", "lake")
    assert shown.count("Simulated data") == 2 and "To see more, write kinds." in shown
    early = solved.replace("def turning_point", "def later").replace('mixes = "C"', "mixes = ...")
    shown = after(early, "run", "lake")
    assert "and set mixes." in shown and "To see more" not in shown
    assert "stomachs per unit" in shown and "??" not in shown
    shown = after(solved, "run", "lake", "--lang", "pt")
    assert shown.count("Dados simulados") == 8 and "algas + vermes" in shown
    assert re.search(r"K +(3[3-9]|4[0-3]) +\d\. vermes", shown) and "K no seu mapa" in shown

    told = after(solved.replace("meals = 7", "meals = 6"), "check", "lake", "--lang", "en")
    assert "at milestone 3 of 8" in told and "truth" not in told
    told = " ".join(after(solved, "check", "lake").split())
    assert "PASS" in told and "K turns from plants to worms at 38 cm" in told


def test_a_run_with_no_map_says_which_project_comes_first(command, tmp_path, solved):
    write(tmp_path, {"mykit/som.py": bundled_master("som").starter()})
    assert "train of your project som" in command("run", "lake").out


def test_the_projects_that_passed_stay_passed_when_the_lake_arrives(command, tmp_path, solved):
    (tmp_path / "mykit/lake.py").unlink()
    write(tmp_path, {"mykit/fish.py": bundled_master("fish").solution()})
    assert command("check", "fish").status == 0
    assert "1 new" in command("init", ".").out and Workspace.open(tmp_path).has_passed("fish")
    write(tmp_path, {"mykit/lake.py": solved})
    assert Workspace.open(tmp_path).has_passed("fish")


def test_the_same_steps_run_from_the_setup_that_trophic_wrote(command, tmp_path, solved):
    rows = [f"Perca;{cm};{cm % 3},5;{90 * (cm < 23)};{90 * (cm >= 23)}" for cm in range(10, 50)]
    write(tmp_path, {"diet.csv": "\n".join(["sp;cm;algae;worms;fish", *rows, "Perca;9;0;0;0"])})
    options = "--species sp --foods algae:fish --length cm --header 1 --epochs 2 --maps 1"
    assert command("trophic", "diet.csv", *options.split(), "--out", "out").status == 0
    shown = command("run", "lake", "out/setup.toml", "--meals", "2").out
    assert re.search(r"Perca +23 +\d\. fish +0% of 13 +100% of 27", shown)
    assert "imulated" not in shown and "two meals of each fish" in shown
    assert "setup.toml" in str(command("run", "lake", "diet.csv").status)
    assert "'Esox'" in str(command("run", "lake", "out/setup.toml", "--species", "Esox").status)


def test_a_kind_of_meal_with_no_main_food_is_named_for_none():
    survey = Survey.from_arrays([[4, 0, 5, 1, 0], *np.eye(5) + 0.1], ["a"] * 6, list("vwxyz"))
    names = Fieldwork(survey, np.empty(0), {}).names(np.array([0, 1, 1, 1, 1, 1]))
    assert names == ["v + x", "various prey"]


def test_cod_and_whiting_turn_to_fish_in_the_north_sea(command, tmp_path, solved, outside_data):
    home = (outside_data / "fish/ices_north_sea").as_posix()
    setup = f"""
        files = ["{home}/PreyInformation.csv"]
        predators = "{home}/PredatorInformation.csv"
        taxa = "{home}/taxa.csv"
        stomach = "tblPredatorInformationID"
        species = "AphiaIDPredator"
        prey = "AphiaIDPrey"
        amount = "Weight"
        length = "Length"
        rank = "phylum"
    """
    write(tmp_path, {"ices.toml": setup})
    shown = command("run", "lake", "ices.toml", "--species", "gadus morhua").out
    assert "Gadus morhua on your map" in shown
    for name in ("Gadus morhua", "Merlangius merlangus"):
        turn = re.search(rf"{name} +[\d.]+ +\d\. Chordata +(\d+)% of \d+ +(\d+)%", shown)
        assert int(turn[2]) > int(turn[1]) + 20
