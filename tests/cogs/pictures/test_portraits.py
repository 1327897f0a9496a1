"""Portraits, on sheets and beside speech."""

import pytest

from tests.images import plain, shows
from tests.standin import File
from tests.stored import contents

pytestmark = pytest.mark.usefixtures("no_workers")

RED, BLUE = File("a.png", plain("red")), File("the-traitor.png", plain("blue"))


async def test_a_portrait_is_on_the_sheet_and_beside_speech_until_it_is_removed(game, ann, bob):
    await game.give(ann, name="Maud")
    await ann.run("/character edit", portrait=RED, luck=3)
    sheet = await bob.run("/sheet character:Maud")
    for (picture,) in sheet.pictures, (await ann.run("/say text:Hello")).pictures:
        assert shows(picture.png, "red") and picture.alt == "A portrait of Maud."
    assert (await bob.run("/character edit", portrait=BLUE, character="Maud")).private
    form = await ann.run("/character edit")
    assert "is removed" in (await ann.submit(form, portrait="Remove it")).text
    assert not (await ann.run("/sheet")).pictures
    await ann.run("/undo")
    assert shows((await ann.run("/sheet")).pictures[0].png, "red")


async def test_players_see_an_npcs_face_only_when_the_referee_speaks_with_it(game, ref, ann):
    await ref.run("/npc new", name="Odo", portrait=BLUE)
    await ref.run("/npc edit", name="Odo", wants="Gold")
    await game.give(ann, name="Odo")
    await ann.run("/say text:Hello")
    await ann.run("/character edit name:Maud")
    assert not any(each.pictures for each in ann.seen)
    await ref.run("/say text:Welcome as:odo")
    ((picture,),) = [each.pictures for each in ann.seen if each.pictures]
    assert shows(picture.png, "blue") and picture.alt == "A portrait of Odo."
    await ref.press(await ref.run("/npc show name:Odo"), "Remove the portrait")
    assert not (await ref.run("/npc show name:Odo")).pictures


async def test_namesakes_each_speak_with_their_own_face(game, ann, bob):
    for player, face in (ann, RED), (bob, BLUE):
        await game.give(player, name="Maud")
        await player.run("/character edit", portrait=face)
    for player, colour in (ann, "red"), (bob, "blue"):
        assert shows((await player.run("/say text:Hello")).pictures[0].png, colour)


async def test_a_shipped_monster_can_be_given_one(ref):
    assert shows((await ref.run("/npc edit", name="Redcap", portrait=RED)).pictures[0].png, "red")


async def test_a_damaged_portrait_makes_no_npc(ref, database):
    before = await contents(database)
    refusal = await ref.run("/npc new", name="Odo", portrait=File("a.png", plain()[:60]))
    assert "damaged" in refusal.text and await contents(database) == before
