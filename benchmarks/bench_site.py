"""The website

Every page opens with an empty cache, in headless Chromium on loopback. A lab is timed until its
Python is ready, and then runs at its top speed.
"""

import gzip
import shutil
import tempfile
import threading
from functools import partial
from pathlib import Path

from harness import Case, SelfTimed, command
from playwright.sync_api import sync_playwright

from neuralkit.labs import LABS, open_lab
from neuralkit.site.reuse import parts_folder
from neuralkit.site.serving import Server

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


def cases():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder = Path(scratch)
        yield Case("`neuralkit site`, the first build", partial(first_build, folder))
        yield Case("`neuralkit site`, a later build", partial(command, "site", folder))
        command("site", folder)  # in case only later cases were asked for
        server = Server(folder)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        site = driver.chromium.launch(executable_path=program), folder, server.address
        yield Case("First text of the slowest lesson", partial(slowest_text, *site))
        for name in LABS:
            yield Case(f"The {name} lab", partial(play, *site, name), quality=str)
