"""Telling Discord of deadlines that have passed."""

import asyncio

import pytest

from cogs.core.actions import ACTIONS, Action
from cogs.core.cards import Card
from cogs.core.commands import described
from data.records.away import Timer
from tests.bot.test_pictures import picture, shown
from tests.cogs.test_deadlines import clock  # noqa: F401
from tests.direct import COMMANDS


async def called(game, due):
    ref = game.discord.server().member("Ref", manager=True)
    await game.give(ref)
    return ref, await ref.run(f"/call due:{due}")


async def test_a_slow_edit_holds_up_no_other_deadline(game, clock):  # noqa: F811
    _, slow = await called(game, "1h")
    other, _ = await called(game, "9h")
    held = game.discord.hold("edit")
    clock.wait(1)
    rounds = [asyncio.create_task(game.client.timers.catch_up())]
    await held.arrived.wait()
    before = slow.text
    clock.wait(8)
    rounds.append(asyncio.create_task(game.client.timers.catch_up()))
    try:
        async with asyncio.timeout(game.discord.patience):
            while "Time is up" not in other.channel.last.text:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        assert slow.text == before
    finally:
        held.release()
        await asyncio.gather(*rounds)
    assert slow.text != before


@pytest.mark.parametrize("limited", [False, True])
async def test_a_deadline_redraws_a_picture_or_words_it(game, clock, monkeypatch, limited):  # noqa: F811
    def view(ctx):
        drawn = picture(f"{len(ctx.all(Timer))} timers")
        return Card("Clock", view="view", live=True, picture=drawn)

    monkeypatch.setitem(ACTIONS, "view", Action("view", view, False))
    monkeypatch.setitem(vars(described(COMMANDS["waiting"])), "run", lambda _, t, __: view(t))
    ref, _ = await called(game, "1h")
    card = await ref.run("/waiting")
    ref.channel.server.uploads_limited = limited
    clock.wait(1)
    await game.client.timers.catch_up()
    assert shown(card) == ([] if limited else [("0 timers", "Of 0 timers")])
    assert ("Of 0 timers" in card.text) == limited
