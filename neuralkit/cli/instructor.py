"""An instructor's commands: assign, grade and term."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from neuralkit.cli.options import JSON, OUT, flag, option, repeated, together
from neuralkit.cli.output import print_json
from neuralkit.language import chosen_language, speaking

POSITIVE = click.FloatRange(0, 1e6, min_open=True)
PLATFORM = together(
    option("--students", "FILE", "A newer export of the class, to put the marks into.", type=Path),
    option("--column", "NAME", "The platform's column for these marks."),
    option(
        "--maximum", "POINTS", "That column's worth, if the export does not say.", type=POSITIVE
    ),
)
READY = "gates, descent, hopfield, maps, clusters, trophic, midterm, final"


@click.command()
@click.argument("assignment", help=f"A TOML file, or one of: {READY}.")
@option("--students", "FILE", "The class: a list of ids, or a platform's export.", type=Path)
@option("--lang", "CODE", "For handouts and feedback, such as pt.")
@flag("--notebook", "Hand out notebooks, in place of zip files.")
@flag("--paper", "Also write the assignment as an exam to print.")
@flag("--gradescope", "Also write Gradescope's autograder zip.")
@repeated("--redraw", "ID", "Give this student new numbers and questions.")
@OUT
def assign(
    assignment: str,
    students: Path | None,
    lang: str | None,
    redraw: list[str] | None,
    out: Path | None,
    overwrite: bool,
    **asked: bool,
) -> None:
    """Build an assignment: each student's handout, and a private key."""
    from neuralkit.course.grading import grades, gradescope, handout, key as keys, paper, roster
    from neuralkit.course.grading.assignment import make_key, read_assignment
    from neuralkit.io import OutputFolder
    from neuralkit.terminal import make_console, progress

    out = out or Path(f"{Path(assignment).stem}-assignment")
    # Once a ready assignment is built, the instructor's copy of it is the one that counts.
    if not Path(assignment).is_file() and (own := out / "private" / f"{assignment}.toml").is_file():
        assignment = str(own)
    plan = read_assignment(assignment, students)
    plan.key.language = chosen_language(lang) if lang else plan.key.language
    output = OutputFolder("assign", out, [keys.KEY_FILE], overwrite)
    earlier = keys.read_key(out) if (out / keys.KEY_FILE).exists() else None
    if earlier and not plan.key.continues(earlier):
        raise ValueError(
            f"{out} holds the key of another assignment, {earlier.name}. Choose another --out."
        )
    if plan.path.resolve() == (out / "private" / plan.path.name).resolve():
        output.merged = [f"private/{plan.path.name}"]
    known = earlier.roster if earlier else {}
    if redraw and not known:
        raise ValueError(f"{out} holds no numbers to draw again. Name the exam's folder in --out.")
    index = roster.NameIndex(known)
    redrawn = [grades.one_student(one, list(known), index, "--redraw") for one in redraw or []]
    if earlier and redrawn:
        entries = grades.read_entries(table := grades.table_of(out / "private"), earlier, [*known])
        for one in entries.keys() & redrawn:
            if entries[one].numbers not in ({}, {grades.TOTAL: 0}):  # an absence may stay
                raise ValueError(f"{one} has marks for the old questions. Clear them in {table}.")
    plan.key.forms = plan.forms([form for form in asked if asked[form]], earlier)
    with progress("Working out the answers", len(plan.items)) as advance:
        key = make_key(plan, earlier, advance, redrawn)
    with output.writing() as folder, speaking(key.language), progress("Writing the handouts"):
        (folder / "private").mkdir()
        key.solutions = paper.write_papers(plan, key, folder) if "paper" in key.forms else {}
        handout.write_assignment(plan, key, folder)
        keys.keep_earlier_keys(out, folder)
        if "gradescope" in key.forms:
            gradescope.write_autograder(key, folder)
        for file in filter(Path.is_file, (folder / "private").iterdir()):
            file.chmod(0o600)
    if key.roster:
        grades.start_table(out / "private" / grades.HUMAN_MARKS, key, list(key.roster))
    told = [*plan.notes, *handout.overview(key, earlier, out)]
    make_console().print("\n".join(told), soft_wrap=True)


