"""A student's journeys through the site: its memory, its backup and its saved copy."""

import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from itertools import product

import firefox
import pytest
from browsing import PHONE, expect, fits, type_code
from click.testing import CliRunner

from neuralkit.cli import app
from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.guesses import read_kind
from neuralkit.labs import missions_of
from neuralkit.site.build import write_service_worker
from neuralkit.site.pages import Site
from neuralkit.site.serving import Server

MATRIX = bundled_master("contribution_matrix")
HALF, TYPED = "#step-5", ".predict:has(input)"
NO_PYTHON = {"content_type": "text/javascript", "body": "postMessage({crash: 'no Python'})"}


@contextmanager
def hosting(folder, port=0):
    """Serve a site for as long as the block lasts. After it, there is truly no network."""
    with Server(folder.parent, port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def open_backup(page, path):
    with page.expect_file_chooser() as asked:
        page.click("#open")
    asked.value.set_files(path)
    expect(page.locator("#outcome")).to_contain_text("Opened.")


def tallies(page):
    return page.locator(".tallies li:visible b").all_inner_texts()


def test_half_a_lesson_a_mission_and_a_drill_move_to_another_browser_and_go_on_offline(
    built, visit, address, new_page, tmp_path, monkeypatch
):
    page = visit("pt/glossary.html", reduced_motion="reduce")
    page.route("**/worker.js", lambda route: route.fulfill(**NO_PYTHON))  # the lesson needs none
    page.goto(f"{address}pt/lesson-2.html")
    answer = page.text_content(f"{TYPED} + .answer .stated").removeprefix("Resposta: ")
    page.wait_for_selector(".contents [aria-current]")
    page.fill(f"{TYPED} input", answer)
    page.keyboard.press("Enter")
    page.click(f".contents [href='{HALF}']")
    page.wait_for_function("() => Object.keys(localStorage).some((key) => key.includes('place/'))")
    page.get_by_role("link", name="English").click()
    expect(page.locator(HALF)).to_be_in_viewport()
    expect(page.locator(f"{TYPED} .verdict").first).to_have_text(f"You said {answer}. Right!")

    page.unroute("**/worker.js")
    page.goto(f"{address}en/lab-hopfield.html#paused=1")
    mission = missions_of("hopfield")["twenty"]
    page.get_by_role("link", name=mission.title).click()
    page.get_by_role("link", name=mission.choices[0]).click()
    expect(page.locator("#told")).to_have_text(mission.goal)
    for _three in range(6):
        page.click("[name=overload]")
    page.select_option("[name=rule]", "pseudoinverse")
    expect(page.locator("#told")).to_contain_text(mission.explanation)

    page.goto(f"{address}en/exercise-kmeans_by_hand.html")
    page.click("#another")
    page.locator("#drill input").first.fill("99")
    page.click("#drill-mark")
    expect(page.locator("#drill-score")).to_contain_text("Score")
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as(tmp_path / "browser.zip")
    page.click(".brand")
    expect(page.locator("#go-on")).to_have_text("Go on with lesson 2")
    done = tallies(page)
    assert [text.split()[0] for text in done] == ["0", "1", "0", "0", "1", "1"]
    assert done[-1] == "1 done, 1 to go over"

    # The backup goes by way of the terminal, where the student passes an exercise.
    monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)

    def neuralkit(*words):
        result = CliRunner().invoke(app, [*words, "--lang", "en"], catch_exceptions=False)
        assert result.exit_code == 0
        return result.output

    told = neuralkit("progress", "--open", "browser.zip")
    assert all(text in told for text in [*done, "at step 5", "neuralkit lesson 2"])
    neuralkit("init", "my-work")
    (tmp_path / "my-work" / MATRIX.path.name).write_text(MATRIX.solution(), "utf-8")
    neuralkit("check", MATRIX.name, "--dir", "my-work")
    neuralkit("progress", "--save", "terminal.zip")
    done[2] = done[2].replace("0", "1", 1)

    site = shutil.copytree(built, tmp_path / "host" / "course")
    fresh = new_page(service_workers="allow", reduced_motion="reduce", **PHONE)
    fresh.set_default_timeout(120_000)
    with hosting(site) as server:
        home = f"{server.address}course/"
        fresh.goto(home)
        expect(fresh.locator("#progress")).to_be_hidden()
        open_backup(fresh, tmp_path / "terminal.zip")
        assert tallies(fresh) == done
        expect(fresh.locator("#offline")).to_have_text("Ready to use offline.", timeout=240_000)

    fresh.goto(home)
    fresh.tap("#go-on")
    expect(fresh.locator(HALF)).to_be_in_viewport()
    expect(fresh.locator(f"{TYPED} .verdict").first).to_contain_text("Right!")
    cell = fresh.locator(".scratch").first
    cell.locator("pre").first.tap()
    type_code(fresh, cell, "é = 6\né * 7  # é * 7")
    fresh.keyboard.press("Shift+Enter")
    expect(cell.locator(".output")).to_have_text("42")
    type_code(fresh, cell, "for n in range(3000): print('line', n)\nwhile True: pass")
    cell.locator(".run").tap()
    expect(cell.locator(".output")).to_contain_text("line 2999")
    choice = fresh.locator(".predict:has([aria-pressed])").first
    choice.locator("button").first.tap()  # while the cell is still running
    expect(choice.locator(".verdict")).to_contain_text("You said")
    cell.get_by_text("Stop").tap()
    expect(cell.locator(".output")).to_contain_text("line 2999\nStopped", use_inner_text=True)
    assert cell.locator(".output").bounding_box()["height"] < PHONE["viewport"]["height"]
    fresh.locator(".onward").scroll_into_view_if_needed()
    fresh.wait_for_function("() => Object.values(localStorage).includes('done')")
    fresh.tap("#menu")
    fresh.get_by_role("link", name="Exercises").tap()
    expect(fresh.locator(".passed")).to_have_attribute("data-exercise", MATRIX.name)
    fresh.goto(home)
    assert tallies(fresh)[0].startswith("1 of") and fits(fresh)

    # A rebuilt site replaces the saved copy, and leaves nothing of the old one.
    glossary = site / "en" / "glossary.html"
    glossary.write_text(glossary.read_text("utf-8").replace("<h1>", "<h1>New "), "utf-8")
    (site / "offline.js").unlink()
    write_service_worker(Site(site, load_course(), has_python=True))
    saved = "async () => (await (await caches.open('neuralkit:/course/')).keys()).map((x) => x.url)"
    before = set(fresh.evaluate(saved))
    with hosting(site, server.server_port):
        fresh.goto(home)
        [old] = firefox.eventually(lambda: before - set(fresh.evaluate(saved)))
    [new] = set(fresh.evaluate(saved)) - before
    assert "/en/glossary" in old and "/en/glossary" in new
    fresh.goto(f"{home}en/glossary.html")
    expect(fresh.locator("h1")).to_have_text("New Glossary")


