"""A party in a generated dungeon, moved by its buttons, and what a move with its map costs."""

import io
import random
from functools import partial
from statistics import median
from types import SimpleNamespace

from msgspec.structs import replace
from PIL import Image, ImageDraw

from bench.databases import Site
from bench.load import Load, adventurer, running
from bench.memory import peak_mib
from bench.stage import require, until
from bench.tables import Report, ms, times
from data.formats import own_maps
from data.records.atlases import Atlas, OwnMap, Placed
from data.records.base import NOBODY, PART, Blob, Record
from data.records.blobs import SharedPart
from data.repositories import dungeons, stocking
from data.store import blobs
from rules.dungeon import delve
from rules.dungeon.plan import Rect
from tests.plans import walked
from tests.standin import Member, Message

MUST = {25: 10, 250: 30}  # saves, by the rooms in the dungeon
_OWN_ROOMS, _OWN_MUST = 60, 30  # on an uploaded map
_LAST_ROOMS = 15  # the moves into these are timed, when the map is at its largest


class Expedition:
    """It has been through all but the last rooms. `records` go into the referee's campaign."""

    def __init__(self, referee: Member, rooms: int, left: int = _LAST_ROOMS) -> None:
        self.referee, self.records = referee, list[Record]()
        ledger = SimpleNamespace(
            add=lambda record: self.records.append(record) or record,
            owned=lambda *_: [],
            get=lambda kind, id: self.records[-1],
        )
        opened = dungeons.add(ledger, stocking.generated(1, "The Deeps", rooms), ours=True)
        self._plan, walk = opened.plan, list(walked(opened.plan))
        found = walk[-1].revealed
        self._walk = [replace(e, revealed=found) for e in walk if len(e.seen) >= rooms - left]
        self.records[-1] = replace(opened.delve, progress=self._walk[0])

    @property
    def goes_on(self) -> bool:
        return len(self._walk) > 1

    async def begin(self) -> None:
        await self.referee.run("/dungeon enter")
        self._card = await self._room_card()

    async def move(self) -> bool:
        """Returns whether the room is a new one."""
        before, after = self._walk.pop(0), self._walk[0]
        ways = [way.number for way in delve.ways(self._plan, before)]
        await self.referee.press(self._card, self._card.buttons[ways.index(after.came_by)])
        self._card = await self._room_card()
        require(f"with {len(after.seen)} rooms" in self._card.pictures[0].alt, True, "as map")
        return after.seen != before.seen

    async def lead(self) -> None:
        """The same move, from the referee's side of the room."""
        del self._walk[0]
        side, way = self.referee.seen[-1], f":{self._walk[0].came_by}"
        ids = (each for each in side.custom_ids if each.startswith("room-lead:"))
        await self.referee.forge(next(each for each in ids if each.endswith(way)), message=side)
        self._card = await self._room_card()

    async def _room_card(self) -> Message:
        exchange = self.referee.discord.last
        await until(lambda: any(each.pictures for each in exchange.messages))
        return next(each for each in exchange.messages if each.pictures)


class OnItsOwnMap(Expedition):
    """The largest map that is kept, hatched all over, with rooms that leave no fog between them."""

    def __init__(self, referee: Member, rooms: int) -> None:
        super().__init__(referee, rooms)
        cut, id = own_maps.cut(_hatched()), self.records[0].id
        tiles, lettered = map(self._stored, (b"".join(cut.tiles), cut.lettered))
        own = OwnMap(tiles, tuple(map(len, cut.tiles)), lettered, cut.square, cut.across, cut.down)
        placed = {
            str(room): Placed(own.id, (Rect(at % 8 * 6, at // 8 * 6, 6, 6),))
            for at, room in enumerate(self._walk[-1].seen)
        }
        self.records.append(Atlas(id=id, dungeon=id, maps=(own,), placed=placed))

    def _stored(self, content: bytes) -> Blob:
        blob = blobs.describe(content, NOBODY)
        for at, id in enumerate(blob.parts):
            self.records.append(SharedPart(id=id, content=content[at * PART :][:PART]))
        return blob


def _hatched() -> bytes:
    image, pick = Image.new("RGB", (2_400, 2_400), "ivory"), random.Random(1).randrange
    pen = ImageDraw.Draw(image)
    for x, y in ((pick(2_400), pick(2_400)) for _ in range(20_000)):
        pen.line((x, y, x + pick(-20, 20), y + pick(-20, 20)), "black", 2)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def measure(report: Report, site: Site) -> None:
    async with Load() as load:
        database = site.database("maps")
        await database.create()
        must = {str(n): most for n, most in MUST.items()}
        parties = {str(n): Expedition(load.server().member("Ref", manager=True), n) for n in MUST}
        must[own := f"{_OWN_ROOMS}, on an uploaded map"] = _OWN_MUST
        parties[own] = OnItsOwnMap(load.server().member("Ref", manager=True), _OWN_ROOMS)
        for party in parties.values():
            await database.fill(party.referee, party.records)
        columns = "`/save`", "A move into a new room", "In saves", "Must", ""
        report.table("A move with its map", "Rooms", *columns)
        async with running(load, site.folder / "maps", DATABASE_URL=database.url) as bot:
            players = {
                n: await adventurer(e.referee.channel.server.member("Ann"))
                for n, e in parties.items()
            }
            load.settled = partial(load.wait_for_quiet, 0.03)
            before = peak_mib(bot.process.pid)
            for rooms, party in parties.items():
                saves, moves = list[float](), list[float]()
                await party.begin()
                while party.goes_on:
                    new = await party.move()
                    await load.wait_for_quiet(0.03)
                    if new:
                        moves.append(load.active_at - load.last.delivered_at)
                        await players[rooms].run("/save")
                        saves.append(load.active_at - load.last.delivered_at)
                cost, most = median(moves) / median(saves), must[rooms]
                figures = ms(median(saves)), ms(median(moves)), times(cost), f"{most} ×"
                report.row(rooms, *figures, report.verdict(cost <= most))
            after = peak_mib(bot.process.pid)
    print(f"\nPeak memory is {before:.0f} MiB before the first map, and {after:.0f} MiB after.")
