"""What is won: treasure that is found, given, stolen or fought for, and the prizes of curios."""

from msgspec.structs import replace

from rules import limits
from rules.dungeon import delve
from rules.language import tr
from rules.ozr import gear, growth, lists, rest
from rules.ozr.adventurer import Adventurer, Item, Trait, crossed_out
from rules.ozr.monsters import Foe
from rules.solo import foes, quest, stocking
from rules.solo.edges import good_for
from rules.solo.game import Hoard
from rules.solo.lore import Power, Touch
from rules.solo.scene import Aside, Scene


def take(scene: Scene) -> None:
    hoard = scene.game.site.hoard
    scene.change_site(hoard=Hoard(), cache="")
    _pocket(scene, hoard)


def _pocket(scene: Scene, hoard: Hoard) -> None:
    """Valuables go in the haul, and gear on the sheet."""
    valuables = tuple(item for item in hoard.items if item.worth)
    scene.change(haul=scene.game.haul.plus(replace(hoard, items=valuables, wonder=False)))
    found = [tr("{name} ({coins}c)", name=e.name, coins=e.total_worth) for e in valuables]
    if found := found + [tr("{coins}c", coins=hoard.coins)] * bool(hoard.coins):
        scene.say(tr("Into the haul: {things}.", things=", ".join(found)))
    for item in (each for each in hoard.items if not each.worth):
        _gain(scene, item)
    if hoard.wonder:
        _find_a_wonder(scene)
    if hoard.token:
        scene.say(tr("You have {token}. Now get home.", token=scene.game.sought))


def _gain(scene: Scene, item: Item) -> None:
    scene.who = gear.gain(scene.who, item)
    use = good_for(item.name) or (tr("breaks to take harm") if item.protects else "")
    scene.say(tr("{name} gains: {item}.", name=scene.who.name, item=item.name))
    scene.say(*[Aside(f"{item.name}: {use}")] * bool(use))


def steal(scene: Scene) -> None:
    band, game = scene.band, scene.game
    if game.site.hoard.token:
        scene.tell("stolen", master=band.foes[0].name)
    take(scene)
    if not game.has("glove"):
        scene.change(thieves=True)
        if band.master:
            scene.say(tr("It is missed at once."))
            foes.enrage(scene)


def win_over(scene: Scene) -> None:
    band, game = scene.band, scene.game
    if band.master and game.last_depth:
        quest.end(scene, "won over", band.parting)
        return
    scene.say(band.parting or tr("They are won over."))
    scene.put_band(None)
    if band.nature.joins:
        hire(scene, band.foes[0].name, 1)
    if not game.met and game.site.hoard:
        if game.site.hoard.token:
            scene.tell("given", master=band.foes[0].name)
        scene.say(tr("They make you a gift of what they guard."))
        take(scene)
    if not (band.master or game.met):
        _confide(scene)


def rout(scene: Scene) -> None:
    band, game = scene.band, scene.game
    scene.put_band(None)
    if band.master and game.last_depth:
        quest.end(scene, "beaten", game.quest.beaten)
    elif not game.met:
        if game.site.hoard.token:
            scene.tell("fought", master=band.foes[0].name)
        take(scene)


def _confide(scene: Scene) -> bool:
    """Tell of one of the master's wants, or else of a secret door, if either is left."""
    game = scene.game
    if foes.learn_of_the_master(scene):
        assert game.lair
        name = game.lair[1].foes[0].name
        scene.say(tr("You learn what to look for in {name}: one want will be plain.", name=name))
        return True
    for room, name in delve.names(game.plan, game.progress).items():
        for way in delve.hidden(game.plan, game.progress, room):
            scene.change(progress=delve.reveal(game.progress, way.number))
            if room == game.progress.here:
                scene.say(tr("You learn of a secret door, here."))
            else:
                scene.say(tr("You learn of a secret door, back in: {room}.", room=name))
            return True
    return False


