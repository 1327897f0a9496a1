"""For when people are away: timers, and standing orders."""

import time
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from data.records.base import Id, Record
from data.records.characters import Character
from rules.ozr.orders import Orders

Timed: TypeAlias = Literal["call", "choice", "question", "vote", "way"]


def now() -> int:
    return int(time.time())


class Timer(Record, frozen=True, kw_only=True):
    """A deadline that has yet to pass. Its id is `id_at` the time that it next wakes.

    Neither undo nor an import can bring one back. A choice's is its player's, and the rest are
    EVERYONE's. What it waits for may have been answered meanwhile, and it then ends in silence.
    """

    kind = "timer"
    undoable = False
    exported = False
    most = None

    what: Timed
    about: Id  # a call, a question, proposals, a shared story, or a failed save or harm
    due: Annotated[int, Meta(ge=0, le=2**33)]  # in seconds since 1970
    channel: Id  # where it posts: in a thread, the thread itself
    played_in: Id  # the channel that has its campaign
    private_thread: bool = True  # if `channel` is a thread; older timers do not say
    mute: bool = False  # the bot could not post there
    blind: bool = False  # nor edit
    failures: Annotated[int, Meta(ge=0, le=9)] = 0


class StandingOrders(Record, frozen=True, kw_only=True):
    kind = "orders"
    most = None
    belongs_to = "character", Character

    character: Id
    orders: Orders = Orders()
