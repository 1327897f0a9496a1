"""An encounter as everyone sees it: the live card, and the players' saves on it."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Detour, Menu
from cogs.core.context import Context
from cogs.core.hooks import Undone, after_undo
from cogs.core.icons import Icon
from cogs.core.markup import bold, icon, sections, small
from cogs.items import followers
from cogs.players import actors, roster, words
from cogs.saves import fights, rolling, saves
from cogs.saves.harm import harm_card
from data.records.characters import Character, Save
from data.records.referee import Encounter
from rules.language import tr, trn
from rules.ozr.adventurer import Adventurer, advantages
from rules.ozr.monsters import Fate, Foe
from rules.refusal import Refusal
from rules.text import labelled, listed, shorten

OVERVIEW = -1  # in place of a foe's number, on the panel
_CROWD = 3
_FRIEND = "friend"


def under_way(ctx: Context, id: int) -> Encounter:
    if not (encounter := ctx.ledger.known(Encounter, id)):
        raise Refusal(tr("That encounter is over; see \v/journal show for how it went."))
    return encounter


def fallen(ctx: Context, encounter: Encounter) -> list[Character]:
    """The adventurers who have died in it."""
    dead = (e for e in ctx.all(Character) if isinstance(e.sheet, Adventurer) and not e.sheet.alive)
    return [each for each in dead if each.id in encounter.present or each.id > encounter.id]


def names(foes: Sequence[Foe]) -> str:
    """Each by its label, but three or more twins as in "Redcap 1, 2, 3 and Ogre"."""
    twins = defaultdict(list)
    for foe in foes:
        twins[foe.name].append(foe)
    said = []
    for name, kin in twins.items():
        numbers = ", ".join(str(foe.twin) for foe in kin)
        said += [f"{name} {numbers}"] if len(kin) >= _CROWD else [foe.label for foe in kin]
    return listed(said)


def with_fate(encounter: Encounter, fate: Fate) -> list[Foe]:
    return [foe for foe in encounter.foes if foe.fate == fate]


def out_of_it(encounter: Encounter) -> list[str]:
    lines = []
    if defeated := with_fate(encounter, "defeated"):
        lines.append(tr("Defeated: {foes}", foes=names(defeated)))
    if fled := with_fate(encounter, "fled"):
        lines.append(tr("Fled: {foes}", foes=names(fled)))
    return lines


def party_line(character: Character) -> str:
    return labelled(bold(character.name), words.brief(character.adventurer))


def the_dead(ctx: Context, encounter: Encounter) -> list[str]:
    dead = [each.name for each in fallen(ctx, encounter)]
    return [tr("Dead: {names}", names=listed(dead))] if dead else []


@action(action_ids.encounter)
def show(ctx: Context, id: int) -> Card:
    if not (encounter := ctx.ledger.known(Encounter, id)):
        return Card(tr("The encounter is over"), tone="fight")
    party = roster.shown_party(ctx)
    rolled = rolling.saves_under(ctx, id, party)
    latest = {save.character: save for save in rolled}
    ours = [line for each in party for line in _state(encounter, each, latest.get(each.id))]
    ours += followers.lines(ctx)
    ours += [tr("{names} (allied)", names=line) for line in _hurts(encounter, "allied")]
    ours += the_dead(ctx, encounter)
    step = rolling.step_of(rolled)
    buttons = [
        Button(tr("Save"), save.to(id, step, False), "main", "roll"),
        Button(tr("Advantage"), save.to(id, step, True)),
        Button(tr("Referee"), action_ids.panel.to(id, OVERVIEW), icon="referee"),
    ]
    if choosing := _choosing(party, rolled):
        players = roster.mentions(ctx, *(each.player for each in choosing))
        ours.append(icon("waiting", tr("Waiting for {players} to choose.", players=players)))
        buttons.insert(2, Button(tr("Choose"), choose.to(id), icon="waiting"))
    standing = len(with_fate(encounter, "standing"))
    title = trn("{n} foe stands", "{n} foes stand", standing) if standing else tr("No foe stands")
    foes = [*_hurts(encounter, "standing"), *out_of_it(encounter), *map(small, encounter.latest)]
    return Card(
        icon("fight", title),
        sections(foes, ours),
        [buttons, *map(fights.row_aside, followers.menu(ctx))],
        "fight",
        view=show.to(id),
        live=True,
        above=tr("Encounter"),
    )


def brought_down(ctx: Context, id: int) -> Card:
    """The encounter's card as a new message, at the foot of the channel."""
    return dataclasses.replace(show(ctx, id), fresh=True)


