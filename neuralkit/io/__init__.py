"""Files in and out: tables, SOM_PAK files and folders of results."""

from neuralkit.io.columns import BETWEEN, is_unnamed
from neuralkit.io.files import TableError, is_workbook, read_text
from neuralkit.io.numerals import DASHES, MISSING
from neuralkit.io.output import OutputFolder
from neuralkit.io.reader import Reading, read_rows, read_table
from neuralkit.io.summary_names import is_total
from neuralkit.io.table import Table, name_key, some_of
from neuralkit.io.writer import WORKBOOK, write_csv, write_tables, write_workbook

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
