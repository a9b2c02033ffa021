"""The lecture view, on a projector of 1280 by 720."""

import pytest
from browsing import PROJECTOR, WITHOUT_PYTHON, expect

from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.parsing import Cell, CellRun, Figure, Paragraph, Prediction, Section
from neuralkit.site.slides import slides_of

# Goes on until the end, and tells of each screen how large its words are and whether any is cut.
PAGE_THROUGH = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const screens = {};
  while (!(location.hash in screens)) {
    const screen = document.querySelector(".shown .screen");
    while (screen.querySelector(":not(.secret *)[data-scenes] > img")) await frame();
    for (const _ of [1, 2, 3]) await frame();
    const parts = [...screen.querySelectorAll("pre, math, canvas, img, p, input, iframe")];
    screens[location.hash] = {
      zoom: screen.currentCSSZoom,
      cut: parts.some((part) => {
        const { left, right, bottom } = part.getBoundingClientRect();
        const scrolls = part.matches("pre") && part.scrollWidth > part.clientWidth + 1;
        return left < 0 || right > innerWidth || bottom > innerHeight || scrolls;
      }),
    };
    const before = location.hash;
    document.querySelector("#next").click();
    if (location.hash !== before) await new Promise((done) => (onhashchange = done));
  }
  return screens;
}"""


def test_formulas_join_the_question_that_they_lead_to_and_prose_becomes_notes():
    first, second = Paragraph("    y = w x"), Paragraph("$$z = 2 y$$")
    figure, question = Figure("f", "Drag it.", Cell()), Prediction("What is z?", "z", None)
    blocks = [Paragraph("Before."), first, figure, Paragraph("After."), second, question]
    slides = list(slides_of(Section("k", "Heading", blocks, Cell()), is_silent=False))
    assert [(each.formulas, each.subject, each.notes) for each in slides] == [
        ([first], None, ["Before."]),
        ([], figure, ["After."]),
        ([second], question, []),
    ]
    only_words = Section("k", "Heading", [CellRun(shown=False), Paragraph("Words.")], Cell())
    assert [each.notes for each in slides_of(only_words, is_silent=True)] == [["Words."]]


@pytest.mark.parametrize("lesson", load_course().core, ids=lambda lesson: lesson.number)
def test_every_screen_of_the_core_is_whole_and_large(address, new_page, lesson):
    page = new_page(**PROJECTOR, reduced_motion="reduce", service_workers="block")
    page.add_init_script(WITHOUT_PYTHON)  # the defaults need no Python
    page.goto(f"{address}en/slides-{lesson.number}.html")
    screens = page.evaluate(PAGE_THROUGH)
    assert len(screens) >= page.locator(".slide").count() > len(lesson.step_keys())
    # At a zoom of 1, prose is 19 pixels high and code is 13.
    assert {at: each for at, each in screens.items() if each["cut"] or each["zoom"] < 1} == {}


def test_a_key_reveals_the_answer_in_both_windows_and_the_handout_has_none(visit):
    page = visit("en/slides-4.html", **PROJECTOR)
    slides = page.locator(".slide")
    number = slides.evaluate_all("all => all.findIndex(one => one.querySelector('.why s'))") + 1
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    expect(speaker.locator("#place")).to_contain_text("1 /")
    for _press in range(number * 2):
        if not page.url.endswith(f"#{number}"):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(30)
    expect(speaker.locator(".shown .notes")).to_be_visible()
    expect(page.locator(".shown .notes")).to_be_hidden()
    expect(page.locator(".shown .stated")).to_be_hidden()
    speaker.keyboard.press("Space")
    expect(page.locator(".shown .stated")).to_be_visible()
    expect(page.locator(".shown .why s").first).to_be_visible()

    page.emulate_media(media="print")
    assert page.locator(".predict:visible").count() == page.locator(".predict").count() > 1
    assert page.locator(".stated:visible").count() == 0
    headings = page.locator(".slide h2:visible").all_inner_texts()
    assert len(headings) == len(set(headings)) > 3
