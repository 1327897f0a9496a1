"""Fixtures that drive the real bot, through discord.py, against the stand-in."""

import asyncio
import gc
import json
import logging
import math
import os
import sqlite3
from contextlib import closing

import pytest
from hypothesis import settings

from bot.discord.client import Rushlight
from bot.hosting.settings import Settings
from cogs.core import workers
from cogs.core.actions import ACTIONS, split_page
from cogs.core.dispatcher import Dispatcher
from cogs.core.forms import AGAIN
from data.store import allowance
from tests.dice import Scripted, seeded
from tests.postgres import any_database, postgres, postgres_url  # noqa: F401
from tests.standin import File, StandIn
from tests.stored import open_quickly

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

_registered = {}


def pytest_collection_finish():
    """Spare the garbage collector all that is loaded, and call it less often, as the bot does."""
    gc.freeze()
    gc.set_threshold(10_000, 10, 100)


def register_once(client, discord):
    """Translating and checking the commands takes longer than most tests, so reuse the result."""
    sync = client.tree.sync

    async def remembered():
        cogs = tuple(map(type, client.cogs.values()))
        if cogs not in _registered:
            _registered[cogs] = await sync(), discord.commands
        synced, discord.commands = _registered[cogs]
        return synced

    client.tree.sync = remembered


class Game:
    """A running bot. Its dice show what `rolls` was given, and otherwise come from a seed."""

    def __init__(self, discord, database):
        self.discord = discord
        self.database = database
        self.rate_limit = 0
        self.scripted = Scripted()
        self.seeded = seeded(1)

    def rolls(self, *faces):
        self.scripted.faces += faces

    def dice(self, sides):
        return (self.scripted if self.scripted.faces else self.seeded)(sides)

    async def start(self):
        self.store = await open_quickly(self.database)
        options = Settings(self.database, rate_limit=self.rate_limit)
        self.client = Rushlight(Dispatcher(self.store, self.dice), options)
        register_once(self.client, self.discord)
        self.discord.settled = self.client.idle
        self.serving = asyncio.create_task(self.client.start(self.discord.token))
        connected = asyncio.create_task(self.discord.connected())
        await asyncio.wait([self.serving, connected], return_when=asyncio.FIRST_COMPLETED)
        if self.serving.done():
            connected.cancel()
            self.serving.result()

    async def stop(self):
        await self.client.finish()
        await self.client.close()
        await self.serving
        await self.store.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql, parameters).fetchall()

    async def give(self, member, kind="adventurer", **fields):
        """Import a sheet. Traits and items may be plain names."""
        sheet = {"kind": kind, "name": "Maud"} | fields
        card = await member.run(
            "/character import", file=File("s.json", json.dumps(sheet).encode())
        )
        assert not card.private, card.text
        return card

    async def sheet(self, member, name=None):
        """A character's exported sheet."""
        card = await member.run("/character export", **({"character": name} if name else {}))
        (exported,) = card.files.values()
        return json.loads(exported)


def routed(custom_id):
    name, colon, tail = split_page(custom_id)[0].partition(":")
    return custom_id.startswith(AGAIN) or ACTIONS[name].pattern.fullmatch(colon + tail)


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """No test may reach a developer's own settings or games."""
    for name in "DISCORD_TOKEN", "SHARD_COUNT", "SHARD_IDS", "RATE_LIMIT", "LOG_LEVEL":
        monkeypatch.delenv(name, raising=False)
    for name in "DATABASE_URL", "BACKUPS_KEPT", "OFFLINE_SECONDS":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("XDG_DATA_HOME", os.fspath(tmp_path / "share"))
    monkeypatch.setenv("XDG_STATE_HOME", os.fspath(tmp_path / "state"))


@pytest.fixture(autouse=True)
def _untimed_writer(monkeypatch):
    """Or a pause of the garbage collector could move a command to a thread, and run it twice."""
    monkeypatch.setattr(allowance, "WRITER_SECONDS", math.inf)


@pytest.fixture
def no_workers(monkeypatch):
    """Runs a worker's function in this process, where it sees what a test has patched."""

    async def run(_, function, *arguments):
        return await asyncio.to_thread(function, *arguments)

    monkeypatch.setattr(workers.Worker, "run", run)


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        standin.point_here()
        yield standin


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "rushlight.db")


@pytest.fixture
async def game(discord, database, caplog):
    """Fails its test on a broken limit, a logged error, unrolled dice or a button to nowhere."""
    game = Game(discord, database)
    await game.start()
    yield game
    await game.stop()
    assert not discord.breaches
    assert not [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not game.scripted.faces
    assert [each for each in discord.messages.values() if each.pinged and not each.push] == []
    posted = {id for message in discord.messages.values() for id in message.custom_ids}
    assert [id for id in posted if not routed(id)] == []


@pytest.fixture
def server(game):
    return game.discord.server()


@pytest.fixture
def ref(server):
    return server.member("Ref", manager=True)


@pytest.fixture
def ann(server):
    return server.member("Ann")


@pytest.fixture
def bob(server):
    return server.member("Bob")
