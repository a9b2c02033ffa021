"""What is done to each column before training, so that none takes over the map.

A strongly skewed column goes on a log scale, and a few wild values are pulled in. A category weighs
as much as one column of numbers. A value such as 99 is missing only if several columns prove it.
Amounts of species all get one treatment, Hellinger's, which gives rare ones little weight.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from neuralkit.io import Table, some_of
from neuralkit.language import _
from neuralkit.mapping.choosing import FEWEST
from neuralkit.mapping.plan import Plan
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Matrix, Scaling, Vector, row_proportions
from neuralkit.matrix.distances import check_same_width

COARSE = 12  # a column with no more values than this is a scale, such as a rating
FEW = 0.1  # of a column's values, at most, are wild
RAREST = 0.42  # a category's least spread, or a rare value would lie far from all else

_LIKE_A_CODE = re.compile(r"[789]+(\.9+)?|-\d+(\.9+)?")


@dataclass(frozen=True, eq=False)
class ColumnScaling(Scaling):
    """What `neuralkit map` learned about a table's columns. It is saved with the map.

    Parameters
    ----------
    kind, offset, spread : as for Scaling, and applied last
    codes : (n_codes, n_features) values that mean "missing", or NaN; one row may stand alone
    knees : (n_features,) above this size a column is on a log scale; 0 leaves it straight
    lowest, highest : (n_features,) limits to which values are pulled in, after any log
    taxa : the numbers of the features that first get Hellinger's transformation, together
    """

    codes: Matrix
    knees: Vector
    lowest: Vector
    highest: Vector
    taxa: tuple[int, ...] = ()

    def apply(self, X: Matrix, *, limited: bool = True) -> Matrix:
        """Return X on this scale. Unless `limited`, wild values stay where they are."""
        check_same_width(X, self.offset)
        rows = without_codes(X, self.codes)
        if self.kind == "proportion":
            return row_proportions(rows)
        rows[:, self.taxa] = hellinger(rows[:, self.taxa])
        bent = self.knees > 0
        rows[:, bent] = log_scale(rows[:, bent], self.knees[bent])
        if limited:
            rows.clip(self.lowest, self.highest, out=rows)
        rows -= self.offset
        rows /= self.spread
        return rows

    def invert(self, scaled: Matrix) -> Matrix:
        """Return scaled rows in the table's units, and species as shares of their row."""
        rows, bent = super().invert(scaled), self.knees > 0
        rows[..., bent] = self.knees[bent] * np.sinh(rows[..., bent])
        rows[..., self.taxa] **= 2
        return rows


def without_codes(X: Matrix, codes: Matrix) -> Matrix:
    """Return a copy of X with NaN for each column's codes."""
    return np.where((np.atleast_2d(codes)[:, None] == X).any(axis=0), np.nan, X)


def hellinger(amounts: Matrix) -> Matrix:
    """Return the square root of each amount's share of its row (Legendre and Gallagher, 2001)."""
    return np.sqrt(row_proportions(amounts)) if amounts.size else amounts


def log_scale(values: Matrix, knee: Vector | float) -> Matrix:
    """Return a logarithm that straightens out below the knee, so that it takes 0 and less too."""
    return np.arcsinh(values / knee)


