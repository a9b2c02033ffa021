import json

import numpy as np
import pytest
from every_run import RUNS
from PIL import Image

from neuralkit import scenes
from neuralkit.scenes import Scene, Storyboard
from neuralkit.scenes.maps import unit_pies
from neuralkit.scenes.shapes import Field, Pictures, Plane, Points, TextTable, Tiles
from neuralkit.som import Lattice
from neuralkit.web.page import module, stylesheet

PHONE = {"viewport": {"width": 390, "height": 800}}
PAGE = f"""<!DOCTYPE html><meta charset="utf-8">
<style>:root {{ color-scheme: light dark }} {stylesheet("painter.css")}</style>
<div id="stage"></div>{module("painter.js")}"""
START = """async () => {
  const { Painter } = await import("painter.js");
  window.painter = new Painter(document.getElementById("stage"));
}"""
INKED = """() => [...document.querySelectorAll("canvas")].map((canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""
PIXEL = """([x, y]) => {
  const canvas = document.querySelector("canvas");
  return [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data];
}"""
# Keeps two opposite corners of each text that is written from now on.
RECORD_TEXTS = """() => {
  window.written = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const ink = this.measureText(text);
    const corners = [
      { x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent },
      { x: x + ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent },
    ].map((corner) => this.getTransform().transformPoint(corner));
    if (text) written.push(corners.map(({ x, y }) => [x, y]));
  };
}"""
SQUARE = np.array([[0.0, 0], [10, 10]])


@pytest.fixture
def stage(new_page):
    def stage(*panels, **options):
        page = new_page(**options)
        page.set_content(PAGE)
        page.evaluate(START)
        paint(page, Scene((panels,)))
        return page

    return stage


def paint(page, scene):
    page.evaluate("json => painter.paint(JSON.parse(json))", scene.to_json())


def locate(page, across, down):
    """Return what lies at a share of the first canvas's width and height."""
    box = page.locator("canvas").first.bounding_box()
    x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
    return page.evaluate("([clientX, clientY]) => painter.locate({ clientX, clientY })", [x, y])


def test_every_kind_of_run_is_painted_and_fits_a_phone(stage):
    page = stage(**PHONE)
    for name, (start, _words) in RUNS.items():
        for scene in Storyboard(start()).film(2):
            paint(page, scene)
        assert page.evaluate(INKED) == [True] * sum(
            type(p) is not TextTable for p in scene.panels
        ), name
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name


def test_a_place_is_found_under_the_pointer(stage):
    page = stage(Plane((Points(SQUARE),), SQUARE, equal=False))
    assert locate(page, 0.25, 0.2) == {"panel": 0, "place": pytest.approx([2.5, 8.1], abs=0.15)}
    assert locate(page, 0.5, 1.2) is None


def test_cells_and_pixels_are_found(stage):
    page = stage(Tiles(Lattice.grid((2, 3), "hexagonal"), np.arange(6.0)), **PHONE)
    spots = (0.15, 0.2), (0.7, 0.2), (0.3, 0.6)
    assert [locate(page, *spot)["place"] for spot in spots] == [[0], [2], [3]]
    assert locate(page, 0.02, 0.7) is None
    paint(page, Scene(((Pictures(np.zeros((1, 2, 3))),),)))
    assert locate(page, 0.9, 0.15) == {"panel": 0, "place": [0, 0, 2]}


def test_a_fields_first_row_is_the_lowest_and_colours_follow_the_theme(stage):
    page = stage(Plane((Field(np.array([[0], [0], [1], [1]])),), SQUARE, equal=False))
    top, bottom = (page.evaluate(PIXEL, [0.5, down]) for down in (0.1, 0.9))
    assert top[0] > top[2] and bottom[2] > bottom[0]  # orange over blue
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(
        f"String(({PIXEL})([0.5, 0.9])) !== '{json.dumps(bottom)[1:-1]}'.replaceAll(' ', '')"
    )


def test_a_key_is_as_strong_as_its_pies_and_as_pale_as_its_tiles(stage):
    def fills(panel):
        page.evaluate("fills = []")
        paint(page, Scene(((panel,),)))
        return set(page.evaluate("fills"))

    page, line, key = stage(), Lattice.grid(2), [scenes.LegendEntry("algae", 0, "cell")]
    page.evaluate("""() => Object.defineProperty(
      CanvasRenderingContext2D.prototype, "fillStyle", { set: (color) => fills.push(color) })""")
    strong, pale = "#0072b2", "#80b9d9"
    pies = unit_pies(line, np.ones((2, 1)), [0])
    assert fills(Tiles(line, marks=[pies], legend=key)) & {strong, pale} == {strong}
    assert fills(Tiles(line, colors=[0, 0], legend=key)) & {strong, pale} == {pale}


