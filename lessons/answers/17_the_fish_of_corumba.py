# %% 1
divided = sorted({before.subguild(name) for name in before.split.subguilds})
print(*divided, sep="\n")

# %% 2
raw = SOM((8, 6), init="random", phases=quick, random_state=0)
meal_sizes = raw.fit(river.amounts).weights_.sum(axis=1)
print(np.sort(meal_sizes).round(1))

# %% 3
generalists = {}
for threshold in (0.5, 2 / 3, 0.9):
    again = trophic.analyse(river, threshold=threshold, epochs=14, maps=4)
    generalists[threshold] = len(again["river"].guilds.get("generalist", []))
    print(f"{threshold:.2f}", generalists[threshold])

# %% 4
steady = [[1, 1]] * 20
moody = [[1, 0], [0, 1]] * 10
pair = trophic.Survey.from_arrays(steady + moody, [1] * 20 + [2] * 20)
units = trophic.analyse(pair, epochs=14, maps=1).periods[0].map.units
print(np.unique(units[:20]), np.unique(units[20:]))
