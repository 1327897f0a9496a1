"""New names for NPCs, locations and tables, carried into all the text that names them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits
from rules.ozr import foe_names
from rules.ozr.foes_line import Band, read_bands
from rules.ozr.locations import Location, TableEntry
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.secrecy import Barred, public, raw
from rules.tables import building
from rules.tables.building import Draft
from rules.tables.table import BRACKETED
from rules.text import fold

_FOES = re.compile(r"(?i)(?<=\bfoes: ).*?(?=\b(?:loot|treasure|sign): |\n|$)")


class Renames(NamedTuple):
    """For each kind, the new names by the folded old ones."""

    npcs: Mapping[str, str]
    locations: Mapping[str, str]
    tables: Mapping[str, str]

    def in_text(self, text: Barred) -> Barred:
        """In its [[tables]]."""

        def renamed(found: re.Match[str]) -> str:
            name = self.tables.get(fold(found[1]))
            return f"[[{name}]]" if name else found[0]

        return BRACKETED.sub(renamed, raw(text)) if self.tables else text

    def in_foes(self, line: Barred) -> Barred:
        if names := sorted((band.name for band in self._bands(line)), key=len, reverse=True):
            pattern = rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, names))})(?![^\W\d])"
            line = re.sub(pattern, lambda found: self._npc(found[0]) or found[0], raw(line))
        return self.in_text(line)

    def in_entry(self, entry: Barred) -> Barred:
        """An entry may have a part for its foes, or be nothing but foes."""
        if _FOES.search(raw(entry)):
            return self.in_text(_FOES.sub(lambda foes: raw(self.in_foes(foes[0])), raw(entry)))
        only_foes = all(band.number != "1" or self._npc(band.name) for band in self._bands(entry))
        return self.in_foes(entry) if only_foes else self.in_text(entry)

    def npc(self, npc: Monster) -> Monster:
        return replace(npc, name=self.npcs.get(fold(npc.name), npc.name))

    def location(self, old: Location) -> Location:
        entries = []
        for each in old.table:
            texts = self.in_entry(each.text), self.in_text(each.sign), self.in_foes(each.foes)
            longest = max(map(len, texts))
            limits.up_to(
                longest, limits.LINE, "The limit is {limit} characters in an entry; shorten it."
            )
            entries.append(TableEntry(*texts, each.weight))
        name = self.locations.get(fold(old.name), old.name)
        rolls_on = self.tables.get(fold(old.rolls_on), old.rolls_on)
        return Location(name, tuple(entries), old.description, rolls_on)

    def table(self, draft: Draft) -> Draft:
        old = draft.table
        name = self.tables.get(fold(old.name), old.name)
        if self.npcs or self.tables.keys() & map(fold, old.nested):
            return building.rewritten(old, name, self.in_entry)
        return Draft(replace(old, name=name), {**dict.fromkeys(old.nested, name), **draft.where})

    def _npc(self, name: str) -> str:
        return next(
            filter(None, (self.npcs.get(fold(e)) for e in (name, *foe_names.possible(name)))), ""
        )

    def _bands(self, line: Barred) -> list[Band]:
        try:
            return read_bands(BRACKETED.sub("2", public(line)), self.npcs) if self.npcs else []
        except Refusal:
            return []
