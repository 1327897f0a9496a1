"""The real bot in SimCord, a second Discord that we did not write."""

import json
import tempfile
from contextlib import aclosing, asynccontextmanager
from unittest.mock import patch

import discord
import simcord
from simcord.http.router import route

from bot.discord.client import Rushlight
from bot.hosting.settings import Settings
from cogs.core.dispatcher import Dispatcher
from cogs.core.workers import SHORT
from data.store.store import Store
from rules.language import spoken
from tests.dice import Scripted, seeded
from tests.standin.limits import BUTTON, SELECT, TEXT, walk
from tests.standin.messages import as_read, choose


@route("GET", "/gateway/bot")
def _gateway(_):
    starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": "wss://gateway.invalid", "shards": 1, "session_start_limit": starts}


class Dice:
    """They show what is scripted, and otherwise come from a seed."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.scripted, self.seeded = Scripted(), seeded(1)

    def __call__(self, sides):
        return (self.scripted if self.scripted.faces else self.seeded)(sides)


@asynccontextmanager
async def simulated():
    """Gives a function that makes a new `Server`."""
    dice = Dice()
    # After each act, SimCord would wait for the timer that ends an idle worker.
    with tempfile.TemporaryDirectory() as folder, patch.object(SHORT, "linger", 86_400):
        database = f"{folder}/rushlight.db"
        async with aclosing(await Store.open(database)) as store:
            settings = Settings(database, rate_limit=0, shard_count=1)
            bot = Rushlight(Dispatcher(store, dice), settings)
            async with simcord.run(bot, settle_timeout=30) as env:
                env.backend.bot_user.name = "Rushlight"
                yield lambda: Server(env, dice)
    SHORT.stop()


class Server:
    """One channel, with a referee and three players."""

    def __init__(self, env, dice):
        dice.reset()
        self.env, self.dice = env, dice
        guild = env.create_guild()
        self.channel = guild.create_text_channel("table")
        manager = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
        self.members = [
            Member(self, guild.add_member(env.create_user(name), roles=roles))
            for name, roles in {"Rowan": [manager], "Ann": [], "Bob": [], "Cat": []}.items()
        ]
        self.ref, self.ann, self.bob, self.cat = self.members

    def rolls(self, *faces):
        self.dice.scripted.faces += faces


class Message:
    """One of the bot's, as `reader` sees it now."""

    def __init__(self, reader, id):
        self.reader, self.id = reader, id

    def __repr__(self):
        return f"<{self.text!r} buttons={[each['label'] for each in self.parts(BUTTON)]}>"

    @property
    def stored(self):
        server = self.reader.server
        return server.env.backend.get_message(server.channel.id, self.id)

    @property
    def handle(self):
        return simcord.ResponseMessage(self.reader.server.env, self.stored)

    def parts(self, kind):
        return [each for each in walk(self.stored.components) if each["type"] == kind]

    @property
    def text(self):
        return as_read("\n".join(each["content"] for each in self.parts(TEXT)))


class Member:
    """Each act returns its reply, or None if it opened a form, which is then `form`."""

    def __init__(self, server, actor):
        self.server, self.actor = server, actor
        self.form = None

    @property
    def seen(self):
        return [Message(self, each.id) for each in self.server.channel.history(viewer=self.actor)]

    def latest(self, words):
        """The newest message that has these words in its text or on a button."""
        words = spoken().sentence(words)
        for message in reversed(self.seen):
            if any(
                words in e for e in (message.text, *(b["label"] for b in message.parts(BUTTON)))
            ):
                return message
        raise LookupError(f"{words!r} is in none of {self.seen}")

    async def run(self, command, /, **options):
        return self._reply(await self.actor.slash(self.server.channel, command[1:], **options))

    async def press(self, message, label):
        return await self.click(message, choose(spoken().sentence(label), message.parts(BUTTON)))

    async def click(self, message, button):
        return self._reply(await self.actor.click(message.handle, custom_id=button["custom_id"]))

    async def pick(self, message, *labels):
        menus = message.parts(SELECT)
        first = choose(labels[0], [each for menu in menus for each in menu["options"]])
        menu = next(menu for menu in menus if first in menu["options"])
        return await self.select(message, menu, [choose(e, menu["options"]) for e in labels])

    async def select(self, message, menu, options):
        values = [each["value"] for each in options]
        return self._reply(
            await self.actor.select(message.handle, values, custom_id=menu["custom_id"])
        )

    async def submit(self, **values):
        return self._reply(await self.actor.submit_modal(self.form, values))

    async def give(self, **fields):
        """Import an adventurer's sheet."""
        sheet = json.dumps({"kind": "adventurer"} | fields).encode()
        return await self.run("/character import", file=("sheet.json", sheet))

    def _reply(self, result):
        assert result.acknowledged
        self.form = result if result.modal else None
        reply = result.response or next(iter(result.followups), None)
        return reply and Message(self, reply.id)
