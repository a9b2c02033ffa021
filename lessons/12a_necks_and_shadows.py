"""Lesson 12a. Necks and shadows. With the prose: neuralkit lesson 12a"""

# %% question
import numpy as np

from neuralkit import SOM, datasets, scenes
from neuralkit.projection import PCA, CurvilinearComponents, trustworthiness
from neuralkit.scenes import (
    ALARM,
    INK,
    MUTED,
    Links,
    Plane,
    Points,
    Slider,
    line,
    live,
)
from neuralkit.som import lower_peak
from neuralkit.terminal import draw


def layout(Y, name=""):
    return Plane([Points(Y, color=rings.labels)], title=name)


# %% figure crossing
cloud = np.random.default_rng(0).normal(size=(80, 2))  # simulated
cloud[:, 0] += np.repeat([-2.2, 2.2], 40)
nearest = np.linalg.norm(cloud[:, None] - cloud, axis=2).argsort(axis=1)
pairs = np.array([(i, j) for i in range(80) for j in nearest[i, 1:7]])
pairs = np.unique(np.sort(pairs), axis=0)


@live(place=Slider("place", -2, np.arange(-8, 9) / 2))
def crossing(place):
    ends_left = cloud[pairs, 0] < place
    cut = ends_left[:, 0] != ends_left[:, 1]
    marks = [
        Links(cloud, pairs[~cut], MUTED),
        Links(cloud, pairs[cut], ALARM),
        Points(cloud, color=0),
        line([(place, -3), (place, 3)], INK, dashed=True),
    ]
    plane = Plane(marks, [[-5.5, -3], [5.5, 3]])
    return scenes.scene(plane, f"Links cut: {cut.sum()}", simulated=True)


draw(crossing)

# %% neck
crossed = np.array([9, 16, 1, 25, 12])
print("links across:", crossed)
print("lower peak:  ", lower_peak(crossed))

# %% shadow
rings = datasets.make_rings(400)
shadow = PCA().fit_transform(rings.X)
draw(scenes.scene(layout(shadow, "PCA"), simulated=True))


# %% figure turning
@live(
    spin=Slider("spin", 30, range(0, 181, 15)),
    tilt=Slider("tilt", 30, range(0, 181, 15)),
)
def turning(spin, tilt):
    a, b = np.radians([spin, tilt])
    across = [np.cos(a), np.sin(a), 0]
    up = [-np.sin(a) * np.cos(b), np.cos(a) * np.cos(b), np.sin(b)]
    Y = (rings.X - rings.X.mean(axis=0)) @ np.transpose([across, up])
    wall = Plane([Points(Y, color=rings.labels)], [[-2, -2], [2, 2]])
    width = f"Variance of the shadow: {Y.var(axis=0).sum():.2f}"
    return scenes.scene(wall, width, simulated=True)


draw(turning)

# %% trust
trust = {"PCA": trustworthiness(rings.X, shadow, 10)}
print(f"trustworthiness: {trust['PCA']:.3f}")

# %% rivals
grid = SOM((12, 12), random_state=0).fit(rings.X)
layouts = {
    "PCA": shadow,
    "CCA": CurvilinearComponents(random_state=0).fit_transform(rings.X),
    "SOM": grid.lattice_.positions[grid.predict(rings.X)],
}
for name, Y in layouts.items():
    trust[name] = trustworthiness(rings.X, Y, 10)
    print(f"{name} {trust[name]:.3f}")

# %% pictures
panels = [layout(Y, name) for name, Y in layouts.items()]
draw(scenes.scene(*panels, simulated=True))

# %% try
