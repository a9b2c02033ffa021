# %% 1
w, b, corrections = np.zeros(2), 0.0, 0
for epoch in range(1, 11):
    for x, target in zip(X, [0, 0, 0, 1], strict=True):
        error = target - int(x @ w + b > 0)
        if error != 0:
            w, b = perceptron_rule(w, b, x, error)
            corrections += 1
            print(f"epoch {epoch}, x = {x}, error {error:+}:", w, b)

# %% 2
timid = Perceptron(learning_rate=0.01, random_state=0)
timid.fit(birds, two.labels)
for model in (judge, timid):
    print(model.n_epochs_, model.weights_)

# %% 3
close = penguins.take(np.flatnonzero(penguins.labels != "Gentoo"))
bills = close.X[:, :2]
rival = Perceptron(random_state=0).fit(bills, close.labels)
print(rival.converged_, rival.score(bills, close.labels))
draw(scenes.decision_regions(rival, bills, close.labels, names=axes))

# %% 4
x1, x2 = X.T
thirds = {"max(x1,x2)": np.maximum(x1, x2), "x1 + x2": x1 + x2}
for name, third in thirds.items():
    model = Perceptron(shuffle=False)
    model.fit(np.column_stack([X, third]), [0, 1, 1, 0])
    print(name, model.converged_)
