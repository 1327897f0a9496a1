"""Hirelings and mules: their card, their saves and their packs. The whole party runs them."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated, TypeAlias

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, key
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.commands import Option
from cogs.core.context import Context
from cogs.core.markup import bold, icon, quote, sections, small, verdict
from cogs.items import loot
from cogs.players import actors, roster, words
from data.records.base import EVERYONE, new_id
from data.records.characters import Character
from data.records.things import Follower
from data.repositories import groups
from rules.language import tr, trn
from rules.ozr import followers, gear, harm, monsters
from rules.ozr.adventurer import Adventurer, HarmKind, Item, crossed_out
from rules.ozr.loot_line import Haul
from rules.ozr.monsters import Foe
from rules.refusal import Refusal
from rules.text import fold, labelled, matches


def everyone(ctx: Context) -> list[Follower]:
    """While the party is split, those who are with this channel's group."""
    return groups.held_here(ctx.ledger, ctx.owned(Follower, EVERYONE))


def names(ctx: Context) -> list[str]:
    return [each.name for each in everyone(ctx)]


Anyone: TypeAlias = Annotated[
    str,
    Option(
        "Another character than your active one, or a follower",
        lambda ctx: [*actors.character_names(ctx), *names(ctx)],
    ),
]


def named(ctx: Context, typed: str) -> Follower | None:
    """If a character's name starts the same way, only the follower's whole name finds them."""
    found = matches(typed, everyone(ctx), lambda each: each.name) if typed else []
    if len(found) != 1:
        return None
    rivals = matches(typed, ctx.all(Character), lambda each: each.name)
    namesake = any(fold(each.name) == fold(typed) and roster.in_play(each) for each in rivals)
    return found[0] if not rivals or (fold(found[0].name) == fold(typed) and not namesake) else None


def require_say(ctx: Context) -> None:
    roster.require_in_this_group(ctx)
    if not ctx.referee and not any(actors.plays(ctx, each) for each in roster.party(ctx)):
        raise Refusal(
            tr("Only the party or a referee leads its followers; join with \v/party join.")
        )


def rested_at(ctx: Context) -> dict[int, int]:
    """When each last rested, by id. They rest when the whole party does, and are hired fresh."""
    camped = min((each.rested_at for each in roster.party(ctx)), default=roster.clock(ctx).now)
    return {each.id: max(each.hired_at, camped) for each in everyone(ctx)}


def lines(ctx: Context) -> list[str]:
    return [
        tr("{name} (follower): {traits}", name=bold(each.name), traits=_traits(each.person))
        for each in everyone(ctx)
    ]


def menu(ctx: Context) -> list[Row]:
    choices = [Choice(each.name, str(each.id)) for each in everyone(ctx)]
    return [Menu(tr("A follower: roll, harm or unpack"), pick.to(), choices)] if choices else []


def load(ctx: Context, giver: Character, stack: Item, quantity: int, taker: Follower) -> Card:
    sheet, item = gear.drop(giver.adventurer, stack, quantity), gear.part_of(stack, quantity)
    ctx.put(replace(taker, person=followers.carrying(taker.person, (*taker.person.items, item))))
    title = tr(
        "{giver} gives {taker} {item}",
        giver=giver.name,
        taker=taker.name,
        item=words.stack_name(item),
    )
    return words.changed(ctx, giver, sheet, icon("gear", title))


def answer_call(ctx: Context, called: Sequence[Follower], stakes: str, harmful: bool) -> Card:
    """They have no luck to spend, so there is nothing to wait for."""
    told = []
    for each in called:
        roll = monsters.foe_saves(ctx.open_dice, each.person)
        said = labelled(
            bold(each.name), f"{verdict(roll.success)}, {words.roll_line(roll, 'traits')}"
        )
        told.append(words.result(roll.success, said))
        if harmful and not roll.success:
            told.append(f"↳ {become(ctx, each, followers.hurt(each.person), stakes)}")
    ctx.log(*told)
    return Card(
        icon("roll", tr("Followers' saves")), sections([quote(stakes)], told), menu(ctx), "call"
    )


def roll_save(ctx: Context, follower: Follower, advantage: bool, reason: str = "") -> Card:
    require_say(ctx)
    roll = monsters.foe_saves(ctx.open_dice, follower.person, advantage)
    ctx.log(words.save_entry(follower.name, reason, roll, "traits"))
    rolled, card = words.roll_lines(roll, "traits"), draw(follower)
    told = words.result_card(
        follower.name, reason, roll.success, rolled, [*card.lines], [*card.rows]
    )
    return dataclasses.replace(told, view=card.view)


def inflict(ctx: Context, follower: Follower, kind: HarmKind) -> Card:
    """As after a failed call, it costs the first thing that they can lose."""
    require_say(ctx)
    title = words.harm_icon(kind, words.suffers(follower.name, kind))
    ctx.log(title)
    ctx.log(news := become(ctx, follower, followers.hurt(follower.person), words.harm_name(kind)))
    return Card(title, [news], menu(ctx), "bad")


