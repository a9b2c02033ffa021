# %% 1
divided = sorted({before.subguild(name) for name in before.split.subguilds})
print(*divided, sep="\n")

# %% 2
quick = trophic.protocol(epochs=14)
raw = SOM((8, 6), init="random", phases=quick, random_state=0)
meal_sizes = raw.fit(river.amounts).weights_.sum(axis=1)
print(np.sort(meal_sizes).round(1))

# %% 3
finer = trophic.find_meals(river, 8, som=trained)
print(*(kind.heading for kind in finer.kinds), sep="\n")
