"""The kinds of record. Importing this package registers them all in `base.KINDS`."""

from data.records import (
    away,
    campaign,
    characters,
    dungeons,
    former_names,
    gamebook,
    referee,
    rolls,
    solo,
    tables,
    things,
    voices,
)

__all__ = [
    "away",
    "campaign",
    "characters",
    "dungeons",
    "former_names",
    "gamebook",
    "referee",
    "rolls",
    "solo",
    "tables",
    "things",
    "voices",
]
