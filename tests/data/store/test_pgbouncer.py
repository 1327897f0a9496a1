"""The store behind a real PgBouncer in session mode, on a private socket and no port."""

import asyncio
import os
import shutil
import subprocess
import time
from contextlib import aclosing

import pytest

from data.store import engines
from data.store.backups import Summary, back_up, examine, restore
from data.store.store import Store
from rules.refusal import Refusal
from tests.stored import HERE, earn, purse, sql

PORT = 6432  # only names the socket's file


class PgBouncer:
    def __init__(self, program, postgres):
        self.program, self.folder, self.account = program, postgres.folder, postgres.account
        (self.folder / "users").write_text('"host" "a-secret-password"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={self.folder}\n"
            f"[pgbouncer]\npool_mode = session\nunix_socket_dir = {self.folder}\n"
            f"listen_port = {PORT}\nauth_type = scram-sha-256\nauth_file = users\n"
        )
        for name in "users", "pgbouncer.ini":  # it may run as another user, whatever the umask
            (self.folder / name).chmod(0o644)

    def start(self):
        self.process = subprocess.Popen(
            [self.program, "--quiet", "pgbouncer.ini"], cwd=self.folder, **self.account
        )
        while not (self.folder / f".s.PGSQL.{PORT}").exists():
            assert self.process.poll() is None
            time.sleep(0.01)

    def stop(self):
        self.process.kill()
        self.process.wait()
        (self.folder / f".s.PGSQL.{PORT}").unlink()


@pytest.fixture
def pgbouncer(postgres):
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed")
    pooler = PgBouncer(program, postgres)
    pooler.start()
    yield pooler
    pooler.stop()


@pytest.fixture
def pooled(pgbouncer, postgres_url):
    return f"{postgres_url}&port={PORT}"


async def opened(url):
    return aclosing(await Store.open(url))


async def test_two_stores_lose_nothing_and_their_connections_can_be_used_again(pooled):
    for total in 40, 80:
        async with await opened(pooled) as one, await opened(pooled) as other:
            await asyncio.gather(*(store.write(HERE, earn()) for store in [one, other] * 20))
            assert await purse(one) == total
    assert await examine(pooled) == Summary(True, servers=1, records=1, entries=80)


async def test_a_wait_for_a_lock_is_still_limited(pooled):
    limit = await sql(pooled, "ROLLBACK", "SHOW lock_timeout")
    assert limit == [(f"{engines.LOCK_WAIT}s",)]


async def test_a_restore_waits_for_the_store_to_close_though_the_pooler_stays(pooled, tmp_path):
    async with await opened(pooled) as store:
        await store.write(HERE, earn())
        await back_up(pooled, tmp_path / "backup.db")
        await store.write(HERE, earn())
        with pytest.raises(Refusal, match="running"):
            await restore(pooled, tmp_path / "backup.db")
    async with asyncio.timeout(30):  # the pooler lets go of a session just after its client does
        while await sql(pooled, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await restore(pooled, tmp_path / "backup.db")
    async with await opened(pooled) as store:
        assert await purse(store) == 1


async def test_play_goes_on_after_the_pooler_restarts(pooled, pgbouncer):
    async with await opened(pooled) as store:
        await store.write(HERE, earn())
        pgbouncer.stop()
        with pytest.raises(Refusal):
            await store.write(HERE, earn())
        pgbouncer.start()
        assert await store.write(HERE, earn()) == await purse(store) == 2


async def test_a_wrong_password_is_a_sentence(pooled):
    with pytest.raises(Refusal, match="authentication failed") as refusal:
        await Store.open(pooled.replace("a-secret", "another-secret"))
    assert "secret" not in str(refusal.value)
