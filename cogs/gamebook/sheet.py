"""A hero's sheet and chances."""

from cogs.core.actions import action, gone
from cogs.core.cards import Card
from cogs.core.markup import bold, chance, small
from cogs.core.table import Table
from cogs.sheets import roster
from data.records.characters import Character
from rules.gamebook import tests
from rules.gamebook.hero import Hero


def sheet_card(table: Table, character: Character) -> Card:
    hero = character.hero
    lines = [
        f"{bold('Hit')} {hero.hit} · {bold('Dex')} {hero.dex} · {bold('Wit')} {hero.wit}",
        f"{bold('Vigor')} {hero.vigor} · {bold('XP')} {hero.xp}",
        *(f"• {name}" for name in hero.items + hero.tags),
        small(roster.played_by(table, character)),
    ]
    return Card(hero.name + roster.state_of(character), lines, view=show.to(character.id))


def odds_lines(hero: Hero) -> list[str]:
    return [f"Hit @ {x}: {chance(tests.chance(hero, 'Hit', x))}" for x in range(2, 7)]


@action("hero-sheet")
def show(table: Table, id: int) -> Card:
    character = table.get(Character, id)
    if not character or not isinstance(character.sheet, Hero):
        raise gone()
    return sheet_card(table, character)
