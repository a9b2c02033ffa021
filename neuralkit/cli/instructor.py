"""An instructor's commands: assign and grade."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neuralkit.cli.options import JSON, OUT, flag, option
from neuralkit.cli.output import print_json
from neuralkit.language import chosen_language, speaking

if TYPE_CHECKING:
    from neuralkit.course.grading.key import Key

POSITIVE = click.FloatRange(0, 1e6, min_open=True)


@click.command()
@click.argument("assignment", help="A TOML file, or one of: gates, hopfield, maps, trophic.")
@option("--students", "FILE", "The class: a list of ids, or a platform's export.", type=Path)
@option("--lang", "CODE", "For handouts and feedback, such as pt.")
@flag("--notebook", "Hand out notebooks, in place of zip files.")
@flag("--paper", "Also write the assignment as an exam to print.")
@flag("--gradescope", "Also write Gradescope's autograder zip.")
@OUT
def assign(
    assignment: str,
    students: Path | None,
    lang: str | None,
    out: Path | None,
    overwrite: bool,
    **asked: bool,
) -> None:
    """Build an assignment: each student's handout, and a private key."""
    from neuralkit.course.grading import key as keys
    from neuralkit.course.grading.assignment import make_key, read_assignment
    from neuralkit.course.grading.grades import HUMAN_MARKS, start_table
    from neuralkit.course.grading.gradescope import write_autograder
    from neuralkit.course.grading.handout import write_assignment, write_paper
    from neuralkit.io import OutputFolder
    from neuralkit.terminal import make_console, progress

    plan = read_assignment(assignment, students)
    plan.key.language = chosen_language(lang) if lang else plan.key.language
    out = out or Path(f"{plan.key.name}-assignment")
    output = OutputFolder("assign", out, [keys.KEY_FILE], overwrite)
    earlier = keys.read_key(out) if (out / keys.KEY_FILE).exists() else None
    if earlier and not plan.key.continues(earlier):
        raise ValueError(
            f"{out} holds the key of another assignment, {earlier.name}. Choose another --out."
        )
    if plan.path.resolve() == (out / "private" / plan.path.name).resolve():
        output.merged = [f"private/{plan.path.name}"]
    with progress("Working out the answers", len(plan.items)) as advance:
        key = make_key(plan, earlier, advance)
    forms = "notebook", "paper", "gradescope"
    key.forms = [form for form in forms if asked[form] or (earlier and form in earlier.forms)]
    with output.writing() as folder, speaking(key.language):
        with progress("Writing the handouts"):
            write_assignment(plan, key, folder)
        keys.keep_earlier_keys(out, folder)
        if "paper" in key.forms:
            write_paper(plan, key, folder)
        if "gradescope" in key.forms:
            write_autograder(key, folder / "private" / "autograder.zip")
        for file in filter(Path.is_file, (folder / "private").iterdir()):
            file.chmod(0o600)
    if key.roster:
        start_table(out / "private" / HUMAN_MARKS, key, list(key.roster))
    make_console().print("\n".join([*plan.notes, *_built(key, earlier, out)]), soft_wrap=True)


def _built(key: "Key", earlier: "Key | None", out: Path) -> list[str]:
    from neuralkit.course.wheel import WHEEL

    whom = "One handout is for all (--students gives each their own)"
    if key.roster:
        whom = f"Students: {len(key.roster)}" + ", each with their own numbers" * key.is_personal
    written = f", and {len(key.questions)} written" if key.questions else ""
    lines = [f"Exercises: {len(key.points)}{written}. Points: {key.out_of:g}. {whom}."]
    experiments = [name for name in key.points if key.any_task(name).kind == "experiment"]
    if experiments and "paper" in key.forms:
        lines.append(f"Students will need a computer for {', '.join(experiments)}.")
    if key.files:
        lines.append(f"Handouts also hold {', '.join(key.files)}.")
    if earlier and earlier.roster and earlier.salt == key.salt:
        lines.append("Students keep the numbers that they had.")
    elif earlier and key.roster:
        lines.append("The numbers are new: earlier handouts no longer match.")
    if any(student.platform == "moodle" for student in key.roster.values()):
        lines.append("To upload handouts in bulk, give --students Moodle's grading worksheet.")
    places = {
        "Hand out:": ("handouts", ""),
        "Or on Moodle:": ("moodle-handouts.zip", " (upload as feedback files)"),
        "Print:": ("paper.html", " (its key is private/paper-key.html)"),
        "Post for all:": (WHEEL, " (students install it)"),
        "Keep private:": ("private", " (back it up: grading needs it)"),
    }
    for label, (name, remark) in places.items():
        lines += [f"{label:<15}{out / name}{remark}"] * (out / name).exists()
    return [*lines, f"Then:          neuralkit grade {out} SUBMISSIONS"]


