"""The manual's examples run, its links lead somewhere, and the options that it names exist."""

import re
from pathlib import Path

import pytest

from neuralkit.cli import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("*/README.md")])
PAGES = [page for page in dict.fromkeys(PAGES) if not page.parent.name.startswith(".")]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=name
)
def test_examples_run(page, tmp_path, monkeypatch):
    from matplotlib import pyplot

    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(example, name(page), "exec"), namespace)
    pyplot.close("all")


def links(page):
    """Return the file and the anchor of each link within the project."""
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/**/*.md")) <= listed


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_options_exist(page):
    options = {"--help", "--no-compile"}  # the second is pip's
    if page.name == "CHANGELOG.md":
        options.add("--write-groups")  # it has gone, and so has an upgrade step
    for command in app.commands.values():
        for parameter in command.params:
            options |= {*parameter.opts, *parameter.secondary_opts}
    assert set(re.findall(r"(?<=[ `])--[a-z][a-z-]*", page.read_text("utf-8"))) <= options
