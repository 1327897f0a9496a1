"""How a file's words reach players: one text at a press, or all names and openings at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cogs.core.actions import key
from cogs.core.cards import Card, Choice, Menu
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.dungeons import words
from data.records.dungeons import KeptKey
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules.dungeon import clearance
from rules.dungeon.key import read_out
from rules.secrecy import Barred, Secret, public
from rules.text import shorten

_LABEL = 90  # letters of a text in a menu


class Entrance(NamedTuple):
    """What players would be told as they come to a place, and have not been yet."""

    where: str
    name: Barred
    opening: Barred
    goal: Barred = ""


def menu(ctx: Context, texts: Iterable[Secret], action: str) -> Menu[Secret]:
    """Each text by its start, as players would get it. `post` acts on the pick."""
    said = {key(text): read_out(ctx.reveal(text)) for text in texts}
    choices: list[Choice[Secret]] = [
        Choice(shorten(lines[0], _LABEL), value) for value, lines in said.items() if lines
    ]
    return Menu("Read aloud…", action, choices)


def post(ctx: Context, texts: Iterable[Secret], nonce: int) -> Sequence[Secret]:
    """Post the text that was picked, and return it alone."""
    picked = [text for text in texts if key(text) in ctx.picked][:1]
    for lines in filter(None, (read_out(ctx.reveal(text)) for text in picked)):
        ctx.once(nonce)
        ctx.log(*lines, recap=True)
        ctx.posts.append(Card("", lines))
    return picked


def untold(dungeon: Opened, keys: Mapping[int, KeptKey]) -> list[Entrance]:
    """All that **Read aloud as they enter** would clear."""

    def cover(text: Barred) -> Barred:
        return "" if clearance.allows(dungeon.kept.cleared, text) else text

    kept, ways_in = dungeon.kept, clearance.on_the_way(dungeon.kept.story)
    every = [Entrance("On the way", *map(cover, texts)) for texts in ways_in]
    every.append(Entrance("At the entrance", cover(kept.name), cover(kept.aloud)))
    for room in dungeon.plan.rooms:
        keyed = keys.get(room.number)
        name = "" if clearance.allows(dungeon.named, room.title) else room.name
        waits = keyed and not clearance.allows(keyed.cleared, keyed.key.aloud)
        every.append(Entrance(f"Room {room.ref}", name, keyed.key.aloud if keyed and waits else ""))
    return [each for each in every if any(map(public, each[1:]))]


def preview(entrances: Sequence[Entrance]) -> Iterator[Secret]:
    yield bold("Players are told none of this yet")
    yield small("Read aloud as they enter posts exactly these names and words, each in its place.")
    for where, name, opening, goal in entrances:
        yield f"{where}: {bold(public(name))}" if public(name) else f"{where}:"
        yield from map(words.quoted, read_out(public(opening)))
        yield from [f"Then on to {bold(public(goal))}"] if goal else []


def trust(ctx: Context, dungeon: Opened, keys: Mapping[int, KeptKey]) -> Opened:
    for kept in keys.values():
        if not clearance.allows(kept.cleared, kept.key.aloud):
            dungeons.clear_key(ctx.ledger, kept, [kept.key.aloud])
    titles = [room.title for room in dungeon.plan.rooms]
    dungeon = dungeons.put_plan(ctx.ledger, dungeon, dungeon.plan, titles)
    return dungeons.clear_cover(ctx.ledger, dungeon, dungeons.cover_texts(dungeon.kept))
