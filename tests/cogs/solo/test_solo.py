"""/solo, through discord.py."""

import json
import random
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from bot.terminal.screen import controls
from cogs.core.cards import Menu
from cogs.core.markup import bold
from data.records.solo import SoloGame
from rules.solo.game import Hoard, Site
from rules.solo.lore import Touch
from tests.direct import ANN, BOB, REF, refused, text


async def kept(direct):
    (found,) = await direct.look(lambda ledger: ledger.all(SoloGame))
    return found


async def change(direct, **fields):
    now = await kept(direct)
    await direct.act(ANN, lambda ctx: ctx.put(replace(now, game=replace(now.game, **fields))))
    return await direct.run(ANN, "/solo")


async def choose(direct, user, card, label):
    (control,) = [each for each in controls(card) if each.label.startswith(label)]
    return await direct.click(user, control.action, *filter(None, [control.value]))


def _controls(card):
    return [each for row in card.rows for each in ([row] if isinstance(row, Menu) else row)]


@pytest.mark.parametrize("where", ["dm", "thread"])
async def test_it_starts_in_one_input_and_outlives_a_restart(game, ann, where):
    ann = ann.dm() if where == "dm" else ann.at(ann.channel.thread("solo"))
    card = await ann.run("/solo")
    assert "Delve 1 of 5" in card.text and not card.private
    await game.restart()
    card = await ann.run("/solo")
    await ann.pick(card, "Leave, and lose a week")
    assert "In town" in card.text and "In town" in (await ann.run("/solo")).text
    await ann.press(card, card.buttons[0])
    assert "Haul 0c" in card.text


async def test_discord_takes_a_card_with_several_menus(game, ann):
    await game.give(ann, coins=100)
    await ann.run("/solo")
    card = await ann.run("/solo")
    await ann.pick(card, "Leave, and lose a week")
    await ann.press(card, "Train for a week")
    await ann.pick(card, "A rumour: 40c")
    await ann.pick(card, "A hireling: 30c")
    assert "With you" in card.text and "30c" in card.text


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
    assert "That game is over" in (await ann.press(card, "Sheets")).text


async def test_sheet_says_where_the_adventurer_of_a_solo_game_is(direct):
    await direct.run(ANN, "/solo")
    name = (await kept(direct)).game.party[0].name
    assert f"{name} is under Sheets" in text(await direct.run(ANN, "/sheet"))
    await direct.give(ANN, "Maud")
    assert (await direct.run(ANN, "/sheet")).title == "Maud"


async def test_it_leaves_the_campaign_as_it_was(direct):
    await direct.give(ANN, "Maud")
    before = await direct.records(), text(await direct.run(REF, "/journal show"))
    assert "a copy of Maud" in text(await direct.run(ANN, "/solo"))
    card = await direct.run(ANN, "/solo")
    await direct.press(ANN, await choose(direct, ANN, card, "Leave"), "Back to")
    others = [row for row in await direct.records() if row[0] != "solo"]
    assert (others, text(await direct.run(REF, "/journal show"))) == before


async def test_the_campaigns_export_holds_no_game_to_read_ahead_in(direct):
    await direct.run(ANN, "/solo")
    (file,) = await direct.export()
    assert (await kept(direct)).game.level.name not in file.decode()


async def test_a_button_acts_once(direct):
    await direct.run(ANN, "/solo")
    card = await direct.run(ANN, "/solo")
    await choose(direct, ANN, card, "Leave")
    after = await kept(direct)
    assert "did nothing" in text(await direct.click(ANN, controls(card)[0].action))
    assert await kept(direct) == after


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
        if game.ending:
            break
        shown = f"{text(reply)} {reply.rows} {reply.picture and reply.picture.alt}"
        for room, site in zip(game.plan.rooms, game.level.sites, strict=True):
            if room.number not in game.progress.seen and room.name:
                assert room.name not in shown and site.aloud not in shown
        if not game.in_town and (band := game.band) and band.want not in band.known:
            assert band.nature.signs[band.pleased][1] not in shown


