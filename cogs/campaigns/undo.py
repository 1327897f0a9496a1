"""/undo: putting records back as a journal entry found them."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core import places
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Detour, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import BOT, Context, Person
from cogs.core.hooks import UNDOINGS
from cogs.core.markup import small
from data.records.base import KINDS
from data.records.characters import Character
from data.records.entry import Entry, RecordChange
from data.store import journal
from rules import limits
from rules.language import later, tr
from rules.refusal import Refusal
from rules.text import shorten

_LOOKED_BACK = 20  # entries searched for the last change before some rolls
_REOPENED = 3  # cards at most
_GIST = 150  # characters


class Undo(Cog):
    @command("Take back your last change; again to go further back")
    def undo(
        self,
        ctx: Context,
        player: Annotated[Person | None, Option("For referees: whose last change or roll")] = None,
        deadline: Annotated[bool, Option("For referees: what I did at the last deadline")] = False,
    ) -> Card:
        if deadline:
            ctx.require_referee()
            if player:
                raise Refusal(
                    tr("“player” and “deadline” cannot go together; give only one of them.")
                )
            if not (entries := journal.undoable(ctx.ledger, BOT, 1)):
                raise Refusal(tr("I have done nothing at a deadline that \v/undo can take back."))
            return take_back(ctx, entries[0].id)
        author = player or ctx.person
        if author.id != ctx.user:
            ctx.require_referee()
        entries = journal.undoable(ctx.ledger, author.id, _LOOKED_BACK)
        if not entries and player and not ctx.player(player.id):
            raise Refusal(
                tr("{name} has not played here; name a player, not a character.", name=player.name)
            )
        if not entries:
            nothing = (
                later(
                    "{name} has nothing left for \v/undo, which reaches back {limit} steps; "
                    "name a “player” to undo theirs."
                )
                if ctx.referee
                else later(
                    "{name} has nothing left for \v/undo, which reaches back {limit} steps; "
                    "see \v/journal show."
                )
            )
            raise Refusal(tr(nothing, name=author.name, limit=limits.UNDO))
        if entries[0].kind == "roll" and not ctx.referee:
            sentence = tr(
                "Your last action was a roll, which only a referee can take back; ask a referee."
            )
            raise Detour(sentence, *_change_behind(ctx, entries))
        return take_back(ctx, entries[0].id)


@action("undo")
def take_back(ctx: Context, id: int) -> Card:
    entry = journal.entry(ctx.ledger, id)
    if not entry or not entry.undoable:
        raise gone()
    kinds = {kind for change in entry.changes if not (kind := KINDS[change.kind]).communal}
    shared = any(kind.secret or kind.shared_owner() is not None for kind in kinds)
    if (
        entry.author != ctx.user
        or entry.kind == "roll"
        or shared
        or (entry.secret and entry.changes)
    ):
        ctx.require_referee()
    for change in entry.changes:
        if not ctx.ledger.stands(change):
            raise _overtaken(ctx, change)
    pairs = ctx.ledger.take_back(entry.changes)
    hooks = [UNDOINGS.get(KINDS[change.kind]) for change in entry.changes]
    shown = [
        each for hook, pair in zip(hooks, pairs, strict=True) if hook and (each := hook(ctx, *pair))
    ]
    here = entry.place in places.around(ctx.caller)
    if here:  # otherwise /waiting leads to what is open again
        ctx.posts += [each.reopened for each in shown if each.reopened][:_REOPENED]
    lines = [each.line for each in shown if each.line]
    files = [each.file for each in shown if each.file]
    journal.mark_undone(ctx.ledger, entry)
    hidden = entry.private or not entry.text
    # The entry itself stays in the journal, struck out, so this one need not repeat it.
    ctx.log("" if hidden else tr("{name} takes something back", name=ctx.caller.name), kind="final")
    if entry.kind == "roll":
        lines.append(small(tr("The dice stay in the journal.")))
    if entry.secret and not entry.text and ctx.referee:
        secret = shorten(entry.secret.partition("\n")[0], _GIST)
        return referee_card(tr("Taken back: {entry}", entry=secret), lines, fresh=True, files=files)
    anothers = entry.private and entry.author != ctx.user
    title = (
        tr("Taken back: a private roll")
        if anothers
        else tr("Taken back: {entry}", entry=_gist(entry, _GIST))
    )
    return Card(title, lines, private=hidden or not here, fresh=True, files=files)


def _change_behind(ctx: Context, entries: list[Entry]) -> list[Button]:
    """A button for the latest change, unless one stray tap on it would cost a sheet."""
    change = next((each for each in entries if each.kind == "change"), None)
    if not change or _makes_a_name(ctx, change):
        return []
    return [Button(tr("Undo: {entry}", entry=_gist(change, 30)), take_back.to(change.id))]


def _overtaken(ctx: Context, change: RecordChange) -> Refusal:
    record = ctx.get(KINDS[change.kind], change.id)

    player = ctx.name_of(record.owner) if record and record.owner > 0 else ""
    how = (
        f"\v/undo player:{player}"
        if player and ctx.referee
        else tr("\v/journal show tells whose it is")
    )
    latest = journal.undoable(ctx.ledger, BOT, 1) if ctx.referee else []
    for newer in (each for entry in latest for each in entry.changes):
        if (newer.kind, newer.id) == (change.kind, change.id) and ctx.ledger.stands(newer):
            how = "\v/undo deadline:true"
    name = next(iter(record.names()), "") if record else ""
    if isinstance(record, Character):
        changed = later(
            "{name}'s sheet has changed again since; undo the later change first ({how})."
        )
    elif name:
        changed = later("{name} has changed again since; undo the later change first ({how}).")
    else:
        changed = later("That has changed again since; undo the later change first ({how}).")
    return Refusal(tr(changed, name=name, how=how))


def _makes_a_name(ctx: Context, entry: Entry) -> bool:
    made = (ctx.get(KINDS[each.kind], each.id) for each in entry.changes if not each.before)
    return any(record and record.names() for record in made)


def _gist(entry: Entry, width: int) -> str:
    return shorten((entry.text or tr("the last step")).partition("\n")[0], width)
