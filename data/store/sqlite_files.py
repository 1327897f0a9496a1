"""A SQLite database as a file: checking it and copying it, without ever writing to it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from data.store import drafts
from data.store.engines import LOCK_WAIT
from rules.refusal import Refusal

_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB


def is_damaged(file: Path, *, thorough: bool = False) -> bool:
    """Reads every page. To be thorough is also to compare each index with its table."""
    check = "integrity_check" if thorough else "quick_check"
    try:
        with _reading(file) as connection:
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
    with _reading(file) as connection:
        connection.execute("VACUUM INTO ?", (str(to),))


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """An empty, private file that takes the given name only once it is whole and on the disk."""
    with drafts.new(file) as draft:
        yield draft
        flush(draft)
        draft.replace(file)


def flush(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def dated(file: Path, why: str) -> Path:
    """A free name beside a file, as in rushlight.db.replaced-20250131-235959."""
    name = f"{file.name}.{why}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    while file.with_name(name).exists():
        name += "+"
    return file.with_name(name)


def _reading(file: Path) -> closing[sqlite3.Connection]:
    # A connection that could write would fold the log into a damaged file as it closed.
    path = quote(os.fsencode(file.resolve().as_posix().removeprefix("/")), safe="/:")
    return closing(sqlite3.connect(f"file:///{path}?mode=ro", timeout=LOCK_WAIT, uri=True))
