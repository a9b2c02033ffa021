# %% 1
from itertools import permutations

orders = np.array([(0, *rest, 0) for rest in permutations(range(1, 9))])
by_map = by_polish = 0
for seed in range(10):
    nine = scatter_towns(9, seed)
    legs = np.linalg.norm(np.diff(nine[orders], axis=1), axis=2)
    shortest, found = legs.sum(axis=1).min(), solve(nine)
    by_map += found.map_length < shortest + 1e-6
    by_polish += found.length < shortest + 1e-6
print(by_map, by_polish)

# %% 2
squeezed = Problem(stops, demands=demands, capacity=15)
roomy, full = solve(deliveries), solve(squeezed)
print([int(squeezed.load(route)) for route in full.routes])
print(round(roomy.length), "->", round(full.length))

# %% 3
animals = datasets.load_animals()
(path,) = solve(Problem(animals.X, closed=False)).routes
for half in np.array_split(np.array(animals.row_names)[path], 2):
    print(*half)
