"""The runner, on a small lesson of its own, with a reader who types."""

import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from neuralkit import history, language
from neuralkit.cli import app, main
from neuralkit.course.lessons import catalogue, load_course, progress
from neuralkit.course.lessons.exporting import save_notebook
from neuralkit.course.lessons.parsing import read_sections
from neuralkit.course.lessons.runner import teach
from neuralkit.course.wheel import WHEEL

SCRIPT = """\
# %% start
from matplotlib import pyplot

a = 2
# %% square
b = a**2  # twice
print("result", b, "\\u03c3")
# %% draw
pyplot.figure(figsize=(0.2, 0.2))
"""
PROSE = """\
# Squares à la carte

## Start <!-- start -->

We have {{a}} and {{a / 3:.1%}} of w[i], {{[a, -1.0]}}, {{a > 1}}.

## Square <!-- square -->

@predict [number] What is b? => b
@why Squaring is not cubing, which gives {{a**3}}. => a**3
@why Multiply it by itself.

It is {{b}}.

## Draw <!-- draw -->

@run
"""
ENDING = """
@try What is b squared?
@answer It is {{c}}:

    4 × 4

@lab som Play with it:

@read A. Author, *Squares*.
"""
WORDS = 'msgid "result"\nmsgstr "solução"\n\nmsgid "twice"\nmsgstr "duas vezes"\n'


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    for part, name, text in [
        ("answers", "01_squares.py", "# %% 1\nc = b**2\n"),
        ("exercises", "01_1_a.py", ""),
    ]:
        (folder / part).mkdir(parents=True)
        (folder / part / name).write_text(text)
    for suffix, text in [("py", SCRIPT), ("en.md", PROSE), ("pt.md", PROSE), ("pt.po", WORDS)]:
        (folder / f"01_squares.{suffix}").write_text(text, encoding="utf-8")
    (folder / "core.toml").write_text("core = [1]")
    monkeypatch.setattr(catalogue, "LESSONS", folder)
    monkeypatch.chdir(tmp_path)
    return load_course().find(1)


@pytest.fixture
def sit(lesson, tmp_path, monkeypatch):
    """Take the lesson, typing these lines, and return what was shown."""

    def take(typed, language="en", *, terminal=True, encoding="utf-8", step=None):
        class Stream(io.TextIOWrapper):
            def isatty(self):
                return terminal

        shown = Stream(io.BytesIO(), encoding, write_through=True, newline="\n")
        with monkeypatch.context() as patch:
            patch.setenv("TERM", "dumb")
            patch.setattr(sys, "stdin", Stream(io.BytesIO(typed.encode()), "utf-8"))
            patch.setattr(sys, "stdout", shown)
            teach(load_course(), lesson, language, tmp_path / "out", step=step)
        return shown.buffer.getvalue().decode(encoding)

    return take


def test_piped_it_never_waits_and_quotes_the_values(sit, lesson):
    shown = sit("q\n", terminal=False)
    assert "We have 2 and 66.7% of w[i], (2, -1), yes." in shown
    assert "Enter" not in shown
    assert progress.is_done(lesson)


@pytest.mark.parametrize(
    ("guess", "verdict"),
    [
        ("4", "You said 4. Right!"),
        ("4.", "You said 4. Right!"),
        ("4.0", "You said 4.0. Right!"),
        ("5", "the answer is 4.\n\nMultiply it by itself."),
        ("8", "the answer is 4.\n\nSquaring is not cubing, which gives 8."),
        ("[red]\x1b5", "said [red]\\x1b5;"),
    ],
)
def test_the_prediction_comes_before_the_result_and_is_marked(sit, guess, verdict):
    shown = sit(f"\n{guess}\n\n\n")
    places = [shown.index(text) for text in ("What is b?", "Type a number", "result 4", verdict)]
    assert places == sorted(places)


def test_each_guess_is_noted_with_whether_it_was_right(sit):
    for guess in "5", "4":
        sit(f"\n{guess}\n\n\n")
    assert [note.score for note in history.notes("prediction")] == [0, 1]


@pytest.mark.parametrize("typed", ["\nq\n", "\n Q \n", "\n"])
def test_q_and_the_end_of_input_leave_and_the_next_sitting_resumes(sit, lesson, typed):
    shown = sit(typed)
    assert "Stopped at step 2" in shown
    assert "result 4" not in shown
    assert "at step 2" in progress.listing(load_course())
    resumed = sit("\n" * 5)
    assert "We have" not in resumed
    assert "It is 4." in resumed
    assert (progress.is_done(lesson), progress.stopped_at(lesson)) == (True, 0)


