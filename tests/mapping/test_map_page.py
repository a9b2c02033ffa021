"""The report, in a browser."""

import re

import numpy as np
import pytest
from PIL import Image

from neuralkit.bundled import DATASETS
from neuralkit.io import read_table, write_csv
from neuralkit.language import speaking
from neuralkit.mapping import map_table
from neuralkit.web.table_map import write_report

MARKUP = "</script><img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
# Records what is written on the canvases, and in what size.
SPY = """window.written = [];
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  const zoom = this.getTransform().a * this.canvas.clientWidth / this.canvas.width;
  written.push([text, zoom * Number(this.font.match(/([\\d.]+)px/)[1])]);
  fillText.call(this, text, ...rest);
};"""
COLOURS = """() => {
  const canvas = document.querySelector("#map canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height * 0.9);
  const counts = {};
  for (let n = 0; n < data.length; n += 4) {
    const colour = `rgb(${data[n]}, ${data[n + 1]}, ${data[n + 2]})`;
    counts[colour] = (counts[colour] ?? 0) + 1;
  }
  return Object.keys(counts).filter((colour) => counts[colour] > 1000);
}"""
BACKGROUNDS = "all => all.map((each) => getComputedStyle(each).backgroundColor)"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    penguins, awkward = tmp_path_factory.mktemp("penguins"), tmp_path_factory.mktemp("awkward")
    write_report(map_table(read_table(DATASETS / "penguins.csv")), penguins)
    X = np.random.default_rng(0).normal(size=(40, 2)) * 0.01 + 1000.1
    X[20:] += 0.2
    countries = ["Brasília", MARKUP, "=1+1", *(f"land {n}" for n in range(37))]
    rows = [(f"C{n}", countries[n], [MARKUP, "b"][n // 20], *X[n]) for n in range(40)]
    write_csv(awkward / "t.csv", ["code", "country", "<b>kind</b>", "<i>level</i>", "b"], rows)
    write_report(map_table(read_table(awkward / "t.csv")), awkward)
    return {"penguins": penguins / "report.html", "awkward": awkward / "report.html"}


@pytest.fixture
def visit(reports, new_page):
    def visit(name="penguins", **options):
        page = new_page(**options)
        page.add_init_script(SPY)
        page.goto(reports[name].as_uri())
        page.locator("#map").scroll_into_view_if_needed()
        return page

    return visit


def unit(page):
    return int(re.match(r"[Uu]nit (\d+)", page.inner_text("#unit h3"))[1])


def spot(page, across, down):
    box = page.locator("#map canvas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def written(page):
    return [text for text, _size in page.evaluate("written")]


def test_pointing_holding_and_the_arrow_keys(visit):
    page = visit()
    page.mouse.move(*spot(page, 0.3, 0.3))
    first = unit(page)
    page.mouse.click(*spot(page, 0.5, 0.5))
    held = unit(page)
    page.mouse.move(*spot(page, 0.3, 0.3))
    assert first != held == unit(page)
    for there, back in [("Down", "Up"), ("Up", "Down"), ("Left", "Right")]:
        page.keyboard.press(f"Arrow{there}")
        assert unit(page) != held
        page.keyboard.press(f"Arrow{back}")
        assert unit(page) == held


def test_cells_have_their_keys_colour_and_number_and_rows_have_others(visit):
    page = visit()
    keys = page.locator(".segments:visible .cluster").evaluate_all(BACKGROUNDS)
    page.fill("#search", "Chinstrap")
    (rows,) = set(page.locator("#found .swatch").evaluate_all(BACKGROUNDS))
    assert len(set(keys)) == 3 and rows not in keys
    assert {*keys, rows} <= set(page.evaluate(COLOURS))
    assert {"0", "1", "2", "cluster 2", "Gentoo"} <= set(written(page))


def test_a_search_covers_all_text_and_outlasts_the_pointer(visit):
    page = visit()
    page.fill("#search", "gentoo")
    assert page.inner_text("#count") == "124 of 344 rows"
    found = unit(page)
    page.mouse.move(*spot(page, 0.3, 0.2))
    assert unit(page) == found
    page.mouse.click(*spot(page, 0.3, 0.2))
    assert unit(page) != found
    page.locator("#found td button").first.click()
    assert unit(page) == found and "Gentoo" in page.locator("#unit .found").first.inner_text()


def test_back_restores_the_menu_and_the_shading_together(visit, reports):
    page = visit()
    page.select_option("#shade", "body_mass_g")
    page.goto(reports["awkward"].as_uri())
    page.go_back()
    assert page.input_value("#shade") == "body_mass_g"
    assert page.get_attribute("#map canvas", "aria-label").startswith("Shaded by body_mass_g")


def test_narrow_ranges_show_their_digits_and_text_stays_text(visit, reports):
    page = visit("awkward")
    assert "1,000.1" in page.inner_text(".means:visible") and "1,000.3" in page.inner_text(
        ".means:visible"
    )
    assert "1,000" not in written(page) and any(text.startswith("1,000.") for text in written(page))
    page.fill("#search", "BRASILIA")
    assert page.inner_text("#count") == "1 of 40 rows" and MARKUP in page.inner_text("#found")
    page.check("#names")
    assert any(re.fullmatch(r"land \d+", text) for text in written(page))
    assert page.locator("img, b, i").count() == 0
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", reports["awkward"].read_text("utf-8"))


@pytest.mark.parametrize("button", ["#save-map", "#save-planes"])
def test_figures_can_be_saved(visit, button):
    page = visit()
    with page.expect_download() as download:
        page.click(button)
    with Image.open(download.value.path()) as picture:
        assert picture.width > 1500 and len(picture.getcolors(1 << 24)) > 100


def test_on_a_phone_text_is_legible_and_a_moving_finger_changes_nothing(visit):
    page = visit(color_scheme="dark", **PHONE)
    assert min(size for _text, size in page.evaluate("written")) > 10.9
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.touchscreen.tap(*spot(page, 0.5, 0.5))
    page.touchscreen.tap(*spot(page, 0.5, 0.5))  # lets go of the unit
    tapped, (x, y) = unit(page), spot(page, 0.3, 0.2)
    page.dispatch_event("#map", "pointermove", {"pointerType": "touch", "clientX": x, "clientY": y})
    assert unit(page) == tapped


def test_on_a_phone_the_clusters_fit_and_are_all_that_is_under_the_map(visit):
    page = visit(**PHONE)
    segments = page.locator(".segments:visible").bounding_box()
    assert segments["width"] <= 390
    assert page.locator("#panel").bounding_box()["height"] < segments["height"] + 100


def test_a_long_categorys_planes_have_their_whole_titles(tmp_path, new_page):
    groups = np.resize(["Upper middle", "Upper rich"], 20)
    write_csv(
        tmp_path / "t.csv",
        ["group_by_yearly_income", "x"],
        zip(groups, np.arange(20) / 3, strict=True),
    )
    write_report(map_table(read_table(tmp_path / "t.csv")), tmp_path)
    page = new_page()
    page.add_init_script(SPY)
    page.goto((tmp_path / "report.html").as_uri())
    letters = "".join(written(page)).replace(" ", "")
    assert "group_by_yearly_income=Upperrich" in letters and "…" not in letters


def test_the_slider_changes_the_whole_page_and_its_division_is_downloaded(visit):
    page = visit("awkward")
    page.get_by_role("slider", name="Segments").press("ArrowRight")
    page.get_by_role("slider", name="Segments").press("ArrowRight")
    assert "These 4 segments cut the clusters further" in page.inner_text(".verdict")
    sizes = [
        int(text.split()[1]) for text in page.locator(".segments:visible h3").all_inner_texts()
    ]
    assert page.locator(".means:visible thead .cluster").count() == len(sizes) == 4
    with page.expect_download() as download:
        page.get_by_text("Download these segments").click()
    table = read_table(download.value.path())
    assert table.columns == ["row", "country", "unit", "segment"]
    assert table.numbers("row").tolist() == list(range(2, 42))
    assert table.text("country")[:3] == ["Brasília", MARKUP, "'=1+1"]
    segments = table.numbers("segment").astype(int)
    assert np.bincount(segments).tolist() == sizes and not {*segments[:20]} & {*segments[20:]}


def test_each_search_names_its_row_on_the_map_and_sums_up_its_unit(visit):
    page = visit("awkward")
    for name in ["Brasília", "land 30"]:
        page.fill("#search", name)
        assert name in written(page)[-20:] and name in page.inner_text("#unit .found")
    assert "<b>kind</b> = b" in page.inner_text("#unit .gist").lower()
    assert not page.locator("#unit details table").is_visible()
    page.fill("#search", "Atlantis")
    assert not page.inner_text("#unit") and page.locator(".segments:visible").count() == 1


def test_places_are_drawn_in_portuguese_and_an_unlearned_column_shades(
    table_of, tmp_path, new_page
):
    X = np.random.default_rng(0).normal(size=(4, 30))
    with speaking("pt"):
        write_report(map_table(table_of(lat=X[0], lon=X[1], a=X[2], b=X[3])), tmp_path)
    page = new_page()
    page.add_init_script(SPY)
    page.goto((tmp_path / "report.html").as_uri())
    page.select_option("#shade", "lat (fora do treino)")
    assert {"lat", "lon", "segmento 1", "Colorido por lat (fora do treino)"} <= set(written(page))
    assert page.locator("#sites canvas").is_visible() and page.get_attribute("html", "lang") == "pt"
    assert not re.search(r"\b(the|rows(?!.csv)|of|and)\b", page.inner_text("body"))
