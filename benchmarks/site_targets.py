"""The website's load times, sizes and frame rates: python benchmarks/site_targets.py [DIR]

DIR is a built site; without it, one is built. Every page opens with an empty cache, in headless
Chromium on loopback. Run it on an idle machine.
"""

import gzip
import shutil
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

from harness import command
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


def reading(browser, folder, address):
    times = {}
    for path in [folder / "index.html", *folder.glob("en/lesson-*.html")]:
        page = browser.new_page()
        page.goto(address + path.relative_to(folder).as_posix())
        times[path.name] = page.wait_for_function(PAINTED).json_value()
        page.close()
    middle, slowest = statistics.median(times.values()), max(times, key=times.get)
    print(f"First text: median {middle:.0f} ms, slowest {times[slowest]:.0f} ms ({slowest})\n")


def playing(browser, folder, address):
    print(
        "| Lab, at its top speed | Ready | Fetched, gzipped | Frames a second |\n|---|---|---|---|"
    )
    for name in LABS:
        speed = next(x for x in open_lab(name).settings() if x.name == "speed").rungs[-1]
        page, asked = browser.new_page(viewport={"width": 1366, "height": 768}), set()
        page.on("request", lambda request, asked=asked: asked.add(request.url))
        page.goto(f"{address}en/lab-{name}.html#speed={speed}")
        page.wait_for_selector("#surface[data-ready]", timeout=120_000)
        ready = page.evaluate("performance.now()") / 1000
        rate = page.evaluate(FRAME_RATE, SECONDS)
        page.close()
        files = [folder / url.removeprefix(address).partition("#")[0] for url in asked]
        size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())
        print(f"| {name} | {ready:.1f} s | {size / 1e6:.1f} MB | {rate:.0f} |", flush=True)


def measure(folder):
    if not (folder / "index.html").exists():
        shutil.rmtree(parts_folder(), ignore_errors=True)
        for build in ("First build", "Second build"):
            start = time.perf_counter()
            command("site", folder)
            print(f"{build}: {time.perf_counter() - start:.0f} s\n")
    server = Server(folder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as driver:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = driver.chromium.launch(executable_path=program)
        reading(browser, folder, server.address)
        playing(browser, folder, server.address)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
