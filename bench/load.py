"""The load driver: the tests' stand-in, with a short cut for commands that are sent in bulk.

The short cut skips the stand-in's checks. Otherwise the driver would be as slow as the floor,
and would flatter every ratio.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeAlias

from aiohttp import web

from tests.standin import BotProcess, File, Member, Message, StandIn, options
from tests.standin.exchanges import AUTOCOMPLETE, COMMAND, DEFER, MESSAGE, Exchange
from tests.standin.limits import EPHEMERAL
from tests.standin.rest import reply

Prepared: TypeAlias = list[str]

AT_ONCE = 50
CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
_MARK = "<id>"


class Load(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.deadline = 60.0  # a slow answer is a figure here, not a fault
        self.answered = 0  # commands that took the short cut
        self._waiting: dict[str, asyncio.Future[float]] = {}
        self._blank: dict[str, object] = {}

    def prepare(self, member: Member, line: str, typing: str | None = None) -> Prepared:
        """A gateway frame, in pieces to be joined by a new id: a command, or a key in an option."""
        path, rest = options.find(self.commands, line)
        data = options.encode(path, options.parse(path, rest), None, focused=typing)
        exchange = Exchange(member, AUTOCOMPLETE if typing else COMMAND, data)
        event = exchange.to_json() | {"id": _MARK, "token": "bulk" + _MARK}
        self._blank = Message(member.channel, {}, {}).to_json()
        return json.dumps({"op": 0, "t": "INTERACTION_CREATE", "s": 1, "d": event}).split(_MARK)

    async def wait_for(self, command: Prepared) -> float:
        """Send a prepared command, and return the seconds until its public answer arrives."""
        interaction = str(self.new_id())
        answered = self._waiting[interaction] = asyncio.get_running_loop().create_future()
        (session,) = self.gateway.live
        began = time.perf_counter()
        await session.link.socket.send_str(interaction.join(command))
        async with asyncio.timeout(self.patience):
            return await answered - began

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        if "/bulk" not in request.path:
            return await super().serve(request)
        raw = await request.read()
        arrived = time.perf_counter()
        interaction = request.path.split("/")[5].removeprefix("bulk")
        if "/webhooks/" in request.path:  # after a deferral, the answer is its one follow-up
            if request.method == "POST":
                self._note(interaction, json.loads(raw), arrived)
            return reply(None if request.method == "DELETE" else self._blank)
        body = json.loads(raw)
        resource = {"type": body["type"]}
        if body["type"] != DEFER:
            self._note(interaction, body["data"], arrived)
        if body["type"] == MESSAGE:
            # Discord sends the message back, and discord.py spends time on reading it.
            resource["message"] = self._blank | body["data"]
        return reply({"interaction": {"id": interaction, "type": COMMAND}, "resource": resource})

    def _note(self, interaction: str, answer: dict[str, Any], arrived: float) -> None:
        answered = self._waiting.pop(interaction)
        if answer.get("flags", 0) & EPHEMERAL or answer.get("choices") == []:
            answered.set_exception(RuntimeError(f"A command was refused: {answer}"))
        else:
            self.answered += 1
            answered.set_result(arrived)

    async def alone(self, commands: Sequence[Prepared], times: int) -> list[float]:
        """The waits of commands sent one at a time, each to a bot that has nothing else to do."""
        waits = []
        for turn in range(times):
            waits.append(await self.wait_for(commands[turn % len(commands)]))
            await asyncio.sleep(0.002)
        return waits

    async def flood(self, commands: Sequence[Prepared], each: int) -> float:
        """Commands a second, when each of the senders sends its next as its last is answered."""

        async def sender(own: Sequence[Prepared]) -> None:
            for turn in range(each):
                await self.wait_for(own[turn % len(own)])

        began = time.perf_counter()
        await asyncio.gather(*(sender(commands[n::AT_ONCE]) for n in range(AT_ONCE)))
        return AT_ONCE * each / (time.perf_counter() - began)


@asynccontextmanager
async def running(
    load: Load, folder: Path, *, apart: bool = True, **options: Any
) -> AsyncIterator[BotProcess]:
    """`apart` keeps the bot off the driver's core. Left alone, Linux puts the two on one."""
    folder.mkdir(exist_ok=True)
    os.sched_setaffinity(0, (apart and CORES[1:]) or CORES)
    async with BotProcess(load, folder, RATE_LIMIT=0, **options) as bot:
        os.sched_setaffinity(0, CORES[:1] if apart else CORES)
        yield bot
    os.sched_setaffinity(0, CORES)
    if load.breaches or "Traceback" in bot.output:
        raise RuntimeError(f"The bot misbehaved: {load.breaches}\n{bot.output}")


async def adventurer(member: Member) -> Member:
    """Give them a sheet that fails half of its saves."""
    sheet = {"kind": "adventurer", "name": member.name, "luck": 3, "coins": 100}
    sheet |= {"traits": ["Big"], "items": ["Sword", "Shield", "Rope", "Lantern", "Rations"]}
    card = await member.run("/character import", file=File("s.json", json.dumps(sheet).encode()))
    if card.private and "Working on it" not in card.text:
        raise RuntimeError(card.text)
    async with asyncio.timeout(member.discord.patience):  # a worker may have to start first
        while not any(member.name in each.text for each in member.channel.messages):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return member