def test_a_reader_on_a_phone_with_no_python_is_marked_and_finds_the_way(visit, address):
    page = visit("pt/lesson-4b.html", reduced_motion="reduce", **PHONE)
    page.context.route("**/worker.js", lambda route: route.fulfill(**NO_PYTHON))
    cell = page.locator(".predict").first.locator("..")
    cell.locator(".run").first.tap()
    expect(cell.locator(".early")).to_contain_text("Confira a conexão")
    expect(cell.locator(".answer")).not_to_have_attribute("open", "")

    page.locator(".term").first.tap()
    expect(page.locator(".definition dd")).to_be_in_viewport()
    page.locator("#reveal").dispatch_event("click")
    whole = "(formula) => formula.scrollWidth <= formula.clientWidth"
    page.wait_for_function(f"() => [...document.querySelectorAll('.formula')].every({whole})")
    page.tap("#steps")
    page.locator(".contents a").last.tap()
    for place in "Manual", "Glossário":  # the manual, which is in English, keeps the reader's bar
        page.tap("#menu")
        page.locator(".bar").get_by_role("link", name=place).tap()
        expect(page.locator(".bar")).to_have_attribute("lang", "pt")
    page.fill("#search", "BIAS")
    expect(page.locator("#bias dfn")).to_have_text("viés")
    expect(page.locator("#epoch")).to_be_hidden()
    page.locator("footer").get_by_text("API").tap()
    page.fill("#search", "som.predict")
    page.get_by_role("link", name="SOM.predict", exact=True).tap()
    expect(page.locator(":target")).to_contain_text("predict(X)")
    expect(page.locator("[id='SOM.fit']")).to_contain_text("Train")

    # The page marks a typed guess as the terminal does.
    kinds = map(read_kind, ["number", "2 numbers", "4 numbers", "percent", "estimate", "text"])
    guesses = "−3|- 3|minus 3|3|0,33|.3|0|1/3|1/0|1.|33%|83,3 %|25|0.25|about 50|0101"
    guesses += "|0 1 0 1|(6.5, 4)|6,5; 4|4 6.5|0,-6|1,3,0,2|lots|ibm|Íbm!"
    values = -3, 1 / 3, 5 / 6, 0.246, 25, 55.2, 1e-05, [6.5, 4], [0, -6], [False, True] * 2, "IBM"
    cases = [
        (kind, guess, value)
        for kind, guess, value in product(kinds, guesses.split("|"), values)
        if (kind.name == "text") == isinstance(value, str)
    ]
    script = """async ([module, cases]) => {
        const { matches } = await import(module);
        return cases.map((one) => matches(...one, ["minus", "negative"]));
    }"""
    sent = [(asdict(kind), guess, repr(value)) for kind, guess, value in cases]
    marks = page.evaluate(script, [f"{address}static/site/guesses.js", sent])
    assert marks == [kind.matches(guess, value) for kind, guess, value in cases]
    assert sum(marks) > 20


