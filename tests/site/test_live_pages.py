"""Figures and predictions that follow the reader's hand and edits, in an instructor's course."""

import subprocess
import sys

import pytest
from browsing import PHONE, PROJECTOR, expect, fits, type_code

from neuralkit.course.own_course import start_course

SCRIPT = """\
# %% start
from neuralkit.scenes import Bars, Handle, Plane, live
from neuralkit.terminal import draw

side = 3
draw(Bars([1, side]), f"the side is {side}")
# %% area
area = side**2
# %% figure drag
@live(p=Handle("p", (1, 1)))
def dragged(p):
    return Plane([], [[0, 0], [10, 10]]), f"{area} at {p.round().tolist()}"
draw(dragged)
# %% odd
is_odd = area % 2 == 1
"""
PROSE = """\
# Areas
## Start <!-- start -->
![A square](a%20square.svg)

| side | area |
|---|---|
| $s$ | $s^2$ |

@run
## Area <!-- area -->
@predict [number] What is the area? => area
@why That is twice the side. => 6

@figure drag Drag it.
## Odd <!-- odd -->
@predict [yes/no] Is it odd? => is_odd
"""


@pytest.fixture(scope="module")
def own_site(built, serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    start_course(course := folder / "course", "en")
    (course / "course.toml").write_text("lessons = [18, 19]\nexercises = []")
    (course / "19_areas.py").write_text(SCRIPT)
    (course / "19_areas.en.md").write_text(PROSE)
    square = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>'
    (course / "a square.svg").write_text(square)
    words = "-m", "neuralkit", "site", folder / "site", "--course", course
    subprocess.run([sys.executable, *words], check=True)
    return serve(folder / "site")


def test_a_slider_shows_its_default_without_python_and_then_moves(own_site, new_page):
    page = new_page(**PHONE)
    held = []
    page.route("**/worker.js", lambda route: held.append(route))
    page.goto(f"{own_site}pt/lesson-18.html")
    figure = page.locator(".live")
    expect(figure).to_contain_text("a última vale 5")
    figure.get_by_role("slider", name="potência").press("End")
    expect(figure).to_have_attribute("aria-busy", "true")
    page.wait_for_timeout(200)
    held[0].continue_()
    expect(figure).to_contain_text("a última vale 625")
    figure.get_by_text("Restaurar").click()
    expect(figure.get_by_role("slider", name="potência")).to_have_value("1")
    assert fits(page)


def test_figures_and_marks_follow_an_edit(own_site, new_page):
    page = new_page()
    page.goto(f"{own_site}en/lesson-19.html")
    start, area, odd = (page.locator(f"[data-name={name}]") for name in ("start", "area", "odd"))
    figure, verdict = page.locator("[data-name=figure-drag]"), area.locator(".verdict")
    area.locator("input").fill("9")
    area.get_by_text("Check").click()
    expect(verdict).to_contain_text("Right!")
    plane = figure.locator("canvas")
    plane.drag_to(plane, source_position={"x": 300, "y": 200})  # to the middle
    expect(figure.locator(".scene-captions")).to_have_text("9 at [5.0, 5.0]")

    start.get_by_text("Edit", exact=True).click()
    type_code(page, start, SCRIPT.split("# %%")[1].partition("\n")[2].replace("= 3", "= 4"))
    expect(verdict).to_be_empty()
    start.locator(".run").click()
    expect(start.locator(".scene-captions")).to_have_text("the side is 4")
    area.get_by_text("Check").click()
    expect(verdict).to_contain_text("You said 9; the answer is 16.")
    odd.get_by_role("button", name="no", exact=True).click()
    expect(odd.locator(".verdict")).to_contain_text("Right!")
    figure.get_by_text("Bring it up to date").click()
    expect(figure.locator(".scene-captions")).to_have_text("16 at [1.0, 1.0]")

    type_code(page, start, "while True: pass")
    odd.locator(".run").click()
    odd.get_by_text("Stop", exact=True).click()
    expect(odd).to_contain_text("Your edits to step 1 run before this cell.")

    start.get_by_text("Undo my edits").click()
    expect(figure.locator(".scene-captions")).to_have_text("9 at [5.0, 5.0]")
    plane.click(position={"x": 340, "y": 40})
    expect(figure.locator(".scene-captions")).not_to_contain_text("5.0]")
    expect(figure.locator(".scene-captions")).to_contain_text("9 at")


@pytest.mark.parametrize("address", ["lesson-19.html", "slides-19.html#2"])
def test_an_instructors_picture_table_and_formula_show(own_site, new_page, address):
    page = new_page(**PROJECTOR)
    page.goto(f"{own_site}en/{address}")
    expect(page.get_by_alt_text("A square")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("td msup")).to_be_visible()


def test_a_handle_follows_the_pointer_on_an_enlarged_slide(own_site, new_page):
    page = new_page(**PROJECTOR)
    page.goto(f"{own_site}en/slides-19.html#5")
    plane = page.locator(".shown .live canvas")
    plane.drag_to(plane, source_position={"x": 500, "y": 300})  # to the middle
    expect(page.locator(".shown .live")).to_contain_text("9 at [5.0, 5.0]")
