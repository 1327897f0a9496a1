"""Stored bytes, such as a picture's. They lie in parts, apart from the records that use them.

Parts never change, and outlast those records, so that /undo needs no copy of them.
"""

from typing import Annotated

from msgspec import Meta

from data.records.base import NOBODY, PART, Id, Record
from rules import limits


class SharedPart(Record, frozen=True, kw_only=True):
    kind = "blob"
    bulky = True
    secret = True
    undoable = False
    most = limits.PICTURES_KEPT // PART

    owner: Id = NOBODY
    content: Annotated[bytes, Meta(max_length=PART)]


class PersonalPart(Record, frozen=True, kw_only=True):
    """A player's, which goes when they erase their data."""

    kind = "personal-blob"
    bulky = True
    undoable = False
    most = limits.PORTRAITS_KEPT // PART

    content: Annotated[bytes, Meta(max_length=PART)]
