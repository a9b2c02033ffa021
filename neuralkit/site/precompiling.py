"""A script for Pyodide, which would spend half of each start compiling what every page imports."""

import marshal
import sys
from importlib import import_module, util
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

IMPORTED = "numpy.random csv difflib gettext html importlib.metadata pkgutil statistics tomllib"

if __name__ == "__main__":
    ZipFile("/ready/numpy.zip").extractall(sys.path[-1])
    list(map(import_module, IMPORTED.split()))
    used = {getattr(module, "__file__", "") for module in sys.modules.values()}
    for name, home in [("python_stdlib.zip", sys.path[1]), ("numpy.zip", sys.path[-1])]:
        with ZipFile(f"/ready/{name}") as old, ZipFile(name, "w", ZIP_DEFLATED) as new:
            for file in old.namelist():
                if file.endswith(".py") and (path := f"{home}/{file}") in used:
                    code = marshal.dumps(compile(old.read(file), path, "exec"))
                    new.writestr(f"{file}c", util.MAGIC_NUMBER + bytes(12) + code)  # no date
                else:
                    new.writestr(file, old.read(file))
        Path("/ready", name).write_bytes(Path(name).read_bytes())
