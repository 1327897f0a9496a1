"""A card's picture, on its way to Discord and to the terminal."""

import io
import threading

import pytest
from rich.console import Console

from bot.discord import render
from bot.terminal.screen import Screen
from cogs.core import pictures
from cogs.core.actions import ACTIONS, Action
from cogs.core.cards import Button, Card, Menu, Picture, choices
from cogs.core.commands import described
from cogs.core.fit import fit
from cogs.core.markup import markdown, plain
from data.records.characters import Character
from rules import limits
from tests.direct import COMMANDS, Direct
from tests.standin.limits import PNG


def paint(subject):
    assert threading.current_thread().name.startswith("brief")
    return PNG + subject.encode()


def picture(subject, paint=paint):
    return Picture("p.png", f"Of {subject}", subject, paint, lambda s, width: [s * width, "[b]|"])


@pytest.fixture
def gallery(monkeypatch):
    """Makes /waiting a live card that pictures the characters' names."""

    def view(ctx):
        names = "+".join(sorted(each.name for each in ctx.all(Character))) or "nobody"
        rows = [
            [Button("Other", "other"), Button("None", "none")],
            Menu("Pick", "aside", choices(["One"])),
        ]
        return Card("Gallery", [], rows, view="view", live=True, picture=picture(names))

    cards = {
        "view": view,
        "other": lambda ctx: Card("Other", picture=picture("other")),
        "none": lambda ctx: Card("None"),
        "aside": lambda ctx: Card("Aside", private=True, picture=picture("aside")),
    }
    for name, handler in cards.items():
        monkeypatch.setitem(ACTIONS, name, Action(name, handler, False))
    monkeypatch.setitem(vars(described(COMMANDS["waiting"])), "run", lambda _, t, __: view(t))


def shown(message):
    assert len(message.files) == len(message.pictures)
    return [(each.png.removeprefix(PNG).decode(), each.alt) for each in message.pictures]


async def test_a_click_replaces_a_picture_or_takes_it_away(gallery, game, ann):
    card = await ann.run("/waiting")
    assert (shown(card), card.private) == ([("nobody", "Of nobody")], False)
    old = card.copy()
    assert shown(await ann.press(card, "Other")) == [("other", "Of other")]
    assert shown(await ann.press(old, "None")) == []


@pytest.mark.parametrize("thumbnail", [False, True])
async def test_an_unchanged_picture_is_kept_in_the_first_response(game, ann, gallery, thumbnail):
    def same(ctx):
        rows = [[Button("Again", "other")]]
        return Card("Same", [], rows, picture=picture("same")._replace(thumbnail=thumbnail))

    ACTIONS["other"].handler = same
    card = await ann.press(await ann.run("/waiting"), "Other")
    await game.restart()
    requests, uploads, files = len(game.discord.requests), len(game.discord.uploaded), card.files
    for _ in range(2):
        await ann.press(card, "Again")
    assert len(game.discord.requests) == requests + 2
    assert (len(game.discord.uploaded), card.files) == (uploads, files)


async def test_a_picture_that_was_replaced_meanwhile_is_uploaded_again(gallery, game, ann):
    card = await ann.run("/waiting")
    old = card.copy()
    await ann.press(card, "Other")
    await ann.forge("view", message=old)
    assert shown(card) == [("nobody", "Of nobody")]


async def test_a_live_card_is_edited_when_only_its_picture_changes(gallery, game, ann, ref):
    card = await ann.run("/waiting")
    await game.give(ann)
    assert shown(card) == [("Maud", "Of Maud")]
    edits = card.edits
    await ref.run("/time pass", minutes=10)
    assert card.edits == edits


async def test_a_pick_leaves_the_picture_in_place(gallery, game, ann):
    card = await ann.run("/waiting")
    aside = await ann.pick(card, "One")
    assert (shown(aside), aside.private) == ([("aside", "Of aside")], True)
    assert shown(card) == [("nobody", "Of nobody")]


async def test_a_pick_after_a_restart_leaves_the_picture_in_place(gallery, game, ann):
    card = await ann.run("/waiting")
    assert card.to_json()["attachments"] == []
    await game.restart()  # so that all it knows of the card is what Discord sends with the pick
    for _ in range(2):
        await ann.pick(card, "One")
    assert shown(card) == [("nobody", "Of nobody")]


async def test_where_uploads_are_limited_a_live_card_goes_on_in_words(gallery, game, server, ann):
    card = await ann.run("/waiting")
    server.uploads_limited = True
    await game.give(ann)
    assert (shown(card), card.text) == ([], "Gallery\nOf Maud")
    assert not [each for each in ann.seen if "stopped updating" in each.text]


async def test_without_attach_files_a_live_card_goes_on_in_words(gallery, game, ann):
    ann.channel.bot_may_attach = False
    card = await ann.run("/waiting")
    await game.give(ann)
    assert (shown(card), card.text) == ([], "Gallery\nOf Maud")


async def test_a_picture_does_not_wait_for_long_jobs(gallery, game, ann):
    queues = game.client.path._queues
    async with queues.long, queues.short.turn(1):
        assert shown(await ann.run("/waiting"))


@pytest.mark.parametrize("paint", [lambda _: 1 / 0, lambda _: bytes(limits.PICTURE_FILE + 1)])
async def test_a_picture_that_fails_or_is_too_large_is_told_in_words(paint):
    direct = Direct(None)
    card = await direct.path.painted(
        direct.caller(1), Card("Cave", picture=picture("a cave", paint))
    )
    assert (card.picture, [plain(line) for line in card.lines]) == (None, ["Of a cave"])


def test_the_longest_card_has_room_for_the_longest_alt_text():
    card = fit(Card("Cave", ["word " * 70] * 20, view="v", picture=picture("*" * 2_000)))
    assert len(card.picture.alt) == 1_024
    assert len(markdown("\n".join(pictures.in_words(card).lines))) < 4_000


def test_the_terminal_sketches_it_to_fit():
    console = Console(file=io.StringIO(), width=30)
    Screen(console).draw(Card("Cave", picture=picture("ab")))
    lines = [line[2:-2].rstrip() for line in console.file.getvalue().splitlines()[1:-1]]
    assert lines == ["Cave", "", "ab" * 13, "[b]|", "Of ab"]


@pytest.mark.parametrize("thumbnail", [False, True])
async def test_no_empty_description_is_sent_as_discord_refuses_one(thumbnail):
    bare = picture("x")._replace(alt="", thumbnail=thumbnail)
    sent = render.message(Card("Bare", picture=bare))["view"].to_components()
    assert "description" not in str(sent)
