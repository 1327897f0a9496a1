"""Referees' secret notes, and whispers between two people."""

from data.records.base import NOBODY, Id, Record
from rules import limits
from rules.language import later
from rules.values import Blank, SecretText, Text


class SecretNote(Record, frozen=True, kw_only=True):
    kind = "secret-note"
    secret = True
    most = limits.SECRETS
    too_many = later(
        "The limit is {limit} secret notes; strike some off the list that /session start shows."
    )

    owner: Id = NOBODY
    text: SecretText


class Whisper(Record, frozen=True, kw_only=True):
    """Its owner said it. A campaign's file leaves it out, or referees would read players'."""

    kind = "whisper"
    exported = False
    most = None  # each player's oldest makes room
    user_fields = ("to",)

    to: Id
    speaker: Blank  # nobody, for narration
    text: Text
