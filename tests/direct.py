"""The dispatcher with no Discord, for tests that make many moves or bring their own handlers."""

import json

from bot.terminal.lines import read_line
from bot.terminal.screen import controls
from cogs.catalogue import all_commands
from cogs.core.cards import Card, Form
from cogs.core.commands import command
from cogs.core.context import Caller, Upload
from cogs.core.dispatcher import Click, Dispatcher
from cogs.core.markup import unmarked
from data.records.base import new_id
from data.store import campaigns
from data.store.ledger import Place
from tests.dice import seeded

COMMANDS = all_commands()
REF, ANN, BOB = 700_000_000_000_000_001, 700_000_000_000_000_002, 700_000_000_000_000_003
NAMES = {REF: "Ref", ANN: "Ann", BOB: "Bob"}


def upload(content, name="file.json"):
    async def fetch():
        return content

    return Upload(name, len(content), fetch)


def text(card):
    return unmarked("\n".join([*filter(None, [card.above]), card.title, *card.lines]))


def refused(card):
    return card.private and not card.title


class Direct:
    """One server. Each move returns its card, and fails the test if something went wrong."""

    def __init__(self, store, home=900, path=None, file_limit=10 * 2**20, channel=1):
        self.store, self.home, self.file_limit, self.channel = store, home, file_limit, channel
        self.path = path or Dispatcher(store, seeded(1))
        self.managers = {REF}
        self.sent, self.progress, self.posts, self.edits = [], [], [], []
        self.delivers = True

    def elsewhere(self, home, **options):
        return Direct(self.store, home, self.path, **options)

    def caller(self, user):
        async def send(card):
            self.sent += [card] * self.delivers
            return self.delivers

        return Caller(
            Place(self.home, self.channel, user),
            NAMES.get(user, "Someone"),
            new_id(),
            self.channel,
            user in self.managers,
            file_limit=self.file_limit,
            progress=self.progress.append,
            send=send,
        )

    async def run(self, user, line, **options):
        name, given = (COMMANDS[line[1:]], options) if options else read_line(line, COMMANDS)
        return await self._shown(user, self.path.command(self.caller(user), name, given))

    async def act(self, user, handler, may_fail=False):
        """Run `handler(table)` as a command. It may return a card."""

        class Improvised:
            @command("A test")
            def act(self, ctx):
                return card if isinstance(card := handler(ctx), Card) else Card("Done")

        outcome = self.path.command(self.caller(user), Improvised.act, {})
        return await self._shown(user, outcome, may_fail)

    async def click(self, user, action, *picked):
        click = Click(action, picked, {}, True)
        return await self._shown(user, self.path.click(self.caller(user), click))

    async def press(self, user, card, label):
        (control,) = [each for each in controls(card) if each.label.startswith(label)]
        return await self.click(user, control.action)

    async def bring(self, kind, file):
        """Import tables or NPCs, and keep them as they were read."""
        card = await self.run(REF, f"/{kind} import", file=file)
        waits = any(each.label == "Keep" for each in controls(card))
        return await self.press(REF, card, "Keep") if waits else card

    async def look(self, work):
        return await self.store.read(Place(self.home, self.channel, REF), work)

    async def records(self):
        return [row for row in await self.look(campaigns.bodies) if row[0] != "player"]

    async def export(self):
        """Its files' contents, in order."""
        self.sent.clear()
        card = await self.run(REF, "/campaign export")
        return [file.content for each in (*self.sent, card) for file in each.files]

    async def take_in(self, *files):
        return [await self.run(REF, "/campaign import", file=upload(each)) for each in files][-1]

    async def give(self, user, name):
        sheet = json.dumps({"kind": "adventurer", "name": name}).encode()
        assert not refused(await self.run(user, "/character import", file=upload(sheet)))

    async def erase(self, user):
        card = await self.press(user, await self.run(user, "/privacy erase"), "Erase")
        assert card.title == "Your data is erased"

    async def delete(self):
        return await self.press(REF, await self.run(REF, "/campaign delete"), "Delete")

    async def _shown(self, user, answering, may_fail=False):
        outcome = await answering
        if isinstance(outcome.reply, Form):
            return Card(outcome.reply.title)
        assert may_fail or "went wrong" not in text(outcome.reply.card)
        self.posts, self.edits = [each.card for each in outcome.posts], outcome.edits
        for post in outcome.reply, *outcome.posts:
            if post.follow:
                await self.path.card_sent(self.caller(user), post, new_id())
        return outcome.reply.card
