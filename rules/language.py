"""Sentences marked for gettext. Each is a whole literal with named blanks, so it can be translated.

There is no catalogue yet, so all come out in English. Whole numbers get their commas here.
"""

from gettext import NullTranslations
from typing import LiteralString

_catalogue = NullTranslations()


def tr(sentence: LiteralString, /, **blanks: object) -> str:
    """As in `tr("Rolled {face}", face=4)`."""
    return _filled(_catalogue.gettext(sentence), blanks)


def trn(one: LiteralString, many: LiteralString, n: int, /, **blanks: object) -> str:
    """As in `trn("{n} coin", "{n} coins", 3)`."""
    return _filled(_catalogue.ngettext(one, many, n), blanks | {"n": n})


def _filled(sentence: str, blanks: dict[str, object]) -> str:
    return sentence.format_map(
        {name: f"{value:,}" if type(value) is int else value for name, value in blanks.items()}
    )
