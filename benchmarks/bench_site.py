"""The website

Pages open in headless Chromium on loopback, with an empty cache unless it is a second visit. A lab
is timed until its Python is ready, and then runs at its top speed. At 10 Mbit/s, the server shares
that rate between all requests, and answers each after 40 ms. A lesson's steps run in order, with
their figures and worked answers, once Python has started.
"""

import gzip
import shutil
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from harness import Case, SelfTimed, command
from playwright.sync_api import sync_playwright

from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.parsing import read_sections, things_to_try
from neuralkit.labs import LABS, open_lab
from neuralkit.site.reuse import parts_folder
from neuralkit.site.serving import Handler, Server

SECONDS = 4
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
# Counts the frames in which a new view from Python is painted. A lab at rest is restarted.
FRAME_RATE = """async (seconds) => {
    const { Painter } = await import("../static/painter.js");
    const paint = Painter.prototype.paint;
    const restart = () => document.querySelector("[name=restart]").click();
    let frames = 0;
    Painter.prototype.paint = function (scene) {
        frames += 1;
        if (scene?.status.endsWith("at rest")) restart();
        paint.call(this, scene);
    };
    restart();
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return frames / seconds;
}"""

WAIT = {"timeout": 300_000}
# Notes when the picture first differs from the one that the page opened with.
MOVED = """addEventListener("DOMContentLoaded", () => {
    const picture = () => document.querySelector("#stage canvas").toDataURL();
    const first = picture();
    new MutationObserver((_changes, observer) => {
        if (picture() === first) return;
        window.moved = performance.now();
        observer.disconnect();
    }).observe(document.querySelector("#surface"), { attributeFilter: ["data-frame"] });
})"""
MARKING = """(form) => {
    const [began, box] = [performance.now(), form.querySelector("input")];
    if (box) box.value = "1";
    form.querySelector("button").click();
    return form.querySelector(".verdict b") && performance.now() - began;
}"""
RUNNING = """async (codes) => {
    const { call } = await import("../static/site/python.js");
    const began = performance.now();
    const { problem } = await call("run_cell", { codes });
    if (problem) throw new Error(problem);
    return (performance.now() - began) / 1000;
}"""


class Line(Handler):
    """Counts the bytes of the files that it sends and, while it is slow, keeps to 10 Mbit/s."""

    sent, is_slow, turn = 0, False, threading.Lock()

    def copyfile(self, source, destination):
        time.sleep(0.04 * self.is_slow)
        while packet := source.read(12_500 if self.is_slow else -1):
            with self.turn:
                Line.sent += len(packet)
                time.sleep(8 * len(packet) / 10e6 * self.is_slow)
            destination.write(packet)


def first_build(folder):
    shutil.rmtree(parts_folder(), ignore_errors=True)
    command("site", folder)


def slowest_text(browser, folder, address):
    times = []
    for path in [folder / "index.html", *folder.glob("en/lesson-*.html")]:
        page = browser.new_page()
        page.goto(address + path.relative_to(folder).as_posix())
        times.append(page.wait_for_function(PAINTED).json_value() / 1000)
        page.close()
    return SelfTimed(max(times), None)


def play(browser, folder, address, name):
    speed = next(x for x in open_lab(name).settings() if x.name == "speed").stops[-1]
    page, asked = browser.new_page(viewport={"width": 1366, "height": 768}), set()
    page.on("request", lambda request: asked.add(request.url))
    page.goto(f"{address}en/lab-{name}.html#speed={speed}")
    page.wait_for_selector("#surface[data-ready]", timeout=120_000)
    ready = page.evaluate("performance.now()") / 1000
    rate = page.evaluate(FRAME_RATE, SECONDS)
    page.close()
    files = [folder / url.removeprefix(address).partition("#")[0] for url in asked]
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())
    return SelfTimed(ready, f"{size / 1e6:.1f} MB compressed, {rate:.0f} frames a second")


def second_visit(browser, _folder, address):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}en/lab-som.html#paused=1")
        page.get_by_text("Ready to use offline.").wait_for(**WAIT)
        page.close()
        page, Line.sent = context.new_page(), 0
        page.goto(f"{address}en/lab-som.html")
        ready = "document.querySelector('#surface[data-ready]') && performance.now()"
        seconds = page.wait_for_function(f"() => {ready}", **WAIT).json_value() / 1000
    return SelfTimed(seconds, f"{Line.sent / 1000:.0f} kB downloaded")


def first_movement(browser, _folder, address):
    times, Line.is_slow = {}, True
    for name in LABS:
        page = browser.new_page()
        page.add_init_script(MOVED)
        page.goto(f"{address}en/lab-{name}.html")
        times[name] = page.wait_for_function("() => window.moved", **WAIT).json_value() / 1000
        page.close()
    Line.is_slow = False
    return SelfTimed(max(times.values()), max(times, key=times.get))


def first_prediction(browser, _folder, address):
    page = browser.new_page()
    page.route("**/worker.js", lambda route: route.abort())
    page.goto(f"{address}en/lesson-1.html")
    seconds = page.locator(".predict").first.evaluate(MARKING) / 1000
    page.close()
    return SelfTimed(seconds, "with Python barred")


def step_times(browser, address):
    """Yield each step's seconds, and its name."""
    page = browser.new_page()
    page.goto(f"{address}en/glossary.html")
    page.evaluate(RUNNING, [[1, ""]])
    for lesson in load_course().lessons:
        sections, codes = read_sections(lesson, "en"), []
        for number, section in enumerate(sections, start=1):
            for cell in section.cells:
                codes.append([number, cell.code])
                yield page.evaluate(RUNNING, codes), f"lesson {lesson.number}, step {number}"
        for thing in things_to_try(sections):
            seconds = page.evaluate(RUNNING, [*codes, [number, thing.cell.code]])
            yield seconds, f"lesson {lesson.number}, answer {thing.number}"
    page.close()


def slowest_step(browser, _folder, address):
    times = list(step_times(browser, address))
    (seconds, name), slow = max(times), sum(seconds > 2 for seconds, _name in times)
    return SelfTimed(seconds, f"{name}; {slow} of {len(times)} cells take over 2 s")


def cases():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder = Path(scratch)
        yield Case("`neuralkit site`, the first build", partial(first_build, folder))
        yield Case("`neuralkit site`, a later build", partial(command, "site", folder))
        command("site", folder)  # in case only later cases were asked for
        server = Server(folder)
        server.RequestHandlerClass = partial(Line, directory=scratch)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        site = driver.chromium.launch(executable_path=program), folder, server.address
        yield Case("First text of the slowest lesson", partial(slowest_text, *site))
        for name, work in {
            "Marking a lesson's first prediction": first_prediction,
            "The slowest cell of any lesson": slowest_step,
            "The slowest lab to move, on a first visit at 10 Mbit/s": first_movement,
            "The som lab, on a second visit": second_visit,
        }.items():
            yield Case(name, partial(work, *site), quality=str)
        for name in LABS:
            yield Case(f"The {name} lab", partial(play, *site, name), quality=str)
