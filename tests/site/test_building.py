"""The command: an instructor's own course, a missing tool, and the folder that is written."""

import os
import socket
import subprocess
import sys
import urllib.request
import zipfile

import matplotlib
import pytest
from browsing import expect, type_code

from neuralkit.course.exercises.master import Master
from neuralkit.course.lessons import load_course
from neuralkit.course.own_course import start_course
from neuralkit.course.wheel import WHEEL, write_wheel
from neuralkit.site import prose, reuse, vendor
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
    assert "exam.py" not in str(zipfile.ZipFile(tmp_path / "site" / "neuralkit.zip").namelist())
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


def test_a_part_is_made_again_only_by_other_code_or_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(reuse, "parts_folder", lambda: tmp_path / "parts")
    runs = []

    def work(site):
        runs.append(site)
        return site.write("en/figure.svg", f"run {len(runs)}")

    def build(name, release):
        site = Site(tmp_path / name, load_course(), has_python=False)
        site.write(WHEEL, release)
        return (site.folder / reuse.reused(site, "part", work)).read_text()

    assert [build("a", "old"), build("b", "old"), build("c", "new")] == ["run 1", "run 1", "run 2"]
    [kept] = (tmp_path / "parts").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert build("d", "new") == "run 3"


def test_a_tool_that_fails_is_quoted(tmp_path):
    with pytest.raises(vendor.FetchError, match=r"(?s)npm failed.*no route"):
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
