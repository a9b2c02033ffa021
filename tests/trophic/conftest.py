import sys

import pytest

from neuralkit.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `neuralkit trophic` in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["neuralkit", "trophic", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return command