async def test_it_outlives_the_campaign_beside_it(direct):
    await direct.run(ANN, "/save", luck=3)
    await direct.run(ANN, "/solo")
    before = await kept(direct)
    await direct.press(REF, await direct.run(REF, "/campaign delete"), "Delete")
    assert await kept(direct) == before


async def test_friends_have_their_own_shares_and_shop_side_by_side(direct):
    await direct.run(ANN, "/solo")
    card = await direct.run(ANN, "/solo")
    assert refused(await choose(direct, BOB, card, "Leave"))
    await direct.press(BOB, card, "Join")
    card = await change(direct, haul=Hoard(200, token=True), last_check=True)
    town = await direct.press(BOB, card, "Go home")
    assert text(town).count("share is 100c") == 2
    anns, bobs = [await direct.press(user, town, "My shop") for user in (ANN, BOB)]
    assert anns.private and bobs.private
    await choose(direct, ANN, anns, "A rumour")
    for _ in range(2):
        await choose(direct, BOB, bobs, "A hireling")
    assert [each.coins for each in (await kept(direct)).game.party] == [20, 40]
    await direct.click(ANN, controls(town)[0].action)
    assert not (await kept(direct)).game.in_town
    await direct.erase(BOB)
    assert (await kept(direct)).players == (ANN, 0)


async def test_only_its_own_player_uses_a_calling(direct):
    await direct.press(BOB, await direct.run(ANN, "/solo"), "Join")
    game = (await kept(direct)).game
    assert len(set(game.callings)) == 2
    rope = Site(curio=Touch("Haul", "Up it comes.", "injury", "Ow.", "luck"))
    level, name = game.with_site(game.progress.here, rope).level, game.party[1].name
    card = await change(direct, callings=("sapper", "tinker"), level=level)
    assert f"Only {name}" in text(await direct.press(ANN, card, f"{name}:"))
    await direct.press(BOB, card, f"{name}:")
    assert [each.luck for each in (await kept(direct)).game.party] == [1, 2]


async def test_an_ending_tells_the_story_and_goes_in_each_players_record(direct):
    await direct.press(BOB, await direct.run(ANN, "/solo"), "Join")
    end = await choose(direct, ANN, await change(direct, spare=0), "Leave, and fail")
    game = (await kept(direct)).game
    assert len(game.story) == 3 and all(line in text(end) for line in game.story)
    assert refused(await direct.press(BOB, end, "New quest"))
    await direct.press(ANN, end, "New quest")
    assert (await kept(direct)).game.quest != game.quest
    for user, mine, theirs in (ANN, *game.party), (BOB, *reversed(game.party)):
        record = text(await direct.press(user, end, "My record"))
        assert bold(mine.name) in record and bold(theirs.name) not in record
        assert f"Ran out of time at depth 1 of {game.quest.name}" in record


OLD = Path(__file__).parents[2] / "data/formats/solo-games-1.jsonl"


@pytest.mark.parametrize("at", range(5), ids=["dead", "master", "peril", "town", "trap"])
async def test_a_game_saved_before_quests_goes_on(direct, at):
    old = msgspec.json.decode(OLD.read_bytes().splitlines()[at], type=SoloGame)
    old = replace(old, owner=ANN, friends=(BOB,) * len(old.friends))
    await direct.act(ANN, lambda ctx: ctx.add(old))
    card = await direct.run(ANN, "/solo")
    assert text(card) == text(await direct.run(ANN, "/solo")) and await kept(direct) == old
    first = controls(card)[0]
    if old.game.in_town:
        await direct.click(ANN, f"solo-on:{old.id}:{old.step}")
    else:
        await direct.click(ANN, first.action, *filter(None, [first.value]))
    now = await kept(direct)
    assert now.step == old.step + 1 and now.game.quest
    hoards = now.game.haul, *(site.hoard for site in now.game.level.sites)
    assert now.game.cleared or any(hoard.token for hoard in hoards)
    assert [each.name for each in old.game.living] in ([], [each.name for each in now.game.living])
