"""The drill on the page of an exercise done by hand."""

import numpy as np
from browsing import PHONE, expect, fits

from neuralkit.course.exercises.drill import Drill
from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.exercises.task import decode

NOTES = "async () => (await import('../static/site/history.js')).notes('drill')"


def test_another_one_is_kept_marked_by_entry_solved_and_noted(visit_warm):
    page = visit_warm("en/exercise-hopfield_by_hand.html", **PHONE)
    page.get_by_role("button", name="Another one").click()
    command = page.locator("#drill-command")
    expect(command).to_contain_text("--seed")
    expect(page.locator("#check")).to_be_hidden()
    first = command.inner_text()
    drill = Drill(bundled_master("hopfield_by_hand"), int(first.split()[-1]))
    weights, _activations, _energy = (decode(check.expected) for check in drill.task.checks)
    probe = 2 * np.array(drill.task.numbers["PROBE"]) - 1
    weights[0, 1] += 100  # one slip, and then a right method
    answers = [*weights.flat, *(weights @ probe), -probe @ weights @ probe / 2]
    page.get_by_label("weights[0][0]").focus()
    for number in answers:
        page.keyboard.insert_text(f"{number:g}")
        page.keyboard.press("Enter")

    page.get_by_label("energy", exact=True).fill("two")
    page.get_by_role("button", name="Mark it").click()
    expect(page.locator("#drill-score")).to_have_text("'two' is not a number.")
    page.get_by_label("energy", exact=True).fill(f"{answers[-1]:.1f}".replace(".", ","))
    page.goto(page.url.replace("/en/", "/pt/"))
    page.get_by_role("button", name="Corrigir").click()
    expect(page.locator("#drill-score")).to_have_text("Nota: 98%")  # (24/25 + 1 + 1) / 3
    counts = [page.locator(f".entries .{it}").count() for it in ("right", "carried", "wrong")]
    assert counts == [28, 2, 1] and fits(page)
    expect(page.locator("#drill-solution")).to_contain_text("w_01 = ")

    page.get_by_role("button", name="Mais um").click()
    expect(page.get_by_label("energy", exact=True)).to_have_value("")
    expect(page.locator("#drill-solution")).to_be_hidden()
    assert command.inner_text() != first
    assert [(it["name"], it["score"]) for it in page.evaluate(NOTES)] == [
        (drill.master.name, 0.9867)
    ]
    page.locator("#drill-close").click()
    expect(page.locator("#check")).to_be_visible()
