"""Another lake. Lists of members, errors before and after a join, and cuts between the fish."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
from mykit.som import winner

lake_name = "  lago do  CISNE"
meals, mixes, alternates = 5, "k", "F "
grows, at_length, two_feeders = "B", 29.5, "L"


def units(weights, stomachs):
    return [np.ravel_multi_index(winner(weights, row), weights.shape[:2]) for row in stomachs]


def error(rows):
    return np.square(rows - rows.mean(axis=0)).sum()


def kinds(stomachs, units, k):
    def added(pair):
        one, other = pair
        return error(stomachs[one + other]) - error(stomachs[one]) - error(stomachs[other])

    groups = [np.flatnonzero(units == unit).tolist() for unit in set(units)]
    while len(groups) > k:
        one, other = min(combinations(groups, 2), key=added)
        groups = [one + other, *(group for group in groups if group not in (one, other))]
    kind_of = {row: kind for kind, group in enumerate(groups) for row in group}
    return [kind_of[row] for row in range(len(stomachs))]


def turning_point(lengths, eats):
    cuts = [(short + long) / 2 for short, long in pairwise(sorted(set(lengths)))]
    return min(cuts, key=lambda cut: error(eats[lengths < cut]) + error(eats[lengths > cut]))


def loyalty(first, second):
    early, late, n = Counter(first), Counter(second), len(first)
    return sum(first == second) / n - sum(early[kind] * late[kind] for kind in late) / n**2
