"""The referee's side of a room: the rest of its key, with a button for each thing in it."""

from collections.abc import Iterator

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone, key
from cogs.core.cards import (
    Button,
    Card,
    Choice,
    Field,
    Menu,
    Reply,
    Row,
    choices,
    referee_card,
    referee_form,
)
from cogs.core.context import Context
from cogs.core.markup import bold, small, struck
from cogs.dungeons import moves, reading_aloud, words
from cogs.encounters import moves as encounters
from cogs.encounters import panel
from cogs.players import roster
from cogs.time import checks
from data.records.base import new_id
from data.records.dungeons import KeptKey
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon import clearance, delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import paragraphs, quotations
from rules.dungeon.plan import OUTSIDE, Exit
from rules.ozr.adventurer import AnyHarm
from rules.refusal import Refusal
from rules.secrecy import Secret, public

_ROOMS_OFFERED = 25
_UNTOLD = small("Its opening and signs reach players when you pick them under Read aloud…")
_NO_HARM = "no harm"


def draw(ctx: Context, dungeon: Opened, number: int, *news: Secret) -> Card:
    if not (room := dungeon.plan.room(number)):
        raise gone()
    kept, ids = moves.keyed(ctx, dungeon, number), (dungeon.id, number)
    is_here, exits = number == dungeon.progress.here, dungeon.plan.exits_of(number)
    on_their_card = is_here and clearance.allows(kept.cleared, kept.key.aloud)
    lines = [*news, *([] if on_their_card else map(words.quoted, paragraphs(kept.key.aloud)))]
    lines += [*words.prose(kept.key.notes), *_contents(ctx, dungeon, kept)]
    lines += [bold("Exits"), *(_exit_line(dungeon, way) for way in exits)] if exits else []
    if is_here and _fight_left_behind(ctx, dungeon):
        lines.append(bold("The fight in another room is still open."))
    untold = [_UNTOLD] if _untold(dungeon, kept) else []
    tools: list[Button[Secret]] = [
        Button("Edit", action_ids.room_edit.to(*ids)),
        Button("Add a room", action_ids.room_add.to(*ids)),
        Button("Dungeon", action_ids.dungeon.to(dungeon.id)),
    ]
    if is_here:
        now = roster.clock(ctx).now
        waits = [Button("See the check", checks.show.to(now), "main")]
        search = [Button("Spend a turn", checks.explore.to(now, 1))]
        tools[:0] = waits if moves.unsettled_check(ctx) else search
    else:
        tools.insert(0, Button("Bring the party here", action_ids.room_bring.to(*ids)))
    if public(room.name) and not clearance.allows(dungeon.named, room.title):
        tools.insert(0, Button("Tell its name", action_ids.room_name.to(*ids, key(room.title))))
    beside = (dungeon.plan.room(way.end) for way in exits)
    options = [Choice(f"Look at {each.title}", f"look {each.number}") for each in beside if each]
    options += [choice for choice, _ in _marks(dungeon, kept)]
    options += [Choice("Delete this room", "delete")]
    rows: list[Row[Secret]] = [
        list(_buttons(ctx, dungeon, kept)) if is_here else [],
        reading_aloud.menu(ctx, _to_read(dungeon, kept), _read.to(*ids, new_id())),
        _ways_to_open(dungeon) if is_here else [],
        tools,
        Menu("More…", action_ids.room_more.to(*ids), options),
    ]
    return referee_card(room.title, [*lines, *untold], rows, view=show.to(*ids))


def has_news(ctx: Context, dungeon: Opened, first_visit: bool) -> bool:
    """Whether a referee should be shown this side as the party comes in."""
    here = dungeon.progress.here
    kept = moves.keyed(ctx, dungeon, here)
    noted = kept.key.notes or any(way.note for way in dungeon.plan.exits_of(here))
    if _fight_left_behind(ctx, dungeon) or _ways_to_open(dungeon):
        return True
    if first_visit:
        room = dungeon.plan.room(here)
        unnamed = room and room.name and not clearance.allows(dungeon.named, room.title)
        untold = unnamed or _untold(dungeon, kept)
        return bool(noted or untold or any(_buttons(ctx, dungeon, kept)))
    lurking = kept.foes and here not in dungeon.progress.slain
    return bool(lurking or delve.armed(kept.key, dungeon.progress, here))


def mark(ctx: Context, dungeon: Opened, room: int) -> Card:
    """Mark a trap, foes or treasure as gone or back, by the pick from “More…”."""
    kept = moves.keyed(ctx, dungeon, room)
    for choice, progress in _marks(dungeon, kept):
        if choice.value in ctx.picked:
            dungeon = moves.remember(ctx, dungeon, progress)
            ctx.log_secret(f"{dungeon.kept.name}: {choice.label}")
            break
    return draw(ctx, dungeon, room)


