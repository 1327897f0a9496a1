"""The load driver: the tests' stand-in, with a short cut for commands that are sent in bulk.

The short cut skips the stand-in's checks. Otherwise the driver would be as slow as the floor,
and would flatter every ratio.
"""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeAlias

from aiohttp import web

from tests.standin import BotProcess, File, Member, Message, StandIn, options
from tests.standin.exchanges import COMMAND, MESSAGE, Exchange
from tests.standin.limits import EPHEMERAL
from tests.standin.rest import reply

Prepared: TypeAlias = list[str]

AT_ONCE = 50
CORES = sorted(os.sched_getaffinity(0))
_MARK = "<id>"


class Load(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.deadline = 60.0  # a slow answer is a figure here, not a fault
        self.answered = 0  # commands that took the short cut
        self._waiting: dict[str, asyncio.Future[float]] = {}
        self._blank: dict[str, object] = {}

    def prepare(self, member: Member, line: str) -> Prepared:
        """A command's gateway frame, in pieces to be joined by a new id."""
        path, rest = options.find(self.commands, line)
        data = options.encode(path, options.parse(path, rest), None)
        event = Exchange(member, COMMAND, data).to_json() | {"id": _MARK, "token": "bulk" + _MARK}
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
        interaction, body = request.path.split("/")[4], json.loads(raw)
        answered = self._waiting.pop(interaction)
        if body["type"] != MESSAGE or body["data"].get("flags", 0) & EPHEMERAL:
            answered.set_exception(RuntimeError(f"A command was refused or deferred: {body}"))
        else:
            self.answered += 1
            answered.set_result(arrived)
        # Discord sends the message back, and discord.py spends time on reading it.
        resource = {"type": MESSAGE, "message": self._blank | body.get("data", {})}
        return reply({"interaction": {"id": interaction, "type": COMMAND}, "resource": resource})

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
async def running(load: Load, folder: Path, *, floor: bool = False) -> AsyncIterator[BotProcess]:
    """A bot on other cores than the driver's. Left alone, Linux puts the two on one."""
    folder.mkdir(exist_ok=True)
    launcher = {"launcher": Path(__file__).with_name("floor.py")} if floor else {}
    os.sched_setaffinity(0, CORES[1:] or CORES)
    async with BotProcess(load, folder, RATE_LIMIT=0, **launcher) as bot:
        os.sched_setaffinity(0, CORES[:1])
        yield bot
    if load.breaches or "Traceback" in bot.output:
        raise RuntimeError(f"The bot misbehaved: {load.breaches}\n{bot.output}")


async def adventurer(member: Member) -> Member:
    """Give them a sheet that fails half of its saves."""
    sheet = {"kind": "adventurer", "name": member.name, "luck": 3, "coins": 100}
    sheet |= {"traits": ["Big"], "items": ["Sword", "Shield", "Rope", "Lantern", "Rations"]}
    card = await member.run("/character import", file=File("s.json", json.dumps(sheet).encode()))
    if card.private:
        raise RuntimeError(card.text)
    return member


def peak_mib(bot: BotProcess) -> float:
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
