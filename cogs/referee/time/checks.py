"""Encounter checks, which only referees see, and the clicks that follow from them."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action, declare, gone, key
from cogs.core.cards import Button, Card, Choice, Menu, Reply, Row, referee_card
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import loot, words
from cogs.referee import tables
from cogs.referee.encounters import fight, moves, panel
from cogs.referee.preparation import LOCATIONS, NPCS
from cogs.referee.time import light, reminders, upkeep
from cogs.referee.time.words import hour_of, time_of
from data.records.characters import Character
from data.records.referee import Checked
from rules import limits
from rules.ozr import clock as time
from rules.ozr import gear
from rules.ozr.adventurer import Item
from rules.ozr.clock import Check
from rules.ozr.foes_line import reads_as_foes
from rules.ozr.locations import TableEntry
from rules.secrecy import Barred, Secret, public
from rules.text import fold

_KEPT = 8
_SUPPLIES_OFFERED = 50
_OMENS = {
    "nothing": "nothing",
    "supplies": "a supply is used up",
    "foreshadowing": "an encounter is foreshadowed",
    "encounter": "an encounter",
}
_NO_SUPPLY = Choice("Nothing this time", "none")


@declare("travel-on")
def travel_on(table: Table, now: int) -> None: ...


@declare("camp")
def make_camp(table: Table, now: int) -> None: ...


def road_buttons(table: Table) -> list[Button]:
    clock = roster.clock(table)
    if not clock.route or clock.broken_rest or clock.paused_rest:
        return []
    return [
        Button("Travel on", travel_on.to(clock.now), "main"),
        Button("Camp", make_camp.to(clock.now)),
    ]


def record(table: Table, checks: Sequence[Check]) -> Card:
    clock = roster.clock(table)
    kept = (
        *clock.checks,
        *(_placed(table, Checked(check, ""), clock.location) for check in checks),
    )
    table.put(replace(clock, checks=kept[-max(_KEPT, len(checks)) :]))
    table.log_secret(
        *(
            f"Encounter check, {time_of(check.at)}: {check.face}, {_OMENS[check.omen]}"
            for check in checks
            if check.omen != "nothing"
        )
    )
    return show(table, checks[0].at)


@action("checks", referee=True)
def show(table: Table, since: int) -> Card:
    checks = [each for each in roster.clock(table).checks if each.check.at >= since]
    if not checks:
        raise gone()
    lines: list[Secret] = [
        f"{hour_of(c.check.at)} · rolled {c.check.face} · {_OMENS[c.check.omen]}" for c in checks
    ]
    lines += light.warning(table)
    rows: list[Row] = []
    if due := next((e for e in checks if e.check.omen == "supplies" and not e.done), None):
        options = [*(choice for choice, _, _ in _supplies(table)), _NO_SUPPLY]
        rows.append(Menu("What is used up?", use_up.to(since, due.check.at), options))
    if met := next((each for each in reversed(checks) if each.check.entry), None):
        more_lines, more_rows = _meeting(table, since, met)
        lines, rows = lines + more_lines, rows + more_rows
    if not due:
        rows.append(road_buttons(table))
        rows.append([Button("Explore another turn", explore.to(roster.clock(table).now, 1))])
    worst = max(checks, key=lambda each: each.check.face).check
    title = f"Check: {_OMENS[worst.omen]}" if since else "The latest checks"
    return referee_card(title, lines, rows, tone="wary", view=show.to(since))


@action("explore", referee=True)
def explore(table: Table, now: int, turns: int) -> Card:
    upkeep.require_time(table, now)
    if not 1 <= turns <= limits.TURNS:
        raise gone()
    if (clock := roster.clock(table)).route and not clock.route.left:
        table.put(replace(clock, route=None))
    stop = reminders.stop(table, now + turns * time.EXPLORATION_TURN, exploring=True)
    rolled = time.explore(table.dice, now, -((now - stop) // time.EXPLORATION_TURN))
    news, called = upkeep.advance(table, rolled[-1].at)
    when = time_of(rolled[-1].at)
    if news:  # never for a check, or the journal would tell players which turns had one
        table.log(f"The party explores until {when}", *news)
    table.posts += ([Card(when, news)] if news else []) + called
    return record(table, rolled)


@action("check-supply", referee=True)
def use_up(table: Table, since: int, at: int) -> Card:
    checked = _checked(table, at)
    used = [(who, item) for choice, who, item in _supplies(table) if choice.value in table.picked]
    if not checked.done and (used or _NO_SUPPLY.value in table.picked):
        _update(table, replace(checked, done=True))
        table.log()
        for who, item in used[:1]:
            card = words.change_card(
                table, who, gear.use_up(who.adventurer, item), words.uses(item, 1)
            )
            table.log(card.title, *card.lines)
            dark = light.warning(table) if gear.supply_of(item) == "light" else []
            table.posts.append(dataclasses.replace(card, lines=[*card.lines, *dark]))
    return show(table, since)


@action("check-where", referee=True)
def locate(table: Table, since: int, at: int) -> Card:
    checked = _checked(table, at)
    name = next((each for each in LOCATIONS.names(table) if key(each) in table.picked), None)
    if name and not _entry(table, checked):
        _update(table, _placed(table, checked, name))
        table.put(replace(roster.clock(table), location=name))
        table.log_secret(f"The party is at {name}")
    return show(table, since)


@action("check-tell", referee=True)
def tell(table: Table, since: int, at: int) -> Card:
    """Post the sign of what is coming or, where there is no fight, the meeting itself."""
    checked = _checked(table, at)
    if (entry := _entry(table, checked)) and not checked.told:
        text = public(entry.sign if checked.check.omen == "foreshadowing" else entry.text)
        _update(table, replace(checked, told=True))
        table.log(text, recap=bool(text))
        if text:
            table.posts.append(Card("", [text]))
    return show(table, since)


@action("check-start", referee=True)
def start(table: Table, since: int, at: int) -> Reply:
    checked = _checked(table, at)
    if checked.done:
        return show(table, since)
    entry = _entry(table, checked)
    typed = table.barred_field("foes", limits.TEXT, required="foes" in table.typed)
    if not public(foes := typed or (_foes(table, entry) if entry else "")):
        return panel.foes_form(start.to(since, at))
    _update(table, replace(checked, done=True))
    if encounter := moves.here(table):
        moves.add(table, encounter, foes)
    card = fight.show(table, (encounter or moves.start(table, foes)).id)
    if entry and entry.text != foes and not (checked.told and checked.check.omen == "encounter"):
        table.log(text := public(entry.text), recap=True)
        table.posts += [Card("", [text])] if text else []
    table.posts.append(dataclasses.replace(card, fresh=True))
    return show(table, since)


@action("check-loot", referee=True)
def show_loot(table: Table, since: int, at: int) -> Card:
    checked = _checked(table, at)
    if checked.met and public(checked.met.loot) and not checked.looted:
        _update(table, replace(checked, looted=True))
        table.posts.append(loot.found(table, checked.met.loot))
    return show(table, since)


def _meeting(table: Table, since: int, checked: Checked) -> tuple[list[Secret], list[Row]]:
    ids = since, checked.check.at
    rows: list[Row] = []
    buttons = [Button("Start the encounter", start.to(*ids), "main")] if not checked.done else []
    if not (entry := _entry(table, checked)):
        places = [Choice(name, key(name)) for name in LOCATIONS.names(table)[:100]]
        rows = [Menu("Where is the party?", locate.to(*ids), places), buttons]
        return [f"The table's die shows {checked.rolled}. Pick a location to read it."], rows
    place = checked.location if checked.met else f"{checked.location}, {checked.rolled}"
    lines: list[Secret] = ["", f"{bold(place)} {entry.text}"]
    if met := checked.met:
        lines += [small(each) for each in (met.dice, met.loot and f"Loot: {met.loot}") if each]
        buttons += [Button("Show the loot", show_loot.to(*ids))] * bool(
            public(met.loot) and not checked.looted
        )
    foreshadowed = checked.check.omen == "foreshadowing"
    if foreshadowed and entry.sign:
        lines.append(f"{bold('Sign')} {entry.sign}")
    if entry.foes:
        lines.append(small(f"Foes: {entry.foes}"))
    if not checked.told and not checked.done and (entry.sign or not foreshadowed):
        label = "Post the sign" if foreshadowed else "Post it, no fight"
        if foreshadowed or not _foes(table, entry):  # then a fight is the exception
            buttons = [Button(each.label, each.action) for each in buttons]
            buttons.insert(0, Button(label, tell.to(*ids), "main"))
        else:
            buttons.insert(0, Button(label, tell.to(*ids)))
    return lines, [buttons]


def _placed(table: Table, checked: Checked, name: str) -> Checked:
    """A check at a location, with a roll of that table's die if it needs one."""
    location = LOCATIONS.known(table).get(fold(name)) if checked.check.entry else None
    # A dungeon may name a table in a location's place.
    if checked.check.entry and (rolls_on := location.rolls_on if location else name):
        found = tables.named(table, rolls_on)
        met = tables.outcome(tables.roll(table, found)[0]) if found else None
        return replace(checked, location=name, met=met)
    if location and location.sides != checked.sides:
        checked = replace(checked, sides=location.sides, face=table.dice(location.sides))
    checked = replace(checked, location=name)
    entry = _entry(table, checked)
    if entry and (result := tables.within(table, entry)):
        return replace(checked, met=tables.outcome(result))
    return checked


