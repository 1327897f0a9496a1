"""The earlier name of `data.store.time_sharing`, until its last user has moved."""

from data.store.time_sharing import give_way

__all__ = ["give_way"]
