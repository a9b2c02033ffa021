# %% 1
centred = meals - meals.mean(axis=0)
print(centred.round(2))

# %% 2
nearest = squared.argmin(axis=1)
print(nearest)

# %% 3
again = list(steps)
print(again, list(halving(16)))
