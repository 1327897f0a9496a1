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
from rules.language import tr, trn
from rules.ozr import fatigue, gear
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import shorten

_OFFERED = 100


def call_for(ctx: Context, upkeep: list[tuple[Character, fatigue.Upkeep]]) -> list[Card]:
    """The call for the saves that some dawns bring, if any."""
    if not (owing := {who.id: days.saves for who, days in upkeep if days.saves}):
        return []
    hungry = any(days.hungry for _, days in upkeep)
    if hungry and any(days.sleepless for _, days in upkeep):
        stakes = tr("A full day without food or rest.")
    else:
        stakes = tr("A full day without food.") if hungry else tr("A full day without rest.")
    unfed = {who.id: days.for_food_alone for who, days in upkeep if days.for_food_alone}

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
        raise Refusal(tr("You have no food to share; ask a friend who has some to press it."))
    picked = [meal for value, meal in meals.items() if value in ctx.picked]
    only = next(iter(meals.values()))
    if picked or (len(meals) == 1 and actors.plays(ctx, only[0])):
        giver, eater, days = picked[0] if picked else only
        title = (
            trn(
                "{giver} gives {name} {n} day of food",
                "{giver} gives {name} {n} days of food",
                days,
                giver=giver.name,
                name=eater.name,
            )
            if giver != eater
            else tr("{name} eats", name=giver.name)
        )
        return _serve(ctx, call, giver, gear.eat(giver.adventurer, days), title, eater, days)
    options = [
        Choice(
            trn(
                "{giver} feeds {name} for {n} day",
                "{giver} feeds {name} for {n} days",
                days,
                giver=shorten(giver.name, 30),
                name=shorten(eater.name, 30),
            ),
            value,
        )
        for value, (giver, eater, days) in meals.items()
    ]
    menu = Menu(tr("Pick one"), share.to(id, step), options[:_OFFERED])
    return Card(tr("Who is fed?"), [], [menu], private=True)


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
        raise Refusal(tr("That is for a hungry adventurer with something to eat; try Share food."))
    for eater, item in (held[value] for value in ctx.picked if value in held):
        sheet = gear.use_up(eater.adventurer, item)
        title = tr("{name} makes a meal of {item}", name=eater.name, item=item.name)
        return _serve(ctx, call, eater, sheet, title, eater, 1)
    options = [Choice(item.name, value, eater.name) for value, (eater, item) in held.items()]
    menu = Menu(tr("Pick one"), eat_other.to(id, step), options[:_OFFERED])
    lines = [tr("If the group agrees, one of it is a day's food.")]
    return Card(tr("What is eaten?"), lines, [menu], private=True)


def _open(ctx: Context, id: int, step: str) -> tuple[Call, list[tuple[Character, int]]]:
    if not (call := ctx.ledger.known(Call, id)):
        raise gone()
    hungry = calls.roll_of(ctx, call).hungry(call)
    if not hungry or step != hunger.step(call):
        raise Refusal(
            tr("Someone has eaten or rolled since; see the call's card for who is hungry.")
        )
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
    title: str,
    eater: Character,
    days: int,
) -> Card:
    card = words.changed(ctx, giver, left, title)
    ctx.put(fatigue.ate(ctx.get(Character, eater.id) or eater))
    called = call.called | {eater.id: call.called[eater.id] - days}
    unfed = call.unfed | {eater.id: call.unfed[eater.id] - days}
    ctx.put(replace(call, called=called, unfed=unfed))
    ctx.log(card.title, *card.lines)
    ctx.posts.append(card)
    return (
        Card(tr("{name} has eaten", name=eater.name), private=True)
        if ctx.picked
        else calls.show(ctx, call.id)
    )
