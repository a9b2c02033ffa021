"""A guild, and how sure it is

Write wilson_interval(share, n), the 90% interval (low, high) of a share seen
in n stomachs. With z = 1.645 and k = z² / n, its ends are

    (share + k/2 ± √(k·share·(1 - share) + k²/4)) / (1 + k)

Then write call_guild(counts), where counts says how many of a species'
stomachs fall in each guild's region of the map. If the largest share is 2/3 or
more, the guild is that region's number, from 0. If not, it is -1, a
generalist. The call is firm if 2/3 lies outside the interval of that largest
share. Return (guild, firm).
"""

import numpy as np


def wilson_interval(share, n):
    # BEGIN SOLUTION
    k = 1.645**2 / n
    reach = np.sqrt(k * share * (1 - share) + k**2 / 4)
    return (share + k / 2 - reach) / (1 + k), (share + k / 2 + reach) / (1 + k)
    # END SOLUTION


def call_guild(counts):
    # BEGIN SOLUTION
    share = counts.max() / counts.sum()
    low, high = wilson_interval(share, counts.sum())
    guild = counts.argmax() if share >= 2 / 3 else -1
    return guild, low > 2 / 3 or high < 2 / 3
    # END SOLUTION


if __name__ == "__main__":
    print(_("A made-up species has 80% of its stomachs in one region. Is that enough?"))
    print(f"{'2/3':>36}")
    for n in (5, 10, 20, 40, 80, 160):
        low, high = wilson_interval(0.8, n)
        _, firm = call_guild(np.array([4 * n // 5, n // 5]))
        bar = ["=" if low <= place / 36 <= high else " " for place in range(37)]
        bar[24] = "|"
        verdict = _("firm") if firm else _("not firm")
        print(f"n = {n:<6}{''.join(bar)}  {low:.2f}-{high:.2f}  {verdict}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("wilson_interval", 0.8, 10, tolerance=1e-4),
        Call("wilson_interval", 1.0, 12, hidden=True, tolerance=1e-4),
        Call("wilson_interval", 0.35, 140, hidden=True, tolerance=1e-4),
        Call("call_guild", [1, 8, 1]),
        Call("call_guild", [20, 14, 16]),
        Call("call_guild", [3, 1, 8]),
        Call("call_guild", [2, 5, 0, 63], hidden=True),
        Call("call_guild", [6, 3, 1, 0], hidden=True),
        Call("call_guild", [14, 0], hidden=True),
    ],
    library=["neuralkit.trophic"],
    hints=[
        "Work out k and the square root once. The two ends differ only in a sign.",
        "n is counts.sum(), the largest share is counts.max() / n, and counts.argmax() is its "
        "region.",
        "A call can be firm in two ways: the whole interval above 2/3, or the whole of it below.",
    ],
    mistakes=[
        Mistake(
            "1.645**2 / n",
            "1.645 / n",
            "z was not squared: k is z² / n.",
        ),
        Mistake(
            "share >= 2 / 3",
            "share > 2 / 3",
            "A share of exactly 2/3 is enough for a guild.",
        ),
        Mistake(
            " or high < 2 / 3",
            "",
            "A generalist can be firm too: when the whole interval lies below 2/3.",
        ),
        Mistake(
            "wilson_interval(share, counts.sum())",
            "wilson_interval(share, len(counts))",
            "n is the number of stomachs, not the number of regions.",
        ),
    ],
)
