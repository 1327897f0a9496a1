"""After each fault, all that was announced is there, nothing is half done, and the bot answers."""

import asyncio
import itertools
import json
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.standin import File
from tests.stored import sql

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these tests send POSIX signals")


async def adventurer(member, **fields):
    sheet = {"kind": "adventurer", "name": member.name} | fields
    await member.run("/character import", file=File("s.json", json.dumps(sheet).encode()))
    return member


async def purses(database):
    rows = await sql(database, "SELECT owner, body FROM records WHERE kind = 'character'")
    return {owner: json.loads(body)["sheet"]["coins"] for owner, body in rows}


async def journalled(database):
    return {id for (id,) in await sql(database, "SELECT interaction FROM journal")}


def announced(discord):
    """The interactions that the table saw succeed."""
    exchanges = discord.exchanges.values()
    return {each.id for each in exchanges if any(not sent.private for sent in each.messages)}


async def test_kill_9_at_random_moments_under_load(discord, process, any_database):
    async def keep_giving(giver):
        while True:
            await giver.run("/coins give amount:1 to:Bob")
            gifts.release()

    chance = random.Random(9)
    bot = await process(DATABASE_URL=any_database).start()
    servers = [discord.server() for _ in range(10)]
    anns = await asyncio.gather(*(adventurer(s.member("Ann"), coins=10**6) for s in servers))
    bobs = await asyncio.gather(*(adventurer(s.member("Bob")) for s in servers))
    setting_up = len(await journalled(any_database))
    discord.settled = discord.wait_for_nothing
    for _ in range(6 if any_database.startswith("sqlite") else 2):
        gifts = asyncio.Semaphore(0)
        load = [asyncio.create_task(keep_giving(ann)) for ann in anns * 3]
        await asyncio.wait_for(gifts.acquire(), discord.patience)
        await asyncio.sleep(chance.uniform(0, 0.1))
        await bot.kill()
        for task in load:
            task.cancel()
        await asyncio.wait(load)
        await bot.start()
        kept, coins = await journalled(any_database), await purses(any_database)
        assert announced(discord) <= kept
        assert {coins[a.id] + coins[b.id] for a, b in zip(anns, bobs, strict=True)} == {10**6}
        assert sum(coins[bob.id] for bob in bobs) == len(kept) - setting_up
    assert not (await anns[0].run("/coins add amount:1")).private


async def test_a_disk_that_really_fills(discord, process, tmp_path):
    # A small file system that only the bot's own process has, and that ends with it.
    disk = tmp_path / "disk"
    disk.mkdir()
    prefix = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"']
    prefix.append(str(disk))
    if not shutil.which("unshare") or await asyncio.to_thread(subprocess.call, [*prefix, "true"]):
        pytest.skip("a private file system cannot be mounted here")
    bot = await process(prefix=prefix, DATABASE_URL=disk / "rushlight.db").start()
    inside = Path(f"/proc/{bot.process.pid}/root{disk}")
    ann = await adventurer(discord.server().member("Ann"))
    (inside / "ballast").write_bytes(bytes(shutil.disk_usage(inside).free - 150_000))

    replies = []
    for _ in range(10):
        replies += await asyncio.gather(*(ann.run("/coins add amount:1") for _ in range(30)))
    refused = [reply for reply in replies if reply.private]
    assert 0 < len(refused) < len(replies)
    assert all("nothing changed" in reply.text for reply in refused)
    assert not (await ann.run("/sheet")).private

    (inside / "ballast").unlink()
    assert not (await ann.run("/coins add amount:1")).private
    for name in "rushlight.db", "rushlight.db-wal":  # as a crash would leave them
        shutil.copy(inside / name, tmp_path)
    assert await purses(bot.database) == {ann.id: len(replies) - len(refused) + 1}
    assert await sql(bot.database, "PRAGMA integrity_check") == [("ok",)]
    assert "disk is full" in bot.output


