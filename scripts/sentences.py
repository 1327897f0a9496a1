"""Gathers every sentence that is shown, and brings the catalogues into line with them.

`python scripts/sentences.py it` begins a catalogue for Italian.
"""

import ast
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from discord import app_commands

from cogs.catalogue import all_commands
from cogs.core.commands import described
from data.content import help_pages, names
from data.languages import COMMANDS, HELP, NAMES, TYPED, codes, unmarked
from rules.ozr import lists

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "data" / "content" / "languages"
MARKS = {
    "tr": [0],
    "later": [0],
    "known_as": [0],
    "in_each": [0],
    "trn": [0, 1],
    "trc": [1],
    "up_to": [2],
}
"""Functions that mark sentences, and which of their arguments."""
_COMMENT = "# Translated by models, and not checked by a native speaker. See README.md."
_UNKEPT = re.compile(
    r'(?m)^"(?:PO-Revision-Date|Last-Translator|Language-Team|Report-Msgid-Bugs-To).*\n'
)
"""Babel fills these lines of the header with made-up people and addresses."""


class Sentence(NamedTuple):
    id: str | tuple[str, ...]
    context: str | None
    where: str


def sources() -> Iterator[tuple[str, ast.Module]]:
    for top in "cogs", "rules", "data", "bot":
        for path in sorted((ROOT / top).rglob("*.py")):
            yield path.relative_to(ROOT).as_posix(), ast.parse(path.read_text(encoding="utf-8"))


def marks(tree: ast.AST) -> Iterator[tuple[str, ast.Call, list[ast.expr]]]:
    calls = [each for each in ast.walk(tree) if isinstance(each, ast.Call)]
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name in MARKS and len(call.args) > max(MARKS[name]):
            yield name, call, [call.args[at] for at in MARKS[name]]


def sentences() -> Iterator[Sentence]:
    for where, tree in sources():
        for name, call, given in marks(tree):
            if all(isinstance(each, ast.Constant) for each in given):
                texts = tuple(unmarked(ast.literal_eval(each)) for each in given)
                context = ast.literal_eval(call.args[0]) if name == "trc" else None
                id = texts if name == "trn" else texts[0]
                yield Sentence(id, TYPED if name in ("known_as", "in_each") else context, where)
    for name in *(ware.name for ware in lists.WARES), *lists.TRAITS:
        yield Sentence(name, NAMES, "rules/ozr/lists.py")
    for look in names().looks:
        yield Sentence(look, None, "data/content/names.json")
    for name, command in sorted(all_commands().items()):
        options = described(command).options.values()
        groups = [command.parent] if isinstance(command.parent, app_commands.Group) else []
        for text in (
            *(each.description for each in (*groups, command, *options)),
            *(choice for option in options for choice in option.choices),
        ):
            yield Sentence(text, COMMANDS, "/" + name.replace(" ", "."))
    for topic, page in help_pages().items():
        for line in filter(None, (page.title, page.task, *page.lines)):
            yield Sentence(line, HELP, f"help/{topic}")
        yield Sentence(", ".join(page.words), TYPED, f"help/{topic}")


def template() -> Catalog:
    catalogue = Catalog()
    for id, context, where in sentences():
        if not catalogue.get(id, context):
            catalogue.add(id, locations=[(where, 0)], context=context)
    return catalogue


def updated(code: str, wanted: Catalog) -> str:
    """That language's file, with an entry for each sentence and no other."""
    path = FOLDER / f"{code}.po"
    if path.exists():
        catalogue = read_po(io.StringIO(path.read_text(encoding="utf-8")))
    else:
        catalogue = Catalog(code, header_comment=_COMMENT, fuzzy=False)
    catalogue.project, catalogue.version = "Rushlight", code
    catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% more" for a format of Python's
    write_po(text := io.BytesIO(), catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    return _UNKEPT.sub("", text.getvalue().decode())


def main(*new: str) -> None:
    wanted = template()
    for code in {*codes(), *new}:
        (FOLDER / f"{code}.po").write_text(updated(code, wanted), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
