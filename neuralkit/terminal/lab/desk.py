"""A lab on a screen of cells: where everything goes, and what each key and click does."""

import shlex
import sys
from collections.abc import Callable
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from textwrap import wrap
from typing import Any

from rich.cells import cell_len

from neuralkit import history
from neuralkit.labs import Lab, missions_of, open_lab
from neuralkit.labs.tables import TableLab
from neuralkit.language import N_, _
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import make_console
from neuralkit.terminal.painter import SMALLEST, Painted, one_line, paint_panels

MENU_WIDTH = 27
TOP = 3  # the rows of the heading and the remark
ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
SAME_KEYS = {"k": "up", "j": "down", "h": "left", "l": "right", "-": "left", "+": "right", "p": " "}
SCROLLS = {"up": -1, "down": 1, "wheel_up": -1, "wheel_down": 1, "pageup": -15, "pagedown": 15}
PAGES = {"?": "help", "a": "arithmetic", "c": "code", "g": "missions"}
KEYS = (
    ("↑ ↓ ← →", N_("Choose a setting, and change it. Or click on its < and >.")),
    (N_("mouse"), N_("Touch the picture, or drag in it.")),
    ("Tab", N_("Move a cursor instead: Enter touches, and Shift+arrows drag.")),
    ("a", N_("Show all the arithmetic of the last step.")),
    ("c, w", N_("Show the Python that repeats this run; write it to a file.")),
    ("m", N_("Hide the menu, for a wider picture.")),
)


def run_lab(lab: Lab) -> None:
    """Train and draw until the user quits."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or make_console().is_dumb_terminal:
        raise ValueError(_("The lab needs a terminal. Without one, try: neuralkit lab --headless"))
    from neuralkit.terminal.fullscreen import run_fullscreen  # Textual is slow to load

    run_fullscreen(desk := Desk(lab))
    for each in [*desk.accomplished, *[desk.free] * bool(desk.free.drawing())]:
        make_console().print("\n".join(way_back(each)), soft_wrap=True)  # the screen has gone


def mission_lines(name: str) -> dict[str, str]:
    """Return the title of each of a lab's missions, and say of those that are done."""
    done = {note.name: " " + _("(done)") for note in history.notes("mission")}
    return {key: x.title + done.get(f"{name}/{key}", "") for key, x in missions_of(name).items()}


def way_back(lab: Lab) -> list[str]:
    """Return the command that opens a lab's link, under a line that says so."""
    link = lab.proof or lab.link()
    command = ["neuralkit", "lab", lab.name, *(["--setup", link] if link else [])]
    if lab.proof:
        return [_("If this mission was assigned, hand in this line:"), shlex.join(command)]
    if isinstance(lab, TableLab) and lab.own_table:
        return [_("To begin again:"), shlex.join([*command, "--table", lab.own_table.path])]
    return [_("To come back to this picture:"), shlex.join(command)]


