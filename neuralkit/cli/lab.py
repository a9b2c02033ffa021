"""`neuralkit lab`: a model to play with."""

from pathlib import Path
from typing import Any

import click

from neuralkit.cli.options import LANG, READING, SEEDS, SHEET, flag, given, option
from neuralkit.cli.output import print_json
from neuralkit.language import N_, _, chosen_language, speaking

LABS = N_("perceptron, mlp, hopfield, kmeans, som (the default), gas or tour.")
SCHEDULES = "constant, inverse, inverse_sqrt, inverse_fourth_root, linear, exponential, ramp."
KERNELS = "gaussian, bubble, cut_gaussian, epanechnikov, mexican_hat, square."
OF_THE_TABLE = ("sheet", "header", "sep", "decimal", "encoding", "missing", "low", "totals")


@click.command(help=N_("Play with a model, and change it while it learns."))
@click.argument("name", default="som", help=LABS)
@option("--table", "FILE", N_("A table of your own to learn from."), type=Path)
@option("--setup", "TEXT", N_("Settings, such as 'data=moons&units=6'."))
@flag("--missions", N_("List the lab's missions."))
@option("--mission", "NAME", N_("Begin one of them."))
@flag("--paused", N_("Wait for a key to begin."))
@option("--seed", "N", N_("The same seed gives the same run."), type=SEEDS)
@LANG
@option("--patterns", "NAME", "points, characters, spectra, fish.")
@option("--lattice", "SIDES", N_("1, 2 or 3 sides: 9, 3x3 or 2x2x3."))
@option("--start", "NAME", N_("The first weights: random or plane."))
@option("--rate", "NUMBER", N_("The first rate, 0 to 1."), type=float)
@option("--rate-schedule", "NAME", SCHEDULES)
@option("--radius", "NUMBER", N_("The first radius, in units."), type=float)
@option("--radius-schedule", "NAME", N_("As for the rate."))
@option("--kernel", "NAME", KERNELS)
@flag("--headless", N_("Run the simulator paper's experiment instead."))
@option("--seeds", "N", N_("How many seeds the experiment runs."), default=100)
@flag("--json as_json", N_("Print the experiment as JSON."))
@SHEET
@READING
def lab(
    name: str,
    table: Path | None,
    setup: str | None,
    missions: bool,
    paused: bool,
    seed: int | None,
    lang: str | None,
    headless: bool,
    seeds: int,
    as_json: bool,
    **options: Any,
) -> None:
    from neuralkit.io import TableError
    from neuralkit.io.files import read_bytes
    from neuralkit.labs import open_lab
    from neuralkit.labs.tables import MOST_BYTES
    from neuralkit.terminal import make_console, progress
    from neuralkit.terminal.lab import run_experiment
    from neuralkit.terminal.lab.desk import mission_lines, run_lab

    settings = given(options)
    reading = {key: settings.pop(key) for key in OF_THE_TABLE if key in settings}
    setup = setup or ""
    with speaking(chosen_language(lang)):
        if headless or as_json:
            if name != "som" or table or open_lab(name, setup, wait=0, **settings).address():
                problem = _(
                    "The experiment has its own settings; it takes only --seed and --seeds."
                )
                raise ValueError(problem)
            with progress(_("Training the experiment's maps")):
                experiment = run_experiment(seeds, first_seed=seed or 0)
            if not as_json:
                return make_console().print(experiment)
            with speaking("en"):  # programs read it
                return print_json(experiment.to_json())
        settings |= given({"seed": seed, "paused": paused or None})
        opened = open_lab(name, setup, wait=0, **settings)
        if missions:
            for key, line in mission_lines(name).items():
                make_console().print(f"{key:<10}{line}")
            return
        try:
            if table:
                opened.load_table(str(table), read_bytes(table, MOST_BYTES), **reading)
        except TableError as error:
            is_ours = set(error.choices) & set(OF_THE_TABLE)  # other advice is for other commands
            raise TableError(error.cause, error.advice if is_ours else "") from None
        run_lab(opened)
