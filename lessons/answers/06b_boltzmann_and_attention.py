# %% 1
warm = softmax((w * both + states @ b) / 2)
chilly = softmax((w * both + states @ b) / 0.25)
print(warm.round(2), chilly.round(2))

# %% 2
hasty = solved(np.linspace(0.35, 0.15, 10))
print(hasty, cooled)

# %% 3
bare = BoltzmannMachine(1, **settings, random_state=0).fit(shown)
share = np.exp(bare.score_samples(stripes)).sum()
print(f"{share:.0%}")

# %% 4
negative = -alphabet[19]
returned = modern.recall(negative)
draw(scenes.patterns([negative, returned]))
