"""The people and quests that a key's page brings to the party's lore."""

from msgspec.structs import replace

from cogs.core.context import Context
from cogs.lore import cards
from cogs.players import lore
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon.cues import Telling, tellings
from rules.secrecy import Secret, hidden
from rules.text import shorten


def untold(ctx: Context, notes: Secret) -> list[Telling]:
    """Those that this channel has yet to hear of."""
    return [
        each
        for each in tellings(notes)
        if each.sort != "finish"
        and not (
            (entry := lore.called(ctx, each.sort, each.name)) and lore.is_told_here(ctx, entry)
        )
    ]


def to_finish(ctx: Context, notes: Secret) -> list[tuple[int, str]]:
    """The id and name of each open quest that may end on this page."""
    quests = (lore.called(ctx, "quest", e.name) for e in tellings(notes) if e.sort == "finish")
    return [(each.id, each.name) for each in quests if each and not each.finished]


def arrive(ctx: Context, dungeon: Opened, notes: Secret) -> None:
    """A line from a file waits for the referee's press."""
    for each in untold(ctx, notes):
        if dungeon.shown(each.line):
            tell(ctx, each)


def tell(ctx: Context, telling: Telling) -> None:
    assert telling.sort != "finish"
    if entry := lore.learn(ctx, telling.sort, telling.name, notes=hidden(telling.line)):
        if not (entry.text or entry.heard[1:]):
            ctx.put(replace(entry, text=shorten(telling.text, limits.TEXT)))
        elif entry.text == telling.text:
            lore.tell(ctx, entry, whole=True)
        if telling.sort == "quest":
            ctx.posts.append(cards.announced(ctx, entry.id))
