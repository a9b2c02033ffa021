"""A trophic study in the terminal: progress while it runs, then its maps, tables and findings."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
from rich.console import Console
from rich.table import Table

from neuralkit.core import Trace
from neuralkit.io import some_of
from neuralkit.language import _
from neuralkit.scenes.gallery import StudyColors
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import make_console, progress, table
from neuralkit.terminal.painter import category_map
from neuralkit.trophic import DietMap, Period, Species, Study, corumba
from neuralkit.trophic.analysis.maps import Watcher
from neuralkit.trophic.reporting import wording
from neuralkit.trophic.reporting.tables import error_rows

MAP_HEIGHT = 17  # two whole lines for each row of units, so that the rows are evenly spaced
MOST_PERIODS, MOST_ROWS = 6, 80  # past these, the report has the rest


@contextmanager
def showing_training() -> Iterator[Watcher]:
    """Yield a `watch` for `analyse` that trains each map behind a progress bar.

    A bar stays until the next one starts, since the calls that follow a map take time too.
    """
    with ExitStack() as bar:

        def watch(title: str, trace: Trace) -> None:
            bar.close()
            label = _("Training {title}").format(title=title)
            advance = bar.enter_context(progress(label, trace.epochs))
            for _step in trace:
                advance()

        yield watch


def guild_map(diet_map: DietMap, colors: dict[str, str], width: int = 78) -> Canvas:
    """Return a picture of the map, with each unit in the colour of its guild."""
    present, indices = np.unique(diet_map.guild_names, return_inverse=True)
    names = present.tolist()
    inks = [int(colors[name][1:], 16) for name in names]
    lattice = diet_map.som.lattice_
    return category_map(lattice, indices, names, width=width, height=MAP_HEIGHT, colors=inks)


def show_study(study: Study, console: Console | None = None) -> None:
    """Print each period's map and species, the guilds found, the changes, and the findings."""
    console = console or make_console()
    colors, mark = StudyColors(study), (" " + _("(simulated)")) * study.simulated

    def section(title: str, *parts: str | Table | Canvas) -> None:
        if parts:
            console.print(f"\n{title}{mark}", style="bold")
        for part in parts:
            console.print(part)

    for period in study.periods if len(study.periods) <= MOST_PERIODS else []:
        picture = guild_map(period.map, colors.guilds, min(console.width, 100))
        title = f"{study.survey.name}: {wording.period_name(period.name)}"
        section(title, picture, "", _calls(study, period))
    if len(study.periods) <= MOST_PERIODS:
        key = _(
            "Share: of stomachs in one guild, with its 90% interval. ? marks a provisional call."
        )
        console.print(key, style="dim")
        section(_("Map quality"), _errors(study))
    topics, found = wording.findings(study), _("Guilds found in the data")
    section(found, _clusters(study), *topics.pop(found))
    if any(change.changed or change.shifted for change in study.changes):
        section(_("Species that changed guild or diet"), _changes(study))
    section(_("Left out"), *wording.exclusion_lines(study)[:MOST_ROWS] or [_("Nothing.")])
    for topic, sentences in topics.items():
        section(topic, *sentences)
    section(_("To check"), *study.notes[:MOST_ROWS])
    if study.simulated:
        console.print(f"\n{wording.caveat(study)}", style="bold")


def _shortened(header: list[str], rows: list[list[object]], right: tuple[int, ...] = ()) -> Table:
    if len(rows) > MOST_ROWS:
        more = _("{count} more in the report").format(count=wording.number(len(rows) - MOST_ROWS))
        rows = [*rows[:MOST_ROWS], [more, *[""] * (len(header) - 1)]]
    return table(header, rows, right=right)


def _call_cells(study: Study, each: Species) -> list[object]:
    sample = f"{each.stomachs}/{each.hauls}" if study.survey.haul_columns else str(each.stomachs)
    guild = wording.guild_name(each.guild) + "?" * (not each.firm)
    share = f"{wording.percent(each.share)}\xa0({wording.span(each.interval)})"
    diet = wording.mixture({each.main: each.main_share})
    return [sample, guild, share, "; ".join(filter(None, [diet, wording.pooled_diet(study, each)]))]


def _calls(study: Study, period: Period) -> Table:
    sample = _("n/hauls") if study.survey.haul_columns else "n"
    header = [_("Species"), sample, _("Guild"), _("Share"), _("Main diet")]
    rows = [[each.name, *_call_cells(study, each)] for each in period.by_guild]
    if corumba.is_corumba(study.survey):
        header[2], header[4] = _("Simulated"), _("Published")
        published = corumba.published_guilds(period.name)
        for row, each in zip(rows, period.by_guild, strict=True):
            row[4] = wording.guild_name(published.get(each.name, ""))
    return _shortened(header, rows, (1, 3))


def _clusters(study: Study) -> Table:
    rows = [
        [
            cluster.heading,
            wording.number(cluster.stability, 2),
            some_of(study.species_in(cluster), 20),
        ]
        for cluster in study.found.clusters
    ]
    return table([_("Guild"), _("Stability"), _("Species")], rows, right=[1])


def _errors(study: Study) -> Table:
    lines = wording.error_lines(error_rows(study), study.simulated)
    header = ["", _("Stomachs"), _("Quantization"), _("Topographic"), _("General")]
    return table(header, [[name, *cells] for name, cells in lines], right=[1, 2, 3, 4])


def _changes(study: Study) -> Table:
    rows: list[list[object]] = []
    for change in study.changes:
        if change.changed or change.shifted:
            guilds = [wording.guild_name(change.guilds[name]) for name in change.classified_in]
            path = (" → " if study.survey.chronological else ", ").join(dict.fromkeys(guilds))
            rows.append(
                [change.name, path, wording.number(change.shift, 2), wording.p_value(change.q)]
            )
    return _shortened([_("Species"), _("Guild"), _("Diet shift"), "q"], rows, (2, 3))
