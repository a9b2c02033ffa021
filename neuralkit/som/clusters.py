"""Finding a map's clusters: cut the rows where they thin out, and nowhere else.

A U-matrix shows a ridge wherever few rows lie between two crowds. Noise makes ridges too, so we
ask the rows, by spectral cuts of their nearest-neighbour graph. A border must show one of these:

neck    a small cut: far fewer links cross it than cross either crowd. This follows any shape.
valley  a dip in the density: on the line between two solid crowds, rows are scarcer midway than
        at either centre. This parts round groups that touch.

Evidence is scaled so that 1 is enough. We cut while there is enough, join again any neighbours
that have too little between them, and give each unit the cluster of most of its rows.

group   the numbers of some rows, in order
side    a mask over a group: True on one side of a border
ends    (2, n_links): the row that each link leaves, and the one that it reaches
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neuralkit.matrix import Indices, Mask, Matrix, Vector, check_count, nearest_rows, rank_nearest
from neuralkit.matrix.distances import pairwise_distances
from neuralkit.matrix.statistics import cross_counts, principal_axes

LINKS, STRONG_LINKS = 40, 6  # from each row; links fade beyond the first few
LANDMARKS = 300
TINY = 1e-12
MOST_ROWS = 3000  # of a longer table, a random sample is enough
MOST_COLUMNS = 100  # of a wider one, its first principal components are
NECK, VALLEY = 8.4, 2.4  # the least that counts, set so that noise seldom reaches either
HINT = 0.5  # evidence below this says nothing of where a border might be
FEWEST = 3  # rows in a cluster


def content_order(rows: Matrix) -> Indices:
    """Return an order that the rows' values decide, so that sorting a table changes no result."""
    direction = np.random.default_rng(0).normal(size=rows.shape[1:])
    return np.argsort(np.where(np.isnan(rows), np.pi, rows) @ direction)


def without_copies(rows: Matrix) -> Indices:
    """Return the rows that are not copies, such as a site's values beside each fish caught there.

    Rows of categories or of coarse values are equal by chance, and every one of those counts.
    """
    firsts = np.unique(rows, axis=0, return_index=True)[1]
    fine_columns = sum(len(np.unique(column)) > max(LINKS, len(firsts)) / 2 for column in rows.T)
    are_copied = fine_columns >= 2 and len(rows) >= 2 * len(firsts)
    return np.sort(firsts) if are_copied else np.arange(len(rows))


def unround(rows: Matrix, rng: np.random.Generator, least: float = 0.0) -> Matrix:
    """Return the rows with repeated values spread out (jittered), so that rounding makes no gaps.

    Every value is spread over at `least` this width, which can keep equal rows apart.
    """
    rows = rows.copy()
    shifts: dict[bytes, Vector] = {}
    for number, column in enumerate(rows.T):
        if not (known := ~np.isnan(column)).any():
            continue
        values, which, repeats = np.unique(column[known], return_inverse=True, return_counts=True)
        steps = _steps(values)
        # People favour round numbers, and a few rows in between do not close those steps.
        if (favoured := repeats >= repeats.max() / 8).sum() >= 5:
            steps[favoured] = _steps(values[favoured])
        steps = steps.clip(max=np.ptp(np.quantile(values[which], [0.1, 0.9])))
        widths = np.maximum(steps * (1 - (5 / repeats) ** 2), least)  # a few repeats may stay
        # One measurement, given twice in different units, must move as one.
        key = which.tobytes() if len(values) >= 5 else bytes(number)
        column[known] += widths[which] * shifts.setdefault(key, rng.uniform(-0.5, 0.5, len(which)))
    return rows


def _steps(values: Vector) -> Vector:
    """Return the distance from each of some sorted values to the nearest other."""
    gaps = np.diff(values, prepend=-np.inf, append=np.inf)
    return np.asarray(np.minimum(gaps[:-1], gaps[1:]))


