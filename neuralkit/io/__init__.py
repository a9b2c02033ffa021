"""Files in and out: tables, SOM_PAK files and folders of results."""

from neuralkit import publish
from neuralkit.io.cells import BETWEEN as BETWEEN, DASHES as DASHES, MISSING as MISSING
from neuralkit.io.files import (
    TableError as TableError,
    is_workbook as is_workbook,
    read_text as read_text,
)
from neuralkit.io.output import (
    WORKBOOK as WORKBOOK,
    OutputFolder as OutputFolder,
    write_csv as write_csv,
    write_tables as write_tables,
    write_workbook as write_workbook,
)
from neuralkit.io.reader import read_rows as read_rows, read_table as read_table
from neuralkit.io.table import (
    Table as Table,
    is_unnamed as is_unnamed,
    name_key as name_key,
    some_of as some_of,
)
from neuralkit.io.totals import is_total as is_total

publish(globals())
