"""What followers cost at dawn: food and wages. Adventurers have eaten first."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.markup import bold, verdict
from cogs.core.table import Table
from cogs.ozr import followers, loot, words
from data.records.characters import Character
from data.records.things import Follower, Loot
from rules.ozr import followers as keeping
from rules.ozr import gear
from rules.text import count


def provide(table: Table, dawns: int, fed: bool) -> list[str]:
    lines = []
    for each in followers.everyone(table) if dawns else []:
        each, paid = _pay(table, each, dawns)
        notes = paid + (_feed(table, each, dawns) if each.eats and not fed else [])
        lines += [f"{bold(each.name)}: {'; '.join(notes)}"] if notes else []
    return lines


def short_of_food(table: Table, dawns: int) -> list[str]:
    """The followers whom that many dawns would leave hungry."""
    hired = followers.everyone(table)
    eaters = [each.name for each in hired if each.eats]
    return eaters[keeping.mouths_fed(dawns, *_food(hired, roster.party(table))) :] if dawns else []


def _food(hired: list[Follower], party: list[Character]) -> tuple[list[int], list[int]]:
    packs = [gear.days_of_food(keeping.pack(each.person)) for each in hired]
    return packs, [gear.days_of_food(each.adventurer) for each in party]


def _pay(table: Table, follower: Follower, dawns: int) -> tuple[Follower, list[str]]:
    if not (due := keeping.wages(follower.owed, follower.wage, dawns)):
        return follower, []
    stash, party = table.all(Loot), roster.party(table)
    paid = keeping.keep(due, [e.coins for e in stash], [e.adventurer.coins for e in party])
    for find, share in zip(stash, paid.common, strict=True):
        if share:
            loot.draw_coins(table, find, share)
    notes = [f"paid {sum(paid.common):,}c from the stash"] if any(paid.common) else []
    for who, share in zip(party, paid.party, strict=True):
        if share:
            words.update(table, who, gear.spend_coins(who.adventurer, share))
            notes.append(f"paid {share:,}c by {who.name}")
    if paid.short:
        notes.append(f"is owed {count(paid.short, 'coin')}")
    return table.put(replace(follower, owed=paid.short)), notes


def _feed(table: Table, follower: Follower, days: int) -> list[str]:
    own_first = sorted(followers.everyone(table), key=lambda each: each.id != follower.id)
    party, notes = roster.party(table), []
    eaten = keeping.keep(days, *_food(own_first, party))
    for carrier, share in zip(own_first, eaten.common, strict=True):
        if share:
            left = gear.eat(keeping.pack(carrier.person), share).items
            table.put(replace(carrier, person=replace(carrier.person, items=left)))
            whose = "their own" if carrier.id == follower.id else f"{carrier.name}'s"
            notes.append(f"eats {count(share, 'day')} of {whose} food")
    for who, share in zip(party, eaten.party, strict=True):
        if share:
            words.update(table, who, gear.eat(who.adventurer, share))
            notes.append(f"eats {count(share, 'day')} of {who.name}'s food")
    if hungry := eaten.short:
        follower = table.ledger.known(Follower, follower.id) or follower
        person, rolls = keeping.starve(table.open_dice, follower.person, hungry)
        notes.append(f"{count(hungry, 'day')} without food")
        notes += [f"{verdict(roll.success)}, {words.roll_line(roll, 'traits')}" for roll in rolls]
        notes += filter(None, [followers.become(table, follower, person)])
    return notes