class NeighborGraph:
    """The k-nearest-neighbour graph of rows in random order. Short links are strong."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        # A row is its own nearest. A lone row has no other.
        self.neighbours = rank_nearest(rows, rows, min(LINKS + 1, len(rows)))[:, len(rows) > 1 :]
        by_rank = [np.linalg.norm(rows - rows[each], axis=1) for each in self.neighbours.T]
        lengths = np.column_stack(by_rank)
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
        """Return the (2, n_links) ends of the links inside a group, and their strengths."""
        inside = np.full(len(self.rows), -1)
        inside[group] = np.arange(len(group))
        others = inside[self.neighbours[group]]
        kept = others >= 0
        return np.array([kept.nonzero()[0], others[kept]]), self.strengths[group][kept]

    def closeness(self, groups: list[Indices]) -> Matrix:
        """Return the links between two groups, per row of the smaller. Nearness breaks ties."""
        count = len(groups)
        numbers = np.full(len(self.rows), count)  # one more group holds any other rows
        for number, group in enumerate(groups):
            numbers[group] = number
        pairs = numbers[:, None], numbers[self.neighbours]
        links, sizes = _between(*pairs, self.strengths, count + 1)[:-1, :-1], [*map(len, groups)]
        centres = np.array([self.rows[group].mean(axis=0) for group in groups])
        closeness = links / np.minimum.outer(sizes, sizes)
        closeness -= 1e-6 * pairwise_distances(centres, centres)
        np.fill_diagonal(closeness, -np.inf)
        return np.asarray(closeness)


def spectral_orders(rows: Matrix, ends: Indices, strengths: Vector) -> list[Indices]:
    """Return each row's place in three orders that keep linked rows near each other.

    They sort the rows by the first eigenvectors of the normalised graph Laplacian, after the
    constant one (Shi and Malik, 2000). Those change as little as they can across strong links.
    To be quick, we find them for a few landmark rows, and then smooth them over all the rows.
    """
    count = min(len(rows), LANDMARKS)
    landmark = nearest_rows(rows, rows[:count])[0]
    landmark[:count] = np.arange(count)
    links = _between(landmark[ends[0]], landmark[ends[1]], strengths, count) + 1e-6 / count
    scale = links.sum(axis=1, keepdims=True) ** -0.5
    eigenvectors = (scale * np.linalg.eigh(scale * links * scale.T)[1])[landmark, -2:-5:-1]
    totals = np.bincount(ends[0], strengths, len(rows)) + 1e-300
    places = []
    for values in eigenvectors.T:
        for _ in range(6 if count < len(rows) else 0):
            values = np.bincount(ends[0], strengths * values[ends[1]], len(rows)) / totals
        places.append(np.argsort(np.argsort(values)))
    return places


def crossing(ends: Indices, strengths: Vector, count: int) -> Vector:
    """Return the strength of the links that pass over each of the gaps between `count` places."""
    opened = np.bincount(np.minimum(*ends), strengths, count)
    closed = np.bincount(np.maximum(*ends), strengths, count)
    return np.maximum(np.cumsum(opened - closed)[:-1] / 2, TINY)  # most links go both ways


def _between(starts: Indices, stops: Indices, strengths: Vector, count: int) -> Matrix:
    cells = (starts * count + stops).ravel()
    links = np.bincount(cells, strengths.ravel(), count**2).reshape(count, count)
    return np.asarray(links + links.T, dtype=float)


@dataclass(frozen=True, eq=False)
class Clusters:
    """A map's clusters, numbered from 0 for the one with most rows. One cluster means none."""

    units: Indices  # the cluster of each unit
    rows: Indices  # the cluster of each row, which is that of its unit
    borders: Vector  # for each cluster, the evidence that parts it from its closest neighbour
    splits: Vector  # for each cluster, the evidence for cutting it again

    @property
    def count(self) -> int:
        return len(self.borders)


class Border(NamedTuple):
    evidence: float
    side: Mask


