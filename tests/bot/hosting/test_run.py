"""`rushlight run` as a host meets it: starting, failing to start, logging and stopping."""

import asyncio
import os
import re
import shutil
import signal
import socket
import sqlite3
import ssl
from contextlib import closing

import aiohttp
import pytest

from bot.discord import app_setup
from rules.refusal import Refusal
from tests.standin import File
from tests.stored import entries, sql

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these tests send POSIX signals")


async def complaint(bot, *arguments):
    """The one line with which it gives up."""
    await bot.spawn(*arguments)
    assert await bot.wait() == 1
    (line,) = bot.output.splitlines()
    return line


async def test_it_starts_serves_and_stops_on_either_signal(discord, process):
    ann = discord.server().member("Ann")
    for rolls, how in enumerate([signal.SIGTERM, signal.SIGINT], 1):
        bot = await process().start()
        assert not (await ann.run("/save luck:3")).private
        assert await bot.stop(how) == 0
        _, invite, last = bot.output.splitlines()
        assert f"/oauth2/authorize?client_id={discord.application_id}&scope=bot" in invite
        assert last == "Rushlight has stopped."
        assert await entries(bot.database) == rolls
    assert discord.intents == 1  # servers only: nothing privileged


async def test_a_stop_lets_answers_under_way_go_out(discord, process):
    bot = await process().start()
    ann = discord.server().member("Ann")
    discord.settled = discord.wait_for_nothing
    held = discord.hold("callback")
    rolling = asyncio.create_task(ann.run("/save luck:3"))
    await held.arrived.wait()
    bot.process.send_signal(signal.SIGTERM)
    async with asyncio.timeout(discord.patience):
        while "shutting down" not in (await ann.run("/coins add amount:1")).text:
            pass
    held.release()
    assert not (await rolling).private
    assert await bot.wait() == 0


async def test_a_missing_token(process):
    assert "DISCORD_TOKEN is not set" in await complaint(process(DISCORD_TOKEN=None))


async def test_a_rejected_token(discord, process):
    discord.reject_token()
    line = await complaint(process())
    assert "rejected DISCORD_TOKEN" in line
    assert discord.token not in line


async def test_no_network(process):
    with socket.socket() as deaf:  # bound, so nobody else's, and not listening
        deaf.bind(("127.0.0.1", 0))
        bot = process(OFFLINE_SECONDS=1)
        bot.command[-1] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        await bot.spawn()
        assert await bot.wait() == 1
        assert "cannot be reached" in bot.output


async def test_commands_that_discord_refuses_are_named(discord, process):
    discord.fail("register", 400, 50035, fields={"0.description": "Must be shorter."})
    line = await complaint(process())
    assert "waiting will not help" in line
    assert re.search(r"In (command|group) '\w+'.* description: Must be shorter", line)


async def test_an_untrusted_certificate_is_named_with_its_remedy(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate with")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = await asyncio.create_subprocess_exec(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"),
        *("-keyout", key, "-out", certificate),
    )
    assert await making.wait() == 0
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = await asyncio.start_server(lambda *_: None, "127.0.0.1", 0, ssl=context)
    async with server, aiohttp.ClientSession() as session:
        with pytest.raises(Refusal, match="Install Certificates"), app_setup.explaining():
            await session.get(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")


async def test_a_gateway_that_will_not_have_it(discord, process):
    discord.gateway.refusal = 4011
    bot = await process().spawn()
    assert await bot.wait() == 1
    assert "code 4011" in bot.output.splitlines()[-1]
    assert "Traceback" not in bot.output


async def test_a_database_that_cannot_be_opened(process, tmp_path):
    assert "database cannot be opened" in await complaint(process(DATABASE_URL=tmp_path))


async def test_a_damaged_database(process):
    bot = process()
    bot.database.write_bytes(b"wreck" * 1000)
    assert "damaged" in await complaint(bot)
    assert bot.database.read_bytes() == b"wreck" * 1000


async def test_a_read_only_folder(discord, process, tmp_path):
    prefix = []
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root ignores permissions, and there is no setpriv to stop that")
        prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    ann = discord.server().member("Ann")
    async with process(prefix=prefix) as bot:
        await ann.run("/save luck:3")
        await bot.stop()
    try:
        tmp_path.chmod(0o555)
        assert "this user may write there" in await complaint(bot)
    finally:
        tmp_path.chmod(0o755)
    bot.database.chmod(0o444)
    assert "this user may write there" in await complaint(bot)
    for file in tmp_path.glob("rushlight.db*"):
        file.chmod(0o644)
    async with bot:
        await ann.run("/save luck:3")
    assert await entries(bot.database) == 2


async def test_logs_hold_no_token_password_or_players_text(discord, process, any_database):
    bot = await process(DATABASE_URL=any_database, LOG_LEVEL="DEBUG").start()
    ann = discord.server("Hushed").member("Hushed")
    await ann.run("/character new name:Hushed random:true")
    await ann.run("/character import", file=File("Hushed.json", b'{"kind": "Hushed"}'))
    await ann.run("/save", luck="Hushed", unchecked=True)
    await ann.forge("Hushed:Hushed")
    discord.fail("callback", 429)
    await ann.run("/save reason:Hushed")
    discord.fail("callback", 404, 10062)
    await ann.run("/save reason:Hushed")
    await sql(any_database, "ALTER TABLE journal RENAME TO lost")
    assert "nothing changed" in (await ann.run("/save reason:Hushed")).text
    await sql(any_database, """UPDATE records SET body = '{"Hushed": 1}'""")
    assert (await ann.run("/sheet character:Hushed")).private
    await ann.complete("/sheet", "character", "Hushed")
    await bot.stop()
    assert "could not write" in bot.output
    assert "A command failed" in bot.output
    for secret in "Hushed", discord.token, "interaction-token", "a-secret-password":
        assert secret not in bot.output


async def test_doctor_backup_and_restore(discord, process, tmp_path):
    async def shell(*arguments):
        command = await process().spawn(*arguments)
        return await command.wait(), command.output

    ann = discord.server().member("Ann")
    async with process() as bot:
        await ann.run("/save luck:3")
        assert (await shell("backup", "monday.db"))[0] == 0
        await ann.run("/save luck:3")
        status, said = await shell("doctor")
        assert status == 0
        assert "Servers: 1; records: 1; journal entries: 2." in said
        assert discord.token not in said
        assert "running" in await complaint(process(), "restore", "monday.db")
    status, said = await shell("restore", "monday.db")  # after a kill, which leaves no lock behind
    assert status == 0
    assert await entries(said.split("kept as ")[1].strip()) == 2
    assert await entries(bot.database) == 1
    assert (tmp_path / "monday.db").stat().st_mode & 0o077 == 0


async def test_doctor_names_every_problem(process, database):
    with closing(sqlite3.connect(database)) as other:
        other.execute("CREATE TABLE recipes (name)")
    doctor = await process(DISCORD_TOKEN="1234567890").spawn("doctor")
    assert await doctor.wait() == 1
    token, file = (line for line in doctor.output.splitlines() if line.startswith("PROBLEM"))
    assert "not its id" in token
    assert "another program's" in file
