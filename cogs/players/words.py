"""How saves, items and changes to an adventurer read."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cogs.core import places
from cogs.core.actions import key
from cogs.core.cards import Card, Choice, Row, Tone
from cogs.core.context import Context
from cogs.core.markup import (
    arrow,
    bold,
    chance,
    face,
    icon,
    quote,
    sections,
    small,
    struck,
    verdict,
)
from cogs.players import lore
from data.records.base import EVERYONE
from data.records.characters import Character, Save
from data.records.referee import Call, Encounter
from rules import limits
from rules.language import number, tr, trn
from rules.ozr import gear, lists, money
from rules.ozr.adventurer import Adventurer, AnyHarm, Item, Trait, crossed_out, useful
from rules.ozr.saves import SaveRoll, highest_success, save_chance
from rules.text import labelled, listed, shorten


def result(success: bool, words: str = "") -> str:
    """Success or Failure with its icon, or other words that say which."""
    return icon("success" if success else "failure", words or verdict(success))


def result_card(
    name: str, stakes: str, success: bool, rolled: list[str], after: list[str], rows: list[Row]
) -> Card:
    """Whose save it is, its result, its dice, and what follows."""
    long = len(stakes) > limits.NAME  # too long to stand over the headline
    return Card(
        result(success),
        sections([*rolled, quote(stakes) if long else ""], after),
        rows,
        "good" if success else "bad",
        above=name if long else dotted(name, stakes),
    )


def roll_lines(roll: SaveRoll, stat: str = "luck", helped_by: str = "") -> list[str]:
    faces, target = [bold(face(each)) for each in roll.faces], highest_success(roll.luck)
    odds = chance(save_chance(roll.luck, roll.advantage))
    needed = tr("{face} or less", face=target) if target > 1 else "1"
    if not roll.advantage:
        rolled = tr("Rolled {die}; needed {needed}", die=faces[0], needed=needed)
        likely = tr("chance {odds}", odds=odds)
    else:
        rolled = tr(
            "Rolled {one} and {other}, kept {kept}; needed {needed}",
            one=faces[0],
            other=faces[1],
            kept=roll.kept,
            needed=needed,
        )
        likely = (
            tr("chance {odds} with advantage from {help}", odds=odds, help=helped_by)
            if helped_by
            else tr("chance {odds} with advantage", odds=odds)
        )
    score = tr("Luck {n}", n=roll.luck) if stat == "luck" else tr("Traits {n}", n=roll.luck)
    notes = [score, likely]
    if target != roll.luck:
        notes.append(tr("A 1 always succeeds") if target == 1 else tr("A 6 always fails"))
    return [rolled, small(" · ".join(notes))]


def roll_line(roll: SaveRoll, stat: str = "luck") -> str:
    """A roll on one line, for a card that gathers many."""
    odds = chance(save_chance(roll.luck, roll.advantage))
    score = tr("luck {n}", n=roll.luck) if stat == "luck" else tr("traits {n}", n=roll.luck)
    if not roll.advantage:
        die = face(roll.kept)
        return tr("rolled {die} against {score}, chance {odds}", die=die, score=score, odds=odds)
    one, other = map(face, roll.faces)
    return tr(
        "rolled {one} and {other}, kept {kept}, against {score}, chance {odds}",
        one=one,
        other=other,
        kept=roll.kept,
        score=score,
        odds=odds,
    )


def save_entry(name: str, reason: str, roll: SaveRoll, stat: str = "luck") -> str:
    """A save as the journal tells it."""
    said = f"{verdict(roll.success)}, {roll_line(roll, stat)}"
    if reason:
        return tr("{name} saves ({stakes}): {result}", name=name, stakes=reason, result=said)
    return tr("{name} saves: {result}", name=name, result=said)


def harm_name(kind: AnyHarm) -> str:
    if kind == "injury":
        return tr("injury")
    return tr("exhaustion") if kind == "exhaustion" else tr("injury or exhaustion")


def harm_heading(kind: AnyHarm) -> str:
    if kind == "injury":
        return tr("Injury")
    return tr("Exhaustion") if kind == "exhaustion" else tr("Injury or exhaustion")


def suffers(name: str, kind: AnyHarm) -> str:
    if kind == "injury":
        return tr("{name} suffers injury", name=name)
    if kind == "exhaustion":
        return tr("{name} suffers exhaustion", name=name)
    return tr("{name} suffers injury or exhaustion", name=name)


def harm_icon(kind: AnyHarm, words: str) -> str:
    return icon("exhaustion" if kind == "exhaustion" else "injury", words)


def stakes_here(ctx: Context, of: Call | Save | None) -> str:
    """Stakes that were told in another channel may not be for everyone in this one."""
    if not of or of.channel not in places.around(ctx.caller):
        return ""
    return of.stakes if isinstance(of, Call) else of.reason


def cause_of_death(ctx: Context, stakes: str) -> str:
    """For the recap, in brackets: what was at stake, or else whom they fought, or else where."""
    fights = (each for each in ctx.owned(Encounter, EVERYONE) if each.channel == ctx.caller.channel)
    foes = [foe.label for each in fights for foe in each.foes if foe.fate == "standing"]
    fought = foes and tr("in a fight with {foes}", foes=shorten(listed(foes), limits.NAME))
    cause = stakes.rstrip(".") or fought or lore.whereabouts(ctx)
    return f" ({cause})" if cause else ""


def save_summary(save: Save, character: Character) -> str:
    said = f"{bold(verdict(save.roll.success or save.bought))}, {roll_line(save.roll)}"
    return dotted(said, _aftermath(save, character))


def save_lines(name: str, save: Save, character: Character) -> list[str]:
    """One of many saves on a card: whose it is and what came of it, over its dice."""
    success = save.roll.success or save.bought
    said = dotted(labelled(name, verdict(success)), _aftermath(save, character))
    return [result(success, said), small(roll_line(save.roll))]


def _aftermath(save: Save, character: Character) -> str:
    if save.harm and any(harm.id == save.id for harm in character.adventurer.harms):
        return tr("{harm} to settle", harm=harm_name(save.harm))
    return tr("choosing") if save.open else save.outcome


def stale() -> str:
    return small(tr("That had changed meanwhile, so nothing was done."))


def dotted(*facts: str) -> str:
    """Short facts on one line. Empty ones are left out."""
    return " · ".join(filter(None, facts))


def trait_text(trait: Trait) -> str:
    return tr("{trait} (crossed out)", trait=struck(trait.label)) if trait.lost else trait.label


def coins(amount: int) -> str:
    return trn("{n} coin", "{n} coins", amount)


def stack_name(item: Item) -> str:
    return f"{item.name} ×{number(item.quantity)}" if item.quantity > 1 else item.name


def about(item: Item) -> str:
    """For an item's line in a menu."""
    worth = tr("worth {price}", price=_worth(item)) if item.total_worth else ""
    return dotted(tr("broken") if item.broken else "", worth, item.note)


