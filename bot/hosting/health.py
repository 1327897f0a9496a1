"""The report that a running bot keeps in its folder, for `rushlight health`.

A container asks every few seconds, so this imports neither Discord's library nor the database's.
"""

import json
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from bot.hosting.settings import Settings

RENEWED = 5  # seconds between reports that say the same
_STALE = 30


class Report(NamedTuple):
    healthy: bool
    sentence: str


def file_for(settings: Settings) -> Path:
    """Processes that start in one folder differ in their database or their shards."""
    whose = zlib.crc32(ascii((settings.database, settings.shard_ids)).encode())
    return Path(f".rushlight-health-{whose:08x}")


def write(file: Path, report: Report) -> None:
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps(report), encoding="ascii")
    draft.replace(file)


def read(file: Path) -> Report:
    try:
        age = time.time() - file.stat().st_mtime
        report = Report(*json.loads(file.read_bytes()))
    except FileNotFoundError:
        return Report(
            False,
            "No running Rushlight has reported here; if one has started, run this in its folder, "
            "as its user and with its settings.",
        )
    except (OSError, ValueError, TypeError):
        return Report(False, f"The report {file} cannot be read; run this as the bot's own user.")
    if age > _STALE:
        return Report(
            False, f"Rushlight last reported {age:,.0f} seconds ago, so it is frozen or was killed."
        )
    return report
