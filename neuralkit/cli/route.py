"""`neuralkit route`: a tour or vehicle routes."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from neuralkit.cli.options import ANALYSIS, READING, SHEET, comma_list, flag, option
from neuralkit.cli.output import print_json, run_steps, stages
from neuralkit.language import _, chosen_language, speaking

LONG_JOB = 3000  # stops, from which each stage is announced


@click.command(short_help="Find a short tour, or routes for vehicles.")
@click.argument("file", type=Path, help="A TSPLIB or CVRPLIB file, or a table of stops.")
@flag("--open is_open", "Put the stops in order, with no return to the start.")
@comma_list(
    "--columns",
    "The coordinates, as a,b,c or FIRST:LAST. Default: latitude and longitude, or x and y.",
)
@flag("--degrees", "The coordinates, such as x and y, are longitude and latitude.")
@option("--zeros", "WHAT", "For stops at latitude 0 and longitude 0: skip or keep.")
@option("--label", "COL", "The column of names.")
@option("--demand", "COL", "The column of demands.")
@option("--capacity", "AMOUNT", "What one vehicle can carry.", type=float)
@option("--depot", "STOP", "The name or number of the stop where routes start.")
@option("--vehicles", "N", "The most routes allowed. Default: any number.", type=int)
@option("--polish/--no-polish", "", "Shorten the map's routes by 2-opt and Or-opt.", default=True)
@SHEET
@READING
@ANALYSIS
def route(lang: str | None, **options: Any) -> None:
    """Find a short tour, or routes for vehicles, with self-organizing maps."""
    with speaking(chosen_language(lang)):
        _run(**options)


def _run(
    file: Path,
    is_open: bool,
    polish: bool,
    seed: int,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    **layout: Any,
) -> None:
    from neuralkit import routing
    from neuralkit.cli.doubts import settled
    from neuralkit.io import WORKBOOK, OutputFolder, write_tables

    layout["degrees"] = layout["degrees"] or None
    output = OutputFolder("route", out, ["routes.csv", "routes.svg", WORKBOOK], overwrite, as_json)
    problem = settled(partial(routing.read_problem, file, closed=not is_open), layout)
    router = routing.Router(polish=polish, random_state=seed)
    with stages(shown=len(problem) > LONG_JOB) as begin:
        begin("" if sys.stderr.isatty() else _("Finding the routes"))
        run_steps(router.fit_steps(problem))
        solution = router.solution_
        if output.wanted:
            begin(_("Writing the routes and their picture"))
            from neuralkit import plots

            with output.writing() as folder:
                write_tables(folder, {"routes": routing.itinerary(solution)})
                figure = plots.plot_route(solution, ax=plots.new_axes())
                plots.save_figure(figure, folder / "routes.svg")
    if as_json:
        print_json(routing.to_json(solution), problem.notes)
        return

    from neuralkit.terminal import make_console
    from neuralkit.terminal.route import show_routes

    show_routes(solution, console := make_console(), polished=polish)
    console.print(
        "\n" + _("Every stop in order: {}").format(output.path / "routes.csv"), soft_wrap=True
    )
    console.print(_("The picture: {}").format(output.path / "routes.svg"), soft_wrap=True)
