"""A hungry day's save, which a friend's food or some other item may still spare."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone, key
from cogs.core.cards import Card, Choice, Menu
from cogs.core.context import Context
from cogs.players import actors, roster, words
from cogs.saves import calls, hunger
from data.records.characters import Character
from data.records.referee import Call
from rules.ozr import fatigue, gear
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import count, listed, shorten

_OFFERED = 100


def call_for(ctx: Context, upkeep: list[tuple[Character, fatigue.Upkeep]]) -> list[Card]:
    """The call for the saves that some dawns bring, if any."""
    if not (owing := {who.id: days.saves for who, days in upkeep if days.saves}):
        return []
    lacks = ["food"] if any(days.hungry for _, days in upkeep) else []
    lacks += ["rest"] if any(days.sleepless for _, days in upkeep) else []
    unfed = {who.id: days.for_food_alone for who, days in upkeep if days.for_food_alone}
    stakes = f"A full day without {listed(lacks, 'or')}."
    return [calls.make(ctx, owing, stakes, "exhaustion", unfed)]


@action(action_ids.call_feed)
def share(ctx: Context, id: int, step: str) -> Card:
    """Only its own player, or a referee, gives an adventurer's food away."""
    call, hungry = _open(ctx, id, step)
    larders = [(each, gear.days_of_food(each.adventurer)) for each in _controlled(ctx)]
    meals = {
        key(giver.id, eater.id, days): (giver, eater, days)
        for giver, food in larders
        for eater, wanted in hungry
        for days in sorted({1, min(wanted, food)})
        if food
    }
    if not meals:
        raise Refusal("You have no food to share; ask a friend who has some to press it.")
    picked = [meal for value, meal in meals.items() if value in ctx.picked]
    only = next(iter(meals.values()))
    if picked or (len(meals) == 1 and actors.plays(ctx, only[0])):
        giver, eater, days = picked[0] if picked else only
        did = f"gives {eater.name} {count(days, 'day')} of food" if giver != eater else "eats"
        return _serve(ctx, call, giver, gear.eat(giver.adventurer, days), did, eater, days)
    options = [
        Choice(
            f"{shorten(giver.name, 30)} feeds {shorten(eater.name, 30)} for {count(days, 'day')}",
            value,
        )
        for value, (giver, eater, days) in meals.items()
    ]
    menu = Menu("Pick one", share.to(id, step), options[:_OFFERED])
    return Card("Who is fed?", [], [menu], private=True)


@action(action_ids.call_eat)
def eat_other(ctx: Context, id: int, step: str) -> Card:
    call, hungry = _open(ctx, id, step)
    held = {
        key(eater.id, item.name): (eater, item)
        for eater, _ in hungry
        if ctx.referee or actors.plays(ctx, eater)
        for item in gear.expendables(eater.adventurer)
    }
    if not held:
        raise Refusal("That is for a hungry adventurer with something to eat; try Share food.")
    for eater, item in (held[value] for value in ctx.picked if value in held):
        sheet = gear.use_up(eater.adventurer, item)
        return _serve(ctx, call, eater, sheet, f"makes a meal of {item.name}", eater, 1)
    options = [Choice(item.name, value, eater.name) for value, (eater, item) in held.items()]
    menu = Menu("Pick one", eat_other.to(id, step), options[:_OFFERED])
    lines = ["If the group agrees, one of it is a day's food."]
    return Card("What is eaten?", lines, [menu], private=True)


def _open(ctx: Context, id: int, step: str) -> tuple[Call, list[tuple[Character, int]]]:
    if not (call := ctx.ledger.known(Call, id)):
        raise gone()
    hungry = calls.roll_of(ctx, call).hungry(call)
    if not hungry or step != hunger.step(call):
        raise Refusal("Someone has eaten or rolled since; see the call's card for who is hungry.")
    return call, hungry


def _controlled(ctx: Context) -> list[Character]:
    """One's own first."""
    party = sorted(roster.shown_party(ctx), key=lambda each: not actors.plays(ctx, each))
    return [each for each in party if ctx.referee or actors.plays(ctx, each)]


def _serve(
    ctx: Context,
    call: Call,
    giver: Character,
    left: Adventurer,
    did: str,
    eater: Character,
    days: int,
) -> Card:
    card = words.change_card(ctx, giver, left, did)
    ctx.put(fatigue.ate(ctx.get(Character, eater.id) or eater))
    called = call.called | {eater.id: call.called[eater.id] - days}
    unfed = call.unfed | {eater.id: call.unfed[eater.id] - days}
    ctx.put(replace(call, called=called, unfed=unfed))
    ctx.log(card.title, *card.lines)
    ctx.posts.append(card)
    return Card(f"{eater.name} has eaten", private=True) if ctx.picked else calls.show(ctx, call.id)
