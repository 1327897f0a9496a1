"""/session: picking up where things stood, and closing with xp and a recap."""

from itertools import groupby

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.campaigns import safety, secret_notes, waiting
from cogs.core import places
from cogs.core.cards import Card
from cogs.core.commands import command
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.party.commands import party_lines
from cogs.players import roster
from cogs.rest_and_xp.commands import give_xp
from cogs.saves import calls
from cogs.time.words import time_of
from data.records.base import EVERYONE, new_id
from data.records.characters import Character
from data.records.referee import Encounter, Session
from data.store import journal
from rules import limits
from rules.ozr.growth import SESSION_XP
from rules.refusal import Refusal
from rules.text import count, shorten

_RECALLED = 12
_RECAPPED = 60
_NO_RECAP = "Nothing of note in this channel; \v/note adds to a recap."


class Sessions(GroupCog, name="session", description="Begin and end an evening of play"):
    @command("Begin a session, and recall where things stand", referee=True)
    def start(self, ctx: Context) -> Card:
        last = ctx.get(Session, 1) or Session()
        if last.open:
            raise Refusal(f"Session {last.number} is under way; close it with \v/session end.")
        ctx.put(Session(number=last.number + 1, open=True, since=new_id()))
        lines = [time_of(roster.clock(ctx).now), *party_lines(ctx)]
        if story := last.number and _story(ctx, last, _RECALLED):
            lines += ["", bold("Last time"), *story]
        if fights := len(ctx.owned(Encounter, EVERYONE)):
            lines.append(f"{count(fights, 'encounter')} under way: \v/encounter show")
        if owed := len(waiting.debts(ctx)):
            lines.append(f"{count(owed, 'roll or choice', 'rolls or choices')} open: \v/waiting")
        title = f"Session {last.number + 1} begins"
        ctx.log(title)
        ctx.posts += secret_notes.reminder(ctx)
        return Card(title, [*lines, *map(small, safety.agreed(ctx))])

    @command("End the session: 1 xp each, and a recap", referee=True)
    def end(self, ctx: Context) -> Card:
        # The very first session needs no start.
        session = ctx.get(Session, 1) or Session(number=1, open=True)
        if not session.open:
            raise Refusal(
                f"Session {session.number} has already ended; begin the next with \v/session start."
            )
        ctx.put(replace(session, open=False))
        for lent in (each for each in ctx.all(Character) if each.lent_to):
            ctx.put(replace(lent, lent_to=0))
        calls.clear_finished(ctx)
        gains = give_xp(ctx, roster.whole_party(ctx), SESSION_XP) if roster.party(ctx) else []
        title = f"Session {session.number} ends"
        ctx.log(title, *gains)
        story = _story(ctx, session, _RECAPPED) or [_NO_RECAP]
        return Card(
            title, [*gains, "", bold("Recap"), *story, small(time_of(roster.clock(ctx).now))]
        )


def _story(ctx: Context, session: Session, most: int) -> list[str]:
    here = places.around(ctx.caller)
    told = journal.highlights(ctx.ledger, here, since=session.since, most=most + 1)
    earlier = [small("\v/journal show has what came before.")] if len(told) > most else []
    runs = ((line, len(list(run))) for line, run in groupby(told[-most:]))
    return earlier + [
        f"• {shorten(line, limits.LINE)}" + (f", {times} times" if times > 1 else "")
        for line, times in runs
    ]
