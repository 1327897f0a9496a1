"""Hirelings and mules: their card, their saves and their packs. The whole party runs them."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated, TypeAlias

from msgspec.structs import replace

from cogs import actors, roster
from cogs.core.actions import action, declare, key
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.commands import Option
from cogs.core.markup import bold, small, verdict
from cogs.core.table import Table
from cogs.ozr import loot, words
from data.records.base import EVERYONE, new_id
from data.records.characters import Character
from data.records.things import Follower
from rules.ozr import followers, gear, harm, monsters
from rules.ozr.adventurer import Adventurer, HarmKind, Item, crossed_out
from rules.ozr.loot_line import Haul
from rules.ozr.monsters import Foe
from rules.refusal import Refusal
from rules.text import count, fold, matches

_STALE = small("That had changed meanwhile, so nothing was done.")


@declare("follower-traits")
def use_prepared_traits(table: Table, id: int) -> None: ...


def everyone(table: Table) -> list[Follower]:
    return table.owned(Follower, EVERYONE)


def names(table: Table) -> list[str]:
    return [each.name for each in everyone(table)]


Anyone: TypeAlias = Annotated[
    str,
    Option(
        "Another character than your active one, or a follower",
        lambda table: [*actors.character_names(table), *names(table)],
    ),
]


def named(table: Table, typed: str) -> Follower | None:
    """If a character's name starts the same way, only the follower's whole name finds them."""
    found = matches(typed, everyone(table), lambda each: each.name) if typed else []
    if len(found) != 1:
        return None
    rivals = matches(typed, table.all(Character), lambda each: each.name)
    namesake = any(fold(each.name) == fold(typed) and roster.in_play(each) for each in rivals)
    return found[0] if not rivals or (fold(found[0].name) == fold(typed) and not namesake) else None


def require_say(table: Table) -> None:
    if not table.referee and not any(actors.plays(table, each) for each in roster.party(table)):
        raise Refusal("Only the party or a referee leads its followers; join with \v/party join.")


def rested_at(table: Table) -> dict[int, int]:
    """When each last rested, by id. They rest when the whole party does, and are hired fresh."""
    camped = min((each.rested_at for each in roster.party(table)), default=roster.clock(table).now)
    return {each.id: max(each.hired_at, camped) for each in everyone(table)}


def lines(table: Table) -> list[str]:
    return [f"{bold(each.name)} (follower): {_traits(each.person)}" for each in everyone(table)]


def menu(table: Table) -> list[Row]:
    choices = [Choice(each.name, str(each.id)) for each in everyone(table)]
    return [Menu("A follower: roll, harm or unpack", pick.to(), choices)] if choices else []


def load(table: Table, giver: Character, stack: Item, quantity: int, taker: Follower) -> Card:
    sheet, item = gear.drop(giver.adventurer, stack, quantity), gear.part_of(stack, quantity)
    table.put(replace(taker, person=followers.carrying(taker.person, (*taker.person.items, item))))
    return words.change_card(table, giver, sheet, f"gives {taker.name} {words.stack_name(item)}")


def answer_call(table: Table, called: Sequence[Follower], stakes: str, harmful: bool) -> Card:
    """They have no luck to spend, so there is nothing to wait for."""
    told = []
    for each in called:
        roll = monsters.foe_saves(table.open_dice, each.person)
        told.append(
            f"{bold(each.name)}: {verdict(roll.success)}, {words.roll_line(roll, 'traits')}"
        )
        if harmful and not roll.success:
            told.append(f"↳ {become(table, each, followers.hurt(each.person))}")
    table.log(*told)
    return Card("Followers' saves", [*filter(None, [stakes]), *told], menu(table))


def roll_save(table: Table, follower: Follower, advantage: bool, reason: str = "") -> Card:
    require_say(table)
    roll = monsters.foe_saves(table.open_dice, follower.person, advantage)
    result = f"{verdict(roll.success)}, {words.roll_line(roll, 'traits')}"
    table.log(f"{follower.name} saves{reason and f' ({reason})'}: {result}")
    told = [*filter(None, [reason]), bold(verdict(roll.success)), *words.roll_lines(roll, "traits")]
    return draw(follower, *told)


def inflict(table: Table, follower: Follower, kind: HarmKind) -> Card:
    """As after a failed call, it costs the first thing that they can lose."""
    require_say(table)
    title = f"{follower.name} suffers {kind}"
    table.log(title)
    table.log(news := become(table, follower, followers.hurt(follower.person)))
    return Card(title, [news], menu(table), "bad")


def become(table: Table, follower: Follower, person: Foe) -> str:
    """Store a follower after harm or healing, and say what changed. The dead leave loot."""
    if person.fate == "standing":
        table.put(replace(follower, person=person))
        before, after = (_as_sheet(each) for each in (follower.person, person))
        return ", ".join(words.changes(before, after))
    table.delete(follower)
    table.log(news := f"{follower.name} dies", recap=True)
    if person.items:
        haul = Haul(0, person.items)
        table.posts.append(
            loot.spoils(table, lambda: haul, person.items, f"{follower.name}'s pack")
        )
    return news


def rest_a_week(table: Table) -> list[str]:
    hurt = (each for each in everyone(table) if crossed_out(each.person.traits))
    return [f"{bold(e.name)}: {become(table, e, followers.mended(e.person))}" for e in hurt]


@action("follower-pick")
def pick(table: Table) -> Card:
    id = next((each.id for each in everyone(table) if str(each.id) in table.picked), 0)
    return dataclasses.replace(show(table, id), fresh=True)


@action("follower")
def show(table: Table, id: int) -> Card:
    return draw(by_id(table, id))


@action("follower-save")
def save(table: Table, id: int, nonce: int, advantage: bool) -> Card:
    table.once(nonce)
    return roll_save(table, by_id(table, id), advantage)


@action("follower-harm")
def hurt(table: Table, id: int, state: str) -> Card:
    require_say(table)
    follower = by_id(table, id)
    loss = words.picked_thing(table, harm.can_lose(follower.person))
    if state != key(follower.person) or not loss:
        return draw(follower, _STALE)
    news = become(table, follower, followers.hurt(follower.person, loss))
    table.log(f"{follower.name} is hurt", news)
    return draw(by_id(table, id), news)


@action("follower-die")
def die(table: Table, id: int) -> Card:
    require_say(table)
    if not harm.can_die((follower := by_id(table, id)).person):
        return draw(follower, _STALE)
    return Card(become(table, follower, replace(follower.person, fate="defeated")), tone="bad")


@action("follower-take")
def take(table: Table, id: int) -> Card:
    follower, taker = by_id(table, id), actors.acting(table, "", Adventurer)
    require_say(table)
    offers = loot.offers(follower.person.items)
    if not (item := next((offers[each] for each in table.picked if each in offers), None)):
        return draw(follower, _STALE)
    held = follower.person.items
    stack = next(each for each in held if (each.name, each.broken) == (item.name, item.broken))
    person = replace(follower.person, items=gear.without(held, stack, item.quantity))
    _, changes = words.update(table, taker, gear.gain(taker.adventurer, item))
    table.log(news := f"{taker.name} takes {words.stack_name(item)} from {follower.name}", *changes)
    return draw(table.put(replace(follower, person=person)), news)


def draw(follower: Follower, *news: str) -> Card:
    id, person = follower.id, follower.person
    keep = [f"{count(follower.wage, 'coin')} a day" if follower.wage else "No wage"]
    keep += ["eats a day's food at dawn"] if follower.eats else []
    keep += [f"is owed {count(follower.owed, 'coin')}"] if follower.owed else []
    told = [
        f"{bold('Traits')} {_traits(person)}",
        *(line for item in person.items for line in words.item_lines(item)),
        small(" · ".join(keep)),
        *(["", *news] if news else []),
    ]
    nonce = new_id()
    buttons = [
        Button("Roll a save", save.to(id, nonce, False), "main"),
        Button("With advantage", save.to(id, nonce, True)),
    ]
    if harm.can_die(person):
        buttons.append(Button("Harm kills them", die.to(id), "danger"))
    if person.traits == followers.UNTOLD:  # offered whether or not an NPC has the name
        buttons.append(Button("Use the NPC's traits (referee)", use_prepared_traits.to(id)))
    losses = [words.option_for(each, "cross out", "break") for each in harm.can_lose(person)]
    rows: list[Row] = [
        buttons,
        Menu("Harm: what takes it?", hurt.to(id, key(person)), losses),
        Menu("Take from their pack", take.to(id), loot.choices(person.items)),
    ]
    return Card(follower.name, told, rows, view=show.to(id))


def by_id(table: Table, id: int) -> Follower:
    if not (follower := table.ledger.known(Follower, id)):
        raise Refusal("They are no longer with the party; \v/party show lists who is.")
    return follower


def _as_sheet(person: Foe) -> Adventurer:
    return replace(followers.pack(person), traits=person.traits)


def _traits(person: Foe) -> str:
    return ", ".join(map(words.trait_text, person.traits)) or "no traits"
