"""The exercises, in Chromium, by the pages' own buttons."""

import json
import zipfile
from pathlib import Path

import pytest
from browsing import PHONE, expect, fits, type_code
from click.testing import CliRunner

from neuralkit.cli import app
from neuralkit.course.exercises.master import Master, bundled_masters, bundled_projects
from neuralkit.course.exercises.task import Limits
from neuralkit.course.grading.key import read_key

MASTERS = {
    name: Master.read(path) for name, path in (bundled_masters() | bundled_projects()).items()
}
MATRIX = MASTERS["contribution_matrix"]
RELEASED = Path(__file__).parent / "format_2"
ASSIGNMENT = """
title = "Memories <b>"
[[exercise]]
name = "contribution_matrix"
points = 2
[[exercise]]
name = "hopfield_by_hand"
points = 3
"""


def neuralkit(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def write(page, code):
    type_code(page, page.locator(".work"), code)


def go(page, name):
    page.goto(f"{page.url.rpartition('/')[0]}/{name}.html")


def download(page, path, button="#download"):
    expect(page.locator("#last-backup")).not_to_be_empty()  # the page's script has run
    with page.expect_download() as started:
        page.click(button)
    started.value.save_as(path)
    return started.value.suggested_filename


def upload(page, path):
    """Open a file, and return the line that says how it went."""
    with page.expect_file_chooser() as asked:
        page.click("#open")
    asked.value.set_files(path)
    expect(page.locator("#outcome")).not_to_be_empty()
    return page.inner_text("#outcome")


def store(page, entries):
    script = """async (entries) => {
        const { keep } = await import("../static/site/page.js");
        for (const entry of Object.entries(entries)) keep(...entry);
    }"""
    page.evaluate(script, entries)


def stored(page):
    return page.evaluate("async () => (await import('../static/site/page.js')).recallAll('')")


def ticked(page):
    go(page, "exercises")
    return page.eval_on_selector_all(".passed", "all => all.map(one => one.dataset.exercise)")


def test_every_solution_passes_by_the_check_button(visit_warm):
    page = visit_warm("en/exercises.html")
    for name, master in MASTERS.items():
        go(page, f"exercise-{name}")
        write(page, master.solution())
        page.click("#check")
        expect(page.locator("#check"), name).to_have_text("Check", timeout=300_000)
        assert page.get_attribute("#verdict", "class") == "passed", page.inner_text("#result")
        assert page.locator("#output .problem").all_inner_texts() == [], name
    assert sorted(ticked(page)) == sorted(MASTERS)


def test_the_licences_cover_the_python_that_runs_the_exercises(built):
    licences = (built / "vendor" / "licences.txt").read_text("utf-8")
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in licences
    assert "https://github.com/pyodide/pyodide/tree/" in licences


def test_work_outlives_a_mistake_and_an_endless_loop(visit, tmp_path):
    page = visit("en/exercise-contribution_matrix.html")
    verdict = page.locator("#verdict")

    def check(body):
        write(page, MATRIX.starter().replace("raise NotImplementedError", body))
        page.keyboard.press("Control+Enter")

    check("return np.outer(2 * pattern - 1, 2 * pattern - 1)")
    expect(verdict).to_contain_text("Likely cause: The diagonal is not zero")
    check("return print('<b>') or np.full((len(pattern), len(pattern)), np.nan)")
    expect(verdict).to_contain_text("nan")
    expect(page.locator("#output")).to_contain_text("<b>")
    page.clock.install()
    check("while True: print('again')")
    expect(page.locator("#output")).to_contain_text("again")
    page.clock.fast_forward(1000 * Limits.seconds)
    expect(verdict).to_contain_text("Is there a loop that never ends?")
    expect(page.locator("#wait")).to_be_visible()

    write(page, "while True: pass")
    page.click("#run")
    download(page, tmp_path / "during.zip")
    assert zipfile.ZipFile(tmp_path / "during.zip").read(f"my-work/{MATRIX.path.name}") == (
        b"while True: pass"
    )
    expect(page.locator("#run")).to_have_text("Stop")
    page.click("#run")
    expect(page.locator("#run")).to_have_text("Run")

    check("return np.outer(2 * pattern - 1, 2 * pattern - 1) - np.eye(len(pattern))")
    expect(page.locator("#output")).to_contain_text("They repair any one wrong bit")


def test_every_version_outlives_starting_again(visit_warm):
    page = visit_warm("en/exercise-contribution_matrix.html")
    editor = page.locator(".cm-content")
    for text in ("# first", "# second"):
        write(page, text)
        page.click("#reset")
    page.reload()
    expect(editor).to_contain_text("NotImplementedError")
    write(page, "# third")
    for number, text in enumerate(["# first", "# second", "# third"], 1):
        page.get_by_role("button", name=f"Version {number}").click()
        expect(editor).to_have_text(text)


def test_a_project_builds_on_another_and_loses_its_tick_with_it(visit_warm):
    page = visit_warm("en/exercise-perceptron.html")
    write(page, MASTERS["perceptron"].solution())
    page.get_by_role("link", name="hopfield.py").click()
    page.wait_for_url("**/exercise-hopfield.html")
    write(page, MASTERS["hopfield"].solution().replace("def recall", "def later"))
    page.click("#check")
    expect(page.locator("#verdict")).to_contain_text("at milestone 3")
    expect(page.locator(".stage:visible")).to_contain_text("3. ")
    write(page, MASTERS["hopfield"].solution())
    page.click("#check")
    expect(page.locator("#output .film")).to_contain_text("Your memory")

    go(page, "exercise-kmeans")
    write(page, "# which the memory does not import")
    assert ticked(page) == ["hopfield"]
    go(page, "exercise-perceptron")
    page.click("#reset")
    assert ticked(page) == []


@pytest.mark.parametrize("student", ["ana", ""])
def test_a_handout_goes_through_two_browsers_to_full_marks(visit_warm, tmp_path, student):
    listing = 'students = ["ana", "bia"]' if student else ""
    (tmp_path / "set.toml").write_text(listing + ASSIGNMENT, "utf-8")
    neuralkit("assign", tmp_path / "set.toml", "--out", tmp_path / "set")
    handout, key = tmp_path / f"set/handouts/{student or 'set'}.zip", read_key(tmp_path / "set")

    page = visit_warm("en/exercise-hopfield_by_hand.html")
    write(page, MASTERS["hopfield_by_hand"].solution())  # the course's numbers, which do not count
    go(page, "exercises")
    assert upload(page, handout) == "Opened."
    expect(page.locator("#assignments h2")).to_contain_text("Memories <b>")
    page.click("#assignments a")
    for name, verdict in [("contribution_matrix", "PASS"), ("hopfield_by_hand", "FILLED IN")]:
        task = key.task(name, student)
        expect(page.locator("h1")).to_have_text(task.title["en"])
        write(page, key.stamp(student) + MASTERS[name].solution(task.numbers))
        page.click("#check")
        expect(page.locator("#verdict")).to_contain_text(verdict)
        page.get_by_role("link", name="hopfield_by_hand.py").click()
    download(page, tmp_path / "all/ana.zip")

    fresh = visit_warm("pt/exercises.html", **PHONE)
    upload(fresh, tmp_path / "all/ana.zip")
    expect(fresh.locator("#assignments .passed")).to_have_count(2)
    upload(fresh, handout)  # again, which erases nothing
    assert download(fresh, tmp_path / "one/ana.zip", ".hand-in") == handout.name
    assert fits(fresh)
    for folder in ("one", "all"):
        graded = json.loads(neuralkit("grade", tmp_path / "set", tmp_path / folder, "--json"))
        assert [graded["students"][0][part] for part in ("status", "total")] == ["graded", 5]
    zipfile.ZipFile(tmp_path / "one/ana.zip").extractall(tmp_path / "unzipped")
    assert "All 2 pass" in neuralkit("check", "--dir", tmp_path / "unzipped/set")


def test_a_written_question_is_answered_on_its_page(visit_warm, tmp_path):
    question = '[[question]]\nname = "why"\nprompt = "Is 1 <i> 2?"\npoints = 1'
    (tmp_path / "set.toml").write_text(ASSIGNMENT + question, "utf-8")
    neuralkit("assign", tmp_path / "set.toml", "--out", tmp_path / "set")
    page = visit_warm("en/exercises.html")
    upload(page, tmp_path / "set/handouts/set.zip")
    page.get_by_role("link", name="why").click()
    expect(page.locator(".statement")).to_contain_text("Is 1 <i> 2?")
    page.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text("It is smaller.")
    download(page, tmp_path / "ana.zip", ".hand-in")
    answer = zipfile.ZipFile(tmp_path / "ana.zip").read("set/why.md")
    assert answer.endswith(b"<!-- neuralkit: answer why -->\nIt is smaller.")


def test_a_backup_carries_everything_and_the_newer_work_stands(visit_warm, tmp_path):
    home = visit_warm("en/exercise-contribution_matrix.html")
    home.evaluate("() => { navigator.storage.persist = () => (window.wasAsked = true) }")
    expect(home.locator("#last-backup")).to_have_text("You have made no backup yet.")
    write(home, "# abandoned")
    assert home.evaluate("window.wasAsked")
    home.click("#reset")
    write(home, "# monday")
    store(home, {"en/1/a_cell": "print('edited')"})
    download(home, tmp_path / "monday.zip")
    expect(home.locator("#last-backup")).to_contain_text("Last backup: ")

    school = visit_warm("en/exercise-contribution_matrix.html")
    assert upload(school, tmp_path / "monday.zip") == "Opened. Files brought in: 1."
    expect(school.locator(".cm-content")).to_have_text("# monday")
    assert stored(school) == stored(home)
    write(school, "# tuesday")
    download(school, tmp_path / "tuesday.zip")

    for day, words in [("tuesday", "brought in: 1"), ("monday", "and so stay: 1")]:
        assert words in upload(home, tmp_path / f"{day}.zip")
        expect(home.locator(".cm-content")).to_have_text("# tuesday")
    versions = [text for key, text in sorted(stored(home).items()) if key.startswith("earlier/")]
    assert versions == ["# abandoned", "# monday"]

    before = stored(home)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "monday.zip").read_bytes()[:-99])
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    for name in ("cut.zip", "other.zip"):
        assert "no download from this site" in upload(home, tmp_path / name)
    assert stored(home) == before


