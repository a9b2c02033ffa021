import os
import shutil
import subprocess
import sys
import threading

import pytest
from filelock import FileLock

from neuralkit.site.serving import Server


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
