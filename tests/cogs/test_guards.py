"""Checks over the whole command tree and every action, so that new ones are covered unasked."""

import io
import json
import random
import re
from unittest.mock import patch

import pytest
from rich.console import Console

from bot.terminal.play import from_script
from bot.terminal.screen import Screen
from cogs.catalogue import all_commands
from cogs.core.actions import ACTIONS
from cogs.core.commands import described
from cogs.core.context import Context, Person, Upload
from cogs.core.dispatcher import Dispatcher
from tests.standin import File, Form

COMMANDS = {name: described(command) for name, command in all_commands().items()}
SECRETS = "Lurker", "Undercroft", "Venomous"
PRIVATE = "Maud", "Moonpebble", "Ashvane"
HOSTILE = [
    "@everyone <@1585947706881212416> <@&2> <#3> </save:4> <t:1:R> **ow ||x|| `y` :smile:",
    "# [a](https://example.com) [b](https://example.org) discord.gg/abc <b>&amp;",
    "\x1b[31m\x1b]0;x\x07 \x00 \ud800 \u202eabc \x02bold\x03 \x061 x\x03 [red]",
]
UNBARRED = HOSTILE[0].replace("||", "|")  # for options that refuse a secret
# Markup that would act if it stood in a message unescaped.
LIVE = re.compile(
    r"(?<!\\)(@everyone|<@1585947706881212416|<@&|<#|</save:4|<t:|<b>|\*\*ow|\|\||`|\]\(|://example|:smile)"
    r"|discord\.gg/|^# \[a|[\x00-\x09\x0b-\x1f\u202e\ud800-\udfff]",
    re.MULTILINE,
)


@pytest.fixture
async def world(game, ref, ann, bob):
    """A game in full swing. Returns the id of every control that it ever showed."""
    shown = set()

    async def note(action):
        card = await action
        shown.update(id for each in game.discord.messages.values() for id in each.custom_ids)
        shown.update([card.custom_id] if isinstance(card, Form) else [])
        return card

    await game.give(bob, name="Osk")
    await game.give(ann, "hero", name="Ashvane", vigor=1, items=["SFKC"])
    await game.give(ann, luck=2, coins=9, traits=["Big", ""], items=["Moonpebble", "Shield"])
    await ref.run("/npc new name:Lurker traits:Venomous")
    await ref.run(
        "/location new", name="Undercroft", table=";".join(["Lurker | Lurker | hiss"] * 6)
    )
    await ref.run("/location go name:Undercroft")
    await note(ref.run("/table new name:Undercroft entries:Lurker. Loot: 5c. Sign: Venomous"))
    await note(ref.run("/table roll name:Undercroft"))
    game.rolls(4, 6, 1, 1, 6, 6)
    for member, line in [
        (ref, "/explore turns:2"),
        (ann, "/wit difficulty:2"),
        (ann, "/save"),
        *((ann, each) for each in ("/hero lose what:Vigor", "/harm", "/book play", "/waiting")),
        *((ann, f"/character {each}") for each in ("delete", "edit", "switch", "list")),
        (ann, "/privacy erase"),
        *((ref, each) for each in ("/call character:Maud", "/campaign delete", "/npc list")),
        *((ref, each) for each in ("/npc edit name:Lurker", "/location edit name:Under")),
        (ref, "/travel terrain:road pace:forced march"),
        (ref, "/time pass days:9"),
    ]:
        await note(member.run(line))
    crypt = b"## 1\nExits: 2, 3 (secret)\nFoes: Lurker\nTrap: Venomous\n## 2. Undercroft\n## 3"
    dungeon = await note(ref.run("/dungeon import", file=File("k.md", crypt)))
    game.rolls(1)
    await note(ref.press(dungeon, "Enter"))
    fight = await ref.run("/encounter start foes:ogre")
    await note(ann.press(fight, "Advantage"))
    panel = await note(ref.press(fight, "Referee"))
    await note(ref.pick(panel, "Ogre", menu=-1))
    return sorted(shown)


