"""The one door through which a page calls Python. Requests and replies are JSON."""

import io
import json
import pkgutil
import sys
from collections.abc import Callable, Generator

from neuralkit.language import speaking

# Each is imported when it is first called, so that a page waits only for what it uses.
CALLS = {
    "run_cell": "site.browser.editing:run_cell",
    "mark_edited": "site.browser.editing:mark_edited",
    "move_figure": "site.browser.editing:move_figure",
    "lab_frame": "site.browser.playing:lab_frame",
    "check_exercise": "site.browser.practising:check_exercise",
    "run_exercise": "site.browser.practising:run_exercise",
    "set_drill": "site.browser.practising:set_drill",
    "mark_drill": "site.browser.practising:mark_drill",
    "pack_work": "site.browser.practising:pack_work",
    "unpack_work": "site.browser.practising:unpack_work",
}


def start() -> None:
    """Make the worker fit for the course's code."""
    sys.stdin = io.StringIO()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]


def answer(request: str, report: Callable[[str], None]) -> str:
    """Return the reply to a call. What a generator yields on the way is reported at once."""
    asked = json.loads(request)
    function = pkgutil.resolve_name(f"neuralkit.{CALLS[asked['name']]}")
    with speaking(asked["language"]):
        try:
            value = function(**asked["arguments"])
            while isinstance(value, Generator):
                report(json.dumps(next(value)))
        except StopIteration as end:
            value = end.value
        except ValueError as error:
            return json.dumps({"refusal": str(error)})
    return json.dumps({"value": value})