def possible_codes(values: Vector) -> list[float]:
    """Return the values that are written like codes for "missing", and are out of range.

    They lie beyond a rating scale by its length, or beyond measurements by twice their range.
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if counts.sum() < FEWEST:
        return []
    found = []
    for ordered, repeats in (distinct, counts), (distinct[::-1], counts[::-1]):
        for cut in range(max(len(ordered) - 3, 2), len(ordered)):
            rest, beyond = ordered[:cut], ordered[cut:]
            if abs(beyond[-1]) < 9 or 2 * repeats[cut:].sum() >= repeats.sum():
                continue
            span, gap = abs(rest[-1] - rest[0]), abs(beyond[0] - rest[-1])
            if span < COARSE and not (rest % 1).any():
                # Counts that are mostly 0 have long tails, in which a 9 is no surprise.
                has_tail = distinct[counts.argmax()] == 0 and beyond[-1] == 9
                is_apart = gap >= span and not has_tail
            else:
                is_apart = gap >= 2 * span and cut > min(COARSE, repeats.sum() / 2)
            if is_apart and all(_LIKE_A_CODE.fullmatch(f"{each:.10g}") for each in beyond):
                found += beyond.tolist()
                break
    return found


def missing_codes(table: Table, variables: Variables, as_is: Collection[str]) -> Matrix:
    """Return (codes, features): each code that the table proves, where it applies, and else NaN.

    One impossible value, scattered over several columns, is a code, though a positive one may come
    twice by chance. If it fills the same rows of each column, or many rows of one, those rows would
    make a cluster, and so the user is asked.
    """
    X, suspects = variables.X, dict[float, list[int]]()
    for number, (column, level) in enumerate(variables.features):
        for code in possible_codes(X[:, number]) if level is None and column not in as_is else ():
            suspects.setdefault(code, []).append(number)
    proved = []
    for code, numbers in suspects.items():
        holds = X[:, numbers] == code
        is_scattered = (holds != holds[:, :1]).any()
        if is_scattered and (code < 0 or np.isin(X[:, numbers], [*suspects]).sum() > 2):
            # It is a code too in any other column where it stands out of range, if only once.
            rest = np.where(np.isnan(X) | (code == X), 0, X)
            applies = (2 * np.abs(rest).max(axis=0) < abs(code)) | (code < 0) & (rest >= 0).all(0)
            applies &= np.equal(X, code).any(axis=0)
            applies &= [column not in as_is for column, _level in variables.features]
            applies[numbers] = True
            proved.append(np.where(applies, code, np.nan))
        elif not is_scattered and (len(numbers) > 1 or holds.sum() > max(FEW * len(X), 1)):
            names = [variables.features[number].column for number in numbers]
            problem = _("is far from the other values of {names}, and may mean not known.")
            advice = _("Add --missing {code:.10g} if it does, or name those columns with --as-is.")
            raise table.error(
                holds[:, 0].argmax(),
                names[0],
                problem.format(names=some_of([repr(name) for name in names])),
                advice.format(code=code),
                missing=[f"{code:.10g}"],
            )
    return np.reshape(proved, (-1, X.shape[1]))


def is_skewed(values: Vector) -> bool:
    """Return whether the upper tail is four times the lower, and values differ over twentyfold."""
    if len(values) < FEWEST or values.min() < 0:
        return False
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95], method="lower")
    is_wide = high > 10 * low and values.max() > 40 * knee(values)
    return bool(is_wide and high - middle > 4 * (middle - low))


def knee(values: Vector) -> float:
    """Return where a column's log scale begins: at half of its small values."""
    return float(np.quantile(np.abs(values[values != 0]), 0.05) / 2) if values.any() else 0.0


def limits(values: Vector) -> tuple[float, float]:
    """Return the limits to which a few wild values are pulled in; infinite where there are none.

    Wild values lie beyond the rest by twice its range. They stay one range away, and so apart.
    """
    if len(values) < FEWEST:
        return -np.inf, np.inf
    ordered, few = np.sort(values), max(1, int(FEW * len(values)))
    return -_upper_limit(-ordered[::-1], few), _upper_limit(ordered, few)


