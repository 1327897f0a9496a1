"""Where each cog says what its records mean for /waiting and for /undo, which name no kind."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from cogs.core.cards import Card, File
from cogs.core.context import Context
from data.records.base import Record
from data.records.characters import Character
from rules.text import shorten

R = TypeVar("R", bound=Record)


class Debt(NamedTuple):
    """A roll or a choice that others are waiting for."""

    character: Character
    what: str
    link: str
    card: Callable[[], Card]  # where it can be answered
    due: int = 0  # in seconds since 1970, if it has a deadline
    stakes: str = ""
    channel: int = 0  # where its stakes were told, if it has any
    movable: bool = True  # its card means the same in another channel


class Undone(NamedTuple):
    """What an undo shows of one record."""

    line: str = ""
    reopened: Card | None = None  # a choice that is open once more
    file: File | None = None  # a copy of what it took away


Playing: TypeAlias = Mapping[int, Character]
"""The characters who are in play, by id."""
_Debts: TypeAlias = Callable[[Context, Playing], Iterable[Debt]]
_Undoing: TypeAlias = Callable[[Context, R | None, R | None], Undone | None]

DEBTS: list[tuple[int, _Debts]] = []
UNDOINGS: dict[type[Record], _Undoing[Any]] = {}


def lists_debts(rank: int) -> Callable[[_Debts], _Debts]:
    """Add what a function finds to /waiting. A lower rank comes first."""

    def register(debts: _Debts) -> _Debts:
        DEBTS.append((rank, debts))
        DEBTS.sort(key=lambda each: each[0])
        return debts

    return register


def after_undo(kind: type[R]) -> Callable[[_Undoing[R]], _Undoing[R]]:
    """Call a function with each such record before and after an undo. It may refuse the undo."""

    def register(undoing: _Undoing[R]) -> _Undoing[R]:
        assert kind not in UNDOINGS
        UNDOINGS[kind] = undoing
        return undoing

    return register


def aside(text: str) -> str:
    """What a debt is about, in brackets, if anything."""
    return text and f" ({shorten(text.rstrip('.'), 60)})"
