"""A command has one allowance. Past it, the command is refused and changes nothing."""

import threading
import time
from contextlib import suppress

import pytest

from cogs.core.cards import Card
from data.records.base import new_id
from data.records.characters import Character
from data.store import allowance
from rules import limits
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from tests.direct import ANN, REF, text


def enlist(ctx):
    ctx.add(Character(id=new_id(), owner=ANN, chosen=1, sheet=Adventurer(name="Maud")))


def throw(ctx):
    ctx.dice(2)


def throw_regardless(ctx):
    for _ in range(limits.COMMAND_THROWS + 1):
        with suppress(Refusal):
            ctx.dice(2)
    return Card("Thrown")


def for_ever(step):
    def handler(ctx):
        while True:
            step(ctx)

    return handler


def think(ctx):
    until = time.thread_time() + 0.01
    while time.thread_time() < until:
        pass
    ctx.all(Character)


@pytest.mark.parametrize(
    ("handler", "limit", "value", "cause"),
    [
        (for_ever(throw), "COMMAND_THROWS", limits.COMMAND_THROWS, "throws"),
        (throw_regardless, "COMMAND_THROWS", 6_000, "throws"),
        (for_ever(enlist), "COMMAND_ROWS", 3_000, "records"),
        (for_ever(enlist), "COMMAND_TEXT", 600_000, "characters"),
        (lambda _: Card("Long", ["x" * 1_000] * 601), "COMMAND_TEXT", 600_000, "characters"),
        (for_ever(think), "COMMAND_SECONDS", 0.2, "seconds"),
    ],
)
async def test_each_limit_refuses(direct, monkeypatch, handler, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(allowance, "WRITER_SECONDS", 0.1)
    card = await direct.act(ANN, lambda ctx: enlist(ctx) or handler(ctx))
    assert f"The limit is {value:,} {cause}" in text(card)
    assert await direct.records() == []


@pytest.mark.parametrize(("step", "times"), [(throw, 6_000), (think, 12)])
async def test_a_command_past_the_writers_share_is_finished_in_a_thread(
    direct, monkeypatch, step, times
):
    def handler(ctx):
        for _ in range(times):
            step(ctx)
        enlist(ctx)
        return Card(str(threading.current_thread() is threading.main_thread()))

    monkeypatch.setattr(allowance, "WRITER_SECONDS", 0.1)
    assert (await direct.act(ANN, handler)).title == "False"
    assert len(await direct.records()) == 1


async def test_an_export_is_no_command_and_reads_any_amount(direct):
    def read_often(ledger):
        ledger.allowance.spend(rows=limits.COMMAND_ROWS + 1)
        return "Read"

    assert (await direct.act(REF, lambda ctx: Card(ctx.long_read(read_often)))).title == "Read"
