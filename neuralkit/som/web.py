"""A web of rows, each linked to its nearest neighbours. `clusters.py` looks for its thin places.

group   the numbers of some rows, in order
ends    (2, n_links): the row that each link leaves, and the one that it reaches
"""

import numpy as np

from neuralkit.matrix import (
    Indices,
    Matrix,
    Vector,
    group_sums,
    nearest_rows,
    pairwise_distances,
    rank_nearest,
)

LINKS, STRONG_LINKS = 40, 6  # from each row; links fade beyond the first few
KNOTS = 300
TINY = 1e-12


def content_order(rows: Matrix) -> Indices:
    """Return an order that the rows' values decide, so that sorting a table changes no result."""
    direction = np.random.default_rng(0).normal(size=rows.shape[1:])
    return np.argsort(np.where(np.isnan(rows), np.pi, rows) @ direction)


def originals(rows: Matrix) -> Indices:
    """Return the rows that are not copies, such as a site's values beside each fish caught there.

    Rows of categories or of coarse values are equal by chance, and every one of those counts.
    """
    firsts = np.unique(rows, axis=0, return_index=True)[1]
    fine_columns = sum(len(np.unique(column)) > max(LINKS, len(firsts)) / 2 for column in rows.T)
    are_copied = fine_columns >= 2 and len(rows) >= 2 * len(firsts)
    return np.sort(firsts) if are_copied else np.arange(len(rows))


def unround(rows: Matrix, rng: np.random.Generator) -> Matrix:
    """Return the rows with repeated values spread out, so that rounding makes no gaps."""
    rows = np.asarray((rows - rows.mean(axis=0)) / (np.ptp(rows, axis=0).max() or 1))
    shifts: dict[bytes, Vector] = {}
    for number, column in enumerate(rows.T):
        values, which, repeats = np.unique(column, return_inverse=True, return_counts=True)
        steps = _steps(values)
        # People favour round numbers, and a few rows in between do not close those steps.
        if (favoured := repeats >= repeats.max() / 8).sum() >= 5:
            steps[favoured] = _steps(values[favoured])
        steps = steps.clip(max=np.ptp(np.quantile(column, [0.1, 0.9])))
        widths = np.maximum(steps * (1 - (5 / repeats) ** 2), 1e-6)  # a few repeats may stay
        # One measurement, given twice in different units, must move as one.
        key = which.tobytes() if len(values) >= 5 else bytes(number)
        column += widths[which] * shifts.setdefault(key, rng.uniform(-0.5, 0.5, len(column)))
    return rows


def _steps(values: Vector) -> Vector:
    """Return the distance from each of some sorted values to the nearest other."""
    gaps = np.diff(values, prepend=-np.inf, append=np.inf)
    return np.asarray(np.minimum(gaps[:-1], gaps[1:]))


class Web:
    """Rows in random order, each linked to its nearest neighbours."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        # A row is its own nearest. A lone row has no other.
        self.neighbours = rank_nearest(rows, rows, min(LINKS + 1, len(rows)))[:, len(rows) > 1 :]
        lengths = np.column_stack(
            [np.linalg.norm(rows - rows[each], axis=1) for each in self.neighbours.T]
        )
        strong = min(STRONG_LINKS, max(2, len(rows) // 4), lengths.shape[1])
        # Lengths are judged by what is usual nearby, so sparse crowds hold together too.
        usual = lengths[:, strong - 1] + TINY
        # In crowds of a handful, that link already leaves the crowd, and dwarfs the first few.
        usual *= min(1, 2 * np.median((lengths[:, min(2, strong - 1)] + TINY) / usual))
        strengths = np.exp(-(lengths**2) / (usual[:, None] * usual[self.neighbours])) + 1e-100
        totals = strengths.sum(axis=1, keepdims=True)
        self.strengths = strengths * np.median(totals) / totals  # a stray row holds on as firmly
        self.strong_share = (strong / lengths.shape[1]) ** 2  # of the links across a gapless place

    def links(self, group: Indices) -> tuple[Indices, Vector]:
        """Return the (2, nlinks) ends of the links inside a group, and their strengths."""
        inside = np.full(len(self.rows), -1)
        inside[group] = np.arange(len(group))
        others = inside[self.neighbours[group]]
        kept = others >= 0
        return np.array([kept.nonzero()[0], others[kept]]), self.strengths[group][kept]

    def closeness(self, groups: list[Indices]) -> Matrix:
        """Return the links between two groups, per row of the smaller. Nearness breaks ties."""
        members = np.concatenate(groups)
        numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        ends, strengths = self.links(members)
        links, sizes = _between(numbers[ends], strengths, len(groups)), np.bincount(numbers)
        centres = group_sums(self.rows[members], numbers, len(groups)) / sizes[:, None]
        closeness = links / np.minimum.outer(sizes, sizes)
        closeness -= 1e-6 * pairwise_distances(centres, centres)
        np.fill_diagonal(closeness, -np.inf)
        return np.asarray(closeness)


def line_ups(rows: Matrix, ends: Indices, strengths: Vector) -> list[Indices]:
    """Return each row's place in three line-ups that keep linked rows near each other.

    They are the slowest ways in which a web of springs can swing (Shi and Malik, 2000). To be
    quick, we find them for a few knots of rows, and then let each row settle among its neighbours.
    """
    knots = min(len(rows), KNOTS)
    knot = nearest_rows(rows, rows[:knots])[0]
    knot[:knots] = np.arange(knots)
    links = _between(knot[ends], strengths, knots) + 1e-6 / knots
    scale = links.sum(axis=1, keepdims=True) ** -0.5
    swings = (scale * np.linalg.eigh(scale * links * scale.T)[1])[knot, -2:-5:-1]
    totals = np.bincount(ends[0], strengths, len(rows)) + 1e-300
    places = []
    for swing in swings.T:
        for _ in range(6 if knots < len(rows) else 0):
            swing = np.bincount(ends[0], strengths * swing[ends[1]], len(rows)) / totals
        places.append(np.argsort(np.argsort(swing)))
    return places


def crossing(ends: Indices, strengths: Vector, count: int) -> Vector:
    """Return the strength of the links that pass over each of the gaps between `count` places."""
    opened = np.bincount(np.minimum(*ends), strengths, count)
    closed = np.bincount(np.maximum(*ends), strengths, count)
    return np.maximum(np.cumsum(opened - closed)[:-1] / 2, TINY)  # most links go both ways


def _between(ends: Indices, strengths: Vector, count: int) -> Matrix:
    links = np.bincount(ends[0] * count + ends[1], strengths, count**2).reshape(count, count)
    return np.asarray(links + links.T, dtype=float)
