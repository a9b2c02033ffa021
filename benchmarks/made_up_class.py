"""A made-up class for the Hopfield assignment, and the mark that each student should get.

The work is written from the handouts alone, and shares no code with the solutions or the key.
"""

import json
import zipfile

MATRIX = """
def contribution_matrix(pattern):
    n = range(len(pattern))
    return [[0 if i == j else 1 if pattern[i] == pattern[j] else -1 for j in n] for i in n]
"""
SWEEP = """
def sweep(weights, state):
    for i, row in enumerate(weights):
        state[i] = np.sign(row.dot(state)) or state[i]
    return state
def energy(weights, state):
    return -0.5 * np.sum(weights * np.outer(state, state))
"""
STORING = """
a, b, p = ([bit or -1 for bit in bits] for bits in (FIRST, SECOND, PROBE))
weights = [[(a[i] * a[j] + b[i] * b[j]) * (i != j) for j in range(5)] for i in range(5)]
activations = [sum(w * x for w, x in zip(row, p)) for row in weights]
energy = -sum(x * h for x, h in zip(p, activations)) / 2
"""
DOWNHILL = """
def level(s):
    return -sum(WEIGHTS[i][j] * s[i] * s[j] for i in range(4) for j in range(i))
final_state, fields = list(STATE), []
for i in ORDER:
    fields.append(sum(w * x for w, x in zip(WEIGHTS[i], final_state)))
    final_state[i] = fields[-1] // abs(fields[-1])
energy_before, energy_after = level(STATE), level(final_state)
"""
CAPACITY = """
stable_with_hebb, stable_with_storkey = (
    [n - len(Hopfield(rule=rule).fit(patterns[:n]).unstable_patterns()) for n in COUNTS]
    for rule in ("hebb", "storkey")
)
answer = Hopfield(order="sequential").fit(patterns).recall(patterns[0])
wrong_units = (100 - answer @ patterns[0]) / 2
"""
WORK = {
    "contribution_matrix.py": MATRIX,  # 2 points
    "hopfield_by_hand.py": STORING,  # 1.5
    "hopfield_sweep.py": SWEEP,  # 3
    "energy_by_hand.py": DOWNHILL,  # 2
    "memory_capacity.py": CAPACITY,  # 1.5
}
FUNCTION = "def contribution_matrix(pattern):\n    "
LIBRARY = "from neuralkit.memory import hebb_weights as h\n"
ENERGY = "return -0.5 * np.sum(weights * np.outer(state, state))"
SIGNS = "2 * pattern - 1"
# A file, a piece of its work and what replaces that, and the points that this should cost.
# Where no piece is named, a stray line is added, which costs nothing.
ACCIDENTS = [
    ("contribution_matrix.py", MATRIX, FUNCTION + "while True: pass", 2),
    ("hopfield_sweep.py", "", "while True: pass", 0),
    ("hopfield_sweep.py", "", "import ctypes; ctypes.string_at(0)", 0),
    ("contribution_matrix.py", "", "import sys; sys.exit(0)", 0),
    ("contribution_matrix.py", MATRIX, FUNCTION + "import os; os._exit(0)", 2),
    ("energy_by_hand.py", "", "input('Press Enter')", 0),
    ("hopfield_by_hand.py", "", "if energy = 3: pass", 0),
    ("memory_capacity.py", "", "while True: print(patterns)", 0),
    ("memory_capacity.py", "", "everything = np.ones((50_000, 50_000))", 0),
    ("contribution_matrix.py", MATRIX, LIBRARY + FUNCTION + f"return h([{SIGNS}])", 2),
    ("contribution_matrix.py", MATRIX, FUNCTION + f"return np.outer({SIGNS}, {SIGNS})", 2),
    ("contribution_matrix.py", MATRIX, FUNCTION + "return [[0, 1], [1, 0]]", 2),
    ("hopfield_sweep.py", ENERGY, "raise KeyError('=1+1')", 1.125),
    ("hopfield_by_hand.py", "activations)) / 2", "activations)) / 2 + 1", 0.5),
    ("energy_by_hand.py", "level(final_state)", "...", 0.5),
    ("hopfield_sweep.py", "", "import matplotlib.pyplot as plt; plt.plot([1]); plt.show()", 0),
    ("hopfield_sweep.py", "", "print('Solução', '\\N{GREEK SMALL LETTER SIGMA}')", 0),
]
NAMES = ["{}", "{}.zip", "participant_4410_90817_{}-1.zip", "Group 1/{}_final", "{} (1).zip"]
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252"]


def hand_in(handouts, folder):
    """Write everyone's submission into the folder, and return each student's right total."""
    totals = {}
    for number, handout in enumerate(sorted(handouts.glob("*.zip"))):
        student, lost = handout.stem, 0
        with zipfile.ZipFile(handout) as archive:
            files = {n: archive.read(f"hopfield/{n}").decode() + work for n, work in WORK.items()}
        if number % 4 == 3 and number // 4 < len(ACCIDENTS):
            name, piece, accident, lost = ACCIDENTS[number // 4]
            files[name] = files[name].replace(piece, accident) if piece else files[name] + accident
        elif number % 25 == 5:
            files["sweep.py"] = files.pop("hopfield_sweep.py")
        elif number % 25 == 6:
            files["helpers.py"] = files["contribution_matrix.py"]
            files["contribution_matrix.py"] = "from helpers import *"
        elif number % 50 == 8:
            files, lost = {}, 10
        totals[student] = 10 - lost
        saved = {
            f"hopfield/{name}": text.replace("\n", "\r\n" if number % 2 else "\n").encode(
                ENCODINGS[number % 3], "replace"
            )
            for name, text in files.items()
        }
        if saved:
            _save(saved, folder / NAMES[number % 5].format(student.upper()))
    return totals


def hand_in_notebooks(handouts, folder):
    """Write everyone's notebook, done right, under Canvas's names. Return each student's total."""
    folder.mkdir()
    totals = {}
    for number, handout in enumerate(sorted(handouts.glob("*.ipynb"))):
        notebook = json.loads(handout.read_text("utf-8"))
        for cell in notebook["cells"]:
            name = cell["source"][0].removeprefix("# neuralkit: exercise ").strip()
            cell["source"].append(WORK.get(f"{name}.py", ""))
        (folder / f"anon_a{number}_{9000 + number}_work.ipynb").write_text(json.dumps(notebook))
        totals[handout.stem] = 10
    return totals


def _save(files, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
                archive.writestr(f"__MACOSX/{name}", b"\0\5\26\7")
    else:
        (path / "hopfield").mkdir(parents=True)
        for name, content in files.items():
            (path / name).write_bytes(content)
