"""Measure the real process against a local stand-in for Discord. Exits 1 on a missed figure."""

import argparse
import asyncio
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = "saves", "scale", "costs", "neighbours", "reading", "books"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--disk", type=Path, metavar="FOLDER", help="where to put the databases")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if sys.platform != "linux":
        parser.error("the benchmark reads /proc and chooses cores, so it needs Linux")

    from bench import costs, neighbours, reading, saves, scale
    from bench.load import CORES
    from bench.tables import Report

    print(
        f"{len(CORES)} cores, load {os.getloadavg()[0]:.1f} at the start; Python "
        f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )
    report = Report()
    measures = {
        "saves": saves,
        "scale": scale,
        "costs": costs,
        "neighbours": neighbours,
        "reading": reading,
    }
    for part in arguments.parts or PARTS:
        if part == "books":
            print("\n### Checking books\n\n```", flush=True)
            report.missed |= subprocess.call([sys.executable, "-m", "bench.books"]) != 0
            print("```")
            continue
        # Not in /tmp, which may be memory: waiting for the disk is part of the cost.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=arguments.disk or ".") as folder:
            asyncio.run(measures[part].measure(report, Path(folder).resolve()))
    return int(report.missed)


if __name__ == "__main__":
    sys.exit(main())
