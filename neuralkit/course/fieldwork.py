"""The figures of the last project, drawn with a student's own map and functions."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit import scenes
from neuralkit.clustering import silhouette
from neuralkit.course.lake import CATCHES, simulate_lake
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, group_sums, row_proportions
from neuralkit.scenes import Bars, Grid, LegendEntry, Scale, Scene
from neuralkit.som import SOM
from neuralkit.terminal import draw, make_console, table
from neuralkit.trophic import Survey, read_survey

MOST_KINDS, MOST_SPECIES, MOST_FOODS = 10, 12, 10
SAMPLE = 1000  # stomachs, for a silhouette
NAMING = 0.25  # the share of a kind of meal from which a food is in its name

# Ward's cost of joining its two sides, its length, a kind of meal, and that kind's two shares.
Turn = tuple[float, float, int, list[str]]


@dataclass
class Fieldwork:
    """A survey with no empty stomachs, a student's map of it, and the names in their file."""

    survey: Survey
    weights: Matrix  # (rows, columns, foods)
    own: dict[str, Any]

    @cached_property
    def units(self) -> Indices:
        return np.array(self.own["units"](self.weights, self.survey.proportions))

    @cached_property
    def species(self) -> dict[str, Indices]:
        """The stomachs of each of the commonest species."""
        every = self.survey.by_species
        common = sorted(every, key=lambda name: -len(every[name]))[:MOST_SPECIES]
        return {name: every[name] for name in common}

    def kinds(self, count: int) -> Indices:
        found = self.own["kinds"](self.survey.proportions, self.units.copy(), count)
        return np.unique(found, return_inverse=True)[1]

    def names(self, kinds: Indices) -> list[str]:
        """Return each kind's main foods."""
        diets = row_proportions(group_sums(self.survey.proportions, kinds, kinds.max() + 1))
        foods = np.array(self.survey.foods)
        return [" + ".join(foods[diet >= NAMING]) or _("various prey") for diet in diets]

    def silhouettes(self) -> dict[int, float]:
        """Return the silhouette of each number of kinds."""
        some = np.random.default_rng(0).permutation(len(self.survey))[:SAMPLE]
        counts = range(2, min(MOST_KINDS, len(set(self.units[some]))) + 1)
        return {k: silhouette(self.survey.proportions[some], self.kinds(k)[some]) for k in counts}

    def turns(self, kinds: Indices) -> dict[str, Turn]:
        """Return the sharpest turn of each species that has fish of several lengths."""
        found: dict[str, list[Turn]] = {}
        for name, rows in self.species.items():
            rows = rows[np.isfinite(self.survey.lengths[rows])]
            lengths = self.survey.lengths[rows]
            for kind in np.unique(kinds[rows]).tolist() if len(set(lengths)) > 1 else []:
                eats = kinds[rows] == kind
                length = float(self.own["turning_point"](lengths, eats))
                below, above = eats[lengths < length], eats[lengths >= length]
                if len(below) and len(above) and (gain := above.mean() - below.mean()) > 0:
                    cost = len(below) * len(above) / len(eats) * gain**2
                    sides = [_("{:.0%} of {}").format(x.mean(), len(x)) for x in (below, above)]
                    found.setdefault(name, []).append((cost, length, kind, sides))
        return {name: max(turns) for name, turns in found.items()}

    def loyalties(self, kinds: Indices) -> dict[str, float]:
        first, second = (self.survey.periods == catch for catch in CATCHES)
        return {
            name: self.own["loyalty"](kinds[rows[first[rows]]], kinds[rows[second[rows]]])
            for name, rows in self.species.items()
        }

    def figures(self, count: object, followed: object) -> Iterator[object]:
        """Yield the figures that the student's work so far allows, and then what to do next."""
        survey, is_lake = self.survey, self.survey.simulated
        *shape, n_foods = self.weights.shape
        som = SOM.from_weights(self.weights.reshape(-1, n_foods), (*shape,), lattice="rectangular")
        diets = np.array([survey.proportions[rows].mean(axis=0) for rows in self.species.values()])
        main = np.sort(np.argsort(-diets.sum(axis=0))[:MOST_FOODS])
        yield self._table(diets[:, main], [survey.foods[k] for k in main], _("Mean diets (%)"))
        pies = scenes.pie_plane(som, survey.foods, shares=som.weights_.clip(min=0), most=7)
        yield scenes.scene(pies, title=_("Your map: the diet of each unit"))
        if missing := [name for name in ("units", "kinds") if name not in self.own]:
            yield self._next(missing[0])
            return

        scores = self.silhouettes()
        bars = Bars(np.array([*scores.values()]), [*map(str, scores)], axis=_("silhouette"))
        caution = _("Where two silhouettes are close, try both numbers.")
        yield scenes.scene(
            _hits(som, self.units), bars, caution, title=_("How many kinds of meal?")
        )
        count = count or (None if is_lake else max(scores, key=scores.__getitem__))
        if not isinstance(count, int | np.integer) or count not in scores:
            told = _("To see more, set {name} to a number from 2 to {most}.")
            yield told.format(name="meals" if is_lake else "--meals", most=max(scores))
            return

        kinds = self.kinds(int(count))
        names = [f"{number}. {name}" for number, name in enumerate(self.names(kinds), 1)]
        of_units = np.full(som.lattice_.n_units, scenes.FAINT)
        of_units[self.units] = kinds
        key = [LegendEntry(name, kind, "cell") for kind, name in enumerate(names)]
        numbers = [str(kind + 1) * (kind >= 0) for kind in of_units.tolist()]
        tiles = scenes.Tiles(som.lattice_, colors=of_units, texts=numbers, legend=key)
        yield scenes.scene(tiles, title=_("The kinds of meal on your map"))
        shares = [np.bincount(kinds[rows], minlength=len(names)) for rows in self.species.values()]
        title = _("Each species' stomachs, by kind of meal (%)")
        yield self._table(row_proportions(shares), names, title)
        if "turning_point" not in self.own:
            yield self._next("turning_point", "mixes", "alternates")
            return

        yield from self._growth(som, kinds, names, followed)
        if not is_lake:
            yield _("Loyalty needs two meals of each fish, so it is left out.")
        elif "loyalty" not in self.own:
            yield self._next("loyalty", "grows", "at_length")
        else:
            loyalties = self.loyalties(kinds)
            bars = Bars(np.round([*loyalties.values()], 2), [*loyalties], 0, axis=_("loyalty"))
            yield scenes.scene(bars, title=_("Does a fish have the same kind of meal twice?"))

    def _next(self, function: str, *findings: str) -> str:
        """Ask for the findings that the figures so far allow, or else for the next function."""
        blank = [name for name in findings if self.own.get(name) is ...]
        if blank and self.survey.simulated:
            return _("Read the figures above, and set {names}.").format(names=", ".join(blank))
        return _("To see more, write {name}.").format(name=function)

    def _table(self, shares: Matrix, names: list[str], title: str) -> Scene:
        """Draw a row of shares for each species. The lake's, being letters, fit over columns."""
        cells, rows, columns = (100 * shares).round(), list(self.species), names
        if self.survey.simulated:
            cells, rows, columns = cells.T, columns, rows
        return scenes.scene(Grid(cells, rows, columns, scale=Scale("heat", 0, 100)), title=title)

    def _growth(
        self, som: SOM, kinds: Indices, names: list[str], followed: object
    ) -> Iterator[object]:
        if not (turns := self.turns(kinds)):
            yield _('Growth needs lengths. Add their column to the set-up: length = "COLUMN"')
            return
        header = [_("Species"), _("Length"), _("Kind"), _("Below"), _("Above"), _("Cost")]
        rows = [
            [name, f"{length:g}", names[kind], *sides, f"{cost:.1f}"]
            for name, (cost, length, kind, sides) in turns.items()
        ]
        title = _("Each species' sharpest turn, and Ward's cost of ignoring it")
        warning = [_("Simulated data")] * self.survey.simulated
        yield table(header, rows, title=". ".join([title, *warning]))
        if steady := [name for name in self.species if name not in turns]:
            yield _("No turn (one kind of meal, or one length): {}.").format(", ".join(steady))
        if not self.survey.simulated:
            yield _("Fish of one size may come from one haul. `neuralkit trophic` allows for that.")
            followed = followed or max(turns, key=turns.__getitem__)
        for name in (name for name in turns if name.lower() == str(followed).strip().lower()):
            own, length = self.species[name], turns[name][1]
            lengths = self.survey.lengths[own]
            sides = {f"< {length:g}": lengths < length, f"≥ {length:g}": lengths >= length}
            maps = [_hits(som, self.units[own[side]]).titled(text) for text, side in sides.items()]
            yield scenes.scene(*maps, title=_("{name} on your map, by length").format(name=name))