def become(ctx: Context, follower: Follower, person: Foe, cause: str = "") -> str:
    """Store a follower after harm or healing, and say what changed. The dead leave loot."""
    if person.fate == "standing":
        ctx.put(replace(follower, person=person))
        before, after = (_as_sheet(each) for each in (follower.person, person))
        return ", ".join(words.changes(before, after))
    ctx.delete(follower)
    news = tr("{name} dies", name=follower.name)
    ctx.log(news + words.cause_of_death(ctx, cause), recap="died")
    if person.items:
        haul = Haul(0, person.items)
        ctx.posts.append(
            loot.spoils(ctx, lambda: haul, person.items, tr("{name}'s pack", name=follower.name))
        )
    return news


def rest_a_week(ctx: Context) -> list[str]:
    hurt = (each for each in everyone(ctx) if crossed_out(each.person.traits))
    return [labelled(bold(e.name), become(ctx, e, followers.mended(e.person))) for e in hurt]


@action("follower-pick")
def pick(ctx: Context) -> Card:
    id = next((each.id for each in everyone(ctx) if str(each.id) in ctx.picked), 0)
    return dataclasses.replace(show(ctx, id), fresh=True)


@action("follower")
def show(ctx: Context, id: int) -> Card:
    return draw(by_id(ctx, id))


@action("follower-save")
def save(ctx: Context, id: int, nonce: int, advantage: bool) -> Card:
    ctx.once(nonce)
    return roll_save(ctx, by_id(ctx, id), advantage)


@action("follower-harm")
def hurt(ctx: Context, id: int, state: str) -> Card:
    require_say(ctx)
    follower = by_id(ctx, id)
    loss = words.picked_thing(ctx, harm.can_lose(follower.person))
    if state != key(follower.person) or not loss:
        return draw(follower, words.stale())
    news = become(ctx, follower, followers.hurt(follower.person, loss))
    ctx.log(tr("{name} is hurt", name=follower.name), news)
    return draw(by_id(ctx, id), news)


@action("follower-die")
def die(ctx: Context, id: int) -> Card:
    require_say(ctx)
    if not harm.can_die((follower := by_id(ctx, id)).person):
        return draw(follower, words.stale())
    return Card(become(ctx, follower, replace(follower.person, fate="defeated")), tone="bad")


@action("follower-take")
def take(ctx: Context, id: int) -> Card:
    follower, taker = by_id(ctx, id), actors.acting(ctx, "", Adventurer)
    require_say(ctx)
    offers = loot.offers(follower.person.items)
    if not (item := next((offers[each] for each in ctx.picked if each in offers), None)):
        return draw(follower, words.stale())
    held = follower.person.items
    stack = next(each for each in held if (each.name, each.broken) == (item.name, item.broken))
    person = replace(follower.person, items=gear.without(held, stack, item.quantity))
    _, changes = words.update(ctx, taker, gear.gain(taker.adventurer, item))
    what = words.stack_name(item)
    news = tr("{taker} takes {item} from {giver}", taker=taker.name, item=what, giver=follower.name)
    ctx.log(news, *changes)
    return draw(ctx.put(replace(follower, person=person)), news)


def draw(follower: Follower, *news: str) -> Card:
    id, person = follower.id, follower.person
    keep = [
        trn("{n} coin a day", "{n} coins a day", follower.wage) if follower.wage else tr("No wage")
    ]
    keep += [tr("eats a day's food at dawn")] if follower.eats else []
    keep += [trn("is owed {n} coin", "is owed {n} coins", follower.owed)] if follower.owed else []
    state = [words.traits_line(person.traits), *words.kit_lines(person.items)]
    told = sections(news, [*state, small(words.dotted(*keep))])
    nonce = new_id()
    buttons = [
        Button(tr("Roll a save"), save.to(id, nonce, False), "main"),
        Button(tr("With advantage"), save.to(id, nonce, True)),
    ]
    if harm.can_die(person):
        buttons.append(Button(tr("Harm kills them"), die.to(id), "danger"))
    if person.traits == followers.UNTOLD:  # offered whether or not an NPC has the name
        buttons.append(
            Button(tr("Use the NPC's traits (referee)"), action_ids.follower_traits.to(id))
        )
    losses = [
        words.option_for(each, tr("cross out"), tr("break")) for each in harm.can_lose(person)
    ]
    rows: list[Row] = [
        buttons,
        Menu(tr("Harm: what takes it?"), hurt.to(id, key(person)), losses),
        Menu(tr("Take from their pack"), take.to(id), loot.choices(person.items)),
    ]
    return Card(follower.name, told, rows, "sheet", view=show.to(id))


def by_id(ctx: Context, id: int) -> Follower:
    if not (follower := ctx.ledger.known(Follower, id)):
        raise Refusal(tr("They are no longer with the party; \v/party show lists who is."))
    return follower


def _as_sheet(person: Foe) -> Adventurer:
    return replace(followers.pack(person), traits=person.traits)


def _traits(person: Foe) -> str:
    return ", ".join(map(words.trait_text, person.traits)) or tr("no traits")
