"""Trophic analysis.

The command is timed whole: start-up, reading, every map, statistics, figures and the report.
MiniSom only trains the five online maps, on as many rows and for as many steps.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from bench_som import minisom
from harness import OUTSIDE_DATA, Case, SelfTimed, command

from neuralkit import trophic
from neuralkit.io import write_csv

# Stomachs, species, foods and periods.
LARGE = (24_000, 20, 12, 40), (40_000, 2000, 30, 1), (100_000, 40, 12, 2), (100_000, 600, 100, 2)


def run(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        command("trophic", *arguments, "--out", folder)
        return json.loads(Path(folder, "result.json").read_text("utf-8"))


def peak_memory(*arguments):
    """Run the command, and return the most megabytes that it held at once, as Linux counts them."""
    status = "print(open('/proc/self/status').read())"
    script = (
        f"import atexit, neuralkit.cli\natexit.register(lambda: {status})\nneuralkit.cli.main()"
    )
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-c", script, "trophic", *map(str, arguments), "--out", folder]
        printed = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    return int(printed.rpartition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def train_with_minisom():
    """Return the errors of the main maps, in the shape that the command gives them."""
    traces = {}
    trophic.analyse(trophic.simulate_corumba(), watch=traces.__setitem__)
    rng, seconds, periods = np.random.default_rng(0), 0.0, []
    for title, trace in traces.items():
        som, start = trace.model, time.perf_counter()
        weights = minisom(trace.X, som.shape, rng.random(som.weights_.shape), som.phases)
        seconds += time.perf_counter() - start
        if title.endswith("main map"):
            trained = som.from_weights(weights.reshape(som.weights_.shape), som.shape)
            periods.append({"training": {"quantization": trained.quantization_error(trace.X)}})
    return SelfTimed(seconds, {"periods": periods})


def errors(result):
    return "error " + " and ".join(
        f"{p['training']['quantization']:.3f}" for p in result["periods"]
    )


def classified(result):
    return f"{len(result['periods'][0]['species'])} species"


def write_survey(path, n_stomachs, n_species, n_foods, n_periods):
    """Write simulated stomachs of three bites each, in some periods."""
    rng = np.random.default_rng(0)
    diets = 0.9 * rng.dirichlet(np.full(n_foods, 2 / n_foods), n_species) + 0.1 / n_foods
    species = rng.integers(n_species, size=n_stomachs)
    bites = rng.multinomial(3, diets[species])
    amounts = (bites * rng.lognormal(size=bites.shape)).round(4)
    rows = (
        [
            "simulated",
            f"species {name}",
            1980 + row % n_periods,
            *(cell or None for cell in cells.tolist()),
        ]
        for row, (name, cells) in enumerate(zip(species, amounts, strict=True))
    )
    write_csv(path, ["data", "species", "year", *(f"food {k}" for k in range(n_foods))], rows)
    return "--species", "species", "--foods", f"food 0:food {n_foods - 1}", "--period", "year"


def write_long_survey(wide, path):
    """Write the same stomachs with a row for each prey."""
    with wide.open(encoding="utf-8-sig") as file:
        lines = csv.reader(file)
        foods = next(lines)[3:]
        rows = (
            [*cells[:3], stomach, food, amount]
            for stomach, cells in enumerate(lines)
            for food, amount in zip(foods, cells[3:], strict=True)
            if amount
        )
        write_csv(path, ["data", "species", "year", "id", "prey", "g"], rows)
    return "--species=species", "--stomach=id", "--prey=prey", "--amount=g", "--period=year"


def cases():
    with tempfile.TemporaryDirectory() as folder:
        training = {"MiniSom, training only": train_with_minisom}
        yield Case("Corumbá case study, figures included", run, training, errors)
        yield Case(
            "Corumbá from the library, 35 epochs",
            lambda: trophic.analyse(trophic.simulate_corumba(), epochs=35),
        )
        if (fish := OUTSIDE_DATA / "fish").is_dir():
            columns = "--species", "Fish Species", "--foods", "Detritus:Unidentified fish larvae"
            files = fish / "mad_island_summer.csv", "--groups", fish / "mad_island_groups.csv"
            yield Case("Mad Island, 4,010 stomachs", partial(run, *files, *columns), {}, classified)
        for n_stomachs, n_species, n_foods, n_periods in LARGE:
            path = Path(folder, "survey.csv")
            options = write_survey(path, n_stomachs, n_species, n_foods, n_periods)
            name = f"{n_stomachs:,} simulated stomachs, {n_species:,} species, {n_foods} foods"
            name += f", {n_periods} periods" * (n_periods > 2)
            yield Case(name, partial(run, path, *options), {}, classified)
        wide, long = Path(folder, "wide.csv"), Path(folder, "long.csv")
        layouts = {wide: write_survey(wide, 100_000, 60, 400, 2)}
        layouts[long] = write_long_survey(wide, long)
        for path, options in layouts.items():
            name = f"100,000 simulated stomachs, 60 species, 400 foods, {path.stem}"
            yield Case(name, partial(peak_memory, path, *options), quality="{:.0f} MB".format)
