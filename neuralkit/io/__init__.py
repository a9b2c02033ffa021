"""Files in and out: tables, SOM_PAK files and folders of results."""

from neuralkit.io.cells import BETWEEN, DASHES, MISSING
from neuralkit.io.files import TableError, is_workbook, read_text
from neuralkit.io.output import WORKBOOK, OutputFolder, write_csv, write_tables, write_workbook
from neuralkit.io.reader import Reading, read_rows, read_table
from neuralkit.io.table import Table, is_unnamed, name_key, some_of
from neuralkit.io.totals import is_total

__all__ = [
    "BETWEEN",
    "DASHES",
    "MISSING",
    "WORKBOOK",
    "OutputFolder",
    "Reading",
    "Table",
    "TableError",
    "is_total",
    "is_unnamed",
    "is_workbook",
    "name_key",
    "read_rows",
    "read_table",
    "read_text",
    "some_of",
    "write_csv",
    "write_tables",
    "write_workbook",
]
