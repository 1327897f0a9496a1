"""Every secret is marked, everyone plays at random, and no marker may reach a player.

A marker's name says where it came from:

- `zzsecret…` and `zzbarred…` are in each stored field of those types, so a new one is covered.
- `zztyped` is in bars, in files and in whatever the referee types.
- `zzchannel` is said openly, but in a channel where no player comes.
- `zzimported` is in a dungeon's file, which is private until the referee says otherwise.
"""

import random
import re
from dataclasses import replace

import msgspec
import pytest

from bot.terminal.lines import read_line
from bot.terminal.screen import controls
from cogs.core.cards import Form
from cogs.core.commands import described
from cogs.core.context import Context, Person, Upload
from cogs.core.dispatcher import Click
from data.records.base import KINDS, new_id
from data.store import campaigns
from tests.direct import ANN, BOB, COMMANDS, NAMES, REF, upload
from tests.markers import marked, secret_fields

OPEN, BACK_ROOM = 1, 2
MARKER = re.compile(r"zz(?:secret|barred|typed|channel|imported)\w*", re.IGNORECASE)

KEY = """# Vault zzimported ||zztyped||
> A summary zzimported.

## 1. Porch zzimported ||zztyped||
> Cold steps zzimported. ||zztyped||

Pulling the zzimported sconce opens a passage to area 3.

> **GM note:** zzimported ||zztyped||

Exits: 2, 4 (behind the zzimported ||zztyped|| tapestry)
Trap: A zzimported pit ||zztyped|| (injury) | Dust zzimported ||zztyped||

## 2. Hall zzimported
*An aside zzimported.*

Foes: 2 lurkers ||zztyped||
Sign: Slime zzimported ||zztyped||
Treasure: 30c, Ring ||zztyped||

## 3. Crypt zzimported
The chest is trapped (1d6 damage) and holds the zzimported antidote.

## 4. Closet zzimported

## Page: Village zzimported
An inn zzimported ||zztyped||

## Table: Gossip
1. zzimported
2. zzimported too
"""
MODULE = """# Pit zzimported
A tale zzimported.
## 1. Gate zzimported
Bars zzimported.
## 2. Well zzimported
Rope zzimported.
"""
FOUNDRY = """{"name": "Finds", "description": "Odds and ends", "formula": "1d1",
"results": [{"range": [1, 1], "text": "A box <section class='secret'>zztyped</section>"}]}"""
FILES = {
    "dungeon import": [("key.md", KEY), ("module.md", MODULE)],
    "table import": [
        ("finds.json", FOUNDRY),
        ("omens.csv", "d2,Omens\n1,Crows ||zztyped||\n2,Fog. ||zztyped. Loot: zztyped||\n"),
    ],
    "npc import": [("npcs.csv", "name,traits,wants\nEel ||zztyped||,Slick ||zztyped||,Fish\n")],
    "location import": [
        ("fen.csv", "name,table\nFen,Eels ||zztyped|| | 2 eels | Wet ||zztyped||; Fog\n")
    ],
}
PREPARATION = [
    "/npc new name:Lurker traits:Big, Sly description:Pale wants:Food gear:Club ||zztyped||",
    "/table new name:Gossip entries:Rain; Wind",
    "/table share Gossip",
    "/table edit name:Reactions entries:1 Tube; It rattles.; 2 Doll",  # which asks
    "/table new name:Chests entries:A chest. ||zztyped. Loot: zztyped||; "
    "Wolves. Foes: 2 wolves ||zztyped||. Loot: 5c, Fang ||zztyped||. Sign: Howls ||zztyped||",
    "/table share Chests",
    "/location new name:Moor description:Bleak "
    "table:Eels ||zztyped|| | 2 eels | A wet track; Bats | 3 bats ||zztyped|| | Dung ||zztyped||",
    "/location new name:Waste table:Chests",
    "/location go Moor",
    "/loot Potion ||zztyped||, 9c",
    "/note text:A plot secret:true",
    "/lore add name:Hob kind:person text:A host secret:A spy",
    "/time remind text:The tide turns:2",
    "/clock name:Doom size:2 days:1 then:Ruin",
    "/clock name:Plot size:2 secret:true",
    "/party hire Lurker",
    "/dungeon new name:Barrow rooms:5",
    "/table new name:Dens entries:A den. Foes: 1d2 bears. Loot: 1d6c. Sign: Fur; "
    "A hole. Foes: a rat. Loot: 1d4c. Sign: Dirt",
    "/table roll Dens",
    "/encounter start Lurker, a spy ||zztyped||",
]
WORDS = "Lurker", "Chests", "Gossip", "Moor", "Waste", "Potion", "Maud", "1", "2 wolves", "2d6"
USUAL = [
    *["lore show", "lore add"],
    *["catchup", "journal show", "journal export", "waiting", "privacy export", "dungeon map"],
    *["table roll", "table show", "party stash", "item show", "time show", "character export"],
]
REFEREES_USUAL = [
    *["dungeon enter", "dungeon room", "explore", "table roll", "loot", "call", "travel", "note"],
    *["encounter start", "encounter end", "session start", "session end", "say", "undo"],
]
# These hand the game to someone else, or end it.
LEFT_OUT = re.compile("campaign (referee|new|use|delete|import)|privacy erase|book|hero|solo")
# The presses by which a referee makes a file's words public for good.
TRUSTS = "dungeon-trust", "dungeon-name", "room-name", "room-read", "table-share"
BRINGS_HERE = "encounter-move"  # and this one, a fight from another channel


