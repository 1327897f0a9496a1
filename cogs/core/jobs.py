"""Commands that need many commits or messages, such as an import or an export."""

from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVarTuple

from cogs.core.cards import Card
from cogs.core.context import Caller, Context
from cogs.core.slow import Queues, SlowWork, Suspended
from data.store.store import Store

Ts = TypeVarTuple("Ts")


class Job(SlowWork):
    """A command outside any transaction. Unlike a handler's, its slow calls are awaited."""

    def __init__(
        self,
        store: Store,
        queues: Queues,
        caller: Caller,
        finish: Callable[[Callable[[Context], Card]], Awaitable[None]],
    ) -> None:
        super().__init__(store, queues, caller.place, caller.progress)
        self.caller = caller
        self.finish = finish
        """Runs a last handler, whose card is the command's reply. Every job must call it."""


def start_job(function: Callable[[Job, *Ts], Awaitable[None]], *arguments: *Ts) -> NoReturn:
    """End the handler, dropping whatever it changed, and go on in `function`."""

    async def step(job: Job) -> None:
        await job.queue_up()
        await function(job, *arguments)

    raise Suspended(step)
