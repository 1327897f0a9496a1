"""What traits, gear and company are good for, with no referee to say what fits."""

from typing import Literal, TypeAlias

from rules.ozr import lists
from rules.ozr.adventurer import useful
from rules.solo.game import Deed, Game
from rules.text import fold

Knack: TypeAlias = Literal["watch", "study", "search", "unseen", "liked", "feared"]

_FITS: dict[Deed | Knack, tuple[str, ...]] = {
    # Advantage on a save.
    "cross": ("Nimble", "Alert", "Tough", "Precise", "Rope", "Grappling hook", "Shield", "Helmet"),
    "sneak": ("Sneaky", "Small", "Nimble", "Canvas sheet"),
    "steal": ("Sneaky", "Precise", "Daring", "Deceptive", "Thieves' tools", "Grappling hook"),
    "talk": ("Charming", "Friendly", "Deceptive", "Devout", "Weird", "Resolute", "Book"),
    "attack": ("Fierce", "Strong", "Big", "Daring", "Tough", "Precise", "Bow", "Crossbow"),
    "run": ("Quick", "Nimble", "Small", "Resolute", "Chalk"),
    # No turn passes.
    "watch": ("Alert", "Clever", "Cunning", "Mirror"),
    "study": ("Clever", "Cunning", "Pole", "Thieves' tools"),
    "search": ("Alert", "Strong", "Crowbar", "Shovel", "Mallet"),
    # How foes take the party.
    "unseen": ("Sneaky", "Small", "Quick"),
    "liked": ("Charming", "Friendly", "Devout"),
    "feared": ("Scary", "Big", "Fierce", "Weird"),
}
_GOOD_FOR: dict[Deed | Knack, str] = {
    "cross": "advantage at traps",
    "sneak": "advantage to sneak",
    "steal": "advantage to steal",
    "talk": "advantage in talk",
    "attack": "advantage to attack",
    "run": "advantage to run",
    "watch": "watches foes in no time",
    "study": "studies traps in no time",
    "search": "knows where to search, in no time",
    "unseen": "is seldom noticed",
    "liked": "gets warmer reactions",
    "feared": "makes foes lose heart",
}
_USES = {
    "Torches": "light, without which there is no advantage",
    "Candles": "light",
    "Lantern": "light that never burns out",
    "Rations": "a gift for hungry foes",
    "Wine": "a gift that no foe refuses",
    "Oil flask": "harms every foe, with no save",
    "Caltrops": "an escape with no save",
    "Iron spikes": "stops a chase",
    "Medicinal herbs": "restores a crossed-out trait",
}
_LISTED = set(map(fold, lists.TRAITS))


def helper(game: Game, seat: int, what: Deed | Knack) -> str:
    """The trait or the item that helps, if any. A trait of the player's own counts as Daring."""
    fits = _FITS[what]
    for trait in useful(game.party[seat].traits):
        name = fold(trait.name)
        if name and (name if name in _LISTED else "daring") in map(fold, fits):
            return trait.name
    found = game.carried(*(name for name in fits if name not in lists.TRAITS))
    return found[1].name if found else ""


def advantage(game: Game, seat: int, deed: Deed) -> str:
    if not game.lit:
        return ""
    if help := helper(game, seat, deed):
        return help
    band = game.band
    if deed == "attack" and band and not band.aware:
        return "surprise"
    if deed in ("attack", "steal") and band and band.watched:
        return "what you have seen"
    friends = [each.name for at, each in enumerate(game.party) if each.alive and at != seat]
    friends += [each.name for each in game.hirelings]
    return f"{friends[0]}'s help" if friends and deed in ("attack", "cross", "run") else ""


def good_for(name: str) -> str:
    """What a trait or an item does here, besides taking harm."""
    ware = lists.ware(name)
    name = ware.name.partition(" (")[0] if ware else name
    uses = [_GOOD_FOR[what] for what, fits in _FITS.items() if fold(name) in map(fold, fits)]
    return _USES.get(name) or ", ".join(uses)
