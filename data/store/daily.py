"""A SQLite file's daily backups, and the expiry of every copy that Rushlight makes unasked."""

import shutil
from datetime import UTC, date, datetime
from pathlib import Path

from data.store import drafts, sqlite_files
from data.store.errors import refusing
from rules import limits
from rules.refusal import Refusal


def days_kept(kept: int) -> int:
    """The age at which a copy goes, given BACKUPS_KEPT."""
    return max(kept, limits.BACKUP_DAYS)


def back_up(file: Path, today: date, kept: int) -> Path | None:
    """Make today's, unless it exists, and only then remove the oldest. This blocks."""
    backup = sqlite_files.daily_folder(file) / f"{file.name}.daily-{today}"
    with refusing("The daily backup failed", f"check the space and rights of {backup.parent}"):
        if due := not backup.exists():
            backup.parent.mkdir(0o700, exist_ok=True)
            drafts.remove_abandoned(backup.parent)
            if shutil.disk_usage(backup.parent).free < 2 * file.stat().st_size:
                raise Refusal(
                    "The daily backup was not made, as it could fill the disk; make room in "
                    f"{backup.parent} for twice the size of the database."
                )
            sqlite_files.back_up(file, backup)
        # Today's is set apart, or files dated by a clock that once ran ahead would crowd it out.
        others = [each for each in reversed(sqlite_files.dailies(file)) if each != backup]
        for old in others[kept - 1 :]:
            old.unlink(missing_ok=True)
    return backup if due else None


def expire(file: Path, today: date, kept: int) -> None:
    """Remove copies that are too old, as they may hold what has been erased since. This blocks."""
    with refusing("An old backup was not removed", f"check the rights of {file.parent}"):
        copies = sqlite_files.own_copies(file)
        old = [each for each in copies if (today - _made_on(each)).days >= days_kept(kept)]
        # While backups fail, or the database is damaged, the last copy may be all that is left.
        if old and (kept or sqlite_files.is_damaged(file)):
            last = max(sqlite_files.dailies(file) or copies, key=_made_on)
            old = [each for each in old if each != last]
        for copy in old:
            for part in sqlite_files.with_logs(copy):
                part.unlink(missing_ok=True)


def _made_on(copy: Path) -> date:
    """By its name if that has a date: a file that was renamed keeps its older time."""
    why, _, stamp = copy.suffix.partition("-")
    if why == ".daily":
        return date.fromisoformat(stamp)
    if why == ".replaced":
        return date.fromisoformat(stamp[:8])
    return datetime.fromtimestamp(copy.stat().st_mtime, UTC).date()
