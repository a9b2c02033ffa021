"""The class list, as typed or as a platform exports it, and which students a name mentions."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise, product, takewhile
from pathlib import Path
from typing import TypeAlias

from neuralkit.io import is_total, is_workbook, read_rows, read_text
from neuralkit.language import folded

MAX_STUDENTS = 5000
MAX_ROSTER_BYTES = 10_000_000
WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
HEADINGS: dict[str, list[str]] = WORDS["headings"]
COPY_NUMBER = re.compile(r" ?\(\d+\)")  # what a browser adds to a second download
_ID = re.compile(r"[^\W_][\w.@+' -]{0,99}")
_NO_STUDENT = re.compile(r"points(possible)?|pont(os|uacao)|dat[ae]|classaverage|mediadaturma")
_DATES = [
    r"\b(?P<day>\d\d?)(?:\.|er| de)? (?P<month>[a-z]{3,})\.?(?: de)? (?P<year>\d{4})",
    r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    r"(?P<year>\d{4})\D+(?P<month>\d\d?)\D+(?P<day>\d\d?)\D",
    r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",  # with slashes, either may come first
]
_CLOCK = re.compile(r"(?<![\d:])(\d\d?)[:h](\d\d)(?::\d\d)? ?(?:([ap])\.? ?m\.?|uhr|h)?$")


@dataclass
class Student:
    """What a class list says of one student, besides the id."""

    name: str = ""
    email: str = ""
    aliases: list[str] = field(default_factory=list)  # other ids, and other forms of the name
    platform: str = ""  # "canvas", "moodle", "moodle worksheet" or "classroom"
    number: str = ""  # by which that platform names the student's files
    row: dict[str, str] = field(default_factory=dict)  # the cells that go back with a mark
    maxima: dict[str, str] = field(default_factory=dict)  # its columns for marks, and their worth
    marks: dict[str, str] = field(default_factory=dict)  # those that the student has there

    @property
    def handed_in(self) -> str:
        """When the work came, as Moodle's worksheet writes it, or nothing."""
        return cell("handed in", self.row).strip("-")

    def column(self, names: list[str]) -> str:
        """Return the platform's column with the first of these names that it has, or a new one."""
        if self.platform == "moodle worksheet":
            return next(iter(self.maxima), "Grade")
        for name, heading in product(names, self.maxima):
            # Canvas writes "Name (5521)", and Moodle "Assignment: Name (Real)", in its language.
            bare = re.sub(r" \(\w+\)$", "", heading)
            forms = [heading, bare, bare.partition(": ")[2] * (self.platform == "moodle")]
            if canonical(name) in map(canonical, forms):
                return heading
        return names[0]

    @property
    def has_own_deadline(self) -> bool:
        """Whether the worksheet shows an extension or an override. Both come before the grade."""
        before = takewhile(lambda heading: heading not in self.maxima, self.row)
        return any(re.search(r"(?i)extens|prorroga|\d:\d\d", self.row[one]) for one in before)


Roster: TypeAlias = dict[str, Student]  # by id


def words(name: str) -> list[str]:
    """Return the runs of letters and digits in a name, without case or accents."""
    return re.findall(r"\w+", folded(name))


def canonical(name: str) -> str:
    """Return a form in which S-001 and s001 are equal."""
    return "".join(words(name))


def columns(kind: str, header: Collection[str]) -> list[str]:
    """Return the headings of this kind, with the most telling first. `header` may be a row."""
    found = {canonical(heading): heading for heading in header}
    named = [found[known] for known in HEADINGS[kind] if known in found]
    return named or (_worksheet(header).get(kind, []) if isinstance(header, dict) else [])


def _worksheet(row: dict[str, str]) -> dict[str, list[str]]:
    """Return the headings of a row of Moodle's worksheet, by its layout, in any language.

    Participant 41, name, e-mail, ..., grade, 100.00, Yes, time handed in, ..., time graded, comment
    """
    header, cells = list(row), list(row.values())
    if not cells or not re.fullmatch(r"\D{3,}\d+", cells[0]):
        return {}
    for place, (worth, after) in enumerate(pairwise(cells)):
        if re.fullmatch(r"\d+[.,]\d\d", worth) and after[:1].isalpha():
            times = [one for one in header[place + 2 :] if re.fullmatch(r"-|.*\d{4}.*", row[one])]
            if len(times) > 1:
                return {
                    "participant": header[:1],
                    "email": [one for one in header[:place] if "@" in row[one]],
                    "name": header[1:2] * (place > 3),  # blind marking has only the status
                    "grade": [header[place - 1]],
                    "maximum": [header[place]],
                    "handed in": times[:1],
                    "comment": header[-1:] * (header[-1] not in times[:2]),
                }
    return {}


def cell(kind: str, row: dict[str, str]) -> str:
    """Return the row's cell under the best heading of this kind, or nothing."""
    return next((row[heading] for heading in columns(kind, row)), "")


