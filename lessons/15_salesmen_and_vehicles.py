"""Lesson 15. Salesmen and vehicles. With the prose: neuralkit lesson 15"""

# %% question
import numpy as np

from neuralkit import GrowingSOM, datasets, scenes
from neuralkit.routing import Problem, Router
from neuralkit.terminal import draw, watch


def scatter_towns(count, seed=0):
    """Return simulated towns in a square of 100 by 100."""
    return 100 * datasets.make_uniform(count, random_state=seed).X


def solve(problem):
    """Return the routes that one map finds, and the same after polishing."""
    router = Router(tries=1, random_state=0)
    router.fit_steps(problem).drain()
    return router.solution_


def draw_tours(points, tours):
    """Draw some named tours side by side."""
    stops, planes = scenes.Points(points, "stop"), []
    for name, tour in tours.items():
        path = scenes.line(points[tour], closed=True)
        planes.append(scenes.Plane([path, stops], title=name))
    draw(scenes.scene(*planes, simulated=True))


# %% hand
corners = Problem([[0, 0], [4, 0], [4, 3], [0, 3]])
for tour in ([0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3]):
    print(tour, corners.length([tour]))

# %% ring
winning_units = [5, 0, 7, 2]  # of towns 0, 1, 2 and 3
visits = np.argsort(winning_units)
print("tour:", visits)

# %% live
towns = scatter_towns(50)
router = Router(tries=1, polish=False, random_state=0)
watch(router.fit_steps(towns), title="A ring finds 50 towns (simulated)")


# %% greedy
def nearest_first(points):
    tour, left = [0], set(range(1, len(points)))
    while left:
        away = np.linalg.norm(points - points[tour[-1]], axis=1)
        tour.append(min(left, key=lambda town: away[town]))
        left.remove(tour[-1])
    return tour


hasty, by_ring = nearest_first(towns), router.solution_.routes[0]
draw_tours(towns, {"Nearest first": hasty, "The ring": by_ring})

# %% polish
lengths = []
print("nearest first    ring  polished  (simulated)")
for seed in range(1, 6):
    points = scatter_towns(50, seed)
    solution = solve(points)
    greedy = solution.problem.length([nearest_first(points)])
    lengths.append([greedy, solution.map_length, solution.length])
    print("{:13.0f} {:7.0f} {:9.0f}".format(*lengths[-1]))
greedy, mapped, polished = np.mean(lengths, axis=0)
draw(scenes.route(solution).titled("A tour (simulated)"))

# %% few
stubby = GrowingSOM(6, "ring", random_state=0).fit(towns).order(towns)
draw_tours(towns, {"Six units": stubby, "A full ring": by_ring})
stubby_length = Problem(towns).length([stubby.tolist()])

# %% fleet
stops = np.vstack([[50, 50], scatter_towns(30)])  # stop 0 is the depot
demands = [0] + [1, 2, 3] * 10
deliveries = Problem(stops, demands=demands, capacity=16)
plan = solve(deliveries)
for route in plan.routes:
    print(f"{len(route):2} customers, {deliveries.load(route):.0f} boxes")
draw(scenes.route(plan).titled("Deliveries (simulated)"))

# %% handicap
squared_distances, handicaps = np.array([4, 9]), np.array([7, 0])
bids = squared_distances + handicaps
print("A and B bid", bids)

# %% rings
router = Router(tries=1, random_state=0)
watch(router.fit_steps(deliveries), title="Rings compete (simulated)")

# %% tight
crates = Problem(stops[:4], demands=[0, 10, 10, 10], capacity=16)
vans = solve(crates).routes
print("routes:", vans)

# %% try
