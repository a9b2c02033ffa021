# %% 1
not_both = fires(X, [-1, -1], -1.5)
print(fires(np.column_stack([either, not_both]), [1, 1], 1.5))

# %% 2
wins = {}
for units, epochs in [(2, 150), (2, 1500), (3, 150)]:
    settings = {**plain, "epochs": epochs}
    nets = [MLP((units,), **settings, random_state=s) for s in range(20)]
    wins[units, epochs] = sum(n.fit(X, y).score(X, y) == 1 for n in nets)
print(wins)

# %% 3
learned = {}
for rate in (0.01, 1, 10, 30):
    settings = {**plain, "learning_rate": rate}
    nets = [MLP((8,), **settings, random_state=s) for s in range(10)]
    learned[rate] = sum(n.fit(X, y).score(X, y) == 1 for n in nets)
print(learned)

# %% 4
from neuralkit import datasets

moons = datasets.make_moons()  # simulated
curved = MLP((8,), **plain, random_state=0).fit(moons.X, moons.labels)
right = curved.score(moons.X, moons.labels)
regions = scenes.decision_regions(curved, moons.X, moons.labels)
draw(regions.titled("Two moons (simulated)"))
