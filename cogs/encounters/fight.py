"""An encounter as everyone sees it: the live card, and the players' saves on it."""

from collections import defaultdict
from collections.abc import Sequence

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Detour, Menu
from cogs.core.context import Context
from cogs.core.hooks import Undone, after_undo
from cogs.core.markup import bold, small
from cogs.items import followers
from cogs.players import actors, roster, words
from cogs.saves import rolling, saves
from data.records.characters import Character
from data.records.referee import Encounter
from rules.ozr.adventurer import Adventurer, advantages
from rules.ozr.monsters import Fate, Foe
from rules.refusal import Refusal
from rules.text import listed

OVERVIEW = -1  # in place of a foe's number, on the panel
_CROWD = 8
_FRIEND = Choice("A friend's help", "friend")


def under_way(ctx: Context, id: int) -> Encounter:
    if not (encounter := ctx.ledger.known(Encounter, id)):
        raise Refusal("That encounter is over; see \v/journal show for how it went.")
    return encounter


def fallen(ctx: Context, encounter: Encounter) -> list[Character]:
    """The adventurers who have died in it."""
    dead = (e for e in ctx.all(Character) if isinstance(e.sheet, Adventurer) and not e.sheet.alive)
    return [each for each in dead if each.id in encounter.present or each.id > encounter.id]


def names(foes: Sequence[Foe]) -> str:
    """Each by its label, or in a crowd as in "Redcap 1, 2, 3 and Ogre"."""
    if len(foes) <= _CROWD:
        return listed([foe.label for foe in foes])
    twins = defaultdict(list)
    for foe in foes:
        twins[foe.name].append(str(foe.twin or ""))
    return listed([f"{name} {', '.join(numbers)}".strip() for name, numbers in twins.items()])


def out_of_it(encounter: Encounter) -> list[str]:
    fates = ((fate, [f for f in encounter.foes if f.fate == fate]) for fate in ("defeated", "fled"))
    return [f"{fate.capitalize()}: {names(foes)}" for fate, foes in fates if foes]


@action("encounter")
def show(ctx: Context, id: int) -> Card:
    if not (encounter := ctx.ledger.known(Encounter, id)):
        return Card("The encounter is over")
    party = roster.shown_party(ctx)
    rolled = rolling.saves_under(ctx, id, party)
    latest = {save.character: save for save in rolled}
    lines = [*_foe_lines(encounter), "", bold("The party")]
    for each in party:
        lines.append(f"{bold(each.name)}: {words.brief(each.adventurer)}")
        if each.id in latest:
            lines.append(f"↳ {words.save_summary(latest[each.id], each)}")
    lines += followers.lines(ctx)
    lines += [f"{line} (allied)" for line in _hurts(encounter, "allied")]
    if dead := [each.name for each in fallen(ctx, encounter)]:
        lines.append(f"Dead: {listed(dead)}")
    step = rolling.step_of(rolled)
    buttons = [
        Button("Save", save.to(id, step, False), "main"),
        Button("Save with advantage", save.to(id, step, True)),
        Button("Referee", action_ids.panel.to(id, OVERVIEW)),
    ]
    return Card("Encounter", lines, [buttons, *followers.menu(ctx)], view=show.to(id), live=True)


@action("encounter-save")
def save(ctx: Context, id: int, step: int, advantage: bool) -> Card:
    under_way(ctx, id)
    party = roster.shown_party(ctx)
    if not (found := rolling.rollers(ctx, party)):
        if (mine := roster.active(ctx, Adventurer)) and mine.sheet.alive:
            raise Refusal(f"{mine.name} is not in this fight; join it with \v/party join.")
        raise Detour(
            "You have no adventurer in this fight; make one with a button below.",
            *roster.NEW_ADVENTURER,
        )
    rolled = rolling.saves_under(ctx, id, party)
    if rolling.needs_asking(ctx, found):
        return rolling.ask_who(save.to(id, rolling.step_of(rolled), advantage), found)
    if advantage:
        return _what_helps(found[0], save_helped.to(id, rolling.step_of(rolled), found[0].id))
    if rolling.rolled_since(step, found[0], rolled):
        return _just_rolled(found[0]) if ctx.picked else show(ctx, id)
    in_private = rolling.announce(ctx, *saves.roll(ctx, found[0], False, parent=id))
    return in_private if ctx.picked else show(ctx, id)


@action("encounter-helped")
def save_helped(ctx: Context, id: int, step: int, character: int) -> Card:
    under_way(ctx, id)
    who = actors.require_playable(ctx, actors.clicked(ctx, character, Adventurer))
    if rolling.rolled_since(step, who, rolling.saves_under(ctx, id, [who])):
        return _just_rolled(who)
    if thing := words.picked_thing(ctx, advantages(who.adventurer)):
        helped_by = words.option_for(thing).label
    elif _FRIEND.value in ctx.picked:
        helped_by = "a friend"
    else:
        raise gone()
    return rolling.announce(ctx, *saves.roll(ctx, who, True, helped_by=helped_by, parent=id))


@after_undo(Encounter)
def _undone(ctx: Context, before: Encounter | None, after: Encounter | None) -> Undone | None:
    return Undone(reopened=show(ctx, after.id)) if after and not before else None


def _just_rolled(character: Character) -> Card:
    return Card(f"{character.name} has rolled", ["See the encounter's card."], private=True)


def _what_helps(character: Character, action: str) -> Card:
    options = [*map(words.option_for, advantages(character.adventurer)), _FRIEND]
    menu = Menu("Pick one to roll", action, options)
    return Card(f"What helps {character.name}?", [], [menu], private=True)


def _hurts(encounter: Encounter, fate: Fate) -> list[str]:
    """Players see how hurt a foe is, and never its traits."""
    by_harms = defaultdict(list)
    for foe in encounter.foes:
        if foe.fate == fate:
            by_harms[foe.harms].append(foe)
    return [
        f"{names(foes)}{f' · hurt ×{harms}' if harms else ''}"
        for harms, foes in sorted(by_harms.items())
    ]


def _foe_lines(encounter: Encounter) -> list[str]:
    return [
        bold("Foes"),
        *(_hurts(encounter, "standing") or ["None is left standing."]),
        *out_of_it(encounter),
        *map(small, encounter.latest),
    ]
