"""A hundred frames of each lab: its steps at the usual speed, and then its picture"""

import numpy as np
from harness import Case

from neuralkit.labs import LABS, open_lab
from neuralkit.terminal import Canvas
from neuralkit.terminal.lab.desk import Desk

LARGEST = {
    "mlp": "layers=3&units=8",
    "som": "patterns=points&lattice=30x30",
    "gas": "max_units=300&insert_every=10",
    "tour": "cities=200",
}


def table(rows, columns):
    rng = np.random.default_rng(0)
    kinds = rng.integers(5, size=rows)
    X = rng.normal(size=(5, columns))[kinds] + rng.normal(size=(rows, columns))
    lines = [",".join(f"m{column}" for column in range(columns)) + ",kind"]
    lines += [
        ",".join(map(str, row)) + f",k{kind}" for row, kind in zip(X.round(3), kinds, strict=True)
    ]
    return "\n".join(lines)


def frames(name, setup, in_terminal, size=None):
    content = size and table(*size)

    def play():
        desk = Desk(open_lab(name, setup))
        if content:
            desk.lab.load_table("table.csv", content)
        for _ in range(100):
            # A table's iteration is long, so there the usual budget of time holds.
            desk.lab.advance(1 / 30, budget=0.008 if content else 60)
            repr(desk.draw(Canvas(80, 24))) if in_terminal else desk.lab.view()

    title = f"{name} {setup}".strip() + (f", a table of {size[0]:,} x {size[1]}" if size else "")
    return Case(title + (", 80x24" if in_terminal else ", as JSON"), play)


def cases():
    for name, setup in [*((name, "") for name in LABS), *LARGEST.items()]:
        yield frames(name, setup, in_terminal=False)
        yield frames(name, setup, in_terminal=True)
    yield frames("som", "lattice=30x30", in_terminal=False, size=(2000, 300))
