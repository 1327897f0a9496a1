"""A SQLite file's daily backups: one for each date, in `backups` beside it."""

import glob
import shutil
from datetime import date
from pathlib import Path

from data.store import backups, drafts
from data.store.errors import refusing
from rules.refusal import Refusal


def folder_of(file: Path) -> Path:
    return file.parent / "backups"


def made(file: Path) -> list[Path]:
    """Oldest first. A host's own backups in the same folder are not among them."""
    day = "[0-9]" * 4 + "-[0-9][0-9]" * 2
    return sorted(folder_of(file).glob(f"{glob.escape(file.name)}.daily-{day}"))


def back_up(file: Path, today: date, kept: int) -> Path | None:
    """Make today's, unless it exists, and only then remove the oldest. This blocks."""
    backup = folder_of(file) / f"{file.name}.daily-{today}"
    with refusing("The daily backup failed", f"check the space and rights of {backup.parent}"):
        if due := not backup.exists():
            backup.parent.mkdir(0o700, exist_ok=True)
            drafts.remove_abandoned(backup.parent)
            if shutil.disk_usage(backup.parent).free < 2 * file.stat().st_size:
                raise Refusal(
                    "The daily backup was not made, as it could fill the disk; make room in "
                    f"{backup.parent} for twice the size of the database."
                )
            backups.back_up_file(file, backup)
        # Today's is set apart, or files dated by a clock that once ran ahead would crowd it out.
        others = [each for each in reversed(made(file)) if each != backup]
        for old in others[kept - 1 :]:
            old.unlink(missing_ok=True)
    return backup if due else None
