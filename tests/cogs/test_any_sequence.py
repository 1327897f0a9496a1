"""Whatever people do, the rules hold, undo restores, and an export reads back the same."""

import asyncio
import random
import tempfile
from contextlib import aclosing

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.terminal.lines import person, read_line
from bot.terminal.screen import controls
from cogs.catalogue import all_commands
from cogs.core.cards import Form
from cogs.core.context import Caller
from cogs.core.dispatcher import Click, Dispatcher
from data.formats.campaigns import render_campaign
from data.formats.sheets import read_sheet, write_sheet
from data.records.base import KINDS, new_id
from data.records.characters import Character, Save
from data.repositories import exports
from data.store import campaigns, journal
from data.store.ledger import Place
from rules.gamebook.hero import Hero
from tests.dice import seeded
from tests.imported import read_campaign
from tests.stored import open_quickly

COMMANDS = all_commands()
PEOPLE = [person(name) for name in ("Ref", "Ann", "Bob")]
LINES = [
    *["/save", "/save advantage", "/harm", "/harm exhaustion"] * 3,
    *["/rest", "/rest week", "/xp 3", "/sheet", "/waiting", "/undo", "/party leave", "/party join"],
    *["/coins add 9", "/coins spend 4", "/coins give 2 A", "/coins split 7", "/item buy Dagger"],
    *["/item use Rations", "/item break Dagger", "/item repair Dagger", "/item give Torches B"],
    *["/character new C", "/character switch", "/character retire", "/character delete"],
    *["/character lend Ann", "/hero new", "/hit 5", "/wit 3", "/hero lose Vigor 5", "/book play"],
]
REFEREES_LINES = [
    *["/call", "/call harm:injury", "/encounter start 2 redcaps", "/encounter end", "/explore 3"],
    *["/travel road", "/rest party", "/time pass days:3", "/session end", "/session start"],
    *["/xp party", "/party pin", "/location go Toll"],
    *["/ask Well? choices:Yes, No", "/clock Doom size:2 days:1", "/clock"],
]


class Game:
    def __init__(self, store, seed):
        self.store, self.path = store, Dispatcher(store, seeded(seed))
        self.controls = []

    async def do(self, who, line=None, control=None):
        caller = Caller(Place(0, 1, who.id), who.name, new_id(), 1, who is PEOPLE[0])
        if line:
            outcome = await self.path.command(caller, *read_line(line, COMMANDS))
        else:
            picked = [control.value] if control.value else []
            outcome = await self.path.click(caller, Click(control.action, picked, {}, False))
        if isinstance(outcome.reply, Form):
            return None
        assert "went wrong" not in "".join(outcome.reply.card.lines)
        for post in outcome.reply, *outcome.posts:
            self.controls += [(who, each) for each in controls(post.card)[-6:]]
            if post.follow:
                await self.path.card_sent(caller, post, new_id())
        return outcome.reply.card

    async def look(self, work):
        return await self.store.read(Place(0, 1, PEOPLE[0].id), work)


def state(ledger):
    return [row for row in campaigns.bodies(ledger) if KINDS[row[0]].undoable]


def exported(ledger):
    return b"".join(render_campaign(ledger.campaign, 0, exports.campaign_pieces(ledger)))


def checked(ledger):
    """The state and the newest entry, in one read."""
    check_invariants(ledger)
    return state(ledger), journal.entry(ledger, journal.newest(ledger))


def check_invariants(ledger):
    for character in ledger.all(Character):
        sheet = character.sheet
        assert read_sheet(write_sheet(sheet)) == (sheet, [])  # which also checks every bound
        if isinstance(sheet, Hero):
            assert sheet.alive == (sheet.vigor > 0)
            continue
        assert sheet.xp <= len(sheet.traits)
        assert sheet.luck <= len(sheet.traits)  # only a new trait or rest gives any
        if not sheet.alive:
            assert all(trait.lost for trait in sheet.traits)
            assert not sheet.harms
            assert not any(s.open for s in ledger.all(Save) if s.character == character.id)


async def play(seed):
    source = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        async with aclosing(await open_quickly(f"{folder}/game.db")) as store:
            game = Game(store, seed)
            await game.do(PEOPLE[1], "/character new name:A random:true")
            await game.do(PEOPLE[2], "/character new name:B random:true")
            now = await game.look(checked)
            for _ in range(80):
                now = await step(game, source, *now)
            stored = [row for row in await game.look(campaigns.bodies) if row[0] != "posted"]
            read = read_campaign(await game.look(exported)).records
            read = [each for each in read if each.kind != "former-name"]  # found in the journal
            assert [(each.kind, msgspec.json.encode(each).decode()) for each in read] == stored


async def step(game, source, before, last):
    if game.controls and source.random() < 0.5:
        who, control = source.choice(game.controls[-source.choice([5, 5, 60]) :])
        card = await game.do(source.choice([who, who, *PEOPLE]), control=control)
    else:
        who = source.choice(PEOPLE)
        card = await game.do(who, source.choice(REFEREES_LINES if who is PEOPLE[0] else LINES))
    after, entry = await game.look(checked)
    if entry.id == last.id or (card and card.private and not card.title):
        assert after == before
    elif entry.undoable and source.random() < 0.3:
        author = next(each for each in PEOPLE if each.id == entry.author)
        await game.do(PEOPLE[0], f"/undo {author.name}")
        after, entry = await game.look(checked)
        assert after == before
    return after, entry


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_any_sequence_of_commands_and_clicks(seed):
    asyncio.run(play(seed))