@action("encounter-save")
def save(ctx: Context, id: int, step: int, advantage: bool) -> Card:
    under_way(ctx, id)
    party = roster.shown_party(ctx)
    if not (found := rolling.rollers(ctx, party)):
        if (mine := roster.active(ctx, Adventurer)) and mine.sheet.alive:
            raise Refusal(
                tr("{name} is not in this fight; join it with \v/party join.", name=mine.name)
            )
        raise Detour(
            tr("You have no adventurer in this fight; make one with a button below."),
            *roster.new_adventurer(),
        )
    rolled = rolling.saves_under(ctx, id, party)
    if rolling.needs_asking(ctx, found):
        return rolling.ask_who(save.to(id, rolling.step_of(rolled), advantage), found)
    if advantage:
        return _what_helps(found[0], save_helped.to(id, rolling.step_of(rolled), found[0].id))
    if rolling.rolled_since(step, found[0], rolled):
        return _just_rolled(found[0]) if ctx.picked else show(ctx, id)
    result = saves.roll(ctx, found[0], False, parent=id)
    if ctx.picked:
        return _on_private_menu(ctx, *result)
    fights.offer(ctx, saves.standing(ctx, *result))
    return show(ctx, id)


@action("encounter-helped")
def save_helped(ctx: Context, id: int, step: int, character: int) -> Card:
    under_way(ctx, id)
    who = actors.require_playable(ctx, actors.clicked(ctx, character, Adventurer))
    if rolling.rolled_since(step, who, rolling.saves_under(ctx, id, [who])):
        return _just_rolled(who)
    if thing := words.picked_thing(ctx, advantages(who.adventurer)):
        helped_by = words.option_for(thing).label
    elif _FRIEND in ctx.picked:
        helped_by = tr("a friend")
    else:
        raise gone()
    return _on_private_menu(ctx, *saves.roll(ctx, who, True, helped_by=helped_by, parent=id))


@action("encounter-choose")
def choose(ctx: Context, id: int) -> Card:
    """Bring up what a failed save or a harm leaves to choose."""
    under_way(ctx, id)
    party = roster.shown_party(ctx)
    rolled = rolling.saves_under(ctx, id, party)
    if not (found := rolling.rollers(ctx, _choosing(party, rolled))):
        raise Refusal(tr("You have nothing to choose; the card says who has."))
    if not ctx.picked and len(found) > 1:
        menu = rolling.who_menu(tr("Pick one"), choose.to(id), found)
        return Card(tr("For whom?"), [], [menu], private=True)
    who = found[0]
    if failed := next((e for e in rolled if e.open and e.character == who.id), None):
        card = saves.standing(ctx, who, failed)
    else:
        card = harm_card(ctx, who, who.adventurer.harms[0].id)
    return fights.aside(ctx, dataclasses.replace(card, fresh=True))


@after_undo(Encounter)
def _undone(ctx: Context, before: Encounter | None, after: Encounter | None) -> Undone | None:
    return Undone(reopened=show(ctx, after.id)) if after and not before else None


def _choosing(party: Sequence[Character], rolled: Sequence[Save]) -> list[Character]:
    failed = {save.character for save in rolled if save.open}
    return [each for each in party if each.id in failed or each.adventurer.harms]


def _state(encounter: Encounter, character: Character, latest: Save | None) -> list[str]:
    line = party_line(character)
    if broken := [e.name for e in character.adventurer.items if e.broken and e.protects]:
        line += f" · {tr('broken: {items}', items=shorten(', '.join(broken), 60))}"
    if not latest:
        return [line]
    told = [words.save_summary(latest, character)]
    if latest.helped_by:
        told.append(tr("helped by {what}", what=latest.helped_by))
    if latest.reason and latest.channel == encounter.channel:  # it may have moved since
        told.insert(0, latest.reason)
    mark: Icon = "success" if latest.roll.success or latest.bought else "failure"
    return [line, small(icon(mark, " · ".join(told)))]


def _on_private_menu(ctx: Context, character: Character, save: Save) -> Card:
    if ctx.caller.blind:
        return rolling.announce(ctx, character, save)
    return fights.aside(ctx, saves.standing(ctx, character, save))


def _just_rolled(character: Character) -> Card:
    title = tr("{name} has rolled", name=character.name)
    return Card(title, [tr("See the encounter's card.")], private=True)


def _what_helps(character: Character, action: str) -> Card:
    friend = Choice(tr("A friend's help"), _FRIEND)
    options = [*map(words.option_for, advantages(character.adventurer)), friend]
    menu = Menu(tr("Pick one to roll"), action, options)
    return Card(tr("What helps {name}?", name=character.name), [], [menu], private=True)


def _hurts(encounter: Encounter, fate: Fate) -> list[str]:
    """Players see how hurt a foe is, and never its traits."""
    by_harms = defaultdict(list)
    for foe in with_fate(encounter, fate):
        by_harms[foe.harms].append(foe)
    return [
        icon("injury", tr("{foes} · hurt ×{n}", foes=names(foes), n=harms))
        if harms
        else names(foes)
        for harms, foes in sorted(by_harms.items())
    ]