def sample(option, text, someone):
    if option.choices:
        return option.choices[0]
    file = File("f.json", json.dumps({"kind": "adventurer", "name": text}).encode())
    return {str: text, int: max(option.least, 2), bool: True, Person: someone, Upload: file}[
        option.type
    ]


def required(command, text, someone):
    return {name: sample(o, text, someone) for name, o in command.options.items() if o.required}


def guarded(game, server, *open_to):
    """The records that are neither these people's own nor everyone's to change."""
    rows = game.query("SELECT * FROM records WHERE home = ?", server.id)
    free = {"posted", "topic", "shared-story", "proposals"} if open_to else set()
    return [row for row in rows if row[4] not in open_to and row[2] not in free]


def all_read_by(member):
    cards = [card for card in member.seen if card.exchange and card.exchange.member == member]
    return " ".join(f"{card.payload} {card.files}" for card in cards)


def forgeries(game, member, real):
    """Every real control, and each action with arguments taken from the real ones."""
    ids = [str(id) for (id,) in game.query("SELECT id FROM records UNION SELECT id FROM journal")]
    words = sorted({word for each in real for word in each.split(":")[1:] if not word.isdecimal()})
    pools = {int: [*ids, "0", "-1"], bool: ["0", "1"], str: words}
    source = random.Random(0)
    for name, action in sorted(ACTIONS.items()):
        # A player is refused a referee's action before its arguments are read.
        for _ in range(8 if member.manager or not action.referee else 1):
            yield ":".join([name, *(source.choice(pools[kind]) for kind in action.types)])
    yield from real
    yield from (
        "",
        "nonsense",
        "save-luck",
        "save-luck:x",
        f"save-luck:{'9' * 19}",
        "help:start@999",
    )


class Picks:
    """Counts the reads of `ctx.picked`. Without one, a click with picks would go the same way."""

    reads = 0

    def __get__(self, ctx, _):
        self.reads += 1
        return vars(ctx)["picked"]

    def __set__(self, ctx, picked):
        vars(ctx)["picked"] = picked


async def forge_all(game, member, real):
    values = [str(id) for (id,) in game.query("SELECT id FROM records WHERE kind = 'character'")]
    with patch.object(Context, "picked", picks := Picks(), create=True):
        for custom_id in dict.fromkeys(forgeries(game, member, real)):
            looked = picks.reads
            await member.forge(custom_id)
            if picks.reads > looked or custom_id in real:
                await member.forge(custom_id, values=["0", *values])
    assert picks.reads


async def try_everything(member, names, someone):
    for name, command in COMMANDS.items():
        for text in names:
            options = required(command, text, someone)
            await member.run(f"/{name}", **options)
            if "character" in command.options:
                await member.run(f"/{name}", **options, character=text)
        for option in (each for each in command.options.values() if each.complete):
            yield await member.complete(f"/{name}", option.name)


def test_every_command_and_option_is_described():
    for command in all_commands().values():
        texts = [command.description, *(each.description for each in command.parameters)]
        assert all(3 <= len(text) <= 100 and "…" not in text for text in texts), command.name


async def test_another_server_is_out_of_reach(game, server, ann, world):
    stranger = game.discord.server().member(ann, manager=True)
    before = guarded(game, server)
    await forge_all(game, stranger, [each for each in world if not each.startswith("erase")])
    suggested = [names async for names in try_everything(stranger, ["Mau", "Lurk", "Underc"], ann)]
    assert guarded(game, server) == before
    # /privacy export is the one answer that rightly spans servers.
    read = [c for c in stranger.seen if "my-rushlight-data.json" not in c.files]
    text = f"{suggested} {[(card.payload, card.files) for card in read]}"
    assert not [word for word in SECRETS + PRIVATE if word in text]


async def test_another_players_sheet_and_the_referees_secrets_are_out_of_reach(
    game, server, ann, bob, world
):
    await bob.run("/party leave")
    before = guarded(game, server, bob.id)
    await forge_all(game, bob, world)
    await bob.run("/party leave")
    for name, command in COMMANDS.items():
        if command.referee or "character" in command.options:
            options = required(command, "Moonpebble", bob)
            options |= {"character": "Maud"} if "character" in command.options else {}
            card = await bob.run(f"/{name}", **options)
            assert card.private or name in ("sheet", "odds"), name
    assert guarded(game, server, bob.id) == before
    suggested = [names async for names in try_everything(bob, ["Lurk", "Underc"], bob)]
    assert not [word for word in SECRETS if word in f"{suggested} {all_read_by(bob)}"]


