"""The languages in `content/languages/`: one `.po` file each, read when it is first spoken.

Babel is imported late, as an English game never needs it.
"""

import ast
import asyncio
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cache
from gettext import GNUTranslations
from importlib.resources import files
from typing import TYPE_CHECKING

from rules.language import Language, spoken
from rules.text import fold

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = files("data") / "content" / "languages"
COMMANDS = "command"
"""The gettext context of the commands' descriptions and choices."""
HELP = "help"
"""The context of the lines of /help."""
TYPED = "typed"
"""The context of `known_as` and `in_each`."""
NAMES = "name"
"""The context of wares and traits."""
_STRINGS = r'((?:".*"\s*)+)'

_catalogues: dict[str, GNUTranslations] = {}


@dataclass(frozen=True)
class English(Language):
    """Like the others, it understands what is typed in any language."""

    guest_of: Language | None = field(default=None, kw_only=True)

    @property
    def table(self) -> Language:
        return self.guest_of or self

    def at(self, table: Language) -> Language:
        return replace(self, guest_of=table)

    def lists(self, source: str, context: str) -> dict[str, str]:
        return {code: words for code in codes() if (words := part(code, context).get(source))}


@dataclass(frozen=True)
class Translated(English):
    code: str = ""

    def sentence(self, source: str, context: str = "") -> str:
        catalogue = _catalogue(self.code)
        if not source:
            return ""  # which gettext would take for the file's header
        id = unmarked(source)
        return _marked_like(
            source, catalogue.pgettext(context, id) if context else catalogue.gettext(id)
        )

    def name(self, source: str) -> str:
        return part(self.code, NAMES).get(source, source).partition(",")[0].strip("* ")

    def counted(self, one: str, many: str, n: int) -> str:
        said = _catalogue(self.code).ngettext(unmarked(one), unmarked(many), abs(n))
        return _marked_like(many, said)

    def number(self, n: int) -> str:
        from babel.numbers import format_decimal

        return format_decimal(n, locale=self.code)

    def decimal(self, value: float, places: int) -> str:
        from babel.numbers import format_decimal

        return format_decimal(value, "#,##0." + "0" * places, self.code)

    def listed(self, words: Sequence[str], last: str) -> str:
        from babel.lists import format_list

        return format_list(words, "or" if last == "or" else "standard", self.code)


ENGLISH = English()


@cache
def codes() -> tuple[str, ...]:
    names = (file.name for file in FOLDER.iterdir())
    return tuple(sorted(name.removesuffix(".po") for name in names if name.endswith(".po")))


@cache
def language_for(name: str) -> Language:
    """The nearest that we have to `pt-BR`, `es-419` or `de_AT.UTF-8`, or else English."""
    wanted = name.partition(".")[0].replace("-", "_")
    near = [code for code in codes() if code.partition("_")[0] == wanted.partition("_")[0]]
    return Translated(wanted if wanted in near else near[0]) if near else ENGLISH


def of_the_system() -> Language:
    from babel import default_locale

    return language_for(default_locale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")) or "")


def is_read(language: Language) -> bool:
    return not isinstance(language, Translated) or language.code in _catalogues


async def read(language: Language) -> Language:
    """Read its file in a thread, so that no other server waits for that."""
    if not is_read(language):
        await asyncio.to_thread(_catalogue, language.code)
    return language


def day_of(when: date) -> str:
    """As in "05 Jan"."""
    if not isinstance(language := spoken(), Translated):
        return f"{when:%d %b}"
    from babel.dates import format_skeleton

    return format_skeleton("MMMd", when, locale=language.code)


def moment_of(when: datetime) -> str:
    """As in "Sat 02 Jan, 18:30"."""
    if not isinstance(language := spoken(), Translated):
        return f"{when:%a %d %b, %H:%M}"
    from babel.dates import format_datetime

    return format_datetime(when, "EEE d MMM, HH:mm", locale=language.code)


def name_of(code: str) -> str:
    """The language's own name for itself."""
    from babel import Locale

    return str(Locale.parse(code).language_name).capitalize()


def names() -> list[str]:
    return [name_of(code) for code in (ENGLISH.code, *codes())]


def code_called(typed: str) -> str:
    """By its code, its own name or its name in any of the others, as in "pt" or "Allemand"."""
    from babel import Locale

    every = ENGLISH.code, *codes()
    for code in every:
        called = (Locale.parse(each).languages.get(code.partition("_")[0], "") for each in every)
        if fold(typed.replace("_", "")) in {fold(code.replace("_", "")), *map(fold, called)}:
            return code
    return next((code for code in every if code.partition("_")[0] == typed.lower()), "")


@cache
def part(code: str, context: str) -> dict[str, str]:
    """The entries of one context, which are needed before anyone speaks the language.

    An English game needs them too, so they are read without Babel's megabytes.
    """
    text, found = _text(code), {}
    for entry in re.finditer(f'\nmsgctxt "{context}"\nmsgid {_STRINGS}msgstr {_STRINGS}', text):
        comments = text[text.rfind("\n\n", 0, entry.start() + 1) : entry.start()]
        source, words = (
            "".join(map(ast.literal_eval, filter(None, each.split("\n"))))
            for each in entry.groups()
        )
        if words and not re.search(r"(?m)^#,.*fuzzy", comments):
            found[source] = words
    return found


def unmarked(source: str) -> str:
    """Without the invisible mark of a clickable command, which a translator would lose."""
    return source.replace("\v", "")


def _marked_like(source: str, translation: str) -> str:
    return re.sub(r"(?<![\w/])(?=/[a-z])", "\v", translation) if "\v" in source else translation


def _catalogue(code: str) -> GNUTranslations:
    if code not in _catalogues:
        from babel.messages.mofile import write_mo

        write_mo(compiled := io.BytesIO(), _parsed(_text(code)))
        _catalogues[code] = GNUTranslations(io.BytesIO(compiled.getvalue()))
    return _catalogues[code]


def _text(code: str) -> str:
    return (FOLDER / f"{code}.po").read_text(encoding="utf-8")


def _parsed(text: str) -> "Catalog":
    from babel.messages.pofile import read_po

    return read_po(io.StringIO(text), ignore_obsolete=True)
