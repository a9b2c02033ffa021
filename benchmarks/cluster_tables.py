"""Simulated tables whose clusters are known, for measuring how well they are found."""

import numpy as np

# How many blobs, the rows in each, the columns, and the least gap in standard deviations.
BLOBS = [
    (2, 10, 3, 12), (3, 15, 2, 8), (2, 60, 1, 7), (3, 50, 4, 5), (2, 200, 2, 4.2),
    (4, 100, 3, 4.5), (3, 60, 12, 5), (5, 80, 30, 7), (3, 40, 100, 12), (8, 40, 5, 6),
    (20, 25, 2, 8), (30, 100, 2, 5), (40, 30, 8, 9), (4, 2000, 6, 4), (15, 330, 2, 3.5),
    (2, 1000, 2, 3.2), (5, 200, 2, 3.8), (3, 70, 7, 4.3),
]  # fmt: skip


def stack(*groups):
    return np.vstack(groups), np.repeat(np.arange(len(groups)), [len(each) for each in groups])


def centres(rng, count, width, apart):
    """Return random centres, the closest two being `apart`."""
    found, side = [], 1.0
    while len(found) < count:
        point = rng.uniform(0, side, width)
        if all(np.linalg.norm(point - other) >= 1 for other in found):
            found.append(point)
        side *= 1.01
    gaps = np.linalg.norm(np.array(found)[:, None] - found, axis=2)
    return np.array(found) * apart / gaps[gaps > 0].min()


def blobs(rng, sizes, width, apart, spreads=(1, 1)):
    places = centres(rng, len(sizes), width, apart)
    return stack(
        *[
            place + rng.uniform(*spreads) * rng.normal(size=(size, width))
            for place, size in zip(places, sizes, strict=True)
        ]
    )


def arc(rng, size, radius, noise, turn=1.0):
    angle = rng.uniform(0, 2 * np.pi * turn, size)
    return radius * np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(
        0, noise, (size, 2)
    )


def spiral(rng, size, phase):
    angle = 2.5 * np.pi * np.sqrt(rng.uniform(0.05, 1, size))
    points = angle[:, None] * np.column_stack([np.cos(angle + phase), np.sin(angle + phase)])
    return points + rng.normal(0, 0.15, (size, 2))


def sheared(rng, table):
    width = table[0].shape[1]
    return table[0] @ (np.eye(width) + rng.normal(0, 0.5, (width, width))), table[1]


def padded(rng, table, extra):
    return np.column_stack([table[0], rng.normal(size=(len(table[0]), extra))]), table[1]


def with_clusters(rng):
    """Yield (name, (rows, labels)). Label -1 is background, which is not scored."""
    for count, size, width, apart in BLOBS:
        name = f"{count} blobs of {size} in {width}-D, {apart} apart"
        yield name, blobs(rng, [size] * count, width, apart)
    yield "uneven sizes", blobs(rng, [600, 100, 30, 15], 3, 8)
    yield "a few small beside large", blobs(rng, [2000, 2000, 100, 100, 100], 2, 9)
    yield "uneven spreads", blobs(rng, [150] * 4, 2, 6, (0.3, 1.8))
    yield "sheared, 2-D", sheared(rng, blobs(rng, [150] * 3, 2, 7))
    yield "sheared, 6-D", sheared(rng, blobs(rng, [100] * 4, 6, 7))
    yield "with idle columns", padded(rng, blobs(rng, [100] * 3, 4, 7), 4)
    X, labels = blobs(rng, [200] * 3, 3, 6)
    yield "rounded", ((X / 1.5).round(), labels)
    X, labels = blobs(rng, [150] * 4, 2, 9)
    background = rng.uniform(X.min(axis=0), X.max(axis=0), (60, 2))
    yield "on a background", (np.vstack([X, background]), np.append(labels, [-1] * 60))
    places = centres(rng, 3, 3, 8)
    yield "heavy tails", stack(*[place + rng.standard_t(3, (150, 3)) for place in places])
    yield "moons", stack(arc(rng, 150, 1, 0.08, 0.5), [1, 0.5] - arc(rng, 150, 1, 0.08, 0.5))
    yield "two rings", stack(arc(rng, 200, 1, 0.06), arc(rng, 200, 0.5, 0.06))
    yield "three rings", stack(*[arc(rng, 200 * radius, radius, 0.1) for radius in (1, 2, 3)])
    yield "a blob in a ring", stack(arc(rng, 300, 4, 0.3), rng.normal(0, 0.7, (100, 2)))
    yield "spirals", stack(spiral(rng, 400, 0), spiral(rng, 400, np.pi))
    turns = 2 * np.pi * np.linspace(0.15, 1.1, 100) ** 0.75
    arms = [turns * np.exp(1j * (turns + 2 * np.pi * arm / 3)) for arm in range(3)]
    yield "thin spirals", stack(*[np.column_stack([arm.real, arm.imag]) for arm in arms])
    yield "noisy moons", stack(arc(rng, 500, 1, 0.14, 0.5), [1, 0.5] - arc(rng, 500, 1, 0.14, 0.5))
    yield (
        "blobs in an arc",
        stack(arc(rng, 110, 6, 0.3, 0.75), *rng.normal([[[-2, 0]], [[2, 0]]], 0.8, (2, 95, 2))),
    )
    bars = [rng.normal([0, 6 * row], [10, 0.7], (150, 2)) for row in range(3)]
    yield "long bars", stack(*bars)
    boxes = [rng.uniform([1.15 * box, 0], [1.15 * box + 1, 1], (400, 2)) for box in range(3)]
    yield "boxes", stack(*boxes)


