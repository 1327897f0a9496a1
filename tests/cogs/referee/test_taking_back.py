"""Undo, and buttons pressed late, where later play depends on what came before."""

import json

from tests.standin import File


async def test_a_call_is_not_undone_from_under_its_rolls(game, ref, ann, party):
    call = await ref.run("/call harm:injury")
    game.rolls(6)
    await ann.press(call, "Roll")
    assert "first /undo each" in (await ref.run("/undo")).text
    await ref.run("/undo", player=ann)
    await ref.run("/undo")
    assert (call.text, (await game.sheet(ann))["harms"]) == ("This card was withdrawn.", [])


async def test_undo_cannot_reopen_an_offer_after_rest(game, ref, ann, party):
    game.rolls(6)
    await ann.press(await ann.run("/save"), "Other")
    await ref.run("/rest party:true safe:true")
    assert "changed again" in (await ann.run("/undo")).text


async def test_undo_never_puts_two_encounters_in_a_channel(server, ref):
    await ref.run("/encounter start foes:ogre")
    await ref.run("/encounter end")
    await server.member("Other", manager=True).run("/encounter start foes:rat")
    assert "Another encounter" in (await ref.run("/undo")).text


async def test_a_delete_button_is_not_for_a_copy_of_its_campaign(ref, party):
    question = await ref.run("/campaign delete")
    await ref.run("/campaign import", file=File("c.json", *question.files.values()))
    assert "out of date" in (await ref.press(question, "Delete")).text


async def test_a_named_referee_who_imports_stays_a_referee(ref, ann):
    await ref.run("/campaign referee", member=ann)
    file = File("c.json", json.dumps({"kind": "campaign", "name": "Fen"}).encode())
    await ann.run("/campaign import", file=file)
    assert "now plays Main" in (await ann.run("/campaign use name:Main")).text


async def test_someone_added_to_a_call_is_pinged(ref, bob, party):
    call = await ref.run("/call character:Maud")
    await ref.pick(await ref.press(call, "Referee"), "Maud", "Osk")
    assert ref.channel.last.pinged == {bob}


async def test_travel_warns_of_a_hungry_dawn(ref, ann, party):
    await ann.run("/item drop name:Rations quantity:2")
    await ref.run("/time pass hours:16")
    assert (
        "food or rest calls for a save from Maud." in (await ref.run("/travel terrain:road")).text
    )


async def test_a_pause_that_was_not_posted_says_so(game, ann):
    game.discord.fail("post", 403, 50001)
    await ann.run("/safety pause")
    assert (ann.seen[-1].private, "nobody has seen it" in ann.seen[-1].text) == (True, True)


async def test_an_edit_that_failed_is_made_at_the_next_change(game, ann, party):
    board = await ann.run("/party pin")
    game.discord.fail("channel", 400, 50083)
    await ann.run("/coins add amount:7")
    await ann.run("/item add name:Pebble")
    assert "coins 7" in board.text
