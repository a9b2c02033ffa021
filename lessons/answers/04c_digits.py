# %% 1
luck, by_width = np.random.default_rng(1), {}
for middle in ([], [2], [8], [32]):
    other = start([64, *middle, 10], luck)
    list(train(other, X, y, luck))
    by_width[sum(middle)] = accuracy(other, X_test, y_test)
    print(middle, f"{by_width[sum(middle)]:.1%}")

# %% 2
luck = np.random.default_rng(1)
mixed, blind = luck.permutation(64), start([64, 32, 10], luck)
list(train(blind, X[:, mixed], y, luck))
scrambled = accuracy(blind, X_test[:, mixed], y_test)
draw(scenes.patterns(X_test[:4, mixed]))

# %% 3
luck = np.random.default_rng(1)
rash = start([64, 32, 10], luck)
list(train(rash, X, y, luck, epochs=5, rate=10))
dead = np.sum(forward(*rash, X)[1].max(axis=0) == 0)
print(dead, f"{accuracy(rash, X, y):.0%}")

# %% 4
static = np.random.default_rng(1).random((1000, 64))  # simulated
sureness = np.median(forward(*net, static)[-1].max(axis=1))
draw(scenes.patterns(static[:4]))

# %% 5
luck, squares = np.random.default_rng(1), X.reshape(-1, 8, 8)
copies = [np.roll(squares, by, axis=2).reshape(-1, 64) for by in (-1, 0, 1)]
wiser = start([64, 32, 10], luck)
list(train(wiser, np.vstack(copies), np.tile(y, 3), luck, epochs=15))
mended = accuracy(wiser, moved, y_test)
print(f"{shifted:.0%} -> {mended:.0%}")