class ClusterSearch:
    """The search for a map's clusters, given its scaled rows and each row's winning unit.

    Testing every pair of pieces takes half the time. If a count will be given, skip that `rejoin`.
    """

    def __init__(
        self, rows: Matrix, weights: Matrix, winners: Indices, rejoin: bool = True
    ) -> None:
        self.weights, self.winners = weights, winners
        rng = np.random.default_rng(0)
        sample = rng.permutation(content_order(rows))[:MOST_ROWS]
        # A missing cell takes its unit's weight, which is the map's own estimate of it.
        points = np.where(np.isnan(rows[sample]), weights[winners[sample]], rows[sample])
        kept = without_copies(points)
        self.row_units, points = winners[sample][kept], points[kept]
        points = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1)
        # Estimates lie between a column's values, and would hide how coarse those are.
        are_blank = np.isnan(rows[sample][kept])
        spread = unround(np.where(are_blank, np.nan, points), rng, least=1e-6)
        points = np.where(are_blank, points, spread)
        if points.shape[1] > MOST_COLUMNS:
            points = points @ principal_axes(points)[2][:MOST_COLUMNS].T
        self.cutter = Cutter(NeighborGraph(points))
        pieces = self.cutter.cut(np.arange(len(points)))
        self.groups = self.cutter.join(pieces) if rejoin else pieces

    @property
    def most(self) -> int:
        """The most clusters that can be asked for: one for each unit in use."""
        return len(np.unique(self.row_units))

    def clusters(self, count: int | None = None) -> Clusters:
        """Return the clusters found, or `count` of them, with the evidence for each."""
        units, groups = self.divide(count)
        splits = np.array([self.cutter.border(group).evidence for group in groups])
        return Clusters(units, units[self.winners], self.cutter.borders(groups), splits)

    def divide(self, count: int | None = None) -> tuple[Indices, list[Indices]]:
        """Return each unit's cluster, and their groups. A count joins the closest, or cuts more."""
        groups, weights = self.groups, self.weights
        if count is not None:
            check_count("n_clusters", count, high=self.most)
            groups = self.cutter.regroup(groups, count, self.row_units)

        votes = cross_counts(self.row_units, _numbered(groups), (len(weights), len(groups)))
        owners, voted = votes.argmax(axis=1), votes.any(axis=1)
        owners[~voted] = owners[voted][rank_nearest(weights, weights[voted], 1)[~voted, 0]]

        sizes = np.bincount(owners[self.winners], minlength=len(groups))
        by_size = np.argsort(-sizes, kind="stable")
        return np.argsort(by_size)[owners], [groups[number] for number in by_size if sizes[number]]


def neck(crossed: Vector, reaching: Vector) -> Vector:
    """Return the evidence of a neck at each place along an order of the rows.

    `crossed` is the strength of the links that cross each place. It is compared with the widest
    place before it or the widest after it, whichever is narrower. A long, thin gap is wider than
    both, so it is compared with `reaching`: what would cross if there were no gap.
    """
    wide = np.maximum(lower_peak(crossed), reaching)
    # Chance moves a count by about its square root. The fourth root lets a clean gap stand out.
    return np.asarray(4 * np.sqrt(wide) * (1 - (crossed / wide) ** 0.25) / NECK)


def is_chain(spanning: Vector) -> bool:
    """Return whether rows lie in a long single file, from how many links pass over each place.

    Such a file has small breaks by chance, so its long links must count as well.
    """
    return bool(np.median(spanning) < min(0.3 * LINKS**2, len(spanning) / 1.5))


def lower_peak(heights: Vector) -> Vector:
    """Return, for each place, the lower of the highest point before it and the highest after."""
    before, after = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
    return np.asarray(np.minimum(before, after))


