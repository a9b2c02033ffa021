"""`neuralkit map`: a Kohonen map of any table."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neuralkit.cli.options import (
    JSON,
    OUT,
    READING,
    SEED,
    SHEET,
    comma_list,
    flag,
    given,
    option,
    repeated,
)
from neuralkit.cli.output import print_json, run_steps, stages

if TYPE_CHECKING:
    from neuralkit.core import Trace
    from neuralkit.mapping import TableMap

FILES = ["report.html", "rows.csv", "units.csv", "clusters.csv", "results.xlsx", "model.nk"]
FILES += ["u-matrix.svg", "labels.svg", "components.svg"]
SOM_PAK_FILES = ["rows.dat", "map.cod"]
LONG_JOB = 1_000_000  # bytes in the table, from which each stage is announced

CHOICES = ("columns", "exclude", "label", "color", "clusters", "method")
TRAINING = ("scaling", "size", "lattice", "weight", "as_is")  # a saved map has settled these


@click.command("map")
@click.argument("file", type=Path, help="A CSV, TSV, workbook or SOM_PAK .dat file.")
@comma_list("--columns", "Columns to map, as a,b,c or FIRST:LAST. Default: all that suit.")
@comma_list("--exclude", "Columns to leave out.")
@option("--label", "COL", "The column that names each row.")
@option("--color --colour", "COL", "The column that colours each row.")
@option("--scaling", "KIND", "zscore (the default), range, proportion or none.")
@option("--size", "RxC", "Rows and columns of the map, as 15x15. Default: from the data.")
@option("--lattice", "KIND", "hexagonal (the default) or rectangular.")
@option("--clusters", "N", "How many clusters. Default: as many as there are.", type=int)
@option(
    "--method",
    "NAME",
    "How to cluster: gaps (the default), kmeans, ward, average, complete or single.",
)
@repeated("--weight", "LIST=N", "Let columns count N times each. May be repeated.")
@comma_list(
    "--as-is",
    "Columns, or all, to take as they stand: no logs, limits, codes, units or categories.",
)
@option("--model", "FILE", "Place the rows on this saved map: a model.nk or a .cod.", type=Path)
@flag("--som-pak", "Also write rows.dat and map.cod, for SOM Toolbox.")
@SHEET
@READING
@repeated("--low", "WORD", "A word that means below the detection limit. May be repeated.")
@SEED
@OUT
@JSON
def table_map(
    file: Path,
    model: Path | None,
    som_pak: bool,
    seed: int,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Map any table: a unit and a cluster for each row, and a report."""
    from neuralkit import mapping
    from neuralkit.cli.doubts import settled
    from neuralkit.io import OutputFolder, read_table

    training = given({name: options.pop(name) for name in TRAINING})
    if model and training:
        name = next(iter(training)).replace("_", "-")
        raise ValueError(f"--{name} cannot be changed on a saved --model.")
    if "size" in training:
        training["size"] = mapping.parse_size(training["size"])
    training["weights"] = mapping.parse_weights(training.pop("weight", []))
    if file.suffix.lower() in (".cod", ".nk"):
        raise ValueError(f"{file} is a map. Place rows on it: neuralkit map TABLE --model {file}")
    output = OutputFolder("map", out, FILES + SOM_PAK_FILES * som_pak, overwrite, as_json)

    with stages(shown=file.stat().st_size > LONG_JOB) as begin:

        def train(steps: "Trace") -> None:
            begin("" if sys.stderr.isatty() else "Training the map")
            run_steps(steps)
            begin("Placing the rows and finding their clusters")

        def attempt(**reading: Any) -> "TableMap":
            choices = {name: reading.pop(name) for name in CHOICES}
            begin("Reading the table")
            table = read_table(file, **reading)
            if not model:
                return mapping.map_table(table, **choices, **training, seed=seed, train=train)
            begin("Placing the rows")
            return mapping.apply_map(table, mapping.load_map(model), **choices)

        def check(clusters: int | None, method: str | None, **reading: Any) -> None:
            roles = {name: reading.pop(name) for name in ("columns", "exclude", "label", "color")}
            roles |= {name: training[name] for name in ("scaling", "as_is") if name in training}
            mapping.read_columns(read_table(file, **reading), **roles)

        result = settled(attempt, options, None if model else check)
        if output.wanted:
            begin("Writing the tables and the report")
            with output.writing() as folder:
                _write(result, folder, som_pak)
    if as_json:
        print_json(summary := result.to_json(), summary["notes"])
        return

    from neuralkit.terminal import make_console
    from neuralkit.terminal.table_map import show_table_map

    show_table_map(result, console := make_console())
    console.print(f"\nEach row's unit and cluster: {output.path / 'rows.csv'}", soft_wrap=True)
    if result.can_fill:
        console.print(f"Blanks filled from the map: {output.path / 'filled.csv'}", soft_wrap=True)
    if result.classes:
        console.print(f"Class probabilities: {output.path / 'classes.csv'}", soft_wrap=True)
    console.print(f"Open in a browser: {output.path / 'report.html'}", soft_wrap=True)


def _write(result: "TableMap", folder: Path, som_pak: bool) -> None:
    from neuralkit import mapping
    from neuralkit.web.table_map import write_report

    mapping.write_tables(result, folder)
    result.save(folder / "model.nk")
    if som_pak:
        mapping.write_som_pak(result, folder)
    write_report(result, folder)
