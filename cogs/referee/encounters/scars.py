"""A named foe keeps its wounds from one encounter to the next, and the dead stay dead.

A foe is taken to be one of a kind if it comes alone, and the referee prepared it as a character.
A press on its panel says otherwise, and so does once coming in a pair.
"""

from msgspec.structs import replace

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card
from cogs.core.markup import small
from cogs.core.table import Table
from cogs.ozr import words
from cogs.referee.preparation import NPCS
from data import content
from data.records.base import new_id
from data.records.referee import Encounter
from data.records.things import Scars
from rules import limits
from rules.ozr import monsters
from rules.ozr.monsters import Foe
from rules.text import fold


def of(table: Table, name: str) -> Scars | None:
    return next((each for each in table.all(Scars) if fold(each.foe.name) == fold(name)), None)


def is_named(table: Table, foe: Foe) -> bool:
    if foe.twin:
        return False
    if scars := of(table, foe.name):
        return not scars.many
    own = NPCS.own(table).get(fold(foe.name))
    common = any(fold(each.name) == fold(foe.name) for each in content.monsters())
    return bool(own and not common and monsters.is_a_character(own.entry))


def mark(table: Table, foe: Foe, many: bool) -> None:
    old = of(table, foe.name)
    if not old:  # an encounter must be able to end
        table.make_room(table.all(Scars), limits.SCARS)
    table.put(Scars(id=old.id if old else new_id(), foe=foe, many=many))


def remember(table: Table, encounter: Encounter) -> None:
    for foe in encounter.foes:
        if (foe.harms or foe.fate == "defeated" or of(table, foe.name)) and is_named(table, foe):
            mark(table, foe, many=False)
        elif foe.twin == 2 and is_named(table, replace(foe, twin=0)) and not of(table, foe.name):
            mark(table, foe, many=True)


def recall(table: Table, id: int, foes: tuple[Foe, ...], since: int) -> tuple[Foe, ...]:
    """The foes of an encounter, with those from `since` on as they were last seen."""
    recalled = list(foes)
    for at, foe in list(enumerate(foes))[since:]:
        if foe.twin or not (scars := of(table, foe.name)) or scars.many:
            continue
        prepared = fold(foe.name) in NPCS.known(table)
        recalled[at] = monsters.as_last_seen(foe if prepared else None, scars.foe)
        if told := state(scars):
            buttons = [
                Button("Make whole", forget.to(scars.id, id, False)),
                Button("That was another one", forget.to(scars.id, id, True)),
            ]
            table.posts.append(Card(f"{foe.name} was met before", told, [buttons], private=True))
    return tuple(recalled)


def state(scars: Scars) -> list[str]:
    foe = scars.foe
    if scars.many or not (foe.harms or foe.fate == "defeated"):
        return []
    if foe.fate == "defeated":
        return ["Fell in an earlier encounter, and stays dead."]
    wounds = [words.trait_text(each) for each in foe.traits if each.lost]
    wounds += [words.item_text(each) for each in foe.items if each.broken]
    return [f"Still wounded: {', '.join(wounds)}"]


@action("scars-forget", referee=True)
def forget(table: Table, id: int, encounter: int, many: bool) -> Card:
    if not (scars := table.get(Scars, id)) or not state(scars):
        raise gone()
    known = NPCS.known(table).get(fold(scars.foe.name))
    whole = monsters.as_foe(known) if known else monsters.healed(scars.foe)
    mark(table, whole, many)
    if fight := table.ledger.known(Encounter, encounter):
        foes = tuple(whole if fold(f.label) == fold(whole.name) else f for f in fight.foes)
        table.put(replace(fight, foes=foes, moves=fight.moves + 1))
    table.log_secret(title := f"{whole.name} is {'one of many' if many else 'whole again'}")
    return Card(title, [small("Each that comes will be unhurt.")] if many else [], private=True)
