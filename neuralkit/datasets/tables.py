"""The record of a data set, and those that ship with the package (licences: datasets/README.md)."""

import csv
import json
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neuralkit.bundled import DATASETS
from neuralkit.matrix import Indices, Labels, Matrix
from neuralkit.matrix.checks import check_choice, check_flag, check_number, random_generator


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table of numbers, and where it came from.

    X          (n, d) floats
    labels     (n,) the class or true cluster of each row; all 0 where there are no groups
    columns    d names
    row_names  n names, or None if the rows have none
    source     one line of credit; it starts with "Simulated" for generated data
    latent     (n, k) each row's true place on a generated curve or sheet, or None
    """

    name: str
    X: Matrix
    labels: Labels
    columns: list[str]
    row_names: list[str] | None
    source: str
    simulated: bool = False
    latent: Matrix | None = None

    def take(self, rows: Indices) -> Self:
        """Return the data set of the rows with these indices, in that order."""
        names = None if self.row_names is None else np.array(self.row_names)[rows].tolist()
        latent = None if self.latent is None else self.latent[rows]
        return replace(
            self, X=self.X[rows], labels=self.labels[rows], row_names=names, latent=latent
        )

    def split(self, test_share: float = 0.25, random_state: int | None = 0) -> tuple[Self, Self]:
        """Return a training part and a test part, shuffled, with each class shared out alike."""
        share = check_number("test_share", test_share, high=1, above_low=True)
        order = random_generator(random_state).permutation(len(self.X))
        held_out = np.zeros(len(order), dtype=bool)
        for label in np.unique(self.labels):
            members = np.flatnonzero(self.labels[order] == label)
            held_out[members[: round(share * len(members))]] = True
        if held_out.all() or not held_out.any():
            raise ValueError(f"test_share={share:g} leaves one part of {self.name} with no rows.")
        return self.take(order[~held_out]), self.take(order[held_out])

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.X)} rows, {len(self.columns)} columns. {self.source}>"


def load_iris() -> Dataset:
    """Return 150 flowers of three species, with four lengths in cm."""
    return _read("iris", "Fisher (1936), from Anderson's measurements. CC BY 4.0.", "species")


def load_wine() -> Dataset:
    """Return 178 wines of three cultivars, with 13 measurements in very different units."""
    return _read("wine", "Forina et al., UCI Machine Learning Repository. CC BY 4.0.", "cultivar")


def load_digits() -> Dataset:
    """Return 1,797 handwritten digits: 8x8 pixels, row by row, from 0 (blank) to 16."""
    source = "Alpaydin and Kaynak (1998), UCI Machine Learning Repository. CC BY 4.0."
    return _read("digits", source, "digit")


def load_penguins() -> Dataset:
    """Return the 342 measured penguins of three species, with three lengths and a mass."""
    source = "Gorman, Williams and Fraser (2014), Palmer Station LTER. CC0."
    penguins = _read("penguins", source, "species", unused=("island", "sex"))
    return penguins.take(np.flatnonzero(~np.isnan(penguins.X).any(axis=1)))


def load_countries() -> Dataset:
    """Return 142 countries in 2007, labelled by continent: life expectancy, people, income."""
    source = "Free data from gapminder.org, in Bryan's excerpt. CC BY 4.0."
    return _read("countries", source, "continent", names="country")


def load_animals(symbol: float = 0.0) -> Dataset:
    """Return the semantic map's 16 animals, with 13 yes-or-no traits.

    Owl and hawk have the same traits, as do horse and zebra. A `symbol` above 0 tells them apart
    as the paper does, with 0.2: it adds a column per animal, holding that value for it alone.
    """
    animals = _read("animals", "Ritter and Kohonen (1989).", "group", names="animal")
    if check_number("symbol", symbol) == 0:
        return animals
    names = list(animals.row_names or ())
    X = np.hstack([animals.X, symbol * np.eye(len(names))])
    columns = animals.columns + [f"is_{name}" for name in names]
    return replace(animals, X=X, columns=columns)


def load_seven_points() -> Dataset:
    """Return the points A to G, labelled with their best three clusters."""
    source = "Von Zuben and Boccato's IA353 notes, rebuilt from the printed distances."
    return _read("seven_points", source, "cluster", names="point")


def load_letters(which: str | None = None, *, bipolar: bool = False) -> Dataset:
    """Return 5x5 capitals, row by row: A to Z, or those in `which`. Ink is 1; paper 0 or -1."""
    text = (DATASETS / "letters.txt").read_text(encoding="utf-8")
    drawings = {name: "".join(rows) for name, *rows in map(str.split, text.split("\n\n"))}
    names = [check_choice("A letter", name.upper(), drawings) for name in which or drawings]
    ink = np.array([list(drawings[name]) for name in names]) == "#"
    X = np.where(ink, 1.0, -1.0 if check_flag("bipolar", bipolar) else 0.0)
    columns = [f"pixel_{row}_{column}" for row in range(5) for column in range(5)]
    return Dataset("letters", X, np.array(names), columns, names, "Drawn for neuralkit. MIT.")


def load_worked_example() -> dict[str, Any]:
    """Return Francisco's (2004) hand calculation of a 3x3 map, with its tables as arrays."""
    text = (DATASETS / "kohonen_worked_example.json").read_text(encoding="utf-8")
    example: dict[str, Any] = json.loads(text)
    for name in ("patterns", "initial_weights", "first_squared_distances"):
        example[name] = np.array(example[name])
    for epoch in example["epochs"]:
        epoch["weights_printed"] = np.array(epoch["weights_printed"])
    return example


def _read(
    name: str, source: str, label: str, names: str | None = None, unused: tuple[str, ...] = ()
) -> Dataset:
    """Return a bundled CSV file. Every column that is not named here holds numbers."""
    with (DATASETS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        table = {cells[0]: cells[1:] for cells in zip(*csv.reader(file), strict=True)}
    columns = [column for column in table if column not in (label, names, *unused)]
    X = np.column_stack([np.array([c or "nan" for c in table[each]], float) for each in columns])
    labels = np.array(table[label], dtype=int if table[label][0].isdigit() else str)
    return Dataset(name, X, labels, columns, list(table[names]) if names else None, source)
