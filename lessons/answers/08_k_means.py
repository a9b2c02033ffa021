# %% 1
centres = np.array([A, F, G])
for _ in range(3):
    labels = assign(X, centres)
    centres = move_centres(X, labels, centres)
    error = total_error(X, labels, centres)
    print(groups(labels), f" error: {error:.3f}")

# %% 2
stretched = KMeans(3, random_state=0).fit(X * [1, 10])
print(groups(stretched.labels_))

# %% 3
with_stray = KMeans(3, random_state=0).fit(np.vstack([X, [30, 30]]))
print(groups(with_stray.labels_[:7]), round(with_stray.inertia_, 3))

# %% 4
ten = KMeans(10, random_state=0).fit(train.X)
tally = np.zeros((10, 10), int)  # a row per centre, a column per digit
np.add.at(tally, (ten.labels_, train.labels.astype(int)), 1)
for row in tally:
    print({int(d): int(row[d]) for d in np.argsort(-row)[:2]})
purity = tally.max(axis=1) / tally.sum(axis=1)
clean = sorted(tally.argmax(axis=1)[purity > 0.9])
mixed = np.argsort(-tally[purity.argmin()])[:2]
split = (tally.max(axis=0) / tally.sum(axis=0)).argmin()
draw(scenes.patterns(ten.cluster_centers_, columns=5))
