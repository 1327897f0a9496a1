"""The card of a roll on a table, and its buttons: again, reveal, the fight and the loot."""

import dataclasses
from collections.abc import Iterable, Sequence

from msgspec.structs import astuple, replace

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Field, Form, Reply
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import loot
from cogs.referee import tables
from cogs.referee.encounters import fight, moves, panel
from cogs.referee.preparation import NPCS
from data.records.base import new_id
from data.records.tables import Deck, Outcome, Press, TableRoll
from data.tables import Found
from rules import limits
from rules.ozr import loot_line
from rules.ozr.foes_line import muster, reads_as_foes
from rules.refusal import Refusal
from rules.tables.rolling import Result
from rules.tables.table import unspoiled
from rules.text import count, shorten


def roll(table: Table, found: Found, times: int, private: bool) -> Card:
    name = found.table.name
    results = [each for each in tables.roll(table, found, times) if each.steps]
    if not results:
        buttons = [Button("Shuffle", shuffle.to(found.id, times, private), "main")] * table.referee
        said = "Every entry has come up." if buttons else "It is spent until a referee shuffles it."
        return Card(name, [said], [buttons], private=True, fresh=not private)
    outcomes = tuple(
        tables.outcome(_with_offers(table, each), private and table.referee) for each in results
    )
    rolled = TableRoll(
        id=new_id(),
        table=found.id,
        name=name,
        times=times,
        outcomes=outcomes,
        left=_left(table, found),
        private=private,
    )
    lines = _lines(table, rolled)
    if private and table.referee:
        table.log_secret(f"Rolled on {name}", *lines)
    else:
        table.log(f"{table.caller.name} rolls on {name}", *lines, private=private)
    buttons = _buttons(rolled) if table.referee or not private else []
    if buttons:
        table.make_room(table.all(TableRoll), limits.TABLE_ROLLS)
        table.add(rolled)
    return _card(rolled, lines, buttons)


@action("table-roll")
def again(table: Table, id: int, times: int, private: bool, nonce: int) -> Card:
    if not 1 <= times <= limits.REPEATS:
        raise gone()
    card = roll(table, tables.by_id(table, id), times, private)
    if nonce and table.notes.rolled:
        table.once(nonce)
    return dataclasses.replace(card, fresh=not (private and nonce))


@action("table-shuffle-roll", referee=True)
def shuffle(table: Table, id: int, times: int, private: bool) -> Card:
    """For a deck that is spent, so a second press does not shuffle it again."""
    found = tables.by_id(table, id)
    if not 1 <= times <= limits.REPEATS:
        raise gone()
    if not _left(table, found):
        tables.shuffle(table, found)
    return roll(table, found, times, private)


@action("table-reveal", referee=True)
def reveal(table: Table, id: int) -> Card:
    rolled = _rolled(table, id)
    if "reveal" not in rolled.pressed:
        _post(table, [each.text or each.foes or each.loot for each in rolled.outcomes])
    return _pressed(table, rolled, "reveal")


@action("table-sign", referee=True)
def foreshadow(table: Table, id: int) -> Card:
    rolled = _rolled(table, id)
    if "sign" not in rolled.pressed:
        _post(table, [each.sign for each in rolled.outcomes])
    return _pressed(table, rolled, "sign")


@action("table-fight", referee=True)
def start_fight(table: Table, id: int) -> Reply:
    rolled = _rolled(table, id)
    if "fight" not in rolled.pressed:
        foes = table.field("foes", limits.TEXT, required="foes" in table.typed)
        if not (foes := foes or _foes(table, rolled)):
            return panel.foes_form(start_fight.to(id))
        if encounter := moves.here(table):
            moves.add(table, encounter, foes)
        card = fight.show(table, (encounter or moves.start(table, foes)).id)
        table.posts.append(dataclasses.replace(card, fresh=True))
    return _pressed(table, rolled, "fight")


