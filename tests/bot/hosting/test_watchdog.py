"""A bot that runs but cannot answer says why and exits, and `rushlight health` says the same."""

import asyncio
import os
import signal
import sys
import time

import pytest

from bot.hosting import health
from bot.hosting.settings import Settings
from tests.standin.process import LAUNCH, ROOT
from tests.stored import entries

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these tests send POSIX signals")

_QUICK = f"""
import os, re, runpy, signal, time
import discord
from bot.discord import run
from bot.hosting import watchdog
from rules import limits

watchdog._TICK, watchdog._SLOW, limits.STUCK = 0.05, 0.5, 2
watchdog._BETWEEN_SHARDS, run._FIRST_PAUSE, run._LONGEST_PAUSE = 0, 0.05, 0.1
limits.OFFLINE = int(os.environ.get("AFRESH", limits.OFFLINE))
discord.Client.before_identify_hook = lambda *_, **__: watchdog.asyncio.sleep(0)
def sleeping(*_): time.sleep(600)
def matching(*_): re.match("(a+)+b", "a" * 99)  # which never lets go of Python's lock
signal.signal(signal.SIGUSR1, sleeping)
signal.signal(signal.SIGUSR2, matching)
runpy.run_path({str(LAUNCH)!r}, run_name="__main__")
"""


@pytest.fixture
def quick(process, tmp_path):
    """Makes processes with a short patience, no pause between shards and two ways to jam."""
    (launcher := tmp_path / "quick.py").write_text(_QUICK)
    return lambda **settings: process(launcher=launcher, **settings)


async def reported(bot, words, shard_ids=None):
    settings = Settings(bot.environment["DATABASE_URL"], shard_ids=shard_ids)
    async with asyncio.timeout(bot.discord.patience):
        while words not in (report := health.read(bot.folder / health.file_for(settings))).sentence:
            assert bot.process.returncode is None, bot.output
            await asyncio.sleep(0.02)
    return report


async def asked(command):
    await command.spawn("health")
    return await command.wait(), command.output


async def test_health_follows_the_bot_through_an_outage(discord, quick, process, tmp_path):
    ann = discord.server().member("Ann")
    bot = await quick(OFFLINE_SECONDS=0).start()
    await reported(bot, "answering")
    assert await asked(process()) == (0, "Rushlight is connected to Discord and answering.\n")
    discord.gateway.down = True
    await discord.drop_gateway()
    await reported(bot, "no connection")
    discord.gateway.down = False
    assert (await reported(bot, "answering")).healthy
    assert not (await ann.run("/save luck:3")).private
    assert await bot.stop() == 0
    assert not [*tmp_path.glob(".rushlight-health*")]
    status, said = await asked(process())
    assert (status, said.partition(";")[0]) == (1, "No running Rushlight has reported here")


async def logged(bot, words):
    async with asyncio.timeout(bot.discord.patience):
        while words not in bot.output:
            assert bot.process.returncode is None, bot.output
            await asyncio.sleep(0.02)


async def test_by_default_it_outlasts_outages_at_the_start_and_later(discord, quick):
    ann = discord.server().member("Ann")
    await discord.unplug()
    bot = await quick(AFRESH=1).spawn()
    await logged(bot, "cannot be reached; check the network. I will keep trying.")
    assert not (await reported(bot, "no connection")).healthy
    discord.plug_in()
    await reported(bot, "answering")
    await ann.run("/save luck:3")
    await discord.unplug()
    await logged(bot, "connection to Discord is lost")
    await reported(bot, "for 3 seconds")  # thrice its patience with one client
    discord.plug_in()
    await reported(bot, "answering")
    await ann.run("/save luck:3")
    assert await bot.stop() == 0
    assert await entries(bot.database) == 2


async def test_it_waits_out_discords_own_errors_and_logs_them_once(discord, quick):
    discord.fail("login", 503, times=3)
    bot = await quick().start()
    assert await bot.stop() == 0
    assert bot.output.count("error 503") == 1


async def test_a_gateway_that_stays_away_ends_it(discord, quick):
    ann = discord.server().member("Ann")
    bot = await quick(OFFLINE_SECONDS=2).start()
    await discord.drop_gateway()  # a session that is resumed counts as one
    await discord.connected()
    await ann.run("/save luck:3")
    await reported(bot, "answering")
    discord.gateway.down = True
    await discord.drop_gateway()
    assert await bot.wait() == 1
    assert "no connection to Discord for 2 seconds" in bot.output.splitlines()[-1]
    assert await entries(bot.database) == 1


async def test_a_stop_does_not_wait_for_a_reconnection_that_hangs(discord, quick):
    bot = await quick().start()
    held = discord.hold("gateway")
    await discord.drop_gateway()
    await held.arrived.wait()
    assert await bot.stop() == 0


async def test_one_shard_with_a_socket_but_no_session_ends_it(discord, quick):
    discord.gateway.ignored = {3}
    bot = await quick(SHARD_COUNT=4, SHARD_IDS="1,3", OFFLINE_SECONDS=2).start()
    assert not (await reported(bot, "Shard 3", [1, 3])).healthy
    assert await bot.wait() == 1
    assert bot.output.splitlines()[-1].startswith("Shard 3 has had no connection")


async def test_a_login_that_never_ends_ends_it(discord, quick):
    discord.hold("login")
    bot = await quick(OFFLINE_SECONDS=1).spawn()
    assert await bot.wait() == 1
    (line,) = bot.output.splitlines()
    assert "no connection" in line


async def test_a_stuck_loop_ends_it_and_shows_where(quick):
    bot = await quick().start()
    bot.process.send_signal(signal.SIGUSR1)
    assert not (await reported(bot, "stuck")).healthy
    assert await bot.wait() == 1
    assert "event loop has been stuck for 2 seconds" in bot.output
    assert "in sleeping" in bot.output


async def test_so_does_one_that_stops_every_thread(quick):
    bot = await quick().start()
    bot.process.send_signal(signal.SIGUSR2)
    assert await bot.wait() == 1
    assert "Timeout" in bot.output
    assert "in matching" in bot.output


async def test_health_loads_neither_discord_nor_the_database(tmp_path):
    command = await asyncio.create_subprocess_exec(
        *(sys.executable, "-X", "importtime", "-m", "bot", "health"),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stderr=asyncio.subprocess.PIPE,
    )
    imported = set((await command.communicate())[1].decode().split())
    assert command.returncode == 1
    assert imported & {"bot.hosting.health", "discord", "sqlalchemy"} == {"bot.hosting.health"}


def test_a_report_that_is_old_or_spoilt_is_not_healthy(tmp_path):
    health.write(file := tmp_path / "report", health.Report(True, "Well."))
    assert health.read(file) == (True, "Well.")
    os.utime(file, (0, time.time() - 100))
    assert health.read(file) == (
        False,
        "Rushlight last reported 100 seconds ago, so it is frozen or was killed.",
    )
    for spoilt in "", "1", "[true]":
        file.write_text(spoilt)
        assert not health.read(file).healthy


def test_processes_in_one_folder_keep_their_reports_apart():
    each = Settings("a.db"), Settings("b.db"), Settings("a.db", shard_ids=[0])
    assert len(set(map(health.file_for, each))) == 3