@action("room-key", referee=True)
def show(ctx: Context, id: int, room: int) -> Card:
    return draw(ctx, moves.opened(ctx, id), room)


@action("room-referee", referee=True)
def here(ctx: Context, id: int) -> Card:
    dungeon = moves.opened(ctx, id)
    if not dungeon.progress.here:
        raise Refusal("The party has left that dungeon; look at its rooms with \v/dungeon room.")
    return draw(ctx, dungeon, dungeon.progress.here)


@action("room-trap", referee=True)
def _call_trap(ctx: Context, id: int, room: int, at: int) -> Card:
    dungeon = moves.opened(ctx, id)
    kept = moves.keyed(ctx, dungeon, room)
    if trap := delve.armed(kept.key, dungeon.progress, room).get(at):
        stakes = clearance.shown(kept.cleared, trap.stakes)
        ctx.posts.insert(0, moves.call_trap(ctx, dungeon, room, at, stakes, trap.harm))
    return show(ctx, id, room)


@action("room-trap-words", referee=True)
def _word_trap(ctx: Context, id: int, room: int, at: int) -> Reply:
    """Opens a form filled in with the file's words, and calls the trap when that comes back."""
    dungeon = moves.opened(ctx, id)
    held = moves.keyed(ctx, dungeon, room).key
    if not (trap := delve.armed(held, dungeon.progress, room).get(at)):
        return show(ctx, id, room)
    harms: tuple[AnyHarm, ...] = "injury", "exhaustion", "injury or exhaustion"
    if "stakes" not in ctx.typed:
        fields = [
            Field("stakes", "What the players will read", public(trap.stakes), limit=limits.LINE),
            Field("harm", "At stake", trap.harm or _NO_HARM, choices=choices([*harms, _NO_HARM])),
        ]
        return referee_form("Call the trap", _word_trap.to(id, room, at), fields)
    stakes = public(ctx.barred_field("stakes", limits.LINE))
    harm = next((each for each in harms if each == ctx.field("harm")), None)
    ctx.posts.insert(0, moves.call_trap(ctx, dungeon, room, at, stakes, harm))
    return show(ctx, id, room)


@action("room-fight", referee=True)
def _start_fight(ctx: Context, id: int, room: int) -> Card:
    dungeon = moves.opened(ctx, id)
    if _can_fight(ctx, dungeon, moves.keyed(ctx, dungeon, room)):
        ctx.posts.insert(0, moves.start_fight(ctx, dungeon, room))
    return show(ctx, id, room)


@action("room-fight-end", referee=True)
def _end_fight(ctx: Context, id: int, room: int, encounter: int) -> Card:
    panel.end(ctx, encounter)
    return show(ctx, id, room)


@action("room-treasure", referee=True)
def _show_treasure(ctx: Context, id: int, room: int) -> Card:
    dungeon = moves.opened(ctx, id)
    if moves.keyed(ctx, dungeon, room).key.treasure and room not in dungeon.progress.taken:
        ctx.posts.append(moves.show_treasure(ctx, dungeon, room))
    return show(ctx, id, room)


@action("room-read", referee=True)
def _read(ctx: Context, id: int, room: int, nonce: int) -> Card:
    dungeon = moves.opened(ctx, id)
    kept = moves.keyed(ctx, dungeon, room)
    picked = reading_aloud.post(ctx, _to_read(dungeon, kept), nonce)
    if any(text in picked for text in _untold(dungeon, kept)):
        dungeons.clear_key(ctx.ledger, kept, picked)
    return draw(ctx, dungeon, room)


def _untold(dungeon: Opened, kept: KeptKey) -> list[Secret]:
    """The opening and signs that would be on the room card, were they cleared."""
    texts = kept.key.aloud, *delve.signs(kept.key, dungeon.progress, kept.room)
    return [text for text in texts if public(text) and not clearance.allows(kept.cleared, text)]


def _to_read(dungeon: Opened, kept: KeptKey) -> list[Secret]:
    return [*_untold(dungeon, kept), *quotations(kept.key.notes)]


def _can_fight(ctx: Context, dungeon: Opened, kept: KeptKey) -> bool:
    over = kept.room in dungeon.progress.slain or moves.is_fighting(ctx, dungeon, kept.room)
    return bool(public(kept.foes)) and not over


def _fight_left_behind(ctx: Context, dungeon: Opened) -> int:
    """The id of another room's fight that is still open, which this room's foes would join."""
    if not (fights := dungeon.delve.fights) or not (encounter := encounters.here(ctx)):
        return 0
    rooms = {each.room for each in fights if each.encounter == encounter.id}
    return encounter.id if rooms and dungeon.progress.here not in rooms else 0