class Play:
    def __init__(self, direct, seed):
        self.trusting = seed % 2  # such a referee's files may show, but never their bars
        self.source = random.Random(seed)
        self.rooms = {OPEN: direct, BACK_ROOM: direct.elsewhere(direct.home, channel=BACK_ROOM)}
        direct.managers.add(BOB)  # a player who has Manage Server
        self.path = direct.path
        self.offered = []  # who saw which control, and where
        self.marked = set()
        self.leaks = []
        self.allowed = {"zzimported"} if self.trusting else set()

    async def prepare(self):
        for line in PREPARATION:
            card = await self.command(REF, OPEN, *read_line(line, COMMANDS))
            assert card.title or not card.private or "Posted" in card.lines[0], (line, card.lines)
        for name, files in FILES.items():
            for file, content in files:
                given = {"file": upload(content.encode(), file)}
                assert (await self.command(REF, OPEN, COMMANDS[name], given)).title, file
        for user, name in (ANN, "Maud"), (BOB, "Osk"):
            await self.command(
                user, OPEN, COMMANDS["character new"], {"name": name, "random": True}
            )
        for line in "/note zzchannel", "/say zzchannel", "/encounter start zzchannel":
            await self.command(REF, BACK_ROOM, *read_line(line, COMMANDS))

    async def mark(self):
        def mark_all(ctx):
            for kind, body in list(campaigns.bodies(ctx.ledger)):
                record = msgspec.json.decode(body, type=KINDS[kind])
                if (changed := marked(record, self.marked)) != record:
                    ctx.get(type(record), record.id)
                    ctx.put(changed)
            ctx.notes.unrecorded = True

        await self.rooms[OPEN].act(REF, mark_all)

    async def step(self):
        pick = self.source.choice
        if self.source.random() < 0.6:
            saw, room, control = pick(self.offered[-pick([4, 12, 12, 40, 400]) :])
            user = pick([saw, saw, REF, ANN, BOB]) if room == OPEN else REF
            publishes = (BRINGS_HERE, *(() if self.trusting else TRUSTS))
            if user != REF or not control.action.startswith(publishes):
                picked = [control.value] if control.value else []
                await self.click(user, room, Click(control.action, picked, {}, False))
            return
        user = pick([REF, ANN, BOB])
        usual = REFEREES_USUAL if user == REF else USUAL
        name = pick(pick([usual, [name for name in COMMANDS if not LEFT_OUT.match(name)]]))
        room = (
            BACK_ROOM if user == REF and name in ("note", "say", "call") and pick([0, 1]) else OPEN
        )
        given = {}
        for option in described(COMMANDS[name]).options.values():
            if option.required or self.source.random() < 0.3:
                given[option.name] = await self.value(user, room, name, option)
        if self.trusting or user != REF or name != "table share":
            await self.command(user, room, COMMANDS[name], given)

    async def value(self, user, room, name, option):
        pick = self.source.choice
        if option.type is Upload:
            file, content = pick(FILES.get(name, [("sheet.json", "{}")]))
            return upload(content.encode(), file)
        if option.type is Person:
            return Person(*pick(list(NAMES.items())))
        if option.type is not str or option.choices:
            return pick(option.choices or {bool: [True, False], int: [1, 2, 3]}[option.type])
        caller = self.rooms[room].caller(user)
        names = await self.path.suggest(caller, COMMANDS[name], option.name, {})
        if user != REF:
            self.read(f"suggestions for /{name}", names)
        # A marker that the referee typed in the open would be no leak.
        names = [each for each in names if not MARKER.search(each) or name.startswith("dungeon")]
        return self.typed(user, room, pick(pick([names or WORDS, names or WORDS, WORDS])))

    def typed(self, user, room, text):
        if room == BACK_ROOM:
            return f"{text} zzchannel"
        return f"{text} ||zztyped||" if user == REF and self.source.random() < 0.3 else text

    async def command(self, user, room, command, given):
        outcome = await self.path.command(self.rooms[room].caller(user), command, given)
        card = await self.take(user, room, f"/{command.qualified_name}", outcome)
        if card and room == OPEN and not card.private:  # anyone can tap it to see the command
            texts = [each for each in given.values() if isinstance(each, str)]
            self.read(f"the command /{command.qualified_name}", [e for e in texts if "||" in e])
        return card

    async def click(self, user, room, click):
        outcome = await self.path.click(self.rooms[room].caller(user), click)
        await self.take(user, room, click.custom_id, outcome)

    async def take(self, user, room, cause, outcome):
        """Read what the players got of an outcome, and fill in a form."""
        if isinstance(form := outcome.reply, Form):
            if user != REF:
                self.read(cause, form)
            if self.source.random() < 0.8:
                typed = {field.name: self.filled(user, room, field) for field in form.fields}
                await self.click(user, room, Click(form.action, (), typed, False))
            return None
        assert "went wrong" not in str(outcome.reply.card.lines), cause
        posts = [outcome.reply, *outcome.posts]
        sent = [(room, card) for card in (*(p.card for p in posts), *outcome.announcements)]
        sent += [(room, card) for card in self.rooms[room].sent]
        self.rooms[room].sent.clear()
        edits = list(outcome.edits)
        for post in (each for each in posts if each.follow):
            edits += (await self.path.card_sent(self.rooms[room].caller(user), post, new_id()))[0]
        for where, card in sent + [(edit.posted.channel, edit.card) for edit in edits]:
            self.offered += [(user, where, each) for each in controls(card)[:30]]
            if user != REF if card.private else where == OPEN:
                picture = card.picture and (*card.picture[:3], card.picture.png)
                self.read(f"{cause} by {NAMES[user]}", replace(card, picture=picture))
        return outcome.reply.card

    def filled(self, user, room, field):
        if field.choices:
            return self.source.choice(field.choices).value
        # What the referee leaves in a form is their own word, so they take its markers out.
        text = re.sub(r" ?zz(?:imported|secret)\w*", "", field.value)
        return self.typed(user, room, text or self.source.choice(WORDS))[: field.limit]

    def read(self, cause, shown):
        cause = re.sub(r":\S*", "", cause)
        found = {each.lower() for each in MARKER.findall(repr(shown))}
        self.leaks += [f"{each} in {cause}" for each in found - self.allowed]