@pytest.mark.parametrize("language", ["en", "pt"])
def test_a_lesson_ends_by_pointing_to_its_exercises(sit, language):
    (line,) = [line for line in sit("", language, terminal=False).splitlines() if "init" in line]
    assert line.endswith("neuralkit check 1")
    assert len(line) < 80  # with room for a second digit


def test_r_restarts_and_a_finished_lesson_stays_done(sit, lesson):
    sit("", terminal=False)
    sit("\nq\n")
    assert "We have" in sit("r\nq\n")
    assert "1 of 1 done" in progress.listing(load_course())


def test_ctrl_c_leaves_without_a_traceback(lesson, monkeypatch, capsys):
    lesson.script.write_text(SCRIPT.replace("b = a**2", "raise KeyboardInterrupt"))
    monkeypatch.setattr(sys, "argv", ["neuralkit", "lesson", "1"])
    with pytest.raises(SystemExit, match="130"):
        main()
    assert "Stopped at step 2" in capsys.readouterr().out
    assert not progress.is_done(lesson)


def test_long_prose_pauses_before_it_scrolls_away(sit, lesson):
    long = PROSE.replace("We have", "A line.\n\n" * 30 + "We have")
    lesson.prose("en").write_text(long, encoding="utf-8")
    screens = sit("\n" * 10).split("q quits] ")
    assert sum(screen.count("A line.") for screen in screens) == 30
    assert max(len(screen.splitlines()) for screen in screens) <= 24


@pytest.mark.parametrize(
    ("encoding", "line"),
    [("utf-8", "solução 4 σ"), ("cp1252", "solução 4 sigma"), ("ascii", "solucao 4 sigma")],
)
def test_portuguese_reaches_the_code_on_any_stream(sit, encoding, line):
    shown = sit("\n4\n\n\n", "pt", encoding=encoding)
    assert line in shown
    assert "(2, -1), sim." in shown
    assert "# duas vezes" in shown
    assert "Acertou!" in shown


def test_the_library_speaks_the_readers_language_inside_a_cell(sit, lesson):
    lesson.script.write_text(SCRIPT + "from neuralkit.language import _\nprint(_('a number'))\n")
    assert "\num número\n" in sit("", "pt", terminal=False)


def test_a_third_language_is_files_alone_and_english_fills_its_gaps(
    sit, lesson, tmp_path, monkeypatch
):
    (tmp_path / "locale" / "zz").mkdir(parents=True)
    (tmp_path / "locale" / "zz" / "name.txt").write_text("Zedish")
    (tmp_path / "locale" / "zz" / "lessons.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
        'msgid "yes"\nmsgstr "zi"\n'
    )
    monkeypatch.setattr(language, "LOCALE", tmp_path / "locale")
    assert "(2, -1), zi." in sit("", language.chosen_language("zedish"), terminal=False)
    lesson.script.with_suffix(".zz.md").write_text(PROSE.replace("We have", "Ze hab"), "utf-8")
    lesson.translations("zz").write_text(WORDS.replace("solução", "rezult"), "utf-8")
    shown = sit("\n4\n\n\n", "zz")
    assert all(text in shown for text in ("Ze hab 2", "rezult 4", "You said 4. Right!"))
    for words in ("lessons", "glossary bias", "lesson 1 --notebook --script", ""):
        assert CliRunner().invoke(app, [*words.split(), "--lang", "zz"]).exit_code == 0


def test_a_guess_of_the_wrong_kind_is_asked_for_again(sit):
    shown = sit("\nlots\n4\n\n\n")
    assert shown.index("'lots' is not a number") < shown.index("result 4") < shown.index("Right!")


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("print(a * 21)", "42"),
        ("a * 21", "42"),
        ("hello", "go back a step"),
        ("?", "go back a step"),
        ("g bias", "bias (viés; lesson"),
        ("g nonsense", "glossary has no"),
        ("f", "no figure yet"),
        ("a 7", "no worked answer 7"),
        ("p\nfor n in (1, 2):\n    print(n * 21)\n\nexit()", "42"),
    ],
)
def test_nothing_but_enter_moves_the_lesson_on(sit, typed, reply):
    shown = sit(f"{typed}\nq\n")
    assert reply in shown
    assert "Stopped at step 1" in shown


@pytest.mark.parametrize(("language", "back"), [("en", "b"), ("en", "back"), ("pt", "v")])
def test_going_back_shows_the_step_before_with_its_own_values(sit, lesson, language, back):
    lesson.script.write_text(SCRIPT.replace("b = a**2", "a = b = a**2"))
    shown = sit(f"\n\n{back}\n\n\nq\n", language)
    assert shown.count("We have 2") == shown.count("It is 4.") == 2