def valley(rows: Matrix, side: Mask) -> Border:
    """Return the deepest valley on the line that best parts the two sides."""
    along = rows @ _parting_direction(rows, side)
    low, high = along[side], along[~side]
    spread = np.concatenate([low - low.mean(), high - high.mean()]).std() + TINY
    places = np.linspace(low.mean() - spread / 2, high.mean() + spread / 2, 31)

    def rows_near(width: float) -> Vector:
        windows: Matrix = np.exp(-0.5 * ((along[:, None] - places) / width) ** 2)
        return np.asarray(windows.sum(axis=0) + TINY)

    # Rows are counted in a window that fits the narrower crowd, and in one that fits the gap.
    gap = high.mean() - low.mean() - 3 * spread
    narrow = max(min(low.std(), high.std()) / 2, 0.3 * spread, min(gap / 20, spread))
    broad = max(narrow, gap / 6)
    peak, floor = lower_peak(rows_near(narrow)), rows_near(broad)
    level = (peak + floor) / (narrow + broad)  # the density, if there were no valley
    surprise = peak * np.log(peak / (level * narrow)) + floor * np.log(floor / (level * broad))
    # In standard errors, from the likelihood ratio of two Poisson counts in Gaussian windows.
    depth = np.sqrt(np.sqrt(8) * np.abs(surprise)) * (floor < level * broad)
    return Border(depth.max() / VALLEY, along < places[depth.argmax()])


def best_valley(rows: Matrix, side: Mask) -> Border:
    """Return the valley near a first guess at the border."""
    depth = 0.0
    for _ in range(2):  # better sides give a better line
        if FEWEST <= side.sum() <= len(side) - FEWEST:
            depth, side = valley(rows, side)
    return Border(depth, side)


def is_solid(rows: Matrix) -> bool:
    """Return whether a crowd has rows at its own centre, as a ball has and an arc has not."""
    if len(rows) < FEWEST:
        return False
    distances = pairwise_distances(np.vstack([rows.mean(axis=0), rows[:30]]), rows)
    room = np.sort(distances, axis=1)[:, min(5, len(rows) - 1)]
    return bool(room[0] <= 1.4 * np.median(room[1:]))


