"""Tours, open orderings and vehicle routes, found by self-organizing maps."""

from neuralkit.routing.files import itinerary, read_problem, to_json
from neuralkit.routing.problem import RULES, Problem, Solution
from neuralkit.routing.router import Router, find_routes

__all__ = [
    "RULES",
    "Problem",
    "Router",
    "Solution",
    "find_routes",
    "itinerary",
    "read_problem",
    "to_json",
]
