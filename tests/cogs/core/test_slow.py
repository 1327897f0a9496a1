"""Slow work gives each call its own result, always ends, and waits its server's turn."""

import asyncio
import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from cogs.core import workers
from cogs.core.cards import Card
from cogs.core.commands import described
from cogs.core.context import Upload
from data.records.base import new_id
from data.records.characters import Character
from rules import limits
from rules.ozr.adventurer import Adventurer
from tests.direct import ANN, COMMANDS, REF, text, upload


@pytest.mark.parametrize(
    "results",
    [
        lambda ctx: [ctx.brief(abs, -1), ctx.brief(abs, -2)],
        lambda ctx: [ctx.brief(lambda: 1), ctx.brief(lambda: 2)],
        lambda ctx: [ctx.brief(lambda: abs(n)) for n in (-1, -2)],  # noqa: B023
        lambda ctx: [ctx.brief(partial(abs, n)) for n in (-1, -2)],
        lambda ctx: [ctx.brief(len, [[]]), ctx.brief(len, [[], {}])],
        lambda ctx: [ctx.long_read(lambda _, n: n, n) for n in (1, 2)],
        lambda ctx: [ctx.brief(abs, -1), ctx.in_worker(abs, -2)],
    ],
)
async def test_each_call_gets_its_own_result(direct, results):
    assert (await direct.act(ANN, lambda ctx: Card(str(results(ctx))))).title == "[1, 2]"


async def test_equal_values_of_two_types_are_two_calls(direct):
    card = await direct.act(ANN, lambda t: Card(t.brief(str, 1) + t.brief(str, True)))
    assert card.title == "1True"


async def test_a_request_that_is_never_the_same_twice_ends(direct, caplog):
    numbers = itertools.count()
    card = await direct.act(ANN, lambda t: t.brief(abs, next(numbers)), may_fail=True)
    assert "went wrong" in text(card)
    assert "RuntimeError" in caplog.text


async def test_a_handler_that_runs_again_throws_the_same_dice(direct):
    seen = []

    def handler(ctx):
        seen.append([ctx.dice(10_000) for _ in range(3)])
        ctx.brief(abs, 1)

    await direct.act(ANN, handler)
    assert seen == [seen[0]] * 2
    assert len(set(seen[0])) == 3


async def test_a_fault_in_suggestions_gives_none_and_logs_no_text(direct, monkeypatch, caplog):
    def spoilt(ctx):
        raise KeyError(ctx.typed["character"])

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

        file = Upload("large", 5 * 2**20, fetch)
        return asyncio.create_task(server.act(user, lambda ctx: ctx.read_file(len, file, 2**23)))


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


async def test_a_long_job_holds_up_no_brief_work_small_file_or_small_export(direct):
    uploads = Uploads()
    jobs = [uploads.send(direct.elsewhere(home), home) for home in (1, 2)]
    await direct.give(ANN, "Maud")
    assert (await direct.run(ANN, "/privacy export")).files
    await direct.run(REF, "/solo")  # whose opening card has no map
    for line in "/solo", "/dungeon new":
        card = await direct.path.painted(direct.caller(REF), await direct.run(REF, line))
        assert card.picture.png
    assert (uploads.fetched, [job.done() for job in jobs]) == ([1], [False, False])
    uploads.through.set()
    await asyncio.gather(*jobs)


async def test_a_read_that_proves_long_waits_for_the_long_job_before_it(direct, monkeypatch):
    monkeypatch.setattr("data.store.store._SHORT_READ", -1)
    uploads = Uploads()
    job = uploads.send(direct.elsewhere(1), 1)
    export = asyncio.create_task(direct.run(REF, "/campaign export"))
    while "Waiting for other long jobs to finish." not in direct.progress:
        assert not export.done()
        await asyncio.sleep(0.005)
    uploads.through.set()
    assert ((await job).title, len((await export).files)) == ("Done", 1)


async def test_a_file_is_read_in_another_process(direct):
    file = upload(b"__import__('os').getpid()")
    card = await direct.act(ANN, lambda ctx: Card(str(ctx.read_file(eval, file, 100))))
    assert int(card.title) != os.getpid()


async def refusal_of(direct, code):
    """Run some code in a worker, for a command that must then change nothing."""

    def handler(ctx):
        ctx.add(Character(id=new_id(), owner=ANN, chosen=1, sheet=Adventurer(name="Maud")))
        ctx.in_worker(exec, code)

    card = await direct.act(ANN, handler)
    assert await direct.records() == []
    assert (await direct.act(ANN, lambda ctx: Card(ctx.in_worker(str, 1)))).title == "1"
    return text(card)


only_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
GREEDY = f"bytearray({2 * limits.JOB_MEMORY * 2**20})"


