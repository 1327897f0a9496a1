"""What a referee means by the name of a dungeon, or of a table that it uses."""

from cogs.core.table import Table
from cogs.referee import tables
from cogs.referee.preparation import LOCATIONS
from cogs.world.dungeons import moves
from data import dungeons
from data.dungeons import Opened
from data.records.dungeons import KeptDungeon
from rules import limits
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, barred, hidden, public
from rules.tables.table import tables_named
from rules.text import find, fold, shorten


def names(table: Table) -> list[Barred]:
    return [each.name for each in table.all(KeptDungeon)]


def kept_called(table: Table, typed: Secret) -> KeptDungeon:
    """With no name, the one that the party is in, or else the newest."""
    if not (every := table.all(KeptDungeon)):
        raise Refusal("There is no dungeon yet; make one with \v/dungeon new or \v/dungeon import.")
    if typed:
        missing = f"No dungeon is called “{table.reveal(typed)}”; see \v/dungeon list."
        return namesake(table, typed) or find(
            table.reveal(typed), every, missing, lambda each: public(each.name)
        )
    inside = dungeons.occupied(table.ledger)
    return inside.kept if inside else every[-1]


def called(table: Table, typed: Secret) -> Opened:
    return moves.opened(table, kept_called(table, typed).id)


def namesake(table: Table, name: Secret, besides: int = 0) -> KeptDungeon | None:
    others = (each for each in table.all(KeptDungeon) if each.id != besides)
    return next((each for each in others if fold(each.name) == fold(name)), None)


def require_free(table: Table, name: Barred, id: int = 0) -> None:
    if namesake(table, name, besides=id):
        raise Refusal(f"You have a dungeon called {public(name)}; pick another name.")


def free_name(table: Table, name: Barred) -> Barred:
    """The name, with a number after it if a dungeon has it already."""
    taken = set(map(fold, names(table)))
    short = shorten(public(name), limits.NAME - 4)
    secret = hidden(name) if len(name) <= limits.NAME - 5 else ""
    others = (barred(f"{short} {number}".strip(), secret) for number in range(2, len(taken) + 2))
    return next(each for each in (name, *others) if fold(each) not in taken)


def wandering_called(table: Table, typed: str) -> str:
    known = {fold(name): name for name in (*tables.names(table), *LOCATIONS.names(table))}
    missing = f"No location or table is called “{typed}”; add it first, or name another."
    return find(typed, known.values(), missing)


def require_tables(table: Table, treasure: Barred) -> None:
    for name in tables_named(treasure):
        if not tables.named(table, name):
            raise Refusal(f"The treasure names [[{name}]], which is no table; add that first.")
