"""Lesson 4. A hidden layer. With the prose: neuralkit lesson 4"""

# %% question
import numpy as np

from neuralkit import MLP, scenes
from neuralkit.feedforward import XOR, fires, forward, sigmoid
from neuralkit.terminal import draw, watch

# %% wired
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
both, either = fires(X, [1, 1], 1.5), fires(X, [1, 1], 0.5)
hidden = np.column_stack([both, either])
y = fires(hidden, [-1, 1], 0.5)
for row in range(4):
    print("x =", X[row], " hidden =", hidden[row], " y =", y[row])

# %% diagram
watch(XOR.fire_steps([[1, 1]]), title="XOR, wired by hand")

# %% smooth
for total in (-4, -1, 0, 1, 4):
    print(f"sum {total:+}   output {sigmoid(total):.2f}")

# %% forward
weights = [np.array([[1.0, -1.0], [0.5, 1.0]]), np.array([[2.0], [-1.0]])]
biases = [np.array([-1.0, 1.0]), np.array([-0.5])]
x = np.array([[1.0, 0.0]])
layers = forward(weights, biases, x, "sigmoid")
print("hidden:", layers[1], " output:", layers[2])

# %% live
plain = {"optimizer": "sgd", "learning_rate": 1, "epochs": 150}
net = MLP(hidden=(8,), **plain, random_state=0)
watch(net.fit_steps(X, y), title="Learning XOR")

# %% regions
draw(scenes.decision_regions(net, X, y, names=["x1", "x2"]))

# %% narrow
solved = {}
for units in (1, 2, 8):
    nets = [MLP((units,), **plain, random_state=s) for s in range(20)]
    perfect = [each.fit(X, y).score(X, y) == 1 for each in nets]
    solved[units] = sum(perfect)
    print(f"hidden units: {units}  ", *np.where(perfect, "#", "."))

# %% try
