"""From a ring to a tour

cities is (n, 2), and ring is (units, 2): the weights of a trained ring of
units, in order round it.

Write tour_from_ring(cities, ring). Find each city's nearest unit, and return
the cities' numbers, from 0, in the order of those units. Cities that share a
unit go in order of their own numbers.

Then write tour_length(cities, tour): the Euclidean length of the trip through
the cities in that order, and back to the first.
"""

import numpy as np


def tour_from_ring(cities, ring):
    # BEGIN SOLUTION
    winners = [np.argmin(((ring - city) ** 2).sum(axis=1)) for city in cities]
    return np.argsort(winners, kind="stable")
    # END SOLUTION


def tour_length(cities, tour):
    # BEGIN SOLUTION
    stops = cities[tour]
    legs = np.roll(stops, -1, axis=0) - stops
    return np.linalg.norm(legs, axis=1).sum()
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import SOM, Phase

    cities = np.random.default_rng(0).uniform(0, 100, (40, 2))
    phase = Phase(epochs=32, rate=0.8, radius=(12, 0.3), decay="linear")
    som = SOM(shape=(120,), topology="ring", init="random", phases=[phase], random_state=0)
    print(_("40 simulated cities. The length of your tour as the ring learns:"))
    steps = som.fit_steps(cities)
    rings = [som.weights_.copy(), *(step.state["weights"] for step in steps)]
    for epoch in (0, 1, 8, 16, 24, 32):
        length = tour_length(cities, np.array(tour_from_ring(cities, rings[epoch])))
        print(_(f"epoch {epoch:2}  {length:5.0f}"), "#" * round(length / 45))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

CITIES = [[0.0, 4.0], [6.0, 0.0], [0.0, 0.0], [3.0, 4.0]]
RING = [[1.0, 0.0], [3.0, 0.0], [5.0, 1.0], [4.0, 3.0], [1.0, 3.0]]
MANY = [[city * 5 % 7 + 0.2, city * city % 5 - 0.1] for city in range(9)]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("tour_from_ring", CITIES, RING),
        Call("tour_from_ring", MANY, RING, hidden=True),
        Call("tour_from_ring", MANY[2:], RING[::-1], hidden=True),
        Call("tour_length", CITIES, [2, 1, 3, 0]),
        Call("tour_length", CITIES, [0, 2, 3, 1], hidden=True),
        Call("tour_length", MANY, [4, 0, 7, 2, 8, 1, 5, 3, 6], hidden=True),
    ],
    library=["neuralkit.routing", "neuralkit.som"],
    hints=[
        "First list each city's winner. Then sort the cities' numbers, using their winners as the "
        "key.",
        'sorted(range(n), key=...) and np.argsort(..., kind="stable") both keep ties in order.',
        "cities[tour] lists the stops in order. A tour of n cities has n legs.",
    ],
    mistakes=[
        Mistake(
            'np.argsort(winners, kind="stable")',
            "winners",
            "Those are the cities' winners. The tour is the cities, sorted by their winners.",
        ),
        Mistake(
            "np.roll(stops, -1, axis=0) - stops",
            "stops[1:] - stops[:-1]",
            "The salesman never came home: add the leg from the last city to the first.",
        ),
        Mistake(
            "np.linalg.norm(legs, axis=1).sum()",
            "np.sum(legs**2)",
            "The legs were added squared. Take each one's root first.",
        ),
    ],
)