def test_every_anchor_of_the_reference_and_the_glossary_is_there(built):
    @cache
    def ids(path):
        shown = path.read_text("utf-8").partition("<template")[0]
        found = re.findall(r'<[^<>]* id="([^"]+)"', shown)
        assert len(found) == len(set(found)), path
        return set(found)

    for path in [*built.glob("api/**/*.html"), *built.glob("*/glossary.html")]:
        for target, anchor in re.findall(r'<a href="([^":#]*)#([^"]+)"', path.read_text("utf-8")):
            assert anchor in ids((path.parent / (target or path.name)).resolve()), (path, anchor)


def test_a_lesson_a_lab_and_an_exercise_work_in_firefox(address, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    with firefox.running(program, tmp_path / "profile") as browser:
        browser.visit(f"{address}en/lesson-11.html#step-2")
        browser.type(".predict input", "0.61")
        browser.click(".predict button")
        browser.wait_for(".verdict", "Right!")
        browser.click(".term")
        browser.wait_for(".definition", "lesson")

        browser.visit(f"{address}en/lab-perceptron.html#paused=1")
        browser.click("body:has(#surface[data-ready]) [name=step]")
        browser.wait_for("#stage header", "step 1")

        browser.visit(f"{address}en/exercise-{MATRIX.name}.html")
        browser.click(".cm-content")
        browser.type(".cm-content", "\ue009a\ue000")  # Ctrl-A, in WebDriver's own letters
        body = "(2 * p - 1)[:, None] * (2 * p - 1) - np.eye(len(p))"
        browser.type(".cm-content", f"import numpy as np; contribution_matrix = lambda p: {body}")
        browser.click("#check")
        browser.wait_for("#verdict", "PASS")
        browser.wait_for("#offline", "Ready to use offline.")


def test_a_choice_is_marked_with_the_remark_that_is_meant_for_it(visit):
    page = visit("en/glossary.html", reduced_motion="reduce")
    page.route("**/worker.js", lambda route: route.fulfill(**NO_PYTHON))
    page.goto(page.url.replace("glossary", "lesson-11"))
    for key, label, told in [
        ("errors", "C", r"^You said C; the answer is B\.C makes the best map"),
        ("errors", "A", r"^You said A; the answer is B\.$"),
        ("errors", "B", r"^You said B\. Right!$"),
        ("twist", "no", r"^You said no; the answer is yes\.A gentle start"),
        ("twist", "yes", r"^You said yes\. Right!$"),
    ]:
        form = page.locator(f".predict[data-key={key}]")
        form.get_by_role("button", name=label, exact=True).click()
        expect(form.locator(".verdict")).to_have_text(re.compile(told))
        expect(form.locator(".verdict")).to_be_in_viewport()
