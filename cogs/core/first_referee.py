"""The first manager who prepares something secret becomes the campaign's named referee."""

from collections.abc import Sequence

from cogs.core.cards import Card
from cogs.core.referees import on_a_server
from cogs.core.table import BOT, Table
from data.records.base import KINDS
from data.records.characters import Character
from data.records.entry import RecordChange
from data.records.tables import Deck, TableRoll

_NOTICE = Card(
    "You are now this campaign's referee",
    ["Other server managers cannot see your secrets. \v/campaign referee adds another referee."],
    private=True,
)


def name_if_first(table: Table, changes: Sequence[RecordChange]) -> None:
    if table.campaign.referees or table.user == BOT or not on_a_server(table.caller.place):
        return
    if table.referee and _prepares_a_secret(table, changes):
        table.ledger.campaign = table.put(table.campaign.with_referees([table.user]))
        table.posts.append(_NOTICE)


def _prepares_a_secret(table: Table, changes: Sequence[RecordChange]) -> bool:
    """What any player may do does not count: a blind roll, a roll on a table, a night's rest."""
    kinds = {KINDS[each.kind] for each in changes} - {Deck, TableRoll}
    shared = [kind for kind in kinds if kind.shared_owner() is not None]
    if any(kind.secret for kind in shared):
        return True
    if not table.notes.secret:
        return False
    return not table.notes.rolled or bool(shared and not table.owned(Character, table.user))
