"""Tours, open orderings and vehicle routes, found by self-organizing maps."""

from neuralkit import publish
from neuralkit.routing.files import (
    itinerary as itinerary,
    read_problem as read_problem,
    to_json as to_json,
)
from neuralkit.routing.problem import RULES as RULES, Problem as Problem, Solution as Solution
from neuralkit.routing.router import Router as Router, find_routes as find_routes

publish(globals())
