# %% 1
tied = np.array([0.9, 0.9, 0.5])
for _ in range(30):
    tied = maxnet_step(tied, inhibition=0.2)
print(tied)
print(Maxnet().run([0.9, 0.9, 0.5]))

# %% 2
needed = {}
for lead in (0.1, 0.01, 0.001):
    activity, needed[lead] = np.array([0.8 + lead, 0.8]), 0
    while np.count_nonzero(activity) > 1:
        activity = maxnet_step(activity, inhibition=0.2)
        needed[lead] += 1
print(needed)

# %% 3
for apart in (2, 3, 6):
    hills = np.full(13, 0.0)
    for peak, height in [(3, 0.9), (3 + apart, 0.6)]:
        hills[peak - 1 : peak + 2] = 0.2, height, 0.2
    print(apart, MexicanHat(rounds=8, ceiling=1).run(hills).round(1))

# %% 4
templates = arts[0.5].templates_
print(templates.sum(axis=1))
draw(scenes.patterns(templates))
