"""Bring the catalogues of the lessons' strings and comments in step with their code.

python tools/update_lesson_catalogues.py                 every lesson, in every language
python tools/update_lesson_catalogues.py 4a --lang es    one lesson; a new language starts empty
"""

import argparse
import re

import polib

from neuralkit.course.lessons import Lesson, load_course
from neuralkit.course.lessons.parsing import WORDING
from neuralkit.language import languages

_BLANK = re.compile(r"\{.*?\}")
_WORD = re.compile(r"[A-Za-z]{3}")


def phrases(lesson: Lesson) -> list[str]:
    """Return every string and comment of a lesson and its answers."""
    files = filter(lambda path: path.exists(), (lesson.script, lesson.answers))
    found = (each for path in files for each in WORDING.finditer(path.read_text("utf-8")))
    texts = dict.fromkeys(each["string"] or each["comment"] for each in found)
    return [text for text in texts if text and not text.startswith("%%")]


def is_prose(phrase: str) -> bool:
    """Return whether it surely needs translating. A lone word may be a setting, such as "ring"."""
    return bool(_WORD.search(_BLANK.sub("", phrase))) and bool(re.search(r"[ :]", phrase))


def update(lesson: Lesson, language: str) -> None:
    path = lesson.translations(language)
    known = {entry.msgid: entry.msgstr for entry in polib.pofile(path)} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=100)
    catalogue.metadata = {"Content-Type": "text/plain; charset=utf-8", "Language": language}
    for phrase in phrases(lesson):
        if phrase in known or is_prose(phrase):
            catalogue.append(polib.POEntry(msgid=phrase, msgstr=known.get(phrase, "")))
    catalogue.save(str(path))
    if missing := len(catalogue.untranslated_entries()):
        print(f"{path}: {missing} to translate")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="their numbers")
    parser.add_argument("--lang", help="a language's code, such as pt")
    asked, course = parser.parse_args(), load_course()
    for language in [asked.lang] if asked.lang else languages()[1:]:
        for lesson in map(course.find, asked.lessons) if asked.lessons else course.lessons:
            update(lesson, language)
