"""What the polishes ask about distances, without a table of every pair."""

from collections.abc import Callable
from functools import partial

from neuralkit.matrix import Matrix
from neuralkit.matrix.fast import rank_quickly


class Distances(dict[int, float]):
    """One stop's distances to others, each worked out when first asked for."""

    def __init__(self, measure: Callable[[int], float]) -> None:
        self.measure = measure

    def __missing__(self, other: int) -> float:
        distance = self[other] = self.measure(other)
        return distance


def distance_table(n_stops: int, distance: Callable[[int, int], float]) -> list[Distances]:
    """Return a table to be read as `table[a][b]`."""
    return [Distances(partial(distance, stop)) for stop in range(n_stops)]


def nearest_stops(places: Matrix, count: int) -> list[list[int]]:
    """Return up to `count` other stops for each stop, nearest first."""
    ranked = rank_quickly(places, places, min(count + 1, len(places))).tolist()
    return [[other for other in row if other != stop] for stop, row in enumerate(ranked)]
