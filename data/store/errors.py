"""A database's errors, as sentences that hold no password and nobody's text."""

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
    log.error("%s: %s", what, cause(error))
    return Refusal(f"{what}; {next_step}, and tell whoever hosts the bot if it keeps happening.")


@contextmanager
def refusing(what: str, next_step: str) -> Iterator[None]:
    """For the host, who is told the cause."""
    try:
        yield
    except TROUBLE as error:
        raise Refusal(f"{what} ({cause(error)}); {next_step}.") from None
