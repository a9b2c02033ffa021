"""The summary that `neuralkit map` prints."""

from rich.console import Console
from rich.table import Table

from neuralkit.language import _, ngettext
from neuralkit.mapping import TableMap
from neuralkit.scenes.arithmetic import number
from neuralkit.terminal.console import table
from neuralkit.terminal.painter import category_map

MOST_LISTED = 20


def show_table_map(result: TableMap, console: Console) -> None:
    """Print the segments on the map, what marks each one, and how the map was made."""
    heading = ngettext("{source}: {count:,} row", "{source}: {count:,} rows", len(result.table))
    console.print(heading.format(source=result.table.source, count=len(result.table)), style="bold")
    if result.to_check:
        console.print("\n" + _("To check"), style="bold")
        console.print("\n".join(f"- {each}" for each in result.to_check))
    console.print("\n" + " ".join([result.verdict, result.basis(result.shown)]).strip())
    for gradient in result.gradients:
        console.print(gradient)
    if len(result.segments) > 1:
        _show_segments(result, console)
    if result.fill_errors:
        header = [_("Filled"), _("Blanks"), _("Cells hidden")]
        header += [_("Error of the map"), _("Error of the mean")]
        console.print()
        console.print(table(header, result.fill_errors[:MOST_LISTED]))
    errors = _("quantization {fit}, topographic {order:.1%}").format(
        fit=number(result.quantization_error), order=result.topographic_error
    )
    lines = Table.grid(padding=(0, 2))
    lines.add_column(style="bold", no_wrap=True)
    lines.add_column(overflow="fold")
    for line in [*result.method().items(), (_("Errors"), errors)]:
        lines.add_row(*line)
    for note in result.notes:
        lines.add_row(_("Note"), note)
    console.print()
    console.print(lines)


def _show_segments(result: TableMap, console: Console) -> None:
    listed, noun = result.segments[:MOST_LISTED], result.noun(result.shown)
    console.print()
    if len(listed) == len(result.segments):
        names = [f"{noun} {each.number}" for each in listed]
        lattice, width = result.som.lattice_, min(console.width, 100)
        console.print(category_map(lattice, result.unit_segments, names, width=width, height=16))
        console.print()
    header = [noun.capitalize(), _("Rows"), _("Description")]
    rows: list[list[object]] = [
        [each.number, each.rows, f"{each.sentence} {each.typical}".strip()] for each in listed
    ]
    if result.shown:
        header.insert(2, _("Stability"))
        for row, stability in zip(rows, result.shown.stability, strict=False):
            row.insert(2, f"{stability:.0%}")
    console.print(table(header, rows))
    if result.shown and result.shown.stability.min() < 0.75:
        console.print(_("Distrust a group whose stability is under 75%."))
    if more := len(result.segments) - len(listed):
        console.print(_("and {count} more").format(count=more))
