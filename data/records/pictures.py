"""Portraits, handouts, rooms' illustrations and a module's own maps."""

from data.records.base import NOBODY, Blob, Id, Record
from data.records.characters import Character
from data.records.lore import Heard
from data.records.referee import Npc
from rules import limits
from rules.language import later
from rules.values import Line


class Portrait(Record, frozen=True, kw_only=True):
    """It shares its character's id."""

    kind = "portrait"
    most = limits.CHARACTERS
    belongs_to = "character", Character

    character: Id
    picture: Blob

    def blobs(self) -> tuple[Blob, ...]:
        return (self.picture,)


class NpcPortrait(Record, frozen=True, kw_only=True):
    """It shares its NPC's id."""

    kind = "npc-portrait"
    secret = True
    most = limits.NPCS
    too_many = later("The limit is {limit} portraits of NPCs; delete one first.")
    belongs_to = "npc", Npc

    owner: Id = NOBODY
    npc: Id
    picture: Blob

    def blobs(self) -> tuple[Blob, ...]:
        return (self.picture,)


class Handout(Record, frozen=True, kw_only=True):
    kind = "handout"
    most = limits.HANDOUTS
    too_many = later("The limit is {limit} handouts; delete one first.")
    user_fields = ("to",)

    owner: Id = NOBODY
    picture: Blob
    caption: Line = ""
    place: Id = 0  # where it was shown, as for a journal entry
    sealed: bool = False  # for one player. It stays so if they erase their data
    to: Id = 0
    heard: Heard | None = None  # when and where in the game, for the lore

    def blobs(self) -> tuple[Blob, ...]:
        return (self.picture,)
