"""Lesson 3. The perceptron. With the prose: neuralkit lesson 3"""

# %% question
import numpy as np

from neuralkit import Perceptron, datasets, scenes
from neuralkit.feedforward import perceptron_rule
from neuralkit.terminal import draw, watch

# %% rule
w, b = np.zeros(2), 0.0
x, target = np.array([0, 1]), 1
error = target - int(x @ w + b > 0)
w1, b1 = perceptron_rule(w, b, x, error)
print("w =", w1, " b =", b1)

# %% learn
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
corrections = 0
for epoch in range(1, 6):
    for x, target in zip(X, [0, 1, 1, 1], strict=True):
        error = target - int(x @ w + b > 0)
        if error != 0:
            w, b = perceptron_rule(w, b, x, error)
            corrections += 1
            print(f"epoch {epoch}, x = {x}, error {error:+}:", w, b)

# %% live
penguins = datasets.load_penguins()
two = penguins.take(np.flatnonzero(penguins.labels != "Chinstrap"))
birds = two.X[:, :2]  # the bill's length and depth, in mm
judge = Perceptron(random_state=0)
watch(judge.fit_steps(birds, two.labels), title="Adelie or Gentoo?")

# %% boundary
accuracy = judge.score(birds, two.labels)
axes = ["bill length (mm)", "bill depth (mm)"]
draw(scenes.decision_regions(judge, birds, two.labels, names=axes))

# %% xor
single = Perceptron(epochs=1000, shuffle=False).fit(X, [0, 1, 1, 0])
mistakes = [int(row["mistakes"]) for row in single.history_ if row]
print("mistakes in each epoch:", *mistakes[:10], "...", *mistakes[-3:])

# %% restless
restless = Perceptron(epochs=8, random_state=0)
steps = restless.fit_steps(X, [0, 1, 1, 0], detail="sample")
watch(steps, title="XOR: no line will do")

# %% proof

# %% lift
lifted = np.column_stack([X, X[:, 0] * X[:, 1]])
wider = Perceptron(shuffle=False).fit(lifted, [0, 1, 1, 0])
print(lifted)
print("answers:", wider.predict(lifted))

# %% try
