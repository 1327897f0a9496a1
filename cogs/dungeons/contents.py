"""A room's traps, foes and treasure, as the referee's side shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.cards import Button, Choice
from cogs.core.context import Context
from cogs.core.icons import Icon
from cogs.core.markup import bold, icon, small, struck
from cogs.dungeons import moves, words
from cogs.players.words import harm_name
from cogs.prepared.preparation import NPCS
from cogs.saves import fights
from data.records.base import new_id
from data.records.dungeons import KeptKey
from data.repositories.dungeons import Opened
from rules.dungeon import clearance, delve, suggestions
from rules.dungeon.delve import Progress
from rules.dungeon.key import Trap, joined
from rules.dungeon.plan import Exit
from rules.language import tr, trn
from rules.secrecy import Barred, Secret, public
from rules.text import shorten

_GUESS = 70  # letters of a suggestion on the card. Its form has the whole


class Guess(NamedTuple):
    """What a room's text suggests. None of it is stored until the referee sends its form."""

    foes: Barred
    trap: Trap | None
    treasure: Barred
    exits: list[Exit]


def is_prepared(kept: KeptKey) -> bool:
    """Whether we or the referee wrote it for play, so that there is nothing to suggest."""
    return bool(kept.key.aloud) and all(
        clearance.allows(kept.cleared, text) for text in (kept.key.aloud, kept.key.notes)
    )


def guess(ctx: Context, dungeon: Opened, kept: KeptKey) -> Guess | None:
    if is_prepared(kept):
        return None
    text = joined([kept.key.aloud, kept.key.notes])
    known = {way.end for way in dungeon.plan.exits_of(kept.room)}
    return Guess(
        suggestions.foes(text, NPCS.known(ctx)),
        suggestions.trap(text),
        suggestions.treasure(text),
        [way for way in suggestions.exits(dungeon.plan, kept.room, text) if way.end not in known],
    )


def lines(ctx: Context, dungeon: Opened, kept: KeptKey, guessed: Guess | None) -> Iterator[Secret]:
    progress, room, held = dungeon.progress, kept.room, kept.key

    def line(mark: Icon, label: str, text: Secret, over: str) -> Secret:
        said = f"{struck(text)} ({over})" if over else text
        return icon(mark, f"{bold(label)} {said}")

    def sign(text: Barred) -> list[Secret]:
        on_their_card = room == progress.here and clearance.shown(kept.cleared, text) == text
        return [small(tr("Sign: {sign}", sign=text))] if text and not on_their_card else []

    for at, trap in enumerate(held.traps):
        label = tr("Trap {n}", n=at + 1) if held.traps[1:] else tr("Trap")
        text = f"{trap.stakes} ({harm_name(trap.harm)})" if trap.harm else trap.stakes
        yield line("injury", label, text, tr("spent") * ((room, at) in progress.sprung))
        yield from sign(trap.sign)
    if held.foes:
        foes: Secret = kept.foes
        if moves.is_fighting(ctx, dungeon, room):
            foes = tr("{foes} (in the fight)", foes=foes)
        elif kept.wounded:
            foes = trn("{foes} ({n} wounded)", "{foes} ({n} wounded)", len(kept.wounded), foes=foes)
        label = tr("Foes left") if kept.survivors else tr("Foes")
        yield line("fight", label, foes, tr("gone") * (room in progress.slain))
        yield from sign(held.sign)
    if held.treasure:
        yield line("coins", tr("Treasure"), held.treasure, tr("found") * (room in progress.taken))
    if guessed:
        yield from (small(each) for each in _suggested(dungeon, kept, guessed))
    if room == progress.here and fight_left_behind(ctx, dungeon):
        yield bold(tr("The fight in another room is still open."))


