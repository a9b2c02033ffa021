# %% 1
brief = pieces(circles, max_age=2)
frail = GrowingNeuralGas(60, max_age=2, random_state=0).fit(circles)
print(brief, len(frail.weights_))

# %% 2
found = {}
for size in (8, 200):
    gases = [GrowingNeuralGas(size, random_state=s) for s in range(3)]
    found[size] = [each.fit(circles).n_clusters_ for each in gases]
print(found)

# %% 3
linked = datasets.make_rings().X  # simulated
apart = pieces(linked)
print(apart)

# %% 4
towns = datasets.make_uniform(30).X  # simulated
band = GrowingSOM(90, topology="ring", random_state=0).fit(towns)
print(*band.order(towns)[:15], "...")
draw(scenes.mesh(band, towns).titled("A ring (simulated)"))
