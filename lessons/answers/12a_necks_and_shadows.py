# %% 1
from neuralkit.projection import continuity

kept = {name: continuity(rings.X, Y, 10) for name, Y in layouts.items()}
for name, value in kept.items():
    print(f"{name} {value:.3f}")

# %% 2
slope = np.array([30, 20, 10, 2, 1])
print(lower_peak(slope))
