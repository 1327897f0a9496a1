"""A launcher for a Rushlight that hardly waits before it rewrites SQLite's file."""

import sys
from pathlib import Path
from runpy import run_path

QUIET = 0.5

if __name__ == "__main__":
    from data.store import scrub

    scrub.QUIET, scrub.REST = QUIET, 0
    sys.argv[0] = str(Path(__file__).parents[1] / "tests/standin/launch.py")
    run_path(sys.argv[0], run_name="__main__")
