"""What a lab needs in order to learn from a user's table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from neuralkit.labs.controls import Choice, Setting
from neuralkit.labs.lab import Lab
from neuralkit.labs.own_table import OwnTable
from neuralkit.language import _


class TableLab(Lab):
    """A lab whose choice of data gains the option "own" once a table is loaded."""

    takes_table = True
    source: ClassVar[str]  # the name of that choice
    table: OwnTable | None = None

    @property
    def own_table(self) -> OwnTable | None:
        """The user's table, while it is the data."""
        return self.table if self.values.get(self.source) == "own" else None

    def load_table(self, file_name: str, content: bytes | str, **reading: Any) -> None:
        with self._undone_on_error():
            self.table = OwnTable.read(file_name, content, **reading)
            self.values |= {each.name: each.default for each in self.column_settings()}
            self.set(self.source, "own")
            self.notice = self.table_notice(self.table)

    def set(self, name: str, value: object) -> None:
        with self._undone_on_error():
            super().set(name, value)

    def changed_settings(self) -> dict[str, Any]:
        """Leave out all that comes from the table."""
        private = [each.name for each in self.column_settings()]
        changed = super().changed_settings().items()
        return {name: value for name, value in changed if name not in private and value != "own"}

    def data_setting(self, label: str, default: str, options: Mapping[str, str]) -> Choice:
        """Return the choice of data."""
        own = {"own": self.table.name} if self.table else {}
        return Choice(self.source, label, default, {**options, **own}, restarts=True)

    def column_settings(self) -> list[Setting]:
        """Return the settings that choose columns of the table."""
        return []

    def table_notice(self, table: OwnTable) -> str:
        """Return what to say of how a table was taken."""
        left_out = ", ".join(each for each in table.table.columns if each not in table.measures)
        return left_out and _("Not taken as measurements: {columns}").format(columns=left_out)

    @contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        """Keep the old run if a new one cannot start, as when a table's columns will not do."""
        before = {**vars(self), "values": dict(self.values)}
        try:
            yield
        except ValueError:
            self.__dict__ = before
            raise
