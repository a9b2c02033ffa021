# %% 1
hurried = gases(circles, max_age=2)
brief = pieces(hurried)
print(brief)

# %% 2
found = {}
for size in (8, 200):
    three = [GrowingNeuralGas(size, random_state=s) for s in range(3)]
    found[size] = pieces(each.fit(circles) for each in three)
print(found)

# %% 3
linked = datasets.make_rings().X  # simulated
apart = pieces(gases(linked))
print(apart)

# %% 4
towns = datasets.make_uniform(30).X  # simulated
band = GrowingSOM(90, topology="ring", random_state=0).fit(towns)
print(*band.order(towns)[:15], "...")
draw(scenes.mesh(band, towns).titled("A ring (simulated)"))
