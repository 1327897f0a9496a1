"""Deadlines, standing orders and coming back, through Discord and in the terminal."""

import asyncio
import io
import json
import time

import pytest
from rich.console import Console

from bot.discord import timers as pace
from bot.terminal.play import from_script
from bot.terminal.screen import Screen
from cogs.campaigns.timers import fire
from cogs.core import deadlines
from cogs.core.dispatcher import Dispatcher
from data.records import away
from data.store import timers
from data.store.store import Store
from tests import made_up
from tests.direct import ANN, REF, Direct, text, upload
from tests.standin import BotProcess
from tests.stored import sql

MAUD = {"luck": 1, "traits": ["Big", "Quick"], "items": ["Shield", "Sword"]}
EVERY_SHARD = timers.on_shards([0], 1)


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = int(time.time())

        def wait(self, hours):
            self.now += int(hours * 3600)

    monkeypatch.setattr(pace, "REQUESTS_A_SECOND", 10_000)
    monkeypatch.setattr(away, "now", lambda: ticking.now)
    return (ticking := Clock())


@pytest.fixture
def later(game, clock, ref):
    async def wait(hours):
        """Returns what the bot posted meanwhile."""
        before = len(ref.channel.history)
        clock.wait(hours)
        await game.client.timers.catch_up()
        return ref.channel.history[before:]

    return wait


def waiting(game):
    return len(game.query("SELECT id FROM records WHERE kind = 'timer'"))


async def test_a_call_has_one_quiet_reminder_and_is_then_rolled(game, ref, ann, bob, later, clock):
    await game.give(ann, **MAUD)
    await game.give(bob, name="Osk")
    call = await ref.run("/call stakes:The bridge harm:injury due:24h")
    assert f"<t:{clock.now + 86_400}:R>" in call.raw
    game.rolls(1)
    await bob.press(call, "Roll")
    assert await later(11.9) == []
    (reminder,) = await later(0.1)
    assert (reminder.mentioned, reminder.pinged) == ({ann}, set())
    assert f"/{call.id}" in reminder.raw
    assert await later(11.9) == []
    game.rolls(6)
    (notice,) = await later(0.1)
    assert ("Shield is broken" in notice.text, notice.pinged) == (True, set())
    assert "The saves are in" in call.text

    assert "Only a referee" in (await ann.press(notice, "Undo")).text
    await ref.press(notice, "Undo")
    assert not any(item["broken"] for item in (await game.sheet(ann))["items"])
    assert ("Maud: to roll" in call.text, "Due" in call.text) == (True, False)
    assert (await later(99), waiting(game)) == ([], 0)


async def test_nothing_is_timed_unless_a_referee_asks(game, ref, ann, later):
    await game.give(ann, **MAUD)
    game.rolls(6)
    await ann.press(await ref.run("/call"), "Roll")
    await ann.run("/harm")
    assert "Only a referee" in (await ann.run("/harm due:1h")).text
    assert "30m, 24h, 2 days" in (await ref.run("/call due:soon")).text
    await ref.run("/campaign rules due:1h")
    await ref.run("/call due:none")
    assert waiting(game) == 0
    await ref.run("/call")
    await ref.run("/undo")
    assert (await later(2), waiting(game)) == ([], 0)


async def test_orders_are_followed_and_never_choose_death(game, ref, ann, later):
    await game.give(ann, **MAUD)
    form = await ann.run("/character orders")
    await ann.submit(form, luck="Never", first="Quick", second="Sword")
    for _ in range(5):
        card = await ref.run("/harm character:Maud due:1h")
    assert ("Due" in card.text, card.pinged) == (True, {ann})
    (reminder,) = await later(0.5)
    assert reminder.text.count("Maud has harm") == reminder.text.count("Due") == 1
    notice, choice = await later(0.5)
    assert "Die" in choice.buttons
    lost = [
        line.split(": ")[1].split()[0] for line in notice.text.splitlines() if "suffers" in line
    ]
    assert (lost, "could kill" in notice.text) == (["Quick", "Sword", "Shield", "Big"], True)
    sheet = await game.sheet(ann)
    assert (sheet["alive"], sheet["luck"], len(sheet["harms"])) == (True, 1, 1)
    assert await later(99) == []
    assert "/undo deadline:true" in (await ref.run("/undo")).text
    await ref.run("/undo deadline:true")
    assert len((await game.sheet(ann))["harms"]) == 5


