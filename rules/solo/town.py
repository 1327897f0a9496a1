"""Between dungeons: selling, xp, a week's rest, the shop and hirelings."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules import limits
from rules.dice import pick
from rules.dungeon import delve
from rules.dungeon.plan import OUTSIDE
from rules.ozr import creation, followers, gear, growth, lists, rest
from rules.ozr.adventurer import Item, Trait, crossed_out
from rules.ozr.house import HouseRules
from rules.ozr.monsters import Foe
from rules.solo.edges import good_for
from rules.solo.game import Game, Hoard
from rules.solo.scene import Move, Scene

_WAGE, _MENDING = 25, 3  # coins
_ARMOUR = [ware for ware in lists.EQUIPMENT if ware.protects]
_SHELVES = {
    "Buy gear…": [ware for ware in lists.EQUIPMENT if good_for(ware.name) and not ware.protects],
    "Buy arms…": [*_ARMOUR, *(ware for ware in lists.WEAPONS if good_for(ware.name))],
}


def arrive(scene: Scene) -> None:
    game = scene.game
    worth, enough = game.haul.worth, game.haul.worth >= game.goal
    scene.change(progress=delve.arrive(game.progress, OUTSIDE), haul=Hoard(), cleared=enough)
    scene.change(met=None, omen=False, last_check=False)
    scene.change(hirelings=tuple(map(followers.mended, game.hirelings)))
    if enough:
        scene.say(f"You are out, and the haul sells for {worth:,}c. The session ends, with 1 xp.")
    elif worth:
        scene.say(
            f"You are out with {worth:,}c. That is too little for xp, which takes {game.goal:,}c."
        )
    else:
        scene.say("You are out, alive and empty-handed.")
    shares = iter(gear.shares(worth, [each.coins for each in game.living]))
    for seat, sheet in enumerate(game.party):
        if sheet.alive:
            sheet = replace(sheet, coins=min(sheet.coins + next(shares), limits.NUMBER))
            sheet = rest.rest(growth.gain_xp(sheet, enough), "week", True, HouseRules())
            if rest.recoveries(sheet):
                sheet = rest.recover(sheet, crossed_out(sheet.traits)[0])
            scene.game = scene.game.with_sheet(seat, sheet)
    scene.say("A week's rest brings back luck, and one crossed-out trait.")


def moves(game: Game, seat: int) -> Iterator[Move]:
    who = game.party[seat]
    if growth.unnamed(who):
        for name in creation.traits_on_offer(who):
            note = good_for(name)
            yield Move(f"trait-{name}", name, partial(_name, name), note, "Name your new trait…")
    broken = [item for item in who.items if item.broken]
    if broken and who.coins >= _MENDING:
        yield Move("mend", f"Mend {broken[0].name} ({_MENDING}c)", partial(_mend, broken[0]))
    if who.coins >= _WAGE and len(game.hirelings) < limits.SOLO_HIRELINGS:
        yield Move("hire", f"Hire help ({_WAGE}c)", _hire, "gives advantage, and may take a blow")
    for shelf, wares in _SHELVES.items():
        for ware in wares:
            # Only one lot of each item, or a stock of oil flasks would beat every foe.
            held = sum(item.quantity for item in who.items if item.name == ware.name)
            if ware.price <= who.coins and held < ware.quantity:
                uses = good_for(ware.name), "breaks to take harm" * ware.protects
                key, label = f"buy-{lists.WARES.index(ware)}", f"{ware.name}: {ware.price}c"
                yield Move(key, label, partial(_buy, ware), ", ".join(filter(None, uses)), shelf)


def _name(name: str, scene: Scene) -> None:
    scene.who = growth.name_trait(scene.who, name)
    scene.say(f"{scene.who.name} is now {name}.")


def _mend(item: Item, scene: Scene) -> None:
    scene.who = gear.repair(gear.spend_coins(scene.who, _MENDING), item)
    scene.say(f"{item.name} is mended.")


def _buy(ware: lists.Ware, scene: Scene) -> None:
    scene.who = gear.buy(scene.who, ware)
    scene.say(f"{scene.who.name} buys: {ware.name}.")


def _hire(scene: Scene) -> None:
    first = pick(scene.dice, lists.TRAITS)
    second = pick(scene.dice, [each for each in lists.TRAITS if each != first])
    hireling = Foe(newcomer(scene), (Trait(first), Trait(second)))
    scene.who = gear.spend_coins(scene.who, _WAGE)
    scene.change(hirelings=(*scene.game.hirelings, hireling))
    scene.say(f"{hireling.name}, who is {first} and {second}, signs on.")


def newcomer(scene: Scene) -> str:
    taken = {each.name for each in scene.game.party} | {each.name for each in scene.game.hirelings}
    return pick(scene.dice, [name for name in scene.names if name not in taken])