def _worth(item: Item) -> str:
    if item.quantity == 1:
        return tr("{price}c", price=item.total_worth)
    if item.odd_coins:
        return tr("{price}c in all", price=item.total_worth)
    return tr("{price}c each", price=item.worth)


def item_text(item: Item, say_protects: bool = True) -> str:
    name = stack_name(item)
    if item.broken:
        return tr("{item} (broken)", item=struck(name))
    notes = [tr("protects")] if item.protects and say_protects else []
    if (supply := gear.supply_of(item)) != "gear" and not lists.ware(item.name):
        notes.append(tr("food") if supply == "food" else tr("light"))
    if item.odd_coins or (item.worth and money.tag(item.worth) not in item.name):
        notes.append(_worth(item))
    return f"{name} ({', '.join(notes)})" if notes else name


def item_lines(item: Item) -> list[str]:
    return [f"• {item_text(item)}", *([small(item.note)] if item.note else [])]


def kit_lines(items: Sequence[Item]) -> list[str]:
    """All that someone carries: what can take harm, the rest, and any notes."""
    lines = []
    if arms := [item for item in items if item.protects]:
        lines.append(icon("armour", f"{bold(tr('Protects'))} {_in_a_row(arms)}"))
    if rest := [item for item in items if not item.protects]:
        lines.append(icon("gear", f"{bold(tr('Gear'))} {_in_a_row(rest)}"))
    return lines + [small(labelled(item.name, item.note)) for item in items if item.note]


