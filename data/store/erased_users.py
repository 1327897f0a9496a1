"""Who has erased their data, and when, so that restoring a backup does not bring them back.

Only a digest of the user's id is kept.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import Connection, delete, func, select

from data.records.base import id_from, new_id
from data.store import sqlite_files
from data.store.batch import Batch
from data.store.schema import erasures, journal, records

Known: TypeAlias = dict[int, int]
"""The time of each user's latest erasure, as an id, by the digest of theirs."""


def note(user: int, batch: Batch) -> None:
    batch.execute(delete(erasures).where(erasures.c.digest == _digest(user)))
    batch.execute(erasures.insert().values(digest=_digest(user), at=new_id()))


def read(connection: Connection) -> Known:
    return dict(connection.execute(select(erasures)).all())


def read_files(files: Iterable[Path]) -> Known:
    """From all of these that can be read. Some may be damaged, missing or of an older format."""
    rows: list[tuple[int, int]] = []
    for file in files:
        with suppress(sqlite3.Error), sqlite_files.reading(file) as connection:
            rows += connection.execute("SELECT digest, at FROM erasures")
    return dict(sorted(rows))


def merged(*lists: Known) -> Known:
    return dict(sorted(row for known in lists for row in known.items()))


def write(connection: Connection, known: Known) -> None:
    connection.execute(delete(erasures))
    if known:
        connection.execute(erasures.insert(), [{"digest": d, "at": at} for d, at in known.items()])


def to_repeat(backup: Connection, known: Known) -> list[int]:
    """The users in a backup who erased their data after it was made."""
    done = read(backup)
    later = {digest: at for digest, at in known.items() if at > done.get(digest, 0)}
    if not later:
        return []
    owners = select(records.c.owner).where(records.c.owner > 0).distinct()
    authors = select(journal.c.author, func.max(journal.c.id)).where(journal.c.author > 0)
    last_played = dict.fromkeys(backup.execute(owners).scalars(), 0)
    last_played.update(backup.execute(authors.group_by(journal.c.author)).all())
    # Someone who played after their erasure, as in a backup of another database, is kept.
    return [user for user, played in last_played.items() if played < later.get(_digest(user), 0)]


def _digest(user: int) -> int:
    return id_from(f"erased {user}")