@only_linux
@pytest.mark.parametrize("code", [GREEDY, f"try: {GREEDY}\nexcept Exception: raise KeyError"])
async def test_a_worker_that_needs_too_much_memory_is_a_refusal(direct, code):
    assert f"{limits.JOB_MEMORY} MiB of memory" in await refusal_of(direct, code)


@only_linux
@pytest.mark.parametrize(
    "wanted",
    [
        "mmap.mmap(-1, 2**24, mmap.MAP_PRIVATE)",
        "ctypes.CDLL(library)",
        "importlib.util.module_from_spec(extension)",
    ],
)
async def test_a_full_worker_that_the_system_denies_memory_is_over_its_limit(wanted):
    code = f"""
import ctypes, importlib.util, mmap, pathlib, resource
(library,) = pathlib.Path(importlib.util.find_spec("pypdfium2_raw").origin).parent.glob("*.so")
extension = importlib.util.spec_from_file_location("pdfium", library)
resource.setrlimit(resource.RLIMIT_DATA, (1, resource.getrlimit(resource.RLIMIT_DATA)[1]))
{wanted}"""
    worker = workers.Worker(seconds=10, mib=100, linger=0)
    with pytest.raises(workers.OverMemory, match="100 MiB"):
        await worker.run(exec, code)
    worker.stop()


@pytest.mark.parametrize(
    "code", ["import re; re.match('(a+)+b', 'a' * 99)", "import time; time.sleep(600)"]
)
async def test_a_worker_that_takes_too_long_is_stopped_and_refused(direct, monkeypatch, code):
    for worker in workers.SHORT, workers.LONG:
        monkeypatch.setattr(worker, "seconds", 0.05)
    if "sleep" not in code:  # so that only the limit on processor time can stop it
        monkeypatch.setattr(workers, "_CLOCK", 10 if sys.platform == "win32" else 10_000)
    assert "The limit is 0.05 seconds" in await refusal_of(direct, code)


async def test_a_worker_that_crashes_is_a_refusal(direct):
    assert "crashed" in await refusal_of(direct, "import os; os._exit(9)")


@only_linux
@pytest.mark.parametrize("smaller", [workers.SHORT, workers.LONG])
async def test_work_that_is_too_much_for_one_worker_is_done_by_the_next(direct, smaller):
    code = f"len(bytes({smaller.mib * 2**20}))"
    card = await direct.act(ANN, lambda ctx: Card(str(ctx.in_worker(eval, code))))
    assert (card.title, direct.progress[-1]) == (str(smaller.mib * 2**20), "Working on it.")


@only_linux
async def test_the_bots_copy_of_a_file_counts_against_its_workers_memory():
    worker = workers.Worker(seconds=10, mib=150, linger=0)
    code = "import resource; assert resource.getrlimit(resource.RLIMIT_DATA)[0] == 140 * 2**20"
    await worker.run(exec, code.encode().ljust(10 * 2**20))
    worker.stop()


async def test_a_worker_stays_for_the_next_job_and_ends_when_idle():
    worker = workers.Worker(seconds=10, mib=100, linger=0.05)
    pid = await worker.run(os.getpid)
    assert await worker.run(os.getpid) == pid
    async with asyncio.timeout(30):
        while pid in [each.pid for each in multiprocessing.active_children()]:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    assert await worker.run(os.getpid) != pid
    worker.stop()


@only_linux
def test_no_process_is_left_when_the_last_worker_ends():
    script = """
import asyncio, os, pathlib, threading, cogs.core.workers as w

def children():
    lists = pathlib.Path("/proc/self/task").glob("*/children")
    return sum(len(each.read_text().split()) for each in lists)

async def main():
    for _ in range(2):
        for worker in w.SHORT, w.LARGE:
            await worker.run(os.getpid)
        for worker in w.LARGE, w.SHORT:
            before = set(threading.enumerate())
            worker.stop()
            for thread in set(threading.enumerate()) - before:
                thread.join()
            print(children())

w.LARGE.linger = 60
asyncio.run(main())"""
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    assert (done.stdout.split(), done.stderr) == (["2", "0", "2", "0"], "")


async def test_a_worker_finishes_its_job_when_the_service_is_told_to_stop(direct):
    card = await direct.act(ANN, lambda t: t.in_worker(signal.raise_signal, signal.SIGTERM))
    assert card.title == "Done"


def test_a_worker_does_not_outlive_a_kill():
    work = "import os, time; print(os.getpid(), flush=True); time.sleep(60)"
    script = f"import asyncio, cogs.core.workers as w; asyncio.run(w.LONG.run(exec, {work!r}))"
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root) as bot:
        assert int(bot.stdout.readline()) not in (bot.pid, os.getpid())
        bot.kill()
        began = time.monotonic()
        assert bot.stdout.read() == b""  # the pipe ends when the last process that holds it does
        assert time.monotonic() - began < 50, "the worker slept on"
