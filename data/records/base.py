"""What all stored records share.

A record is stored as its JSON. A field that is added later needs a default, and then no migration.
"""

import secrets
import time
from datetime import UTC, datetime
from typing import Annotated, ClassVar, TypeAlias

import msgspec
from msgspec.structs import fields

Id: TypeAlias = Annotated[int, msgspec.Meta(ge=-1, le=2**63 - 1)]

EVERYONE = 0
"""The owner of a campaign's few small records that are read along with every command."""
NOBODY = -1
"""The owner of shared records that are read only when asked for."""

KINDS: dict[str, type["Record"]] = {}

_EPOCH = 1_735_689_600  # the start of 2025
_RANDOM_BITS = 20
_last_id = 0


class Record(msgspec.Struct, frozen=True, kw_only=True):
    kind: ClassVar[str]
    undoable: ClassVar[bool] = True
    """Whether /undo restores it. Live cards follow only such records."""
    server_wide: ClassVar[bool] = False
    """Whether all of a server's campaigns share it."""

    id: Id
    owner: Id
    """A user, EVERYONE or NOBODY. A user's own text lives in records that they own."""

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    @classmethod
    def shared_owner(cls) -> int | None:
        """EVERYONE or NOBODY, if this kind belongs to the campaign and never to a player."""
        default = next(each.default for each in fields(cls) if each.name == "owner")
        return default if isinstance(default, int) else None


def new_id() -> int:
    """An id that sorts by time. Its random part keeps processes apart."""
    global _last_id
    now = int((time.time() - _EPOCH) * 1000)
    _last_id = max(_last_id + 1, now << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS))
    return _last_id


def made_at(id: int) -> datetime:
    return datetime.fromtimestamp((id >> _RANDOM_BITS) / 1000 + _EPOCH, UTC)
