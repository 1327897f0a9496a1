"""Dungeons from before words were cleared for players: their records' `cleared` is None.

Nothing says where one came from, so only the words that we ship count as cleared.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from msgspec.structs import replace

from data import content
from data.formats.dungeon_key import reading
from data.formats.dungeon_key.exits import REF
from data.formats.encoding import decode
from data.records.dungeons import KeptDungeon, KeptKey, KeptPlan
from data.repositories import stocking
from rules.book.emphasis import unmarked
from rules.dungeon import clearance
from rules.dungeon.key import Dungeon, paragraphs
from rules.dungeon.plan import INFERRED, OUTSIDE, Exit
from rules.secrecy import BARS, Secret, raw

_LEADS = re.compile(
    rf"(?i)(?:(?:\b(?:to|into|onto) |→ ?|-> ?)|(?:\b(?:room|area) #?|#))({REF})"
    r"|\bto the surface\b|\bleads? outside\b"
)


def cover(kept: KeptDungeon) -> KeptDungeon:
    texts = clearance.in_cover(kept.name, kept.aloud, kept.story)
    ours = [kept.name, *filter(_is_shipped, texts)] if _has_our_story(kept) else []
    return replace(kept, cleared=clearance.of(ours))


def key(kept: KeptKey) -> KeptKey:
    return replace(kept, cleared=clearance.of(filter(_is_shipped, clearance.in_key(kept.key))))


def plan(kept: KeptPlan, dungeon: KeptDungeon, keys: Mapping[int, KeptKey]) -> KeptPlan:
    """An exit that a sentence in the notes gives may have been read from it, so it is marked."""
    rooms, ours = kept.plan.rooms, _has_our_story(dungeon)
    named = (e for e in rooms if clearance.named_by_looks(e) or (ours and _is_shipped(e.name)))
    numbers = {room.ref.casefold(): room.number for room in rooms} | {"": OUTSIDE}
    in_sentences = {
        frozenset((room, numbers.get(re.sub(r"^0+(?=\d)", "", ref.casefold()))))
        for room, keyed in keys.items()
        if not _is_shipped(keyed.key.notes)
        for ref in _LEADS.findall(raw(keyed.key.notes).replace(BARS, ""))
    }

    def marked(way: Exit) -> Exit:
        if way.note:
            return replace(way, obvious=ours and _is_shipped(way.note))
        inferred = frozenset((way.start, way.end)) in in_sentences and not way.doorways
        return replace(way, note=INFERRED) if inferred else way

    exits = tuple(map(marked, kept.plan.exits))
    cleared = clearance.of(room.as_keyed for room in named)
    return replace(kept, plan=replace(kept.plan, exits=exits), cleared=cleared)


def _has_our_story(kept: KeptDungeon) -> bool:
    """By its first paragraph or its opening, as we may have reworded one of them since."""
    return any(text and _is_shipped(text) for text in (*paragraphs(kept.story)[:1], kept.aloud))


def _is_shipped(text: Secret) -> bool:
    return _shipped().issuperset(paragraphs(unmarked(raw(text))))


@cache
def _shipped() -> frozenset[Secret]:
    """Every paragraph that the starter adventure or a generated dungeon can hold."""
    stores = stocking.stores()
    texts = [
        *_texts(reading.read(decode(content.starter())).dungeon),
        *stores.dressing,
        *stores.hints,
    ]
    texts += [text for trap in stores.traps for text in (trap.stakes, trap.sign)]
    for theme in content.dungeons().themes:
        chambers = theme.entrance, theme.lair, *theme.chambers
        texts += [theme.story, theme.aloud, *(t for e in chambers for t in (e.name, e.aloud))]
        texts += [band.sign for band in (*theme.near, *theme.far, theme.master)]
    return frozenset(each for text in texts for each in paragraphs(unmarked(raw(text))))


def _texts(dungeon: Dungeon) -> Iterable[Secret]:
    yield from (dungeon.story, *clearance.in_cover(dungeon.name, dungeon.aloud, dungeon.story))
    yield from (room.name for room in dungeon.plan.rooms)
    yield from (way.note for way in dungeon.plan.exits)
    yield from (text for e in dungeon.keys.values() for text in (e.notes, *clearance.in_key(e)))
