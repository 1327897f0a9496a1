"""Measure the real process against a local stand-in for Discord. Exits 1 on a missed figure."""

import argparse
import asyncio
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from bench import (
    costs,
    delving,
    documents,
    finding,
    growth,
    neighbours,
    requests,
    saves,
    scale,
    stalls,
)
from bench.databases import Site, on_postgresql
from bench.load import CORES
from bench.tables import Report

PARTS = (
    "requests",
    "saves",
    "stalls",
    "scale",
    "costs",
    "maps",
    "neighbours",
    "find",
    "growth",
    "postgres",
    "books",
    "documents",
)
_WITH_ROWS = {"stalls": stalls, "neighbours": neighbours}
_OTHERS = {
    "requests": requests,
    "scale": scale,
    "costs": costs,
    "maps": delving,
    "find": finding,
    "growth": growth,
    "documents": documents,
}
_PART_OF = {row: part for part, module in _WITH_ROWS.items() for row in module.ROWS}


def main() -> int:
    known = f"{', '.join(PARTS)}, or these rows of stalls and neighbours: {', '.join(_PART_OF)}"
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {known}")
    parser.add_argument("--disk", type=Path, metavar="FOLDER", help="where to put SQLite's files")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="in saves, take turns with this checkout"
    )
    parser.add_argument(
        "--postgres",
        action="store_true",
        help="run saves, stalls, neighbours, find and growth on PostgreSQL",
    )
    arguments = parser.parse_args()
    if set(arguments.parts) - {*PARTS, *_PART_OF}:
        parser.error(f"the parts are {known}")
    if arguments.against and not (arguments.against / saves.LAUNCHER).is_file():
        parser.error(f"{arguments.against} is not a checkout of Rushlight")
    if sys.platform != "linux":
        parser.error("the benchmark reads /proc and chooses cores, so it needs Linux")

    print(
        f"{len(CORES)} cores, load {os.getloadavg()[0]:.1f} at the start; Python "
        f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )
    report, began = Report(), time.monotonic()
    for part in dict.fromkeys(_PART_OF.get(each, each) for each in arguments.parts or PARTS):
        if part == "books":
            print("\n### Checking books\n\n```", flush=True)
            report.missed |= subprocess.call([sys.executable, "-m", "bench.books"]) != 0
            print("```")
            continue
        served = part == "postgres" or (
            arguments.postgres and part not in ("requests", "scale", "costs", "maps")
        )
        # Not in /tmp, which may be memory: waiting for the disk is part of the cost.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=arguments.disk or ".") as name:
            folder = Path(name).resolve()
            with on_postgresql(folder) if served else nullcontext(Site(folder)) as site:
                asyncio.run(_measure(part, report, site, arguments))
    print(f"\nThe run took {(time.monotonic() - began) / 60:.1f} minutes.")
    return int(report.missed)


async def _measure(part: str, report: Report, site: Site, arguments: argparse.Namespace) -> None:
    if module := _WITH_ROWS.get(part):
        rows = [each for each in arguments.parts if each in module.ROWS]
        await module.measure(report, site, rows or tuple(module.ROWS))
    elif part == "saves":
        await saves.measure(report, site, arguments.against)
    elif part == "postgres":
        await saves.measure(report, site, against=None)
        await neighbours.measure(report, site, neighbours.ON_POSTGRESQL)
    else:
        await _OTHERS[part].measure(report, site)


if __name__ == "__main__":
    sys.exit(main())
