"""The trophic report's script, in a browser."""

import pytest
from browsing import expect
from PIL import Image

from neuralkit import trophic
from neuralkit.web.trophic import write_results


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    amounts = [[9, 1]] * 12 + [[1, 9]] * 12
    survey = trophic.Survey.from_arrays(amounts, ["pike"] * 12 + ["carp"] * 12, ["fish", "algae"])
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


def test_a_figure_is_saved_at_300_dots_an_inch(page):
    with page.expect_download() as saving:
        page.locator("[data-save=png]:visible").first.click()
    with Image.open(saving.value.path()) as picture:
        assert round(picture.info["dpi"][0]) == 300
        assert len(picture.getcolors(1 << 24)) > 2
