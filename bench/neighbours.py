"""How long a player in another server waits for /save while someone asks for heavy work."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from bench.books import long_book
from bench.load import CORES, Load, running
from bench.tables import Report, ms
from rules import limits
from tests.standin import File

MUST = 1.0  # seconds; well short of a deferral
AIM = 0.1  # a wait this short is lost in the trip to Discord and back


async def measure(report: Report, folder: Path) -> None:
    async with Load() as load, running(load, folder / "neighbours") as bot:
        # A worker process inherits this, and is there to use another core.
        os.sched_setaffinity(bot.process.pid, CORES)
        heavy = load.server().member("Ref", manager=True)
        save = [load.prepare(load.server().member("Ann"), "/save luck:3")]
        await load.alone(save, 50)

        async def puzzles() -> None:
            for wit in limits.TEST_STAT, 12, 6, 3, 1:
                card = await heavy.run("/wit", difficulty=6, wit=wit)
                for label in "Hint", "Auto":
                    if label in card.buttons:
                        await heavy.press(card, label)

        def adding(passages: int) -> Callable[[], Awaitable[None]]:
            file = File("long.twee", long_book(passages))

            async def add() -> None:
                card = await heavy.run("/book add", file=file)
                if card.private:
                    raise RuntimeError(card.text)
                await heavy.run("/book play title:The Long Stair")

            return add

        columns = "During", "Lasting", "Median", "Longest", "Must", "Aim", ""
        report.table("Another player's wait", *columns)
        for name, work in {
            "Nothing": lambda: asyncio.sleep(8),
            "Six-dice Wit puzzles, from the first": puzzles,
            "`/book add` and `play`, 2,000 passages": adding(2_000),
            "The same at the limit, 20,000 passages": adding(limits.PASSAGES - 2),
        }.items():
            began, working, waits = time.perf_counter(), asyncio.ensure_future(work()), []
            while not working.done():
                waits += await load.alone(save, 1)
            await working
            figures = f"{time.perf_counter() - began:.1f} s", ms(median(waits)), ms(max(waits))
            verdict = report.verdict(max(waits) <= MUST, max(waits) <= AIM)
            report.row(name, *figures, ms(MUST), ms(AIM), verdict)
