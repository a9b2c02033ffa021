"""What the commands share in showing their work."""

import json
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from neuralkit.text import printable

if TYPE_CHECKING:
    from neuralkit.core import Trace


def say(text: str) -> None:
    """Print, dropping the accents if the stream has none."""
    text = printable(text)
    try:
        text.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    print(text)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(result: object, notes: Iterable[str] = ()) -> None:
    """Print the result alone on standard output, and any notes on standard error."""
    for note in notes:
        warn(note)
    print(json.dumps(result))


def run_steps(steps: "Trace") -> None:
    """Run the steps, and show them if someone is watching."""
    if sys.stderr.isatty():
        from neuralkit.terminal import make_console, watch

        watch(steps, console=make_console(stderr=True), pace=0.25, reraise=True)
    else:
        steps.drain()


@contextmanager
def stages(shown: bool) -> Iterator[Callable[[str], None]]:
    """Yield a function that says which stage of a long job begins. "" only ends the last one."""
    with ExitStack() as current:

        def begin(label: str) -> None:
            current.close()
            if shown and label:
                from neuralkit.terminal import progress

                current.enter_context(progress(label))

        yield begin


def draw_to_files() -> None:
    """Choose the backend of matplotlib with which no window opens and waits."""
    os.environ["MPLBACKEND"] = "agg"
