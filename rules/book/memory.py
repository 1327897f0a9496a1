"""What a book remembers of a hero beyond the sheet, and the gates that ask about either."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.book.book import Effect, Gate, Key, key_of
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero, has_item, has_tag
from rules.text import fold
from rules.values import Blank, Stat


class Count(Struct, frozen=True):
    key: Key
    name: Blank  # blank if it is hidden
    value: Stat


class Memory(Struct, frozen=True, omit_defaults=True):
    """What is hidden is kept by key and not by name, so that an export does not spell it out."""

    # Hidden tags, and each [Once] that is spent. The latest is last.
    keys: Annotated[tuple[Key, ...], Meta(max_length=limits.REMEMBERED)] = ()
    counts: Annotated[tuple[Count, ...], Meta(max_length=limits.COUNTERS)] = ()
    returning: bool = False  # the reader has had an earlier hero in this book


NOTHING = Memory()


def holds_for(gate: Gate, hero: Hero, memory: Memory = NOTHING, rolled: int = 0) -> bool:
    """Whether a gate is open. The caller judges [Else], [Dying] and the rounds of a fight."""
    kind = gate.kind
    if kind == "Tag":  # looked for in both places, as a new edition may hide or reveal it
        met = key_of(gate.name) in memory.keys or has_tag(hero, gate.name)
    elif kind == "Item":
        met = has_item(hero, gate.name)
    elif kind == "Once":
        met = gate.key not in memory.keys
    elif kind == "Counter":
        met = _value(memory, key_of(gate.name)) >= gate.least
    elif kind == "Roll":
        met = gate.least <= rolled <= gate.most
    elif kind == "Class":
        met = fold(hero.hero_class) in classes_named(gate.name)
    elif kind == "Returning":
        met = memory.returning
    elif kind in ("Else", "Dying", "Round won", "Round lost"):
        met = True
    else:
        met = getattr(hero, kind.lower()) >= gate.least
    return met != gate.absent


def all_hold(gates: tuple[Gate, ...], hero: Hero, memory: Memory, rolled: int) -> bool:
    if len(gates) == 1:  # the usual case, and the checker's time goes here
        return holds_for(gates[0], hero, memory, rolled)
    return not gates or all(holds_for(gate, hero, memory, rolled) for gate in gates)


@lru_cache(maxsize=256)
def classes_named(names: str) -> frozenset[str]:
    """The folded names in a list such as "Druid, Monk or Wizard"."""
    return frozenset(map(fold, re.split(r"(?i),? or |,", names)))


def remember(memory: Memory, key: int) -> Memory:
    if key in memory.keys:
        return memory
    return replace(memory, keys=(*memory.keys, key)[-limits.REMEMBERED :])


def forget(memory: Memory, key: int) -> Memory:
    if key not in memory.keys:
        return memory
    return replace(memory, keys=tuple(each for each in memory.keys if each != key))


def counted(memory: Memory, effect: Effect) -> tuple[Memory, tuple[Change, ...]]:
    """Move one of the book's own counters."""
    key = key_of(effect.name)
    before = _value(memory, key)
    moved = before + (effect.amount if effect.verb == "Gain" else -effect.amount)
    count = Count(key, "" if effect.hidden else effect.name, max(0, min(moved, limits.STAT)))
    if count.value == before:
        return memory, ()
    counts = {each.key: each for each in (*memory.counts, count)}
    memory = replace(memory, counts=tuple(counts.values())[-limits.COUNTERS :])
    return memory, () if effect.hidden else (Change(effect.name, before, count.value, "own"),)


def _value(memory: Memory, key: int) -> int:
    for count in memory.counts:
        if count.key == key:
            return count.value
    return 0
