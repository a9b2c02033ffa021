"""The command: an instructor's own course, a missing tool, and the folder that is written."""

import os
import socket
import subprocess
import sys
import urllib.request
import zipfile
from itertools import count
from pathlib import Path

import matplotlib
import pytest
from browsing import expect, type_code

from neuralkit.course.exercises.master import Master
from neuralkit.course.lessons import load_course, prose
from neuralkit.course.own_course import start_course
from neuralkit.course.wheel import WHEEL, write_wheel
from neuralkit.site import reuse, vendor
from neuralkit.site.pages import Site

NEURALKIT = [sys.executable, "-m", "neuralkit"]


def run(*words, **options):
    return subprocess.run([*NEURALKIT, *map(str, words)], capture_output=True, text=True, **options)


@pytest.fixture
def course(tmp_path):
    start_course(folder := tmp_path / "course", "en")
    settings = 'title = "<i>Mine</i>"\nlanguage = "pt"\nlessons = ["18_squares"]'
    (folder / "course.toml").write_text(settings, "utf-8")
    (folder / "exam.py").write_text("secret", "utf-8")
    return folder


def test_an_own_course_is_checked_and_downloaded(built, course, serve, new_page, tmp_path):
    assert run("site", tmp_path / "site", "--course", course).returncode == 0
    packed = str([zipfile.ZipFile(path).namelist() for path in tmp_path.glob("site/*.zip")])
    assert "18_squares.py" in packed and "/exam.py" not in packed
    page = new_page()
    page.goto(serve(tmp_path / "site"))
    assert page.inner_text("h1") == "<i>Mine</i>"
    page.click(".cards a")
    page.click(".exercises a")
    master = Master.read(course / "exercises" / "18_1_sum_of_squares.py")
    type_code(page, page.locator(".work"), master.solution())
    page.click("#check")
    expect(page.locator("#verdict")).to_have_class("passed")

    with page.expect_download(timeout=60_000) as download:
        page.click("#download")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    course.rename(tmp_path / "gone")
    assert run("check", "--dir", tmp_path / "my-work").returncode == 0

    (tmp_path / "site" / "pt" / "glossary.html").write_text("mine")
    refused = run("site", tmp_path / "site").stderr
    assert "has been edited" in refused
    assert "Running" not in refused


@pytest.mark.web
def test_without_npm_an_installed_wheel_still_builds_and_serves_the_book(course, tmp_path):
    zipfile.ZipFile(write_wheel(tmp_path)).extractall(installed := tmp_path / "installed")
    (out := tmp_path / "site").mkdir()
    (out / "CNAME").write_text("mine")
    bare = {"PATH": "", "XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    bare["MPLCONFIGDIR"] = matplotlib.get_cachedir()
    words = ["site", out, "--course", course, "--lang", "en", "--serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    server = subprocess.Popen([*NEURALKIT, *words], cwd=installed, env=os.environ | bare, **pipes)
    try:
        address = next(line for line in server.stdout if "http" in line).split()[1]
        assert address.startswith("http://127.0.0.1:")
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        assert b"Five squares" in fetch(f"{address}en/lesson-18.html").read()
    finally:
        server.terminate()
    assert "npm is not installed" in server.communicate()[1]
    assert (out / "CNAME").read_text() == "mine"
    assert (out / WHEEL).exists()
    assert (out / "manual" / "images" / "figure.png").exists()


@pytest.fixture
def build_part(tmp_path, monkeypatch):
    """Builds a new site with one part, and returns what the run that made the part wrote."""
    monkeypatch.setattr(reuse, "parts_folder", lambda: tmp_path / "parts")
    runs, sites = count(1), count()

    def work(site):
        seen = " with a table" if Path("table.csv").exists() else ""
        return site.write("en/figure.svg", f"run {next(runs)}{seen}")

    def build(release="old"):
        site = Site(tmp_path / f"site-{next(sites)}", load_course(), has_python=False)
        site.write(WHEEL, release)
        return (site.folder / reuse.reused(site, "part", work)).read_text()

    return build


def test_a_part_is_made_again_by_another_release_or_library(build_part, tmp_path, monkeypatch):
    assert [build_part(), build_part(), build_part("new")] == ["run 1", "run 1", "run 2"]
    (library := tmp_path / "colours-2.dist-info").mkdir()
    (library / "METADATA").write_text("Name: colours\nVersion: 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert build_part("new") == "run 3"


@pytest.mark.parametrize("damage", [b"run 7", b"run \xff", b""])
def test_a_damaged_part_is_made_again(build_part, tmp_path, damage):
    build_part()
    [kept] = (tmp_path / "parts").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"run 1", damage))
    assert build_part() == "run 2"


def test_a_part_does_not_see_the_folder_that_it_was_built_in(build_part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").touch()
    assert build_part() == "run 1"


def test_downloads_are_fetched_again_only_when_damaged(tmp_path, monkeypatch):
    fetches = count(1)

    def fetch(scratch, ready):
        (ready / "editor.js").write_text(f"fetch {next(fetches)}")

    monkeypatch.setattr(vendor, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(vendor, "_from_npm", fetch)
    monkeypatch.setattr(vendor, "_from_pip", lambda scratch, ready: None)
    assert vendor.fetched() == vendor.fetched() == {"editor.js": b"fetch 1"}
    [kept] = tmp_path.iterdir()
    content = bytearray(kept.read_bytes())
    content[content.index(b"editor.js") + 12] ^= 1  # within the file's packed bytes
    kept.write_bytes(content)
    assert vendor.fetched() == {"editor.js": b"fetch 2"}


def test_a_tool_that_fails_is_quoted(tmp_path):
    with pytest.raises(OSError, match=r"(?s)npm failed.*no route"):
        vendor._run("npm", [sys.executable, "-c", "exit('no route')"], tmp_path)


def test_somebody_elses_page_and_a_busy_port_are_refused_at_once(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "is in the way" in run("site", tmp_path).stderr
    assert (tmp_path / "index.html").read_text() == "mine"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run("site", tmp_path / "new", "--port", taken.getsockname()[1])
    assert (refused.returncode, "--port" in refused.stderr) == (2, True)


def test_prose_and_formulas_keep_text_as_text():
    assert prose.paragraph("**a** <script>") == "<p><strong>a</strong> &lt;script&gt;</p>\n"
    typeset = prose.formula(r"\frac{\sigma}{2} < \text{<script>}")
    assert "<mfrac>" in typeset
    assert "<script>" not in typeset


def test_what_every_page_imports_comes_compiled(built):
    for archive, module in {
        "vendor/python_stdlib": "typing",
        "vendor/numpy": "numpy/random/__init__",
        "neuralkit": "neuralkit/labs/som",
    }.items():
        assert f"{module}.pyc" in zipfile.ZipFile(built / f"{archive}.zip").namelist()
