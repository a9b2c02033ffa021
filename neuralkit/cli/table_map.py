"""`neuralkit map`: a Kohonen map of any table."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neuralkit.cli.options import ANALYSIS, READING, SHEET, comma_list, flag, option, repeated
from neuralkit.cli.output import print_json, run_steps, stages
from neuralkit.cli.setups import saved_options, typed_options
from neuralkit.language import _, chosen_language, speaking

if TYPE_CHECKING:
    from neuralkit.core import Trace
    from neuralkit.io import OutputFolder
    from neuralkit.mapping import TableMap

FILES = ["report.html", "rows.csv", "units.csv", "clusters.csv", "segments.csv", "results.xlsx"]
FILES += ["model.nk", "u-matrix.svg", "labels.svg", "components.svg"]
SOM_PAK_FILES = ["rows.dat", "map.cod"]
LONG_JOB = 1_000_000  # bytes in the table, from which each stage is announced

CHOICES = ("columns", "exclude", "label", "color", "clusters", "method")
TRAINING = ("scaling", "size", "lattice", "weight", "as_is")  # a saved map has settled these
PLANNED = ("columns", "exclude", "label", "color", "weight", "as_is")  # a plan says all of these


@click.command("map")
@click.argument("file", type=Path, help="A CSV, TSV, workbook, SOM_PAK .dat or setup.toml.")
@comma_list("--columns", "Columns to map, as a,b,c or FIRST:LAST. Default: all that suit.")
@comma_list("--exclude", "Columns to leave out.")
@option("--label", "COL", "The column that names each row.")
@option("--color --colour", "COL", "The column that colours each row.")
@option("--scaling", "KIND", "zscore (the default), range, proportion or none.")
@option("--size", "RxC", "Rows and columns of the map, as 15x15. Default: from the data.")
@option("--lattice", "KIND", "hexagonal (the default) or rectangular.")
@option("--clusters", "N", "How many groups. Default: the clusters, or a few segments.", type=int)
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
@ANALYSIS
@click.pass_context
def table_map(
    context: click.Context, /, out: Path | None, overwrite: bool, as_json: bool, **options: Any
) -> None:
    """Map any table: a unit, a cluster and a segment for each row, and a report."""
    from neuralkit.io import OutputFolder

    typed, plan = typed_options(context, options), dict[str, Any]()
    with speaking(chosen_language(options["lang"])):
        if (setup := options["file"]).suffix.lower() == ".toml":
            del typed["file"]
            saved = saved_options(context, setup, options, ["model"])
            plan = saved.pop("columns") if isinstance(saved.get("columns"), dict) else {}
            if "file" not in saved:
                problem = _('{path} needs a line such as file = "table.csv".')
                raise ValueError(problem.format(path=setup))
            typed = saved | typed
    options |= typed
    is_its_plan = out and (out / "setup.toml").resolve() == setup.resolve()  # so edits may stay
    files = FILES + SOM_PAK_FILES * options["som_pak"]
    files += [] if options["model"] or is_its_plan else ["setup.toml"]
    with speaking(chosen_language(options.pop("lang"))):
        output = OutputFolder("map", out, files, overwrite, as_json)
        _run(output, plan, {name: typed[name] for name in typed if name not in PLANNED}, **options)


def _run(
    output: "OutputFolder",
    plan: dict[str, Any],
    to_save: dict[str, Any],
    file: Path,
    model: Path | None,
    som_pak: bool,
    seed: int,
    **options: Any,
) -> None:
    from neuralkit import mapping
    from neuralkit.cli.doubts import settled
    from neuralkit.io import read_table
    from neuralkit.io.setup import setup_lines

    training = {name: value for name in TRAINING if (value := options.pop(name)) is not None}
    if model and (training or plan):
        name = f"--{next(iter(training)).replace('_', '-')}" if training else "[columns]"
        raise ValueError(_("{name} cannot be changed on a saved --model.").format(name=name))
    if "size" in training:
        training["size"] = mapping.parse_size(training["size"])
    training["weights"] = mapping.parse_weights(training.pop("weight", []))
    training["plan"] = mapping.read_plan(plan)
    if file.suffix.lower() in (".cod", ".nk"):
        problem = _("{file} is a map. Place rows on it: neuralkit map TABLE --model {file}")
        raise ValueError(problem.format(file=file))
    setup = setup_lines({"file": file} | to_save, ["model"], output.path)

    with stages(shown=file.stat().st_size > LONG_JOB) as begin:

        def train(steps: "Trace") -> None:
            begin("" if sys.stderr.isatty() else _("Training the map"))
            run_steps(steps)
            begin(_("Placing the rows and finding their clusters"))

        def attempt(train: Callable[["Trace"], None], **reading: Any) -> "TableMap":
            choices = {name: reading.pop(name) for name in CHOICES}
            begin(_("Reading the table"))
            table = read_table(file, **reading)
            if not model:
                return mapping.map_table(table, **choices, **training, seed=seed, train=train)
            begin(_("Placing the rows"))
            return mapping.apply_map(table, mapping.load_map(model), **choices)

        # Doubts arise before the training, so the search for further ones can skip it.
        result = settled(partial(attempt, train), options, partial(attempt, lambda steps: None))
        if output.wanted:
            begin(_("Writing the tables and the report"))
            with output.writing() as folder:
                _write(result, folder, som_pak)
                if not model and "setup.toml" not in output.edited():
                    mapping.write_plan(result, folder / "setup.toml", setup)
    if output.json:
        print_json(summary := result.to_json(), summary["notes"])
        return

    from neuralkit.terminal import make_console
    from neuralkit.terminal.table_map import show_table_map

    show_table_map(result, console := make_console())
    console.print()
    for is_written, text, name in [
        (True, _("Each row's unit and segment: {}"), "rows.csv"),
        (result.can_fill, _("Blanks filled from the map: {}"), "filled.csv"),
        (result.classes, _("Class probabilities: {}"), "classes.csv"),
        (not model, _("To change a column's role, edit and map: {}"), "setup.toml"),
        (True, _("Open in a browser: {}"), "report.html"),
    ]:
        if is_written:
            console.print(text.format(output.path / name), soft_wrap=True)


def _write(result: "TableMap", folder: Path, som_pak: bool) -> None:
    from neuralkit import mapping
    from neuralkit.web.table_map import write_report

    mapping.write_tables(result, folder)
    result.save(folder / "model.nk")
    if som_pak:
        mapping.write_som_pak(result, folder)
    write_report(result, folder)
