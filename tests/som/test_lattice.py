import numpy as np
import pytest

from neuralkit import Lattice
from neuralkit.som import KERNELS, Neighborhood

LATTICES = [
    ((7,), "line", "sheet"),
    ((7,), "line", "ring"),
    ((5, 1), "hexagonal", "ring"),
    ((1, 1), "hexagonal", "sheet"),
    ((3, 5), "rectangular", "sheet"),
    ((5, 4), "hexagonal", "sheet"),
    ((5, 4), "hexagonal", "cylinder"),
    ((4, 7), "hexagonal", "torus"),
    ((2, 2), "rectangular", "torus"),
    ((3, 6), "rectangular", "torus"),
    ((2, 3, 4), "rectangular", "sheet"),
    ((3, 4, 5), "hexagonal", "torus"),
    ((34, 33), "hexagonal", "torus"),
]


def test_hexagonal_positions_shift_the_odd_rows():
    positions = Lattice.grid((2, 2), "hexagonal").positions
    assert positions == pytest.approx(np.array([[0, 0], [1, 0], [0.5, 0.866025], [1.5, 0.866025]]))


@pytest.mark.parametrize(
    ("shape", "kind", "topology", "unit", "neighbors"),
    [
        ((3, 3), "hexagonal", "sheet", 4, [1, 2, 3, 5, 7, 8]),
        ((3, 4), "rectangular", "sheet", 4, [0, 5, 8]),
        ((3, 4), "rectangular", "cylinder", 0, [1, 3, 4]),
        ((3, 4), "rectangular", "torus", 0, [1, 3, 4, 8]),
        ((4, 3), "hexagonal", "torus", 0, [1, 2, 3, 5, 9, 11]),
        ((5,), "line", "ring", 0, [1, 4]),
        ((3, 3, 3), "rectangular", "sheet", 13, [4, 10, 12, 14, 16, 22]),
    ],
)
def test_neighbours_worked_by_hand(shape, kind, topology, unit, neighbors):
    assert Lattice.grid(shape, kind, topology).neighbors(unit).tolist() == neighbors


def test_each_axis_wraps_at_its_own_length():
    distances = Lattice.grid((3, 8), "rectangular", "torus").distances(0).reshape(3, 8)
    assert distances[0].tolist() == [0, 1, 2, 3, 4, 3, 2, 1]
    assert distances[:, 0].tolist() == [0, 1, 1]


@pytest.mark.parametrize("settings", LATTICES)
def test_neighbours_are_the_units_at_distance_one(settings):
    lattice = Lattice.grid(*settings)
    assert np.array_equal(lattice.edges, np.argwhere(np.triu(lattice.distances() == 1)))


@pytest.mark.parametrize("kernel", ["gaussian", "square"])
@pytest.mark.parametrize("settings", LATTICES)
def test_looked_up_influence_equals_the_kernel_of_the_distances(settings, kernel):
    full = Lattice.grid(*settings)
    for lattice in (full, full.keep(np.arange(full.n_units) % 11 != 1)):
        expected = KERNELS[kernel](lattice.distances(square=kernel == "square"), 1.5)
        found = Neighborhood(lattice, kernel).influence(np.arange(lattice.n_units), 1.5)
        np.testing.assert_allclose(found, expected, atol=1e-17)


def test_graph_distance_counts_links():
    graph = Lattice.graph(4, [(1, 0), (1, 2), (0, 1)])
    assert graph.edges.tolist() == [[0, 1], [1, 2]]
    with pytest.raises(ValueError, match="no grid positions"):
        Neighborhood(graph, "bubble")


@pytest.mark.parametrize(
    ("kernel", "values"),
    [
        ("gaussian", [1, np.exp(-1 / 8), np.exp(-1 / 2), np.exp(-9 / 8)]),
        ("bubble", [1, 1, 1, 0]),
        ("cut_gaussian", [1, np.exp(-1 / 8), np.exp(-1 / 2), 0]),
        ("epanechnikov", [1, 0.75, 0, 0]),
        ("mexican_hat", [1, 0.75 * np.exp(-1 / 4), 0, -1.25 * np.exp(-9 / 4)]),
    ],
)
def test_kernels_at_radius_two_and_zero(kernel, values):
    assert KERNELS[kernel](np.arange(4.0), 2) == pytest.approx(values)
    assert KERNELS[kernel](np.arange(4.0), 0).tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (((3, 4), "hexagonal", "torus"), "even number of rows"),
        (((3, 4), "rectangular", "ring"), "line or ring"),
        (((10**6, 10**6),), "at most 250,000"),
        (((0, 3),), "whole number"),
        (((2.5, 3),), "whole number"),
        (((3, 3), "hexa"), "'hexagonal', 'rectangular'"),
    ],
)
def test_impossible_lattices_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Lattice.grid(*settings)


@pytest.mark.parametrize("topology", ["sheet", "ring", "cylinder", "torus"])
@pytest.mark.parametrize("length", [1, 2, 3, 7])
def test_a_line_has_the_links_of_a_grid_of_one_row(length, topology):
    line, row = (Lattice.grid(shape, topology=topology) for shape in (length, (1, length)))
    assert np.array_equal(line.edges, row.edges)