def without_clusters(rng):
    """Yield (name, rows)."""
    for size, width in [(12, 3), (30, 2), (60, 5), (200, 1), (200, 2), (500, 3), (300, 10),
                        (150, 40), (1000, 2), (5000, 2), (3000, 5)]:  # fmt: skip
        yield f"uniform {size} x {width}", rng.random((size, width))
        yield f"Gaussian {size} x {width}", rng.normal(size=(size, width))
    yield "a gradient", rng.normal(size=(400, 1)) + rng.normal(0, 0.3, (400, 6))
    yield "an even gradient", rng.random((300, 1)) + rng.normal(0, 0.04, (300, 4))
    yield "skewed", rng.exponential(size=(400, 3))
    yield "heavy tails", rng.standard_t(3, (400, 3))
    yield "one ring", arc(rng, 400, 1, 0.08)
    yield "answers from 1 to 5", rng.integers(1, 6, (600, 3)).astype(float)
    yield "coin tosses", rng.integers(0, 2, (400, 5)).astype(float)


def with_idle_gaps(rng):
    """Yield (name, rows) for tables whose only gaps are those of zeros, limits or coin tosses."""
    for size, width, zeros in [(60, 2, 0.5), (150, 3, 0.4), (400, 6, 0.7), (1000, 3, 0.2)]:
        present, shape = rng.random((size, width)) > zeros, f"{size} x {width}"
        yield f"zeros among amounts, {shape}", present * rng.lognormal(3, 1, present.shape).round(1)
        yield f"zeros among lengths, {shape}", present * rng.normal(50, 8, present.shape).round(1)
    yield "zeros among counts", (rng.random((200, 4)) > 0.5) * rng.poisson(6, (200, 4))
    richness = rng.normal(size=(200, 1)) + rng.normal(size=(200, 5))
    yield "zeros along a gradient", (richness > 0) * np.exp(2 + richness).round(1)
    yield "below a limit", np.where((X := rng.lognormal(0, 1, (200, 3)).round(2)) < 0.8, 0.4, X)
    for size, kinds in [(40, ["FM"]), (200, ["FM"]), (200, ["abcd"]), (200, ["FM", "yn", "abc"])]:
        words = [rng.choice(list(each), size).astype(object) for each in kinds]
        name = f"categories {'/'.join(kinds)} in {size} rows"
        yield name, np.column_stack([rng.normal(size=(size, 3)), *words])
    yield (
        "0 or 1 beside noise",
        np.column_stack([rng.normal(size=200), rng.integers(0, 2, (200, 2))]),
    )


def with_telling_zeros(rng):
    """Yield (name, (rows, labels)) for tables with clusters and many zeros."""
    labels = np.arange(200) % 4
    amounts = rng.lognormal(3, 0.5, (200, 8)).round(1)
    yield "each group has its own column", (amounts[:, :4] * np.eye(4)[labels], labels)
    habits = np.eye(4)[labels].repeat(2, axis=1) * 0.9 + 0.05
    yield "each favours two columns", (amounts * (rng.random((200, 8)) < habits), labels)
    X, labels = blobs(rng, [70] * 3, 3, 7)
    yield (
        "blobs beside idle zeros",
        (np.column_stack([X, np.resize(amounts, (210, 2)) * (rng.random((210, 2)) < 0.5)]), labels),
    )
    yield "blobs with a few zeros", ((X + 30) * (rng.random(X.shape) > 0.05), labels)
