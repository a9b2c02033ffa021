"""What the reader can do at a pause, besides going on."""

import code
import os
import re
import shutil
import sys
import traceback
from contextlib import suppress

import click

from neuralkit.course.lessons.glossary import look_up
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.parsing import Cell
from neuralkit.course.lessons.rehearsal import caught_up
from neuralkit.course.lessons.screen import LeavingError
from neuralkit.course.lessons.state import LessonState
from neuralkit.course.tracebacks import last_line
from neuralkit.language import N_, _, folded
from neuralkit.terminal.figures import play

# Each is typed whole or by its first letter, in English or in the reader's language.
COMMANDS = {
    "back": N_("back: go back a step"),
    "python": N_("python: open a Python prompt on the lesson's variables"),
    "edit": N_("edit: change this step's code, and run it again"),
    "glossary": N_("glossary TERM: look up a term"),
    "figure": N_("figure: open the latest figure"),
    "answer": N_("answer NUMBER: show the worked answer to a thing to try"),
}
_QUIT_WORDS = N_("q quit exit")
_CALL = re.compile(r"[A-Za-z_][\w.]*\(.*\)")


class GoingBackError(Exception):
    """The reader asked for the step before."""


class Prompt:
    """Waits for the reader, and does what they ask meanwhile."""

    def __init__(self, state: LessonState) -> None:
        self.state, self.screen = state, state.screen
        self.meddled = False  # whether the variables may differ from what the prose expects
        self.drafts: dict[int, str] = {}  # the reader's version of each step's code

    def ask(self, prompt: str, kind: AnswerKind | None = None) -> str:
        """Return a guess of this kind, or "" for Enter. Nothing else moves the lesson on."""
        while reply := self.screen.read(prompt):
            name, argument = _command(reply)
            # Among the choices A to F, a "b" is a guess, and going back takes the whole word.
            is_order = reply == "?" or _CALL.fullmatch(reply)
            if kind and not is_order and (kind.choices or not name) and kind.accepts(reply):
                break
            try:
                self._obey(reply, name, argument, kind)
            except ValueError as error:
                self.screen.note(str(error))
        self._restore()
        return reply

    def _obey(self, reply: str, name: str, argument: str, kind: AnswerKind | None) -> None:
        match name:
            case "quit":
                raise LeavingError
            case "back":
                self.meddled = False  # the runner starts afresh
                raise GoingBackError
            case "python":
                self._open_prompt()
            case "edit":
                self._edit()
            case "glossary" if argument:
                self.screen.note(look_up(argument, self.state.language), style="")
            case "figure":
                self._open_figure()
            case "answer" if argument:
                thing = self.state.thing_to_try(int(argument))
                self._restore()
                self.state.show_answer(thing)
            case "" if _CALL.fullmatch(reply) or (not kind and self._is_python(reply)):
                self.screen.note(f">>> {reply}")
                self._console().push(reply + "\n")
                self._show_figures("mine")
            case "" if kind and reply != "?":
                message = _("{reply!r} is not {wanted}. Try again, or press Enter to skip.")
                self.screen.note(message.format(reply=reply, wanted=kind.hint()))
            case _:
                lines = [f"  {_(line)[0]}  {_(line)}" for line in COMMANDS.values()]
                lines.append(_("A line of Python runs at once. Enter goes on, and q quits."))
                self.screen.note("\n".join(lines))

    def _restore(self) -> None:
        if self.meddled:
            self.state.wind_to(self.state.run_so_far)
            self.meddled = False

    def _is_python(self, reply: str) -> bool:
        """Return whether this is code. A stray word is not, unless it names a variable."""
        if reply.isidentifier():
            return reply in self.state.cells.values
        with suppress(SyntaxError, ValueError):
            return bool(compile(reply, "<input>", "exec"))
        return False

    def _console(self) -> code.InteractiveConsole:
        self.meddled = True
        values = self.state.cells.values
        values["exit"] = values["quit"] = sys.exit  # Python's own would close the keyboard
        return code.InteractiveConsole(values)

    def _open_prompt(self) -> None:
        console, is_unfinished = self._console(), False
        self.screen.note(
            _("Change what you like: the lesson goes on with its own values. q returns to it.")
        )
        with suppress(LeavingError, SystemExit):
            while not is_quit(line := self.screen.read_line("... " if is_unfinished else ">>> ")):
                is_unfinished = console.push(line)
        self._show_figures("mine")

    def _edit(self) -> None:
        state = self.state
        draft = _edited(self.drafts.get(state.step, state.section.cell.code))
        self.drafts[state.step] = draft
        self.meddled, cells = True, state.cells_of(state.step)
        state.cells = caught_up(cells[: cells.index(state.section.cell)], state.language)
        try:
            compile(draft, "<edited>", "exec")
            self.screen.note(_("Your version. The lesson will go on with its own."))
            self.screen.console.print(self.screen.code(draft), soft_wrap=True)
            state.cells.run(Cell(draft, "<edited>"))
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            place = last_line(error, lambda file: file == "<edited>")
            line = f"<edited>:{place[1]}: " if place and not isinstance(error, SyntaxError) else ""
            self.screen.note(line + "".join(traceback.format_exception_only(error)).rstrip(), "red")
        self._show_figures(f"{state.section.key}_mine")
        self.screen.console.line()

    def _show_figures(self, label: str) -> None:
        self.state.save_figures(label)
        for note in self.state.notes:
            self.screen.note(note)
        self.state.notes = []

    def _open_figure(self) -> None:
        if self.state.live_figure:
            return play(self.state.live_figure)
        if not self.state.figures:
            raise ValueError(_("The lesson has drawn no figure yet."))
        # Without a desktop, Linux would try a text browser, on top of the lesson.
        has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        for path in self.state.figures:
            if has_desktop:
                click.launch(str(path.resolve()))
            self.screen.note(_("If no window opens, the figure is {path}").format(path=path))


def _command(reply: str) -> tuple[str, str]:
    """Return the English name of the command that was typed, and its argument. Both may be ""."""
    if is_quit(reply):
        return "quit", ""
    word, _space, argument = reply.partition(" ")
    for name, line in COMMANDS.items():
        own = folded(re.split(r"\W", _(line))[0])
        takes = {"glossary": r"\w.*", "answer": r"\d{1,3}"}.get(name, "")
        if folded(word) in (name, name[0], own, own[0]) and re.fullmatch(f"|{takes}", argument):
            return name, argument
    return "", ""


def is_quit(reply: str) -> bool:
    return reply.strip().lower() in f"{_QUIT_WORDS} {_(_QUIT_WORDS)}".split()


def _edited(text: str) -> str:
    """Return the text as the reader leaves it in their editor."""
    usual = next(filter(shutil.which, ("nano", "notepad", "vi")), "nano")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual
    # vi shows no keys of its own, and a beginner cannot guess the way out.
    keys = _("# Press i to type. To run your version, press Esc, type :wq and press Enter.")
    footer = f"\n{keys}\n" if editor == "vi" else ""
    try:
        left = click.edit(f"{text}\n{footer}", editor, require_save=False, extension=".py")
    except click.ClickException:
        message = _("The editor {editor!r} failed. Name another in the variable EDITOR.")
        raise ValueError(message.format(editor=editor)) from None
    return str(left).replace(keys, "").rstrip()
