"""What followers cost at dawn: food and wages. Adventurers have eaten first."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.markup import bold, verdict
from cogs.core.table import Table
from cogs.ozr import followers, loot, words
from data.records.things import Follower
from rules import limits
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
    food = sum(gear.days_of_food(keeping.pack(each.person)) for each in hired)
    food += sum(max(gear.days_of_food(e.adventurer) - dawns, 0) for e in roster.party(table))
    eaters = [each.name for each in hired if each.eats]
    return eaters[food // dawns :] if dawns else []


def _pay(table: Table, follower: Follower, dawns: int) -> tuple[Follower, list[str]]:
    """From the stash, and then from the fullest purses."""
    if not (due := min(follower.owed + follower.wage * dawns, limits.NUMBER)):
        return follower, []
    common, party = loot.draw_coins(table, due), roster.party(table)
    notes = [f"paid {common:,}c from the stash"] if common else []
    shares = keeping.levy(due - common, [each.adventurer.coins for each in party])
    for who, share in zip(party, shares, strict=True):
        if share:
            words.update(table, who, gear.spend_coins(who.adventurer, share))
            notes.append(f"paid {share:,}c by {who.name}")
    if owed := due - common - sum(shares):
        notes.append(f"is owed {count(owed, 'coin')}")
    return table.put(replace(follower, owed=owed)), notes


def _feed(table: Table, follower: Follower, days: int) -> list[str]:
    """From their own pack, then from another follower's, and then from the fullest packs."""
    notes = []
    for carrier in sorted(followers.everyone(table), key=lambda each: each.id != follower.id):
        pack = keeping.pack(carrier.person)
        if eaten := min(days, gear.days_of_food(pack)):
            person = replace(carrier.person, items=gear.eat(pack, eaten).items)
            table.put(replace(carrier, person=person))
            whose = "their own" if carrier.id == follower.id else f"{carrier.name}'s"
            notes.append(f"eats {count(eaten, 'day')} of {whose} food")
            days -= eaten
    party = roster.party(table)
    shares = keeping.levy(days, [gear.days_of_food(each.adventurer) for each in party])
    for who, share in zip(party, shares, strict=True):
        if share:
            words.update(table, who, gear.eat(who.adventurer, share))
            notes.append(f"eats {count(share, 'day')} of {who.name}'s food")
    if hungry := days - sum(shares):
        follower = table.ledger.known(Follower, follower.id) or follower
        person, rolls = keeping.starve(table.open_dice, follower.person, hungry)
        notes.append(f"{count(hungry, 'day')} without food")
        notes += [f"{verdict(roll.success)}, {words.roll_line(roll, 'traits')}" for roll in rolls]
        notes += filter(None, [followers.become(table, follower, person)])
    return notes