def _hits(som: SOM, units: Indices) -> scenes.Tiles:
    scale = Scale("heat", 0, int(np.bincount(units).max()), _("stomachs per unit"))
    return replace(scenes.hits(som, units), scale=scale)


def explore(train: Callable[[Matrix], Iterable[dict[str, Any]]], own: dict[str, Any]) -> None:
    """Map the student's lake, or the survey that the command names, and draw what their code finds.

    `train` takes stomachs and yields a map's steps. `own` holds the names in the student's file.
    """
    parser = argparse.ArgumentParser("neuralkit run lake")
    parser.add_argument("setup", nargs="?", type=Path)
    parser.add_argument("--meals", type=int)
    parser.add_argument("--species")
    asked, tell = parser.parse_args(), make_console().print
    if asked.setup:
        try:
            survey, own = _real_survey(asked.setup), own | {"meals": None, "grows": None}
        except (ValueError, OSError) as problem:
            raise SystemExit(problem) from None
    elif isinstance(name := own.get("lake_name"), str) and name.strip():
        survey = simulate_lake(name)
    else:
        return tell(_("First give your lake a name, in quotes, in place of the ... of lake_name."))
    if "som" in own and not hasattr(own["som"], "train"):
        return tell(_("This needs the function train of your project som. Start there."))
    *_earlier, last = train(survey.proportions)
    work = Fieldwork(survey, np.array(last["weights"]), own)
    if asked.species and asked.species.lower() not in map(str.lower, work.species):
        told = _("{name!r} is not among the commonest species: {names}.")
        raise SystemExit(told.format(name=asked.species, names=", ".join(work.species)))
    for figure in work.figures(asked.meals or own.get("meals"), asked.species or own.get("grows")):
        if isinstance(figure, Scene):
            draw(scenes.scene(figure, simulated=survey.simulated))
        else:
            tell(figure)


def _real_survey(setup: Path) -> Survey:
    """Return the stomachs that hold food, as a set-up of `neuralkit trophic` reads them."""
    if setup.suffix.lower() != ".toml":
        raise ValueError(_("Name the setup.toml that `neuralkit trophic` wrote for your survey."))
    survey = read_survey(setup)
    survey = survey.take(survey.fed & ~survey.unweighed)
    if survey.is_summarised:
        raise ValueError(_("This survey has a diet for each species, and no single stomachs."))
    return survey
