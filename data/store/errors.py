"""A database's errors, as sentences that hold no password and nobody's text."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from rules.language import Marked, later, tr
from rules.refusal import Refusal

log = logging.getLogger(__name__)

TROUBLE = (SQLAlchemyError, sqlite3.Error, OSError)
Stage: TypeAlias = Literal["reading", "writing", "in doubt"]

_FAILED: dict[Stage, Marked] = {
    "reading": later(
        "I could not read my database; try again, and tell whoever hosts the bot if it keeps "
        "happening."
    ),
    "writing": later(
        "I could not write to my database, so nothing changed; "
        "try again, and tell whoever hosts the bot if it keeps happening."
    ),
    "in doubt": later(
        "I lost touch with my database while storing that; look at /journal show before you try "
        "again, and tell whoever hosts the bot if it keeps happening."
    ),
}


def cause(error: BaseException) -> str:
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # Later lines of a driver's message may quote the values in a row.
    return str(error).partition("\n")[0] or type(error).__name__


def is_disconnect(error: BaseException) -> bool:
    return isinstance(error, DBAPIError) and error.connection_invalidated


def for_players(error: BaseException, stage: Stage) -> Refusal:
    """The cause is the host's business, so it goes to the log."""
    if isinstance(error, OSError) and _is_full(error):  # a database's own errors are of other types
        log.error("The temporary folder is full (%s); make room, or set TMPDIR.", cause(error))
        return Refusal(
            tr("My disk is too full to make that file; ask the bot's host to make room.")
        )
    log.error("%s: %s", _FAILED[stage].partition(";")[0], cause(error))
    if _is_full(error):
        return Refusal(
            tr(
                "I could not write to my database, so nothing changed. My disk is full; "
                "ask the bot's host to make room."
            )
        )
    return Refusal(tr(_FAILED[stage]))


@contextmanager
def refusing(what: str, next_step: str) -> Iterator[None]:
    """For the host, who is told the cause."""
    try:
        yield
    except TROUBLE as error:
        remedy = "make room on the disk" if _is_full(error) else next_step
        raise Refusal(f"{what} ({cause(error)}); {remedy}.") from None


def _is_full(error: BaseException) -> bool:
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig
    if isinstance(error, OSError):
        # The second is how `tempfile` says that it could write a test file nowhere.
        no_room = error.errno in (errno.ENOSPC, errno.EDQUOT)
        return no_room or cause(error).startswith("No usable temporary directory")
    return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL
