"""Which cells run again when a reader runs one. This needs no browser."""

import json
import os

from neuralkit.site.browser import editing
from neuralkit.site.browser.calls import answer


def test_a_cell_that_has_just_run_is_not_run_again_for_the_next(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", dict(os.environ))  # a transcript sets the terminal's
    monkeypatch.chdir(tmp_path)
    editing._lesson.cache_clear()
    reports = []

    def printed(*codes):
        request = {"name": "run_cell", "arguments": {"codes": list(enumerate(codes, 1))}}
        reports.clear()
        reply = json.loads(answer(json.dumps(request | {"language": "en"}), reports.append))[
            "value"
        ]
        return reply["problem"] or reply["pieces"][0]["content"]

    first = "from pathlib import Path\nPath('ran').touch(exist_ok=False)\nxs = [1]\nprint(xs)"
    grow, show = "xs.append(2)\nprint(xs)", "print(xs)"
    assert printed(first) == "[1]"
    assert printed(first, grow) == printed(first, grow) == printed(first, grow, show) == "[1, 2]"
    assert "NameError" in printed(first, "xs.clear(); nope")
    assert "NameError" in printed(first, "xs.clear(); nope", show)
    assert printed(first, show) == "[1]"
    assert printed(first, "xs = [7]", grow, show) == "[7, 2]"
    told = [(each["step"], each["share"]) for each in map(json.loads, reports)]
    assert told == [(2, 0.25), (3, 0.5), (4, 0.75)]