@click.command()
@click.argument("assignment", type=Path, help="The folder that `assign` made.")
@click.argument(
    "submissions",
    type=Path,
    required=False,
    help="A folder or a platform's zip file. None for a paper exam.",
)
@PLATFORM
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
    from neuralkit.course.exercises import translated
    from neuralkit.course.grading import class_page, gradebook, scoring
    from neuralkit.course.grading.grades import Entry, Grade, read_entries, start_table, table_of
    from neuralkit.course.grading.key import key_file, read_key
    from neuralkit.course.grading.roster import read_roster
    from neuralkit.course.grading.submissions import by_student, read_files
    from neuralkit.course.grading.term import SOURCE, source_of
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
    if key.minutes and (submissions or not key.roster):
        raise ValueError("An exam is graded from a class list and your marks, with no SUBMISSIONS.")
    with speaking(key.language):
        files = read_files(submissions) if submissions else []
        if not files and (submissions or "paper" not in key.forms):
            raise ValueError(
                f"{submissions} holds no submissions." if submissions else "Name the SUBMISSIONS."
            )
        names = [column] if column else [translated(key.title), key.name]
        # Made now, since it may have to ask for --maximum.
        back = gradebook.Import(key.roster if output.wanted else {}, names, key.out_of, maximum)
        held = {one: it.marks.get(it.column(names), "") for one, it in key.roster.items()}
        handed_in, unmatched = by_student(files, key)
        ids = [one.student for one in handed_in]
        source = source_of(output.path.resolve(), key_file(assignment).resolve())
        entries = read_entries(table, key, ids)
        with progress("Grading", len(handed_in) * len(key.points)) as advance:
            scored = scoring.score_all(key, handed_in, best, advance)
        grades = [
            Grade(key, one, work, entries.get(one.student, Entry()), held.get(one.student, ""))
            for one, work in zip(handed_in, scored, strict=True)
        ]
        if output.wanted:
            with output.writing() as folder:
                gradebook.write_gradebook(key, grades, unmatched, folder)
                comments = {one: entry.comment for one, entry in entries.items()}
                final = {it.submission.student: it.total for it in grades if it.is_final}
                notes += back.write(folder, final, comments)
                if (folder / "moodle-feedback.zip").exists():
                    notes.append("moodle-feedback.zip is for Moodle's upload in bulk.")
                class_page.write_class_page(key, grades, unmatched, folder)
                (folder / SOURCE).write_bytes(source)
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


@click.command()
@click.argument("file", type=Path, help="A TOML file that lists the term's parts and weights.")
@PLATFORM
@OUT
@JSON
def term(
    file: Path,
    students: Path | None,
    column: str | None,
    maximum: float | None,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Join a term's marks by weight. Exits 1 if any is not final."""
    from neuralkit.course.grading.gradebook import Import
    from neuralkit.course.grading.term import read_term
    from neuralkit.io import OutputFolder
    from neuralkit.terminal import make_console

    output = OutputFolder("term", out, ["marks.csv"], overwrite, as_json)
    plan = read_term(file, students)
    rows = list(map(plan.standing, plan.roster))
    if output.wanted:
        with output.writing() as folder:
            plan.write(rows, folder)
            back = Import(plan.roster, [column or plan.title], plan.out_of, maximum)
            final = {row.student: row.total for row in rows if row.status != "review"}
            plan.notes += back.write(folder, final, {})
    if as_json:
        print_json({"out_of": plan.out_of, "students": list(map(vars, rows)), "notes": plan.notes})
    else:
        lines = [*plan.overview(rows), "", f"Marks: {output.path / 'marks.csv'}", *plan.notes]
        make_console().print("\n".join(lines), soft_wrap=True)
    sys.exit(1 if any(row.status == "review" for row in rows) else 0)
