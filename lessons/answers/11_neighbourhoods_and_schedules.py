# %% 1
rescue = [
    Phase(epochs=3, rate=0.5, radius=4, decay="constant"),
    Phase(epochs=4, rate=0.5, radius=(4, 0.5), decay="linear"),
]
rescued = SOM((8, 8), "rectangular", init=worst.weights_, phases=rescue)
rescued.set_params(random_state=0).fit(X)
draw(compare({"From radius 1": worst, "Widened again": rescued}))

# %% 2
flat = [net((1, 0.5), init="pca", seed=s).fit(X) for s in range(10)]
folded = sum(map(is_twisted, flat))
print(folded)

# %% 3
fit, order = grade("exponential", net((4, 0.5), "exponential").fit(X))

# %% 4
ring = datasets.make_uniform(300, "ring").X  # simulated
draped = net((4, 0.5)).fit(ring)
idle = draped.hits(ring) == 0
from_middle = np.linalg.norm(draped.weights_ - 0.5, axis=1)
print(from_middle[idle].round(2))
draw(scenes.mesh(draped, ring).titled("A ring (simulated)"))
