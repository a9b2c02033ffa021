"""The trophic report's script, in a browser."""

import pytest
from browsing import PHONE, expect, fits
from PIL import Image

from neuralkit import trophic
from neuralkit.web.trophic import write_results


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    amounts = [[9, 1]] * 12 + [[1, 9]] * 15
    species = ["pike"] * 12 + ["carp"] * 12 + ["tench"] * 3
    survey = trophic.Survey.from_arrays(amounts, species, ["fish", "algae"])
    write_results(trophic.analyse(survey, epochs=7), folder)
    return folder / "report.html"


@pytest.fixture
def page(new_page, report):
    page = new_page()
    page.goto(report.as_uri())
    return page


def test_a_species_is_found_by_part_of_its_name(page):
    for typed, name in ("PIK", "pike"), ("arp", "carp"):
        page.fill(".finder", typed)
        page.keyboard.press("Enter")
        expect(page.locator(".card:visible")).to_contain_text(name)


def test_a_search_says_that_a_species_was_left_out(page):
    for typed, told in ("ten", "tench was left out. Its non-empty stomachs: 3"), ("eel", "No spec"):
        page.fill(".finder", typed)
        page.keyboard.press("Enter")
        expect(page.locator("#unfound")).to_contain_text(told)


def test_a_phone_shows_the_whole_opening_picture_and_three_findings(page):
    page.set_viewport_size(PHONE["viewport"])
    picture = page.locator(".opening svg:visible")
    expect(picture).to_contain_text("Ward's distance")
    expect(page.locator("#findings li")).to_have_count(3)
    assert picture.bounding_box()["width"] < PHONE["viewport"]["width"] and fits(page)


def test_a_figure_is_saved_at_300_dots_an_inch(page):
    with page.expect_download() as saving:
        page.locator("[data-save=png]:visible").first.click()
    with Image.open(saving.value.path()) as picture:
        assert round(picture.info["dpi"][0]) == 300
        assert len(picture.getcolors(1 << 24)) > 2