def _upper_limit(ordered: Vector, few: int) -> float:
    places = np.arange(len(ordered) - few - 1, len(ordered) - 1)
    # In a long table, a stray value or two in a gap do not close it.
    edges, beyond = ordered[places], ordered.take(places + 1 + len(ordered) // 200, mode="clip")
    spans = edges - ordered[few]  # the other end may be wild too
    is_wild = (beyond - edges > 2 * spans) & (spans > 0)
    return float(np.min(edges + spans, where=is_wild, initial=np.inf))


def learn_scaling(
    variables: Variables, kind: str, codes: Matrix, plan: Plan
) -> tuple[ColumnScaling, Plan]:
    """Return the logs, limits and spreads, and the plan with its automatic treatments settled."""
    X, count, taxa = variables.known_rows.copy(), len(variables.features), variables.is_taxon
    knees, lowest, highest = np.zeros(count), np.full(count, -np.inf), np.full(count, np.inf)
    X[:, taxa] = hellinger(X[:, taxa])
    settled, is_usual = dict(plan), kind in ("zscore", "range")
    for number, (column, _level) in enumerate(variables.features):
        treatment, values = plan[column].treatment, X[:, number]
        if treatment == "automatic" and plan[column].role == "measurement":
            treatment = "log" if is_usual and is_skewed(values[~np.isnan(values)]) else "plain"
            settled[column] = replace(plan[column], treatment=treatment)
        if treatment == "log" and (bend := knee(values[~np.isnan(values)])):
            knees[number], values = bend, log_scale(values, bend)
        if treatment == "log" or (treatment == "plain" and is_usual):
            lowest[number], highest[number] = limits(values[~np.isnan(values)])
            X[:, number] = values.clip(lowest[number], highest[number])

    plain = Scaling.learn(X, kind)
    spread = plain.spread.copy()
    if taxa.any() and kind != "none":  # one spread, or the rarest would weigh as much as any
        spread[taxa] = np.sqrt(np.nanvar(X[:, taxa], axis=0).mean()) or 1
    for column, numbers in variables.columns.items():
        if variables.is_level[numbers[0]]:
            # Together, a category's features vary as much as one column of numbers does.
            together = max(float(np.linalg.norm(spread[numbers])), RAREST)
            spread[numbers] = together if kind == "zscore" else np.sqrt(2)
        spread[numbers] /= np.sqrt(plan[column].weight)
    treated = codes, knees, lowest, highest, tuple(np.flatnonzero(taxa).tolist())
    return ColumnScaling(kind, plain.offset, spread, *treated), settled


def treatments(variables: Variables, scaling: Scaling, plan: Plan) -> dict[str, str]:
    """Return what is done to each column that is not simply scaled."""
    done = {}
    for column, numbers in variables.columns.items():
        first, steps = numbers[0], []
        if variables.is_level[first]:
            steps.append(_("a category of {count} values").format(count=len(numbers)))
        elif column in variables.orders:
            steps.append(" < ".join(variables.orders[column]))
        elif variables.is_taxon[first]:
            steps.append(_("Hellinger: the square root of its share of the row"))
        elif isinstance(scaling, ColumnScaling):
            codes = np.atleast_2d(scaling.codes)[:, first]
            steps += [_("{:g} taken as missing").format(code) for code in codes[~np.isnan(codes)]]
            if bend := scaling.knees[first]:
                steps.append(_("skewed, so on a log scale"))
            for limit, step in [
                (scaling.lowest[first], _("wild values below {:.6g} pulled in")),
                (scaling.highest[first], _("wild values above {:.6g} pulled in")),
            ]:
                if np.isfinite(limit):
                    steps.append(step.format(bend * np.sinh(limit) if bend else limit))
        if column in plan and plan[column].weight != 1:
            steps.append(_("weight {:g}").format(plan[column].weight))
        if steps:
            done[column] = ", ".join(steps)
    return done


def values_to_check(table: Table, variables: Variables, scaling: Scaling) -> Iterator[str]:
    """Yield a sentence on each column with values that were taken as typed, and look wrong."""
    if not isinstance(scaling, ColumnScaling):
        return
    for number in np.flatnonzero(~variables.is_taxon):
        values = variables.X[:, number]
        bent = log_scale(values, bend) if (bend := scaling.knees[number]) else values
        odd = (bent < scaling.lowest[number]) | (bent > scaling.highest[number])
        odd |= np.isin(values, possible_codes(values))
        # A whole number that alone is negative, or a 9 beyond ratings of 1 to 7, may be a code.
        distinct = np.unique(values[~np.isnan(values)])
        if len(distinct) > 3 and distinct[0] < 0 <= distinct[1] and not distinct[0] % 1:
            odd |= values < 0
        odd |= (values == 9) & (distinct.tolist() == [1, 2, 3, 4, 5, 6, 7, 9])
        if 0 < odd.mean() < 1 / 3:
            shown = [f"{value:.10g}" for value in np.unique(values[odd])]
            yield _(
                "{name!r} has {values} in row {rows}, unlike its other values. Correct a slip, or "
                "name a code for not known with --missing."
            ).format(
                name=variables.features[number].column,
                values=some_of(shown),
                rows=some_of(table.row_numbers[odd].tolist()),
            )
