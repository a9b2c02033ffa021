"""The lessons, the manual and the reference, in Chromium."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from browsing import PHONE, WITHOUT_PYTHON, call, expect, fits, type_code
from bs4 import BeautifulSoup

from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.parsing import read_sections

LESSONS = load_course().lessons
# Scrolls to each film in turn, and returns the addresses of those that are never painted.
UNPAINTED = """async (films) => {
  const isPainted = (film) => film.querySelector(".scene")?.getBoundingClientRect().height > 0;
  const deadline = Date.now() + 60_000;
  for (const film of films) {
    film.scrollIntoView();
    while (!isPainted(film) && Date.now() < deadline) await new Promise(requestAnimationFrame);
  }
  return films.filter((film) => !isPainted(film)).map((film) => film.dataset.scenes);
}"""


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("pt", "dark")])
def test_every_lesson_shows_and_plays_on_a_phone_without_python(visit, address, language, scheme):
    page = visit("index.html", color_scheme=scheme, reduced_motion="reduce", **PHONE)
    page.add_init_script(WITHOUT_PYTHON)  # a live figure asks for Python
    for lesson in LESSONS:
        page.goto(f"{address}{language}/lesson-{lesson.number}.html")
        page.locator("#reveal").dispatch_event("click")
        assert page.locator(".step").count() == len(read_sections(lesson, language))
        assert page.eval_on_selector_all("[data-scenes]:not(.try [data-scenes])", UNPAINTED) == []
        assert "{{" not in page.inner_text("main")
        assert fits(page), lesson.number
    assert not [url for url in page.asked if "pyodide" in url or "editor.js" in url]


def printed(markups):
    return [BeautifulSoup(str(each), "html.parser").get_text() for each in markups]


def test_every_cell_prints_in_the_browser_what_its_page_shows(visit, built):
    page, different = visit("en/lesson-1.html"), {}
    for lesson in LESSONS:
        html = (built / "en" / f"lesson-{lesson.number}.html").read_text("utf-8")
        boxes = BeautifulSoup(html, "html.parser").select(".cell:not(.try .cell)")
        cells = [cell for section in read_sections(lesson, "en") for cell in section.cells]
        codes = []
        for box, cell in zip(boxes, cells, strict=True):
            codes.append([0, cell.code])
            reply = call(page, "run_cell", codes=codes)
            assert reply["problem"] == "", lesson.number
            ran = printed(x["content"] for x in reply["pieces"] if x["kind"] == "text")
            if ran != (shown := printed(box.select_one(".output").select("pre.text"))):
                different[lesson.number, box["data-name"]] = ran, shown
    assert different == {}


def test_every_link_and_picture_leads_somewhere(built):
    broken = []
    for path in built.rglob("*.html"):
        text = path.read_text("utf-8")
        for target in set(re.findall(r'<[^<>]* (?:href|src|data-scenes)="([^"$]+)"', text)):
            link = urlsplit(target)
            if not link.scheme and not (path.parent / unquote(link.path)).exists():
                broken.append(f"{path.name}: {target}")
    assert broken == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_other_pages_fit_a_phone(visit, address, scheme):
    page = visit("index.html", color_scheme=scheme, **PHONE)
    others = "pt/index", "pt/exercises", "pt/exercise-u_matrix", "en/glossary", "manual/index"
    for name in (*others, "manual/models/som", "api/index", "api/neuralkit/som"):
        page.goto(f"{address}{name}.html")
        assert fits(page), name
    assert "topographic_error" in page.inner_text("main")


def test_a_lesson_is_whole_without_javascript(visit):
    page = visit("en/lesson-11.html", java_script_enabled=False)
    expect(page.locator("math mfrac").first).to_be_visible()
    expect(page.locator(".film img").first).to_be_visible()
    expect(page.locator("button:visible")).to_have_count(0)
    page.locator(".answer > summary").first.click()
    expect(page.get_by_text("Answer: 0.6065")).to_be_visible()


def test_predictions_are_marked_by_keyboard(visit):
    page = visit("pt/lesson-11.html")
    choice = page.locator(".predict", has=page.locator("button", has_text=re.compile("^C$"))).first
    choice.locator("button", has_text="B").press("Enter")
    expect(choice.locator(".verdict .right")).to_be_visible()
    assert not [url for url in page.asked if "pyodide" in url]

    typed, answer = page.locator(".predict").first, page.locator(".answer").first
    for guess, said in [("sei lá", "Digite um número"), ("0,37", "-4 / 8"), ("0,61", "Acertou")]:
        typed.locator("input").fill(guess)
        typed.locator("input").press("Enter")
        expect(typed.locator(".verdict")).to_contain_text(said)
        assert (answer.get_attribute("open") is None) == (guess == "sei lá")


def test_a_film_pauses_steps_and_scrubs(visit):
    page = visit("en/lesson-11.html")
    film = page.locator(".film").first
    film.evaluate("film => film.scrollIntoView({block: 'center'})")
    film.get_by_label("Pause").click()
    film.get_by_role("slider").press("Home")
    expect(film.locator("header")).to_contain_text("start")
    film.get_by_label("Step", exact=True).click()
    expect(film.locator("header")).to_contain_text("epoch 1 of 10")
    film.get_by_role("slider").press("End")
    expect(film.locator("header")).to_contain_text("done")


def test_an_edited_cell_runs_and_outdates_what_follows(visit):
    page = visit("en/lesson-11.html")
    page.click("#reveal")
    cell, later = page.locator("[data-name=kernels]"), page.locator("[data-name=twist]")
    cell.get_by_text("Edit", exact=True).click()
    type_code(page, cell, "X += 1\nprint('<b>', X.min().round(), X.max().round())\nnope")
    for _twice in range(2):  # the second run must not see the first one's change to X
        cell.locator(".run").click()
        expect(cell.locator(".run")).to_have_text("Run")
        expect(cell.locator(".output")).to_contain_text("<b> 1.0 2.0")
    expect(cell.locator(".problem")).to_contain_text("Line 3: NameError")
    expect(later.locator(".behind").first).to_be_visible()

    type_code(page, cell, "while True: pass")
    cell.locator(".run").click()
    cell.get_by_text("Stop").click()
    expect(cell.locator(".problem")).to_contain_text("Stopped")
    page.reload()
    expect(cell.locator(".cm-content")).to_have_text("while True: pass")
    page.click("#reveal")
    cell.get_by_text("Undo my edits").click()
    expect(later.locator(".behind").first).to_be_hidden()


def test_a_cell_follows_what_is_typed_in_another_tab(visit, address):
    page = visit("en/glossary.html")
    page.context.add_init_script(WITHOUT_PYTHON)
    page.goto(f"{address}en/lesson-11.html")
    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")
    tabs = page, opened.value
    cells = [tab.locator("[data-name=kernels]") for tab in tabs]
    for tab in tabs:
        tab.wait_for_load_state()
        tab.click("#reveal")
    cells[0].get_by_text("Edit", exact=True).click()
    for here, there in ((0, 1), (1, 0)):
        type_code(tabs[here], cells[here], f"tab = {here}")
        expect(cells[there].locator(".cm-content")).to_have_text(f"tab = {here}")


def test_the_theme_can_be_chosen_and_is_kept(visit):
    page = visit("en/glossary.html", color_scheme="light")
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")
