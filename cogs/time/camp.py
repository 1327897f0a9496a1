"""Resting, and the party's camp with its one check."""

from msgspec.structs import replace

from cogs.adventurers import sheet
from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.items import followers
from cogs.players import roster, words
from cogs.saves.harm import lapse_offers
from cogs.time import checks, reminders, upkeep
from cogs.time.words import time_of
from data.records.base import EVERYONE
from data.records.characters import Character
from data.records.referee import Encounter, Pause
from rules.language import tr
from rules.ozr import clock as time
from rules.ozr import fatigue, rest
from rules.ozr.rest import Camp, Length
from rules.refusal import Refusal
from rules.text import labelled


def rest_one(
    ctx: Context, who: Character, length: Length, care: bool
) -> tuple[Character, list[str]]:
    rested = rest.rest(who.adventurer, length, care, ctx.campaign.rules)
    lapse_offers(ctx, who)
    who, lines = words.update(ctx, fatigue.rested(who, roster.clock(ctx).now), rested)
    if rest.recoveries(rested):
        lines.append(tr("A crossed-out trait comes back"))
    return who, lines or [tr("Luck stays {luck} (full)", luck=rested.luck)]


def rest_party(ctx: Context, length: Length, care: bool, safe: bool) -> Card:
    roster.whole_party(ctx)
    clock = roster.clock(ctx)
    if clock.broken_rest:  # it has had its check
        return _sleep(ctx, Camp(clock.broken_rest.since, length, care), safe)
    # A group's rest began when it last acted, so two groups can sleep through the same night.
    since = clock.paused_rest.camp.since if clock.paused_rest else clock.own_time
    if (camp := Camp(since, length, care)).until <= clock.own_time:
        camp = Camp(clock.now, length, care)
    if safe or not clock.now < camp.small_hours <= reminders.stop(ctx, camp.until):
        return _sleep(ctx, camp, safe)
    check = time.check(ctx.dice, camp.small_hours)
    card = _wake(ctx, camp) if check.omen == "encounter" else _sleep(ctx, camp, safe)
    ctx.posts.append(checks.record(ctx, [check]))
    if check.omen == "encounter":
        ctx.posts.append(question(camp))
    return card


@action(action_ids.camp, referee=True)
def _make_camp(ctx: Context, now: int) -> Card:
    upkeep.require_time(ctx, now)
    if pause := roster.clock(ctx).paused_rest:
        return rest_party(ctx, pause.camp.length, pause.camp.care, pause.safe)
    return rest_party(ctx, "night", care=True, safe=False)


def rest_on(now: int) -> Card:
    lines = [tr("A reminder stopped the clock. The party has the good of its rest once that ends.")]
    buttons = [Button(tr("Rest on"), action_ids.camp.to(now), "main")]
    return referee_card(tr("The rest is not over"), lines, [buttons])


def fights(ctx: Context) -> list[Encounter]:
    """Encounters with a foe still standing, this channel's first."""
    encounters = ctx.owned(Encounter, EVERYONE)
    raging = (each for each in encounters if any(foe.fate == "standing" for foe in each.foes))
    return sorted(raging, key=lambda each: each.channel != ctx.caller.channel)


def question(camp: Camp) -> Card:
    buttons = [
        Button(tr("The rest counts"), decide.to(camp.since, True), "main"),
        Button(tr("The night is lost"), decide.to(camp.since, False), "danger"),
    ]
    lines = [
        tr("Play the encounter, and then say. A lost night gives no luck, and leaves them tired.")
    ]
    return referee_card(tr("Does the rest count?"), lines, [buttons])


@action("rest-counts", referee=True)
def decide(ctx: Context, since: int, counts: bool) -> Card:
    camp = roster.clock(ctx).broken_rest
    if not camp or camp.since != since:
        raise Refusal(tr("That night is over; see \v/time show."))
    card = _sleep(ctx, camp, safe=False) if counts else _lie_awake(ctx, camp)
    ctx.posts.insert(0, card)
    return Card(tr("The rest counts") if counts else tr("The night is lost"), private=True)


def _sleep(ctx: Context, camp: Camp, safe: bool) -> Card:
    until = max(camp.until, roster.clock(ctx).now)
    if (stop := reminders.stop(ctx, until)) < until:
        return _pause(ctx, Pause(camp, stop, safe))
    lines = []
    for each in roster.whole_party(ctx):
        if each.adventurer.harms:
            notes = [tr("has harm to settle first (\v/waiting), and can then \v/rest")]
        else:
            camper = replace(each, party_rest_until=until)
            _, notes = rest_one(ctx, camper, camp.length, camp.care)
        lines.append(labelled(bold(each.name), ", ".join(notes)))
    lines += followers.rest_a_week(ctx) if camp.length == "week" and camp.care else []
    news, called = upkeep.advance(ctx, until, sleeping=True, fed=safe)
    title = (
        tr("The party rests for a week")
        if camp.length == "week"
        else tr("The party rests for a night")
    )
    ctx.log(title, *lines, *news, recap=True)
    ctx.posts += called
    if called and camp.length == "week":
        news.append(small(tr("If someone feeds them, \v/undo and add safe:true.")))
    if fights(ctx):
        news.append(small(tr("An encounter is still under way; \v/encounter end closes it.")))
    if any("recovery" in sheet.due(each.adventurer) for each in roster.party(ctx)):
        ctx.posts.append(sheet.party_choices(ctx))
    return Card(title, [*lines, *news, small(time_of(until))])


def _pause(ctx: Context, pause: Pause) -> Card:
    woken = pause.at < pause.camp.morning
    news, called = upkeep.advance(ctx, pause.at, sleeping=True, fed=pause.safe, woken=woken)
    ctx.put(replace(roster.clock(ctx), pause=pause))
    title = tr("The party rests until {time}", time=time_of(pause.at))
    ctx.log(title, *news)
    ctx.posts += [*called, rest_on(pause.at)]
    return Card(title, news)


def _wake(ctx: Context, camp: Camp) -> Card:
    news, called = upkeep.advance(ctx, camp.small_hours, sleeping=True, woken=True)
    ctx.put(replace(roster.clock(ctx), camp=camp))
    title = tr("The party's rest is disturbed")
    ctx.log(title, *news, recap=True)
    ctx.posts += called
    lines = [tr("The referee says what comes, and afterwards whether the rest counts.")]
    return Card(title, [*lines, *news, small(time_of(camp.small_hours))], tone="wary")


def _lie_awake(ctx: Context, camp: Camp) -> Card:
    news, called = upkeep.advance(ctx, camp.morning)
    title = tr("The party gets no rest that night")
    ctx.log(title, *news, recap=True)
    ctx.posts += called
    return Card(title, [*news, small(time_of(camp.morning))])
