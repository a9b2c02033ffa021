# %% 1
from_above = [4.0]
for _ in range(2):
    from_above.append(from_above[-1] - 0.1 * slope(from_above[-1]))
print(*from_above)

# %% 2
swings = [1.0]
for _ in range(5):
    swings.append(swings[-1] - 0.4 * slope(swings[-1]))
print(*np.round(swings, 2))

# %% 3
rows, tilt, height = x[:, None], np.zeros(1), 0.0
for _ in range(1000):
    tilt, height = delta_rule(tilt, height, rows, t, rate=0.1)
print(f"w = {tilt[0]:.3f}   b = {height:.3f}")

# %% 4
corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
xor, flat, level = np.array([0, 1, 1, 0]), np.array([1.0, -2.0]), 0.0
for _ in range(1000):
    flat, level = delta_rule(flat, level, corners, xor, rate=0.5)
print((corners @ flat + level).round(3))