def test_a_large_matrix_is_painted_the_right_way_up(stage):
    page = stage(scenes.Grid(np.repeat([[1.0] * 300, [-1.0] * 300], 150, axis=0)))
    top, bottom = (page.evaluate(PIXEL, [0.5, down]) for down in (0.2, 0.8))
    assert top[2] > top[0] and bottom[0] > bottom[2]  # blue over red


def test_text_stays_text(stage):
    markup = "<img src=x onerror=alert(1)>"
    page = stage(TextTable([[markup]], [markup], [[True]], title=markup))
    assert page.locator("img").count() == 0 and page.inner_text("td.lit") == markup


def test_a_saved_figure_is_sharp_and_on_white_paper(stage):
    page = stage(Plane([Points(SQUARE)], SQUARE, title="title"), color_scheme="dark", **PHONE)
    with page.expect_download() as download:
        page.evaluate("painter.save('figure.png')")
    with Image.open(download.value.path()) as picture:
        assert picture.width > 1000 and picture.getpixel((1, 1)) == (255, 255, 255, 255)
        assert picture.convert("L").getextrema()[0] < 80


def test_numbers_show_the_digits_that_differ(stage):
    cases = [
        [1000.1, [1000.1, 1000.3]],
        [1234567.8, [0, 2e6]],
        [-0.012345, [-1, 1]],
        [3e-9, [0, 1]],
    ]
    written = stage().evaluate(
        "async cases => { const { write } = await import('numbers.js');"
        "return cases.map(each => write(...each)) }",
        cases,
    )
    assert written == ["1,000.1", "1,234,568", "−0.0123", "3E−9"]


def test_a_drag_is_in_the_datas_units_and_stops_at_the_edge(stage):
    page = stage(Plane([Points(SQUARE)], [[-2, 0], [6, 4]], axes=["x", "y"]))
    there_and_back = "xy => painter.toData(0, painter.toScreen(0, xy))"
    assert page.evaluate(there_and_back, [5, 1]) == pytest.approx([5, 1])
    assert page.evaluate(there_and_back, [50, -9]) == [6, 0]
    found = page.evaluate("painter.locate(painter.toScreen(0, [5, 1]))")
    assert found["place"] == pytest.approx([5, 1])
    paint(page, scenes.scene(Tiles(Lattice.grid((2, 3), "rectangular"), np.arange(6))))
    assert page.evaluate("painter.locate(painter.toScreen(0, [2, 1]))")["place"] == [5]


def test_a_screen_reader_gets_each_panels_words_and_numbers(stage):
    page = stage(
        scenes.Bars([3, -1], "EF", title="Scores"),
        scenes.Grid([[1, 2]], ["row"]),
        Plane([Points([1, 2], names=["A"])], SQUARE, axes=["bill"]),
    )
    labels = [canvas.get_attribute("aria-label") for canvas in page.locator("canvas").all()]
    assert labels == ["Scores. E: 3; F: −1", "row: 1, 2. −2 … 2", "bill 0 … 10; A (1, 2)"]


def test_no_label_is_clipped_or_covers_another_on_a_phone(stage):
    crowd = np.random.default_rng(0).random((60, 2))
    names = [f"a long name {n}" for n in range(60)]
    page = stage(Plane([Points(SQUARE)]), **PHONE)
    for panel in (
        Plane([Points(crowd * 1e5, names=names)], axes=["x", "y"]),
        scenes.Bars(crowd[:5, 0] - 0.5, names[:5], axis="amount"),
        scenes.Grid(crowd[:12].reshape(4, 6), names[:4], names[:6], ["from", "to"]),
        Tiles(Lattice.grid((3, 5), "hexagonal"), texts=["\n".join(names[:9])] * 15),
    ):
        page.evaluate(RECORD_TEXTS)
        paint(page, scenes.scene(panel))
        boxes, size = page.evaluate("written"), page.locator("canvas").bounding_box()
        low, high = np.min(boxes, axis=1), np.max(boxes, axis=1)
        assert low.min() >= -1 and (high <= [size["width"] + 1, size["height"] + 1]).all()
        overlaps = (np.minimum(high, high[:, None]) - np.maximum(low, low[:, None]) > 1).all(-1)
        assert len(boxes) > 5 and overlaps.sum() == len(boxes), type(panel)  # each only itself