def test_a_letter_among_the_choices_is_a_guess_and_not_a_command(sit, lesson):
    prose = PROSE.replace("[number] What is b? => b", '[A|B] Which? => "B"')
    lesson.prose("en").write_text(prose, "utf-8")
    assert "You said b. Right!" in sit("\nb\nq\n")


def test_the_lesson_goes_on_with_its_own_values_after_tinkering(sit):
    shown = sit("p\na = 10\ndel pyplot\nq\na + 1\n\n\n\n\n")
    assert "\n11\n" in shown
    assert "It is 4." in shown
    assert "Figure: " in shown


@pytest.mark.parametrize(("new", "shown"), [("a**5", "result 32"), ("a/0", "ZeroDivisionError")])
def test_a_cell_is_edited_and_run_again(sit, monkeypatch, new, shown):
    edit = "import sys, pathlib; p = pathlib.Path(sys.argv[1]); "
    edit += f"p.write_text(p.read_text().replace('a**2', '{new}'))"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", edit]))
    before, _, after = sit("\ne\n4\nq\n").partition(shown)
    assert "result 4" not in before
    assert "You said 4. Right!" in after


def test_vi_comes_with_its_keys_which_are_no_part_of_the_cell(sit, monkeypatch):
    opened = []
    monkeypatch.setenv("VISUAL", "vi")
    monkeypatch.setattr("click.edit", lambda text, *_, **__: opened.append(text) or text)
    shown = sit("\ne\nq\n")
    assert ":wq" in opened[0]
    assert "Your version" in shown and ":wq" not in shown


def test_f_opens_the_latest_figure(sit, lesson, monkeypatch):
    monkeypatch.setattr("click.launch", (opened := []).append)
    monkeypatch.setenv("DISPLAY", ":0")
    lesson.prose("en").write_text(PROSE + ENDING, "utf-8")
    sit("\n\n\n\nf\nq\n")
    assert [Path(path).name for path in opened] == ["01_draw_en.png"]


def test_a_worked_answer_comes_only_on_request(sit, lesson):
    lesson.prose("en").write_text(PROSE + ENDING, "utf-8")
    unasked = sit("", terminal=False)
    assert all(text in unasked for text in ("What is b squared?", "neuralkit lab som", "A. Author"))
    assert "It is 16" not in unasked
    assert "It is 16:\n\n    4 × 4" in sit("a 1\nq\n")
    assert "It is 16" in CliRunner().invoke(app, ["lesson", "1", "--answer", "1"]).output


def test_a_notebook_folds_every_answer_away(lesson, tmp_path):
    lesson.prose("en").write_text(PROSE + ENDING, "utf-8")
    cells = json.loads(save_notebook(lesson, "en", tmp_path).read_text("utf-8"))["cells"]
    text = "".join(line for cell in cells for line in cell["source"])
    in_view = "".join(part.partition("<details>")[0] for part in text.split("</details>"))
    for answer in ("It is 4.", "The answer is 4.", "It is 16"):
        assert answer in text
        assert answer not in in_view


def test_a_notebooks_answers_start_from_the_end_of_the_lesson_as_the_terminals_do(lesson, tmp_path):
    early = PROSE.replace("## Square <", "@try And b squared?\n@answer {{c}}.\n\n## Square <")
    lesson.prose("en").write_text(early, "utf-8")
    assert "16." in save_notebook(lesson, "en", tmp_path).read_text("utf-8")


@pytest.mark.parametrize("step", ["2", "square", "SQUA"])
def test_a_lesson_opens_at_a_chosen_step(sit, step):
    shown = sit("", terminal=False, step=step)
    assert "We have" not in shown
    assert "It is 4." in shown


def test_a_console_made_while_catching_up_keeps_its_colours(sit, lesson):
    early = "a = 2\nimport sys\ncoloured = sys.stdout.isatty()"
    lesson.script.write_text(SCRIPT.replace("a = 2", early) + "print('colours', coloured)")
    assert "colours True" in sit("\n\n", step="draw")


def test_words_under_the_title_open_the_first_step(sit, lesson):
    lesson.prose("en").write_text(PROSE.replace("carte\n", "carte\n\nWelcome.\n"), "utf-8")
    assert "Welcome.\n\nWe have 2" in sit("", terminal=False)


