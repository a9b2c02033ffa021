"""Lesson 16a. Neighbours and rules. With the prose: neuralkit lesson 16a"""

# %% question
import numpy as np

from neuralkit import (
    CombinatorialNetwork,
    KNeighbors,
    RBFRegressor,
    datasets,
    scenes,
    trophic,
)
from neuralkit.feedforward import (
    fuzzy_and,
    fuzzy_evidence,
    pruned_weights,
    reward_and_punish,
)
from neuralkit.memory import nearest_examples
from neuralkit.scenes import Handle, Plane, Points, Slider, live
from neuralkit.terminal import draw, watch

rng = np.random.default_rng(0)
survey = trophic.simulate_corumba(random_state=0)
river = survey.take(survey.periods == "river")

# Five main foods, each made of one or two of the survey's columns.
foods = ["insect", "fish", "algae", "plant", "detritus"]
parts = [[1, 2], [5], [7], [8, 9], [10]]
diets = np.column_stack([river.proportions[:, p].sum(axis=1) for p in parts])

# A stomach's label is the guild of its species. Generalists are left out.
guilds = ["insect-eater", "fish-eater", "plant-eater", "detritus-eater"]
called = dict(zip(river.guilds, guilds, strict=True))
planted = trophic.published_guilds("river")
labels = np.array([called.get(planted.get(s), "") for s in river.species])
order = rng.permutation(np.flatnonzero(labels != ""))
X, y = diets[order[:500]], labels[order[:500]]
X_new, y_new = diets[order[500:1000]], labels[order[500:1000]]

# %% figure voting
few = datasets.make_blobs(40, [[7, 3], [4, 5]], noise=1.3)
keys = [scenes.LegendEntry(guilds[n], n) for n in (0, 1)]


@live(
    query=Handle("new", (5.5, 4)),
    k=Slider("k", 3, [1, 3, 5, 9, 15, 25]),
)
def voting(query, k):
    voters = KNeighbors(k).fit(few.X, few.labels)
    near = voters.neighbours([query])[0]
    spokes = scenes.arrow(query, few.X[near], few.labels[near], arrows=False)
    marks = [spokes, Points(few.X, "dot", few.labels)]
    axes = ["insect (ml)", "fish (ml)"]
    plane = Plane(marks, [[0, 0], [11, 9]], axes=axes, legend=keys)
    votes = np.bincount(few.labels[near], minlength=2)
    answer = guilds[voters.predict([query])[0]]
    caption = f"By {votes.max()} to {votes.min()}: {answer}"
    return scenes.scene(plane, caption, simulated=True)


draw(voting)

# %% nearest
known = np.array([[9, 1], [7, 0], [4, 5], [1, 8], [6, 2]])
eats, stomach = np.array(list("IIFFI")), np.array([[5, 4]])
print("squared distances:", np.sum((known - stomach) ** 2, axis=1))
three = eats[nearest_examples(stomach, known, k=3)[0]]
print("the three nearest:", *three)

# %% figure stomachs
shares = scenes.Grid(X[:5], y[:5], foods, scale=scenes.Scale("heat", 0, 1))
draw(scenes.scene(shares, simulated=True))

# %% k
own, new = {}, {}
for k in (1, 5, 15, 100, 500):
    voters = KNeighbors(k).fit(X, y)
    own[k], new[k] = voters.score(X, y), voters.score(X_new, y_new)
    print(
        f"k = {k:3}: remembered {own[k]:.0%}   new {new[k]:.0%}  (simulated)"
    )

# %% useless
tags = rng.integers(0, 1000, (2, 500))
tagged = np.column_stack([X, tags[0]]), np.column_stack([X_new, tags[1]])
fooled = KNeighbors(5).fit(tagged[0], y).score(tagged[1], y_new)
print(f"{new[5]:.0%} -> {fooled:.0%}  (simulated)")

# %% figure grading
WORDS = ["low", "medium", "high"]
steps = np.linspace(0, 1, 9)
truths = dict(zip(WORDS, fuzzy_evidence(steps[:, None]).T, strict=True))
triangles = scenes.curves(truths, steps, xlabel="share", ylabel="truth")


