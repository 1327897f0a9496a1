"""What a referee means by the name of a dungeon, or of a table that it uses."""

from cogs.core.context import Context
from cogs.dungeons import moves
from cogs.prepared import tables
from cogs.prepared.preparation import LOCATIONS
from data.records.dungeons import KeptDungeon
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, barred, hidden, public
from rules.tables.table import tables_named
from rules.text import find, fold, shorten


def names(ctx: Context) -> list[Barred]:
    return [each.name for each in ctx.all(KeptDungeon)]


def kept_called(ctx: Context, typed: Secret) -> KeptDungeon:
    """With no name, the one that the party is in, or else the newest."""
    if not (every := ctx.all(KeptDungeon)):
        raise Refusal(
            tr("There is no dungeon yet; make one with \v/dungeon new or \v/dungeon import.")
        )
    if typed:
        missing = tr(
            "No dungeon is called “{typed}”; see \v/dungeon list.", typed=ctx.reveal(typed)
        )
        return namesake(ctx, typed) or find(
            ctx.reveal(typed), every, missing, lambda each: public(each.name)
        )
    inside = dungeons.occupied(ctx.ledger)
    return inside.kept if inside else every[-1]


def called(ctx: Context, typed: Secret) -> Opened:
    return moves.opened(ctx, kept_called(ctx, typed).id)


def namesake(ctx: Context, name: Secret, besides: int = 0) -> KeptDungeon | None:
    others = (each for each in ctx.all(KeptDungeon) if each.id != besides)
    return next((each for each in others if fold(each.name) == fold(name)), None)


def require_free(ctx: Context, name: Barred, id: int = 0) -> None:
    if namesake(ctx, name, besides=id):
        raise Refusal(tr("You have a dungeon called {name}; pick another name.", name=public(name)))


def free_name(ctx: Context, name: Barred) -> Barred:
    """The name, with a number after it if a dungeon has it already."""
    taken = set(map(fold, names(ctx)))
    short = shorten(public(name), limits.NAME - 4)
    secret = hidden(name) if len(name) <= limits.NAME - 5 else ""
    others = (barred(f"{short} {number}".strip(), secret) for number in range(2, len(taken) + 2))
    return next(each for each in (name, *others) if fold(each) not in taken)


def wandering_called(ctx: Context, typed: str) -> str:
    known = {fold(name): name for name in (*tables.names(ctx), *LOCATIONS.names(ctx))}
    missing = tr(
        "No location or table is called “{typed}”; add it first, or name another.", typed=typed
    )
    return find(typed, known.values(), missing)


def require_tables(ctx: Context, treasure: Barred) -> None:
    for name in tables_named(treasure):
        if not tables.named(ctx, name):
            raise Refusal(
                tr("The treasure names [[{name}]], which is no table; add that first.", name=name)
            )
