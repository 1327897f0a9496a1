"""What the screen says: the place, the time, the party and what is owed."""

from functools import partial

from cogs.campaigns import waiting
from cogs.core import places
from cogs.core.context import Context
from cogs.core.markup import bold, icon, sections, small
from cogs.encounters import fight
from cogs.items import followers
from cogs.players import lore, words
from cogs.screen.moment import Moment
from cogs.time import clocks, light, reminders
from cogs.time.words import time_of, to_go
from data.records.places import Reached
from rules import limits
from rules.language import tr, trn
from rules.secrecy import Secret
from rules.text import labelled, listed, shorten

_MEMBERS = 8
_DEBTS = 3
_CLOCKS = 3
_QUESTS = 2


def when(now: Moment) -> str:
    time = icon("time", time_of(now.clock.now))
    if not now.session.open:
        return time
    return tr("{time} · Session {number}", time=time, number=now.session.number)


def where(ctx: Context, now: Moment) -> Secret:
    if inside := now.inside:
        return next(e.title for e in inside.plan.rooms if e.number == inside.progress.here)
    place = ctx.get(Reached, at) if (at := now.clock.position.at) else None
    return place.name if place else now.clock.location or tr("Your screen")


def lines(ctx: Context, now: Moment) -> list[Secret]:
    return sections(_party(ctx, now), _pending(ctx, now))


def _party(ctx: Context, now: Moment) -> list[Secret]:
    if not now.party:
        return [tr("Nobody has an adventurer yet.")]
    shown: list[Secret] = [
        f"{bold(each.name)} {words.brief(each.adventurer)}" for each in now.party[:_MEMBERS]
    ]
    if others := len(now.party[_MEMBERS:]):
        shown.append(small(trn("And {n} other", "And {n} others", others)))
    if hired := [each.name for each in followers.everyone(ctx)]:
        shown.append(small(tr("Followers: {names}", names=shorten(listed(hired), limits.NAME))))
    if now.apart:
        shown.append(small(tr("The party is split. These are the ones who play in this channel.")))
    return [*shown, *light.warning(ctx)]


def _pending(ctx: Context, now: Moment) -> list[Secret]:
    shown: list[Secret] = [*to_go(ctx, now.clock.route)]
    if now.fight:
        foes = fight.names([each for each in now.fight.foes if each.fighting])
        shown.append(icon("fight", shorten(foes, limits.NAME) or tr("No foe is left standing.")))
    owed = waiting.debt_lines(now.owed, partial(places.may_read, ctx))
    shown += [icon("waiting", each) for each in owed[:_DEBTS]]
    if more := len(owed[_DEBTS:]):
        shown.append(small(trn("{n} more is owed.", "{n} more are owed.", more)))
    for quest in lore.open_quests(lore.readable(ctx))[-_QUESTS:]:
        shown.append(tr("Quest: {name}", name=quest.name))
    shown.append(lore.full(ctx))
    shown += map(clocks.line, clocks.every(ctx)[:_CLOCKS])
    for each in reminders.pending(ctx)[:1]:
        at = icon("time", time_of(each.at))
        shown.append(small(labelled(at, shorten(each.text, limits.NAME))))
    return shown
