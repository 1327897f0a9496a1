"""What a call's card offers in place of a hungry day. `time/meals.py` answers its buttons."""

from cogs import roster
from cogs.core.actions import declare, key
from cogs.core.cards import Button
from cogs.core.table import Context
from data.records.characters import Character
from data.records.referee import Call
from rules.ozr import gear
from rules.text import listed


@declare("call-feed")
def feed(ctx: Context, id: int, step: str) -> None: ...


@declare("call-eat")
def eat_other(ctx: Context, id: int, step: str) -> None: ...


def step(call: Call) -> str:
    return key(sorted(call.unfed.items()))


def offer(
    ctx: Context, call: Call, unfed: list[tuple[Character, int]]
) -> tuple[list[str], list[Button]]:
    if not unfed:
        return [], []
    ids, lines, buttons = (call.id, step(call)), [], []
    if fed := [each.name for each in roster.shown_party(ctx) if gear.days_of_food(each.adventurer)]:
        lines.append(f"A day's food spares a save. Food to share: {listed(fed)}.")
        buttons.append(Button("Share food", feed.to(*ids)))
    if any(gear.expendables(each.adventurer) for each, _ in unfed):
        buttons.append(Button("Eat something else", eat_other.to(*ids)))
    return lines, buttons
