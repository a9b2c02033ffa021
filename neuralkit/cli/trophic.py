"""`neuralkit trophic`: guilds from stomach contents."""

import json
import re
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click

from neuralkit.cli.options import ANALYSIS, READING, flag, option, repeated
from neuralkit.cli.setups import saved_options, typed_options
from neuralkit.language import _, chosen_language, speaking


@click.command()
@click.argument(
    "files", nargs=-1, help="A table of stomachs, one for each period, or a set-up in TOML."
)
@option("--species", "COL", "The column of the fish's species, if there are several.")
@option("--species-from-id", "COL", "Or a column of ids that start with it, as COD_12.")
@repeated("--foods", "COLS", "Wide table: the foods, as FIRST:LAST or a list.")
@repeated("--stomach", "COLS", "Long table: the stomach's id.")
@repeated("--prey", "COL", "Long table: the prey.")
@repeated("--amount", "COL", "Long table: its volume or weight.")
@option("--measure", "WHAT", "The amounts: weight, volume, number or occurrence.")
@repeated("--count", "COLS", "Numbers of prey, for %N, %IRI and %PSIRI.")
@option("--predators", "FILE", "A table of the fish, linked by --stomach.")
@repeated("--species-columns", "COLS", "A column of amounts for each species.")
@option("--sample-size", "COL", "The stomachs behind each species' diet.")
@option("--groups", "FILE", "A table of prey, group and, if wanted, guild.")
@option("--group-by", "COL", "The survey's own column of prey groups.")
@option("--taxa", "FILE", "A table that names the codes of prey and fish.")
@option("--rank", "COL", "The column of --taxa to group the prey by.")
@repeated("--ignore", "LIST", "Prey or groups to leave out, such as sand.")
@repeated("--keep", "LIST", "Real foods that were taken for something else.")
@repeated("--rename", "OLD=NEW", "Merge a misspelt species, prey or period.")
@repeated("--skip", "COL=VALUE", "Rows to leave out, such as damaged stomachs.")
@repeated("--haul", "COLS", "The haul, or none.  [default: haul, date and site]")
@repeated("--period", "COLS", "Analyse and compare each value of these.")
@repeated("--order", "LIST", "The periods, earliest first.")
@option("--length", "COL", "The fish's length, for diet by size.")
@option("--length-unit", "UNIT", "Such as cm, if its header gives none.")
@option("--size-classes", "LIST", "Such as 15,25,40.  [default: from the data]")
@repeated("--compare", "LIST", "Species to test against each other, or all.")
@repeated("--sheet", "NAME", "The workbook's sheet. Several become periods.")
@READING
@option("--meals", "K", "Kinds of meal to find.  [default: by silhouette]", type=int)
@option("--shape", "ROWSxCOLS", "The grid of the map of meals.", default="8x6")
@option("--min-stomachs", "N", "Non-empty stomachs that a species needs.", default=10)
@option("--threshold", "SHARE", "The share that makes a specialist.", default="2/3")
@flag("--equal-weight", "Let species shape the map equally.")
@flag("--hellinger", "Train on square roots of proportions.")
@option(
    "--regions", "RULE", "dominant, ward, single, complete, average or kmeans.", default="dominant"
)
@option("--n-regions", "K", "For a linkage or kmeans.  [default: by silhouette]", type=int)
@option("--split", "FOOD", "Whose specialists to subdivide.  [default: the most]")
@option("--epochs", "N", "Of each main map.  [default: up to 350]", type=int)
@option("--maps", "N", "Maps to average.  [default: until calls settle]", type=int)
@option("--figures", "LIST", "pdf, png or both, beside the figures' SVG.")
@ANALYSIS
@click.pass_context
def trophic(
    context: click.Context, /, out: Path | None, overwrite: bool, as_json: bool, **setup: Any
) -> None:
    """Find trophic guilds from stomach contents.

    Without a file, it runs the Corumbá case study on simulated stomachs. With a file alone, it
    lists the columns and suggests a command.
    """
    from neuralkit.trophic.reading.layout import PATHS

    files = setup["files"] = list(setup["files"])
    options = typed_options(context, setup)
    if files and files[0].lower().endswith(".toml"):
        options = saved_options(context, Path(options.pop("files")[0]), setup, PATHS) | options
    with speaking(chosen_language(options.get("lang"))):
        _run(options, out, overwrite, as_json)


