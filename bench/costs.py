"""What other commands cost, in saves: the time from the event to the bot's last request."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from functools import partial
from statistics import median

from bench.databases import Site
from bench.history import multiply
from bench.load import Load, adventurer, running
from bench.tables import Report, ms, times
from tests.standin import File, Message

LONG_JOURNAL = 100_000
EVENINGS = 9
SAVE, PAGE = "`/save`", "A page of a book"
TABLE_ROWS = 10_000
SMALL_ROLL, LARGE_ROLL = "`/table roll`, shipped", f"`/table roll`, {TABLE_ROWS:,} long entries"
_MOST = {PAGE: 3, SMALL_ROLL: 2, LARGE_ROLL: 2}

_PROSE = (
    "Water runs down the wall and gathers in the letters of a name that was chiselled out. " * 4
)
_STAIR = f""":: StoryTitle
The Stair

:: Start
{_PROSE} [Gain 1 XP]
[[Climb on->Landing]]
[[Leave->Out]]

:: Landing
{_PROSE} [Gain Item KEY]
[Item KEY] [[Climb on->Start]]
[[Leave->Out]]

:: Out [victory]
Daylight.
"""


class Group:
    """A referee and four players, and how long each thing that they do takes."""

    def __init__(self, load: Load) -> None:
        self.load = load
        server = load.server()
        self.referee = server.member("Ref", manager=True)
        self.players = [server.member(name) for name in ("Ann", "Bob", "Cat", "Dai")]
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def timed(self, name: str, action: Awaitable[Message]) -> Message:
        card = await action
        self.seconds[name].append(self.load.active_at - self.load.last.delivered_at)
        if card.private and not card.headline:
            raise RuntimeError(f"{name} was refused: {card.text}")
        return card

    async def run(self, line: str, **options: object) -> Message:
        name = f"`{line} party:true`" if "party" in options else f"`{line}`"
        return await self.timed(name, self.referee.run(line, **options))

    async def gather(self) -> None:
        for player in self.players:
            await adventurer(player)
            await player.run("/save")
        await self.referee.run("/party pin")
        await self.referee.run("/book add", file=File("stair.twee", _STAIR.encode()))
        omens = "\n".join(f"Omen {n}: 1d6 crows. {_PROSE}" for n in range(TABLE_ROWS))
        await self.referee.run("/table import", file=File("omens.txt", omens.encode()))

    async def open_book(self) -> None:
        self.page = await self.players[0].run("/book play title:The Stair")
        while "Climb on" not in self.page.buttons:
            self.page = await self.players[0].press(self.page, self.page.buttons[0])

    async def evening(self) -> None:
        ann, bob = self.players[:2]
        await self.run("/session start")
        for _ in range(3):
            await self.timed(SAVE, ann.run("/save"))
            self.page = await self.timed(PAGE, ann.press(self.page, "Climb on"))
            await self.timed(SMALL_ROLL, self.referee.run("/table roll", name="Treasure"))
            await self.timed(LARGE_ROLL, self.referee.run("/table roll", name="Omens"))
        call = await self.run("/call", stakes="the rope bridge")
        await self.timed("**Roll** on a call", bob.press(call, "Roll"))
        await self.run("/waiting")
        await self.referee.press(await self.referee.press(call, "Referee"), "Close")
        fight = await self.run("/encounter start", foes="3 redcaps, ogre 4hd")
        await self.timed("**Save** in an encounter", bob.press(fight, "Save"))
        await self.timed("**Referee** in an encounter", self.referee.press(fight, "Referee"))
        await self.run("/encounter add", foes="2 wolves")
        for line in "/encounter show", "/encounter end", "/explore", "/time show", "/npc list":
            await self.run(line)
        await self.run("/time pass", minutes=10)
        await self.run("/travel", terrain=(await self.referee.complete("/travel", "terrain"))[0])
        await self.run("/xp", party=True)
        await self.run("/undo")
        await self.run("/rest", party=True, safe=True)
        for line in "/journal show", "/campaign show", "/session end":
            await self.run(line)

    def cost(self, name: str) -> float:
        return median(self.seconds[name]) / median(self.seconds[SAVE])


async def measure(report: Report, site: Site) -> None:
    async with Load() as load:
        groups = short, long = Group(load), Group(load)
        async with running(load, site.folder / "costs") as bot:
            await asyncio.gather(short.gather(), long.gather())
            await bot.stop()
        multiply(bot.database, long.players[0], long.players[:1], LONG_JOURNAL)
        async with running(load, site.folder / "costs"):
            for group in groups:
                await group.open_book()
            load.settled = partial(load.wait_for_quiet, 0.03)
            for group in groups * EVENINGS:
                await group.evening()

    report.table("In saves", "", "New journal", f"{LONG_JOURNAL:,} entries", "Must", "")
    report.row(f"One {SAVE}", *(ms(median(each.seconds[SAVE])) for each in groups), "", "")
    for name in short.seconds:
        if name != SAVE:
            costs, most = [each.cost(name) for each in groups], _MOST.get(name, 5)
            report.row(name, *map(times, costs), f"{most} ×", report.verdict(max(costs) <= most))
