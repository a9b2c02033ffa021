import sys
from types import SimpleNamespace

import pytest
from course.samples import DOUBLE, SUMS, TOML, write

from neuralkit.cli import main
from neuralkit.course import wheel


@pytest.fixture(scope="package", autouse=True)
def _compress_each_wheel_once():
    """Every assignment comes with a wheel, whose packing would be half of the time of `assign`."""
    packed, write_zip = {}, wheel.write_zip

    def write_once(path, files):
        if (content := tuple(files.items())) in packed and path.suffix == ".whl":
            path.write_bytes(packed[content])
        else:
            write_zip(path, files)
            packed[content] = path.read_bytes()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wheel, "write_zip", write_once)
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
