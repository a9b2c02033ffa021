"""Whether the tests and intervals of `trophic` mean what they say when fish come in hauls.

python benchmarks/trophic_calibration.py

Null rate      Mad Island's hauls are dealt at random into two periods, so no shift is real
Planted shift  the same, but half of the second period's meals are replaced by one food
As written     simulated surveys, written to a file as people do and read back, with and without
               a planted shift. Each species is a survey of its own, with hauls of its own
Coverage       simulated hauls of uneven size, whose fish share a diet drawn for that haul
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from neuralkit.trophic import StudySettings, Survey, read_survey, shift_test
from neuralkit.trophic.analysis.guilds import Judge

MAD_ISLAND = {"species": "Fish Species", "foods": "Detritus:Unidentified fish larvae"}


@dataclass(frozen=True)
class Design:
    """Periods with one mean diet. Each has so many hauls, whose menus have that concentration."""

    hauls: tuple[int, ...] = (8, 8)
    concentrations: tuple[float, ...] = (3, 3)  # near 0, a menu is one food; high, the mean diet
    fish: int = 8  # in the mean haul. With 1, the menu is the stomach and no haul is written
    written: str = "numbers"  # or "timestamps", or "ditto"


DESIGNS = {
    "numbered hauls": Design(),
    "timestamps": Design(written="timestamps"),
    "ditto hauls": Design(written="ditto"),
    "12 varied fish, 60 alike": Design((12, 60), (0.05, 9), fish=1),
    "12 alike fish, 60 varied": Design((12, 60), (9, 0.05), fish=1),
    "12, 30 and 60 fish, ever more alike": Design((12, 30, 60), (0.05, 3, 9), fish=1),
    "6 varied hauls, 24 alike": Design((6, 24), (1, 20)),
    "6 alike hauls, 24 varied": Design((6, 24), (20, 1)),
}
DIET = np.array([0.4, 0.3, 0.2, 0.1])


def written_rows(design, n_species, rng, planted):
    """Yield a survey's rows. In the first period, the rarest food replaces a share of the diet."""
    periods = np.repeat(range(len(design.hauls)), design.hauls)
    for haul, (species, period) in enumerate(product(range(n_species), periods.tolist())):
        menu = rng.dirichlet(design.concentrations[period] * DIET)
        menu += planted * (period == 0) * (np.eye(4)[3] - menu)
        if design.fish == 1:
            yield [species, period, "", *menu.round(6)]
            continue
        size = 1 + rng.negative_binomial(2, 2 / (design.fish + 1))
        for fish, meal in enumerate(rng.multinomial(3, menu / menu.sum(), size).tolist()):
            opened = datetime(1950, 1, 1, 9) + timedelta(days=haul, minutes=5 * fish)
            cells = {"numbers": haul, "timestamps": opened, "ditto": "" if fish else haul}
            yield [species, period, cells[design.written], *meal]


def written_rate(design, n_species, rng, folder, planted=0.0):
    """Return the share of tests with p ≤ 0.05, with the hauls as `read_survey` finds them."""
    header = ["species", "part", "date" if design.written == "timestamps" else "haul", *"abcd"]
    rows = [header, *written_rows(design, n_species, rng, planted)]
    path = Path(folder) / "survey.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
    survey = read_survey(path, species="species", foods="a:d", period="part", totals="keep")
    p_values = [
        shift_test(survey.proportions[at], survey.periods[at], 199, seed, survey.hauls[at])
        for seed, at in enumerate(survey.by_species.values())
    ]
    return np.mean(np.array(p_values) <= 0.05)


def simulated_hauls(rng, diet, n_species, n_hauls, likeness):
    """Return species that share a true diet. `likeness` is the correlation within a haul."""
    sizes = 1 + rng.negative_binomial(2, 2 / 11, n_species * n_hauls)  # 10 fish on average
    hauls = np.repeat(np.arange(len(sizes)), sizes)
    menus = rng.dirichlet(np.multiply(diet, 1 / likeness - 1), len(sizes))
    meals = rng.multinomial(1, menus[hauls])
    return Survey.from_arrays(meals, hauls // n_hauls, hauls=hauls)


def coverage(survey, share):
    """Return how often the 90% interval holds the first food's true share."""
    judge = Judge(survey, StudySettings())
    found = []
    for each in judge.species(judge.largest[None]):
        low, high = each.interval
        # With two foods, the interval of the other one says the same.
        found.append(low <= (share if each.region == survey.foods[0] else 1 - share) <= high)
    return np.mean(found)


def firing_rate(survey, deals, rng, planted=0.0):
    """Return the share of tests with p ≤ 0.05, over species with 40 stomachs and 6 hauls."""
    survey, p_values = survey.take(survey.fed), []
    for _ in range(deals):
        periods = rng.permutation(survey.hauls.max() + 1)[survey.hauls] % 2
        for rows in survey.by_species.values():
            stomachs, hauls = survey.proportions[rows], survey.hauls[rows]
            if len(rows) < 40 or len(set(hauls)) < 6:
                continue
            changed = (periods[rows] == 1) & (rng.random(len(rows)) < planted)
            stomachs[changed] = np.eye(len(survey.foods))[stomachs.sum(axis=0).argmin()]
            unit = hauls if survey.haul_columns else None
            p_values.append(shift_test(stomachs, periods[rows], 199, rng.integers(1 << 32), unit))
    return np.mean([p <= 0.05 for p in p_values if p is not None])


if __name__ == "__main__":
    from harness import OUTSIDE_DATA

    rng = np.random.default_rng(0)
    if (path := OUTSIDE_DATA / "fish/mad_island_summer.csv").exists():
        marsh = read_survey(path, **MAD_ISLAND)
        print(f"Null rate, by haul:    {firing_rate(marsh, 200, rng):.1%}")
        print(f"Null rate, by stomach: {firing_rate(replace(marsh, haul_columns=()), 20, rng):.1%}")
        print(f"Planted shift found:   {firing_rate(marsh, 50, rng, planted=0.5):.1%}")
    print("As written (simulated): null rate in 4,000 surveys, and shift found in 500")
    with TemporaryDirectory() as folder:
        for name, design in DESIGNS.items():
            null = written_rate(design, 4000, rng, folder)
            found = written_rate(design, 500, rng, folder, planted=0.5)
            print(f"  {name:<37}{null:.1%}  {found:.1%}")
    print("Coverage (simulated) at true shares of 0.5, 0.7 and 0.9")
    for n_hauls, likeness in product((4, 8, 15, 40), (0.05, 0.2, 0.5)):
        rates = [
            coverage(simulated_hauls(rng, [share, 1 - share], 1000, n_hauls, likeness), share)
            for share in (0.5, 0.7, 0.9)
        ]
        print(f"{n_hauls:3} hauls, likeness {likeness:<4}", *(f"{rate:.1%}" for rate in rates))
