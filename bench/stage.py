"""A bot of its own for one heavy job, with players in other servers who time its answers."""

import asyncio
import gc
import itertools
import os
import re
import shutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any

from bench import contents
from bench.databases import Database, Site
from bench.load import Load, running
from bench.memory import peak_mib, tree_mib
from tests.standin import BotProcess, File, Member, Message
from tests.standin.exchanges import Exchange

SAMPLES = 400  # of each sort, at the least
EVERY = 0.02  # seconds between two of one sort
_NEIGHBOURS = 5
_IN_FLIGHT = 50  # more wait here, on the clock, so that an overloaded machine still ends a row
_PATIENCE = 300.0
_REFUSAL = re.compile("; |, so ")  # unlike a report of progress

_latest: ContextVar[Exchange | None] = ContextVar("latest")


async def until(condition: Callable[[], object]) -> None:
    """For what another process does, which sets no event here."""
    async with asyncio.timeout(_PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class _Crowded(Load):
    """Many act at once, so silence tells nothing, and each task has its own latest exchange."""

    last = property(lambda _: _latest.get(), lambda _, exchange: _latest.set(exchange))

    def __init__(self) -> None:
        super().__init__()
        self.patience = _PATIENCE
        self.settled = lambda: until(lambda: not any(each.loading for each in _cards(self.last)))


class Answer:
    """All that one command or click has brought."""

    def __init__(self, exchange: Exchange, card: Message) -> None:
        self.exchange, self.card = exchange, card
        self.seconds = time.monotonic() - exchange.delivered_at

    @property
    def cards(self) -> list[Message]:
        return _cards(self.exchange)

    @property
    def files(self) -> list[File]:
        return [File(*each) for card in self.cards for each in card.files.items()]

    @property
    def refused(self) -> bool:
        return _is_refusal(self.card)


class Neighbours:
    """They send by the clock, answered or not, so a long pause counts in every wait it causes."""

    def __init__(self, load: Load, players: list[Member]) -> None:
        self._load = load
        self._commands = [load.prepare(each, "/save") for each in players]
        self._typing = [load.prepare(each, "/save character:h", "character") for each in players]
        self.commands: list[float] = []
        self.suggestions: list[float] = []

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        async def one(prepared: list[str], waits: list[float]) -> None:
            began = time.perf_counter()
            async with in_flight:
                held = time.perf_counter() - began
                waits.append(held + await self._load.wait_for(prepared))

        async def play() -> None:
            for command, typing in itertools.cycle(zip(self._commands, self._typing, strict=True)):
                for sort in (command, self.commands), (typing, self.suggestions):
                    sent.append(asyncio.create_task(one(*sort)))
                    await asyncio.sleep(EVERY / 2)

        sent: list[asyncio.Task[None]] = []
        in_flight = asyncio.Semaphore(_IN_FLIGHT)
        gc.disable()  # or the driver's own pauses would count as the bot's
        player = asyncio.create_task(play())
        try:
            yield
        finally:
            player.cancel()
            await asyncio.gather(*sent)
            gc.enable()


class Stage:
    def __init__(self, load: Load, bot: BotProcess, database: Database, others: Neighbours) -> None:
        self.load, self.bot, self.database, self.others = load, bot, database, others
        self.memory = 0.0  # MiB at the peak, workers included
        self.rounds: list[float] = []  # how many seconds each took
        self.own_figures_met = True  # for a row with a "Must" of its own

    @property
    def wants_more(self) -> bool:
        return len(self.others.commands) < SAMPLES

    def referee(self) -> Member:
        """Of a new server."""
        return self.load.server().member("Ref", manager=True)

    def players(self, referee: Member, count: int) -> list[Member]:
        return [referee.channel.server.member(f"Player {number}") for number in range(count)]

    @asynccontextmanager
    async def measuring(self) -> AsyncIterator[None]:
        """One round: its length, and the memory that it takes."""

        async def sample() -> None:
            while True:
                self.memory = max(self.memory, tree_mib(pid))
                await asyncio.sleep(EVERY)

        pid, began = self.bot.process.pid, time.perf_counter()
        sampler = asyncio.create_task(sample())
        try:
            yield
        finally:
            sampler.cancel()
        self.rounds.append(time.perf_counter() - began)
        self.memory = max(self.memory, peak_mib(pid))

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """One round, with the neighbours at play."""
        await asyncio.to_thread(os.sync)  # or the first commit would wait for the set-up's writes
        async with self.others.playing(), self.measuring():
            yield

    async def told(self, action: Awaitable[Any], *expected: str) -> Answer:
        """Wait for a card with any of these words. Any other refusal ends the benchmark."""
        await action
        exchange = self.load.last
        while time.monotonic() < exchange.delivered_at + _PATIENCE:
            for card in _cards(exchange):
                if any(words in card.text for words in expected):
                    return Answer(exchange, card)
                if _is_refusal(card):
                    raise RuntimeError(f"{exchange} was refused: {card.text}")
            await asyncio.sleep(0.01)
        raise RuntimeError(f"{exchange} brought {_cards(exchange)}, with none of {expected}.")

    async def ended(self, action: Awaitable[Any], besides: Message | None = None) -> Answer:
        """Wait for the reply, which may be a refusal but not a fault."""
        await action
        exchange = self.load.last

        def replies() -> list[Message]:
            cards = (card for card in _cards(exchange) if card is not besides)
            return [card for card in cards if _has_title(card) or _is_refusal(card)]

        await until(replies)
        require("went wrong" in (card := replies()[0]).text, False, f"for a fault in {exchange}")
        return Answer(exchange, card)

    async def bring_back(self, files: list[File]) -> Member:
        """Import a campaign's files into a new server, and return its referee."""
        referee = self.referee()
        for number, file in enumerate(files, 1):
            words = "This channel now plays" if number == len(files) else " is in"
            await self.told(referee.run("/campaign import", file=file), words)
        return referee

    async def delete(self, referee: Member) -> list[File]:
        """Delete a campaign, to its last row. Returns the copy that the referee is given."""
        question = await self.told(referee.run("/campaign delete"), "Delete the campaign")
        return (await self.told(referee.press(question.card, "Delete"), "is deleted")).files

    async def erase(self, member: Member) -> Answer:
        question = await self.told(member.run("/privacy erase"), "Erase your data?")
        return await self.told(member.press(question.card, "Erase"), "Your data is erased")


def _cards(exchange: Exchange) -> list[Message]:
    cards = dict.fromkeys([exchange.original, *exchange.messages])
    return [each for each in cards if each and not each.deleted]


def _has_title(card: Message) -> bool:
    return bool(card.headline)


def _is_refusal(card: Message) -> bool:
    return bool(card.private and _REFUSAL.search(card.text) and not _has_title(card))


def require(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise RuntimeError(f"The work was not done: {found!r} {what}, in place of {wanted!r}.")


@asynccontextmanager
async def staged(site: Site, name: str, **options: Any) -> AsyncIterator[Stage]:
    folder, database = site.folder / name, site.database(name)
    options["DATABASE_URL"] = database.url
    await database.create()
    async with _Crowded() as load:
        players = [load.server().member("Ann") for _ in range(_NEIGHBOURS)]
        for each in players:
            await database.fill(each, contents.names([each]), contents.characters([each], 4))
        async with running(load, folder, apart=False, **options) as bot:
            async with Neighbours(load, players).playing():  # warms it up
                await asyncio.sleep(0.3)
            yield Stage(load, bot, database, Neighbours(load, players))
    shutil.rmtree(folder)
