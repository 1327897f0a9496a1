"""The quest: its weeks, coming home, going down again, and its end."""

from typing import get_args

from msgspec.structs import replace

from rules import limits
from rules.dice import pick
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.plan import OUTSIDE
from rules.language import tr, trn
from rules.ozr import creation, followers, gear, growth, rest
from rules.ozr.house import HouseRules
from rules.solo import edges, foes, stocking
from rules.solo.game import SPARE_WEEKS, WARY, Ending, Hoard, Lead
from rules.solo.lore import Theme, Twist
from rules.solo.scene import Aside, Scene, Sight, freshest

_TOOLS_ON_SALE = 4


def descend(scene: Scene, theme: Theme | None, twist: Twist | None = None) -> None:
    """Into a new dungeon, or with no theme back into the last."""
    if theme:
        scene.note(theme)
        scene.change(visited=(*scene.game.visited, theme.name), progress=Progress())
    level = stocking.level(scene, theme, twist) if theme else stocking.redealt(scene)
    party = tuple(creation.roll_the_rest(scene.dice, each) for each in scene.game.party)
    scene.change(level=level, progress=delve.enter(level.plan, scene.game.progress), party=party)
    scene.change(cleared=False, spent=(), leads=(), stall=())
    scene.say(
        Sight(level.aloud) if theme else tr("You know the way. They will want other things now.")
    )
    if scene.game.rumour:
        foes.learn_of_the_master(scene)
    if scene.game.introduced:
        scene.change_master(mood=WARY)
    scene.change(rumour=False, introduced=False)


def come_home(scene: Scene) -> None:
    game = scene.game
    worth, token = game.haul.worth * (2 if game.has("purse") else 1), game.haul.token
    scene.change(hirelings=tuple(map(followers.mended, game.hirelings)), cleared=token)
    if token:
        scene.say(game.quest.homecomings[game.depth - 1])
        scene.change(depth=game.depth + 1)
    else:
        scene.tell("failed")
        lose_a_week(scene)
    shares = iter(gear.shares(worth, [each.coins for each in game.living]))
    for seat, sheet in enumerate(game.party):
        if sheet.alive:
            share = next(shares)
            sheet = replace(sheet, coins=min(sheet.coins + share, limits.NUMBER))
            sheet = rest.rest(growth.gain_xp(sheet, token), "night", False, HouseRules())
            sheet = replace(sheet, luck=min(sheet.luck, len(sheet.traits)))
            scene.game = scene.game.with_sheet(seat, sheet)
            if share and game.living[1:]:
                scene.say(tr("{name}'s share is {coins}c.", name=sheet.name, coins=share))
    if worth and not game.living[1:]:
        scene.say(tr("The haul sells for {coins}c.", coins=worth))
    if token:
        scene.say(
            Aside(tr("You gain 1 xp, and rest one night. Luck beyond your traits does not keep."))
        )
    reach_town(scene)


def reach_town(scene: Scene) -> None:
    """A new week has its own leads, and its own tools on the stall."""
    game, dice = scene.game, scene.dice
    scene.change(progress=delve.arrive(game.progress, OUTSIDE), haul=Hoard(), met=None)
    scene.change(omen=False, last_check=False, thieves=False, at_the_door=False, spent=())
    themes = [each for each in scene.lore.themes if each.name not in game.visited]
    # The villain's treasure comes too late to tempt anyone.
    twists: list[Twist] = ["trapped", "crowded"] if game.last_depth else list(get_args(Twist))
    tools, leads = list(edges.TOOLS), []
    for _ in range(2 if game.cleared else 1):
        themes.remove(theme := freshest(dice, themes, game.drawn))
        twists.remove(twist := pick(dice, twists))
        leads.append(Lead(theme.name, theme.pitch, twist))
    stall = tuple(tools.pop(dice(len(tools)) - 1) for _ in range(_TOOLS_ON_SALE))
    scene.change(leads=tuple(leads), stall=stall)


def lose_a_week(scene: Scene) -> None:
    game = scene.game
    if not game.spare:
        end(scene, "lost", game.quest.lost)
        return
    scene.change(spare=game.spare - 1)
    scene.say(game.quest.omens[SPARE_WEEKS - game.spare], Aside(weeks(game.spare - 1)))


def weeks(spare: int) -> str:
    if not spare:
        return tr("No week to spare")
    return trn("{n} week to spare", "{n} weeks to spare", spare)


def end(scene: Scene, ending: Ending, words: str) -> None:
    story = (*scene.game.story, words)[-limits.SOLO_STORY :]
    scene.change(ending=ending, story=story, peril=None)
