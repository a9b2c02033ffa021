# %% 1
enough = next(
    n for n in range(5, 200, 5) if trophic.wilson_interval(0.8, n)[0] > 2 / 3
)
print(enough, np.round(trophic.wilson_interval(0.8, enough), 2))

# %% 2
generalists = {}
for threshold in (0.5, 2 / 3, 0.9):
    again = trophic.analyse(river, threshold=threshold, epochs=14, maps=4)
    generalists[threshold] = len(again["river"].guilds.get("generalist", []))
    print(f"{threshold:.2f}", generalists[threshold])
