"""The kinds of record. Importing this package registers them all in `base.KINDS`."""

from data.records import (
    away,
    blobs,
    campaign,
    characters,
    documents,
    dungeons,
    former_names,
    gamebook,
    lore,
    pictures,
    referee,
    rolls,
    solo,
    tables,
    things,
    voices,
)

__all__ = [
    "away",
    "blobs",
    "campaign",
    "characters",
    "documents",
    "dungeons",
    "former_names",
    "gamebook",
    "lore",
    "pictures",
    "referee",
    "rolls",
    "solo",
    "tables",
    "things",
    "voices",
]
