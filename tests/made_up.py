"""A language that marks each translated sentence, by writing its letters in their wide forms."""

import re
from dataclasses import dataclass

from cogs.catalogue import all_commands
from data import languages

LOCALE = "fi"  # one of Discord's, for which there is no catalogue
_WIDE = {code: code + 0xFEE0 for code in (*range(65, 91), *range(97, 123))}
COMMAND = "/(?:" + "|".join(sorted(all_commands(), key=len, reverse=True)) + r")\b"
_KEPT = re.compile(rf"(\{{\w+\}}|\v{COMMAND})")  # blanks and clickable commands


def wide(text):
    parts = _KEPT.split(text)
    return "".join(each if at % 2 else each.translate(_WIDE) for at, each in enumerate(parts))


@dataclass(frozen=True)
class MadeUp(languages.English):
    code = LOCALE

    def sentence(self, source, context=""):
        return wide(source)

    def name(self, source):
        return wide(source)

    def counted(self, one, many, n):
        return wide(one if n == 1 else many)

    def listed(self, words, last):
        return super().listed(words, wide(last))


def install(monkeypatch):
    real = languages.language_for
    monkeypatch.setattr(
        languages, "language_for", lambda name: MadeUp() if name == LOCALE else real(name)
    )