def _entry(table: Table, checked: Checked) -> TableEntry | None:
    if met := checked.met:
        text = met.text or met.foes or met.loot or "Nothing comes of it."
        return TableEntry(text, met.sign, met.foes)
    location = LOCATIONS.known(table).get(fold(checked.location))
    if location and checked.rolled and checked.rolled <= location.sides == checked.sides:
        return location.met(checked.rolled)
    return None


def _foes(table: Table, entry: TableEntry) -> Barred:
    if not entry.foes and reads_as_foes(entry.text, list(NPCS.known(table).values())):
        return entry.text
    return entry.foes


def _supplies(table: Table) -> list[tuple[Choice, Character, Item]]:
    held = [(who, item) for who in roster.party(table) for item in gear.expendables(who.adventurer)]
    return [
        (
            Choice(f"{who.name}: {item.name}", key(who.id, item.name), f"{item.quantity:,} left"),
            who,
            item,
        )
        for who, item in sorted(held, key=lambda pair: pair[1].quantity == 1)[
            : _SUPPLIES_OFFERED - 1
        ]
    ]


def _checked(table: Table, at: int) -> Checked:
    if not (found := [each for each in roster.clock(table).checks if each.check.at == at]):
        raise gone()
    return found[0]


def _update(table: Table, checked: Checked) -> None:
    clock = roster.clock(table)
    checks = (checked if each.check == checked.check else each for each in clock.checks)
    table.put(replace(clock, checks=tuple(checks)))