async def test_harm_shows_the_deadline_that_will_settle_it(game, ref, ann, clock):
    await game.give(ann, **MAUD)
    await ann.run("/harm")
    for due in "2h", "1h", "3h":
        card = await ref.run(f"/harm character:Maud due:{due}")
    assert f"<t:{clock.now + 3600}:R>" in card.raw


async def test_a_timer_speaks_the_campaigns_language(game, ref, ann, later, monkeypatch):
    made_up.install(monkeypatch)
    ref.locale = made_up.LOCALE
    await ref.run("/campaign rules due:4h notify:true")
    await game.give(ann)
    await ref.run("/call")
    (reminder,) = await later(2)
    assert made_up.wide("Still waiting") in reminder.text
    assert reminder.push.startswith(made_up.wide("Still waiting · A save to roll"))
    assert made_up.wide("Time is up") in (await later(2))[0].text


async def test_a_notification_is_not_in_the_hosts_time(game, ref, ann, clock):
    await game.give(ann, **MAUD)
    assert "Due in 2 hours" in (await ref.run("/call due:2h")).push
    clock.wait(0.5)
    nudge = await ref.press(await ref.run("/waiting"), "Nudge")
    assert "due in 1 hour and 30 minutes" in nudge.push


async def test_a_failed_save_has_as_long_again_as_its_call(game, ref, ann, bob, later):
    await game.give(ann, **MAUD)
    await game.give(bob, name="Osk", **MAUD)
    await ann.submit(await ann.run("/character orders"), luck="On any")
    call = await ref.run("/call due:2h")
    await later(1.5)
    game.rolls(6, 6)
    for player in ann, bob:
        await player.press(call, "Roll")
    assert await later(0.9) == []
    (notice,) = await later(1.1)
    assert "Maud spends 1 luck" in notice.text
    assert "Osk's failure stands, and the referee says" in notice.text


async def test_a_week_by_post_with_one_player_away_needs_no_chasing(game, ref, ann, bob, later):
    await game.give(ann, **MAUD)
    gear = ["Shield", "Sword", "Helmet", "Spear", {"name": "Rations", "quantity": 4}]
    await game.give(bob, name="Osk", luck=2, traits=["Big", "Quick", "Sly", "Tough"], items=gear)
    await ref.run("/campaign rules due:12h")
    for day in range(7):
        call = await ref.run(f"/call stakes:Peril {day}" + " harm:injury" * (day % 2))
        game.rolls(1)
        await ann.press(call, "Roll")
        await later(6)
        await game.restart()
        game.rolls(6)
        await later(6)
        game.rolls(1)
        await ref.run("/rest party:true")  # Ann forgets her hungry days' saves
        await later(12)
    assert "Nobody is waiting" in (await ref.run("/waiting")).text
    reminders = [each for each in ref.channel.history if "Still waiting" in each.text]
    assert reminders
    assert not any(each.pinged for each in reminders)
    back = await bob.run("/catchup")
    assert ("You owe nothing" in back.text, "Peril 6" in back.text) == (True, True)
    assert "Peril" in (await bob.press(back, "Earlier")).text
    assert (await game.sheet(bob))["alive"]


async def test_coming_back_tells_what_is_new_and_owed_and_no_secret(game, ref, ann, bob, clock):
    await bob.run("/note text:Old news")
    await game.give(ann, **MAUD)
    await bob.run("/note text:Fresh news")
    await bob.run("/roll dice:d20 private:true")
    await ref.run("/time remind text:Ambush hours:1")
    fight = await ref.run("/encounter start foes:ogre")
    call = await ref.run("/call stakes:The bridge due:1h")
    card = await ann.run("/catchup")
    told = [word in card.text for word in ("Fresh", "Old news", "d20", "Ambush", "1 save to roll")]
    assert (card.private, told) == (True, [True, False, False, False, True])
    assert all(each in card.raw for each in (f"/{call.id}", f"/{fight.id}", f"{clock.now + 3600}"))


