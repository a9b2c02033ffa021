import sys
from functools import cache
from types import SimpleNamespace

import pytest
from course.samples import DOUBLE, SUMS, TOML, write

from neuralkit.cli import main
from neuralkit.course.wheel import WHEEL, write_wheel


@pytest.fixture(scope="package", autouse=True)
def _pack_the_wheel_once(tmp_path_factory):
    """Every assignment comes with a wheel, whose packing would be most of the time of `assign`."""
    packed = cache(lambda: write_wheel(tmp_path_factory.mktemp("wheel")).read_bytes())

    def write_copy(folder):
        (folder / WHEEL).write_bytes(packed())
        return folder / WHEEL

    with pytest.MonkeyPatch.context() as patch:
        for module in ("exercises.workspace", "grading.handout"):
            patch.setattr(f"neuralkit.course.{module}.write_wheel", write_copy)
        yield


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `neuralkit` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEURALKIT_LANG", "en")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["neuralkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def built(command, tmp_path):
    """The folder of the sample assignment, built for three students."""
    write(tmp_path, {"double.py": DOUBLE, "sums.py": SUMS, "maths.toml": TOML})
    assert command("assign", "maths.toml").status == 0
    return tmp_path / "maths-assignment"
