"""/session: picking up where things stood, and closing with xp and a recap."""

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.campaigns import recap, safety, secret_notes, waiting
from cogs.core import action_ids
from cogs.core.cards import Button, Card
from cogs.core.commands import command
from cogs.core.context import Context
from cogs.core.markup import bold, icon, sections, small
from cogs.lore import words
from cogs.party.commands import party_lines
from cogs.players import lore, roster
from cogs.rest_and_xp.commands import give_xp
from cogs.saves import calls
from cogs.time import clock_panel, clocks
from cogs.time.words import time_of
from data.records.base import EVERYONE, new_id
from data.records.characters import Character
from data.records.referee import Encounter, Session
from rules.language import tr, trn
from rules.ozr.growth import SESSION_XP
from rules.refusal import Refusal

_QUESTS = 5


class Sessions(GroupCog, name="session", description="Begin and end an evening of play"):
    @command("Begin a session, and recall where things stand", referee=True)
    def start(self, ctx: Context) -> Card:
        last = ctx.get(Session, 1) or Session()
        if last.open:
            raise Refusal(
                tr(
                    "Session {number} is under way; close it with \v/session end.",
                    number=last.number,
                )
            )
        ctx.put(Session(number=last.number + 1, open=True, since=new_id()))
        story = recap.in_short(ctx, last) if last.number else []
        known = lore.told_here(ctx)
        quests = lore.open_quests(known)[::-1]
        lines = sections(
            [_here_and_now(ctx)],
            [bold(tr("Last time")), *story] if story else [],
            [bold(tr("Open quests")), *map(words.line, quests[:_QUESTS])] if quests else [],
            party_lines(ctx),
            [*_unfinished(ctx), *map(small, safety.agreed(ctx))],
        )
        buttons = [_who_is_who()] * bool(known)
        buttons += [recap.button(last, tr("Last time in full"))] * bool(story)
        ctx.log(title := tr("Session {number} begins", number=last.number + 1))
        ctx.posts += [clock_panel.listing(ctx)] if clocks.every(ctx) else []
        ctx.posts += secret_notes.reminder(ctx)
        return Card(title, lines, [buttons], "story")

    @command("End the session: 1 xp each, and a recap", referee=True)
    def end(self, ctx: Context) -> Card:
        # The very first session needs no start.
        session = ctx.get(Session, 1) or Session(number=1, open=True)
        if not session.open:
            raise Refusal(
                tr(
                    "Session {number} has already ended; begin the next with \v/session start.",
                    number=session.number,
                )
            )
        ctx.put(replace(session, open=False))
        for lent in (each for each in ctx.all(Character) if each.lent_to):
            ctx.put(replace(lent, lent_to=0))
        calls.clear_finished(ctx)
        gains = give_xp(ctx, roster.all_groups(ctx), SESSION_XP) if roster.everyone(ctx) else []
        ctx.log(title := tr("Session {number} ends", number=session.number), *gains)
        story = recap.in_short(ctx, session)
        lines = sections(story or [recap.nothing()], gains, [small(_here_and_now(ctx))])
        buttons = [recap.button(session, tr("The whole story"))] * bool(story)
        buttons += [_who_is_who()] * bool(lore.told_here(ctx))
        return Card(title, lines, [buttons], "story")


def _here_and_now(ctx: Context) -> str:
    now = time_of(roster.clock(ctx).now)
    return icon("time", " · ".join(filter(None, [lore.whereabouts(ctx), now])))


def _who_is_who() -> Button:
    return Button(tr("Who is who"), action_ids.lore.to())


def _unfinished(ctx: Context) -> list[str]:
    lines = []
    if fights := len(ctx.owned(Encounter, EVERYONE)):
        lines.append(
            trn(
                "{n} encounter under way: \v/encounter show",
                "{n} encounters under way: \v/encounter show",
                fights,
            )
        )
    if owed := len(waiting.debts(ctx)):
        lines.append(
            trn(
                "{n} roll or choice open: \v/waiting", "{n} rolls or choices open: \v/waiting", owed
            )
        )
    return lines
