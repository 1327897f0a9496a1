"""Backing a SQLite file up each day, and removing old copies of it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from bot.hosting.settings import Settings
from data.store import daily, drafts, sqlite_files
from data.store.engines import database_url, sqlite_file
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_ROUND = 60 * 60  # seconds between looks at the date, and so between tries after a failure


def file_to_back_up(settings: Settings) -> Path | None:
    """The SQLite file, if there is one. A host must not think that anything else is backed up."""
    file = sqlite_file(database_url(settings.database))
    if settings.backups_kept and not file:
        raise Refusal(
            "BACKUPS_KEPT works only with SQLite; remove it, and back PostgreSQL up with its "
            "own tools or by running “rushlight backup FILE” on a schedule."
        )
    return file


@asynccontextmanager
async def backing_up(file: Path | None, kept: int) -> AsyncIterator[None]:
    rounds = asyncio.create_task(_rounds(file, kept)) if file else None
    try:
        yield
    finally:
        if rounds:
            rounds.cancel()


def catch_up(file: Path, kept: int) -> None:
    """Make today's backup if it is due, and remove what has expired. This blocks."""
    today = datetime.now(UTC).date()
    for folder in file.parent, sqlite_files.daily_folder(file):
        drafts.remove_abandoned(folder)
    try:
        if kept and (made := daily.back_up(file, today, kept)):
            log.debug("Backed up to %s", made)
    except Refusal as reason:
        log.error("%s", reason)
    try:
        daily.expire(file, today, kept)
    except Refusal as reason:
        log.error("%s", reason)


async def _rounds(file: Path, kept: int) -> None:
    while True:
        # SQLite copies from a snapshot, without Python's lock, so play goes on meanwhile.
        await asyncio.to_thread(catch_up, file, kept)
        await asyncio.sleep(_ROUND)
