"""What calls and encounters share: many players' saves on one card.

The card's buttons carry the newest save that it showed. A player who has rolled since then is
pressing an old button, while everyone else's press still counts.
"""

from collections.abc import Sequence

from cogs.core.cards import Card, Choice, Menu
from cogs.core.context import Context
from cogs.players import actors
from cogs.saves import saves
from data.records.characters import Character, Save
from rules.language import tr


def saves_under(ctx: Context, parent: int, characters: Sequence[Character]) -> list[Save]:
    owned = ctx.owned(Save, *(each.owner for each in characters))
    return [save for save in owned if save.parent == parent]


def step_of(rolled: Sequence[Save]) -> int:
    return max((save.id for save in rolled), default=0)


def rolled_since(step: int, character: Character, rolled: Sequence[Save]) -> bool:
    return any(save.character == character.id and save.id > step for save in rolled)


def rollers(ctx: Context, candidates: Sequence[Character]) -> list[Character]:
    """Whom a press may be for: those picked in a menu, one's own, or for a referee anyone."""
    allowed = [each for each in candidates if ctx.referee or actors.plays(ctx, each)]
    if ctx.picked:
        return [each for each in allowed if str(each.id) in ctx.picked]
    return [each for each in allowed if actors.plays(ctx, each)] or allowed


def needs_asking(ctx: Context, found: Sequence[Character]) -> bool:
    return not ctx.picked and (len(found) > 1 or not actors.plays(ctx, found[0]))


def who_menu(prompt: str, action: str, characters: Sequence[Character], most: int = 1) -> Menu:
    labelled = actors.labels(list(characters)).items()
    return Menu(prompt, action, [Choice(label, str(each.id)) for label, each in labelled], most)


def ask_who(action: str, characters: Sequence[Character]) -> Card:
    return Card(
        tr("Who rolls?"), [], [who_menu(tr("Pick one"), action, characters)], "call", private=True
    )


def announce(ctx: Context, character: Character, save: Save) -> Card:
    """Give a failure a card of its own for its choices. Returns what a private menu becomes."""
    card = saves.standing(ctx, character, save)
    # From a private menu, only an edit by the bot itself would show the roll to the others.
    if not save.roll.success or (ctx.picked and ctx.caller.blind):
        ctx.posts.append(card)
    return saves.in_brief(card)
