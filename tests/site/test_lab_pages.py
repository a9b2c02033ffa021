"""The labs, in Chromium."""

import json
import re

import pytest
from browsing import PHONE, call, expect, fits

from neuralkit.labs import LABS, missions_of, open_lab

STEPS = 30


def opened(visit, path, **options):
    page = visit(path, **options)
    page.wait_for_selector("#surface[data-ready]")
    return page


def picture(page, name):
    frame = call(page, "lab_frame", name=name, inputs=[["look"]], elapsed=0, code=True)
    return json.loads(frame["view"])["scene"], frame["code"]


def picture_at(page, name, step):
    """A status may count whole epochs, so it cannot say when a link's last step is reached."""
    for _ in range(600):
        if (found := picture(page, name))[0]["step"] == step:
            return found
        page.wait_for_timeout(50)
    pytest.fail(f"The lab never came to step {step}.")


@pytest.mark.parametrize("name", LABS)
def test_a_lab_gives_the_numbers_of_cpython_plays_and_shares_its_picture(visit_warm, name):
    lab = open_lab(name, "seed=3&paused=1")
    page = opened(visit_warm, f"en/lab-{name}.html#seed=3&paused=1", **PHONE)
    page.click("#program summary")
    for _step in range(STEPS):
        lab.act("step")
    page.locator("[name=step]").evaluate(f"step => Array({STEPS}).fill().map(() => step.click())")
    expect(page.locator("#stage header span")).to_have_text(lab.scene().status)
    expect(page.locator("#arithmetic")).to_have_text("\n".join(lab.arithmetic()))
    assert page.text_content("#arithmetic") == "\n".join(lab.arithmetic())
    assert page.text_content("#code") == lab.python()
    assert picture(page, name)[0] == json.loads(lab.view())["scene"]

    status = page.locator("#stage header span")
    page.tap("[name=restart]")
    page.locator(".touchable").first.tap()
    page.locator("input[name=speed]").press("End")
    page.tap("[name=play]")
    expect(status).not_to_contain_text("paused")
    assert fits(page)
    page.tap("[name=step]")
    expect(status).to_contain_text("paused")

    shared = picture(page, name)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.tap("#share")
    link = page.evaluate("navigator.clipboard.readText()")
    page.evaluate("location.hash = 'seed=9&paused=1'")
    expect(status).to_contain_text(re.compile(r"\b0, paused"))
    picture_at(page, name, 0)
    page.wait_for_url(lambda url: "seed=9" in url)  # the address bar follows a moment later
    page.goto(link)
    expect(status).to_have_text(shared[0]["status"])
    assert shared[0]["step"] > 0 and picture_at(page, name, shared[0]["step"]) == shared


