"""Lesson 15. Salesmen and vehicles. With the prose: neuralkit lesson 15"""

# %% question
import numpy as np

from neuralkit import GrowingSOM, datasets, scenes
from neuralkit.matrix import pairwise_distances, rank_nearest
from neuralkit.routing import Problem, Router
from neuralkit.scenes import Handle, Plane, Points, Slider, Texts, line, live
from neuralkit.som import chain_update, order_along
from neuralkit.terminal import draw, watch


def scatter_towns(count, seed=0):
    # Simulated towns in a square of 100 by 100.
    return 100 * datasets.make_uniform(count, random_state=seed).X


def solve(problem):
    # The routes that one map finds, and the same after polishing.
    return Router(tries=1, epochs=60, random_state=0).fit(problem).solution_


def draw_tours(points, tours):
    # Draw some named tours side by side.
    stops, planes = Points(points, "stop"), []
    for name, tour in tours.items():
        path = line(points[tour], closed=True)
        planes.append(Plane([path, stops], title=name))
    draw(scenes.scene(*planes, simulated=True))


def circle(count, size):
    # A ring of units, evenly spaced round (0, 0).
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return size * np.column_stack([np.cos(angles), np.sin(angles)])


# %% figure pulling
BOX = [[-6, -4], [6, 4]]
band = circle(20, 2)


@live(
    town=Handle("town", (5, 2)),
    radius=Slider("radius", 1.5, [0.3, 0.6, 1, 1.5, 2, 3, 5]),
)
def pulling(town, radius):
    winner = rank_nearest(town[None], band, 1)[0]
    pulled = chain_update(band, town[None], winner, 0.8, radius, closed=True)
    moves = np.linalg.norm(pulled - band, axis=1)
    marks = [
        line(band, scenes.MUTED, closed=True, dashed=True),
        line(pulled, closed=True),
        Points(pulled, "knot", scenes.INK),
        Points(pulled[winner], "unit", scenes.LIT),
    ]
    count = np.sum(moves > moves[winner] / 10)
    caption = f"Units that move over a tenth as far as the winner: {count}"
    return Plane(marks, BOX), caption


draw(pulling)

# %% figure rectangle
four = np.array([[0, 0], [4, 0], [4, 3], [0, 3]])
badges = Texts(four, range(4), 0, plated=True)
sides = Texts([[2, -0.4], [4.6, 1.5]], ["4 wide", "3 high"])
draw(Plane([line(four, closed=True), badges, sides]))

# %% hand
corners, planes = Problem(four), []
for tour in ([0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3]):
    title = f"{tour}: {corners.length([tour]):.0f}"
    planes.append(Plane([line(four[tour], closed=True), badges], title=title))
draw(*planes)

# %% figure stretching
SEVEN = [(-5, -2), (-4, 3), (-1, 1), (3, 3), (5, 0), (3, -3), (0, -2)]


@live(
    epochs=Slider("epochs", 4, [0, 1, 2, 4, 8, 15, 25, 40]),
    towns=Handle("town", SEVEN),
)
def stretching(epochs, towns):
    ring = towns.mean(axis=0) + circle(28, 1)
    for radius in np.geomspace(3, 0.6, 40)[:epochs]:
        winners = rank_nearest(towns, ring, 1)[:, 0]
        ring = chain_update(ring, towns, winners, 0.5, radius, closed=True)
    winners = rank_nearest(towns, ring, 1)[:, 0]
    tour = order_along(towns, ring, winners, closed=True).tolist()
    marks = [
        line(ring, closed=True),
        Points(ring, "knot", scenes.INK),
        Texts(towns + np.array([0.7, 0]), range(7)),
    ]
    length = Problem(towns).length([tour])
    return Plane(marks, BOX), f"Tour: {tour}. Length: {length:.1f}"


draw(stretching)

# %% ring
winning_units = [5, 0, 7, 2]  # of towns 0, 1, 2 and 3
visits = np.argsort(winning_units)
print("tour:", visits)

# %% live
towns = scatter_towns(50)
router = Router(tries=1, epochs=100, polish=False, random_state=0)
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
for seed in range(1, 6):
    points = scatter_towns(30, seed)
    solution = solve(points)
    greedy = solution.problem.length([nearest_first(points)])
    lengths.append([greedy, solution.map_length, solution.length])
greedy, mapped, polished = np.mean(lengths, axis=0)
methods = ["greedy tour", "ring alone", "polished"]
scale = scenes.Scale.of(lengths)
table = scenes.Grid(np.round(lengths), range(1, 6), methods, scale=scale)
last = scenes.route(solution).titled("Tour 5, polished")
draw(scenes.scene(table, last, simulated=True))

# %% few
stubby = GrowingSOM(6, "ring", random_state=0).fit(towns).order(towns)
draw_tours(towns, {"Six units": stubby, "A full ring": by_ring})
stubby_length = Problem(towns).length([stubby.tolist()])

# %% fleet
stops = np.vstack([[50, 50], scatter_towns(30)])  # stop 0 is the depot
demands = [0] + [1, 2, 3] * 10
deliveries = Problem(stops, demands=demands, capacity=16)
print("boxes / capacity =", sum(demands) / 16)
depot = Points(stops[0], "depot", scenes.INK)
draw(Plane([Points(stops[1:], "stop"), depot], title="Customers (simulated)"))

# %% figure bidding
rivals = circle(12, 1) + np.array([[[-2.5, 0]], [[2.5, 0]]])
customers = (scatter_towns(30) - 50) * (0.11, 0.07)


@live(handicap=Slider("handicap of A", 0, range(0, 21, 2)))
def bidding(handicap):
    def goes_to_b(points):
        a, b = (pairwise_distances(points, r).min(axis=1) for r in rivals)
        return b**2 < a**2 + handicap

    owners = goes_to_b(customers).astype(int)
    marks = [scenes.confidence(goes_to_b), Points(customers, "dot", owners)]
    marks += [line(ring, scenes.INK, closed=True) for ring in rivals]
    marks += [Texts(rivals.mean(axis=1), ["A", "B"])]
    caption = f"Customers of A: {30 - owners.sum()}. Of B: {owners.sum()}."
    return scenes.scene(Plane(marks, BOX), caption, simulated=True)


draw(bidding)

# %% handicap
squared_distances, handicaps = np.array([4, 9]), np.array([7, 0])
bids = squared_distances + handicaps
print("A and B bid", bids)

# %% rings
router = Router(tries=1, polish=False, random_state=0)
watch(router.fit_steps(deliveries), title="Rings compete (simulated)")

# %% loads
plan = router.solution_
for route in plan.routes:
    print(f"{len(route):2} customers, {deliveries.load(route):.0f} boxes")
draw(scenes.route(plan).titled("Deliveries (simulated)"))

# %% tight
crates = Problem(stops[:4], demands=[0, 10, 10, 10], capacity=16)
vans = solve(crates).routes
print("routes:", vans)

# %% try
