"""A SQLite database as a file: checking it, copying it and finding its copies."""

import glob
import logging
import os
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from data.store import drafts
from data.store.engines import LOCK_WAIT
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_DAY = r"\d{4}-\d\d-\d\d"


def is_damaged(file: Path, *, thorough: bool = False) -> bool:
    """Reads every page. To be thorough is also to compare each index with its table."""
    check = "integrity_check" if thorough else "quick_check"
    try:
        with reading(file) as connection:
            return bool(connection.execute(f"PRAGMA {check}(1)").fetchone() != ("ok",))
    except sqlite3.Error as error:
        # Any other trouble, such as a missing file, is for whoever opens it next to report.
        return error.sqlite_errorcode & 0xFF in _DAMAGE


def require_sound(file: Path, *, thorough: bool = False) -> None:
    if is_damaged(file, thorough=thorough):
        raise Refusal(
            f"The database {file} is damaged, and has been left as it is; put a backup in its "
            "place with “rushlight restore FILE”."
        )


def copy(file: Path, to: Path) -> None:
    """Copy one moment of a database that may be in use. Text erased from it is left behind."""
    with reading(file) as connection:
        connection.execute("VACUUM INTO ?", (str(to),))


def back_up(file: Path, to: Path) -> None:
    """This blocks its own thread, and no writer."""
    require_sound(file)
    with draft_of(to) as draft:
        copy(file, draft)


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """An empty, private file that takes the given name only once it is whole and on the disk."""
    with drafts.new(file) as draft:
        yield draft
        flush(draft)
        draft.replace(file)
    _flush_names(file.parent)


def flush(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
            import fcntl

            with suppress(OSError):  # as on a network drive
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)


def _flush_names(folder: Path) -> None:
    """So that after a power cut a new backup has its name, if an old one has lost its own."""
    with suppress(OSError):  # Windows opens no folder
        opened = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(opened)
        finally:
            os.close(opened)


def make_private(file: Path) -> None:
    """Shut other users out of a database and its copies, which older releases left readable."""
    for whole in file.resolve(), *own_copies(file):
        for part in *with_logs(whole), Path(f"{whole}-lock"):
            try:
                if (mode := part.stat().st_mode) & 0o077:
                    part.chmod(mode & 0o700)
            except FileNotFoundError:
                continue
            except OSError as error:
                log.warning("Other users may be able to read %s (%s).", part, error.strerror)


def with_logs(file: Path) -> list[Path]:
    """A database's file, and the names of those that SQLite may keep beside it."""
    return [Path(f"{file}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


def daily_folder(file: Path) -> Path:
    return file.parent / "backups"


def dailies(file: Path) -> list[Path]:
    """Oldest first. A host's own backups in the same folder are not among them."""
    return _named(daily_folder(file) / file.name, f"daily-{_DAY}")


def own_copies(file: Path) -> list[Path]:
    """Those that Rushlight made unasked: each day, before an upgrade and before a restore."""
    return [
        *_named(file, r"before-\d{4}"),
        *_named(file.resolve(), r"replaced-\d{8}-\d{6}\+*"),
        *dailies(file),
    ]


def _named(file: Path, ending: str) -> list[Path]:
    found = file.parent.glob(f"{glob.escape(file.name)}.*")
    return sorted(each for each in found if re.fullmatch(ending, each.name[len(file.name) + 1 :]))


def dated(file: Path, why: str) -> Path:
    """A free name beside a file, as in rushlight.db.replaced-20250131-235959."""
    name = f"{file.name}.{why}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    while file.with_name(name).exists():
        name += "+"
    return file.with_name(name)


def reading(file: Path) -> closing[sqlite3.Connection]:
    # Read-only: as a writable connection closes, it copies the log into even a damaged file.
    path = quote(os.fsencode(file.resolve().as_posix().removeprefix("/")), safe="/:")
    return closing(sqlite3.connect(f"file:///{path}?mode=ro", timeout=LOCK_WAIT, uri=True))
