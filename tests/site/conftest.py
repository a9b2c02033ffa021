import os
import shutil
import subprocess
import sys
import threading

import pytest
from filelock import FileLock

from neuralkit.site.serving import Server

# Runs in every window. One that another has opened borrows that one's worker, when it is idle.
LENDING = """{
  let worker, idle, finish;
  const occupy = () => (idle = new Promise((resolve) => (finish = resolve)));
  const isLast = (data) => "reply" in data || "crash" in data || !Object.keys(data).length;
  window.lend = (...settings) => {
    if (!worker) {
      worker = new Worker(...settings);
      worker.onmessage = ({ data }) => isLast(data) && finish();
      occupy();
    }
    const loan = {
      postMessage: (request) => (occupy(), worker.postMessage(request)),
      terminate: () => (worker = worker.terminate()),
    };
    idle.then(() => {
      worker.onmessage = (event) => (isLast(event.data) && finish(), loan.onmessage?.(event));
      loan.onmessage({ data: {} });
    });
    return loan;
  };
  if (opener) window.Worker = function (...settings) { return opener.lend(...settings) };
}"""


@pytest.fixture(scope="session")
def built(tmp_path_factory, chromium):
    """The whole site, built once for all processes. NEURALKIT_SITE names a ready one."""
    if not shutil.which("npm"):
        pytest.skip("the site's tests need npm")
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    folder = (shared / "host" / "course").joinpath(os.environ.get("NEURALKIT_SITE", ""))
    with FileLock(shared / "site.lock"):
        if not (folder / "index.html").exists():
            command = [sys.executable, "-m", "neuralkit", "site", folder, "--lang", "en"]
            subprocess.run(command, check=True)
    assert (folder / "vendor").is_dir(), "Pyodide could not be fetched"
    return folder


@pytest.fixture(scope="session")
def serve():
    """Serves a site under a sub-path, as a static host may, and returns its address."""
    servers = []

    def serve(folder):
        servers.append(server := Server(folder.parent))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"{server.address}{folder.name}/"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def address(built, serve):
    return serve(built)


@pytest.fixture
def visit(address, new_page):
    """Opens a page of the site. A request to anywhere else fails the test."""
    asked = []

    def visit(path, **options):
        page = new_page(**options)
        page.set_default_timeout(60_000)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address + path)
        page.asked = asked
        return page

    yield visit
    assert [url for url in asked if not url.startswith((address, "data:", "blob:"))] == []


@pytest.fixture(scope="module")
def lenders(browser):
    """Windows that keep a Python running, each in a browser of its own."""
    yield (lenders := {})
    for lender in lenders.values():
        lender.context.close()


@pytest.fixture
def visit_warm(address, browser, lenders):
    """As `visit`, but the module's tests share their Pythons, whose start is most of a page's cost.

    Each visit of a test still has a browser to itself, with nothing stored.
    """
    pages, errors, asked = [], [], []
    listeners = {
        "weberror": lambda raised: errors.append(str(raised.error)),
        "console": lambda message: message.type == "error" and errors.append(message.text),
        "request": lambda request: asked.append(request.url),
    }

    def visit(path, **options):
        key = str(options), sum(page.options == options for page in pages)
        if key not in lenders:
            context = browser.new_context(service_workers="block", **options)
            context.set_default_timeout(60_000)
            context.add_init_script(LENDING)
            lenders[key] = context.new_page()
            lenders[key].goto(f"{address}vendor/licences.txt")
        with lenders[key].expect_popup() as opened:
            lenders[key].evaluate("() => { localStorage.clear(); open(location.href) }")
        pages.append(page := opened.value)
        page.options = options
        for event, listener in listeners.items():
            page.context.on(event, listener)
        page.goto(address + path)
        return page

    yield visit
    for page in pages:
        page.close()
        for event, listener in listeners.items():
            page.context.remove_listener(event, listener)
    assert errors == []
    assert [url for url in asked if not url.startswith((address, "data:", "blob:"))] == []
