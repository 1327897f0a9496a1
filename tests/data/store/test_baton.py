import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from data.store import baton
from data.store.baton import Runner


@pytest.fixture
def other():
    """Runs work in another thread, and returns whether that had the baton."""

    def run():
        runner = Runner(loop=None)
        return runner.run(lambda: runner._holding)

    with ThreadPoolExecutor(1) as thread:
        yield lambda: thread.submit(run).result()


def test_a_thread_that_keeps_the_baton_delays_another_but_never_stops_it(other):
    assert Runner(loop=None).run(other) is False
    assert other() is True


def test_a_thread_that_waits_lets_another_have_it(other):
    runner = Runner(loop=None)
    assert runner.run(lambda: runner.wait(other)) is True


def test_an_error_gives_it_up():
    with pytest.raises(ZeroDivisionError):
        Runner(loop=None).run(lambda: 1 / 0)
    assert not baton._baton.locked()


async def test_a_thread_stands_still_for_an_ordinary_command(monkeypatch):
    monkeypatch.setattr(baton, "_GIVE_WAY", 60)
    steps, runner = [], Runner(asyncio.get_running_loop())
    with baton.right_of_way():
        heavy = asyncio.create_task(asyncio.to_thread(runner.run, lambda: steps.append("heavy")))
        while not baton._baton.locked() and not steps:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        steps.append("ordinary")
    await heavy
    assert steps == ["ordinary", "heavy"]


def test_but_commands_that_never_end_do_not_starve_it():
    with baton.right_of_way():
        assert Runner(loop=None).run(lambda: "done") == "done"


def test_a_short_job_waits_only_for_an_ordinary_command_and_then_presses_on(monkeypatch):
    waits = []
    monkeypatch.setattr(baton._way_is_clear, "wait", lambda seconds: waits.append(seconds))
    monkeypatch.setattr(baton, "_pressing_on", 0.0)
    monkeypatch.setattr(baton, "_TURN", 60)
    baton.give_way()
    assert not waits
    with baton.right_of_way():
        baton.give_way()
        baton.give_way()
    assert len(waits) == 1
