"""Names as people type them: their spellings, what they say of a food, and periods' order."""

import difflib
import re
import time
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

from neuralkit.io import name_key, some_of
from neuralkit.language import _

Names: TypeAlias = str | Sequence[str]  # a list, or one text with commas between the names

_FILE = Path(__file__).with_name("words.toml")
_LISTS: dict[str, dict[str, list[str]]] = tomllib.loads(_FILE.read_text("utf-8"))
WORDS = _LISTS["words"]
# In each of these sections, a list of patterns becomes the one that matches what any of them does.
REMARKS, GROUPS, MONTHS, STAGES, HEADERS, MEASURE_CLUES = (
    {name: f"({'|'.join(patterns)})" for name, patterns in _LISTS[section].items()}
    for section in ("remarks", "groups", "months", "stages", "headers", "measures")
)
CLUES = {
    part: [clue.format_map(HEADERS) for clue in clues] for part, clues in _LISTS["clues"].items()
}

Key: TypeAlias = tuple[float, ...]

_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_YEAR = r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)"
_NUMBER = r"\d+(?:[.,]\d+)?"


def plain(name: str) -> str:
    """Return a name in small letters and without accents."""
    if (key := name_key(name)).isascii():
        return key
    parts = unicodedata.normalize("NFD", key)
    return "".join(part for part in parts if not unicodedata.combining(part))


def code_key(cell: str) -> str:
    """Return an id in a form that matches between files, one of which may write 4 as 4.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name_key(cell))


def header_words(header: str) -> list[str]:
    """Return the words of a name such as "tblHaulID" or "haul_no."."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", header)
    return re.findall(r"[^\W_]+", plain(parted))


def describes_the_fish(header: str) -> bool:
    """Return whether a column's name, such as "SL (mm)" or "Site", tells of the fish or catch."""
    return bool(re.search(rf"\b{HEADERS['of_the_fish']}\b", " ".join(header_words(header))))


def is_unidentified(name: str) -> bool:
    """Return whether a name tells nothing of what was eaten. "Unidentified fish" does tell."""
    rest, found = re.subn(rf"\b{REMARKS['unknown']}\b", "", " ".join(header_words(name)))
    return found > 0 and is_vague(rest)


def says_unexamined(words: str) -> bool:
    """Return whether a remark, such as "damaged", says that a stomach could not be examined."""
    return bool(re.fullmatch(REMARKS["unexamined"], " ".join(header_words(words))))


def can_name_a_guild(name: str) -> bool:
    """Return whether a name is one kind of food. "Sand" and "Others" are not; "sand eel" is."""
    words = " ".join(header_words(name))
    rest, found = re.subn(rf"\b{REMARKS['no_food']}\b", "", words)
    return not (found and is_vague(rest)) and not re.search(r"\bparasit[eao]s?\b", words)


def suggested_group(prey: str) -> str | None:
    """Return the group that a prey's name suggests, unless it suggests two, as "worm eel" does."""
    name = " ".join(header_words(prey))
    fitting = [group for group, clue in GROUPS.items() if re.search(rf"\b{clue}", name)]
    return _(fitting[0]) if len(fitting) == 1 else None


def is_vague(name: str) -> bool:
    """Return whether a name is no more than "other", "remains" or the like."""
    return all(re.fullmatch(REMARKS["filler"], word) for word in header_words(name))


def one_spelling(names: Sequence[str], notes: list[str]) -> list[str]:
    """Return the names, with those that differ only in letter case or a last full stop made one."""
    spellings = defaultdict(list)
    for name, _count in Counter(names).most_common():
        spellings[name_key(name).rstrip(".")].append(name)
    usual: dict[str, str] = {}
    for commonest, *others in spellings.values():
        usual |= dict.fromkeys(others, commonest)
        if others:
            note = _("{others} counted as {name!r}: only letter case or a full stop differs.")
            notes.append(note.format(others=listing(others), name=commonest))
    return [usual.get(name, name) for name in names]


def near_duplicates(names: Iterable[str]) -> list[tuple[str, str]]:
    """Return the pairs of names that one slip of the pen could explain."""
    sharing = defaultdict(list)
    for name in names:
        for form in _forms(name):
            sharing[form].append(name)
    return sorted({pair for alike in sharing.values() for pair in combinations(sorted(alike), 2)})


def _forms(name: str) -> set[str]:
    """Return a name's letters with each left out in turn. Near duplicates share such a form."""
    words = re.findall(r"[^\W\d_]+|\d+", plain(name))
    # "sp. 1" and "sp. 2", or "sp. A" and "sp. B", differ on purpose.
    tags = [word for at, word in enumerate(words) if word.isdigit() or (at and len(word) == 1)]
    letters = "".join(word for word in words if word not in tags)
    forms = {letters}
    if len(letters) >= 8:
        forms |= {letters[:at] + letters[at + 1 :] for at in range(len(letters))}
    return {" ".join([form, *tags]) for form in forms}