@action("table-loot", referee=True)
def show_loot(table: Table, id: int) -> Reply:
    rolled = _rolled(table, id)
    if "loot" not in rolled.pressed:
        line = table.field("loot", limits.TEXT) or ", ".join(
            e.loot for e in rolled.outcomes if e.loot
        )
        try:
            haul = loot_line.read(table.dice, line)
        except Refusal as reason:
            if table.typed:
                raise
            hint, line = shorten(str(reason), limits.NAME), line[: limits.TEXT]
            field = Field("loot", "Loot", line, hint, True, limits.TEXT, paragraph=True)
            return Form("What is found?", show_loot.to(id), [field])
        table.posts.append(loot.laid_out(table, haul))
    return _pressed(table, rolled, "loot")


def _with_offers(table: Table, result: Result) -> Result:
    """An entry that is nothing but loot, or nothing but foes, needs no label."""
    if result.foes or result.loot or not result.text:
        return result
    if loot_line.reads_as_loot(result.text):
        return result._replace(loot=result.text)
    short = len(result.text) <= limits.NAME
    if short and reads_as_foes(result.text, list(NPCS.known(table).values())):
        return result._replace(foes=result.text)
    return result


def _foes(table: Table, rolled: TableRoll) -> str:
    """Nothing if they cannot be mustered as they are written, so that the referee is asked."""
    line = "; ".join(each.foes for each in rolled.outcomes if each.foes)
    try:
        muster(lambda sides: 1, line, list(NPCS.known(table).values()), [])
    except Refusal:
        return ""
    return line if len(line) <= limits.TEXT else ""


def _left(table: Table, found: Found) -> int | None:
    if not found.table.deck:
        return None
    deck = table.get(Deck, found.id) or Deck(id=found.id, drawn="0")
    unspent = found.table.odds.possible & ~int(deck.drawn, 16) & ~int(found.table.gaps, 16)
    return max(found.table.size - deck.dealt, 1) if unspent else 0


def _rolled(table: Table, id: int) -> TableRoll:
    if not (rolled := table.get(TableRoll, id)):
        raise gone()
    return rolled


def _post(table: Table, texts: Sequence[str]) -> None:
    if texts := list(filter(None, map(unspoiled, texts))):
        table.log(*texts, recap=True)
        table.posts.append(Card("", texts))


def _pressed(table: Table, rolled: TableRoll, press: Press) -> Card:
    if press not in rolled.pressed:
        rolled = table.put(replace(rolled, pressed=(*rolled.pressed, press)))
    return _card(rolled, _lines(table, rolled), _buttons(rolled))


def _lines(table: Table, rolled: TableRoll) -> list[str]:
    outcomes: Iterable[Outcome] = rolled.outcomes
    if not (rolled.private and table.referee):
        outcomes = (Outcome(*map(unspoiled, astuple(each))) for each in outcomes)
    lines = [line for each in outcomes for line in _told(each)]
    if rolled.left is not None:
        lines.append(small(f"{count(rolled.left, 'entry', 'entries')} left in the deck"))
    return lines


def _told(outcome: Outcome) -> list[str]:
    parts = {"Sign": outcome.sign, "Foes": outcome.foes, "Loot": outcome.loot}
    lines = [
        f"{bold(name)} {part}" for name, part in parts.items() if part not in ("", outcome.text)
    ]
    told = [*filter(None, [outcome.text]), *lines] or ["Nothing: no entry has that roll."]
    return [*told, small(outcome.dice)] if outcome.dice else told


def _buttons(rolled: TableRoll) -> list[Button]:
    id, outcomes, offers = rolled.id, rolled.outcomes, dict[Press, Button]()
    if rolled.private and any(each.sign for each in outcomes):
        offers["sign"] = Button("Post the sign", foreshadow.to(id))
    if rolled.private and any(each.text or each.foes or each.loot for each in outcomes):
        offers["reveal"] = Button("Reveal", reveal.to(id))
    if any(each.foes for each in outcomes):
        offers["fight"] = Button("Start the fight", start_fight.to(id), "main")
    if any(each.loot for each in outcomes):
        offers["loot"] = Button("Show the loot", show_loot.to(id), "main")
    return [button for press, button in offers.items() if press not in rolled.pressed]


def _card(rolled: TableRoll, lines: Sequence[str], buttons: Sequence[Button]) -> Card:
    once_more = Button("Again", again.to(rolled.table, rolled.times, rolled.private, rolled.id))
    return Card(rolled.name, lines, [[once_more, *buttons]], private=rolled.private)
