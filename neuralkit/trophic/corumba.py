"""The Corumbá case study (Francisco, 2004): the published results, and a simulation of them.

The 7,337 stomachs are not public. The simulation takes from print the species, their guilds in
each phase, the number of stomachs per phase, and the make-up of 53 real stomachs. Everything else
is assumed here. Finding the planted guilds again shows the method; it does not replicate the study.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from neuralkit.bundled import DATASETS
from neuralkit.io import Table, read_table
from neuralkit.language import N_
from neuralkit.matrix import Matrix, Vector, random_generator
from neuralkit.trophic.analysis.guilds import Errors
from neuralkit.trophic.survey import GENERALIST, Survey

CAVEAT = N_(
    "These stomachs are simulated from the published species, guilds and sample sizes. "
    "Recovering the planted guilds shows the method; it does not replicate the study."
)
NAME = "Corumbá"
PHASES = ("river", "reservoir")
GUILDS = {
    "microcrustaceans": "insectivore",
    "aquatic insects": "insectivore",
    "terrestrial insects": "insectivore",
    "other aquatic invertebrates": "insectivore",
    "other terrestrial invertebrates": "insectivore",
    "fish": "piscivore",
    "other vertebrates": "piscivore",
    "algae": "herbivore",
    "aquatic plants": "herbivore",
    "terrestrial plants": "herbivore",
    "detritus/sediment": "detritivore",
}
FOODS = list(GUILDS)

# Assumptions: the chance that each food is a stomach's main one.
STAPLES = {
    "insectivore": {"aquatic insects": 1.0},
    "piscivore": {"fish": 1.0},
    "herbivore": {"terrestrial plants": 0.85, "algae": 0.15},
    "detritivore": {"detritus/sediment": 0.9, "algae": 0.1},
}
SIDE_FOOD = 0.2  # of each further food that a published sub-guild names
ANY_FOOD = 0.05  # of a food drawn from the 53 real stomachs' mean diet
COMMONEST = "Piabina argentea"  # published for the river phase


def is_corumba(survey: Survey) -> bool:
    """Return whether a survey is the simulated one, which has published results to set beside."""
    return survey.simulated and survey.name == NAME and survey.foods == FOODS


def published_guilds(phase: str) -> dict[str, str]:
    """Return the guild of each species that the dissertation classified in a phase."""
    return _species_column(f"{phase}_guild")


def published_subguilds(phase: str) -> dict[str, str]:
    """Return each insectivore's published sub-guild, such as "aquatic insects + fish"."""
    written = _species_column(f"{phase}_subguild")
    return {
        name: text.replace("+", " + ").replace("detritus_", "detritus/").replace("_", " ")
        for name, text in written.items()
    }


def published_errors(phase: str) -> tuple[Errors, Errors]:
    """Return the dissertation's errors for a phase's training and validation stomachs."""
    table = _table("errors")
    in_phase = np.array(table.text("phase")) == phase
    rows = table.matrix(table.select("stomachs:general_error"))[in_phase]
    training, validation = (Errors(int(count), *errors) for count, *errors in rows.tolist())
    return training, validation


def real_stomachs() -> Survey:
    """Return the 53 real stomachs that the dissertation prints, in millilitres."""
    table = _table("stomach_sample")
    names = {code: name for name, code in _species_column("species_code").items()}
    return Survey.from_arrays(
        table.matrix(table.select("microcrustaceans:detritus_sediment")),
        [names[code] for code in table.text("species_code")],
        FOODS,
        periods=table.text("phase"),
        guilds=GUILDS,
        name="Corumbá, 53 real stomachs",
    )


def simulate_corumba(random_state: int | None = 0) -> Survey:
    """Return simulated stomachs for both phases, with each species' published guild planted."""
    rng, real = random_generator(random_state), real_stomachs()
    # A species keeps its tastes between the phases, unless its published guild changes.
    tastes = {name: rng.dirichlet([8] * len(STAPLES)) for name in _species_column("species")}
    amounts, species, periods = [], [], []
    for phase in PHASES:
        guilds, subguilds = published_guilds(phase), published_subguilds(phase)
        for name, size in _sample_sizes(phase, rng).items():
            guild = guilds.get(name, GENERALIST)
            planted = _planted_diet(guild, subguilds.get(name, ""), tastes[name])
            diet = (1 - ANY_FOOD) * planted + ANY_FOOD * real.proportions.mean(axis=0)
            amounts.append(_stomachs(diet, size, real, rng))
            species += [name] * size
            periods += [phase] * size
    survey = Survey.from_arrays(
        np.vstack(amounts), species, FOODS, periods=periods, guilds=GUILDS, order=PHASES
    )
    return replace(survey, name=NAME, simulated=True, rows=survey.rows + 2)  # below a header


def _sample_sizes(phase: str, rng: np.random.Generator) -> dict[str, int]:
    """Share the published total among the species; those published as too rare get 1 to 9."""
    names = sorted(published_guilds(phase), key=lambda name: name != COMMONEST)
    abundance = rng.lognormal(size=len(names))
    largest = int(abundance.argmax())
    abundance[[0, largest]] = abundance[[largest, 0]]
    spare = sum(errors.stomachs for errors in published_errors(phase)) - 10 * len(names)
    sizes = 10 + rng.multinomial(spare, abundance / abundance.sum())
    table = _table("rare_species")
    rare = np.array(table.text("species"))[np.array(table.text("phase")) == phase].tolist()
    few = rng.integers(1, 10, len(rare))
    return dict(zip(names + rare, sizes.tolist() + few.tolist(), strict=True))


def _planted_diet(guild: str, subguild: str, tastes: Vector) -> Vector:
    staples = np.array([[each.get(food, 0) for food in FOODS] for each in STAPLES.values()])
    if guild == GENERALIST:
        return np.asarray(tastes @ staples)
    sides = SIDE_FOOD * np.isin(FOODS, subguild.split(" + ")[1:])
    return np.asarray((1 - sides.sum()) * staples[list(STAPLES).index(guild)] + sides)


def _stomachs(diet: Vector, count: int, real: Survey, rng: np.random.Generator) -> Matrix:
    """Give each stomach the volumes of a real one, largest first, and draw which foods they are."""
    volumes = -np.sort(-real.amounts[rng.integers(len(real), size=count)], axis=1)
    # A race of exponential clocks draws foods without repeats, each by its share of the diet.
    foods = np.argsort(-diet / rng.exponential(size=volumes.shape), axis=1, kind="stable")
    amounts = np.empty_like(volumes)
    np.put_along_axis(amounts, foods, volumes, axis=1)
    return amounts


@cache
def _table(name: str) -> Table:
    return read_table(DATASETS / f"corumba_{name}.csv")


def _species_column(column: str) -> dict[str, str]:
    table = _table("species")
    cells = zip(table.text("species"), table.text(column), strict=True)
    return {name: cell for name, cell in cells if cell}
