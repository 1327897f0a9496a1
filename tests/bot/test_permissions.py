"""Places where the bot can answer, but cannot post or edit by itself."""

import pytest


def private_thread(discord):
    thread = discord.server().general.thread(private=True)
    return thread, thread.invite_bot, "@mention me"


def removed_from_thread(discord):
    thread, remedy, words = private_thread(discord)
    thread.invite_bot()
    thread.remove_bot()
    return thread, remedy, words


def locked_thread(discord):
    thread = discord.server().general.thread()
    thread.change(locked=True)
    return thread, lambda: thread.change(locked=False), "unlock"


def no_bot_user(discord):
    server = discord.server(bot=False)
    server.has_commands = True
    return server.general, server.add_bot, "invite link"


def hidden_channel(discord):
    channel = discord.server().general
    channel.bot_may_see = False
    return channel, lambda: setattr(channel, "bot_may_see", True), "View Channel"


@pytest.fixture(
    params=[private_thread, removed_from_thread, locked_thread, no_bot_user, hidden_channel]
)
def shut(request, game):
    """A referee where the bot is shut out, the remedy, and words that must name it."""
    channel, remedy, words = request.param(game.discord)
    return channel.server.member("Ref", manager=True).at(channel), remedy, words


async def test_a_pause_that_cannot_be_posted_says_so_and_offers_a_way(shut):
    ref, remedy, words = shut
    told = await ref.run("/safety pause")
    assert told.private and "nobody has seen" in told.text and words in told.text
    assert ref.channel.messages == []
    assert not (await ref.press(told, "Post it")).private
    assert words in (await ref.run("/safety add topic:Spiders")).text
    remedy()
    assert "Pause called" in (await ref.run("/safety pause")).text
    assert ref.channel.last.exchange is None


async def test_a_card_that_cannot_keep_up_says_so_and_catches_up_after_the_remedy(game, shut):
    ref, remedy, words = shut
    await game.give(ref, luck=2)
    assert words in (await ref.run("/party pin")).text
    assert words in (await ref.run("/call")).text
    fight = await ref.run("/encounter start foes:ogre")
    assert words in fight.text
    await ref.run("/character edit luck:3")
    await ref.at(ref.channel.server.general).run("/character edit luck:4")
    assert "luck 2" in fight.text.lower()
    assert await ref.press(fight, "Refresh") is fight
    assert "luck 4" in fight.text.lower()
    remedy()
    await ref.run("/character edit luck:5")
    assert "luck 5" in fight.text.lower()
    assert words not in fight.text and "Refresh" not in fight.buttons


async def test_a_private_thread_that_has_the_bot_works_after_a_restart_and_a_rest(game, ann):
    thread = ann.channel.thread(private=True)
    thread.invite_bot()
    await game.restart()
    assert "Pause called" in (await ann.at(thread).run("/safety pause")).text
    thread.change(archived=True)
    assert "Pause called" in (await ann.at(thread).run("/safety pause")).text


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (400, 200000), (404, 10003)])
async def test_a_pause_that_discord_refuses_is_never_called_done(game, ann, status, code):
    game.discord.fail("post", status, code, times=2)
    told = await ann.run("/safety pause")
    assert ann.seen == [told] and "nobody has seen" in told.text
    assert "could not announce" in (await ann.run("/safety add topic:Spiders")).text
    assert "stop for a moment" in (await ann.press(told, "Post it")).text


async def test_a_slow_pause_is_deferred(game, ann, monkeypatch):
    monkeypatch.setattr("bot.discord.replies.PATIENCE", 0.1)
    game.discord.delay("post", 0.3)
    assert "Pause called" in (await ann.run("/safety pause")).text
    assert (game.discord.last.response, len(ann.channel.messages)) == (5, 1)


async def test_a_board_in_an_archived_thread_waits_until_the_thread_is_played_in(game, ann):
    await game.give(ann)
    thread = ann.channel.thread()
    board = await ann.at(thread).run("/party pin")
    thread.change(archived=True)
    for _ in range(3):
        await ann.run("/coins add amount:1")
    await game.restart()
    await ann.run("/coins add amount:1")
    assert sum(str(board.id) in path for _, path in game.discord.requests) == 1
    await ann.at(thread).run("/coins add amount:1")
    assert "coins 5" in board.text
    await ann.run("/coins add amount:1")
    assert "coins 6" in board.text


@pytest.mark.parametrize("foreseen", [True, False])
async def test_a_board_that_stops_is_reported_once(game, ann, foreseen):
    await game.give(ann)
    await ann.run("/party pin")
    if foreseen:
        ann.channel.bot_may_see = False
    else:
        game.discord.fail("edit", 403, 50001)
    for _ in range(3):
        await ann.run("/coins add amount:1")
    (told,) = [each for each in ann.seen if "stopped updating" in each.text]
    assert told.private and "ask a server manager" in told.text


async def test_where_replies_are_forced_private_clicks_still_redraw_their_card(game):
    ann = game.discord.server(bot=False).member("Ann")
    await game.give(ann.dm(), luck=0)
    ann.channel.external_apps = False
    game.rolls(6)
    failed = await ann.run("/save")
    assert failed.private and "Use External Apps" in failed.text
    assert await ann.press(failed, "Other") is failed
    fight = await ann.run("/encounter start foes:ogre")
    panel = await ann.press(fight, "Referee")
    assert panel is not fight and "Use External Apps" not in panel.text
    assert await ann.pick(panel, "Ogre", menu=-1) is panel
    pause = await ann.run("/safety pause")
    assert "nobody has seen" in pause.text and pause.buttons == []


async def test_a_pause_among_friends_can_be_posted_as_a_reply(game, ann):
    ann = ann.at(game.discord.group_dm())
    await ann.press(await ann.run("/safety pause"), "Post it")
    assert "stop for a moment" in ann.channel.last.text