def _ways_to_open(dungeon: Opened) -> Row[Secret]:
    """For a key whose exits are on a map elsewhere: the rooms that none leads to yet."""
    plan, here = dungeon.plan, dungeon.progress.here
    reached = plan.depths(start=here)
    apart = [room for room in plan.rooms if room.number not in reached]
    nearest = sorted(apart, key=lambda room: abs(room.number - here))[:_ROOMS_OFFERED]
    rooms = [Choice(room.title, str(room.number)) for room in apart if room in nearest]
    return Menu("Open a way to…", action_ids.room_join.to(dungeon.id, here), rooms) if rooms else []


def _buttons(ctx: Context, dungeon: Opened, kept: KeptKey) -> Iterator[Button[Secret]]:
    progress, ids = dungeon.progress, (dungeon.id, kept.room)
    if encounter := _fight_left_behind(ctx, dungeon):
        yield Button("End that fight", _end_fight.to(*ids, encounter), "main")
    for at, trap in delve.armed(kept.key, progress, kept.room).items():
        label: Secret = f"Call trap {at + 1}" if kept.key.traps[1:] else "Call the trap"
        yield Button(label, _call_trap.to(*ids, at), "danger")
        if not clearance.allows(kept.cleared, trap.stakes):
            label = f"Word trap {at + 1}…" if kept.key.traps[1:] else "Word the trap…"
            yield Button(label, _word_trap.to(*ids, at))
    if _can_fight(ctx, dungeon, kept):
        yield Button("Start the fight", _start_fight.to(*ids), "danger")
    if kept.key.treasure and kept.room not in progress.taken:
        yield Button("Show the treasure", _show_treasure.to(*ids), "main")
    for way in (hidden := delve.hidden(dungeon.plan, progress, kept.room)):
        label = f"Reveal the way to {_whither(dungeon, way)}" if hidden[1:] else "Reveal the door"
        yield Button(label, action_ids.room_reveal.to(*ids, way.number))


def _contents(ctx: Context, dungeon: Opened, kept: KeptKey) -> Iterator[Secret]:
    progress, room, held = dungeon.progress, kept.room, kept.key

    def line(label: str, text: Secret, over: bool, how: str) -> Secret:
        return f"{bold(label)} {struck(text)} ({how})" if over else f"{bold(label)} {text}"

    for at, trap in enumerate(held.traps):
        text = f"{trap.stakes} ({trap.harm})" if trap.harm else trap.stakes
        yield line(
            f"Trap {at + 1}" if held.traps[1:] else "Trap",
            text,
            (room, at) in progress.sprung,
            "spent",
        )
        yield from [small(f"Its sign: {trap.sign}")] if trap.sign else []
    if held.foes:
        state = f" ({len(kept.wounded)} wounded)" if kept.wounded else ""
        state = " (in the fight)" if moves.is_fighting(ctx, dungeon, room) else state
        yield line(
            "Foes left" if kept.survivors else "Foes",
            kept.foes + state,
            room in progress.slain,
            "gone",
        )
        yield from [small(f"Their sign: {held.sign}")] if held.sign else []
    if held.treasure:
        yield line("Treasure", held.treasure, room in progress.taken, "found")


def _marks(dungeon: Opened, kept: KeptKey) -> Iterator[tuple[Choice[Secret], Progress]]:
    """Each change to what is remembered that makes sense here, and where it would lead."""
    progress, room = dungeon.progress, kept.room
    for at, trap in enumerate(kept.key.traps):
        if (room, at) in progress.sprung:
            sprung = tuple(each for each in progress.sprung if each != (room, at))
            yield (
                Choice("The trap is set again", f"arm {at}", trap.stakes),
                replace(progress, sprung=sprung),
            )
        else:
            yield (
                Choice("The trap is disarmed", f"disarm {at}", trap.stakes),
                delve.spring(progress, room, at),
            )
    if room in progress.slain:
        slain = tuple(each for each in progress.slain if each != room)
        yield Choice("The foes are back", "back"), replace(progress, slain=slain)
    elif kept.foes:
        yield Choice("The foes are gone", "gone"), delve.slay(progress, room)
    if room in progress.taken:
        taken = tuple(each for each in progress.taken if each != room)
        yield Choice("The treasure is back", "refill"), replace(progress, taken=taken)
    elif kept.key.treasure:
        yield Choice("The treasure is gone", "empty"), delve.take(progress, room)


def _whither(dungeon: Opened, way: Exit) -> Secret:
    room = dungeon.plan.room(way.end)
    return "outside" if way.end == OUTSIDE or not room else room.title


def _exit_line(dungeon: Opened, way: Exit) -> Secret:
    state = ""
    if way.needs_revealing:
        known = way.number in (*dungeon.progress.revealed, *dungeon.progress.passed)
        state = "found" if known else "" if way.secret else "not revealed"
    line, about = f"{words.looks(way)} → {_whither(dungeon, way)}", [way.note, state]
    return f"{line} ({', '.join(each for each in about if each)})" if any(about) else line
