"""Measure the real process against a local stand-in for Discord. Exits 1 on a missed figure."""

import argparse
import asyncio
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from bench import costs, delving, growth, neighbours, saves, scale
from bench.databases import Site, on_postgresql
from bench.load import CORES
from bench.tables import Report

PARTS = "saves", "scale", "costs", "maps", "neighbours", "growth", "postgres", "books"
_MEASURES = {"saves": saves, "scale": scale, "costs": costs, "maps": delving, "growth": growth}


def main() -> int:
    known = f"{', '.join(PARTS)}, or these rows of neighbours: {', '.join(neighbours.ROWS)}"
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {known}")
    parser.add_argument("--disk", type=Path, metavar="FOLDER", help="where to put SQLite's files")
    parser.add_argument(
        "--postgres", action="store_true", help="run saves, neighbours and growth on PostgreSQL"
    )
    arguments = parser.parse_args()
    if set(arguments.parts) - {*PARTS, *neighbours.ROWS}:
        parser.error(f"the parts are {known}")
    if sys.platform != "linux":
        parser.error("the benchmark reads /proc and chooses cores, so it needs Linux")

    print(
        f"{len(CORES)} cores, load {os.getloadavg()[0]:.1f} at the start; Python "
        f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )
    report = Report()
    rows = [each for each in arguments.parts if each in neighbours.ROWS]
    asked = ("neighbours" if each in rows else each for each in arguments.parts or PARTS)
    for part in dict.fromkeys(asked):
        if part == "books":
            print("\n### Checking books\n\n```", flush=True)
            report.missed |= subprocess.call([sys.executable, "-m", "bench.books"]) != 0
            print("```")
            continue
        served = part == "postgres" or (
            arguments.postgres and part not in ("scale", "costs", "maps")
        )
        # Not in /tmp, which may be memory: waiting for the disk is part of the cost.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=arguments.disk or ".") as name:
            folder = Path(name).resolve()
            with on_postgresql(folder) if served else nullcontext(Site(folder)) as site:
                asyncio.run(_measure(part, report, site, rows))
    return int(report.missed)


async def _measure(part: str, report: Report, site: Site, rows: list[str]) -> None:
    if part == "neighbours":
        await neighbours.measure(report, site, rows or tuple(neighbours.ROWS))
    elif part == "postgres":
        await saves.measure(report, site)
        await neighbours.measure(report, site, neighbours.ON_POSTGRESQL)
    else:
        await _MEASURES[part].measure(report, site)


if __name__ == "__main__":
    sys.exit(main())
