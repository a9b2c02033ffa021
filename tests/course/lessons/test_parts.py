import os
import subprocess
import sys

import numpy as np
import pytest
from rich.text import Text

from neuralkit.course.lessons import load_course, progress
from neuralkit.course.lessons.exporting import save_notebook, save_script
from neuralkit.course.lessons.glossary import entries, look_up
from neuralkit.course.lessons.guesses import kind_of, read_kind
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.screen import folded
from neuralkit.language import chosen_language

find_lesson = load_course().find


@pytest.mark.parametrize(
    "name", [5, "05", "hopfield-by-hand", "05_hopfield_by_hand.py", "HOPFIELD A MAO"]
)
def test_a_lesson_is_found_by_number_name_or_title(name):
    assert find_lesson(name).number == "5"


@pytest.mark.parametrize(
    ("name", "message"), [("hopfield", "lessons 5, 6"), ("99", "no lesson"), ("", "no lesson")]
)
def test_a_vague_or_unknown_name_is_refused(name, message):
    with pytest.raises(ValueError, match=message):
        find_lesson(name)


def test_the_option_beats_the_variable_which_beats_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "pt_BR.UTF-8")
    assert chosen_language() == "en"
    assert [chosen_language(each) for each in ("pt", "PT-br", "Português")] == ["pt"] * 3
    monkeypatch.delenv("NEURALKIT_LANG")
    assert chosen_language() == "pt"
    with pytest.raises(ValueError, match="must be one of en"):
        chosen_language("es")


@pytest.mark.parametrize(
    ("guess", "answer", "right"),
    [
        ("−3", -3.0, True),
        ("- 3", -3.0, True),
        ("3", -3.0, False),
        ("0,33", 1 / 3, True),
        ("1/3", 1 / 3, True),
        ("1/0", 1, False),
        ("0", 1 / 3, False),
        ("25%", 25, True),
        ("0101", np.array([0, 1, 0, 1]), True),
        ("(6.5, 4)", [6.5, 4], True),
        ("4 6.5", [6.5, 4], False),
        ("Não", np.False_, True),
        ("y", False, False),
        ("maybe", True, False),
        ("yes, it does", True, True),
        ("nope!", False, True),
        ("?", False, False),
        ("minus 3", -3, True),
        ("the one with 7", 7, True),
        ("ring", "ring", True),
        ("tied", "diet", False),
        ("no idea", False, False),
        ("83%", 5 / 6, True),
        ("83,3 %", 5 / 6, True),
        ("80%", 5 / 6, False),
        ("6,5; 4", [6.5, 4], True),
        ("0,-6", [0, -6], True),
        ("1,3,0,2", [1, 3, 0, 2], True),
        ("lots", 3, False),
    ],
)
def test_guesses_are_read_as_people_type_them(guess, answer, right):
    assert kind_of(answer).matches(guess, answer) is right


@pytest.mark.parametrize(
    ("kind", "guess", "answer", "right"),
    [
        ("2 of A|B|C|D|E", "d-b", "BD", True),
        ("2 of A|B|C|D|E", "db", "BD", True),
        ("2 of A|B|C|D|E", "B e D", "BD", True),
        ("2 of A|B|C|D|E", "B and E", "BD", False),
        ("2 of A|B|C|D|E", "B", "BD", None),
        ("A|B|E", "the E", "E", True),
        ("A|B|E", "a letra B", "B", True),
        ("A|B|E", "a", "E", False),
        ("A|B|E", "E or B", "E", None),
        ("ring=anel|chain=corrente", "o anel", "ring", True),
        ("ring=anel|chain=corrente", "grin", "ring", None),
        ("percent", "25", 0.246, True),
        ("percent", "0.25", 0.246, True),
        ("percent", "um quarto", 0.25, None),
        ("percent", "30%", 0.246, False),
        ("estimate", "about 50", 55.2, True),
        ("estimate", "400", 55.2, False),
        ("number", "yes", 1, None),
        ("2 numbers", "12", [1, 2], None),
        ("yes/no", "3", True, None),
        ("yes/no", "não sei", False, None),
    ],
)
def test_a_declared_kind_tells_a_wrong_guess_from_no_guess(kind, guess, answer, right):
    kind = read_kind(kind)
    assert (kind.matches(guess, answer) if kind.accepts(guess) else None) is right


