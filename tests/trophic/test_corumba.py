"""The simulated case study against the published facts, and the marks on all that it writes."""

import csv
import io
import json

import numpy as np
import pytest

from neuralkit import trophic
from neuralkit.clustering import adjusted_rand
from neuralkit.terminal import make_console
from neuralkit.terminal.trophic import show_study
from neuralkit.web.trophic import write_results


@pytest.fixture(scope="module")
def study():
    return trophic.analyse(trophic.simulate_corumba(), epochs=14, maps=3)


@pytest.mark.parametrize(
    ("phase", "species", "stomachs", "rare"), [("river", 33, 1845, 13), ("reservoir", 36, 5492, 12)]
)
def test_the_sizes_are_the_published_ones(study, phase, species, stomachs, rare):
    assert (len(study[phase].species), study[phase].stomachs) == (species, stomachs)
    assert sum(each.period == phase for each in study.excluded) == rare


def test_the_planted_guilds_are_found(study):
    for period in study.periods:
        planted = trophic.published_guilds(period.name)
        assert all(each.guild == planted[each.name] for each in period.species if each.firm)
        assert np.mean([each.guild == planted[each.name] for each in period.species]) >= 0.9


def test_the_data_alone_give_the_planted_guilds_and_the_generalists(study):
    assert adjusted_rand(study.found.labels, [each.guild for _, each in study.calls]) > 0.9
    foods = [[each.food for each in cluster.indicators] for cluster in study.found.clusters]
    leading = [each[0] for each in foods if len(each) < 3]
    assert leading == ["aquatic insects", "detritus/sediment", "fish", "terrestrial plants"]
    assert len(foods) == 5


def test_the_species_that_vanish_are_the_dissertations(study):
    assert {each.name for each in study.changes if each.vanished} == {
        "Brycon nattereri",
        "Bryconamericus sp.",
        "Corydoras sp.",
        "Megalonema platanus",
    }


def test_simulated_stomachs_are_as_sparse_as_the_real_ones(study):
    real = trophic.real_stomachs()
    assert (len(real), real.simulated, real.amounts[0, -1]) == (53, False, 0.24)
    simulated, printed = (np.count_nonzero(s.amounts, axis=1).mean() for s in (study.survey, real))
    assert simulated == pytest.approx(printed, abs=0.05)


def test_the_simulator_is_seeded(study):
    assert trophic.simulate_corumba().fingerprint == study.survey.fingerprint
    assert trophic.simulate_corumba(1).fingerprint != study.survey.fingerprint


def test_every_output_says_simulated(study, tmp_path):
    page = write_results(study, tmp_path).read_text(encoding="utf-8")
    figures, tables = list(tmp_path.glob("figures/*.svg")), list(tmp_path.glob("*.csv"))
    tables.remove(tmp_path / "groups-to-edit.csv")  # it holds names, and no results
    assert len(figures) > 20 and len(tables) > 10
    assert page.count("<svg") == page.count("imulated data</text>")
    for figure in figures:
        assert "simulated" in figure.read_text(encoding="utf-8").lower(), figure.name
    for table in tables:
        rows = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
        assert all("simulated" in row["data"] or row["data"] == "published" for row in rows)
    assert json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))["simulated"] is True
    again = trophic.read_survey(
        tmp_path / "stomach-by-prey.csv",
        species="species",
        foods="microcrustaceans:detritus/sediment",
    )
    assert (again.simulated, again.amounts.tolist()) == (True, study.survey.amounts.tolist())
    show_study(study, make_console(file=(screen := io.StringIO()), width=80))
    for text in (page, " ".join(screen.getvalue().split())):
        assert "does not replicate the study" in text
        assert "0.1379" in text  # the published error, beside ours
