"""A foe marked One of a kind keeps its wounds between encounters, and if it falls, stays dead."""

from msgspec.structs import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.players import words
from cogs.prepared.preparation import NPCS
from data.records.base import new_id
from data.records.referee import Encounter
from data.records.things import Scars
from rules import limits
from rules.language import tr
from rules.ozr import monsters
from rules.ozr.monsters import Foe, Monster
from rules.secrecy import Secret, public
from rules.text import fold


def remembered() -> str:
    return small(tr("One of a kind: its wounds, or its death, will be remembered."))


def marked(foe: Foe, named: bool) -> str:
    if named:
        return tr("{name} is one of a kind", name=foe.name)
    return tr("{name} is one of many", name=foe.name)


def of(ctx: Context, name: str) -> Scars | None:
    return next((each for each in ctx.all(Scars) if fold(each.foe.name) == fold(name)), None)


def prepared(ctx: Context, name: str) -> Monster | None:
    """The NPC that players know by this name."""
    return next((e for e in NPCS.known(ctx).values() if fold(public(e.name)) == fold(name)), None)


def is_named(ctx: Context, foe: Foe) -> bool:
    """Whether a referee has marked it One of a kind."""
    return not foe.twin and (scars := of(ctx, foe.name)) is not None and not scars.many


def mark(ctx: Context, foe: Foe, many: bool) -> None:
    old = of(ctx, foe.name)
    if not old:  # forget the oldest rather than refuse
        ctx.make_room(ctx.all(Scars), limits.SCARS)
    ctx.put(Scars(id=old.id if old else new_id(), foe=foe, many=many))


def remember(ctx: Context, encounter: Encounter) -> None:
    for foe in encounter.foes:
        if is_named(ctx, foe):
            mark(ctx, foe, many=False)


def recall(ctx: Context, id: int, foes: tuple[Foe, ...], since: int) -> tuple[Foe, ...]:
    """The foes of an encounter, with those from `since` on as they were last seen."""
    recalled = list(foes)
    for at, foe in list(enumerate(foes))[since:]:
        if foe.twin or not (scars := of(ctx, foe.name)) or scars.many:
            continue
        seen = monsters.as_last_seen(foe if prepared(ctx, foe.name) else None, scars.foe)
        recalled[at] = replace(seen, note=foe.note or seen.note)
        if told := state(scars):
            buttons = [
                Button(tr("Make whole"), forget.to(scars.id, id, False)),
                Button(tr("That was another one"), forget.to(scars.id, id, True)),
            ]
            ctx.posts.append(
                referee_card(tr("{name} was met before", name=foe.name), told, [buttons])
            )
    return tuple(recalled)


def state(scars: Scars) -> list[Secret]:
    foe = scars.foe
    if scars.many or not (foe.harms or foe.fate == "defeated"):
        return []
    if foe.fate == "defeated":
        return [tr("Fell in an earlier encounter, and stays dead.")]
    wounds = [words.trait_text(each) for each in foe.traits if each.lost]
    wounds += [words.item_text(each) for each in foe.items if each.broken]
    return [tr("Still wounded: {wounds}", wounds=", ".join(wounds))]


@action("scars-forget", referee=True)
def forget(ctx: Context, id: int, encounter: int, many: bool) -> Card:
    if not (scars := ctx.get(Scars, id)) or not state(scars):
        raise gone()
    known = prepared(ctx, scars.foe.name)
    whole = monsters.as_foe(known) if known else monsters.healed(scars.foe)
    mark(ctx, whole, many)
    if fight := ctx.ledger.known(Encounter, encounter):
        foes = tuple(whole if fold(f.label) == fold(whole.name) else f for f in fight.foes)
        ctx.put(replace(fight, foes=foes, moves=fight.moves + 1))
    title = marked(whole, named=False) if many else tr("{name} is whole again", name=whole.name)
    ctx.log_secret(title)
    return referee_card(title, [small(tr("Each that comes will be unhurt."))] if many else [])


def on_npc_card(ctx: Context, monster: Monster) -> tuple[list[Secret], list[Button]]:
    """What is remembered of it, and the buttons that change that."""
    scars = of(ctx, monsters.as_foe(monster).name)
    if not scars or scars.many:
        return [], [Button(tr("One of a kind"), mark_npc.to(key(monster.name), True))]
    buttons = [Button(tr("One of many"), mark_npc.to(key(monster.name), False))]
    if told := state(scars):
        return told, [Button(tr("Make whole"), forget.to(scars.id, 0, False)), *buttons]
    return [remembered()], buttons


@action("npc-named", referee=True)
def mark_npc(ctx: Context, name_key: str, named: bool) -> Card:
    if not (
        monster := next((e for e in NPCS.known(ctx).values() if key(e.name) == name_key), None)
    ):
        raise gone()
    if is_named(ctx, foe := monsters.as_foe(monster)) != named:
        mark(ctx, foe, many=not named)
        ctx.log_secret(marked(foe, named))
    lines, buttons = on_npc_card(ctx, monster)
    return referee_card(
        foe.name, lines or [small(tr("Each that comes will be unhurt."))], [buttons]
    )
