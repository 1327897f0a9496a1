"""How saves, items and changes to an adventurer read."""

from collections import Counter
from collections.abc import Sequence

from cogs.core import places
from cogs.core.actions import key
from cogs.core.cards import Card, Choice
from cogs.core.context import Context
from cogs.core.markup import arrow, bold, chance, face, small, struck, verdict
from data.records.characters import Character, Save
from data.records.referee import Call
from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer, Item, Trait, crossed_out, useful
from rules.ozr.saves import SaveRoll, highest_success, save_chance
from rules.text import count


def roll_lines(roll: SaveRoll, stat: str = "luck", helped_by: str = "") -> list[str]:
    faces = " and ".join(bold(face(each)) for each in roll.faces)
    kept = f", kept {roll.kept}" if roll.advantage else ""
    target = highest_success(roll.luck)
    needed = f"{target} or less" if target > 1 else "1"
    notes = [f"Chance {chance(save_chance(roll.luck, roll.advantage))}"]
    if roll.advantage:
        notes[0] += f" with advantage{helped_by and f' from {helped_by}'}"
    if target != roll.luck:
        notes.append("A 1 always succeeds" if target == 1 else "A 6 always fails")
    return [
        f"Rolled {faces}{kept}; needed {needed} ({stat} {roll.luck})",
        small(". ".join(notes)),
    ]


def roll_line(roll: SaveRoll, stat: str = "luck") -> str:
    """A roll on one line, for a card that gathers many."""
    faces = " and ".join(map(face, roll.faces)) + (f", kept {roll.kept}," if roll.advantage else "")
    odds = save_chance(roll.luck, roll.advantage)
    return f"rolled {faces} against {stat} {roll.luck}, chance {odds}"


def stakes_here(ctx: Context, of: Call | Save | None) -> str:
    """Stakes that were told in another channel may not be for everyone in this one."""
    if not of or of.channel not in places.around(ctx.caller):
        return ""
    return of.stakes if isinstance(of, Call) else of.reason


def save_summary(save: Save, character: Character) -> str:
    owed = save.harm and any(harm.id == save.id for harm in character.adventurer.harms)
    state = f"{save.harm} to settle" if owed else "choosing" if save.open else save.outcome
    result = bold(verdict(save.roll.success or save.bought))
    return f"{result}, {roll_line(save.roll)}{state and ' · '}{state}"


def trait_text(trait: Trait) -> str:
    return f"{struck(trait.label)} (crossed out)" if trait.lost else trait.label


def stack_name(item: Item) -> str:
    return f"{item.name} ×{item.quantity:,}" if item.quantity > 1 else item.name


def about(item: Item) -> str:
    """For an item's line in a menu."""
    facts = "broken" * item.broken, item.total_worth and f"worth {_worth(item)}", item.note
    return " · ".join(fact for fact in facts if fact)


def _worth(item: Item) -> str:
    if item.odd_coins:
        return f"{item.total_worth:,}c{' in all' * (item.quantity > 1)}"
    return f"{item.worth:,}c{' each' * (item.quantity > 1)}"


def item_text(item: Item) -> str:
    name = stack_name(item)
    if item.broken:
        return f"{struck(name)} (broken)"
    notes = ["protects"] if item.protects else []
    if (supply := gear.supply_of(item)) != "gear" and not lists.ware(item.name):
        notes.append(supply)
    if item.odd_coins or (item.worth and f"({item.worth:,}c)" not in item.name):
        notes.append(_worth(item))
    return f"{name} ({', '.join(notes)})" if notes else name


def item_lines(item: Item) -> list[str]:
    return [f"• {item_text(item)}", *([small(item.note)] if item.note else [])]


def uses(item: Item, quantity: int) -> str:
    some = f"{quantity:,} of their " if quantity < item.quantity else ""
    return f"uses up {some}{item.name}"


def option_for(thing: Trait | Item, trait_note: str = "trait", item_note: str = "item") -> Choice:
    if isinstance(thing, Trait):
        return Choice(thing.label, f"t{key(thing.name)}", trait_note)
    return Choice(thing.name, f"i{key(thing.name)}", item_note)


def picked_thing(ctx: Context, things: Sequence[Trait | Item]) -> Trait | Item | None:
    return next((each for each in things if option_for(each).value in ctx.picked), None)


def brief(adventurer: Adventurer) -> str:
    """An adventurer's state on one line."""
    parts = [f"luck {adventurer.luck}", ", ".join(map(trait_text, adventurer.traits))]
    if adventurer.harms:
        parts.append(bold(f"{count(len(adventurer.harms), 'harm')} to settle"))
    return " · ".join(filter(None, parts))


def changes(before: Adventurer, after: Adventurer) -> list[str]:
    """A line for each difference, as in "Luck 2 → 1"."""
    lines = [
        arrow(what, old, new)
        for what, old, new in (
            ("XP", before.xp, after.xp),
            ("Traits", len(before.traits), len(after.traits)),
            ("Luck", before.luck, after.luck),
            ("Coins", before.coins, after.coins),
        )
        if old != new
    ]
    return _trait_changes(before, after) + _item_changes(before, after) + lines


def update(ctx: Context, character: Character, sheet: Adventurer) -> tuple[Character, list[str]]:
    return ctx.put(character.with_sheet(sheet)), changes(character.adventurer, sheet)


def update_all(ctx: Context, sheets: list[tuple[Character, Adventurer]]) -> list[str]:
    """Store several adventurers' changes, with a line for each."""
    changed = ((who, update(ctx, who, sheet)[1]) for who, sheet in sheets)
    return [f"{bold(who.name)}: {', '.join(lines) or 'no change'}" for who, lines in changed]


def change_card(ctx: Context, character: Character, sheet: Adventurer, did: str) -> Card:
    """Store a change and say what it was."""
    _, lines = update(ctx, character, sheet)
    return Card(f"{character.name} {did}", lines)


def _trait_changes(before: Adventurer, after: Adventurer) -> list[str]:
    lost_before, lost_after = (
        Counter(t.label for t in crossed_out(a.traits)) for a in (before, after)
    )
    useful_before, useful_after = (
        Counter(t.label for t in useful(a.traits)) for a in (before, after)
    )
    names = {trait.name for trait in before.traits} | {""}
    return [
        *(
            f"{name} is crossed out"
            for name in (lost_after - lost_before) & (useful_before - useful_after)
        ),
        *(
            f"{name} is back"
            for name in (lost_before - lost_after) & (useful_after - useful_before)
        ),
        *(f"New trait: {trait.name}" for trait in after.traits if trait.name not in names),
    ]


def _item_changes(before: Adventurer, after: Adventurer) -> list[str]:
    old, new = (
        {(item.name, item.broken): item.quantity for item in sheet.items}
        for sheet in (before, after)
    )
    lines = []
    for name in dict.fromkeys(name for name, _ in [*old, *new]):
        whole, broken = (new.get((name, b), 0) - old.get((name, b), 0) for b in (False, True))
        if whole == -broken and abs(whole) == 1:
            lines.append(f"{name} is {'broken' if broken > 0 else 'repaired'}")
            continue
        for label, stack in (name, (name, False)), (f"{name} (broken)", (name, True)):
            if old.get(stack, 0) != new.get(stack, 0):
                lines.append(arrow(label, old.get(stack, 0), new.get(stack, 0)))
    return lines
