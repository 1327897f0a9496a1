"""The largest books: adding them, and reading them."""

import asyncio
from collections.abc import Iterator
from functools import cache
from statistics import median

from msgspec.structs import replace

from bench.books import long_book
from bench.stage import Stage, require
from bench.tables import ms
from data.records.base import Record, new_id
from data.records.binding import Bound, as_records, bind
from data.records.gamebook import Shelved
from data.repositories import books
from rules import limits
from tests.standin import File, Member, Message

_PASSAGES = limits.PASSAGES - 2  # StoryTitle and StoryData count too
_ONWARD = "Unlock the door", "Auto", "Accept", "Begin", "New hero"


@cache
def _bound() -> Bound:
    return bind(books.load(long_book(_PASSAGES)))


def shelved(title: str) -> Iterator[Record]:
    """The records of a book of the largest size."""
    yield (entry := Shelved(id=new_id(), title=title))
    yield from as_records(entry.id, _bound()._replace(cover=replace(_bound().cover, title=title)))


async def turn_page(reader: Member, page: Message) -> Message:
    label = next(each for each in (*_ONWARD, *page.buttons) if each in page.buttons)
    page = await reader.press(page, label)
    require(page.private, False, f"for a refusal ({page.text})")
    return page


async def flood(stage: Stage) -> str:
    """One user sends 100 `/book add` of 7 MB"""
    sender, other = stage.referee(), stage.referee()
    large, small = File("long.twee", long_book(_PASSAGES)), File("short.twee", long_book(50))
    endings = "is added", "is replaced", "long jobs for one server or person"
    async with stage.watched():
        sent = asyncio.gather(
            *(stage.told(sender.run("/book add", file=large), *endings) for _ in range(100))
        )
        await asyncio.sleep(1)
        meanwhile = await stage.told(other.run("/book add", file=small), "is added")
        added = [each for each in await sent if not each.card.private]
    require(len(added), limits.JOBS_EACH, "books checked")
    return (
        f"{len(added)} are added and the rest refused. "
        f"Another server's small book takes {meanwhile.seconds:.1f} s."
    )


async def largest(stage: Stage) -> str:
    """`/book add` of 8 MiB, with an emoji"""
    text = long_book(_PASSAGES).replace(b"Daylight", "Daylight 🌅".encode())
    more = b" drip" * ((limits.BOOK_FILE - len(text)) // _PASSAGES // 5)
    file = File("long.twee", text.replace(b" [Gain Item", more + b" [Gain Item"))
    while stage.wants_more:
        async with stage.watched():
            await stage.told(stage.referee().run("/book add", file=file), "is added")
    return ""


async def reading(stage: Stage) -> str:
    """Three servers in turn, each reading a book of 20,000 passages"""
    readers, pages, waits = [stage.referee() for _ in range(3)], {}, []
    for reader in readers:
        await stage.database.fill(reader, shelved("The Long Stair"))
        pages[reader] = await reader.run("/book play title:The Long Stair")
    while stage.wants_more:
        async with stage.watched():
            for reader in readers * 40:
                pages[reader] = await turn_page(reader, pages[reader])
                waits.append(stage.load.last.waited)
    stage.own_figures_met = max(waits) <= 0.05 and stage.memory <= 120
    return (
        f"A page takes {ms(median(waits))}, and the slowest {ms(max(waits))} "
        "(must: 50 ms and 120 MiB)."
    )
