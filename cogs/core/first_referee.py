"""The first manager who prepares something secret becomes the campaign's named referee."""

from collections.abc import Sequence

from cogs.core.cards import Card
from cogs.core.context import BOT, Context
from cogs.core.referees import on_a_server
from data.records.base import KINDS
from data.records.characters import Character
from data.records.entry import RecordChange
from data.records.tables import Deck, TableRoll
from rules.language import tr


def name_if_first(ctx: Context, changes: Sequence[RecordChange]) -> None:
    if ctx.campaign.referees or ctx.user == BOT or not on_a_server(ctx.caller.place):
        return
    if ctx.referee and _prepares_a_secret(ctx, changes):
        ctx.ledger.campaign = ctx.put(ctx.campaign.with_referees([ctx.user]))
        title = tr("You are now this campaign's referee")
        line = tr(
            "Other server managers cannot see your secrets. \v/campaign referee adds another "
            "referee."
        )
        ctx.posts.append(Card(title, [line], private=True))


def _prepares_a_secret(ctx: Context, changes: Sequence[RecordChange]) -> bool:
    """What any player may do does not count: a blind roll, a roll on a table, a night's rest."""
    kinds = {KINDS[each.kind] for each in changes} - {Deck, TableRoll}
    shared = [kind for kind in kinds if kind.shared_owner() is not None]
    if any(kind.secret for kind in shared):
        return True
    if not ctx.notes.secret:
        return False
    return not ctx.notes.rolled or bool(shared and not ctx.owned(Character, ctx.user))