def hire(scene: Scene, name: str, traits: int) -> bool:
    if len(scene.game.hirelings) >= limits.SOLO_HIRELINGS:
        return False
    scene.change(hirelings=(*scene.game.hirelings, Foe(name, (Trait(""),) * traits)))
    scene.say(tr("{name} comes with you, and will take a blow in your place.", name=name))
    return True


def cured(sheet: Adventurer) -> Adventurer:
    """With a trait back, or else with something mended that takes harm."""
    if lost := crossed_out(sheet.traits):
        return rest.recover(replace(sheet, recoveries_due=1), lost[0])
    broken = [item for item in sheet.items if item.broken and item.protects]
    return gear.repair(sheet, broken[0]) if broken else sheet


def cure(scene: Scene, seat: int) -> None:
    sheet = scene.game.party[seat]
    scene.game = scene.game.with_sheet(seat, cured(sheet))
    if lost := crossed_out(sheet.traits):
        scene.say(tr("{name} is {trait} again.", name=sheet.name, trait=lost[0].label))
    else:
        scene.say(tr("{name}'s gear will take another blow.", name=sheet.name))


def add_luck(scene: Scene, more: int) -> None:
    before = scene.who.luck
    scene.who = replace(scene.who, luck=min(max(before + more, 0), limits.STAT))
    scene.say(tr("Luck {before} → {after}", before=before, after=scene.who.luck))


def award(scene: Scene, touch: Touch) -> None:
    """A prize that would be of no use comes as treasure."""
    who = scene.who
    match touch.prize:
        case "":
            pass
        case "wonder":
            _find_a_wonder(scene)
        case "luck":
            add_luck(scene, 1)
        case "cure" if cured(who) != who:
            cure(scene, scene.seat)
        case "trait" if (
            not growth.has_trait(who, touch.gives) and who.traits[limits.TRAITS - 1 :] == ()
        ):
            scene.who = growth.gain_trait(who, touch.gives)
            scene.say(
                tr("{name} is now {trait}, and gains 1 luck.", name=who.name, trait=touch.gives)
            )
            scene.say(Aside(f"{touch.gives}: {good_for(touch.gives)}"))
        case "gear":
            ware = lists.ware(touch.gives)
            _gain(scene, ware.item() if ware else Item(touch.gives, protects=True))
        case "secret" if _confide(scene):
            pass
        case "ally" if hire(scene, touch.gives, 1):
            pass
        case _:
            _pocket(scene, stocking.treasure(scene))


def _find_a_wonder(scene: Scene) -> None:
    if not (left := [each for each in scene.lore.wonders if each not in scene.game.wonders]):
        _pocket(scene, stocking.treasure(scene))
        return
    wonder = scene.draw(left)
    scene.change(wonders=(*scene.game.wonders, wonder))
    scene.say(tr("A strange find: {name}.", name=wonder.name), wonder.looks)
    scene.say(Aside(does(wonder.power)))
    scene.tell("wonder", wonder=wonder.name[0].lower() + wonder.name[1:])


def does(power: Power) -> str:
    return {
        "rewind": tr("Once a delve, roll a failed save again."),
        "candle": tr("Four lights buy a second sign of any want, even a master's."),
        "boots": tr("Nobody chases you, or waits at the way out."),
        "daylight": tr("Once only, it routs any foes but the quest's last."),
        "needle": tr("Once only, it takes you home from anywhere, haul and all."),
        "bell": tr("Once a delve, it calls up a dead hireling. Wanderers hear it too."),
        "spoon": tr("It shows the safe way past any trap."),
        "die": tr("Every save has advantage, but luck cannot be spent."),
        "warrant": tr("Once only, a death passes you by."),
        "sword": tr("An attack strikes twice, but you cannot run from a fight."),
        "crown": tr("An order meets any one want of a band, but foes always notice you."),
        "glove": tr("Advantage to steal, and nothing is missed, but it will not hand over coins."),
        "purse": tr("The haul sells for double, but foes ask double the coins."),
    }[power]
