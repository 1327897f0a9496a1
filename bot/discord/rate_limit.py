"""How many commands and clicks one user may send."""

import time
from collections import Counter

_MINUTE = 60


class RateLimit:
    """Counts by the minute and then forgets, so memory follows only the users of that minute."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._since = time.monotonic()
        self._counts: Counter[int] = Counter()

    def allows(self, user: int) -> bool:
        if not self.per_minute:
            return True
        if time.monotonic() - self._since >= _MINUTE:
            self._since = time.monotonic()
            self._counts.clear()
        self._counts[user] += 1
        return self._counts[user] <= self.per_minute
