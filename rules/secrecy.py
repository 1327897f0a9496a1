"""Text that players must not see, as types that mypy keeps out of every `str`.

- A `Secret` is wholly the referee's, as a room's notes are.
- A `Barred` is as a referee wrote it: its ||parts in bars|| are theirs, and the rest may be shown.

Any `str` is a `Barred` and any `Barred` is a `Secret`, but never the other way. Cards, labels,
refusals and the open journal take `str`. At run time all three are plain strings.
`scripts/mypy_secrets.py` follows a secret through f-strings and the helpers for text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NewType, Protocol, cast

BARS = "||"

if TYPE_CHECKING:

    class Secret(Protocol):
        def __hash__(self) -> int: ...
        def __len__(self) -> int: ...
        def __contains__(self, part: str, /) -> bool: ...
        def __getitem__(self, span: slice, /) -> "Secret": ...
        def __add__(self, more: str, /) -> "Secret": ...
        def startswith(self, start: str | tuple[str, ...], /) -> bool: ...
        def endswith(self, end: str | tuple[str, ...], /) -> bool: ...
        def lower(self) -> "Secret": ...
        def strip(self, characters: str | None = None, /) -> "Secret": ...
        def rstrip(self, characters: str | None = None, /) -> "Secret": ...
        def removeprefix(self, start: str, /) -> "Secret": ...
        def replace(self, old: str, new: str, /) -> "Secret": ...
        def split(self, separator: str | None = None, /) -> Sequence["Secret"]: ...
        def partition(self, separator: str, /) -> tuple["Secret", "Secret", "Secret"]: ...

    class Barred(Secret, Protocol):
        """A piece that is cut from one is a `Secret`, as the cut may have parted its bars."""

        def strip(self, characters: str | None = None, /) -> "Barred": ...
        def isprintable(self) -> bool: ...  # only so that a Secret does not fit this protocol

else:
    Secret = NewType("Secret", str)
    Barred = NewType("Barred", str)

# Bars that are never closed hide all that follows them.
_IN_BARS = re.compile(r"\|\|(.*?)(?:\|\||\Z)", re.DOTALL)
_WITH_ITS_SPACE = re.compile(r"( ?)(?:\|\|.*?(?:\|\||\Z) ?)+(?=(\w?))", re.DOTALL)


def public(text: Barred) -> str:
    """What is outside the bars."""
    written = raw(text)
    if BARS not in written:
        return written
    return _WITH_ITS_SPACE.sub(_gap, written).strip()


def _gap(found: re.Match[str]) -> str:
    """Words stay apart, but no space is left before a full stop."""
    return " " if found[0].endswith(" ") or found[2] else ""


def hidden(text: Barred) -> Secret:
    """What is inside the bars."""
    return " ".join(filter(None, map(str.strip, _IN_BARS.findall(raw(text)))))


def barred(shown: Barred, secret: Secret) -> Barred:
    """The text from which `public` and `hidden` give these back."""
    if not secret:
        return shown
    inside = " ".join(raw(secret).replace(BARS, " ").strip("| ").split())
    return rejoined(" ", [shown, f"{BARS}{inside}{BARS}"]).strip()


def split_outside(text: Barred, separator: str | re.Pattern[str]) -> list[Barred]:
    """The pieces between the matches of a pattern, which is not looked for within bars."""
    written = raw(text)
    masked = _IN_BARS.sub(lambda found: "\x00" * len(found[0]), written)
    pieces: list[Barred] = []
    at = 0
    for found in re.finditer(separator, masked):
        pieces.append(written[at : found.start()])
        at = found.end()
    return [*pieces, written[at:]]


def rejoined(separator: str, pieces: Iterable[Barred]) -> Barred:
    """Bars that a piece leaves open are closed, or they would turn the next one inside out."""
    return separator.join(each + BARS * (each.count(BARS) % 2) for each in map(raw, pieces))


def revealed(secret: Secret) -> str:
    """What a referee has chosen to show. Its parts in bars stay theirs."""
    return public(raw(secret))


def raw(secret: Secret) -> str:
    """For parsers and file writers, which must type what they make of it as a secret again."""
    return cast(str, secret)
