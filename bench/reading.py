"""What a page costs when several servers take turns, each in a book of the largest size."""

import os
import time
from pathlib import Path
from statistics import median

from bench.books import long_book
from bench.load import CORES, Load, peak_mib, running
from bench.tables import Report, ms
from rules import limits
from tests.standin import File, Member, Message

SERVERS = 3
PAGES = 150
MUST = 0.05  # seconds, for the slowest page
MEMORY = 120  # MiB

_ONWARD = "Unlock the door", "Auto", "Accept", "Begin", "New hero"


async def _turn(reader: Member, card: Message) -> tuple[Message, float]:
    label = next((each for each in _ONWARD if each in card.buttons), card.buttons[0])
    began = time.perf_counter()
    card = await reader.press(card, label)
    if card.private:
        raise RuntimeError(card.text)
    return card, time.perf_counter() - began


async def measure(report: Report, folder: Path) -> None:
    report.table("Servers reading in turn", "Passages", "Median page", "Longest", "Memory", "")
    for passages in 50, limits.PASSAGES - 2:
        async with Load() as load, running(load, folder / f"reading-{passages}") as bot:
            os.sched_setaffinity(bot.process.pid, CORES)
            readers = [load.server().member("Ref", manager=True) for _ in range(SERVERS)]
            cards = []
            for reader in readers:
                await reader.run("/book add", file=File("long.twee", long_book(passages)))
                cards.append(await reader.run("/book play title:The Long Stair"))
            waits = []
            for turn in range(PAGES):
                at = turn % SERVERS
                cards[at], wait = await _turn(readers[at], cards[at])
                waits.append(wait)
            memory = peak_mib(bot)
            met = max(waits) <= MUST and memory <= MEMORY
            figures = ms(median(waits)), ms(max(waits)), f"{memory:.0f} MiB"
            report.row(f"{passages:,}", *figures, report.verdict(met, met))
