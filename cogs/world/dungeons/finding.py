"""What a referee means by the name of a dungeon, or of a table that it uses."""

from cogs.core.table import Table
from cogs.referee import tables
from cogs.referee.preparation import LOCATIONS
from cogs.world.dungeons import moves
from data import dungeons
from data.dungeons import Opened
from data.records.dungeons import KeptDungeon
from rules.refusal import Refusal
from rules.tables.table import tables_named
from rules.text import find, fold


def names(table: Table) -> list[str]:
    return [each.name for each in table.all(KeptDungeon)]


def kept_called(table: Table, typed: str) -> KeptDungeon:
    """With no name, the one that the party is in, or else the newest."""
    if not (every := table.all(KeptDungeon)):
        raise Refusal("There is no dungeon yet; make one with \v/dungeon new or \v/dungeon import.")
    if typed:
        missing = f"No dungeon is called “{typed}”; see \v/dungeon list."
        return find(typed, every, missing, lambda each: each.name)
    inside = dungeons.occupied(table.ledger)
    return inside.kept if inside else every[-1]


def called(table: Table, typed: str) -> Opened:
    return moves.opened(table, kept_called(table, typed).id)


def namesake(table: Table, name: str, besides: int = 0) -> KeptDungeon | None:
    others = (each for each in table.all(KeptDungeon) if each.id != besides)
    return next((each for each in others if fold(each.name) == fold(name)), None)


def require_free(table: Table, name: str, id: int = 0) -> None:
    if namesake(table, name, besides=id):
        raise Refusal(f"You have a dungeon called {name}; pick another name.")


def wandering_called(table: Table, typed: str) -> str:
    known = {fold(name): name for name in (*tables.names(table), *LOCATIONS.names(table))}
    missing = f"No location or table is called “{typed}”; add it first, or name another."
    return find(typed, known.values(), missing)


def require_tables(table: Table, treasure: str) -> None:
    for name in tables_named(treasure):
        if not tables.named(table, name):
            raise Refusal(f"The treasure names [[{name}]], which is no table; add that first.")
