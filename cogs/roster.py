"""Each player's active character, and who is in the party."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from msgspec.structs import replace

from cogs.core.actions import declare
from cogs.core.cards import Button, Card
from cogs.core.markup import mention
from cogs.core.table import Table
from data.records.base import EVERYONE, new_id
from data.records.campaign import Played
from data.records.characters import Character
from data.records.referee import Call, Clock
from rules import limits
from rules.gamebook.hero import Hero
from rules.ozr import fatigue
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import shorten

Sheet: TypeAlias = Adventurer | Hero
Kind: TypeAlias = type[Adventurer] | type[Hero]


@declare("new-random")
def new_at_random(table: Table) -> None: ...


@declare("new-form")
def new_by_form(table: Table) -> None: ...


@declare("party-back")
def bring_back(table: Table, id: int) -> None: ...


NEW_AT_RANDOM = Button("Roll me an adventurer", new_at_random.to(), "main")
NEW_BY_FORM = Button("Make my own", new_by_form.to())
NEW_ADVENTURER = NEW_AT_RANDOM, NEW_BY_FORM


def in_play(character: Character) -> bool:
    return character.sheet.alive and not character.retired


def state_of(character: Character) -> str:
    """What follows the name of a character who is out of play."""
    return " (dead)" if not character.sheet.alive else (" (retired)" if character.retired else "")


def played_by(table: Table, character: Character) -> str:
    notes = [f"Played by {table.name_of(character.owner)}"]
    if character.lent_to:
        notes.append(f"lent to {table.name_of(character.lent_to)}")
    if character.sitting_out:
        notes.append("sitting out")
    return ", ".join(notes)


def mentions(table: Table, *players: int) -> str:
    return " ".join(mention(each, table.name_of(each)) for each in dict.fromkeys(players))


def actives(characters: Iterable[Character], kind: Kind) -> dict[int, Character]:
    """Each owner's active character of a kind, which may be dead."""
    playable = (each for each in characters if isinstance(each.sheet, kind) and not each.retired)
    return {each.owner: each for each in sorted(playable, key=lambda each: each.chosen)}


def active(table: Table, kind: Kind | None = None) -> Character | None:
    """The caller's active character of a kind or, with none given, the one played last."""
    if kind:
        return actives(table.owned(Character, table.user), kind).get(table.user)
    return played_last(table, table.user)


def played_last(table: Table, user: int) -> Character | None:
    player, theirs = table.player(user), table.owned(Character, user)
    first, second = actives(theirs, Adventurer).get(user), actives(theirs, Hero).get(user)
    return second or first if player and player.last == "hero" else first or second


def party(table: Table) -> list[Character]:
    return sorted(_members(table.all(Character)), key=lambda each: each.id)


def member(table: Table, owner: int) -> Character | None:
    """A player's one adventurer in the party."""
    return next(_members(table.owned(Character, owner)), None)


def in_party(table: Table, character: Character) -> bool:
    return (theirs := member(table, character.owner)) is not None and theirs.id == character.id


def awaited(table: Table, call: Call, called: Sequence[Character]) -> set[int]:
    """A call does not wait for one who has left the party, until they are back."""
    members = _members(table.owned(Character, *(each.owner for each in called)))
    guests = (each for each in called if each.id in call.guests and in_play(each))
    return {each.id for each in (*members, *guests)}


def _members(characters: Iterable[Character]) -> Iterator[Character]:
    chosen = actives(characters, Adventurer).values()
    return (each for each in chosen if each.sheet.alive and not each.sitting_out)


@contextmanager
def regrouping(table: Table, owner: int) -> Iterator[None]:
    """Wrap a change to who is in the party, so that their fatigue records it."""
    before = member(table, owner)
    yield
    after, now = member(table, owner), clock(table).now
    if (before and before.id) != (after and after.id):
        if leaver := before and table.get(Character, before.id):
            table.put(fatigue.left(leaver, now))
        if after:
            table.put(fatigue.joined(after, now))


def bounded_party(table: Table) -> list[Character]:
    """The party, for something that concerns them all."""
    members = party(table)
    limits.at_most(len(members), limits.PARTY, "in a party", "sit some out with \v/party leave")
    return members


def shown_party(table: Table) -> list[Character]:
    """As much of the party as a card offers. A card must be drawn even if it has grown too big."""
    return party(table)[: limits.PARTY]


def whole_party(table: Table) -> list[Character]:
    """The party, for something that makes no sense without one."""
    if not (members := bounded_party(table)):
        raise Refusal(
            "Nobody is in the party; players join it with \v/character new or \v/party join."
        )
    return members


def enlist(table: Table, sheet: Sheet) -> Character:
    """Make a new character the caller's active one."""
    id = new_id()
    # Retired until it is activated, so that it enters the party as any other does.
    new = Character(id=id, owner=table.user, sheet=sheet, chosen=id, retired=True)
    before = member(table, table.user)
    new = activate(table, table.add(new))
    if (notice := with_leaver(table, before, Card(""))).lines:
        table.posts.append(notice)
    return new


def with_leaver(table: Table, before: Character | None, card: Card) -> Card:
    """Add to a card that `before` has had to make way in the party, if so, with the way back."""
    if not before or in_party(table, before):
        return card
    line = f"{before.name} steps out of the party, as a player has one adventurer in it at a time."
    back = Button(f"Bring {shorten(before.name, 25)} back", bring_back.to(before.id))
    return dataclasses.replace(card, lines=[*card.lines, line], rows=[*card.rows, [back]])


def with_joiner(table: Table, leaver: Character, card: Card) -> Card:
    """Add to a card who has taken the place of one who was in the party, if anyone."""
    if not (joiner := member(table, leaver.owner)):
        return card
    line = f"{joiner.name} takes their place in the party."
    return dataclasses.replace(card, lines=[*card.lines, line])


def activate(table: Table, character: Character) -> Character:
    latest = max(each.chosen for each in table.owned(Character, character.owner))
    mark_played(table, character)
    with regrouping(table, character.owner):
        table.put(replace(character, chosen=min(latest + 1, 2**63 - 1), retired=False))
    return table.get(Character, character.id) or character


def clock(table: Table) -> Clock:
    return next(iter(table.owned(Clock, EVERYONE)), Clock())


def mark_played(table: Table, character: Character) -> None:
    if character.owner == table.user:
        note_played(table, "hero" if isinstance(character.sheet, Hero) else "adventurer")


def note_played(table: Table, last: Played) -> None:
    """/sheet and /xp mean whatever the caller played last."""
    if (player := table.remember(table.person)).last != last:
        table.put(replace(player, last=last))