@click.command()
@click.argument("assignment", type=Path, help="The folder that `assign` made.")
@click.argument(
    "submissions",
    type=Path,
    required=False,
    help="A folder or a platform's zip file. None for a paper exam.",
)
@option("--students", "FILE", "A newer export of the class, to put the marks into.", type=Path)
@option("--column", "NAME", "The platform's column for these marks.")
@option("--maximum", "POINTS", "That column's worth, if the export does not say.", type=POSITIVE)
@flag("--best", "Of several versions of one file, count the best.")
@OUT
@JSON
def grade(
    assignment: Path,
    submissions: Path | None,
    students: Path | None,
    column: str | None,
    maximum: float | None,
    best: bool,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Mark submissions. Exits 1 if any of them needs your review."""
    from neuralkit.course.grading import gradebook
    from neuralkit.course.grading.class_page import write_class_page
    from neuralkit.course.grading.grades import Entry, Grade, read_entries, start_table, table_of
    from neuralkit.course.grading.key import key_file, read_key
    from neuralkit.course.grading.roster import read_roster
    from neuralkit.course.grading.scoring import score_all
    from neuralkit.course.grading.submissions import by_student, read_files
    from neuralkit.io import OutputFolder
    from neuralkit.terminal import make_console, progress

    key, notes = read_key(assignment), list[str]()
    # A regrade must not forget the times in an export that an earlier run was given.
    remembered = key_file(assignment).with_name("last-export")
    if students or remembered.exists():
        key.refresh(read_roster(students or remembered, notes), notes)
        notes += ["The class is as last given with --students."] * (not students)
    output = OutputFolder("grade", out, ["marks.csv"], overwrite, as_json)
    table = table_of(remembered.parent)
    with speaking(key.language):
        files = read_files(submissions) if submissions else []
        if not files and (submissions or "paper" not in key.forms):
            raise ValueError(
                f"{submissions} holds no submissions." if submissions else "Name the SUBMISSIONS."
            )
        places = gradebook.platform_columns(key, column, maximum) if output.wanted else {}
        handed_in, unmatched = by_student(files, key)
        ids = [one.student for one in handed_in]
        entries = read_entries(table, key, ids)
        with progress("Grading", len(handed_in) * len(key.points)) as advance:
            scored = score_all(key, handed_in, best=best, advance=advance)
        grades = [
            Grade(key, one, work, scores, entries.get(one.student, Entry()))
            for one, (work, scores) in zip(handed_in, scored, strict=True)
        ]
        if output.wanted:
            with output.writing() as folder:
                gradebook.write_gradebook(key, grades, unmatched, folder)
                for platform, place in places.items():
                    notes += gradebook.write_import(key, grades, folder, platform, *place)
                if (folder / "moodle-feedback.zip").exists():
                    notes.append("moodle-feedback.zip is for Moodle's upload in bulk.")
                write_class_page(key, grades, unmatched, folder)
            with suppress(OSError):  # a read-only copy of the assignment can still be graded
                if students and any(one.platform for one in key.roster.values()):
                    remembered.write_bytes(students.read_bytes())
                if not table.exists():
                    start_table(table, key, ids)
        if as_json:
            rows = list(map(gradebook.summary, grades))
            print_json({"out_of": key.out_of, "students": rows, "unmatched": unmatched})
        else:
            lines = [
                *gradebook.overview(key, grades, unmatched),
                "",
                f"Marks:      {output.path / 'marks.csv'}",
                f"Feedback:   {output.path / 'feedback'}",
                f"The class:  {output.path / 'class.html'}",
                f"Your marks: {table} (fill it in, and grade again)",
                *notes,
            ]
            make_console().print("\n".join(lines), soft_wrap=True)
    sys.exit(1 if unmatched or any(one.status == "review" for one in grades) else 0)
