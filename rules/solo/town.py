"""Between delves: where to go next, whether to spend a week, and each adventurer's shopping."""

from collections.abc import Callable, Iterator
from functools import partial

from rules import limits
from rules.language import tr
from rules.ozr import creation, gear, growth, lists, rest
from rules.ozr.adventurer import Adventurer, Item, crossed_out
from rules.ozr.house import HouseRules
from rules.solo import edges, exploring, quest, spoils
from rules.solo.game import Game, Lead
from rules.solo.lore import Twist, Wonder, headed
from rules.solo.scene import Move, Scene

# Prices are for each depth: the town charges more as it grows more frightened.
_STORES = {
    lists.TORCHES: 5,
    lists.RATIONS: 5,
    "Caltrops": 15,
    "Medicinal herbs": 15,
    "Oil flask": 20,
    "Wine": 15,
    "Chainmail": 30,
}
_TOOL, _MENDING, _WAGE, _RUMOUR, _OFFERING, _LETTER = 15, 10, 30, 40, 50, 110
_CURIOSITY = 30  # what a strange find fetches


def moves(game: Game, seat: int) -> Iterator[Move]:
    if not game.cleared:
        note = tr("You know the map, and what you left is still there.")
        label = tr("Back to {place}", place=game.level.name)
        yield Move("lead-back", label, partial(quest.descend, theme=None), note)
    for at, lead in enumerate(game.leads):
        note = f"{lead.pitch} {_twist(lead.twist)}"
        yield Move(f"lead-{at}", headed(lead.name), partial(_follow, lead), note)
    if game.spare and all(len(who.traits) < len(lists.TRAITS) for who in game.living):
        note = tr("A new trait and a week's rest, for one of the weeks that you have to spare.")
        yield Move("train", tr("Train for a week"), _train, note)
    for move in _shop(game, seat):
        yield move._replace(own=True)


def _twist(twist: Twist) -> str:
    return {
        "rich": tr("Twice the treasure, and a master who asks for more."),
        "trapped": tr("Few guards, and many traps."),
        "crowded": tr("More guards, who all know something."),
        "strange": tr("Its master has a strange find, behind an ordeal."),
    }[twist]


def _follow(lead: Lead, scene: Scene) -> None:
    theme = next(each for each in scene.lore.themes if each.name == lead.name)
    quest.descend(scene, theme, lead.twist)


def _train(scene: Scene) -> None:
    scene.tell("trained")
    quest.lose_a_week(scene)
    party = scene.game.party
    scene.change(party=tuple(_trained(e) if e.alive else e for e in party))


def _trained(sheet: Adventurer) -> Adventurer:
    sheet = rest.rest(growth.gain_trait(sheet), "week", True, HouseRules())
    return rest.recover(sheet, crossed_out(sheet.traits)[0]) if rest.recoveries(sheet) else sheet


def _shop(game: Game, seat: int) -> Iterator[Move]:
    """A key says what was on offer, so that a second click buys nothing more."""
    who = game.party[seat]
    if crossed_out(who.traits) and game.carried("Medicinal herbs"):
        yield Move("herbs", tr("Use the herbs"), exploring.heal)
    if growth.unnamed(who):
        for name in creation.traits_on_offer(who):
            note, menu = edges.good_for(name), tr("Name your new trait…")
            yield Move(f"trait-{name}", lists.called(name), partial(_name, name), note, menu)
    for key, label, price, note, do in _for_sale(game, seat):
        if (price := price * game.depth) <= who.coins:
            label = tr("{thing}: {coins}c", thing=label, coins=price)
            yield Move(key, label, partial(_pay, price, do), note, tr("Buy…"))
    for wonder in game.wonders:
        label = tr("{thing}: {coins}c", thing=headed(wonder.name), coins=_CURIOSITY * game.depth)
        note, menu = spoils.does(wonder.power), tr("Sell a strange find…")
        yield Move(f"sell-{wonder.power}", label, partial(_sell, wonder), note, menu)


def _for_sale(
    game: Game, seat: int
) -> Iterator[tuple[str, str, int, str, Callable[[Scene], None]]]:
    who = game.party[seat]
    if broken := [item for item in who.items if item.broken]:
        price, names = _MENDING * len(broken), ", ".join(item.name for item in broken)
        yield "mend", tr("Mending"), price, names, partial(_mend, broken)
    if who.luck < len(who.traits):
        bless, note = partial(spoils.add_luck, more=1), tr("1 luck, up to your number of traits")
        yield f"offer-{who.luck}", tr("An offering"), _OFFERING, note, bless
    if not game.rumour:
        note = tr("one want of the next master will be plain")
        yield "rumour", tr("A rumour"), _RUMOUR, note, _listen
    if not game.introduced:
        note = tr("the next master will bear one more mistake")
        yield "letter", tr("A letter of introduction"), _LETTER, note, _write
    if len(game.hirelings) < limits.SOLO_HIRELINGS:
        note = tr("takes a blow for you, and helps to attack and run")
        yield f"hire-{len(game.hirelings)}", tr("A hireling"), _WAGE, note, _hire
    tools = [(e, _TOOL) for e in game.stall if not edges.helper(game, seat, edges.TOOLS[e])]
    for name, price in *_STORES.items(), *tools:
        ware = lists.ware(name)
        assert ware
        # Only one lot of each, or a stock of oil flasks would beat every foe.
        if sum(e.quantity for e in who.items if lists.ware(e.name) == ware) < ware.quantity:
            note = edges.good_for(name) or tr("breaks to take harm")
            key = f"buy-{lists.WARES.index(ware)}"
            yield key, lists.called(name), price, note, partial(_buy, ware)


def _pay(price: int, do: Callable[[Scene], None], scene: Scene) -> None:
    scene.who = gear.spend_coins(scene.who, price)
    do(scene)


def _name(name: str, scene: Scene) -> None:
    scene.who = growth.name_trait(scene.who, name)
    scene.say(tr("{name} is now {trait}.", name=scene.who.name, trait=lists.called(name)))


def _mend(broken: list[Item], scene: Scene) -> None:
    for item in broken:
        for _ in range(item.quantity):
            left = next(each for each in scene.who.items if each.broken)
            scene.who = gear.repair(scene.who, left)
    scene.say(tr("{name}'s gear is mended.", name=scene.who.name))


def _buy(ware: lists.Ware, scene: Scene) -> None:
    scene.who = gear.gain(scene.who, ware.item())
    scene.say(tr("{name} buys: {item}.", name=scene.who.name, item=ware.item().name))


def _listen(scene: Scene) -> None:
    scene.change(rumour=True)
    scene.say(tr("Somebody's cousin used to deliver there, and tells you what to look for."))


def _write(scene: Scene) -> None:
    scene.change(introduced=True)
    scene.say(tr("The vicar writes that you are of good character, and does not say whose."))


def _hire(scene: Scene) -> None:
    spoils.hire(scene, scene.newcomer(), 2)


def _sell(wonder: Wonder, scene: Scene) -> None:
    scene.give_up(wonder.power)
    scene.who = gear.add_coins(scene.who, _CURIOSITY * scene.game.depth)
    scene.say(tr("{name} sells: {item}.", name=scene.who.name, item=wonder.name))
