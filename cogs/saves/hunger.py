"""What a call's card offers in place of a hungry day. `time/meals.py` answers its buttons."""

from cogs.core import action_ids
from cogs.core.actions import key
from cogs.core.cards import Button
from cogs.core.context import Context
from cogs.players import roster
from data.records.characters import Character
from data.records.referee import Call
from rules.language import tr
from rules.ozr import gear
from rules.text import listed


def step(call: Call) -> str:
    return key(sorted(call.unfed.items()))


def offer(
    ctx: Context, call: Call, unfed: list[tuple[Character, int]]
) -> tuple[list[str], list[Button]]:
    if not unfed:
        return [], []
    ids, lines, buttons = (call.id, step(call)), [], []
    if fed := [each.name for each in roster.shown_party(ctx) if gear.days_of_food(each.adventurer)]:
        lines.append(tr("A day's food spares a save. Food to share: {names}.", names=listed(fed)))
        buttons.append(Button(tr("Share food"), action_ids.call_feed.to(*ids)))
    if any(gear.expendables(each.adventurer) for each, _ in unfed):
        buttons.append(Button(tr("Eat something else"), action_ids.call_eat.to(*ids)))
    return lines, buttons
