"""Shared cards and the journal speak the campaign's language, and private ones their reader's."""

import asyncio

import pytest

from bot.discord import replies
from data import languages
from tests import made_up
from tests.made_up import wide
from tests.standin import File
from tests.standin.exchanges import DEFER


@pytest.fixture
def fin(server, monkeypatch):
    made_up.install(monkeypatch)
    member = server.member("Fin", manager=True)
    member.locale = made_up.LOCALE
    return member


async def save(game, member):
    game.rolls(1)
    return (await member.run("/save", luck=3)).text


async def test_a_new_campaign_takes_the_language_of_its_first_act(game, fin, ann):
    assert wide("Success") in await save(game, fin)
    await game.restart()
    assert wide("Success") in await save(game, ann)
    assert wide("Success") in (await ann.run("/journal show")).text


async def test_looking_at_the_help_begins_nothing(game, fin, ann):
    await fin.run("/help")
    assert "Success" in await save(game, ann)


async def test_a_campaign_that_exists_stays_english(game, fin, ann):
    await save(game, ann)
    assert "Success" in await save(game, fin)


async def test_undoing_the_first_act_keeps_the_language(game, fin, ann):
    await fin.run("/campaign rules", units="km")
    await fin.run("/undo")
    assert wide("Success") in await save(game, ann)


async def test_another_campaign_takes_its_founders_language(game, fin, ann):
    await save(game, ann)
    await fin.run("/campaign new", name="Second")
    assert wide("Success") in await save(game, ann)


async def test_a_referee_changes_the_language(game, fin, ann):
    await save(game, fin)
    assert "English" in (await fin.run("/campaign rules", language="english")).text
    assert "Success" in await save(game, fin)
    assert "Klingon" in (refused := await fin.run("/campaign rules", language="Klingon")).text
    assert refused.private


async def test_a_refusal_follows_its_reader(game, fin, ann):
    await save(game, fin)
    assert "Only a referee can" in (await ann.run("/campaign rules")).text
    await fin.run("/campaign rules", language="English")
    assert wide("I do not speak") in (await fin.run("/campaign rules", language="x")).text


async def test_a_refusal_from_a_worker_follows_its_reader(game, fin, ann):
    await save(game, ann)
    card = await fin.run("/campaign import", file=File("c.json", b'{"kind": "hero"}'))
    assert wide("That file is not a campaign") in card.text


async def test_an_export_carries_the_language(game, fin, discord):
    await save(game, fin)
    (raw,) = (await fin.run("/campaign export")).files.values()
    other = discord.server().member("Other", manager=True)
    await other.run("/campaign import", file=File("c.json", raw))
    assert wide("Success") in await save(game, other)


async def test_help_follows_its_reader_and_knows_their_words(game, fin, ann):
    await save(game, ann)
    english = await ann.run("/help", topic="gold")
    theirs = await fin.run("/help", topic=wide("gold"))
    assert wide(english.text.splitlines()[0]) == theirs.text.splitlines()[0]
    assert f"\n-# {wide('Ruling: advantage')}" in (await fin.run("/help", topic="saves")).raw


async def test_terrains_are_shown_and_typed_in_the_tables_language(game, fin, ann):
    await fin.run("/campaign rules", terrain=wide("swamp"), distance=5)
    assert f"{wide('swamp')} 5" in (card := await fin.run("/campaign show")).text
    assert wide("Main") in card.text
    assert "swamp 5" in (await ann.run("/campaign show")).text
    for typed in "swamp", wide("swamp"):
        game.rolls(1)
        await fin.run("/travel", terrain=typed)
    assert "10 " + wide("miles") in (await ann.run("/time show")).text


async def test_the_time_taken_to_read_a_language_counts_towards_deferring(game, ann, monkeypatch):
    monkeypatch.setattr(replies, "PATIENCE", 0.3)
    monkeypatch.setattr(languages, "read", lambda language: asyncio.sleep(0.3, language))
    assert "Success" in await save(game, ann)
    assert game.discord.last.response == DEFER
