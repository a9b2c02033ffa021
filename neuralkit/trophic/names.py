"""Names as people type them: in several letter cases, misspelt, or not names at all."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from neuralkit.io import name_key, some_of
from neuralkit.language import _

EMPTY_WORDS = ("empty", "vazio", "vazia", "vacío", "vacio", "empty stomach", "estômago vazio")

_OF_THE_FISH = re.compile(
    r"\b(id|no|number|code|date|year|month|day|site|station|length|sl|tl|mm|cm|weight|mass|sex|age|"
    r"depth|lat|latitude|lon|long|longitude|stomach|fullness|ano|mes|data|ponto|comprimento|peso)\b"
)
# In English, Portuguese and Spanish: words for "we could not tell", and words that add nothing.
_UNKNOWN = re.compile(
    r"un(id|ident\w*|known|k|determined|defined|recogni\w+|classified)|indet\w*|digest\w*|digeri\w+|"
    r"(not|non|nao|no) (identif|determin)\w+|n ?i|desconh?[eo]cid\w+|chyme|amorph?o\w*"
)
# What is swallowed but not lived on, and names for foods that have nothing in common.
# Most nematodes in a stomach are its parasites.
_NO_FOOD = re.compile(
    r"sand( grains?)?|gravel|stones?|pebbles?|(micro)?plastic\w*|mucus|bait|inorganic\w*|"
    r"(graos? de )?areia|arena|pedras?|piedras?|muco|isca|carnada|nematod\w*|"
    r"others?|outr[oa]s?|otr[oa]s?|misc\w*"
)
_FILLER = re.compile(
    r"mat+er\w*|remains?|rest(o|os|s)|items?|itens|foods?|prey|presas?|aliment\w+|organic\w*|animal|"
    r"tissues?|contents?|conteudo|fragment\w*|parts?|partly|partially|semi|well|fully|highly|"
    r"others?|outr[oa]s?|otr[oa]s?|misc\w*|and|or|e|y|de|g|mg|ml|vol\w*|weight|\d+"
)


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
    return re.findall(r"[^\W_]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))


def describes_the_fish(header: str) -> bool:
    """Return whether a column's name, such as "SL (mm)" or "Site", tells of the fish or catch."""
    return bool(_OF_THE_FISH.search(" ".join(header_words(header))))


def is_unnamed(column: str) -> bool:
    """Return whether a column has only the name that a reader gives to a blank header."""
    return bool(re.fullmatch(r"column [A-Z]+|Unnamed: \d+", column))


def is_unidentified(name: str) -> bool:
    """Return whether a name tells nothing of what was eaten. "Unidentified fish" does tell."""
    rest, found = re.subn(rf"\b({_UNKNOWN.pattern})\b", "", " ".join(header_words(name)))
    return found > 0 and is_vague(rest)


def can_name_a_guild(name: str) -> bool:
    """Return whether a name is one kind of food. "Sand" and "Others" are not; "sand eel" is."""
    words = " ".join(header_words(name))
    rest, found = re.subn(rf"\b({_NO_FOOD.pattern})\b", "", words)
    return not (found and is_vague(rest)) and not re.search(r"\bparasit[eao]s?\b", words)


def is_vague(name: str) -> bool:
    """Return whether a name is no more than "other", "remains" or the like."""
    return all(map(_FILLER.fullmatch, header_words(name)))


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
    """Return the pairs of names that one slip of the pen, or a shortened genus, could explain."""
    sharing = defaultdict(list)
    for name in names:
        for form in _forms(name):
            sharing[form].append(name)
    pairs = {
        (first, second)
        for form, alike in sharing.items()
        for first, second in combinations(sorted(alike), 2)
        if form[1:2] != "." or "." in (first[1:2], second[1:2])
    }
    return sorted(pairs)


def _forms(name: str) -> set[str]:
    """Return a name's letters with each left out in turn. Near duplicates share such a form."""
    words = re.findall(r"[^\W\d_]+|\d+", plain(name))
    # "sp. 1" and "sp. 2", or "sp. A" and "sp. B", differ on purpose.
    tags = [word for at, word in enumerate(words) if word.isdigit() or (at and len(word) == 1)]
    letters = "".join(word for word in words if word not in tags)
    forms = {letters}
    if len(letters) >= 8:
        forms |= {letters[:at] + letters[at + 1 :] for at in range(len(letters))}
    if len(words) == 2 and len(words[1]) > 3:
        forms.add(f"{words[0][0]}.{words[1]}")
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
