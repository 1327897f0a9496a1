"""Whether a deadline's reminder notifies: the referee turns that on, and any player off again."""

from collections.abc import Iterable

from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.context import Context
from rules.language import tr


def willing(ctx: Context, players: Iterable[int]) -> list[int]:
    return [each for each in players if not _is_quiet(ctx, each)]


def switch(ctx: Context) -> list[Button]:
    """The caller's own, where reminders notify."""
    return [button(not _is_quiet(ctx, ctx.user))] if ctx.campaign.rules.notify else []


def button(quiet: bool) -> Button:
    return Button(tr("Don't notify me") if quiet else tr("Notify me"), _set.to(quiet))


@action("notify")
def _set(ctx: Context, quiet: bool) -> Card:
    ctx.put(replace(ctx.remember(ctx.person), quiet=quiet))
    ctx.notes.unrecorded = True  # or /catchup would take it that they had caught up
    if quiet:
        line = tr("This campaign's reminders will not notify you. Deadlines still hold.")
    else:
        line = tr("This campaign's reminders may notify you.")
    return Card("", [line], [[button(not quiet)]], private=True)


def _is_quiet(ctx: Context, user: int) -> bool:
    return bool((player := ctx.player(user)) and player.quiet)
