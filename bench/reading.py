"""What a page costs when several servers take turns, each in a book of the largest size."""

import os
from pathlib import Path
from statistics import median

from bench.books import long_book
from bench.load import CORES, Load, peak_mib, running
from bench.tables import Report, ms
from rules import limits
from tests.standin import File, Member

SERVERS = 3
PAGES = 120
MUST = 0.05  # seconds, for the slowest page
MEMORY = 120  # MiB

_ONWARD = "Unlock the door", "Auto", "Accept", "Begin", "New hero"


async def _read(load: Load, readers: list[Member]) -> list[float]:
    cards = [await reader.run("/book play title:The Long Stair") for reader in readers]
    waits = []
    for turn in range(PAGES):
        at = turn % len(readers)
        label = next(each for each in (*_ONWARD, *cards[at].buttons) if each in cards[at].buttons)
        cards[at] = await readers[at].press(cards[at], label)
        if cards[at].private:
            raise RuntimeError(cards[at].text)
        waits.append(load.active_at - load.last.delivered_at)
    return waits


async def measure(report: Report, folder: Path) -> None:
    columns = "Passages", "Median page", "Longest", "Must", "Peak memory", "Must", ""
    report.table("Three servers reading in turn", *columns)
    for passages in 50, limits.PASSAGES - 2:
        async with Load() as load:
            async with running(load, folder / f"reading-{passages}") as bot:
                os.sched_setaffinity(bot.process.pid, CORES)
                readers = [load.server().member("Ref", manager=True) for _ in range(SERVERS)]
                for reader in readers:
                    await reader.run("/book add", file=File("long.twee", long_book(passages)))
            # A new process has nothing at hand, and its peak is that of reading alone.
            async with running(load, folder / f"reading-{passages}") as bot:
                waits, memory = await _read(load, readers), peak_mib(bot)
        met = max(waits) <= MUST and memory <= MEMORY
        times = ms(median(waits)), ms(max(waits)), ms(MUST)
        verdict = report.verdict(met, met)
        report.row(f"{passages:,}", *times, f"{memory:.0f} MiB", f"{MEMORY} MiB", verdict)
