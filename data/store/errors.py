"""A database's errors, as sentences that hold no password and nobody's text."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from rules.refusal import Refusal

log = logging.getLogger(__name__)

TROUBLE = (SQLAlchemyError, sqlite3.Error, OSError)


def cause(error: BaseException) -> str:
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # Later lines of a driver's message may quote the values in a row.
    return str(error).partition("\n")[0] or type(error).__name__


def for_players(error: BaseException, what: str, next_step: str = "try again") -> Refusal:
    """The cause is the host's business, so it goes to the log."""
    if isinstance(error, OSError) and _is_full(error):  # a database's own errors are of other types
        log.error("The temporary folder is full (%s); make room, or set TMPDIR.", cause(error))
        return Refusal("My disk is too full to make that file; ask the bot's host to make room.")
    log.error("%s: %s", what, cause(error))
    if _is_full(error):
        return Refusal(f"{what}. My disk is full; ask the bot's host to make room.")
    return Refusal(f"{what}; {next_step}, and tell whoever hosts the bot if it keeps happening.")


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
