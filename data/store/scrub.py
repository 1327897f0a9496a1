"""Getting erased text out of a SQLite file's free pages and its log."""

import logging

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from data.store.engines import is_sqlite

log = logging.getLogger(__name__)

_TRIES = 3


def scrub(connection: Connection) -> None:
    """Rewrite the file. The erasure is committed already, so this never raises."""
    if not is_sqlite(connection):
        return
    try:
        connection.exec_driver_sql("VACUUM")
        for _ in range(_TRIES):
            # A checkpoint that a reader held up says so in its result and raises nothing.
            if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                return
    except SQLAlchemyError:
        pass
    log.error("Erased text may remain in the database file; stop the bot and VACUUM it.")
