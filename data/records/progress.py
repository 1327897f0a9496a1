"""Progress clocks."""

from typing import Annotated, Self

from msgspec import Meta

from data.records.base import NOBODY, Id, Record
from rules import limits
from rules.language import later, tr
from rules.progress import Progress
from rules.secrecy import Secret
from rules.text import fold
from rules.values import Blank, SecretLine


class ProgressClock(Record, frozen=True, kw_only=True):
    """It is the referee's. Players know it only by what they were `told`."""

    kind = "progress-clock"
    secret = True
    most = limits.CLOCKS
    too_many = later("The limit is {limit} clocks; delete one first.")

    owner: Id = NOBODY
    name: Annotated[Secret, Meta(min_length=1, max_length=limits.NAME)]
    then: SecretLine = ""  # what happens when it fills
    progress: Progress = Progress()
    told: Blank = ""  # its name, unless it is a secret
    place: Id = 0  # where that was told

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return tr("Another clock has that name now; rename that one first.") if same else ""
