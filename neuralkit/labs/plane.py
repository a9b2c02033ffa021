"""What the labs of points share: data in the square from -1 to 1, which a hand can add to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from neuralkit.datasets import Dataset
from neuralkit.labs.record import literal, numbers_text, read_numbers
from neuralkit.labs.tables import MOST_CLASSES, OwnTable, Rows, TableLab, generated
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector, euclidean
from neuralkit.scenes import Field, LegendEntry, Mark, Plane, grid_over
from neuralkit.scenes.controls import Action, Choice, Setting
from neuralkit.scenes.shapes import OverBox

BOX = np.array([[-1.1, -1.1], [1.1, 1.1]])
REACH = 0.1  # how near to a point a touch must be, and how far apart a drag drops new ones


def in_square(rows: Rows) -> Rows:
    """Return the rows with each column running from -1 to 1."""
    rows = rows.stretched()
    return replace(rows, X=(2 * rows.X - 1).round(3), code=rows.code + "\nX = (2 * X - 1).round(3)")


class PlaneLab(TableLab):
    """A lab on points X with classes y: simulated, drawn by hand, or two columns of a table."""

    source = "data"
    drawn_names: ClassVar[tuple[str, ...]] = ("points",)
    most_points: ClassVar[int] = 400
    has_classes: ClassVar[bool] = False

    def generate(self, name: str) -> Rows:
        """Return the simulated data of this name."""
        raise NotImplementedError

    def simulated(self, maker: Callable[..., Dataset], **settings: Any) -> Rows:
        """Return generated points, in two classes, stretched to fill the square."""
        rows = generated(maker, _("simulated points"), **settings)
        code = rows.code + "\ny = data.labels % 2" * self.has_classes
        return in_square(replace(rows, y=rows.y % 2, code=code))

    def remark(self) -> str:
        hint = _("These are your own rows. Choose which columns to look at.")
        return hint if self.own_table else ""

    def table_rows(self, table: OwnTable) -> Rows:
        """Return the chosen columns of a table, scaled to lie in the square."""
        columns = [self.values["across"], self.values["up"]]
        return in_square(table.rows(columns, self.values.get("label")))

    def points_changed(self, line: str) -> None:
        """Answer a point's coming or going, which this line of Python repeats."""
        self.restart()

    def actions(self) -> list[Action]:
        return [Action("clear", _("Clear the points"), "x")]

    def data_settings(self, default: str, options: dict[str, str], **more: Any) -> list[Setting]:
        data = self.data_setting(_("data"), default, {**options, "drawn": _("drawn")})
        return [replace(data, **more), *self.column_settings()]

    def column_settings(self) -> list[Setting]:
        if not (table := self.table):
            return []
        menus = [("across", _("across"), table.measures, 0), ("up", _("up"), table.measures, 1)]
        if self.has_classes:
            menus.append(("label", _("classes"), table.groupings, 0))
            if not table.groupings:
                problem = _("{name} needs a column of 2 to {most} classes.")
                raise ValueError(problem.format(name=table.name, most=MOST_CLASSES))
        shown = bool(self.own_table)
        return [
            Choice(label, columns[rank], columns, name=name, restarts=True, shown=shown)
            for name, label, columns, rank in menus
        ]

    def class_tool(self, **more: str) -> Choice:
        """Return the choice of what a touch does."""
        tools = {"blue": _("add blue"), "orange": _("add orange"), "erase": _("erase"), **more}
        return Choice(_("pointer"), "blue", tools, name="tool")

    def load_points(self) -> str:
        """Set X and y, and return the Python that makes them."""
        if table := self.own_table:
            self.rows = self.table_rows(table)
        elif self.values["data"] == "drawn":
            X, y = self.drawn[:, :2].clip(-1, 1), self.drawn[:, 2].clip(0).astype(np.intp)
            code = f"X = {literal(X)}" + f"\ny = {literal(y)}" * self.has_classes
            self.rows = Rows(X, y, code)
        else:
            self.rows = self.generate(self.values["data"])
        self.X, self.y = self.rows.X, self.rows.y
        return self.rows.code

    def touch(self, panel: int, place: tuple[float, ...], first: bool) -> None:
        if len(place) == 2:
            self.use(self.values["tool"], np.clip(place, -1, 1).round(2) + 0.0, first)

    def use(self, tool: str, at: Vector, first: bool) -> None:
        """Use a tool at a place in the square."""
        gaps, kind = euclidean(self.X, at), int(tool == "orange")
        is_on_a_point = (gaps < REACH).any()
        if tool == "erase":
            if is_on_a_point and self.may_edit(0):
                row = int(gaps.argmin())
                lines = f"X = np.delete(X, {row}, axis=0)", f"y = np.delete(y, {row})"
                self._edit(np.delete(self.X, row, axis=0), np.delete(self.y, row), lines)
        elif (first or not is_on_a_point) and self.may_edit(len(self.X) + 1):
            lines = f"X = np.vstack([X, {at.tolist()}])", f"y = np.append(y, {kind})"
            self._edit(np.vstack([self.X, at]), np.append(self.y, kind), lines)

    def clear(self) -> None:
        self.drawn, self.values["data"] = np.zeros((0, 3)), "drawn"
        self.restart()

    def drawing(self) -> dict[str, str]:
        return {"points": numbers_text(self.drawn)} if self.values["data"] == "drawn" else {}

    def restore(self, drawing: Mapping[str, str]) -> None:
        text = drawing.get("points", "")
        self.drawn = read_numbers("points", text, 3, self.most_points, MOST_CLASSES)

    def plane(self, marks: Iterable[Mark | OverBox], *keys: LegendEntry) -> Plane:
        """Return the square, under a title that says where its points came from."""
        rows, axes = self.rows, ["x1", "x2"] * self.has_classes
        title = _("your points") if self.values["data"] == "drawn" else rows.note
        axes = [_("{column}, rescaled").format(column=name) for name in rows.columns] or axes
        classes = rows.classes or (_("class 0"), _("class 1")) * self.has_classes
        legend = [*(LegendEntry(name, index) for index, name in enumerate(classes)), *keys]
        plane = Plane(tuple(marks), BOX, axes=axes, title=title, legend=legend)
        return rows.in_own_units(plane, -1) if rows.columns and rows.bounds is not None else plane

    def regions(self, classify: Callable[[Matrix], Indices]) -> Field:
        return Field(classify(grid_over(BOX, self.resolution)).reshape(self.resolution, -1))

    def may_edit(self, count: int) -> bool:
        if self.own_table:
            self.notice = _("A table's rows stay as they are. Choose other data to draw on.")
        elif count > self.most_points:
            self.notice = _("This lab holds at most {most} points.").format(most=self.most_points)
        return not self.notice

    def _edit(self, X: Matrix, y: Indices, lines: tuple[str, str]) -> None:
        self.X, self.y = X, y
        self.drawn, self.values["data"] = np.column_stack([X, y]), "drawn"
        self.points_changed("\n".join(lines[: 1 + self.has_classes]))
