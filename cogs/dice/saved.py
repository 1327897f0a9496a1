"""Rolls that a player has named."""

from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.context import Context
from cogs.core.markup import small
from data.records.base import new_id
from data.records.rolls import Asked, SavedRoll
from rules import notation
from rules.language import tr
from rules.refusal import Refusal
from rules.text import fold, matches, only, shorten


def names(ctx: Context) -> list[str]:
    return [each.name for each in ctx.owned(SavedRoll, ctx.user)]


def meant(ctx: Context, typed: str) -> SavedRoll | None:
    """Read a line as dice if it can be, and otherwise as the start of a saved roll's name."""
    mine = ctx.owned(SavedRoll, ctx.user)
    if not mine or _reads_as_dice(typed):
        return None
    if found := matches(typed, mine, lambda each: each.name):
        return only(typed, found, lambda each: each.name)
    for each in mine:
        if typed.casefold().startswith(tuple(each.name.casefold() + end for end in " +-")):
            raise Refusal(
                tr(
                    "A saved roll takes nothing after its name; type it out, from “{line}”.",
                    line=each.line,
                )
            )
    return None


def keep(ctx: Context, asked: Asked) -> str:
    """Save a line under its name. Returns what to tell its player."""
    if _reads_as_dice(asked.name):
        raise Refusal(
            tr("“{name}” reads as dice; give the roll a name such as “attack”.", name=asked.name)
        )
    old = _called(ctx, asked.name)
    id = old.id if old else new_id()
    ctx.put(
        SavedRoll(id=id, owner=ctx.user, name=asked.name, line=asked.line, answers=asked.answers)
    )
    if old and old.line != asked.line:
        return small(
            tr("Saved as “{name}”, in place of the roll that had that name.", name=asked.name)
        )
    return small(tr("Saved as “{name}”. \v/roll suggests it.", name=asked.name))


def forget_buttons(ctx: Context, asked: Asked) -> list[Button]:
    kept = _called(ctx, asked.name) if asked.name else None
    if not kept or kept.line != asked.line:
        return []
    return [Button(tr("Forget “{name}”", name=shorten(kept.name, 20)), forget.to(kept.id))]


@action("roll-forget")
def forget(ctx: Context, id: int) -> Card:
    if not (kept := ctx.get(SavedRoll, id)):
        raise Refusal(tr("That roll is forgotten already; give \v/roll a “name” to save another."))
    if kept.owner != ctx.user:
        raise Refusal(
            tr("That roll is {player}'s; ask them to forget it.", player=ctx.name_of(kept.owner))
        )
    ctx.delete(kept)
    lines = [kept.line, small(tr("\v/undo brings it back."))]
    return Card(tr("“{name}” is forgotten", name=kept.name), lines, private=True, fresh=True)


def _called(ctx: Context, name: str) -> SavedRoll | None:
    mine = ctx.owned(SavedRoll, ctx.user)
    return next((each for each in mine if fold(each.name) == fold(name)), None)


def _reads_as_dice(text: str) -> bool:
    try:
        notation.read_all(text, [])
    except notation.Unclear:
        return True
    except Refusal:
        return False
    return True
