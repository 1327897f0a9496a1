"""The journal entry that each command leaves."""

from msgspec.structs import replace

from cogs.core.cards import Card
from cogs.core.context import BOT, Context
from cogs.core.first_referee import name_if_first
from cogs.core.places import place_of
from data.records.base import new_id
from data.records.campaign import Campaign
from data.records.entry import EVERYWHERE, Entry
from rules.dice_counts import with_throws


def word_entry(ctx: Context, reply: Card) -> bool:
    """Whether the command needs an entry. One that its handler has not worded repeats the reply."""
    notes, ledger = ctx.notes, ctx.ledger
    if notes.unrecorded or not (notes.written or notes.rolled or ledger.changed):
        return False
    if not notes.written and (reply.secret or ledger.changes_a_secret()):
        ctx.log_secret(reply.heading, *reply.lines)
    elif not notes.written:
        ctx.log(reply.heading, *reply.lines, private=reply.private)
    return True


def write_entry(ctx: Context, reply: Card) -> bool:
    """Write the command's entry, if it needs one. Returns whether live cards may be stale."""
    notes, ledger = ctx.notes, ctx.ledger
    if not word_entry(ctx, reply):
        return False
    changes = ledger.undoable_changes()
    kind = notes.kind or ("roll" if notes.rolled else "change" if changes else "final")
    told = "\n".join([*notes.text, *notes.secret])
    for person in ctx.named:
        if person.name in told and not notes.anonymous:
            ctx.remember(person)  # or erasing their data would leave their name here
    # All must learn of a new referee or rule, and a private thread would tell who was anonymous.
    for_all = notes.anonymous or any(each.kind == Campaign.kind for each in changes)
    entry = Entry(
        notes.entry or new_id(),
        None if notes.anonymous else ctx.user,
        kind,
        text="\n".join(notes.text),
        secret="\n".join(notes.secret),
        highlight="\n".join(notes.highlight),
        private=notes.private,
        undoable=kind != "final",
        place=EVERYWHERE if for_all else place_of(ctx.caller),
        about=ledger.concerned(told),
        changes=changes if kind != "final" else ledger.retiring_changes(),
    )
    ledger.enter(entry, notes.once or ctx.caller.interaction)
    name_if_first(ctx, changes)  # after the entry, so that /undo does not take the naming back
    if not notes.anonymous and ctx.user != BOT:
        _update_player(ctx)
    return bool(changes)


def _update_player(ctx: Context) -> None:
    notes, caller = ctx.notes, ctx.caller
    player = before = ctx.remember(ctx.person)
    if notes.shown and not notes.private:
        player = replace(player, thrown=with_throws(player.thrown, notes.shown))
    if ctx.user not in ctx.campaign.referees:  # who read everything, but only while they are
        player = player.acting_in([place_of(caller), caller.place.channel])
    if player != before:
        ctx.put(player)