@pytest.mark.parametrize("language", ["en", "pt"])
def test_the_source_shown_still_computes_what_the_library_does(language):
    file, source = library_source("neuralkit.memory.contribution_matrix", language)
    assert file.startswith("neuralkit/memory/")
    assert "Vector" not in source
    assert ('"""' in source) == (language == "en")
    exec(source, names := {"np": np})
    assert names["contribution_matrix"](np.array([1, -1])).tolist() == [[0, -1], [-1, 0]]


def test_types_with_strings_in_them_are_dropped_too():
    assert "Literal" not in library_source("neuralkit.som.order_along", "en")[1]


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("# one two three four five six seven", ["# one two three four five six", "    seven"]),
        ('"""One two three four five six."""', ['"""One two three four five', '    six."""']),
        ("y = divide(sums, sizes, on=n > 10)", ["y = divide(sums, sizes,", "    on=n > 10)"]),
        ("y = first + second + third + fourth", ["y = first + second + third +", "    fourth"]),
        ("y = first + second  # a long remark", ["y = first + second  # a long", "    remark"]),
        ("y" * 40, ["y" * 40]),
    ],
)
def test_long_lines_fold_between_phrases(line, parts):
    assert [part.plain for part in folded(Text(line), 32)] == parts


def test_the_glossaries_mirror_each_other_and_answer_in_either_language():
    english = {(term, other, place.split()[1]) for term, other, place, _ in entries("en")}
    assert english == {(other, term, place.split()[1]) for term, other, place, _ in entries("pt")}
    assert look_up("limiar", "en").startswith("threshold (limiar; lesson 2)")
    assert look_up("contribution", "pt").startswith("matriz de contribuição")
    assert "best matching unit" in look_up("NEURONIO VENCEDOR", "pt")
    with pytest.raises(ValueError, match="has no"):
        look_up("transformer", "en")


def test_a_copied_script_runs_with_plain_python(tmp_path):
    script = save_script(find_lesson(1), "pt", tmp_path)
    printed = subprocess.check_output(
        [sys.executable, script], env={**os.environ, "PYTHONIOENCODING": "cp1252"}, cwd=tmp_path
    )
    assert "leitura: E F L T" in printed.decode("cp1252")
    assert "# 3. Aumente o ruído" in script.read_text("utf-8")


# A kernel is slow to start, and test_every_lesson.py shows that the cells are the script's.
EVERY_NOTEBOOK = os.environ.get("NEURALKIT_EVERY_NOTEBOOK")


@pytest.mark.parametrize(
    "lesson", load_course().lessons if EVERY_NOTEBOOK else [find_lesson(5)], ids=lambda x: x.name
)
def test_the_notebook_runs_in_a_real_kernel(lesson, tmp_path, monkeypatch):
    nbclient, nbformat, _ = map(pytest.importorskip, ("nbclient", "nbformat", "ipykernel"))
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(save_notebook(lesson, "en", tmp_path), as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/" in str(list(output.get("data", {}))) for output in outputs)
    assert not any(output.output_type == "execute_result" for output in outputs)


def test_next_follows_the_core_and_passes_over_what_was_skipped():
    course = load_course()
    first, digits = course.core[0], course.find("4c")
    assert course.after(course.find("4b")) == course.after(digits) == course.find(5)
    assert course.before(course.find(5)) == course.find("4b")
    assert course.side_trips(course.find("4b")) == [digits]
    assert progress.next_lesson(course) == first
    progress.record(course.find("4b"), None)
    assert progress.next_lesson(course) == course.find(5)
    for lesson in course.core[1:]:
        progress.record(lesson, None)
    assert progress.next_lesson(course) == first
    short = progress.listing(course, core_only=True)
    assert digits.title("en") in progress.listing(course) and digits.title("en") not in short
