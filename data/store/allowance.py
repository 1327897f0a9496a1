"""What one command may use in all: throws, rows, text and processor time.

Every server waits while a command runs on the writer, so there it gets only a small share. Past
that, the store runs it again in a thread. Past the whole allowance, it is refused.
"""

import time
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from data.store.batch import OVERHEAD, Batch, TooHeavy
from rules import limits
from rules.language import tr
from rules.refusal import Refusal

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

WRITER_SHARE = 500_000
"""In units of effort. One is about what a byte of a record costs."""
WRITER_SECONDS = 0.1
"""The processor time that counts as a whole share, whatever it was spent on."""
_THROW, _REREAD = 100, 40  # the effort of a throw, and of a record that was handled before
_UNTIMED = 0.005  # seconds; reading the processor's clock is too slow for every ordinary command


class Allowance:
    def __init__(self, batch: Batch, home: int) -> None:
        self._batch, self._home = batch, home
        self._throws = self._rows = self._text = self._counted = 0
        self._seconds = 0.0
        self._began: tuple[float, float] | None = None  # by the wall's clock and the processor's

    @property
    def effort(self) -> int:
        return max(self._counted, int(WRITER_SHARE * self._seconds / WRITER_SECONDS))

    def enforce(self, command: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """Run a command. An export, which reads any amount, does without this."""
        self._began = time.perf_counter(), time.thread_time()
        try:
            result = command(*arguments)
            self.spend()  # in case the handler caught the refusal
            return result
        finally:
            self._began = None

    def spend(self, *, throws: int = 0, rows: int = 0, text: int = 0, rereads: int = 0) -> None:
        self._throws += throws
        self._rows += rows
        self._text += text
        self._counted += text + OVERHEAD * rows + _THROW * throws + _REREAD * rereads
        if self._began and time.perf_counter() - self._began[0] > _UNTIMED:
            self._seconds = time.thread_time() - self._began[1]
        if self._batch.on_loop:
            over = self._counted > WRITER_SHARE or self._seconds > WRITER_SECONDS
            if over or self._batch.fetched.get(self._home, 0) > 4 * WRITER_SHARE:
                raise TooHeavy
            return
        self._batch.pause()
        if self._began and (excess := self._excess()):
            raise Refusal(excess)

    def _excess(self) -> str:
        if self._throws > limits.COMMAND_THROWS:
            return tr(
                "The limit is {command_throws} throws of a die in one command, so nothing changed; "
                "roll fewer dice at a time.",
                command_throws=limits.COMMAND_THROWS,
            )
        if self._rows > limits.COMMAND_ROWS:
            return tr(
                "The limit is {command_rows} records in one command, so nothing changed; "
                "do less at a time, or delete what the campaign no longer needs.",
                command_rows=limits.COMMAND_ROWS,
            )
        if self._text > limits.COMMAND_TEXT:
            return tr(
                "The limit is {command_text} characters in one command, so nothing changed; "
                "do less at a time, or delete what the campaign no longer needs.",
                command_text=limits.COMMAND_TEXT,
            )
        if self._seconds > limits.COMMAND_SECONDS:
            return tr(
                "The limit is {command_seconds} seconds of work in one command, so nothing "
                "changed; do less at a time.",
                command_seconds=limits.COMMAND_SECONDS,
            )
        return ""
