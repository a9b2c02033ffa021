"""A trophic study in the terminal: progress while it runs, then its maps, tables and findings."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.table import Table

from neuralkit.core import Trace
from neuralkit.io import some_of
from neuralkit.language import _
from neuralkit.scenes.gallery import StudyColors
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import make_console, progress, table
from neuralkit.terminal.painter import category_map
from neuralkit.trophic import Period, Species, Study, corumba
from neuralkit.trophic.analysis.comparisons import Change
from neuralkit.trophic.analysis.maps import Watcher
from neuralkit.trophic.reporting import answers, wording
from neuralkit.trophic.reporting.tables import error_rows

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


def meal_picture(study: Study, width: int) -> Canvas:
    """Return a picture of the map, with each unit in the colour of its kind of meal."""
    meals, inks = study.meals, [int(hue[1:], 16) for hue in StudyColors(study).meals.values()]
    names, grid = [kind.name for kind in meals.kinds], meals.som.lattice_
    height = 2 * grid.shape[0] + 1
    return category_map(grid, meals.of_units, names, width=width, height=height, colors=inks)


def show_study(study: Study, console: Console | None = None) -> None:
    """Print the map of meals, the guilds, each period's species, and the other findings."""
    console = console or make_console()
    mark = (" " + _("(simulated)")) * study.simulated

    def section(title: str, *parts: str | Table | Canvas) -> None:
        if parts:
            console.print(f"\n{title}{mark}", style="bold")
        for part in parts:
            console.print(part)

    topics, picture = wording.findings(study), meal_picture(study, min(console.width, 100))
    title = f"{study.survey.name}: {_('Kinds of meal')}"
    section(title, picture, "", *answers.meal_findings(study))
    if study.has_guilds:
        section(_("Guilds"), _clusters(study), *wording.cluster_findings(study)[1:])
    if len(study.periods) <= MOST_PERIODS:
        for period in study.periods:
            section(wording.period_name(period.name), _calls(study, period))
        console.print(_("? marks a provisional call."), style="dim")
    if corumba.is_corumba(study.survey):
        section(_("Map quality"), _errors(study))
    if changes := [each for each in study.changes if each.changed or each.shifted]:
        section(_("Species that changed call or diet"), _changes(study, changes))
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


def _call_cells(study: Study, period: Period, each: Species) -> list[object]:
    sample = f"{each.stomachs or '–'}" + f"/{each.hauls}" * bool(study.survey.haul_columns)
    cluster = study.cluster(period.name, each.name)[0]
    call = wording.call_name(each.guild) + "?" * (not each.firm)
    last = wording.main_diet(each, 1)
    if corumba.is_corumba(study.survey):
        last = wording.call_name(corumba.published_guilds(period.name)[each.name])
    return [each.name, sample, cluster.number if cluster and study.has_guilds else "–", call, last]


def _calls(study: Study, period: Period) -> Table:
    sample = _("n/hauls") if study.survey.haul_columns else "n"
    last = _("Published") if corumba.is_corumba(study.survey) else _("Main diet")
    rows = [_call_cells(study, period, each) for each in study.by_guild(period)]
    return _shortened([_("Species"), sample, _("Guild"), _("Call"), last], rows, (1, 2))


def _clusters(study: Study) -> Table:
    rows = [
        [each.heading, wording.number(each.stability, 2), some_of(study.species_in(each), 20)]
        for each in study.found.clusters
    ]
    return table([_("Guild"), _("Stability"), _("Species")], rows, right=[1])


def _errors(study: Study) -> Table:
    lines = wording.error_lines(error_rows(study), study.simulated)
    header = ["", _("Stomachs"), _("Quantization"), _("Topographic"), _("General")]
    return table(header, [[name, *cells] for name, cells in lines], right=[1, 2, 3, 4])


def _changes(study: Study, changes: list[Change]) -> Table:
    rows: list[list[object]] = []
    for change in changes:
        guilds = [wording.call_name(change.guilds[name]) for name in change.classified_in]
        path = (" → " if study.survey.chronological else ", ").join(dict.fromkeys(guilds))
        rows.append([change.name, path, wording.number(change.shift, 2), wording.p_value(change.q)])
    return _shortened([_("Species"), _("Call"), _("Diet shift"), "q"], rows, (2, 3))
