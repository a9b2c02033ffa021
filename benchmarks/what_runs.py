"""How much of the library a small default call enters, and whether its equations run.

Usage: python benchmarks/what_runs.py. It works with any installed release, for comparison.
"""

import sys
from pathlib import Path

import neuralkit as nk
from neuralkit.datasets import load_iris, load_letters

PACKAGE = Path(nk.__file__).parent
IRIS, PATTERNS = load_iris(), load_letters().X[:3]
CALLS = {
    "SOM().fit(iris)": (lambda: nk.SOM().fit(IRIS.X), "kohonen_update best_matching_unit"),
    "KMeans(3).fit(iris)": (lambda: nk.KMeans(3).fit(IRIS.X), "assign total_error"),
    "Hopfield().fit(P).recall(p)": (
        lambda: nk.Hopfield().fit(PATTERNS).recall(PATTERNS[0]),
        "contribution_matrix update_unit",
    ),
    "LVQ().fit(iris)": (lambda: nk.LVQ().fit(IRIS.X, IRIS.labels), "lvq_update"),
    "GrowingNeuralGas().fit(iris)": (lambda: nk.GrowingNeuralGas().fit(IRIS.X), "Gas.adapt"),
    "MLP().fit(iris)": (lambda: nk.MLP().fit(IRIS.X, IRIS.labels), "forward backward"),
}


def entered(call):
    """Return the library's files and functions that a call runs, once its imports are done."""
    call()
    codes = set()
    sys.setprofile(lambda frame, event, argument: codes.add(frame.f_code))
    call()
    sys.setprofile(None)
    ours = [code for code in codes if Path(code.co_filename).is_relative_to(PACKAGE)]
    return {Path(code.co_filename) for code in ours}, {code.co_qualname for code in ours}


if __name__ == "__main__":
    print("| Default call | Files and lines entered | Of them in a fast.py | Never run |")
    print("|---|---|---|---|")
    for name, (call, equations) in CALLS.items():
        files, functions = entered(call)
        lines = {file: len(file.read_text("utf-8").splitlines()) for file in files}
        fast = sum(count for file, count in lines.items() if file.match("fast*.py"))
        skipped = ", ".join(each for each in equations.split() if each not in functions) or "none"
        print(f"| `{name}` | {len(files)}; {sum(lines.values()):,} | {fast} | {skipped} |")
