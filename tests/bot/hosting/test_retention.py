"""A server's data goes a stated time after the bot is removed, and for no other reason."""

import asyncio
import time

import pytest

from data.store import retention, slices
from data.store.ledger import Place
from data.store.schema import removals
from rules import limits
from tests.stored import earn, sql

DAY = 24 * 60 * 60
DUE = limits.DAYS_KEPT + 0.1


@pytest.fixture
def database(any_database):
    return any_database


async def sweep(game, days):
    """Do the bot's round as if this many days had passed. Returns the homes that have data."""
    await game.discord.gateway.received()
    await game.client.get_cog("Retention").sweep(int(time.time() + days * DAY))
    query = "SELECT home FROM records UNION SELECT home FROM journal"
    return {home for (home,) in await sql(game.database, query)}


async def played(game, **options):
    server = game.discord.server(**options)
    await game.give(server.member("Ann"))
    await sweep(game, 0)
    return server


async def noted(game, server):
    removed_at = (await retention.stored_servers(game.store)).get(server.id)
    return None if removed_at == retention.NOT_YET else removed_at


async def test_only_the_server_that_removed_the_bot_goes_and_only_in_time(game):
    gone, stays, down = [await played(game) for _ in range(3)]
    (ann,) = gone.members.values()
    await game.give(ann.dm())
    gone.remove_bot()
    down.begin_outage()
    async with asyncio.timeout(game.discord.patience):
        while not await noted(game, gone):
            pass
    assert await sweep(game, limits.DAYS_KEPT - 1) == {gone.id, stays.id, down.id, -ann.id}
    assert await sweep(game, DUE) == await sweep(game, 999) == {stays.id, down.id, -ann.id}
    left = await sql(game.database, "SELECT home, at FROM removals")
    assert dict(left) == dict.fromkeys([stays.id, down.id], retention.NOT_YET)


async def with_commands_only(game):
    server = game.discord.server(bot=False)
    server.has_commands = True
    await game.give(server.member("Ann"))
    return server


async def test_a_server_that_added_only_the_commands_is_never_judged(game):
    server = await with_commands_only(game)
    await game.restart()
    game.discord.fail("server", 403, 50001)  # whatever Discord might say of it
    for days in 0, DUE, 999:
        assert await sweep(game, days) == {server.id}
    assert await noted(game, server) is None


async def test_a_removal_that_an_older_release_noted_is_checked_with_discord(game):
    wrongly, rightly = await with_commands_only(game), await with_commands_only(game)
    rightly.has_commands = False
    for server in wrongly, rightly:
        await retention.note(game.store, server.id, int(time.time()))
    assert await sweep(game, DUE) == await sweep(game, 999) == {wrongly.id}
    assert await noted(game, wrongly) is None


async def test_a_server_that_takes_the_commands_back_without_the_bot_is_kept(game):
    server = await played(game)
    server.remove_bot()
    server.has_commands = True
    for days in 0, DUE, 999:
        assert await sweep(game, days) == {server.id}


async def test_a_removal_while_the_bot_was_off_counts_from_when_it_is_seen(game):
    server = await played(game)
    await game.stop()
    server.remove_bot()
    await game.start()
    assert await sweep(game, 0) == {server.id}
    assert await sweep(game, DUE) == set()


async def test_being_invited_back_keeps_everything(game):
    server = await played(game)
    server.remove_bot()
    await sweep(game, 0)
    server.add_bot()
    assert await sweep(game, DUE) == {server.id}
    assert await noted(game, server) is None


async def test_a_server_that_the_gateway_forgot_is_kept(game):
    server = await played(game)
    server.in_ready = False
    await game.restart()
    await sweep(game, 0)
    game.discord.fail("server", 400)
    assert await sweep(game, DUE) == {server.id}
    assert await noted(game, server)
    assert await sweep(game, DUE) == {server.id}
    assert await noted(game, server) is None


async def test_a_server_that_still_plays_is_kept(game):
    server = game.discord.server(bot=False)
    await game.store.write(Place(server.id, 1, 1), earn())
    await retention.note(game.store, server.id, int(time.time()) - 99 * DAY)
    assert not await retention.remove(game.store, server.id, int(time.time()) - DAY)
    assert await retention.remove(game.store, server.id, int(time.time()) + DAY)


async def test_a_removal_stops_when_the_bot_is_invited_back(game, server, ann, monkeypatch):
    await game.give(ann)
    await retention.note(game.store, server.id, 0)
    remove = slices.remove

    def interrupted(batch, commit, *arguments):
        yield from remove(batch, commit, *arguments)
        commit(server.id, slices.running(removals.delete()))
        yield 0

    monkeypatch.setattr(slices, "remove", interrupted)
    assert not await retention.remove(game.store, server.id, int(time.time()) + DAY)
    assert "Maud" in (await ann.run("/sheet")).text


async def test_another_shards_servers_are_not_judged(game):
    ours, theirs = (game.discord.server(bot=False, shard=(n, 2)) for n in (0, 1))
    for server in ours, theirs:
        await game.store.write(Place(server.id, 1, 1), earn())
        await retention.note(game.store, server.id, retention.NOT_YET)
    game.client.shard_count, game.client.shard_ids = 2, [0]
    await sweep(game, 0)
    assert await sweep(game, DUE) == {theirs.id}
    assert await noted(game, theirs) is None
