"""What is said in one place stays there.

A place is a channel with its public threads, or a private thread. Discord does not tell us who can
see one, but whoever acts in it can.
"""

from cogs.core.table import Caller, Table
from data.records.entry import EVERYWHERE


def place_of(caller: Caller) -> int:
    return caller.channel if caller.private_thread else caller.place.channel


def around(caller: Caller) -> set[int]:
    """The places that are open to everyone who can see the reply."""
    return {EVERYWHERE, caller.place.channel, caller.channel}


def known(table: Table) -> set[int]:
    """Those, and the places where the caller has acted."""
    player = table.player(table.user)
    return around(table.caller).union(player.places if player else ())


def may_read(table: Table, place: int) -> bool:
    return table.referee or place in known(table)