def read_roster(path: Path, notes: list[str]) -> Roster:
    """Return the class in a list of ids, a table, or a platform's export.

    Any row that is skipped and could be a student is told in `notes`.
    """
    if is_workbook(path):
        rows = read_rows(path)
    else:
        lines = [line.strip(' \t,;"') for line in read_text(path, MAX_ROSTER_BYTES).splitlines()]
        rows = [(n, [line]) for n, line in enumerate(lines, 1) if not re.match("#|sep=|$", line)]
        if any(re.search("[,;\t]", line) for _, [line] in rows):
            rows = read_rows(path)
    if all(not any(cells[1:]) for _, cells in rows):
        ids = [cells[0] for _, cells in rows]
        listed = [(one, Student()) for one in ids[_first_student(ids, path, notes) :]]
    else:
        listed = _table(rows, path, notes)
    if not listed:
        raise ValueError(f"{path} lists no students.")
    return roster_of(listed, path)


def _first_student(ids: list[str], path: Path, notes: list[str]) -> int:
    """Return how many lines of a list are its title and its heading."""
    for place, line in enumerate(ids[:5]):
        # Below the first line, a word such as "ra" or "nome" may be somebody's id.
        if any(columns(kind, [line]) for kind in HEADINGS) and (not place or _names_ids(line)):
            notes += [f"{path}: {title!r} was taken as a title." for title in ids[:place]]
            return place + 1
    is_id = [bool(re.search(r"[\d@]", one)) for one in ids]
    if len(ids) < 2 or is_id[0]:
        return 0
    if _names_ids(ids[0]) or all(re.fullmatch(r"[\d.-]+|.+@.+", one) for one in ids[1:]):
        notes.append(f"{path}: {ids[0]!r} was taken as the heading.")
        return 1
    if ids[0].islower() or not all(is_id[1:]):  # jsmith, above mlee2
        return 0
    raise ValueError(
        f"{path}: {ids[0]!r} is unlike the ids below it. If it is a heading, change it to id. "
        "If it is a student, put a line that reads id above it."
    )


def _names_ids(heading: str) -> bool:
    parts = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    return any(word in WORDS["id_words"] for word in parts)


def _table(
    rows: list[tuple[int, list[str]]], path: Path, notes: list[str]
) -> list[tuple[str, Student]]:
    for place, (_, header) in enumerate(rows[:20]):
        body = {
            number: dict(zip(header, [*cells, *[""] * len(header)], strict=False))
            for number, cells in rows[place + 1 :]
        }
        sample = next(iter(body.values()), dict.fromkeys(header, ""))
        ids = columns("id", header) or list(filter(_names_ids, header))
        ids = [one for one in ids if one not in columns("participant", sample)]
        for kind in ("email", "participant", "student"):
            ids += columns(kind, sample)
        if ids and any(header[1:]):
            break
    else:
        widest = max((cells for _, cells in rows[:20]), key=len)
        raise ValueError(f"{path} needs a column headed id. It has: {', '.join(widest)}.")

    platform, worth = _platform(sample), dict[str, str]()
    for number, row in list(body.items()):
        first = canonical(row[header[0]])
        is_blank = not (cell("email", row) or cell("id", row) or row.get("ID"))
        if platform == "canvas" and (
            canonical("".join(row[one] for one in header[: header.index("ID")]))
            in WORDS["test_students"]
            or re.fullmatch(r"[0-9a-f]{40}", row.get("SIS Login ID", ""))
        ):
            del body[number]
        elif is_blank and (platform == "canvas" or (platform and _NO_STUDENT.fullmatch(first))):
            del body[number]
            worth = row if first.startswith("p") else worth
        elif (is_total(row[header[0]]) or ": " in row[header[0]]) and not cell("email", row):
            notes.append(f"{path}: row {number} ({row[header[0]]!r}) was taken as no student.")
            del body[number]
    # An export has several columns of ids, and may leave some empty.
    filled = (one for one in ids if all(row[one] for row in body.values()))
    is_export = platform or "Last Access" in header or not any(row[ids[0]] for row in body.values())
    chosen = next(filled, ids[0]) if is_export else ids[0]
    for number in (number for number, row in body.items() if not row[chosen]):
        raise ValueError(f"{path}, row {number}: {chosen} is empty. Fill it in, or delete the row.")
    return [(row[chosen], _student(row, platform, worth)) for row in body.values()]


def _platform(row: dict[str, str]) -> str:
    header = list(row)
    if "ID" in header[1:3] and "Section" in header:
        return "canvas"
    if columns("participant", row) == header[:1] and columns("maximum", row):
        return "moodle worksheet"
    if columns("email", header) and columns("last name", header[:1]):
        return "classroom" if columns("email", header[2:3]) else ""
    if columns("email", header) and columns("last name", header[1:2]):
        return "moodle" if columns("first name", header[:1]) else ""
    return ""


