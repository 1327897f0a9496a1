"""/solo, through discord.py."""

import json
import random
from itertools import pairwise

import pytest
from msgspec.structs import replace

from bot.terminal.screen import controls
from cogs.core.cards import Menu
from data.records.solo import SoloGame
from rules.solo.game import Hoard
from tests.direct import ANN, BOB, REF, refused, text


async def kept(direct):
    (found,) = await direct.look(lambda ledger: ledger.all(SoloGame))
    return found


def _controls(card):
    return [each for row in card.rows for each in ([row] if isinstance(row, Menu) else row)]


@pytest.mark.parametrize("where", ["dm", "thread"])
async def test_it_starts_in_one_input_and_outlives_a_restart(game, ann, where):
    ann = ann.dm() if where == "dm" else ann.at(ann.channel.thread("solo"))
    card = await ann.run("/solo")
    assert "Haul 0c of 100c" in card.text and not card.private
    await game.restart()
    await ann.press(card, "Leave the dungeon")
    assert "In town" in card.text and "In town" in (await ann.run("/solo")).text
    await ann.press(card, "Try another dungeon")
    assert "Haul 0c of 100c" in card.text


async def test_discord_takes_a_card_with_several_menus(game, ann):
    await game.give(ann, coins=100)
    card = await ann.run("/solo")
    await ann.press(card, "Leave the dungeon")
    await ann.pick(card, "Mirror: 5c")
    await ann.pick(card, "Plate mail: 60c")
    assert "Plate mail" in card.text and "35c" in card.text


async def test_join_is_offered_only_where_a_friend_can_reach_the_game(game, ann, bob):
    elsewhere = game.discord.server("Without the bot", bot=False).member(ann)
    for place in ann.dm(), ann.at(game.discord.group_dm()), elsewhere:
        card = await place.run("/solo")
        assert "Sheets" in card.buttons and "Join" not in card.buttons
    thread = ann.channel.thread("solo")
    card = await ann.at(thread).run("/solo")
    await bob.at(thread).press(card, "Join")
    assert "Bob plays" in card.text


@pytest.mark.parametrize("where", ["dm", "server"])
async def test_an_export_has_the_adventurer_and_no_secret_and_erasure_ends_it(game, ann, where):
    ann = ann.dm() if where == "dm" else ann
    await game.give(ann, name="Zebedee")
    card = await ann.run("/solo")
    (mine,) = (await ann.run("/privacy export")).files.values()
    (solo,) = [
        each["solo"] for each in json.loads(mine)["campaigns"][0]["records"] if "solo" in each
    ]
    assert list(solo) == ["sheet"] and solo["sheet"]["name"] == "Zebedee"
    await ann.press(await ann.run("/privacy erase"), "Erase my data")
    assert not game.query("select 1 from records where kind = 'solo'")
    assert "That game is over" in (await ann.press(card, "Leave the dungeon")).text


async def test_sheet_says_where_the_adventurer_of_a_solo_game_is(direct):
    await direct.run(ANN, "/solo")
    name = (await kept(direct)).game.party[0].name
    assert f"{name} is under Sheets" in text(await direct.run(ANN, "/sheet"))
    await direct.give(ANN, "Maud")
    assert (await direct.run(ANN, "/sheet")).title == "Maud"


async def test_the_next_dungeon_is_of_another_kind(direct):
    card, openings = await direct.run(ANN, "/solo"), []
    for _ in range(8):
        openings.append((await kept(direct)).game.level.aloud)
        card = await direct.press(ANN, await direct.press(ANN, card, "Leave"), "Try another")
    assert all(last != next for last, next in pairwise(openings))


async def test_it_leaves_the_campaign_as_it_was(direct):
    await direct.give(ANN, "Maud")
    before = await direct.records(), text(await direct.run(REF, "/journal show"))
    card = await direct.run(ANN, "/solo")
    assert "a copy of Maud" in text(card)
    await direct.press(ANN, await direct.press(ANN, card, "Leave"), "Try another")
    others = [row for row in await direct.records() if row[0] != "solo"]
    assert (others, text(await direct.run(REF, "/journal show"))) == before


async def test_the_campaigns_export_holds_no_game_to_read_ahead_in(direct):
    await direct.run(ANN, "/solo")
    (file,) = await direct.export()
    assert (await kept(direct)).game.level.name not in file.decode()


async def test_the_dungeon_after_a_cleared_one_is_deeper_and_larger(direct):
    card = await direct.run(ANN, "/solo")
    first = await kept(direct)
    rich = replace(first, game=replace(first.game, haul=Hoard(100), last_check=True))
    await direct.act(ANN, lambda ctx: ctx.put(rich))
    await direct.press(ANN, await direct.press(ANN, card, "Leave"), "Go d")
    game = (await kept(direct)).game
    assert (game.depth, len(game.plan.rooms)) == (2, len(first.game.plan.rooms) + 1)


async def test_a_button_acts_once(direct):
    card = await direct.run(ANN, "/solo")
    await direct.press(ANN, card, "Leave")
    after = await kept(direct)
    assert "did nothing" in text(await direct.click(ANN, controls(card)[0].action))
    assert await kept(direct) == after


async def test_a_friend_joins_shares_the_haul_and_can_be_forgotten(direct):
    card = await direct.run(ANN, "/solo")
    assert refused(await direct.press(BOB, card, "Leave"))
    card = await direct.press(BOB, card, "Join")
    now = await kept(direct)
    rich = replace(now, game=replace(now.game, haul=Hoard(100), last_check=True))
    await direct.act(ANN, lambda ctx: ctx.put(rich))
    card = await direct.press(BOB, card, "Leave")
    assert "The session ends" in text(card)
    anns, bobs = (f"below are {each.name}'s" for each in now.game.party)
    assert bobs in text(card) and anns in text(await direct.press(ANN, card, "My choices"))
    assert [(each.coins, each.xp) for each in (await kept(direct)).game.party] == [(50, 1)] * 2
    await direct.erase(BOB)
    assert (await kept(direct)).players == (ANN, 0)


async def test_only_its_first_player_starts_afresh_and_is_asked_first(direct):
    await direct.run(ANN, "/solo")
    first, card = await kept(direct), await direct.run(ANN, "/solo", afresh=True)
    assert refused(await direct.press(REF, card, "End it")) and await kept(direct) == first
    await direct.press(ANN, card, "End it")
    assert (await kept(direct)).id != first.id


async def test_no_card_of_two_players_tells_what_is_unseen(direct):
    source = random.Random(3)
    card = await direct.press(BOB, await direct.run(ANN, "/solo"), "Join")
    for _ in range(120):
        control = source.choice([c for c in controls(card) if not c.label.startswith("Leave")])
        picked = filter(None, [control.value])
        reply = await direct.click(source.choice([ANN, BOB]), control.action, *picked)
        card = card if reply.private else reply
        assert len(ids := [each.action for each in _controls(reply)]) == len(set(ids))
        game = (await kept(direct)).game
        shown = f"{text(reply)} {reply.rows} {reply.picture and reply.picture.alt}"
        for room, site in zip(game.plan.rooms, game.level.sites, strict=True):
            if room.number not in game.progress.seen and room.name:
                assert room.name not in shown
                assert not site.band or site.band.sign not in shown


async def test_it_outlives_the_campaign_beside_it(direct):
    await direct.run(ANN, "/save", luck=3)
    await direct.run(ANN, "/solo")
    before = await kept(direct)
    await direct.press(REF, await direct.run(REF, "/campaign delete"), "Delete")
    assert await kept(direct) == before
