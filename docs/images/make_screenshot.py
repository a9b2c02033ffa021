"""Take the README's picture of a built site: python docs/images/make_screenshot.py DIR"""

import io
import shutil
import sys
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from neuralkit.site.serving import Server

EPOCHS = 90

server = Server(Path(sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 790})
    page.goto(f"{server.address}en/lab-mlp.html#data=spirals&noise=0.03&layers=3&units=6&paused=1")
    page.wait_for_selector("#surface[data-ready]", timeout=60_000)
    page.locator("[name=step]").evaluate(f"step => Array({EPOCHS}).fill().map(() => step.click())")
    expect(page.locator("#stage header")).to_contain_text(f"epoch {EPOCHS}", timeout=60_000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

picture = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
picture.save(Path(__file__).with_name("site.png"), optimize=True)