def test_a_step_that_is_not_there_is_answered_with_the_list(sit):
    with pytest.raises(ValueError, match="3  Draw"):
        sit("", step="4")


def test_progress_kept_by_the_first_release_opens_even_past_the_end(sit, home):
    (home / "progress").mkdir(parents=True)
    (home / "progress" / "squares").write_text("done 9")
    assert "1 of 1 done" in progress.listing(load_course())
    assert "You stopped at step 3" in sit("q\n")


@pytest.mark.parametrize(
    ("name", "saved", "key"),
    [
        ("hidden_layer", "5", "forward"),
        ("hidden_layer", "6", "live"),  # that step has gone to another lesson
        ("hidden_layer", "done 9", "regions"),
        ("hidden_layer", "6 @live", "live"),
        ("hidden_layer", "7 @regions", "regions"),
        ("reading_a_map", "10", "fish"),  # and so has that one
        ("the_fish_of_corumba", "13", "try"),
    ],
)
def test_a_step_saved_by_the_first_release_is_found_where_it_now_is(home, name, saved, key):
    (home / "progress").mkdir(parents=True)
    (home / "progress" / name).write_text(saved)
    lesson = load_course().find(name)
    assert lesson.step_keys()[progress.stopped_at(lesson) - 1] == key


def test_the_reader_resumes_at_the_same_step_after_one_is_added(sit, lesson):
    sit("\nq\n")
    lesson.script.write_text("# %% new\n" + SCRIPT)
    assert progress.stopped_at(lesson) == 3


def test_parsing_running_and_marking_need_no_terminal_and_no_matplotlib():
    parts = "catalogue, cells, glossary, guesses, library_source, parsing"
    code = f"import sys; from neuralkit.course.lessons import {parts}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "rich", "click"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("lesson 99 --lang pt", "Erro: Não existe a lição '99'"),
        ("lesson --lang pt", "Erro: Falta"),
        ("lesson 1 --lnag --lang=pt", "Erro: Não existe a opção --lnag"),
        ("lesson --lang pt --help", "passo a passo"),
        ("--lang pt", "Primeira vez?"),
    ],
)
def test_the_welcome_the_help_and_errors_are_translated(words, told, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["neuralkit", *words.split()])
    with pytest.raises(SystemExit) as ending:
        main()
    assert told in "".join(capsys.readouterr())
    assert ending.value.code == (2 if told.startswith("Erro") else 0)


def test_figures_and_copies_never_replace_the_readers_files(lesson, tmp_path):
    out = tmp_path / "neuralkit-lessons"
    out.mkdir()
    names = ["01_draw_en.png", "01_squares.ipynb", "01_squares.py"]
    for name in names:
        (out / name).write_text("mine")
    for options in [[], ["--notebook", "--script"]] * 2:
        assert CliRunner().invoke(app, ["lesson", "squares", *options]).exit_code == 0
    assert [(out / name).read_text() for name in names] == ["mine"] * 3
    copies = [name.replace(".", "_2.") for name in names]
    assert {path.name for path in out.iterdir()} == {*names, *copies, WHEEL}


def test_it_goes_on_where_nothing_can_be_written(sit, tmp_path, home):
    home.write_text("a file")
    (tmp_path / "out").write_text("a file")
    shown = sit("\n" * 5)
    assert "figure could not be saved" in shown
    assert "progress could not be saved" in shown


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<!-- draw -->", "<!-- paint -->", "must be the same"),
        ("@run", "@rnu", "Cannot follow"),
        ("@run", "@run\n\n@predict Why?", "runs once"),
        ("@run", "@why Because.", "Cannot follow"),
        ("[number]", "[numeral]", "square: A prediction cannot be of the kind"),
    ],
)
def test_an_authors_slip_is_named(lesson, old, new, message):
    lesson.prose("en").write_text(PROSE.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        read_sections(lesson, "en")


def test_listing_is_light_and_fits_an_ascii_screen(tmp_path):
    code = (
        "import sys, atexit; from neuralkit.cli import main\n"
        "atexit.register(lambda: print(*{'numpy', 'rich', 'matplotlib'} & set(sys.modules)))\n"
        "main()"
    )
    for spoken, encoding in [("en", "utf-8"), ("pt", "ascii")]:
        lines = subprocess.check_output(
            [sys.executable, "-c", code, "lessons", "--lang", spoken],
            env={**os.environ, "PYTHONIOENCODING": encoding},
            cwd=tmp_path,
            encoding=encoding,
        ).splitlines()
        assert lines.pop() == ""
        assert max(map(len, lines)) <= 80
    assert "   5  Hopfield a mao" in lines