@live(share=Slider("share", 0.125, steps))
def grading(share):
    degrees = fuzzy_evidence(np.array([[share]]))[0]
    ruler = scenes.line([[share, 0], [share, 1]], scenes.INK, dashed=True)
    bars = scenes.Bars(degrees, WORDS, np.arange(3), span=(0, 1))
    return scenes.scene(triangles.plus(ruler), bars, widths=(3, 2))


draw(grading)

# %% fuzzy
for share in (0.0, 0.1, 0.5, 0.8):
    print(share, "->", fuzzy_evidence(np.array([[share]]))[0].round(2))

# %% and
evidence = fuzzy_evidence(np.array([[0.1, 0.8]]))  # insect, fish
firing = fuzzy_and(evidence, np.array([[0, 5]])).item()  # low, high
print(round(firing, 2))

# %% reward
activity = np.array([[1.0], [0.6], [0.9], [0.5], [0.0]])
is_fish_eater = np.array([[1], [1], [1], [0], [0]])
rewards, punishments = reward_and_punish(activity, is_fish_eater)
weight = pruned_weights(rewards, punishments, threshold=0.1).item()
print(rewards.item(), punishments.item(), "->", weight)

# %% rules
expert = CombinatorialNetwork(scaling="none").fit(X, y)
print(expert.rules(foods, most=2))
by_rules, count = expert.score(X_new, y_new), np.sum(expert.weights_ > 0)
print(f"{count} rules; {by_rules:.0%} of new stomachs right (simulated)")

# %% prune
pruned, left = {}, {}
for threshold in (0.1, 0.4, 0.7, 0.99):
    terse = CombinatorialNetwork(2, threshold, "none").fit(X, y)
    right = pruned[threshold] = terse.score(X_new, y_new)
    rules = left[threshold] = np.sum(terse.weights_ > 0)
    print(f"{threshold:<4}: {rules:2} rules, {right:.0%} right (simulated)")

# %% series
stock = [rng.uniform(0.2, 0.8)]
for _ in range(599):
    stock.append(3.9 * stock[-1] * (1 - stock[-1]))
counts = np.array(stock) + rng.normal(0, 0.005, 600)
chart = scenes.curves({"fish stock": counts[:40]}, xlabel="year")
draw(scenes.scene(chart, simulated=True))

# %% windows
before, after = counts[:-1, None], counts[1:]
past, future = slice(0, 300), slice(300, None)
print(before[:3].round(2), "->", after[:3].round(2))

# %% live
seer = RBFRegressor(centres=10, random_state=0)
steps = seer.fit_steps(before[past], after[past])
watch(steps, title="Next year from this year (simulated)")

# %% forecast
guesses = {
    "A": before[future, 0],
    "B": np.full(299, after[past].mean()),
    "C": seer.predict(before[future]),
}
miss = {name: np.abs(g - after[future]).mean() for name, g in guesses.items()}
for name, size in miss.items():
    print(f"{name} misses by {size:.3f} (simulated)")

# %% horizon
ahead, forecasts, misses = counts[300:570], [], []
for years in range(1, 21):
    ahead = seer.predict(ahead[:, None])
    forecasts.append(ahead)
    misses.append(np.abs(ahead - counts[300 + years : 570 + years]).mean())
curves = {"RBF network": misses, "always the mean": [miss["B"]] * 20}
draw(scenes.curves(curves, xlabel="years ahead", ylabel="miss (simulated)"))


# %% figure diverging
@live(start=Slider("from year", 300, range(300, 320)))
def diverging(start):
    paths = {
        "what happened": counts[start + 1 : start + 21],
        "forecast": np.array(forecasts)[:, start - 300],
    }
    chart = scenes.curves(paths, xlabel="years ahead", ylabel="fish stock")
    return scenes.scene(chart, simulated=True)


draw(diverging)

# %% five

# %% try