def buttons(
    ctx: Context, dungeon: Opened, kept: KeptKey, guessed: Guess | None
) -> Iterator[Button[Secret]]:
    """A label that ends in “…” opens a form, as all must that would post a file's words."""
    progress, held, ids = dungeon.progress, kept.key, (dungeon.id, kept.room)
    if encounter := fight_left_behind(ctx, dungeon):
        yield Button(tr("End that fight"), action_ids.room_fight_end.to(*ids, encounter), "main")
    for at, trap in delve.armed(held, progress, kept.room).items():
        label = tr("Call trap {n}", n=at + 1) if held.traps[1:] else tr("Call the trap")
        if clearance.allows(kept.cleared, trap.stakes):
            yield Button(label, action_ids.room_trap.to(*ids, at), "danger")
        else:
            yield Button(f"{label}…", action_ids.room_trap_words.to(*ids, at), "danger")
    foes, loot = action_ids.room_foes.to(*ids), action_ids.room_loot.to(*ids, new_id())
    if can_fight(ctx, dungeon, kept):
        if kept.survivors or clearance.allows(kept.cleared, held.foes):
            yield Button(tr("Start the fight"), action_ids.room_fight.to(*ids), "danger")
        else:
            yield Button(tr("Start the fight…"), foes, "danger")
    elif guessed and not moves.is_fighting(ctx, dungeon, kept.room):
        yield Button(tr("Foes…"), foes)
    if guessed and not held.traps:
        yield Button(tr("Trap…"), action_ids.room_hazard.to(*ids, new_id()))
    if held.treasure and kept.room not in progress.taken:
        if clearance.allows(kept.cleared, held.treasure):
            yield Button(tr("Show the treasure"), action_ids.room_treasure.to(*ids))
        else:
            yield Button(tr("Show the treasure…"), loot)
    elif guessed and not held.treasure:
        yield Button(tr("Treasure…"), loot)
    if guessed:
        yield Button(tr("Exits…"), action_ids.room_exits.to(*ids, ""))
    for way in (hidden := delve.hidden(dungeon.plan, progress, kept.room)):
        to = tr("Reveal the way to {room}", room=words.whither(dungeon, way))
        reveal = action_ids.room_reveal.to(*ids, way.number)
        yield Button(to if hidden[1:] else tr("Reveal the door"), reveal)


def marks(dungeon: Opened, kept: KeptKey) -> Iterator[tuple[Choice[Secret], Progress]]:
    """Each change to what is remembered that makes sense here, and where it would lead."""
    progress, room = dungeon.progress, kept.room
    for at, trap in enumerate(kept.key.traps):
        if (room, at) in progress.sprung:
            rest = replace(progress, sprung=tuple(e for e in progress.sprung if e != (room, at)))
            yield Choice(tr("The trap is set again"), f"arm {at}", trap.stakes), rest
        else:
            sprung = delve.spring(progress, room, at)
            yield Choice(tr("The trap is disarmed"), f"disarm {at}", trap.stakes), sprung
    if room in progress.slain:
        yield Choice(tr("The foes are back"), "back"), delve.revive(progress, room)
    elif kept.foes:
        yield Choice(tr("The foes are gone"), "gone"), delve.slay(progress, room)
    if room in progress.taken:
        taken = tuple(each for each in progress.taken if each != room)
        yield Choice(tr("The treasure is back"), "refill"), replace(progress, taken=taken)
    elif kept.key.treasure:
        yield Choice(tr("The treasure is gone"), "empty"), delve.take(progress, room)


def can_fight(ctx: Context, dungeon: Opened, kept: KeptKey) -> bool:
    over = kept.room in dungeon.progress.slain or moves.is_fighting(ctx, dungeon, kept.room)
    return bool(public(kept.foes)) and not over


def fight_left_behind(ctx: Context, dungeon: Opened) -> int:
    """The id of another room's fight that is still open, which this room's foes would join."""
    if not dungeon.delve.fights or not (encounter := fights.here(ctx)):
        return 0
    rooms = {each.room for each in dungeon.delve.fights if each.encounter == encounter.id}
    return encounter.id if rooms and dungeon.progress.here not in rooms else 0


def _suggested(dungeon: Opened, kept: KeptKey, guessed: Guess) -> Iterator[Secret]:
    if guessed.foes and not kept.key.foes:
        yield tr("Foes, perhaps: {foes}", foes=shorten(guessed.foes, _GUESS))
    if guessed.trap and not kept.key.traps:
        yield tr("A trap, perhaps: {trap}", trap=shorten(guessed.trap.stakes, _GUESS))
    if not kept.key.treasure and kept.room in dungeon.progress.taken:
        yield tr("You have shown treasure here.")
    elif not kept.key.treasure and guessed.treasure:
        yield tr("Treasure, perhaps: {loot}", loot=shorten(guessed.treasure, _GUESS))
    if guessed.exits:
        rooms = ", ".join(words.whither(dungeon, way) for way in guessed.exits)
        yield tr("Exits, perhaps: {rooms}", rooms=shorten(rooms, _GUESS))
