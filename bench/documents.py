"""How long a module's PDF takes to be ready, and how that grows with its pages."""

import random
import textwrap
import time
from functools import cache
from pathlib import Path

from bench.databases import Site
from bench.stage import Answer, Stage, staged
from bench.tables import Report, times
from tests.documents import pdf
from tests.standin import File

MUST = 20, 12  # seconds for 100 pages, and their cost in that of ten
_LIBRARIES = "pdfium", "lxml"
_TEXT = "a the old cold door wall rats water drips from under over and torch bones lie here"
_WORDS = _TEXT.split()


@cache
def module(pages: int) -> File:
    """Two columns of about 800 words a page, with a room in each."""
    source, made = random.Random(pages), []
    for page in range(pages):
        lines = [(290, 30, 8, str(page + 1))]
        for room, x in (2 * page + 1, 50), (2 * page + 2, 310):
            lines.append((x, y := 760, 14, ("b", f"{room}. Hall of {source.choice(_WORDS)}")))
            for _ in range(5):
                first, *rest = textwrap.wrap(" ".join(source.choices(_WORDS, k=80)) + ".", 46)
                lines.append((x, y := y - 20, 10, ("b", "Look. "), first.capitalize()))
                lines += [(x, y - 12 * at, 10, text) for at, text in enumerate(rest, 1)]
                y -= 12 * len(rest)
        made.append(lines)
    return File("module.pdf", pdf(*made))


async def imported(stage: Stage, pages: int) -> Answer:
    """From the upload, through the referee's press, to the dungeon's card."""
    referee = stage.referee()
    asked = await stage.told(referee.run("/dungeon import", file=module(pages)), "Which are rooms?")
    return await stage.told(referee.press(asked.card, "Import"), f"{2 * pages} rooms")


async def measure(report: Report, site: Site) -> None:
    seconds, loaded = {}, []
    for pages in 10, 100:
        module(pages)
        async with staged(site, f"pdf-{pages}") as stage:
            began = time.perf_counter()
            await imported(stage, pages)
            seconds[pages] = time.perf_counter() - began
            mapped = Path(f"/proc/{stage.bot.process.pid}/maps").read_text()
            loaded += [each for each in _LIBRARIES if each in mapped]
    growth = seconds[100] / seconds[10]
    report.table("A PDF, from its upload to its dungeon", "", "Measured", "Must", "")
    report.row("10 pages", f"{seconds[10]:.1f} s", "", "")
    ready = report.verdict(seconds[100] <= MUST[0])
    report.row("100 pages", f"{seconds[100]:.1f} s", f"{MUST[0]} s", ready)
    report.row(
        "Ten times the pages", times(growth), f"{MUST[1]} ×", report.verdict(growth <= MUST[1])
    )
    readers = ", ".join(sorted(set(loaded))) or "none"
    report.row(
        "Readers' libraries in the bot's process", readers, "none", report.verdict(not loaded)
    )
