# %% 1
alike = datasets.load_letters("EFP", bipolar=True).X
muddled = Hopfield().fit(alike)
draw(
    scenes.patterns(alike, columns=3).titled("shown"),
    scenes.patterns(muddled.recall(alike), columns=3).titled("recalled"),
)
print(alike @ alike.T)
print(letters @ letters.T)

# %% 2
recalled = memory.recall(corrupt(originals, 20 / 25, random_state=0))
negatives = (recalled == -originals).all(axis=1).mean()
draw(scenes.patterns(recalled[100::200]))

# %% 3
exact = Hopfield(rule="pseudoinverse").fit(alphabet)
kept = 26 - len(exact.unstable_patterns())
probes = corrupt(alphabet, 2 / 25, random_state=0)
repaired = (exact.recall(probes) == alphabet).all(axis=1).sum()
print(kept, repaired)

# %% 4
near = [0.1, 0.14, 0.18, 0.22]
small = capacity_experiment(100, near).recalled
large = capacity_experiment(1000, near, trials=1).recalled
for load, few, many in zip(near, small, large, strict=True):
    print(f"{load:.2f}   100: {few:4.0%}   1000: {many:4.0%}")
