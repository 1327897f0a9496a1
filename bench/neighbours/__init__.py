"""How long players in other servers wait while one server asks for heavy work.

A row is a function that sets its work up, runs it under `Stage.watched`, checks that it was
done, and returns any remark. Its docstring is its label.
"""

import asyncio
from collections.abc import Sequence
from operator import le
from pathlib import Path
from statistics import median, quantiles

from bench import hasty
from bench.databases import Site
from bench.neighbours import (
    books,
    erasure,
    everything,
    exports,
    imports,
    maps,
    play,
    searches,
    timers,
)
from bench.stage import Stage, staged
from bench.tables import Report, ms, times

MUST = 20, 0.5, 500  # the 99th percentile in idle medians, the longest wait in seconds, and MiB
AIM = 5, 0.1, 250
_DEADLINE = 3  # Discord's, in seconds

ROWS = {
    "cards": play.cards,
    "foes": play.foes,
    "splits": play.splits,
    "puzzles": play.puzzles,
    "import-rolls": imports.rolls,
    "import-sheets": imports.sheets,
    "import-notes": imports.chinese,
    "import-bare": imports.bare,
    "journals": exports.journals,
    "notes": exports.notes,
    "searches": searches.searches,
    "delete-sheets": exports.delete_sheets,
    "delete-notes": exports.delete_notes,
    "erase": erasure.erase,
    "rewrite": erasure.rewrite,
    "book": books.largest,
    "book-flood": books.flood,
    "reading": books.reading,
    "drawing": maps.drawn,
    "limits": everything.at_once,
    "timers-waiting": timers.waiting,
    "timers-due": timers.together,
}
ON_POSTGRESQL = "cards", "import-rolls", "erase", "limits"


async def _idle(stage: Stage) -> str:
    """Nothing"""
    while stage.wants_more:
        async with stage.watched():
            await asyncio.sleep(1)
    return ""


async def measure(report: Report, site: Site, names: Sequence[str] = tuple(ROWS)) -> None:
    columns = "Row", "During", "Round", "Command, 99%", "Suggestion, 99%", "Longest", "Memory", ""
    report.table(site.title("Another server's wait"), *columns)
    for label, (multiple, seconds, memory) in ("Must", MUST), ("Aim", AIM):
        most = f"{multiple} ×"
        report.row("", f"**{label}**", "", most, most, ms(seconds), f"{memory} MiB", "")
    idle, remarks = [], []
    for name in "", *names:
        row = ROWS.get(name, _idle)
        if row is erasure.rewrite and site.server:
            continue
        options = {"launcher": Path(hasty.__file__), "LOG_LEVEL": "INFO"}
        options = options if row is erasure.rewrite else {}
        async with staged(site, name or "idle", **options) as stage:
            remark = await row(stage)
        waits = stage.others.commands, stage.others.suggestions
        idle = idle or [median(each) for each in waits]
        tails = [
            quantiles(each, n=100)[-1] / usual for each, usual in zip(waits, idle, strict=True)
        ]
        figures = max(tails), max(map(max, waits)), stage.memory
        met = (all(map(le, figures, goal)) and stage.own_figures_met for goal in (MUST, AIM))
        # No rewrite of a large file can meet the figures, so it must wait for quiet and say so.
        excused = row is erasure.rewrite and MUST[1] < figures[1] < _DEADLINE
        report.row(
            name and f"`{name}`",
            row.__doc__,
            f"{median(stage.rounds):.1f} s" if name else "",
            *map(times, tails),
            ms(figures[1]),
            f"{stage.memory:.0f} MiB",
            "over, so it waits for quiet" if excused else report.verdict(*met),
        )
        remarks += [f"- `{name}`: {remark}"] if remark else []
    print(f"\nThe idle medians are {ms(idle[0])} for a command and {ms(idle[1])} for a suggestion.")
    print("", *remarks, sep="\n", flush=True)
