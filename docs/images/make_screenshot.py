"""Take the README's picture of a built site: python docs/images/make_screenshot.py DIR"""

import io
import shutil
import sys
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from neuralkit.site.serving import Server

server = Server(Path(sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 800}, service_workers="block")
    page.goto(f"{server.address}en/lesson-10.html")
    figure = page.locator("[data-name=figure-pulling]")
    figure.evaluate("figure => figure.scrollIntoView({block: 'end'})")
    for key, learners in ("ArrowRight", 9), ("ArrowLeft", 4):  # it moves once Python has started
        figure.get_by_role("slider", name="radius").press(key)
        expect(figure).to_contain_text(f"Units that learn: {learners}.", timeout=120_000)
    page.evaluate("document.activeElement.blur(); scrollBy(0, 24)")
    page.wait_for_timeout(2000)  # for the scrolling and the status line to end
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

picture = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
picture.save(Path(__file__).with_name("site.png"), optimize=True)
