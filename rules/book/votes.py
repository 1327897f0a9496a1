"""Reading together: the most votes win, and the starter breaks a tie."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def leaders(votes: Mapping[int, T], starter: int) -> list[T]:
    """One winner; or a tie that the starter's own vote does not break; or nothing."""
    tally = Counter(votes.values())
    most = max(tally.values(), default=0)
    tied = [option for option, count in tally.items() if count == most]
    return [votes[starter]] if starter in votes and votes[starter] in tied else tied
