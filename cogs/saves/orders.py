"""Standing orders: the form that sets them, and following them when a choice falls due."""

from functools import partial

from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import IN_A_MENU, Card, Choice, Field, Form
from cogs.core.context import Context
from cogs.core.deadlines import Pending, falls_due
from cogs.core.hooks import aside
from cogs.core.markup import bold, small
from cogs.players import actors, roster, words
from cogs.saves import harm, saves
from data.records.away import StandingOrders, Timer
from data.records.base import new_id
from data.records.characters import Character, Save
from rules.language import Marked, later, tr
from rules.ozr import orders
from rules.ozr.adventurer import Adventurer
from rules.ozr.orders import Orders, Spending
from rules.refusal import Refusal

_SPENDING: dict[Spending, Marked] = {
    "last": later("Only if nothing else can take a harm"),
    "always": later("On any failed save or harm"),
    "never": later("Never"),
}
_PLACES = {
    "first": later("First to break or be crossed out"),
    "second": later("Second"),
    "third": later("Third"),
}
_BROUGHT_UP = 3  # cards posted after a deadline's notice; its button shows the rest
_OTHERWISE = later(
    "Unless you pick, an injury breaks gear first, and exhaustion takes a trait first."
)


def form(ctx: Context, who: Character) -> Form:
    given = _orders(ctx, who)
    spending = [Choice(tr(label), value) for value, label in _SPENDING.items()]
    fields = [Field("luck", tr("Spend luck for me"), given.luck, required=True, choices=spending)]
    things = [Choice(name, name) for name in _losable(who, given)]
    for at, (name, label) in enumerate(list(_PLACES.items())[: len(things)]):
        value = "".join(given.first[at : at + 1])
        fields.append(Field(name, tr(label), value, "" if at else tr(_OTHERWISE), choices=things))
    return Form(tr("If I miss a deadline"), _give.to(who.id), fields)


@action("orders")
def _give(ctx: Context, id: int) -> Card:
    who = actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))
    if not (luck := next((each for each in _SPENDING if each == ctx.field("luck")), None)):
        raise Refusal(tr("I do not know when to spend luck; pick one of the form's three answers."))
    first = tuple(dict.fromkeys(filter(None, map(ctx.field, _PLACES))))
    if unknown := [name for name in first if name not in _losable(who, _orders(ctx, who))]:
        raise Refusal(
            tr(
                "{name} cannot take a harm; pick a trait, or an item that protects.",
                name=unknown[0],
            )
        )
    kept = _kept(ctx, who) or StandingOrders(id=new_id(), owner=who.owner, character=who.id)
    ctx.put(replace(kept, orders=Orders(luck, first)))
    lines = [f"{bold(tr('Spend luck:'))} {tr(_SPENDING[luck])}"]
    lines += [f"{bold(tr('Lose first:'))} {_in_order(first)}"] if first else []
    lines += [
        small(tr(_OTHERWISE)),
        small(tr("Orders are for a missed deadline, and never choose death.")),
    ]
    ctx.log(tr("{name} has new standing orders", name=who.name))
    return Card(tr("{name}'s standing orders", name=who.name), lines, private=True)


def follow(ctx: Context, character: int, about: int) -> list[str]:
    """Answer a failed save, or a harm and any that must be settled before it."""
    who = actors.clicked(ctx, character, Adventurer)
    given = _orders(ctx, who)
    if (save := ctx.get(Save, about)) and save.open:
        (saves.buy if orders.buys(given, who.adventurer, save.roll) else saves.accept)(ctx, about)
    while _owes(who := actors.clicked(ctx, character, Adventurer), about):
        oldest = who.adventurer.harms[0].id
        if not (answer := orders.answer(given, who.adventurer)):
            _bring_up(ctx, harm.harm_card(ctx, who, oldest))
            return [
                tr(
                    "{name}'s harm could kill, so it waits for their player or a referee.",
                    name=who.name,
                )
            ]
        ctx.picked = [] if answer == "luck" else [words.option_for(answer).value]
        (harm.avoid if answer == "luck" else harm.lose)(ctx, character, oldest, oldest)
    return []


@falls_due("choice")
def _choice(ctx: Context, timer: Timer) -> Pending | None:
    theirs = ctx.owned(Character, timer.owner)
    save = ctx.ledger.known(Save, timer.about)
    for who in (e for e in theirs if roster.in_play(e) and isinstance(e.sheet, Adventurer)):
        if _owes(who, timer.about):
            line = tr("{name} has harm to settle", name=bold(who.name))
        elif save and save.open and save.character == who.id:
            line = tr("{name} has a failed save to answer", name=bold(who.name))
        else:
            continue
        line += aside(words.stakes_here(ctx, save))
        return Pending(line, [who.player], partial(follow, ctx, who.id, timer.about))
    return None


def _in_order(names: tuple[str, ...]) -> str:
    *sooner, last = names
    return tr("{sooner} then {last}", sooner=", ".join(sooner), last=last) if sooner else last


def _bring_up(ctx: Context, card: Card) -> None:
    """Once, however many of a character's deadlines pass together."""
    others = [each for each in ctx.posts if each.rows != card.rows]
    if len(others) < _BROUGHT_UP:
        ctx.posts = [*others, card]


def _owes(who: Character, about: int) -> bool:
    return any(each.id == about for each in who.adventurer.harms)


def _kept(ctx: Context, who: Character) -> StandingOrders | None:
    theirs = ctx.owned(StandingOrders, who.owner)
    return next((each for each in theirs if each.character == who.id), None)


def _orders(ctx: Context, who: Character) -> Orders:
    return kept.orders if (kept := _kept(ctx, who)) else Orders()


def _losable(who: Character, given: Orders) -> list[str]:
    """Lost and broken things count, as they may be back by the time the orders are used."""
    sheet = who.adventurer
    names = [*(item.name for item in sheet.items if item.protects), *(t.name for t in sheet.traits)]
    return list(dict.fromkeys(filter(None, [*given.first, *names])))[:IN_A_MENU]
