import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from data.store import time_sharing
from data.store.time_sharing import TimeShare


@pytest.fixture
def other():
    """Runs work in another thread, and returns whether that had the turn."""

    def run():
        share = TimeShare(loop=None)
        return share.run(lambda: share._holding)

    with ThreadPoolExecutor(1) as thread:
        yield lambda: thread.submit(run).result()


def test_a_thread_that_keeps_its_turn_delays_another_but_never_stops_it(other):
    assert TimeShare(loop=None).run(other) is False
    assert other() is True


def test_a_thread_that_waits_lets_another_have_it(other):
    share = TimeShare(loop=None)
    assert share.run(lambda: share.wait(other)) is True


def test_an_error_gives_it_up():
    with pytest.raises(ZeroDivisionError):
        TimeShare(loop=None).run(lambda: 1 / 0)
    assert not time_sharing._turn.locked()


async def test_a_thread_stands_still_for_an_OrdinaryCommand(monkeypatch):
    monkeypatch.setattr(time_sharing, "_GIVE_WAY", 60)
    steps, share = [], TimeShare(asyncio.get_running_loop())
    with time_sharing.OrdinaryCommand():
        heavy = asyncio.create_task(asyncio.to_thread(share.run, lambda: steps.append("heavy")))
        while not time_sharing._turn.locked() and not steps:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        steps.append("ordinary")
    await heavy
    assert steps == ["ordinary", "heavy"]


def test_but_commands_that_never_end_do_not_starve_it():
    with time_sharing.OrdinaryCommand():
        assert TimeShare(loop=None).run(lambda: "done") == "done"


def test_a_short_job_waits_only_for_an_OrdinaryCommand_and_then_presses_on(monkeypatch):
    waits = []
    monkeypatch.setattr(time_sharing._no_commands, "wait", lambda seconds: waits.append(seconds))
    monkeypatch.setattr(time_sharing, "_give_way_after", 0.0)
    monkeypatch.setattr(time_sharing, "_TURN", 60)
    time_sharing.give_way()
    assert not waits
    with time_sharing.OrdinaryCommand():
        time_sharing.give_way()
        time_sharing.give_way()
    assert len(waits) == 1
