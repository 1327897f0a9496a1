"""Any campaign can be deleted, and no other is exported in its place."""

import asyncio

import pytest

from cogs.core.context import Person
from tests.direct import ANN, REF, refused, text


async def test_a_campaign_whose_journal_was_erased_can_be_deleted(direct):
    await direct.run(REF, "/campaign rules units:km")
    await direct.run(REF, "/campaign new name:Second")
    await direct.run(REF, "/explore")
    await direct.erase(REF)
    assert await direct.records()
    await direct.run(REF, "/campaign referee")
    assert (await direct.delete()).title == "Second is deleted"


async def test_a_campaign_that_no_file_can_hold_can_be_deleted_knowingly(direct):
    await direct.run(ANN, "/note Hello")
    direct.file_limit = 50
    question = await direct.run(REF, "/campaign delete")
    assert "too large" in text(question)
    assert "too large" in text(question := await direct.press(REF, question, "Try again"))
    assert (await direct.press(REF, question, "Delete with no copy")).title == "Main is deleted"


async def test_what_is_played_after_the_question_is_delivered_before_it_goes(direct):
    await direct.run(ANN, "/note Hello")
    question = await direct.run(REF, "/campaign delete")
    await direct.run(ANN, "/note A late thought")
    direct.delivers = False
    assert "Delete with no copy" in str((await direct.press(REF, question, "Delete")).rows)
    direct.delivers = True
    assert (await direct.press(REF, question, "Delete")).title == "Main is deleted"
    assert b"A late thought" in direct.sent[-1].files[0].content


@pytest.mark.parametrize("line", ["/campaign export", "/campaign delete"])
async def test_a_waiting_export_is_never_of_another_referees_campaign(direct, line):
    await direct.run(REF, "/campaign new name:Hidden")
    await direct.run(REF, "/campaign use name:Main")
    await direct.run(REF, "/campaign referee", member=Person(ANN, "Ann"))
    async with direct.path._queues.jobs.turn(("home", direct.home)):
        waiting = asyncio.create_task(direct.run(ANN, line))
        await asyncio.sleep(0)  # so that it is first in the writer's line
        await direct.run(REF, "/campaign use name:Hidden")
    assert refused(card := await waiting)
    assert not card.files