def _run(options: dict[str, Any], out: Path | None, overwrite: bool, as_json: bool) -> None:
    from neuralkit.io import OutputFolder
    from neuralkit.io.setup import setup_lines
    from neuralkit.terminal import make_console, progress
    from neuralkit.terminal.trophic import show_study, showing_training
    from neuralkit.trophic import analyse, summary
    from neuralkit.trophic.reading.layout import PATHS

    settings, formats = _settings(options), _formats(options.get("figures", ""))
    output = OutputFolder("trophic", out, ["report.html", "species.csv"], overwrite, as_json)
    # A log gets no line for the reading, so that a refused file leaves its message alone.
    is_watched = make_console(stderr=True).is_interactive
    with progress(_("Reading the stomachs")) if is_watched else nullcontext():
        survey = _survey(options)
    with showing_training() as watch:
        study = analyse(survey, watch=watch, **vars(settings))
    with progress(_("Clustering and testing")):
        study.work_out()
    if output.wanted:
        setup = ["# To run this analysis again: neuralkit trophic setup.toml"]
        setup += setup_lines(options, PATHS, output.path)
        with progress(_("Writing the report")), output.writing() as folder:
            from neuralkit.web.trophic import write_results

            write_results(study, folder, formats)
            (folder / "setup.toml").write_text("\n".join(setup) + "\n", encoding="utf-8")
    console = make_console(stderr=as_json)
    if as_json:
        print(json.dumps(summary(study), allow_nan=False))
    else:
        show_study(study, console)
    if output.wanted:
        written = _("Report, tables and figures: {path}").format(path=output.path / "report.html")
        console.print(f"\n{written}", soft_wrap=True)


def _survey(options: dict[str, Any]) -> Any:
    from neuralkit.cli.doubts import settled
    from neuralkit.trophic import StudySettings, read_survey, simulate_corumba

    others = ("files", "figures", "lang", *vars(StudySettings()))
    layout = {name: value for name, value in options.items() if name not in others}
    if options.get("files"):
        return settled(partial(read_survey, options["files"]), layout)
    if layout:
        option = next(iter(layout)).replace("_", "-")
        raise ValueError(f"--{option} needs a file: neuralkit trophic FILE ...")
    return simulate_corumba()


def _settings(options: dict[str, Any]) -> Any:
    from neuralkit.trophic import StudySettings

    chosen = {name: options[name] for name in vars(StudySettings()) if name in options}
    if "threshold" in chosen:
        chosen["threshold"] = _share(chosen["threshold"])
    if "size_classes" in chosen:
        chosen["size_classes"] = _limits(chosen["size_classes"])
    if "shape" in chosen:
        chosen["shape"] = tuple(map(int, re.findall(r"\d+", chosen["shape"])))
    return StudySettings(**chosen)


def _share(text: str) -> float:
    """Read 0.75, 3/4 or 75%."""
    numerator, _slash, denominator = text.replace("%", "/100").partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"--threshold {text!r} is not a share such as 0.75, 3/4 or 75%.") from None


def _limits(text: str) -> list[float]:
    try:
        return [] if text == "auto" else [float(part) for part in text.split(",")]
    except ValueError:
        raise ValueError(f"--size-classes {text!r} is not a list such as 15,25,40.") from None


def _formats(text: str) -> list[str]:
    asked = text.lower().replace(",", " ").split()
    if unknown := set(asked) - {"svg", "pdf", "png"}:
        raise ValueError(f"--figures takes pdf and png, and not {unknown.pop()!r}.")
    return [kind for kind in ("pdf", "png") if kind in asked]