class Desk:
    """A lab with a menu, a cursor and pages of text. It draws on a canvas and reads no device."""

    def __init__(self, lab: Lab) -> None:
        self.free = open_lab(lab.name) if lab.mission else lab  # it waits during a mission
        self.accomplished: list[Lab] = []
        self._take_up(lab)
        self.shows_menu, self.closed = True, False
        self._stage = range(0), range(0)  # the rows and columns of the picture
        self._painted, self._panels = Painted([]), list[object]()
        self._buttons: list[tuple[int, range, Callable[[], None]]] = []
        self._pressed: int | None = None  # the panel under a held pointer

    def _take_up(self, lab: Lab) -> None:
        self.lab, self.page, self.scroll = lab, "missions" * lab.awaits_guess, 0
        self.chosen = self._settings()[0]["name"]
        self.cursor: tuple[int, int] | None = None  # its cell, while the arrows move it

    def advance(self, elapsed: float) -> bool:
        """Let the lab learn, unless a page of text hides it."""
        has_moved = not self.page and (lab := self.lab).advance(elapsed)
        if has_moved and lab.mission and lab.proof and lab not in self.accomplished:
            history.note("mission", f"{lab.name}/{lab.mission.name}")
            self.accomplished.append(lab)
            lab.notice = _("Mission accomplished! Press g for the explanation.")
        return has_moved

    def _offers(self) -> dict[str, tuple[str, str]]:
        """Return what each digit says and opens on the page of missions."""
        mission = self.lab.mission
        offers = [(line, f"mission={key}") for key, line in mission_lines(self.lab.name).items()]
        if mission and self.lab.awaits_guess:
            guesses = enumerate(mission.choices, 1)
            offers = [(text, f"mission={mission.name}&guess={guess}") for guess, text in guesses]
        return {str(n): x for n, x in enumerate(offers, 1)} | {"0": (_("Play freely"), "")}

    def key(self, key: str) -> None:
        """Act on a character, or on a key's name such as "up", "shift+up", "enter" or "tab"."""
        key = SAME_KEYS.get(key.lower(), key.lower())
        if not key.startswith("shift+"):  # any other key ends a drag of the cursor
            self.mouse("release", 0, 0)
        actions = {action.key: action.name for action in self.lab.all_actions()}
        if self.page == "missions" and (offer := self._offers().get(key)):
            self._take_up(open_lab(self.lab.name, offer[1]) if offer[1] else self.free)
        elif self.lab.awaits_guess:
            self._take_up(self.free if key in ("escape", "q") else self.lab)
        elif key == "w":
            self._write_program()
        elif key in PAGES:
            self.page, self.scroll = "" if self.page == PAGES[key] else PAGES[key], 0
        elif self.page and key in SCROLLS:
            self.scroll += SCROLLS[key]
        elif self.page and key in ("escape", "enter", "q"):
            self.page = ""
        elif key in actions:
            self.lab.act(actions[key])
        elif key == "q":
            self.closed = True
        elif key == "m":
            self.shows_menu = not self.shows_menu
        elif self.page:
            pass
        elif key == "tab" or (key == "escape" and self.cursor):
            self._swap_focus()
        elif self.cursor:
            self._cursor_key(key, *self.cursor)
        elif key in ARROWS:
            self._menu_key(*ARROWS[key])

    def mouse(self, event: str, row: int, column: int) -> None:
        """Act on a "press", a "drag" or a "release" at a cell."""
        if event == "release":
            self.lab.pointer(event)
            self._pressed = None
            return
        for line, columns, action in self._buttons if event == "press" else ():
            if row == line and column in columns:
                action()
                return
        if found := self._painted.at(row, column):
            panel = [id(each) for each in self._panels].index(id(found[0]))
            self._pressed = panel if event == "press" else self._pressed
            if panel == self._pressed:
                self.lab.pointer(event, panel, found[1])

    def _swap_focus(self) -> None:
        rows, columns = self._stage
        middle = (rows.start + rows.stop) // 2, min(len(columns) // 3, len(rows))
        self.cursor = None if self.cursor else middle
        hint = _("Arrows move the cursor. Enter touches, Shift+arrows drag, and Tab leaves.")
        self.lab.notice = hint if self.cursor else ""

    def _cursor_key(self, key: str, row: int, column: int) -> None:
        arrow, is_drag = key.removeprefix("shift+"), key.startswith("shift+")
        if key == "enter" or (is_drag and self._pressed is None):
            self.mouse("press", row, column)
        if arrow in ARROWS:
            row, column = row + ARROWS[arrow][0], column + 2 * ARROWS[arrow][1]
            if row in self._stage[0] and column in self._stage[1]:
                self.cursor = row, column
        if is_drag and self.cursor:
            self.mouse("drag", *self.cursor)
        else:
            self.mouse("release", row, column)

    def _menu_key(self, down: int, across: int) -> None:
        names = [setting["name"] for setting in self._settings()]
        at = names.index(self.chosen) if self.chosen in names else 0
        self._nudge(names[(at + down) % len(names)], across)

    def _nudge(self, name: str, by: int) -> None:
        self.chosen, self.cursor = name, None
        try:
            if by:
                self.lab.nudge(name, by)
        except ValueError as error:
            self.lab.notice = str(error)

    def _write_program(self) -> None:
        """Save the run's Python under a name that is still free."""
        paths = (Path(f"{self.lab.name}_lab_{number}.py") for number in count(1))
        path, self.page = next(path for path in paths if not path.exists()), ""
        try:
            path.write_text(self.lab.python(), "utf-8")
            self.lab.notice = _("Saved this run as {path}.").format(path=path)
        except OSError as error:
            self.lab.notice = f"{path}: {error.strerror}"

    def _settings(self) -> list[dict[str, Any]]:
        return [control for control in self.lab.controls() if control["type"] != "action"]

    def draw(self, canvas: Canvas) -> Canvas:
        """Draw the whole screen on a blank canvas, and return it."""
        lab, self._buttons, self._painted = self.lab, [], Painted([])
        lab.resolution = min(max(canvas.height, 24) * 3 // 2, 60)
        scene = lab.scene()
        canvas.text(0, 0, scene.title, bold=True)
        left = cell_len(scene.title) + 2
        canvas.text(0, left, one_line([scene.status, *scene.captions], canvas.width - left))
        ink = palette.ORANGE if lab.notice else palette.GREEN
        for row, line in enumerate(wrap(lab.notice or lab.what_to_try(), canvas.width)[:2], 1):
            canvas.text(row, 0, line, ink)
        self._draw_footer(canvas)
        if self.page:
            self._draw_page(canvas[:-2])
            return canvas
        sums = 2 if canvas.height < 30 else 4
        for row, line in enumerate(lab.gist(sums), canvas.height - 1 - sums):
            canvas.text(row, 0, line)
        width = canvas.width - (MENU_WIDTH + 1) * self.shows_menu
        self._stage = range(TOP, canvas.height - 1 - sums), range(width)
        if width >= SMALLEST[0] and len(self._stage[0]) >= SMALLEST[1]:
            self._painted = paint_panels(scene, canvas[TOP : -1 - sums, :width])
            self._panels = list(scene.panels)
        else:
            canvas[:, : max(width, 0)].text(3, 0, _("The picture needs a larger window."))
        if self.shows_menu:
            self._draw_menu(canvas[: -1 - sums], max(width + 1, 0))
        if self.cursor:
            canvas.text(*self.cursor, "+", palette.YELLOW, bold=True)
        return canvas

    def _draw_menu(self, canvas: Canvas, left: int) -> None:
        settings = self._settings()
        value_at = left + max(cell_len(setting["label"]) for setting in settings) + 2
        for row, setting in enumerate(settings, TOP):
            name = setting["name"]
            is_chosen = name == self.chosen and not self.cursor
            ink, end = palette.ORANGE if is_chosen else palette.DEFAULT, left + MENU_WIDTH
            canvas[:, : value_at - 1].text(row, left, setting["label"], ink, bold=is_chosen)
            canvas[:, : end - 1].text(row, value_at, setting["text"], ink, bold=is_chosen)
            for column, arrow in ((value_at - 1, "<"), (end - 1, ">")):
                mark = "▶" if is_chosen and arrow == ">" else arrow
                canvas.text(row, column, mark, ink if is_chosen else palette.FAINT)
            edges = pairwise([left, value_at - 2, value_at + 1, end])  # the label, the < and the >
            for by, (start, stop) in zip((0, -1, 1), edges, strict=True):
                self._buttons.append((row, range(start, stop), partial(self._nudge, name, by)))
        buttons = [(x.key, x.label) for x in self.lab.actions() if self.lab.allows(x.name)]
        for row, button in enumerate([*buttons, ("g", _("Missions"))], TOP + len(settings) + 1):
            self._draw_button(canvas, row, left, *button)
        goal = wrap(self.lab.mission.goal, MENU_WIDTH) if self.lab.mission else []
        for below, line in enumerate(goal, row + 2):
            canvas.text(below, left, line, palette.YELLOW)

    def _draw_footer(self, canvas: Canvas) -> None:
        keys = [(x.key, x.label) for x in self.lab.all_actions() if x not in self.lab.actions()]
        keys += [("c", _("Code")), ("?", _("Help")), ("q", _("Back") if self.page else _("Quit"))]
        spare = canvas.width - cell_len("".join(f"{key} {label}" for key, label in keys))
        column, gap = 0, min(max(spare // len(keys) - 1, 1), 3)
        for key, label in keys:
            column = self._draw_button(canvas, canvas.height - 1, column, key, label) + gap

    def _draw_button(self, canvas: Canvas, row: int, column: int, key: str, label: str) -> int:
        """Draw a key beside what it does, and return the column after them."""
        name = _("space") if key == " " else key
        end = column + cell_len(f"{name} {label}")
        canvas.text(row, column, name, palette.BLUE, bold=True)
        canvas.text(row, column + cell_len(name) + 1, label, palette.GREY)
        if row < canvas.height:
            self._buttons.append((row, range(column, end), partial(self.key, key)))
        return end

    def _draw_page(self, canvas: Canvas) -> None:
        """Draw one of the `PAGES` in place of the picture."""
        lab, buttons = self.lab, {}
        if self.page == "missions":
            buttons = {f"{digit} {text}": digit for digit, (text, _link) in self._offers().items()}
            lines = [_("Press a digit to choose a mission."), ""]
            if mission := lab.mission:
                hint = [_("Hint: {hint}").format(hint=mission.hint)] * (lab.guess and not lab.proof)
                told = [mission.title, *mission.told(lab.guess, bool(lab.proof)), *hint]
                lines = [line for paragraph in told for line in (paragraph, "")]
            lines += buttons
        elif self.page == "code":
            lines = ["# " + _("Press w to write this to a file."), *lab.python().splitlines()]
        elif self.page == "arithmetic":
            lines = lab.arithmetic() or [_("Press s to take a step.")]
        else:
            keys = [f"{_(key):<9}{_(meaning)}" for key, meaning in KEYS]
            lines = [_(lab.guide), "", *keys, "", *way_back(lab)]
        lines = [part for line in lines for part in wrap(line, max(canvas.width - 2, 1)) or [""]]
        height = canvas.height - TOP
        self.scroll = max(min(self.scroll, len(lines) - height), 0)
        for row, line in enumerate(lines[self.scroll : self.scroll + height], TOP):
            if line in buttons:
                self._draw_button(canvas, row, 0, buttons[line], line[2:])
            else:
                canvas.text(row, 0, line)
        if len(lines) > self.scroll + height:
            canvas.text(canvas.height - 1, canvas.width - 1, "↓", palette.ORANGE, align=1)