async def test_a_death_waits_on_one_card_and_meets_its_player(game, ref, ann, later):
    await game.give(ann, luck=0, traits=[{"name": "Big", "crossed": True}])
    for _ in range(2):
        await ref.run("/call harm:injury due:1h")
    game.rolls(6, 6)
    _, choice = await later(1)
    assert (await later(99), (await game.sheet(ann))["alive"]) == ([], True)
    await ref.press(await ref.press(choice, "Die"), "Confirm")
    back = await ann.run("/catchup")
    assert "Maud is dead" in back.text
    await ann.press(back, "Roll me an adventurer")
    back = await ann.run("/catchup")
    assert ("Nothing is new" in back.text, "dead" in back.text) == (True, False)
    assert "Maud dies" in (await ann.press(back, "Earlier")).text


@pytest.mark.parametrize("due", ["1h", "none"])
async def test_by_post_the_last_roll_is_a_new_message(game, ref, ann, bob, due):
    await game.give(ann, **MAUD)
    await game.give(bob, name="Osk")
    call = await ref.run(f"/call due:{due}")
    game.rolls(1, 1)
    await ann.press(call, "Roll")
    assert ref.channel.last is call
    await bob.press(call, "Roll")
    assert (f"/{call.id}" in ref.channel.last.raw) == (due == "1h")


async def test_ending_deadlines_lifts_those_that_are_running(game, ref, ann, later):
    await game.give(ann, **MAUD)
    call = await ref.run("/call due:1h")
    await ref.run("/harm character:Maud due:1h")
    assert "none; 2 lifted" in (await ref.run("/campaign rules due:none")).text
    assert "Due" not in call.text
    game.rolls(6)
    await ann.press(call, "Roll")
    assert (waiting(game), await later(2)) == (0, [])


async def test_coming_back_to_a_dungeon_brings_up_its_room(game, ref, ann):
    await game.give(ann, **MAUD)
    made = await ref.run("/dungeon new name:Hush")
    assert "Hush" not in (await ann.run("/catchup")).text
    await ref.press(made, "Enter")
    room = await ann.press(await ann.run("/catchup"), "Show the room")
    assert (room.private, len(room.pictures)) == (False, 1)


async def test_a_week_of_downtime_is_one_card_and_no_reminder(game, ref, ann, clock):
    await game.give(ann, **MAUD)
    for hours in range(1, 9):
        await ref.run(f"/call due:{hours}h")
    await game.stop()
    clock.wait(24 * 7)
    before = len(ref.channel.history)
    await game.start()
    await game.client.timers.catch_up()
    (notice,) = ref.channel.history[before:]
    assert notice.text.count("Maud saves") == 8


async def test_where_the_bot_cannot_post_it_says_so_and_never_tries(game, ref, ann, later):
    await game.give(ann, **MAUD)
    ref.channel.bot_may_post = False
    assert "no reminder" in (await ref.run("/call due:1h")).text
    assert "Send Messages" in ref.seen[-1].text
    game.rolls(1)
    assert await later(0.5) + await later(0.5) == []
    assert "Maud saves" in (await ann.run("/catchup")).text


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (404, 10003)])
async def test_a_lost_channel_stops_the_posts_and_not_the_game(game, ref, ann, later, status, code):
    await game.give(ann, **MAUD)
    await ref.run("/call due:1h")
    game.discord.fail("post", status, code, times=3)
    game.rolls(1)
    assert await later(0.5) + await later(0.5) + await later(9) == []
    assert len(game.discord.faults.waiting) == 1
    assert "You owe nothing" in (await ann.run("/catchup")).text


async def test_a_channel_that_plays_another_campaign_hears_nothing(game, ref, ann, later):
    await game.give(ann, **MAUD)
    await ref.run("/call due:1h")
    await ref.run("/campaign new name:Other")
    game.rolls(1)
    assert await later(1) == []
    await ref.run("/campaign use name:Main")
    assert "Maud saves" in (await ann.run("/catchup")).text


async def called(server, due="1h"):
    sheet = json.dumps({"kind": "adventurer", "name": "Maud"}).encode()
    await server.run(ANN, "/character import", file=upload(sheet))
    await server.run(REF, f"/call due:{due}")


