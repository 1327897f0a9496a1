"""Absurd input is refused by a real process whose memory and processor time are capped."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rules import limits

resource = pytest.importorskip("resource")

FILES = {
    "deep.json": b"[" * 200_000,
    "full.json": json.dumps({"kind": "adventurer", "name": "A", "items": ["x"] * 40_000}).encode(),
    "huge.json": b" " * (limits.SHEET_FILE + 1),
    "long.csv": b"name\n" + b"".join(b"Rat %d\n" % n for n in range(150_000)),
    "wide.csv": b"name,gear\nRat," + b"a" * 2_000_000,
}
LINES = {
    "/roll 88888888d6": "limit is 200 dice",
    f"/roll d{'9' * 250}": "limit is 10,000 sides",
    f"/roll {'(' * 140}d6{')' * 140}": "cannot read the dice",
    "/encounter start 999999999 rats": "limit is 100 foes",
    "/xp 999999999999": "must be from 1 to 999",
    "/time pass days:999999": "must be from 0 to 365",
    f"/note {'x' * 9_000}": "limit is 1,000 characters",
    f"/note {'x' * 1_000_000}": "characters in a line",
    "/character import deep.json": "levels of brackets",
    "/character import full.json": "length <= 400",
    "/character import huge.json": "over the limit",
    "/npc import long.csv": "limit is 5,000 entries",
    "/npc import wide.csv": "a huge cell",
    "/campaign import swells.gz": "bytes in a campaign",
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def test_each_is_refused_under_the_cap(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    with gzip.open(tmp_path / "swells.gz", "wb", compresslevel=1) as file:
        for _ in range(500):
            file.write(b" " * 2**20)
    done = subprocess.run(
        [sys.executable, "-m", "bot", "play"],
        input="\n".join(LINES),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONUTF8": "1"},
        cwd=tmp_path,
        preexec_fn=capped,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    answers = [
        " ".join(each.replace("│", "").split()) for each in done.stdout.split("Player> ")[1:]
    ]
    for cause, answer in zip(LINES.values(), answers, strict=True):
        assert cause in answer
