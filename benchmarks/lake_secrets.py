"""How often the last project's secrets are found from a map, and from mean diets alone.

python benchmarks/lake_secrets.py

The map is the one that the projects' solutions train, and each finding is read off its figure by
one fixed rule. The rival is given every advantage: random forests learn from the mean diets of
300 other lakes, with their secrets. Both are marked by the project's own checks.
"""

import tempfile
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np

from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.exercises.running import importing_from
from neuralkit.course.exercises.solutions import definition
from neuralkit.course.fieldwork import Fieldwork
from neuralkit.course.lake import SPECIES, secrets, simulate_lake

ROLES = {
    "mixes": "mixes",
    "alternates": "alternates",
    "grows": "grower",
    "two_feeders": "two_feeders",
}
ASKED = {
    "meals": ["meals"],
    "mixes": ["mixes", "alternates"],
    "grows": ["grows", "at_length"],
    "two_feeders": ["two_feeders"],
}


@contextmanager
def solved_project():
    """Yield the names that the solved project defines."""
    with tempfile.TemporaryDirectory() as folder, importing_from(Path(folder)):
        for name in ("kmeans", "som", "lake"):
            Path(folder, f"{name}.py").write_text(bundled_master(name).solution(), "utf-8")
        yield vars(import_module("mykit.lake"))


def mean_diets(survey):
    return survey.mean_diets(np.unique(survey.species, return_inverse=True)[1])


def by_map(survey, own):
    """Return the findings that the project's figures lead to."""
    rng, stomachs = np.random.default_rng(0), survey.proportions
    *_, last = own["som"].train(rng.permutation(stomachs)[:1000], (6, 8), 12, rng)
    work = Fieldwork(survey, last["weights"], own)
    scores = work.silhouettes()
    # As the hint says: from the best silhouette, go on while each kind has a name of its own.
    count = best = max(scores, key=scores.get)
    while len(set(work.names(work.kinds(count + 1)))) > count:
        count += 1
    kinds = work.kinds(count)
    # The species that mixes has the most stomachs of one kind, and its twin the nearest mean diet.
    mixes = np.argmax([np.bincount(kinds[rows]).max() for rows in survey.by_species.values()])
    diets = mean_diets(survey)
    twin = np.argsort(np.linalg.norm(diets - diets[mixes], axis=1))[1]
    turns, loyalties = work.turns(kinds), work.loyalties(kinds)
    del loyalties[grows := max(turns, key=turns.get)]
    return {
        "meals": count,
        "by silhouette": best,
        "mixes": SPECIES[mixes],
        "alternates": SPECIES[twin],
        "grows": grows,
        "at_length": turns[grows][1],
        "two_feeders": max(loyalties, key=loyalties.get),
    }


def clues(survey):
    """Return, for each species, its main foods' shares and its distances to the other diets."""
    diets = mean_diets(survey)
    staples = diets[:, np.sort(np.argsort(-diets.sum(axis=0))[:4])]
    distances = np.sort(np.linalg.norm(diets[:, None] - diets, axis=2))[:, 1:4]
    return np.hstack([staples, np.sort(staples), distances])


def mean_diet_reader(names):
    """Return a function from a survey to findings, which has learnt from these lakes."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    tables, truths = [clues(simulate_lake(name)) for name in names], list(map(secrets, names))

    def whole(table):
        return np.sort(table, axis=0).ravel()

    def forest(X, y, kind=RandomForestClassifier):
        return kind(min_samples_leaf=5, random_state=0).fit(X, y)

    roles = {
        finding: forest(np.vstack(tables), [s == getattr(t, role) for t in truths for s in SPECIES])
        for finding, role in ROLES.items()
    }
    meals = forest(list(map(whole, tables)), [len(truth.meals) for truth in truths])
    growers = [table[SPECIES.index(t.grower)] for table, t in zip(tables, truths, strict=True)]
    length = forest(growers, [truth.length for truth in truths], RandomForestRegressor)

    def read(survey):
        table, found = clues(survey), {}
        for finding, model in roles.items():
            ranked = [SPECIES[at] for at in np.argsort(-model.predict_proba(table)[:, 1])]
            found[finding] = next(each for each in ranked if each not in found.values())
        found["at_length"] = length.predict(table)[SPECIES.index(found["grows"])]
        return found | {"meals": int(meals.predict([whole(table)])[0])}

    return read


def marks(name, found):
    """Return whether each of the four findings passes its milestone."""
    judges = {each.name: each.judge for each in definition(bundled_master("lake")).milestones}
    return [
        judges[milestone]({"lake_name": name} | {each: found[each] for each in asked}) is None
        for milestone, asked in ASKED.items()
    ]


if __name__ == "__main__":
    rival = mean_diet_reader([f"other {number}" for number in range(300)])
    results = {"map": [], "map, silhouette alone": [], "mean diets": []}
    with solved_project() as own:
        # The rules for reading the figures were settled on lakes 0 to 99.
        for survey in map(simulate_lake, (f"lake {number}" for number in range(100, 200))):
            found = by_map(survey, own)
            findings = found, found | {"meals": found["by silhouette"]}, rival(survey)
            for passes, each in zip(results.values(), findings, strict=True):
                passes.append(marks(survey.name, each))
    print(f"{'Of 100 simulated lakes':24}", *(f"{name:>12}" for name in [*ASKED, "all four"]))
    for method, passes in results.items():
        counts = [*np.sum(passes, axis=0), np.all(passes, axis=1).sum()]
        print(f"{method:24}", *(f"{count:12}" for count in counts))
