"""A script for Pyodide, which would spend half of each start compiling what the pages import.

In the archives of /work, each file that its argument's modules import is replaced by its bytecode.
"""

import marshal
import sys
from importlib import import_module, util
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

if __name__ == "__main__":
    archives = list(Path("/work").glob("*.zip"))
    for packages in [Path("/vendor/numpy.zip"), *Path("/work").glob("neuralkit.zip")]:
        ZipFile(packages).extractall(sys.path[-1])
    list(map(import_module, sys.argv[1].split()))
    used = {getattr(module, "__file__", "") for module in sys.modules.values()}
    for archive in archives:
        home = sys.path[1] if archive.stem == "python_stdlib" else sys.path[-1]
        with ZipFile(archive) as old, ZipFile("draft", "w") as new:
            for name in old.namelist():
                content = old.read(name)
                if name.endswith(".py") and (path := f"{home}/{name}") in used:
                    code = marshal.dumps(compile(content, path, "exec"))
                    name, content = f"{name}c", util.MAGIC_NUMBER + bytes(12) + code  # no date
                new.writestr(ZipInfo(name), content, ZIP_DEFLATED)
        archive.write_bytes(Path("draft").read_bytes())
