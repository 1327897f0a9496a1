"""The presses that bring a room's traps, foes and treasure before the players.

Words that came from a file go through a form, so the referee sees just what will be posted.
"""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Card, Choice, Field, Form, Reply, referee_form
from cogs.core.context import Context
from cogs.dungeons import contents, finding, moves, side
from cogs.encounters import panel
from cogs.prepared import tables
from data.records.dungeons import KeptKey
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon import clearance, delve
from rules.dungeon.key import Trap
from rules.language import tr
from rules.ozr.adventurer import AnyHarm
from rules.secrecy import Barred, Secret, public

_HARMS: tuple[AnyHarm, ...] = "injury", "exhaustion", "injury or exhaustion"
_NO_HARM = "no harm"


def mark(ctx: Context, dungeon: Opened, room: int) -> Card:
    """Mark a trap, foes or treasure as gone or back, by the menu's pick."""
    for choice, progress in contents.marks(dungeon, moves.keyed(ctx, dungeon, room)):
        if choice.value in ctx.picked:
            dungeon = moves.remember(ctx, dungeon, progress)
            ctx.log_secret(f"{dungeon.kept.name}: {choice.label}")
            break
    return side.draw(ctx, dungeon, room)


@action(action_ids.room_trap, referee=True)
def _call_trap(ctx: Context, id: int, room: int, at: int) -> Card:
    dungeon, kept = _room(ctx, id, room)
    if trap := delve.armed(kept.key, dungeon.progress, room).get(at):
        moves.remember(ctx, dungeon, delve.spring(dungeon.progress, room, at))
        stakes = clearance.shown(kept.cleared, trap.stakes)
        ctx.posts.insert(0, moves.call_trap(ctx, stakes, trap.harm))
    return side.show(ctx, id, room)


@action(action_ids.room_trap_words, referee=True)
def _word_trap(ctx: Context, id: int, room: int, at: int) -> Reply:
    dungeon, kept = _room(ctx, id, room)
    if trap := delve.armed(kept.key, dungeon.progress, room).get(at):
        if "stakes" not in ctx.typed:
            return _trap_form(_word_trap.to(id, room, at), trap)
        moves.remember(ctx, dungeon, delve.spring(dungeon.progress, room, at))
        _call_as_typed(ctx)
    return side.show(ctx, id, room)


@action(action_ids.room_hazard, referee=True)
def _improvise_trap(ctx: Context, id: int, room: int, nonce: int) -> Reply:
    """A trap that is only in the room's text. The room does not keep it."""
    dungeon, kept = _room(ctx, id, room)
    if "stakes" not in ctx.typed:
        guess = contents.guess(ctx, dungeon, kept)
        trap = (guess and guess.trap) or Trap("", "injury")
        return _trap_form(_improvise_trap.to(id, room, nonce), trap)
    ctx.once(nonce)
    _call_as_typed(ctx)
    return side.show(ctx, id, room)


@action(action_ids.room_fight, referee=True)
def _start_fight(ctx: Context, id: int, room: int) -> Reply:
    dungeon, kept = _room(ctx, id, room)
    if contents.can_fight(ctx, dungeon, kept):
        if not (kept.survivors or _was_seen(ctx, kept, kept.key.foes)):
            return _word_foes(ctx, id, room)
        ctx.posts.insert(0, moves.start_fight(ctx, dungeon, kept, kept.foes))
    return side.show(ctx, id, room)


@action(action_ids.room_foes, referee=True)
def _word_foes(ctx: Context, id: int, room: int) -> Reply:
    """A room with no foes in its key keeps these, so that any left standing stay in it."""
    dungeon, kept = _room(ctx, id, room)
    if moves.is_fighting(ctx, dungeon, room):
        return side.show(ctx, id, room)
    if "foes" not in ctx.typed:
        guess = contents.guess(ctx, dungeon, kept)
        line = kept.foes or (guess.foes if guess else "")
        hint = tr("As in: 3 redcaps, ogre 4hd")
        field = _line("foes", tr("Foes, whose names the players will read"), line, hint)
        return referee_form(tr("Start the fight"), _word_foes.to(id, room), [field])
    line = ctx.barred_field("foes", limits.TEXT, required=True)
    if not kept.key.foes:
        kept = replace(kept, key=replace(kept.key, foes=line))
        dungeons.clear_key(ctx.ledger, kept, [line])
    dungeon = moves.remember(ctx, dungeon, delve.revive(dungeon.progress, room))
    ctx.posts.insert(0, moves.start_fight(ctx, dungeon, kept, line))
    return side.show(ctx, id, room)


