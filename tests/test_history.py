import pytest

from neuralkit import history
from neuralkit.history import Note


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_notes_come_back_by_kind_and_in_order_of_time():
    assert history.notes() == []
    assert history.note("drill", "kmeans_by_hand", 0.75)
    assert history.note("mission", "mlp/círculo")
    history.add([Note("drill", "kmeans_by_hand", 0.25, 1000)])
    assert [each.score for each in history.notes("drill")] == [0.25, 0.75]
    newest = history.latest(history.notes())
    assert {name: each.score for name, each in newest.items()} == {
        "kmeans_by_hand": 0.75,
        "mlp/círculo": 1,
    }


def test_a_write_that_was_cut_short_costs_only_its_own_note(home):
    history.note("drill", "first")
    with (home / "history.jsonl").open("ab") as file:
        file.write(b'\n[1]\n\xff\n{"kind": "drill", "na')
    history.note("drill", "second")
    assert [each.name for each in history.notes()] == ["first", "second"]


def test_a_note_that_cannot_be_saved_says_so(home):
    home.write_text("a file is in the way")
    assert not history.note("mission", "mlp/circle")
    assert history.notes() == []
