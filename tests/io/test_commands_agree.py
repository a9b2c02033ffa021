"""`map`, `trophic` and `route` see the same rows and numbers in the same file."""

import json
from functools import cache

import pytest
from click.testing import CliRunner

from neuralkit.cli import app

ROWS = [["AB"[k // 6], 1 + k * k % 7 + k / 8, 9 - k * 5 % 8] for k in range(12)]
TOTAL = [sum(row[1] for row in ROWS), sum(row[2] for row in ROWS)]
COMMANDS = {
    "map": ["--columns", "algae,fish"],
    "trophic": ["--species", "species", "--foods", "algae,fish", "--min-stomachs", "1"],
    "route": ["--columns", "algae,fish"],
}


def as_text(rows, sep=",", mark="."):
    lines = [["species", "algae", "fish"], *rows]
    return "".join(sep.join(str(cell).replace(".", mark) for cell in row) + "\n" for row in lines)


def run(command, path, text, *options):
    path.write_text(text, encoding="utf-8")
    arguments = [command, str(path), *COMMANDS[command], "--json", *options]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    told = ("notes", "excluded")  # these say what was skipped
    return {key: value for key, value in json.loads(printed).items() if key not in told}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("table") / "t.csv"


@cache
def clean(command, path):
    return run(command, path, as_text(ROWS))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "text",
    [
        as_text([*ROWS, ["", *TOTAL]]),
        as_text([*ROWS, ["Total", *TOTAL], ["Source: the museum"]], ";", ","),
    ],
    ids=["nameless total", "semicolons and footers"],
)
def test_each_command_gives_what_it_gives_for_the_clean_file(path, command, text):
    assert run(command, path, text) == clean(command, path)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_options_reach_the_reader(path, command):
    options = "--sep", ":", "--header", "1", "--decimal", "point", "--totals", "keep"
    assert run(command, path, as_text(ROWS, ":"), *options) == clean(command, path)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_stops_at_the_same_doubt(tmp_path, command):
    with pytest.raises(ValueError, match=r"row 3, column 'algae': '2.125' may be .* --decimal"):
        run(command, tmp_path / "t.csv", as_text([["A", 1, 2], ["A", 2.125, 3]], ";"))