@action(action_ids.room_fight_end, referee=True)
def _end_fight(ctx: Context, id: int, room: int, encounter: int) -> Card:
    panel.end(ctx, encounter)
    return side.show(ctx, id, room)


@action(action_ids.room_treasure, referee=True)
def _show_treasure(ctx: Context, id: int, room: int) -> Card:
    dungeon, kept = _room(ctx, id, room)
    line = kept.key.treasure
    if line and room not in dungeon.progress.taken and _was_seen(ctx, kept, line):
        _lay_out(ctx, dungeon, room, line)
    return side.show(ctx, id, room)


@action(action_ids.room_loot, referee=True)
def _word_treasure(ctx: Context, id: int, room: int, nonce: int) -> Reply:
    dungeon, kept = _room(ctx, id, room)
    if kept.key.treasure and room in dungeon.progress.taken:
        return side.show(ctx, id, room)
    if "treasure" not in ctx.typed:
        guess = None if room in dungeon.progress.taken else contents.guess(ctx, dungeon, kept)
        line = kept.key.treasure or (guess.treasure if guess else "")
        return treasure_form(ctx, _word_treasure.to(id, room, nonce), line)
    ctx.once(nonce)
    _lay_out(ctx, dungeon, room, typed_treasure(ctx))
    return side.show(ctx, id, room)


def treasure_form(ctx: Context, action: str, line: Barred) -> Form:
    """Its tables are rolled already, as their rows are a file's words too."""
    rolled = line and tables.treasure(ctx, line)
    hint = tr("As in: 30c, Silver mitre (200c)")
    field = _line("treasure", tr("What the players will find"), rolled, hint)
    return referee_form(tr("Show the treasure"), action, [field])


def typed_treasure(ctx: Context) -> Barred:
    line = ctx.barred_field("treasure", limits.TEXT, required=True)
    finding.require_tables(ctx, line)
    return line


def _room(ctx: Context, id: int, room: int) -> tuple[Opened, KeptKey]:
    dungeon = moves.opened(ctx, id)
    if not dungeon.plan.room(room):
        raise gone()
    return dungeon, moves.keyed(ctx, dungeon, room)


def _was_seen(ctx: Context, kept: KeptKey, line: Barred) -> bool:
    """An earlier release kept no clearance, and posted its buttons under the line itself."""
    stored = ctx.get(KeptKey, kept.id)
    return clearance.allows(kept.cleared, line) or bool(stored and stored.cleared is None)


def _lay_out(ctx: Context, dungeon: Opened, room: int, line: Barred) -> None:
    moves.remember(ctx, dungeon, delve.take(dungeon.progress, room))
    ctx.posts.append(moves.lay_out(ctx, line))


def _line(name: str, label: str, value: Secret, hint: str) -> Field[Secret]:
    return Field(name, label, value[: limits.TEXT], hint, True, limits.TEXT, paragraph=True)


def _trap_form(action: str, trap: Trap) -> Form:
    harms = [
        Choice(tr("Injury"), "injury"),
        Choice(tr("Exhaustion"), "exhaustion"),
        Choice(tr("Injury or exhaustion"), "injury or exhaustion"),
        Choice(tr("No harm"), _NO_HARM),
    ]
    label, hint = tr("What the players will read"), tr("Empty, it says only that a trap is sprung")
    fields: list[Field[Secret]] = [
        Field("stakes", label, public(trap.stakes), hint, limit=limits.LINE, paragraph=True),
        Field("harm", tr("At stake"), trap.harm or _NO_HARM, choices=harms),
    ]
    return referee_form(tr("Call the trap"), action, fields)


def _call_as_typed(ctx: Context) -> None:
    stakes = public(ctx.barred_field("stakes", limits.LINE))
    harm = next((each for each in _HARMS if each == ctx.field("harm")), None)
    ctx.posts.insert(0, moves.call_trap(ctx, stakes, harm))