async def test_a_lock_held_for_seconds(discord, process):
    bot = await process().start()
    ann = await adventurer(discord.server().member("Ann"), luck=0)
    while "Other" not in (failed := await ann.run("/save")).buttons:
        pass
    discord.deadline = 3
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        waiting = asyncio.gather(
            ann.run("/coins add amount:2"),
            ann.run("/coins spend amount:9"),
            ann.press(failed, "Other"),
            ann.run("/character new"),
        )
        assert await ann.complete("/sheet", "character", "a") == ["Ann"]
        await asyncio.sleep(4)
        assert not waiting.done()
    gain, refusal, click, late = await waiting
    discord.deadline = 30
    assert (gain.private, refusal.private) == (False, True)
    assert "Coins 0 → 2" in gain.text
    assert (click, click.buttons) == (failed, [])
    assert ann.channel.messages[-2:] == [failed, gain]
    assert (await ann.press(late, "Open the form")).fields


async def test_discords_troubles(discord, process):
    """One process meets them all in turn, and each command must add exactly one coin."""
    bot = await process().start()
    ann = await adventurer(discord.server().member("Ann"))
    coins = itertools.count(1)

    async def add(*, shown=1):
        before, now = len(ann.channel.messages), next(coins)
        await ann.run("/coins add amount:1")
        async with asyncio.timeout(discord.patience):
            while discord.faults.waiting or len(ann.channel.messages) < before + shown:
                await discord.wait_for_quiet()
        assert await purses(bot.database) == {ann.id: now}
        told = [f"→ {now}" in each.text for each in ann.channel.messages[before:]]
        assert told == [True] * shown

    discord.fail("callback", 429, times=2)
    await add()
    discord.fail("callback", 500)
    await add()
    discord.fail("callback", 500, applied=True)  # it landed, and the retry is told so
    await add()
    discord.fail("callback", 404, 10062)  # the bot says it in the channel instead
    await add()
    for code in 50001, 50013:  # and where it cannot, the journal has it
        discord.fail("callback", 404, 10062)
        discord.fail("post", 403, code)
        await add(shown=0)
        assert f"→ {(await purses(bot.database))[ann.id]}" in (await ann.run("/journal show")).text
    discord.deliver_twice()
    await add()
    await discord.drop_gateway()
    await add()
    assert discord.gateway.resumes == 1

    await bot.kill()
    await bot.start()
    asked = len(discord.requests)
    await discord.last.deliver_again()  # to a process that has only the journal to go by
    async with asyncio.timeout(discord.patience):
        while not any(discord.last.token in path for _, path in discord.requests[asked:]):
            await discord.wait_for_quiet()
    await add()
    assert "Traceback" not in bot.output


async def test_two_shards_share_one_postgresql(discord, process, postgres_url):
    bots = [process(DATABASE_URL=postgres_url, SHARD_COUNT=2, SHARD_IDS=n) for n in "01"]
    await asyncio.gather(*(bot.spawn() for bot in bots))  # both find it empty
    await discord.connected(2)

    # One personal campaign, reached by DM through shard 0 and from a server through shard 1.
    at_home = await adventurer(discord.user("Ann"))
    away = discord.server(bot=False, shard=(1, 2)).member(at_home)
    locals_ = [await adventurer(discord.server(shard=(n, 2)).member("Bob")) for n in (0, 1)]

    async def one_by_one(member):
        for _ in range(25):
            await member.run("/coins add amount:1")

    discord.settled = discord.wait_for_nothing
    await asyncio.gather(*map(one_by_one, [at_home, away, *locals_] * 4))
    await bots[0].stop()
    await away.run("/coins add amount:1")
    assert await bots[1].stop() == 0
    assert await purses(postgres_url) == {at_home.id: 201} | {bob.id: 100 for bob in locals_}
    assert not any("ERROR" in bot.output for bot in bots)