def listing(names: Sequence[object], most: int = 8) -> str:
    """Return the first few names in quotation marks, and how many more there are."""
    return some_of(list(map(repr, names)), most)


def row_ranges(rows: Iterable[int], most: int | None = 6) -> str:
    """Return row numbers in short, as in "2-5, 9"."""
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and row <= runs[-1][1] + 1:
            runs[-1][1] = row
        else:
            runs.append([row, row])
    texts = [str(first) if first == last else f"{first}–{last}" for first, last in runs[:most]]
    if rest := sum(last - first + 1 for first, last in runs[len(texts) :]):
        return _("{names} and {count} more").format(names=", ".join(texts), count=rest)
    return ", ".join(texts)


def in_order(names: Sequence[str]) -> tuple[list[str], bool]:
    """Return the names in their evident order, or else as given, and whether time runs that way.

    Size classes and numbered sites have an order, but nothing appears or vanishes along it.
    """
    texts = {name: re.sub(r"[t ]\d\d?:\d\d.*", "", plain(name)) for name in names}

    def sorted_by(key: Callable[[str], Key | None]) -> tuple[str, ...] | None:
        keys = {name: found for name, text in texts.items() if (found := key(text)) is not None}
        is_strict = len(set(keys.values())) == len(names)
        return tuple(sorted(keys, key=keys.__getitem__)) if is_strict else None

    # 03/04/2020 may be in March or in April. The order stands if every reading agrees on it.
    dates = partial(_date, _DAY_FIRST), partial(_date, _MONTH_FIRST)
    for readings in (dates, [_year], [partial(_word_among, STAGES)]):
        orders = {order for reading in readings if (order := sorted_by(reading))}
        if orders:
            return (list(orders.pop()), True) if len(orders) == 1 else (list(names), False)
    # Months alone may run over a new year.
    return list(sorted_by(partial(_word_among, MONTHS)) or sorted_by(_size) or names), False


def are_sizes(names: Sequence[str]) -> bool:
    """Return whether the names are classes such as "<15" and "15-25 cm"."""
    size_class = re.compile(r"[<>≤≥]|\d\s*(\+|(-|–|to|a|,)\s*\d)")
    return not in_order(names)[1] and all(map(size_class.search, names))


def _date(forms: Sequence[str], text: str) -> Key | None:
    """Return the year, month and day of a date in one of these forms. The day may be lacking."""
    parts = re.findall(r"\d+", text)
    if month := _word_among(MONTHS, text):  # once named, it is in no doubt
        parts, forms = [f"{month[0]:.0f}", *parts], ("%m %y", "%m %Y %d", *_MONTH_FIRST)
    for form in (*forms, "%Y %m %d", "%Y %m", "%m %Y", "%Y%m", "%Y%m%d"):
        with suppress(ValueError):
            return time.strptime(" ".join(parts), form)[:3]
    return None


def _year(text: str) -> Key | None:
    found = re.search(_YEAR, text)
    return (int(found[0]),) if found else None


def _word_among(patterns: Mapping[str, str], text: str) -> Key | None:
    words = re.findall(r"[a-z]+", text)
    for number, pattern in enumerate(patterns.values(), 1):
        if any(re.fullmatch(pattern, word) for word in words):
            return (number,)
    return None


def _size(text: str) -> Key | None:
    """Return the numbers in a name such as "10-20 cm". "<10" comes before, and ">10" after."""
    numbers = [float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)]
    if not numbers:
        return None
    if re.search(r"[<≤]|under|less|up to|ate|menor", text):
        return (numbers[0], -1)
    return (numbers[0], numbers[1] if len(numbers) > 1 else float("inf"))


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def chosen_names(option: str, wanted: Names, known: Iterable[str]) -> list[str]:
    """Return the known names that the user means. A name may itself hold commas."""
    by_key, chosen = {name_key(name): name for name in known}, []
    for text in listed(wanted):
        for name in [text] if name_key(text) in by_key else filter(str.strip, text.split(",")):
            if name_key(name) not in by_key:
                close = difflib.get_close_matches(name_key(name), by_key) or list(by_key)
                raise ValueError(
                    f"{option}: {name.strip()!r} is not in the survey. Choose from "
                    f"{listing([by_key[key] for key in close], 20)}."
                )
            chosen.append(by_key[name_key(name)])
    return list(dict.fromkeys(chosen))
