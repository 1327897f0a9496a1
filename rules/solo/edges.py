"""What traits, gear and company are good for, with no referee to say what fits."""

from typing import Literal, TypeAlias

from rules.language import tr
from rules.ozr import lists
from rules.ozr.adventurer import useful
from rules.solo.game import Deed, Game
from rules.solo.lore import Touch
from rules.text import fold

Knack: TypeAlias = Literal["watch", "study", "search", "unseen", "liked", "feared"]

# The first item of each is the one that the town sells.
_FITS: dict[Deed | Knack, tuple[str, ...]] = {
    # Advantage on a save.
    "cross": ("Nimble", "Alert", "Tough", "Precise", "Rope (50 ft)", "Grappling hook"),
    "sneak": ("Sneaky", "Small", "Nimble", "Canvas sheet"),
    "steal": ("Sneaky", "Precise", "Daring", "Deceptive", "Thieves' tools"),
    "talk": ("Charming", "Friendly", "Deceptive", "Devout", "Weird", "Resolute", "Book"),
    "attack": ("Fierce", "Strong", "Big", "Daring", "Tough", "Precise", "Bow", "Crossbow"),
    "run": ("Quick", "Nimble", "Small", "Resolute", "Chalk"),
    # No turn passes.
    "watch": ("Alert", "Clever", "Cunning", "Mirror"),
    "study": ("Clever", "Cunning", "Pole (10 ft)"),
    "search": ("Alert", "Strong", "Crowbar", "Shovel", "Mallet"),
    # How foes take the party.
    "unseen": ("Sneaky", "Small", "Quick"),
    "liked": ("Charming", "Friendly", "Devout"),
    "feared": ("Scary", "Big", "Fierce", "Weird"),
}
_ITEMS = {what: [each for each in fits if each not in lists.TRAITS] for what, fits in _FITS.items()}
_LISTED = set(map(fold, lists.TRAITS))
TOOLS = {items[0]: what for what, items in _ITEMS.items() if items}


def _trait(game: Game, seat: int, fits: tuple[str, ...]) -> str:
    """A trait of the player's own counts as Daring."""
    for trait in useful(game.party[seat].traits):
        name = fold(lists.trait(trait.name))
        if name and (name if name in _LISTED else "daring") in map(fold, fits):
            return trait.name
    return ""


def helper(game: Game, seat: int, what: Deed | Knack) -> str:
    """The trait or the item that helps, if any."""
    if trait := _trait(game, seat, _FITS[what]):
        return trait
    found = game.carried(*_ITEMS[what])
    return found[1].name if found else ""


def advantage(game: Game, seat: int, deed: Deed, touch: Touch | None = None) -> str:
    if game.has("die"):
        return game.wonder("die").name
    if not game.lit or (deed == "attack" and game.deep and game.band and game.band.master):
        return ""
    if touch:
        return _trait(game, seat, touch.fits)
    if help := helper(game, seat, deed):
        return help
    if deed == "steal" and game.has("glove"):
        return game.wonder("glove").name
    if deed == "attack" and game.band and not game.band.aware:
        return tr("surprise")
    friends = [each.name for at, each in enumerate(game.party) if each.alive and at != seat]
    friends += [each.name for each in game.hirelings]
    return tr("{name}'s help", name=friends[0]) if friends and deed in ("attack", "run") else ""


def good_for(name: str) -> str:
    """What a trait or an item does here, besides taking harm."""
    ware = lists.ware(name)
    name = ware.name if ware else lists.trait(name)
    uses = {
        "Torches": tr("light, without which there is no advantage"),
        "Candles": tr("light, without which there is no advantage"),
        "Lantern": tr("light that never burns out"),
        "Rations": tr("a gift for hungry foes"),
        "Wine": tr("meets any one want, but not a master's"),
        "Oil flask": tr("harms every foe, with no save"),
        "Caltrops": tr("an escape with no save"),
        "Iron spikes": tr("stops a chase"),
        "Medicinal herbs": tr("restores a crossed-out trait"),
    }
    knacks: dict[Deed | Knack, str] = {
        "cross": tr("advantage at traps"),
        "sneak": tr("advantage to sneak"),
        "steal": tr("advantage to steal"),
        "talk": tr("advantage to bluff"),
        "attack": tr("advantage to attack"),
        "run": tr("advantage to run"),
        "watch": tr("watches foes in no time"),
        "study": tr("studies traps in no time"),
        "search": tr("searches in no time"),
        "unseen": tr("is seldom noticed"),
        "liked": tr("gets warmer reactions"),
        "feared": tr("makes foes lose heart"),
    }
    fitting = (knacks[what] for what, fits in _FITS.items() if fold(name) in map(fold, fits))
    return uses.get(name) or ", ".join(fitting)
