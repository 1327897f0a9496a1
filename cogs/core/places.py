"""What is said in one place stays there.

A place is a channel with its public threads, or a private thread. Discord does not tell us who can
see one, but whoever acts in it can.
"""

from cogs.core.context import Caller, Context
from data.records.entry import EVERYWHERE


def place_of(caller: Caller) -> int:
    return caller.channel if caller.private_thread else caller.place.channel


def around(caller: Caller) -> set[int]:
    """The places that are open to everyone who can see the reply."""
    return {EVERYWHERE, caller.place.channel, caller.channel}


def known(ctx: Context) -> set[int]:
    """Those, and the places where the caller has acted."""
    player = ctx.player(ctx.user)
    return around(ctx.caller).union(player.places if player else ())


def may_read(ctx: Context, place: int) -> bool:
    return ctx.referee or place in known(ctx)
