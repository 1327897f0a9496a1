"""Resting, and the party's camp with its one check."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action
from cogs.core.cards import Button, Card, referee_card
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import followers, sheet, words
from cogs.ozr.harm import lapse_offers
from cogs.referee.time import checks, reminders, upkeep
from cogs.referee.time.words import time_of
from data.records.base import EVERYONE
from data.records.characters import Character
from data.records.referee import Encounter, Pause
from rules.ozr import clock as time
from rules.ozr import fatigue, rest
from rules.ozr.rest import Camp, Length
from rules.refusal import Refusal


def rest_one(
    table: Table, who: Character, length: Length, care: bool
) -> tuple[Character, list[str]]:
    rested = rest.rest(who.adventurer, length, care, table.campaign.rules)
    lapse_offers(table, who)
    who, lines = words.update(table, fatigue.rested(who, roster.clock(table).now), rested)
    if rest.recoveries(rested):
        lines.append("A crossed-out trait comes back")
    return who, lines or [f"Luck stays {rested.luck} (full)"]


def rest_party(table: Table, length: Length, care: bool, safe: bool) -> Card:
    roster.whole_party(table)
    clock = roster.clock(table)
    if clock.broken_rest:  # it has had its check
        return _sleep(table, Camp(clock.broken_rest.since, length, care), safe)
    since = clock.paused_rest.camp.since if clock.paused_rest else clock.now
    if (camp := Camp(since, length, care)).until <= clock.now:
        camp = Camp(clock.now, length, care)
    if safe or not clock.now < camp.small_hours <= reminders.stop(table, camp.until):
        return _sleep(table, camp, safe)
    check = time.check(table.dice, camp.small_hours)
    card = _wake(table, camp) if check.omen == "encounter" else _sleep(table, camp, safe)
    table.posts.append(checks.record(table, [check]))
    if check.omen == "encounter":
        table.posts.append(question(camp))
    return card


@action(checks.make_camp, referee=True)
def _make_camp(table: Table, now: int) -> Card:
    upkeep.require_time(table, now)
    if pause := roster.clock(table).paused_rest:
        return rest_party(table, pause.camp.length, pause.camp.care, pause.safe)
    return rest_party(table, "night", care=True, safe=False)


def rest_on(now: int) -> Card:
    lines = ["A reminder stopped the clock. The party has the good of its rest once that ends."]
    buttons = [Button("Rest on", checks.make_camp.to(now), "main")]
    return referee_card("The rest is not over", lines, [buttons])


def fights(table: Table) -> list[Encounter]:
    """Encounters with a foe still standing, this channel's first."""
    encounters = table.owned(Encounter, EVERYONE)
    raging = (each for each in encounters if any(foe.fate == "standing" for foe in each.foes))
    return sorted(raging, key=lambda each: each.channel != table.caller.channel)


def question(camp: Camp) -> Card:
    buttons = [
        Button("The rest counts", decide.to(camp.since, True), "main"),
        Button("The night is lost", decide.to(camp.since, False), "danger"),
    ]
    lines = ["Play the encounter, and then say. A lost night gives no luck, and leaves them tired."]
    return referee_card("Does the rest count?", lines, [buttons], tone="wary")


@action("rest-counts", referee=True)
def decide(table: Table, since: int, counts: bool) -> Card:
    camp = roster.clock(table).broken_rest
    if not camp or camp.since != since:
        raise Refusal("That night is over; see \v/time show.")
    card = _sleep(table, camp, safe=False) if counts else _lie_awake(table, camp)
    table.posts.insert(0, card)
    return Card("The rest counts" if counts else "The night is lost", private=True)


def _sleep(table: Table, camp: Camp, safe: bool) -> Card:
    if (stop := reminders.stop(table, camp.until)) < camp.until:
        return _pause(table, Pause(camp, stop, safe))
    lines = []
    for each in roster.whole_party(table):
        if each.adventurer.harms:
            notes = ["has harm to settle first (\v/waiting), and can then \v/rest"]
        else:
            camper = replace(each, party_rest_until=camp.until)
            _, notes = rest_one(table, camper, camp.length, camp.care)
        lines.append(f"{bold(each.name)}: {', '.join(notes)}")
    lines += followers.rest_a_week(table) if camp.length == "week" and camp.care else []
    news, called = upkeep.advance(table, camp.until, sleeping=True, fed=safe)
    title = f"The party rests for a {camp.length}"
    table.log(title, *lines, *news, recap=True)
    table.posts += called
    if called and camp.length == "week":
        news.append(small("If someone feeds them, \v/undo and add safe:true."))
    if fights(table):
        news.append(small("An encounter is still under way; \v/encounter end closes it."))
    if any("recovery" in sheet.due(each.adventurer) for each in roster.party(table)):
        table.posts.append(sheet.party_choices(table))
    return Card(title, [*lines, *news, small(time_of(camp.until))])


def _pause(table: Table, pause: Pause) -> Card:
    woken = pause.at < pause.camp.morning
    news, called = upkeep.advance(table, pause.at, sleeping=True, fed=pause.safe, woken=woken)
    table.put(replace(roster.clock(table), pause=pause))
    title = f"The party rests until {time_of(pause.at)}"
    table.log(title, *news)
    table.posts += [*called, rest_on(pause.at)]
    return Card(title, news)


def _wake(table: Table, camp: Camp) -> Card:
    news, called = upkeep.advance(table, camp.small_hours, sleeping=True, woken=True)
    table.put(replace(roster.clock(table), camp=camp))
    title = "The party's rest is disturbed"
    table.log(title, *news, recap=True)
    table.posts += called
    lines = ["The referee says what comes, and afterwards whether the rest counts."]
    return Card(title, [*lines, *news, small(time_of(camp.small_hours))], tone="wary")


def _lie_awake(table: Table, camp: Camp) -> Card:
    news, called = upkeep.advance(table, camp.morning)
    title = "The party gets no rest that night"
    table.log(title, *news, recap=True)
    table.posts += called
    return Card(title, [*news, small(time_of(camp.morning))])