def _in_a_row(items: Sequence[Item]) -> str:
    between = "; " if any(", " in item.name for item in items) else ", "  # as in "Crossbow, light"
    return between.join(item_text(item, say_protects=False) for item in items)


def traits_line(traits: Sequence[Trait]) -> str:
    return f"{bold(tr('Traits'))} {', '.join(map(trait_text, traits)) or tr('none')}"


def uses_up(name: str, item: Item, quantity: int) -> str:
    if quantity < item.quantity:
        return tr("{name} uses up {n} of their {item}", name=name, n=quantity, item=item.name)
    return tr("{name} uses up {item}", name=name, item=item.name)


def option_for(thing: Trait | Item, trait_note: str | None = None, item_note: str = "") -> Choice:
    if isinstance(thing, Trait):
        note = tr("trait") if trait_note is None else trait_note
        return Choice(thing.label, f"t{key(thing.name)}", note)
    return Choice(thing.name, f"i{key(thing.name)}", item_note or tr("item"))


def from_the_lists(names: Iterable[str]) -> list[Choice]:
    return [Choice(lists.called(name), name) for name in lists.in_order(names)]


def names_of(names: Iterable[str]) -> list[str]:
    """Listed wares or traits, to suggest."""
    return [lists.called(name) for name in names]


def picked_thing(ctx: Context, things: Sequence[Trait | Item]) -> Trait | Item | None:
    return next((each for each in things if option_for(each).value in ctx.picked), None)


def brief(adventurer: Adventurer) -> str:
    """An adventurer's state on one line."""
    owed = trn("{n} harm to settle", "{n} harms to settle", len(adventurer.harms))
    return dotted(
        tr("luck {n}", n=adventurer.luck),
        ", ".join(map(trait_text, adventurer.traits)),
        icon("injury", bold(owed)) if adventurer.harms else "",
    )


def changes(before: Adventurer, after: Adventurer) -> list[str]:
    """A line for each difference, as in "Luck 2 → 1"."""
    lines = [
        arrow(what, old, new)
        for what, old, new in (
            (tr("XP"), before.xp, after.xp),
            (tr("Traits"), len(before.traits), len(after.traits)),
            (tr("Luck"), before.luck, after.luck),
            (tr("Coins"), before.coins, after.coins),
        )
        if old != new
    ]
    return _trait_changes(before, after) + _item_changes(before, after) + lines


def update(ctx: Context, character: Character, sheet: Adventurer) -> tuple[Character, list[str]]:
    return ctx.put(character.with_sheet(sheet)), changes(character.adventurer, sheet)


def update_all(ctx: Context, sheets: list[tuple[Character, Adventurer]]) -> list[str]:
    """Store several adventurers' changes, with a line for each."""
    changed = ((who, update(ctx, who, sheet)[1]) for who, sheet in sheets)
    return [labelled(bold(who.name), ", ".join(lines) or tr("no change")) for who, lines in changed]


def changed(
    ctx: Context, character: Character, sheet: Adventurer, title: str, tone: Tone = "loot"
) -> Card:
    """Store a change and say what it was."""
    return Card(title, update(ctx, character, sheet)[1], tone=tone)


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
            tr("{trait} is crossed out", trait=name)
            for name in (lost_after - lost_before) & (useful_before - useful_after)
        ),
        *(
            tr("{trait} is back", trait=name)
            for name in (lost_before - lost_after) & (useful_after - useful_before)
        ),
        *(
            tr("New trait: {trait}", trait=trait.name)
            for trait in after.traits
            if trait.name not in names
        ),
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
            lines.append(
                tr("{item} is broken", item=name)
                if broken > 0
                else tr("{item} is repaired", item=name)
            )
            continue
        for label, stack in (name, (name, False)), (tr("{item} (broken)", item=name), (name, True)):
            if old.get(stack, 0) != new.get(stack, 0):
                lines.append(arrow(label, old.get(stack, 0), new.get(stack, 0)))
    return lines