def _student(row: dict[str, str], platform: str, worth: dict[str, str]) -> Student:
    header = list(row)
    name = cell("name", row) or cell("student", row)
    last, _, first = name.partition(", ")
    if cell("last name", row):
        first, last = cell("first name", row), cell("last name", row)
    # Canvas has no column of e-mails, but they often serve as its logins.
    logins = (row[one] for one in columns("id", header) if "@" in row[one])
    email = cell("email", row) or next(logins, "")
    student = Student(f"{first} {last}".strip(), email, platform=platform)
    student.aliases = [f"{last} {first}"] if first else []
    ids = [one for one in columns("id", header) if (platform, one) != ("canvas", "ID")]
    student.aliases += [row[one] for one in ids if row[one]]
    if platform == "moodle worksheet":
        student.number = re.sub(r"\D", "", cell("participant", row))
        student.maxima = dict.fromkeys(columns("grade", row), cell("maximum", row))
        student.row = row
    elif platform:
        ends = ["Section"] if platform == "canvas" else [*ids, *columns("email", header)]
        end = 1 + max(map(header.index, ends))
        student.number = row["ID"] if platform == "canvas" else ""
        student.maxima = {heading: worth.get(heading, "") for heading in header[end:]}
        student.row = {heading: row[heading] for heading in header[:end]}
    student.marks = {name: row[name] for name in student.maxima if row[name] not in ("", "-")}
    return student


def roster_of(listed: list[tuple[str, Student]], source: object) -> Roster:
    """Return the class, if every id can name a file and no two are alike."""
    if len(listed) > MAX_STUDENTS:
        raise ValueError(f"{source} lists more than {MAX_STUDENTS:,} students. Split the class.")
    roster, seen = {}, dict[str, str]()
    for typed, student in listed:
        one = unicodedata.normalize("NFC", typed.strip())
        if not _ID.fullmatch(one):
            raise ValueError(
                f"{source}: {one!r} cannot be an id, since ids name files. Use up to 100 letters, "
                "digits, spaces and . @ + - _"
            )
        if canonical(one) in seen:
            raise ValueError(f"{source}: {seen[canonical(one)]!r} and {one!r} are the same id.")
        seen[canonical(one)], roster[one] = one, student
    return roster


def merged(earlier: Roster, later: Roster) -> Roster:
    """Return everyone on either list. One who is on both keeps the id, and gains what is new."""
    ids = {canonical(one): one for one in earlier}
    index, namesakes, both = NameIndex(earlier), NameIndex(later), dict(earlier)
    for one, new in later.items():
        found = [index.exactly(text) for text in (one, new.email, *new.aliases) if "@" in text]
        found += [{ids[key]} for text in new.aliases if (key := canonical(text)) in ids]
        # A name tells only if it is one student's on each list, and nothing else can be compared.
        if new.platform == "moodle worksheet" and len(namesakes.exactly(new.name)) == 1:
            named = index.exactly(new.name)
            found.append({it for it in named if not (new.email and earlier[it].email)})
        same = ids.get(canonical(one)) or next((min(it) for it in found if len(it) == 1), one)
        old = earlier.get(same, new)
        both[same] = replace(
            new if new.platform else old,
            name=new.name or old.name,
            email=new.email or old.email,
            aliases=list(dict.fromkeys([*old.aliases, *new.aliases])),
        )
    return both


class NameIndex:
    """Finds students by id, name or e-mail. Only whole words count: s001 is not in s0011."""

    def __init__(self, roster: Roster) -> None:
        self.owners: dict[str, set[str]] = {}
        for one, student in roster.items():
            names = [one, student.name, student.email, *student.aliases]
            for key in filter(None, map(canonical, names)):
                self.owners.setdefault(key, set()).add(one)

    def exactly(self, name: str) -> set[str]:
        """Return the students who go by just this name."""
        return self.owners.get(canonical(name), set())

    def mentioned(self, name: str) -> set[str]:
        """Return the students named in a text, leaving out a name that is part of a longer one."""
        parts = words(COPY_NUMBER.sub("", name))[:40]
        found = {
            (start, end): self.owners[key]
            for start in range(len(parts))
            for end in range(start + 1, len(parts) + 1)
            if (key := "".join(parts[start:end])) in self.owners
        }
        return {
            student
            for (start, end), students in found.items()
            if not any(a <= start and end <= b and b - a > end - start for a, b in found)
            for student in students
        }


def read_time(text: str) -> datetime | None:
    """Return a time such as "Monday, 1 March 2027, 9:51 PM", unless it could be another."""
    text = folded(text)
    date = next(filter(None, (re.search(form, text) for form in _DATES)), None)
    if not date or not (clock := _CLOCK.search(text)):
        return None
    months = [
        number
        for number, names in enumerate(WORDS["months"], 1)
        if any(name.startswith(date["month"]) for name in names)
    ]
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    with suppress(ValueError):
        [month] = months or [int(date["month"])]
        return datetime(int(date["year"]), month, int(date["day"]), hour, int(clock[2]))
    return None


def safe_name(name: str) -> str:
    """Return a name for one file, which no system reads as a path, a drive or an option."""
    safe = re.sub(r"[^\w.@+' ()-]|^[-.]", "_", name)[-100:]
    return os.fsdecode(safe.encode())  # so that accents can be written under any locale
