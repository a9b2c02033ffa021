"""Bring the gettext catalogues in step with the source. There is one for each package.

python tools/update_catalogues.py                    every package, in every language
python tools/update_catalogues.py scenes --lang es   one package; a new language starts empty
"""

import argparse
import ast
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from neuralkit.course.exercises.master import Master, bundled_masters, bundled_projects
from neuralkit.course.grading.assignment import read_assignment, ready_assignments
from neuralkit.language import LOCALE, languages
from neuralkit.trophic.names import GROUPS

PACKAGE = Path(__file__).parents[1] / "neuralkit"
PARTS = sorted(
    path.parent.relative_to(PACKAGE).as_posix()
    for pattern in ("*/__init__.py", "course/*/__init__.py")
    for path in PACKAGE.glob(pattern)
)
PARTS += ["masters", "projects"]  # the files in lessons/exercises and lessons/mykit


def sentences(part: str) -> Catalog:
    """Return what a package marks for translation, less what the parts inside it mark."""
    if part == "masters":
        return with_assignments(sentences_of_masters(bundled_masters()))
    if part == "projects":
        return sentences_of_masters(bundled_projects())
    inner = [other.removeprefix(f"{part}/") for other in PARTS if other.startswith(f"{part}/")]
    methods = [(f"{folder}/**", "ignore") for folder in inner]
    methods += [("**.py", "python"), ("**.html", "jinja2")]
    options = {"**.html": {"trimmed": "true", "silent": "false"}}
    template = Catalog()
    for _, _, message, _, _ in extract_from_dir(PACKAGE / part, methods, options):
        template.add(message)
    for group in GROUPS if part == "trophic" else ():  # their names are in words.toml
        template.add(group)
    return template


def sentences_of_masters(paths: dict[str, Path]) -> Catalog:
    """Return the texts of these exercises or projects."""
    template = Catalog()
    for master in map(Master.read, paths.values()):
        texts = master.sentences()
        for node in ast.walk(ast.parse(master.checks)):
            match node:
                case ast.keyword("hints", hints):
                    texts += ast.literal_eval(hints)
                case ast.Call(ast.Name("Mistake" | "_"), [*_, ast.Constant(text)]):
                    texts.append(text)
                case ast.Call(ast.Name("Milestone"), [ast.Constant(title), *_]):
                    texts.append(title)
        for text in texts:
            template.add(text, locations=[(master.path.name, None)]).flags.clear()
    return template


def with_assignments(template: Catalog) -> Catalog:
    """Return the catalogue with the texts of the ready assignments added."""
    for name in ready_assignments():
        plan = read_assignment(name)
        texts = [plan.key.title, plan.instructions, *(item.rubric for item in plan.items)]
        for question in plan.questions:
            texts += [question.prompt, question.answer]
            texts += [text for part in question.criteria for text in (part.name, part.rubric)]
        for text in filter(None, texts):
            template.add(text, locations=[(plan.path.name, None)]).flags.clear()
    return template


def catalogue_path(part: str, language: str) -> Path:
    return LOCALE / language / f"{Path(part).name}.po"


def update(part: str, language: str) -> None:
    path, template = catalogue_path(part, language), sentences(part)
    if not len(template):
        path.unlink(missing_ok=True)
        return
    catalogue = Catalog(locale=language, project="neuralkit", header_comment="", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True)
    if missing := sum(not message.string for message in catalogue):
        print(f"{path}: {missing} to translate")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--lang", help="a language's code, such as pt")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)}; choose from {', '.join(PARTS)}")
    for language in [asked.lang] if asked.lang else languages()[1:]:
        for part in asked.parts or PARTS:
            update(part, language)
