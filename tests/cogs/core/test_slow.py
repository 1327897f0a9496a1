"""Slow work gives each call its own result, always ends, and waits its server's turn."""

import asyncio
import itertools
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from cogs.core.cards import Card
from cogs.core.commands import described
from cogs.core.table import Upload
from rules import limits
from tests.direct import ANN, COMMANDS, REF, text


@pytest.mark.parametrize(
    "results",
    [
        lambda table: [table.in_thread(abs, -1), table.in_thread(abs, -2)],
        lambda table: [table.in_thread(lambda: 1), table.in_thread(lambda: 2)],
        lambda table: [table.in_thread(lambda: abs(n)) for n in (-1, -2)],  # noqa: B023
        lambda table: [table.in_thread(partial(abs, n)) for n in (-1, -2)],
        lambda table: [table.in_thread(len, [[]]), table.in_thread(len, [[], {}])],
        lambda table: [table.long_read(lambda _, n: n, n) for n in (1, 2)],
        lambda table: [table.in_thread(abs, -1), table.in_process(abs, -2)],
    ],
)
async def test_each_call_gets_its_own_result(direct, results):
    assert (await direct.act(ANN, lambda table: Card(str(results(table))))).title == "[1, 2]"


async def test_equal_values_of_two_types_are_two_calls(direct):
    card = await direct.act(ANN, lambda t: Card(t.in_thread(str, 1) + t.in_thread(str, True)))
    assert card.title == "1True"


async def test_a_request_that_is_never_the_same_twice_ends(direct, caplog):
    numbers = itertools.count()
    card = await direct.act(ANN, lambda t: t.in_thread(abs, next(numbers)), may_fail=True)
    assert "went wrong" in text(card)
    assert "RuntimeError" in caplog.text


async def test_a_handler_that_runs_again_throws_the_same_dice(direct):
    seen = []

    def handler(table):
        seen.append([table.dice(10_000) for _ in range(3)])
        table.in_thread(abs, 1)

    await direct.act(ANN, handler)
    assert seen == [seen[0]] * 2
    assert len(set(seen[0])) == 3


async def test_a_fault_in_suggestions_gives_none_and_logs_no_text(direct, monkeypatch, caplog):
    def spoilt(table):
        raise KeyError(table.typed["character"])

    monkeypatch.setitem(vars(described(COMMANDS["sheet"]).options["character"]), "complete", spoilt)
    typed = {"character": "my secret"}
    assert (
        await direct.path.suggest(direct.caller(ANN), COMMANDS["sheet"], "character", typed) == []
    )
    assert ("KeyError" in caplog.text, "my secret" in caplog.text) == (True, False)


class Uploads:
    """Large files, which arrive when they are let through."""

    def __init__(self):
        self.fetched, self.through = [], asyncio.Event()

    def send(self, server, user):
        async def fetch():
            self.fetched.append(server.home)
            await self.through.wait()
            return b""

        file = Upload("large", 2**20, fetch)
        return asyncio.create_task(server.act(user, lambda table: table.read(file, 2**21)))


async def test_a_server_has_one_turn_and_a_short_queue(direct):
    uploads = Uploads()
    greedy = [uploads.send(direct, user) for user in range(1, limits.JOBS_EACH + 3)]
    for refusal in greedy[limits.JOBS_EACH :]:
        assert f"The limit is {limits.JOBS_EACH} long jobs" in text(await refusal)
    assert (await direct.elsewhere(901).run(REF, "/journal export")).files
    assert uploads.fetched == [direct.home]
    assert "Waiting for other long jobs to finish." in direct.progress
    uploads.through.set()
    assert [card.title for card in await asyncio.gather(*greedy[: limits.JOBS_EACH])] == [
        "Done"
    ] * 5


async def test_one_person_in_many_servers_has_one_turn(direct):
    uploads = Uploads()
    greedy = [uploads.send(direct.elsewhere(home), ANN) for home in (1, 2, 3)]
    assert (await direct.run(REF, "/journal export")).files
    assert uploads.fetched == [1]
    uploads.through.set()
    await asyncio.gather(*greedy)


async def test_a_newcomer_waits_for_one_job_of_each_other_server(direct):
    uploads = Uploads()
    jobs = [uploads.send(direct.elsewhere(home), home) for home in (1, 1, 1, 2, 2, 2, 3)]
    assert not (await direct.run(ANN, "/flip")).private
    assert await direct.path.suggest(direct.caller(ANN), COMMANDS["help"], "topic", {})
    uploads.through.set()
    await asyncio.gather(*jobs)
    assert uploads.fetched[:3] == [1, 2, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a worker's memory")
async def test_a_worker_that_needs_too_much_memory_is_a_refusal(direct):
    card = await direct.act(ANN, lambda t: t.in_process(bytearray, 2 * limits.JOB_MEMORY * 2**20))
    assert f"{limits.JOB_MEMORY} MiB of memory" in text(card)


async def test_a_worker_finishes_its_job_when_the_service_is_told_to_stop(direct):
    card = await direct.act(ANN, lambda t: t.in_process(signal.raise_signal, signal.SIGTERM))
    assert card.title == "Done"


def test_a_worker_does_not_outlive_a_kill():
    work = "import os, time; print(os.getpid(), flush=True); time.sleep(60)"
    script = f"from data import worker; worker.call(exec, {work!r})"
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root) as bot:
        assert int(bot.stdout.readline()) not in (bot.pid, os.getpid())
        bot.kill()
        began = time.monotonic()
        assert bot.stdout.read() == b""  # the pipe ends when the last process that holds it does
        assert time.monotonic() - began < 50, "the worker slept on"