async def test_a_referees_forgeries_break_nothing(game, ref, world):
    await forge_all(game, ref, [each for each in world if not each.startswith("campaign-delete")])
    assert "went wrong" not in all_read_by(ref)


def hostile_for(limit):
    return [*(text[:limit] for text in (*HOSTILE, UNBARRED)), "*" * limit, "𝕏" * limit]


@pytest.mark.parametrize(
    "name",
    [n for n, c in COMMANDS.items() if any(o.type in (str, Upload) for o in c.options.values())],
)
async def test_text_stays_text(game, server, name):
    ref = server.member(HOSTILE[0][:32], manager=True)
    await game.give(ref, "hero", name=HOSTILE[1])
    await game.give(ref, name=HOSTILE[0], coins=99, traits=HOSTILE, items=HOSTILE)
    await ref.run("/encounter start foes:ogre" if name != "encounter start" else "/party pin")
    command = COMMANDS[name]
    for option in command.options.values():
        for text in (
            hostile_for(option.most) if option.type in (str, Upload) and not option.choices else ()
        ):
            options = required(command, text[:100], ref) | {option.name: sample(option, text, ref)}
            if isinstance(form := await ref.run(f"/{name}", **options), Form):
                typed = {
                    id: text[: f["max_length"]]
                    for id, f in form.fields.items()
                    if "max_length" in f
                }
                await ref.submit(form, **typed)
            if option.complete:
                await ref.complete(f"/{name}", option.name, text[:100])
    for line in "/sheet", "/party show", "/call", "/waiting", "/session end", "/journal show":
        await ref.run(line)
    (journal,) = (await ref.run("/journal export")).files.values()
    assert not LIVE.findall(journal.decode())
    for card in ref.seen:
        assert not LIVE.findall(card.raw), card.raw
        assert card.pinged <= {ref}


async def test_text_is_shown_as_typed(game, ann):
    await game.give(ann, name="@everyone")
    for reason in UNBARRED, HOSTILE[1], "1. first", "-# small", "> quoted", "a_b_c \\ ~~d~~":
        game.rolls(1)
        card = await ann.run("/save", reason=reason)
        assert card.text.splitlines()[:2] == [f"@everyone · {reason}", "Success"]
        assert not card.pinged


async def test_text_stays_text_in_the_terminal(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = [f"/as {HOSTILE[2]}", "/as Referee", f"/character new {HOSTILE[2]}", HOSTILE[2]]
    for name, command in COMMANDS.items():
        texts = [o.name for o in command.options.values() if o.type in (str, Upload, Person)]
        script += [f"/{name} {option}:{HOSTILE[2]}" for option in texts]
    shown = io.StringIO()
    console = Console(
        file=shown, force_terminal=True, force_interactive=False, color_system=None, width=200
    )
    await from_script(Dispatcher(game.store), Screen(console), [*script, "/journal show"])
    assert "[red]" in shown.getvalue()
    assert not re.findall("[\x00-\x09\x0b-\x1f\u202e\ud800-\udfff]", shown.getvalue())


async def test_text_past_its_limit_is_refused(game, ref):
    await game.give(ref)
    for name, command in COMMANDS.items():
        for option in (each for each in command.options.values() if each.type is str):
            options = required(command, "Maud", ref) | {option.name: "x" * (option.most + 1)}
            card = await ref.run(f"/{name}", unchecked=True, **options)
            assert card.private, name
            assert f"limit is {option.most:,} characters for “{option.name}”" in card.text, name


async def test_the_rate_limit_is_for_each_user(game, ann, bob):
    game.rate_limit = 3
    await game.restart()
    assert [(await ann.run("/flip")).private for _ in range(4)] == [False, False, False, True]
    assert not (await bob.run("/flip")).private
