"""Each public class explains itself in numpydoc form, and its example runs."""

import doctest
import inspect
import re
from dataclasses import fields

import pytest

import neuralkit as nk

PUBLIC = [getattr(nk, name) for name in nk.__all__]
CLASSES = [kind for kind in PUBLIC if isinstance(kind, type)]
every_class = pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)


def section(kind, heading):
    parts = re.split(r"^(\w[\w ]*)\n-+\n", inspect.getdoc(kind), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True)).get(heading, "")


def listed(kind, heading):
    """Return the names under one heading of the class's docstring."""
    names = re.findall(r"^(\w[\w, ]*?) :", section(kind, heading), re.MULTILINE)
    return ", ".join(names).replace(",", "").split()


@every_class
def test_the_example_runs_and_shows_what_it_gives(kind):
    example = doctest.DocTestParser().get_doctest(kind.__doc__, {}, kind.__name__, None, 0)
    assert any(line.want for line in example.examples)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0


@every_class
def test_the_settings_and_learned_values_are_listed(kind):
    assert sorted(listed(kind, "Parameters")) == sorted(inspect.signature(kind).parameters)
    if issubclass(kind, nk.Model):
        own = {each.name for each in fields(kind) if not each.init}
        common = set() if kind is nk.Model else {each.name for each in fields(nk.Model)}
        assert own - common <= set(listed(kind, "Attributes")) <= own | set(dir(kind))


@pytest.mark.parametrize("kind", [*(k for k in CLASSES if issubclass(k, nk.Model)), nk.Phase])
def test_every_setting_has_a_sentence_or_points_to_one(kind):
    entries = re.split(r"\n(?=\w)", section(kind, "Parameters").strip())
    explained = re.compile(r".+\n +\S+ .+\.$|.+ : as in `\w+`$", re.DOTALL)
    assert [entry for entry in entries if entry and not explained.match(entry)] == []


@every_class
def test_help_is_not_buried_in_typing(kind):
    """The cure is `from __future__ import annotations` in the file that defines the method."""
    for name, method in inspect.getmembers(kind, callable):
        if name == "__init__" or not name.startswith("_"):
            assert "_SupportsArray" not in str(inspect.signature(method)), name