def test_a_set_up_made_by_touch_and_by_keys_is_in_the_address(visit_warm, new_page):
    page = opened(visit_warm, "en/lab-perceptron.html#paused=1", **PHONE)
    wrong = page.locator(".scene-captions")
    count = int(wrong.inner_text().split()[2])
    page.locator(".touchable").first.tap(position={"x": 90, "y": 90})
    expect(wrong).to_contain_text(f"of {count + 1} ")
    page.focus("#surface")
    for key in ["ArrowLeft", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(wrong).to_contain_text(f"of {count + 2} ")
    page.locator("input[name=rate]").press("End")
    page.wait_for_url(lambda url: open_lab("perceptron", url.partition("#")[2]).now("rate") == 1)

    shared = page.url.partition("#")[2]
    assert f"of {count + 2} " in open_lab("perceptron", shared).scene().captions[0]
    assert page.get_attribute("a[hreflang=pt]", "href").endswith(shared)


def test_a_table_in_doubt_is_settled_with_a_button_in_the_pages_language(visit_warm):
    page = opened(visit_warm, "pt/lab-som.html#paused=1")
    rows = b"a;b\n1.250;2\n850;3\n3.240;1\n920;7\n"
    table = {"name": "peixes.csv", "mimeType": "text/csv", "buffer": rows}
    page.set_input_files("#file", table)
    notice = page.locator("#invitation")
    expect(notice).to_contain_text("linha 2")
    expect(notice).not_to_contain_text("--")
    page.click("#readings button:has-text('A vírgula')")
    expect(page.locator("#settings")).to_contain_text("peixes.csv")
    expect(page.locator("#readings button")).to_have_count(0)
    page.click("#share")
    expect(notice).to_contain_text("deixa a sua tabela de fora")


def test_faulty_addresses_and_tables_get_a_message_and_stay_text(visit, tmp_path):
    page = opened(visit, "pt/lab-kmeans.html#seed=<img src=x onerror=alert(1)>")
    notice = page.locator("#invitation")
    expect(notice).to_contain_text("<img src=x")

    rows = "".join(f"{n % 7},5;{n % 3}\n" for n in range(30))
    table = {"name": "<i>peixes.csv", "mimeType": "text/csv"}
    page.set_input_files("#file", table | {"buffer": f"ração;<u>peso\n{rows}".encode("cp1252")})
    expect(page.locator("#settings")).to_contain_text("<i>peixes.csv")
    expect(page.locator("#settings")).to_contain_text("ração")
    page.set_input_files("#file", table | {"name": "a.xlsx", "buffer": b"PK\3\4"})
    expect(notice).to_contain_text("CSV")
    assert page.locator("main i, main u, main img").count() == 0
    assert "peixes" not in page.url


def on_screen(page, selector):
    """Say whether an element's middle can be seen, with nothing lying over it."""
    script = """node => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    return page.locator(selector).first.evaluate(script)


def test_a_mission_on_a_phone_from_the_prediction_to_the_proof(visit_warm):
    page, mission = (
        opened(visit_warm, "en/lab-hopfield.html", **PHONE),
        missions_of("hopfield")["twenty"],
    )
    told, ticks = page.locator("#told"), page.locator("#missions .tick:visible")
    for action in open_lab("hopfield").all_actions():
        assert on_screen(page, f"[name={action.name}]")
    assert all(on_screen(page, f"[name={name}]") for name in ("rule", "share", "speed"))
    assert on_screen(page, ".touchable") and on_screen(page, "#invitation")

    page.tap(f"#missions >> text={mission.title}")
    expect(told).to_have_text(mission.question)
    expect(page.locator("[name=overload]")).to_be_hidden()
    page.tap(f"text={mission.choices[0]}")
    expect(told).to_have_text(mission.goal)
    for _three in range(6):
        page.tap("[name=overload]")
    expect(page.locator("#stage canvas").nth(1)).to_have_accessible_name(re.compile("of 21"))
    expect(page.locator("#invitation")).to_contain_text("× marks")
    assert on_screen(page, ".touchable") and on_screen(page, "#invitation") and not ticks.count()

    page.select_option("[name=rule]", "pseudoinverse")
    expect(told).to_contain_text(f"and the answer is “{mission.choices[1]}”")
    expect(told).to_contain_text(mission.explanation)
    assert on_screen(page, "#told") and fits(page)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.tap("#proof")
    proof = page.evaluate("navigator.clipboard.readText()")
    assert open_lab("hopfield", proof.partition("#")[2]).goals()["twenty"]

    page.tap("#next")
    expect(told).to_have_text(missions_of("hopfield")["negative"].question)
    page.goto(page.url.partition("#")[0].replace("/en/", "/pt/"))
    expect(page.locator("#missions a:has(.tick:visible)")).to_have_text("Guarde vinte imagens")


def test_a_tile_of_the_u_matrix_tells_of_its_unit(visit_warm):
    page = opened(visit_warm, "en/lab-som.html#patterns=fish&paused=1")
    expect(page.locator("#stage header span")).to_contain_text("paused")
    page.locator(".touchable").nth(1).click()
    expect(page.locator("#arithmetic")).to_contain_text("Unit ")


def test_a_recording_plays_under_a_busy_sign_until_the_reader_acts(visit, address):
    page = visit("en/glossary.html")
    never_ready = {"content_type": "text/javascript", "body": ""}
    page.route("**/worker.js", lambda route: route.fulfill(**never_ready))
    page.goto(f"{address}en/lab-hopfield.html")
    captions, status = page.locator(".scene-captions"), page.locator("#stage header span")
    expect(status).to_contain_text("a recording")
    expect(captions).not_to_have_text(captions.inner_text())
    expect(page.locator("#busy")).to_contain_text(re.compile(r"Starting Python.*\d s"))
    page.click("[name=damage]")
    expect(status).to_contain_text("turn 0")
