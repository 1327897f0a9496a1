"""The earlier name of `data.store.long_changes`, until its last users have moved."""

from data.store.long_changes import IMPORT_HOURS, catch_up, erase, note, wipe

__all__ = ["IMPORT_HOURS", "catch_up", "erase", "note", "wipe"]
