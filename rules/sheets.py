"""What holds for a sheet of either game."""

from msgspec.structs import replace

from rules.gamebook.effects import die
from rules.gamebook.hero import Hero
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer


def consistent(sheet: Adventurer | Hero) -> Adventurer | Hero:
    """A sheet that was typed or edited, in a state that play could have led to."""
    if isinstance(sheet, Hero):
        return sheet if sheet.alive and sheet.vigor else die(sheet)
    items = gear.restacked(sheet.items)
    harms = {harm.id: harm for harm in sheet.harms if sheet.alive}
    return replace(sheet, items=items, harms=tuple(harms.values()))
