"""Reminders on the game's clock: where they stop it, and when they come round again."""

from collections.abc import Iterable
from typing import Protocol

from rules.ozr.clock import DAY


class Reminder(Protocol):
    @property
    def at(self) -> int: ...
    @property
    def every(self) -> int: ...


def stop(reminders: Iterable[Reminder], now: int, until: int, *, exploring: bool = False) -> int:
    """Where the clock must stop. A reminder that repeats within a day stops only exploring."""
    stopping = (each for each in reminders if exploring or not 0 < each.every < DAY)
    return min([until, *(each.at for each in stopping if each.at > now)])


def times_due(reminder: Reminder, now: int) -> int:
    if reminder.at > now:
        return 0
    return (now - reminder.at) // reminder.every + 1 if reminder.every else 1