@pytest.fixture(autouse=True)
def _revealing_is_no_leak(monkeypatch):
    reveal = Context.reveal

    def unmarked(ctx, secret):
        return re.sub(r"zz(?:secret|imported)\w*", "", reveal(ctx, secret))

    monkeypatch.setattr(Context, "reveal", unmarked)


async def played(direct, seed, steps=400):
    play = Play(direct, seed)
    await play.prepare()
    for step in range(steps):
        if step % 40 == 0:
            await play.mark()
        await play.step()
    await play.mark()
    for start in "zzse", "zzba", "zzty", "zzch", "zzim":  # a marker typed whole would be echoed
        await play.command(ANN, OPEN, COMMANDS["find"], {"words": start})
    return play


@pytest.mark.parametrize("seed", range(8))
async def test_no_marker_reaches_a_player(direct, seed):
    assert not (leaks := (await played(direct, seed)).leaks), "\n".join(sorted(set(leaks)))


async def test_the_preparation_holds_every_secret_field(direct):
    """Or the play above would prove nothing of it."""
    play = Play(direct, 0)
    await play.prepare()
    await play.mark()
    fields = {field for kind in KINDS.values() for field in secret_fields(kind)}
    assert fields - play.marked == {"KeptKey.survivors"}  # which only a fight in a room fills
