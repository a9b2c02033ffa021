"""Everything that `neuralkit trophic` leaves in its folder: a report, tables and figures."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from markupsafe import Markup

from neuralkit import io
from neuralkit.io.files import PathLike
from neuralkit.language import _, current_language
from neuralkit.scenes.gallery import Figure, Gallery
from neuralkit.trophic import Study, corumba, summary, tables
from neuralkit.trophic.analysis.clusters import STABLE
from neuralkit.trophic.reading.groups import write_groups
from neuralkit.trophic.reporting import answers, methods, wording
from neuralkit.trophic.reporting.tables import Row, error_rows, stomach_by_prey
from neuralkit.web.page import write_page

MOST_WORKBOOK_CELLS = 60_000  # the tables that would take it past this are in CSV alone


def write_results(study: Study, folder: PathLike, formats: Sequence[str] = ()) -> Path:
    """Write report.html, result.json, the tables and figures/*.svg. Return the first's path.

    `formats` adds "pdf" and "png" (300 dpi) for every figure.
    """
    home = Path(folder)
    (home / "figures").mkdir(parents=True, exist_ok=True)
    written = write_tables(study, home)
    (home / "result.json").write_text(json.dumps(summary(study)), encoding="utf-8")

    def saved(figures: Iterable[Figure]) -> list[Figure]:
        figures = list(figures)
        for figure in figures:
            place = home / "figures" / figure.name
            place.with_suffix(".svg").write_text(figure.svg, encoding="utf-8")
            if formats:
                from neuralkit.plots.painter import save_drawing  # matplotlib is slow to load

                save_drawing(figure.drawing, [place.with_suffix(f".{kind}") for kind in formats])
        return figures

    gallery = Gallery(study)
    saved(gallery.sheets())
    title = _("Trophic guilds: {survey}").format(survey=study.survey.name)
    write_page(
        home / "report.html",
        "trophic.html",
        _=_,
        lang=current_language.get(),
        title=title + " " + _("(simulated)") if study.simulated else title,
        study=study,
        words=wording,
        answers=answers,
        italic=_italicising(study.survey.by_species),
        methods=methods,
        stable=STABLE,
        corumba=corumba if corumba.is_corumba(study.survey) else None,
        colors=gallery.colors,
        anchors={name: f"species-{at}" for at, name in enumerate(study.fed_rows, 1)},
        sizes={each.name: each for each in study.sizes},
        errors=list(error_rows(study)),
        portraits=gallery.portraits,
        cluster_figures=saved(gallery.of_clusters()),
        opening=saved([gallery.opening()]),
        crossings=saved(gallery.crossings()),
        meal_figures=saved([*gallery.of_meals(), *gallery.planes()]),
        period_figures={each.name: saved(gallery.of_period(each)) for each in study.periods},
        tables=written,
    )
    return home / "report.html"


def write_tables(study: Study, folder: Path) -> list[str]:
    """Write each table that has any row as CSV, and the results as a workbook. Return the names."""
    results, written = {}, []
    for name, rows in tables(study).items():
        if first := next(rows, None):
            written.append(f"{name}.csv")
            if name == "stomachs":  # too long for the workbook
                io.write_csv(folder / written[-1], first, map(dict.values, chain([first], rows)))
            else:
                results[name] = first, map(_rounded, chain([first], rows))
    io.write_tables(folder, results, MOST_WORKBOOK_CELLS)
    io.write_csv(folder / "stomach-by-prey.csv", *stomach_by_prey(study.survey))
    write_groups(study.survey, folder / "groups-to-edit.csv")
    return [io.WORKBOOK, *written, "stomach-by-prey.csv", "groups-to-edit.csv"]


def _rounded(row: Row) -> list[object]:
    """Return the cells, with numbers to six significant figures."""
    return [float(f"{cell:.6g}") if isinstance(cell, float) else cell for cell in row.values()]


def _italicising(names: Iterable[str]) -> Callable[[str], Markup]:
    """Return a function that escapes a sentence, and puts the species' names in italics."""
    # A short name, such as "A", may as well be a word of the sentence.
    longest_first = sorted((name for name in names if len(name) > 3), key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first)) or '$^'})(?!\w)")

    def italic(sentence: str) -> Markup:
        parts = enumerate(pattern.split(sentence))  # joining escapes them
        return Markup().join(Markup("<i>%s</i>") % part if at % 2 else part for at, part in parts)

    return italic
