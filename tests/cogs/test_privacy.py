import json
from pathlib import Path

import pytest

from data.records.referee import Encounter
from data.store import scrub
from tests.direct import ANN, BOB, REF, refused
from tests.stored import contents

SECRETS = ["Annabelle", "Quillon", "Oldname", "Moonpebble", "vowtothemoon", "Solitaire"]


async def a_long_game(game, server, ref, bob):
    ann = server.member("Annabelle")
    await game.give(bob, name="Osk")
    await game.give(ann, name="Oldname", traits=["Big"])
    game.rolls(1)
    await ref.run("/save character:Oldname")
    await ann.run("/character edit name:Quillon")
    await ann.run("/item add name:Moonpebble")
    await ref.run("/campaign referee", member=ref)
    await ref.run("/campaign referee", member=ann)
    story = await ref.run("/book play together:true")
    await ref.press(story, story.buttons[0])
    await ann.press(story, story.buttons[0])
    for number in range(60):
        await ann.run("/note", text=f"vowtothemoon {number} " * 20)
        await ref.run("/coins split amount:2")
        await bob.run(f"/note text:Kept {number}")
    await ref.run("/undo", player=ann)
    await ref.run("/item use name:Moonpebble character:Quillon")
    await ref.run("/session end")
    await ref.run("/character lend character:Osk", to=ann)
    await game.give(ann.dm(), name="Solitaire")
    await game.give(game.discord.server().member(ann), name="Quillon")
    return ann


async def test_export_holds_ones_own_data_from_everywhere(game, server, ref, bob):
    ann = await a_long_game(game, server, ref, bob)
    assert "3 characters" in (await ann.run("/privacy show")).text
    (content,) = (await ann.run("/privacy export")).files.values()
    assert len(json.loads(content)["campaigns"]) == 3
    assert all(secret.encode() in content for secret in SECRETS)
    assert b"Kept" not in content


async def test_erased_text_is_gone_from_the_journal_and_the_files(game, server, ref, bob):
    ann = await a_long_game(game, server, ref, bob)

    def on_disk():
        database = Path(game.database)
        stored = b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))
        return [secret for secret in [*SECRETS, str(ann.id)] if secret.encode() in stored]

    question = await ann.run("/privacy erase")
    assert "someone else's" in (await ref.forge(question.custom_ids[0])).text
    assert len(on_disk()) == len(SECRETS) + 1
    await ann.press(question, "Erase my data")
    assert on_disk() == []
    assert "0 characters and 0 journal entries" in (await ann.run("/privacy show")).text
    journal = (await bob.run("/journal show")).text
    for kept in "Kept 59", "Osk is lent to (erased)", "Session 1 ends · Osk: ":
        assert kept in journal
    assert (await game.sheet(bob))["coins"] == 60


async def test_erasing_cannot_censor_what_others_wrote(game, ann, bob, ref):
    await game.give(bob, name="Osk")
    await game.give(ann, name="Osk")
    await bob.run("/note text:Osk found the key")
    await ref.run("/coins add amount:1 character:Bob")
    await ann.run("/character edit name:the")
    await ann.press(await ann.run("/privacy erase"), "Erase my data")
    journal = (await bob.run("/journal show")).text
    assert ("Osk found the key" in journal, "Osk gains 1 coin" in journal) == (True, True)
    assert "0 characters" in (await ann.run("/privacy show")).text


async def test_a_rewrite_that_must_wait_is_stated(game, ann, monkeypatch):
    monkeypatch.setattr(scrub, "SMALL", 0)
    await game.give(ann)
    question = await ann.run("/privacy erase")
    await ann.press(question, "Erase my data")
    assert "minute without a command" in question.text


@pytest.mark.parametrize("fate", ["renamed", "renamed and undone", "deleted"])
async def test_a_former_name_is_erased_after_the_campaign_has_moved_twice(direct, database, fate):
    await direct.give(ANN, "Maud" if "undone" in fate else "Oldname")
    await direct.give(BOB, "Osk")
    if "undone" in fate:
        await direct.run(ANN, "/character edit name:Oldname")
    await direct.run(REF, "/coins split amount:2")
    if fate == "deleted":
        await direct.press(ANN, await direct.run(ANN, "/character delete"), "Delete")
    elif fate == "renamed":
        await direct.run(ANN, "/character edit name:Quillon")
    else:
        await direct.run(REF, "/undo")
        await direct.run(ANN, "/undo")
    second, third = direct.elsewhere(901), direct.elsewhere(902)
    assert not refused(await second.take_in(*await direct.export()))
    assert not refused(await third.take_in(*await second.export()))
    shares = (await third.run(BOB, "/journal show")).lines
    assert [line for line in shares if "Oldname" in line and "oins" in line]
    await third.erase(ANN)
    stored = str(await contents(database))
    assert ("Oldname" in stored, str(ANN) in stored, "Osk" in stored) == (False, False, True)


@pytest.mark.parametrize("later_moves", [0, 1, 3])
async def test_an_encounters_latest_moves_lose_the_name(direct, later_moves):
    async def latest():
        return (await direct.look(lambda ledger: ledger.all(Encounter)))[0].latest

    await direct.give(ANN, "Oldname")
    await direct.run(REF, "/encounter start foes:3 bandits")
    await direct.run(REF, "/encounter add foes:Oldname")
    assert await latest() == ("Joining: Oldname",)
    await direct.run(ANN, "/character edit name:Quillon")
    for _ in range(later_moves):
        await direct.run(REF, "/encounter add foes:a wolf")
    await direct.erase(ANN)
    for left in range(later_moves, -1, -1):
        assert [move[:13] for move in await latest()] == ["Joining: Wolf"] * left
        if left:
            assert not refused(await direct.run(REF, "/undo"))
