import json
from pathlib import Path

from data.store import scrub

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
