"""The kinds of record. Importing this package registers them all in `base.KINDS`."""

from data.records import campaign, characters, gamebook, referee, tables, things

__all__ = ["campaign", "characters", "gamebook", "referee", "tables", "things"]