async def test_shards_share_the_timers_and_rivals_fire_each_once(any_database, clock):
    stores = [await Store.open(any_database) for _ in range(2)]
    homes = [2**60 + (shard << 22) + 5 for shard in range(3)]
    for home in *homes, -ANN, 0:
        await called(Direct(stores[0], home))
    clock.wait(1)
    shares = [await timers.due(stores[0], timers.on_shards([id], 2)) for id in range(2)]
    assert [{each.home for each in share} for share in shares] == [{-ANN, *homes[::2]}, {homes[1]}]
    fired = await asyncio.gather(*(fire(Dispatcher(s), e) for e in shares[0] for s in stores))
    for store in stores:
        await store.aclose()
    assert sum(len(each.posts) for each in fired) == 3
    assert len(await sql(any_database, "SELECT id FROM journal WHERE author = 0")) == 3


async def test_each_channel_hears_of_its_own_deadline(direct, clock):
    await called(direct)
    await direct.run(REF, "/call stakes:Here due:1h")
    await direct.elsewhere(direct.home, channel=2).run(REF, "/call stakes:There due:1h")
    clock.wait(0.5)
    told = {}
    for due in await timers.due(direct.store, EVERY_SHARD):
        fired = await fire(direct.path, due)
        told[due.timer.channel] = " ".join(text(post.card) for post in fired.posts)
    assert "Here" in told[1] and "There" not in told[1]
    assert "There" in told[2] and "Here" not in told[2]


async def test_no_import_revives_a_timer_and_erasure_takes_it_away(direct, clock):
    await called(direct)
    await direct.run(REF, "/harm character:Maud due:1h")
    other = direct.elsewhere(901)
    await other.take_in(*await direct.export())
    assert "due" not in text(await other.run(REF, "/waiting"))
    await direct.press(ANN, await direct.run(ANN, "/privacy erase"), "Erase")
    clock.wait(1)
    (due,) = await timers.due(direct.store, EVERY_SHARD)
    assert (due.timer.what, (await fire(direct.path, due)).posts) == ("call", [])
    assert await timers.due(direct.store, EVERY_SHARD) == []


async def test_a_timer_that_keeps_failing_is_given_up(direct, clock, monkeypatch, caplog):
    await called(direct)
    monkeypatch.setattr(deadlines, "pending", lambda *_: 1 / 0)
    for _ in range(3):
        clock.wait(1)
        (due,) = await timers.due(direct.store, EVERY_SHARD)
        assert await fire(direct.path, due) is None
        assert await timers.due(direct.store, EVERY_SHARD) == []
    clock.wait(1)
    assert await timers.due(direct.store, EVERY_SHARD) == []
    caplog.clear()


async def test_a_kill_between_the_commit_and_the_post_repeats_nothing(discord, tmp_path, clock):
    servers = [discord.server() for _ in range(6)]
    clock.wait(-2)
    store = await Store.open(database := str(tmp_path / "rushlight.db"))
    for server in servers:
        await called(Direct(store, server.id, channel=server.general.id))
    await store.aclose()
    await sql(database, "DELETE FROM records WHERE kind = 'posted'")  # those were never sent
    held = discord.hold("post")
    async with BotProcess(discord, tmp_path):
        await asyncio.wait_for(held.arrived.wait(), discord.patience)
    held.release()
    async with BotProcess(discord, tmp_path) as bot, asyncio.timeout(discord.patience):
        while await sql(database, "SELECT id FROM records WHERE kind = 'timer'"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        assert await bot.stop() == 0
    rolled = await sql(database, "SELECT home FROM journal WHERE author = 0 ORDER BY home")
    assert rolled == [(server.id,) for server in servers]
    assert max(len(server.general.history) for server in servers) == 1


async def test_the_terminal_fires_what_is_due_before_the_next_prompt(direct, clock):
    screen = Screen(Console(file=io.StringIO(), width=76))
    await from_script(direct.path, screen, ["/character new random:true", "/call due:1h"])
    clock.wait(1)
    await from_script(direct.path, screen, ["Undo (referee)"])
    shown = screen.console.file.getvalue()
    assert shown.index("Due ") < shown.index("Time is up") < shown.index("Taken back")
