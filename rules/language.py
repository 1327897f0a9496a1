"""Sentences, marked for gettext. Each is a whole literal with named blanks.

They come out in whatever language is being spoken, which the dispatcher sets for each command.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import NewType

Marked = NewType("Marked", str)
"""A sentence from `later`. mypy lets `tr` take only this or a literal, and so no user's text."""


class Language:
    """English, in which the source is written. `data/languages.py` has the others."""

    code = "en"

    def sentence(self, source: str, context: str = "") -> str:
        return source

    def counted(self, one: str, many: str, n: int) -> str:
        return one if n == 1 else many

    def number(self, n: int) -> str:
        return f"{n:,}"

    def decimal(self, value: float, places: int) -> str:
        return f"{value:,.{places}f}"

    def listed(self, words: Sequence[str], last: str) -> str:
        return f"{', '.join(words[:-1])} {last} {words[-1]}"

    @property
    def table(self) -> "Language":
        """The campaign's, which decides what typed words mean and what things are called."""
        return self

    def at(self, table: "Language") -> "Language":
        return self

    def name(self, source: str) -> str:
        """Of a ware or a trait."""
        return source

    def lists(self, source: str, context: str) -> dict[str, str]:
        """An entry in every other language, by its code. See `rules/vocabulary.py`."""
        return {}


_spoken = ContextVar("spoken", default=Language())  # noqa: B039  (it has no state)


def spoken() -> Language:
    return _spoken.get()


def speak(language: Language) -> None:
    """For the rest of this task."""
    _spoken.set(language)


class speaking:
    """For the length of a `with`. A class, as it is quicker than `contextmanager`."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __enter__(self) -> None:
        self._token = _spoken.set(self._language)

    def __exit__(self, *_: object) -> None:
        _spoken.reset(self._token)


def tr(sentence: str, /, **blanks: object) -> str:
    """As in `tr("Rolled {face}", face=4)`."""
    said = _spoken.get().sentence(sentence)
    return _filled(said, blanks) if "{" in said else said


def trn(one: str, many: str, n: int, /, **blanks: object) -> str:
    """As in `trn("{n} coin", "{n} coins", 3)`."""
    return _filled(spoken().counted(one, many, n), blanks | {"n": n})


def trc(context: str, sentence: str, /, **blanks: object) -> str:
    """For a word with two senses, as in `trc("to pause", "Rest")`."""
    return _filled(spoken().sentence(sentence, context), blanks)


def later(sentence: str) -> Marked:
    """Marks a constant, which is made before any language is spoken. Show it with `tr`."""
    return Marked(sentence)


def number(n: int) -> str:
    return spoken().number(n)


def decimal(value: float, places: int) -> str:
    return spoken().decimal(value, places)


def _filled(sentence: str, blanks: dict[str, object]) -> str:
    for name, value in blanks.items():
        if type(value) is int:
            blanks[name] = number(value)
    return sentence.format_map(blanks)
