import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import neuralkit

PACKAGE = Path(neuralkit.__file__).parent
MODELS = ["clustering", "projection", "som", "feedforward", "memory", "competitive"]
# From the bottom up. A package imports only from the lines above its own.
LAYERS = [
    ["__init__", "atomic", "bundled", "history", "language"],
    ["text"],
    ["matrix"],
    ["core"],
    *([name] for name in MODELS),
    ["io", "datasets"],
    ["trophic", "routing", "mapping"],
    ["scenes"],
    ["labs"],
    ["plots"],
    ["terminal"],
    ["web"],
    ["course"],
    ["site"],
    ["cli"],
    ["__main__"],
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
SOURCES = [path for path in PACKAGE.rglob("*.py") if "_bundled" not in path.parts]


def home(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    owner = {name: package for package, names in neuralkit.HOMES.items() for name in names}
    wrong = []
    for path in set(SOURCES) - {PACKAGE / "__init__.py"}:
        for name in imports(path):
            if name[0] == "neuralkit" and len(name) > 1:
                target = owner.get(name[1], name[1])
                if target != home(path) and HEIGHT.get(target, 0) >= HEIGHT[home(path)]:
                    wrong.append(f"{path.relative_to(PACKAGE)} imports {target}")
    assert wrong == []


def test_no_file_imports_itself_by_way_of_others():
    files = {path.relative_to(PACKAGE.parent).with_suffix("").parts: path for path in SOURCES}
    files = {name[:-1] if name[-1] == "__init__" else name: path for name, path in files.items()}
    del files["neuralkit",]  # it imports nothing until a name is asked for

    def imported(path):
        for name in map(tuple, imports(path)):
            yield name if name in files else name[:-1]

    graph = {name: set(imported(path)) & set(files) for name, path in files.items()}
    assert graph["neuralkit", "som", "kohonen"]
    TopologicalSorter(graph).prepare()  # raises CycleError, with the files


def test_what_a_package_publishes_is_public_to_type_checkers_too():
    publishers = [x for x in PACKAGE.glob("*/__init__.py") if "publish(" in x.read_text("utf-8")]
    assert PACKAGE / "som" / "__init__.py" in publishers
    for path in publishers:
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        exported = [x.name for x in nodes if isinstance(x, ast.alias) and x.asname == x.name]
        assert sorted(exported) == import_module(f"neuralkit.{home(path)}").__all__, path


def test_algorithms_need_numpy_alone_and_never_print():
    for path in SOURCES:
        if home(path) in ["matrix", "core", *MODELS]:
            outside = {name[0] for name in imports(path)} - sys.stdlib_module_names
            # scikit-learn is imported only inside the method that scikit-learn itself calls.
            assert outside <= {"numpy", "neuralkit", "sklearn"}, path
            assert " print(" not in path.read_text("utf-8"), path


@pytest.mark.parametrize(
    ("statement", "absent"),
    [
        ("from neuralkit import *", "matplotlib rich click openpyxl jinja2 sklearn scipy pandas"),
        ("import neuralkit.cli", "numpy matplotlib rich openpyxl jinja2"),
    ],
)
def test_imports_stay_light(statement, absent):
    code = f"import sys; {statement}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(absent.split()).isdisjoint(loaded)
