"""When a timer is due: a reminder half-way, and at the deadline a move for those who are away."""

from functools import partial
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from cogs.campaigns import catching_up, notifying, undo, waiting
from cogs.core import deadlines, speech
from cogs.core.cards import Button, Card
from cogs.core.context import BOT, Caller, Context
from cogs.core.deadlines import Pending
from cogs.core.dispatcher import Dispatcher
from cogs.core.markup import bold, moment, small
from cogs.core.outcome import Outcome, Post
from cogs.players import roster
from data.records import away
from data.records.away import Timer
from data.records.base import id_at, new_id
from data.records.campaign import Campaign
from data.store import timers
from data.store.ledger import Ledger, Place
from data.store.timers import Due
from rules.language import Language, spoken, tr

_TRIES = 3
_AGAIN_AFTER = 60  # seconds
_TOLD = 30  # lines of the journal on one card
_WITH_OWN_CARD = "question", "vote", "way"
_NOTHING = Card("", private=True)


class Fired(NamedTuple):
    caller: Caller
    outcome: Outcome
    language: Language  # the campaign's

    @property
    def posts(self) -> list[Post]:
        """With no interaction, there is nobody to show a private card to."""
        cards = [self.outcome.reply, *self.outcome.posts]
        public = [each for each in cards if isinstance(each, Post) and not each.card.private]
        return [] if self.caller.lacks else public


async def fire(path: Dispatcher, due: Due, *, shut_out: bool = False) -> Fired | None:
    """The commit that acts on a timer also deletes it, so no crash or other process repeats it.

    One that fails is tried again later. If that cannot be stored, the store's refusal is raised.
    """
    timer = due.timer
    caller = Caller(
        Place(due.home, timer.played_in, BOT),
        "Rushlight",
        new_id(),
        timer.channel,
        manager=True,
        lacks=tr("I cannot post there.") if timer.mute or shut_out else "",
        blind=timer.blind or shut_out,
        private_thread=timer.private_thread,
    )
    language = spoken()

    def wake(ctx: Context) -> Card:
        nonlocal language
        card, language = _wake(due, ctx), spoken()
        return card

    if outcome := await path.unasked(caller, wake):
        return Fired(caller, outcome, language)
    await path.store.write(caller.place, partial(_put_off, due))
    return None


def _enter(ledger: Ledger, id: int) -> bool:
    """Turn to a timer's campaign, which its channel may have left. Returns whether it exists."""
    found = next((each for each in ledger.campaigns() if each.id == id), None)
    ledger.campaign = found or replace(Campaign.first(), id=id)
    return found is not None


def _put_off(due: Due, ledger: Ledger) -> None:
    _enter(ledger, due.campaign)
    for timer in timers.beside(ledger, due.timer):
        ledger.delete(timer)
        if (failures := timer.failures + 1) < _TRIES:
            ledger.add(replace(timer, id=id_at(away.now() + _AGAIN_AFTER), failures=failures))


def _wake(due: Due, ctx: Context) -> Card:
    played_here = ctx.campaign.id == due.campaign
    exists = _enter(ctx.ledger, due.campaign)
    speech.follow_the_campaign(ctx)
    woken, now = timers.beside(ctx.ledger, due.timer), away.now()
    ctx.delete(*woken)
    reminded, players, left = [], [], []
    for timer in sorted(woken, key=lambda each: each.due) if exists else ():
        if not (pending := deadlines.pending(ctx, timer)):
            continue
        if timer.due > now:
            ctx.add(replace(timer, id=id_at(timer.due)))
            reminded.append((timer, pending))
        else:
            players += [] if timer.what in _WITH_OWN_CARD else pending.players
            left += pending.settle()
    # What was just settled needs no reminder.
    reminded = [pair for pair in reminded if not players or deadlines.pending(ctx, pair[0])]
    cards = [_notice(ctx, players, left)] if players else []
    cards += [_reminder(ctx, reminded)] if reminded else []
    ctx.log()
    ctx.notes.unrecorded = not ctx.notes.text
    ctx.posts = [*cards, *ctx.posts] if played_here else []
    return _NOTHING


def _notice(ctx: Context, players: list[int], left: list[str]) -> Card:
    told = [bold(tr("I answered for you:")), *ctx.notes.text] if ctx.notes.text else []
    if len(told) > _TOLD:
        told[_TOLD:] = [small(tr("\v/journal show has the rest."))]
    buttons = [Button(tr("Catch up"), catching_up.show.to())]
    if left:
        buttons.insert(0, waiting.answer_mine())
    if ctx.ledger.undoable_changes():
        ctx.notes.entry = new_id()
        ctx.notes.kind = "roll"
        buttons.append(Button(tr("Undo (referee)"), undo.take_back.to(ctx.notes.entry)))
    if ctx.notes.text:
        ctx.notes.text[0] = tr("Time is up. {text}", text=ctx.notes.text[0])
    lines = [roster.mentions(ctx, *players), *told, *dict.fromkeys(left)]
    lines.append(small(tr("\v/character orders says what I choose for you.")))
    return Card(tr("Time is up"), lines, [buttons], pings=players)


def _reminder(ctx: Context, reminded: list[tuple[Timer, Pending]]) -> Card:
    players = [player for _, pending in reminded for player in pending.players]
    lines = [roster.mentions(ctx, *players)] if players else []
    soonest: dict[str, int] = {}
    for timer, pending in reminded:
        soonest.setdefault(pending.line, timer.due)
    for due, together in groupby(soonest, soonest.__getitem__):
        lines += [*together, tr("Due {moment}", moment=moment(due))]
    buttons = [waiting.answer_mine(), Button(tr("Catch up"), catching_up.show.to())]
    if wakes := ctx.campaign.rules.notify and bool(players):
        players = notifying.willing(ctx, players)
        buttons.append(notifying.button(quiet=True))
    return Card(
        tr("Still waiting"), lines, [buttons], "wary", pings=players, wakes=wakes and bool(players)
    )
