"""Which of a dungeon's words players may be shown.

A text is cleared if we wrote it, if a referee typed it in a form, or by a referee's press. A record
keeps a checksum of each cleared text, so one that a later file changes is the referee's again.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, TypeAlias

from msgspec import Meta

from rules import limits
from rules.dungeon import cues, grid
from rules.dungeon.key import Key, opening, scenes
from rules.dungeon.plan import Room
from rules.secrecy import Barred, Secret, public, raw

Cleared: TypeAlias = Annotated[
    tuple[Annotated[int, Meta(ge=0, lt=2**32)], ...], Meta(max_length=limits.DUNGEON_NOTES)
]


def of(texts: Iterable[Secret]) -> Cleared:
    """The clearance of all these texts."""
    return tuple(dict.fromkeys(_checksum(text) for text in texts if text))


def allows(cleared: Cleared | None, text: Secret) -> bool:
    return not text or _checksum(text) in (cleared or ())


def shown(cleared: Cleared | None, text: Barred) -> str:
    """What players get of a text: nothing until it is cleared, and never its parts in bars."""
    return public(text) if allows(cleared, text) else ""


def extended(cleared: Cleared | None, texts: Iterable[Secret], more: Iterable[Secret]) -> Cleared:
    """For a record that now holds `texts`: those that were cleared already, and `more`."""
    either = {*(cleared or ()), *of(more)}
    return tuple(each for each in of(texts) if each in either)


def typed(cleared: Cleared | None, before: Iterable[Secret], after: Iterable[Secret]) -> Cleared:
    """After a form, all but the uncleared texts that it was filled in with and that came back."""
    untouched = {_letters(text) for text in before if not allows(cleared, text)}
    return of(text for text in after if _letters(text) not in untouched)


def in_key(key: Key) -> list[Secret]:
    """A room's texts. Its notes are never shown, but theirs says that no file wrote them."""
    traps = (text for trap in key.traps for text in (trap.stakes, trap.sign))
    return [key.aloud, key.sign, *traps, key.foes, key.treasure, key.notes]


def in_cover(name: Barred, aloud: Barred, story: Secret) -> list[Barred]:
    """A dungeon's texts outside its rooms that are meant for players."""
    treasures = (cues.cues(page.notes).treasure for page in scenes(story)[1:])
    lore = (each.line for page in scenes(story)[1:] for each in cues.tellings(page.notes))
    return [name, aloud, *(text for page in on_the_way(story) for text in page), *treasures, *lore]


def on_the_way(story: Secret) -> Iterator[tuple[Barred, Barred, Barred]]:
    """The name, opening and journey's goal of each page that a journey starts or ends at."""
    reached = False
    for page in scenes(story)[1:]:
        journey = cues.cues(page.notes).journey
        if journey or reached:
            yield page.name, opening(page.notes), cues.goal_of(journey)
        reached = bool(journey)


def named_by_looks(room: Room) -> bool:
    """Whether its name is one of ours, such as “Small room”, which any glance would give."""
    return bool(room.floor) and room.name in {grid.named_by_looks(room, ways) for ways in (0, 3)}


def _checksum(text: Secret) -> int:
    return zlib.crc32(raw(text).encode())


def _letters(text: Secret) -> str:
    """Reading a form back may change a text's punctuation, and drop its parts in bars."""
    return "".join(filter(str.isalnum, public(raw(text))))