class Cutter:
    """Cuts and joins groups of a graph's rows, and remembers the borders that it has weighed."""

    def __init__(self, graph: NeighborGraph) -> None:
        self.graph = graph
        self._borders: dict[bytes, Border] = {}

    def cut(self, group: Indices, patient: bool = True) -> list[Indices]:
        """Return a group's pieces. A weak cut is kept only if it leads to a strong one.

        No one border runs right across a field of touching crowds, but each pair of them has one.
        So we go on while there is a hint of a border, and for one cut more.
        """
        evidence, side = self.border(group)
        strong, hinted = evidence >= 1, evidence > HINT
        if not strong and not ((hinted or patient) and len(group) > 4 * FEWEST):
            return [group]
        pieces = self.cut(group[side], hinted) + self.cut(group[~side], hinted)
        return pieces if strong or len(pieces) > 2 else [group]

    def join(self, groups: list[Indices]) -> list[Indices]:
        """Return the groups, after joining neighbours that have no border between them."""
        while len(groups) > 1:
            closeness = self.graph.closeness(groups)
            neighbours = (closeness > 0) | (closeness == closeness.max(axis=0))
            pairs = np.argwhere(neighbours).tolist()
            for first, second in sorted(pairs, key=lambda at: -closeness[*at]):
                if self.border(np.union1d(groups[first], groups[second])).evidence < 1:
                    groups = _joined(groups, first, second)
                    break
            else:
                break
        return groups

    def regroup(self, groups: list[Indices], count: int, row_units: Indices) -> list[Indices]:
        """Return exactly `count` groups, each made of whole units."""
        groups = _by_unit(groups, row_units)
        while len(groups) > count:
            closeness = self.graph.closeness(groups)
            groups = _joined(groups, *divmod(int(closeness.argmax()), len(groups)))
        while len(groups) < count:
            # Where the evidence is faint in all of them, the largest is cut.
            group = max(
                (group for group in groups if np.ptp(row_units[group])),
                key=lambda group: (max(self.border(group).evidence, HINT), len(group)),
            )
            side = self.border(group).side
            halves = _by_unit([group[side], group[~side]], row_units)
            if len(halves) < 2:  # the border runs through a unit, which then stands alone
                side = row_units[group] == row_units[group[side][0]]
                halves = [group[side], group[~side]]
            groups = [other for other in groups if other is not group] + halves
        return groups

    def borders(self, groups: list[Indices]) -> Vector:
        """Return the evidence that parts each group from its closest neighbour."""
        if len(groups) == 1:
            return np.zeros(1)
        closest = self.graph.closeness(groups).argmax(axis=1)
        pairs = (np.union1d(groups[one], groups[other]) for one, other in enumerate(closest))
        return np.array([self.border(pair).evidence for pair in pairs])

    def border(self, group: Indices) -> Border:
        """Return the best border through a group."""
        key = group.tobytes()
        if key not in self._borders:
            self._borders[key] = self._find_border(group)
        return self._borders[key]

    def _find_border(self, group: Indices) -> Border:
        count, rows = len(group), self.graph.rows[group]
        if count < 2 * FEWEST:
            along = rows @ (rows[np.linalg.norm(rows - rows[0], axis=1).argmax()] - rows[0])
            return Border(0, along <= along.mean())
        ends, strengths = self.graph.links(group)
        before = np.arange(1, count)
        necks, halves, chains = [], [], []
        for places in spectral_orders(rows, ends, strengths):
            crossed = crossing(places[ends], strengths, count)
            spanning = crossing(places[ends], np.ones_like(strengths), count)
            reaching = spanning * self.graph.strong_share
            chains.append(is_chain(spanning))
            if any(chains):
                crossed += reaching
            evidence = neck(crossed, reaching)
            necks.append(Border(evidence.max(), places <= evidence.argmax()))
            halves.append(places <= (crossed / (before * (count - before))).argmin())
        best = max(necks, key=lambda border: border.evidence)
        for narrowest, half in zip(necks, halves, strict=True):
            # In many columns some line always shows a valley, so it needs a quarter of a neck too.
            if (most := 4 * narrowest.evidence) > best.evidence:
                depth, side = best_valley(rows, half)
                if depth > best.evidence and is_solid(rows[side]) and is_solid(rows[~side]):
                    best = Border(min(depth, most), side)
        return best if best.evidence > HINT else Border(best.evidence, halves[0])


def _parting_direction(rows: Matrix, side: Mask) -> Vector:
    """Return Fisher's discriminant, drawn towards the line between the means if rows are few."""
    first, second = rows[side].mean(axis=0), rows[~side].mean(axis=0)
    centred = rows - np.where(side[:, None], first, second)
    scatter = centred.T @ centred
    ridge = 5 * np.trace(scatter) / len(rows) * np.eye(len(scatter))
    direction = np.linalg.solve(scatter + ridge, second - first)
    return np.asarray(direction / np.linalg.norm(direction))


def _numbered(groups: list[Indices]) -> Indices:
    """Return each row's group, for groups that hold every row between them."""
    numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return numbers[np.argsort(np.concatenate(groups))]


def _joined(groups: list[Indices], first: int, second: int) -> list[Indices]:
    others = [group for number, group in enumerate(groups) if number not in (first, second)]
    return [*others, np.union1d(groups[first], groups[second])]


def _by_unit(groups: list[Indices], row_units: Indices) -> list[Indices]:
    """Return the groups, with each row moved to the one that holds most of its unit's rows."""
    members = np.sort(np.concatenate(groups))
    votes = cross_counts(row_units[members], _numbered(groups), (row_units.max() + 1, len(groups)))
    owners = votes.argmax(axis=1)[row_units[members]]
    return [members[owners == number] for number in np.unique(owners)]
