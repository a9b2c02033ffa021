# %% 1
tallest = {}
for noise in (0.4, 0.8, 1.2, 1.6):
    points = datasets.make_blobs(noise=noise).X  # simulated
    ridges = SOM(50, random_state=0).fit(points).u_matrix()
    tallest[noise] = ridges.max() / np.median(ridges)
    print(noise, round(tallest[noise], 1))


# %% 2
def ridge_tops(points):
    chain = SOM(15, random_state=0).fit(points)
    highest = np.argsort(chain.hit_weighted_u_matrix(points))[-3:]
    return sorted(chain.weights_[highest].round(1).tolist())


for make in (datasets.make_weak_blobs, datasets.make_uniform):
    print(make.__name__)
    for seed in range(3):
        print(ridge_tops(make(2000, random_state=seed).X))

# %% 3
closed = SOM(50, topology="ring", random_state=0).fit(blobs)
loop = closed.u_matrix()
draw(scenes.u_vector(closed).titled("A ring (simulated)"))
above = loop > 3 * np.median(loop)
around = np.sum(above & ~np.roll(above, 1))
