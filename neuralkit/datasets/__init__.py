"""Data to learn with: `load_*` reads a bundled table, and `make_*` simulates one."""

from neuralkit import publish
from neuralkit.datasets.shapes import (
    REGIONS as REGIONS,
    SHEETS as SHEETS,
    make_blobs as make_blobs,
    make_circles as make_circles,
    make_moons as make_moons,
    make_rings as make_rings,
    make_sheet as make_sheet,
    make_spectra as make_spectra,
    make_spirals as make_spirals,
    make_uniform as make_uniform,
    make_weak_blobs as make_weak_blobs,
)
from neuralkit.datasets.tables import (
    Dataset as Dataset,
    load_animals as load_animals,
    load_countries as load_countries,
    load_digits as load_digits,
    load_iris as load_iris,
    load_letters as load_letters,
    load_penguins as load_penguins,
    load_seven_points as load_seven_points,
    load_wine as load_wine,
    load_worked_example as load_worked_example,
)

publish(globals())
