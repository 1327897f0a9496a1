"""A foe marked One of a kind keeps its wounds between encounters, and if it falls, stays dead."""

from msgspec.structs import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, referee_card
from cogs.core.markup import small
from cogs.core.table import Table
from cogs.ozr import words
from cogs.referee.preparation import NPCS
from data.records.base import new_id
from data.records.referee import Encounter
from data.records.things import Scars
from rules import limits
from rules.ozr import monsters
from rules.ozr.monsters import Foe, Monster
from rules.secrecy import Secret, public
from rules.text import fold

REMEMBERED = "One of a kind: its wounds, or its death, will be remembered."


def of(table: Table, name: str) -> Scars | None:
    return next((each for each in table.all(Scars) if fold(each.foe.name) == fold(name)), None)


def prepared(table: Table, name: str) -> Monster | None:
    """The NPC that players know by this name."""
    return next((e for e in NPCS.known(table).values() if fold(public(e.name)) == fold(name)), None)


def is_named(table: Table, foe: Foe) -> bool:
    """Whether a referee has marked it One of a kind."""
    return not foe.twin and (scars := of(table, foe.name)) is not None and not scars.many


def mark(table: Table, foe: Foe, many: bool) -> None:
    old = of(table, foe.name)
    if not old:  # forget the oldest rather than refuse
        table.make_room(table.all(Scars), limits.SCARS)
    table.put(Scars(id=old.id if old else new_id(), foe=foe, many=many))


def remember(table: Table, encounter: Encounter) -> None:
    for foe in encounter.foes:
        if is_named(table, foe):
            mark(table, foe, many=False)


def recall(table: Table, id: int, foes: tuple[Foe, ...], since: int) -> tuple[Foe, ...]:
    """The foes of an encounter, with those from `since` on as they were last seen."""
    recalled = list(foes)
    for at, foe in list(enumerate(foes))[since:]:
        if foe.twin or not (scars := of(table, foe.name)) or scars.many:
            continue
        seen = monsters.as_last_seen(foe if prepared(table, foe.name) else None, scars.foe)
        recalled[at] = replace(seen, note=foe.note or seen.note)
        if told := state(scars):
            buttons = [
                Button("Make whole", forget.to(scars.id, id, False)),
                Button("That was another one", forget.to(scars.id, id, True)),
            ]
            table.posts.append(referee_card(f"{foe.name} was met before", told, [buttons]))
    return tuple(recalled)


def state(scars: Scars) -> list[Secret]:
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
    known = prepared(table, scars.foe.name)
    whole = monsters.as_foe(known) if known else monsters.healed(scars.foe)
    mark(table, whole, many)
    if fight := table.ledger.known(Encounter, encounter):
        foes = tuple(whole if fold(f.label) == fold(whole.name) else f for f in fight.foes)
        table.put(replace(fight, foes=foes, moves=fight.moves + 1))
    table.log_secret(title := f"{whole.name} is {'one of many' if many else 'whole again'}")
    return referee_card(title, [small("Each that comes will be unhurt.")] if many else [])


def on_npc_card(table: Table, monster: Monster) -> tuple[list[Secret], list[Button]]:
    """What is remembered of it, and the buttons that change that."""
    scars = of(table, monsters.as_foe(monster).name)
    if not scars or scars.many:
        return [], [Button("One of a kind", mark_npc.to(key(monster.name), True))]
    buttons = [Button("One of many", mark_npc.to(key(monster.name), False))]
    if told := state(scars):
        return told, [Button("Make whole", forget.to(scars.id, 0, False)), *buttons]
    return [small(REMEMBERED)], buttons


@action("npc-named", referee=True)
def mark_npc(table: Table, name_key: str, named: bool) -> Card:
    if not (
        monster := next((e for e in NPCS.known(table).values() if key(e.name) == name_key), None)
    ):
        raise gone()
    if is_named(table, foe := monsters.as_foe(monster)) != named:
        mark(table, foe, many=not named)
        table.log_secret(f"{foe.name} is {'one of a kind' if named else 'one of many'}")
    lines, buttons = on_npc_card(table, monster)
    return referee_card(foe.name, lines or [small("Each that comes will be unhurt.")], [buttons])
