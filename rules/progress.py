"""Progress clocks: segments that fill by a tick, or at dawn every so many days. Ours."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.ozr.clock import DAY, Minute, next_dawn

USUAL_SIZE = 6


class Progress(Struct, frozen=True):
    size: Annotated[int, Meta(ge=1, le=limits.SEGMENTS)] = USUAL_SIZE
    filled: Annotated[int, Meta(ge=0, le=limits.SEGMENTS)] = 0
    days: Annotated[int, Meta(ge=0, le=limits.DAYS)] = 0  # between ticks, if time ticks it
    next_at: Minute = 0  # of the next such tick

    def fault(self) -> str:
        if self.next_at > 2**40:
            return "“next_at” is too large"
        return "“filled” is more than “size”" if self.filled > self.size else ""

    @property
    def full(self) -> bool:
        return self.filled == self.size

    @property
    def running(self) -> bool:
        """Whether time ticks it."""
        return bool(self.days) and not self.full

    @property
    def fills_at(self) -> int:
        """If it is running, and left to itself."""
        return self.next_at + (self.size - self.filled - 1) * self.days * DAY


def as_of(progress: Progress, now: int) -> Progress:
    if not progress.running or now < progress.next_at:
        return progress
    apart = progress.days * DAY
    ticks = (min(now, progress.fills_at) - progress.next_at) // apart + 1
    return replace(
        progress, filled=progress.filled + ticks, next_at=progress.next_at + ticks * apart
    )


def ticked(progress: Progress, now: int, ticks: int = 1) -> Progress:
    """A negative number takes ticks back."""
    filled = max(0, min(progress.filled + ticks, progress.size))
    return _resumed(replace(progress, filled=filled), now)


def resized(progress: Progress, now: int, size: int) -> Progress:
    return _resumed(replace(progress, size=size, filled=min(progress.filled, size)), now)


def paced(progress: Progress, now: int, days: int) -> Progress:
    """The same pace again does not put off the next tick."""
    if days == progress.days:
        return progress
    return replace(progress, days=days, next_at=next_dawn(now, days) if days else 0)


def _resumed(progress: Progress, now: int) -> Progress:
    """The days for which it stood full do not count against it."""
    late = progress.running and progress.next_at <= now
    return replace(progress, next_at=next_dawn(now, progress.days)) if late else progress
