"""Stored pictures through undo, export, erasure and the quota."""

import base64

import pytest

from cogs.core.cards import Card
from cogs.core.context import Person
from cogs.pictures import blobs
from data.formats.pictures import portrait, shrunk
from data.records.base import PART
from data.records.blobs import SharedPart
from data.records.pictures import Handout
from tests.direct import ANN, BOB, REF, refused, text, upload
from tests.images import encoded, noise, plain, shows
from tests.stored import contents

pytestmark = pytest.mark.usefixtures("no_workers")

LARGE = encoded(noise((800, 800)))  # too much for one commit


async def seen(direct, card):
    return (await direct.path.painted(direct.caller(REF), card)).picture.png


async def show(direct, content, **options):
    return await direct.run(REF, "/show", picture=upload(content), **options)


async def first_handout(direct):
    def draw(ctx):
        return Card("", picture=blobs.picture(ctx, ctx.all(Handout)[0].picture, "a.webp", "A"))

    return await direct.path.painted(direct.caller(REF), await direct.act(REF, draw))


async def remove_handouts(direct):
    (menu,) = (await direct.click(REF, "handouts")).rows
    await direct.click(REF, menu.action, *(each.value for each in menu.choices))


async def portray(direct, content):
    await direct.run(ANN, "/character edit", portrait=upload(content))


async def face(direct):
    return await direct.run(BOB, "/sheet", character="Maud")


async def parts(direct):
    return [row for row in await direct.records() if row[0].endswith("blob")]


async def test_a_picture_travels_with_its_campaign_and_a_removed_one_does_not(direct):
    await show(direct, plain("green"))
    await remove_handouts(direct)
    await show(direct, LARGE)
    await direct.give(ANN, "Maud")
    await portray(direct, plain("blue"))
    other = direct.elsewhere(901)
    assert not refused(await other.take_in(*await direct.export()))
    assert (await first_handout(other)).picture.png == shrunk(LARGE)
    assert shows(await seen(other, await face(other)), "blue")
    assert len(await parts(other)) == len(await parts(direct)) - 1


async def test_undo_brings_back_the_picture_before_and_the_journal_holds_neither(direct, database):
    await direct.give(ANN, "Maud")
    await portray(direct, LARGE)
    await portray(direct, plain("blue"))
    await direct.run(ANN, "/undo")
    assert await seen(direct, await face(direct)) == portrait(LARGE)
    await direct.run(ANN, "/undo")
    assert not (await face(direct)).picture
    assert len(str((await contents(database))[1])) < 3_000


async def test_erasure_takes_every_portrait_that_a_player_has_had(direct):
    await direct.give(ANN, "Maud")
    await portray(direct, plain("red"))
    await portray(direct, plain("blue"))
    (file,) = (await direct.run(ANN, "/privacy export")).files
    assert base64.b64encode(portrait(plain("blue"))) in file.content
    await direct.erase(ANN)
    assert await parts(direct) == []


async def test_a_save_reads_no_picture_and_the_writer_keeps_none(direct):
    await direct.give(ANN, "Maud")
    await portray(direct, LARGE)
    await show(direct, LARGE)
    await seen(direct, await face(direct))
    await direct.run(ANN, "/save")
    assert direct.store.writer._held.batch.size < len(portrait(LARGE))


async def test_the_same_picture_is_stored_once(direct):
    await show(direct, LARGE)
    once = await parts(direct)
    await show(direct, LARGE)
    assert await parts(direct) == once


async def test_past_the_quota_nothing_changes_until_a_removed_picture_makes_room(
    direct, monkeypatch
):
    await show(direct, LARGE)
    before = await direct.records()
    monkeypatch.setattr(SharedPart, "most", len(await parts(direct)))
    assert "MiB of pictures" in text(await show(direct, plain()))
    assert await direct.records() == before
    await remove_handouts(direct)
    assert not refused(await show(direct, plain()))
    assert len(await parts(direct)) == 1
    await direct.run(REF, "/undo")
    await direct.run(REF, "/undo")
    assert "cleared away to make room" in text(await first_handout(direct))


async def test_any_bytes_come_back_as_they_went_in(direct):
    given = [noise((n, 1)).tobytes()[:n] for n in (1, PART - 1, PART, PART + 1, 11 * PART)]

    def check(ctx):
        assert [blobs.read(ctx, each) for each in blobs.keep(ctx, *given)] == given

    assert (await direct.act(REF, check)).title == "Done"


async def test_a_handout_stays_sealed_when_its_player_erases_their_data(direct):
    await show(direct, plain(), to=Person(ANN, "Ann"))
    await direct.erase(ANN)
    (handout,) = await direct.look(lambda ledger: ledger.all(Handout))
    assert "sealed" in text(await direct.click(BOB, f"handout:{handout.id}"))