def test_what_the_released_site_kept_opens_whole_however_it_is_numbered(visit_warm):
    kept = json.loads((RELEASED / "storage.json").read_text("utf-8"))
    expected = {
        "files/bipolar_values.py": "# não terminei\n",
        "files/contribution_matrix.py": kept["work/05_1_contribution_matrix.py"],
        "files/mykit/mlp.py": kept["work/mykit/mlp.py"],
        "earlier/contribution_matrix.py/1": "# a first try\n",
        "earlier/mykit/perceptron.py/1": kept["work/.neuralkit/backups/mykit/perceptron.py"],
    }
    page = visit_warm("en/exercises.html")
    store(page, {key.replace("05_1_", "04a_7_"): text for key, text in kept.items()})
    assert ticked(page) == ["contribution_matrix"]  # and not mlp, whose perceptron was reset
    assert stored(page).items() >= expected.items()
    go(page, "exercise-contribution_matrix")
    expect(page.locator(".cm-content")).to_contain_text("np.eye")

    fresh = visit_warm("en/exercise-bipolar_values.html")
    write(fresh, "# newer")
    upload(fresh, RELEASED / "my-work.zip")
    expected["earlier/bipolar_values.py/1"] = expected["files/bipolar_values.py"]
    expected["files/bipolar_values.py"] = "# newer"
    assert {key: text for key, text in stored(fresh).items() if "time/" not in key} == expected
