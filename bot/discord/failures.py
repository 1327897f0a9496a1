"""Requests that Discord refuses or never gets: what each failure means, and logging it."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

import aiohttp
import discord

from cogs.core.cards import Card
from cogs.core.pictures import in_words

T = TypeVar("T")
log = logging.getLogger(__name__)

FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
ALREADY_ACKNOWLEDGED = 40060
INVALID_BODY = 50035
UPLOADS_LIMITED = 400001  # Discord has stopped uploads in this server

occasion = ContextVar("occasion", default="a request")
"""What the present task is answering, for the log: "/save in server 123"."""

_THREAD_SHUT = 50083, 160005  # archived; locked
# The first response was late or lost; the 15 minutes are over; the follow-ups are used up.
_INTERACTION_OVER = 10062, 10015, 50027, 40094
# Besides the limit: taken for explicit; too large (twice); invalid; no Attach Files permission.
_UPLOAD_REFUSED = UPLOADS_LIMITED, 20009, 40005, 50045, 50046, 50013
# Discord's other reasons may quote the value, which a player may have typed.
_FAULTY_FIELD = re.compile(r"^In ([a-z0-9_.]+):( Must be [\w ]+ in length)?", re.MULTILINE)


def code_of(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_over(error: Exception) -> bool:
    """Whether the interaction can take no more messages."""
    return code_of(error) in _INTERACTION_OVER


def is_shut_out(error: Exception) -> bool:
    """Discord bans hosts that keep being refused, so such a request is not simply tried again."""
    return isinstance(error, discord.Forbidden) or code_of(error) in _THREAD_SHUT


async def or_in_words(send: Callable[[Card], Awaitable[T]], card: Card) -> T:
    """Send a card. If Discord refuses its picture, send it again with the picture in words."""
    try:
        return await send(card)
    except discord.HTTPException as error:
        if not card.picture or error.code not in _UPLOAD_REFUSED:
            raise
        log_failure(error)
    return await send(replace(in_words(card), pings=()))  # any ping went ahead of the upload


@contextmanager
def logged() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        log_failure(error)


def log_failure(error: Exception) -> None:
    """Never the error's own text, which may hold a token or a player's words."""
    cause = type(error).__name__
    if isinstance(error, discord.HTTPException):
        cause = f"status {error.status}, code {error.code}"
        if fields := _FAULTY_FIELD.findall(error.text):
            cause += f"; faulty fields: {', '.join(map(''.join, fields))}"
    log.warning("A message for %s was not delivered: %s", occasion.get(), cause)
