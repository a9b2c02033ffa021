"""The summary that `neuralkit map` prints."""

from rich.console import Console
from rich.table import Table

from neuralkit.mapping import TableMap
from neuralkit.scenes.arithmetic import number
from neuralkit.terminal.console import table
from neuralkit.terminal.painter import category_map

MOST_LISTED = 20


def show_table_map(result: TableMap, console: Console) -> None:
    """Print the clusters on the map, what marks each one, and how the map was made."""
    console.print(f"{result.table.source}: {len(result.table):,} rows\n", style="bold")
    if result.to_check:
        console.print("To check", style="bold")
        console.print("".join(f"- {each}\n" for each in result.to_check))
    if len(result.clusters) > 1:
        _show_clusters(result, console)
    else:
        console.print(result.verdict)
    for gradient in result.gradients:
        console.print(gradient)
    if result.fill_errors:
        header = ["Filled", "Blanks", "Cells hidden", "Error of the map", "Error of the mean"]
        console.print()
        console.print(table(header, result.fill_errors[:MOST_LISTED]))
    errors = (
        f"quantization {number(result.quantization_error)}, "
        f"topographic {result.topographic_error:.1%}"
    )
    lines = Table.grid(padding=(0, 2))
    lines.add_column(style="bold", no_wrap=True)
    lines.add_column(overflow="fold")
    for line in [*result.method().items(), ("Errors", errors)]:
        lines.add_row(*line)
    for note in result.notes:
        lines.add_row("Note", note)
    console.print()
    console.print(lines)


def _show_clusters(result: TableMap, console: Console) -> None:
    listed = result.clusters[:MOST_LISTED]
    if len(listed) == len(result.clusters):
        names = [f"cluster {cluster.number}" for cluster in listed]
        lattice, width = result.som.lattice_, min(console.width, 100)
        console.print(category_map(lattice, result.unit_clusters, names, width=width, height=16))
        console.print()
    header = ["Cluster", "Rows", "Marked by", "Typical rows"]
    rows: list[list[object]] = [
        [each.number, each.rows, ", ".join(each.traits) or "-", ", ".join(each.examples)]
        for each in listed
    ]
    if result.clustering:
        header.insert(2, "Stability")
        for row, stability in zip(rows, result.clustering.stability, strict=False):
            row.insert(2, f"{stability:.0%}")
    console.print(table(header, rows))
    if more := len(result.clusters) - len(listed):
        console.print(f"and {more} more clusters")
