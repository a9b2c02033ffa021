import gc
import os
import shutil
import sys
from pathlib import Path

# Test problems are small: extra BLAS threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "Agg")

import pytest
from hypothesis import settings

# Or every worker, and every command that a test starts, compiles its libraries again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000)  # the usual 700 has it search the libraries for garbage again and again

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("web")
    # An idle worker takes tests from the end. It would have to run these ones' lessons again.
    items.sort(key=lambda item: "taken" not in item.fixturenames)


def pytest_collection_finish():
    gc.freeze()  # what has been imported stays


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_real_history(tmp_path_factory):
    os.environ["NEURALKIT_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def outside_data():
    """The folder of other people's data files, which are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data files are absent")
    return folder


@pytest.fixture(scope="session")
def chromium():
    """Chromium's program. Its headless shell has the same engine, and no windows to keep up."""
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("no Chromium")


@pytest.fixture(scope="module")  # while it runs, Playwright keeps an event loop to itself
def browser(chromium):
    """Headless Chromium."""
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Opens pages, with options such as `color_scheme`. An error in any console fails the test."""
    pages, errors = [], []

    def new_page(**options):
        pages.append(page := browser.new_page(**{"service_workers": "block"} | options))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        return page

    yield new_page
    for page in pages:
        page.close()
    assert errors == []
