"""A referee's questions to the party, and the answers."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from data.records.base import EVERYONE, Id, Record
from rules import limits
from rules.language import later
from rules.values import Text

_Characters: TypeAlias = Annotated[tuple[Id, ...], Meta(max_length=limits.PARTY)]
_Choice: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ASKED_CHOICE)]


class Question(Record, frozen=True, kw_only=True):
    kind = "question"
    most = limits.ASKED
    too_many = later("The limit is {limit} questions; delete one first.")
    user_fields = ("asker",)

    owner: Id = EVERYONE
    channel: Id
    asker: Id = 0
    text: Text
    choices: Annotated[tuple[_Choice, ...], Meta(max_length=limits.ASKED_CHOICES)] = ()
    asked: _Characters
    guests: _Characters = ()  # those who were sitting out already, and are waited for even so
    closed: bool = False


class Answer(Record, frozen=True, kw_only=True):
    """Its owner is whoever gave it, who need not be the character's player."""

    kind = "answer"
    most = limits.ASKED * limits.PARTY
    too_many = later("The limit is {limit} answers; delete one first.")
    belongs_to = "question", Question

    question: Id
    character: Id
    text: Text
